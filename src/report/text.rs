//! Results for a terminal.

use std::io::{self, Write};

use anstyle::Style;
use comfy_table::{CellAlignment, Table, presets};

use super::forfeits::Forfeits;
use super::{FIGURES, Played, Results, counted, figures, one_line};
use crate::terminal::{filled, printable};
use crate::tournament::{TIE_BREAK, Tournament};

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
    remarks(out, tournament)
}

pub fn results(out: &mut impl Write, tournament: &Tournament) -> io::Result<()> {
    let results = Results::of(tournament);
    if results.standings.len() == 2 {
        games(out, &results)?;
    }
    standings(out, &results)?;
    if results.standings.len() > 2 {
        crosstable(out, &results)?;
    }
    forfeits(out, &results)?;
    remarks(out, tournament)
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
    // Broken before their last word, the headings fit in 80 columns.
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
    let sections: [(_, Vec<_>); 2] = [(slips_heading, slips), ("Excluded", excluded)];
    for (heading, remarks) in sections.iter().filter(|(_, remarks)| !remarks.is_empty()) {
        writeln!(out, "\n{HEADING}{heading}{HEADING:#}")?;
        for (name, diagnostic) in remarks {
            writeln!(out, "{}: {}", printable(name), printable(&one_line(diagnostic)))?;
            diagnostic.notes.iter().try_for_each(|note| writeln!(out, "  {}", printable(note)))?;
        }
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
