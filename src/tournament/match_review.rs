//! What the games of a match teach one of its two competitors.

use super::competitor::Player;
use super::{Record, Tournament, repeats};
use crate::story::{MissKind, Story, Winner};

pub struct MatchReview<'a> {
    /// The competitor whom it is for.
    pub learner: usize,
    /// Each of the learner's misses, over all the games.
    pub misses: Vec<MissKind>,
    /// The games in which the learner could have won with best play, and did not win.
    pub thrown_games: usize,
    /// Its different losses, the most instructive first.
    pub losses: Vec<Loss<'a>>,
}

pub struct Loss<'a> {
    pub record: &'a Record,
    pub story: Story,
    /// How many games went just so.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the page lists every game"))]
    pub times: usize,
}

impl MatchReview<'_> {
    /// Of each set of [`repeats`], the first should have been reviewed.
    pub fn of(tournament: &Tournament) -> MatchReview<'_> {
        let competitors = &tournament.field.competitors;
        let student = competitors.iter().position(|competitor| competitor.student_program().is_some());
        let person = competitors.iter().position(|competitor| matches!(competitor.player, Player::Human(_)));
        let learner = student.or(person).unwrap_or(0);
        let mut review = MatchReview { learner, misses: Vec::new(), thrown_games: 0, losses: Vec::new() };
        for (record, times) in repeats(&tournament.records) {
            let Some(story) = tournament.lesson(record) else { continue };
            let side = record.side_of(learner);
            review.misses.extend(misses_of(&story, side).repeat(times));
            let had_win = wins_of(&story, side).any(|wins| wins);
            if had_win && record.winner() != Some(learner) {
                review.thrown_games += times;
            }
            if record.loser() == Some(learner) {
                review.losses.push(Loss { record, story, times });
            }
        }
        review.losses.sort_by_key(|loss| loss.difficulty(learner));
        review
    }
}

impl Loss<'_> {
    /// The plainest miss is the easiest to mend, and after that a single move to blame in a short game. An allowed fork
    /// counts as no miss, since it may have been too late to stop. A game that was lost all along teaches less, and a
    /// forfeit comes last, as the results have told it.
    fn difficulty(&self, loser: usize) -> impl Ord + use<> {
        let (story, side) = (&self.story, self.record.side_of(loser));
        let was_hopeless = wins_of(story, 1 - side).all(|wins| wins);
        let plainest = misses_of(story, side).into_iter().min().unwrap_or(MissKind::ForkBlock);
        let has_culprit = story.turning_point.is_some_and(|turn| turn.first == turn.last && turn.better.is_some());
        (self.record.forfeit.is_some(), was_hopeless, plainest, !has_culprit, self.record.cells.len())
    }
}

/// For each position from the opening on, whether this side is known to win it with best play.
fn wins_of(story: &Story, side: usize) -> impl Iterator<Item = bool> {
    story.values[story.opening..].iter().map(move |&value| value == Some([Winner::X, Winner::O][side]))
}

fn misses_of(story: &Story, side: usize) -> Vec<MissKind> {
    story.misses.iter().filter(|miss| miss.fact.index % 2 == side).map(|miss| miss.fact.kind).collect()
}
