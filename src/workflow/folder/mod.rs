//! A class's folder, which remembers its grades and its tournament from one day to the next.
//!
//! `class.json` holds what is known. The other files are made from that, and the instructor's part of the grade sheet
//! is read back into it.

mod files;
mod migration;
pub(super) mod sheet;
mod storage;

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};

pub use files::{EXPORT, FEEDBACK_ZIP, Saved};
pub use sheet::GRADES;
use sheet::SheetError;
pub use storage::{Files, KEPT, Ledger, Storage};

use super::hand_back::FEEDBACK;
use super::{Arrangements, Error, Event, Grader, Identity};
use crate::board::Game;
use crate::check::{Config, Graded, Placing};
use crate::submission::{digest, name_namesakes};

pub const MEMORY: &str = "class.json";
/// Where the command keeps each verdict as it ends.
pub const VERDICTS: &str = "verdicts.jsonl";
const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("its {MEMORY} is damaged or from a later qubic, and was left as it is")]
    Foreign,
    #[error("it has a {0} that qubic did not write, and was left as it is")]
    NotOurs(&'static str),
    #[error("its {GRADES} was not read, and nothing was changed: {0}")]
    Sheet(SheetError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Open it, change it and [`save`](Self::save) it without a wait between, since the sheet may be edited at any time.
///
/// ```
/// use qubic::workflow::{ClassFolder, Files, Grader, Roster, Rules};
///
/// let rules = Rules { game: "3x3".parse()?, ..Rules::default() };
/// let download = vec![("Ann Lee_7_assignsubmission_file/al.scm".into(), "(define (ALStartGame) #t)".into())];
/// let (roster, grader) = (Roster::of_files(download, false, &rules)?, Grader::in_process(&rules, None)?);
/// let (name, submission) = &roster.programs[0];
///
/// let mut files = Files::new();
/// let mut folder = ClassFolder::open(&mut files)?;
/// folder.adopt_settings(&grader)?;
/// folder.record(&roster.identities(), [(0, grader.grade(name, submission, drop))]);
/// folder.save()?;
/// assert!(files.contains_key("feedback/Ann Lee_7.txt"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ClassFolder<'a> {
    ledger: Ledger<'a>,
    pub(super) memory: Memory,
    /// The sheet as it stood before something was taken out of it that the instructor may want back.
    earlier_sheet: Option<String>,
}

/// The format of `class.json`, so a new field needs a default.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Memory {
    version: u32,
    /// The digest of the latest check's settings.
    settings: Option<String>,
    /// Whether that check had another assignment than the original.
    #[serde(default)]
    has_own_assignment: bool,
    /// How the page is to read the submissions.
    pub game: Option<Game>,
    pub by_folder: bool,
    pub rows: Vec<Row>,
    /// The name of its copy in [`EXPORT`], and the column to fill.
    pub gradebook: Option<(String, Option<String>)>,
    pub arrangements: Arrangements,
    placings: Vec<(Identity, Placing)>,
    written: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    pub identity: Identity,
    /// The digest of those under which it was graded, if that is known.
    pub settings: Option<String>,
    pub graded: Graded,
    /// The path and the fingerprint of each program that a later one has replaced.
    replaced: Vec<(String, String)>,
}

impl Row {
    fn new(identity: Identity, settings: Option<String>, graded: Graded) -> Row {
        Row { identity, settings, graded, replaced: Vec::new() }
    }

    /// Whether this is the student's earlier work, as when the first download is checked again after the late one.
    fn supersedes(&self, other: &Graded) -> bool {
        let (Some(own), Some(theirs)) = (&self.graded.student, &other.student) else { return false };
        if own.site.is_none() || self.graded.has_later_program || self.graded.program == other.program {
            false
        } else if own.handed_in.is_empty() || theirs.handed_in.is_empty() {
            self.replaced.contains(&(other.verdict.file.clone(), other.program.clone()))
        } else {
            own.came_after(theirs) && self.graded.verdict.file != other.verdict.file
        }
    }
}

