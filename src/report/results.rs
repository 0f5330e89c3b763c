//! What the renderings of a tournament share.

use crate::syntax::Diagnostic;
use crate::terminal::counted;
use crate::tournament::{Record, Standing, Tournament};

/// A tournament with its standings.
pub struct Results<'a> {
    pub tournament: &'a Tournament,
    pub standings: Vec<Standing>,
}

/// A game as one of its sides saw it.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    pub record: &'a Record,
    pub side: usize,
}

impl<'a> Results<'a> {
    pub fn of(tournament: &'a Tournament) -> Results<'a> {
        Results { tournament, standings: tournament.standings() }
    }

    pub fn name(&self, standing: &Standing) -> &'a str {
        self.tournament.name(standing.competitor)
    }

    /// The games of each row against each column, both in the order of the standings.
    pub fn crosstable(&self) -> Vec<Vec<Vec<Played<'a>>>> {
        let mut places = vec![0; self.standings.len()];
        for (place, standing) in self.standings.iter().enumerate() {
            places[standing.competitor] = place;
        }
        let mut table = vec![vec![Vec::new(); places.len()]; places.len()];
        for (record, side) in self.tournament.records.iter().flat_map(|record| [(record, 0), (record, 1)]) {
            table[places[record.players[side]]][places[record.players[1 - side]]].push(Played { record, side });
        }
        table
    }

    /// What was played, in a line.
    pub fn summary(&self) -> String {
        let settings = &self.tournament.settings;
        let (played, all) = (self.tournament.played_count(), counted(self.tournament.game_count(), "game"));
        let openings = match settings.openings {
            0 => String::new(),
            length => format!(", openings of {}", counted(length, "move")),
        };
        format!(
            "{}, {} under {}{}{openings}, seed {}",
            counted(self.standings.len(), "entrant"),
            if self.tournament.is_finished() { all } else { format!("unfinished after {played} of {all}") },
            settings.runtime,
            if settings.strict { " (strict)" } else { "" },
            settings.seed
        )
    }
}

/// The headings of [`figures`].
pub const FIGURES: [&str; 9] = [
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
pub fn figures(standing: &Standing) -> Vec<String> {
    let counts = [standing.wins, standing.draws, standing.losses, standing.forfeits, standing.forfeits_received];
    let times = [standing.tally.mean_seconds(), standing.tally.longest_seconds].map(duration);
    let points = [Some(standing.points()), standing.tie_break()];
    let points = points.map(|points| points.map(|points| points.to_string()).unwrap_or_default());
    points.into_iter().chain(counts.map(|count| count.to_string())).chain(times).collect()
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

/// A diagnostic without its excerpt.
pub fn one_line(diagnostic: &Diagnostic) -> String {
    let message = diagnostic.message.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    match &diagnostic.location {
        Some(location) => format!("{message} ({}:{})", location.file, location.line),
        None => message,
    }
}
