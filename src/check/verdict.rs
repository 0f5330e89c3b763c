//! From a file's findings to its points.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::config::Credit;
use super::finding::merge_repeats;
use super::{Checker, Config, Detail, Finding, GradedItem, NearScore, Rule, Severity};
use crate::course::{Function, Spelling};
use crate::submission::Submission;
use crate::syntax::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum Status {
    Passed,
    Failed,
    Unchecked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub item: GradedItem,
    pub status: Status,
    pub possible: f64,
    pub earned: f64,
}

impl Grade {
    fn new(item: &GradedItem, possible: f64, findings: &[Finding], credit: Credit) -> Grade {
        let own = |severity| findings.iter().filter(move |found| found.severity == severity && item.covers(found));
        let is_complete = own(Severity::Unchecked).next().is_none();
        // A function that never works has shown nothing of its own, whoever is to blame.
        let cost = |error: &Finding| if error.is_consequence && error.cost < 1.0 { 0.0 } else { error.cost };
        let (status, earned) = match own(Severity::Error).map(cost).reduce(|sum, more| sum + more) {
            _ if own(Severity::Unchecked).any(|finding| finding.awaits_instructor) => (Status::Unchecked, 0.0),
            None if is_complete => (Status::Passed, possible),
            None => (Status::Unchecked, 0.0),
            Some(cost) if is_complete && credit == Credit::Partial => (Status::Failed, share_of(possible, 1.0 - cost)),
            Some(_) => (Status::Failed, 0.0),
        };
        Grade { item: item.clone(), status, possible, earned }
    }
}

/// Rounded down, so that the smallest fault still shows in the score.
fn share_of(points: f64, share: f64) -> f64 {
    (share.max(0.0) * points * 100.0 + 1e-9).floor() / 100.0
}

/// All that the checker has to say about one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub file: String,
    /// `None` if the file holds no program.
    pub prefix: Option<String>,
    pub findings: Vec<Finding>,
    pub grades: Vec<Grade>,
    /// What went wrong on our side, if that is why nothing was checked. The program is not to blame.
    pub our_failure: Option<String>,
    /// A digest that two programs share if they are the same but for names and layout.
    pub likeness: Option<String>,
    /// The path of the sample of ours that the program is, under whatever prefix.
    pub sample: Option<String>,
    /// How many of the graded functions are written, and how many there are, if that lowers the restrictions' points.
    pub written: Option<[usize; 2]>,
    /// What its course calls the functions.
    #[serde(default)]
    pub spelling: Spelling,
    /// Whether its findings have been given their suspects.
    #[serde(default)]
    pub has_been_searched: bool,
    /// It is for the instructor alone.
    #[serde(default)]
    pub near_score: Option<NearScore>,
}

impl Verdict {
    /// Grades each item of the `config`.
    pub fn new(path: &Path, prefix: Option<&str>, mut findings: Vec<Finding>, config: &Config) -> Verdict {
        let within_rule = |finding: &Finding| match finding.rule {
            Rule::Behaviour => (finding.function, None, None),
            _ => (None, finding.helper.clone(), finding.line),
        };
        findings.sort_by_key(|finding| (finding.rule, within_rule(finding), finding.severity));
        let findings = merge_repeats(findings);
        let grades = config.items().map(|(item, possible)| Grade::new(item, possible, &findings, config.credit()));
        let (file, prefix) = (path.display().to_string(), prefix.map(String::from));
        Verdict {
            file,
            prefix,
            grades: grades.collect(),
            findings,
            our_failure: None,
            likeness: None,
            sample: None,
            written: None,
            spelling: config.spelling.clone(),
            has_been_searched: false,
            near_score: None,
        }
    }

    /// Keeping the restrictions is no feat where nothing is written. A function that earns points `is_written` too.
    pub(super) fn scale_restrictions(&mut self, is_written: impl Fn(Function) -> bool) {
        let written = |grade: &Grade| match grade.item {
            GradedItem::Function(function) => {
                Some(grade.earned > 0.0 || self.awaits(&grade.item) || is_written(function))
            }
            _ => None,
        };
        let functions: Vec<bool> = self.grades.iter().filter_map(written).collect();
        let count = functions.iter().filter(|&&is_written| is_written).count();
        for grade in &mut self.grades {
            if count < functions.len() && grade.earned > 0.0 && matches!(grade.item, GradedItem::Restriction(_)) {
                grade.earned = share_of(grade.earned, count as f64 / functions.len() as f64);
                self.written = Some([count, functions.len()]);
            }
        }
    }

