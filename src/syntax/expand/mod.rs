//! From data to core forms, with hygienic macros.

mod body;
mod control;
mod deferred;
mod entry_hook;
mod functions;
mod library;
mod library_names;
mod modules;
mod patterns;
mod quasiquote;
mod recorded;
mod reload;
mod rules;
mod scope;
mod special;
mod structs;
mod template;
mod top_level;
mod unsupported;
mod uses;
mod values;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

pub use entry_hook::{EntryHook, EntryHooks};
pub use library::Replaceability;
pub use library_names::library_name;
pub use unsupported::unsupported_note;
pub use uses::{Call, Role, Survey, Target, Use};

use super::{Datum, Expr, Files, Global, Identifier, Kind, Name, Result, Source, Span, with_stack};
use scope::{Binding, MarkOrigin, Scope};
use special::{Form, SpecialForm, SpecialKind};
use template::form;
use values::built_in_name;

/// How deep expansion may go. Past the reader's limit, only a macro that never ends gets here.
const DEPTH_LIMIT: usize = 10_000;
/// How many data the macros of one top-level form may produce.
const FUEL: usize = 2_000_000;
const ENDLESS: &str = "this macro's expansion does not end";

/// The names of one top level, and the means to expand forms in it.
pub struct Expander {
    /// Every built-in, private ones too.
    library: Scope,
    /// The built-ins that programs see.
    public: Scope,
    /// The one of `top_levels` in which forms are expanded.
    top: Scope,
    /// The program's top level, and then the others that it has named for `eval`.
    top_levels: Vec<Scope>,
    /// The texts of the libraries that have not been read yet, by name.
    deferred: HashMap<&'static str, &'static str>,
    replaceable: HashSet<Identifier>,
    pub files: Files,
    /// What each required file exports; `None` while it is being expanded.
    modules: HashMap<PathBuf, Option<modules::Exports>>,
    marks: Vec<MarkOrigin>,
    /// How many of the marks a top-level macro or name may still hold. The others are dropped between forms.
    kept_marks: usize,
    globals: Vec<Rc<Global>>,
    variable_count: usize,
    depth: usize,
    fuel: usize,
    /// Whether Racket's `match` has replaced that of Pretty Big.
    has_required_racket_match: bool,
    /// Whether Racket's forms and functions have replaced those of a teaching language.
    has_required_racket_base: bool,
    /// What is being recorded, if anything is.
    survey: Option<Survey>,
    /// The latest reading of each file whose definitions have been declared.
    latest_sources: HashMap<PathBuf, Rc<Source>>,
    /// By their globals' numbers, the names of the definitions that have been declared and not yet reached.
    awaited: HashMap<usize, Datum>,
    /// Whether the program passes around a function that may give several values.
    passes_producers: bool,
    /// Given a function's name and whether it is the library's, what it is to call first.
    pub entry_hooks: EntryHooks,
    /// The top-level definition being expanded.
    within: Option<Name>,
}

impl Expander {
    fn expression(&mut self, datum: &Datum, scope: &Scope) -> Result<Expr> {
        self.descend(&datum.span, |expander| match expander.head_expand(datum, scope)? {
            (datum, Some(special)) => expander.special_form(&Form::new(&datum, special, scope)),
            (datum, None) => expander.ordinary_form(&datum, scope),
        })
    }

    fn expressions(&mut self, data: &[Datum], scope: &Scope) -> Result<Vec<Expr>> {
        data.iter().map(|datum| self.expression(datum, scope)).collect()
    }

    fn descend<T>(&mut self, span: &Span, expand: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEPTH_LIMIT {
            return Err(span.diagnostic(ENDLESS));
        }
        self.depth += 1;
        let expanded = with_stack(|| expand(self));
        self.depth -= 1;
        expanded
    }

