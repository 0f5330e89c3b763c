use super::{Board, Cell, IllegalMove, Line, Outcome, Shape, Side};

/// A game so far: X starts, the sides alternate, and play stops at the first win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    shape: Shape,
    board: Board,
}

impl Position {
    /// The empty board.
    pub fn new(shape: Shape) -> Position {
        Position { shape, board: Board::new(shape.game()) }
    }

    /// The position after these moves.
    pub fn from_moves(shape: Shape, moves: impl IntoIterator<Item = Cell>) -> Result<Position, IllegalMove> {
        Ok(Position { shape, board: Board::from_moves(shape.game(), moves)? })
    }

    /// The board as the engine takes it, if its game is Qubic.
    pub(crate) fn on_cube(board: &Board) -> Option<Position> {
        (board.game() == Shape::Cube.game()).then(|| Position { shape: Shape::Cube, board: board.clone() })
    }

    /// The kind of board.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The moves played, first to last.
    pub fn moves(&self) -> &[Cell] {
        self.board.moves()
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.board.turn()
    }

    /// Whose marker a cell holds.
    pub fn marker(&self, cell: Cell) -> Option<Side> {
        self.board.marker(cell)
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.board.outcome()
    }

    /// The cells that the side to move may take, in order.
    pub fn legal_moves(&self) -> impl Iterator<Item = Cell> {
        self.board.legal_moves()
    }

    /// The line that `side` would hold with a marker on `cell`, whatever is there now.
    pub fn line_completed_by(&self, side: Side, cell: Cell) -> Option<&'static Line> {
        self.board.line_completed_by(side, cell)
    }

    /// Marks a cell for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        self.board.play(cell)
    }

    /// Takes back the last move and returns it.
    pub fn undo(&mut self) -> Option<Cell> {
        self.board.undo()
    }
}
