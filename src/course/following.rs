//! The game that is being played at the prompt, be it the prelude's or that of a student's own program.

use super::moves::as_move;
use super::{Function, Spelling};
use crate::board::{Board, Cell, Game};
use crate::host::{Interpreter, Value};
use crate::syntax::EntryHook;

/// What a function of this name calls first, in `scheme/course/following.scm`.
pub fn hook_for(name: &str, is_prelude: bool, spelling: &Spelling) -> Option<EntryHook> {
    let (prefix, function) = spelling.split(name)?;
    // A course's own name may be a short word, such as the Place in `ABReplace`.
    if spelling.0.get(&function.to_string()).is_some_and(|own| !name.ends_with(own)) {
        return None;
    }
    let own = match function {
        Function::StartGame => "own-game-started",
        Function::MarkMove => "own-move-marked",
        _ => return None,
    };
    Some(EntryHook { built_in: if is_prelude { "prelude-used" } else { own }, label: prefix.into() })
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
        if let Some(written) = as_move(value)
            && let Ok(cell) = board.cell_of(&written)
        {
            board.play(cell).ok();
        }
    }
    board
}
