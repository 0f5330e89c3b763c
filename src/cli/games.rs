//! Reads games on the cube from arguments or standard input, and answers each with one line.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

use super::Failure;
use crate::board::{BadMove, Cell, Game, Move, Outcome, Position, Shape};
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
    /// Prints the answer to each game, or its error. Fails, after the last game, if any had an error.
    pub fn answer_each(&self, answer: impl Fn(&Position) -> Result<String, Unplayable>) -> Result<ExitCode, Failure> {
        let mut status = ExitCode::SUCCESS;
        let mut respond = |text: Result<String, String>| {
            let game = text.and_then(|text| unfinished(&text));
            let line = game.and_then(|game| answer(&game).map_err(|error| error.to_string())).unwrap_or_else(|error| {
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

/// A cell in both notations, the number first.
pub fn spell(cell: Cell) -> String {
    format!("{cell} {}", Move::to(Game::QUBIC, cell))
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

/// The game that the text spells, if it is still going on.
pub fn unfinished(text: &str) -> Result<Position, String> {
    let mut game = Position::new(Shape::Cube);
    let mut last = String::new();
    for (index, word) in words(text).enumerate() {
        last = format!("move {}, `{}`", index + 1, printable(&clipped(word, QUOTED_CHARACTERS)));
        let cell = parse_move(word).map_err(|cause| format!("{last}: {cause}"))?;
        game.play(cell).map_err(|cause| format!("{last}: {cause}"))?;
    }
    match game.outcome().map(Outcome::winner) {
        None => Ok(game),
        Some(Some(side)) => Err(format!("{last}: the game is over, {side} has won")),
        Some(None) => Err(format!("{last}: the game is over, the cube is full")),
    }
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

fn parse_move(word: &str) -> Result<Cell, &'static str> {
    const EXPECTED: &str = "a move is a cell number from 1 to 64, or (row column plane)";
    if word.starts_with('(') && !word.ends_with(')') {
        return Err("the list is not closed");
    }
    match Move::typed(word).ok_or(EXPECTED)? {
        Move::Number(number) if word.parse() == Ok(number) => {
            Game::QUBIC.cell(number).ok_or("off the board, cells run from 1 to 64")
        }
        list => Game::QUBIC.target(&list).map_err(|why| match why {
            BadMove::OffBoard => "off the board, coordinates run from 1 to 4",
            _ => EXPECTED,
        }),
    }
}
