//! What an instructor should know of a graded class as a whole.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::check::{Finding, Graded, Rule, Severity, listed, same_programs};
use crate::terminal::{counted, printable};

const FAULTS_SHOWN: usize = 8;

/// Lines for a terminal or the page.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Overview {
    /// The commonest first, each with who has it.
    pub faults: Vec<String>,
    /// Who needs a person's look, and why.
    pub concerns: Vec<String>,
}

impl Overview {
    pub fn of(class: &[Graded]) -> Overview {
        let noted = class.iter().zip(notes(class)).filter(|(_, note)| !note.is_empty());
        let concerns = noted.map(|(graded, note)| printable(&format!("{}: {note}", graded.label()))).collect();
        Overview { faults: commonest_faults(class), concerns }
    }
}

/// For each student, why their score may not be the whole story.
pub fn notes(class: &[Graded]) -> Vec<String> {
    let copies = same_programs(class);
    let note = |graded: &Graded| {
        let mut notes = Vec::new();
        notes
            .extend(graded.outdated().map(|why| format!("{why}; check again, with the same config and flags for all")));
        notes.extend(graded.obstacle());
        if let Some(doubt) = graded.verdict.doubt().filter(|_| graded.adjustment.is_none()) {
            notes.push(format!("{doubt}; there is no total until you type an adjustment, which may be 0"));
        }
        if graded.has_unchecked_points() {
            notes.push("some points could not be checked, and count as 0".into());
        }
        notes.extend(graded.verdict.near_score.as_ref().map(ToString::to_string));
        notes.extend(graded.remarks.iter().cloned());
        if let Some(group) = copies.iter().find(|group| group.iter().any(|one| one.name == graded.name)) {
            let other = group[usize::from(group[0].name == graded.name)].label();
            let more = if group.len() > 2 { format!(" and {} more", group.len() - 2) } else { String::new() };
            notes.push(format!("the same program as {other}{more}, but for names and layout"));
        }
        notes.join("; ")
    };
    class.iter().map(note).collect()
}

/// For a class without a sheet: a line for each program that is one edit from far more, and each group of the same.
pub fn class_remarks(class: &[Graded]) -> Vec<String> {
    let line = |group: Vec<&Graded>| {
        let names: Vec<_> = group.iter().map(|graded| printable(graded.label())).collect();
        format!("The same program but for names and layout: {}", listed(&names))
    };
    let near =
        |graded: &Graded| Some(printable(&format!("{} is {}", graded.label(), graded.verdict.near_score.as_ref()?)));
    class.iter().filter_map(near).chain(same_programs(class).into_iter().map(line)).collect()
}

/// Errors come before warnings, since only they cost points.
fn commonest_faults(class: &[Graded]) -> Vec<String> {
    let mut faults: IndexMap<(Severity, String), IndexSet<&str>> = IndexMap::new();
    for graded in class.iter().filter(|graded| graded.outdated().is_none() && graded.obstacle().is_none()) {
        for finding in graded.verdict.findings.iter().filter(|finding| finding.severity != Severity::Unchecked) {
            faults.entry((finding.severity, in_general(finding))).or_default().insert(graded.label());
        }
    }
    faults.sort_by_key(|(severity, _), students| (*severity, Reverse(students.len())));
    let line = |((severity, fault), students): ((Severity, String), IndexSet<&str>)| {
        let (count, names) = (counted(students.len(), "student"), Vec::from_iter(students).join(", "));
        let kind = if severity == Severity::Warning { " (a warning)" } else { "" };
        printable(&format!("{count}: {fault}{kind}. {names}"))
    };
    faults.into_iter().take(FAULTS_SHOWN).map(line).collect()
}

/// A finding without its program's own names. One about behaviour starts with the function's, and has details after a colon.
fn in_general(finding: &Finding) -> String {
    match (finding.rule, finding.function, finding.summary.split_once(' ')) {
        (Rule::Behaviour, Some(function), Some((_, complaint))) => {
            format!("{function} {}", complaint.split(": ").next().unwrap_or_default())
        }
        (Rule::Test | Rule::Game, ..) => finding.summary.clone(),
        (rule, ..) => format!("the program breaks the rule `{rule}`"),
    }
}
