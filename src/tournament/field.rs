//! Who was put forward, and who of them can play.

use std::io;
use std::path::{Path, PathBuf};

use super::admitted_program::AdmittedProgram;
use super::competitor::Player;
use super::{BUILT_IN, BuiltIn, Competitor, Seat};
use crate::board::Game;
use crate::course::{Spelling, samples};
use crate::entrant::{Launcher, WorkerFailure};
use crate::players::Strategy;
use crate::submission::{Student, Submission};
use crate::syntax::Diagnostic;

/// Someone who is put forward to play.
pub struct Entry {
    pub name: String,
    pub kind: EntryKind,
    /// If there is one, the program is never run.
    pub bar: Option<Bar>,
}

#[allow(clippy::large_enum_variant, reason = "nearly all entries are submissions")]
pub enum EntryKind {
    Submission(Submission),
    BuiltIn(BuiltIn),
    /// A person, who gets one of these seats for each game.
    Human(fn() -> Box<dyn Seat>),
}

/// Why an entry does not play.
#[derive(Clone)]
pub enum Bar {
    /// The instructor keeps it out.
    Disqualified,
    CannotPlay(Diagnostic),
}

impl Bar {
    pub fn reason(&self) -> Diagnostic {
        match self {
            Bar::Disqualified => Diagnostic::new("disqualified"),
            Bar::CannotPlay(reason) => reason.clone(),
        }
    }
}

/// An entry that does not play.
#[derive(Clone)]
pub struct Exclusion {
    pub name: String,
    pub path: PathBuf,
    pub student: Option<Student>,
    pub bar: Bar,
}

impl Exclusion {
    pub fn is_disqualified(&self) -> bool {
        matches!(self.bar, Bar::Disqualified)
    }
}

pub type Admission = Result<Competitor, Exclusion>;

#[derive(Clone, Default)]
pub struct Field {
    pub competitors: Vec<Competitor>,
    pub excluded: Vec<Exclusion>,
}

impl Entry {
    pub fn submitted(name: String, submission: Submission) -> Entry {
        Entry { name, kind: EntryKind::Submission(submission), bar: None }
    }

    pub fn built_in(built_in: BuiltIn) -> Entry {
        Entry { name: format!("{BUILT_IN}{built_in}"), kind: EntryKind::BuiltIn(built_in), bar: None }
    }

    pub fn submission(&self) -> Option<&Submission> {
        if let EntryKind::Submission(submission) = &self.kind { Some(submission) } else { None }
    }

    /// Loads a program and tries it. A showcase takes some more calls, so it is made only if it is wanted.
    pub fn admit(&self, launcher: &Launcher, game: Game, with_showcase: bool) -> io::Result<Admission> {
        if let Some(bar) = &self.bar {
            return Ok(Err(self.excluded(bar.clone())));
        }
        let load = |submission: &Submission| {
            let is_built_in = self.submission().is_none();
            match AdmittedProgram::admit(launcher, submission, game, is_built_in, with_showcase) {
                Ok(program) => Ok(program.map(|program| Player::Program(Box::new(program)))),
                Err(error) => WorkerFailure::explain(&error).map(Err).ok_or(error),
            }
        };
        let player = match &self.kind {
            EntryKind::Submission(submission) => load(submission)?,
            EntryKind::BuiltIn(BuiltIn::Random) => Ok(Player::Strategy(Strategy::Random)),
            EntryKind::BuiltIn(BuiltIn::Blocker) => Ok(Player::Strategy(Strategy::Blocker)),
            EntryKind::BuiltIn(BuiltIn::Strong) => Ok(Player::Strategy(Strategy::Strong)),
            EntryKind::BuiltIn(BuiltIn::Perfect) => Ok(Player::Strategy(Strategy::Perfect)),
            EntryKind::BuiltIn(BuiltIn::Reference) => {
                load(&Submission::of(self.name.as_ref(), samples::REFERENCE.as_bytes(), &Spelling::default(), |_| {
                    None
                }))?
            }
            EntryKind::Human(seat) => Ok(Player::Human(*seat)),
        };
        Ok(match player {
            Ok(player) => Ok(Competitor { name: self.name.clone(), player }),
            Err(reason) => Err(self.excluded(Bar::CannotPlay(reason))),
        })
    }

    fn excluded(&self, bar: Bar) -> Exclusion {
        Exclusion {
            name: self.name.clone(),
            path: self.submission().map(|submission| submission.path.clone()).unwrap_or_default(),
            student: self.submission().and_then(|submission| submission.student.clone()),
            bar,
        }
    }
}

impl Field {
    pub fn new(admissions: Vec<Admission>) -> Field {
        let mut field = Field::default();
        for admission in admissions {
            match admission {
                Ok(competitor) => field.competitors.push(competitor),
                Err(exclusion) => field.excluded.push(exclusion),
            }
        }
        field
    }

    /// The competitors and then the excluded, each with their name, student and path. A built-in's path is its name.
    pub fn everyone(&self) -> impl Iterator<Item = (&str, Option<&Student>, &Path)> {
        let playing = self.competitors.iter().map(|competitor| match competitor.program() {
            Some(program) => (&*competitor.name, program.entrant.student.as_ref(), &*program.entrant.path),
            None => (&*competitor.name, None, competitor.name.as_ref()),
        });
        playing.chain(self.excluded.iter().map(|out| (&*out.name, out.student.as_ref(), &*out.path)))
    }
}
