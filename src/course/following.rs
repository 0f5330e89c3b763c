//! The game that is being played at the prompt, be it the prelude's or that of a student's own program.
//!
//! We cannot read a student's state. So a function whose name ends in StartGame or MarkMove first calls one of the
//! natives here, with its prefix and its arguments. A MakeMove may store its move by itself, so its result is noted.

use super::moves::{as_target, game_played, moves};
use super::primitives::MoveList;
use super::state::State;
use super::{Function, PLACEHOLDER, Spelling};
use crate::board::{Board, Game};
use crate::host::{Interpreter, List, Native, Value, natives};
use crate::syntax::EntryHook;

/// A search may call MarkMove without end, so a followed game stops growing once it is as long as any real one.
const MOVE_LIMIT: usize = 1_000;

/// Every prefix that has been used. The latest is the first.
pub struct FollowedGames(Vec<Player>);

struct Player {
    prefix: Value,
    /// The moves since StartGame, illegal ones among them. The prelude and its copies have none: their game can be read.
    own_moves: Option<Vec<Value>>,
}

pub const NATIVES: &[Native] = natives! {
    "%own-game-started"(prefix: &Value, _arguments: &[Value]) => note_call(prefix, |moves| *moves = Some(Vec::new()));
    "%own-move-marked"(prefix: &Value, arguments: &[Value]) => note_call(prefix, |moves| add_move(moves, arguments));
    "%prelude-used"(prefix: &Value, _arguments: &[Value]) => note_call(prefix, |moves| *moves = None);
    "%own-move-count"(prefix: &Value, _arguments: &[Value]) => with_games(|games| games.own_moves(prefix).map_or(0, |moves| moves.len()));
    "%own-move-made"(prefix: &Value, count: usize, made: &Value) => note_result(prefix, count, made);

    "%latest-player"() => with_games(|games| games.0[0].prefix.clone());
    "%own-game"(prefix: &Value) => with_games(|games| Some(Value::list(games.own_moves(prefix)?.iter().rev())));
    "%replace-own-game"(prefix: &Value, game: List) => with_games(|games| {
        if let Some(moves) = games.own_moves(prefix) {
            *moves = game.0.into_iter().rev().cloned().collect();
        }
    });
    "%legal-moves"(given: &Value) => moves(replay(game_played(), given).moves().iter().rev().copied());
};

#[inline(always)]
fn with_games<T>(work: impl FnOnce(&mut FollowedGames) -> T) -> T {
    State::with(|state| work(&mut state.followed_games.borrow_mut()))
}

/// Makes a prefix the latest, and updates its moves. Nobody uses the result, and a boolean costs less than void.
#[inline(always)]
fn note_call(prefix: &Value, update: impl FnOnce(&mut Option<Vec<Value>>)) -> bool {
    with_games(|games| {
        if !games.0[0].prefix.is_eqv(prefix) {
            games.make_latest(prefix);
        }
        update(&mut games.0[0].own_moves);
    });
    true
}

/// The move that MakeMove returns takes the place of all that it has marked since the game had `count` moves.
fn note_result(prefix: &Value, count: usize, made: &Value) -> Value {
    with_games(|games| {
        if let Some(moves) = games.own_moves(prefix)
            && as_target(game_played(), made).is_some()
        {
            moves.truncate(count.min(MOVE_LIMIT));
            moves.push(made.clone());
            games.make_latest(prefix);
        }
    });
    made.clone()
}

/// The move may come as separate numbers.
#[inline(always)]
fn add_move(moves: &mut Option<Vec<Value>>, arguments: &[Value]) {
    let Some((first, others)) = arguments.split_first() else { return };
    let moves = moves.get_or_insert_default();
    if moves.len() < MOVE_LIMIT {
        let is_whole = others.is_empty() || first.as_pair().is_some();
        moves.push(if is_whole { first.clone() } else { Value::list(arguments) });
    }
}

impl FollowedGames {
    pub fn new() -> FollowedGames {
        FollowedGames(vec![Player { prefix: Value::symbol(PLACEHOLDER), own_moves: None }])
    }

    fn own_moves(&mut self, prefix: &Value) -> Option<&mut Vec<Value>> {
        self.0.iter_mut().find(|player| player.prefix.is_eqv(prefix))?.own_moves.as_mut()
    }

    fn make_latest(&mut self, prefix: &Value) {
        match self.0.iter().position(|player| player.prefix.is_eqv(prefix)) {
            Some(index) => self.0.swap(0, index),
            None => self.0.insert(0, Player { prefix: prefix.clone(), own_moves: None }),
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
    let (built_in, on_exit) = match (function, is_prelude) {
        (Function::StartGame | Function::MarkMove, true) => ("%prelude-used", None),
        (Function::StartGame, false) => ("%own-game-started", None),
        (Function::MarkMove, false) => ("%own-move-marked", None),
        (Function::MakeMove, false) => ("%own-move-count", Some("%own-move-made")),
        _ => return None,
    };
    Some(EntryHook { built_in, label: prefix.into(), on_exit })
}

/// The game of the prefix whose StartGame or MarkMove ran last.
pub struct Followed {
    pub prefix: String,
    /// Its game variable as text, if it has one.
    pub stored: Option<String>,
    pub board: Board,
    /// How many of its moves were illegal.
    pub skipped: usize,
}

pub fn followed(interpreter: &mut Interpreter, game: Game) -> Option<Followed> {
    let followed = interpreter.call_built_in("followed-game", &[]).ok()?;
    let (prefix, rest) = followed.as_pair()?;
    let (stored, moves) = rest.as_pair()?;
    let board = replay(game, moves);
    let skipped = moves.items().count() - board.moves().len();
    Some(Followed { prefix: prefix.as_symbol()?.into(), stored: stored.as_string(), board, skipped })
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
