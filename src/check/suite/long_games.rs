//! Games that go on for as long as they can.

use rand::seq::{IteratorRandom, SliceRandom};

use super::positions::{before_last, harmless_moves};
use super::sampling::{SuiteRng, attempt_limit, long_game_count, sample, scaled_cell};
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
    let count = long_game_count(game);
    if fits_drawn_half(game) {
        return draws_of_drawn_half(game, rng);
    }
    let mut last_cells = if game.has_gravity() {
        sample(game.cells().skip(game.cell_count() - game.cells_per_level()), count, rng)
    } else {
        LAST_CELLS.iter().take(count).map(|&number| scaled_cell(game, number)).collect()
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
    let mut games: Vec<Vec<Cell>> = Vec::new();
    for last in LAST_CELLS {
        let mut cells: Vec<_> = game.cells().collect();
        cells.shuffle(rng);
        cells.sort_by_key(|cell| cell.number() == last);
        let with_last = |cell: &Cell| is_in_drawn_half(cell) == DRAWN_HALF.contains(&last);
        let (second, first): (Vec<_>, Vec<_>) = cells.into_iter().partition(with_last);
        games.push(first.into_iter().zip(second).flat_map(<[Cell; 2]>::from).collect());
    }
    // Backwards, each cell goes to the other side and any two cells come in the other order.
    games.insert(1, games[0].iter().rev().copied().collect());
    games.into_iter().map(|moves| Board::from_moves(game, moves).expect("neither half holds a line")).collect()
}

/// The best of some random games: a draw in which no threat leads to the `last` cell, or else the longest.
fn longest_game(game: Game, last: Cell, rng: &mut SuiteRng) -> Board {
    let mut longest = Board::new(game);
    for _ in 0..attempt_limit(game) {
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
            let mut moves: Vec<_> = board.legal_moves().collect();
            moves.shuffle(rng);
            let mut choices = moves.into_iter().map(|cell| board.after(cell));
            match choices.find(|next| next.outcome().is_none() && is_quiet(next)) {
                Some(next) => board = next,
                None => return board,
            }
        }
    };
    (0..long_game_count(game)).map(quiet_game).collect()
}

pub fn is_quiet(board: &Board) -> bool {
    board.winning_moves(Side::X).chain(board.winning_moves(Side::O)).next().is_none()
}
