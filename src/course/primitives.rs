//! What the course's native primitives do, apart from any Scheme's values.
//!
//! Our host and `examples/steel.rs` both register these, and load [`PRELUDE`] over them.
//!
//! ```
//! use qubic::board::{Game, Move, Side};
//! use qubic::primitives::MoveList;
//!
//! let column = Game::CONNECT_FOUR.target(&Move::Number(4))?;
//! let mut moves = MoveList::new(Game::CONNECT_FOUR);
//! moves.play(column)?;
//! assert_eq!((moves.marker_at(column), moves.turn()), (Some(Side::X), Side::O));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::assignment::{Assignment, board_noun, notation};
use super::drawing;
use crate::board::{Board, Cell, Game, Line, LineTable, Move, Outcome, Side};
use crate::engine::Budget;
use crate::players::advice;

/// The text of `scheme/prelude.scm`, which defines the XXX functions.
pub const PRELUDE: &str = include_str!("../../scheme/prelude.scm");

/// Why a primitive gives no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The value that is written so is no move in this game.
    #[error("{} is not on the {}; a move is {}", .0, board_noun(*.1), notation(*.1))]
    NoMove(String, Game),
    /// The value that is written so is no marker.
    #[error("{0} is not a marker; use 'X or 'O")]
    NoMarker(String),
    /// The move's cell holds this side's marker.
    #[error("{0} is taken by {1}")]
    Taken(Move, Side),
    /// Markers drop, and the move has no room left.
    #[error("{0} is full")]
    Full(Move),
    /// This side has won already.
    #[error("the game is over: {0} has won")]
    Won(Side),
    /// The board of this game is full.
    #[error("the game is over: the {} is full", board_noun(*.0))]
    Drawn(Game),
}

/// The line that starts a game.
pub fn greeting(game: Game) -> String {
    Assignment { game, ..Assignment::default() }
        .word("{counts}, one winner. X starts: let the {board} be contested!\n", "")
}

/// The side that a symbol, a string or a number stands for, by its text.
pub fn marker(text: &str) -> Option<Side> {
    match text {
        "X" | "x" | "1" => Some(Side::X),
        "O" | "o" | "2" => Some(Side::O),
        _ => None,
    }
}

/// The game that a list like `XXXGame` stands for. Unlike a [`Board`] it may go on after a win.
///
/// A move is given by its [`Game::target`]. One from a larger board may cause a panic.
#[derive(Clone, Debug)]
pub struct MoveList {
    game: Game,
    lines: &'static LineTable,
    /// The cells that were filled, first to last.
    cells: Vec<Cell>,
    /// For each cell, where it stands in `cells`.
    indices: Vec<Option<usize>>,
    /// The first move that completed a line, by its index, with that line.
    win: Option<(usize, &'static Line)>,
}

impl MoveList {
    /// No moves yet.
    pub fn new(game: Game) -> MoveList {
        MoveList { game, lines: game.lines(), cells: Vec::new(), indices: vec![None; game.cell_count()], win: None }
    }

    /// The rules that it is played by.
    pub fn game(&self) -> Game {
        self.game
    }

    /// Marks a move for the side to move. A refused move changes nothing.
    pub fn play(&mut self, target: Cell) -> Result<(), Refusal> {
        let (cell, index) = (self.check(target)?, self.cells.len());
        if self.win.is_none()
            && let Some(line) = self.line_through(cell, self.turn())
        {
            self.win = Some((index, line));
        }
        self.cells.push(cell);
        self.indices[cell.index()] = Some(index);
        Ok(())
    }

    /// Takes back all but the first `count` moves.
    pub(super) fn truncate(&mut self, count: usize) {
        for cell in self.cells.drain(count..) {
            self.indices[cell.index()] = None;
        }
        self.win.take_if(|(index, _)| *index >= count);
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        Side::of_move(self.cells.len())
    }

    /// Whether there is room for a move.
    #[inline]
    pub fn is_free(&self, target: Cell) -> bool {
        self.landing(target).is_some()
    }

