//! Fills one column of a course site's gradebook. Every other byte of the file stays as it was.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use super::Graded;
use crate::check::listed;
use crate::submission::Site;
use crate::syntax::decode_line;
use crate::terminal::printable;

pub const BYTE_LIMIT: usize = 32 << 20;
/// How many rows may stand above the headings.
const TITLE_ROWS: usize = 20;

/// The columns that each site's ids are in.
const SITE_COLUMNS: [(Site, &str); 3] =
    [(Site::Canvas, "ID"), (Site::Moodle, "Identifier"), (Site::Blackboard, "Username")];
/// Where an id from Gradescope, or the name of a folder or file, is looked for.
const OTHER_COLUMNS: [&str; 9] =
    ["SIS User ID", "SIS Login ID", "SID", "Student ID", "ID number", "Username", "Email", "Email address", "ID"];
const NAME_COLUMNS: [&str; 5] = ["Student", "Name", "Full name", "First name", "Last name"];

pub struct Gradebook {
    /// The file's bytes, unless it is in UTF-16. Then they are its text as UTF-8.
    bytes: Vec<u8>,
    utf16: Option<&'static Encoding>,
    delimiter: u8,
    headings: Vec<String>,
    rows: Vec<Row>,
    /// The one to fill.
    column: usize,
}

struct Row {
    /// Its offset in the bytes.
    start: usize,
    cells: Vec<String>,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    /// How many rows got a grade.
    pub grades: usize,
    /// Who did not match, and what else to look at before the upload. Each is a line that is safe on a terminal.
    pub remarks: Vec<String>,
}

impl Gradebook {
    /// `column` is a heading. What the site adds to an assignment's name, such as ` (1234)`, may be left out.
    pub fn read(bytes: &[u8], column: &str) -> Result<Gradebook, String> {
        if bytes.len() > BYTE_LIMIT {
            return Err(format!("it is over the limit of {} MB", BYTE_LIMIT >> 20));
        }
        let utf16 = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
        let bytes = utf16.map_or(bytes.into(), |utf16| utf16.decode_without_bom_handling(bytes).0.as_bytes().to_vec());
        if bytes.contains(&0) {
            return Err("it is not CSV text; export it from the site as CSV".into());
        }
        let is_id = |cell: &String| OTHER_COLUMNS.iter().chain(&["Identifier"]).any(|known| is_same(cell, known));
        let with_headings = |delimiter: u8| {
            let above = rows(&bytes, delimiter).take(TITLE_ROWS).position(|row| row.cells.iter().any(is_id))?;
            let mut rows = rows(&bytes, delimiter).skip(above);
            Some((delimiter, rows.next()?.cells, Vec::from_iter(rows)))
        };
        let table =
            [b',', b';', b'\t'].into_iter().filter_map(with_headings).max_by_key(|(_, headings, _)| headings.len());
        let (delimiter, headings, rows) =
            table.ok_or("it has no column that identifies students, such as ID, Identifier or Username")?;
        let column = column_named(&headings, column)?;
        if is_id(&headings[column]) || NAME_COLUMNS.iter().any(|known| is_same(&headings[column], known)) {
            return Err(format!("its column {} says who a student is, and is not for grades", headings[column]));
        }
        Ok(Gradebook { bytes, utf16, delimiter, headings, rows, column })
    }

