//! One page that needs no other file.

use std::io;

use askama::Template;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::bracket::{Bracket, Link};
use super::colours::{Run, runs};
use super::forfeits::Forfeits;
use super::replay::{Layout, Replay};
use super::results::{FIGURES, Results, figures, one_line};
use crate::terminal::printable;
use crate::tournament::{PLAYOFF_RULE, TIE_BREAK, Tournament};

const STYLE: &str = concat!(
    include_str!("page/base.css"),
    include_str!("page/board.css"),
    include_str!("page/replay.css"),
    include_str!("page/report.css"),
    include_str!("page/presenter.css"),
);

/// The report holds these as one module, each after those that it imports.
const MODULES: [&str; 7] = [
    include_str!("page/dom.js"),
    include_str!("page/projection.js"),
    include_str!("page/board.js"),
    include_str!("page/story.js"),
    include_str!("page/replay.js"),
    include_str!("page/presenter.js"),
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
    bracket: Option<Bracket>,
    playoff_rule: &'a str,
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

struct Exhibit {
    name: String,
    prefix: String,
    greeting: Vec<Run>,
    board: Vec<Run>,
    /// The board's size in characters, by which it is scaled to fit.
    lines: usize,
    columns: usize,
}

pub fn page(tournament: &Tournament) -> io::Result<String> {
    let results = &Results::of(tournament);
    let remark = |name, diagnostic| (printable(name), printable(&one_line(&diagnostic)));
    let slips_of =
        |index| tournament.slips(index).into_iter().map(move |slip| remark(tournament.name(index), slip.diagnostic));
    let page = Page {
        title: printable(&tournament.title),
        summary: results.summary(),
        headings: FIGURES,
        tie_break: TIE_BREAK,
        rows: rows(results),
        bracket: Bracket::of(tournament),
        playoff_rule: PLAYOFF_RULE,
        forfeits: Forfeits::of(results),
        slips: (0..results.standings.len()).flat_map(slips_of).collect(),
        excluded: tournament.field.excluded.iter().map(|file| remark(&file.name, file.bar.reason())).collect(),
        exhibits: exhibits(results),
        games: series(tournament).to_string().replace('<', "\\u003c"),
        style: STYLE,
        script: MODULES.map(without_imports).concat(),
    };
    page.render().map_err(io::Error::other)
}

/// The imports stand together at the top of a module, and one may take several lines.
fn without_imports(module: &str) -> &str {
    module.rsplit_once(".js\";\n").map_or(module, |(_, rest)| rest)
}

fn rows(results: &Results) -> Vec<Row> {
    let rows = results.standings.iter().zip(results.crosstable()).map(|(standing, cells)| Row {
        rank: standing.rank,
        name: printable(results.name(standing)),
        figures: figures(standing),
        links: cells.into_iter().map(|games| games.into_iter().map(Link::of).collect()).collect(),
    });
    rows.collect()
}

/// In the order of entry, which favours nobody in the vote.
fn exhibits(results: &Results) -> Vec<Exhibit> {
    let exhibits = results.tournament.field.competitors.iter().filter_map(|competitor| {
        let showcase = competitor.showcase()?;
        let board = runs(&showcase.board);
        let text = String::from_iter(board.iter().map(|run| run.text.as_str()));
        Some(Exhibit {
            name: printable(&competitor.name),
            prefix: competitor.program().map(|program| printable(&program.prefix)).unwrap_or_default(),
            greeting: runs(&showcase.greeting),
            board,
            lines: text.lines().count().max(1),
            columns: text.lines().map(width).fold(1, usize::max),
        })
    });
    exhibits.collect()
}

/// The columns that a line takes, with a tab stop at every eighth.
fn width(line: &str) -> usize {
    line.split('\t').map(UnicodeWidthStr::width).reduce(|before, next| before / 8 * 8 + 8 + next).unwrap_or(0)
}

/// The `Series` of replay.js, with each game's number.
fn series(tournament: &Tournament) -> Value {
    let games: Vec<_> = tournament.all_records().map(|record| Replay::of(tournament, record)).collect();
    let numbers: Vec<_> = tournament.all_records().map(|record| record.number).collect();
    json!({"layout": Layout::of(tournament.settings.game), "games": games, "numbers": numbers})
}
