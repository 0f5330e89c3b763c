//! What names mean.
//!
//! A macro marks each name that it brings in. A marked name means whatever binds it with that mark,
//! and failing that, what it meant where the macro was defined.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::deferred::public_name;
use super::rules::SyntaxRules;
use super::{Expander, SpecialForm};
use crate::syntax::datum::Mark;
use crate::syntax::{Datum, Global, Identifier, Kind, Name, Origin, Result, Span, Variable};

#[derive(Clone)]
pub enum Binding {
    Local(Rc<Variable>),
    Global(Rc<Global>),
    SpecialForm(&'static SpecialForm),
    Macro(Rc<SyntaxRules>),
}

impl Binding {
    pub fn is_built_in(&self) -> bool {
        match self {
            Binding::Local(_) => false,
            Binding::Global(global) => match &global.origin {
                Origin::Program { shadows } => {
                    self.is_undeclared() && shadows.as_ref().is_some_and(|shadowed| shadowed.is_built_in())
                }
                _ => true,
            },
            Binding::SpecialForm(_) => true,
            Binding::Macro(rules) => rules.is_built_in(),
        }
    }

    pub fn into_global(self) -> Option<Rc<Global>> {
        if let Binding::Global(global) = self { Some(global) } else { None }
    }

    pub fn is_user_defined(&self) -> bool {
        !self.is_built_in() && !self.is_undeclared()
    }

    /// Whether the name has only been mentioned.
    pub fn is_undeclared(&self) -> bool {
        matches!(self, Binding::Global(global) if !global.is_built_in() && global.declaration.borrow().is_none())
    }
}

#[derive(Clone)]
pub struct Scope(Rc<Frame>);

struct Frame {
    bindings: RefCell<FxHashMap<Identifier, Binding>>,
    parent: Option<Scope>,
    is_top_level: bool,
}

impl Scope {
    pub fn top_level(parent: Option<&Scope>) -> Scope {
        Scope(Rc::new(Frame { bindings: RefCell::default(), parent: parent.cloned(), is_top_level: true }))
    }

    pub fn nested(&self) -> Scope {
        Scope(Rc::new(Frame { bindings: RefCell::default(), parent: Some(self.clone()), is_top_level: false }))
    }

    /// Gives what the name meant in this very frame until now.
    pub fn bind(&self, identifier: Identifier, binding: Binding) -> Option<Binding> {
        self.0.bindings.borrow_mut().insert(identifier, binding)
    }

    pub fn own(&self, identifier: &Identifier) -> Option<Binding> {
        self.0.bindings.borrow().get(identifier).cloned()
    }

    /// The frame's unmarked names, in order.
    pub fn unmarked(&self) -> Vec<(Name, Binding)> {
        let bindings = self.0.bindings.borrow();
        let unmarked = bindings.iter().filter(|(identifier, _)| identifier.mark == Mark::NONE);
        let mut entries: Vec<_> =
            unmarked.map(|(identifier, binding)| (identifier.name.clone(), binding.clone())).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries
    }

    pub fn clear(&self) {
        self.0.bindings.take();
    }

    pub fn is_top_level(&self) -> bool {
        self.0.is_top_level
    }

    /// The top level that this scope lies in.
    pub fn top(&self) -> &Scope {
        self.outwards().find(|frame| frame.0.is_top_level).unwrap_or(self)
    }

    fn outwards(&self) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(self), |scope| scope.0.parent.as_ref())
    }
}

/// What a mark stands for: the mark that it covers, and the scope of the macro that made it.
pub struct MarkOrigin {
    pub covers: Mark,
    pub scope: Scope,
    pub is_built_in: bool,
}

impl Expander {
    pub(super) fn new_mark(&mut self, origin: MarkOrigin) -> Mark {
        self.marks.push(origin);
        Mark(self.marks.len() - 1)
    }

    pub(super) fn keep_marks(&mut self) {
        self.kept_marks = self.marks.len();
    }

    /// A mark under which names mean the built-ins, and can be bound without capturing any other name.
    pub(super) fn private_mark(&mut self) -> Mark {
        self.new_mark(MarkOrigin { covers: Mark::NONE, scope: self.library.clone(), is_built_in: true })
    }

    pub(super) fn temporary(&mut self, span: &Span) -> Datum {
        Datum::new(Kind::Symbol(Identifier { name: "value".into(), mark: self.private_mark() }), span)
    }

