//! Puts questions to a predicate, and turns its wrong answers into short, confirmed examples.

use std::collections::{BTreeMap, HashSet};

use super::shrink::shrink;
use super::snapshot::means_yes;
use super::{Attempt, Driver, Interruption, Question, Subject, cost};
use crate::board::Board;
use crate::check::Severity;
use crate::check::example::Example;
use crate::entrant::{Fault, WireValue};

/// How many questions of each answer are watched for side effects.
const WATCHED: usize = 6;
/// How many places of failure are shown.
const FAULT_LIMIT: usize = 3;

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
///
/// The `extra` trials come last, and only while there is time.
pub fn run_trials<'c, T>(
    subject: &mut Subject,
    mut trials: Vec<Trial<'c, T>>,
    extra: impl Iterator<Item = Trial<'c, T>>,
) -> (Vec<Answered<'c, T>>, Attempt) {
    let (required, mut replies) = (trials.len(), Vec::new());
    trials.extend(extra);
    let outcome = match collect_replies(subject, &trials, &mut replies) {
        Err(Interruption::OutOfTime(_)) if replies.len() >= required => Ok(()),
        // A constant answer would pass such a sample.
        Err(Interruption::OutOfTime(seconds))
            if trials[..replies.len()].iter().all(|trial| trial.expected == trials[0].expected) =>
        {
            Err(Interruption::TooSlow(seconds))
        }
        outcome => outcome,
    };
    (trials.into_iter().zip(replies).map(|(trial, reply)| Answered { trial, reply }).collect(), outcome)
}

fn collect_replies<T>(subject: &mut Subject, trials: &[Trial<T>], replies: &mut Vec<CallResult>) -> Attempt {
    let function = trials[0].question.function();
    let is_pure = is_pure(subject, trials)?;
    let driver = &mut subject.driver;
    while let rest @ [next, ..] = &trials[replies.len()..] {
        if is_pure {
            let batch = rest.iter().take(driver.batch_size);
            let questions = batch.map(|trial| (&trial.position, trial.question.arguments(driver, &trial.position)));
            replies.extend(driver.ask_each(function, questions.collect())?.into_iter().map(|reply| reply.result));
        } else {
            replies.push(ask_in_new_game(driver, &next.position, &next.question)?);
        }
        if replies.last().is_some_and(|reply| reply.as_ref().is_err_and(Fault::exceeded_limit)) {
            return Err(Interruption::Runaway);
        }
    }
    Ok(())
}

