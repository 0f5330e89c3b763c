//! A function as the text that Steel compiles.
//!
//! The text has no name of the user's, no nested `lambda` and no large constant. What it cannot spell, it refers to by
//! an index into the function's [`Item`]s. So functions of one shape have one text, which Steel compiles once.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::{Arguments, Write};
use std::rc::Rc;

use steel::SteelVal;

use crate::host::ir::{Application, CallSite, GlobalCell, GlobalUse, Group, Local, Node, Prototype, Site, Statement};
use crate::host::{Native, Value};
use crate::syntax::Clause;

/// Steel compiles by recursion, in time that grows faster than the depth. Deeper code is cut into pieces.
const DEEPEST: usize = 24;

pub struct SteelFunction {
    /// An expression for a list of closures: the function, then its pieces.
    pub(super) text: Rc<str>,
    pub(super) items: Vec<Item>,
    /// The offset in the text of each native that the user calls.
    pub(super) sites: Vec<(usize, Rc<Site>)>,
    /// What Steel made of the text, and after how many clearings of its tables.
    pub(super) closures: RefCell<Option<(Rc<[SteelVal]>, u64)>>,
}

pub enum Item {
    Constant(Value),
    Read(GlobalUse),
    Write(Rc<GlobalCell>),
    Group(Rc<Group>),
    Call { origin: CallSite, count: usize, is_tail: bool },
}

/// Steel's name for a native. The prefix keeps it from meaning one of Steel's own.
pub fn native_name(native: &Native) -> String {
    format!("n:{}", native.names[0])
}

impl SteelFunction {
    pub fn new(prototype: &Prototype, group: &Group) -> SteelFunction {
        let (text, items, sites, pieces) = Default::default();
        let scope = prototype.parameters.clone();
        let mut writer = Writer { group, text, items, sites, scope, depth: 0, pieces, piece_count: 0 };
        let body = if prototype.is_definition { Part::Definition(prototype) } else { Part::Node(&prototype.body) };
        writer.say(format_args!("(%closures (lambda"));
        match prototype.parameters.split_last().filter(|_| prototype.has_rest) {
            Some((rest, fixed)) => {
                let formals = if fixed.is_empty() { "r_".into() } else { format!("({} . r_)", names(fixed)) };
                writer.say(format_args!("{formals} (%plain-let (({} (%rest r_)))", name(*rest)));
                writer.part(body, true);
                writer.text.push_str("))");
            }
            None => writer.lambda_tail(body, true),
        }
        while let Some((scope, part, is_tail)) = writer.pieces.pop_front() {
            writer.scope = scope;
            writer.say(format_args!("(lambda"));
            writer.lambda_tail(part, is_tail);
        }
        let Writer { text, items, sites, .. } = writer;
        SteelFunction { text: (text + ")").into(), items, sites, closures: RefCell::new(None) }
    }
}

