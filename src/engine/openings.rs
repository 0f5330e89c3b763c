//! The exact values of the positions with one to three markers, which take too long to work out during a game.
//!
//! The stored form is text: the line `qubic openings 1`, and then a line for each class of symmetric positions, such
//! as `1 2: win 4`. It gives the first game that reaches the class, and what is known for the side to move.

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::GameValue;
use super::bitboard::Bitboard;
use super::cell_set::CellSet;
use super::solve::Solution;
use super::symmetry::canonical;

/// The table that `qubic openings` wrote.
const EMBEDDED: &str = include_str!("openings.txt");

const HEADER: &str = "qubic openings 1";
pub const MOST_MARKERS: usize = 3;

/// What is known of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    Solved(Solution),
    /// A search with this much work did not decide it.
    Withstood(u64),
}

/// One class of symmetric positions.
#[derive(Clone, Debug)]
pub struct Opening {
    pub moves: Vec<usize>,
    pub knowledge: Knowledge,
}

#[derive(Clone, Debug, Default)]
pub struct Openings {
    /// Those with fewer markers come first.
    pub classes: Vec<Opening>,
    /// The place in `classes` of each canonical position.
    places: FxHashMap<[CellSet; 2], usize>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {0} is not what `qubic openings` writes there")]
pub struct BadLine(pub usize);

impl Opening {
    pub fn board(&self) -> Bitboard {
        Bitboard::from_moves(self.moves.iter().copied())
    }

    fn game(&self) -> String {
        Vec::from_iter(self.moves.iter().map(|cell| (cell + 1).to_string())).join(" ")
    }

    /// What this opening's line in the stored form says of it.
    fn read(&self, line: &str) -> Option<Knowledge> {
        let free_cell = |number: &str| {
            number.parse::<usize>().ok()?.checked_sub(1).filter(|cell| *cell < 64 && !self.moves.contains(cell))
        };
        let words = Vec::from_iter(line.strip_prefix(&self.game())?.strip_prefix(':')?.split_whitespace());
        Some(match words[..] {
            ["win", number] => Knowledge::Solved((GameValue::Win, Some(free_cell(number)?))),
            ["draw", number] => Knowledge::Solved((GameValue::Draw, Some(free_cell(number)?))),
            ["loss"] => Knowledge::Solved((GameValue::Loss, None)),
            ["unknown", work] => Knowledge::Withstood(work.parse().ok()?),
            _ => return None,
        })
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.knowledge {
            Knowledge::Solved((value, Some(cell))) => write!(f, "{}: {value} {}", self.game(), cell + 1),
            Knowledge::Solved((value, None)) => write!(f, "{}: {value}", self.game()),
            Knowledge::Withstood(work) => write!(f, "{}: unknown {work}", self.game()),
        }
    }
}

impl Openings {
    pub fn embedded() -> &'static Openings {
        static TABLE: LazyLock<Openings> = LazyLock::new(|| Openings::read(EMBEDDED).expect("a test reads the table"));
        &TABLE
    }

    /// Every class, with nothing known of it.
    pub fn unsolved() -> Openings {
        let mut table = Openings::default();
        table.add_continuations(&[]);
        let mut place = 0;
        while table.classes[place].moves.len() < MOST_MARKERS {
            table.add_continuations(&table.classes[place].moves.clone());
            place += 1;
        }
        table
    }

    fn add_continuations(&mut self, moves: &[usize]) {
        for cell in (0..64).filter(|cell| !moves.contains(cell)) {
            let opening = Opening { moves: [moves, &[cell]].concat(), knowledge: Knowledge::Withstood(0) };
            self.places.entry(canonical(opening.board().cells()).0).or_insert_with(|| {
                self.classes.push(opening);
                self.classes.len() - 1
            });
        }
    }

    /// The table that a text holds. Nothing is known of the classes after its last line.
    pub fn read(text: &str) -> Result<Openings, BadLine> {
        let mut lines = text.trim_start_matches('\u{feff}').trim_end().lines();
        if lines.next().is_some_and(|first| first.trim_end() != HEADER) {
            return Err(BadLine(1));
        }
        let mut table = Openings::unsolved();
        for (place, line) in lines.enumerate() {
            let opening = table.classes.get_mut(place).ok_or(BadLine(place + 2))?;
            opening.knowledge = opening.read(line).ok_or(BadLine(place + 2))?;
        }
        Ok(table)
    }

    /// The solution of a position in any orientation.
    pub fn get(&self, board: &Bitboard) -> Option<Solution> {
        if board.marker_count() as usize > MOST_MARKERS {
            return None;
        }
        let (cells, symmetry) = canonical(board.cells());
        let opening = &self.classes[*self.places.get(&cells)?];
        let Knowledge::Solved((value, cell)) = opening.knowledge else { return None };
        let (_, stored_symmetry) = canonical(opening.board().cells());
        Some((value, cell.map(|cell| symmetry.undo(stored_symmetry.apply(CellSet::only(cell)).first()))))
    }
}

impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        self.classes.iter().try_for_each(|opening| writeln!(f, "{opening}"))
    }
}
