//! Bodies, in which definitions and expressions mix.

use std::rc::Rc;

use super::scope::{Binding, identifier};
use super::special::SpecialKind;
use super::template::{count, form};
use super::{Expander, Form, Role, Scope};
use crate::syntax::{Datum, Expr, Kind, Result, Span, Variable};

/// A form of a body, with the variable that it defines.
type BodyStep = (Option<Rc<Variable>>, Datum);

impl Expander {
    pub(super) fn body(&mut self, forms: &[Datum], span: &Span, scope: &Scope) -> Result<Expr> {
        let scope = scope.nested();
        let mut steps = Vec::new();
        self.bind_definitions(forms, &scope, &mut steps)?;
        let defining = steps.iter().rposition(|(variable, _)| variable.is_some()).map_or(0, |last| last + 1);
        if defining == steps.len() {
            return Err(span.diagnostic("this body must end with an expression"));
        }
        let mut bindings = Vec::new();
        for (variable, value) in &steps[..defining] {
            bindings.push(match variable {
                Some(variable) => (variable.clone(), self.defined_value(variable, value, &scope)?),
                None => (self.new_variable("_"), self.expression(value, &scope)?),
            });
        }
        let results = steps[defining..].iter().map(|(_, datum)| self.expression(datum, &scope));
        let result = Expr::sequence(results.collect::<Result<_>>()?);
        Ok(if bindings.is_empty() { result } else { Expr::Letrec(bindings, Box::new(result)) })
    }

    /// Binds every name that the forms define, before any of their values is expanded.
    fn bind_definitions(&mut self, forms: &[Datum], scope: &Scope, steps: &mut Vec<BodyStep>) -> Result<()> {
        for datum in forms {
            let (datum, special) = self.head_expand(datum, scope)?;
            let form = special.map(|special| Form::new(&datum, special, scope));
            match form.as_ref().map(|form| (form, form.special.kind)) {
                Some((form, SpecialKind::Begin)) => {
                    self.descend(form.span, |expander| expander.bind_definitions(form.operands, scope, steps))?
                }
                Some((form, SpecialKind::DefineSyntax)) => self.define_syntax(form)?,
                Some((form, SpecialKind::Define)) => {
                    let (name, value) = definition_parts(form)?;
                    let variable = self.bind_variable(&name, scope)?;
                    self.record(&name, definition_role(&value), &Binding::Local(variable.clone()));
                    steps.push((Some(variable), value));
                }
                _ => steps.push((None, datum.clone())),
            }
        }
        Ok(())
    }

    pub(super) fn define_values(&mut self, form: &Form) -> Result<Datum> {
        let [names, values] = form.operands else { return Err(form.malformed()) };
        let (names, all, at) = (form.items(names)?, self.temporary(form.span), form.span);
        let define = |(index, name): (usize, &Datum)| form!(at, ("define" name ("list-ref" all {count(index, at)})));
        let each: Vec<_> = names.iter().enumerate().map(define).collect();
        Ok(form!(at, ("begin" ("define" all ("%values->list" values {count(names.len(), at)})) [each])))
    }
}

/// The name and the value of a `define`, with a function's header turned into a `lambda`.
pub fn definition_parts(form: &Form) -> Result<(Datum, Datum)> {
    let [target, body @ ..] = form.operands else { return Err(form.malformed()) };
    let (mut target, mut body) = (target.clone(), body.to_vec());
    while let ([name, parameters @ ..], rest) = target.split_tail() {
        let rest = rest.cloned().unwrap_or_else(|| Datum::new(Kind::List([].into()), &target.span));
        let formals = Datum::dotted(parameters.to_vec(), rest, &target.span);
        body = vec![form!(form.span, ("lambda" formals [body]))];
        target = name.clone();
    }
    identifier(&target)?;
    let [value] = <[Datum; 1]>::try_from(body).map_err(|_| form.malformed())?;
    Ok((target, value))
}

pub fn definition_role(value: &Datum) -> Role {
    match value.as_form() {
        Some(("lambda" | "λ" | "case-lambda" | "match-lambda", _)) => Role::FunctionDefinition,
        _ => Role::VariableDefinition,
    }
}
