//! The instructions of the register machine.

use std::cell::RefCell;
use std::rc::Rc;

use crate::host::ir::{GlobalCell, GlobalUse, Group, Prototype, Site};
use crate::host::unchecked::Register;
use crate::host::{Native, Value};
use crate::syntax::Name;

#[derive(Clone)]
pub struct Instruction {
    pub op: Op,
    /// Where the result goes.
    pub d: Register,
    pub a: Register,
    pub b: Register,
    /// A label until the code is laid out, and then the distance to jump. For a call it is the distance to the same
    /// call in the code's cautious version.
    pub to: i32,
    /// A test jumps when it gives this. The call of a value is to be noted, as by [`Op::Note`], if this is true.
    pub when: bool,
    pub place: Option<Rc<CodePoint>>,
}

/// An operation that stands for a native does only the usual case, such as adding two small integers. In any other it
/// calls the native, so results and errors are the native's own.
#[derive(Clone)]
pub enum Op {
    Move,
    Constant(Box<Value>),
    Global(Rc<GlobalCell>),
    SetGlobal(Rc<GlobalCell>),
    /// Makes a closure of the registers from `a` on.
    Closure(Rc<Group>),
    /// Another function of closure `a`'s group.
    Sibling(usize),
    /// Copies what closure `a` captured to the registers from `d` on.
    Unpack,
    /// Calls it with the registers from `a` up to `b`.
    Native(&'static Native),

    Cons,
    /// A list of the registers from `a` up to `b`.
    List,
    Car,
    Cdr,
    Cadr,
    Caddr,
    /// Any other of that family, by the letters of its name.
    Path(&'static Native),
    /// `first`, `second` and so on.
    Ordinal(usize),
    Rest,
    ListRef,
    VectorRef,
    /// Its new item is in `d`.
    VectorSet,
    /// This field of struct `a`, whose type is to be `b`.
    Field(usize),
    /// The same for a pattern of so many fields.
    MatchedField {
        index: u32,
        count: u32,
    },
    /// What table `a` has for `b`, or else this value.
    HashFind(Box<Value>),
    Length,
    /// These give `a` back if it passes the check.
    ProperList,
    Single,
    /// The contents of an assigned variable.
    Fetch,
    Store,
    Add,
    AddInteger(isize),
    Subtract,
    Negate,
    Multiply,
    Quotient,
    Remainder,
    Modulo,
    Max,
    Min,
    /// The steps of a `for` loop over sequence `a`, at position `b`.
    Sequence,
    Start,
    Current,
    Advance,

    IsTrue,
    IsNull,
    IsPair,
    IsInteger,
    IsList,
    /// Whether it is `eq?` to this.
    IsAtom(Box<Value>),
    /// These hold, or else their natives fail.
    CheckList,
    CheckFunction(usize),
    /// Whether `a` is a struct of type `b`.
    IsInstance,
    HasMore,
    Equals,
    Less,
    EqualsInteger(isize),
    LessThanInteger(isize),
    GreaterThanInteger(isize),
    Eqv,
    Equal,
    /// Whether list `b` has an item `a`, counted from this number. If so, it goes to `d`.
    Nth(isize),

    /// Each of these is the instruction that it is named for, and for a pair does the next one's work too.
    HasMoreThenCurrent,
    IsNullThenCar,
    AdvanceThenLoop,

    Jump,
    /// Copies `a` to `d`, and jumps to a loop's start, where the registers below `b` are in use.
    Loop,
    /// Jumps in the cautious version of the code, and is left out of the other.
    Guard,
    /// The arguments are the registers from `a` up to `b`, where the callee's registers start.
    Call(Rc<Prototype>),
    TailCall(Rc<Prototype>),
    /// Calls `b` with so many arguments from `a` on.
    CallValue(ArgumentCount),
    TailCallValue(ArgumentCount),
    Return,
    /// Makes this the user's latest call of the library, which gets the blame for errors in there.
    Note,
    /// Counts a call for `profile`.
    Count,
}

#[derive(Clone, Copy)]
pub enum ArgumentCount {
    Counted(u32),
    /// Register `a` has the list of them.
    Listed,
}

impl Instruction {
    pub fn new(op: Op, a: Register, b: Register) -> Instruction {
        Instruction { op, d: Register::FIRST, a, b, to: 0, when: true, place: None }
    }

    pub fn bare(op: Op) -> Instruction {
        Instruction::new(op, Register::FIRST, Register::FIRST)
    }

    pub fn place(&self) -> &CodePoint {
        self.place.as_ref().expect("an instruction that can fail has a place")
    }
}

impl Op {
    pub fn is_test(&self) -> bool {
        use Op::*;
        matches!(self, HasMoreThenCurrent | IsNullThenCar | IsList | IsAtom(_) | CheckList | CheckFunction(_))
            || matches!(self, IsTrue | IsNull | IsPair | IsInteger | IsInstance | HasMore | Eqv | Equal | Nth(_))
            || matches!(self, Equals | Less | EqualsInteger(_) | LessThanInteger(_) | GreaterThanInteger(_))
    }

    /// Whether its instruction's `to` is where it may jump.
    pub fn jumps(&self) -> bool {
        self.is_test() || matches!(self, Op::Jump | Op::Loop | Op::Guard)
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self, Op::Jump | Op::Loop | Op::TailCall(_) | Op::TailCallValue(_) | Op::Return)
    }
}

/// Where a value is.
#[derive(Clone)]
pub enum Operand {
    Register(Register),
    Constant(Value),
}

/// What an instruction needs only when its usual case does not apply.
pub struct CodePoint {
    pub site: Option<Rc<Site>>,
    pub running: Rc<Activation>,
    /// The functions that the running one was inlined in, other than by tail calls.
    pub waiting: Option<Rc<Waiting>>,
    /// Whether this is a call that ends the running function.
    pub is_tail: bool,
    /// The registers below this one are in use.
    pub top: Register,
    pub fallback: Fallback,
}

pub enum Fallback {
    None,
    /// `is_negated` says that the instruction tests the opposite of the native.
    Native {
        native: &'static Native,
        operands: Vec<Operand>,
        is_negated: bool,
    },
    Global(GlobalUse),
    /// The callee, to be compiled if it has no code yet.
    Function(Rc<Group>, usize),
    /// What the call names its callee.
    Name(Name),
}

/// A call of a function whose code is part of the compiled function's, or that function's own call.
pub struct Activation {
    pub prototype: Rc<Prototype>,
    pub record: ActivationRecord,
}

/// What an error's report says of a call; see [`crate::host::frames::Caller`].
#[derive(Clone)]
pub enum ActivationRecord {
    /// The values of the parameters.
    Parameters(Vec<Operand>),
    /// It is a loop that the next function out waits for.
    InnerLoop,
    /// It is a loop that Steel had started, so Steel's frame has the record.
    OnSteel,
}

pub struct Waiting {
    pub activation: Rc<Activation>,
    pub site: Option<Rc<Site>>,
    pub outer: Option<Rc<Waiting>>,
}

/// All the code that was compiled under the same assumptions. Dropping it frees the code.
pub struct Generation {
    /// No two generations in a process have the same.
    pub number: u64,
    pub code: RefCell<Vec<Rc<[Instruction]>>>,
}
