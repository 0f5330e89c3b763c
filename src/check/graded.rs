use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::verdict::total;
use super::{Severity, Status, Verdict};
use crate::submission::{Sources, Student, Submission};

/// A verdict, with whose it is and what the instructor has added. A class's folder stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graded {
    /// The student's, or that of a file that entered by itself.
    pub name: String,
    /// `None` for such a file.
    pub student: Option<Student>,
    /// What the checker found.
    pub verdict: Verdict,
    /// The fingerprint of the submission.
    pub program: String,
    /// What was chosen or missing among its files.
    pub remarks: Vec<String>,
    /// Points that the instructor gives or takes.
    pub adjustment: Option<f64>,
    /// The instructor's, for the student.
    pub comment: String,
    /// Whether the rest of the class has since been graded under other settings.
    pub has_other_settings: bool,
    /// Whether another program has come since, and waits for its check.
    pub has_later_program: bool,
    /// `None` unless they were entered in the tournament.
    pub placing: Option<Placing>,
}

/// How someone did in the tournament.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Placing {
    Rank(usize),
    Unfinished,
    Disqualified,
    CannotPlay,
}

impl Graded {
    /// With nothing of the instructor's yet.
    pub fn new(name: &str, submission: &Submission, verdict: Verdict) -> Graded {
        let remarks = submission.sources.iter().flat_map(Sources::remarks).map(|remark| remark.message.clone());
        let graded = Graded::of(name, submission.student.clone(), verdict);
        Graded { program: submission.fingerprint(), remarks: remarks.collect(), ..graded }
    }

    /// For a submission that is not at hand.
    pub fn of(name: &str, student: Option<Student>, verdict: Verdict) -> Graded {
        Graded {
            name: name.into(),
            student,
            verdict,
            program: String::new(),
            remarks: Vec::new(),
            adjustment: None,
            comment: String::new(),
            has_other_settings: false,
            has_later_program: false,
            placing: None,
        }
    }

    /// The student's name, or else the file's path.
    pub fn label(&self) -> &str {
        if self.student.is_some() { &self.name } else { &self.verdict.file }
    }

    /// There is none if the checker itself failed.
    pub fn score(&self) -> Option<f64> {
        self.verdict.our_failure.is_none().then(|| self.verdict.score())
    }

    /// The score with the instructor's adjustment. Where the score is in doubt, there is none without that.
    pub fn total(&self) -> Option<f64> {
        let adjustment = self.adjustment.or(self.verdict.doubt().is_none().then_some(0.0))?;
        Some(total([self.score()?, adjustment].into_iter()))
    }

    /// Whether it can go back to the student.
    pub fn is_final(&self) -> bool {
        self.total().is_some() && self.outdated().is_none()
    }

    /// Why it no longer holds, if it does not.
    pub fn outdated(&self) -> Option<&'static str> {
        match (self.has_later_program, self.has_other_settings) {
            (true, _) => Some("graded on an earlier program"),
            (_, true) => Some("graded under other settings"),
            _ => None,
        }
    }

    /// Why nothing was checked, if nothing was.
    pub fn obstacle(&self) -> Option<String> {
        if let Some(why) = &self.verdict.our_failure {
            return Some(format!("the checker failed: {why}"));
        }
        let error = self.verdict.findings.iter().find(|finding| finding.severity == Severity::Error)?;
        self.verdict.prefix.is_none().then(|| error.summary.clone())
    }

    /// Whether there is a program, and some of its points are unchecked for a fault of its own.
    pub fn has_unchecked_points(&self) -> bool {
        let unchecked = self.verdict.grades.iter().filter(|grade| grade.status == Status::Unchecked);
        self.verdict.prefix.is_some() && total(unchecked.map(|grade| grade.possible)) > self.verdict.awaited_points()
    }
}

/// Each group of two or more whose programs are the same but for names and layout.
pub fn same_programs(class: &[Graded]) -> Vec<Vec<&Graded>> {
    let mut groups: IndexMap<&str, Vec<&Graded>> = IndexMap::new();
    for graded in class {
        if let Some(likeness) = &graded.verdict.likeness {
            groups.entry(likeness).or_default().push(graded);
        }
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}
