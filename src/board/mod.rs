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

mod cell;
mod lines;
mod outcome;
mod position;
mod shape;
mod side;

pub use cell::{Cell, Coordinates};
pub use lines::{Line, LineTable};
pub use outcome::Outcome;
pub use position::{IllegalMove, Position};
pub use shape::{Shape, SquareSize};
pub use side::Side;
