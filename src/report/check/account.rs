//! What became of each file of a class: who was found, what was taken, and why the rest was skipped.

use std::io::{self, Write};

use super::class::table;
use crate::submission::{Class, Skip, Skipped, Student, Submission, Work};
use crate::syntax::Diagnostic;
use crate::terminal::printable;

/// What a program gets when it is saved or handed in the wrong way.
const STRAY_EXTENSIONS: [&str; 9] = ["txt", "scheme", "sch", "lisp", "pdf", "doc", "docx", "rtf", "odt"];

#[derive(Default)]
pub struct Account {
    /// Each one's name, id and program.
    rows: Vec<[String; 3]>,
    /// Where a choice was made, or something is missing. Each is a line that is safe on a terminal.
    pub remarks: Vec<String>,
    /// Those of the remarks that tell of a choice.
    pub choices: Vec<String>,
    skipped: Vec<Skipped>,
    /// How many of the first skipped files are nobody's.
    unowned: usize,
}

impl Account {
    /// It is complete once each of the class's works has been [read](Account::read).
    pub fn of(class: &Class) -> Account {
        Account { skipped: class.skipped.clone(), unowned: class.skipped.len(), ..Account::default() }
    }

    pub fn read(&mut self, work: &Work) -> Submission {
        let (submission, skipped) = work.read();
        self.skipped.extend(skipped);
        let (program, remarks) = match &submission.bundle {
            Ok(bundle) => {
                let absent = bundle.absent.iter().map(|(_, error)| error);
                (submission.path.display().to_string(), bundle.choices.iter().chain(absent).collect())
            }
            Err(reason) => ("(none)".into(), vec![reason]),
        };
        let line = |remark: &Diagnostic| printable(&format!("{}: {}", work.name, remark.message));
        self.remarks.extend(remarks.into_iter().map(line));
        self.choices.extend(submission.bundle.iter().flat_map(|bundle| &bundle.choices).map(line));
        let id = |Student { id, late, .. }: &Student| format!("{id}{}", if *late { " (late)" } else { "" });
        self.rows.push([work.name.clone(), work.student.as_ref().map(id).unwrap_or_default(), program]);
        submission
    }

    /// A line for each skipped file, and one for all receipts and litter.
    pub fn skipped(&self) -> Vec<String> {
        let kinds = [(Skip::Receipt, "receipt"), (Skip::Litter, "hidden or backup file")];
        let named = self.skipped.iter().filter(|file| kinds.iter().all(|(kind, _)| file.why != *kind));
        let counted = |(kind, noun): &(Skip, &str)| match self.skipped.iter().filter(|file| file.why == *kind).count() {
            0 => None,
            count => Some(format!("{count} {noun}{}", if count == 1 { "" } else { "s" })),
        };
        let counts =
            Some(Vec::from_iter(kinds.iter().filter_map(counted)).join(" and ")).filter(|line| !line.is_empty());
        named.map(|file| printable(&format!("{}: {}", file.path.display(), file.why))).chain(counts).collect()
    }

    /// A line for each skipped file that may be the program of somebody who has no row.
    pub fn overlooked(&self) -> Vec<String> {
        let is_doubtful = |file: &&Skipped| {
            let extension = file.path.extension().unwrap_or_default().to_ascii_lowercase();
            match file.why {
                Skip::Stray => STRAY_EXTENSIONS.iter().any(|known| extension == *known),
                _ => matches!(file.why, Skip::StrayZip | Skip::DriverOf(_)),
            }
        };
        let doubtful = self.skipped[..self.unowned].iter().filter(is_doubtful);
        doubtful.map(|Skipped { path, why }| printable(&format!("skipped {}; {why}", path.display()))).collect()
    }

    pub fn write_programs(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect());
        writeln!(out, "{}", table(&["Name", "ID", "Program"], rows))
    }

    /// The remarks and the skipped files, each list under its heading.
    pub fn write_remarks(&self, out: &mut impl Write) -> io::Result<()> {
        for (heading, lines) in [("Worth a look", &self.remarks), ("Skipped", &self.skipped())] {
            if !lines.is_empty() {
                writeln!(out, "\n{heading}\n{}", lines.join("\n"))?;
            }
        }
        Ok(())
    }
}
