//! From instructions with labels to code that can run.
//!
//! Code that relies on a global's value is laid out twice. The optimised version leaves out the guards and what they
//! lead to. The deoptimised version follows it, and takes every guard's jump. A call that is under way when such a
//! global changes carries on in the deoptimised version, whose registers are the same.

use std::mem;

use super::code::{Instruction, Op};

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
        if self.instructions.iter().any(|instruction| matches!(instruction.op, Op::Guard)) {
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
        code.shrink_to_fit();
        code
    }

    fn target(&self, index: usize) -> usize {
        self.labels[self.instructions[index].target as usize]
    }

    /// The first instruction from here on that does anything in the optimised version. Only `Loop` closes a cycle.
    fn skip_jumps(&self, mut index: usize) -> usize {
        loop {
            match self.instructions[index].op {
                Op::Jump => index = self.target(index),
                Op::Guard => index += 1,
                _ => return index,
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
            if let Some(next) = next.filter(|next| positions[*next].is_some()) {
                code.push(match self.instructions[next].op {
                    Op::Return { value } => Op::Return { value }.into(),
                    _ => Instruction { target: next as i32, ..Op::Jump.into() },
                });
                origins.push(next);
            }
        }
        for index in 0..code.len() {
            if code[index].op.jumps() {
                let target = positions[code[index].target as usize].expect("every target has been placed");
                code[index].target = distance(index, target);
            }
            if let [first, second, ..] = &mut code[index..] {
                fuse(first, second);
            }
        }
        (code, origins)
    }
}

/// Lets an instruction do the next one's work too, where the two are common together. The next stays as it is.
fn fuse(first: &mut Instruction, second: &Instruction) {
    first.op = match (&first.op, &second.op, first.jump_if) {
        (&Op::HasMore { sequence, position }, Op::Current { position: same, .. }, false) if position == *same => {
            Op::HasMoreThenCurrent { sequence, position }
        }
        (&Op::IsNull { value }, Op::Car { pair }, true) if value == *pair => Op::IsNullThenCar { value },
        (&Op::Advance { sequence, position }, Op::Loop { .. }, _) => Op::AdvanceThenLoop { sequence, position },
        _ => return,
    };
}

fn distance(from: usize, to: usize) -> i32 {
    to as i32 - from as i32
}
