//! The forms that are expanded in Rust. The rest are macros in `scheme/builtins/`.

use super::{Expander, Scope};
use crate::syntax::{Datum, Diagnostic, Expr, Result, Span};

pub struct SpecialForm {
    pub name: &'static str,
    /// The operands, as an error shows them.
    pub shape: &'static str,
    pub kind: SpecialKind,
}

#[derive(Clone, Copy)]
pub enum SpecialKind {
    Expression(fn(&mut Expander, &Form) -> Result<Expr>),
    /// Stands for another form.
    Derived(fn(&mut Expander, &Form) -> Result<Datum>),
    Begin,
    Define,
    DefineSyntax,
    Require,
    Provide,
    Submodule,
}

const fn special(name: &'static str, shape: &'static str, kind: SpecialKind) -> SpecialForm {
    SpecialForm { name, shape, kind }
}

const BINDINGS: &str = "((name value) ...) body ...";
const MACROS: &str = "((name (syntax-rules ...)) ...) body ...";

pub static SPECIAL_FORMS: [SpecialForm; 31] = {
    use SpecialKind::*;
    [
        special("#%provide", "name ...", Provide),
        special("#%require", "library-or-file ...", Require),
        special("%place", "", Derived(Expander::place)),
        special("%top-level", "", Derived(Expander::own_top_level)),
        special("and", "test ...", Expression(Expander::and)),
        special("begin", "expression ...", Begin),
        special("cond", "(test result ...) ... (else result ...)", Expression(Expander::cond)),
        special("define", "name value) or (define (name parameter ...) body ...", Define),
        special("define-struct", "name (field ...)", Derived(Expander::struct_)),
        special("define-syntax", "name (syntax-rules (word ...) (pattern template) ...)", DefineSyntax),
        special("define-values", "(name ...) values", Derived(Expander::define_values)),
        special("if", "test then else", Expression(Expander::if_)),
        special("include", "\"file\"", Derived(Expander::include)),
        special("lambda", "(parameter ...) body ...", Expression(Expander::lambda)),
        special("λ", "(parameter ...) body ...", Expression(Expander::lambda)),
        special("let", BINDINGS, Expression(Expander::let_)),
        special("let*", BINDINGS, Expression(Expander::let_star)),
        special("let-syntax", MACROS, Expression(Expander::let_syntax)),
        special("letrec", BINDINGS, Expression(Expander::letrec)),
        special("letrec*", BINDINGS, Expression(Expander::letrec)),
        special("letrec-syntax", MACROS, Expression(Expander::let_syntax)),
        special("match", "value (pattern body ...) ...", Derived(Expander::match_)),
        special("match-define", "pattern value", Derived(Expander::match_define)),
        special("module+", "main form ...", Submodule),
        special("or", "test ...", Expression(Expander::or)),
        special("provide", "name ...", Provide),
        special("quasiquote", "datum", Derived(Expander::quasiquote)),
        special("quote", "datum", Expression(Expander::quote)),
        special("require", "library-or-file ...", Require),
        special("set!", "name value", Expression(Expander::assignment)),
        special("struct", "name (field ...)", Derived(Expander::struct_)),
    ]
};

/// What each unsupported form is bound to. It fails only when it runs, so it does not stop a file from loading.
pub static UNSUPPORTED: SpecialForm = special("", "", SpecialKind::Derived(Expander::unsupported));

impl SpecialForm {
    pub fn is_unsupported(&self) -> bool {
        std::ptr::eq(self, &UNSUPPORTED)
    }
}

/// One use of a special form.
pub struct Form<'a> {
    pub special: &'static SpecialForm,
    pub head: &'a Datum,
    pub operands: &'a [Datum],
    pub span: &'a Span,
    pub scope: &'a Scope,
}

impl<'a> Form<'a> {
    pub fn new(datum: &'a Datum, special: &'static SpecialForm, scope: &'a Scope) -> Form<'a> {
        let items = datum.children();
        Form { special, head: &items[0], operands: &items[1..], span: &datum.span, scope }
    }

    pub fn refuse(&self, reason: &str) -> Diagnostic {
        self.span.diagnostic(format!("{}: {reason}", self.special.name))
    }

    pub fn malformed(&self) -> Diagnostic {
        self.malformed_at(self.span)
    }

    pub fn malformed_at(&self, span: &Span) -> Diagnostic {
        let SpecialForm { name, shape, .. } = self.special;
        span.diagnostic(format!("{name}: bad syntax")).with_note(format!("write ({name} {shape})"))
    }

    /// The items of a part that must be a list.
    pub fn items<'d>(&self, part: &'d Datum) -> Result<&'d [Datum]> {
        part.as_list().ok_or_else(|| self.malformed_at(&part.span))
    }

    /// The halves of `((name value) ...)`.
    pub fn pairs<'d>(&self, part: &'d Datum) -> Result<Vec<(&'d Datum, &'d Datum)>> {
        let pair = |binding: &'d Datum| match binding.as_list() {
            Some([name, value]) if name.as_identifier().is_some() => Ok((name, value)),
            _ => Err(self.malformed_at(&binding.span)),
        };
        self.items(part)?.iter().map(pair).collect()
    }
}
