use std::fmt;
use std::ops::Not;

/// One of the two players. `!side` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side that starts.
    X,
    /// The side that moves second.
    O,
}

impl Side {
    /// Who makes the move at this place in a game, counted from 0.
    pub(crate) fn of_move(index: usize) -> Side {
        if index.is_multiple_of(2) { Side::X } else { Side::O }
    }

    /// 0 for X and 1 for O, for tables.
    pub(crate) fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        match self {
            Side::X => Side::O,
            Side::O => Side::X,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["X", "O"][self.index()])
    }
}
