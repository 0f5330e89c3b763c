//! The format that keeps games as they end: a line of JSON that says what is being played, then one line a game.
//!
//! Lines are only ever added. When the tournament changes, a new header follows, and the games before it count wherever
//! the same two programs meet under the same rules. Version 1 has a single header and no playoff. Version 3 is for
//! games with openings alone, so that a release which knows of none refuses them.

use std::collections::HashSet;
use std::io::{self, BufRead};

use serde::{Deserialize, Serialize};

use super::schedule::{self, GameKey};
use super::{Fixture, Record, Settings, Tournament};

pub const FILE: &str = "journal.jsonl";
const FORMAT: &str = "qubic-journal";

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("its {FILE} is not a journal that this qubic can read")]
    Foreign,
    #[error("line {0} of its {FILE} is damaged; delete that line to play its game again")]
    Damaged(usize),
    #[error(
        "it holds another tournament, and was left as it is:{}\n\
         add --update to keep the games that these changes do not touch and play the rest, or use a new folder",
        listed(.0)
    )]
    Changed(Vec<String>),
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn listed(changes: &[String]) -> String {
    changes.iter().map(|change| format!("\n  {change}")).collect()
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    settings: Settings,
    entrants: Vec<Identity>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Identity {
    name: String,
    /// Of a program's texts. Other competitors have none.
    sha256: Option<String>,
}

/// How a tournament may differ from the one in a journal.
#[derive(Default)]
pub struct ResumeOptions {
    /// Whether the journal's seed replaces its own, which nobody asked for.
    pub takes_seed: bool,
    /// Whether entrants and settings may have changed. A disqualification is always allowed.
    pub update: bool,
    /// The names of those whose disqualification has just been lifted, which is allowed too.
    pub readmitted: Vec<String>,
}

/// What to do to a journal before games are added to it.
pub struct Resumption {
    /// How many of its bytes to keep.
    pub length: usize,
    /// The line to add after them. It is empty if the last header still holds.
    pub header: String,
    /// What has changed since its last header, in words.
    pub changes: Vec<String>,
}

/// A header with the games that follow it.
struct Section {
    header: Header,
    games: Vec<(GameKey, Record)>,
    fixtures: Vec<Fixture>,
    seen: HashSet<GameKey>,
}

pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have only strings for keys") + "\n"
}

/// Whether a journal with this first line was begun when every file was an entrant, named after its path.
#[cfg(feature = "cli")]
pub fn began_as_version_1(first_line: &[u8]) -> bool {
    Header::read(first_line).is_some_and(|header| header.version == 1)
}

/// The settings that a journal ends with.
pub fn settings(bytes: &[u8]) -> Option<Settings> {
    Some(bytes.rsplit(|&byte| byte == b'\n').find_map(Header::read)?.settings)
}