    /// The binding, or else the unmarked name and the top level to which it would belong.
    fn search(&self, identifier: &Identifier, scope: &Scope) -> std::result::Result<Binding, (Identifier, Scope)> {
        let (mut identifier, mut scope) = (identifier.clone(), scope);
        loop {
            if let Some(binding) = scope.outwards().find_map(|frame| frame.own(&identifier)) {
                return Ok(binding);
            }
            if identifier.mark == Mark::NONE {
                return Err((identifier, scope.top().clone()));
            }
            let origin = &self.marks[identifier.mark.0];
            identifier.mark = origin.covers;
            scope = &origin.scope;
        }
    }

    pub(super) fn binding_of(&self, name: &Datum, scope: &Scope) -> Option<Binding> {
        let found = self.search(name.as_identifier()?, scope).ok();
        match &found {
            Some(Binding::Global(own)) if let Some(form) = self.form_not_yet_hidden(own, name, scope) => Some(form),
            Some(binding) if binding.is_user_defined() => found,
            _ => self.teaching_binding(name).or(found),
        }
    }

    /// A file may define `require` as a function. Above that, where no call of it could work yet, it is still the form.
    fn form_not_yet_hidden(&self, own: &Global, name: &Datum, scope: &Scope) -> Option<Binding> {
        let defined_at = own.declaration.borrow().clone().filter(|_| scope.is_top_level())?;
        let is_above =
            Rc::ptr_eq(defined_at.source(), name.span.source()) && name.span.bytes().end <= defined_at.bytes().start;
        let built_in = self.public.own(name.as_identifier()?)?;
        (is_above && matches!(built_in, Binding::SpecialForm(_) | Binding::Macro(_))).then_some(built_in)
    }

    /// A name that nothing binds becomes a global, which a later definition may fill.
    pub(super) fn resolve(&mut self, name: &Datum, scope: &Scope) -> Result<Binding> {
        if let Some(binding) = self.binding_of(name, scope) {
            return Ok(binding);
        }
        Ok(self.search(identifier(name)?, scope).unwrap_or_else(|(identifier, top)| {
            Binding::Global(self.add_global(identifier, Origin::Program { shadows: None }, &top))
        }))
    }

    /// Whether a datum is the word `name`, such as `else`, and the program has not bound that word.
    pub(super) fn is_literal(&self, datum: &Datum, name: &str, scope: &Scope) -> bool {
        datum.as_name() == Some(name) && self.user_binding_address(datum, scope).is_none()
    }

    /// The address of whatever the program itself has bound to a name, for comparing with another name's.
    pub(super) fn user_binding_address(&self, name: &Datum, scope: &Scope) -> Option<usize> {
        match self.binding_of(name, scope).filter(Binding::is_user_defined)? {
            Binding::Local(variable) => Some(Rc::as_ptr(&variable).addr()),
            Binding::Global(global) => Some(Rc::as_ptr(&global).addr()),
            Binding::Macro(rules) => Some(Rc::as_ptr(&rules).addr()),
            Binding::SpecialForm(_) => None,
        }
    }

    pub(super) fn add_global(&mut self, identifier: Identifier, origin: Origin, top: &Scope) -> Rc<Global> {
        let name = match origin {
            Origin::Library(_) => public_name(&identifier.name).into(),
            _ => identifier.name.clone(),
        };
        let number = self.globals.len();
        let (assigned, is_producer, declaration) = Default::default();
        let global = Rc::new(Global { number, name, origin, assigned, is_producer, declaration });
        self.globals.push(global.clone());
        if identifier.mark != Mark::NONE {
            self.keep_marks();
        }
        top.bind(identifier, Binding::Global(global.clone()));
        global
    }

    pub(super) fn new_variable(&mut self, name: &str) -> Rc<Variable> {
        self.variable_count += 1;
        let (assigned, is_producer) = Default::default();
        Rc::new(Variable { number: self.variable_count, name: name.into(), assigned, is_producer })
    }

    pub(super) fn bind_variable(&mut self, name: &Datum, scope: &Scope) -> Result<Rc<Variable>> {
        let identifier = identifier(name)?;
        let variable = self.new_variable(&identifier.name);
        match scope.bind(identifier.clone(), Binding::Local(variable.clone())) {
            None => Ok(variable),
            Some(_) => Err(name.span.diagnostic(format!("{name} is bound twice here"))),
        }
    }
}

pub fn identifier(name: &Datum) -> Result<&Identifier> {
    name.as_identifier().ok_or_else(|| name.span.diagnostic("a name is needed here"))
}
