//! The instructions of the register machine.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::unchecked::{self, Register};
use crate::host::ir::{GlobalCell, Group, Prototype};
use crate::host::value::{Code, MaybeSite};
use crate::host::{Native, Value};
use crate::syntax::Name;

pub type Cursor = unchecked::Cursor<Instruction>;

#[derive(Clone)]
pub struct Instruction {
    pub op: Op,
    /// Where the result goes.
    pub dest: Register,
    /// A call's first argument, where the callee's frame starts.
    pub frame: Register,
    /// A label until the code is laid out, and then the distance to jump. For a call it is the distance to the same
    /// call in the deoptimised code.
    pub target: i32,
    /// A test jumps when it gives this.
    pub jump_if: bool,
    pub info: Option<Rc<DebugInfo>>,
}

/// An operation that stands for a native does only the usual case, such as adding two small integers. In any other it
/// calls the native, so results and errors are the native's own.
#[derive(Clone)]
#[rustfmt::skip]
pub enum Op {
    Move { source: Register },
    Constant { value: Box<Value> },
    Global { cell: Rc<GlobalCell>, is_assignment: bool },
    SetGlobal { cell: Rc<GlobalCell>, value: Register },
    Closure { group: Rc<Group>, captured: Range<Register> },
    /// Another function of the closure's group.
    Sibling { closure: Register, index: usize },
    /// Copies what the closure captured to the registers from `dest` on.
    Unpack { closure: Register },
    Native { native: &'static Native, arguments: Range<Register> },

    Cons { car: Register, cdr: Register },
    List { items: Range<Register> },
    Car { pair: Register },
    Cdr { pair: Register },
    Cadr { pair: Register },
    Caddr { pair: Register },
    /// Any other of that family, by the letters of its name.
    Path { pair: Register, native: &'static Native },
    /// `first`, `second` and so on.
    Ordinal { list: Register, index: usize },
    Rest { list: Register },
    ListRef { list: Register, index: Register },
    VectorRef { vector: Register, index: Register },
    VectorSet { vector: Register, index: Register, item: Register },
    Field { instance: Register, kind: Register, index: u32 },
    /// A field for a pattern that has `count` of them.
    MatchedField { instance: Register, kind: Register, index: u32, count: u32 },
    HashFind { table: Register, key: Register, missing: Box<Value> },
    Length { list: Register },
    /// These three give their operand back if it passes the check.
    ProperList { list: Register },
    SingleValue { value: Register },
    Sequence { sequence: Register },
    /// These two read and write the box of an assigned variable.
    Fetch { variable: Register },
    Store { variable: Register, value: Register },
    Add { left: Register, right: Register },
    AddInteger { left: Register, right: isize },
    Subtract { left: Register, right: Register },
    Negate { number: Register },
    Multiply { left: Register, right: Register },
    Quotient { left: Register, right: Register },
    Remainder { left: Register, right: Register },
    Modulo { left: Register, right: Register },
    Max { left: Register, right: Register },
    Min { left: Register, right: Register },
    /// These three, with `HasMore`, are the steps of a `for` loop.
    Start { sequence: Register },
    Current { sequence: Register, position: Register },
    Advance { sequence: Register, position: Register },

    IsTrue { value: Register },
    IsNull { value: Register },
    IsPair { value: Register },
    IsInteger { value: Register },
    IsList { value: Register },
    IsAtom { value: Register, atom: Box<Value> },
    /// These two hold, or else their natives fail.
    CheckList { list: Register },
    CheckFunction { function: Register, count: u32 },
    IsInstance { value: Register, kind: Register },
    HasMore { sequence: Register, position: Register },
    Equals { left: Register, right: Register },
    Less { left: Register, right: Register },
    EqualsInteger { left: Register, right: isize },
    LessThanInteger { left: Register, right: isize },
    GreaterThanInteger { left: Register, right: isize },
    Eq { left: Register, right: Register },
    Eqv { left: Register, right: Register },
    Equal { left: Register, right: Register },
    /// Whether the list has this item, the first having the index `origin`. If so, it goes to `dest`.
    Nth { list: Register, index: Register, origin: isize },

    /// Each of these three is the instruction that it is named for, and for a pair does the next one's work too.
    HasMoreThenCurrent { sequence: Register, position: Register },
    IsNullThenCar { value: Register },
    AdvanceThenLoop { sequence: Register, position: Register },

    Jump,
    /// Copies `source` to `dest`, and jumps to a loop's start, where the registers below `top` are in use.
    Loop { source: Register, top: Register },
    /// Jumps in the deoptimised code, and is left out of the optimised code.
    Guard,
    /// The arguments are the registers from `frame` up to `end`.
    Call { callee: Rc<DirectCallee>, end: Register },
    TailCall { callee: Rc<DirectCallee>, end: Register },
    /// Without a `count`, the one argument is the list of them all.
    CallValue { callee: Register, count: Option<u32>, is_tail: bool, has_site: bool },
    Return { value: Register },
    /// Makes this the user's latest call of the library, which gets the blame for errors in there.
    RecordLibraryCall,
    /// Counts a call for `profile`.
    CountCall,
}

impl From<Op> for Instruction {
    fn from(op: Op) -> Instruction {
        Instruction { op, dest: Register::FIRST, frame: Register::FIRST, target: 0, jump_if: true, info: None }
    }
}

impl Instruction {
    pub fn info(&self) -> &DebugInfo {
        self.info.as_ref().expect("an instruction that can fail has debug information")
    }
}

impl Op {
    #[rustfmt::skip]
    pub fn is_test(&self) -> bool {
        use Op::*;
        matches!(self, IsTrue { .. } | IsNull { .. } | IsPair { .. } | IsInteger { .. } | IsList { .. } | IsAtom { .. }
            | CheckList { .. } | CheckFunction { .. } | IsInstance { .. } | HasMore { .. } | Equals { .. } | Less { .. }
            | EqualsInteger { .. } | LessThanInteger { .. } | GreaterThanInteger { .. } | Eq { .. } | Eqv { .. }
            | Equal { .. }
            | Nth { .. } | HasMoreThenCurrent { .. } | IsNullThenCar { .. })
    }

    /// Whether its instruction's `target` is where it may jump.
    pub fn jumps(&self) -> bool {
        self.is_test() || matches!(self, Op::Jump | Op::Loop { .. } | Op::Guard)
    }

    pub fn falls_through(&self) -> bool {
        use Op::*;
        !matches!(self, Jump | Loop { .. } | TailCall { .. } | CallValue { is_tail: true, .. } | Return { .. })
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
