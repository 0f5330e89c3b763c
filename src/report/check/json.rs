use serde_json::{Value, json};

use super::Graded;
use crate::check::Finding;
use crate::submission::Student;

pub fn entry(graded: &Graded) -> Value {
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
    entry
}

pub fn student(student: Option<&Student>) -> Value {
    student.map_or(Value::Null, |Student { name, id, late, .. }| json!({"name": name, "id": id, "late": late}))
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
    entry
}
