//! Results as CSV.

use super::results::Results;
use crate::submission::Student;
use crate::terminal::printable_lines;
use crate::tournament::{Standing, Tournament};

/// Times are left out, so that the same games give the same file.
pub fn standings(tournament: &Tournament) -> String {
    let headings = "rank name points wins draws losses forfeits forfeits_received file student_name id late";
    let row = |standing: &Standing| {
        let competitor = &tournament.field.competitors[standing.competitor];
        let entrant = competitor.program().map(|program| &program.entrant);
        let counts = [standing.wins, standing.draws, standing.losses, standing.forfeits, standing.forfeits_received];
        let mut row = vec![standing.rank.to_string(), competitor.name.clone(), format!("{:.1}", standing.points())];
        row.extend(counts.map(|count| count.to_string()));
        row.push(entrant.map(|entrant| entrant.path.display().to_string()).unwrap_or_default());
        row.extend(student_cells(entrant.and_then(|entrant| entrant.student.as_ref())));
        row
    };
    csv(&headings.split(' ').collect::<Vec<_>>(), Results::of(tournament).standings.iter().map(row))
}

/// Who is who in the tournament's anonymous results.
pub fn aliases(tournament: &Tournament) -> String {
    csv(&["alias", "name"], tournament.aliases().into_iter().map(|(alias, name)| vec![alias, name.into()]))
}

/// No cell is taken for a formula.
pub(super) fn csv(headings: &[impl AsRef<[u8]>], rows: impl Iterator<Item = Vec<String>>) -> String {
    let as_text = |cell: &String| {
        let cell = printable_lines(cell);
        let is_negative = cell.starts_with('-') && cell.parse().is_ok_and(f64::is_finite);
        if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative { format!("'{cell}") } else { cell }
    };
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(&mut bytes);
    writer.write_record(headings).expect("writing to memory succeeds");
    for row in rows {
        writer.write_record(row.iter().map(as_text)).expect("writing to memory succeeds");
    }
    drop(writer);
    String::from_utf8(bytes).expect("every cell is text")
}

/// A student's name and id, and whether they were late. They are blank for a file that entered by itself.
pub(super) fn student_cells(student: Option<&Student>) -> [String; 3] {
    match student {
        Some(student) => [student.name.clone(), student.id.clone(), student.late.to_string()],
        None => Default::default(),
    }
}
