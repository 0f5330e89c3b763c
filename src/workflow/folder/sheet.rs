//! `grades.csv`, in which the instructor types adjustments and comments.

use crate::check::Graded;
use crate::report::check::sheet;
use crate::submission::folded;
use crate::syntax::decode_text;
use crate::workflow::csv_file::{CsvFile, NotText, Row, is_garbled, is_same_heading, number, plain_id};
use crate::workflow::overview::notes;

pub const GRADES: &str = "grades.csv";

const ADJUSTMENT: &str = "adjustment";
const COMMENT: &str = "comment";
/// The columns that say whose a row is.
const KEYS: [&str; 3] = ["name", "id", "file"];
const ADJUSTMENT_LIMIT: f64 = 1e6;
const BYTE_LIMIT: usize = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("it is over the limit of {} MB", BYTE_LIMIT >> 20)]
    TooLarge,
    #[error("{0}; save it as CSV")]
    NotText(#[from] NotText),
    #[error("it has no heading `name` or `id`; put its headings back, or delete it to have it written afresh")]
    NoHeadings,
    #[error("it has two columns called `{0}`; delete one")]
    RepeatedColumn(&'static str),
    #[error("on line {0}, {1}")]
    Adjustment(u64, BadAdjustment),
    #[error("line {0} does not fit exactly one student; its name, id and file must stay together")]
    Ambiguous(u64),
    #[error("line {0} has an adjustment or a comment for someone who has not been graded here; delete that line")]
    Stranger(u64),
    #[error("lines {0} and {1} are for the same student, and differ; delete one")]
    RepeatedRow(u64, u64),
}

#[derive(Debug, thiserror::Error)]
#[error("the adjustment `{0}` is no number of points, such as 5 or -2.5")]
pub struct BadAdjustment(String);

pub fn adjustment(text: &str) -> Result<Option<f64>, BadAdjustment> {
    // A spreadsheet shows nothing as a dash.
    if matches!(text.trim(), "" | "-" | "–") {
        return Ok(None);
    }
    let points = number(text).filter(|points| points.abs() <= ADJUSTMENT_LIMIT);
    points.map(Some).ok_or_else(|| BadAdjustment(text.into()))
}

/// Without the BOM, Excel reads a file in the computer's own code page.
pub fn text(class: &[Graded]) -> String {
    format!("\u{feff}{}", sheet::for_instructor(class, &notes(class)))
}

pub fn read(bytes: &[u8]) -> Result<CsvFile, SheetError> {
    if bytes.len() > BYTE_LIMIT {
        return Err(SheetError::TooLarge);
    }
    let is_key = |heading: &str| KEYS.iter().any(|key| is_same_heading(heading, key));
    // The whole text says more about its encoding than one cell does.
    let file = CsvFile::read(decode_text(bytes).as_bytes(), is_key)?;
    if file.headings.iter().any(|heading| is_key(heading)) { Ok(file) } else { Err(SheetError::NoHeadings) }
}

/// Whether a file is a grade sheet, as opposed to a site's gradebook.
pub fn is_ours(bytes: &[u8]) -> bool {
    read(bytes).is_ok_and(|file| ["score", "possible"].iter().all(|heading| file.column(heading).is_some()))
}

/// Takes the adjustments and comments of a sheet that was written for this class. Tells whether it has other edits too.
pub fn absorb(sheet: &CsvFile, class: &mut [Graded]) -> Result<bool, SheetError> {
    for heading in [ADJUSTMENT, COMMENT] {
        if sheet.headings.iter().filter(|own| is_same_heading(own, heading)).count() > 1 {
            return Err(SheetError::RepeatedColumn(heading));
        }
    }
    let ours = read(text(class).as_bytes())?;
    let our_columns: Vec<Option<usize>> = sheet.headings.iter().map(|heading| ours.column(heading)).collect();
    let [adjustments, comments] = [ADJUSTMENT, COMMENT].map(|heading| sheet.column(heading));
    let mut earlier: Vec<Option<&Row>> = vec![None; class.len()];
    let mut has_other_edits = sheet.has_title;
    let keys = Keys::of(sheet, &ours);
    for row in &sheet.rows {
        let typed = |row: &Row| [adjustments, comments].map(|column| column.map(|column| row.cell(column).to_owned()));
        let Some(index) = keys.owner(row)? else {
            let has_id =
                ["id", "file"].iter().any(|key| sheet.column(key).is_some_and(|key| !row.cell(key).is_empty()));
            if has_id && typed(row).iter().flatten().any(|cell| !cell.is_empty()) {
                return Err(SheetError::Stranger(row.line));
            }
            has_other_edits = true;
            continue;
        };
        if let Some(first) = earlier[index].replace(row).filter(|first| typed(first) != typed(row)) {
            return Err(SheetError::RepeatedRow(first.line, row.line));
        }
        for column in 0..row.cells.len().max(our_columns.len()) {
            let cell = row.cell(column);
            let written = our_columns.get(column).copied().flatten().map_or("", |own| ours.rows[index].cell(own));
            if Some(column) == adjustments {
                class[index].adjustment = adjustment(cell).map_err(|why| SheetError::Adjustment(row.line, why))?;
            } else if Some(column) != comments {
                has_other_edits |= !is_resaved(cell, written);
            } else if !is_garbled(unguarded(cell), unguarded(written)) {
                class[index].comment = unguarded(cell).into();
            }
        }
    }
    Ok(has_other_edits)
}

/// The cells of the sheet's [`KEYS`], as we wrote them.
struct Keys(Vec<(usize, Vec<String>)>);

impl Keys {
    fn of(sheet: &CsvFile, ours: &CsvFile) -> Keys {
        let cells = |heading: &str| {
            let own = ours.column(heading)?;
            Some((sheet.column(heading)?, ours.rows.iter().map(|row| Keys::plain(row.cell(own))).collect()))
        };
        Keys(KEYS.into_iter().filter_map(cells).collect())
    }

    fn plain(cell: &str) -> String {
        folded(&plain_id(cell))
    }

    /// A spreadsheet may spoil a name or a long id. The cells that still fit someone must all fit the same.
    fn owner(&self, row: &Row) -> Result<Option<usize>, SheetError> {
        let mut owners: Option<Vec<usize>> = None;
        for (column, written) in &self.0 {
            let cell = Keys::plain(row.cell(*column));
            let mut fitting: Vec<usize> = (0..written.len()).filter(|&index| written[index] == cell).collect();
            if !cell.is_empty() && !fitting.is_empty() {
                fitting.retain(|index| owners.as_ref().is_none_or(|owners| owners.contains(index)));
                owners = Some(fitting);
            }
        }
        match owners.as_deref() {
            None => Ok(None),
            Some(&[index]) => Ok(Some(index)),
            Some(_) => Err(SheetError::Ambiguous(row.line)),
        }
    }
}

/// Whether a cell is what we wrote, but for what a spreadsheet does to it unasked.
fn is_resaved(cell: &str, written: &str) -> bool {
    let [cell, written] = [cell, written].map(unguarded);
    // A long id becomes something like 2.02E+11.
    let is_same_number =
        number(cell).zip(number(written)).is_some_and(|(now, then)| now == then || cell.contains("E+"));
    cell.eq_ignore_ascii_case(written) || is_garbled(cell, written) || is_same_number
}

/// A cell without the apostrophe that keeps it from being taken for a formula.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}
