//! Lets the host learn of each call of some functions, without changing what they are or do.

use std::rc::Rc;

use super::Expander;
use crate::syntax::{Datum, Expr, Identifier, Kind, Span};

/// A call that goes before a function's body: the built-in gets the label as a symbol, then the function's arguments.
pub struct EntryHook {
    pub built_in: &'static str,
    pub label: String,
    /// A built-in that is given the label, the first one's result and the function's value, and returns that value.
    pub on_exit: Option<&'static str>,
}

/// Gives the hook for a function by its name, and by whether the library defines it.
pub type EntryHooks = Box<dyn Fn(&str, bool) -> Option<EntryHook>>;

impl Expander {
    /// Adds any hook to the value that is being defined as `name`.
    pub(super) fn add_entry_hook(&self, name: &Datum, value: &mut Expr) {
        let gives_several = self.is_producer(value);
        if let Expr::Lambda(lambda) = value
            && let Some(hook) = name.as_name().and_then(|text| (self.entry_hooks)(text, name.span.is_library()))
            && let Some(lambda) = Rc::get_mut(lambda)
        {
            let span = Span::nowhere();
            let label = || Expr::Constant(Datum::new(Kind::Symbol(Identifier::new(&hook.label)), &span));
            let arguments = lambda.parameters.iter().map(|parameter| Expr::Local(parameter.clone(), span.clone()));
            let entry = self.call_of(hook.built_in, [label()].into_iter().chain(arguments).collect());
            let body = std::mem::replace(&mut lambda.body, Expr::Void);
            lambda.body = match hook.on_exit {
                Some(on_exit) if !gives_several => self.call_of(on_exit, vec![label(), entry, body]),
                _ => Expr::Begin(vec![entry, body]),
            };
        }
    }

    /// A call of a built-in, with no place in the user's text.
    pub(super) fn call_of(&self, built_in: &str, operands: Vec<Expr>) -> Expr {
        let (operator, span) = (self.built_in(built_in).expect("the host has this native"), Span::nowhere());
        Expr::Call { operator: Box::new(Expr::Global(operator, span.clone())), operands, span }
    }
}