impl<'a> ClassFolder<'a> {
    /// Nothing is written yet. The storage may be empty.
    pub fn open(storage: &'a mut dyn Storage) -> Result<ClassFolder<'a>, FolderError> {
        let stored = storage.read(MEMORY)?;
        let mut memory = Memory { version: VERSION, ..Memory::default() };
        if let Some(bytes) = &stored {
            memory = serde_json::from_slice(bytes).map_err(|_| FolderError::Foreign)?;
        }
        if memory.version != VERSION {
            return Err(FolderError::Foreign);
        }
        let ledger = Ledger { storage, written: std::mem::take(&mut memory.written), notices: Vec::new() };
        let mut folder = ClassFolder { ledger, memory, earlier_sheet: None };
        if stored.is_none() {
            folder.migrate()?;
        }
        if let Some(bytes) = folder.ledger.storage.read(GRADES)?.filter(|_| !folder.memory.rows.is_empty()) {
            folder.absorb(&bytes)?;
        }
        Ok(folder)
    }

    /// Takes the adjustments and comments of the grade sheet. With any other edit, it is kept before it is replaced.
    fn absorb(&mut self, bytes: &[u8]) -> Result<(), FolderError> {
        let mut class = self.class();
        let absorbed = sheet::read(bytes).and_then(|sheet| sheet::absorb(&sheet, &mut class));
        let has_other_edits = absorbed.map_err(FolderError::Sheet)?;
        for (before, now) in self.class().iter().zip(&class) {
            if before.adjustment.is_some() && now.adjustment.is_none()
                || !before.comment.is_empty() && now.comment.is_empty()
            {
                self.note_loss(format!("{GRADES} has cleared the adjustment or the comment of {}", now.label()));
            }
        }
        for (row, graded) in self.memory.rows.iter_mut().zip(class) {
            row.graded = graded;
        }
        let found = digest([bytes]);
        if self.ledger.written.get(GRADES) != Some(&found) {
            self.ledger.written.insert(GRADES.into(), if has_other_edits { String::new() } else { found });
        }
        Ok(())
    }

    /// Call it before the change.
    fn note_loss(&mut self, notice: String) {
        if self.earlier_sheet.is_none() {
            self.earlier_sheet = Some(sheet::text(&self.class()));
        }
        self.ledger.notices.push(notice);
    }

    /// Everyone who has been graded, by name.
    pub fn class(&self) -> Vec<Graded> {
        self.memory.rows.iter().map(|row| row.graded.clone()).collect()
    }

    pub fn arrangements(&mut self) -> &mut Arrangements {
        &mut self.memory.arrangements
    }

    /// Whether someone has points for something that this config does not grade.
    pub fn grades_more_than(&self, config: &Config) -> bool {
        self.memory.rows.iter().flat_map(|row| &row.graded.verdict.grades).any(|grade| !config.grades(&grade.item))
    }

    /// Whether its grades are for another assignment than the original.
    pub fn has_own_assignment(&self) -> bool {
        self.memory.has_own_assignment && !self.memory.rows.is_empty()
    }

    /// How many students have a grade here for work that a tournament lacks, or has an earlier version of.
    pub fn missing_from(&self, event: &Event) -> usize {
        let entrants: Vec<Identity> = event.placings().into_iter().map(|(entrant, _)| entrant).collect();
        let mut graded: Vec<_> = self.memory.rows.iter().map(|row| row.graded.student.as_ref()).collect();
        for (entrant, row) in entrants.iter().zip(self.rows_of(&entrants)) {
            if let (Some(entered), Some(row)) = (&entrant.student, row) {
                graded[row].take_if(|graded| !graded.came_after(entered));
            }
        }
        graded.iter().flatten().count()
    }

    /// Makes these the settings that count. Rows that were graded under others stay, and say so.
    pub fn adopt_settings(&mut self, grader: &Grader) -> Result<(), FolderError> {
        let storage = &self.ledger.storage;
        if self.memory.rows.is_empty() && storage.read(VERDICTS)?.is_none() {
            if storage.read(GRADES)?.is_some() {
                return Err(FolderError::NotOurs(GRADES));
            } else if !storage.list(FEEDBACK).is_empty() {
                return Err(FolderError::NotOurs(FEEDBACK));
            }
        }
        let settings = Some(grader.settings());
        if !self.memory.rows.is_empty() && self.memory.settings.is_some() && self.memory.settings != settings {
            self.ledger.notices.push("The config, the game or another setting is not that of the last check".into());
        }
        for Row { settings: own, graded, .. } in &mut self.memory.rows {
            if own.is_none() && graded.verdict.could_come_from(&grader.checker) {
                own.clone_from(&settings);
            }
            graded.has_other_settings = *own != settings;
        }
        self.memory.settings = settings;
        self.memory.has_own_assignment = !grader.checker.config.is_original();
        self.memory.game = Some(grader.checker.suite.game);
        Ok(())
    }

    /// Updates or adds the rows of some of a class, each given with its index there. What the instructor typed stays.
    pub fn record(&mut self, class: &[Identity], results: impl IntoIterator<Item = (usize, Graded)>) {
        let rows = self.rows_of(class);
        for (index, graded) in results {
            match rows[index] {
                Some(row) => self.replace(row, graded, &class[index], class.len() == 1),
                None => self.memory.rows.push(Row::new(class[index].clone(), self.memory.settings.clone(), graded)),
            }
        }
        self.name_rows();
    }

    fn replace(&mut self, index: usize, mut graded: Graded, identity: &Identity, is_alone: bool) {
        let (row, settings) = (&self.memory.rows[index], self.memory.settings.clone());
        let (before, file) = (row.graded.clone(), &graded.verdict.file);
        // Trouble of ours is no reason to lose a grade that the same program has earned.
        if graded.score().is_none() && before.program == graded.program && row.settings == settings {
            return;
        }
        if row.supersedes(&graded) {
            let notice = format!("{} keeps the grade of {}, which came after {file}", before.name, before.verdict.file);
            return self.ledger.notices.push(notice);
        }
        let is_other_program = !["", &graded.program].contains(&&*before.program);
        if is_other_program && !before.has_later_program {
            let [then, now] = [&before, &graded].map(|graded| graded.verdict.score());
            let notice = format!("{} goes from {then} to {now} with {file}", before.name);
            // Without a site's id, only the name says that it is the same person.
            if before.verdict.file != *file && before.student.as_ref().is_none_or(|student| student.site.is_none()) {
                let doubt = "if these are two people's, check both paths in one command";
                self.note_loss(format!("{notice} in place of {}; {doubt}", before.verdict.file));
            } else {
                self.ledger.notices.push(notice);
            }
        }
        graded.adjustment = before.adjustment;
        if let Some(points) = before.adjustment.filter(|_| graded.verdict.score() != before.verdict.score()) {
            // It was given in place of points that are in the score now.
            if graded.verdict.awaited_points() < before.verdict.awaited_points() {
                self.note_loss(format!(
                    "{}'s points have now been checked, so the adjustment of {points} is cleared",
                    before.name
                ));
                graded.adjustment = None;
            } else {
                self.ledger
                    .notices
                    .push(format!("{} has a new score, and keeps the adjustment of {points}", before.name));
            }
        }
        let row = &mut self.memory.rows[index];
        row.replaced.extend(is_other_program.then_some((before.verdict.file, before.program)));
        graded.comment = before.comment;
        row.identity = row.identity.updated(identity, is_alone);
        row.settings = settings;
        row.graded = graded;
    }

    /// Adds the suspects of results that were recorded without them. No score changes.
    pub fn add_suspects(&mut self, results: &[Graded]) {
        for Row { graded: own, .. } in &mut self.memory.rows {
            let is_same = |other: &&Graded| {
                (&other.program, &other.verdict.file, &other.verdict.grades)
                    == (&own.program, &own.verdict.file, &own.verdict.grades)
            };
            if let Some(searched) = results.iter().find(is_same) {
                own.verdict.clone_from(&searched.verdict);
            }
        }
    }

    /// Takes away the row of someone who is given by name, id or file.
    pub fn remove(&mut self, who: &str) -> Result<(), Error> {
        let index = Identity::find(&self.identities(), who)?;
        let Graded { adjustment, comment, .. } = self.memory.rows.remove(index).graded;
        // The sheet is then the last place that has them.
        if adjustment.is_some() || !comment.is_empty() {
            self.ledger.written.remove(GRADES);
        }
        self.name_rows();
        Ok(())
    }

    /// For each of a class, the index of its row.
    pub(super) fn rows_of(&self, class: &[Identity]) -> Vec<Option<usize>> {
        Identity::recognise(class, &self.identities())
    }

    fn identities(&self) -> Vec<&Identity> {
        self.memory.rows.iter().map(|row| &row.identity).collect()
    }

    /// Students from several days may share a name, so the names are made distinct again.
    fn name_rows(&mut self) {
        let rows = &mut self.memory.rows;
        rows.sort_by_cached_key(|Row { identity: Identity { name, student, .. }, .. }| match student {
            Some(student) => (false, student.name.to_lowercase(), student.id.clone()),
            None => (true, name.to_lowercase(), String::new()),
        });
        let names = name_namesakes(rows.iter().map(|row| (&*row.identity.name, row.identity.student.as_ref())));
        for (Row { identity, graded, .. }, name) in rows.iter_mut().zip(names) {
            graded.student.clone_from(&identity.student);
            graded.name.clone_from(&name);
            identity.name = name;
        }
    }
}