/// Gives the tournament those games of a journal that belong to it. The journal may be empty.
pub fn resume(
    journal: impl BufRead,
    tournament: &mut Tournament,
    options: ResumeOptions,
) -> Result<Resumption, JournalError> {
    let (sections, length, torn) = read_sections(journal)?;
    let Some(Section { header: last, .. }) = sections.last() else {
        let is_ours = format!(r#"{{"format":"{FORMAT}""#).bytes().zip(torn).all(|(expected, found)| expected == found);
        return if is_ours {
            Ok(Resumption { length, header: line(&Header::of(tournament)), changes: Vec::new() })
        } else {
            Err(JournalError::Foreign)
        };
    };
    if options.takes_seed {
        tournament.settings.seed = last.settings.seed;
    }
    let now = Header::of(tournament);
    let changes = now.changes_since(last, tournament, &options.readmitted);
    if !changes.is_empty() && !options.update {
        return Err(JournalError::Changed(changes));
    }
    let outgrown = last.version == 1 && tournament.playoff_size > 0;
    let needs_header = outgrown || now.settings != last.settings || now.entrants != last.entrants;
    for section in sections {
        section.hand_over(&now, tournament);
    }
    tournament.add(Vec::new());
    Ok(Resumption { length, header: if needs_header { line(&now) } else { String::new() }, changes })
}

/// Also gives the length of the whole lines, and a last one that was cut off as it was written.
fn read_sections(mut journal: impl BufRead) -> Result<(Vec<Section>, usize, Vec<u8>), JournalError> {
    let (mut sections, mut length, mut line) = (Vec::<Section>::new(), 0, Vec::new());
    for number in 1.. {
        line.clear();
        journal.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            break;
        }
        length += line.len();
        match (serde_json::from_slice(&line), sections.last_mut()) {
            (Ok(record), Some(section)) => section.add(record).ok_or(JournalError::Damaged(number))?,
            (Err(_), Some(_)) if !line.starts_with(br#"{"format""#) => return Err(JournalError::Damaged(number)),
            _ => sections.push(Section::new(Header::read(&line).ok_or(JournalError::Foreign)?)),
        }
    }
    Ok((sections, length, line))
}

impl Section {
    fn new(header: Header) -> Section {
        let fixtures = schedule::fixtures(header.entrants.len(), header.settings.games);
        Section { header, games: Vec::new(), fixtures, seen: HashSet::new() }
    }

    /// `None` if the record cannot be one of this section's games, or repeats one.
    fn add(&mut self, record: Record) -> Option<()> {
        let (Header { version, settings, entrants, .. }, [first, second]) = (&self.header, record.players);
        let index = record.number.checked_sub(1)?;
        let key = match self.fixtures.get(index) {
            Some(fixture) => (fixture.players == record.players).then(|| fixture.key())?,
            None if *version == 1 || first == second || first.max(second) >= entrants.len() => return None,
            None => GameKey { players: record.players, in_playoff: true, repeat: index % settings.games / 2 },
        };
        let is_sound = record.is_sound(settings.game) && record.cells.len() >= settings.openings;
        (is_sound && self.seen.insert(key)).then(|| self.games.push((key, record)))
    }

    /// Gives the tournament, whose header is `now`, the games that it would play in the same way.
    fn hand_over(self, now: &Header, tournament: &mut Tournament) {
        // The number of games changes none of them.
        if (Settings { games: now.settings.games, ..self.header.settings }) != now.settings {
            return;
        }
        let place_now = |earlier| now.entrants.iter().position(|entrant| entrant == earlier);
        let places = Vec::from_iter(self.header.entrants.iter().map(place_now));
        for (key, record) in self.games {
            let [Some(first), Some(second)] = record.players.map(|player| places[player]) else { continue };
            let mut record = Record { players: [first, second], ..record };
            let program = record.loser().and_then(|loser| tournament.field.competitors[loser].program());
            if let (Some(forfeit), Some(program)) = (&mut record.forfeit, program) {
                forfeit.move_to(&program.entrant);
            }
            tournament.recalled.insert(GameKey { players: record.players, ..key }, record);
        }
    }
}

fn version_for(settings: &Settings) -> u32 {
    if settings.openings == 0 { 2 } else { 3 }
}

impl Header {
    fn of(tournament: &Tournament) -> Header {
        let competitors = tournament.field.competitors.iter();
        let entrants =
            competitors.map(|competitor| Identity { name: competitor.name.clone(), sha256: competitor.fingerprint() });
        let settings = tournament.settings;
        Header { format: FORMAT.into(), version: version_for(&settings), settings, entrants: entrants.collect() }
    }

    fn read(line: &[u8]) -> Option<Header> {
        // An editor with which a damaged line was deleted may have added a byte order mark.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        serde_json::from_slice(line).ok().filter(|header: &Header| {
            let games = schedule::game_count(header.entrants.len(), header.settings.games);
            header.format == FORMAT
                && (1..=version_for(&header.settings)).contains(&header.version)
                && (1..=Tournament::GAME_LIMIT).contains(&games)
        })
    }

    fn changes_since(&self, before: &Header, tournament: &Tournament, readmitted: &[String]) -> Vec<String> {
        let [now, then] = [self, before].map(|header| serde_json::json!(header.settings));
        let settings = now.as_object().into_iter().flatten().filter(|(key, value)| then[key] != **value);
        let mut changes: Vec<String> = settings
            .map(|(key, value)| format!("--{} was {} and is now {value}", key.replace('_', "-"), then[key]))
            .collect();
        for entrant in &self.entrants {
            match before.entrants.iter().find(|earlier| earlier.name == entrant.name) {
                None if readmitted.contains(&entrant.name) => {}
                None => changes.push(format!("{} is new", entrant.name)),
                Some(earlier) if earlier != entrant => changes.push(format!("{} has changed", entrant.name)),
                Some(_) => {}
            }
        }
        let disqualified = tournament.field.excluded.iter().filter(|exclusion| exclusion.is_disqualified());
        let mut accounted_for = HashSet::<&String>::from_iter(disqualified.map(|exclusion| &exclusion.name));
        accounted_for.extend(self.entrants.iter().map(|entrant| &entrant.name));
        let gone = before.entrants.iter().filter(|earlier| !accounted_for.contains(&earlier.name));
        changes.extend(gone.map(|earlier| format!("{} is gone, or can no longer play", earlier.name)));
        changes
    }
}
