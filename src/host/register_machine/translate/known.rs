//! What is known of values while their code is compiled.
//!
//! A closure, a range or a continuation starts out *virtual*: nothing is allocated, and its uses are compiled in place.
//! If it turns out to be needed as a value, its term is noted, and the whole function is translated again.

use std::rc::Rc;

use super::{Destination, LoopStart, Receiver, Translator};
use crate::host::ir::{Group, Prototype, Term};
use crate::host::register_machine::code::{DebugInfo, Instruction, Operand};
use crate::host::register_machine::operations::Op;
use crate::host::value::{MaybeSite, Procedure};
use crate::host::{FromValue, Native, Value};
use crate::syntax::{Arity, Clause, with_stack};

#[derive(Clone)]
pub enum StaticValue {
    Value(Operand),
    Function(KnownFunction),
    Loop(LoopStart),
    /// The list of a built-in's remaining arguments, which is built only if it is used as a whole.
    Arguments(Vec<Operand>),
    Range(KnownRange),
    Continuation(Destination, Origin),
}

/// The address of the part of the IR that makes a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin(usize);

#[derive(Clone)]
pub struct KnownFunction {
    pub group: Rc<Group>,
    pub index: usize,
    /// A closure of any function of the group, unless it is virtual.
    pub closure: Option<Operand>,
    /// Unless they must be read from the closure.
    pub captured: Option<Rc<[StaticValue]>>,
}

#[derive(Clone)]
pub struct KnownRange {
    pub start: Operand,
    pub end: Operand,
    pub step: isize,
    origin: Origin,
}

impl Origin {
    pub fn of<T>(part: &T) -> Origin {
        Origin(std::ptr::from_ref(part).addr())
    }
}

impl StaticValue {
    pub fn arguments(items: &[Operand]) -> StaticValue {
        if items.is_empty() { StaticValue::constant(Value::NULL) } else { StaticValue::Arguments(items.to_vec()) }
    }

    fn constant(value: impl Into<Value>) -> StaticValue {
        StaticValue::Value(Operand::Constant(value.into()))
    }
}

impl KnownFunction {
    pub fn prototype(&self) -> &Rc<Prototype> {
        &self.group.members[self.index]
    }

    pub fn shares_closure_with(&self, other: &KnownFunction) -> bool {
        match (&self.closure, &other.closure) {
            _ if !self.group.needs_closure() => true,
            (Some(Operand::Register(one)), Some(Operand::Register(other))) => one == other,
            (Some(Operand::Constant(one)), Some(Operand::Constant(other))) => one.is_eq(other),
            (None, None) => self.captured.as_ref().map(Rc::as_ptr) == other.captured.as_ref().map(Rc::as_ptr),
            _ => false,
        }
    }
}