    pub fn fill(&self, class: &[Graded]) -> Filled {
        let (owners, mut matched) = (self.owners(class), vec![false; class.len()]);
        let (mut grades, mut absent, mut contested, mut replaced) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let has_decimal_comma = self.has_decimal_comma();
        for (row, owners) in self.rows.iter().zip(owners) {
            owners.iter().for_each(|&owner| matched[owner] = true);
            match Vec::from_iter(owners)[..] {
                [] => absent.extend(self.student_in(row)),
                [owner] if let Some(score) = class[owner].score() => {
                    let before = row.cell(self.column);
                    if !before.is_empty() && before.replace(',', ".").parse() != Ok(score) {
                        replaced.push(format!("{} had {before}", class[owner].label()));
                    }
                    grades.push((row, score.to_string().replace('.', if has_decimal_comma { "," } else { "." })));
                }
                [_] => {}
                _ => contested.extend(self.student_in(row)),
            }
        }
        let those = |fits: &dyn Fn(&Graded, bool) -> bool| {
            Vec::from_iter(
                class.iter().zip(&matched).filter(|&(one, &found)| fits(one, found)).map(|(one, _)| one.label()),
            )
        };
        let lists = [
            ("Not in the gradebook", those(&|_, found| !found)),
            ("Left as they were, with no submission", absent),
            ("Left as they were, with several submissions", contested),
            ("Left as they were, since the checker failed", those(&|one, found| found && one.score().is_none())),
            (
                "Given 0, with no program to check",
                those(&|one, found| found && one.score().and(one.obstacle()).is_some()),
            ),
            ("Given 0 for points that could not be checked", those(&|one, found| found && one.has_unchecked_points())),
            ("Replaced", replaced),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let remarks =
            lists.map(|(heading, names)| format!("{heading}: {}", names.join("; "))).chain(self.other_total(class));
        Filled {
            bytes: self.with(&grades),
            grades: grades.len(),
            remarks: remarks.map(|line| printable(&line)).collect(),
        }
    }

    /// For each row, who in the class it could be.
    fn owners(&self, class: &[Graded]) -> Vec<BTreeSet<usize>> {
        let mut by_id: HashMap<(usize, String), Vec<usize>> = HashMap::new();
        // Canvas's own ID could equal another student's number from elsewhere, so it is the last resort.
        let others = Vec::from_iter(OTHER_COLUMNS.iter().filter_map(|heading| self.position(heading)));
        let others = &others[..others.len() - usize::from(others.len() > 1 && self.position("ID").is_some())];
        for (index, graded) in class.iter().enumerate() {
            let site = graded.student.as_ref().and_then(|student| student.site);
            let columns = match SITE_COLUMNS.iter().find(|&&(known, _)| Some(known) == site) {
                Some((_, heading)) => Vec::from_iter(self.position(heading)),
                None => others.into(),
            };
            let ids =
                graded.student.as_ref().map_or(vec![&graded.name], |one| one.aliases.iter().chain([&one.id]).collect());
            for (&column, id) in columns.iter().flat_map(|column| ids.iter().map(move |id| (column, id))) {
                by_id.entry((column, plain_id(id))).or_default().push(index);
            }
        }
        let moodle = self.position("Identifier");
        let owners = |row: &Row| {
            let ids = row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).map(|(column, cell)| {
                // Moodle writes `Participant 123`, in the site's language.
                (
                    column,
                    plain_id(if Some(column) == moodle {
                        cell.trim_start_matches(|c: char| !c.is_ascii_digit())
                    } else {
                        cell
                    }),
                )
            });
            ids.filter_map(|id| by_id.get(&id)).flatten().copied().collect()
        };
        self.rows.iter().map(owners).collect()
    }

    fn position(&self, heading: &str) -> Option<usize> {
        self.headings.iter().position(|own| is_same(own, heading))
    }

    /// Whom a row stands for. One without an id, such as Canvas's `Points Possible`, stands for nobody.
    fn student_in(&self, row: &Row) -> Option<String> {
        let cell = |heading: &str| Some(row.cell(self.position(heading)?)).filter(|cell| !cell.is_empty());
        let id = SITE_COLUMNS.iter().map(|&(_, heading)| heading).chain(OTHER_COLUMNS).find_map(cell)?;
        let name = Vec::from_iter(NAME_COLUMNS.into_iter().filter_map(cell)).join(" ");
        Some(if name.is_empty() { id.into() } else { format!("{name} ({id})") })
    }

    fn has_decimal_comma(&self) -> bool {
        let has_one = |cell: &String| {
            cell.split_once(',').is_some_and(|(whole, part)| {
                whole.parse::<u32>().is_ok() && part.len() <= 2 && part.parse::<u8>().is_ok()
            })
        };
        self.rows.iter().flat_map(|row| &row.cells).any(has_one)
    }

