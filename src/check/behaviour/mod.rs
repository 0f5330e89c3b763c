//! Calls a program's functions and compares what they do with our own board.
//!
//! StartGame and MarkMove come first, since every other check sets up its positions with them.

mod confusion;
mod layout;
mod legal_move;
mod look;
mod make_move;
mod mark_move;
mod markers;
mod predicate;
mod question;
mod reporting;
mod show_game;
mod shrink;
mod start_game;
mod subject;
mod win;

use std::io;

pub use legal_move::off_board;
pub use look::every_move;
pub use markers::Markers;
use markers::convention;
pub use question::{Convention, Question};
pub use subject::{Attempt, Stop, Subject};

use super::finding::listed;
use super::{Finding, Function, Severity};

const ORDER: [Function; 7] = {
    use Function::*;
    [StartGame, MarkMove, LegalMoveP, ShowGame, WinP, WillWinP, MakeMove]
};

pub fn examine(mut subject: Subject, markers: Option<&Markers>) -> io::Result<Vec<Finding>> {
    for function in ORDER {
        check_signature(&mut subject, function);
        if !subject.can_call(function) {
            if matches!(function, Function::StartGame | Function::MarkMove) {
                subject.obstacle.get_or_insert(function);
            }
            continue;
        }
        subject.renew_budget();
        let outcome = match (subject.obstacle, function) {
            (Some(obstacle), _) => Err(Stop::Blocked(obstacle)),
            (_, Function::StartGame) => start_game::check(&mut subject),
            (_, Function::MarkMove) => mark_move::check(&mut subject),
            (_, Function::LegalMoveP) => legal_move::check(&mut subject),
            (_, Function::ShowGame) => show_game::check(&mut subject),
            (_, Function::WinP) => win::check_win(&mut subject),
            (_, Function::WillWinP) => win::check_will_win(&mut subject, markers),
            (_, Function::MakeMove) => make_move::check(&mut subject),
        };
        outcome.or_else(|stop| explain(&mut subject, function, stop))?;
    }
    point_to_causes(&mut subject);
    Ok(subject.findings)
}

/// How a program that has not been examined wants WillWinP to be called.
pub fn learn_convention(subject: &mut Subject, markers: Option<&Markers>) -> Attempt<Convention> {
    subject.restart = subject::Restart::StartGame;
    layout::find_board_globals(subject)?;
    convention(subject, markers)
}

fn check_signature(subject: &mut Subject, function: Function) {
    let proper = subject.names.proper(function);
    let Some(global) = subject.names.functions.get(&function) else {
        let is_variable = subject.entrant().globals.iter().any(|global| global.name == proper);
        let fault = if is_variable { "is a variable, not a function" } else { "is not defined" };
        return subject.report(subject.error(function, fault));
    };
    if !subject.names.is_proper(function, subject.suite.game) {
        let finding = subject.error(function, format!("must be named {proper}"));
        subject.report(finding.with("It is checked under the name that it has."));
    }
    if let Some(arity) = global.arity.filter(|arity| !function.arities().iter().any(|&count| arity.accepts(count))) {
        subject.report(subject.error(function, format!("takes {arity}; it must take {}", function.parameters())));
    }
}

/// Says why the check of a function ended early.
fn explain(subject: &mut Subject, function: Function, stop: Stop) -> io::Result<()> {
    let why = match stop {
        Stop::Io(error) => return Err(error),
        Stop::Blocked(obstacle) => format!("was not checked: that needs a working {}", subject.names.of(obstacle)),
        Stop::Unchecked(why) => why,
        Stop::Runaway => "was not checked further, since a call ran out of time or memory".into(),
        Stop::OutOfTime => {
            format!(
                "was not checked in full: its {} s ran out (see --check-seconds and --runtime)",
                subject.check_seconds
            )
        }
        Stop::Broken(breakdown) => {
            let culprit = breakdown.function;
            // What keeps StartGame's own check from making moves is left for MarkMove's.
            if function != Function::StartGame || culprit == function {
                mark_move::report_breakdown(subject, *breakdown)?;
            }
            if culprit == function {
                subject.obstacle = Some(culprit);
                return Ok(());
            }
            format!("was not checked in full: that needs a working {}", subject.names.of(culprit))
        }
    };
    subject.report(subject.finding(function, Severity::Unchecked, why));
    Ok(())
}

/// Where a faulty function calls another, the fault may be that one's alone.
fn point_to_causes(subject: &mut Subject) {
    let faulty = Vec::from_iter(subject.proven.iter().map(|&function| subject.names.of(function)));
    for &function in &subject.proven {
        let name = subject.names.of(function);
        let used = subject.outline.reachable([name.clone()], None);
        let causes = Vec::from_iter(faulty.iter().filter(|&other| *other != name && used.contains(other)).cloned());
        let mut errors =
            subject.findings.iter_mut().filter(|it| it.function == Some(function) && it.severity == Severity::Error);
        if let Some(finding) = errors.next_back().filter(|_| !causes.is_empty()) {
            *finding = finding.clone().with(format!("It uses {}, which you should mend first.", listed(&causes)));
        }
    }
}
