//! Puts questions to a predicate, and turns its wrong answers into short, confirmed examples.

use std::collections::HashSet;

use super::shrink::shrink;
use super::snapshot::means_yes;
use super::{Attempt, Driver, Interruption, Question, Subject};
use crate::board::Board;
use crate::check::Severity;
use crate::check::example::Example;
use crate::entrant::{Fault, WireValue};

/// How many questions of each answer are watched for side effects.
const WATCHED: usize = 6;
/// How many places of failure are shown.
const MOST_FAULTS: usize = 3;

type CallResult = Result<WireValue, Fault>;

/// A question to which the assignment gives an answer, with a tag that says what it probes.
pub struct Trial<'c, T> {
    pub position: Board,
    pub question: Question<'c>,
    pub expected: bool,
    pub tag: T,
}

impl<'c, T> Trial<'c, T> {
    pub fn new(position: Board, question: Question<'c>, tag: T) -> Option<Self> {
        Some(Trial { expected: question.answer(&position)?, position, question, tag })
    }
}

/// A trial with the program's reply.
pub struct Answered<'c, T> {
    pub trial: Trial<'c, T>,
    pub reply: CallResult,
}

impl<T> Answered<'_, T> {
    /// Whether it answered, and meant the opposite of the truth.
    pub fn is_wrong(&self) -> bool {
        self.reply.as_ref().is_ok_and(|value| means_yes(value) != self.trial.expected)
    }
}

/// The answers as far as they could be had, and why there are no more if some are missing.
pub fn run_trials<'c, T>(subject: &mut Subject, trials: Vec<Trial<'c, T>>) -> (Vec<Answered<'c, T>>, Attempt) {
    let mut answers = Vec::new();
    let (mut asked_by_answer, mut is_pure) = ([0, 0], true);
    let outcome = trials.into_iter().try_for_each(|trial| {
        let (function, arguments) =
            (trial.question.function(), trial.question.arguments(&subject.driver, &trial.position));
        let reply = if is_pure {
            subject.driver.reach(&trial.position)?;
            subject.driver.query(function, &arguments)?.result
        } else {
            ask_in_new_game(&mut subject.driver, &trial.position, &trial.question)?
        };
        if reply.as_ref().is_err_and(Fault::is_runaway) {
            answers.push(Answered { trial, reply });
            return Err(Interruption::Runaway);
        }
        asked_by_answer[usize::from(trial.expected)] += 1;
        if is_pure && asked_by_answer[usize::from(trial.expected)] <= WATCHED {
            is_pure = subject.check_is_pure(&trial.position, function, &arguments)?;
        }
        answers.push(Answered { trial, reply });
        Ok(())
    });
    (answers, outcome)
}

fn ask_in_new_game(driver: &mut Driver, position: &Board, question: &Question) -> Attempt<CallResult> {
    driver.replay(position)?;
    Ok(driver.call(question.function(), &question.arguments(driver, position))?.result)
}

/// Reports errors, and answers that are neither #t nor #f. `when` describes the trials on which errors arose.
pub fn report_bad_replies<T>(
    subject: &mut Subject,
    answers: &[Answered<T>],
    when: impl Fn(&T) -> &'static str,
) -> Attempt {
    let mut faults = Vec::from_iter(answers.iter().filter_map(|answer| Some((answer, answer.reply.as_ref().err()?))));
    faults.sort_by_key(|(answer, fault)| (!fault.is_runaway(), answer.trial.position.moves().len()));
    // One is shown for each description. Those that have none are told apart by their line.
    let mut shown = HashSet::new();
    faults.retain(|(answer, fault)| {
        let when = when(&answer.trial.tag);
        shown.insert((when, when.is_empty().then(|| fault.diagnostic.line())))
    });
    for (answer, fault) in faults.into_iter().take(MOST_FAULTS) {
        let Trial { position, question, tag, .. } = &answer.trial;
        let example = match fault.is_runaway() {
            true => Some(example(&subject.driver, position, &answer.trial, &answer.reply)),
            false => demonstrate(subject, [answer], |reply| {
                reply.as_ref().is_err_and(|again| again.diagnostic.line() == fault.diagnostic.line())
            })?,
        };
        if let Some(example) = example {
            subject.findings.add_fault(question.function(), when(tag), fault, example);
        }
    }
    let is_odd = |reply: &CallResult| reply.as_ref().is_ok_and(|value| !matches!(value, WireValue::Boolean(_)));
    if let Some(example) = demonstrate(subject, answers.iter().filter(|answer| is_odd(&answer.reply)), is_odd)? {
        subject.findings.add_error(answers[0].trial.question.function(), "must return #t or #f", example);
    }
    Ok(())
}

/// The shortest example of a wrong answer like these, all of which expect the same.
pub fn demonstrate_wrong<T>(subject: &mut Subject, wrong: &[&Answered<T>]) -> Attempt<Option<Example>> {
    let expected = wrong.first().is_some_and(|answer| answer.trial.expected);
    demonstrate(subject, wrong.iter().copied(), |reply| reply.as_ref().is_ok_and(|value| means_yes(value) != expected))
}

/// A short example of a reply that `is_bad`, which a freshly loaded program gives again.
fn demonstrate<'t, 'c: 't, T: 't>(
    subject: &mut Subject,
    cases: impl IntoIterator<Item = &'t Answered<'c, T>>,
    is_bad: impl Fn(&CallResult) -> bool,
) -> Attempt<Option<Example>> {
    let Some(case) = cases.into_iter().min_by_key(|case| case.trial.position.moves().len()) else { return Ok(None) };
    let Trial { position, question, expected, .. } = &case.trial;
    let shortest = shrink(subject, position.clone(), |subject, position| {
        Ok(question.answer(position) == Some(*expected)
            && is_bad(&ask_in_new_game(&mut subject.driver, position, question)?))
    })?;
    let driver = &mut subject.driver;
    for position in [&shortest, position] {
        driver.reload()?;
        driver.time.top_up();
        let reply = ask_in_new_game(driver, position, question)?;
        if is_bad(&reply) {
            return Ok(Some(example(driver, position, &case.trial, &reply)));
        }
    }
    let summary = "could not be judged: it went wrong after many other calls, but not when freshly loaded";
    let finding = subject.findings.add(question.function(), Severity::Unchecked, summary);
    finding.add_text("Does it use random, or keep something that StartGame leaves behind?");
    finding.add_example(example(driver, position, &case.trial, &case.reply));
    Ok(None)
}

/// The trial's question in a position that has the same answer.
fn example<T>(driver: &Driver, position: &Board, trial: &Trial<T>, reply: &CallResult) -> Example {
    let call = driver.call_text(trial.question.function(), &trial.question.arguments(driver, position));
    Example {
        calls: driver.calls_to(position).then(call),
        expected: WireValue::Boolean(trial.expected).to_string(),
        actual: reply.as_ref().map_or_else(Fault::to_string, WireValue::to_string),
        position: position.clone(),
    }
}