    /// A warning, if the site has the assignment out of other points than the checker has.
    fn other_total(&self, class: &[Graded]) -> Option<String> {
        let canvas =
            self.rows.iter().find(|row| is_same(row.cell(0), "Points Possible")).map(|row| row.cell(self.column));
        let moodle = || Some(self.rows.first()?.cell(self.position("Maximum Grade")?));
        let blackboard =
            || self.headings[self.column].split_once("Pts:")?.1.split([' ', ']']).find(|word| !word.is_empty());
        let theirs: f64 = canvas.or_else(moodle).or_else(blackboard)?.replace(',', ".").parse().ok()?;
        let ours = class.first()?.verdict.possible();
        (theirs != ours).then(|| format!("The column is out of {theirs} points, and these grades are out of {ours}"))
    }

    /// The file with these texts in the column.
    fn with(&self, grades: &[(&Row, String)]) -> Vec<u8> {
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for (row, grade) in grades {
            let (cell, missing) = self.cell_range(row);
            bytes.extend(&self.bytes[copied..cell.start]);
            bytes.extend(vec![self.delimiter; missing]);
            let is_quoted = self.bytes[cell.clone()].starts_with(b"\"") || grade.as_bytes().contains(&self.delimiter);
            bytes.extend(if is_quoted { format!("\"{grade}\"") } else { grade.clone() }.into_bytes());
            copied = cell.end;
        }
        bytes.extend(&self.bytes[copied..]);
        let Some(encoding) = self.utf16 else { return bytes };
        let order = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        String::from_utf8_lossy(&bytes).encode_utf16().flat_map(order).collect()
    }

    /// The bytes of a row's grade, and how many delimiters must come first if the row ends before that column.
    fn cell_range(&self, row: &Row) -> (Range<usize>, usize) {
        let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
        let mut start = row.start + self.bytes[row.start..].iter().take_while(|byte| is_break(byte)).count();
        for to_go in (0..=self.column).rev() {
            let (has_quotes, mut in_quotes) = (self.bytes.get(start) == Some(&b'"'), false);
            let ends = |byte: &u8| {
                in_quotes ^= has_quotes && *byte == b'"';
                !in_quotes && (is_break(byte) || *byte == self.delimiter)
            };
            let end = self.bytes[start..].iter().position(ends).map_or(self.bytes.len(), |length| start + length);
            match self.bytes.get(end) {
                _ if to_go == 0 => return (start..end, 0),
                Some(&byte) if byte == self.delimiter => start = end + 1,
                _ => return (end..end, to_go),
            }
        }
        unreachable!("the last turn returns")
    }
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

fn rows(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
    reader.into_byte_records().flatten().map(|record| Row {
        start: record.position().map_or(0, |position| position.byte() as usize),
        cells: record.iter().map(|cell| decode_line(cell).trim().into()).collect(),
    })
}

fn is_same(heading: &str, wanted: &str) -> bool {
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
    words(heading) == words(wanted)
}

fn column_named(headings: &[String], name: &str) -> Result<usize, String> {
    let those = |fits: &dyn Fn(&str) -> bool| Vec::from_iter((0..headings.len()).filter(|&at| fits(&headings[at])));
    let mut found = those(&|heading| is_same(heading, name));
    if found.is_empty() {
        found = those(&|heading| heading.match_indices(['(', '[', '|']).any(|(at, _)| is_same(&heading[..at], name)));
    }
    let quoted =
        |columns: Vec<usize>| listed(&Vec::from_iter(columns.into_iter().map(|at| format!("`{}`", headings[at]))));
    match found[..] {
        [column] => Ok(column),
        [] => {
            Err(format!("it has no column `{name}`; its columns are {}", quoted(those(&|heading| !heading.is_empty()))))
        }
        _ => Err(format!("`{name}` could be any of its columns {}", quoted(found))),
    }
}

/// An id without what a spreadsheet changes: letter case, and the zeros around a number.
fn plain_id(id: &str) -> String {
    id.strip_suffix(".0").unwrap_or(id).parse::<u64>().map_or_else(|_| id.to_lowercase(), |number| number.to_string())
}
