//! Who was put forward, and who of them can play.

use std::io;
use std::path::PathBuf;

use super::competitor::Player;
use super::player_program::PlayerProgram;
use super::{Competitor, Seat};
use crate::board::Game;
use crate::entrant::Launcher;
use crate::players::Strategy;
use crate::submission::{Student, Submission};
use crate::syntax::Diagnostic;

/// Someone who is put forward to play.
#[allow(clippy::large_enum_variant, reason = "nearly all entries are programs")]
pub enum Entry {
    Program(Submission),
    Strategy(Strategy),
    /// A person, who gets one of these seats for each game.
    Human(fn() -> Box<dyn Seat>),
}

/// An entry that does not play.
#[derive(Clone)]
pub struct Exclusion {
    pub name: String,
    pub path: PathBuf,
    pub student: Option<Student>,
    pub reason: Diagnostic,
    /// Whether the instructor keeps it out, and no fault in its program.
    pub is_disqualified: bool,
}

impl Exclusion {
    pub fn disqualified(name: String, path: PathBuf) -> Exclusion {
        Exclusion { name, path, student: None, reason: Diagnostic::new("disqualified"), is_disqualified: true }
    }
}

#[derive(Clone, Default)]
pub struct Field {
    pub competitors: Vec<Competitor>,
    pub excluded: Vec<Exclusion>,
}

impl Entry {
    /// Stands in for [`Entry::admit`] when the instructor keeps an entry out. Its program is never run.
    pub fn disqualify(&self, name: &str) -> Exclusion {
        let Entry::Program(Submission { path, student, .. }) = self else {
            return Exclusion::disqualified(name.into(), PathBuf::new());
        };
        Exclusion { student: student.clone(), ..Exclusion::disqualified(name.into(), path.clone()) }
    }

    /// Loads a program and tries it. A showcase takes some more calls, so it is made only if it is wanted.
    pub fn admit(
        &self,
        name: &str,
        launcher: &Launcher,
        game: Game,
        with_showcase: bool,
    ) -> io::Result<Result<Competitor, Exclusion>> {
        let player = match self {
            Entry::Strategy(strategy) => Ok(Player::Strategy(*strategy)),
            Entry::Human(seat) => Ok(Player::Human(*seat)),
            Entry::Program(submission) => PlayerProgram::admit(launcher, submission, game, with_showcase)?
                .map(|program| Player::Program(Box::new(program)))
                .map_err(|reason| Exclusion {
                    name: name.into(),
                    path: submission.path.clone(),
                    student: submission.student.clone(),
                    reason,
                    is_disqualified: false,
                }),
        };
        Ok(player.map(|player| Competitor { name: name.into(), player }))
    }
}

impl FromIterator<Result<Competitor, Exclusion>> for Field {
    fn from_iter<Admissions: IntoIterator<Item = Result<Competitor, Exclusion>>>(admissions: Admissions) -> Field {
        let mut field = Field::default();
        for admission in admissions {
            match admission {
                Ok(competitor) => field.competitors.push(competitor),
                Err(exclusion) => field.excluded.push(exclusion),
            }
        }
        field
    }
}
