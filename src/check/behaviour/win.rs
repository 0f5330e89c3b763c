//! WinP and WillWinP on every line, and on near misses.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::predicate::{Answered, Hearing, Trial, demonstrate_wrong, hear, report_bad_replies};
use super::question::Convention;
use super::subject::Restart;
use super::{Attempt, Markers, Question, Stop, Subject, convention};
use crate::board::{Cell, Line, Side};
use crate::check::Function;
use crate::check::finding::listed;
use crate::check::suite::{Ending, Family, NearMiss, opening};
use crate::entrant::Game;

/// How many endings are tried if each needs the program to be loaded again.
const SAMPLE: usize = 100;

pub fn check_win(subject: &mut Subject) -> Attempt {
    let mut trials = Vec::new();
    for ending in endings(subject) {
        let gap = third_of_line(ending).map(|(index, _)| (opening(&ending.before, index + 1), NearMiss::Gap));
        let asked = gap.into_iter().chain([(ending.end(), ending.near_miss.unwrap_or(NearMiss::Gap))]);
        trials.extend(asked.filter_map(|(position, tag)| Trial::new(subject, position, Question::HasWon, tag)));
    }
    judge(subject, Function::WinP, trials)
}

pub fn check_will_win(subject: &mut Subject, markers: Option<&Markers>) -> Attempt {
    let convention = convention(subject, markers)?;
    let trials = endings(subject).iter().flat_map(|ending| foresight(subject, ending, &convention)).collect();
    let known = subject.findings.len();
    let outcome = judge(subject, Function::WillWinP, trials);
    if let (Convention::MarkerFirst(used) | Convention::MarkerLast(used), None) = (&convention, markers)
        && let Some(finding) = subject.findings[known..].last_mut()
    {
        *finding =
            finding.clone().with(format!("The markers were taken to be {used}; if not, give them with --markers."));
    }
    outcome
}

fn endings<'a>(subject: &Subject<'a>) -> &'a [Ending] {
    if subject.restart == Restart::Reload { &subject.suite.endings[..SAMPLE] } else { &subject.suite.endings }
}

/// The questions for WillWinP on the way to an ending, in the order of play.
fn foresight<'c>(subject: &Subject, ending: &Ending, convention: &'c Convention) -> Vec<Trial<'c, NearMiss>> {
    let Ending { before, last, near_miss } = ending;
    let (mover, length) = (before.turn(), before.moves().len());
    let mut asked = vec![(length, *last, mover, near_miss.unwrap_or(NearMiss::Gap))];
    if let Some((index, cell)) = third_of_line(ending) {
        // The side that is not to move is asked about too, as a player does to find a block.
        asked.extend([(index, cell, mover, NearMiss::Gap), (length, *last, !mover, NearMiss::Mixed)]);
        asked.extend([mover, !mover].map(|side| (length - 1, *last, side, NearMiss::Mixed)));
    }
    asked.sort_by_key(|&(length, ..)| length);
    let trial = |(length, cell, side, tag)| {
        let question = Question::WouldWin(subject.suite.game.move_to(cell), side, convention);
        Trial::new(subject, opening(before, length), question, tag)
    };
    asked.into_iter().filter_map(trial).collect()
}

/// The move that gave the winner three of the line, and its index in the game.
fn third_of_line(ending: &Ending) -> Option<(usize, Cell)> {
    let line = ending.before.line_completed_by(ending.before.turn(), ending.last)?;
    ending.before.moves().iter().copied().enumerate().rfind(|(_, cell)| line.contains(cell))
}

fn judge(subject: &mut Subject, function: Function, trials: Vec<Trial<NearMiss>>) -> Attempt {
    let Hearing { answers, ending } = hear(subject, trials);
    let wrong = |expected| Vec::from_iter(answers.iter().filter(|it| it.is_wrong() && it.trial.expected == expected));
    if let Some(example) = demonstrate_wrong(subject, &wrong(true))? {
        subject.accuse(function, describe_misses(subject.suite.game, &answers), example);
    }
    let false_wins = wrong(false);
    if let Some(example) = demonstrate_wrong(subject, &false_wins)? {
        let kinds = BTreeSet::from_iter(false_wins.iter().map(|it| it.trial.tag));
        let kinds = listed(&Vec::from_iter(kinds.iter().map(NearMiss::to_string)));
        subject.accuse(function, format!("sees a win where there is none: on {kinds}"), example);
    }
    report_bad_replies(subject, &answers, |_| "")?;
    ending?;
    match subject.restart {
        Restart::StartGame => Ok(()),
        Restart::Reload => {
            let start = subject.names.of(Function::StartGame);
            Err(Stop::Unchecked(format!(
                "was checked on a sample only: the full check needs a {start} that resets the game"
            )))
        }
    }
}

/// Such as "misses the 4 space diagonals".
fn describe_misses(game: Game, answers: &[Answered<NearMiss>]) -> String {
    let wins = |missed: bool| -> HashSet<(Side, &Line)> {
        let answered = answers.iter().filter(|it| it.reply.is_ok() && it.is_wrong() == missed);
        answered.filter_map(|it| it.trial.question.win(game, &it.trial.position)).collect()
    };
    let (missed, seen, shape) = (wins(true), wins(false), game.shape());
    let lines = BTreeSet::from_iter(missed.iter().map(|&(_, line)| line));
    let mut counts: BTreeMap<Family, usize> = BTreeMap::new();
    lines.iter().for_each(|line| *counts.entry(Family::of(shape, line)).or_default() += 1);
    let share = |(family, count): (Family, usize)| match family.size(shape) {
        size if size == count => format!("the {size} {family}"),
        size => format!("{count} of the {size} {family}"),
    };
    let what = match lines.len() == shape.lines().all().len() {
        true => format!("all {} lines", lines.len()),
        false => listed(&Vec::from_iter(counts.into_iter().map(share))),
    };
    let whose = match [Side::X, Side::O].map(|side| missed.iter().any(|&(it, _)| it == side)) {
        [true, false] => " for the first player",
        [false, true] => " for the second player",
        _ => "",
    };
    let when = if missed.is_subset(&seen) { ", though not every time: the last cell or the turn matters" } else { "" };
    format!("misses {what}{whose}{when}")
}
