//! Several values where one is wanted, as in `(if (values 1 2) ...)`.
//!
//! The host carries several values as one object, so nothing notices them by itself. To test every result would slow
//! down every program. So a test is added only around an expression whose text shows that it may give several.
//! If a program passes such a *producer* around, then any function that its text does not name may be one.

use std::collections::HashSet;
use std::rc::Rc;

use super::template::built_in;
use super::{Expander, Scope};
use crate::syntax::{Arity, Clause, Datum, Expr, Lambda, Origin, Result, Span, Variable, with_stack};

const BUILT_INS_WITH_SEVERAL: [&str; 5] = ["values", "partition", "split-at", "splitf-at", "quotient/remainder"];
/// These want one value of their first operand, to which they pass as many arguments as they have other operands.
const WITH_FUNCTION_FIRST: &str = "map filter filter-not filter-map append-map foldl foldr count partition findf memf assf \
    argmin argmax vector-map vector-map! vector-filter vector-count vector-argmin vector-argmax";
/// These want one value of the operand at an index, to which they pass a fixed number of arguments.
const WITH_FUNCTION_AT: [(&str, usize, usize); 3] = [
    ("group-by", 0, 1),
    ("build-list build-vector build-string takef dropf index-where indexes-where", 1, 1),
    ("sort vector-sort vector-sort! hash-map", 1, 2),
];

impl Expander {
    /// Expands an expression that must give one value.
    pub(super) fn single(&mut self, datum: &Datum, scope: &Scope) -> Result<Expr> {
        let expression = self.expression(datum, scope)?;
        if datum.span.is_library() || !self.may_give_several(&expression) {
            return Ok(expression);
        }
        self.tested(expression, &datum.span)
    }

    fn tested(&mut self, expression: Expr, span: &Span) -> Result<Expr> {
        let operator = Box::new(self.expression(&built_in("%single", span), &self.library.clone())?);
        Ok(Expr::Call { operator, operands: vec![expression], span: span.clone() })
    }

    /// Wraps a producer that is passed to a built-in such as `map`, whose own code has no tests.
    pub(super) fn guard_function_operand(&mut self, operator: &Expr, operands: &mut [Expr], span: &Span) -> Result<()> {
        let Some(name) = built_in_name(operator).filter(|_| !span.is_library()) else { return Ok(()) };
        let is_among = |names: &str| names.split_whitespace().any(|known| known == name);
        let (index, count) = match WITH_FUNCTION_AT.into_iter().find(|(names, ..)| is_among(names)) {
            Some((_, index, count)) => (index, count),
            None if is_among(WITH_FUNCTION_FIRST) => (0, operands.len().saturating_sub(1)),
            None => return Ok(()),
        };
        let Some(function) = operands.get_mut(index) else { return Ok(()) };
        if !self.is_producer(function) || (built_in_name(function), count) == (Some("values"), 1) {
            return Ok(());
        }
        let producer = self.new_variable("function");
        let parameters: Vec<_> = (0..count).map(|_| self.new_variable("argument")).collect();
        let operator = Box::new(Expr::Local(producer.clone(), span.clone()));
        let operands = parameters.iter().map(|parameter| Expr::Local(parameter.clone(), span.clone())).collect();
        let body = self.tested(Expr::Call { operator, operands, span: span.clone() }, span)?;
        let wrapper = Expr::Lambda(Rc::new(Lambda { parameters, rest: None, arity: Arity::exactly(count), body }));
        *function = Expr::Let(vec![(producer, std::mem::replace(function, Expr::Void))], Box::new(wrapper));
        Ok(())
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
                // A built-in such as `call/cc` may give what its operand gives.
                _ if let Expr::Global(global, _) = &**operator
                    && matches!(global.origin, Origin::Library(_)) =>
                {
                    self.is_producer(operator)
                        || operands
                            .iter()
                            .any(|operand| matches!(operand, Expr::Lambda(_)) && self.is_producer(operand))
                }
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
            Expr::Call { .. } => self.passes_producers,
            _ => false,
        })
    }
}

/// A rough test for a definition that has not been expanded yet, but may be called from the forms above it.
pub fn calls_values(definition: &Datum) -> bool {
    definition.has_part(&|part| part.as_form().is_some_and(|(head, _)| BUILT_INS_WITH_SEVERAL.contains(&head)))
}

/// As rough a test of whether a producer is an operand anywhere. `values` itself mostly stands for the identity.
pub fn passes_producer(forms: &[Datum]) -> bool {
    let forms: Vec<_> = forms.iter().filter(|form| !form.span.is_library()).collect();
    let mut names: HashSet<_> = BUILT_INS_WITH_SEVERAL[1..].iter().copied().collect();
    names.extend(forms.iter().filter(|form| calls_values(form)).filter_map(|form| form.defined_name()?.as_name()));
    let is_producer = |operand: &Datum| match operand.as_form() {
        Some(("lambda" | "λ", _)) => calls_values(operand),
        _ => operand.as_name().is_some_and(|name| names.contains(name)),
    };
    let passes_one = |part: &Datum| match part.as_form() {
        Some(("define" | "provide" | "call-with-values" | "apply", _)) | None => false,
        Some((_, operands)) => operands.iter().any(is_producer),
    };
    forms.iter().any(|form| form.has_part(&passes_one))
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
