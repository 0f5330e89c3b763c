//! Reads games from arguments or standard input, and answers each.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

use super::Failure;
use crate::board::{BadMove, Board, Cell, Game, Move, Notation, Outcome};
use crate::engine::Unplayable;
use crate::terminal::{clipped, printable};

/// A whole game in the longest notation takes about 500.
const LINE_BYTES: usize = 64 * 1024;
const QUOTED_CHARACTERS: usize = 24;

#[derive(clap::Args)]
pub struct Games {
    /// A game's moves, as cell numbers 1 to 64 or '(row column plane)' lists [default: one game a line on stdin]
    #[arg(value_name = "MOVE", allow_negative_numbers = true)]
    moves: Vec<String>,
}

impl Games {
    /// Prints the answer to each unfinished game on the cube, or its error.
    pub fn answer_each(&self, answer: impl Fn(&Board) -> Result<String, Unplayable>) -> Result<ExitCode, Failure> {
        self.answer_each_text(|text| answer(&unfinished(text)?).map_err(|error| error.to_string()))
    }

    /// The same for games on any board, finished or not.
    pub fn answer_each_on(&self, game: Game, answer: impl Fn(&Board) -> String) -> Result<ExitCode, Failure> {
        self.answer_each_text(|text| Ok(answer(&parse(game, text)?)))
    }

    /// Fails, after the last game, if any had an error.
    fn answer_each_text(&self, answer: impl Fn(&str) -> Result<String, String>) -> Result<ExitCode, Failure> {
        let mut status = ExitCode::SUCCESS;
        let mut respond = |text: Result<String, String>| {
            let line = text.and_then(|text| answer(&text)).unwrap_or_else(|error| {
                status = ExitCode::FAILURE;
                format!("error: {error}")
            });
            writeln!(io::stdout(), "{line}").and_then(|()| io::stdout().flush())
        };
        if self.moves.is_empty() {
            while let Some(line) = read_line(&mut io::stdin().lock())? {
                respond(line)?;
            }
        } else {
            respond(Ok(self.moves.join(" ")))?;
        }
        Ok(status)
    }
}

/// The next line, or why it was skipped.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Result<String, String>>> {
    let mut line = Vec::new();
    if input.by_ref().take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() > LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(format!("the line is longer than {LINE_BYTES} bytes"))));
    }
    Ok(Some(Ok(String::from_utf8_lossy(&line).into_owned())))
}

/// The game on the cube that the text spells, if it is still going on.
pub fn unfinished(text: &str) -> Result<Board, String> {
    let board = parse(Game::QUBIC, text)?;
    let last = || words(text).enumerate().last().map(place).unwrap_or_default();
    match board.outcome().map(Outcome::winner) {
        None => Ok(board),
        Some(Some(side)) => Err(format!("{}: the game is over, {side} has won", last())),
        Some(None) => Err(format!("{}: the game is over, the cube is full", last())),
    }
}

fn parse(game: Game, text: &str) -> Result<Board, String> {
    let mut board = Board::new(game);
    for (index, word) in words(text).enumerate() {
        let played = parse_move(&board, word).and_then(|cell| board.play(cell).map_err(|why| why.to_string()));
        played.map_err(|why| format!("{}: {why}", place((index, word))))?;
    }
    Ok(board)
}

/// How an error names a word of a game.
fn place((index, word): (usize, &str)) -> String {
    format!("move {}, `{}`", index + 1, printable(&clipped(word, QUOTED_CHARACTERS)))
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
        let word;
        (word, text) = text.split_at(end.unwrap_or(text.len()));
        (!word.is_empty()).then_some(word)
    })
}

/// The cell that a word names. It may be taken: playing it then says by whom.
fn parse_move(board: &Board, word: &str) -> Result<Cell, String> {
    let game = board.game();
    let expected = || match game.notation() {
        Notation::Column => format!("a move is a column from 1 to {}", game.columns()),
        list => format!("a move is a cell number from 1 to {}, or ({})", game.cell_count(), list.parts().join(" ")),
    };
    if word.starts_with('(') && !word.ends_with(')') {
        return Err("the list is not closed".into());
    }
    let written = Move::typed(word).ok_or_else(expected)?;
    let cell = match written {
        Move::Number(number) if word.parse() != Ok(number) => return Err(expected()),
        Move::Number(number) if game.notation() != Notation::Column => {
            return game.cell(number).ok_or(format!("off the board, cells run from 1 to {}", game.cell_count()));
        }
        _ if game.has_gravity() => board.cell_of(&written),
        _ => game.target(&written),
    };
    cell.map_err(|why| match why {
        BadMove::OffBoard if game == Game::QUBIC => "off the board, coordinates run from 1 to 4".into(),
        BadMove::Malformed(_) => expected(),
        _ => format!("it {why}"),
    })
}
