//! One page that needs no other file.

use std::io;

use askama::Template;
use indexmap::IndexSet;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::bracket::{Bracket, Link};
use super::colours::{Run, runs};
use super::forfeits::Forfeits;
use super::replay::{ForfeitView, Layout, Replay, winning_line};
use super::results::{FIGURES, Results, figures, one_line};
use crate::submission::digest;
use crate::terminal::printable;
use crate::tournament::{PLAYOFF_RULE, Record, TIE_BREAK, Tournament};

const STYLE: &str = concat!(
    include_str!("page/base.css"),
    include_str!("page/board.css"),
    include_str!("page/replay.css"),
    include_str!("page/report.css"),
    include_str!("page/presenter.css"),
);

/// The report holds these as one module, each after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("page/dom.js"),
    include_str!("page/projection.js"),
    include_str!("page/board.js"),
    include_str!("page/story.js"),
    include_str!("page/replay.js"),
    include_str!("page/slides.js"),
    include_str!("page/presenter.js"),
    include_str!("page/games.js"),
    include_str!("page/report.js"),
];

#[derive(Template)]
#[template(path = "report.html", config = "src/report/askama.toml")]
struct Page<'a> {
    title: String,
    summary: String,
    is_finished: bool,
    is_large: bool,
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
    greeting: Vec<Run>,
    board: Vec<Run>,
    /// The board's size in characters, by which it is scaled to fit.
    lines: usize,
    columns: usize,
}

/// It shows whatever the tournament holds, so give it one that is meant for the class.
pub fn page(tournament: &Tournament) -> io::Result<String> {
    let results = &Results::of(tournament);
    let remark = |name, diagnostic| (printable(name), printable(&one_line(&diagnostic)));
    let slips_of =
        |index| tournament.slips(index).into_iter().map(move |slip| remark(tournament.name(index), slip.diagnostic));
    let forfeits = Forfeits::of(results);
    // The class is not told who was disqualified.
    let cannot_play = tournament.field.excluded.iter().filter(|file| !file.is_disqualified());
    let page = Page {
        title: printable(&tournament.title),
        summary: results.summary(),
        is_finished: tournament.is_finished(),
        is_large: tournament.is_large(),
        headings: FIGURES,
        tie_break: TIE_BREAK,
        rows: rows(results),
        bracket: Bracket::of(tournament),
        playoff_rule: PLAYOFF_RULE,
        slips: (0..results.standings.len()).flat_map(slips_of).collect(),
        excluded: cannot_play.map(|file| remark(&file.name, file.bar.reason())).collect(),
        exhibits: exhibits(results),
        games: series(tournament, &forfeits)?.replace('<', "\\u003c"),
        forfeits,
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
    let mut crosstable = if results.tournament.is_large() { Vec::new() } else { results.crosstable() }.into_iter();
    let rows = results.standings.iter().map(|standing| Row {
        rank: standing.rank,
        name: printable(results.name(standing)),
        figures: figures(standing),
        links: crosstable
            .next()
            .unwrap_or_default()
            .into_iter()
            .map(|games| games.into_iter().map(Link::of).collect())
            .collect(),
    });
    rows.collect()
}

/// In the order of their texts' digests, since that of entry would be a clue to their authors.
fn exhibits(results: &Results) -> Vec<Exhibit> {
    let mut competitors: Vec<_> = results.tournament.field.competitors.iter().collect();
    competitors.sort_by_cached_key(|competitor| competitor.showcase().map(|own| digest([&own.board, &own.greeting])));
    let exhibits = competitors.into_iter().filter_map(|competitor| {
        let showcase = competitor.showcase()?;
        let board = runs(&showcase.board);
        let text = String::from_iter(board.iter().map(|run| run.text.as_str()));
        Some(Exhibit {
            name: printable(&competitor.name),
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

/// The `Stored` of games.js.
#[derive(Serialize)]
struct Games<'a> {
    layout: Layout,
    told: Vec<(usize, Replay)>,
    brief: Vec<BriefGame<'a>>,
    names: Vec<String>,
    verdicts: Vec<String>,
}

/// A game's number, its players, the first one's half points, its verdict by index, its cells and its winning line.
type BriefGame<'a> = (usize, [usize; 2], usize, usize, &'a [usize], Vec<usize>);

/// Of a large round robin, only the games that stand for their kind of forfeit are told in full.
fn series(tournament: &Tournament, forfeits: &[Forfeits]) -> io::Result<String> {
    let game = tournament.settings.game;
    let names = tournament.field.competitors.iter().map(|competitor| printable(&competitor.name)).collect();
    let (mut told, mut brief, mut verdicts) = (Vec::new(), Vec::new(), IndexSet::new());
    let examples: IndexSet<usize> = forfeits.iter().map(|group| group.example.number).collect();
    for (index, record @ Record { number, players, cells, .. }) in tournament.all_records().enumerate() {
        let is_brief = tournament.is_large() && index < tournament.records.len();
        if is_brief {
            let (verdict, _) = verdicts.insert_full(record.verdict(game, ["X", "O"]));
            let line = record.board(game).as_ref().map(winning_line).unwrap_or_default();
            brief.push((*number, *players, record.half_points(0), verdict, &cells[..], line));
        }
        if !is_brief || examples.contains(number) {
            told.push((*number, Replay::of(tournament, record)));
        }
    }
    let verdicts = verdicts.into_iter().collect();
    Ok(serde_json::to_string(&Games { layout: Layout::of(game), told, brief, names, verdicts })?)
}
