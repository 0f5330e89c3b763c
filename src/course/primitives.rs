//! The natives that the prelude and the console game are written over.

use super::moves::{CubeGame, MoveList, game_played, move_to, moves, places, target, unfinished};
use super::{Assignment, PLACEHOLDER, following};
use crate::board::{Board, Cell, Game, Line, Move, Side, marked};
use crate::engine::{Budget, GameValue};
use crate::host::{self, Exception, Fallible, FromValue, Native, Symbol, Value, natives};
use crate::players::advice::{self, ANALYSIS_BUDGET, Hint};
use crate::players::analysis::Analysis;
use crate::players::person::{self, Response};
use crate::players::tactics::TacticalSearch;

const PRELUDE: &str = include_str!("../../scheme/prelude.scm");

pub const NATIVES: &[Native] = natives! {
    "cube-move?"(value: &Value) => target(value).is_ok();
    "move->cell"(at: &Value) => target(at)?.number();
    "cell->move"(number: &Value) => move_to(cell(game_played(), number)?);
    "cube-lines"(through: Option<&Value>) => lines(game_played(), through.map(target).transpose()?, places);
    "board-lines"(game: Game, through: Option<&Value>) => {
        let through = through.map(|number| cell(game, number)).transpose()?;
        lines(game, through, |line| Value::list(line.iter().map(|cell| cell.number())))
    };

    "side-to-move"(game: MoveList) => game.turn();
    "marker-at"(game: MoveList, at: &Value) => game.top(target(at)?).map(|(_, side)| side);
    "free-move?"(game: MoveList, at: &Value) => game.landing(target(at)?).is_some();
    "free-moves"(game: MoveList) => moves(game.free_cells());
    "holds-line?"(game: MoveList, at: &Value) => game.top(target(at)?).is_some_and(|(cell, side)| game.completes_line(cell, side));
    "completes-line?"(game: MoveList, at: &Value, side: Side) => {
        let cell = game.landing(target(at)?).or(game.top(target(at)?).map(|(cell, _)| cell));
        cell.is_some_and(|cell| game.completes_line(cell, side))
    };
    "threats"(game: MoveList, side: Side) => moves(game.free_cells().filter(|&cell| game.completes_line(cell, side)));
    "winning-line"(game: MoveList) => game.win().map(|(_, line)| places(line));

    "choose-move"(game: MoveList) => move_to(hint(&game.board)?.cell);
    "forcing-sequence"(game: MoveList) => {
        search(&game.board, ANALYSIS_BUDGET, |board, _| TacticalSearch::default().best_forcing_sequence(board))?.map(moves)
    };
    "solve-game"(game: MoveList) => {
        let solution = search(&game.board, ANALYSIS_BUDGET, advice::solution)?;
        solution.map(|(value, cell)| Value::list([Value::symbol(GameValue::name(Some(value))), move_to(cell)]))
    };
    "rate-moves"(game: MoveList) => {
        let rated = search(&game.board, ANALYSIS_BUDGET, advice::values)?;
        Value::list(rated.into_iter().map(|(cell, value)| Value::list([move_to(cell), Value::symbol(GameValue::name(value))])))
    };

    "%hint"(game: MoveList) => {
        let hint = hint(&game.board)?;
        Value::cons(move_to(hint.cell), Value::string(&hint.reason.text(!game.turn())))
    };
    "%analysis"(game: MoveList) => {
        let spell = |cell| Move::to(game.board.game(), cell).to_string();
        let found = search(&game.board, ANALYSIS_BUDGET, |board, budget| Analysis::of(board, board.turn(), budget, spell))?;
        analysis(game.board.game(), &found)
    };
    "%winner"(game: MoveList) => game.win().map(|(side, _)| side);
    "%gravity?"() => game_played().has_gravity();
    "%sizes"() => Value::list([game_played().rows(), game_played().columns(), game_played().planes()]);
    "%marker-on"(game: MoveList, number: &Value) => game.marker(cell(game.board.game(), number)?);
    "%picture"(game: MoveList, number: &Value) => {
        let cell = cell(game.board.game(), number)?;
        let symbol = game.marker(cell).map_or(".".into(), |side| side.to_string());
        Value::string(&marked(&symbol, game.last() == Some(cell), game.win().is_some_and(|(_, line)| line.contains(&cell))))
    };
    "%legal-moves"(given: &Value) => moves(following::replay(game_played(), given).moves().iter().rev().copied());
    "%game?"(value: &Value) => value.is::<MoveList>();
    "%marker?"(value: &Value) => value.is::<Side>();

    "%worded"(text: String, initials: Option<Symbol>) => {
        Value::string(&Assignment::current().word(&text, initials.map_or(PLACEHOLDER, |initials| initials.0)))
    };
    "%allowed-built-ins"() => {
        Assignment::current().builtins.as_ref().map(|names| Value::list(names.iter().map(|name| Value::string(name))))
    };
    "%prelude"(initials: Symbol) => {
        let spelling = &Assignment::current().spelling;
        host::instantiate(PRELUDE, &|name| name.starts_with(PLACEHOLDER).then(|| spelling.respell(name, initials.0)))?
    };
    "%file-to-reload"() => host::file_to_reload().map(|path| Value::string(&path));

    "%cube-choice"(game: CubeGame) => hint(&game.0)?.cell.number();
    "%respond"(game: CubeGame, line: String) => {
        let seed = || host::random_below(u64::MAX);
        match search(&game.0, ANALYSIS_BUDGET, |board, budget| person::respond(board, Side::X, &line, budget, seed))? {
            Response::Play(cell) => cell.number().into(),
            Response::Undo => Value::symbol("undo"),
            Response::Quit => Value::symbol("quit"),
            Response::Show(shown) => analysis(Game::QUBIC, &shown),
            Response::Say(text) => Value::string(&text),
        }
    };
    "%instructions"() => Value::string(&person::instructions(Game::QUBIC));
    "%marked"(symbol: String, is_last: &Value, is_winning: &Value) => {
        Value::string(&marked(&symbol, is_last.is_true(), is_winning.is_true()))
    };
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

/// A pair of the text and a list with each cell's sign, or `#f` for a cell that cannot be played.
fn analysis(game: Game, analysis: &Analysis) -> Value {
    let signs = game.cells().map(|cell| analysis.sign(cell).map(|sign| Value::string(&sign.to_string())));
    Value::cons(Value::string(&analysis.text), Value::list(signs.collect::<Vec<_>>()))
}

fn hint(board: &Board) -> Fallible<Hint> {
    let seed = host::random_below(u64::MAX);
    Ok(search(board, Budget::MOVE, |board, budget| advice::hint(board, seed, budget))?.expect("the game is not over"))
}

/// Searches outside the program's memory limit, until it is done or interrupted.
fn search<T>(board: &Board, budget: Budget<'static>, job: impl FnOnce(&Board, Budget) -> T) -> Fallible<T> {
    let (board, interrupter) = (unfinished(board)?, host::interrupter());
    let answer = host::unmetered(|| job(board, budget.or_until(interrupter.flag())));
    host::poll()?;
    Ok(answer)
}
