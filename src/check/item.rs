use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Finding, Rule, Severity};
use crate::entrant::Function;

/// Something that earns points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum GradedItem {
    Function(Function),
    Restriction(Rule),
}

impl GradedItem {
    pub fn all() -> impl Iterator<Item = GradedItem> {
        Function::ALL.map(GradedItem::Function).into_iter().chain(Rule::RESTRICTIONS.map(GradedItem::Restriction))
    }

    /// That of its column in a grade sheet.
    pub fn heading(self) -> String {
        match self {
            GradedItem::Function(function) => function.to_string(),
            GradedItem::Restriction(rule) => format!("rule_{rule}"),
        }
    }

    pub(super) fn unchecked(self, why: &str) -> Finding {
        let (rule, function) = match self {
            GradedItem::Function(function) => (Rule::Behaviour, Some(function)),
            GradedItem::Restriction(rule) => (rule, None),
        };
        Finding { function, ..Finding::new(rule, Severity::Unchecked, &format!("not checked: {why}")) }
    }

    pub fn covers(self, finding: &Finding) -> bool {
        match self {
            GradedItem::Function(function) => finding.rule == Rule::Behaviour && finding.function == Some(function),
            GradedItem::Restriction(rule) => finding.rule == rule,
        }
    }
}

impl fmt::Display for GradedItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            GradedItem::Function(function) => function.fmt(f),
            GradedItem::Restriction(rule) => rule.fmt(f),
        }
    }
}
