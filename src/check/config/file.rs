//! A `course.toml` as it is written, and what can be wrong with one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Config, Credit};
use crate::board::Game;
use crate::check::course_test::CourseTest;
use crate::check::{GradedItem, Rule, Severity, language, listed};
use crate::course::{PLACEHOLDER, Spelling, is_name_character};
use crate::entrant::Limits;
use crate::submission::Choices;
use crate::syntax::{Datum, Diagnostic, Program, Source, Span, nearest};

const POINTS: RangeInclusive<f64> = 0.0..=1e6;
const TEST_LIMIT: usize = 200;
/// The list that the first release printed. A file that still has it has not chosen its own built-ins.
const FIRST_BUILTINS: &str = "define if cond else and or not quote begin set! car cdr cons null? eq? equal? string=? \
    even? odd? display newline random + - * / = < > <= >=";

type Table<T> = BTreeMap<Spanned<String>, Spanned<T>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    title: Option<Spanned<String>>,
    game: Option<Game>,
    move_seconds: Option<Spanned<Value>>,
    memory_mb: Option<Spanned<Value>>,
    credit: Option<Credit>,
    suspects: Option<bool>,
    builtins: Option<Vec<Spanned<String>>>,
    names: Table<String>,
    rules: Table<Value>,
    points: Table<Value>,
    tests: Vec<TestEntry>,
    students: Choices,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestEntry {
    name: Spanned<String>,
    calls: Spanned<Value>,
    expect: Spanned<Value>,
    points: Spanned<Value>,
}

/// Applies a file to a config.
pub(super) struct Reader<'a>(pub &'a Rc<Source>);

