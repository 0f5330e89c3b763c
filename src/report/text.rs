//! Results for a terminal.

use std::io::{self, Write};

use anstyle::Style;
use comfy_table::{CellAlignment, Table, presets};

use super::forfeits::Forfeits;
use super::{FIGURES, Played, Results, counted, figures, one_line};
use crate::syntax::Diagnostic;
use crate::terminal::{filled, printable};
use crate::tournament::{PLAYOFF_RULE, Playoff, Seeded, TIE_BREAK, Tie, Tournament};

const HEADING: Style = Style::new().bold();
const WIDTH: usize = 100;

/// Who would play and who would not.
pub fn field(out: &mut impl Write, tournament: &Tournament) -> io::Result<()> {
    let competitors = &tournament.field.competitors;
    let games = counted(tournament.game_count(), "game");
    writeln!(out, "{HEADING}Entrants{HEADING:#}: {}, who would play {games}", competitors.len())?;
    let rows = competitors.iter().map(|competitor| match competitor.program() {
        Some(program) => {
            let prefix = if program.prefix.is_empty() { "(none)" } else { &program.prefix };
            [&competitor.name, prefix, &program.entrant.path.to_string_lossy()].map(printable).into()
        }
        None => vec![printable(&competitor.name)],
    });
    write_table(out, ["Entrant", "Prefix", "File"].map(String::from).into(), rows, 0..3)?;
    let warnings = competitors
        .iter()
        .filter_map(|competitor| Some((competitor.name.as_str(), competitor.program()?.warning.clone()?)));
    section(out, "Warnings: likely to forfeit", warnings.collect())?;
    remarks(out, tournament)
}

pub fn results(out: &mut impl Write, tournament: &Tournament) -> io::Result<()> {
    let results = Results::of(tournament);
    if tournament.title != Tournament::default_title(tournament.settings.game) {
        writeln!(out, "{HEADING}{}{HEADING:#}\n", printable(&tournament.title))?;
    }
    if results.standings.len() == 2 {
        games(out, &results)?;
    }
    standings(out, &results)?;
    if results.standings.len() > 2 {
        crosstable(out, &results)?;
    }
    tournament.playoff.iter().try_for_each(|drawn| playoff(out, tournament, drawn))?;
    forfeits(out, &results)?;
    remarks(out, tournament)
}

/// The top of the standings, for showing while the games go on.
pub fn leaders(out: &mut impl Write, tournament: &Tournament, count: usize) -> io::Result<()> {
    let results = Results::of(tournament);
    writeln!(out, "{HEADING}{}{HEADING:#}", printable(&tournament.title))?;
    let rows = results.standings.iter().take(count).map(|row| {
        let played = row.wins + row.draws + row.losses;
        vec![row.rank.to_string(), row.points().to_string(), played.to_string(), printable(results.name(row))]
    });
    write_table(out, ["Rank", "Points", "Played", "Entrant"].map(String::from).into(), rows, 3..4)
}

fn games(out: &mut impl Write, results: &Results) -> io::Result<()> {
    writeln!(out, "{HEADING}Games{HEADING:#}")?;
    let rows = results.tournament.records.iter().map(|record| {
        let names = results.names(record);
        vec![record.number.to_string(), printable(names[0]), results.verdict(record), record.cells.len().to_string()]
    });
    write_table(out, ["Game", "Started by", "Result", "Moves"].map(String::from).into(), rows, 1..3)?;
    writeln!(out)
}

fn standings(out: &mut impl Write, results: &Results) -> io::Result<()> {
    writeln!(out, "{HEADING}Standings{HEADING:#}: {}", results.summary())?;
    // Headings are broken before their last word, to keep the table narrow.
    let broken = |heading: &&str| heading.rsplit_once(' ').map_or(format!("\n{heading}"), |(a, b)| format!("{a}\n{b}"));
    let headings = ["Rank", "Entrant"].iter().chain(&FIGURES).map(broken).collect();
    let rows = results.standings.iter().map(|standing| {
        [standing.rank.to_string(), printable(results.name(standing))].into_iter().chain(figures(standing)).collect()
    });
    write_table(out, headings, rows, 1..2)?;
    writeln!(out, "{}", TIE_BREAK.replacen(". ", ".\n", 1))
}

