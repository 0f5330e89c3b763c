//! The review of a recorded game, and its story.

use super::record::ThrownAway;
use super::{Record, Tournament};
use crate::board::Game;
use crate::engine::{GameValue, TurningPoint};
use crate::entrant::{WireValue, call_text};
use crate::story::{Review, Story};

impl Record {
    /// The record with what a search of this much work finds in its game.
    pub fn reviewed(self, game: Game, work: u64) -> Record {
        let review = self.board(game).map(|board| Review::of(&board, work));
        Record { review, ..self }
    }

    /// The game's story, unless its moves are not legal. A record that was never reviewed gets a glance.
    pub fn story(&self, game: Game, names: [&str; 2]) -> Option<Story> {
        let board = self.board(game)?;
        let review = self.review.clone().filter(|review| review.fits(&board)).unwrap_or_else(|| {
            let glance = Review::of(&board, Review::GLANCE);
            let exact = glance.turning_point.filter(|&turn| turn.first == turn.last && turn.better.is_some());
            let turning_point = exact.or(self.thrown_away.map(TurningPoint::from)).or(glance.turning_point);
            Review { turning_point, ..glance }
        });
        Some(if self.forfeit.is_some() {
            // The fault decided this game, whatever the position was worth.
            let review = Review { turning_point: None, forced_win: None, ..review };
            Story { summary: None, ..Story::new(&board, review, names) }
        } else {
            Story::new(&board, review, names)
        })
    }
}

impl Tournament {
    /// A lost game's story after a thorough search, with calls that are meant for the loser.
    pub fn lesson(&self, record: &Record) -> Option<Story> {
        let (game, loser) = (self.settings.game, &self.field.competitors[record.loser()?]);
        let mut story = record.clone().reviewed(game, Review::THOROUGH).story(game, self.names(record.players))?;
        match (&record.forfeit, loser.student_program()) {
            (Some(forfeit), Some(_)) => story.calls.clone_from(&forfeit.calls),
            (None, Some(program)) => {
                let load = call_text("load", &[WireValue::String(program.entrant.path.display().to_string())]);
                let calls = story.calls_to(&record.board(game)?, &program.start_game, &program.mark_move);
                story.calls = [vec![load], calls].concat();
            }
            (_, None) => {}
        }
        Some(story)
    }
}

impl From<ThrownAway> for TurningPoint {
    fn from(ThrownAway { index, better_cell, had_win, loses }: ThrownAway) -> TurningPoint {
        TurningPoint {
            first: index,
            last: index,
            before: if had_win { GameValue::Win } else { GameValue::Draw },
            after: if loses { GameValue::Loss } else { GameValue::Draw },
            better: Some(better_cell),
        }
    }
}
