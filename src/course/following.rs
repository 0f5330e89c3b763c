//! The game that is being played at the prompt, be it the prelude's or that of a student's own program.
//!
//! We cannot read a student's state. So a function whose name ends in StartGame or MarkMove first calls one of the
//! natives here, with its prefix and its arguments.

use super::moves::{as_target, game_played, moves};
use super::primitives::MoveList;
use super::state::State;
use super::{Function, PLACEHOLDER, Spelling};
use crate::board::{Board, Cell, Game};
use crate::host::{Interpreter, List, Native, Value, natives};
use crate::syntax::EntryHook;

/// A search may call MarkMove without end, so a followed game stops growing once it is as long as any real one.
const MOVE_LIMIT: usize = 1_000;

pub struct FollowedGames {
    /// The prefix that was used last.
    latest: Value,
    /// Each student's prefix, with the moves since StartGame. Illegal ones are among them.
    own: Vec<(Value, Vec<Value>)>,
}

pub const NATIVES: &[Native] = natives! {
    "%own-game-started"(prefix: &Value, _arguments: &[Value]) => update(|games| games.switch_to(prefix).clear());
    "%own-move-marked"(prefix: &Value, arguments: &[Value]) => update(|games| games.mark(prefix, arguments));
    "%prelude-used"(prefix: &Value, _arguments: &[Value]) => update(|games| {
        games.latest = prefix.clone();
        games.own.retain(|(other, _)| !other.is_eqv(prefix));
    });

    "%latest-player"() => update(|games| games.latest.clone());
    "%own-game"(prefix: &Value) => update(|games| {
        let index = games.index_of(prefix)?;
        Some(Value::list(games.own[index].1.iter().rev()))
    });
    "%replace-own-game"(prefix: &Value, game: List) => update(|games| {
        if let Some(index) = games.index_of(prefix) {
            games.own[index].1 = game.0.into_iter().rev().cloned().collect();
        }
    });
    "%legal-moves"(given: &Value) => moves(replay(game_played(), given).moves().iter().rev().copied());
};

#[inline(always)]
fn update<T>(work: impl FnOnce(&mut FollowedGames) -> T) -> T {
    work(&mut State::current().followed_games.borrow_mut())
}

impl FollowedGames {
    pub fn new() -> FollowedGames {
        FollowedGames { latest: Value::symbol(PLACEHOLDER), own: Vec::new() }
    }

    fn index_of(&self, prefix: &Value) -> Option<usize> {
        self.own.iter().position(|(other, _)| other.is_eqv(prefix))
    }

    /// Makes a student's program the latest player, and gives its moves.
    fn switch_to(&mut self, prefix: &Value) -> &mut Vec<Value> {
        self.latest = prefix.clone();
        let index = self.index_of(prefix).unwrap_or(self.own.len());
        if index == self.own.len() {
            self.own.push((prefix.clone(), Vec::new()));
        }
        &mut self.own[index].1
    }

    fn mark(&mut self, prefix: &Value, arguments: &[Value]) {
        let Some((first, others)) = arguments.split_first() else { return };
        let moves = self.switch_to(prefix);
        if moves.len() < MOVE_LIMIT {
            let is_whole = others.is_empty() || first.as_pair().is_some();
            moves.push(if is_whole { first.clone() } else { Value::list(arguments) });
        }
    }
}

/// Follows the functions that are defined from now on, as long as `is_wanted` says so when one of them is.
pub fn follow(interpreter: &Interpreter, spelling: Spelling, is_wanted: impl Fn() -> bool + 'static) {
    interpreter.set_entry_hooks(Box::new(move |name, is_prelude| {
        hook_for(name, is_prelude, &spelling).filter(|_| is_wanted())
    }));
}

/// What a function of this name calls first.
fn hook_for(name: &str, is_prelude: bool, spelling: &Spelling) -> Option<EntryHook> {
    let (prefix, function) = spelling.split(name)?;
    // A course's own name may be a short word, such as the Place in `ABReplace`.
    if spelling.0.get(&function.to_string()).is_some_and(|own| !name.ends_with(own)) {
        return None;
    }
    let own = match function {
        Function::StartGame => "%own-game-started",
        Function::MarkMove => "%own-move-marked",
        _ => return None,
    };
    Some(EntryHook { built_in: if is_prelude { "%prelude-used" } else { own }, label: prefix.into() })
}

/// The prefix whose StartGame or MarkMove ran last, with the moves of its game.
pub fn followed(interpreter: &mut Interpreter, game: Game) -> Option<(String, Vec<Cell>)> {
    let followed = interpreter.call_built_in("followed-game", &[]).ok()?;
    let (prefix, moves) = followed.as_pair()?;
    Some((prefix.as_symbol()?.into(), replay(game, moves).moves().into()))
}

/// The board after a list of moves, the latest first. Whatever is no legal move is passed over.
fn replay(game: Game, list: &Value) -> Board {
    let targets: Vec<_> = list.items().filter_map(|value| as_target(game, value)).collect();
    let mut moves = MoveList::new(game);
    for target in targets.into_iter().rev() {
        moves.play(target).ok();
    }
    moves.board()
}
