//! What a short search can prove on any board. On the cube, the engine proves far more.

use std::collections::HashMap;

use crate::board::{Board, Cell, Line, Outcome, Side};
use crate::engine::{Engine, GameValue};

/// With at most this many cells free, every continuation is searched.
const EXACT_CELLS: usize = 10;
/// The most threats in a forcing sequence.
const LONGEST_SEQUENCE: usize = 8;
/// How many cells a search may look at, summed over the boards that it visits: under a second's work.
const WORK: usize = 3_000_000;

/// A search with a fixed amount of work, so that its answers repeat.
pub struct TacticalSearch {
    work_left: usize,
    exact_cells: usize,
    solved: HashMap<Vec<Option<Side>>, GameValue>,
}

impl Default for TacticalSearch {
    fn default() -> TacticalSearch {
        TacticalSearch::with_work(WORK)
    }
}

impl TacticalSearch {
    pub fn with_work(work: usize) -> TacticalSearch {
        // The exact search cannot stop halfway, so with little work it starts later.
        let exact_cells = (work.max(1).ilog(3) as usize).min(EXACT_CELLS);
        TacticalSearch { work_left: work, exact_cells, solved: HashMap::new() }
    }

    /// The value of an unfinished game for the side to move, and a move that achieves it, if that can be proven.
    ///
    /// Proving a loss takes a search after every move, which is done only if one is `suspected`.
    pub fn solution(&mut self, board: &Board, suspected: bool) -> Option<(GameValue, Cell)> {
        if let Some(moves) = self.forcing_sequence(board) {
            return Some((GameValue::Win, moves[0]));
        }
        if !suspected && free_cells(board) > self.exact_cells {
            return None;
        }
        let rated: Option<Vec<_>> =
            sensible_moves(board).map(|cell| Some((self.value_of(board, cell)?, cell))).collect();
        rated?.into_iter().max()
    }

    /// Like `forcing_sequence`, but on the cube it asks the engine.
    pub fn best_forcing_sequence(&mut self, board: &Board) -> Option<Vec<Cell>> {
        Engine::new().forcing_sequence(board).unwrap_or_else(|_| self.forcing_sequence(board))
    }

    /// The value of a legal move for the side that makes it, if that can be proven.
    pub fn value_of(&mut self, board: &Board, cell: Cell) -> Option<GameValue> {
        let next = board.after(cell);
        if next.outcome().is_some() || free_cells(&next) <= self.exact_cells {
            return Some(!self.minimax(&next));
        }
        if self.forcing_sequence(&next).is_some() {
            return Some(GameValue::Loss);
        }
        (1..=LONGEST_SEQUENCE).find_map(|threats| self.win_from(board, cell, threats)).map(|_| GameValue::Win)
    }

    /// The shortest win in which every reply is forced, as both sides' moves in turn.
    pub fn forcing_sequence(&mut self, board: &Board) -> Option<Vec<Cell>> {
        (0..=LONGEST_SEQUENCE).find_map(|threats| self.win_within(board, threats))
    }

    fn win_within(&mut self, board: &Board, threats: usize) -> Option<Vec<Cell>> {
        if let Some(win) = board.winning_moves(board.turn()).next() {
            return Some(vec![win]);
        }
        let threatens = |&cell: &Cell| threats > 0 && lines_lacking(board, board.turn(), cell, 2).next().is_some();
        board.legal_moves().filter(threatens).find_map(|cell| self.win_from(board, cell, threats))
    }

    /// Such a win, if one starts with a threat on this cell.
    fn win_from(&mut self, board: &Board, cell: Cell, threats: usize) -> Option<Vec<Cell>> {
        self.work_left = self.work_left.checked_sub(board.game().cell_count())?;
        let next = board.after(cell);
        let block = next.winning_moves(board.turn()).next()?;
        if next.winning_moves(next.turn()).next().is_some() {
            return None;
        }
        Some([vec![cell, block], self.win_within(&next.after(block), threats - 1)?].concat())
    }

