use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::check::{Severity, Status, Verdict};
use crate::submission::{Bundle, Student, Submission};
use crate::terminal::printable;

/// A verdict, with whose it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graded {
    /// The student's, or that of a file that entered by itself.
    pub name: String,
    pub student: Option<Student>,
    pub verdict: Verdict,
    /// See [`Bundle::likeness`].
    likeness: Option<String>,
}

impl Graded {
    pub fn new(name: &str, submission: &Submission, verdict: Verdict) -> Graded {
        let likeness = submission.bundle.as_ref().ok().and_then(Bundle::likeness);
        Graded { name: name.into(), student: submission.student.clone(), verdict, likeness }
    }

    /// The student's name, or else the file's path. It is safe on a terminal.
    pub fn label(&self) -> String {
        if self.student.is_some() { printable(&self.name) } else { self.verdict.file.clone() }
    }

    /// There is none if the checker itself failed.
    pub fn score(&self) -> Option<f64> {
        self.verdict.our_failure.is_none().then(|| self.verdict.score())
    }

    /// Why nothing was checked, if nothing was.
    pub fn obstacle(&self) -> Option<String> {
        let Verdict { our_failure, prefix, findings, .. } = &self.verdict;
        let error = findings.iter().find(|finding| prefix.is_none() && finding.severity == Severity::Error);
        our_failure
            .as_ref()
            .map(|why| format!("the checker failed: {why}"))
            .or(error.map(|error| error.summary.clone()))
    }

    /// Whether there is a program, and some of its points are neither earned nor lost.
    pub fn has_unchecked_points(&self) -> bool {
        self.verdict.prefix.is_some() && self.verdict.grades.iter().any(|grade| grade.status == Status::Unchecked)
    }

    /// Keeps only what a table of the class needs, so that a large class takes little memory.
    pub fn without_evidence(mut self) -> Graded {
        self.verdict.findings.iter_mut().for_each(|finding| finding.details = Vec::new());
        self
    }
}

/// Each group of two or more whose programs are the same but for names and layout.
pub(super) fn same_programs(class: &[Graded]) -> Vec<Vec<&Graded>> {
    let mut groups: IndexMap<&str, Vec<&Graded>> = IndexMap::new();
    for (likeness, graded) in class.iter().filter_map(|graded| Some((graded.likeness.as_ref()?, graded))) {
        groups.entry(likeness).or_default().push(graded);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}
