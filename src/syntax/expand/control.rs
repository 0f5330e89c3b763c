//! Quotation, assignment and the conditionals.

use super::scope::Binding;
use super::template::boolean;
use super::{Expander, Form, Role};
use crate::syntax::{Datum, Expr, Result, Span};

impl Expander {
    pub(super) fn quote(&mut self, form: &Form) -> Result<Expr> {
        let [datum] = form.operands else { return Err(form.malformed()) };
        Ok(Expr::Constant(datum.clone()))
    }

    pub(super) fn assignment(&mut self, form: &Form) -> Result<Expr> {
        let [name, value] = form.operands else { return Err(form.malformed()) };
        let binding = self.resolve(name, form.scope)?;
        self.record(name, Role::Assignment, &binding);
        let value = Box::new(self.expression(value, form.scope)?);
        match binding {
            Binding::Local(variable) => {
                variable.assigned.set(true);
                Ok(Expr::SetLocal(variable, value))
            }
            Binding::Global(global) if !global.is_built_in() || name.span.is_library() => {
                global.assigned.set(true);
                Ok(Expr::SetGlobal(global, value, name.span.clone()))
            }
            _ => Err(name.span.says(format!("set!: {name} is built in; define your own {name} first"))),
        }
    }

    pub(super) fn if_(&mut self, form: &Form) -> Result<Expr> {
        if !matches!(form.operands.len(), 2 | 3) {
            return Err(form.malformed());
        }
        let mut parts = self.expressions(form.operands, form.scope)?.into_iter();
        Ok(Expr::If(Box::new([(); 3].map(|()| parts.next().unwrap_or(Expr::Void)))))
    }

    pub(super) fn and(&mut self, form: &Form) -> Result<Expr> {
        let truth = |truth| Expr::Constant(boolean(truth, form.span));
        let tests = self.expressions(form.operands, form.scope)?.into_iter().rev();
        Ok(tests.reduce(|rest, test| Expr::branch(test, rest, truth(false))).unwrap_or_else(|| truth(true)))
    }

    pub(super) fn or(&mut self, form: &Form) -> Result<Expr> {
        let tests = self.expressions(form.operands, form.scope)?.into_iter().rev();
        let either = tests.reduce(|rest, test| self.with_result(test, None, rest, form.span));
        Ok(either.unwrap_or_else(|| Expr::Constant(boolean(false, form.span))))
    }

    pub(super) fn cond(&mut self, form: &Form) -> Result<Expr> {
        let mut clauses = form.operands;
        let mut otherwise = None;
        if let Some((last, earlier)) = clauses.split_last()
            && let [word, body @ ..] = form.items(last)?
            && self.is_word(word, "else", form.scope)
        {
            (clauses, otherwise) = (earlier, Some((body, &last.span)));
        }
        let clauses = clauses.iter().map(|clause| self.clause(clause, form)).collect::<Result<Vec<_>>>()?;
        let otherwise = otherwise.map_or(Ok(Expr::Void), |(body, span)| self.body(body, span, form.scope))?;
        Ok(clauses.into_iter().rfold(otherwise, |rest, (test, outcome, span)| match outcome {
            Outcome::Body(body) => Expr::branch(test, body, rest),
            Outcome::TestResult { receiver } => self.with_result(test, receiver, rest, span),
        }))
    }

    fn clause<'d>(&mut self, clause: &'d Datum, form: &Form) -> Result<(Expr, Outcome, &'d Span)> {
        let [test, results @ ..] = form.items(clause)? else { return Err(form.malformed_at(&clause.span)) };
        if self.is_word(test, "else", form.scope) {
            return Err(clause.span.says("cond: the else clause must be the last"));
        }
        let test = self.expression(test, form.scope)?;
        let outcome = match results {
            [] => Outcome::TestResult { receiver: None },
            [arrow, receiver] if self.is_word(arrow, "=>", form.scope) => {
                Outcome::TestResult { receiver: Some(self.expression(receiver, form.scope)?) }
            }
            body => Outcome::Body(self.body(body, &clause.span, form.scope)?),
        };
        Ok((test, outcome, &clause.span))
    }

    /// The test's result, or what `receiver` makes of it, unless the result is false.
    fn with_result(&mut self, test: Expr, receiver: Option<Expr>, otherwise: Expr, span: &Span) -> Expr {
        let variable = self.new_variable("result");
        let result = || Expr::Local(variable.clone(), span.clone());
        let outcome = match receiver {
            Some(receiver) => Expr::Call { operator: Box::new(receiver), operands: vec![result()], span: span.clone() },
            None => result(),
        };
        let choice = Expr::branch(result(), outcome, otherwise);
        Expr::Let(vec![(variable, test)], Box::new(choice))
    }
}

/// What a `cond` clause gives when its test holds.
enum Outcome {
    Body(Expr),
    TestResult { receiver: Option<Expr> },
}