/// Watches the first few questions of each answer for side effects, and reports any.
fn is_pure<T>(subject: &mut Subject, trials: &[Trial<T>]) -> Attempt<bool> {
    let count = subject.driver.budget.games_for(WATCHED);
    let watched = |answer| trials.iter().filter(move |trial| trial.expected == answer).take(count);
    for Trial { position, question, .. } in watched(true).chain(watched(false)) {
        // Most of a slow function's time must be left for its answers.
        if subject.driver.budget.left < subject.driver.budget.granted * 0.75 {
            break;
        }
        let (function, arguments) = (question.function(), question.arguments(&subject.driver, position));
        if !subject.driver.runaways.contains(&function) && !subject.check_is_pure(position, function, &arguments)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The cost of the answers that count: their share of those that should be yes, plus that of those that should be no.
///
/// So a constant answer costs everything. Each kind of trial weighs the same, however many there are of it.
pub fn cost_of<T: Ord>(answers: &[Answered<T>], counts: impl Fn(&Answered<T>) -> bool) -> f64 {
    let share = |expected: bool| {
        let mut kinds: BTreeMap<&T, (f64, f64)> = BTreeMap::new();
        for answer in answers.iter().filter(|answer| answer.trial.expected == expected) {
            let (counted, all) = kinds.entry(&answer.trial.tag).or_default();
            *counted += f64::from(counts(answer));
            *all += 1.0;
        }
        kinds.values().map(|(counted, all)| counted / all).sum::<f64>() / kinds.len().max(1) as f64
    };
    share(true) + share(false)
}

fn ask_in_new_game(driver: &mut Driver, position: &Board, question: &Question) -> Attempt<CallResult> {
    driver.replay(position)?;
    Ok(driver.call(question.function(), &question.arguments(driver, position))?.result)
}

/// Reports errors, and answers that are neither #t nor #f. `when` describes the trials on which errors arose.
pub fn report_bad_replies<T: Ord>(
    subject: &mut Subject,
    answers: &[Answered<T>],
    when: impl Fn(&T) -> &'static str,
) -> Attempt {
    let mut faults: Vec<_> = answers.iter().filter_map(|answer| Some((answer, answer.reply.as_ref().err()?))).collect();
    faults.sort_by_key(|(answer, fault)| (!fault.exceeded_limit(), answer.trial.position.moves().len()));
    // One is shown for each description. Those that have none are told apart by their line.
    let mut shown = HashSet::new();
    faults.retain(|(answer, fault)| {
        let when = when(&answer.trial.tag);
        shown.insert((when, when.is_empty().then(|| fault.diagnostic.line())))
    });
    let mut cost = cost_of(answers, |answer| answer.reply.is_err());
    for (answer, fault) in faults.into_iter().take(FAULT_LIMIT) {
        if subject.findings.awaits(answer.trial.question.function()) {
            break;
        }
        let Trial { position, question, tag, .. } = &answer.trial;
        let line = fault.diagnostic.line();
        let fails_alike = |reply: &CallResult| reply.as_ref().is_err_and(|again| again.diagnostic.line() == line);
        let example = if fault.exceeded_limit() {
            Some(example(&subject.driver, position, &answer.trial, &answer.reply))
        } else {
            demonstrate(subject, answer, |_| true, fails_alike)?
        };
        if let Some(example) = example {
            subject.findings.add_fault(question.function(), when(tag), fault, example).cost = std::mem::take(&mut cost);
        }
    }
    let is_odd = |reply: &CallResult| reply.as_ref().is_ok_and(|value| !matches!(value, WireValue::Boolean(_)));
    if let Some(odd) = shortest(answers.iter().filter(|answer| is_odd(&answer.reply)))
        && let Some(example) = demonstrate(subject, odd, |_| true, is_odd)?
    {
        subject.findings.add_error(odd.trial.question.function(), "must return #t or #f", example).cost = cost::SLIP;
    }
    Ok(())
}

pub fn shortest<'t, 'c, T>(cases: impl Iterator<Item = &'t Answered<'c, T>>) -> Option<&'t Answered<'c, T>> {
    cases.min_by_key(|case| case.trial.position.moves().len())
}

/// The shortest example of a wrong answer like this one. A win keeps its shape and side, to fit the summary.
pub fn demonstrate_wrong<T>(subject: &mut Subject, wrong: &Answered<T>) -> Attempt<Option<Example>> {
    let Trial { position, question, expected, .. } = &wrong.trial;
    let kind = |position: &Board| question.shape(position).zip(question.win(position).map(|(side, _)| side));
    let is_alike = |shorter: &Board| kind(shorter) == kind(position);
    demonstrate(subject, wrong, is_alike, |reply| reply.as_ref().is_ok_and(|value| means_yes(value) != *expected))
}

/// A short example of a reply that `is_bad`, which a freshly loaded program gives again.
fn demonstrate<T>(
    subject: &mut Subject,
    case: &Answered<T>,
    is_alike: impl Fn(&Board) -> bool,
    is_bad: impl Fn(&CallResult) -> bool,
) -> Attempt<Option<Example>> {
    let Trial { position, question, expected, .. } = &case.trial;
    let shortest = shrink(subject, position.clone(), |subject, position| {
        Ok(question.answer(position) == Some(*expected)
            && is_alike(position)
            && is_bad(&ask_in_new_game(&mut subject.driver, position, question)?))
    })?;
    let driver = &mut subject.driver;
    for position in [&shortest, position] {
        driver.reload()?;
        driver.budget.ensure_reserve();
        let reply = ask_in_new_game(driver, position, question)?;
        if is_bad(&reply) {
            return Ok(Some(example(driver, position, &case.trial, &reply)));
        }
    }
    let complaint = "could not be judged: it went wrong after many other calls, but not when freshly loaded";
    let finding = subject.findings.add(question.function(), Severity::Unchecked, complaint);
    finding.add_text("Does it use random, or keep something that StartGame leaves behind?");
    finding.add_example(example(driver, position, &case.trial, &case.reply));
    Ok(None)
}

/// The trial's question in a position that has the same answer.
fn example<T>(driver: &Driver, position: &Board, trial: &Trial<T>, reply: &CallResult) -> Example {
    let call = driver.call_text(trial.question.function(), &trial.question.arguments(driver, position));
    let actual = match reply {
        Ok(value) => value.to_string(),
        Err(fault) => fault.to_string(),
    };
    Example::new(driver.calls_to(position).then(call), WireValue::Boolean(trial.expected), actual, position)
}
