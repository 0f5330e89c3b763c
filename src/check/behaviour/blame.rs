//! Whether a function's wrong result comes from another of the assignment's functions, which it uses.
//!
//! That the other is faulty too proves nothing. It must go wrong in the very position of the example.

use super::snapshot::means_yes;
use super::{Attempt, Question, Subject};
use crate::board::{Board, Move};
use crate::check::suite::every_move;
use crate::entrant::{Fault, Function, WireValue};

impl Subject<'_> {
    /// Adds to the latest finding that a predicate which `function` uses answers this question wrongly, if it does.
    pub fn blame_predicate(&mut self, function: Function, position: &Board, question: &Question) -> Attempt {
        let helper = question.function();
        let Some(truth) = question.answer(position).filter(|_| self.suspects(function, helper)) else { return Ok(()) };
        self.driver.time.top_up();
        self.driver.replay(position)?;
        let arguments = question.arguments(&self.driver, position);
        if let Ok(answer) = self.driver.call(helper, &arguments)?.result
            && means_yes(&answer) != truth
        {
            self.findings.blame(
                helper,
                &format!("is wrong here too: {} gives {answer}", self.driver.call_text(helper, &arguments)),
            );
        }
        Ok(())
    }

    /// The same for LegalMoveP, if MakeMove failed within a call of MarkMove for a move that is not legal.
    pub fn blame_legality(&mut self, position: &Board, fault: &Fault) -> Attempt {
        let was_marked = |written: &Move| {
            let call = self.driver.call_text(Function::MarkMove, &self.driver.arguments(Function::MarkMove, written));
            // The notes show an argument as a value, without its quotation mark.
            fault.diagnostic.notes.iter().any(|note| note.contains(&call.replace('\'', "")))
        };
        let marked = every_move(position.game()).find(was_marked);
        marked.map_or(Ok(()), |written| self.blame_predicate(Function::MakeMove, position, &Question::IsLegal(written)))
    }

    /// The same, if MakeMove only passes on what MarkMove returns for one of the legal moves.
    pub fn blame_marking(&mut self, position: &Board, returned: &WireValue) -> Attempt {
        if !self.suspects(Function::MakeMove, Function::MarkMove) {
            return Ok(());
        }
        self.driver.time.top_up();
        for cell in position.legal_moves() {
            self.driver.replay(position)?;
            if self.driver.mark(cell)?.result.as_ref() == Ok(returned) {
                self.findings.blame(Function::MarkMove, "returns this value");
                break;
            }
        }
        Ok(())
    }

    fn suspects(&self, function: Function, helper: Function) -> bool {
        let names = self.driver.names;
        helper != function
            && self.findings.is_proven_faulty(helper)
            && !self.driver.has_run_away(helper)
            && self.outline.reachable([names.of(function)], None).contains(&names.of(helper))
    }
}
