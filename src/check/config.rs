//! An instructor's settings: the allowed built-ins, the rules in force and the points.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Deserialize;
use toml::Spanned;

use super::finding::listed;
use super::{GradedItem, Rule, Severity};
use crate::entrant::Function;
use crate::submission::Choices;
use crate::syntax::{Diagnostic, Source, Span, nearest};

const POINTS_LIMIT: f64 = 1e6;
/// The list that the first release printed. A file that still has it has not chosen its own built-ins.
const FIRST_BUILTINS: &str = "define if cond else and or not quote begin set! car cdr cons null? eq? equal? string=? \
    even? odd? display newline random + - * / = < > <= >=";

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    builtins: BTreeSet<String>,
    severities: BTreeMap<Rule, Option<Severity>>,
    points: BTreeMap<GradedItem, f64>,
    credit: Credit,
    pub students: Choices,
}

/// What a function with an error earns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// Nothing.
    #[default]
    Whole,
    /// What its errors leave, going by [`super::Finding::cost`].
    Partial,
}

/// A file as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ConfigFile {
    credit: Option<Credit>,
    students: Choices,
    builtins: Option<Vec<Spanned<String>>>,
    rules: BTreeMap<Spanned<String>, Spanned<toml::Value>>,
    points: BTreeMap<Spanned<String>, Spanned<toml::Value>>,
}

impl Config {
    pub const DEFAULT_TEXT: &str = include_str!("default.toml");

    /// The defaults, with whatever a TOML text changes.
    pub fn read(source: &Rc<Source>) -> Result<Config, Diagnostic> {
        Config::default().changed_by(source)
    }

    /// A config's text for the class to see: without `[students]`, and without comments, which may name some too.
    pub fn without_students(source: &Rc<Source>) -> Result<String, Diagnostic> {
        Config::read(source)?;
        let mut table: toml::Table = source.text().parse().unwrap_or_default();
        table.remove("students");
        Ok(table.to_string())
    }

    /// All that bears on everyone's grade. Folders keep its digest, so the same settings must always give the same.
    pub fn summary(&self) -> serde_json::Value {
        let rules: BTreeMap<_, _> =
            self.severities.iter().map(|(rule, severity)| (rule.to_string(), severity)).collect();
        let points: BTreeMap<_, _> = self.items().map(|(item, points)| (item.to_string(), points)).collect();
        serde_json::json!([self.builtins, rules, points, self.credit == Credit::Partial])
    }

    /// The same settings with only these functions checked and graded. With none, nothing changes.
    pub fn only(mut self, functions: &[Function]) -> Config {
        let is_named =
            |item: &GradedItem| matches!(item, GradedItem::Function(function) if functions.contains(function));
        self.points.retain(|item, _| functions.is_empty() || is_named(item));
        self
    }

    pub fn grades(&self, item: GradedItem) -> bool {
        self.items().any(|(graded, _)| graded == item)
    }

    pub fn credit(&self) -> Credit {
        self.credit
    }

    pub fn allows(&self, builtin: &str) -> bool {
        self.builtins.contains(builtin)
    }

    /// What breaking a rule is, or `None` if the rule is off.
    pub fn severity(&self, rule: Rule) -> Option<Severity> {
        self.severities.get(&rule).copied().unwrap_or(Some(Severity::Warning))
    }

    /// What is graded, with its points.
    pub fn items(&self) -> impl Iterator<Item = (GradedItem, f64)> {
        let in_force =
            |item: &GradedItem| !matches!(*item, GradedItem::Restriction(rule) if self.severity(rule).is_none());
        self.points.iter().map(|(&item, &points)| (item, points)).filter(move |(item, _)| in_force(item))
    }

