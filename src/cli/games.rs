//! Reads games from arguments or standard input, and answers each.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

use super::failure::Failure;
use crate::board::{BadMove, Board, Cell, Game, IllegalMove, Move, Notation, Outcome, Side};
use crate::engine::Unplayable;
use crate::terminal::{clipped, printable};

/// A whole game in the longest notation takes about 500.
const MAX_LINE_BYTES: usize = 64 * 1024;
const QUOTED_CHARACTERS: usize = 24;

/// Why a game gets no answer.
#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    LongLine,
    #[error("move {number}, `{}`: {cause}", printable(&clipped(word, QUOTED_CHARACTERS)))]
    Move { number: usize, word: String, cause: MoveError },
    #[error(transparent)]
    Unplayable(#[from] Unplayable),
}

#[derive(Debug, thiserror::Error)]
pub enum MoveError {
    #[error("the list is not closed")]
    Unclosed,
    #[error("a move is a column from 1 to {0}")]
    NotAColumn(usize),
    #[error("a move is a cell number from 1 to {}, or ({})", .0.cell_count(), .0.notation().parts().join(" "))]
    NotACell(Game),
    #[error("off the board, cells run from 1 to {0}")]
    NoSuchCell(usize),
    #[error("off the board, coordinates run from 1 to 4")]
    OffTheCube,
    #[error("it {0}")]
    Bad(BadMove),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("the game is over, {0} has won")]
    Wins(Side),
    #[error("the game is over, the cube is full")]
    FillsTheCube,
}

#[derive(clap::Args)]
pub struct Games {
    /// A game's moves, as cell numbers 1 to 64 or '(row column plane)' lists [default: one game a line on stdin]
    #[arg(value_name = "MOVE", allow_negative_numbers = true)]
    moves: Vec<String>,
}

impl Games {
    /// Prints the answer to each game, or its error. Fails, after the last game, if any had an error.
    pub fn answer_each(&self, answer: impl Fn(&str) -> Result<String, GameError>) -> Result<ExitCode, Failure> {
        let mut status = ExitCode::SUCCESS;
        let mut print = |result| {
            let line = match result {
                Ok(line) => line,
                Err(error) => {
                    status = ExitCode::FAILURE;
                    format!("error: {error}")
                }
            };
            writeln!(io::stdout(), "{line}")?;
            io::stdout().flush()
        };
        if self.moves.is_empty() {
            while let Some(line) = read_line(MAX_LINE_BYTES)? {
                print(if line.is_cut { Err(GameError::LongLine) } else { answer(&line.text) })?;
            }
        } else {
            print(answer(&self.moves.join(" ")))?;
        }
        Ok(status)
    }
}

pub struct InputLine {
    pub text: String,
    pub is_cut: bool,
}

/// The next line of standard input, if there is one. Of a line over the limit, only the start is kept.
pub fn read_line(limit: usize) -> io::Result<Option<InputLine>> {
    let mut input = io::stdin().lock();
    let mut bytes = Vec::new();
    if input.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let is_cut = bytes.len() > limit && !bytes.ends_with(b"\n");
    if is_cut {
        input.skip_until(b'\n')?;
    }
    Ok(Some(InputLine { text: String::from_utf8_lossy(&bytes).into(), is_cut }))
}

/// The game on the cube that the text spells, if it is still going on.
pub fn parse_unfinished(text: &str) -> Result<Board, GameError> {
    let board = parse(Game::QUBIC, text)?;
    let cause = match board.outcome() {
        None => return Ok(board),
        Some(Outcome::Win { side, .. }) => MoveError::Wins(side),
        Some(Outcome::Draw) => MoveError::FillsTheCube,
    };
    Err(GameError::Move { number: board.moves().len(), word: words(text).last().unwrap_or_default().into(), cause })
}

/// The game that the text spells, finished or not.
pub fn parse(game: Game, text: &str) -> Result<Board, GameError> {
    let mut board = Board::new(game);
    for (word, number) in words(text).zip(1..) {
        let played = parse_move(&board, word).and_then(|cell| Ok(board.play(cell)?));
        played.map_err(|cause| GameError::Move { number, word: word.into(), cause })?;
    }
    Ok(board)
}

fn separates(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | '\u{feff}')
}

/// Splits text into moves: a list runs to its closing parenthesis, and anything else to a space, a comma or a list.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_matches(separates);
        let end = if text.starts_with('(') {
            text.find(')').map(|index| index + 1)
        } else {
            text.find(|character| separates(character) || character == '(')
        };
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        text = rest;
        (!word.is_empty()).then_some(word)
    })
}

/// The cell that a word names. It may be taken: playing it then says by whom.
fn parse_move(board: &Board, word: &str) -> Result<Cell, MoveError> {
    let game = board.game();
    let expected = || match game.notation() {
        Notation::Column => MoveError::NotAColumn(game.columns()),
        _ => MoveError::NotACell(game),
    };
    if word.starts_with('(') && !word.ends_with(')') {
        return Err(MoveError::Unclosed);
    }
    let written = Move::typed(word).ok_or_else(expected)?;
    let cell = match written {
        Move::Number(number) if word.parse() != Ok(number) => return Err(expected()),
        Move::Number(number) if game.notation() != Notation::Column => {
            return game.cell(number).ok_or(MoveError::NoSuchCell(game.cell_count()));
        }
        _ if game.has_gravity() => board.cell_of(&written),
        _ => game.target(&written),
    };
    cell.map_err(|why| match why {
        BadMove::OffBoard if game == Game::QUBIC => MoveError::OffTheCube,
        BadMove::Malformed(_) => expected(),
        _ => MoveError::Bad(why),
    })
}
