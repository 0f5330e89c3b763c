//! ShowGame returns #t, leaves the game alone, and draws different boards differently.

use std::collections::BTreeSet;

use super::confusion::{self, Among, BoardPair, Difference};
use super::{Attempt, Driver, Interruption, Subject, cost};
use crate::board::{Board, Coordinates};
use crate::check::Severity;
use crate::check::example::Example;
use crate::check::suite::{Sibling, opening};
use crate::entrant::Function::ShowGame;
use crate::entrant::{Reply, WireValue};

pub fn check(subject: &mut Subject) -> Attempt {
    let reloads = subject.driver.reloads;
    // A drawing that counts the games would differ from the last whatever else it showed.
    subject.driver.reloads |= subject.unreliable.contains(&ShowGame);
    let outcome = check_drawings(subject);
    subject.driver.reloads = reloads;
    outcome
}

fn check_drawings(subject: &mut Subject) -> Attempt {
    let suite = subject.suite;
    let samples = [suite.empty(), opening(&suite.long_games[0], 1), suite.wins()[0].end(), suite.long_games[0].clone()];
    let (mut drawings, mut wrong_value, mut failure) = (Vec::new(), None, None);
    for position in samples.iter().chain(suite.siblings.iter().map(|sibling| &sibling.position)) {
        let reply = draw(subject, position)?;
        drawings.push(reply.output);
        match reply.result {
            Ok(WireValue::Boolean(true)) => {}
            Ok(value) => _ = wrong_value.get_or_insert((position, value)),
            Err(fault) => failure = Some((position, fault)),
        }
        if failure.is_some() || subject.driver.budget.is_spent() {
            break;
        }
    }
    if let Some((position, value)) = wrong_value {
        let example = example(&subject.driver, position, "#t", value);
        subject.findings.add_error(ShowGame, "must return #t", example).cost = cost::SLIP;
    }
    if let Some((position, fault)) = failure {
        subject.findings.add_fault(ShowGame, "", &fault, example(&subject.driver, position, "#t", &fault));
        subject.unreliable.insert(ShowGame);
        return if fault.exceeded_limit() { Err(Interruption::Runaway) } else { Ok(()) };
    }
    subject.driver.budget.ensure_reserve();
    if drawings.len() > 1 && drawings.iter().all(|drawing| drawing.trim().is_empty()) {
        let example = example(&subject.driver, &samples[1], "a drawing", "no output");
        subject.findings.add_error(ShowGame, "displays nothing", example);
    } else if let Some(drawings @ [_, _, ..]) = drawings.get(samples.len()..) {
        check_likeness(subject, drawings)?;
    }
    if drawings.len() < samples.len() + suite.siblings.len() {
        return Err(Interruption::OutOfTime(subject.driver.budget.granted));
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

fn example(driver: &Driver, position: &Board, expected: &str, actual: impl ToString) -> Example {
    Example::new(driver.calls_to_draw(position), expected, actual, position)
}

/// `drawings` are those of the suite's siblings.
fn check_likeness(subject: &mut Subject, drawings: &[String]) -> Attempt {
    if let Some((pair, complaint)) = first_confusion(subject, drawings)? {
        // One drawing for every board costs everything.
        let told_apart = (drawings.iter().collect::<BTreeSet<_>>().len() - 1) as f64 / (drawings.len() - 1) as f64;
        confusion::report(subject, ShowGame, complaint, &pair).cost = (1.0 - told_apart).max(2.0 * cost::SLIP);
        subject.unreliable.insert(ShowGame);
    } else {
        let drawn: Vec<_> = subject.suite.siblings.iter().zip(drawings.iter().map(String::as_str)).collect();
        check_every_cell_shows(subject, &drawn);
        check_has_rows(subject, &drawn);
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
        if let [(sibling, drawing)] = group.iter().filter(is_hidden).collect::<Vec<_>>()[..] {
            let game = subject.suite.game;
            let Coordinates { row, column, plane } = game.coordinates(sibling.cell);
            let plane = if game.is_flat() { String::new() } else { format!(", plane {plane}") };
            let complaint = format!("does not show the cell at row {row}, column {column}{plane}");
            let example =
                example(&subject.driver, &sibling.position, "a drawing with every marker", drawing.trim_end());
            subject.findings.add_error(ShowGame, complaint, example).cost = cost::SLIP;
            return;
        }
    }
}

/// Warns if, wherever a marker goes, only one line of the drawing changes. A second may only tell of the last move.
fn check_has_rows(subject: &mut Subject, drawn: &[(&Sibling, &str)]) {
    let game = subject.suite.game;
    let changes = drawn.windows(2).map(|pair| differences(pair[0].1.lines(), pair[1].1.lines()));
    let is_complete = drawn.len() == subject.suite.siblings.len();
    let Some(changes) = changes.collect::<Option<Vec<_>>>().filter(|_| is_complete) else { return };
    let place = match changes.iter().flatten().collect::<BTreeSet<_>>().len() {
        1 => "one line",
        2 if game.rows().min(game.columns()) > 2 => "one or two lines",
        _ => return,
    };
    let complaint = format!("shows all {} cells on {place}, which is no drawing of the board", game.cell_count());
    warn(subject, &complaint, "a line for each row", drawn[0]);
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
        warn(subject, "draws row 1 on top; rows count from the bottom", "row 1 at the bottom", drawn[0]);
    }
}

fn warn(subject: &mut Subject, complaint: &str, expected: &str, (sibling, drawing): (&Sibling, &str)) {
    let example = example(&subject.driver, &sibling.position, expected, drawing.trim_end());
    subject.findings.add(ShowGame, Severity::Warning, complaint).add_example(example);
}

/// Where two sequences differ, if they are equally long.
fn differences<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> Option<Vec<usize>> {
    let (a, b): (Vec<T>, Vec<T>) = (a.collect(), b.collect());
    (a.len() == b.len()).then(|| (0..a.len()).filter(|&index| a[index] != b[index]).collect())
}
