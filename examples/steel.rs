//! The design on one screen: a stock Steel engine, our native primitives, and the prelude over them.
//!
//! `cargo run --example steel` plays a game and draws it. Steel makes a folder in your home unless `STEEL_HOME` is set.

use qubic::board::{Cell, Game, Move, Side};
use qubic::engine::Budget;
use qubic::primitives::{self, MoveList, PRELUDE, Refusal};
use steel::rvals::FromSteelVal;
use steel::steel_vm::{engine::Engine, register_fn::RegisterFn};
use steel::{SteelErr, SteelVal, rerrs::ErrorKind};

const GAME: Game = Game::QUBIC;

fn main() -> Result<(), SteelErr> {
    engine()?.run("(XXXStartGame) (let play () (unless (XXXWinP (XXXMakeMove)) (play))) (XXXShowGame)")?;
    Ok(())
}

/// An engine that has the XXX functions.
pub fn engine() -> Result<Engine, SteelErr> {
    let mut engine = Engine::new();
    engine
        .register_fn("game-greeting", || primitives::greeting(GAME))
        .register_fn("game-picture", |Moves(game)| game.picture())
        .register_fn("move-length", || GAME.notation().parts().len())
        .register_fn("side-to-move", |Moves(game)| SteelVal::SymbolV(game.turn().to_string().into()))
        .register_fn("legal-move?", |Moves(game), at| target(&at).is_ok_and(|cell| game.is_free(cell)))
        .register_fn("checked-move", |who, Moves(game), at| blame(who, || game.check(target(&at)?)).map(|_| at))
        .register_fn("move-won?", |who, Moves(game), at| blame(who, || Ok(game.holds_line(target(&at)?))))
        .register_fn("move-would-win?", |who, Moves(game), at, side| {
            blame(who, || Ok(game.would_win(target(&at)?, marker(&side)?)))
        })
        .register_fn("choose-move", |Moves(game)| {
            game.choose_move(0, Budget::MOVE).map(|cell| Move::to(GAME, cell).numbers().to_vec()).map_err(error)
        })
        .run(PRELUDE)?;
    Ok(engine)
}

/// An argument like `XXXGame`: a list of moves, the latest first.
struct Moves(MoveList);

impl FromSteelVal for Moves {
    fn from_steelval(list: &SteelVal) -> Result<Moves, SteelErr> {
        let mut game = MoveList::new(GAME);
        for at in Vec::<SteelVal>::from_steelval(list)?.iter().rev() {
            game.play(target(at).map_err(error)?).map_err(error)?;
        }
        Ok(Moves(game))
    }
}

fn target(at: &SteelVal) -> Result<Cell, Refusal> {
    let numbers = Vec::from_steelval(at).unwrap_or_default();
    GAME.target(&Move::List(numbers)).map_err(|_| Refusal::NoMove(at.to_string(), GAME))
}

fn marker(side: &SteelVal) -> Result<Side, Refusal> {
    primitives::marker(side.to_string().trim_matches('"')).ok_or(Refusal::NoMarker(side.to_string()))
}

fn blame<T>(who: String, primitive: impl FnOnce() -> Result<T, Refusal>) -> Result<T, SteelErr> {
    primitive().map_err(|refusal| error(format!("{who}: {refusal}")))
}

fn error(message: impl ToString) -> SteelErr {
    SteelErr::new(ErrorKind::Generic, message.to_string())
}
