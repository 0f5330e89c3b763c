//! ShowGame returns #t, leaves the game alone, and draws different boards differently.

use std::mem;

use super::confusion::{self, Among, Difference, Pair, side_by_side};
use super::subject::Restart;
use super::{Attempt, Stop, Subject};
use crate::board::Position;
use crate::check::Function::ShowGame;
use crate::check::Severity;
use crate::check::example::Example;
use crate::check::suite::{Sibling, opening};
use crate::entrant::{Reply, Value};

pub fn check(subject: &mut Subject) -> Attempt {
    let usual = subject.restart;
    if subject.unreliable.contains(&ShowGame) {
        // A drawing that counts the games would differ from the last whatever else it showed.
        subject.restart = Restart::Reload;
    }
    let outcome = check_drawings(subject);
    subject.restart = usual;
    outcome
}

fn check_drawings(subject: &mut Subject) -> Attempt {
    let suite = subject.suite;
    let samples = [suite.empty(), opening(&suite.draws[0], 1), suite.wins()[0].end(), suite.draws[0].clone()];
    let mut returns_true = true;
    let mut drawings = Vec::new();
    for position in samples.iter().chain(suite.siblings.iter().map(|it| &it.position)) {
        let reply = draw(subject, position)?;
        match reply.result {
            Ok(Value::Boolean(true)) => {}
            Ok(value) if mem::take(&mut returns_true) => {
                subject.accuse(ShowGame, "must return #t", example(subject, position, "#t", value.to_string()));
            }
            Ok(_) => {}
            Err(fault) => {
                subject.accuse_of_fault(ShowGame, "", &fault, example(subject, position, "#t", fault.to_string()));
                subject.unreliable.insert(ShowGame);
                return if fault.is_runaway() { Err(Stop::Runaway) } else { Ok(()) };
            }
        }
        drawings.push(reply.output);
    }
    if drawings.iter().all(|drawing| drawing.trim().is_empty()) {
        subject.accuse(ShowGame, "displays nothing", example(subject, &samples[1], "a drawing", "no output".into()));
    } else {
        check_likeness(subject, &drawings[samples.len()..])?;
    }
    for position in &samples {
        if !subject.check_is_pure(position, ShowGame, &[])? {
            break;
        }
    }
    Ok(())
}

fn draw(subject: &mut Subject, position: &Position) -> Attempt<Reply> {
    subject.reach(position)?;
    subject.forget();
    subject.reseed_for(ShowGame, 0)?;
    Ok(subject.call(ShowGame, &[])?)
}

fn example(subject: &Subject, position: &Position, expected: &str, actual: String) -> Example {
    let calls = subject.calls_to(position).then(subject.call_text(ShowGame, &[]));
    Example { calls, expected: expected.into(), actual, position: position.clone() }
}

/// `drawings` are those of the suite's siblings.
fn check_likeness(subject: &mut Subject, drawings: &[String]) -> Attempt {
    if let Some((pair, fault)) = first_confusion(subject, drawings)? {
        subject.accuse(ShowGame, fault, side_by_side(subject, &pair, &subject.call_text(ShowGame, &[]), "drawing"));
        subject.unreliable.insert(ShowGame);
    } else {
        let drawn = Vec::from_iter(subject.suite.siblings.iter().zip(drawings.iter().map(String::as_str)));
        check_every_cell_shows(subject, &drawn);
        check_row_order(subject, &drawn);
    }
    Ok(())
}

fn first_confusion(subject: &mut Subject, drawings: &[String]) -> Attempt<Option<(Pair, &'static str)>> {
    let worded = |(pair, difference)| match difference {
        Difference::OneMore => (pair, "does not show a move"),
        Difference::Last => (pair, "draws two different moves alike"),
        Difference::Earlier => (pair, "draws two different boards alike"),
    };
    if let Some(found) = confusion::find(subject, drawings, Among::Groups, draws_alike)? {
        return Ok(Some(worded(found)));
    }
    for pair in &subject.suite.swaps {
        if draws_alike(subject, pair)? {
            return Ok(Some((pair.clone(), "draws both players' markers alike")));
        }
    }
    Ok(confusion::find(subject, drawings, Among::All, draws_alike)?.map(worded))
}

fn draws_alike(subject: &mut Subject, pair: &Pair) -> Attempt<bool> {
    let [a, b] = [draw(subject, &pair[0])?, draw(subject, &pair[1])?];
    Ok(a.result.is_ok() && b.result.is_ok() && a.output == b.output)
}

/// On a grid, moving a marker changes two characters. If it is always one for a single cell, that cell is never drawn.
fn check_every_cell_shows(subject: &mut Subject, drawn: &[(&Sibling, &str)]) {
    for group in drawn.chunk_by(|a, b| a.0.group == b.0.group).filter(|group| group.len() > 2) {
        let is_hidden = |(_, own): &&(&Sibling, &str)| {
            group.iter().all(|(_, other)| {
                own == other || differences(own.chars(), other.chars()).is_some_and(|it| it.len() == 1)
            })
        };
        if let [(sibling, drawing)] = Vec::from_iter(group.iter().filter(is_hidden))[..] {
            let at = subject.suite.game.shape().coordinates(sibling.cell);
            let example = example(subject, &sibling.position, "a drawing with every marker", drawing.trim_end().into());
            return subject.accuse(
                ShowGame,
                format!("does not show the cell at row {}, column {}, plane {}", at.row, at.column, at.plane),
                example,
            );
        }
    }
}

/// Warns if moving a marker along a row changes just one line of the drawing, and that line is lower for each higher row.
fn check_row_order(subject: &mut Subject, drawn: &[(&Sibling, &str)]) {
    let shape = subject.suite.game.shape();
    let line_of = |row: usize| {
        let in_row = |it: &Sibling| it.cell.index() / shape.columns() == row;
        let pair = drawn.windows(2).find(|it| it[0].0.group == it[1].0.group && in_row(it[0].0) && in_row(it[1].0))?;
        <[usize; 1]>::try_from(differences(pair[0].1.lines(), pair[1].1.lines())?).ok()
    };
    let lines: Option<Vec<_>> = (0..shape.rows()).map(line_of).collect();
    if lines.is_some_and(|lines| lines.is_sorted_by(|a, b| a < b)) {
        let (sibling, drawing) = drawn[0];
        let example = example(subject, &sibling.position, "row 1 at the bottom", drawing.trim_end().into());
        let summary = "draws row 1 on top; rows count from the bottom";
        subject.report(subject.finding(ShowGame, Severity::Warning, summary).with(example));
    }
}

/// Where two sequences differ, if they are equally long.
fn differences<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> Option<Vec<usize>> {
    let (a, b) = (Vec::from_iter(a), Vec::from_iter(b));
    (a.len() == b.len()).then(|| (0..a.len()).filter(|&index| a[index] != b[index]).collect())
}
