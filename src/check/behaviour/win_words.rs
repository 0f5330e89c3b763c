//! Summaries of what WinP or WillWinP got wrong. Each says only what the answers show.

use std::collections::{BTreeMap, BTreeSet};

use super::predicate::Answered;
use super::question::{Probe, WinShape};
use crate::board::{Game, Line, Side};
use crate::check::listed;
use crate::check::suite::Family;

/// `kinds` are those of the missed wins.
pub fn describe_misses(game: Game, answers: &[Answered<Probe>], kinds: &BTreeSet<Probe>) -> String {
    // A program that misses a line by itself misses it among other markers too.
    if kinds.contains(&Probe::Win(WinShape::OneLine)) {
        return format!("misses {}", describe_missed_lines(game, answers));
    }
    let words = kinds.iter().map(|kind| match kind {
        Probe::Win(WinShape::LongRun) => format!("a run of more than {}, which wins too", game.line_length()),
        Probe::Win(WinShape::Crossing) => "a move that completes two lines or more".into(),
        _ => "a win in a whole game, though it sees each line that we set up".into(),
    });
    format!("misses {}", words.collect::<Vec<_>>().join(", and "))
}

pub fn describe_false_wins(game: Game, kinds: &BTreeSet<Probe>) -> String {
    let words = |kind: &Probe| if let Probe::NearMiss(kind) = kind { Some(kind.in_words(game)) } else { None };
    match &kinds.iter().filter_map(words).collect::<Vec<_>>()[..] {
        [] => "sees a win where there is none".into(),
        near_misses => format!("sees a win where there is none: on {}", listed(near_misses)),
    }
}

/// Such as "the 4 space diagonals for the second player".
fn describe_missed_lines(game: Game, answers: &[Answered<Probe>]) -> String {
    let lines = |side: Side, is_wanted: &dyn Fn(&Answered<Probe>) -> bool| -> BTreeSet<&Line> {
        let asked =
            answers.iter().filter(|answer| answer.trial.tag == Probe::Win(WinShape::OneLine) && is_wanted(answer));
        let wins = asked.filter_map(|answer| answer.trial.question.win(&answer.trial.position));
        wins.filter(|&(winner, _)| winner == side).map(|(_, line)| line).collect()
    };
    // A side that cannot win on this board is not spoken of.
    let mut sides = vec![(Side::X, "first"), (Side::O, "second")];
    sides.retain(|&(side, _)| !lines(side, &|_| true).is_empty());
    let mut parts = Vec::new();
    for &(side, player) in &sides {
        let missed = lines(side, &|answer| answer.is_wrong());
        let is_erratic = missed.is_subset(&lines(side, &|answer| answer.reply.is_ok() && !answer.is_wrong()));
        if !missed.is_empty() {
            parts.push((is_erratic, describe_lines(game, &missed, &lines(side, &|_| true)), player));
        }
    }
    // The lines that are never seen come first.
    parts.sort_by_key(|&(is_erratic, ..)| is_erratic);
    let is_alike_for_all = match &parts[..] {
        [a, b] => (a.0, &a.1) == (b.0, &b.1),
        _ => sides.len() == 1,
    };
    let words = |(is_erratic, what, player): (bool, String, &str)| {
        let whose = if is_alike_for_all { String::new() } else { format!(" for the {player} player") };
        let when = if is_erratic { ", though not every time: the last cell or the turn matters" } else { "" };
        format!("{what}{whose}{when}")
    };
    let mut clauses: Vec<_> = parts.into_iter().map(words).collect();
    clauses.dedup();
    clauses.join("; and ")
}

/// Lines by their family, out of those that were tried. On a large board those are only a sample.
fn describe_lines(game: Game, lines: &BTreeSet<&Line>, tried: &BTreeSet<&Line>) -> String {
    let by_family = |lines: &BTreeSet<&Line>| {
        let mut counts: BTreeMap<Family, usize> = BTreeMap::new();
        for line in lines {
            *counts.entry(Family::of(game, line)).or_default() += 1;
        }
        counts
    };
    let (sizes_tried, sizes) = (by_family(tried), by_family(&game.lines().all().collect()));
    let note = |is_sample: bool| if is_sample { " that we tried" } else { "" };
    if lines.len() == tried.len() {
        return format!("all {} lines{}", lines.len(), note(sizes_tried != sizes));
    }
    let share = |(family, count): (Family, usize)| {
        let size = sizes_tried[&family];
        let part = if count == size { String::new() } else { format!("{count} of ") };
        format!("{part}the {}{}", family.counted(size), note(size < sizes[&family]))
    };
    listed(&by_family(lines).into_iter().map(share).collect::<Vec<_>>())
}
