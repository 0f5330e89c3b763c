//! WinP and WillWinP on every line, and on near misses.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::predicate::{Answered, Trial, demonstrate_wrong, report_bad_replies, run_trials};
use super::{Attempt, Convention, Interruption, Markers, Question, Restart, Subject, convention};
use crate::board::{Cell, Line, Move, Side};
use crate::check::Suite;
use crate::check::finding::listed;
use crate::check::suite::{Ending, Family, NearMiss, opening};
use crate::entrant::Function;

/// How many endings are tried if each needs the program to be loaded again.
const SAMPLE: usize = 100;

/// What a trial probes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Probe {
    /// A line. Where the answer is no, the position is a near miss of this kind.
    Line(NearMiss),
    LongRun,
}

pub fn check_win(subject: &mut Subject) -> Attempt {
    let mut asked = Vec::new();
    for ending in endings(subject) {
        asked.extend(
            next_to_last(ending).map(|(index, _)| (opening(&ending.before, index + 1), Probe::Line(NearMiss::Gap))),
        );
        asked.push((ending.end(), Probe::Line(ending.near_miss.unwrap_or(NearMiss::Gap))));
    }
    asked.extend(subject.suite.long_runs.iter().map(|ending| (ending.end(), Probe::LongRun)));
    let trials = asked.into_iter().filter_map(|(position, probe)| Trial::new(position, Question::HasWon, probe));
    judge(subject, Function::WinP, trials.collect())
}

pub fn check_will_win(subject: &mut Subject, markers: Option<&Markers>) -> Attempt {
    let convention = convention(subject, markers)?;
    let mut trials = Vec::from_iter(endings(subject).iter().flat_map(|ending| will_win_trials(ending, &convention)));
    trials.extend(subject.suite.long_runs.iter().filter_map(|Ending { before, last, .. }| {
        let question = Question::WouldWin(Move::to(before.game(), *last), before.turn(), &convention);
        Trial::new(before.clone(), question, Probe::LongRun)
    }));
    let known = subject.findings.all().len();
    let outcome = judge(subject, Function::WillWinP, trials);
    if let (Convention::MarkerFirst(used) | Convention::MarkerLast(used), None) = (&convention, markers) {
        let advice = format!("The markers were taken to be {used}; if not, give them with --markers.");
        subject.findings.advise_if_more_than(known, advice);
    }
    outcome
}

fn endings<'a>(subject: &Subject<'a>) -> &'a [Ending] {
    let all = &subject.suite.endings;
    if subject.driver.restart == Restart::Reload { &all[..all.len().min(SAMPLE)] } else { all }
}

/// The questions for WillWinP on the way to an ending, in the order of play.
fn will_win_trials<'c>(ending: &Ending, convention: &'c Convention) -> Vec<Trial<'c, Probe>> {
    let Ending { before, last, near_miss } = ending;
    let (mover, length) = (before.turn(), before.moves().len());
    let mut asked = vec![(length, *last, mover, near_miss.unwrap_or(NearMiss::Gap))];
    if let Some((index, cell)) = next_to_last(ending) {
        // The side that is not to move is asked about too, as a player does to find a block.
        asked.extend([(index, cell, mover, NearMiss::Gap), (length, *last, !mover, NearMiss::Mixed)]);
        asked.extend([mover, !mover].map(|side| (length - 1, *last, side, NearMiss::Mixed)));
    }
    asked.sort_by_key(|&(length, ..)| length);
    let trial = |(length, cell, side, kind)| {
        let question = Question::WouldWin(Move::to(before.game(), cell), side, convention);
        Trial::new(opening(before, length), question, Probe::Line(kind))
    };
    asked.into_iter().filter_map(trial).collect()
}

/// The move that left the winner one short of the line, and its index in the game.
fn next_to_last(ending: &Ending) -> Option<(usize, Cell)> {
    let line = ending.line()?;
    ending.before.moves().iter().copied().enumerate().rfind(|(_, cell)| line.contains(cell))
}

