//! Telling a program's own tests from the rest of it, by their names alone.

use std::collections::HashSet;

use super::Datum;
use super::expand::library_name;

/// A library that tests are written with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Framework {
    pub library: &'static str,
    /// The forms that a program may use without requiring the library.
    forms: &'static str,
    /// Those whose names are so common that they mean a test only if the library is required.
    common_forms: &'static [&'static str],
}

pub const CHECK_EXPECT: Framework = Framework {
    library: "test-engine/racket-tests",
    forms: "check-expect check-within check-error check-satisfied check-member-of check-range check-random",
    common_forms: &["test"],
};
const RACKUNIT: Framework = Framework {
    library: "rackunit",
    forms: "check-equal? check-not-equal? check-eq? check-not-eq? check-eqv? check-not-eqv? check-= check-true \
        check-false check-not-false check-pred check-exn check-not-exn check-match \
        test-case test-begin test-equal? test-true test-false test-suite define-test-suite \
        define-check define-simple-check define-binary-check",
    common_forms: &["check", "fail", "run-tests"],
};
const FRAMEWORKS: [Framework; 2] = [CHECK_EXPECT, RACKUNIT];

impl Framework {
    /// The framework of a library, or of one of its parts such as `rackunit/text-ui`.
    pub fn of_library(name: &str) -> Option<Framework> {
        let name = if name == "rackunit/text-ui" { "rackunit" } else { name };
        FRAMEWORKS.into_iter().find(|framework| framework.library == name)
    }

    fn of_form(form: &Datum) -> Option<Framework> {
        let head = match form.as_form()? {
            ("define", [_, value]) if let Some((head @ "test-suite", _)) = value.as_form() => head,
            (head, _) => head,
        };
        FRAMEWORKS.into_iter().find(|framework| framework.forms.split_whitespace().any(|name| name == head))
    }

    /// The frameworks that a top-level form requires.
    pub fn required_by(form: &Datum) -> impl Iterator<Item = Framework> {
        let libraries = if let Some(("require" | "#%require", libraries)) = form.as_form() { libraries } else { &[] };
        libraries.iter().filter_map(|library| Framework::of_library(&library_name(library)))
    }
}

/// For each top-level form, the framework of which it is a test, if it is one.
pub fn classify(forms: &[Datum]) -> Vec<Option<Framework>> {
    let required: Vec<_> = forms.iter().flat_map(Framework::required_by).collect();
    let defined: HashSet<_> = forms.iter().filter_map(|form| form.defined_name()?.as_name()).collect();
    let own_checks: HashSet<_> = forms.iter().filter_map(defined_check).collect();
    let framework = |form: &Datum| {
        let (head, _) = form.as_form().filter(|(head, _)| !defined.contains(head))?;
        if own_checks.contains(head) {
            return Some(RACKUNIT);
        }
        Framework::of_form(form).or(required.iter().copied().find(|framework| framework.common_forms.contains(&head)))
    };
    let mut frameworks: Vec<_> = forms.iter().map(framework).collect();
    // A check that the rest of the program uses must stay with it, and may use the others.
    let mentions_check =
        |form: &Datum| form.has_part(&|part| part.as_name().is_some_and(|name| own_checks.contains(name)));
    if !own_checks.is_empty()
        && forms.iter().zip(&frameworks).any(|(form, test)| test.is_none() && mentions_check(form))
    {
        for (form, framework) in forms.iter().zip(&mut frameworks) {
            framework.take_if(|_| defined_check(form).is_some());
        }
    }
    frameworks
}

fn defined_check(form: &Datum) -> Option<&str> {
    let ("define-check" | "define-simple-check" | "define-binary-check", [target, ..]) = form.as_form()? else {
        return None;
    };
    target.children().first().unwrap_or(target).as_name()
}
