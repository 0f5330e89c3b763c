//! Tells a program that was plainly written for another board, by the moves that it takes and when it sees a win.

use std::io;

use super::Driver;
use super::snapshot::means_yes;
use crate::board::{BadMove, Game, Move, Notation};
use crate::check::{Finding, Rule, Severity};
use crate::entrant::Function::{self, LegalMoveP, MakeMove, MarkMove, StartGame, WinP};
use crate::entrant::WireValue;
use crate::terminal::command_or_page;

/// A move of the wrong form may send a correct program into a loop.
const SECONDS: f64 = 1.0;
/// A program that takes a number so high has no limit there.
const ENDLESS: i64 = 31;
/// How many of its own moves a program is asked for, at most.
const MOVES: usize = 100;

pub fn finding(driver: &mut Driver) -> io::Result<Option<Finding>> {
    let other = match by_legal_moves(driver)? {
        Some(other) => other,
        None if let Some(other) = by_own_moves(driver)? => other,
        None => return Ok(None),
    };
    let summary = format!("This looks like a program for {other}, and it was checked for {}", driver.game);
    let mut finding = Finding::new(Rule::Game, Severity::Warning, &summary);
    let advice = command_or_page("add --game GAME, or your course's --config", "use your course's copy of this page");
    finding.add_text(format!("If that is your assignment, {}.", advice.replace("GAME", &other.to_string())));
    Ok(Some(finding))
}

fn by_legal_moves(driver: &mut Driver) -> io::Result<Option<Game>> {
    let game = driver.game;
    let mut notations = [Notation::Column, Notation::RowColumn, Notation::RowColumnPlane];
    // Its own notation comes first, since some programs take a list of any length.
    notations.sort_by_key(|&notation| notation != game.notation());
    for notation in notations {
        let Some((other, has_won)) = (Probe { driver, notation }).game()? else { continue };
        // A slip in LegalMoveP changes the sizes, and one in WinP the line. It takes both to be sure.
        let differs = has_won && other.sizes() != game.sizes() && other.line_length() != game.line_length();
        return Ok((notation != game.notation() || differs).then_some(other));
    }
    Ok(None)
}

/// The smallest board that holds a game of MakeMove against itself, if its moves are in another notation.
fn by_own_moves(driver: &mut Driver) -> io::Result<Option<Game>> {
    restart(driver)?;
    let (mut moves, mut seconds_left): (Vec<Move>, _) = (Vec::new(), 3.0 * SECONDS);
    while moves.len() < MOVES && seconds_left > 0.0 {
        let reply = driver.call_within(SECONDS, MakeMove, &[])?;
        let is_foreign = |written: &Move| matches!(driver.game.target(written), Err(BadMove::Malformed(_)));
        let Some(written) = reply.result.ok().and_then(|value| value.as_move()).filter(is_foreign) else { break };
        seconds_left -= reply.seconds;
        moves.push(written);
    }
    let largest = |part: usize| moves.iter().filter_map(|written| written.numbers().get(part).copied()).max();
    let sizes: Vec<usize> = (0..3).map_while(largest).map(|size| size.max(0) as usize).collect();
    let repeats = moves.iter().enumerate().any(|(index, written)| moves[..index].contains(written));
    Ok(match sizes[..] {
        // Numbers that never repeat are those of cells.
        [2..=7] if repeats => Some(Game::CONNECT_FOUR),
        _ => Game::new(&sizes, sizes.iter().copied().min().unwrap_or_default(), false).ok(),
    })
}

fn restart(driver: &mut Driver) -> io::Result<()> {
    driver.reload()?;
    driver.call_within(SECONDS, StartGame, &[]).map(drop)
}

struct Probe<'d, 'a> {
    driver: &'d mut Driver<'a>,
    notation: Notation,
}

impl Probe<'_, '_> {
    /// The game that its moves in this notation suggest, and whether WinP bore that out.
    fn game(&mut self) -> io::Result<Option<(Game, bool)>> {
        let mut sizes = Vec::new();
        restart(self.driver)?;
        for axis in 0..self.notation.parts().len() {
            let size = self.count(|probe, number| probe.ask(LegalMoveP, &[(axis, number)]))?;
            if !(2..ENDLESS).contains(&size) {
                return Ok(None);
            }
            sizes.push(size as usize);
        }
        let height = self.count(|probe, _| Ok(probe.ask(LegalMoveP, &[])? && probe.mark(&[])?))? as usize;
        let has_gravity = self.notation == Notation::Column || (2..ENDLESS as usize).contains(&height);
        let column = usize::from(self.notation != Notation::Column);
        let columns = sizes[column] as i64;
        match self.notation {
            // Where MarkMove is too faulty to show the height, it is most likely Connect Four's.
            Notation::Column => sizes.insert(0, if (2..ENDLESS as usize).contains(&height) { height } else { 6 }),
            _ if has_gravity => sizes.push(height),
            _ => {}
        }
        // X fills row 1 from the left, and O follows above it.
        restart(self.driver)?;
        let misses = self.count(|probe, number| {
            let (own, above) = ([(column, number)], [(0, if has_gravity { 1 } else { 2 }), (column, number)]);
            Ok(number <= columns && probe.mark(&own)? && !probe.ask(WinP, &own)? && probe.mark(&above)?)
        })?;
        let by_win = Game::new(&sizes, misses as usize + 1, has_gravity).ok().filter(|_| misses < columns);
        let least = sizes.iter().copied().min().unwrap_or_default();
        let usual = Game::new(&sizes, if has_gravity { least.min(4) } else { least }, has_gravity).ok();
        Ok(by_win.or(usual).map(|game| (game, by_win.is_some())))
    }

    /// How many of the numbers from 1 pass a test, up to the first that fails.
    fn count(&mut self, mut test: impl FnMut(&mut Self, i64) -> io::Result<bool>) -> io::Result<i64> {
        let mut count = 0;
        while count < ENDLESS && test(self, count + 1)? {
            count += 1;
        }
        Ok(count)
    }

    fn ask(&mut self, predicate: Function, parts: &[(usize, i64)]) -> io::Result<bool> {
        Ok(self.call(predicate, parts)?.is_some_and(|answer| means_yes(&answer)))
    }

    fn mark(&mut self, parts: &[(usize, i64)]) -> io::Result<bool> {
        Ok(self.call(MarkMove, parts)?.is_some())
    }

    /// The move has these numbers at these indices, and 1 elsewhere.
    fn call(&mut self, function: Function, parts: &[(usize, i64)]) -> io::Result<Option<WireValue>> {
        let mut numbers = vec![1; self.notation.parts().len()];
        for &(index, number) in parts {
            numbers[index] = number;
        }
        let written = if let [column] = numbers[..] { Move::Number(column) } else { Move::List(numbers) };
        Ok(self.driver.call_within(SECONDS, function, &[written.into()])?.result.ok())
    }
}
