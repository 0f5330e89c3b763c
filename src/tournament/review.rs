//! The review of a recorded game, and its story.

use super::record::ThrownAway;
use super::{Record, Settings, Tournament};
use crate::board::Game;
use crate::engine::{GameValue, TurningPoint};
use crate::entrant::{WireValue, call_text};
use crate::story::{Review, Story};

impl Record {
    /// The record with what a search of this much work finds in its game.
    pub fn reviewed(self, settings: &Settings, work: u64) -> Record {
        let review = self.board(settings.game).map(|board| Review::of(&board, settings.openings, work));
        Record { review, ..self }
    }

    /// The game's story, unless its moves are not legal. A record that was never reviewed gets a glance.
    pub fn story(&self, game: Game, opening: usize, names: [&str; 2]) -> Option<Story> {
        let board = self.board(game)?;
        let review = self.review.clone().filter(|review| review.fits(&board, opening)).unwrap_or_else(|| {
            let glance = Review::of(&board, opening, Review::GLANCE);
            let exact = glance.turning_point.filter(|&turn| turn.first == turn.last && turn.better.is_some());
            let turning_point = exact.or(self.thrown_away.map(TurningPoint::from)).or(glance.turning_point);
            Review { turning_point, ..glance }
        });
        Some(if self.forfeit.is_some() {
            // The fault decided this game, whatever the position was worth.
            let review = Review { turning_point: None, forced_win: None, ..review };
            Story { summary: None, ..Story::new(&board, opening, review, names) }
        } else {
            Story::new(&board, opening, review, names)
        })
    }
}

impl Tournament {
    /// A game's story, with calls that are meant for the loser if there is one.
    pub fn lesson(&self, record: &Record) -> Option<Story> {
        let Settings { game, openings, .. } = self.settings;
        let mut story = record.story(game, openings, self.names(record.players))?;
        match (&record.forfeit, record.loser().and_then(|loser| self.field.competitors[loser].student_program())) {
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
