use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Exception, Procedure, Table, Value};
use crate::host::ports::{InputPort, OutputPort};
use crate::syntax::{Datum, Name, Number};

/// A value that Steel only carries around. With a tag of its own, its kind is told by one comparison.
#[repr(u8)]
pub enum Object {
    Void,
    EndOfFile,
    /// What a local variable holds before its definition has run.
    Undefined,
    /// A float, a fraction, or an integer too large for a word. `eq?` goes by its address.
    Number(Number),
    Procedure(Procedure),
    Text(Text),
    Keyword(Name),
    Vector(Vector),
    Box(RefCell<Value>),
    Table(Box<Table>),
    StructType(Rc<StructType>),
    Struct(Struct),
    /// The result of `values` with other than one argument.
    Values(Vec<Value>),
    Sequence(Box<Sequence>),
    Slice(Slice),
    /// The state of a generator of random numbers. That of the current one is in the context instead.
    Generator(Cell<Option<u64>>),
    Exception(Exception),
    Input(Box<InputPort>),
    Output(OutputPort),
    /// A form of a file that is being loaded.
    Form(Datum),
}

pub struct Text {
    pub characters: RefCell<Vec<char>>,
    pub mutable: bool,
}

pub struct Vector {
    pub items: RefCell<Vec<Value>>,
    pub mutable: bool,
}

pub struct StructType {
    pub name: String,
    pub parent: Option<Rc<StructType>>,
    /// The parent's fields come first.
    pub fields: Vec<Value>,
    /// Whether its own fields are printed.
    pub shows_fields: bool,
    /// Whether its ancestors' are too. Only then are instances `equal?` by their fields.
    pub transparent: bool,
}

impl StructType {
    /// This type, then its parent, and so on.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<StructType>> {
        std::iter::successors(Some(self), |kind| kind.parent.as_ref())
    }

    /// How many of its fields are its parent's.
    pub fn inherited(&self) -> usize {
        self.parent.as_ref().map_or(0, |parent| parent.fields.len())
    }

    pub fn shows_any_fields(self: &Rc<Self>) -> bool {
        self.lineage().any(|kind| kind.shows_fields)
    }
}

pub struct Struct {
    pub kind: Rc<StructType>,
    pub fields: RefCell<Vec<Value>>,
}

impl Struct {
    /// Whether its type is this one, or descends from it.
    #[inline(always)]
    pub fn is_a(&self, kind: &Rc<StructType>) -> bool {
        Rc::ptr_eq(&self.kind, kind) || self.kind.lineage().any(|own| Rc::ptr_eq(own, kind))
    }
}

/// The numbers of `in-range`.
pub struct Sequence {
    pub start: Value,
    pub end: Value,
    pub step: Value,
}

/// The part of a vector or a string that `in-vector` or `in-string` goes through.
pub struct Slice {
    pub items: Value,
    pub start: i64,
    pub end: i64,
    pub step: i64,
}
