//! Evidence that a student can try at the prompt.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::{Board, Spacing};
use crate::terminal::{clipped, filled};

const WIDTH: usize = 96;
const SEED_CALL: &str = "(random-seed";

/// Calls that end in a wrong result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub calls: Calls,
    pub expected: String,
    pub actual: String,
    /// The board as it should be when the last call is made.
    pub position: Board,
}

impl Example {
    pub fn new(calls: Calls, expected: impl ToString, actual: impl ToString, position: &Board) -> Example {
        Example { calls, expected: expected.to_string(), actual: actual.to_string(), position: position.clone() }
    }

    /// For a front end that breaks the lines and draws the position by itself.
    pub fn without_layout(&self) -> String {
        let Some((last, earlier)) = self.calls.0.split_last() else { return self.comparison() };
        format!("{}\n{last}\n{}", earlier.join(" "), self.comparison()).trim_start().into()
    }

    fn comparison(&self) -> String {
        // A large board's drawing needs more room.
        let limit = 1_500.max(8 * self.position.game().cell_count());
        let [expected, actual] =
            [&self.expected, &self.actual].map(|text| clipped(text, limit).replace('\n', "\n          "));
        let mut comparison = format!("expected: {expected}\nactual:   {actual}");
        if self.calls.0.iter().any(|call| call.starts_with(SEED_CALL)) {
            comparison += "\nThese calls repeat only at qubic's prompt, since DrRacket's random gives other numbers.";
        }
        comparison
    }
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.calls, self.comparison())?;
        if self.position.moves().is_empty() { Ok(()) } else { write!(f, "\n{}", self.position.drawing(Spacing::Wide)) }
    }
}

/// Two different games that a program takes for the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lookalikes {
    /// The calls of each, and the board that they should lead to.
    pub games: [(Calls, Board); 2],
    /// What the last call shows: "state" or "drawing".
    pub view: String,
}

impl fmt::Display for Lookalikes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (calls, board) in &self.games {
            writeln!(f, "{calls}\n{}", board.drawing(Spacing::Wide))?;
        }
        writeln!(f, "expected: two different {}s, as the two boards above should differ", self.view)?;
        write!(f, "actual:   the same {} twice", self.view)
    }
}

/// Calls to paste, several to a line. The last has a line of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calls(pub Vec<String>);

impl Calls {
    pub fn then(mut self, call: String) -> Calls {
        self.0.push(call);
        self
    }
}

impl fmt::Display for Calls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((last, earlier)) = self.0.split_last() else { return Ok(()) };
        for line in filled(earlier.iter().map(String::as_str), WIDTH) {
            writeln!(f, "{line}")?;
        }
        f.write_str(last)
    }
}

/// The call that makes `random` give the numbers that it gave us.
pub fn seed_call(seed: u32) -> String {
    format!("{SEED_CALL} {seed})")
}