impl Reader<'_> {
    pub fn apply(&self, mut config: Config) -> Result<Config, Diagnostic> {
        let file: ConfigFile = toml::from_str(self.0.text())
            .map_err(|error| Span::new(self.0, error.span().unwrap_or_default()).diagnostic(error.message()))?;
        config.title = file.title.map(|title| self.one_line(&title)).transpose()?;
        config.game = file.game;
        config.move_seconds = file.move_seconds.map(|value| self.number(&value, Limits::SECONDS)).transpose()?;
        let megabytes = f64::from(*Limits::MEGABYTES.start())..=f64::from(*Limits::MEGABYTES.end());
        config.memory_mb = file.memory_mb.map(|value| self.number(&value, megabytes)).transpose()?.map(|mb| mb as u32);
        config.credit = file.credit.unwrap_or(config.credit);
        config.suspects = file.suspects.unwrap_or(config.suspects);
        config.spelling = self.spelling(file.names)?;
        config.students = file.students;
        if let Some(names) = file.builtins {
            self.set_builtins(&mut config, &names)?;
        }
        for (key, value) in file.rules {
            let rule = self.choice(&key, Rule::RESTRICTIONS.into_iter().chain([Rule::Load, Rule::Language]))?;
            let severity = match value.get_ref().as_str() {
                Some("error") => Some(Severity::Error),
                Some("warning") => Some(Severity::Warning),
                Some("off") => None,
                _ => return Err(self.refusal(&value, r#"expected "error", "warning" or "off""#)),
            };
            config.severities.insert(rule, severity);
        }
        for (key, value) in &file.points {
            config.points.insert(self.choice(key, GradedItem::all())?, self.number(value, POINTS)?);
        }
        for entry in file.tests {
            self.add_test(&mut config, entry)?;
        }
        if config.possible() == 0.0 {
            let start = file.points.keys().map(|key| key.span()).min_by_key(|bytes| bytes.start).unwrap_or_default();
            return Err(Span::new(self.0, start).diagnostic("nothing is worth any points"));
        }
        Ok(config)
    }

    fn set_builtins(&self, config: &mut Config, names: &[Spanned<String>]) -> Result<(), Diagnostic> {
        let builtins: BTreeSet<String> = names.iter().map(|name| name.get_ref().trim().into()).collect();
        // The list is empty while the defaults themselves are read.
        let is_printed = config.builtins.is_empty()
            || builtins == config.builtins
            || builtins == FIRST_BUILTINS.split(' ').map(String::from).collect();
        if !is_printed {
            let known = language::built_in_names();
            for name in names {
                let text = name.get_ref().trim();
                if text.is_empty() || text.contains(|character: char| character.is_whitespace() || character == ',') {
                    return Err(self.refusal(name, "expected one name in each string"));
                } else if !known.contains(text) {
                    let near = nearest(text, known.iter().map(String::as_str));
                    let notes = near.iter().map(|near| format!("did you mean `{near}`?")).collect();
                    let refusal = self.refusal(name, format!("`{text}` is no built-in, here or in Racket"));
                    return Err(Diagnostic { notes, ..refusal });
                }
            }
            config.severities.insert(Rule::Builtins, Some(Severity::Error));
        }
        config.builtins = builtins;
        Ok(())
    }

    fn spelling(&self, names: Table<String>) -> Result<Spelling, Diagnostic> {
        let mut spelling = Spelling::default();
        for (key, name) in &names {
            let (original, own) = (self.choice(key, Spelling::originals())?, name.get_ref().trim());
            if !own.contains(char::is_alphabetic) || !own.chars().all(is_name_character) || own.starts_with(PLACEHOLDER)
            {
                return Err(self.refusal(name, "expected a name without the prefix, such as \"Place\""));
            } else if own != original {
                spelling.0.insert(original, own.into());
            }
        }
        for (key, name) in &names {
            let own = spelling.of(key.get_ref());
            let clashes = |other: &String| other != key.get_ref() && spelling.of(other).eq_ignore_ascii_case(&own);
            if let Some(other) = Spelling::originals().find(clashes) {
                return Err(self.refusal(name, format!("`{own}` is also the name of {other}")));
            }
        }
        Ok(spelling)
    }

    fn add_test(&self, config: &mut Config, entry: TestEntry) -> Result<(), Diagnostic> {
        let name = self.one_line(&entry.name)?;
        if config.tests.iter().any(|test| test.name == name) {
            return Err(self.refusal(&entry.name, format!("two tests are called `{name}`")));
        } else if config.tests.len() == TEST_LIMIT {
            return Err(self.refusal(&entry.name, format!("there may be at most {TEST_LIMIT} tests")));
        }
        let written = |form: &Datum| form.span.text().to_owned();
        let calls = self.forms(&entry.calls)?.iter().map(written).collect();
        let expect = match &self.forms(&entry.expect)?[..] {
            [datum] if let Some(("quote", [quoted])) = datum.as_form() => written(quoted),
            [datum] if matches!(datum.as_form(), Some(("list" | "cons" | "vector", _))) => {
                return Err(
                    self.refusal(&entry.expect, "this is not evaluated; write the value as it prints, such as (1 2)")
                );
            }
            [datum] => written(datum),
            _ => return Err(self.refusal(&entry.expect, r##"expected one datum, such as "#t" or "(1 2 3)""##)),
        };
        let item = GradedItem::Test(config.tests.len(), name.clone());
        config.points.insert(item, self.number(&entry.points, POINTS)?);
        config.tests.push(CourseTest { name, calls, expect });
        Ok(())
    }

    /// The forms of a string of Scheme, or of an array of those. There is at least one.
    fn forms(&self, value: &Spanned<Value>) -> Result<Vec<Datum>, Diagnostic> {
        let text = match value.get_ref() {
            Value::String(text) => Some(text.clone()),
            Value::Boolean(truth) => Some(if *truth { "#t" } else { "#f" }.into()),
            number @ (Value::Integer(_) | Value::Float(_)) => Some(number.to_string()),
            Value::Array(items) => items.iter().map(|item| Some(format!("{}\n", item.as_str()?))).collect(),
            _ => None,
        };
        let text = text.ok_or_else(|| self.refusal(value, "expected Scheme in a string"))?;
        let unreadable = |why: Diagnostic| self.refusal(value, format!("this Scheme can't be read: {}", why.message));
        let program = Program::read(&Source::typed("test", 1, text)).map_err(unreadable)?;
        // Racket's reader would not repair curly quotes.
        let forms = Program::read(&Source::typed("test", 1, program.repaired_text())).map_err(unreadable)?.forms;
        if forms.is_empty() { Err(self.refusal(value, "expected some Scheme, and this is empty")) } else { Ok(forms) }
    }

    fn one_line(&self, text: &Spanned<String>) -> Result<String, Diagnostic> {
        let line = text.get_ref().trim();
        let fits = (1..=80).contains(&line.chars().count()) && !line.contains(char::is_control);
        if fits { Ok(line.into()) } else { Err(self.refusal(text, "expected one line of 1 to 80 characters")) }
    }

    fn number(&self, value: &Spanned<Value>, range: RangeInclusive<f64>) -> Result<f64, Diagnostic> {
        let number = value.get_ref().clone().try_into().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| self.refusal(value, format!("expected a number from {} to {}", range.start(), range.end())))
    }

    /// The choice that a key names.
    fn choice<T: ToString>(&self, key: &Spanned<String>, choices: impl Iterator<Item = T>) -> Result<T, Diagnostic> {
        let mut names = Vec::new();
        for choice in choices {
            if choice.to_string() == *key.get_ref() {
                return Ok(choice);
            }
            names.push(choice.to_string());
        }
        let hint = match nearest(key.get_ref(), names.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the keys here are {}", listed(&names)),
        };
        Err(self.refusal(key, format!("unknown key `{}`", key.get_ref())).with_note(hint))
    }

    fn refusal<T>(&self, part: &Spanned<T>, why: impl Into<String>) -> Diagnostic {
        Span::new(self.0, part.span()).diagnostic(why)
    }
}
