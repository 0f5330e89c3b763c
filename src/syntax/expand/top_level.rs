//! The forms of a file or a prompt.

use std::rc::Rc;

use super::body::{definition_parts, definition_role};
use super::reload::replacement_warnings;
use super::scope::{Binding, identifier};
use super::special::SpecialKind;
use super::template::count;
use super::values::{calls_values, passes_producer};
use super::{Expander, FUEL, Form, Scope};
use crate::syntax::{Datum, Diagnostic, Expr, Global, Identifier, Origin, Result, Span};

impl Expander {
    /// Announces a program's definitions, so that its earlier forms mean them rather than built-ins of
    /// the same names. Gives a warning if another file has defined some of them.
    pub fn declare(&mut self, forms: &[Datum]) -> Vec<Diagnostic> {
        self.declare_in(forms, &self.top.clone())
    }

    /// Announces a definition that the host makes for the program.
    pub fn declare_global(&mut self, name: &str) -> Rc<Global> {
        let global = self.own_global(&Identifier::new(name), &self.top.clone());
        global.declaration.replace(Some(Span::nowhere()));
        global
    }

    pub fn expand(&mut self, datum: &Datum) -> Result<Expr> {
        self.fuel = FUEL;
        self.marks.truncate(self.kept_marks);
        self.top_level(datum, &self.top.clone())
    }

    /// Makes a top level that has only the built-ins, and gives its number.
    pub fn new_top_level(&mut self) -> usize {
        self.top_levels.push(Scope::top_level(Some(&self.public)));
        self.top_levels.len() - 1
    }

    /// Has forms declared and expanded in the top level of this number. The program's is 0.
    pub fn choose_top_level(&mut self, number: usize) {
        self.top = self.top_levels[number].clone();
    }

    /// A number for the top level in which the form stands.
    pub(super) fn own_top_level(&mut self, form: &Form) -> Result<Datum> {
        self.top_levels.push(form.scope.top().clone());
        Ok(count(self.top_levels.len() - 1, form.span))
    }

    /// Whether a top-level form only gives meaning to names.
    pub fn is_definition(&mut self, datum: &Datum) -> bool {
        let top = self.top.clone();
        let mut all_define = true;
        self.each_outer_form(datum, &top, &mut |_, form| {
            all_define &= form.is_some_and(|form| !matches!(form.special.kind, SpecialKind::Expression(_)));
        });
        all_define
    }

    pub(super) fn declare_in(&mut self, forms: &[Datum], top: &Scope) -> Vec<Diagnostic> {
        if let Some(Datum { span, .. }) = forms.first() {
            match span.source().path() {
                Some(path) => drop(self.latest_sources.insert(self.files.identity(path), span.source().clone())),
                // A new entry at the prompt shows that no file is under way, be it that an error stopped one.
                None if !span.is_library() => self.awaited.clear(),
                None => {}
            }
        }
        self.passes_producers |= passes_producer(forms);
        self.read_deferred_for(forms);
        let mut replacements = Vec::new();
        let is_new = |form: &Form| {
            form.operands.first().and_then(Datum::as_identifier).is_some_and(|name| top.own(name).is_none())
        };
        let mut declare = |expander: &mut Expander, form: Option<&Form>| {
            // A malformed form, or a macro's name that becomes a variable's, is dealt with when the form is expanded.
            match form.map(|form| (form, form.special.kind)) {
                Some((form, SpecialKind::Define)) => {
                    if let Ok((name, _)) = definition_parts(form)
                        && let Some(identifier) = name.as_identifier()
                        && !matches!(top.own(identifier), Some(Binding::Macro(_)))
                    {
                        let global = expander.own_global(identifier, top);
                        if form.operands.iter().any(calls_values) {
                            global.is_producer.set(true);
                        }
                        replacements.extend(expander.announce(&global, &name));
                    }
                }
                Some((form, SpecialKind::DefineSyntax)) if is_new(form) => drop(expander.define_syntax(form)),
                _ => {}
            }
        };
        for datum in forms {
            self.each_outer_form(datum, top, &mut declare);
        }
        replacement_warnings(&replacements, &self.files)
    }

    /// Shows `visit` each form that a top-level form comes to, without expanding what is inside them.
    fn each_outer_form(&mut self, datum: &Datum, top: &Scope, visit: &mut dyn FnMut(&mut Expander, Option<&Form>)) {
        let survey = self.survey.take();
        self.fuel = FUEL;
        let mut waiting = vec![datum.clone()];
        while let Some(next) = waiting.pop() {
            match self.head_expand(&next, top) {
                Ok((datum, Some(special))) if matches!(special.kind, SpecialKind::Begin) => {
                    waiting.extend(datum.children()[1..].iter().rev().cloned());
                }
                Ok((datum, Some(special))) => visit(self, Some(&Form::new(&datum, special, top))),
                _ => visit(self, None),
            }
        }
        self.survey = survey;
    }

    pub(super) fn top_level(&mut self, datum: &Datum, top: &Scope) -> Result<Expr> {
        let (datum, special) = self.head_expand(datum, top)?;
        let Some(form) = special.map(|special| Form::new(&datum, special, top)) else {
            return self.ordinary_form(&datum, top);
        };
        match form.special.kind {
            SpecialKind::Begin => self.descend(form.span, |expander| {
                expander.declare_definitions(form.operands, top);
                let steps = form.operands.iter().map(|datum| expander.top_level(datum, top));
                Ok(Expr::sequence(steps.collect::<Result<_>>()?))
            }),
            SpecialKind::Define => self.definition(&form),
            SpecialKind::DefineSyntax => self.define_syntax(&form).map(|()| Expr::Void),
            SpecialKind::Require => self.require(&form),
            SpecialKind::Provide | SpecialKind::Submodule => Ok(Expr::Void),
            _ => self.special_form(&form),
        }
    }

    /// Lets the definitions that one macro makes refer to each other in any order.
    fn declare_definitions(&mut self, forms: &[Datum], top: &Scope) {
        for datum in forms {
            if let Some(("define", _)) = datum.as_form()
                && let Some(name) = datum.defined_name().and_then(Datum::as_identifier)
            {
                self.own_global(name, top);
            }
        }
    }

    fn definition(&mut self, form: &Form) -> Result<Expr> {
        let (name, value) = definition_parts(form)?;
        let global = self.own_global(identifier(&name)?, form.scope);
        self.reach(&global, &name);
        self.record(&name, definition_role(&value), &Binding::Global(global.clone()));
        let outer = self.within.replace(global.name.clone());
        let value = self.single(&value, form.scope);
        self.within = outer;
        let in_function = |error| Diagnostic { function: Some(global.name.to_string()), ..error };
        let mut value = value.map_err(in_function)?;
        self.add_entry_hook(&name, &mut value);
        global.is_producer.set(global.is_producer.get() || self.is_producer(&value));
        Ok(Expr::Define(global, Box::new(value)))
    }

    /// The global that a definition of this name fills.
    pub(super) fn own_global(&mut self, identifier: &Identifier, top: &Scope) -> Rc<Global> {
        let shadows = match top.own(identifier).or_else(|| self.public.own(identifier)) {
            Some(Binding::Global(global)) if !global.is_built_in() && !self.is_exported(&global) => return global,
            Some(Binding::Global(global)) => Some(global),
            _ => None,
        };
        self.add_global(identifier.clone(), Origin::Program { shadows }, top)
    }
}
