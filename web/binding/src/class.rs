//! A class's download: its students, whether each can play, and their grades.

use std::path::PathBuf;

use qubic::entrant::{Launcher, Limits};
use qubic::internals::Game;
use qubic::internals::check::Verdict;
use qubic::internals::report::check::account::Account;
use qubic::internals::report::check::gradebook::Gradebook;
use qubic::internals::report::check::{Graded, class, hand_back};
use qubic::internals::syntax::Diagnostic;
use qubic::internals::tournament::Entry;
use qubic::submission::{Class, Grouping, Submission, Tree, archive};
use serde::Deserialize;
use serde_json::json;

use crate::{Answer, Refusal, check};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Download {
    config: String,
    by_folder: bool,
    /// Each one's path and size.
    files: Vec<(PathBuf, usize)>,
}

impl Download {
    /// `bytes` has the files one after another.
    pub fn students(self, mut bytes: &[u8]) -> Answer {
        let take = |(path, size)| (path, bytes.split_off(..size).unwrap_or_default().to_vec());
        let trees = Tree::in_memory(self.files.into_iter().map(take).collect());
        let grouping = if self.by_folder { Grouping::ByFolder } else { Grouping::ByFile };
        let choices = check::config(self.config)?.students;
        let class = Class::of(trees, grouping, &choices).map_err(|why| Refusal::saying(&why))?;
        let mut account = Account::of(&class);
        let students = Vec::from_iter(class.works.iter().map(|work| {
            let submission = account.read(work);
            let student = work.student.as_ref();
            json!({
                "name": work.name,
                "id": student.map(|student| &student.id),
                "isLate": student.is_some_and(|student| student.late),
                "file": submission.bundle.is_ok().then(|| submission.path.file_name().map(|name| name.to_string_lossy())),
                "submission": submission,
            })
        }));
        let skipped = account.skipped();
        Ok(json!({"students": students, "remarks": ([class.warnings, account.remarks].concat()), "skipped": skipped}))
    }
}

#[derive(Deserialize)]
pub struct Trial {
    game: Game,
    name: String,
    submission: Submission,
}

impl Trial {
    pub fn run(self) -> Answer {
        let launcher = Launcher::in_process(Limits::default());
        let admission = Entry::Program(self.submission).admit(&self.name, &launcher, self.game, false)?;
        let competitor = admission.map_err(|exclusion| Refusal(exclusion.reason))?;
        Ok(competitor.slips(false).into_iter().map(|slip| slip.diagnostic.message).collect())
    }
}

#[derive(Deserialize)]
pub struct Grading {
    game: Game,
    config: String,
    name: String,
    submission: Submission,
    /// Why an earlier attempt ended its worker.
    failure: Option<String>,
}

impl Grading {
    pub fn run(mut self) -> Answer {
        // The seed is the one that `qubic check` takes when it is given none.
        let checker = check::checker(self.game, self.config, 0)?;
        let verdict = match self.failure {
            Some(why) => {
                // Even reading the program again could end this worker too.
                self.submission.bundle = Err(Diagnostic::new(&why));
                Verdict::of_our_failure(&self.submission.path, &checker.config, why)
            }
            None => checker.check(&self.submission, drop)?,
        };
        let graded = Graded::new(&self.name, &self.submission, verdict);
        Ok(json!({
            "score": graded.score(),
            "possible": graded.verdict.possible(),
            "feedback": hand_back::feedback(&graded)?,
            "result": graded,
        }))
    }
}

pub fn files(results: &[Graded]) -> Answer {
    let files = hand_back::files(results)?;
    let sheet = files.iter().find(|(name, _)| name == hand_back::GRADES).map(|(_, bytes)| bytes);
    Ok(json!({"sheet": sheet, "archive": archive::zip(&files)?, "copies": class::copies(results)}))
}

pub fn gradebook(bytes: &[u8], column: &str, results: &[Graded]) -> Answer {
    let filled = Gradebook::read(bytes, column).map_err(|why| Refusal::saying(&why))?.fill(results);
    Ok(json!({"filled": filled.bytes, "grades": filled.grades, "remarks": filled.remarks}))
}
