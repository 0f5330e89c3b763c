//! Lets the host learn of each call of some functions, without changing what they are or do.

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
            && let Some(built_in) = self.built_in(hook.built_in)
        {
            let span = Span::nowhere();
            let label = || Expr::Constant(Datum::new(Kind::Symbol(Identifier::new(&hook.label)), &span));
            let arguments = lambda.parameters.iter().map(|parameter| Expr::Local(parameter.clone(), span.clone()));
            let call = |built_in, operands| Expr::Call {
                operator: Box::new(Expr::Global(built_in, span.clone())),
                operands,
                span: span.clone(),
            };
            let entry = call(built_in, [label()].into_iter().chain(arguments).collect());
            let body = std::mem::replace(&mut lambda.body, Expr::Void);
            lambda.body = match hook.on_exit.and_then(|name| self.built_in(name)) {
                Some(on_exit) if !gives_several => call(on_exit, vec![label(), entry, body]),
                _ => Expr::Begin(vec![entry, body]),
            };
        }
    }
}