    /// The value for the side to move.
    fn minimax(&mut self, board: &Board) -> GameValue {
        match board.outcome() {
            Some(Outcome::Win { .. }) => return GameValue::Loss,
            Some(Outcome::Draw) => return GameValue::Draw,
            None if board.winning_moves(board.turn()).next().is_some() => return GameValue::Win,
            None => {}
        }
        let markers: Vec<_> = board.game().cells().map(|cell| board.marker(cell)).collect();
        if let Some(&value) = self.solved.get(&markers) {
            return value;
        }
        let value =
            sensible_moves(board).map(|cell| !self.minimax(&board.after(cell))).fold(GameValue::Loss, GameValue::max);
        self.solved.insert(markers, value);
        value
    }
}

fn free_cells(board: &Board) -> usize {
    board.game().cell_count() - board.moves().len()
}

/// The block if one is due, or else every legal move.
fn sensible_moves(board: &Board) -> impl Iterator<Item = Cell> {
    let block = board.winning_moves(!board.turn()).next();
    board.legal_moves().filter(move |&cell| block.is_none_or(|block| cell == block))
}

/// The lines through a cell that `side` can still complete.
pub fn open_lines(board: &Board, side: Side, cell: Cell) -> impl Iterator<Item = &'static Line> {
    board.game().lines().through(cell).filter(move |line| line.iter().all(|&cell| board.marker(cell) != Some(!side)))
}

/// Those of the open lines that lack just `count` markers.
pub fn lines_lacking(board: &Board, side: Side, cell: Cell, count: usize) -> impl Iterator<Item = &'static Line> {
    open_lines(board, side, cell).filter(move |line| free_count(board, line) == count)
}

pub fn free_count(board: &Board, line: &Line) -> usize {
    line.iter().filter(|&&cell| board.marker(cell).is_none()).count()
}

/// Whether a marker of `side` on this cell would leave it two different winning moves.
pub fn forks(board: &Board, side: Side, cell: Cell) -> bool {
    let playable =
        |free: Cell| board.game().below(free).is_none_or(|below| below == cell || board.marker(below).is_some());
    let threatened = lines_lacking(board, side, cell, 2).flatten();
    let mut wins = threatened.filter(|&&other| other != cell && board.marker(other).is_none() && playable(other));
    wins.next().is_some_and(|first| wins.any(|second| second != first))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IteratorRandom;

    use super::*;

    /// With no cache, and no shortcut but that a win ends the search.
    fn naive_value(board: &Board) -> GameValue {
        let mut best = match board.outcome() {
            Some(Outcome::Draw) => GameValue::Draw,
            _ => GameValue::Loss,
        };
        for cell in board.legal_moves() {
            if best < GameValue::Win {
                best = best.max(!naive_value(&board.after(cell)));
            }
        }
        best
    }

    #[test]
    fn values_and_sequences_agree_with_plain_minimax() {
        let (mut rng, mut sequences) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for name in ["3x3", "3x4", "3x5,gravity", "2x3x2,line=3", "3x2x3,line=3,gravity"].repeat(12) {
            let mut board = Board::new(name.parse().unwrap());
            while let Some(cell) = board.legal_moves().choose(&mut rng) {
                if free_cells(&board) <= 8 {
                    assert_eq!(
                        TacticalSearch::default().value_of(&board, cell),
                        Some(!naive_value(&board.after(cell)))
                    );
                }
                if let Some(moves) =
                    TacticalSearch::default().forcing_sequence(&board).filter(|_| free_cells(&board) <= 9)
                {
                    let end = moves.iter().fold(board.clone(), |board, &cell| board.after(cell));
                    assert_eq!(
                        (end.outcome().and_then(Outcome::winner), naive_value(&board)),
                        (Some(board.turn()), GameValue::Win)
                    );
                    sequences += usize::from(moves.len() > 1);
                }
                board.play(cell).unwrap();
            }
        }
        assert!(sequences > 10, "{sequences}");
    }
}
