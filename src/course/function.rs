use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Spelling;
use crate::board::{Game, Notation};
use crate::syntax::Arity;

/// A function that the assignment asks for. It displays as its original name without the prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Function {
    StartGame,
    MarkMove,
    ShowGame,
    MakeMove,
    LegalMoveP,
    WinP,
    WillWinP,
}

impl Function {
    pub const ALL: [Function; 7] = {
        use Function::*;
        [StartGame, MarkMove, ShowGame, MakeMove, LegalMoveP, WinP, WillWinP]
    };

    /// Those without which a program cannot play.
    pub const TO_PLAY: [Function; 3] = [Function::StartGame, Function::MarkMove, Function::MakeMove];

    /// The numbers of arguments that it may take.
    pub fn arities(self) -> &'static [usize] {
        match self {
            Function::StartGame | Function::ShowGame | Function::MakeMove => &[0],
            Function::MarkMove | Function::LegalMoveP | Function::WinP => &[1],
            Function::WillWinP => &[2, 1],
        }
    }

    /// Whether a definition of this arity can be called as the assignment says.
    pub fn can_have(self, arity: Arity) -> bool {
        self.arities().iter().any(|&count| arity.accepts(count))
    }

    /// Its arguments in words.
    pub fn parameters(self) -> &'static str {
        match self.arities() {
            [0] => "no arguments",
            [1] => "one argument, the move",
            _ => "the move, with or without a marker",
        }
    }

    /// The assignment sheet for games of columns has two other spellings.
    pub fn is_misprinted(self, name: &str, game: Game) -> bool {
        game.notation() == Notation::Column
            && matches!((self, name), (Function::LegalMoveP, "LegalmoveP") | (Function::WillWinP, "WillWInP"))
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected one of {}", Function::ALL.map(|function| function.to_string()).join(", "))]
pub struct UnknownFunction;

impl FromStr for Function {
    type Err = UnknownFunction;

    fn from_str(name: &str) -> Result<Function, UnknownFunction> {
        Spelling::default().split(name).map(|(_, function)| function).ok_or(UnknownFunction)
    }
}
