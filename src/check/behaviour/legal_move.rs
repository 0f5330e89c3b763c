//! LegalMoveP on every cell, empty and filled, and off each side of the board.

use std::collections::HashSet;

use super::mark_move::claims_win;
use super::predicate::{Answered, Trial, demonstrate_wrong, report_bad_replies, run_trials};
use super::{Attempt, Interruption, Question, Subject, layout};
use crate::board::{Board, Coordinates, Game, Move, Notation};
use crate::check::Suite;
use crate::check::suite::{Family, every_move, opening};
use crate::entrant::Function::{LegalMoveP, MarkMove};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    OnBoard,
    OffBoard,
}

pub fn check(subject: &mut Subject) -> Attempt {
    let game = subject.suite.game;
    let (answers, outcome) = run_trials(subject, trials(subject.suite));
    let (full, free) = match (game.has_gravity(), game.is_flat()) {
        (false, _) => ("a filled cell", "an empty cell"),
        (true, true) => ("a full column", "a column with room"),
        (true, false) => ("a move that is full in every plane", "a move with room in some plane"),
    };
    let kinds = [
        (Place::OnBoard, false, format!("allows {full}")),
        (Place::OnBoard, true, format!("refuses {free}")),
        (Place::OffBoard, false, "allows a move off the board".into()),
    ];
    let mut errors = Vec::new();
    for (place, expected, fault) in kinds {
        let is_of_kind = |answer: &&Answered<Place>| (answer.trial.tag, answer.trial.expected) == (place, expected);
        let wrong = Vec::from_iter(answers.iter().filter(is_of_kind).filter(|answer| answer.is_wrong()));
        let Some(example) = demonstrate_wrong(subject, &wrong)? else { continue };
        if place == Place::OnBoard
            && let Some(fault) = fault_of_marking(subject, &example.position)?
        {
            subject.findings.add_error(MarkMove, fault, example);
            subject.facts.broken_setup = Some(MarkMove);
            return Err(Interruption::Blocked(MarkMove));
        }
        errors.push((format!("{fault}: {}", first_moves(&wrong)), example));
    }
    for (fault, example) in errors {
        subject.findings.add_error(LegalMoveP, fault, example);
    }
    report_bad_replies(subject, &answers, |&place| {
        if place == Place::OffBoard { "off the board, where it must return #f" } else { "" }
    })?;
    outcome
}

/// Each cell just before and just after it is filled, now and then every move, and the moves off the board.
fn trials(suite: &Suite) -> Vec<Trial<'static, Place>> {
    let game = suite.game;
    // Under gravity there are few moves, and each is illegal only late in a game. So more games are swept, more often.
    let (games, sweep_every) = match game.has_gravity() {
        true => (&suite.long_games[..], game.cells_a_level() / 2),
        false => (&suite.long_games[..2], game.cell_count() / 3),
    };
    let mut trials = Vec::new();
    let mut add = |position: Board, moves: Vec<Move>, place| {
        let trial = |written| Trial::new(position.clone(), Question::IsLegal(written), place);
        trials.extend(moves.into_iter().filter_map(trial));
    };
    for played in games {
        let moves = played.moves();
        for length in 0..=moves.len() {
            let near = moves[length.saturating_sub(1)..moves.len().min(length + 1)].iter();
            let asked = match length < 2 || length % sweep_every == 0 || length == moves.len() {
                true => every_move(game).collect(),
                false => near.map(|&cell| Move::to(game, cell)).collect(),
            };
            add(opening(played, length), asked, Place::OnBoard);
        }
    }
    for length in [0, 20.min(game.cell_count() / 2)] {
        add(opening(&games[0], length), off_board(game), Place::OffBoard);
    }
    trials
}

/// Moves just past each side, and then further out.
pub fn off_board(game: Game) -> Vec<Move> {
    let sizes = [game.rows(), game.columns(), game.planes()].map(|size| size as i64);
    if game.notation() == Notation::Column {
        return [sizes[1] + 1, 0, -1, sizes[1] + 2].map(Move::Number).into();
    }
    let mut moves = Vec::new();
    for outside in [sizes.map(|size| size + 1), [0; 3], [-1; 3]] {
        for inside in [[1; 3], [2; 3], sizes] {
            for axis in 0..game.notation().parts().len() {
                let mut point = inside;
                point[axis] = outside[axis];
                let [row, column, plane] = point;
                moves.push(game.notation().write(Coordinates { row, column, plane }));
            }
        }
    }
    moves
}

/// The first few of the moves that were judged wrongly.
fn first_moves(wrong: &[&Answered<Place>]) -> String {
    const SHOWN: usize = 4;
    let mut seen = HashSet::new();
    let asked = wrong.iter().filter_map(|answer| match &answer.trial.question {
        Question::IsLegal(written) => Some(written.to_string()),
        _ => None,
    });
    let moves = Vec::from_iter(asked.filter(|text| seen.insert(text.clone())));
    let more = if moves.len() > SHOWN { format!(" and {} more", moves.len() - SHOWN) } else { String::new() };
    format!("{}{more}", moves[..moves.len().min(SHOWN)].join(", "))
}

/// LegalMoveP is wrong about this position. Is that because its last move was marked wrongly?
///
/// Under gravity we can't tell, since LegalMoveP shows only which stacks are full.
fn fault_of_marking(subject: &mut Subject, position: &Board) -> Attempt<Option<&'static str>> {
    let game = position.game();
    let Some(&last) = position.moves().last().filter(|_| !game.has_gravity()) else { return Ok(None) };
    if layout::last_move_changes_more(subject, position)? {
        return Ok(Some("changes more than the one cell"));
    }
    subject.driver.reach(position)?;
    let legal = subject.legality()?.unwrap_or_default();
    let filled = legal.iter().filter(|&&answer| answer == Some(false)).count();
    if filled != position.moves().len() || legal.get(last.index()) != Some(&Some(true)) {
        return Ok(None);
    }
    // Either the marker went to another cell, or LegalMoveP looks at another. In the first case WinP misses it too.
    let (mut misses_here, mut works) = (false, false);
    for ending in subject.suite.wins() {
        let is_here = ending.last == last && ending.line().is_some_and(|line| Family::of(game, line).is_straight());
        if is_here || !works {
            let claims = claims_win(subject, &ending.end())?;
            (misses_here, works) = (misses_here || is_here && !claims, works || claims);
        }
    }
    Ok((misses_here && works).then_some("marks another cell than the one given"))
}
