//! Named results as the class may see them. A site's paths hold ids and lateness, so none is left in them.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::competitor::Player;
use super::showcase::Showcase;
use super::signature::Signature;
use super::{Bar, Competitor, Exclusion, Field, Forfeit, Playoff, Record, Slip, Tournament};
use crate::entrant::WireValue;
use crate::submission::{Student, number_repeats, tidy};
use crate::syntax::Diagnostic;

/// What a student's file is called. Their own name for it may hold an id too.
const PROGRAM: &str = "program.scm";

/// Each text that one entrant's messages must not show, with what stands in its place.
#[derive(Default)]
struct Mask(Vec<(String, String)>);

impl Tournament {
    /// It is for showing, and cannot play on.
    pub fn published(&self) -> Tournament {
        let mask = |competitor: &Competitor| match competitor.student_program() {
            Some(program) => Mask::new(&program.entrant.path, program.entrant.student.as_ref()),
            None => Mask::default(),
        };
        let masks: Vec<Mask> = self.field.competitors.iter().map(mask).collect();
        let mut names = self.public_names().into_iter();
        let mut field = Field::default();
        for (index, (mask, name)) in masks.iter().zip(&mut names).enumerate() {
            let slip = |slip: Slip| Slip { diagnostic: mask.diagnostic(&slip.diagnostic), ..slip };
            let slips = self.slips(index).into_iter().map(slip).collect();
            let showcase = unsigned_showcase(&self.field.competitors[index], mask);
            field.competitors.push(Competitor { name, player: Player::Hidden { showcase, slips } });
        }
        for (Exclusion { path, student, bar, .. }, name) in self.field.excluded.iter().zip(names) {
            let bar = match bar {
                Bar::Disqualified => Bar::Disqualified,
                Bar::CannotPlay(why) => Bar::CannotPlay(Mask::new(path, student.as_ref()).diagnostic(why)),
            };
            field.excluded.push(Exclusion { name, path: PathBuf::new(), student: None, bar });
        }
        let masked = |records: &[Record]| -> Vec<Record> {
            let forfeit = |record: &Record| Some(masks[record.loser()?].forfeit(record.forfeit.as_ref()?));
            records.iter().map(|record| Record { forfeit: forfeit(record), ..record.clone() }).collect()
        };
        let playoff =
            self.playoff.as_ref().map(|playoff| Playoff { records: masked(&playoff.records), ..playoff.clone() });
        let (title, records) = (self.title.clone(), masked(&self.records));
        Tournament { title, field, records, playoff, recalled: HashMap::new(), ..*self }
    }

    /// The competitors' names and then the excluded ones', with numbers where namesakes had their ids.
    pub fn public_names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for (name, student, _) in self.field.everyone() {
            names.push(student.map_or(name, |student| &student.name).into());
        }
        number_repeats(&mut names);
        names
    }
}

fn unsigned_showcase(competitor: &Competitor, mask: &Mask) -> Option<Showcase> {
    let (program, Showcase { greeting, board }) = (competitor.program()?, competitor.showcase()?);
    let signature = match &program.entrant.student {
        Some(student) => Signature::new(&student.name, &program.prefix, &student.id),
        None => Signature::new(&competitor.name, &program.prefix, ""),
    };
    let [greeting, board] = [greeting, board].map(|printed| signature.blot_out(&mask.text(printed)));
    Some(Showcase { greeting, board })
}

impl Mask {
    fn new(path: &Path, student: Option<&Student>) -> Mask {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let shown = if student.is_some() { PROGRAM } else { &file_name };
        let mut pairs = Vec::new();
        for path in [path.into(), tidy(path)] {
            let text = path.display().to_string();
            // As a call has it, with its quotes and backslashes escaped.
            pairs.push((WireValue::String(text.clone()).to_string(), WireValue::String(shown.into()).to_string()));
            pairs.push((text, shown.into()));
        }
        if let Some(folder) = tidy(path).parent().filter(|folder| folder.file_name().is_some()) {
            pairs.push((format!("{}{MAIN_SEPARATOR}", folder.display()), String::new()));
        }
        pairs.push((file_name.to_string(), shown.into()));
        // A shorter id is more likely to be some other number.
        if let Some(student) = student.filter(|student| student.id.len() >= 4 && student.id != student.name) {
            pairs.push((student.id.clone(), "…".into()));
        }
        pairs.retain(|(private, _)| !private.is_empty());
        Mask(pairs)
    }

    fn text(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (private, shown)| text.replace(private, shown))
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let mut diagnostic = diagnostic.clone();
        let place = diagnostic.location.iter_mut().flat_map(|place| place.excerpt.iter_mut().chain([&mut place.file]));
        for text in place.chain(&mut diagnostic.notes).chain([&mut diagnostic.message]) {
            *text = self.text(text);
        }
        diagnostic
    }

    /// The calls become one text, which takes a third of the memory. Only the second, the load, has a path.
    fn forfeit(&self, forfeit: &Forfeit) -> Forfeit {
        let mut calls = forfeit.calls.clone();
        if let Some(load) = calls.get_mut(1) {
            *load = self.text(load);
        }
        let diagnostic = self.diagnostic(&forfeit.diagnostic);
        Forfeit { diagnostic, calls: vec![calls.join(" ")], output: String::new(), ..*forfeit }
    }
}
