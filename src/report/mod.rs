//! Finished results as text, JSON, a spreadsheet and a web page.

mod bracket;
pub mod check;
pub mod colours;
mod forfeits;
mod html;
pub mod json;
pub mod replay;
pub mod spreadsheet;
pub mod story;
pub mod text;

use std::io;

use crate::syntax::Diagnostic;
use crate::terminal::printable;
use crate::tournament::{Record, Standing, Tournament, standings};

/// The names of the [`files`].
pub const FILES: [&str; 2] = ["standings.csv", "report.html"];

/// What is saved of a tournament for people.
pub fn files(tournament: &Tournament) -> io::Result<[Vec<u8>; 2]> {
    let results = Results::of(tournament);
    Ok([spreadsheet::standings(&results)?, html::page(&results)?])
}

/// A tournament with its standings.
struct Results<'a> {
    tournament: &'a Tournament,
    standings: Vec<Standing>,
}

/// A game as one of its sides saw it.
#[derive(Clone, Copy)]
struct Played<'a> {
    record: &'a Record,
    side: usize,
}

impl<'a> Results<'a> {
    fn of(tournament: &'a Tournament) -> Results<'a> {
        Results { tournament, standings: standings(tournament.field.competitors.len(), &tournament.records) }
    }

    fn name(&self, standing: &Standing) -> &'a str {
        self.tournament.name(standing.competitor)
    }

    fn names(&self, record: &Record) -> [&'a str; 2] {
        record.players.map(|player| self.tournament.name(player))
    }

    /// How a game ended, as a sentence that is safe to print.
    fn verdict(&self, record: &Record) -> String {
        printable(&record.verdict(self.tournament.settings.game, self.names(record)))
    }

    /// The games of each row against each column, both in the order of the standings.
    fn crosstable(&self) -> Vec<Vec<Vec<Played<'a>>>> {
        let mut places = vec![0; self.standings.len()];
        self.standings.iter().enumerate().for_each(|(place, standing)| places[standing.competitor] = place);
        let mut table = vec![vec![Vec::new(); places.len()]; places.len()];
        for (record, side) in self.tournament.records.iter().flat_map(|record| [(record, 0), (record, 1)]) {
            table[places[record.players[side]]][places[record.players[1 - side]]].push(Played { record, side });
        }
        table
    }

    /// What was played, in a line.
    fn summary(&self) -> String {
        let settings = &self.tournament.settings;
        let (played, all) = (self.tournament.played_count(), counted(self.tournament.game_count(), "game"));
        format!(
            "{}, {} under {}{}, seed {}",
            counted(self.standings.len(), "entrant"),
            if self.tournament.is_finished() { all } else { format!("unfinished after {played} of {all}") },
            settings.runtime,
            if settings.strict { " (strict)" } else { "" },
            settings.seed
        )
    }
}

/// The headings of [`figures`].
const FIGURES: [&str; 9] = [
    "Points",
    "Tie break",
    "Won",
    "Drawn",
    "Lost",
    "Forfeits given",
    "Forfeits received",
    "Time a move",
    "Longest move",
];

/// A competitor's row of the standings, for people.
fn figures(standing: &Standing) -> Vec<String> {
    let counts = [standing.wins, standing.draws, standing.losses, standing.forfeits, standing.forfeits_received];
    let times = [standing.tally.mean_seconds(), standing.tally.longest_seconds].map(duration);
    let points = [Some(standing.points()), standing.tie_break()];
    let points = points.map(|points| points.map_or(String::new(), |points| points.to_string()));
    points.into_iter().chain(counts.map(|count| count.to_string())).chain(times).collect()
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A diagnostic without its excerpt.
fn one_line(diagnostic: &Diagnostic) -> String {
    let message = diagnostic.message.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match &diagnostic.location {
        Some(location) => format!("{message} ({}:{})", location.file, location.line),
        None => message,
    }
}
