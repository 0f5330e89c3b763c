//! A tournament for a terminal. The text has colours, for the writer to strip if they are not wanted.

use anstyle::Style;

use super::forfeits::Forfeits;
use super::match_::conclusion;
use super::results::{FIGURES, Played, Results, figures, one_line};
use super::table::table;
use crate::syntax::Diagnostic;
use crate::terminal::{counted, filled, printable};
use crate::tournament::{Competitor, PLAYOFF_RULE, Playoff, Record, Seeded, TIE_BREAK, Tie, Tournament};

const HEADING: Style = Style::new().bold();
const WIDTH: usize = 100;

/// Who would play and who would not.
pub fn field(tournament: &Tournament) -> String {
    let competitors = &tournament.field.competitors;
    let games = counted(tournament.game_count(), "game");
    let row = |competitor: &Competitor| {
        let mut row = vec![competitor.name.clone()];
        if let Some(program) = competitor.program() {
            row.push(if program.prefix.is_empty() { "(none)".into() } else { program.prefix.clone() });
            row.push(program.entrant.path.display().to_string());
        }
        row
    };
    let entrants = table(&["Entrant", "Prefix", "File"], competitors.iter().map(row), 0..3);
    let warnings = competitors.iter().filter_map(|competitor| Some((&*competitor.name, competitor.warning()?.clone())));
    joined([
        format!("{HEADING}Entrants{HEADING:#}: {}, who would play {games}\n{entrants}", competitors.len()),
        remarks("Warnings: likely to forfeit", warnings),
        slips(tournament),
        excluded(tournament),
    ])
}

pub fn results(tournament: &Tournament) -> String {
    let results = Results::of(tournament);
    let mut sections = Vec::new();
    if tournament.title != Tournament::default_title(tournament.settings.game) {
        sections.push(heading(&tournament.title));
    }
    if results.standings.len() == 2 {
        sections.extend([games(tournament), standings(&results)]);
    } else if tournament.is_large() {
        sections.push(standings(&results));
    } else {
        sections.extend([standings(&results), crosstable(&results)]);
    }
    if let Some(drawn) = &tournament.playoff {
        sections.push(playoff(tournament, drawn));
    }
    sections.extend([forfeits(&results), slips(tournament), excluded(tournament)]);
    sections.push(section("Stronger or luckier", conclusion(tournament, "--openings")));
    joined(sections)
}

/// The top of the standings, for showing while the games go on. Each row has a rank, points, games played and a name.
pub fn leaders(title: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    format!("{}\n{}", heading(title), table(&["Rank", "Points", "Played", "Entrant"], rows, 3..4))
}

fn games(tournament: &Tournament) -> String {
    let row = |record: &Record| {
        let names = tournament.names(record.players);
        let verdict = record.verdict(tournament.settings.game, names);
        vec![record.number.to_string(), names[0].into(), verdict, record.cells.len().to_string()]
    };
    let games = table(&["Game", "Started by", "Result", "Moves"], tournament.records.iter().map(row), 1..3);
    format!("{}\n{games}", heading("Games"))
}

fn standings(results: &Results) -> String {
    // Headings are broken before their last word, to keep the table narrow.
    let broken = |heading: &&str| match heading.rsplit_once(' ') {
        Some((start, last)) => format!("{start}\n{last}"),
        None => format!("\n{heading}"),
    };
    let headings: Vec<_> = ["Rank", "Entrant"].iter().chain(&FIGURES).map(broken).collect();
    let rows = results.standings.iter();
    let rows = rows.map(|row| [vec![row.rank.to_string(), results.name(row).into()], figures(row)].concat());
    let tie_break = TIE_BREAK.replacen(". ", ".\n", 1);
    format!("{}: {}\n{}\n{tie_break}", heading("Standings"), results.summary(), table(&headings, rows, 1..2))
}

fn crosstable(results: &Results) -> String {
    let points = |games: Vec<Played>| match games.iter().map(|game| game.record.half_points(game.side)).sum() {
        _ if games.is_empty() => "·".into(),
        1 => "½".into(),
        halves => format!("{}{}", halves / 2, if halves % 2 == 1 { "½" } else { "" }),
    };
    let (mut headings, mut rows) = (vec![String::new(), "Entrant".into()], Vec::new());
    for ((standing, games), number) in results.standings.iter().zip(results.crosstable()).zip(1..) {
        let mut row = vec![number.to_string(), results.name(standing).into()];
        row.extend(games.into_iter().map(points));
        rows.push(row);
        headings.push(number.to_string());
    }
    let table = table(&headings, rows.into_iter(), 1..2);
    format!("{}: each row's points against each column\n{table}", heading("Crosstable"))
}

fn playoff(tournament: &Tournament, playoff: &Playoff) -> String {
    let mut lines = vec![heading("Playoff")];
    for round in playoff.rounds() {
        lines.push(round.name);
        lines.extend(round.ties.iter().map(|tie| format!("  {}", tie_in_words(tournament, tie))));
    }
    lines.extend(filled(PLAYOFF_RULE.split(' '), 80));
    if let Some(champion) = playoff.champion() {
        lines.push(format!("{}: {}", heading("Champion"), printable(tournament.name(champion))));
    }
    lines.join("\n")
}

fn tie_in_words(tournament: &Tournament, tie: &Tie) -> String {
    let name = |side: Seeded| format!("{} (seed {})", printable(tournament.name(side.competitor)), side.seed);
    match tie.result() {
        Some((winner, loser, how)) => format!("{} beats {} {how}", name(winner), name(loser)),
        None => tie.sides.map(|side| side.map_or("the winner of an earlier tie".into(), name)).join(" is to play "),
    }
}

fn forfeits(results: &Results) -> String {
    let mut lines = Vec::new();
    for group in Forfeits::of(results) {
        lines.push(format!("{} {}. In game {}:", printable(group.name), group.what(), group.example.number));
        lines.extend(group.forfeit.diagnostic.to_string().lines().map(|line| format!("  {line}")));
        if !group.forfeit.calls.is_empty() {
            lines.push("  To get there, paste at the prompt:".into());
        }
        for calls in filled(group.forfeit.calls.iter().map(String::as_str), WIDTH) {
            lines.push(format!("    {}", printable(&calls)));
        }
    }
    section("Forfeits", lines)
}

fn slips(tournament: &Tournament) -> String {
    let of = |index| tournament.slips(index).into_iter().map(move |slip| (tournament.name(index), slip.diagnostic));
    let title = if tournament.settings.strict { "Slips, which forfeit" } else { "Slips, tolerated" };
    remarks(title, (0..tournament.field.competitors.len()).flat_map(of))
}

fn excluded(tournament: &Tournament) -> String {
    remarks("Excluded", tournament.field.excluded.iter().map(|exclusion| (&*exclusion.name, exclusion.bar.reason())))
}

fn remarks<'a>(title: &str, remarks: impl Iterator<Item = (&'a str, Diagnostic)>) -> String {
    let mut lines = Vec::new();
    for (name, diagnostic) in remarks {
        lines.push(printable(&format!("{name}: {}", one_line(&diagnostic))));
        lines.extend(diagnostic.notes.iter().map(|note| format!("  {}", printable(note))));
    }
    section(title, lines)
}

/// Lines under a heading, or nothing if there are none.
fn section(title: &str, lines: Vec<String>) -> String {
    if lines.is_empty() { String::new() } else { format!("{}\n{}", heading(title), lines.join("\n")) }
}

fn heading(title: &str) -> String {
    format!("{HEADING}{}{HEADING:#}", printable(title))
}

fn joined(sections: impl IntoIterator<Item = String>) -> String {
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}
