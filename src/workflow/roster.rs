//! Reading a class: who was found, what was taken from each, and why the other files were skipped.

use std::path::PathBuf;

use super::{Error, Identity, Rules};
use crate::submission::{Class, Grouping, InputTree, SkipReason, Skipped, Submission, file_by_file};
use crate::syntax::Diagnostic;
use crate::terminal::counted;

/// What a program gets when it is saved or handed in the wrong way.
const STRAY_EXTENSIONS: [&str; 9] = ["txt", "scheme", "sch", "lisp", "pdf", "doc", "docx", "rtf", "odt"];

/// A class with every program read.
///
/// ```
/// use qubic::workflow::{Roster, Rules};
///
/// let files = vec![
///     ("Ann Lee_7_assignsubmission_file_/al.scm".into(), "(define (ALStartGame) #t)".into()),
///     ("Bo Ek_8_assignsubmission_file_/essay.pdf".into(), "%PDF-1.4".into()),
/// ];
/// let roster = Roster::of_files(files, false, &Rules::default())?;
/// assert_eq!(roster.programs.len(), 2);
/// assert!(roster.remarks()[0].starts_with("Bo Ek: "));
/// # Ok::<(), qubic::workflow::Error>(())
/// ```
#[derive(Default)]
pub struct Roster {
    pub programs: Vec<NamedProgram>,
    /// What to tell the instructor before anything is graded or played.
    pub warnings: Vec<String>,
    /// See [`Roster::overlooked_in`].
    pub overlooked: Vec<String>,
    skipped: Vec<Skipped>,
}

/// A submission, under a name that no other in its class has.
#[cfg_attr(target_family = "wasm", tsify::declare)]
pub type NamedProgram = (String, Submission);

impl Roster {
    /// For files that are in memory, each with its path.
    pub fn of_files(files: Vec<(PathBuf, Vec<u8>)>, by_folder: bool, rules: &Rules) -> Result<Roster, Error> {
        let grouping = if by_folder { Grouping::ByFolder } else { Grouping::ByFile };
        let config = rules.config()?;
        let class = Class::of(InputTree::in_memory(files), grouping, &config.students, &config.spelling)?;
        Ok(Roster::read(&class))
    }

    /// Each file as an entrant under the name of its path, which is how a version 1 journal knows them.
    pub fn file_by_file(trees: &[InputTree]) -> Roster {
        Roster::of_programs(file_by_file(trees))
    }

    pub fn of_programs(programs: Vec<NamedProgram>) -> Roster {
        Roster { programs, ..Roster::default() }
    }

    pub fn read(class: &Class) -> Roster {
        let mut roster = Roster {
            programs: Vec::new(),
            warnings: class.warnings.clone(),
            overlooked: Roster::overlooked_in(class),
            skipped: class.skipped.clone(),
        };
        for unread in &class.submissions {
            let (submission, skipped) = unread.read();
            roster.programs.push((unread.name.clone(), submission));
            roster.skipped.extend(skipped);
        }
        roster
    }

    /// A line for each skipped file that may be the program of somebody who has no row.
    pub fn overlooked_in(class: &Class) -> Vec<String> {
        let mut warnings = Vec::new();
        for Skipped { path, why } in &class.skipped {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_doubtful = match why {
                SkipReason::NotSchemeName => STRAY_EXTENSIONS.iter().any(|known| extension == *known),
                _ => matches!(why, SkipReason::UnopenedZip | SkipReason::DriverOf(_)),
            };
            if is_doubtful {
                warnings.push(format!("skipped {}; {why}", path.display()));
            }
        }
        warnings
    }

    pub fn identities(&self) -> Vec<Identity> {
        Identity::of_all(
            self.programs.iter().map(|(name, program)| (&**name, program.student.as_ref(), &*program.path)),
        )
    }

    /// A line for each choice that was made among a student's files or players.
    pub fn choices(&self) -> Vec<String> {
        self.lines(|submission| submission.sources.iter().flat_map(|sources| &sources.choices).collect())
    }

    /// The choices, and a line for each program or helper that is missing.
    pub fn remarks(&self) -> Vec<String> {
        self.lines(|submission| match &submission.sources {
            Ok(sources) => sources.remarks().collect(),
            Err(why) => vec![why],
        })
    }

    /// A line for each skipped file, and one for all the receipts and hidden files.
    pub fn skipped(&self) -> Vec<String> {
        let (mut lines, mut receipts, mut hidden) = (Vec::new(), 0, 0);
        for Skipped { path, why } in &self.skipped {
            match why {
                SkipReason::Receipt => receipts += 1,
                SkipReason::HiddenOrBackup => hidden += 1,
                _ => lines.push(format!("{}: {why}", path.display())),
            }
        }
        match (receipts, hidden) {
            (0, 0) => {}
            (_, 0) => lines.push(counted(receipts, "receipt")),
            (0, _) => lines.push(counted(hidden, "hidden or backup file")),
            _ => {
                lines.push(format!("{} and {}", counted(receipts, "receipt"), counted(hidden, "hidden or backup file")))
            }
        }
        lines
    }

    fn lines(&self, remarks_on: impl Fn(&Submission) -> Vec<&Diagnostic>) -> Vec<String> {
        let mut lines = Vec::new();
        for (name, submission) in &self.programs {
            lines.extend(remarks_on(submission).iter().map(|remark| format!("{name}: {}", remark.message)));
        }
        lines
    }
}
