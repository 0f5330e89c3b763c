//! Someone else's CSV file, in which cells can be changed while every other byte stays as it was.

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
    pub headings: Vec<String>,
    /// Those under the headings.
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Its offset in the bytes.
    start: usize,
    cells: Vec<String>,
}

pub enum CsvError {
    NotText,
    NoHeadings,
}

impl CsvFile {
    /// The headings are the first row that has a known one. That also shows the delimiter.
    pub fn read(bytes: &[u8], is_known_heading: impl Fn(&str) -> bool) -> Result<CsvFile, CsvError> {
        let utf16 = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
        let bytes = utf16.map_or(bytes.into(), |utf16| utf16.decode_without_bom_handling(bytes).0.as_bytes().to_vec());
        if bytes.contains(&0) {
            return Err(CsvError::NotText);
        }
        let has_headings = |row: Row| row.cells.iter().any(|cell| is_known_heading(cell));
        let split_by = |delimiter: u8| {
            let above = rows(&bytes, delimiter).take(TITLE_ROWS).position(has_headings)?;
            let mut rows = rows(&bytes, delimiter).skip(above);
            Some((delimiter, rows.next()?.cells, rows.collect()))
        };
        let widest = [b',', b';', b'\t'].into_iter().filter_map(split_by).max_by_key(|(_, headings, _)| headings.len());
        let (delimiter, headings, rows) = widest.ok_or(CsvError::NoHeadings)?;
        Ok(CsvFile { bytes, utf16, delimiter, headings, rows })
    }

    pub fn has_decimal_comma(&self) -> bool {
        let mut halves = self.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.split_once(','));
        halves.any(|(whole, part)| whole.parse::<u32>().is_ok() && part.len() <= 2 && part.parse::<u8>().is_ok())
    }

    /// The file with these texts in a column.
    pub fn with(&self, column: usize, texts: &[(&Row, String)]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut copied = 0;
        for (row, text) in texts {
            let (cell, missing) = self.cell_range(row, column);
            bytes.extend(&self.bytes[copied..cell.start]);
            bytes.extend(vec![self.delimiter; missing]);
            let is_quoted = self.bytes[cell.clone()].starts_with(b"\"") || text.as_bytes().contains(&self.delimiter);
            bytes.extend(if is_quoted { format!("\"{text}\"") } else { text.clone() }.into_bytes());
            copied = cell.end;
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
        cells: record.iter().map(|cell| decode_text(cell).trim().into()).collect(),
    })
}
