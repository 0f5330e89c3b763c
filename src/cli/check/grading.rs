//! The work of `check` on a class: first the grades, and then the suspects.

use std::io;

use super::grades::Export;
use super::output::{Format, Output};
use super::verdicts::Verdicts;
use crate::check::{Graded, Verdict};
use crate::cli::failure::Failure;
use crate::cli::out_folder::OutFolder;
use crate::cli::parallel::{JobsFlag, map_in_parallel};
use crate::host::Interrupter;
use crate::submission::{Class, Submission, UnreadSubmission};
use crate::workflow::{GRADES, Grader, Saved, Storage};

/// A run for which all that the user gave has proved usable.
pub struct Grading {
    pub class: Class,
    pub grader: Grader,
    pub folder: Option<(OutFolder, Verdicts)>,
    pub export: Option<Export>,
}

impl Grading {
    /// Each result is kept as it ends. Without a folder, it gets its suspects and is shown at once.
    pub fn check_all(&self, output: &Output, format: Format, jobs: &JobsFlag) -> io::Result<Vec<Graded>> {
        let grade = |&(index, unread): &(usize, &UnreadSubmission)| {
            let (submission, _) = unread.read();
            let (mut graded, was_kept) = self.grade(&unread.name, &submission, output)?;
            output.count(&graded, was_kept);
            if self.folder.is_none() {
                self.grader.checker.add_suspects(&submission, &mut graded.verdict, format != Format::Gradescope);
                // A gradebook is filled even if nobody reads our output.
                output.show(index, &graded).or_else(|error| self.export.as_ref().map(drop).ok_or(error))?;
            }
            Ok(graded)
        };
        map_in_parallel(&self.class.submissions.iter().enumerate().collect::<Vec<_>>(), jobs.count(), grade)
    }

    /// The result, and whether it was kept from an earlier run.
    fn grade(&self, name: &str, submission: &Submission, output: &Output) -> io::Result<(Graded, bool)> {
        let verdicts = self.folder.as_ref().map(|(_, verdicts)| verdicts);
        if let Some(verdict) = verdicts.and_then(|verdicts| verdicts.kept(submission)) {
            return Ok((Graded::new(name, submission, verdict), true));
        }
        output.now_checking(name, None);
        let progress = |so_far: Verdict| output.now_checking(name, self.grader.checker.next_function(&so_far));
        let graded = self.grader.grade(name, submission, progress);
        if let Some(verdicts) = verdicts.filter(|_| graded.score().is_some()) {
            verdicts.keep(submission, &graded.verdict)?;
        }
        Ok((graded, false))
    }

    /// Adds suspects to the results that have been `saved` in the folder, until it is interrupted, and shows them.
    pub fn search_all(
        &mut self,
        class: Vec<Graded>,
        saved: &mut Saved,
        output: &Output,
        jobs: &JobsFlag,
        interrupter: &Interrupter,
    ) -> Result<(), Failure> {
        let (Some((out, verdicts)), checker) = (&mut self.folder, &self.grader.checker) else { return Ok(()) };
        let awaits = |graded: &Graded| checker.config.suspects && graded.verdict.awaits_suspects();
        let is_due = class.iter().any(awaits);
        if is_due {
            let sheet = out.shown(GRADES);
            output.remark(&format!(
                "\nThe grades are written to {sheet}. Now looking for each fault's cause, which Ctrl-C stops."
            ));
            output.restart();
        }
        let search = |(index, (graded, unread)): &(usize, (Graded, &UnreadSubmission))| {
            let mut graded = graded.clone();
            output.now_searching(&unread.name);
            if awaits(&graded) && !interrupter.is_set() {
                let (submission, _) = unread.read();
                checker.add_suspects(&submission, &mut graded.verdict, true);
                verdicts.keep(&submission, &graded.verdict)?;
            }
            _ = output.show(*index, &graded);
            Ok(graded)
        };
        let class: Vec<_> = class.into_iter().zip(&self.class.submissions).enumerate().collect();
        let class = map_in_parallel(&class, jobs.count(), search)?;
        if is_due {
            let mut folder = out.open()?;
            folder.add_suspects(&class);
            let again = folder.save()?;
            saved.class = again.class;
            saved
                .notices
                .extend(again.notices.into_iter().filter(|notice| !saved.notices.contains(notice)).collect::<Vec<_>>());
        }
        if interrupter.is_set() {
            saved
                .notices
                .push("Interrupted; the grades are complete, and the same command finds the other causes".into());
        }
        Ok(())
    }
}
