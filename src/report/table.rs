//! Columns for a terminal.

use std::ops::Range;

use comfy_table::{CellAlignment, Table, presets};

use crate::terminal::printable;

/// The columns in `words` are set flush left, and the others flush right.
pub fn table(headings: &[impl ToString], rows: impl Iterator<Item = Vec<String>>, words: Range<usize>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings.iter().map(ToString::to_string));
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    let gap = if headings.len() > 12 { 1 } else { 2 };
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, gap));
        column.set_cell_alignment(if words.contains(&index) { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt()
}
