//! What can be told from a program's text alone. Nothing is run, so an editor may ask at every pause.

use super::parsed::defines_global;
use super::restrictions::Restrictions;
use super::{Config, Outline, ParsedProgram, Rule, Severity, language};
use crate::entrant::{Global, Names};
use crate::submission::Sources;
use crate::syntax::{Diagnostic, Role, Span, Use};

#[derive(Default)]
pub struct Proofreading {
    pub remarks: Vec<(Severity, Diagnostic)>,
    /// Where each global is named in its definition.
    pub definitions: Vec<Span>,
}

impl Proofreading {
    pub fn of(sources: &Sources, config: &Config) -> Proofreading {
        let parsed = match ParsedProgram::of(sources) {
            Ok(parsed) => parsed,
            Err(refusal) => return Proofreading { remarks: vec![(Severity::Error, refusal)], definitions: Vec::new() },
        };
        let (outline, uses) = (Outline::of(&parsed), &parsed.survey.uses);
        let definitions = uses.iter().filter(|used| defines_global(used));
        let global = |used: &Use| Global {
            name: used.name.to_string(),
            arity: parsed.survey.arities.get(&used.name).copied(),
            assigned: uses.iter().any(|other| other.role == Role::Assignment && other.name == used.name),
            line: Some(used.span.line()),
        };
        let globals: Vec<Global> = definitions.clone().map(global).collect();

        let mut remarks: Vec<_> = parsed.survey.errors.iter().map(|error| (Severity::Error, error.clone())).collect();
        let warnings = sources.warnings.iter().chain(sources.absent.iter().map(|(_, why)| why));
        remarks.extend(warnings.map(|warning| (Severity::Warning, warning.clone())));
        if let Some(severity) = config.severity(Rule::Language) {
            remarks.extend(language::complaints(&parsed, &globals).into_iter().map(|complaint| (severity, complaint)));
        }
        // A file of helpers has no prefix to go by.
        if let Some(names) = Names::closest(&globals, sources) {
            let restrictions = Restrictions {
                outline: &outline,
                names: &names,
                globals: &globals,
                config,
                lacks: &Default::default(),
            };
            for (_, severity, violations) in restrictions.violations() {
                remarks.extend(violations.into_iter().map(|(used, summary)| (severity, used.span.diagnostic(summary))));
            }
        }
        Proofreading { remarks, definitions: definitions.map(|used| used.span.clone()).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::Submission;

    fn remarks(text: &str) -> Vec<(usize, String)> {
        let submission = Submission::of("ab.scm".as_ref(), text.as_bytes(), &Default::default(), |_| None);
        let found = Proofreading::of(&submission.sources.unwrap(), &Config::default());
        found.remarks.into_iter().map(|(_, remark)| (remark.line().unwrap(), remark.message)).collect()
    }

    #[test]
    fn names_arguments_and_restrictions_are_marked_and_nothing_runs() {
        let text = "(define ABGame (let loop () (loop)))\n(define (ABStartGame) (ABOne 1 2))\n(define (ABOne n) m)";
        let found = remarks(text);
        for (line, words) in [(1, "let makes variables"), (2, "takes 1 argument"), (3, "m is not defined")] {
            assert!(found.iter().any(|(at, message)| *at == line && message.contains(words)), "{found:?}");
        }
        assert_eq!(remarks(include_str!("../../scheme/players/reference.scm")), []);
    }
}
