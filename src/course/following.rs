//! The game that is being played at the prompt, be it the prelude's or that of a student's own program.

use crate::board::{Board, Game, Move};
use crate::host::Value;
use crate::syntax::EntryHook;

/// What a function of this name calls first, in `scheme/course/following.scm`.
pub fn hook_for(name: &str, is_prelude: bool) -> Option<EntryHook> {
    [("StartGame", "own-game-started"), ("MarkMove", "own-move-marked")].into_iter().find_map(|(role, own)| {
        let (prefix, rest) = name.split_at_checked(name.len().checked_sub(role.len())?)?;
        let built_in = if is_prelude { "prelude-used" } else { own };
        rest.eq_ignore_ascii_case(role).then(|| EntryHook { built_in, label: prefix.into() })
    })
}

/// The prefix whose StartGame or MarkMove ran last, with the moves of its game.
pub fn followed(interpreter: &mut crate::host::Interpreter, game: Game) -> Option<(String, Vec<crate::board::Cell>)> {
    let followed = interpreter.call_built_in("followed-game", &[]).ok()?;
    let (prefix, moves) = followed.as_pair()?;
    Some((prefix.as_symbol()?.into(), replay(game, moves).moves().into()))
}

/// The board after a list of moves, the latest first. Whatever is no legal move is passed over.
pub fn replay(game: Game, moves: &Value) -> Board {
    let mut board = Board::new(game);
    for value in Vec::from_iter(moves.items()).into_iter().rev() {
        let list = || value.items().map(Value::as_integer).collect::<Option<_>>().map(Move::List);
        let cell = value.as_integer().map(Move::Number).or_else(list).and_then(|written| board.cell_of(&written).ok());
        cell.and_then(|cell| board.play(cell).ok());
    }
    board
}
