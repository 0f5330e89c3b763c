//! Which registers will be read again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Instruction;
use super::operations::Op;
use super::unchecked::{Cursor, Register};

/// The answers so far. It must not outlive the code.
#[derive(Default)]
pub struct Liveness(FxHashMap<(Register, Cursor, bool), bool>);

impl Liveness {
    /// Whether any way on from `start` reads the register before it writes it. With `has_begun`, `start` is a call that
    /// has taken its operands.
    ///
    /// # Safety
    /// The code must be alive.
    pub(super) unsafe fn is_live(&mut self, register: Register, start: Cursor, has_begun: bool) -> bool {
        *self.0.entry((register, start, has_begun)).or_insert_with(|| search(register, start, has_begun))
    }
}

unsafe fn search(register: Register, start: Cursor, has_begun: bool) -> bool {
    let (mut waiting, mut seen) = (vec![(start, has_begun)], FxHashSet::default());
    while let Some((at, has_begun)) = waiting.pop() {
        let instruction = at.get();
        if !has_begun && reads(instruction, register) {
            return true;
        } else if instruction.writes_dest && instruction.dest == register && !instruction.op.is_test() {
            continue;
        }
        let target = at.offset(instruction.target);
        let ways = [
            instruction.op.falls_through().then(|| at.next()),
            instruction.op.jumps().then_some(target),
            // A call may return to the deoptimised code.
            matches!(instruction.op, Op::Call { .. } | Op::CallValue { is_tail: false, .. }).then(|| target.next()),
        ];
        waiting.extend(ways.into_iter().flatten().filter(|way| seen.insert(*way)).map(|way| (way, false)));
    }
    false
}

fn reads(instruction: &Instruction, register: Register) -> bool {
    let fallback = instruction.info.as_ref().and_then(|info| info.fallback.as_ref());
    instruction.op.reads(register)
        || fallback.is_some_and(|(_, operands)| operands.iter().any(|operand| operand.is_in(register)))
}
