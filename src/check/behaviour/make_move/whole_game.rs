//! MakeMove through a whole game, which shows the faults that depend on its own earlier moves.

use std::mem::discriminant;

use super::MoveTester;
use super::flaw::{MoveFlaw, cell_taken, differ_in_every_view};
use crate::board::{Board, Side};
use crate::check::behaviour::{Attempt, Interruption, cost};
use crate::check::example::{Calls, Example};
use crate::check::suite::{LONGEST_GAME, Style};
use crate::entrant::Fault;
use crate::entrant::Function::{MakeMove, MarkMove};

impl MoveTester<'_, '_> {
    /// Plays as in a tournament: the game goes on from the program's own moves, with whatever it keeps between them.
    pub fn play_game(&mut self, own_side: Side, opponent: Style) -> Attempt {
        // A known error would only show again, in a longer example.
        if self.lost > 0.0 {
            return Ok(());
        }
        let (mut position, mut rng, mut turns) = (self.subject.suite.empty(), self.subject.suite.rng(), Vec::new());
        self.subject.driver.check_time()?;
        self.subject.driver.reload()?;
        self.subject.driver.start()?;
        let mut calls = self.subject.driver.calls_to(&position);
        while position.outcome().is_none() && position.moves().len() < LONGEST_GAME {
            let driver = &mut self.subject.driver;
            driver.check_time()?;
            if position.turn() != own_side {
                let cell = opponent.choose(&position, &mut rng).expect("the game goes on");
                position = position.after(cell);
                calls = driver.then_marks(calls, [cell]);
                match driver.mark(cell)?.result {
                    Ok(_) => continue,
                    Err(fault) => return self.report_spoilt_game(&turns, &position, calls, &fault),
                }
            }
            self.seed += 1;
            calls = driver.then_seeded(calls, MakeMove, self.seed);
            turns.push((position.clone(), self.seed));
            match cell_taken(&position, driver.call_seeded(MakeMove, self.seed)?.result) {
                Ok(cell) => position = position.after(cell),
                Err(flaw) => return self.report_from_game(&turns, &position, calls, flaw),
            }
        }
        let seen = self.subject.quick_snapshot()?;
        if differ_in_every_view(&seen, &self.subject.snapshot_of(&position, None)?) {
            self.retry(&turns)?;
        }
        Ok(())
    }

    /// Asks again for the moves of a game, each in a position that is set up afresh. Tells whether an error showed.
    fn retry(&mut self, turns: &[(Board, u32)]) -> Attempt<bool> {
        for (position, seed) in turns.iter().rev() {
            self.subject.driver.budget.ensure_reserve();
            self.try_seeded(position, *seed)?;
            if self.lost > 0.0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reports a flaw with a short example if there is one, and else with all the calls of the game.
    fn report_from_game(&mut self, turns: &[(Board, u32)], position: &Board, calls: Calls, flaw: MoveFlaw) -> Attempt {
        let exceeded_limit = flaw.exceeded_limit();
        if exceeded_limit || !self.retry(turns)? {
            self.lost += flaw.cost();
            self.reported.push(discriminant(&flaw));
            flaw.report(self.subject, position, calls)?;
        }
        if exceeded_limit { Err(Interruption::Runaway) } else { Ok(()) }
    }

    /// MarkMove has failed on the opponent's move. That is its own fault if it also fails in a game without MakeMove.
    fn report_spoilt_game(&mut self, turns: &[(Board, u32)], position: &Board, calls: Calls, fault: &Fault) -> Attempt {
        self.subject.driver.budget.ensure_reserve();
        self.subject.driver.replay(position)?;
        if !self.retry(turns)? {
            self.lost += cost::ALL;
            let complaint = format!("leaves a game in which {} fails", self.subject.driver.names.of(MarkMove));
            self.subject.findings.add_error(MakeMove, complaint, Example::new(calls, "the move", fault, position));
        }
        Ok(())
    }
}
