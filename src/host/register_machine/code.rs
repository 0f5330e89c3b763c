//! The instructions of the register machine.

use std::cell::Cell;
use std::rc::Rc;

use super::dispatch::Handler;
use super::operations::Op;
use super::unchecked::{Cursor, Register};
use crate::host::ir::Prototype;
use crate::host::value::{Code, MaybeSite};
use crate::host::{Native, Value};
use crate::syntax::Name;

#[derive(Clone)]
pub struct Instruction {
    pub handler: Handler,
    pub op: Op,
    /// Where the result goes.
    pub dest: Register,
    pub writes_dest: bool,
    /// A call's first argument, where the callee's frame starts.
    pub frame: Register,
    /// A label until the code is laid out, and then the bytes to jump. For a call it is the distance to the same
    /// call in the deoptimised code.
    pub target: i32,
    /// A test jumps when it gives this.
    pub jump_if: bool,
    pub info: Option<Rc<DebugInfo>>,
}

impl From<Op> for Instruction {
    fn from(op: Op) -> Instruction {
        let (handler, dest, frame) = (op.handler(), Register::FIRST, Register::FIRST);
        Instruction { handler, op, dest, writes_dest: false, frame, target: 0, jump_if: true, info: None }
    }
}

impl Instruction {
    #[inline(always)]
    pub fn info(&self) -> &DebugInfo {
        self.info.as_ref().expect("an instruction that can fail has debug information")
    }
}

/// A function that is known when its caller is compiled. It is compiled itself at the first call.
pub struct DirectCallee {
    pub code: Rc<dyn Code>,
    pub index: usize,
    /// Its entry point, with the number of the generation in which that was looked up.
    pub cache: Cell<Option<(u64, EntryPoint)>>,
}

#[derive(Clone, Copy)]
pub struct EntryPoint {
    pub start: Cursor,
    pub frame_size: usize,
}

/// Where a value is.
#[derive(Clone)]
pub enum Operand {
    Register(Register),
    Constant(Value),
}

impl Operand {
    pub fn is_in(&self, register: Register) -> bool {
        matches!(self, Operand::Register(own) if *own == register)
    }
}

/// What an instruction needs only when its usual case does not apply.
pub struct DebugInfo {
    pub site: MaybeSite,
    pub running: Rc<Activation>,
    /// The functions that the running one was inlined in, other than by tail calls.
    pub callers: Option<Rc<InlinedCaller>>,
    /// The registers below this one are in use.
    pub top: Register,
    /// Whether this is a call that ends the running function.
    pub is_tail: bool,
    /// What a call names its callee.
    pub callee_name: Option<Name>,
    /// The native that the instruction stands for, with its arguments.
    pub fallback: Option<(&'static Native, Vec<Operand>)>,
    /// Whether the instruction tests the opposite of that native.
    pub is_negated: bool,
}

/// A call of a function whose code is part of the compiled function's, or that function's own call.
pub struct Activation {
    pub prototype: Rc<Prototype>,
    pub kind: ActivationKind,
}

pub enum ActivationKind {
    /// With the values of the parameters.
    Call(Vec<Operand>),
    /// A loop that the next function out waits for.
    InnerLoop,
    /// A loop that Steel had started, so Steel's frame describes it.
    LoopFromSteel,
}

pub struct InlinedCaller {
    pub activation: Rc<Activation>,
    pub site: MaybeSite,
    pub outer: Option<Rc<InlinedCaller>>,
}
