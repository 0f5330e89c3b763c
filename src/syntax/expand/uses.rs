//! A record of what each name in a program turned out to mean.

use super::scope::Binding;
use super::{Expander, Standing};
use crate::syntax::{Datum, Diagnostic, Name, Span};

/// One occurrence of a name that the program's author wrote. What a built-in form expands to is not recorded.
#[derive(Clone, Debug)]
pub struct Use {
    pub name: Name,
    pub span: Span,
    pub role: Role,
    pub target: Target,
    /// The top-level definition that it stands in.
    pub within: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Its value is read or called.
    Reference,
    /// It heads a special form or a macro's use.
    Form,
    /// It is the target of a `set!`.
    Assignment,
    FunctionDefinition,
    VariableDefinition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    BuiltIn,
    /// A built-in that plain Racket lacks.
    BeyondRacket,
    /// A top-level name or a macro of the program's, whether or not it is ever defined.
    Global,
    Local,
}

impl Expander {
    /// Expands a program without running it. Gives its uses of names in source order, and its syntax errors.
    pub fn survey(&mut self, forms: &[Datum]) -> (Vec<Use>, Vec<Diagnostic>) {
        self.declare(forms);
        self.uses = Some(Vec::new());
        let errors = forms.iter().filter_map(|form| self.expand(form).err()).collect();
        let mut uses = self.uses.take().unwrap_or_default();
        let key = |used: &Use| {
            (
                used.span.source().path().map(ToOwned::to_owned),
                used.span.bytes().start,
                used.role as u8,
                used.name.clone(),
            )
        };
        uses.sort_by_cached_key(key);
        uses.dedup_by(|a, b| key(a) == key(b) && a.within == b.within);
        (uses, errors)
    }

    /// After a survey: the patterns that have Racket's meaning here, but another in Pretty Big, the file's language.
    pub fn take_ambiguities(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.ambiguities).into_values().collect()
    }

    pub(super) fn record(&mut self, name: &Datum, role: Role, binding: &Binding) {
        let (Some(uses), Some(identifier)) = (&mut self.uses, name.as_identifier()) else { return };
        let target = match binding {
            Binding::Local(_) => Target::Local,
            _ if binding.is_built_in() && self.replaceable.get(identifier) == Some(&Standing::Foreign) => {
                Target::BeyondRacket
            }
            _ if binding.is_built_in() => Target::BuiltIn,
            _ => Target::Global,
        };
        if !self.marks[identifier.mark.0].is_built_in {
            uses.push(Use {
                name: identifier.name.clone(),
                span: name.span.clone(),
                role,
                target,
                within: self.within.clone(),
            });
        }
    }
}
