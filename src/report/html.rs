//! One page that needs no other file.

use std::io;

use askama::Template;
use serde_json::{Value, json};

use super::colours::{Run, runs};
use super::forfeits::Forfeits;
use super::json::inert;
use super::{FIGURES, Played, Results, figures, one_line};
use crate::board::Outcome;
use crate::terminal::printable;
use crate::tournament::{Record, TIE_BREAK};

#[derive(Template)]
#[template(path = "report.html", config = "src/report/askama.toml")]
struct Page<'a> {
    title: String,
    summary: String,
    headings: [&'a str; 8],
    tie_break: &'a str,
    rows: Vec<Row>,
    forfeits: Vec<Forfeits<'a>>,
    slips: Vec<(String, String)>,
    excluded: Vec<(String, String)>,
    exhibits: Vec<Exhibit>,
    /// JSON that cannot end the element that holds it.
    games: String,
    style: &'a str,
    scripts: [&'a str; 2],
}

struct Row {
    rank: usize,
    name: String,
    figures: Vec<String>,
    /// The games against each column.
    links: Vec<Vec<Link>>,
}

struct Link {
    number: usize,
    score: &'static str,
    class: String,
}

struct Exhibit {
    name: String,
    greeting: Vec<Run>,
    board: Vec<Run>,
}

pub fn page(results: &Results) -> io::Result<Vec<u8>> {
    let tournament = results.tournament;
    let remark = |name, diagnostic| (printable(name), printable(&one_line(&diagnostic)));
    let slips_of =
        |index| tournament.slips(index).into_iter().map(move |slip| remark(tournament.name(index), slip.diagnostic));
    let page = Page {
        title: format!("{} tournament", tournament.settings.game.title()),
        summary: results.summary(),
        headings: FIGURES,
        tie_break: TIE_BREAK,
        rows: rows(results),
        forfeits: Forfeits::of(results),
        slips: (0..results.standings.len()).flat_map(slips_of).collect(),
        excluded: tournament.field.excluded.iter().map(|file| remark(&file.name, file.reason.clone())).collect(),
        exhibits: exhibits(results),
        games: inert(&replays(results), |character| character == '<')?,
        style: include_str!("page/style.css"),
        scripts: [include_str!("page/board.js"), include_str!("page/replay.js")],
    };
    Ok(page.render().map_err(io::Error::other)?.into_bytes())
}

fn rows(results: &Results) -> Vec<Row> {
    let link = |Played { record, side }| {
        let (score, result) = [("0", "lost"), ("½", "drawn"), ("1", "won")][record.half_points(side)];
        Link {
            number: record.number,
            score,
            class: format!("{result}{}", record.forfeit.as_ref().map_or("", |_| " forfeit")),
        }
    };
    let rows = results.standings.iter().zip(results.crosstable()).map(|(standing, cells)| Row {
        rank: standing.rank,
        name: printable(results.name(standing)),
        figures: figures(standing),
        links: cells.into_iter().map(|games| games.into_iter().map(link).collect()).collect(),
    });
    rows.collect()
}

/// In the order of entry, which favours nobody in the vote.
fn exhibits(results: &Results) -> Vec<Exhibit> {
    let exhibits = results.tournament.field.competitors.iter().filter_map(|competitor| {
        let showcase = competitor.program()?.showcase.as_ref()?;
        Some(Exhibit {
            name: printable(&competitor.name),
            greeting: runs(&showcase.greeting),
            board: runs(&showcase.board),
        })
    });
    exhibits.collect()
}

/// The `Replays` of replay.js.
fn replays(results: &Results) -> Value {
    let game = results.tournament.settings.game;
    json!({
        "shape": {"rows": game.rows(), "columns": game.columns(), "planes": game.planes()},
        "games": Value::from_iter(results.tournament.records.iter().map(|record| replay(results, record))),
    })
}

fn replay(results: &Results, record: &Record) -> Value {
    let line = match record.board(results.tournament.settings.game).and_then(|board| board.outcome()) {
        Some(Outcome::Win { line, .. }) => line.iter().map(|cell| cell.number()).collect(),
        _ => Vec::new(),
    };
    let fault = record
        .forfeit
        .as_ref()
        .map(|forfeit| format!("{}\n{}", forfeit.diagnostic, printable(&forfeit.calls.join(" "))));
    json!({
        "names": results.names(record).map(printable),
        "cells": record.cells,
        "line": line,
        "verdict": results.verdict(record),
        "fault": fault,
        "thrown": record.thrown_away,
    })
}
