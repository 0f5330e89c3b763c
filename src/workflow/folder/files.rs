//! Brings every file of a class's folder up to date.

use std::io;
use std::path::Path;

use super::sheet::{self, GRADES};
use super::{ClassFolder, MEMORY};
use crate::check::Graded;
use crate::submission::archive;
use crate::syntax::decode_text;
use crate::workflow::hand_back::{feedback, feedback_paths, upload};
use crate::workflow::{Event, Gradebook, Identity};

pub const FEEDBACK_ZIP: &str = "feedback.zip";
/// The folder with the site's gradebook as it was given, from which the filled copy is made again.
pub const EXPORT: &str = "export";

type NamedFile = (String, Vec<u8>);

/// What there is to say once the files are written.
pub struct Saved {
    pub class: Vec<Graded>,
    /// Where edited files were kept, and what was not read.
    pub notices: Vec<String>,
    /// How the gradebook was filled, if there is one.
    pub gradebook: Vec<String>,
}

impl ClassFolder<'_> {
    /// Keeps a gradebook, to fill it now and after each later change.
    pub fn keep_gradebook(&mut self, path: &Path, bytes: &[u8], column: Option<String>) -> io::Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.ledger.put(&format!("{EXPORT}/{name}"), bytes)?;
        self.memory.gradebook = Some((name.into(), column));
        Ok(())
    }

    /// Writes a tournament's results. Named results have aliases too if the folder has, so that none go out of date.
    pub fn keep_event(&mut self, event: &Event) -> io::Result<()> {
        self.memory.placings = event.placings();
        for (name, text) in event.files(self.ledger.storage.read(Event::ALIASES)?.is_some())? {
            self.ledger.put(name, text.as_bytes())?;
        }
        Ok(())
    }

    /// Takes away the results of a tournament that can no longer be held. Its journal stays.
    pub fn drop_event(&mut self) -> io::Result<()> {
        self.memory.placings.clear();
        Event::FILES.iter().try_for_each(|name| self.ledger.retire(name))
    }

    /// If a file cannot be written, `class.json` still tells which have been.
    pub fn save(&mut self) -> io::Result<Saved> {
        let (entrants, placings): (Vec<Identity>, Vec<_>) = self.memory.placings.iter().cloned().unzip();
        for row in &mut self.memory.rows {
            row.graded.placing = None;
        }
        for (row, placing) in self.rows_of(&entrants).into_iter().zip(placings) {
            if let Some(row) = row {
                self.memory.rows[row].graded.placing = Some(placing);
            }
        }
        let class = self.class();
        let gradebook = self.write_grades(&class);
        self.save_memory()?;

        let mut notices = std::mem::take(&mut self.ledger.notices);
        for name in self.ledger.storage.list("").iter().filter(|name| name.starts_with("grades.") && *name != GRADES) {
            let name = self.ledger.storage.shown(name);
            notices.push(format!("{name} is not read; save adjustments and comments in {GRADES}, as CSV"));
        }
        Ok(Saved { class, notices, gradebook: gradebook? })
    }

    /// Writes `class.json` alone.
    pub fn save_memory(&mut self) -> io::Result<()> {
        if let Some(sheet) = self.earlier_sheet.take() {
            let copy = self.ledger.keep(GRADES, sheet.as_bytes())?;
            self.ledger.notices.push(format!("The sheet as it was before is kept as {copy}"));
        }
        self.memory.written.clone_from(&self.ledger.written);
        self.ledger.storage.write(MEMORY, &serde_json::to_vec(&self.memory)?)
    }

    /// Returns what to say of the gradebook.
    fn write_grades(&mut self, class: &[Graded]) -> io::Result<Vec<String>> {
        let paths = feedback_paths(class);
        let mut files: Vec<NamedFile> = Vec::new();
        if !class.is_empty() {
            files.push((GRADES.into(), sheet::text(class).into()));
        }
        files.extend(paths.iter().cloned().zip(class.iter().map(|graded| feedback(graded).into())));
        let (filled, remarks) = self.fill_gradebook(class)?;
        files.extend(filled);

        let export = self.memory.gradebook.as_ref().map(|(name, _)| format!("{EXPORT}/{name}"));
        let is_current = |path: &String| {
            let has_other_source =
                Event::FILES.contains(&&**path) || path == FEEDBACK_ZIP || Some(path) == export.as_ref();
            has_other_source || files.iter().any(|(current, _)| current == path)
        };
        let stale: Vec<String> = self.ledger.written.keys().filter(|path| !is_current(path)).cloned().collect();
        for path in stale {
            self.ledger.retire(&path)?;
        }
        for (path, bytes) in files {
            self.ledger.put(&path, &bytes)?;
        }

        // The zip has each text as it now stands, with any edits.
        let mut texts = Vec::new();
        for (graded, path) in class.iter().zip(paths).filter(|(graded, _)| graded.is_final()) {
            let text = decode_text(&self.ledger.storage.read(&path)?.unwrap_or_default());
            texts.push((graded, path, text));
        }
        if !texts.is_empty() {
            self.ledger.put(FEEDBACK_ZIP, &archive::zip(&upload(texts))?)?;
        } else if self.ledger.written.contains_key(FEEDBACK_ZIP) {
            self.ledger.retire(FEEDBACK_ZIP)?;
        }
        Ok(remarks)
    }

    /// The bytes of the gradebook that was last given.
    pub(in crate::workflow) fn export(&self) -> io::Result<Option<Vec<u8>>> {
        let Some((name, _)) = &self.memory.gradebook else { return Ok(None) };
        self.ledger.storage.read(&format!("{EXPORT}/{name}"))
    }

    fn fill_gradebook(&self, class: &[Graded]) -> io::Result<(Option<NamedFile>, Vec<String>)> {
        let (Some((name, Some(column))), Some(bytes)) = (&self.memory.gradebook, self.export()?) else {
            return Ok(Default::default());
        };
        let students: Vec<_> = class.iter().filter_map(|graded| graded.student.as_ref()).collect();
        let path = Gradebook::filled_name(name.as_ref());
        Ok(match Gradebook::read(&bytes, &students).and_then(|gradebook| gradebook.fill(column, class)) {
            Ok(filled) => {
                let lines = filled.lines(&self.ledger.storage.shown(&path));
                (Some((path, filled.bytes)), lines)
            }
            Err(why) => (None, vec![format!("The gradebook {name} was not filled: {why}")]),
        })
    }
}
