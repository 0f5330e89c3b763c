//! Where `check` puts its grades: the folder of `--out`, or else a filled copy beside the gradebook.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::check::Graded;
use crate::cli::failure::{Failure, cannot_use, usage};
use crate::cli::out_folder::OutFolder;
use crate::submission::Student;
use crate::workflow::{FEEDBACK, FEEDBACK_ZIP, GRADES, Gradebook, Grader, Identity, Ledger, Saved, Storage};

/// The `--gradebook`, once it is known to suit the class and to have the `--column`.
pub struct Export {
    path: PathBuf,
    column: String,
    bytes: Vec<u8>,
    gradebook: Gradebook,
}

impl Export {
    pub fn read(path: &Path, column: &str, students: &[&Student]) -> Result<Export, Failure> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(Gradebook::BYTE_LIMIT as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|why| usage(cannot_use(path, why)))?;
        let gradebook = Gradebook::read(&bytes, students).map_err(|why| usage(cannot_use(path, why)))?;
        gradebook.column_named(column).map_err(|why| usage(cannot_use(path, why)))?;
        Ok(Export { path: path.into(), column: column.into(), bytes, gradebook })
    }

    /// Nothing remembers what was written here, so an earlier copy that differs is always kept.
    pub fn fill_beside(&self, class: Vec<Graded>) -> Result<Saved, Failure> {
        let filled = self.gradebook.fill(&self.column, &class).map_err(usage)?;
        let (name, mut folder) = (Gradebook::filled_name(&self.path), OutFolder::at(&self.path.with_file_name("")));
        let gradebook = filled.lines(&folder.shown(&name));
        let mut ledger = Ledger { storage: &mut folder, written: BTreeMap::new(), notices: Vec::new() };
        ledger.put(&name, &filled.bytes)?;
        Ok(Saved { class, notices: ledger.notices, gradebook })
    }
}

/// Adds the results to the folder, and brings its files up to date.
pub fn save(
    out: &mut OutFolder,
    results: Option<(&Grader, Vec<Graded>)>,
    removed: &[String],
    export: Option<&Export>,
) -> Result<Saved, Failure> {
    let [sheet, feedback, zip] = [GRADES, FEEDBACK, FEEDBACK_ZIP].map(|name| out.shown(name));
    let mut folder = out.open()?;
    if let Some((grader, class)) = results {
        folder.adopt_settings(grader).map_err(usage)?;
        let paths = class.iter().map(|graded| (&*graded.name, graded.student.as_ref(), graded.verdict.file.as_ref()));
        folder.record(&Identity::of_all(paths), class.into_iter().enumerate());
    }
    for who in removed {
        folder.remove(who).map_err(|why| usage(format!("--remove: {why}")))?;
    }
    if let Some(Export { path, column, bytes, .. }) = export {
        folder.keep_gradebook(path, bytes, Some(column.clone()))?;
    }
    let again = |error| Failure::Failed(format!("{error}; the same command will write the results again"));
    let mut saved = folder.save().map_err(again)?;
    if !saved.class.is_empty() {
        saved.notices.insert(0, format!("The grades are in {sheet}, and the feedback in {feedback} and {zip}"));
    }
    Ok(saved)
}
