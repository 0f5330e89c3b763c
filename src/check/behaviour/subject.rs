//! The program under test: the means to call it, what has been learned of it, and what is wrong with it.

use std::collections::BTreeSet;

use super::{Driver, Findings};
use crate::check::language::Lacks;
use crate::check::{Outline, Suite};
use crate::entrant::Function;

pub struct Subject<'a> {
    pub suite: &'a Suite,
    pub outline: &'a Outline,
    pub driver: Driver<'a>,
    pub findings: Findings<'a>,
    /// StartGame or MarkMove, if its faults rule out setting up positions.
    pub broken_setup: Option<Function>,
    /// The globals that hold the board. It is empty if the board is kept where we can't see it.
    pub board_globals: Vec<String>,
    /// The functions that can't be used to see what others do, since they change the game or show it wrongly.
    pub unreliable: BTreeSet<Function>,
}

impl<'a> Subject<'a> {
    pub fn new(driver: Driver<'a>, outline: &'a Outline, suite: &'a Suite, lacks: &'a Lacks) -> Subject<'a> {
        let findings = Findings::new(driver.names, outline, driver.entrant().launcher().runtime(), lacks);
        let (board_globals, unreliable) = Default::default();
        Subject { suite, outline, driver, findings, broken_setup: None, board_globals, unreliable }
    }

    /// Whether a function can be used to see what others do.
    pub fn can_rely_on(&self, function: Function) -> bool {
        self.driver.can_call(function)
            && !self.driver.runaways.contains(&function)
            && self.driver.budget.affords(function)
            && !self.unreliable.contains(&function)
    }
}
