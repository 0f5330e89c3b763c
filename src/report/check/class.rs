//! A class's verdicts as text. It has colours, for the writer to strip if they are not wanted.

use std::io::{self, Write};

use comfy_table::{Table, presets};

use super::graded::same_programs;
use super::{Graded, text};
use crate::check::{Rule, Severity, Status, listed};
use crate::submission::Student;
use crate::terminal::printable;

/// One verdict in full, under its student's name.
pub fn write_one(out: &mut impl Write, graded: &Graded) -> io::Result<()> {
    if let Some(Student { name, id, late, .. }) = &graded.student {
        let id = if name.ends_with(id) { String::new() } else { format!(" ({id})") };
        writeln!(out, "{}{}", printable(&format!("{name}{id}")), if *late { ", late" } else { "" })?;
    }
    text::write_verdict(out, &graded.verdict)
}

/// One verdict in a line.
pub fn brief(graded: &Graded) -> String {
    let points = || format!("{} of {} points", graded.verdict.score(), graded.verdict.possible());
    format!("{}: {}", graded.label(), graded.obstacle().unwrap_or_else(points))
}

/// A row for each verdict.
pub fn summary(class: &[Graded]) -> String {
    let who = if class.iter().any(|graded| graded.student.is_some()) { "Student" } else { "File" };
    let row = |graded: &Graded| {
        let verdict = &graded.verdict;
        let late = if graded.student.as_ref().is_some_and(|student| student.late) { " (late)" } else { "" };
        let score = graded.score().map(|score| score.to_string());
        let failed = match (&score, &verdict.prefix) {
            (None, _) => "(not checked)".into(),
            (_, None) => Rule::Load.to_string(),
            _ => text::items(verdict, Status::Failed),
        };
        let start = [graded.label() + late, verdict.prefix.clone().unwrap_or_default(), score.unwrap_or_default()];
        let counts = Severity::ALL.map(|severity| verdict.count(severity).to_string());
        start.into_iter().chain(counts).chain([failed]).collect()
    };
    table(&[who, "Prefix", "Score", "Errors", "Warnings", "Unchecked", "Failed"], class.iter().map(row))
}

/// A line for each group of programs that are the same.
pub fn copies(class: &[Graded]) -> Vec<String> {
    let line = |group: Vec<&Graded>| {
        let names = listed(&Vec::from_iter(group.into_iter().map(Graded::label)));
        format!("The same program but for names and layout: {names}")
    };
    same_programs(class).into_iter().map(line).collect()
}

pub(super) fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings).add_rows(rows);
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}