    /// Whether an item is unchecked for our lack.
    pub fn awaits(&self, item: &GradedItem) -> bool {
        self.findings.iter().any(|finding| finding.awaits_instructor && item.covers(finding))
    }

    pub fn awaited_points(&self) -> f64 {
        total(self.grades.iter().filter(|grade| self.awaits(&grade.item)).map(|grade| grade.possible))
    }

    /// Why the score is no grade until the instructor has looked, if it is not.
    pub fn doubt(&self) -> Option<String> {
        match (&self.sample, self.awaited_points()) {
            (Some(sample), _) => {
                Some(format!("this is qubic's own sample {sample}, so its points await the instructor"))
            }
            (None, 0.0) => None,
            (None, points) => Some(format!("{points} points await the instructor, as qubic could not check them")),
        }
    }

    /// Sentences on how the score is to be read.
    pub fn remarks(&self) -> Vec<String> {
        let share = self.written.map(|[count, all]| {
            format!("the restrictions earn {count}/{all} of their points, as that share of the functions is written")
        });
        share.into_iter().chain(self.doubt()).map(|remark| format!("Note: {remark}.")).collect()
    }

    /// The verdict on a file that we could not check, as when Racket is missing or a worker is killed.
    pub fn of_our_failure(path: &Path, config: &Config, why: impl fmt::Display) -> Verdict {
        let findings = config.items().map(|(item, _)| item.unchecked("the checker failed, and not the program"));
        Verdict { our_failure: Some(why.to_string()), ..Verdict::new(path, None, findings.collect(), config) }
    }

    /// Makes its errors lead to the files' present paths, such as those of a later download.
    pub fn move_files(&mut self, paths_before: &[String], submission: &Submission) {
        self.file = submission.path.display().to_string();
        let Ok(sources) = &submission.sources else { return };
        for (before, now) in paths_before.iter().zip(sources.files.iter().map(|file| &file.path)) {
            let moved = |text: &str| text.replace(&format!("--> {before}:"), &format!("--> {now}:"));
            for detail in self.findings.iter_mut().flat_map(|finding| &mut finding.details) {
                match detail {
                    Detail::Error(Diagnostic { location: Some(place), .. }) if place.file == *before => {
                        place.file.clone_from(now);
                    }
                    Detail::Text(text) => *text = moved(text),
                    Detail::Example(example) => example.actual = moved(&example.actual),
                    _ => {}
                }
            }
        }
    }

    /// Whether this checker gives the same points for the same findings, on the board of their examples.
    pub fn could_come_from(&self, Checker { config, suite, .. }: &Checker) -> bool {
        let mut examples = self.findings.iter().flat_map(|finding| &finding.details).flat_map(Detail::games);
        let is_same = |(grade, (item, possible)): (&Grade, _)| {
            let again = Grade::new(item, possible, &self.findings, config.credit());
            // Partial credit would look at how much of such a function is written.
            let may_be_stub =
                config.credit() == Credit::Partial && matches!(item, GradedItem::Function(_)) && grade.earned == 0.0;
            (&grade.item, grade.possible) == (item, possible)
                && (self.prefix.is_none() || *grade == again && !may_be_stub)
        };
        self.grades.len() == config.items().count()
            && self.grades.iter().zip(config.items()).all(is_same)
            && examples.all(|(_, board)| board.game() == suite.game)
    }

    /// What the student knows an item as.
    pub fn name_of(&self, item: &GradedItem) -> String {
        if let GradedItem::Function(function) = item { self.spelling.of(function) } else { item.to_string() }
    }

    pub fn score(&self) -> f64 {
        total(self.grades.iter().map(|grade| grade.earned))
    }

    pub fn possible(&self) -> f64 {
        total(self.grades.iter().map(|grade| grade.possible))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

/// Rounded, so that 0.1 and 0.2 come to 0.3.
pub(super) fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, more| sum + more) * 1e6).round() / 1e6
}
