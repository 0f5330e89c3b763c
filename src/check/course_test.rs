//! The instructor's own tests.

use std::io;

use serde::Serialize;

use super::example::{Calls, seed_call};
use super::language::Lacks;
use super::{Example, Finding, Rule, Severity};
use crate::board::{Board, Game};
use crate::entrant::{Names, Session};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CourseTest {
    pub name: String,
    /// The text of each form, with XXX for the student's prefix.
    pub calls: Vec<String>,
    /// The text of a datum.
    pub expect: String,
}

impl CourseTest {
    /// Makes the calls on a fresh load. There is no finding if the last one's value is as expected.
    pub(super) fn run(
        &self,
        session: &mut Session,
        names: &Names,
        lacks: &Lacks,
        game: Game,
    ) -> io::Result<Option<Finding>> {
        let mut calls: Vec<String> = self.calls.iter().map(|call| names.fill_in(call)).collect();
        let (expect, seconds) = (names.fill_in(&self.expect), session.entrant().launcher().move_seconds());
        session.reset(0)?;
        session.reseed(0)?;
        // The datum takes the same way as the value, so that both come back in one form.
        let expected = session.evaluate(&format!("(quote {expect})"), seconds)?;
        let result = session.evaluate(&calls.join("\n"), seconds)?;
        if result.is_ok() && result == expected {
            return Ok(None);
        }
        if session.entrant().sources.files.iter().any(|file| file.text.contains("random")) {
            calls.insert(0, seed_call(0));
        }
        let mut finding = Finding::new(Rule::Test, Severity::Error, &format!("the test \"{}\" fails", self.name));
        finding.test = Some(self.name.clone());
        let actual = match &result {
            Ok(value) => value.to_string(),
            Err(fault) => fault.to_string(),
        };
        finding.add_example(Example::new(Calls(calls), expect, actual, &Board::new(game)));
        if let Err(fault) = &result {
            let files = &session.entrant().sources.files;
            let place = fault.diagnostic.location.as_deref();
            finding.move_to(place.filter(|place| files.iter().any(|file| file.path == place.file)));
            if lacks.explain(fault) || lacks.explain_in_test(fault, &self.calls.concat()) {
                finding.excuse(&format!("the test \"{}\" was not checked", self.name), &fault.diagnostic.message);
            }
        }
        Ok(Some(finding))
    }
}
