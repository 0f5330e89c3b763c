//! The natives that the prelude and the console game are written over.

use super::following;
use super::moves::{CubeMove, MoveList, moves};
use crate::board::{Board, Cell, Game, Line, Move, Side, marked};
use crate::engine::{Budget, Engine, GameValue, Unplayable};
use crate::host::{self, Exception, Fallible, FromValue, Native, Symbol, Value, natives};
use crate::players::advice::{self, ANALYSIS_BUDGET};
use crate::players::analysis::Analysis;
use crate::players::person::{self, Response};

/// What stands for a player's initials in the prelude.
pub const PLACEHOLDER: &str = "XXX";
const PRELUDE: &str = include_str!("../../scheme/prelude.scm");

pub const NATIVES: &[Native] = natives! {
    "cube-move?"(value: &Value) => value.is::<CubeMove>();
    "move->cell"(at: CubeMove) => at.0.number();
    "cell->move"(number: &Value) => CubeMove(cell(Game::QUBIC, number)?);
    "cube-lines"(through: Option<CubeMove>) => lines(Game::QUBIC, through.map(|at| at.0), |line| moves(line.iter().copied()));
    "board-lines"(game: Game, through: Option<&Value>) => {
        let through = through.map(|number| cell(game, number)).transpose()?;
        lines(game, through, |line| Value::list(line.iter().map(|cell| cell.number())))
    };

    "side-to-move"(game: MoveList) => game.turn();
    "marker-at"(game: MoveList, at: CubeMove) => game.marker(at.0);
    "free-moves"(game: MoveList) => moves(game.free_cells());
    "completes-line?"(game: MoveList, at: CubeMove, side: Side) => game.completes_line(at.0, side);
    "threats"(game: MoveList, side: Side) => moves(game.free_cells().filter(|&cell| game.completes_line(cell, side)));
    "winning-line"(game: MoveList) => game.winning_line().map(|line| moves(line.iter().copied()));

    "choose-move"(game: MoveList) => {
        let seed = host::random_below(u64::MAX);
        CubeMove(search(&game, Budget::MOVE, |board, budget| Engine::new().choose(board, seed, budget))?.cell)
    };
    "forcing-sequence"(game: MoveList) => search(&game, ANALYSIS_BUDGET, |board, _| Engine::new().forcing_sequence(board))?.map(moves);
    "solve-game"(game: MoveList) => {
        let solution = search(&game, ANALYSIS_BUDGET, |board, budget| Engine::new().solve(board, budget))?;
        solution.map(|(value, cell)| Value::list([Value::symbol(GameValue::name(Some(value))), CubeMove(cell).into()]))
    };
    "rate-moves"(game: MoveList) => {
        let rated = search(&game, ANALYSIS_BUDGET, |board, budget| Engine::new().analyze(board, budget))?;
        Value::list(rated.into_iter().map(|rating| Value::list([CubeMove(rating.cell).into(), Value::symbol(GameValue::name(rating.value))])))
    };

    "%hint"(game: MoveList) => {
        let seed = host::random_below(u64::MAX);
        let hint = search(&game, Budget::MOVE, |board, budget| advice::hint(board, seed, budget).ok_or(Unplayable::GameOver))?;
        Value::cons(CubeMove(hint.cell).into(), Value::string(&hint.reason.text(!game.turn())))
    };
    "%analysis"(game: MoveList) => {
        let spell = |cell| Move::to(Game::QUBIC, cell).to_string();
        analysis(&search(&game, ANALYSIS_BUDGET, |board, budget| Ok(Analysis::of(board, board.turn(), budget, spell)))?)
    };
    "%respond"(game: MoveList, line: String) => {
        let seed = || host::random_below(u64::MAX);
        match search(&game, ANALYSIS_BUDGET, |board, budget| Ok(person::respond(board, Side::X, &line, budget, seed)))? {
            Response::Play(cell) => cell.number().into(),
            Response::Undo => Value::symbol("undo"),
            Response::Quit => Value::symbol("quit"),
            Response::Show(shown) => analysis(&shown),
            Response::Say(text) => Value::string(&text),
        }
    };
    "%instructions"() => Value::string(&person::instructions(Game::QUBIC));
    "%marked"(symbol: String, is_last: &Value, is_winning: &Value) => {
        Value::string(&marked(&symbol, is_last.is_true(), is_winning.is_true()))
    };
    "%legal-moves"(given: &Value) => moves(following::replay(Game::QUBIC, given).moves().iter().rev().copied());
    "%file-to-reload"() => host::file_to_reload().map(|path| Value::string(&path));
    "%game?"(value: &Value) => value.is::<MoveList>();
    "%marker?"(value: &Value) => value.is::<Side>();
    "%prelude"(initials: Symbol) => host::instantiate(PRELUDE, PLACEHOLDER, initials.0)?;
    "%colour?"() => host::with_console(|console| console.shows_colour());
    "%typed-input?"() => host::with_console(|console| console.is_typed());
};

impl FromValue<'_> for Game {
    const EXPECTED: &'static str = "a size from 3 to 30, or 'cube";

    fn from_value(value: &Value) -> Option<Game> {
        match Symbol::from_value(value) {
            Some(Symbol("cube")) => Some(Game::QUBIC),
            _ => {
                let size = usize::from_value(value)?;
                Game::new(&[size, size], size, false).ok()
            }
        }
    }
}

fn cell(game: Game, number: &Value) -> Fallible<Cell> {
    let cell = number.as_integer().and_then(|number| game.cell(number));
    cell.ok_or_else(|| Exception::expected(&format!("a cell from 1 to {}", game.cell_count()), number))
}

/// All of a game's lines, or those through one cell.
fn lines(game: Game, through: Option<Cell>, convert: impl Fn(&Line) -> Value) -> Value {
    Value::list(match through {
        Some(cell) => game.lines().through(cell).map(convert).collect::<Vec<_>>(),
        None => game.lines().all().map(convert).collect(),
    })
}

/// A pair of the text and a list with each cell's sign, or `#f` for a cell that is taken.
fn analysis(analysis: &Analysis) -> Value {
    let signs = Game::QUBIC.cells().map(|cell| analysis.sign(cell).map(|sign| Value::string(&sign.to_string())));
    Value::cons(Value::string(&analysis.text), Value::list(signs.collect::<Vec<_>>()))
}

/// Runs the engine outside the program's memory limit, until it is done or interrupted.
fn search<T>(
    game: &MoveList,
    budget: Budget<'static>,
    job: impl FnOnce(&Board, Budget) -> Result<T, Unplayable>,
) -> Fallible<T> {
    let board = game.unfinished()?;
    let interrupter = host::interrupter();
    let answer = host::unmetered(|| job(board, budget.or_until(interrupter.flag())));
    host::poll()?;
    answer.map_err(|error| Exception::plain(error.to_string()))
}
