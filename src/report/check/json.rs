use serde_json::{Value, json};

use crate::check::{Finding, Verdict};

pub fn document(verdicts: &[Verdict]) -> Value {
    verdicts.iter().map(verdict).collect()
}

pub fn verdict(verdict: &Verdict) -> Value {
    json!({
        "file": verdict.file,
        "prefix": verdict.prefix,
        "score": verdict.score(),
        "findings": Value::from_iter(verdict.findings.iter().map(finding)),
    })
}

fn finding(finding: &Finding) -> Value {
    json!({
        "rule": finding.rule.to_string(),
        "severity": finding.severity.to_string(),
        "function": finding.function.map(|function| function.to_string()),
        "line": finding.line,
        "message": finding.message(),
    })
}
