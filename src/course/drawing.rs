//! The prompt's picture of a game: the planes side by side in frames, with row 1 at the bottom.

use super::assignment::board_noun;
use super::primitives::MoveList;
use crate::board::{Cell, Coordinates, Game, Move, marked};

/// Planes that would pass column 100 go below, and this is what the labels leave of it.
const PLANES_WIDTH: usize = 92;
const HEADING_WIDTH: usize = "  plane 10".len();

pub fn picture(moves: &MoveList) -> String {
    let cell_picture = |cell| {
        let symbol = match moves.marker(cell) {
            Some(side) => side.to_string(),
            None => ".".into(),
        };
        let is_winning = moves.win().is_some_and(|(_, line)| line.contains(&cell));
        marked(&symbol, moves.last_cell() == Some(cell), is_winning)
    };
    planes(moves.game(), cell_picture) + &status(moves)
}

/// `picture` gives the three characters that stand for a cell.
pub fn planes(game: Game, picture: impl Fn(Cell) -> String) -> String {
    let width = (3 * game.columns()).max(if game.is_flat() { 0 } else { HEADING_WIDTH });
    let abreast = (PLANES_WIDTH / (width + 3)).max(1);
    let planes: Vec<i64> = (1..=game.planes() as i64).collect();
    let columns = 1..=game.columns() as i64;
    let mut text = String::new();
    for planes in planes.chunks(abreast) {
        let mut add_line = |label: &str, part: &dyn Fn(i64) -> String| {
            text += &format!("{label:7}|");
            for &plane in planes {
                text += &format!(" {:width$} |", part(plane));
            }
            text += "\n";
        };
        if !game.is_flat() {
            add_line("", &|plane| format!("  plane {plane}"));
        }
        for row in (1..=game.rows() as i64).rev() {
            add_line(&format!("row {row}"), &|plane| {
                let cells = columns.clone().filter_map(|column| game.cell_at(Coordinates { row, column, plane }));
                cells.map(&picture).collect()
            });
        }
        add_line("column", &|_| columns.clone().map(|column| format!(" {column:<2}")).collect());
    }
    text
}

/// A cell's row, its column and, on a solid board, its plane. That is its move, unless markers drop.
pub fn place(game: Game, cell: Cell) -> Vec<i64> {
    let Coordinates { row, column, plane } = game.coordinates(cell);
    if game.is_flat() { vec![row, column] } else { vec![row, column, plane] }
}

fn status(moves: &MoveList) -> String {
    let game = moves.game();
    let last_move = match moves.last_cell() {
        Some(cell) => format!("Last move: {} at {}. ", !moves.turn(), Move::to(game, cell)),
        None => String::new(),
    };
    if let Some((winner, line)) = moves.win() {
        let places: Vec<_> = line.iter().map(|&cell| Move::List(place(game, cell)).to_string()).collect();
        format!("{last_move}{winner} wins with the line ({}).\n", places.join(" "))
    } else if moves.free_moves().next().is_none() {
        format!("{last_move}The {} is full: a draw.\n", board_noun(game))
    } else {
        format!("{last_move}{} to move.\n", moves.turn())
    }
}
