//! Games of markers in a line, on flat and solid boards. A [`Game`] is the rules, and a [`Board`] is a position in one.

mod cell;
mod drawing;
mod game;
mod illegal_move;
mod lines;
mod name;
mod notation;
mod outcome;
mod side;
mod state;

pub use cell::{Cell, Coordinates};
pub use drawing::Spacing;
pub(crate) use drawing::marked;
pub use game::{Game, NoSuchGame};
pub use illegal_move::IllegalMove;
pub use lines::{Line, LineTable};
pub use notation::{BadMove, Move, Notation};
pub use outcome::Outcome;
pub use side::Side;
pub use state::Board;
