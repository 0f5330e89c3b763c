//! The natives that the prelude and the console game are written over.

use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};

use super::game::{Game, Move, moves};
use super::{PLACEHOLDER, PRELUDE};
use crate::board::{Line, Position, Shape, Side, SquareSize};
use crate::engine::{self, Budget, Engine, Unplayable};
use crate::host::{self, Fault, FromValue, Native, Outcome, Symbol, Value, natives};

/// The work of about five seconds, for what a person has asked for and can interrupt.
const PATIENT: Budget = Budget::work(60_000_000);

pub const NATIVES: &[Native] = natives! {
    "cube-move?"(value: &Value) => value.is::<Move>();
    "move->cell"(at: Move) => at.0.number();
    "cell->move"(number: &Value) => Move(cell(Shape::Cube, number)?);
    "cube-lines"(through: Option<Move>) => lines(Shape::Cube, through.map(|it| it.0), |line| moves(line.iter().copied()));
    "board-lines"(shape: Shape, through: Option<&Value>) => {
        let through = through.map(|number| cell(shape, number)).transpose()?;
        lines(shape, through, |line| Value::list(line.iter().map(|cell| cell.number())))
    };

    "side-to-move"(game: Game) => game.turn();
    "marker-at"(game: Game, at: Move) => game.marker(at.0);
    "free-moves"(game: Game) => moves(game.free_cells());
    "completes-line?"(game: Game, at: Move, side: Side) => game.completes_line(at.0, side);
    "threats"(game: Game, side: Side) => moves(game.free_cells().filter(|&cell| game.completes_line(cell, side)));
    "winning-line"(game: Game) => game.winning_line().map(|line| moves(line.iter().copied()));

    "choose-move"(game: Game) => {
        let seed = host::random_below(u64::MAX);
        Move(search(&game, Budget::MOVE, |position, budget| Engine::new().choose(position, seed, budget))?.cell)
    };
    "forcing-sequence"(game: Game) => search(&game, PATIENT, |position, _| Engine::new().forcing_sequence(position))?.map(moves);
    "solve-game"(game: Game) => {
        let solution = search(&game, PATIENT, |position, budget| Engine::new().solve(position, budget))?;
        solution.map(|(value, cell)| Value::list([verdict(Some(value)), Move(cell).into()]))
    };
    "rate-moves"(game: Game) => {
        let rated = search(&game, PATIENT, |position, budget| Engine::new().analyze(position, budget))?;
        Value::list(rated.into_iter().map(|it| Value::list([Move(it.cell).into(), verdict(it.value)])))
    };

    "%game?"(value: &Value) => value.is::<Game>();
    "%marker?"(value: &Value) => value.is::<Side>();
    "%prelude"(initials: Symbol) => host::instantiate(PRELUDE, PLACEHOLDER, initials.0)?;
    "%colour?"() => AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    "%typed-input?"() => io::stdin().is_terminal();
};

impl FromValue<'_> for Shape {
    const EXPECTED: &'static str = "a size from 3 to 30, or 'cube";

    fn from_value(value: &Value) -> Option<Shape> {
        match Symbol::from_value(value) {
            Some(Symbol("cube")) => Some(Shape::Cube),
            _ => SquareSize::new(usize::from_value(value)?).map(Shape::Square),
        }
    }
}

fn cell(shape: Shape, number: &Value) -> Outcome<crate::board::Cell> {
    let cell = number.as_integer().and_then(|number| shape.cell(number));
    cell.ok_or_else(|| Fault::expected(&format!("a cell from 1 to {}", shape.cell_count()), number))
}

/// All of a shape's lines, or those through one cell.
fn lines(shape: Shape, through: Option<crate::board::Cell>, convert: impl Fn(&Line) -> Value) -> Value {
    Value::list(match through {
        Some(cell) => shape.lines().through(cell).map(convert).collect::<Vec<_>>(),
        None => shape.lines().all().map(convert).collect(),
    })
}

fn verdict(value: Option<engine::Value>) -> Value {
    Value::symbol(&value.map_or("unknown".into(), |value| value.to_string()))
}

/// Runs the engine outside the program's memory limit, until it is done or interrupted.
fn search<T>(
    game: &Game,
    budget: Budget<'static>,
    job: impl FnOnce(&Position, Budget) -> Result<T, Unplayable>,
) -> Outcome<T> {
    let (position, interrupter) = (game.unfinished()?, host::interrupter());
    let answer = host::unmetered(|| job(&position, budget.or_until(interrupter.flag())));
    if interrupter.is_raised() {
        Err(Fault::interrupted())
    } else {
        answer.map_err(|error| Fault::plain(error.to_string()))
    }
}