/// What takes no code.
impl Translator<'_> {
    pub(super) fn as_operand(&self, term: &Term) -> Option<Operand> {
        if let StaticValue::Value(operand) = self.static_value(term)? { Some(operand) } else { None }
    }

    fn as_constant(&self, term: &Term) -> Option<Value> {
        if let Operand::Constant(value) = self.as_operand(term)? { Some(value) } else { None }
    }

    pub(super) fn known_truth(&self, term: &Term) -> Option<bool> {
        self.as_constant(term).map(|value| value.is_true())
    }

    pub(super) fn static_value(&self, term: &Term) -> Option<StaticValue> {
        with_stack(|| match term {
            Term::Constant(value) => Some(StaticValue::constant(value)),
            Term::Local(local) => Some(self.scope[local].clone()),
            Term::Global(used) if used.cell.global.is_built_in() => used.cell.get().map(StaticValue::constant),
            Term::Native(native, operands, _) => self.fold(native.names[0], operands),
            // This settles the optional parameters of an inlined function.
            Term::Cond(clauses, otherwise)
                if let [Clause { test: test @ Term::Native(..), result: Some(result) }] = &clauses[..] =>
            {
                self.static_value(if self.known_truth(test)? { result } else { otherwise })
            }
            _ => None,
        })
    }

    /// What a native gives, where that is known and worth knowing.
    fn fold(&self, name: &str, operands: &[Term]) -> Option<StaticValue> {
        use StaticValue::{Arguments, Function, Range};
        let first = match (name, operands) {
            ("null?" | "pair?" | "car" | "cdr" | "cadr" | "cddr" | "procedure?" | "length" | "%start", [only]) => only,
            ("%current", [sequence, _]) => sequence,
            ("%check-function", [_, function, _]) => function,
            ("void", []) => return Some(StaticValue::constant(())),
            ("not", [only]) => return Some(StaticValue::constant(!self.known_truth(only)?)),
            ("eq?", [a, b]) => return Some(StaticValue::constant(self.as_constant(a)?.is_eq(&self.as_constant(b)?))),
            _ => return None,
        };
        let takes_count = |arity: Arity| {
            let count = usize::from_value(&self.as_constant(&operands[2])?)?;
            arity.accepts(count).then(|| StaticValue::constant(true))
        };
        Some(match (name, self.static_value(first)?) {
            (_, StaticValue::Value(Operand::Constant(value))) => match name {
                "null?" => StaticValue::constant(value.is_null()),
                "pair?" => StaticValue::constant(value.as_pair().is_some()),
                "procedure?" => StaticValue::constant(value.is::<&Procedure>()),
                "length" => StaticValue::constant(value.proper_length()?),
                "%check-function" => takes_count(<&Procedure>::from_value(&value)?.arity())?,
                _ => return None,
            },
            ("procedure?", Function(_)) => StaticValue::constant(true),
            ("%check-function", Function(function)) => takes_count(function.prototype().arity)?,
            ("length", Arguments(items)) => StaticValue::constant(items.len()),
            ("null?" | "pair?", Arguments(_)) => StaticValue::constant(name == "pair?"),
            ("car", Arguments(items)) => StaticValue::Value(items.first()?.clone()),
            ("cadr", Arguments(items)) => StaticValue::Value(items.get(1)?.clone()),
            ("cdr", Arguments(items)) => StaticValue::arguments(items.get(1..)?),
            ("cddr", Arguments(items)) => StaticValue::arguments(items.get(2..)?),
            ("%start", Range(range)) => StaticValue::Value(range.start),
            ("%current", Range(_)) => self.static_value(&operands[1])?,
            _ => return None,
        })
    }

    pub(super) fn may_be_virtual(&self, origin: Origin) -> bool {
        !self.allocated.contains(&origin)
    }
}

