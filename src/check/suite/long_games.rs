//! Games that go on for as long as they can.

use rand::seq::{IteratorRandom, SliceRandom};

use super::sampling::{SuiteRng, most_attempts, most_long_games, sample, scaled_cell};
use super::{before_last, harmless_moves};
use crate::board::{Board, Cell, Game, Side};

/// One side's cells in a draw on the 4×4×4 cube, where draws are too rare for random play to find.
///
/// Neither half would hold a line even with one of [`LAST_CELLS`] added, so no threat leads a player to the last cell.
const DRAWN_HALF: [usize; 32] = [
    2, 5, 6, 7, 10, 12, 15, 17, 18, 22, 23, 24, 26, 28, 29, 32, 34, 36, 37, 38, 40, 43, 44, 47, 49, 51, 52, 55, 57, 59,
    61, 62,
];

/// The cells, out of 64, that are filled last: the last and the first, which searches tend to miss, and some others.
const LAST_CELLS: [usize; 8] = [64, 1, 4, 13, 49, 22, 43, 31];

/// Draws with different last cells. Where none is found, or none exists as on 3×3×3, the longest games stand in.
pub fn without_a_win(game: Game, rng: &mut SuiteRng) -> Vec<Board> {
    let count = most_long_games(game);
    if fits_drawn_half(game) {
        return draws_of_drawn_half(game, rng);
    }
    let mut last_cells = match game.has_gravity() {
        true => sample(game.cells().skip(game.cell_count() - game.cells_a_level()), count, rng),
        false => LAST_CELLS.iter().take(count).map(|&number| scaled_cell(game, number)).collect(),
    };
    // A board may have only two columns.
    last_cells.resize(last_cells.len().max(3), last_cells[0]);
    last_cells.into_iter().map(|last| longest_game(game, last, rng)).collect()
}

fn is_in_drawn_half(cell: &Cell) -> bool {
    DRAWN_HALF.contains(&cell.number())
}

fn fits_drawn_half(game: Game) -> bool {
    let is_split = |line: &[Cell]| line.iter().any(is_in_drawn_half) && !line.iter().all(is_in_drawn_half);
    !game.has_gravity() && game.cell_count() == 2 * DRAWN_HALF.len() && game.lines().all().all(is_split)
}

fn draws_of_drawn_half(game: Game, rng: &mut SuiteRng) -> Vec<Board> {
    let mut games = Vec::from_iter(LAST_CELLS.map(|last| {
        let mut cells = Vec::from_iter(game.cells());
        cells.shuffle(rng);
        cells.sort_by_key(|cell| cell.number() == last);
        let with_last = |cell: &Cell| is_in_drawn_half(cell) == DRAWN_HALF.contains(&last);
        let (second, first): (Vec<_>, Vec<_>) = cells.into_iter().partition(with_last);
        Vec::from_iter(first.into_iter().zip(second).flat_map(<[Cell; 2]>::from))
    }));
    // Backwards, each cell goes to the other side and any two cells come in the other order.
    games.insert(1, games[0].iter().rev().copied().collect());
    games.into_iter().map(|moves| Board::from_moves(game, moves).expect("neither half holds a line")).collect()
}

/// The best of some random games: a draw in which no threat leads to the `last` cell, or else the longest.
fn longest_game(game: Game, last: Cell, rng: &mut SuiteRng) -> Board {
    let mut longest = Board::new(game);
    for _ in 0..most_attempts(game) {
        let mut board = Board::new(game);
        let is_due = |board: &Board, cell: Cell| cell != last || board.moves().len() + 1 == game.cell_count();
        while let Some(cell) = harmless_moves(&board).filter(|&cell| is_due(&board, cell)).choose(rng) {
            board.play(cell).expect("a harmless move is legal");
        }
        if board.outcome().is_some() && is_quiet(&before_last(&board, 1)) {
            return board;
        } else if board.moves().len() > longest.moves().len() {
            longest = board;
        }
    }
    longest
}

/// Games in which nobody ever has a move that wins, so that a player must use its last resort.
pub fn without_a_threat(game: Game, rng: &mut SuiteRng) -> Vec<Board> {
    let quiet_game = |_| {
        let mut board = Board::new(game);
        loop {
            let mut moves = Vec::from_iter(board.legal_moves());
            moves.shuffle(rng);
            let mut choices = moves.into_iter().map(|cell| board.after(cell));
            match choices.find(|next| next.outcome().is_none() && is_quiet(next)) {
                Some(next) => board = next,
                None => return board,
            }
        }
    };
    (0..most_long_games(game)).map(quiet_game).collect()
}

pub fn is_quiet(board: &Board) -> bool {
    board.winning_moves(Side::X).chain(board.winning_moves(Side::O)).next().is_none()
}
