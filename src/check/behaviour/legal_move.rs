//! LegalMoveP on every cell, empty and filled, and off each side of the board.

use indexmap::IndexSet;

use super::mark_move::claims_win;
use super::predicate::{Answered, Trial, cost_of, demonstrate_wrong, report_bad_replies, run_trials, shortest};
use super::{Attempt, Interruption, Question, Subject, layout};
use crate::board::{Board, Coordinates, Game, Move, Notation, Outcome};
use crate::check::suite::{Family, every_move, opening};
use crate::check::{Suite, first_few};
use crate::entrant::Function::{LegalMoveP, MarkMove};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    OnBoard,
    OffBoard,
}

pub fn check(subject: &mut Subject) -> Attempt {
    let game = subject.suite.game;
    let in_games = subject.suite.whole_games.iter().flat_map(|played| trials_along(played, None));
    let (answers, outcome) = run_trials(subject, trials(subject.suite), in_games);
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
    for (place, expected, complaint) in kinds {
        let is_of_kind = |answer: &Answered<Place>| {
            (answer.trial.tag, answer.trial.expected) == (place, expected) && answer.is_wrong()
        };
        let wrong = answers.iter().filter(|answer| is_of_kind(answer));
        let Some(first) = shortest(wrong.clone()) else { continue };
        let Some(example) = demonstrate_wrong(subject, first)? else { continue };
        if place == Place::OnBoard
            && let Some(complaint) = fault_of_marking(subject, &example.position)?
        {
            subject.findings.add_error(MarkMove, complaint, example);
            subject.broken_setup = Some(MarkMove);
            return Err(Interruption::Blocked(subject.driver.names.of(MarkMove)));
        }
        let complaint = format!("{complaint}: {}", which_moves(game, place, wrong));
        errors.push((complaint, example, cost_of(&answers, is_of_kind)));
    }
    for (complaint, example, cost) in errors {
        subject.findings.add_error(LegalMoveP, complaint, example).cost = cost;
    }
    report_bad_replies(subject, &answers, |&place| {
        if place == Place::OffBoard { "off the board, where it must return #f" } else { "" }
    })?;
    outcome
}

/// The moves off the board, and the questions along games that fill it.
fn trials(suite: &Suite) -> Vec<Trial<'static, Place>> {
    let game = suite.game;
    // Under gravity there are few moves, and each is illegal only late in a game. So more games are swept, more often.
    let (games, sweep_every) = if game.has_gravity() {
        (&suite.long_games[..], game.cells_per_level() / 2)
    } else {
        (&suite.long_games[..2], game.cell_count() / 3)
    };
    let mut trials: Vec<_> = games.iter().flat_map(|played| trials_along(played, Some(sweep_every))).collect();
    for length in [0, 20.min(game.cell_count() / 2)] {
        let trial = |written| Trial::new(opening(&games[0], length), Question::IsLegal(written), Place::OffBoard);
        trials.extend(off_board(game).into_iter().filter_map(trial));
    }
    trials
}

/// Each cell of a game just before and just after it is filled. Every move is asked about now and then, and at the end.
fn trials_along(played: &Board, sweep_every: Option<usize>) -> Vec<Trial<'static, Place>> {
    let (game, moves, mut trials) = (played.game(), played.moves(), Vec::new());
    let end = moves.len() - usize::from(played.outcome().and_then(Outcome::winner).is_some());
    for length in 0..=end {
        let near = moves[length.saturating_sub(1)..moves.len().min(length + 1)].iter();
        let sweeps = length == end || sweep_every.is_some_and(|every| length == 1 || length % every == 0);
        let asked: Vec<_> =
            if sweeps { every_move(game).collect() } else { near.map(|&cell| Move::to(game, cell)).collect() };
        let position = opening(played, length);
        let trial = |written| Trial::new(position.clone(), Question::IsLegal(written), Place::OnBoard);
        trials.extend(asked.into_iter().filter_map(trial));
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

/// The moves that were judged wrongly: all there are, or the first few.
fn which_moves<'t>(game: Game, place: Place, wrong: impl Iterator<Item = &'t Answered<'t, Place>>) -> String {
    let asked = wrong.filter_map(|answer| match &answer.trial.question {
        Question::IsLegal(written) => Some(written),
        _ => None,
    });
    let mut moves: Vec<_> = asked.collect();
    if place == Place::OnBoard {
        moves.sort_by(|a, b| a.numbers().cmp(b.numbers()));
    }
    let moves: IndexSet<_> = moves.into_iter().map(Move::to_string).collect();
    match (place == Place::OnBoard && moves.len() == game.cells_per_level(), game.notation()) {
        (true, Notation::Column) => "every column".into(),
        (true, _) => "every one".into(),
        (false, Notation::Column) => first_few(moves, 8),
        (false, _) => first_few(moves, 4),
    }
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
            misses_here |= is_here && !claims;
            works |= claims;
        }
    }
    Ok((misses_here && works).then_some("marks another cell than the one given"))
}
