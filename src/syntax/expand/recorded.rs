//! The twin of a function that `explain` runs in its place. It tells the host what it is given, and what it gives.

use std::mem;
use std::rc::Rc;

use super::Expander;
use super::template::count;
use crate::syntax::{Datum, Expr, Lambda, Span, Variable, with_stack};

impl Expander {
    /// Makes a function, which is defined at `name`, call the natives of `host/recording.rs`.
    pub fn add_recording(&self, lambda: &mut Lambda, name: &Span) {
        let local = |variable: &Rc<Variable>| Expr::Local(variable.clone(), Span::nowhere());
        let rest = match &lambda.rest {
            Some(rest) => local(rest),
            None => Expr::Constant(Datum::list([], name)),
        };
        let arguments = [rest].into_iter().chain(lambda.parameters.iter().map(local)).collect();
        let mut body = mem::replace(&mut lambda.body, Expr::Void);
        self.mark_results(&mut body, name);
        lambda.body =
            Expr::Begin(vec![self.call_of("%record-arguments", arguments), self.call_of("%record-result", vec![body])]);
    }

    /// Has each part that may give the expression's value say where it stands, before it runs.
    fn mark_results(&self, expression: &mut Expr, name: &Span) {
        let mark = |part: &mut Expr| with_stack(|| self.mark_results(part, name));
        let span = match expression {
            Expr::Cond(clauses, otherwise) => {
                for clause in clauses {
                    mark(clause.result.as_mut().unwrap_or(&mut clause.test));
                }
                return mark(otherwise);
            }
            Expr::And(tests) => return tests.iter_mut().for_each(mark),
            Expr::Begin(steps) => return mark(steps.last_mut().expect("it is never empty")),
            Expr::Letrec(bindings, start) => match (&mut bindings[..], &**start) {
                // The value of a named `let` comes from its loop.
                ([(itself, Expr::Lambda(function))], Expr::Call { operator, .. }) if matches!(&**operator, Expr::Local(called, _) if Rc::ptr_eq(called, itself)) =>
                {
                    return mark(&mut Rc::get_mut(function).expect("only a definition's is shared").body);
                }
                _ => return mark(start),
            },
            Expr::Let(_, body) => return mark(body),
            // An exit hook, which passes on its last operand.
            Expr::Call { operands, span, .. } if span.is_library() => return operands.last_mut().map_or((), mark),
            Expr::Constant(datum) => &datum.span,
            Expr::Local(_, span) | Expr::Global(_, span) | Expr::SetGlobal(.., span) | Expr::Call { span, .. } => span,
            Expr::Void | Expr::SetLocal(..) | Expr::Define(..) | Expr::Lambda(_) => name,
        };
        let bytes = if Rc::ptr_eq(span.source(), name.source()) { span.bytes() } else { name.bytes() };
        let place = [bytes.start, bytes.end].map(|offset| Expr::Constant(count(offset, name)));
        *expression =
            Expr::Begin(vec![self.call_of("%record-clause", place.into()), mem::replace(expression, Expr::Void)]);
    }
}
