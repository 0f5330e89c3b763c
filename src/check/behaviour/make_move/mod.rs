//! MakeMove plays legally and in time, and marks its move. Missing a win or a block is only a warning.

mod flaw;
mod whole_game;

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};

pub use flaw::LEGAL_MOVE;
use flaw::{MoveFlaw, calls_to_move, make_move, only_block};

use super::shrink::shrink;
use super::{Attempt, Interruption, Subject, cost};
use crate::board::{Board, Cell, Side};
use crate::check::suite::{Family, Style, before_last};
use crate::check::{Severity, Suite};

/// How many long runs, and how many crossing lines, are there to be completed or blocked.
const COMPOUND_WINS: usize = 3;

/// Asks for moves, each with a seed of its own, and reports each kind of flaw once.
struct MoveTester<'s, 'a> {
    subject: &'s mut Subject<'a>,
    reported: Vec<Discriminant<MoveFlaw>>,
    /// Also the number of moves asked for.
    seed: u32,
    /// The legal moves that were made.
    made: BTreeSet<Cell>,
    /// The sum of the flaws' costs.
    lost: f64,
}

pub fn check(subject: &mut Subject) -> Attempt {
    let known = subject.findings.all.len();
    let mut tester = MoveTester { subject, reported: Vec::new(), seed: 0, made: BTreeSet::new(), lost: 0.0 };
    let outcome = tester.try_all();
    let MoveTester { seed: asked, made, lost, .. } = tester;
    // One flaw forfeits a game, so it costs more than its share of the moves. A constant answer earns nothing.
    let distinct: BTreeSet<_> = made.iter().map(|cell| cell.index() % subject.suite.game.cells_per_level()).collect();
    let mut cost = if distinct.len() < 2 { cost::ALL } else { (lost / f64::from(asked)).max(cost::SLIP) };
    let errors = subject.findings.all[known..].iter_mut().filter(|finding| finding.severity == Severity::Error);
    let (consequences, own): (Vec<_>, Vec<_>) = errors.partition(|error| error.is_consequence);
    for error in own.into_iter().chain(consequences) {
        error.cost = std::mem::take(&mut cost);
    }
    outcome
}

/// For each family of lines, an early position with a win to take and one with a single threat to block.
fn tactics(suite: &Suite) -> Vec<Board> {
    let (mut families, mut positions) = (BTreeSet::new(), Vec::new());
    for ending in suite.endings.iter().filter(|ending| ending.before.moves().len() < 4 * suite.game.line_length()) {
        let earlier = before_last(&ending.before, 1);
        if let Some(line) = ending.line()
            && only_block(&earlier) == Some(ending.last)
            && families.insert(Family::of(suite.game, line))
        {
            positions.extend([ending.before.clone(), earlier]);
        }
    }
    positions
}

impl MoveTester<'_, '_> {
    /// A move can take a minute, so a few positions are always tried and the rest while there is time.
    fn try_all(&mut self) -> Attempt {
        let suite = self.subject.suite;
        let (mut tactics, mut threats) = (tactics(suite).into_iter(), suite.multi_threat_positions.iter().cloned());
        let mut fullest = suite.long_games.iter().map(|played| before_last(played, 1));
        let first =
            [suite.empty()].into_iter().chain(tactics.by_ref().take(2)).chain(fullest.next()).chain(threats.next());
        for position in first {
            self.subject.driver.budget.ensure_reserve();
            self.try_in(&position)?;
        }
        let compound =
            [&suite.long_runs, &suite.crossings].into_iter().flat_map(|wins| wins.iter().take(COMPOUND_WINS));
        let compound = compound.flat_map(|win| [win.before.clone(), before_last(&win.before, 1)]);
        let crowded = suite.long_games.iter().zip([2, 3, 8, 21]).map(|(played, count)| before_last(played, count));
        // The kinds take turns, so that a slow player still meets each.
        let kinds: [Vec<Board>; 6] = [
            threats.collect(),
            suite.quiet_positions.clone(),
            fullest.collect(),
            tactics.collect(),
            compound.collect(),
            crowded.collect(),
        ];
        let games = [Style::Blocking, Style::Random].map(|style| [(Side::X, style), (Side::O, style)]).concat();
        for round in 0..kinds.iter().map(Vec::len).fold(games.len(), usize::max) {
            let mut outcome = kinds.iter().filter_map(|kind| kind.get(round)).try_for_each(|board| self.try_in(board));
            if let (Ok(()), Some(&(side, opponent))) = (&outcome, games.get(round)) {
                outcome = self.play_game(side, opponent);
            }
            match outcome {
                Err(Interruption::OutOfTime(_)) => break,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn try_in(&mut self, position: &Board) -> Attempt {
        self.seed += 1;
        self.try_seeded(position, self.seed)
    }

    /// Reports what is new about the move made in a position.
    fn try_seeded(&mut self, position: &Board, seed: u32) -> Attempt {
        let (cell, flaw) = make_move(self.subject, position, seed)?;
        self.made.extend(cell);
        let Some(flaw) = flaw else { return Ok(()) };
        self.lost += flaw.cost();
        if flaw.exceeded_limit() {
            let calls = calls_to_move(&self.subject.driver, position, seed);
            flaw.report(self.subject, position, calls)?;
            return Err(Interruption::Runaway);
        }
        if !self.reported.contains(&discriminant(&flaw)) {
            self.reported.push(discriminant(&flaw));
            self.report_shortest(position, seed, flaw)?;
        }
        Ok(())
    }

    fn report_shortest(&mut self, position: &Board, seed: u32, mut flaw: MoveFlaw) -> Attempt {
        let position = shrink(self.subject, position.clone(), |subject, position| {
            let is_relevant = match flaw {
                MoveFlaw::MissedWin(..) => position.winning_moves(position.turn()).next().is_some(),
                MoveFlaw::MissedBlock(..) => only_block(position).is_some(),
                _ => position.outcome().is_none(),
            };
            if is_relevant
                && let (_, Some(again)) = make_move(subject, position, seed)?
                && discriminant(&again) == discriminant(&flaw)
                && !again.exceeded_limit()
            {
                flaw = again;
                return Ok(true);
            }
            Ok(false)
        })?;
        let calls = calls_to_move(&self.subject.driver, &position, seed);
        flaw.report(self.subject, &position, calls)
    }
}
