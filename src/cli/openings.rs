//! `qubic openings`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use super::failure::Failure;
use super::files;
use super::solve::Resources;
use crate::engine::{Budget, GameValue, MAX_OPENING_MARKERS, OpeningStatus, OpeningTable};
use crate::terminal::printable;

/// A whole table takes about 16,000.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Work out the exact values of the cube's openings; stop it at any time, and the same command goes on
#[derive(clap::Args)]
pub struct Arguments {
    /// The table to fill in, which is created if there is none
    #[arg(value_name = "FILE")]
    table: PathBuf,

    /// Work only on positions with at most this many markers
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=3))]
    markers: u8,

    /// Stop after this long [default: when all are decided]
    #[arg(long, value_name = "N")]
    time_ms: Option<u64>,

    #[command(flatten)]
    resources: Resources,
}

pub fn run(Arguments { table: path, markers, time_ms, resources }: Arguments) -> Result<ExitCode, Failure> {
    let table = read(&path)?;
    let write = |table: &OpeningTable| files::replace(&path, table.to_string().as_bytes());
    write(&table)?;
    let budget = time_ms.map(Duration::from_millis).map(Budget::time).unwrap_or(Budget::UNLIMITED);
    let table = resources.engine().solve_openings(&table, markers.into(), budget, |table, opening| {
        write(table)?;
        if let OpeningStatus::Solved(_) = opening.status {
            writeln!(io::stdout(), "{opening}")?;
        }
        Ok(())
    })?;
    for markers in 1..=MAX_OPENING_MARKERS {
        writeln!(io::stdout(), "{}", summary(&table, markers))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path) -> Result<OpeningTable, Failure> {
    let unreadable =
        |why: String| Failure::Failed(format!("cannot read {}: {why}", printable(&path.to_string_lossy())));
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(OpeningTable::unsolved()),
        Ok(file) if !file.is_file() || file.len() > MAX_FILE_BYTES => {
            Err(unreadable("it is no table of openings".into()))
        }
        _ => {
            let text = fs::read_to_string(path).map_err(|error| unreadable(error.to_string()))?;
            OpeningTable::read(&text).map_err(|error| unreadable(error.to_string()))
        }
    }
}

fn summary(table: &OpeningTable, markers: usize) -> String {
    let values = table.classes.iter().filter(|opening| opening.moves.len() == markers).map(|opening| {
        let OpeningStatus::Solved((value, _)) = opening.status else { return None };
        Some(if markers.is_multiple_of(2) { value } else { !value })
    });
    let [won, drawn, lost, unknown] = [Some(GameValue::Win), Some(GameValue::Draw), Some(GameValue::Loss), None]
        .map(|wanted| values.clone().filter(|&value| value == wanted).count());
    format!("After move {markers}: X wins {won}, O wins {lost}, {drawn} drawn, {unknown} unknown.")
}
