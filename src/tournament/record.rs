//! What is kept of a game. These types are the journal's format, so a new field needs a default.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::reproduction::load_call;
use crate::board::{BadMove, Board, Game, Outcome};
use crate::entrant::Entrant;
use crate::story::Review;
use crate::syntax::{Diagnostic, Reader};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Line,
    Full,
    Illegal,
    Error,
    Time,
    Memory,
    Exit,
}

impl Reason {
    /// What follows "wins", "draws" or "forfeits" in a sentence.
    pub fn phrase(self, game: Game) -> String {
        const LENGTHS: [&str; 8] = ["three", "four", "five", "six", "seven", "eight", "nine", "ten"];
        match self {
            Reason::Line => {
                let length = game.line_length();
                format!("with {} in a line", LENGTHS.get(length - 3).map_or(length.to_string(), |&word| word.into()))
            }
            Reason::Full => "on a full board".into(),
            Reason::Illegal => "by an illegal move".into(),
            Reason::Error => "by an error".into(),
            Reason::Time => "on time".into(),
            Reason::Memory => "on memory".into(),
            Reason::Exit => "by exiting".into(),
        }
    }
}

/// A finished game. A side is 0 for the one who starts and 1 for the other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Its place in the results, counted from 1.
    pub number: usize,
    /// Each side's index among the competitors.
    pub players: [usize; 2],
    /// The legal moves, as cell numbers. Those of an opening come first.
    pub cells: Vec<usize>,
    /// `None` for a draw.
    pub winning_side: Option<usize>,
    /// Why it ended.
    pub reason: Reason,
    /// The loser's fault, if that ended the game.
    pub forfeit: Option<Forfeit>,
    /// How each side went about it.
    pub tallies: [MoveStats; 2],
    /// What a version 1 journal has in place of a review.
    #[serde(skip_serializing)]
    pub thrown_away: Option<ThrownAway>,
    /// Only a game that a report tells in full has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forfeit {
    pub diagnostic: Diagnostic,
    /// What to type at the prompt to get there.
    pub calls: Vec<String>,
    /// The start of what the last call printed.
    pub output: String,
    /// The number of the taken cell that an illegal move named. Under gravity it is the top of the full column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tried: Option<usize>,
    /// What was wrong with an illegal move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bad_move: Option<BadMove>,
}

impl Forfeit {
    pub fn saying(message: &str) -> Forfeit {
        Forfeit {
            diagnostic: Diagnostic::new(message),
            calls: Vec::new(),
            output: String::new(),
            tried: None,
            bad_move: None,
        }
    }

    /// Makes its paths lead to where the same program lies now, such as in a later download.
    pub(super) fn move_to(&mut self, entrant: &Entrant) {
        if let Some(load) = self.calls.get_mut(1) {
            let call = Reader::without_spans(load.as_str(), 0).read().ok().flatten();
            let is_plain = call.is_some_and(|call| matches!(call.as_form(), Some(("load", _))));
            *load = load_call(entrant, is_plain);
        }
        if let Some(location) = &mut self.diagnostic.location {
            let files = entrant.sources.files.iter().filter(|file| Path::new(&location.file).ends_with(&file.name));
            if let Some(file) = files.max_by_key(|file| file.name.len()) {
                location.file.clone_from(&file.path);
            }
        }
    }
}

/// How one side went about a game.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MoveStats {
    /// How often it was asked for a move.
    pub moves: usize,
    pub seconds: f64,
    pub longest_seconds: f64,
    /// Whether it left a move of its own unmarked.
    pub unmarked: bool,
}

impl MoveStats {
    pub fn add_move(&mut self, seconds: f64) {
        self.add(MoveStats { moves: 1, seconds, longest_seconds: seconds, unmarked: false });
    }

    pub fn add(&mut self, other: MoveStats) {
        self.moves += other.moves;
        self.seconds += other.seconds;
        self.longest_seconds = self.longest_seconds.max(other.longest_seconds);
        self.unmarked |= other.unmarked;
    }

    pub fn mean_seconds(&self) -> f64 {
        self.seconds / self.moves.max(1) as f64
    }
}

/// A move that the engine has proved to be worse than another.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct ThrownAway {
    /// Its place in the game, counted from 0.
    pub index: usize,
    pub better_cell: usize,
    /// Whether the better move wins, or is only known not to lose.
    pub had_win: bool,
    /// Whether the move played loses, or is only known not to win.
    pub loses: bool,
}

impl Record {
    /// By index among the competitors.
    pub fn winner(&self) -> Option<usize> {
        self.winning_side.map(|side| self.players[side])
    }

    /// By index among the competitors.
    pub fn loser(&self) -> Option<usize> {
        self.winning_side.map(|side| self.players[1 - side])
    }

    /// The side of a competitor who plays in it.
    pub fn side_of(&self, competitor: usize) -> usize {
        usize::from(self.players[1] == competitor)
    }

    /// What a side scored, in halves.
    pub fn half_points(&self, side: usize) -> usize {
        self.winning_side.map_or(1, |winner| if winner == side { 2 } else { 0 })
    }

    /// How the game ended, as a sentence about the two sides.
    pub fn verdict(&self, game: Game, names: [&str; 2]) -> String {
        let how = self.reason.phrase(game);
        match self.winning_side {
            None => format!("{} and {} draw {how}.", names[0], names[1]),
            Some(side) if self.forfeit.is_some() => {
                format!("{} wins: {} forfeits {how}.", names[side], names[1 - side])
            }
            Some(side) => format!("{} beats {} {how}.", names[side], names[1 - side]),
        }
    }

    /// Whether the result agrees with the moves. One that was read from a file might not.
    pub fn is_sound(&self, game: Game) -> bool {
        let Some(board) = self.board(game) else { return false };
        let result_agrees = match (board.outcome(), self.winning_side, self.reason) {
            (Some(Outcome::Win { .. }), Some(side), Reason::Line) => side == (self.cells.len() + 1) % 2,
            (Some(Outcome::Draw), None, Reason::Full) => true,
            (None, Some(side), reason) => side < 2 && !matches!(reason, Reason::Line | Reason::Full),
            _ => false,
        };
        let on_board =
            |thrown: ThrownAway| thrown.index < self.cells.len() && game.cell(thrown.better_cell as i64).is_some();
        result_agrees
            && self.forfeit.is_some() == board.outcome().is_none()
            && self.forfeit.iter().flat_map(|forfeit| forfeit.tried).all(|cell| game.cell(cell as i64).is_some())
            && self.thrown_away.is_none_or(on_board)
            && self.tallies.iter().all(|tally| tally.moves <= game.cell_count())
    }

    /// The final board, unless the moves are not a legal game.
    pub fn board(&self, game: Game) -> Option<Board> {
        Board::from_numbers(game, &self.cells)
    }
}

#[cfg(test)]
impl Record {
    /// A result without moves.
    pub(super) fn sample(players: [usize; 2], winning_side: Option<usize>, reason: Reason) -> Record {
        let forfeit = (reason == Reason::Error).then(|| Forfeit::saying("bad"));
        let tallies = Default::default();
        Record {
            number: 1,
            players,
            cells: Vec::new(),
            winning_side,
            reason,
            forfeit,
            tallies,
            thrown_away: None,
            review: None,
        }
    }
}
