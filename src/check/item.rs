use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Finding, Rule, Severity};
use crate::entrant::Function;

/// Something that earns points.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum GradedItem {
    Function(Function),
    Restriction(Rule),
    /// One of the instructor's, by its place among them and its name.
    Test(usize, String),
}

impl GradedItem {
    pub fn all() -> impl Iterator<Item = GradedItem> {
        Function::ALL.map(GradedItem::Function).into_iter().chain(Rule::RESTRICTIONS.map(GradedItem::Restriction))
    }

    /// That of its column in a grade sheet.
    pub fn heading(&self) -> String {
        match self {
            GradedItem::Function(function) => function.to_string(),
            GradedItem::Restriction(rule) => format!("rule_{rule}"),
            GradedItem::Test(_, name) => format!("test_{name}"),
        }
    }

    pub(super) fn unchecked(&self, why: &str) -> Finding {
        let (rule, function, test) = match self {
            GradedItem::Function(function) => (Rule::Behaviour, Some(*function), None),
            GradedItem::Restriction(rule) => (*rule, None, None),
            GradedItem::Test(_, name) => (Rule::Test, None, Some(name.clone())),
        };
        Finding { function, test, ..Finding::new(rule, Severity::Unchecked, &format!("not checked: {why}")) }
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        match self {
            GradedItem::Function(function) => finding.rule == Rule::Behaviour && finding.function == Some(*function),
            GradedItem::Restriction(rule) => finding.rule == *rule,
            GradedItem::Test(_, name) => finding.test.as_ref() == Some(name),
        }
    }
}

impl fmt::Display for GradedItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            GradedItem::Function(function) => function.fmt(f),
            GradedItem::Restriction(rule) => rule.fmt(f),
            GradedItem::Test(_, name) => write!(f, "\"{name}\""),
        }
    }
}
