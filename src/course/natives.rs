//! The natives that the prelude and the console game are written over.

use std::rc::Rc;

use super::moves::{CubeGame, as_target, game_played, move_to, moves, places, target};
use super::primitives::{MoveList, PRELUDE, Refusal, unfinished};
use super::state::State;
use super::{PLACEHOLDER, drawing};
use crate::board::{Board, Cell, Game, Line, Move, Side, marked};
use crate::engine::{Budget, GameValue};
use crate::host::{self, Exception, Fallible, FromValue, Native, Symbol, Value, natives};
use crate::players::advice::{self, ANALYSIS_BUDGET, Hint};
use crate::players::analysis::Analysis;
use crate::players::person::{self, Response};
use crate::players::tactics::TacticalSearch;

pub const NATIVES: &[Native] = natives! {
    // The prelude is written over these, which examples/steel.rs registers too.
    "game-greeting"() => State::with(|state| state.greeting.clone());
    "game-picture"(list: Rc<MoveList>) => list.picture();
    "move-length"() => game_played().notation().parts().len();
    "side-to-move"(list: Rc<MoveList>) => list.turn();
    "legal-move?"(list: Rc<MoveList>, at: &Value) => as_target(list.game(), at).is_some_and(|cell| list.is_free(cell));
    "checked-move"(who: &Value, list: Rc<MoveList>, at: &Value) => {
        list.check(checked_target(who, &list, at)?).map_err(|refusal| blame(who, refusal))?;
        at
    };
    "move-won?"(who: &Value, list: Rc<MoveList>, at: &Value) => list.holds_line(checked_target(who, &list, at)?);
    "move-would-win?"(who: &Value, list: Rc<MoveList>, at: &Value, marker: &Value) => {
        let cell = checked_target(who, &list, at)?;
        list.would_win(cell, Side::from_value(marker).ok_or_else(|| blame(who, Refusal::NoMarker(marker.to_string())))?)
    };
    "choose-move"(list: Rc<MoveList>) => {
        let seed = host::random_below(u64::MAX);
        move_to(interruptibly(Budget::MOVE, |budget| list.choose_move(seed, budget))??)
    };

    "cube-move?"(value: &Value) => as_target(game_played(), value).is_some();
    "move->cell"(at: &Value) => target(game_played(), at)?.number();
    "cell->move"(number: &Value) => move_to(cell(game_played(), number)?);
    "cube-lines"(through: Option<&Value>) => {
        let game = game_played();
        lines(game, through.map(|at| target(game, at)).transpose()?, |line| places(game, line))
    };
    "board-lines"(game: Game, through: Option<&Value>) => {
        let through = through.map(|number| cell(game, number)).transpose()?;
        lines(game, through, |line| Value::list(line.iter().map(|cell| cell.number())))
    };

    "marker-at"(list: Rc<MoveList>, at: &Value) => list.marker_at(target(list.game(), at)?);
    "free-move?"(list: Rc<MoveList>, at: &Value) => list.is_free(target(list.game(), at)?);
    "free-moves"(list: Rc<MoveList>) => moves(list.free_moves());
    "holds-line?"(list: Rc<MoveList>, at: &Value) => list.holds_line(target(list.game(), at)?);
    "completes-line?"(list: Rc<MoveList>, at: &Value, side: Side) => list.completes_line(target(list.game(), at)?, side);
    "threats"(list: Rc<MoveList>, side: Side) => moves(list.free_moves().filter(|&cell| list.would_win(cell, side)));
    "winning-line"(list: Rc<MoveList>) => list.win().map(|(_, line)| places(list.game(), line));

    "forcing-sequence"(list: Rc<MoveList>) => {
        search(&list.board(), ANALYSIS_BUDGET, |board, _| TacticalSearch::default().best_forcing_sequence(board))?.map(moves)
    };
    "solve-game"(list: Rc<MoveList>) => {
        let solution = search(&list.board(), ANALYSIS_BUDGET, advice::solution)?;
        solution.map(|(value, cell)| Value::list([Value::symbol(GameValue::name(Some(value))), move_to(cell)]))
    };
    "rate-moves"(list: Rc<MoveList>) => {
        let rated = search(&list.board(), ANALYSIS_BUDGET, advice::values)?;
        Value::list(rated.into_iter().map(|(cell, value)| Value::list([move_to(cell), Value::symbol(GameValue::name(value))])))
    };

    "%hint"(list: Rc<MoveList>) => {
        let hint = hint(&list.board())?;
        Value::cons(move_to(hint.cell), Value::string(&hint.reason.text(!list.turn())))
    };
    "%analysis"(list: Rc<MoveList>) => drawn_analysis(&list.board())?;
    "%game?"(value: &Value) => value.is::<Rc<MoveList>>();

    "%worded"(text: String, initials: Option<Symbol>) => {
        let initials = initials.map_or(PLACEHOLDER, |initials| initials.0);
        Value::string(&State::with(|state| state.assignment.word(&text, initials)))
    };
    "%allowed-built-ins"() => {
        State::with(|state| state.assignment.builtins.clone()).map(|names| Value::list(names.iter().map(String::as_str)))
    };
    "%prelude"(initials: Symbol) => {
        let spelling = State::with(|state| state.assignment.spelling.clone());
        host::instantiate(PRELUDE, &|name| name.starts_with(PLACEHOLDER).then(|| spelling.respell(name, initials.0)))?
    };
    "%file-to-reload"() => host::file_to_reload().map(|path| Value::string(&path));
    "%ask-for-check"(path: String) => State::with(|state| drop(state.file_to_check.replace(Some(path.into()))));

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

impl From<Refusal> for Exception {
    fn from(refusal: Refusal) -> Exception {
        Exception::plain(refusal.to_string())
    }
}

/// An error in the name of one of the prelude's functions.
#[cold]
fn blame(who: &Value, refusal: Refusal) -> Exception {
    Exception::plain(format!("{who}: {refusal}"))
}

#[inline(always)]
fn checked_target(who: &Value, list: &MoveList, at: &Value) -> Fallible<Cell> {
    as_target(list.game(), at).ok_or_else(|| blame(who, Refusal::NoMove(at.to_string(), list.game())))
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

/// The board with each free cell's sign, and under it what they mean.
fn drawn_analysis(board: &Board) -> Fallible<String> {
    let spell = |cell| Move::to(board.game(), cell).to_string();
    let analysis = search(board, ANALYSIS_BUDGET, |board, budget| Analysis::of(board, board.turn(), budget, spell))?;
    let picture = |cell| match board.marker(cell) {
        Some(side) => format!(" {side} "),
        None => format!(" {} ", analysis.sign(cell).unwrap_or('.')),
    };
    Ok(drawing::planes(board.game(), picture) + &analysis.text)
}

fn hint(board: &Board) -> Fallible<Hint> {
    let seed = host::random_below(u64::MAX);
    Ok(search(board, Budget::MOVE, |board, budget| advice::hint(board, seed, budget))?.expect("the game is not over"))
}

fn search<T>(board: &Board, budget: Budget<'static>, job: impl FnOnce(&Board, Budget) -> T) -> Fallible<T> {
    let board = unfinished(board)?;
    interruptibly(budget, |budget| job(board, budget))
}

/// Works outside the program's memory limit, until it is done or interrupted.
fn interruptibly<T>(budget: Budget<'static>, job: impl FnOnce(Budget) -> T) -> Fallible<T> {
    let interrupter = host::interrupter();
    let answer = host::unmetered(|| job(budget.or_until(interrupter.flag())));
    host::poll()?;
    Ok(answer)
}
