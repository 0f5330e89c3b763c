//! The format that keeps games as they end: a line of JSON that says what is being played, then one line a game.

use std::collections::HashSet;
use std::io;

use serde::{Deserialize, Serialize};

use super::{Record, Settings, Tournament, schedule};
use crate::terminal::printable;

pub const FILE: &str = "journal.jsonl";
const FORMAT: &str = "qubic-journal";
const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("its {FILE} is not a journal that this qubic can read")]
    Foreign,
    #[error("line {0} of its {FILE} is damaged; delete that line to play its game again")]
    Damaged(usize),
    #[error("it holds another tournament, and was left as it is:{}\nuse a new folder, or undo the changes", listed(.0))]
    Changed(Vec<String>),
}

fn listed(changes: &[String]) -> String {
    changes.iter().map(|change| format!("\n  {}", printable(change))).collect()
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

/// The line that a new journal starts with.
pub fn first_line(tournament: &Tournament) -> io::Result<Vec<u8>> {
    line(&Header::of(tournament))
}

pub fn line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok((serde_json::to_string(value)? + "\n").into_bytes())
}

/// Gives the tournament the games of a journal, which may be empty, and returns how many of its bytes to keep.
/// Unless the tournament's seed was asked for, the journal's seed replaces it.
pub fn resume(bytes: &[u8], tournament: &mut Tournament, seed_is_fixed: bool) -> Result<usize, JournalError> {
    // A last line without its line break was cut off as it was written.
    let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    let mut lines = bytes[..whole].split_inclusive(|&byte| byte == b'\n');
    match lines.next() {
        Some(header) => read_games(header, lines, tournament, seed_is_fixed).map(|()| whole),
        None if starts_like_a_header(bytes) => Ok(0),
        None => Err(JournalError::Foreign),
    }
}

fn starts_like_a_header(bytes: &[u8]) -> bool {
    format!(r#"{{"format":"{FORMAT}""#).bytes().zip(bytes).all(|(expected, &found)| expected == found)
}

fn read_games<'a>(
    header: &[u8],
    lines: impl Iterator<Item = &'a [u8]>,
    tournament: &mut Tournament,
    seed_is_fixed: bool,
) -> Result<(), JournalError> {
    let known = |header: &Header| header.format == FORMAT && header.version == VERSION;
    let before = serde_json::from_slice(header).ok().filter(known).ok_or(JournalError::Foreign)?;
    if !seed_is_fixed {
        tournament.settings.seed = before.settings.seed;
    }
    let changes = Header::of(tournament).changes_since(&before);
    if !changes.is_empty() {
        return Err(JournalError::Changed(changes));
    }
    let fixtures = schedule::fixtures(before.entrants.len(), before.settings.games);
    let (mut seen, mut records) = (HashSet::new(), Vec::new());
    for (line, number) in lines.zip(2..) {
        let belongs = |record: &Record| {
            let fixture = record.number.checked_sub(1).and_then(|index| fixtures.get(index));
            fixture.is_some_and(|fixture| fixture.players == record.players)
                && record.is_sound(before.settings.game)
                && seen.insert(record.number)
        };
        records.push(serde_json::from_slice(line).ok().filter(belongs).ok_or(JournalError::Damaged(number))?);
    }
    tournament.add(records);
    Ok(())
}

impl Header {
    fn of(tournament: &Tournament) -> Header {
        let entrants = tournament.field.competitors.iter().map(|competitor| Identity {
            name: competitor.name.clone(),
            sha256: competitor.program().map(|program| program.entrant.bundle.fingerprint()),
        });
        Header { format: FORMAT.into(), version: VERSION, settings: tournament.settings, entrants: entrants.collect() }
    }

    fn changes_since(&self, before: &Header) -> Vec<String> {
        let [now, then] = [self, before].map(|header| serde_json::json!(header.settings));
        let settings = now.as_object().into_iter().flatten().filter(|(key, value)| then[key] != **value);
        let mut changes: Vec<String> = settings
            .map(|(key, value)| format!("--{} was {} and is now {value}", key.replace('_', "-"), then[key]))
            .collect();
        for entrant in &self.entrants {
            match before.entrants.iter().find(|earlier| earlier.name == entrant.name) {
                None => changes.push(format!("{} is new", entrant.name)),
                Some(earlier) if earlier != entrant => changes.push(format!("{} has changed", entrant.name)),
                Some(_) => {}
            }
        }
        let gone =
            before.entrants.iter().filter(|earlier| self.entrants.iter().all(|entrant| entrant.name != earlier.name));
        changes.extend(gone.map(|earlier| format!("{} is gone, or can no longer play", earlier.name)));
        if changes.is_empty() && self.entrants != before.entrants {
            changes.push("the entrants are given in another order".into());
        }
        changes
    }
}
