//! A winning strategy: a move for each position in which neither a block nor a forcing sequence is due.
//!
//! The stored form is the line `qubic book 1`, then 17 bytes a position, in ascending order: the winner's cells and
//! the loser's, each as 64 bits with the high byte first, and the index of the cell to play. Positions are in canonical
//! orientation.

use super::cell_set::CellSet;
use super::symmetry::canonical;

/// The first player's book, which `qubic prove --threads 1 --out` wrote.
pub const EMBEDDED: &[u8] = include_bytes!("book.bin");

const HEADER: &[u8] = b"qubic book 1\n";
const RECORD: usize = 17;

/// A book in its stored form, which is searched in place.
#[derive(Clone, Copy, Default)]
pub struct Book<'a> {
    records: &'a [[u8; RECORD]],
}

impl<'a> Book<'a> {
    pub fn embedded() -> Book<'static> {
        Book::read(EMBEDDED).expect("a test verifies the embedded book")
    }

    /// The book that these bytes hold, if they are in this version's format.
    pub fn read(bytes: &'a [u8]) -> Option<Book<'a>> {
        let (records, rest) = bytes.strip_prefix(HEADER)?.as_chunks();
        rest.is_empty().then_some(Book { records })
    }

    /// The stored form of these moves for canonical positions.
    #[cfg(feature = "cli")]
    pub fn write(moves: &std::collections::BTreeMap<[CellSet; 2], usize>) -> Vec<u8> {
        let records = moves.iter().flat_map(|(&cells, &cell)| encode(cells).into_iter().chain([cell as u8]));
        HEADER.iter().copied().chain(records).collect()
    }

    /// The move for a position with the winner to move, in any orientation.
    pub fn get(&self, cells: [CellSet; 2]) -> Option<usize> {
        // A book is all for one side, which an odd or even number of markers tells. This spares orienting the position.
        let markers: u32 = self.records.first()?[..RECORD - 1].iter().map(|byte| byte.count_ones()).sum();
        if (cells[0] | cells[1]).len() % 2 != markers % 2 {
            return None;
        }
        let (cells, symmetry) = canonical(cells);
        let wanted = encode(cells);
        let index = self.records.binary_search_by(|record| record[..RECORD - 1].cmp(&wanted)).ok()?;
        let cell = usize::from(self.records[index][RECORD - 1]);
        (cell < 64).then(|| symmetry.undo(cell))
    }
}

fn encode([winner, loser]: [CellSet; 2]) -> [u8; RECORD - 1] {
    (u128::from(winner.0) << 64 | u128::from(loser.0)).to_be_bytes()
}
