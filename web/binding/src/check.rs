//! `qubic check` with its default flags, and its verdict in sections for the page to show.

use qubic::entrant::{Launcher, Limits};
use qubic::internals::Game;
use qubic::internals::check::{CHECK_SECONDS, Checker, Config, Detail, Finding, Severity, Suite, Verdict};
use qubic::internals::syntax::Source;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Answer, News, Program, Refusal, numbers};

#[derive(Deserialize)]
pub struct Order {
    game: Game,
    config: String,
    program: Program,
    seed: u64,
}

pub fn config(text: String) -> Answer<Config> {
    Config::read(&Source::typed("course.toml", 1, text)).map_err(Refusal)
}

pub fn checker(game: Game, config_text: String, seed: u64) -> Answer<Checker> {
    Ok(Checker {
        launcher: Launcher::in_process(Limits::default()),
        suite: Suite::new(game, seed),
        config: config(config_text)?,
        markers: None,
        check_seconds: CHECK_SECONDS,
    })
}

impl Order {
    pub fn run(self, news: &News) -> Answer {
        let checker = checker(self.game, self.config, self.seed)?;
        let verdict =
            checker.check(&self.program.submission(), |so_far| news.tell(grades(&so_far, &checker.config)))?;
        Ok(grades(&verdict, &checker.config))
    }
}

/// A section for each item that is graded, after one for any findings that belong to none.
fn grades(verdict: &Verdict, config: &Config) -> Value {
    let is_graded = |finding: &Finding| config.items().any(|(item, _)| item.covers(finding));
    let others = Vec::from_iter(verdict.findings.iter().filter(|finding| !is_graded(finding)));
    let has_error = others.iter().any(|finding| finding.severity == Severity::Error);
    let loading = (!others.is_empty()).then(|| {
        json!({
            "name": "the file",
            "status": if has_error { "failed" } else { "passed" },
            "points": null,
            "findings": Value::from_iter(others.into_iter().map(finding)),
        })
    });
    let graded = config.items().map(|(item, possible)| {
        let grade = verdict.grades.iter().find(|grade| grade.item == item);
        json!({
            "name": item.to_string(),
            "status": grade.map_or("pending".into(), |grade| format!("{:?}", grade.status).to_lowercase()),
            "points": [grade.map_or(0.0, |grade| grade.earned()), possible],
            "findings": Value::from_iter(verdict.findings.iter().filter(|found| item.covers(found)).map(finding)),
        })
    });
    json!({
        "score": verdict.score(),
        "possible": config.items().map(|(_, possible)| possible).sum::<f64>(),
        "sections": Value::from_iter(loading.into_iter().chain(graded)),
    })
}

fn finding(finding: &Finding) -> Value {
    let examples = finding.details.iter().flat_map(|detail| match detail {
        Detail::Text(_) => Vec::new(),
        Detail::Example(example) => vec![(&example.calls, &example.position)],
        Detail::Lookalikes(lookalikes) => lookalikes.games.iter().map(|(calls, board)| (calls, board)).collect(),
    });
    let (calls, boards): (Vec<_>, Vec<_>) = examples.map(|(calls, board)| (calls.to_string(), board)).unzip();
    json!({
        "severity": finding.severity.to_string(),
        "helper": finding.helper,
        "line": finding.line,
        "summary": finding.summary,
        "details": Vec::from_iter(finding.details.iter().map(Detail::to_string)),
        "calls": calls.join("\n"),
        "cells": boards.first().map(|board| numbers(board.moves())),
    })
}
