//! WinP and WillWinP on every line, on near misses, and through whole games.

use std::collections::{BTreeSet, HashSet};

use super::convention::MarkerSense;
use super::predicate::{Answered, Trial, cost_of, demonstrate_wrong, report_bad_replies, run_trials};
use super::question::{Probe, WinShape};
use super::win_words::{describe_false_wins, describe_misses};
use super::{Attempt, Convention, Interruption, Markers, Question, Subject, markers};
use crate::board::{Board, Cell, Move, Side};
use crate::check::suite::{Ending, NearMiss, opening};
use crate::entrant::Function;
use crate::terminal::command_or_page;

/// How many endings of each kind are tried if each needs the program to be loaded again.
const SAMPLE: usize = 100;

/// A trial with its kind, which is `if_no_win` unless the answer is a win.
fn trial(position: Board, question: Question, if_no_win: Option<NearMiss>) -> Option<Trial<Probe>> {
    let probe = question.shape(&position).map(Probe::Win).or(if_no_win.map(Probe::NearMiss));
    Trial::new(position, question, probe.unwrap_or(Probe::NoWin))
}

pub fn check_win(subject: &mut Subject) -> Attempt {
    let ask = |position, near_miss| trial(position, Question::HasWon, near_miss);
    let of_ending = |ending: &Ending| {
        let gap =
            next_to_last(ending).and_then(|(index, _)| ask(opening(&ending.before, index + 1), Some(NearMiss::Gap)));
        [gap, ask(ending.end(), ending.near_miss)].into_iter().flatten().collect()
    };
    judge(subject, of_ending, |position, next| ask(position.after(next), None).into_iter().collect())
}

pub fn check_will_win(subject: &mut Subject, given: Option<&Markers>) -> Attempt {
    let convention = markers::convention(subject, given).map_err(|interruption| match interruption {
        Interruption::OutOfTime(_) => Interruption::OutOfTimeForMarkers,
        other => other,
    })?;
    subject.driver.begin_check(Function::WillWinP);
    let known = subject.findings.all.len();
    let of_move = |position: &Board, next| will_win_trials_before(position, next, &convention);
    let outcome = judge(subject, |ending| will_win_trials(ending, &convention), of_move);
    if let (Convention::WithMarker(used, _, sense), None) = (&convention, given)
        && let Some(last) = subject.findings.all[known..].last_mut()
    {
        let meaning = if *sense == MarkerSense::Turn { ", for the side to move and the other" } else { "" };
        let advice = command_or_page("; if not, give them with --markers", "");
        last.add_text(format!("The markers were taken to be {used}{meaning}{advice}."));
    }
    outcome
}

/// The questions for WillWinP on the way to an ending, in the order of play.
fn will_win_trials<'c>(ending: &Ending, convention: &'c Convention) -> Vec<Trial<'c, Probe>> {
    let Ending { before, last, near_miss } = ending;
    let (mover, length) = (before.turn(), before.moves().len());
    let mut asked = vec![(length, *last, mover, *near_miss)];
    if let Some((index, cell)) = next_to_last(ending) {
        // The side that is not to move is asked about too, as a player does to find a block.
        asked.extend([(index, cell, mover, Some(NearMiss::Gap)), (length, *last, !mover, Some(NearMiss::Mixed))]);
        asked.extend([mover, !mover].map(|side| (length - 1, *last, side, None)));
    }
    asked.sort_by_key(|&(length, ..)| length);
    let ask = |(length, cell, side, kind)| {
        trial(opening(before, length), Question::WouldWin(Move::to(before.game(), cell), side, convention), kind)
    };
    asked.into_iter().filter_map(ask).collect()
}

/// For both sides: the move that comes next in a game, and the first and last that would win for either.
fn will_win_trials_before<'c>(position: &Board, next: Cell, convention: &'c Convention) -> Vec<Trial<'c, Probe>> {
    let mut cells = vec![next];
    for side in [Side::X, Side::O] {
        let mut wins = position.winning_moves(side);
        cells.extend([wins.next(), wins.last()].into_iter().flatten());
    }
    cells.sort();
    cells.dedup();
    let ask = |cell, side| {
        trial(position.clone(), Question::WouldWin(Move::to(position.game(), cell), side, convention), None)
    };
    cells.into_iter().flat_map(|cell| [ask(cell, Side::X), ask(cell, Side::O)]).flatten().collect()
}

