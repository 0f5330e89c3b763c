//! Whether a function's wrong result comes from another of the assignment's functions, which it uses.
//!
//! That the other is faulty too proves nothing. It must go wrong in the very position of the example.

use super::snapshot::means_yes;
use super::{Attempt, Question, Subject};
use crate::board::Board;
use crate::check::suite::every_move;
use crate::entrant::{Fault, Function, WireValue};

impl Subject<'_> {
    /// Adds to the latest finding that a predicate which `function` uses answers this question wrongly, if it does.
    pub fn blame_predicate(&mut self, function: Function, position: &Board, question: &Question) -> Attempt {
        let helper = question.function();
        let Some(truth) = question.answer(position).filter(|_| self.suspects(function, helper)) else { return Ok(()) };
        self.driver.budget.ensure_reserve();
        self.driver.replay(position)?;
        let arguments = question.arguments(&self.driver, position);
        if let Ok(answer) = self.driver.call(helper, &arguments)?.result
            && means_yes(&answer) != truth
        {
            let call = self.driver.call_text(helper, &arguments);
            self.findings.blame(helper, &format!("is wrong here too: {call} gives {answer}"));
        }
        Ok(())
    }

    /// The same for LegalMoveP, if MakeMove failed within a call of MarkMove for a move that is not legal.
    pub fn blame_legality(&mut self, position: &Board, fault: &Fault) -> Attempt {
        let mark_move = self.driver.names.of(Function::MarkMove);
        for written in every_move(position.game()) {
            let arguments = self.driver.arguments(Function::MarkMove, &written);
            let arguments = Some(arguments.iter().map(WireValue::to_string).collect());
            if fault.frames.iter().any(|frame| frame.function == mark_move && frame.arguments == arguments) {
                return self.blame_predicate(Function::MakeMove, position, &Question::IsLegal(written));
            }
        }
        Ok(())
    }

    /// The same, if MakeMove only passes on what MarkMove returns for one of the legal moves.
    pub fn blame_marking(&mut self, position: &Board, returned: &WireValue) -> Attempt {
        if !self.suspects(Function::MakeMove, Function::MarkMove) {
            return Ok(());
        }
        self.driver.budget.ensure_reserve();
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
            && !self.driver.runaways.contains(&helper)
            && self.outline.reachable([names.of(function)], None).contains(&names.of(helper))
    }
}
