//! A digest that two programs share if they are the same but for names and layout.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use indexmap::IndexSet;

use super::ParsedProgram;
use crate::course::Spelling;
use crate::course::samples::SAMPLES;
use crate::submission::{Submission, digest};
use crate::syntax::{Datum, Kind, Program, Target, with_stack};

const SKELETON: &str = include_str!("../../scheme/skeleton.scm");

/// Comments, spacing, the author's names and the order of the definitions make no difference to it.
/// The skeleton has none, since everyone starts from it.
pub fn likeness(parsed: &ParsedProgram, prefix: &str) -> Option<String> {
    let main = parsed.main.source.text();
    if main.matches("; TODO").count() == SKELETON.matches("; TODO").count() && main.len() < 2 * SKELETON.len() {
        return None;
    }
    // The first pass takes all globals as alike. The second tells them apart by their digests from the first.
    let forms = definitions(parsed);
    let normaliser = Normaliser { globals: shapes(parsed, &forms, prefix), ..Normaliser::new(parsed, &forms, prefix) };
    let mut digests: Vec<String> = forms.iter().map(|form| normaliser.digest(form)).collect();
    digests.sort();
    Some(digest(digests))
}

/// The path of the sample of which a player has four fifths, but for names and layout. `used` are the player's globals.
pub fn sample_in(parsed: &ParsedProgram, prefix: &str, used: &BTreeSet<String>) -> Option<&'static str> {
    static PLAYERS: LazyLock<Vec<(&str, Vec<String>)>> = LazyLock::new(|| {
        let player = |(path, text): (&'static str, &str)| {
            let prefix = text.split_once("StartGame)\n")?.0.rsplit_once("(define (")?.1;
            let submission = Submission::of(path.as_ref(), text.as_bytes(), &Spelling::default(), |_| None);
            let parsed = ParsedProgram::of(&submission.sources.ok()?).ok()?;
            Some((path, shapes(&parsed, &definitions(&parsed), prefix).into_values().collect()))
        };
        SAMPLES.into_iter().filter(|(path, _)| path.contains("players")).filter_map(player).collect()
    });
    let forms = definitions(parsed);
    let own: HashSet<String> = shapes(parsed, &forms, prefix)
        .into_iter()
        .filter(|(name, _)| used.contains(*name))
        .map(|(_, shape)| shape)
        .collect();
    let is_copied =
        |sample: &[String]| 5 * sample.iter().filter(|&shape| own.contains(shape)).count() >= 4 * sample.len();
    PLAYERS.iter().find(|(_, sample)| is_copied(sample)).map(|(path, _)| *path)
}

fn definitions(parsed: &ParsedProgram) -> Vec<Datum> {
    parsed.programs().flat_map(Program::forms_without_tests).filter(|form| defined_name(form).is_some()).collect()
}

/// Each definition's digest by its name, with all globals taken as alike.
fn shapes<'a>(parsed: &'a ParsedProgram, forms: &'a [Datum], prefix: &'a str) -> HashMap<&'a str, String> {
    let normaliser = Normaliser::new(parsed, forms, prefix);
    forms.iter().filter_map(|form| Some((defined_name(form)?, normaliser.digest(form)))).collect()
}

fn defined_name(form: &Datum) -> Option<&str> {
    let (head, [target, ..]) = form.as_form()? else { return None };
    target.children().first().unwrap_or(target).as_name().filter(|_| head.starts_with("define") || head == "struct")
}

/// Takes the author's names out of definitions.
struct Normaliser<'a> {
    built_ins: HashSet<&'a str>,
    /// Each with the definition that it stands in.
    locals: HashSet<(Option<&'a str>, &'a str)>,
    /// Each with what takes the place of its name.
    globals: HashMap<&'a str, String>,
    prefix: &'a str,
}

impl<'a> Normaliser<'a> {
    fn new(parsed: &'a ParsedProgram, forms: &'a [Datum], prefix: &'a str) -> Normaliser<'a> {
        let uses_of = |target| parsed.survey.uses.iter().filter(move |used| used.target == target);
        Normaliser {
            built_ins: uses_of(Target::BuiltIn).map(|used| &*used.name).collect(),
            locals: uses_of(Target::Local).map(|used| (used.within.as_deref(), &*used.name)).collect(),
            globals: forms.iter().filter_map(|form| Some((defined_name(form)?, String::new()))).collect(),
            prefix,
        }
    }

    /// A name that is neither global nor built in counts as its number, in order of appearance.
    fn digest(&self, definition: &Datum) -> String {
        let mut parts = Vec::new();
        flatten(definition, false, &mut parts);
        let mut numbered = IndexSet::new();
        digest(parts.into_iter().map(|part| {
            let Some((datum, is_quoted)) = part else { return ")".into() };
            match (&datum.kind, datum.as_name()) {
                (_, Some(name)) if !is_quoted => match self.locals.contains(&(defined_name(definition), name)) {
                    false if let Some(stand_in) = self.globals.get(name) => stand_in.clone(),
                    false if self.built_ins.contains(name) => name.into(),
                    _ => format!("name {}", numbered.insert_full(name).0),
                },
                _ if !datum.children().is_empty() => "(".into(),
                (Kind::String(_) | Kind::Symbol(_), _) => datum.to_string().replace(self.prefix, ""),
                _ => datum.to_string(),
            }
        }))
    }
}

/// Each datum in reading order, with whether it is quoted. `None` ends a list.
fn flatten<'a>(datum: &'a Datum, is_quoted: bool, parts: &mut Vec<Option<(&'a Datum, bool)>>) {
    parts.push(Some((datum, is_quoted)));
    if !datum.children().is_empty() {
        let is_quoted = is_quoted || matches!(datum.as_form(), Some(("quote", _)));
        for child in datum.children() {
            with_stack(|| flatten(child, is_quoted, parts));
        }
        parts.push(None);
    }
}
