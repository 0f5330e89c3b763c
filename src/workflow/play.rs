//! A person's game: the position, advice on it, and an opponent's replies.

use serde::{Deserialize, Serialize};

use super::prompt::silent_interpreter;
use super::{EditorProgram, Error, Position, Rules};
use crate::board::{Board, Cell, Game, Outcome, Side};
use crate::check::Config;
use crate::engine::{Budget, GameValue};
use crate::entrant::Launcher;
use crate::host::Value;
use crate::players::advice;
use crate::report::replay::Replay;
use crate::story::Review;
use crate::tournament::{BuiltIn, Entry, Exclusion, Pool, Reason, Record, SeatError, Settings};

/// The work of several seconds. The next move ends it.
const PATIENCE: Budget = Budget::work(60_000_000);

/// The work of a second or so.
const REVIEW_WORK: u64 = 10_000_000;

/// The usual level of `qubic play`, which is no built-in entrant.
const SMART: &str = "smart";

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Hint {
    cell: usize,
    reason: String,
    /// Those that the move is about.
    lines: Vec<Vec<usize>>,
}

pub fn hint(board: &Board, seed: u64) -> Result<Hint, Error> {
    let hint = advice::hint(board, seed, Budget::MOVE).ok_or(Error::GameOver)?;
    let lines = hint.lines.iter().map(|line| Cell::numbers(line)).collect();
    Ok(Hint { cell: hint.cell.number(), reason: hint.reason.text(!board.turn()), lines })
}

/// Reports the value of each cell by its number: after a quick search, and again after a long one, so that easy cells do not wait for hard ones.
pub fn values(board: &Board, report: impl Fn(Vec<(usize, Option<GameValue>)>)) {
    for budget in [Budget::MOVE, PATIENCE] {
        let values = advice::values(board, budget);
        report(values.iter().map(|&(cell, value)| (cell.number(), value)).collect());
        if values.iter().all(|(_, value)| value.is_some()) {
            break;
        }
    }
}

/// The end of the game if the side to move plays out a forced win.
pub fn forced_win(board: &Board) -> Option<Position> {
    let moves = advice::forced_win(board, PATIENCE)?;
    Some(Position::of(&moves.into_iter().fold(board.clone(), |board, cell| board.after(cell))))
}

/// A game that has ended on the board, with its story.
pub fn replay(board: &Board) -> Replay {
    let winner = board.outcome().and_then(Outcome::winner);
    let record = Record {
        number: 1,
        players: [0, 1],
        cells: Cell::numbers(board.moves()),
        winning_side: winner.map(Side::index),
        reason: if winner.is_some() { Reason::Line } else { Reason::Full },
        forfeit: None,
        tallies: Default::default(),
        thrown_away: None,
        review: Some(Review::of(board, 0, REVIEW_WORK)),
    };
    Replay::between(["X".into(), "O".into()], board.game(), 0, &record)
}

#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Opponent {
    Builtin(String),
    Program(EditorProgram),
}

impl Opponent {
    /// Names decide the games' seeds, so they are those that the command would give.
    pub fn entry(&self, config: &Config) -> Result<Entry, Error> {
        match self {
            Opponent::Builtin(name) => Ok(Entry::built_in(BuiltIn::named(name, config.game())?)),
            Opponent::Program(program) => {
                let name = program.main.file_stem().unwrap_or_default().display().to_string();
                Ok(Entry::submitted(name, program.submission(&config.spelling)))
            }
        }
    }

    /// The number of the cell that it plays. It is told the whole game each time, so that moves can be taken back.
    pub fn reply(&self, board: &Board, rules: &Rules, seed: u64) -> Result<usize, Error> {
        if matches!(self, Opponent::Builtin(name) if name == SMART) {
            return smart_move(board, seed);
        }
        let config = Rules { game: board.game(), config: rules.config.clone() }.config()?;
        let launcher = Launcher::in_process(config.limits());
        let competitor = self.entry(&config)?.admit(&launcher, board.game(), false)?.map_err(cannot_play)?;
        let settings = Settings::new(board.game(), &launcher, 1, seed);
        let pool = Pool::new(1);
        let mut seat = competitor.seat(&settings, seed, &pool);
        let mut play = || {
            seat.start()?;
            for &cell in board.moves() {
                seat.notify(cell)?;
            }
            seat.make_move(board)
        };
        match play() {
            Ok(cell) => Ok(cell.number()),
            Err(SeatError::Forfeit(_, forfeit)) => Err(Error::Text(forfeit.diagnostic)),
            Err(SeatError::Io(error)) => Err(error.into()),
            Err(SeatError::Undo) => unreachable!("only a person takes a move back"),
        }
    }
}

pub(super) fn cannot_play(exclusion: Exclusion) -> Error {
    let mut reason = exclusion.bar.reason();
    reason.message.insert_str(0, &format!("{} cannot play: ", exclusion.name));
    Error::Text(reason)
}

/// The names of the computer's ways to play, the weakest first.
pub(super) fn levels(game: Game) -> Vec<String> {
    let mut levels = Vec::new();
    for built_in in BuiltIn::of(game) {
        levels.push(built_in.to_string());
        if built_in == BuiltIn::Blocker && console_size(game).is_some() {
            levels.push(SMART.into());
        }
    }
    levels
}

/// The size that the console game's `makeBoard` takes, if that game is played on this board.
fn console_size(game: Game) -> Option<Value> {
    if game == Game::QUBIC {
        return Some(Value::symbol("cube"));
    }
    let is_square = format!("{0}x{0}", game.rows()).parse() == Ok(game);
    is_square.then(|| game.rows().into())
}

fn smart_move(board: &Board, seed: u64) -> Result<usize, Error> {
    let size = console_size(board.game()).ok_or(Error::NoSuchLevel)?;
    // The console game's computer is always O.
    let mark = |cell| match board.marker(cell) {
        Some(side) if side == board.turn() => Value::symbol("O"),
        Some(_) => Value::symbol("X"),
        None => Value::symbol("-"),
    };
    let marks = Value::list(board.game().cells().map(mark).collect::<Vec<_>>());
    let mut interpreter = silent_interpreter(Default::default(), seed)?;
    let position = interpreter.call("makeBoard", &[size, marks])?;
    let number = interpreter.call("smartComputerMove", &[position])?.as_integer().ok_or(Error::GameOver)?;
    Ok(number as usize)
}