    fn changed_by(mut self, source: &Rc<Source>) -> Result<Config, Diagnostic> {
        let settings: ConfigFile = toml::from_str(source.text())
            .map_err(|error| Span::new(source, error.span().unwrap_or_default()).diagnostic(error.message()))?;
        self.students = settings.students;
        self.credit = settings.credit.unwrap_or(self.credit);
        if let Some(names) = settings.builtins {
            let builtins: BTreeSet<_> = names.iter().map(|name| builtin(source, name)).collect::<Result<_, _>>()?;
            let is_printed =
                builtins == self.builtins || builtins == FIRST_BUILTINS.split(' ').map(String::from).collect();
            // The rules are empty while the defaults themselves are read.
            if !self.severities.is_empty() && !is_printed {
                self.severities.insert(Rule::Builtins, Some(Severity::Error));
            }
            self.builtins = builtins;
        }
        for (key, value) in settings.rules {
            let rule = named(source, &key, Rule::RESTRICTIONS.into_iter().chain([Rule::Load, Rule::Language]))?;
            let severity = match value.get_ref().as_str() {
                Some("error") => Some(Severity::Error),
                Some("warning") => Some(Severity::Warning),
                Some("off") => None,
                _ => return Err(Span::new(source, value.span()).diagnostic(r#"expected "error", "warning" or "off""#)),
            };
            self.severities.insert(rule, severity);
        }
        for (key, value) in settings.points {
            let item = named(source, &key, GradedItem::all())?;
            let points = value.get_ref().clone().try_into().ok().filter(|points| (0.0..=POINTS_LIMIT).contains(points));
            let refuse =
                || Span::new(source, value.span()).diagnostic(format!("expected a number from 0 to {POINTS_LIMIT}"));
            self.points.insert(item, points.ok_or_else(refuse)?);
        }
        Ok(self)
    }
}

impl Default for Config {
    fn default() -> Config {
        let (builtins, severities, points, credit, students) = Default::default();
        let blank = Config { builtins, severities, points, credit, students };
        blank.changed_by(&Source::library(Config::DEFAULT_TEXT)).expect("the default settings are valid")
    }
}

fn builtin(source: &Rc<Source>, name: &Spanned<String>) -> Result<String, Diagnostic> {
    let text = name.get_ref().trim();
    if text.is_empty() || text.contains(|character: char| character.is_whitespace() || character == ',') {
        return Err(Span::new(source, name.span()).diagnostic("expected one name in each string"));
    }
    Ok(text.into())
}

/// The choice that a key names.
fn named<T: ToString>(
    source: &Rc<Source>,
    key: &Spanned<String>,
    choices: impl Iterator<Item = T>,
) -> Result<T, Diagnostic> {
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
    Err(Span::new(source, key.span()).diagnostic(format!("unknown key `{}`", key.get_ref())).with_note(hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Config, Diagnostic> {
        Config::read(&Source::typed("course.toml", 1, text.into()))
    }

    #[test]
    fn the_printed_settings_change_nothing_and_come_to_100_points() {
        assert_eq!(read(Config::DEFAULT_TEXT), Ok(Config::default()));
        assert_eq!(Config::default().items().map(|(_, points)| points).sum::<f64>(), 100.0);
    }

    #[test]
    fn an_instructors_own_list_is_enforced_unless_they_say_otherwise() {
        let severity = |text| read(text).unwrap().severity(Rule::Builtins);
        assert_eq!(severity(""), Some(Severity::Warning));
        assert_eq!(severity("builtins = ['car']"), Some(Severity::Error));
        assert_eq!(severity("builtins = ['car']\nrules.builtins = 'warning'"), Some(Severity::Warning));
        assert_eq!(severity("[rules]\nbuiltins = 'off'"), None);
    }

    #[test]
    fn the_first_releases_file_keeps_its_list_and_all_else_is_the_default() {
        let first = read(include_str!("../../tests/released/a4a4659/course.toml")).unwrap();
        assert!(!first.allows("cadr") && Config::default().allows("cadr"));
        assert_eq!(Config { builtins: Config::default().builtins, ..first }, Config::default());
    }

    #[test]
    fn mistakes_are_refused_with_their_line() {
        for (text, words) in [
            ("\n[rule]", "unknown field `rule`"),
            ("\ncredit = 'half'", "expected `whole` or `partial`"),
            ("[points]\nwinp = 1", "did you mean `WinP`?"),
            ("[rules]\ngoto = 'off'", "the keys here are prefix, variables"),
            ("[rules]\nset = false", r#"expected "error", "warning" or "off""#),
            ("[points]\nWinP = -1", "a number from 0"),
            ("[points]\nWinP = nan", "a number from 0"),
            ("[points]\nWinP = '3'", "a number from 0"),
            ("\nbuiltins = ['car cdr']", "one name in each string"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.to_string().contains(words) && error.line() == Some(2), "{text}: {error}");
        }
    }
}
