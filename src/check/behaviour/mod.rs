//! Calls a program's functions and compares what they do with our own board.
//!
//! StartGame and MarkMove come first, since every other check sets up its positions with them.

mod blame;
mod budget;
mod cases;
mod confusion;
mod convention;
mod cost;
mod driver;
mod findings;
mod interruption;
mod layout;
mod legal_move;
mod make_move;
mod mark_move;
mod markers;
mod other_board;
mod predicate;
mod question;
mod show_game;
mod shrink;
mod snapshot;
mod start_game;
mod subject;
#[cfg(test)]
mod tests;
mod win;
mod win_words;

use std::io;

use budget::SETUP;
pub use cases::{Case, Expected, sample_cases};
pub use convention::{Convention, Markers};
pub use driver::Driver;
use findings::Findings;
use interruption::{Attempt, Interruption, SetupFailure};
pub use legal_move::off_board;
pub use make_move::LEGAL_MOVE;
pub use question::Question;
pub use subject::Subject;

use super::{Finding, Severity};
use crate::entrant::Function;

pub const ORDER: [Function; 7] = {
    use Function::*;
    [StartGame, MarkMove, LegalMoveP, ShowGame, WinP, WillWinP, MakeMove]
};

/// Checks the `wanted` functions, and the two that set up their positions.
///
/// After each that is wanted, `on_checked` is given that function and all the findings so far.
pub fn examine(
    mut subject: Subject,
    wanted: &[Function],
    markers: Option<&Markers>,
    mut on_checked: impl FnMut(Function, &[Finding]),
) -> io::Result<Vec<Finding>> {
    // A fault in setting up is shown even if it was not asked about, when it is why nothing else can be checked.
    let shown = |subject: &Subject| -> Vec<Finding> {
        let is_shown = |function| wanted.contains(&function) || Some(function) == subject.broken_setup;
        subject.findings.all.iter().filter(|finding| finding.function.is_some_and(is_shown)).cloned().collect()
    };
    for function in ORDER.into_iter().filter(|function| SETUP.contains(function) || wanted.contains(function)) {
        check_signature(&mut subject, function);
        if subject.driver.can_call(function) {
            check_calls(&mut subject, function, markers).or_else(|why| explain(&mut subject, function, why))?;
        } else if SETUP.contains(&function) {
            subject.broken_setup.get_or_insert(function);
        }
        if wanted.contains(&function) {
            on_checked(function, &shown(&subject));
        }
    }
    let mut findings = shown(&subject);
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        findings.extend(other_board::finding(&mut subject.driver)?);
    }
    Ok(findings)
}

/// How to call WillWinP outside a check. Any markers will do there, but the right ones reach more of the program.
pub fn learn_convention(subject: &mut Subject, markers: Option<&Markers>) -> io::Result<Convention> {
    subject.driver.reloads = false;
    match layout::find_board_globals(subject).and_then(|()| markers::convention(subject, markers)) {
        Ok(convention) => Ok(convention),
        Err(Interruption::Io(error)) => Err(error),
        Err(_) => Ok(Convention::usual(markers.cloned().unwrap_or_default())),
    }
}

fn check_signature(Subject { driver, findings, .. }: &mut Subject, function: Function) {
    let proper = driver.names.proper(function);
    let Some(global) = driver.names.global(function) else {
        let is_variable = driver.entrant().globals.iter().any(|global| global.name == proper);
        let complaint = if is_variable { "is a variable, not a function" } else { "is not defined" };
        let is_our_lack = !is_variable && findings.lacks.explain_absence(&proper);
        let finding = findings.add(function, Severity::Error, complaint);
        if is_our_lack {
            finding.excuse(&format!("{proper} was not checked"), "its definition could not be made");
        }
        return;
    };
    if !driver.names.is_proper(function, driver.game) {
        let finding = findings.add(function, Severity::Error, format!("must be named {proper}"));
        finding.add_text("It is checked under the name that it has.");
        finding.cost = cost::SLIP;
    }
    if let Some(arity) = global.arity.filter(|&arity| !function.can_have(arity)) {
        let complaint = format!("takes {arity}; it must take {}", function.parameters());
        findings.add(function, Severity::Error, complaint).cost =
            if driver.can_call(function) { cost::SLIP } else { cost::ALL };
    }
}

fn check_calls(subject: &mut Subject, function: Function, markers: Option<&Markers>) -> Attempt {
    if let Some(broken) = subject.broken_setup {
        return Err(Interruption::Blocked(subject.driver.names.of(broken)));
    }
    subject.driver.begin_check(function);
    match function {
        Function::StartGame => start_game::check(subject),
        Function::MarkMove => mark_move::check(subject),
        Function::LegalMoveP => legal_move::check(subject),
        Function::ShowGame => show_game::check(subject),
        Function::WinP => win::check_win(subject),
        Function::WillWinP => win::check_will_win(subject, markers),
        Function::MakeMove => make_move::check(subject),
    }
}

/// Says why the check of a function ended early.
fn explain(subject: &mut Subject, function: Function, interruption: Interruption) -> io::Result<()> {
    let complaint = interruption.to_string();
    let (is_sampled, is_our_limit) = (interruption.leaves_a_sample(), interruption.is_our_limit());
    let needs_setup = matches!(interruption, Interruption::Blocked(_) | Interruption::SetupFailed(_));
    match interruption {
        Interruption::Io(error) => return Err(error),
        Interruption::OutOfTime(_) if let Some(slow) = subject.driver.budget.slow_setup() => {
            let complaint =
                format!("is so slow that {} was checked on a sample only", subject.driver.names.of(function));
            subject.findings.add(slow, Severity::Warning, complaint);
            return Ok(());
        }
        Interruption::SetupFailed(failure) if failure.function == function => {
            mark_move::report_setup_failure(subject, *failure)?;
            subject.broken_setup = Some(function);
            return Ok(());
        }
        // If MarkMove fails during the check of StartGame, its own check comes next and reports it.
        Interruption::SetupFailed(failure) if function != Function::StartGame => {
            mark_move::report_setup_failure(subject, *failure)?;
        }
        _ => {}
    }
    let awaits = is_our_limit || needs_setup && SETUP.iter().any(|&setup| subject.findings.awaits(setup));
    let severity = if is_sampled { Severity::Warning } else { Severity::Unchecked };
    subject.findings.add(function, severity, complaint).awaits_instructor = awaits;
    Ok(())
}
