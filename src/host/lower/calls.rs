//! Calls.
//!
//! A call of a native or of the user's own function is left to Steel, whose errors point at it. Any other goes
//! through `%callee`, which checks the function and notes the place for errors that arise inside the library.

use std::rc::Rc;

use super::{Action, Emitter, Storage};
use crate::host::Outcome;
use crate::syntax::{Expr, Global, Origin, Span};

impl Emitter<'_> {
    pub(super) fn call(&mut self, operator: &Expr, operands: &[Expr], span: &Span) -> Outcome<()> {
        let count = operands.len();
        match operator {
            Expr::Global(global, _) if span.is_library() || self.is_direct(global) => {
                let name = self.linker.link(global, self.expander)?;
                self.blame(span, Action::Call { operator: Some(global.clone()), count });
                self.form(&name, |it| it.expressions(operands))
            }
            Expr::Local(variable, _)
                if let Some(Storage::Function { siblings, count: expected }) = self.storage.get(&variable.number)
                    && *expected == count =>
            {
                let head = format!("{} {}", self.name_of(variable.number), self.names_of(siblings));
                self.blame(span, Action::Call { operator: None, count });
                self.form(&head, |it| it.expressions(operands))
            }
            Expr::Local(..) if span.is_library() => {
                self.form("", |it| it.expression(operator).and_then(|()| it.expressions(operands)))
            }
            Expr::Local(variable, _) if !variable.assigned.get() => {
                self.checked_call(|it| it.expression(operator), operands, span)
            }
            Expr::Global(global, _) if global.is_built_in() => {
                self.checked_call(|it| it.expression(operator), operands, span)
            }
            _ => {
                // Steel would compute the operator after the operands.
                let name = self.temporary();
                self.open_let([operator], |it, operator| it.form(&name, |it| it.expression(operator)))?;
                self.checked_call(|it| it.say(&name), operands, span)?;
                self.say(")")
            }
        }
    }

    fn is_direct(&self, global: &Rc<Global>) -> bool {
        let has_optional_parameters =
            self.linker.defined(global).and_then(|it| it.arity).is_some_and(|it| it.most != Some(it.least));
        match &global.origin {
            Origin::Native(_) => true,
            Origin::Library(_) => false,
            Origin::Program { .. } => {
                global.declaration.borrow().as_ref().is_some_and(|it| !it.is_library()) && !has_optional_parameters
            }
        }
    }

    fn checked_call(
        &mut self,
        operator: impl FnOnce(&mut Self) -> Outcome<()>,
        operands: &[Expr],
        span: &Span,
    ) -> Outcome<()> {
        let count = operands.len();
        let site = self.new_site(span, Action::Call { operator: None, count }).map(|site| site.0);
        self.form("", |it| {
            it.helper("%callee", |it| {
                operator(it)?;
                it.constant(count.into())?;
                site.map_or(Ok(()), |site| it.constant(site.into()))
            })?;
            it.expressions(operands)
        })
    }
}