fn crosstable(out: &mut impl Write, results: &Results) -> io::Result<()> {
    writeln!(out, "\n{HEADING}Crosstable{HEADING:#}: each row's points against each column")?;
    let numbers = (1..=results.standings.len()).map(|number| number.to_string());
    let points = |games: Vec<Played>| match games.iter().map(|game| game.record.half_points(game.side)).sum() {
        _ if games.is_empty() => "·".into(),
        1 => "½".into(),
        halves => format!("{}{}", halves / 2, if halves % 2 == 1 { "½" } else { "" }),
    };
    let rows = numbers.clone().zip(&results.standings).zip(results.crosstable()).map(|((number, standing), row)| {
        [number, printable(results.name(standing))].into_iter().chain(row.into_iter().map(points)).collect()
    });
    write_table(out, ["", "Entrant"].map(String::from).into_iter().chain(numbers).collect(), rows, 1..2)
}

fn playoff(out: &mut impl Write, tournament: &Tournament, playoff: &Playoff) -> io::Result<()> {
    writeln!(out, "\n{HEADING}Playoff{HEADING:#}")?;
    for round in playoff.rounds() {
        writeln!(out, "{}", round.name)?;
        round.ties.iter().try_for_each(|tie| writeln!(out, "  {}", tie_in_words(tournament, tie)))?;
    }
    filled(PLAYOFF_RULE.split(' '), 80).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    let champion = playoff.champion().map(|champion| printable(tournament.name(champion)));
    champion.map_or(Ok(()), |name| writeln!(out, "{HEADING}Champion{HEADING:#}: {name}"))
}

fn tie_in_words(tournament: &Tournament, tie: &Tie) -> String {
    let name = |side: Seeded| format!("{} (seed {})", printable(tournament.name(side.competitor)), side.seed);
    let Some((winner, decision)) = tie.winner else {
        return tie.sides.map(|side| side.map_or("the winner of an earlier tie".into(), name)).join(" is to play ");
    };
    let loser = tie.sides.into_iter().flatten().find(|&side| side != winner).unwrap_or(winner);
    format!("{} beats {} {}–{} {}", name(winner), name(loser), tie.points(winner), tie.points(loser), decision.phrase())
}

fn forfeits(out: &mut impl Write, results: &Results) -> io::Result<()> {
    let groups = Forfeits::of(results);
    if !groups.is_empty() {
        writeln!(out, "\n{HEADING}Forfeits{HEADING:#}")?;
    }
    for group in groups {
        writeln!(out, "{} {}. In game {}:", printable(group.name), group.what(), group.example.number)?;
        group.forfeit.diagnostic.to_string().lines().try_for_each(|line| writeln!(out, "  {line}"))?;
        if !group.forfeit.calls.is_empty() {
            writeln!(out, "  To get there, paste at the prompt:")?;
        }
        filled(group.forfeit.calls.iter().map(String::as_str), WIDTH)
            .iter()
            .try_for_each(|line| writeln!(out, "    {}", printable(line)))?;
    }
    Ok(())
}

/// Slips and exclusions.
fn remarks(out: &mut impl Write, tournament: &Tournament) -> io::Result<()> {
    let slips_of =
        |index| tournament.slips(index).into_iter().map(move |slip| (tournament.name(index), slip.diagnostic));
    let slips = (0..tournament.field.competitors.len()).flat_map(slips_of).collect();
    let excluded = tournament.field.excluded.iter().map(|file| (file.name.as_str(), file.reason.clone())).collect();
    let slips_heading = if tournament.settings.strict { "Slips, which forfeit" } else { "Slips, tolerated" };
    section(out, slips_heading, slips)?;
    section(out, "Excluded", excluded)
}

/// Remarks on entrants under a heading, if there are any.
fn section(out: &mut impl Write, heading: &str, remarks: Vec<(&str, Diagnostic)>) -> io::Result<()> {
    if !remarks.is_empty() {
        writeln!(out, "\n{HEADING}{heading}{HEADING:#}")?;
    }
    for (name, diagnostic) in remarks {
        writeln!(out, "{}: {}", printable(name), printable(&one_line(&diagnostic)))?;
        diagnostic.notes.iter().try_for_each(|note| writeln!(out, "  {}", printable(note)))?;
    }
    Ok(())
}

/// The columns in `words` are set flush left, and the others flush right.
fn write_table(
    out: &mut impl Write,
    headings: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
    words: std::ops::Range<usize>,
) -> io::Result<()> {
    let mut table = Table::new();
    let gap = if headings.len() > 12 { 1 } else { 2 };
    table.load_style(presets::NOTHING).set_header(headings).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, gap));
        column.set_cell_alignment(if words.contains(&index) { CellAlignment::Left } else { CellAlignment::Right });
    }
    writeln!(out, "{}", table.trim_fmt())
}
