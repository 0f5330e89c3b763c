//! Several values where one is wanted, as in `(if (values 1 2) ...)`.
//!
//! The host carries several values as one object, so nothing notices them by itself. To test every result would slow
//! down every program. So a test is added only around an expression whose text shows that it may give several.

use super::template::built_in;
use super::{Expander, Scope};
use crate::syntax::{Clause, Datum, Expr, Result, Variable, with_stack};

const BUILT_INS_WITH_SEVERAL: [&str; 5] = ["values", "partition", "split-at", "splitf-at", "quotient/remainder"];

impl Expander {
    /// Expands an expression that must give one value.
    pub(super) fn single(&mut self, datum: &Datum, scope: &Scope) -> Result<Expr> {
        let expression = self.expression(datum, scope)?;
        if datum.span.is_library() || !self.may_give_several(&expression) {
            return Ok(expression);
        }
        let operator = Box::new(self.expression(&built_in("%single", &datum.span), scope)?);
        Ok(Expr::Call { operator, operands: vec![expression], span: datum.span.clone() })
    }

    pub(super) fn singles(&mut self, data: &[Datum], scope: &Scope) -> Result<Vec<Expr>> {
        data.iter().map(|datum| self.single(datum, scope)).collect()
    }

    /// Expands the value that a `let` gives to a name. A built-in form may keep several in one that it calls `results`.
    pub(super) fn bound_value(&mut self, name: &Datum, value: &Datum, scope: &Scope) -> Result<Expr> {
        match name.as_identifier() {
            Some(own) if &*own.name == "results" && self.marks[own.mark.0].is_built_in => self.expression(value, scope),
            _ => self.single(value, scope),
        }
    }

    /// Expands the value of a local definition, and remembers if it is a function that may give several.
    pub(super) fn defined_value(&mut self, variable: &Variable, value: &Datum, scope: &Scope) -> Result<Expr> {
        let value = self.single(value, scope)?;
        variable.is_producer.set(self.is_producer(&value));
        Ok(value)
    }

    fn may_give_several(&self, expression: &Expr) -> bool {
        any_result(expression, &|result| match result {
            Expr::Call { operator, operands, .. } => match (built_in_name(operator), &operands[..]) {
                (Some("values"), [_]) => false,
                (Some("apply"), [function, ..]) => self.is_producer(function),
                _ => self.is_producer(operator),
            },
            _ => false,
        })
    }

    /// Whether it is a function that may give several values.
    pub(super) fn is_producer(&self, function: &Expr) -> bool {
        any_result(function, &|result| match result {
            _ if let Some(name) = built_in_name(result) => BUILT_INS_WITH_SEVERAL.contains(&name),
            Expr::Global(global, _) => global.is_producer.get(),
            Expr::Local(variable, _) => variable.is_producer.get(),
            Expr::Lambda(lambda) => self.may_give_several(&lambda.body),
            _ => false,
        })
    }
}

/// A rough test for a definition that has not been expanded yet, but may be called from the forms above it.
pub fn calls_values(definition: &Datum) -> bool {
    matches!(definition.as_form(), Some(("values", _))) || with_stack(|| definition.children().iter().any(calls_values))
}

pub fn built_in_name(expression: &Expr) -> Option<&str> {
    let Expr::Global(global, _) = expression else { return None };
    global.is_built_in().then_some(&global.name)
}

/// Whether the test holds of any part in tail position.
fn any_result(expression: &Expr, test: &dyn Fn(&Expr) -> bool) -> bool {
    let within = |part: &Expr| with_stack(|| any_result(part, test));
    match expression {
        Expr::Cond(clauses, otherwise) => {
            clauses.iter().any(|Clause { test, result }| within(result.as_ref().unwrap_or(test))) || within(otherwise)
        }
        Expr::And(parts) | Expr::Begin(parts) => parts.last().is_some_and(within),
        Expr::Let(_, body) | Expr::Letrec(_, body) => within(body),
        _ => test(expression),
    }
}
