//! `qubic openings`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;

use super::Failure;
use super::prove::cannot_write;
use super::solve::Resources;
use crate::engine::{Budget, GameValue, Knowledge, MOST_MARKERS, Openings};
use crate::terminal::printable;

/// A whole table takes about 16,000.
const FILE_BYTES: u64 = 1 << 20;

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
    write(&path, &table)?;
    let budget = time_ms.map(Duration::from_millis).map_or(Budget::UNLIMITED, Budget::time);
    let table = resources.engine().survey(&table, markers.into(), budget, |table, opening| {
        write(&path, table)?;
        if let Knowledge::Solved(_) = opening.knowledge {
            writeln!(io::stdout(), "{opening}")?;
        }
        Ok::<(), Failure>(())
    })?;
    (1..=MOST_MARKERS).try_for_each(|markers| writeln!(io::stdout(), "{}", summary(&table, markers)))?;
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path) -> Result<Openings, Failure> {
    let unreadable =
        |why: String| Failure::Failed(format!("cannot read {}: {why}", printable(&path.to_string_lossy())));
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Openings::unsolved()),
        Ok(file) if !file.is_file() || file.len() > FILE_BYTES => Err(unreadable("it is no table of openings".into())),
        _ => {
            let text = fs::read_to_string(path).map_err(|error| unreadable(error.to_string()))?;
            Openings::read(&text).map_err(|error| unreadable(error.to_string()))
        }
    }
}

/// Replaces the file in one step, so that it is whole whenever the command is stopped.
fn write(path: &Path, table: &Openings) -> Result<(), Failure> {
    let written = AtomicWriteFile::open(path).and_then(|mut file| {
        file.write_all(table.to_string().as_bytes())?;
        file.commit()
    });
    written.map_err(|error| cannot_write(path, error))
}

fn summary(table: &Openings, markers: usize) -> String {
    let values = table.classes.iter().filter(|opening| opening.moves.len() == markers).map(|opening| {
        let Knowledge::Solved((value, _)) = opening.knowledge else { return None };
        Some(if markers.is_multiple_of(2) { value } else { !value })
    });
    let [won, drawn, lost, unknown] = [Some(GameValue::Win), Some(GameValue::Draw), Some(GameValue::Loss), None]
        .map(|wanted| values.clone().filter(|&value| value == wanted).count());
    format!("After move {markers}: X wins {won}, O wins {lost}, {drawn} drawn, {unknown} unknown.")
}