/// Making known values.
impl Translator<'_> {
    /// Computes what must be of a value that is bound to a name.
    pub(super) fn known_value(&mut self, term: &Term) -> StaticValue {
        match term {
            _ if let Some(known) = self.static_value(term) => known,
            Term::Lambda(group) => StaticValue::Function(self.known_function(group)),
            Term::Native(native, operands, site) => match (native.names[0], &operands[..]) {
                ("in-range", [_, ..]) if let Some(range) = self.range(native, operands, site, Origin::of(term)) => {
                    range
                }
                ("%sequence", [sequence]) => self.sequence(native, sequence, site, Origin::of(term)),
                ("%values->list", [values, count])
                    if let Some(count) = self.as_constant(count).as_ref().and_then(usize::from_value) =>
                {
                    self.receive(native, values, count, site)
                }
                _ => StaticValue::Value(self.push_term(term)),
            },
            _ => StaticValue::Value(self.push_term(term)),
        }
    }

    pub(super) fn known_function(&mut self, group: &Rc<Group>) -> KnownFunction {
        let mut closure = None;
        if !self.may_be_virtual(Origin::of(&**group)) {
            closure = Some(Operand::Register(self.push_with(|this, destination| this.closure(group, destination))));
        }
        let captured = group.captures.iter().map(|local| self.scope[local].clone()).collect();
        KnownFunction { group: group.clone(), index: 0, closure, captured: Some(captured) }
    }

    fn range(
        &mut self,
        native: &'static Native,
        terms: &[Term],
        site: &MaybeSite,
        origin: Origin,
    ) -> Option<StaticValue> {
        let step = match terms {
            _ if !self.may_be_virtual(origin) => return None,
            [_] | [_, _] => 1,
            [_, _, step] => self.as_constant(step)?.as_word()?,
            _ => return None,
        };
        let operands: Vec<_> = terms.iter().map(|term| self.operand(term)).collect();
        for operand in &operands {
            if !matches!(operand, Operand::Constant(value) if value.as_word().is_some()) {
                // The native refuses what is no number.
                let op = Op::IsInteger { value: self.in_register(operand) };
                let info = DebugInfo { fallback: Some((native, operands.clone())), ..self.debug_info(site) };
                let check = Instruction { info: Some(Rc::new(info)), ..op.into() };
                self.then(|this, next| this.test(check, Destination::Branch(next, next)));
            }
        }
        let (start, end) = match &operands[..] {
            [start, end, ..] => (start.clone(), end.clone()),
            _ => (Operand::Constant(0.into()), operands[0].clone()),
        };
        Some(StaticValue::Range(KnownRange { start, end, step, origin }))
    }

    fn sequence(&mut self, native: &'static Native, term: &Term, site: &MaybeSite, origin: Origin) -> StaticValue {
        match self.known_value(term) {
            range @ StaticValue::Range(_) => range,
            StaticValue::Value(Operand::Constant(end)) if end.as_word() >= Some(0) && self.may_be_virtual(origin) => {
                let (start, end) = (Operand::Constant(0.into()), Operand::Constant(end));
                StaticValue::Range(KnownRange { start, end, step: 1, origin })
            }
            list if matches!(term, Term::Native(native, ..) if native.names[0] == "in-list") => list,
            other => {
                let operands = [self.operand_for(&other)];
                StaticValue::Value(self.push_native(native, &operands, site))
            }
        }
    }

    /// Several values, in registers of their own.
    fn receive(&mut self, to_list: &'static Native, values: &Term, count: usize, site: &MaybeSite) -> StaticValue {
        let (first, as_one, received) = (self.top, self.listing.new_label(), self.listing.new_label());
        let destination = Destination::Register(first, as_one);
        self.receivers.push(Receiver { destination, count, received });
        self.term(values, destination.into());
        self.receivers.pop();
        self.listing.put_label(as_one);
        let operands = [Operand::Register(self.allocate()), Operand::Constant(count.into())];
        let list = self.push_native(to_list, &operands, site);
        let item = |index: usize| [list.clone(), Operand::Constant(index.into())];
        let list_ref = self.namespace.native("list-ref");
        let items = (0..count).map(|index| self.push_native(list_ref, &item(index), site)).collect();
        self.copy_all(items, first);
        self.listing.put_label(received);
        self.top = first;
        StaticValue::arguments(&(0..count).map(|_| Operand::Register(self.allocate())).collect::<Vec<_>>())
    }

    fn push_native(&mut self, native: &'static Native, operands: &[Operand], site: &MaybeSite) -> Operand {
        Operand::Register(self.push_with(|this, destination| this.apply_native(native, operands, site, destination)))
    }
}

/// Using them as values.
impl Translator<'_> {
    pub(super) fn operand_for(&mut self, known: &StaticValue) -> Operand {
        match known {
            StaticValue::Value(operand) => operand.clone(),
            _ => Operand::Register(self.push_with(|this, destination| this.deliver_known(known, destination))),
        }
    }

    pub(super) fn deliver_known(&mut self, known: &StaticValue, destination: Destination) {
        let operand = match known {
            StaticValue::Value(operand) => operand.clone(),
            StaticValue::Function(function) if function.group.members.len() == 1 => self.closure_of(function),
            StaticValue::Function(function) => {
                let closure = self.closure_of(function);
                let op = Op::Sibling { closure: self.in_register(&closure), index: function.index };
                return self.produce(self.fallible(op, &None), destination);
            }
            StaticValue::Arguments(items) => return self.list(items, destination),
            StaticValue::Range(KnownRange { origin, .. }) | StaticValue::Continuation(_, origin) => {
                self.demand(*origin)
            }
            StaticValue::Loop(_) => unreachable!("a loop's name is only ever called"),
        };
        self.deliver(&operand, destination);
    }

    pub(super) fn closure_of(&mut self, function: &KnownFunction) -> Operand {
        if let Some(closure) = &function.closure {
            return closure.clone();
        }
        // What it captures will be needed too. To say so now saves a translation.
        if self.may_be_virtual(Origin::of(&*function.group)) {
            for captured in function.captured.iter().flat_map(|captured| captured.iter()) {
                with_stack(|| self.operand_for(captured));
            }
        }
        self.demand(Origin::of(&*function.group))
    }

    /// Gives a stand-in, with which this translation can go on to find what else is needed.
    fn demand(&mut self, origin: Origin) -> Operand {
        self.allocated.insert(origin);
        self.must_start_again = true;
        Operand::Constant(Value::NULL)
    }
}
