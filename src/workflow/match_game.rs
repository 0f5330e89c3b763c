use serde::Serialize;

use super::play::{Opponent, cannot_play};
use super::{Error, Plan, Problem, Registration, Rules};
use crate::entrant::Launcher;
use crate::report::match_::{conclusion, tally};
use crate::report::replay::Replay;
use crate::tournament::{MatchReview, Pool};

/// About half a second. A match has fewer games than a tournament, so each gets a longer look.
const REVIEW_WORK: u64 = 5_000_000;

/// A game of a match, as the author of its first player sees it.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct MatchGame {
    #[serde(flatten)]
    replay: Replay,
    /// The side that the author's program played.
    side: usize,
    winner: Option<usize>,
    /// Why the author's program forfeited, if it did.
    problem: Option<Problem>,
}

/// What a whole match comes to.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct MatchSummary {
    /// Sentences: how many games differed, the score with its margin, and whether the difference is real.
    conclusion: Vec<String>,
    /// The mistakes of the author's program over all the games, in a sentence.
    tally: String,
    /// Its different losses, by their places among the games from 0. The most instructive comes first.
    losses: Vec<usize>,
}

impl MatchGame {
    /// Plays a whole match in this process, and reports each game as it ends.
    pub fn play_all(
        plan: Plan,
        rules: &Rules,
        players: &[Opponent; 2],
        report: impl Fn(MatchGame),
    ) -> Result<MatchSummary, Error> {
        let config = rules.config()?;
        let entries = vec![players[0].entry(&config)?, players[1].entry(&config)?];
        let event = Registration::at_once(plan, entries, Launcher::in_process(config.limits()), false)?;
        if let Some(exclusion) = event.tournament.field.excluded.first() {
            return Err(cannot_play(exclusion.clone()));
        }
        // Names decide the seeds, so the games are played under the command's and told under the menu's.
        let mut told = event.tournament.without_records();
        for (competitor, player) in told.field.competitors.iter_mut().zip(players) {
            if let Opponent::Builtin(name) = player {
                competitor.name = name[..1].to_uppercase() + &name[1..];
            }
        }
        let pool = Pool::new(1);
        for pairing in event.pairings()? {
            let record = event.play(&pairing, &pool, None)?.reviewed(&told.settings, REVIEW_WORK);
            let own_forfeit = record.forfeit.as_ref().filter(|_| record.loser() == Some(0));
            let mut replay = Replay::of(&told, &record);
            if record.loser() == Some(0) {
                replay.story = told.lesson(&record);
            }
            report(MatchGame {
                replay,
                side: record.side_of(0),
                winner: record.winning_side,
                problem: own_forfeit.map(|forfeit| forfeit.diagnostic.clone().into()),
            });
            told.add(vec![record]);
        }
        let review = MatchReview::of(&told);
        Ok(MatchSummary {
            conclusion: conclusion(&told, "openings of length"),
            tally: tally(&told, &review),
            losses: review.losses.iter().map(|loss| loss.record.number - 1).collect(),
        })
    }
}
