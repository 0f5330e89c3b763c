//! A program against the assignment: how it behaves when it is called, and the restrictions on its text.

mod behaviour;
pub mod compare;
mod config;
mod course_test;
mod example;
mod finding;
mod graded;
mod item;
mod language;
mod likeness;
mod outline;
mod parsed;
mod proofreading;
mod restrictions;
mod suite;
mod suspects;
mod verdict;

use std::io;
use std::sync::Arc;

pub use behaviour::Markers;
use behaviour::{Driver, Subject};
pub use config::{Config, Credit};
pub use example::{Example, Lookalikes};
pub use finding::{Cause, Detail, Finding, Rule, Severity, first_few, listed};
pub use graded::{Graded, Placing, same_programs};
pub use item::GradedItem;
use language::Lacks;
use outline::Outline;
use parsed::ParsedProgram;
pub use proofreading::Proofreading;
use restrictions::Restrictions;
pub use suite::Suite;
pub use suspects::{NearScore, Suspect};
pub use verdict::{Grade, Status, Verdict};

use crate::course::PLACEHOLDER;
use crate::entrant::{Entrant, FailedForm, Function, Launcher, Names, Session};
use crate::submission::Submission;
use crate::syntax::{Diagnostic, Location};

/// The default CPU time for checking one function. All seven then fit in Gradescope's ten minutes.
pub const CHECK_SECONDS: u32 = 40;

/// What is the same for every file.
#[derive(Clone)]
pub struct Checker {
    pub launcher: Launcher,
    pub suite: Arc<Suite>,
    pub config: Config,
    /// What WillWinP takes. If there are none, they are worked out for each program.
    pub markers: Option<Markers>,
    /// The CPU time after which the check of one function stops.
    pub check_seconds: u32,
}

impl Checker {
    /// Checks one program. An error is never the program's doing, and [`Verdict::of_our_failure`] says so.
    ///
    /// `on_progress` is given the verdict so far after the restrictions and after each function, with grades for only
    /// those items. A later check may still add to an earlier item, as when LegalMoveP's answers expose MarkMove.
    pub fn check(&self, submission: &Submission, mut on_progress: impl FnMut(Verdict)) -> io::Result<Verdict> {
        let session = match Session::load(&self.launcher, submission)? {
            Ok(session) => session,
            Err(refusal) => {
                let mut finding = Finding::of_loading(Severity::Error, &refusal);
                if refusal.is_unsupported() {
                    finding.excuse("the file was not checked", &refusal.message);
                }
                return Ok(self.rejection(submission, vec![finding]));
            }
        };
        let entrant = session.entrant().clone();
        let parsed = ParsedProgram::of(&entrant.sources);
        let lacks = Lacks::of(parsed.as_ref().ok(), &entrant);
        let mut findings = self.loading(&entrant, parsed.as_ref().map_or(&[], |parsed| &parsed.commands), &lacks);
        findings.extend(parsed.iter().flat_map(|parsed| self.language(parsed, &entrant)));
        let outline = parsed.as_ref().map(Outline::of);
        let Some(names) = Names::closest(&entrant.globals, &entrant.sources) else {
            let summary = "the file defines none of the assignment's functions, such as XXXStartGame";
            findings.push(Finding::new(
                Rule::Load,
                Severity::Error,
                &self.config.spelling.respell(summary, PLACEHOLDER),
            ));
            return Ok(self.rejection(submission, findings));
        };
        let mut checked = Vec::from(Rule::RESTRICTIONS.map(GradedItem::Restriction));
        findings.extend(match &outline {
            Ok(outline) => {
                Restrictions { outline, names: &names, globals: &entrant.globals, config: &self.config, lacks: &lacks }
                    .findings()
            }
            // Racket has loaded a text that our reader refuses.
            Err(refusal) => checked
                .iter()
                .map(|item| Finding { awaits_instructor: true, ..item.unchecked(&refusal.message) })
                .collect(),
        });
        findings.retain(|finding| checked.iter().all(|item| self.config.grades(item) || !item.covers(finding)));

        let outline = outline.unwrap_or_default();
        let verdict = |more: &[Finding]| {
            let mut verdict = self.verdict(submission, Some(&names.prefix), [&findings, more].concat());
            if self.config.credit() == Credit::Partial {
                verdict.scale_restrictions(|function| outline.is_written(&names.of(function)));
            }
            verdict
        };
        let mut report = |more: &[Finding], function: Option<Function>| {
            checked.extend(function.map(GradedItem::Function));
            let mut so_far = verdict(more);
            so_far.grades.retain(|grade| checked.contains(&grade.item));
            on_progress(so_far);
        };
        report(&[], None);
        let driver = Driver::new(session, self.suite.game, &names, &outline, self.check_seconds);
        let subject = Subject::new(driver, &outline, &self.suite, &lacks);
        let wanted = Vec::from_iter(self.functions());
        let mut found = behaviour::examine(subject, &wanted, self.markers.as_ref(), |function, so_far| {
            report(so_far, Some(function))
        })?;
        let mut session = Session::new(entrant.clone());
        for test in self.config.tests() {
            found.extend(test.run(&mut session, &names, &lacks, self.suite.game)?);
        }

        let mut verdict = verdict(&found);
        if let Ok(parsed) = &parsed {
            verdict.likeness = likeness::likeness(parsed, &names.prefix);
            let used = outline.reachable(Function::ALL.map(|function| names.of(function)), None);
            let is_handed_in = |sample: &&str| submission.student.is_some() || !submission.path.ends_with(sample);
            verdict.sample = likeness::sample_in(parsed, &names.prefix, &used).filter(is_handed_in).map(String::from);
        }
        Ok(verdict)
    }

