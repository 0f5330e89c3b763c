//! Puts questions to a predicate, and turns its wrong answers into short, confirmed examples.

use std::collections::HashSet;

use super::look::means_yes;
use super::shrink::shrink;
use super::{Attempt, Question, Stop, Subject};
use crate::board::Position;
use crate::check::example::Example;
use crate::check::{Function, Severity};
use crate::entrant::{Fault, Value};

/// How many questions of each answer are watched for side effects.
const WATCHED: usize = 6;
/// How many places of failure are shown.
const MOST_FAULTS: usize = 3;

/// A fair question, with a tag that says what it probes.
pub struct Trial<'c, T> {
    pub position: Position,
    pub question: Question<'c>,
    pub expected: bool,
    pub tag: T,
}

impl<'c, T> Trial<'c, T> {
    pub fn new(subject: &Subject, position: Position, question: Question<'c>, tag: T) -> Option<Self> {
        Some(Trial { expected: question.answer(subject.suite.game, &position)?, position, question, tag })
    }
}

/// A trial with the program's reply.
pub struct Answered<'c, T> {
    pub trial: Trial<'c, T>,
    pub reply: Result<Value, Fault>,
}

impl<T> Answered<'_, T> {
    /// Whether it answered, and meant the opposite of the truth.
    pub fn is_wrong(&self) -> bool {
        self.reply.as_ref().is_ok_and(|value| means_yes(value) != self.trial.expected)
    }
}

/// The answers as far as they could be had, and why there are no more.
pub struct Hearing<'c, T> {
    pub answers: Vec<Answered<'c, T>>,
    pub ending: Attempt,
}

pub fn hear<'c, T>(subject: &mut Subject, trials: Vec<Trial<'c, T>>) -> Hearing<'c, T> {
    let mut answers = Vec::new();
    let ending = put_all(subject, trials, &mut answers);
    Hearing { answers, ending }
}

fn put_all<'c, T>(subject: &mut Subject, trials: Vec<Trial<'c, T>>, answers: &mut Vec<Answered<'c, T>>) -> Attempt {
    let mut watched = [0, 0];
    let mut is_pure = true;
    subject.forget();
    for trial in trials {
        let reply = ask(subject, &trial.position, &trial.question)?;
        if reply.as_ref().is_err_and(Fault::is_runaway) {
            answers.push(Answered { trial, reply });
            return Err(Stop::Runaway);
        }
        watched[usize::from(trial.expected)] += 1;
        if is_pure && watched[usize::from(trial.expected)] <= WATCHED {
            let arguments = trial.question.arguments(subject, &trial.position);
            is_pure = subject.check_is_pure(&trial.position, trial.question.function(), &arguments)?;
        }
        if !is_pure {
            subject.forget();
        }
        answers.push(Answered { trial, reply });
    }
    Ok(())
}

fn ask(subject: &mut Subject, position: &Position, question: &Question) -> Attempt<Result<Value, Fault>> {
    subject.reach(position)?;
    Ok(subject.call(question.function(), &question.arguments(subject, position))?.result)
}

/// Reports errors, and answers that are neither #t nor #f. `when` describes the trials on which errors arose.
pub fn report_bad_replies<T>(
    subject: &mut Subject,
    answers: &[Answered<T>],
    when: impl Fn(&T) -> &'static str,
) -> Attempt {
    let mut places = HashSet::new();
    let mut faults = Vec::from_iter(answers.iter().filter_map(|it| Some((it, it.reply.as_ref().err()?))));
    faults.sort_by_key(|(it, fault)| (!fault.is_runaway(), it.trial.position.moves().len()));
    faults.retain(|(it, fault)| {
        places.insert((when(&it.trial.tag), Some(fault.diagnostic.line()).filter(|_| when(&it.trial.tag).is_empty())))
    });
    for (answered, fault) in faults.into_iter().take(MOST_FAULTS) {
        let Trial { position, question, tag, .. } = &answered.trial;
        let shown = match fault.is_runaway() {
            true => Some(example(subject, position, answered, &answered.reply)),
            false => demonstrate(subject, [answered], |reply| {
                reply.as_ref().is_err_and(|it| it.diagnostic.line() == fault.diagnostic.line())
            })?,
        };
        shown.into_iter().for_each(|example| subject.accuse_of_fault(question.function(), when(tag), fault, example));
    }
    let is_odd = |reply: &Result<Value, Fault>| reply.as_ref().is_ok_and(|value| !matches!(value, Value::Boolean(_)));
    if let Some(example) = demonstrate(subject, answers.iter().filter(|it| is_odd(&it.reply)), is_odd)? {
        subject.accuse(answers[0].trial.question.function(), "must return #t or #f", example);
    }
    Ok(())
}

/// The shortest example of a wrong answer like these, all of which expect the same.
pub fn demonstrate_wrong<T>(subject: &mut Subject, wrong: &[&Answered<T>]) -> Attempt<Option<Example>> {
    let expected = wrong.first().is_some_and(|it| it.trial.expected);
    demonstrate(subject, wrong.iter().copied(), |reply| reply.as_ref().is_ok_and(|value| means_yes(value) != expected))
}

/// A short example of a reply that `is_bad`, which a freshly loaded program gives again.
fn demonstrate<'t, 'c: 't, T: 't>(
    subject: &mut Subject,
    cases: impl IntoIterator<Item = &'t Answered<'c, T>>,
    is_bad: impl Fn(&Result<Value, Fault>) -> bool,
) -> Attempt<Option<Example>> {
    let Some(case) = cases.into_iter().min_by_key(|it| it.trial.position.moves().len()) else { return Ok(None) };
    let Trial { position, question, expected, .. } = &case.trial;
    let shortest = shrink(subject, position.clone(), |subject, position| {
        Ok(question.answer(subject.suite.game, position) == Some(*expected)
            && is_bad(&ask(subject, position, question)?))
    })?;
    for position in [&shortest, position] {
        subject.reload()?;
        subject.allow_for_example();
        let reply = ask(subject, position, question)?;
        if is_bad(&reply) {
            return Ok(Some(example(subject, position, case, &reply)));
        }
    }
    report_inconstancy(subject, question.function(), example(subject, position, case, &case.reply));
    Ok(None)
}

fn report_inconstancy(subject: &mut Subject, function: Function, example: Example) {
    let summary = "could not be judged: it went wrong after many other calls, but not when freshly loaded";
    let finding = subject.finding(function, Severity::Unchecked, summary);
    subject.report(finding.with("Does it use random, or keep something that StartGame leaves behind?").with(example));
}

fn example<T>(subject: &Subject, position: &Position, case: &Answered<T>, reply: &Result<Value, Fault>) -> Example {
    let Trial { question, expected, .. } = &case.trial;
    Example {
        calls: subject
            .calls_to(position)
            .then(subject.call_text(question.function(), &question.arguments(subject, position))),
        expected: Value::Boolean(*expected).to_string(),
        actual: reply.as_ref().map_or_else(Fault::to_string, Value::to_string),
        position: position.clone(),
    }
}
