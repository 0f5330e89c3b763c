//! Boards of every shape, their winning lines, and games played on them.
//!
//! ```
//! use qubic::board::{Outcome, Position, Shape, Side};
//!
//! let mut game = Position::new(Shape::Cube);
//! for number in [1, 17, 2, 18, 3, 19, 4] {
//!     game.play(Shape::Cube.cell(number).unwrap()).unwrap();
//! }
//! assert_eq!(game.outcome().and_then(Outcome::winner), Some(Side::X));
//! ```

// Inside the crate, `Game` describes any game and `Board` is a position in it. `Shape` and `Position` are the public
// face of those two, for the boards that the first release had.

mod cell;
mod drawing;
mod game;
mod illegal_move;
mod lines;
mod name;
mod notation;
mod outcome;
mod position;
mod shape;
mod side;
mod state;

pub use cell::{Cell, Coordinates};
pub(crate) use drawing::{Spacing, marked};
pub(crate) use game::Game;
pub use illegal_move::IllegalMove;
pub use lines::{Line, LineTable};
pub(crate) use notation::{BadMove, Move, Notation};
pub use outcome::Outcome;
pub use position::Position;
pub use shape::{Shape, SquareSize};
pub use side::Side;
pub(crate) use state::Board;

/// The general types, for [`crate::internals`].
pub(crate) mod general {
    pub use super::game::Game;
    pub use super::state::Board;
}
