use serde_json::{Value, json};

use crate::check::{Finding, Graded};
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
    for_terminal(&format!("{entry:#}"))
}

fn finding(finding: &Finding) -> Value {
    let mut entry = json!({
        "rule": finding.rule.to_string(),
        "severity": finding.severity.to_string(),
        "function": finding.function.map(|function| function.to_string()),
        "line": finding.line,
        "message": finding.message(),
    });
    if let Some(helper) = &finding.helper {
        entry["helper"] = json!(helper);
    }
    if let Some(test) = &finding.test {
        entry["test"] = json!(test);
    }
    entry
}
