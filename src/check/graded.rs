use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Severity, Status, Verdict};
use crate::submission::{Student, Submission};

/// A verdict, with whose it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graded {
    /// The student's, or that of a file that entered by itself.
    pub name: String,
    pub student: Option<Student>,
    pub verdict: Verdict,
}

impl Graded {
    pub fn new(name: &str, submission: &Submission, verdict: Verdict) -> Graded {
        Graded { name: name.into(), student: submission.student.clone(), verdict }
    }

    /// The student's name, or else the file's path.
    pub fn label(&self) -> &str {
        if self.student.is_some() { &self.name } else { &self.verdict.file }
    }

    /// There is none if the checker itself failed.
    pub fn score(&self) -> Option<f64> {
        self.verdict.our_failure.is_none().then(|| self.verdict.score())
    }

    /// Why nothing was checked, if nothing was.
    pub fn obstacle(&self) -> Option<String> {
        if let Some(why) = &self.verdict.our_failure {
            return Some(format!("the checker failed: {why}"));
        }
        let error = self.verdict.findings.iter().find(|finding| finding.severity == Severity::Error)?;
        self.verdict.prefix.is_none().then(|| error.summary.clone())
    }

    /// Whether there is a program, and some of its points are neither earned nor lost.
    pub fn has_unchecked_points(&self) -> bool {
        self.verdict.prefix.is_some() && self.verdict.grades.iter().any(|grade| grade.status == Status::Unchecked)
    }

    /// Keeps only what a table of the class needs, so that a large class takes little memory.
    pub fn without_evidence(mut self) -> Graded {
        for finding in &mut self.verdict.findings {
            finding.details = Vec::new();
        }
        self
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
