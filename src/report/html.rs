//! One page that needs no other file.

use std::io;

use askama::Template;
use serde_json::{Value, json};

use super::colours::{Run, runs};
use super::forfeits::Forfeits;
use super::json::inert;
use super::replay::{Layout, Replay};
use super::{FIGURES, Played, Results, figures, one_line};
use crate::terminal::printable;
use crate::tournament::{TIE_BREAK, Tournament};

const STYLE: &str =
    concat!(include_str!("page/base.css"), include_str!("page/board.css"), include_str!("page/report.css"));

/// The report holds these as one module, each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("page/dom.js"),
    include_str!("page/projection.js"),
    include_str!("page/board.js"),
    include_str!("page/replay.js"),
    include_str!("page/report.js"),
];

#[derive(Template)]
#[template(path = "report.html", config = "src/report/askama.toml")]
struct Page<'a> {
    title: String,
    summary: String,
    headings: [&'a str; 9],
    tie_break: &'a str,
    rows: Vec<Row>,
    forfeits: Vec<Forfeits<'a>>,
    slips: Vec<(String, String)>,
    excluded: Vec<(String, String)>,
    exhibits: Vec<Exhibit>,
    /// JSON that cannot end the element that holds it.
    games: String,
    style: &'a str,
    script: String,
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
        title: printable(&tournament.title),
        summary: results.summary(),
        headings: FIGURES,
        tie_break: TIE_BREAK,
        rows: rows(results),
        forfeits: Forfeits::of(results),
        slips: (0..results.standings.len()).flat_map(slips_of).collect(),
        excluded: tournament.field.excluded.iter().map(|file| remark(&file.name, file.reason.clone())).collect(),
        exhibits: exhibits(results),
        games: inert(&series(tournament), |character| character == '<')?,
        style: STYLE,
        script: MODULES.concat().split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect(),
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
        let showcase = competitor.showcase()?;
        Some(Exhibit {
            name: printable(&competitor.name),
            greeting: runs(&showcase.greeting),
            board: runs(&showcase.board),
        })
    });
    exhibits.collect()
}

/// The `Series` of replay.js.
fn series(tournament: &Tournament) -> Value {
    let games = Vec::from_iter(tournament.records.iter().map(|record| Replay::of(tournament, record)));
    json!({"layout": Layout::of(tournament.settings.game), "games": games})
}