fn judge(subject: &mut Subject, function: Function, trials: Vec<Trial<Probe>>) -> Attempt {
    let suite = subject.suite;
    let (answers, outcome) = run_trials(subject, trials);
    let wrong = answers.iter().filter(|answer| answer.is_wrong());
    let (misses, false_wins): (Vec<_>, Vec<_>) = wrong.partition(|answer| answer.trial.expected);
    if let Some(example) = demonstrate_wrong(subject, &misses)? {
        let fault = match misses.iter().all(|answer| answer.trial.tag == Probe::LongRun) {
            true => format!("misses a run of more than {}, which wins too", suite.game.line_length()),
            false => describe_misses(suite, &answers),
        };
        subject.findings.add_error(function, fault, example);
    }
    if let Some(example) = demonstrate_wrong(subject, &false_wins)? {
        let kind = |answer: &&Answered<Probe>| if let Probe::Line(kind) = answer.trial.tag { Some(kind) } else { None };
        let kinds = BTreeSet::from_iter(false_wins.iter().filter_map(kind));
        let kinds = listed(&Vec::from_iter(kinds.iter().map(|kind| kind.in_words(suite.game))));
        subject.findings.add_error(function, format!("sees a win where there is none: on {kinds}"), example);
    }
    report_bad_replies(subject, &answers, |_| "")?;
    outcome?;
    if endings(subject).len() < suite.endings.len() {
        let start = subject.driver.names.of(Function::StartGame);
        let why = format!("was checked on a sample only: the full check needs a {start} that resets the game");
        return Err(Interruption::Unchecked(why));
    }
    Ok(())
}

/// Such as "misses the 4 space diagonals for the second player".
fn describe_misses(suite: &Suite, answers: &[Answered<Probe>]) -> String {
    let wins = |missed: bool| -> HashSet<(Side, &'static Line)> {
        let answered = answers.iter().filter(|answer| answer.reply.is_ok() && answer.is_wrong() == missed);
        let on_lines = answered.map(|answer| &answer.trial).filter(|trial| trial.tag != Probe::LongRun);
        on_lines.filter_map(|trial| trial.question.win(&trial.position)).collect()
    };
    let (missed, seen) = (wins(true), wins(false));
    let what = describe_lines(suite, &missed.iter().map(|&(_, line)| line).collect());
    let can_win = |side| suite.wins().iter().any(|win| win.before.turn() == side);
    let whose = match [Side::X, Side::O].map(|side| missed.iter().any(|&(winner, _)| winner == side)) {
        [true, false] if can_win(Side::O) => " for the first player",
        [false, true] => " for the second player",
        _ => "",
    };
    let when = if missed.is_subset(&seen) { ", though not every time: the last cell or the turn matters" } else { "" };
    format!("misses {what}{whose}{when}")
}

/// Lines by their family, out of those that the suite has. A large board's suite has only a sample.
fn describe_lines(suite: &Suite, lines: &BTreeSet<&'static Line>) -> String {
    let tried: BTreeSet<&Line> = suite.endings.iter().filter_map(Ending::line).chain(lines.iter().copied()).collect();
    let by_family = |lines: &BTreeSet<&Line>| {
        let mut counts: BTreeMap<Family, usize> = BTreeMap::new();
        lines.iter().for_each(|line| *counts.entry(Family::of(suite.game, line)).or_default() += 1);
        counts
    };
    let (sizes_tried, sizes) = (by_family(&tried), by_family(&suite.game.lines().all().collect()));
    let note = |is_sample: bool| if is_sample { " that we tried" } else { "" };
    if lines.len() == tried.len() {
        return format!("all {} lines{}", lines.len(), note(sizes_tried != sizes));
    }
    let share = |(family, count): (Family, usize)| {
        let size = sizes_tried[&family];
        let part = if count == size { String::new() } else { format!("{count} of ") };
        format!("{part}the {}{}", family.counted(size), note(size < sizes[&family]))
    };
    listed(&Vec::from_iter(by_family(lines).into_iter().map(share)))
}
