//! ShowGame returns #t, leaves the game alone, and draws different boards differently.

use std::mem;

use super::confusion::{self, Among, BoardPair, Difference, side_by_side};
use super::{Attempt, Driver, Interruption, Restart, Subject};
use crate::board::{Board, Coordinates};
use crate::check::Severity;
use crate::check::example::Example;
use crate::check::suite::{Sibling, opening};
use crate::entrant::Function::ShowGame;
use crate::entrant::{Reply, WireValue};

pub fn check(subject: &mut Subject) -> Attempt {
    let usual = subject.driver.restart;
    if !subject.can_rely_on(ShowGame) {
        // A drawing that counts the games would differ from the last whatever else it showed.
        subject.driver.restart = Restart::Reload;
    }
    let outcome = check_drawings(subject);
    subject.driver.restart = usual;
    outcome
}

fn check_drawings(subject: &mut Subject) -> Attempt {
    let suite = subject.suite;
    let samples = [suite.empty(), opening(&suite.long_games[0], 1), suite.wins()[0].end(), suite.long_games[0].clone()];
    let mut returns_true = true;
    let mut drawings = Vec::new();
    for position in samples.iter().chain(suite.siblings.iter().map(|sibling| &sibling.position)) {
        let reply = draw(subject, position)?;
        match reply.result {
            Ok(WireValue::Boolean(true)) => {}
            Ok(value) if mem::take(&mut returns_true) => {
                let example = example(&subject.driver, position, "#t", value.to_string());
                subject.findings.add_error(ShowGame, "must return #t", example);
            }
            Ok(_) => {}
            Err(fault) => {
                let example = example(&subject.driver, position, "#t", fault.to_string());
                subject.findings.add_fault(ShowGame, "", &fault, example);
                subject.facts.unreliable.insert(ShowGame);
                return if fault.is_runaway() { Err(Interruption::Runaway) } else { Ok(()) };
            }
        }
        drawings.push(reply.output);
    }
    if drawings.iter().all(|drawing| drawing.trim().is_empty()) {
        let example = example(&subject.driver, &samples[1], "a drawing", "no output".into());
        subject.findings.add_error(ShowGame, "displays nothing", example);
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

fn draw(subject: &mut Subject, position: &Board) -> Attempt<Reply> {
    subject.driver.reach(position)?;
    Ok(subject.driver.call_seeded(ShowGame, 0)?)
}

fn example(driver: &Driver, position: &Board, expected: &str, actual: String) -> Example {
    let calls = driver.calls_to(position).then(driver.call_text(ShowGame, &[]));
    Example { calls, expected: expected.into(), actual, position: position.clone() }
}

/// `drawings` are those of the suite's siblings.
fn check_likeness(subject: &mut Subject, drawings: &[String]) -> Attempt {
    if let Some((pair, fault)) = first_confusion(subject, drawings)? {
        let evidence = side_by_side(&subject.driver, &pair, &subject.driver.call_text(ShowGame, &[]), "drawing");
        subject.findings.add_confusion(ShowGame, fault, evidence);
        subject.facts.unreliable.insert(ShowGame);
    } else {
        let drawn = Vec::from_iter(subject.suite.siblings.iter().zip(drawings.iter().map(String::as_str)));
        check_every_cell_shows(subject, &drawn);
        check_row_order(subject, &drawn);
    }
    Ok(())
}

fn first_confusion(subject: &mut Subject, drawings: &[String]) -> Attempt<Option<(BoardPair, &'static str)>> {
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

fn draws_alike(subject: &mut Subject, pair: &BoardPair) -> Attempt<bool> {
    let [a, b] = [draw(subject, &pair[0])?, draw(subject, &pair[1])?];
    Ok(a.result.is_ok() && b.result.is_ok() && a.output == b.output)
}

/// On a grid, moving a marker changes two characters. If it is always one for a single cell, that cell is never drawn.
fn check_every_cell_shows(subject: &mut Subject, drawn: &[(&Sibling, &str)]) {
    for group in drawn.chunk_by(|a, b| a.0.group == b.0.group).filter(|group| group.len() > 2) {
        let is_hidden = |(_, own): &&(&Sibling, &str)| {
            group.iter().all(|(_, other)| {
                own == other || differences(own.chars(), other.chars()).is_some_and(|places| places.len() == 1)
            })
        };
        if let [(sibling, drawing)] = Vec::from_iter(group.iter().filter(is_hidden))[..] {
            let game = subject.suite.game;
            let Coordinates { row, column, plane } = game.coordinates(sibling.cell);
            // Where a move names no cell by itself, all three coordinates are given.
            let plane = if game.is_flat() && !game.has_gravity() { String::new() } else { format!(", plane {plane}") };
            let fault = format!("does not show the cell at row {row}, column {column}{plane}");
            let drawn = drawing.trim_end().into();
            let example = example(&subject.driver, &sibling.position, "a drawing with every marker", drawn);
            subject.findings.add_error(ShowGame, fault, example);
            return;
        }
    }
}

/// Finds each row's line of the drawing by moving a marker along the row, and warns if higher rows have lower lines.
fn check_row_order(subject: &mut Subject, drawn: &[(&Sibling, &str)]) {
    let game = subject.suite.game;
    let pair_in = |row: usize| {
        let in_row = |sibling: &Sibling| sibling.cell.index() / game.columns() == row;
        drawn.windows(2).find(|pair| pair[0].0.group == pair[1].0.group && in_row(pair[0].0) && in_row(pair[1].0))
    };
    let changed_line =
        |pair: &[(&Sibling, &str)]| <[usize; 1]>::try_from(differences(pair[0].1.lines(), pair[1].1.lines())?).ok();
    let lines: Option<Vec<_>> = (0..game.rows()).filter_map(pair_in).map(changed_line).collect();
    if lines.is_some_and(|lines| lines.len() > 1 && lines.is_sorted_by(|a, b| a < b)) {
        let (sibling, drawing) = drawn[0];
        let example = example(&subject.driver, &sibling.position, "row 1 at the bottom", drawing.trim_end().into());
        let summary = "draws row 1 on top; rows count from the bottom";
        subject.findings.add(ShowGame, Severity::Warning, summary).add_example(example);
    }
}

/// Where two sequences differ, if they are equally long.
fn differences<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> Option<Vec<usize>> {
    let (a, b) = (Vec::from_iter(a), Vec::from_iter(b));
    (a.len() == b.len()).then(|| (0..a.len()).filter(|&index| a[index] != b[index]).collect())
}
