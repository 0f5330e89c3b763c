use std::io;

use super::Results;
use crate::submission::Student;
use crate::terminal::printable;
use crate::tournament::Tournament;

/// The standings as CSV. Times are left out, so that the same games give the same file.
pub(super) fn standings(results: &Results) -> io::Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record([
        "rank",
        "name",
        "points",
        "wins",
        "draws",
        "losses",
        "forfeits",
        "forfeits_received",
        "file",
        "student_name",
        "id",
        "late",
    ])?;
    for row in &results.standings {
        let name = text_cell(results.name(row));
        let program = results.tournament.field.competitors[row.competitor].program();
        let file = program.map(|program| text_cell(&program.entrant.path.to_string_lossy()));
        sheet.serialize((
            row.rank,
            name,
            row.points(),
            row.wins,
            row.draws,
            row.losses,
            row.forfeits,
            row.forfeits_received,
            file,
            student_cells(program.and_then(|program| program.entrant.student.as_ref())),
        ))?;
    }
    sheet.into_inner().map_err(|error| error.into_error())
}

/// Who is who in the tournament's anonymous results, as CSV.
pub fn aliases(tournament: &Tournament) -> io::Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record(["alias", "name"])?;
    tournament.aliases().into_iter().try_for_each(|(alias, name)| sheet.write_record([alias, text_cell(name)]))?;
    sheet.into_inner().map_err(|error| error.into_error())
}

/// Text that a spreadsheet will not take for a formula.
pub fn text_cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// A student's name and id, and whether they were late. They are blank for a file that entered by itself.
pub fn student_cells(student: Option<&Student>) -> [String; 3] {
    student.map_or(Default::default(), |student| {
        [text_cell(&student.name), text_cell(&student.id), student.late.to_string()]
    })
}
