use serde_json::{Value, json};

use crate::check::{Finding, Graded, Suspect};
use crate::report::json::{for_terminal, student};

/// One element of the list, over several lines.
pub fn entry(graded: &Graded) -> String {
    let verdict = &graded.verdict;
    let mut entry = json!({
        "file": verdict.file,
        "prefix": verdict.prefix,
        "score": graded.score(),
        "findings": Value::from_iter(verdict.findings.iter().map(finding)),
        "student": student(graded.student.as_ref()),
    });
    if let Some(why) = &verdict.our_failure {
        entry["failure"] = json!(why);
    }
    if let Some(doubt) = verdict.doubt() {
        entry["doubt"] = json!(doubt);
    }
    if let Some(near) = &verdict.near_score {
        entry["near_score"] = json!(near);
    }
    for_terminal(&format!("{entry:#}"))
}

fn finding(finding: &Finding) -> Value {
    let mut entry = json!({
        "rule": finding.rule.to_string(),
        "severity": finding.severity.to_string(),
        "function": finding.function.map(|function| function.to_string()),
        "line": finding.line,
        "message": finding.message(),
        "suspects": Value::from_iter(finding.suspects.iter().map(suspect)),
    });
    if let Some(helper) = &finding.helper {
        entry["helper"] = json!(helper);
    }
    if let Some(test) = &finding.test {
        entry["test"] = json!(test);
    }
    entry
}

fn suspect(Suspect { location, helper, function, has_mending_edit }: &Suspect) -> Value {
    let mut entry = json!({"line": location.line, "column": location.column, "function": function});
    if let Some(helper) = helper {
        entry["helper"] = json!(helper);
    }
    if !has_mending_edit {
        entry["only_reached"] = json!(true);
    }
    entry
}
