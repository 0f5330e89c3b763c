//! From instructions with labels to code that can run.
//!
//! Code that relies on a global's value is laid out twice. The optimised version leaves out the guards and what they
//! lead to. The deoptimised version follows it, and takes every guard's jump. A call that is under way when such a
//! global changes carries on in the deoptimised version, whose registers are the same.

use std::mem;

use super::code::Instruction;
use super::dispatch::{IS_THREADED, link};
use super::operations::Op;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub i32);

#[derive(Default)]
pub struct Listing {
    pub instructions: Vec<Instruction>,
    /// The index at which each label stands.
    labels: Vec<usize>,
}

impl Listing {
    pub fn new_label(&mut self) -> Label {
        self.labels.push(usize::MAX);
        Label(self.labels.len() as i32 - 1)
    }

    pub fn put_label(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.instructions.len();
    }

    pub fn lay_out(self) -> Vec<Instruction> {
        let (mut code, origins) = self.optimised_version();
        if self.instructions.iter().any(|instruction| matches!(instruction.op, Op::Guard {})) {
            let deoptimised_start = code.len();
            for (index, (instruction, origin)) in code.iter_mut().zip(origins).enumerate() {
                if matches!(instruction.op, Op::Call { .. } | Op::CallValue { .. }) {
                    instruction.target = distance(index, deoptimised_start + origin);
                }
            }
            for (index, instruction) in self.instructions.iter().enumerate() {
                let target = if instruction.op.jumps() { distance(index, self.target(index)) } else { 0 };
                code.push(Instruction { target, ..instruction.clone() });
            }
        }
        if IS_THREADED {
            link(&mut code);
        }
        code.shrink_to_fit();
        code
    }

    fn target(&self, index: usize) -> usize {
        self.labels[self.instructions[index].target as usize]
    }

    /// The first instruction from here on that does anything in the optimised version.
    fn skip_jumps(&self, mut index: usize) -> usize {
        loop {
            match self.instructions[index].op {
                Op::Jump {} => index = self.target(index),
                Op::Loop {} if self.can_be_interrupted(self.target(index)) => index = self.target(index),
                Op::Guard {} => index += 1,
                _ => return index,
            }
        }
    }

    /// Whether the limits can be checked at an instruction that always runs after this one. Every cycle needs such a one.
    fn can_be_interrupted(&self, mut index: usize) -> bool {
        loop {
            match &self.instructions[index] {
                Instruction { op: Op::Jump {}, .. } => index = self.target(index),
                Instruction { op: Op::Loop {} | Op::Return { .. } | Op::IsTrue { .. } | Op::Nth { .. }, .. } => {
                    return false;
                }
                Instruction { info: None, .. } => index += 1,
                _ => return true,
            }
        }
    }

    /// With the index in the listing of each instruction.
    ///
    /// Each instruction is followed by the one that runs next, if that has no place yet. So there are few jumps, and
    /// nothing that cannot be reached.
    fn optimised_version(&self) -> (Vec<Instruction>, Vec<usize>) {
        let (mut code, mut origins) = (Vec::new(), Vec::new());
        let mut positions: Vec<Option<usize>> = vec![None; self.instructions.len()];
        let mut waiting = vec![self.skip_jumps(0)];
        while let Some(index) = waiting.pop() {
            if positions[index].is_some() {
                continue;
            }
            positions[index] = Some(code.len());
            let mut instruction = self.instructions[index].clone();
            let mut target = instruction.op.jumps().then(|| self.skip_jumps(self.target(index)));
            let mut next = instruction.op.falls_through().then(|| self.skip_jumps(index + 1));
            // A test goes on with whichever way has no place yet, or else with the one that was written first.
            let order = |index: Option<usize>| index.map(|index| (positions[index].is_some(), index));
            if instruction.op.is_test() && order(target) < order(next) {
                instruction.jump_if = !instruction.jump_if;
                mem::swap(&mut target, &mut next);
            }
            waiting.extend([target, next].into_iter().flatten());
            code.push(Instruction { target: target.unwrap_or(0) as i32, ..instruction });
            origins.push(index);
            // Rather than jump to a return or to a loop's test, it gets a copy of that.
            let mut has_copied = false;
            while let Some(placed) = next.take().and_then(|next| positions[next]) {
                let (mut copy, origin) = (code[placed].clone(), origins[placed]);
                if copy.op.is_test() && placed + 1 < code.len() && !mem::replace(&mut has_copied, true) {
                    let (taken, untaken) = (copy.target as usize, origins[placed + 1]);
                    // The loop's body is the way that was placed last.
                    let (body, exit) = if positions[taken].is_some() { (taken, untaken) } else { (untaken, taken) };
                    copy.jump_if ^= body != taken;
                    copy.target = body as i32;
                    next = Some(exit);
                    waiting.push(exit);
                } else if !matches!(copy.op, Op::Return { .. }) {
                    copy = Instruction { target: origin as i32, ..Op::Jump {}.into() };
                }
                code.push(copy);
                origins.push(origin);
            }
        }
        for index in 0..code.len() {
            if code[index].op.jumps() {
                let target = positions[code[index].target as usize].expect("every target has been placed");
                code[index].target = distance(index, target);
            }
        }
        (code, origins)
    }
}

fn distance(from: usize, to: usize) -> i32 {
    (to as i32 - from as i32) * size_of::<Instruction>() as i32
}
