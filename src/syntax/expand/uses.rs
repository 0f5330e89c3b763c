//! A record of what each name in a program turned out to mean.

use std::collections::{BTreeMap, HashMap};

use super::Expander;
use super::scope::Binding;
use crate::syntax::{Arity, Datum, Diagnostic, Expr, Name, Span};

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
    /// A top-level name or a macro of the program's, whether or not it is ever defined.
    Global,
    Local,
}

/// A call whose operator is a name that the program's author wrote.
pub struct Call {
    pub name: Name,
    pub span: Span,
    pub arguments: usize,
    /// If the name is that of a local function. Otherwise it is a global's.
    pub local_arity: Option<Arity>,
}

/// What expanding a program shows of it.
#[derive(Default)]
pub struct Survey {
    /// In source order.
    pub uses: Vec<Use>,
    pub calls: Vec<Call>,
    /// Those of the top-level functions.
    pub arities: HashMap<Name, Arity>,
    /// Each `()` that stands for the empty list without a quotation mark.
    pub bare_lists: Vec<Span>,
    /// By their offsets, the patterns that have Racket's meaning here and another in Pretty Big, the file's language.
    pub ambiguities: BTreeMap<usize, Diagnostic>,
    pub errors: Vec<Diagnostic>,
    /// Whether a form that we lack may define names, which then look undefined.
    pub has_hidden_definitions: bool,
}

impl Survey {
    fn add_calls(&mut self, form: &Expr) {
        let mut arities = HashMap::new();
        form.walk(&mut |expression| match expression {
            Expr::Let(bindings, _) | Expr::Letrec(bindings, _) => {
                for (variable, value) in bindings.iter().filter(|(variable, _)| !variable.assigned.get()) {
                    if let Expr::Lambda(lambda) = value {
                        arities.insert(variable.number, lambda.arity);
                    }
                }
            }
            Expr::Define(global, value) if let Expr::Lambda(lambda) = &**value => {
                self.arities.insert(global.name.clone(), lambda.arity);
            }
            Expr::Call { operator, operands, span } => {
                let (name, at, local_arity) = match &**operator {
                    Expr::Global(global, at) => (&global.name, at, None),
                    Expr::Local(variable, at) if let Some(&arity) = arities.get(&variable.number) => {
                        (&variable.name, at, Some(arity))
                    }
                    _ => return,
                };
                if !at.is_library() && at.text() == &**name {
                    let arguments = operands.len();
                    self.calls.push(Call { name: name.clone(), span: span.clone(), arguments, local_arity });
                }
            }
            _ => {}
        });
    }
}

impl Expander {
    /// Expands a program without running it.
    pub fn survey(&mut self, forms: &[Datum]) -> Survey {
        self.declare(forms);
        self.survey = Some(Survey::default());
        let expansions: Vec<_> = forms.iter().map(|form| self.expand(form)).collect();
        let mut survey = self.survey.take().unwrap_or_default();
        for expansion in expansions {
            match expansion {
                Ok(form) => survey.add_calls(&form),
                Err(error) => {
                    survey.has_hidden_definitions |= error.is_unsupported();
                    survey.errors.push(error);
                }
            }
        }
        let key = |used: &Use| {
            let path = used.span.source().path().map(ToOwned::to_owned);
            (path, used.span.bytes().start, used.role as u8, used.name.clone())
        };
        survey.uses.sort_by_cached_key(key);
        survey.uses.dedup_by(|a, b| key(a) == key(b) && a.within == b.within);
        survey
    }

    pub(super) fn record_bare_list(&mut self, span: &Span) {
        // A macro's own `()` has the span of the macro's use.
        if let Some(survey) = &mut self.survey
            && !span.is_library()
            && span.text().trim_matches(['(', ')', '[', ']', ' ']).is_empty()
        {
            survey.bare_lists.push(span.clone());
        }
    }

    pub(super) fn record(&mut self, name: &Datum, role: Role, binding: &Binding) {
        let (Some(Survey { uses, .. }), Some(identifier)) = (&mut self.survey, name.as_identifier()) else { return };
        let target = match binding {
            Binding::Local(_) => Target::Local,
            _ if binding.is_built_in() => Target::BuiltIn,
            _ => Target::Global,
        };
        if !self.marks[identifier.mark.0].is_built_in {
            let span = name.span.clone();
            uses.push(Use { name: identifier.name.clone(), span, role, target, within: self.within.clone() });
        }
    }
}
