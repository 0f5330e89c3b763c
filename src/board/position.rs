use super::{Cell, Line, Outcome, Shape, Side};

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The cell belongs to a larger board.
    #[error("cell {0} is off the board")]
    OffBoard(Cell),
    /// The cell already holds this side's marker.
    #[error("cell {0} is taken by {1}")]
    Taken(Cell, Side),
    /// In Connect Four, a marker would drop past the cell.
    #[error("the cell under cell {0} is empty")]
    Unsupported(Cell),
    /// This side has won already.
    #[error("{0} has already won")]
    AlreadyWon(Side),
}

/// A game so far: X starts, the sides alternate, and play stops at the first win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    shape: Shape,
    markers: Vec<Option<Side>>,
    moves: Vec<Cell>,
    outcome: Option<Outcome>,
}

impl Position {
    /// The empty board.
    pub fn new(shape: Shape) -> Position {
        Position { shape, markers: vec![None; shape.cell_count()], moves: Vec::new(), outcome: None }
    }

    /// The position after these moves.
    pub fn from_moves(shape: Shape, moves: impl IntoIterator<Item = Cell>) -> Result<Position, IllegalMove> {
        let mut position = Position::new(shape);
        moves.into_iter().try_for_each(|cell| position.play(cell))?;
        Ok(position)
    }

    /// The kind of board.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The moves played, first to last.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        if self.moves.len().is_multiple_of(2) { Side::X } else { Side::O }
    }

    /// Whose marker a cell holds.
    pub fn marker(&self, cell: Cell) -> Option<Side> {
        self.markers.get(cell.index()).copied().flatten()
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The cells that the side to move may take, in order.
    pub fn legal_moves(&self) -> impl Iterator<Item = Cell> {
        self.shape.cells().filter(|&cell| self.check(cell).is_ok())
    }

    /// The line that `side` would hold with a marker on `cell`, whatever is there now.
    pub fn line_completed_by(&self, side: Side, cell: Cell) -> Option<&'static Line> {
        let held = |&other: &Cell| other == cell || self.marker(other) == Some(side);
        self.shape.lines().through(cell).find(|line| line.iter().all(held))
    }

    /// Marks a cell for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        self.check(cell)?;
        let side = self.turn();
        self.markers[cell.index()] = Some(side);
        self.moves.push(cell);
        self.outcome = match self.line_completed_by(side, cell) {
            Some(line) => Some(Outcome::Win { side, line }),
            None => (self.moves.len() == self.markers.len()).then_some(Outcome::Draw),
        };
        Ok(())
    }

    /// Takes back the last move and returns it.
    pub fn undo(&mut self) -> Option<Cell> {
        let cell = self.moves.pop()?;
        self.markers[cell.index()] = None;
        self.outcome = None;
        Some(cell)
    }

    fn check(&self, cell: Cell) -> Result<(), IllegalMove> {
        if let Some(winner) = self.outcome.and_then(Outcome::winner) {
            return Err(IllegalMove::AlreadyWon(winner));
        }
        match self.markers.get(cell.index()) {
            None => Err(IllegalMove::OffBoard(cell)),
            Some(&Some(side)) => Err(IllegalMove::Taken(cell, side)),
            Some(None) if self.would_drop_past(cell) => Err(IllegalMove::Unsupported(cell)),
            Some(None) => Ok(()),
        }
    }

    fn would_drop_past(&self, cell: Cell) -> bool {
        let below = cell.index().checked_sub(self.shape.columns());
        self.shape == Shape::ConnectFour && below.is_some_and(|index| self.markers[index].is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::SquareSize;

    fn play(shape: Shape, numbers: &[i64]) -> Result<Position, IllegalMove> {
        Position::from_moves(shape, numbers.iter().map(|&number| shape.cell(number).unwrap()))
    }

    #[test]
    fn illegal_moves_name_their_cause() {
        let message = |shape, numbers| play(shape, numbers).unwrap_err().to_string();
        assert_eq!(message(Shape::Cube, &[7, 7]), "cell 7 is taken by X");
        assert_eq!(message(Shape::Cube, &[1, 2, 22, 3, 43, 4, 64, 5]), "X has already won");
        assert_eq!(message(Shape::ConnectFour, &[1, 9]), "the cell under cell 9 is empty");
    }

    #[test]
    fn a_full_board_is_a_draw_until_a_move_is_taken_back() {
        let mut game = play(Shape::Square(SquareSize::new(3).unwrap()), &[1, 2, 3, 5, 4, 6, 8, 7, 9]).unwrap();
        assert_eq!(game.outcome(), Some(Outcome::Draw));
        let last = game.undo();
        assert_eq!((game.outcome(), game.legal_moves().next()), (None, last));
    }
}
