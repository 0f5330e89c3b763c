//! Quotation, assignment and the conditionals.

use super::scope::Binding;
use super::template::boolean;
use super::{Expander, Form, Role};
use crate::syntax::{Clause, Datum, Expr, Kind, Result, Span, with_stack};

impl Expander {
    pub(super) fn quote(&mut self, form: &Form) -> Result<Expr> {
        let [datum] = form.operands else { return Err(form.malformed()) };
        match datum.find_refusal() {
            Some(refusal) => self.expression(refusal, form.scope),
            None => Ok(Expr::Constant(datum.clone())),
        }
    }

    /// The file and the line of the form that a built-in macro was used in, as a string.
    pub(super) fn place(&mut self, form: &Form) -> Result<Datum> {
        let place = form.span.location().map(|location| format!("{}:{}", location.file, location.line));
        Ok(Datum::new(Kind::String(place.unwrap_or_default().into()), form.span))
    }

    pub(super) fn assignment(&mut self, form: &Form) -> Result<Expr> {
        let [name, value] = form.operands else { return Err(form.malformed()) };
        let binding = self.resolve(name, form.scope)?;
        self.record(name, Role::Assignment, &binding);
        let value = Box::new(self.single(value, form.scope)?);
        match binding {
            Binding::Local(variable) => {
                variable.assigned.set(true);
                Ok(Expr::SetLocal(variable, value))
            }
            Binding::Global(global) if !global.is_built_in() => {
                global.assigned.set(true);
                Ok(Expr::SetGlobal(global, value, name.span.clone()))
            }
            _ => Err(name.span.diagnostic(format!("set!: {name} is built in; define your own {name} first"))),
        }
    }

    pub(super) fn if_(&mut self, form: &Form) -> Result<Expr> {
        let is_stray =
            |operand: &&Datum| ["else", "then"].iter().any(|word| self.is_literal(operand, word, form.scope));
        if form.operands.len() > 3
            && let Some(word) = form.operands.iter().find(is_stray)
        {
            let error = word.span.diagnostic(format!("an if has no word {word}"));
            return Err(error.with_note("write (if test then-value else-value)"));
        }
        let ([test, result] | [test, result, _]) = form.operands else { return Err(form.malformed()) };
        let test = self.single(test, form.scope)?;
        let result = Some(self.expression(result, form.scope)?);
        let otherwise = Expr::sequence(self.expressions(&form.operands[2..], form.scope)?);
        Ok(Expr::Cond(vec![Clause { test, result }], Box::new(otherwise)))
    }

    pub(super) fn and(&mut self, form: &Form) -> Result<Expr> {
        let tests = self.tests(form)?;
        Ok(if tests.is_empty() { Expr::Constant(boolean(true, form.span)) } else { Expr::And(tests) })
    }

    pub(super) fn or(&mut self, form: &Form) -> Result<Expr> {
        let mut tests = self.tests(form)?;
        let last = tests.pop().unwrap_or_else(|| Expr::Constant(boolean(false, form.span)));
        Ok(Expr::Cond(tests.into_iter().map(|test| Clause { test, result: None }).collect(), Box::new(last)))
    }

    /// The operands of `and` or `or`, of which only the last may give several values.
    fn tests(&mut self, form: &Form) -> Result<Vec<Expr>> {
        let (leading, last) = form.operands.split_at(form.operands.len().saturating_sub(1));
        let mut tests = self.singles(leading, form.scope)?;
        tests.extend(self.expressions(last, form.scope)?);
        Ok(tests)
    }

    pub(super) fn cond(&mut self, form: &Form) -> Result<Expr> {
        let mut data = form.operands;
        let mut clauses = Vec::new();
        let otherwise = loop {
            let Some(clause) = data.split_off_first() else { break Expr::Void };
            let [test, results @ ..] = form.items(clause)? else { return Err(form.malformed_at(&clause.span)) };
            if self.is_literal(test, "else", form.scope) {
                if !data.is_empty() {
                    return Err(clause.span.diagnostic("cond: the else clause must be the last"));
                }
                break self.body(results, &clause.span, form.scope)?;
            }
            let test = self.single(test, form.scope)?;
            let result = match results {
                [] => None,
                [arrow, receiver] if self.is_literal(arrow, "=>", form.scope) => {
                    let receiver = self.expression(receiver, form.scope)?;
                    let otherwise = with_stack(|| self.cond(&Form { operands: data, ..*form }))?;
                    break self.arrow_clause(test, receiver, otherwise, &clause.span);
                }
                body => Some(self.body(body, &clause.span, form.scope)?),
            };
            clauses.push(Clause { test, result });
        };
        Ok(Expr::Cond(clauses, Box::new(otherwise)))
    }

    /// `(cond [test => receiver] [else otherwise])`
    fn arrow_clause(&mut self, test: Expr, receiver: Expr, otherwise: Expr, span: &Span) -> Expr {
        let variable = self.new_variable("result");
        let value = || Expr::Local(variable.clone(), span.clone());
        let call = Expr::Call { operator: Box::new(receiver), operands: vec![value()], span: span.clone() };
        let choice = Expr::Cond(vec![Clause { test: value(), result: Some(call) }], Box::new(otherwise));
        Expr::Let(vec![(variable, test)], Box::new(choice))
    }
}
