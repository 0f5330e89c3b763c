//! A whole class as files in memory: its folder, its `course.toml` and its submissions. The page holds nothing else of
//! a class, so a zip of them opens again there or at the command line.

mod contest;
mod intake;
mod view;

use serde::Deserialize;

pub use contest::{Contest, Terms};
pub use intake::{Change, Changed, has_students};
pub use view::ClassView;

use super::folder::sheet;
use super::{ClassFolder, Error, Files, Graded, Grader, NamedProgram, Roster, Rules};
use crate::board::Game;
use crate::syntax::decode_text;
use crate::tournament::journal;

/// What the instructor does to a class, other than change its submissions.
#[derive(Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Look,
    Settle {
        game: Game,
        by_folder: bool,
    },
    /// Each result has its index among the programs.
    Record(Vec<(usize, Graded)>),
    AddSuspects(Vec<Graded>),
    Annotate {
        name: String,
        adjustment: String,
        comment: String,
    },
    RemoveRow(String),
    ChooseColumn(Option<String>),
    Arrange {
        title: String,
        playoff: usize,
        is_anonymous: bool,
    },
    Disqualify {
        name: String,
        is_out: bool,
    },
}

impl Action {
    /// `class` may lack the submissions, from which the `programs` were read.
    pub fn perform(self, class: &mut Files, programs: Vec<NamedProgram>) -> Result<ClassView, Error> {
        let roster = Roster::of_programs(programs);
        let terms = Terms::of(class);
        let mut rules = rules(class)?;
        let mut folder = ClassFolder::open(class)?;
        match self {
            Action::Look => {}
            Action::Settle { game, by_folder } => {
                rules.game = game;
                folder.memory.by_folder = by_folder;
                folder.adopt_settings(&Grader::in_process(&rules, None)?)?;
            }
            Action::Record(results) => {
                folder.adopt_settings(&Grader::in_process(&rules, None)?)?;
                folder.record(&roster.identities(), results);
            }
            Action::AddSuspects(results) => folder.add_suspects(&results),
            Action::Annotate { name, adjustment, comment } => {
                if let Some(row) = folder.memory.rows.iter_mut().find(|row| row.graded.name == name) {
                    row.graded.adjustment = sheet::adjustment(&adjustment)?;
                    row.graded.comment = comment.trim().into();
                }
            }
            Action::RemoveRow(name) => folder.remove(&name)?,
            Action::ChooseColumn(column) => {
                folder.memory.gradebook = folder.memory.gradebook.take().map(|(name, _)| (name, column));
            }
            Action::Arrange { title, playoff, is_anonymous } => {
                let arrangements = folder.arrangements();
                arrangements.title = title;
                arrangements.playoff = playoff;
                arrangements.is_anonymous = is_anonymous;
            }
            Action::Disqualify { name, is_out } => {
                folder.arrangements().set_disqualified(&roster.identities(), &name, is_out)?;
            }
        }
        for (row, (_, submission)) in folder.rows_of(&roster.identities()).into_iter().zip(&roster.programs) {
            if let Some(graded) = row.map(|row| &mut folder.memory.rows[row].graded) {
                graded.has_later_program = !["", &submission.fingerprint()].contains(&&*graded.program);
            }
        }
        let saved = folder.save()?;
        ClassView::of(&folder, saved, &roster, rules, terms)
    }
}

fn rules(class: &mut Files) -> Result<Rules, Error> {
    let config = class.get(Rules::FILE).map(|bytes| decode_text(bytes)).unwrap_or_default();
    let played = class.get(journal::FILE).and_then(|bytes| journal::settings(bytes)).map(|settings| settings.game);
    Ok(Rules { game: ClassFolder::open(class)?.memory.game.or(played).unwrap_or(Game::QUBIC), config })
}
