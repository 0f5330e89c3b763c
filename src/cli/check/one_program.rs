//! The check of one program for its author, who is waiting. Each function's result is shown as it comes.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::check::{Finding, Graded, Verdict};
use crate::cli::parallel::STACK_BYTES;
use crate::course::Function;
use crate::host::Interrupter;
use crate::report::check::{summary, text};
use crate::submission::Submission;
use crate::workflow::Grader;

/// When MakeMove has taken this long, the findings so far wait no longer.
const PATIENCE: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(50);

enum News {
    SoFar(Verdict),
    /// All is known but the suspects.
    Graded(Graded),
    Searched(Graded),
}

/// Gives the result, unless the check was interrupted. The findings so far are printed in either case.
pub fn check(
    grader: Grader,
    name: String,
    submission: Submission,
    interrupter: &Interrupter,
) -> io::Result<Option<Graded>> {
    let (grader, submission, (sender, news)) = (Arc::new(grader), Arc::new(submission), mpsc::channel());
    let (own_grader, own_submission) = (grader.clone(), submission.clone());
    // Nobody waits for the thread, so Ctrl-C takes effect even in the middle of a long move.
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let mut graded = own_grader.grade(&name, &own_submission, |so_far| _ = sender.send(News::SoFar(so_far)));
        if sender.send(News::Graded(graded.clone())).is_ok() {
            own_grader.checker.add_suspects(&own_submission, &mut graded.verdict, false);
            _ = sender.send(News::Searched(graded));
        }
    })?;
    let (mut so_far, mut graded, mut shown) = (None::<Verdict>, None, Vec::new());
    let (mut under_check, mut since) = (None, None);
    while !interrupter.is_set() {
        match news.recv_timeout(GLANCE) {
            Ok(News::SoFar(verdict)) => {
                if let Some(function) = under_check {
                    _ = writeln!(io::stderr(), "{}", summary::result_of(&verdict, function));
                }
                under_check = grader.checker.next_function(&verdict);
                since = Some(Instant::now());
                so_far = Some(verdict);
            }
            Ok(News::Graded(result)) => graded = Some(result),
            Ok(News::Searched(result)) => return finish(result, &shown),
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                if let (Some(function @ Function::MakeMove), Some(verdict)) = (under_check, &mut so_far)
                    && since.take_if(|since| since.elapsed() > PATIENCE).is_some()
                {
                    grader.checker.add_suspects(&submission, verdict, false);
                    show_findings(verdict, &mut shown)?;
                    let (name, seconds) = (verdict.spelling.of(function), grader.checker.launcher.move_seconds());
                    _ = writeln!(
                        io::stderr(),
                        "Still checking {name}. A move may take {seconds} s, and Ctrl-C stops the check."
                    );
                }
            }
        }
    }
    if let Some(graded) = graded {
        return finish(graded, &shown);
    }
    if let Some(verdict) = &so_far {
        show_findings(verdict, &mut shown)?;
    }
    _ = writeln!(io::stderr(), "Interrupted, so there is no score");
    Ok(None)
}

fn show_findings(verdict: &Verdict, shown: &mut Vec<Finding>) -> io::Result<()> {
    let new: Vec<_> = verdict.findings.iter().filter(|finding| !finding.is_among(shown)).cloned().collect();
    if !new.is_empty() {
        writeln!(anstream::stdout(), "\n{}\n", text::explanation(new.iter()))?;
    }
    shown.extend(new);
    Ok(())
}

fn finish(graded: Graded, shown: &[Finding]) -> io::Result<Option<Graded>> {
    write!(anstream::stdout(), "{}", text::feedback_without(&graded, shown))?;
    Ok(Some(graded))
}
