//! From instructions with labels to code that can run.
//!
//! Code that relies on a global's value is laid out twice. The quick version leaves out the guards and what they lead
//! to. The cautious version follows it, and takes every guard's jump. A call that is under way when such a global
//! changes carries on in the cautious version, whose registers are the same.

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
        let (mut code, origins) = self.quick_version();
        if !self.instructions.iter().any(|instruction| matches!(instruction.op, Op::Guard)) {
            return code;
        }
        let cautious_start = code.len();
        for (index, (instruction, origin)) in code.iter_mut().zip(origins).enumerate() {
            if matches!(instruction.op, Op::Call(_) | Op::CallValue(_)) {
                instruction.to = distance(index, cautious_start + origin);
            }
        }
        code.extend(self.instructions.iter().enumerate().map(|(index, instruction)| match instruction.op.jumps() {
            true => Instruction { to: distance(index, self.target(index)), ..instruction.clone() },
            false => instruction.clone(),
        }));
        code
    }

    fn target(&self, index: usize) -> usize {
        self.labels[self.instructions[index].to as usize]
    }

    /// The first instruction from here on that does anything in the quick version. Only `Loop` goes round in a circle.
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
    fn quick_version(&self) -> (Vec<Instruction>, Vec<usize>) {
        let (mut code, mut origins) = (Vec::new(), Vec::new());
        let mut positions: Vec<Option<usize>> = vec![None; self.instructions.len()];
        let mut unplaced = vec![self.skip_jumps(0)];
        while let Some(index) = unplaced.pop() {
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
                (instruction.when, target, next) = (!instruction.when, next, target);
            }
            unplaced.extend(target.into_iter().chain(next));
            code.push(Instruction { to: target.unwrap_or(0) as i32, ..instruction });
            origins.push(index);
            if let Some(next) = next.filter(|next| positions[*next].is_some()) {
                code.push(match &self.instructions[next] {
                    done @ Instruction { op: Op::Return, .. } => done.clone(),
                    _ => Instruction { to: next as i32, ..Instruction::bare(Op::Jump) },
                });
                origins.push(next);
            }
        }
        for (index, instruction) in code.iter_mut().enumerate().filter(|(_, instruction)| instruction.op.jumps()) {
            instruction.to = distance(index, positions[instruction.to as usize].expect("every target has been placed"));
        }
        (1..code.len()).for_each(|index| fuse(&mut code[index - 1..=index]));
        (code, origins)
    }
}

/// Lets an instruction do the next one's work too, where the two are common together. The next stays as it is.
fn fuse(instructions: &mut [Instruction]) {
    let [first, second] = instructions else { return };
    first.op = match (&first.op, &second.op) {
        (Op::HasMore, Op::Current) if !first.when && first.b == second.b => Op::HasMoreThenCurrent,
        (Op::IsNull, Op::Car) if first.when && first.a == second.a => Op::IsNullThenCar,
        (Op::Advance, Op::Loop) => Op::AdvanceThenLoop,
        _ => return,
    };
}

fn distance(from: usize, to: usize) -> i32 {
    to as i32 - from as i32
}
