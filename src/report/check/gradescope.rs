use std::time::Duration;

use serde_json::{Value, json};

use super::text;
use crate::check::{Finding, Grade, Status, Verdict};
use crate::terminal::without_colours;

/// The results of one submission.
pub fn results(verdict: &Verdict, elapsed: Duration) -> Value {
    if let Some(why) = &verdict.our_failure {
        return of_our_failure(why, elapsed);
    }
    let loading = explained(verdict, Finding::is_about_loading);
    let tests = verdict.grades.iter().enumerate().map(|(index, grade)| test(verdict, index, grade));
    let heading = [vec![format!("Checked {}.", verdict.file)], verdict.remarks()].concat().join("\n");
    let score = if verdict.sample.is_some() { 0.0 } else { verdict.score() };
    document(score, format!("{heading}\n\n{loading}").trim_end(), tests.collect(), elapsed)
}

/// Gradescope takes no results without a score, so these have 0, and say that it is no grade.
pub fn of_our_failure(why: &str, elapsed: Duration) -> Value {
    let output = format!(
        "The autograder could not check this submission. This is not your program's fault, and the 0 is not a grade. \
         Please show your instructor this message.\n\n{why}"
    );
    document(0.0, &output, Vec::new(), elapsed)
}

fn document(score: f64, output: &str, tests: Vec<Value>, elapsed: Duration) -> Value {
    json!({
        "score": score,
        "execution_time": elapsed.as_secs(),
        "output": output,
        "output_format": "text",
        "visibility": "visible",
        "tests": tests,
    })
}

fn test(verdict: &Verdict, index: usize, grade: &Grade) -> Value {
    let earned = if verdict.sample.is_some() { 0.0 } else { grade.earned };
    let remark = match grade.status {
        _ if verdict.sample.is_some() || verdict.awaits(&grade.item) => " (these points await the instructor)",
        Status::Unchecked => " (not checked)",
        _ => "",
    };
    let mut output = explained(verdict, |finding| grade.item.covers(finding));
    if grade.status == Status::Passed && grade.earned < grade.possible {
        output += &format!("\n{}", verdict.remarks().join("\n"));
    }
    json!({
        "name": verdict.name_of(&grade.item) + remark,
        "number": (index + 1).to_string(),
        "score": earned,
        "max_score": grade.possible,
        "status": if grade.status == Status::Passed && earned == grade.possible { "passed" } else { "failed" },
        "output": output.trim(),
        "output_format": "text",
        "visibility": "visible",
    })
}

fn explained(verdict: &Verdict, wanted: impl Fn(&Finding) -> bool) -> String {
    without_colours(&text::explanation(verdict.findings.iter().filter(|finding| wanted(finding))))
}