/// An expression, or what is left of a wide one.
#[derive(Clone, Copy)]
enum Part<'a> {
    Node(&'a Node),
    /// The body of one of the user's top-level functions.
    Definition(&'a Prototype),
    Cond(&'a [Clause<Node>], &'a Node),
    And(&'a [Node]),
    Block(&'a [Statement], &'a Node),
}

struct Writer<'a> {
    group: &'a Group,
    text: String,
    items: Vec<Item>,
    sites: Vec<(usize, Rc<Site>)>,
    /// The function's own variables that are bound here.
    scope: Vec<Local>,
    depth: usize,
    /// The pieces still to be written, each with the variables that it is passed and whether it is in tail position.
    pieces: VecDeque<(Vec<Local>, Part<'a>, bool)>,
    piece_count: usize,
}

/// The name ends in no digit, because Steel renames a local by appending its depth: `v1` at 23 would be `v12` at 3.
fn name(Local(number): Local) -> String {
    format!("v{number}_")
}

fn names(locals: &[Local]) -> String {
    locals.iter().map(|local| name(*local)).collect::<Vec<_>>().join(" ")
}

impl<'a> Writer<'a> {
    fn say(&mut self, words: Arguments) {
        write!(self.text, "{words} ").expect("a string takes any text");
    }

    fn item(&mut self, item: Item) -> usize {
        self.items.push(item);
        self.items.len() - 1
    }

    /// Writes `(native index operand ...)`.
    fn with_item(&mut self, native: &str, item: Item, operands: impl FnOnce(&mut Self)) {
        let index = self.item(item);
        self.say(format_args!("({native} {index}"));
        operands(self);
        self.text.push(')');
    }

    /// Finishes a `lambda` whose parameters are the variables in scope.
    fn lambda_tail(&mut self, body: Part<'a>, is_tail: bool) {
        self.say(format_args!("({})", names(&self.scope)));
        self.part(body, is_tail);
        self.text.push(')');
    }

    fn operand(&mut self, node: &'a Node) {
        self.part(Part::Node(node), false);
    }

    fn part(&mut self, part: Part<'a>, is_tail: bool) {
        if self.depth >= DEEPEST && !matches!(part, Part::Node(Node::Constant(_) | Node::Local(_) | Node::Global(_))) {
            self.pieces.push_back((self.scope.clone(), part, is_tail));
            self.piece_count += 1;
            return self.say(format_args!("((%piece {}) {})", { self.piece_count }, names(&self.scope)));
        }
        let outer_scope = self.scope.len();
        self.depth += 1;
        self.part_here(part, is_tail);
        self.depth -= 1;
        self.scope.truncate(outer_scope);
    }

    fn part_here(&mut self, part: Part<'a>, is_tail: bool) {
        match part {
            Part::Node(node) | Part::Cond([], node) | Part::And([node]) | Part::Block([], node) => {
                self.node(node, is_tail)
            }
            Part::Cond([Clause { test, result: Some(result) }, others @ ..], otherwise) => {
                self.say(format_args!("(if"));
                self.operand(test);
                self.part(Part::Node(result), is_tail);
                self.part(Part::Cond(others, otherwise), is_tail);
                self.text.push(')');
            }
            Part::Cond([Clause { test, result: None }, others @ ..], otherwise) => {
                let depth = self.depth;
                self.say(format_args!("(%plain-let ((t{depth}_"));
                self.operand(test);
                self.say(format_args!(")) (if t{depth}_ t{depth}_"));
                self.part(Part::Cond(others, otherwise), is_tail);
                self.text.push_str("))");
            }
            Part::Definition(prototype) => {
                self.say(format_args!("(begin (%parameters {})", names(&prototype.parameters)));
                self.node(&prototype.body, is_tail);
                self.text.push(')');
            }
            Part::And([]) => self.constant(&true.into()),
            Part::And([test, others @ ..]) => {
                self.say(format_args!("(if"));
                self.operand(test);
                self.part(Part::And(others), is_tail);
                self.text.push_str("#f)");
            }
            Part::Block(statements, result) => self.block(statements, result, is_tail),
        }
    }

    fn block(&mut self, mut statements: &'a [Statement], result: &'a Node, is_tail: bool) {
        self.say(format_args!("(begin"));
        while let [Statement::Run(node), later @ ..] = statements {
            self.operand(node);
            statements = later;
        }
        let mut open = 1;
        match statements.split_off_first() {
            Some(Statement::Bind(local, value)) => open += self.open_let(&[*local], |writer, _| writer.operand(value)),
            Some(Statement::Functions(group)) => {
                open += self.open_let(&group.names[..1], |writer, _| writer.closure(group));
                let first = name(group.names[0]);
                let sibling = |writer: &mut Self, index| writer.say(format_args!("(%sibling {} {first})", index + 1));
                open += self.open_let(&group.names[1..], sibling);
            }
            Some(Statement::Run(_)) | None => {}
        }
        self.part(Part::Block(statements, result), is_tail);
        self.text.push_str(&")".repeat(open));
    }

    /// Gives how many brackets it left open.
    fn open_let(&mut self, locals: &[Local], mut value: impl FnMut(&mut Self, usize)) -> usize {
        if locals.is_empty() {
            return 0;
        }
        self.say(format_args!("(%plain-let ("));
        for (index, local) in locals.iter().enumerate() {
            self.say(format_args!("({}", name(*local)));
            value(self, index);
            self.text.push(')');
        }
        self.text.push(')');
        self.scope.extend(locals);
        1
    }

    fn node(&mut self, node: &'a Node, is_tail: bool) {
        match node {
            Node::Constant(value) => self.constant(value),
            Node::Local(local) => self.local(*local),
            Node::Global(used) => self.with_item("%global", Item::Read(used.clone()), |_| {}),
            Node::SetGlobal(cell, value) => {
                self.with_item("%set", Item::Write(cell.clone()), |writer| writer.operand(value))
            }
            Node::Define(cell, value) => {
                self.with_item("%define", Item::Write(cell.clone()), |writer| writer.operand(value))
            }
            Node::Cond(clauses, otherwise) => self.part(Part::Cond(clauses, otherwise), is_tail),
            Node::And(tests) => self.part(Part::And(tests), is_tail),
            Node::Block(statements, result) => self.block(statements, result, is_tail),
            Node::Lambda(group) => self.closure(group),
            Node::Native(native, operands, site) => {
                self.sites.extend(site.clone().map(|site| (self.text.len() + 1, site)));
                self.say(format_args!("({}", native_name(native)));
                operands.iter().for_each(|operand| self.operand(operand));
                self.text.push(')');
            }
            Node::Call(call) => self.call(call, is_tail),
        }
    }

    /// Steel copies its table of literals whenever that grows, so only a small set may go there.
    fn constant(&mut self, value: &Value) {
        match value.0 {
            SteelVal::BoolV(_) | SteelVal::IntV(-10..=100) => self.say(format_args!("{value}")),
            SteelVal::Void => self.say(format_args!("%null")),
            _ if value.is_void() => self.say(format_args!("%void")),
            _ => self.with_item("%constant", Item::Constant(value.clone()), |_| {}),
        }
    }

    fn local(&mut self, local: Local) {
        let position = |locals: &[Local]| locals.iter().position(|other| *other == local);
        match (position(&self.group.captures), position(&self.group.names)) {
            (Some(index), _) => self.say(format_args!("(%captured {index})")),
            (_, Some(index)) => self.say(format_args!("(%sibling {index})")),
            _ => self.say(format_args!("{}", name(local))),
        }
    }

    fn closure(&mut self, group: &Rc<Group>) {
        let captures = |writer: &mut Self| group.captures.iter().for_each(|local| writer.local(*local));
        self.with_item("%closure", Item::Group(group.clone()), captures);
    }

    /// Steel computes an operator last, so `%callee` starts the callee's frame just before the call.
    fn call(&mut self, Application { operator, operands, spreads, origin }: &'a Application, is_tail: bool) {
        let item = Item::Call { origin: origin.clone(), count: operands.len(), is_tail };
        let closing = if is_tail { ")" } else { "))" };
        self.text.push_str(if is_tail { "(" } else { "(%return (" });
        if *spreads {
            self.say(format_args!("%plain-let ((s_"));
            self.operand(&operands[0]);
            self.say(format_args!(")) (%apply"));
            self.with_item("%callee", item, |writer| {
                writer.operand(operator);
                writer.say(format_args!("s_"));
            });
            self.say(format_args!("(%steel-list s_))"));
        } else {
            self.with_item("%callee", item, |writer| writer.operand(operator));
            operands.iter().for_each(|operand| self.operand(operand));
        }
        self.text.push_str(closing);
    }
}