/// The move that left the winner one short of the line, and its index in the game.
fn next_to_last(ending: &Ending) -> Option<(usize, Cell)> {
    let line = ending.line()?;
    ending.before.moves().iter().copied().enumerate().rfind(|(_, cell)| line.contains(cell))
}

/// Runs the trials of each ending, and those of each move of the whole games, which is given with the board before it.
fn judge<'c>(
    subject: &mut Subject,
    of_ending: impl Fn(&Ending) -> Vec<Trial<'c, Probe>>,
    of_move: impl Fn(&Board, Cell) -> Vec<Trial<'c, Probe>>,
) -> Attempt {
    let suite = subject.suite;
    let most = if subject.driver.reloads { SAMPLE } else { usize::MAX };
    let endings =
        [&suite.endings, &suite.long_runs, &suite.crossings].into_iter().flat_map(|kind| kind.iter().take(most));
    let games = suite.whole_games.iter().chain(&suite.long_games[..2]);
    let moves = games.flat_map(|played| (0..played.moves().len()).map(move |index| (played, index)));
    let in_games = moves.flat_map(|(played, index)| of_move(&opening(played, index), played.moves()[index]));
    let in_games = in_games.map(|trial| match trial.tag {
        Probe::Win(WinShape::OneLine) => Trial { tag: Probe::WinInGame, ..trial },
        _ => trial,
    });
    let (answers, outcome) = run_trials(subject, endings.flat_map(of_ending).collect(), in_games);
    report_wrong(subject, &answers, true)?;
    report_wrong(subject, &answers, false)?;
    report_bad_replies(subject, &answers, |_| "")?;
    outcome?;
    let start_game = subject.driver.names.of(Function::StartGame);
    if most < suite.endings.len() { Err(Interruption::NeedsReloads(start_game)) } else { Ok(()) }
}

/// Reports the wins that were missed, or else the false ones.
fn report_wrong(subject: &mut Subject, answers: &[Answered<Probe>], expected: bool) -> Attempt {
    let is_wrong = |answer: &Answered<Probe>| answer.is_wrong() && answer.trial.expected == expected;
    let wrong = answers.iter().filter(|answer| is_wrong(answer));
    let kinds: BTreeSet<_> = wrong.clone().map(|answer| answer.trial.tag).collect();
    if kinds.is_empty() {
        return Ok(());
    }
    let game = subject.suite.game;
    let complaint = if expected { describe_misses(game, answers, &kinds) } else { describe_false_wins(game, &kinds) };
    // The example is of what the summary names first: the simplest kind, and a line that is never seen if there is one.
    let win = |answer: &Answered<Probe>| answer.trial.question.win(&answer.trial.position);
    let seen: HashSet<_> = answers.iter().filter(|answer| !answer.is_wrong()).filter_map(win).collect();
    let order = |answer: &&Answered<Probe>| {
        (answer.trial.tag, win(answer).is_some_and(|win| seen.contains(&win)), answer.trial.position.moves().len())
    };
    let case = wrong.min_by_key(order).expect("some answer is wrong");
    let Some(example) = demonstrate_wrong(subject, case)? else { return Ok(()) };
    let (question, position) = (&case.trial.question, example.position.clone());
    let function = question.function();
    subject.findings.add_error(function, complaint, example).cost = cost_of(answers, is_wrong);
    if let Some((side, cell)) = question.placement(&position).filter(|_| function == Function::WillWinP) {
        subject.blame_predicate(function, &position, &Question::IsLegal(Move::to(position.game(), cell)))?;
        if side == position.turn() {
            subject.blame_predicate(function, &position.after(cell), &Question::HasWon)?;
        }
    }
    Ok(())
}
