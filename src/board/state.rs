use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cell, Game, IllegalMove, Line, Outcome, Side};

/// A game so far: X starts, the sides alternate, and play stops at the first win.
///
/// ```
/// use qubic::board::{Board, Game, Move, Outcome, Side};
///
/// let mut board = Board::new(Game::CONNECT_FOUR);
/// for column in [4, 5, 4, 5, 4, 5, 4] {
///     board.play(board.cell_of(&Move::Number(column))?)?;
/// }
/// assert_eq!(board.outcome().and_then(Outcome::winner), Some(Side::X));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    game: Game,
    markers: Vec<Option<Side>>,
    moves: Vec<Cell>,
    outcome: Option<Outcome>,
}

impl Board {
    /// The empty board.
    pub fn new(game: Game) -> Board {
        Board { game, markers: vec![None; game.cell_count()], moves: Vec::new(), outcome: None }
    }

    /// The board after these moves.
    pub fn from_moves(game: Game, moves: impl IntoIterator<Item = Cell>) -> Result<Board, IllegalMove> {
        let mut board = Board::new(game);
        for cell in moves {
            board.play(cell)?;
        }
        Ok(board)
    }

    /// The board after the cells with these numbers, if they are a legal game.
    pub(crate) fn from_numbers(game: Game, numbers: &[usize]) -> Option<Board> {
        let cells: Option<Vec<_>> = numbers.iter().map(|&number| game.cell(number as i64)).collect();
        Board::from_moves(game, cells?).ok()
    }

    /// The rules that it is played by.
    pub fn game(&self) -> Game {
        self.game
    }

    /// The moves played, first to last.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        Side::of_move(self.moves.len())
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
        self.game.cells().filter(|&cell| self.check(cell).is_ok())
    }

    /// The line that `side` would hold with a marker on `cell`, whatever is there now.
    pub fn line_completed_by(&self, side: Side, cell: Cell) -> Option<&'static Line> {
        self.lines_completed_by(side, cell).next()
    }

    pub(crate) fn lines_completed_by(&self, side: Side, cell: Cell) -> impl Iterator<Item = &'static Line> {
        let held = move |&other: &Cell| other == cell || self.marker(other) == Some(side);
        self.game.lines().through(cell).filter(move |line| line.iter().all(held))
    }

    /// The legal moves with which `side` would complete a line, were it to move.
    pub fn winning_moves(&self, side: Side) -> impl Iterator<Item = Cell> {
        self.legal_moves().filter(move |&cell| self.line_completed_by(side, cell).is_some())
    }

    /// Marks a cell for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        self.check(cell)?;
        let side = self.turn();
        self.markers[cell.index()] = Some(side);
        self.moves.push(cell);
        self.outcome = match self.line_completed_by(side, cell) {
            Some(line) => Some(Outcome::Win { side, line }),
            None if self.moves.len() == self.markers.len() => Some(Outcome::Draw),
            None => None,
        };
        Ok(())
    }

    /// The board after one more move. It panics if the move is illegal.
    pub fn after(&self, cell: Cell) -> Board {
        let mut next = self.clone();
        next.play(cell).expect("the move is legal");
        next
    }

    /// The empty board, and then the board after each move.
    pub fn history(&self) -> Vec<Board> {
        let mut boards = vec![Board::new(self.game)];
        for (index, &cell) in self.moves.iter().enumerate() {
            boards.push(boards[index].after(cell));
        }
        boards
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
            Some(None) if self.game.below(cell).is_some_and(|below| self.marker(below).is_none()) => {
                Err(IllegalMove::Unsupported(cell))
            }
            Some(None) => Ok(()),
        }
    }
}

/// A board is stored as its game and the numbers of the cells played.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.game(), Cell::numbers(self.moves())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Board, D::Error> {
        let (game, numbers) = <(Game, Vec<usize>)>::deserialize(deserializer)?;
        Board::from_numbers(game, &numbers).ok_or_else(|| de::Error::custom("expected the moves of a legal game"))
    }
}

#[cfg(test)]
impl Board {
    /// The board after moves that are given by cell number.
    pub(crate) fn numbered(game: &str, numbers: &[i64]) -> Result<Board, IllegalMove> {
        let game: Game = game.parse().unwrap();
        Board::from_moves(game, numbers.iter().map(|&number| game.cell(number).unwrap()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_needs_one_under_it_where_markers_drop() {
        let message = |game, numbers| Board::numbered(game, numbers).unwrap_err().to_string();
        assert_eq!(message("connect4", &[1, 9]), "the cell under cell 9 is empty");
        assert_eq!(message("3x3x3,gravity", &[9, 10]), "the cell under cell 10 is empty");
    }

    #[test]
    fn a_full_board_is_a_draw_until_a_move_is_taken_back() {
        let mut board = Board::numbered("3x3", &[1, 2, 3, 5, 4, 6, 8, 7, 9]).unwrap();
        assert_eq!(board.outcome(), Some(Outcome::Draw));
        let last = board.undo();
        assert_eq!((board.outcome(), board.legal_moves().next()), (None, last));
    }
}