    /// The function whose check follows a verdict that was given to `on_progress`.
    pub fn next_function(&self, so_far: &Verdict) -> Option<Function> {
        self.functions()
            .find(|&function| so_far.grades.iter().all(|grade| grade.item != GradedItem::Function(function)))
    }

    /// The functions that are graded, in the order of their checks.
    fn functions(&self) -> impl Iterator<Item = Function> {
        behaviour::ORDER.into_iter().filter(|&function| self.config.grades(&GradedItem::Function(function)))
    }

    /// What DrRacket would refuse.
    fn language(&self, parsed: &ParsedProgram, entrant: &Entrant) -> Vec<Finding> {
        let Some(severity) = self.config.severity(Rule::Language) else { return Vec::new() };
        let finding = |Diagnostic { message, location, notes, .. }| Finding {
            details: notes.into_iter().map(Detail::Text).collect(),
            ..Finding::new(Rule::Language, severity, &message).at(location.as_deref())
        };
        language::complaints(parsed, &entrant.globals).into_iter().map(finding).collect()
    }

    /// Faulty definitions, repaired characters, and the `commands` that run when the file is loaded.
    fn loading(&self, entrant: &Entrant, commands: &[Location], lacks: &Lacks) -> Vec<Finding> {
        let repairs = entrant.warnings().iter().map(|warning| Finding::of_loading(Severity::Warning, warning));
        let (mut findings, mut commands) = (Vec::from_iter(repairs), Vec::from_iter(commands));
        // With the rule off, a form that stops DrRacket from loading the rest is still worth a warning.
        let severity = self.config.severity(Rule::Load).unwrap_or(Severity::Warning);
        for FailedForm { location, definition, fault, .. } in &entrant.failed_forms {
            let is_here = |command: &mut &Location| {
                location.as_ref().is_some_and(|form| (&form.file, form.line) == (&command.file, command.line))
            };
            if commands.extract_if(.., is_here).count() > 0 && !definition {
                let summary = "this code runs when the file is loaded, and fails; remove it before you hand in";
                let details = vec![Detail::Error(*fault.diagnostic.clone())];
                findings.push(Finding { details, ..Finding::new(Rule::Load, severity, summary).at(location.as_ref()) });
            } else {
                let mut finding =
                    Finding::of_loading(if *definition { Severity::Error } else { severity }, &fault.diagnostic);
                if lacks.explain(fault) {
                    finding.excuse("this form was left out", &fault.diagnostic.message);
                }
                findings.push(finding.at(location.as_ref().filter(|_| fault.diagnostic.location.is_none())));
            }
        }
        if self.config.severity(Rule::Load).is_some() {
            let summary = "this code runs when the file is loaded; remove it before you hand in";
            findings.extend(commands.into_iter().map(|at| Finding::new(Rule::Load, severity, summary).at(Some(at))));
        }
        findings
    }

    /// The verdict on a file of which nothing can be checked.
    fn rejection(&self, submission: &Submission, mut findings: Vec<Finding>) -> Verdict {
        let awaits_instructor = findings.iter().any(|finding| finding.awaits_instructor);
        for (item, _) in self.config.items() {
            findings.push(Finding { awaits_instructor, ..item.unchecked("there is no program to check") });
        }
        self.verdict(submission, None, findings)
    }

    fn verdict(&self, submission: &Submission, prefix: Option<&str>, mut findings: Vec<Finding>) -> Verdict {
        let helpers = submission.sources.as_ref().map_or(&[][..], |sources| &sources.files[1..]);
        findings.iter_mut().for_each(|finding| finding.name_helper(helpers));
        Verdict::new(&submission.path, prefix, findings, &self.config)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::entrant::Limits;

    #[test]
    fn a_text_is_checked_in_this_process_and_each_function_is_reported_as_it_ends() {
        let text = b"(define ABGame 0) (define (ABStartGame) (set! ABGame 0) #t) (define (helper) 1)";
        let (launcher, suite) = (Launcher::in_process(Limits::default()), Suite::new("3x3".parse().unwrap(), 0).into());
        let checker =
            Checker { launcher, suite, config: Config::default(), markers: None, check_seconds: CHECK_SECONDS };
        let mut stages = Vec::new();
        let submission = Submission::of(Path::new("on-no-disk.scm"), text, &Default::default(), |_| None);
        let verdict = checker.check(&submission, |so_far| stages.push(so_far)).unwrap();

        assert_eq!(Vec::from_iter(stages.iter().map(|stage| stage.grades.len())), Vec::from_iter(5..=12));
        assert_eq!(Vec::from_iter(stages[0].findings.iter().map(|finding| finding.rule)), [Rule::Prefix]);
        let first = &stages[1].findings[0];
        assert_eq!((first.function, &*first.summary), (Some(Function::StartGame), "ABStartGame displays no greeting"));
        assert!(stages[1].findings.iter().all(|finding| finding.function != Some(Function::MarkMove)));
        assert_eq!((&stages[7].findings, stages[7].score()), (&verdict.findings, verdict.score()));
        assert_eq!(checker.next_function(&stages[1]), Some(Function::MarkMove));
        assert_eq!(serde_json::from_str::<Verdict>(&serde_json::to_string(&verdict).unwrap()).unwrap(), verdict);
    }
}
