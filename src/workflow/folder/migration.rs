//! Opens a folder that has no `class.json`, as the first release with folders wrote them.

use std::path::Path;

use serde::Deserialize;

use super::sheet::{self, GRADES};
use super::{ClassFolder, FolderError, Row, VERDICTS};
use crate::check::{Finding, Grade, Graded, Rule, Severity, Status, Verdict};
use crate::submission::{Student, digest, student_at};
use crate::syntax::decode_text;
use crate::workflow::csv_file::{self, CsvFile, number};
use crate::workflow::hand_back::{FEEDBACK, feedback, feedback_paths};
use crate::workflow::{Event, Identity};

#[derive(Deserialize)]
struct Line {
    verdict: Verdict,
}

impl ClassFolder<'_> {
    pub(super) fn migrate(&mut self) -> Result<(), FolderError> {
        let storage = &*self.ledger.storage;
        let standings = storage.read(Event::STANDINGS)?.unwrap_or_default();
        let is_anonymous = storage.read(Event::ALIASES)?.is_some() && decode_text(&standings).contains(",Entrant 1,");
        self.memory.arrangements.is_anonymous = is_anonymous;

        let Some(lines) = storage.read(VERDICTS)? else { return Ok(()) };
        let lines = lines.rsplit(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok());
        let verdicts: Vec<Verdict> = lines.map(|line| line.verdict).collect();
        let mut class = Vec::new();
        if let Some(bytes) = storage.read(GRADES)? {
            let sheet = sheet::read(&bytes).map_err(FolderError::Sheet)?;
            class.extend(sheet.rows.iter().filter_map(|row| from_sheet(&sheet, row, &verdicts)));
        }
        // Checking one student used to cut the sheet to one row, and leave the others' feedback.
        let listed = feedback_paths(&class);
        for path in storage.list(FEEDBACK).iter().map(|name| format!("{FEEDBACK}/{name}")) {
            if !listed.contains(&path) {
                class.extend(from_feedback(&storage.read(&path)?.unwrap_or_default(), &verdicts));
            }
        }

        // Each file stays as it is until there is something new for it, and is then kept if it differs from these.
        for (path, graded) in feedback_paths(&class).into_iter().zip(&class) {
            self.ledger.written.insert(path, digest([feedback(graded)]));
        }
        let filled = self.ledger.storage.list("").into_iter().filter(|name| name.contains("-filled."));
        self.ledger.written.extend(filled.map(|name| (name, String::new())));
        let paths = class.iter().map(|graded| (&*graded.name, graded.student.as_ref(), graded.verdict.file.as_ref()));
        for (identity, graded) in Identity::of_all(paths).into_iter().zip(class) {
            self.memory.rows.push(Row::new(identity, None, graded));
        }
        self.name_rows();
        Ok(())
    }
}

/// The `verdicts` come latest first. Nobody has one who handed in no program.
fn from_sheet(sheet: &CsvFile, row: &csv_file::Row, verdicts: &[Verdict]) -> Option<Graded> {
    let cell = |heading: &str| sheet.column(heading).map_or("", |column| row.cell(column));
    let (file, prefix, score) = (cell("file"), cell("prefix"), number(cell("score")));
    let regraded = |grade: &Grade| {
        let earned = number(cell(&grade.item.heading()));
        let status = match earned {
            None => Status::Unchecked,
            Some(earned) if earned < grade.possible => Status::Failed,
            Some(_) => Status::Passed,
        };
        Grade { status, earned: earned.unwrap_or(0.0), ..grade.clone() }
    };
    let own =
        verdicts.iter().filter(|verdict| verdict.file == file).min_by_key(|verdict| Some(verdict.score()) != score);
    // A verdict that was used again for a later download has the earlier one's path.
    let is_moved = |verdict: &&Verdict| {
        let [then, now] = [&verdict.file, file].map(|path| Path::new(path).iter().skip(1));
        then.eq(now) && verdict.prefix.as_deref() == Some(prefix) && Some(verdict.score()) == score
    };
    let verdict = match own.or_else(|| verdicts.iter().find(is_moved)) {
        Some(verdict) => Verdict { file: file.into(), ..verdict.clone() },
        None => Verdict {
            has_been_searched: false,
            near_score: None,
            file: file.into(),
            prefix: (!prefix.is_empty()).then(|| prefix.into()),
            findings: Vec::from_iter(
                prefix.is_empty().then(|| Finding::new(Rule::Load, Severity::Error, cell("note"))),
            ),
            grades: verdicts.first()?.grades.iter().map(regraded).collect(),
            our_failure: score.is_none().then(|| cell("note").into()),
            likeness: None,
            sample: None,
            written: None,
            spelling: Default::default(),
        },
    };
    let student =
        (!cell("id").is_empty()).then(|| (cell("name"), cell("id"), cell("late").eq_ignore_ascii_case("true")));
    (!file.is_empty()).then(|| graded(student, verdict))
}

/// It starts with a line such as `Ann Lee (11), late` if it is a student's, and then has the file's path.
fn from_feedback(bytes: &[u8], verdicts: &[Verdict]) -> Option<Graded> {
    let text = decode_text(bytes);
    let lines: Vec<&str> = text.lines().take(2).collect();
    let verdict = verdicts.iter().find(|verdict| lines.contains(&&*verdict.file))?;
    let who = lines[0].trim_end_matches(", late");
    let (name, id) = who.strip_suffix(')').and_then(|who| who.rsplit_once(" (")).unwrap_or((who, who));
    Some(graded((who != verdict.file).then_some((name, id, who != lines[0])), verdict.clone()))
}

/// `student` is a name, an id and whether they were late. Their site is told from the file's path.
fn graded(student: Option<(&str, &str, bool)>, verdict: Verdict) -> Graded {
    let path = Path::new(&verdict.file);
    let student = student.map(|(name, id, late)| {
        let aliases = id.split(" & ").map(String::from).collect();
        Student { name: name.into(), id: id.into(), late, aliases, ..student_at(path).unwrap_or_default() }
    });
    Graded::of(&path.file_stem().unwrap_or_default().to_string_lossy(), student, verdict.clone())
}
