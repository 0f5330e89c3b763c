//! The exact values of the positions with one to three markers, which take too long to work out during a game.
//!
//! The stored form is text: the line `qubic openings 1`, and then a line for each class of symmetric positions, such
//! as `1 2: win 4`. It gives the first game that reaches the class, and what is known for the side to move.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::symmetry::canonical;
use super::value::{GameValue, Solution};

/// The table that `qubic openings` wrote.
const EMBEDDED: &str = include_str!("openings.txt");

const HEADER: &str = "qubic openings 1";
pub const MAX_OPENING_MARKERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningStatus {
    Solved(Solution),
    /// A search with this much work did not decide it.
    Undecided(u64),
}

/// One class of symmetric positions.
#[derive(Clone, Debug)]
pub struct Opening {
    pub moves: Vec<usize>,
    pub status: OpeningStatus,
}

#[derive(Clone, Debug, Default)]
pub struct OpeningTable {
    /// Those with fewer markers come first.
    pub classes: Vec<Opening>,
    /// The index in `classes` of each canonical position.
    indices: FxHashMap<[CellSet; 2], usize>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {0} is not what `qubic openings` writes there")]
pub struct BadLine(pub usize);

impl Opening {
    pub fn board(&self) -> Bitboard {
        Bitboard::from_moves(self.moves.iter().copied())
    }

    fn cell_numbers(&self) -> String {
        self.moves.iter().map(|cell| (cell + 1).to_string()).collect::<Vec<_>>().join(" ")
    }

    /// What this opening's line in the stored form says of it.
    fn read(&self, line: &str) -> Option<OpeningStatus> {
        let free_cell = |number: &str| {
            number.parse::<usize>().ok()?.checked_sub(1).filter(|cell| *cell < 64 && !self.moves.contains(cell))
        };
        let words: Vec<_> = line.strip_prefix(&self.cell_numbers())?.strip_prefix(':')?.split_whitespace().collect();
        Some(match words[..] {
            ["win", number] => OpeningStatus::Solved((GameValue::Win, Some(free_cell(number)?))),
            ["draw", number] => OpeningStatus::Solved((GameValue::Draw, Some(free_cell(number)?))),
            ["loss"] => OpeningStatus::Solved((GameValue::Loss, None)),
            ["unknown", work] => OpeningStatus::Undecided(work.parse().ok()?),
            _ => return None,
        })
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            OpeningStatus::Solved((value, Some(cell))) => write!(f, "{}: {value} {}", self.cell_numbers(), cell + 1),
            OpeningStatus::Solved((value, None)) => write!(f, "{}: {value}", self.cell_numbers()),
            OpeningStatus::Undecided(work) => write!(f, "{}: unknown {work}", self.cell_numbers()),
        }
    }
}

impl OpeningTable {
    pub fn embedded() -> &'static OpeningTable {
        static TABLE: LazyLock<OpeningTable> =
            LazyLock::new(|| OpeningTable::read(EMBEDDED).expect("a test reads the table"));
        &TABLE
    }

    /// Every class, with nothing known of it.
    pub fn unsolved() -> OpeningTable {
        let mut table = OpeningTable::default();
        table.add_continuations(&[]);
        let mut index = 0;
        while table.classes[index].moves.len() < MAX_OPENING_MARKERS {
            table.add_continuations(&table.classes[index].moves.clone());
            index += 1;
        }
        table
    }

    fn add_continuations(&mut self, moves: &[usize]) {
        for cell in (0..64).filter(|cell| !moves.contains(cell)) {
            let opening = Opening { moves: [moves, &[cell]].concat(), status: OpeningStatus::Undecided(0) };
            self.indices.entry(canonical(opening.board().cells()).0).or_insert_with(|| {
                self.classes.push(opening);
                self.classes.len() - 1
            });
        }
    }

    /// The table that a text holds. Nothing is known of the classes after its last line.
    pub fn read(text: &str) -> Result<OpeningTable, BadLine> {
        let mut lines = text.trim_start_matches('\u{feff}').trim_end().lines();
        if lines.next().is_some_and(|first| first.trim_end() != HEADER) {
            return Err(BadLine(1));
        }
        let mut table = OpeningTable::unsolved();
        for (index, line) in lines.enumerate() {
            let opening = table.classes.get_mut(index).ok_or(BadLine(index + 2))?;
            opening.status = opening.read(line).ok_or(BadLine(index + 2))?;
        }
        Ok(table)
    }

    /// The solution of a position in any orientation.
    pub fn get(&self, board: &Bitboard) -> Option<Solution> {
        if board.marker_count() as usize > MAX_OPENING_MARKERS {
            return None;
        }
        let (cells, symmetry) = canonical(board.cells());
        let opening = &self.classes[*self.indices.get(&cells)?];
        let OpeningStatus::Solved((value, cell)) = opening.status else { return None };
        let (_, stored_symmetry) = canonical(opening.board().cells());
        Some((value, cell.map(|cell| symmetry.undo(stored_symmetry.apply(CellSet::only(cell)).first()))))
    }
}

impl fmt::Display for OpeningTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        self.classes.iter().try_for_each(|opening| writeln!(f, "{opening}"))
    }
}
