//! Forms that run here, but that one of DrRacket's languages refuses.

use crate::syntax::Datum;
use crate::syntax::Language::{self, *};

/// Why the language refuses this use of a built-in form.
pub fn refusal(language: Language, is_in_module: bool, form: &Datum) -> Option<String> {
    let (head, operands) = form.as_form()?;
    let is_old = language.is_old();
    let (parameters, body) = match (head, operands) {
        ("define", [header, body @ ..]) => (header.children().get(1..), body),
        ("lambda" | "λ", [parameters, body @ ..]) => (Some(parameters.children()), body),
        _ => (None, operands),
    };
    let is_modern_import = |part: &Datum| part.as_form().is_some_and(|(how, _)| how.ends_with("-in"));
    let (what, remedy) = match (head, parameters) {
        ("if", _) if operands.len() == 2 && !is_old => ("an if without an else part", "add one, or use when"),
        (_, Some(names)) if names.iter().any(|name| name.as_list().is_some()) && (is_old || language.is_teaching()) => {
            ("optional parameters", "pass every argument")
        }
        (_, Some([])) if language.is_teaching() && language != Advanced => {
            ("a function without parameters", "choose Advanced Student")
        }
        (_, Some(_)) if language.is_teaching() && body.len() > 1 => {
            ("several expressions as a body", "put them in a begin")
        }
        ("provide", _) if language == PrettyBig && !is_in_module => ("provide outside a module", "remove it"),
        ("require", _) if is_old && operands.iter().any(is_modern_import) => {
            ("only-in and its kin", "require the whole library")
        }
        _ => return None,
    };
    Some(format!("{language} refuses {what}; {remedy}"))
}

/// The same for any call or form with a keyword.
pub fn keyword_refusal(language: Language, form: &Datum) -> Option<String> {
    let keyword = form.children().iter().find(|part| part.as_keyword().is_some())?;
    (language.is_old() || language.is_teaching()).then(|| format!("{language} refuses the keyword {keyword} here"))
}

pub fn bare_list_refusal(language: Language) -> Option<String> {
    (!language.is_old()).then(|| format!("{language} refuses a bare (); write '()"))
}
