//! Alpha-beta search for any board, for the positions in which nothing can be proven.

use std::cmp::Reverse;

use crate::board::{Board, Cell, Game, LineTable, Side};

/// How many lines a search may look at. It is not time, so that its moves repeat.
const WORK: usize = 12_000_000;
/// How many of a position's likeliest moves are tried.
const BREADTH: usize = 12;
const WON: i64 = i64::MAX / 4;

/// The best of some legal moves, as far ahead as the work allows. Of two that seem equal, it is the earlier.
pub fn best_of(board: &Board, mut cells: Vec<Cell>) -> Option<Cell> {
    let (mut search, side) = (Lookahead::of(board), board.turn());
    cells.sort_by_key(|&cell| Reverse(search.promise(cell)));
    cells.truncate(BREADTH);
    for depth in 1..board.game().cell_count() - board.moves().len() {
        let Some((value, best)) = search.best(&cells, side, depth, -2 * WON, 2 * WON) else { break };
        // If every move loses, the last one that did not seem to may still hold against an opponent who errs.
        if value <= -WON {
            break;
        }
        cells[..=best].rotate_right(1);
        if value >= WON {
            break;
        }
    }
    cells.first().copied()
}

struct Lookahead {
    game: Game,
    lines: &'static LineTable,
    is_taken: Vec<bool>,
    /// For each line, how many of its cells each side holds.
    held: Vec<[u32; 2]>,
    /// What X's open lines are worth, less O's.
    balance: i64,
    work_left: usize,
}

impl Lookahead {
    fn of(board: &Board) -> Lookahead {
        let game = board.game();
        let lines = game.lines();
        let (is_taken, held) = (vec![false; game.cell_count()], vec![[0; 2]; lines.all().len()]);
        let mut search = Lookahead { game, lines, is_taken, held, balance: 0, work_left: WORK };
        for (index, &cell) in board.moves().iter().enumerate() {
            search.toggle(cell, Side::of_move(index));
        }
        search
    }

    /// Puts a marker on a free cell, or takes it off again.
    fn toggle(&mut self, cell: Cell, side: Side) {
        self.is_taken[cell.index()] ^= true;
        let step = if self.is_taken[cell.index()] { 1 } else { -1 };
        for &line in self.lines.indices_through(cell) {
            let held = &mut self.held[line];
            self.balance -= worth(*held);
            held[side.index()] = held[side.index()].wrapping_add_signed(step);
            self.balance += worth(*held);
        }
    }

    /// What the open lines through a cell are worth to either side.
    fn promise(&self, cell: Cell) -> i64 {
        let lines = self.lines.indices_through(cell).iter().map(|&line| self.held[line]);
        lines.map(|held| if held == [0, 0] { 2 } else { worth(held).abs() }).sum()
    }

    fn wins(&self, cell: Cell, side: Side) -> bool {
        self.lines
            .indices_through(cell)
            .iter()
            .any(|&line| self.held[line][side.index()] as usize + 1 == self.game.line_length())
    }

    /// The value for the side to move, or `None` once the work is spent.
    fn value(&mut self, side: Side, depth: usize, alpha: i64, beta: i64) -> Option<i64> {
        let landing = |target| self.game.stack(target).find(|cell| !self.is_taken[cell.index()]);
        let mut cells: Vec<Cell> = self.game.cells().take(self.game.cells_per_level()).filter_map(landing).collect();
        let work: usize = cells.iter().map(|&cell| self.lines.indices_through(cell).len()).sum();
        self.work_left = self.work_left.checked_sub(work + self.game.cell_count())?;
        if cells.is_empty() {
            return Some(0);
        } else if cells.iter().any(|&cell| self.wins(cell, side)) {
            return Some(WON + depth as i64);
        } else if let Some(&block) = cells.iter().find(|&&cell| self.wins(cell, !side)) {
            // A forced move takes none of the depth.
            return Some(self.best(&[block], side, depth + 1, alpha, beta)?.0);
        } else if depth == 0 {
            return Some(if side == Side::X { self.balance } else { -self.balance });
        }
        cells.sort_by_cached_key(|&cell| Reverse(self.promise(cell)));
        cells.truncate(BREADTH);
        Some(self.best(&cells, side, depth, alpha, beta)?.0)
    }

    /// The best value among some moves, none of which wins at once, and the index of its move.
    fn best(&mut self, cells: &[Cell], side: Side, depth: usize, alpha: i64, beta: i64) -> Option<(i64, usize)> {
        let mut best = (-2 * WON, 0);
        for (index, &cell) in cells.iter().enumerate() {
            self.toggle(cell, side);
            let reply = self.value(!side, depth - 1, -beta, -alpha.max(best.0));
            self.toggle(cell, side);
            if -reply? > best.0 {
                best = (-reply?, index);
            }
            if best.0 >= beta {
                break;
            }
        }
        Some(best)
    }
}

/// For X. A line that only one side is on counts three times as much for each of its markers.
fn worth(held: [u32; 2]) -> i64 {
    match held {
        [0, 0] => 0,
        [x, 0] => 3_i64.pow(x),
        [0, o] => -3_i64.pow(o),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::engine::GameValue;
    use crate::players::Strategy;
    use crate::players::tactics::TacticalSearch;

    #[test]
    fn near_the_end_it_keeps_the_value_that_the_exact_search_finds() {
        let (mut rng, mut tried) = (Xoshiro256PlusPlus::seed_from_u64(2), 0);
        for name in ["3x3", "3x4", "4x4,line=3,gravity", "4x5,gravity"].repeat(15) {
            let mut board = Board::new(name.parse().unwrap());
            while let Some(cell) = Strategy::Blocker.choose(&board, &mut rng) {
                let is_near = board.game().cell_count() - board.moves().len() <= 8;
                if is_near && board.winning_moves(board.turn()).next().is_none() {
                    let value = |cell| -> Option<GameValue> { TacticalSearch::default().value_of(&board, cell) };
                    let chosen = best_of(&board, board.legal_moves().collect()).unwrap();
                    assert_eq!(Some(value(chosen)), board.legal_moves().map(value).max(), "{board:?}");
                    tried += 1;
                }
                board.play(cell).unwrap();
            }
        }
        assert!(tried > 100, "{tried}");
    }
}
