//! A program against the assignment: its behaviour in a confined process, and the restrictions on its text.

mod behaviour;
pub mod compare;
mod config;
mod example;
mod finding;
mod function;
mod names;
mod outline;
pub mod output;
mod restrictions;
mod suite;
mod verdict;

use std::io;
use std::path::Path;

pub use behaviour::Markers;
use behaviour::Subject;
pub use config::Config;
pub use finding::Severity;
use finding::{Finding, Rule};
use function::Function;
use names::Names;
use outline::Outline;
use restrictions::Restrictions;
pub use suite::Suite;
use verdict::Item;
pub use verdict::Verdict;

use crate::entrant::{Entrant, Launcher, Session};

/// The default CPU time for checking one function. All seven then fit in Gradescope's ten minutes.
pub const CHECK_SECONDS: u32 = 40;

/// What is the same for every file.
pub struct Checker {
    pub launcher: Launcher,
    pub suite: Suite,
    pub config: Config,
    pub markers: Option<Markers>,
    /// The CPU time after which the check of one function stops.
    pub check_seconds: u32,
}

impl Checker {
    pub fn check(&self, path: &Path) -> io::Result<Verdict> {
        let session = match Session::open(&self.launcher, path)? {
            Ok(session) => session,
            Err(refusal) => return Ok(self.rejection(path, vec![Finding::of_loading(Severity::Error, &refusal)])),
        };
        let entrant = session.entrant().clone();
        let outline = Outline::read(path)?;
        let mut findings = self.loading(&entrant, outline.as_ref().map_or(&[], |outline| &outline.commands));
        let names = names_in(&entrant);
        if names.prefix.is_none() {
            let summary = "the file defines none of the assignment's functions, such as XXXStartGame";
            findings.push(Finding::new(Rule::Load, Severity::Error, summary));
            return Ok(self.rejection(path, findings));
        }
        findings.extend(match &outline {
            Ok(outline) => {
                Restrictions { outline, names: &names, globals: &entrant.globals, config: &self.config }.findings()
            }
            // Racket reads more than we do.
            Err(refusal) => self.unchecked(&refusal.message).filter(|it| it.rule != Rule::Behaviour).collect(),
        });
        let outline = outline.unwrap_or_default();
        let subject = Subject::new(session, &names, &outline, &self.suite, self.check_seconds);
        findings.extend(behaviour::examine(subject, self.markers.as_ref())?);
        Ok(Verdict::new(path, names.prefix, findings, &self.config))
    }

    /// Faulty definitions, repaired characters, and the `commands` that run when the file is loaded.
    fn loading(&self, entrant: &Entrant, commands: &[usize]) -> Vec<Finding> {
        let mut findings =
            Vec::from_iter(entrant.warnings().iter().map(|it| Finding::of_loading(Severity::Warning, it)));
        let mut commands = commands.to_vec();
        for form in &entrant.failed_forms {
            let line = form.location.as_ref().map(|location| location.line);
            commands.retain(|&command| Some(command) != line);
            if form.definition {
                let finding = Finding::of_loading(Severity::Error, &form.fault.diagnostic);
                findings.push(Finding { line: finding.line.or(line), ..finding });
            } else {
                // With the rule off, a form that stops DrRacket from loading the rest is still worth a word.
                let severity = self.config.severity(Rule::Load).unwrap_or(Severity::Warning);
                let summary = "this code runs when the file is loaded, and fails; remove it before you hand in";
                findings.push(Finding { line, ..Finding::new(Rule::Load, severity, summary) }.with(&form.fault));
            }
        }
        if let Some(severity) = self.config.severity(Rule::Load) {
            let summary = "this code runs when the file is loaded; remove it before you hand in";
            commands.dedup();
            findings.extend(
                commands
                    .iter()
                    .map(|&line| Finding { line: Some(line), ..Finding::new(Rule::Load, severity, summary) }),
            );
        }
        findings
    }

    /// The verdict on a file of which nothing can be checked.
    fn rejection(&self, path: &Path, mut findings: Vec<Finding>) -> Verdict {
        findings.extend(self.unchecked("there is no program to check"));
        Verdict::new(path, None, findings, &self.config)
    }

    fn unchecked(&self, why: &str) -> impl Iterator<Item = Finding> {
        let summary = format!("not checked: {why}");
        self.config.items().map(move |(item, _)| match item {
            Item::Function(it) => {
                Finding { function: Some(it), ..Finding::new(Rule::Behaviour, Severity::Unchecked, &summary) }
            }
            Item::Restriction(rule) => Finding::new(rule, Severity::Unchecked, &summary),
        })
    }
}

fn names_in(entrant: &Entrant) -> Names {
    Names::among(&entrant.globals, &entrant.path.file_stem().unwrap_or_default().to_string_lossy())
}
