//! The game that is being played at the prompt, be it the prelude's or that of a student's own program.

use crate::board::{Board, Cell, Game, Move};
use crate::host::{Interpreter, Value};
use crate::syntax::EntryHook;

/// What a function of this name calls first, in `scheme/course/following.scm`.
pub fn hook_for(name: &str, is_prelude: bool) -> Option<EntryHook> {
    for (role, own) in [("StartGame", "own-game-started"), ("MarkMove", "own-move-marked")] {
        if let Some((prefix, rest)) = name.split_at_checked(name.len().saturating_sub(role.len()))
            && rest.eq_ignore_ascii_case(role)
        {
            return Some(EntryHook { built_in: if is_prelude { "prelude-used" } else { own }, label: prefix.into() });
        }
    }
    None
}

/// The prefix whose StartGame or MarkMove ran last, with the moves of its game.
pub fn followed(interpreter: &mut Interpreter, game: Game) -> Option<(String, Vec<Cell>)> {
    let followed = interpreter.call_built_in("followed-game", &[]).ok()?;
    let (prefix, moves) = followed.as_pair()?;
    Some((prefix.as_symbol()?.into(), replay(game, moves).moves().into()))
}

/// The board after a list of moves, the latest first. Whatever is no legal move is passed over.
pub fn replay(game: Game, moves: &Value) -> Board {
    let mut board = Board::new(game);
    for value in moves.items().collect::<Vec<_>>().into_iter().rev() {
        let list = || value.items().map(Value::as_integer).collect::<Option<_>>().map(Move::List);
        if let Some(written) = value.as_integer().map(Move::Number).or_else(list)
            && let Ok(cell) = board.cell_of(&written)
        {
            board.play(cell).ok();
        }
    }
    board
}