    /// Rewrites a form until it starts with neither a macro nor a derived form. Gives the core form that it then is.
    fn head_expand(&mut self, datum: &Datum, scope: &Scope) -> Result<(Datum, Option<&'static SpecialForm>)> {
        let mut datum = datum.clone();
        for _ in 0..DEPTH_LIMIT {
            let Some(head) = datum.as_list().and_then(<[Datum]>::first) else { return Ok((datum, None)) };
            let Some(binding @ (Binding::Macro(_) | Binding::SpecialForm(_))) = self.binding_of(head, scope) else {
                return Ok((datum, None));
            };
            self.record(head, Role::Form, &binding);
            datum = match binding {
                Binding::Macro(rules) => self.transcribe(&rules, &datum, scope)?,
                Binding::SpecialForm(special @ SpecialForm { kind: SpecialKind::Derived(rewrite), .. }) => {
                    rewrite(self, &Form::new(&datum, special, scope))?
                }
                Binding::SpecialForm(special) => return Ok((datum, Some(special))),
                _ => return Ok((datum, None)),
            };
        }
        Err(datum.span.diagnostic(ENDLESS))
    }

    fn special_form(&mut self, form: &Form) -> Result<Expr> {
        match form.special.kind {
            SpecialKind::Expression(expand) => expand(self, form),
            SpecialKind::Begin if form.operands.is_empty() => Err(form.malformed()),
            SpecialKind::Begin => Ok(Expr::sequence(self.expressions(form.operands, form.scope)?)),
            SpecialKind::Require | SpecialKind::Provide | SpecialKind::Submodule => {
                Err(form.refuse("allowed only at the top level"))
            }
            _ => Err(form.refuse("a definition cannot stand where a value is needed")),
        }
    }

    fn ordinary_form(&mut self, datum: &Datum, scope: &Scope) -> Result<Expr> {
        match &datum.kind {
            Kind::Symbol(_) => self.reference(datum, scope),
            Kind::List(items) if !items.is_empty() => self.call(items, &datum.span, scope),
            Kind::List(_) => {
                self.record_bare_list(&datum.span);
                Ok(Expr::Constant(datum.clone()))
            }
            Kind::Dotted(_) => Err(datum.span.diagnostic("a call cannot have a dot")),
            Kind::Keyword(_) => {
                Err(datum.span.diagnostic(format!("the keyword {datum} is not supported here")).unsupported())
            }
            _ => Ok(Expr::Constant(datum.clone())),
        }
    }

    fn reference(&mut self, name: &Datum, scope: &Scope) -> Result<Expr> {
        let binding = self.resolve(name, scope)?;
        self.record(name, Role::Reference, &binding);
        match binding {
            Binding::Local(variable) => Ok(Expr::Local(variable, name.span.clone())),
            Binding::Global(global) => Ok(Expr::Global(self.variable_for(global, name, scope), name.span.clone())),
            Binding::SpecialForm(special) if special.is_unsupported() => {
                self.expression(&form!(name.span, (name)), scope)
            }
            _ => Err(name
                .span
                .diagnostic(format!("{name} is syntax, not a value; it belongs right after an opening bracket"))),
        }
    }

    fn call(&mut self, items: &[Datum], span: &Span, scope: &Scope) -> Result<Expr> {
        if items.iter().any(|item| item.as_keyword().is_some()) {
            let rewritten = self.keyword_call(items, span, scope)?;
            return self.expression(&rewritten, scope);
        }
        let operator = Box::new(self.single(&items[0], scope)?);
        let expand = if built_in_name(&operator) == Some("%values->list") { Self::expressions } else { Self::singles };
        let mut operands = expand(self, &items[1..], scope)?;
        self.guard_function_operand(&operator, &mut operands, span)?;
        Ok(Expr::Call { operator, operands, span: span.clone() })
    }
}

impl Drop for Expander {
    /// Macros hold the scopes that hold them.
    fn drop(&mut self) {
        self.library.clear();
        for top in &self.top_levels {
            top.clear();
        }
    }
}
