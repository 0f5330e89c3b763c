//! Someone else's CSV file, in which cells can be changed while every other byte stays as it was.

use std::cmp::Reverse;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::syntax::decode_text;

/// How many rows may stand above the headings.
const TITLE_ROWS: usize = 20;

pub struct CsvFile {
    /// The file's bytes, unless it is in UTF-16. Then they are its text as UTF-8, so that ASCII is one byte.
    bytes: Vec<u8>,
    utf16: Option<&'static Encoding>,
    delimiter: u8,
    /// Whether any row stands above the headings.
    pub has_title: bool,
    pub headings: Vec<String>,
    /// Those under the headings that are not empty.
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Its offset in the bytes.
    start: usize,
    pub line: u64,
    pub cells: Vec<String>,
}

/// A cell's new text.
pub struct Edit<'a> {
    pub row: &'a Row,
    pub column: usize,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
#[error("it is not CSV text")]
pub struct NotText;

impl CsvFile {
    /// The headings are the first row that has a known one, or else the fullest. That also shows the delimiter.
    pub fn read(bytes: &[u8], is_known_heading: impl Fn(&str) -> bool) -> Result<CsvFile, NotText> {
        let utf16 = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
        let bytes = utf16.map_or(bytes.into(), |utf16| utf16.decode_without_bom_handling(bytes).0.as_bytes().to_vec());
        if bytes.contains(&0) {
            return Err(NotText);
        }
        let mut candidates = Vec::new();
        for delimiter in *b"|\t;," {
            for (above, Row { cells, .. }) in rows(&bytes, delimiter).take(TITLE_ROWS).enumerate() {
                let is_known = cells.iter().any(|cell| is_known_heading(cell));
                let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
                candidates.push((is_known, filled, Reverse(above), delimiter));
            }
        }
        let (_, _, Reverse(above), delimiter) = candidates.into_iter().max().unwrap_or_default();
        let mut rows = rows(&bytes, delimiter).skip(above);
        let headings = rows.next().map(|row| row.cells).unwrap_or_default();
        let rows = rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).collect();
        Ok(CsvFile { bytes, utf16, delimiter, has_title: above > 0, headings, rows })
    }

    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings.iter().position(|own| is_same_heading(own, heading))
    }

    /// Whether any character can be written into it.
    pub fn is_unicode(&self) -> bool {
        str::from_utf8(&self.bytes).is_ok()
    }

    pub fn has_decimal_comma(&self) -> bool {
        let mut halves = self.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.split_once(','));
        halves.any(|(whole, part)| whole.parse::<u32>().is_ok() && part.len() <= 2 && part.parse::<u8>().is_ok())
    }

    /// The file with these cells changed. They come in the order in which they stand.
    pub fn with(&self, edits: &[Edit]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let (mut copied, mut added) = (0, 0);
        for Edit { row, column, text } in edits {
            let (cell, missing) = self.cell_range(row, *column);
            // An earlier edit in a short row has added some of its delimiters.
            let to_add = if cell.start == copied { missing - added } else { missing };
            bytes.extend(&self.bytes[copied..cell.start]);
            bytes.extend(vec![self.delimiter; to_add]);
            let is_quoted = self.bytes[cell.clone()].starts_with(b"\"") || text.contains(['"', self.delimiter.into()]);
            bytes.extend(if is_quoted { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.clone() }.bytes());
            (copied, added) = (cell.end, missing);
        }
        bytes.extend(&self.bytes[copied..]);
        let Some(encoding) = self.utf16 else { return bytes };
        let order = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        String::from_utf8_lossy(&bytes).encode_utf16().flat_map(order).collect()
    }

    /// The bytes of a cell, and how many delimiters must come first if the row ends before that column.
    fn cell_range(&self, row: &Row, column: usize) -> (Range<usize>, usize) {
        let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
        let mut start = row.start + self.bytes[row.start..].iter().take_while(|byte| is_break(byte)).count();
        let mut end = start;
        let mut columns_to_go = column;
        let mut in_quotes = false;
        while let Some(byte) = self.bytes.get(end) {
            in_quotes ^= *byte == b'"' && self.bytes[start] == b'"';
            if !in_quotes && (is_break(byte) || *byte == self.delimiter) {
                if is_break(byte) || columns_to_go == 0 {
                    break;
                }
                columns_to_go -= 1;
                start = end + 1;
            }
            end += 1;
        }
        (if columns_to_go == 0 { start..end } else { end..end }, columns_to_go)
    }
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

fn rows(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
    reader.into_byte_records().flatten().map(|record| Row {
        start: record.position().map_or(0, |position| position.byte() as usize),
        line: record.position().map_or(0, csv::Position::line),
        cells: record.iter().map(|cell| decode_text(cell).trim().into()).collect(),
    })
}

pub fn is_same_heading(heading: &str, wanted: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|letter: char| letter.is_whitespace() || letter == '_', "");
    letters(heading) == letters(wanted)
}

/// An id without what spreadsheets and sites change: letter case, the zeros around a number, and a mark before it.
pub fn plain_id(id: &str) -> String {
    let id = id.trim_start_matches(['#', '\'']);
    match id.strip_suffix(".0").unwrap_or(id).parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) => id.to_lowercase(),
    }
}

/// A number as people and spreadsheets write it. Its last point or comma is the decimal sign.
pub fn number(cell: &str) -> Option<f64> {
    let text =
        cell.replace(['−', '–'], "-").replace(|character: char| character.is_whitespace() || character == '\'', "");
    // Accountants put a negative number in brackets.
    let text = if let Some(within) = text.strip_prefix('(') { format!("-{}", within.strip_suffix(')')?) } else { text };
    let grouping = if text.rfind(',') > text.rfind('.') { '.' } else { ',' };
    text.replace(grouping, "").replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether a cell is this text, as a spreadsheet saves it in a code page that lacks some of its letters.
pub fn is_garbled(cell: &str, text: &str) -> bool {
    let fits = |(saved, letter): (char, char)| saved == letter || !letter.is_ascii() && (saved == '?' || saved == '_');
    cell.chars().count() == text.chars().count() && cell.chars().zip(text.chars()).all(fits)
}