    /// The cell that a move would fill, or why it has no room.
    #[inline]
    pub fn check(&self, target: Cell) -> Result<Cell, Refusal> {
        self.landing(target).ok_or_else(|| match self.marker(target) {
            Some(side) if !self.game.has_gravity() => Refusal::Taken(Move::to(self.game, target), side),
            _ => Refusal::Full(Move::to(self.game, target)),
        })
    }

    /// The moves that there is room for.
    pub fn free_moves(&self) -> impl DoubleEndedIterator<Item = Cell> {
        (0..self.game.cells_per_level()).map(Cell::from_index).filter(|&target| self.is_free(target))
    }

    /// The marker that a move placed last.
    #[inline]
    pub fn marker_at(&self, target: Cell) -> Option<Side> {
        self.last_index(target).map(Side::of_move)
    }

    /// Whether the marker that a move placed last is on a whole line.
    #[inline]
    pub fn holds_line(&self, target: Cell) -> bool {
        let Some(index) = self.last_index(target) else { return false };
        self.line_through(self.cells[index], Side::of_move(index)).is_some()
    }

    /// Whether there is room for a move, and it would complete a line for `side`.
    #[inline]
    pub fn would_win(&self, target: Cell, side: Side) -> bool {
        self.landing(target).is_some_and(|cell| self.line_through(cell, side).is_some())
    }

    /// Whether `side` holds the rest of a line through the cell that a move would fill, or else that it filled last.
    pub fn completes_line(&self, target: Cell, side: Side) -> bool {
        let cell = self.landing(target).or_else(|| self.game.stack(target).last());
        cell.is_some_and(|cell| self.line_through(cell, side).is_some())
    }

    /// The line that was completed first, and by whom.
    pub fn win(&self) -> Option<(Side, &'static Line)> {
        self.win.map(|(index, line)| (Side::of_move(index), line))
    }

    /// Our best player's move.
    pub fn choose_move(&self, seed: u64, budget: Budget) -> Result<Cell, Refusal> {
        Ok(advice::hint(unfinished(&self.board())?, seed, budget).expect("the game is not over").cell)
    }

    /// The board in lines of text, and under it how the game stands.
    pub fn picture(&self) -> String {
        drawing::picture(self)
    }

    /// The position, without the moves after a win.
    pub(super) fn board(&self) -> Board {
        let count = match self.win {
            Some((index, _)) => index + 1,
            None => self.cells.len(),
        };
        Board::from_moves(self.game, self.cells[..count].iter().copied()).expect("each move was checked")
    }

    pub(super) fn last_cell(&self) -> Option<Cell> {
        self.cells.last().copied()
    }

    pub(super) fn marker(&self, cell: Cell) -> Option<Side> {
        self.indices[cell.index()].map(Side::of_move)
    }

    /// Where a move stands in the game, counted from 0. If markers drop, it may have been made several times.
    pub(super) fn indices_of(&self, target: Cell) -> impl Iterator<Item = usize> {
        self.game.stack(target).map_while(|cell| self.indices[cell.index()])
    }

    #[inline(always)]
    fn last_index(&self, target: Cell) -> Option<usize> {
        if self.game.has_gravity() { self.indices_of(target).last() } else { self.indices[target.index()] }
    }

    #[inline(always)]
    fn landing(&self, target: Cell) -> Option<Cell> {
        let is_empty = |cell: &Cell| self.indices[cell.index()].is_none();
        if self.game.has_gravity() { self.game.stack(target).find(is_empty) } else { Some(target).filter(is_empty) }
    }

    /// A line through `cell` whose other cells `side` holds.
    fn line_through(&self, cell: Cell, side: Side) -> Option<&'static Line> {
        let is_held = |&other: &Cell| other == cell || self.marker(other) == Some(side);
        self.lines.through(cell).find(|line| line.iter().all(is_held))
    }
}

/// The position for a search, or why there is nothing left to play.
pub(super) fn unfinished(board: &Board) -> Result<&Board, Refusal> {
    match board.outcome() {
        None => Ok(board),
        Some(Outcome::Win { side, .. }) => Err(Refusal::Won(side)),
        Some(Outcome::Draw) => Err(Refusal::Drawn(board.game())),
    }
}
