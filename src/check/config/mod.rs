//! The assignment as an instructor's `course.toml` has it: the game, the names, the rules, the tests and the points.

mod file;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Deserialize;

use super::course_test::CourseTest;
use super::verdict::total;
use super::{GradedItem, Rule, Severity};
use crate::board::Game;
use crate::course::{Assignment, Function, Spelling};
use crate::entrant::Limits;
use crate::submission::Choices;
use crate::syntax::{Diagnostic, Source};

/// What is `None` is left to a flag, or else to its default.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub title: Option<String>,
    pub game: Option<Game>,
    pub move_seconds: Option<f64>,
    pub memory_mb: Option<u32>,
    pub spelling: Spelling,
    /// Whether the places that cause findings are searched for. It bears on no grade.
    pub suspects: bool,
    builtins: BTreeSet<String>,
    severities: BTreeMap<Rule, Option<Severity>>,
    points: BTreeMap<GradedItem, f64>,
    tests: Vec<CourseTest>,
    credit: Credit,
    /// The functions that alone are graded, if any were named.
    only: Vec<Function>,
    pub students: Choices,
}

/// What a function with an error earns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// Nothing.
    Whole,
    /// What its errors leave, going by [`super::Finding::cost`].
    #[default]
    Partial,
}

impl Config {
    pub const DEFAULT_TEXT: &str = include_str!("default.toml");

    /// The defaults, with whatever a TOML text changes.
    pub fn read(source: &Rc<Source>) -> Result<Config, Diagnostic> {
        file::Reader(source).apply(Config::default())
    }

    /// A config's text for the class to see, with a game and a title. It has no `[students]`, and no comments, which
    /// may name some too.
    pub fn for_class(source: &Rc<Source>, game: Game, title: &str) -> Result<String, Diagnostic> {
        Config::read(source)?;
        let mut table: toml::Table = source.text().parse().unwrap_or_default();
        table.remove("students");
        table.insert("game".into(), game.to_string().into());
        table.insert("title".into(), title.into());
        Ok(table.to_string())
    }

    /// All that bears on everyone's grade. Folders keep its digest, so the same settings must always give the same.
    pub fn summary(&self) -> serde_json::Value {
        let rules: BTreeMap<_, _> =
            self.severities.iter().map(|(rule, severity)| (rule.to_string(), severity)).collect();
        let points: BTreeMap<_, _> = self.items().map(|(item, points)| (item.heading(), points)).collect();
        serde_json::json!([self.builtins, rules, points, self.credit == Credit::Partial, self.spelling, self.tests()])
    }

    /// Whether it grades as having no config does.
    pub fn is_original(&self) -> bool {
        let has_own_limits = self.move_seconds.is_some() || self.memory_mb.is_some();
        self.game() == Game::QUBIC && !has_own_limits && self.clone().only(&[]).summary() == Config::default().summary()
    }

    /// The same settings with only these functions checked and graded. With none, nothing changes.
    pub fn only(self, functions: &[Function]) -> Config {
        Config { only: functions.into(), ..self }
    }

    pub fn game(&self) -> Game {
        self.game.unwrap_or(Game::QUBIC)
    }

    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        Limits { move_seconds: self.move_seconds, memory_mb: self.memory_mb.unwrap_or(usual.memory_mb), ..usual }
    }

    pub fn assignment(&self) -> Assignment {
        // Every position is set up with these two.
        let is_needed = |function| matches!(function, Function::StartGame | Function::MarkMove);
        let is_required = |&function: &Function| is_needed(function) || self.grades(&GradedItem::Function(function));
        Assignment {
            title: self.title.clone(),
            game: self.game(),
            spelling: self.spelling.clone(),
            required: Function::ALL.into_iter().filter(is_required).collect(),
            builtins: Some(self.builtins.iter().cloned().collect()),
        }
    }

    pub fn tests(&self) -> &[CourseTest] {
        if self.only.is_empty() { &self.tests } else { &[] }
    }

    pub fn grades(&self, item: &GradedItem) -> bool {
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
    pub fn items(&self) -> impl Iterator<Item = (&GradedItem, f64)> {
        let is_graded = |&(item, points): &(&GradedItem, f64)| match item {
            GradedItem::Function(function) if !self.only.is_empty() => self.only.contains(function),
            _ if !self.only.is_empty() => false,
            GradedItem::Function(_) => points > 0.0,
            GradedItem::Restriction(rule) => self.severity(*rule).is_some(),
            GradedItem::Test(..) => true,
        };
        self.points.iter().map(|(item, &points)| (item, points)).filter(is_graded)
    }

    pub fn possible(&self) -> f64 {
        total(self.items().map(|(_, points)| points))
    }
}

impl Default for Config {
    fn default() -> Config {
        let (title, game, move_seconds, memory_mb, spelling, builtins) = Default::default();
        let (severities, points, tests, credit, only, students) = Default::default();
        let blank = Config {
            title,
            game,
            move_seconds,
            memory_mb,
            spelling,
            suspects: true,
            builtins,
            severities,
            points,
            tests,
            credit,
            only,
            students,
        };
        file::Reader(&Source::library(Config::DEFAULT_TEXT)).apply(blank).expect("the default settings are valid")
    }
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
        assert_eq!(Config::default().possible(), 100.0);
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
    fn allowing_one_more_built_in_in_the_printed_file_leaves_the_rule_a_warning() {
        let wider = read(&Config::DEFAULT_TEXT.replace(r#""list","#, r#""list", "append","#)).unwrap();
        assert!(wider.allows("append") && wider.severity(Rule::Builtins) == Some(Severity::Warning));
    }

    #[test]
    fn the_first_releases_file_keeps_its_list_and_all_else_is_the_default() {
        let first = read(include_str!("../../../tests/released/a4a4659/course.toml")).unwrap();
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
            ("\nbuiltins = ['car', 'apend']", "did you mean `append`?"),
            ("\ngame = 'chess'", "expected qubic, connect4"),
            ("\nmove_seconds = 0", "a number from 0.01"),
            ("\ntitle = ''", "one line"),
            ("[names]\nMarkMove = 'my move'", "a name without the prefix"),
            ("[names]\nMarkMove = 'winp'", "also the name of WinP"),
            ("[[tests]]\ncalls = '(XXXStartGame'\nname = 'a'\nexpect = '1'\npoints = 1", "can't be read"),
            ("[[tests]]\nexpect = '1 2'\ncalls = '1'\nname = 'a'\npoints = 1", "one datum"),
            (
                "\npoints = {StartGame=0, MarkMove=0, ShowGame=0, MakeMove=0, LegalMoveP=0, WinP=0, WillWinP=0, \
                prefix=0, variables=0, set=0, begin=0, builtins=0}",
                "nothing is worth any points",
            ),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.to_string().contains(words) && error.line() == Some(2), "{text}: {error}");
        }
    }
}
