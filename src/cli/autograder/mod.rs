//! `qubic autograder`

mod portability;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use super::check::{replace, usage};
use super::entrant_flags::GameFlag;
use super::{Failure, submissions};
use crate::check::{Config, Markers};
use crate::report::check::gradescope;
use crate::submission::archive::zip;
use crate::terminal::printable;

/// The release's binary that runs in Gradescope's image.
const PORTABLE_BINARY: &str = "qubic-linux-x86_64";

/// Build the zip that makes `check` a Gradescope autograder
#[derive(clap::Args)]
pub struct Arguments {
    /// The zip to write
    #[arg(value_name = "OUT.zip")]
    out: PathBuf,

    /// A TOML file with the rules and points, as for `check`
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// The build of qubic to run there, for x86-64 Linux [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,

    #[command(flatten)]
    board: GameFlag,

    /// The markers that WillWinP takes, the first player's first [default: worked out for each program]
    #[arg(long, value_name = "X,O", allow_hyphen_values = true, value_parser = markers)]
    markers: Option<String>,
}

pub fn run(
    Arguments { out, config, binary, board, markers }: Arguments,
    seed: Option<u64>,
) -> Result<ExitCode, Failure> {
    if out.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("zip")) {
        return Err(usage(format!("{} is the file to write, and must end in .zip", shown(&out))));
    }
    let config = config.map(|path| super::files::read_source(&path)).transpose().map_err(usage)?;
    let possible: f64 = config
        .as_ref()
        .map_or(Ok(Config::default()), Config::read)
        .map_err(usage)?
        .items()
        .map(|(_, points)| points)
        .sum();
    let config = config.as_ref().map_or(Config::DEFAULT_TEXT, |source| source.text());
    let binary = portable_binary(&binary.map_or_else(env::current_exe, Ok)?)?;

    let mut flags = format!("--game {} --seed {}", quoted(&board.game.to_string()), seed.unwrap_or(0));
    flags.extend(markers.map(|markers| format!(" --markers {}", quoted(&markers))));
    let unfinished = gradescope::of_our_failure("The checker was stopped before it had finished.", Duration::ZERO);
    let files = [
        ("setup.sh", include_str!("setup.sh").replace('\r', "").into_bytes()),
        ("run_autograder", include_str!("run_autograder").replace('\r', "").replace("{flags}", &flags).into_bytes()),
        ("course.toml", config.into()),
        ("unfinished.json", format!("{unfinished:#}\n").into_bytes()),
        ("qubic", binary),
    ];
    replace(&out, &zip(&files.map(|(name, bytes)| (name.into(), bytes)))?)?;
    let possible = (possible * 1e6).round() / 1e6;
    writeln!(io::stdout(), "Upload {} to Gradescope, for an assignment of {possible} autograder points.", shown(&out))?;
    Ok(ExitCode::SUCCESS)
}

fn portable_binary(path: &Path) -> Result<Vec<u8>, Failure> {
    let read = |metadata: fs::Metadata| {
        if metadata.is_file() { fs::read(path) } else { Err(io::Error::other("it is not a plain file")) }
    };
    let bytes = path.metadata().and_then(read).map_err(|why| usage(format!("cannot read {}: {why}", shown(path))))?;
    match portability::obstacle(&bytes) {
        None if bytes.windows(b"qubic".len()).any(|word| word == b"qubic") => Ok(bytes),
        None => submissions::warn([format!("{} does not look like a build of qubic", shown(path))])
            .map(|()| bytes)
            .map_err(Into::into),
        Some(why) => Err(usage(format!(
            "{} cannot run on Gradescope: {why}\nDownload {PORTABLE_BINARY} from qubic's release, and give it with --binary",
            shown(path)
        ))),
    }
}

fn markers(text: &str) -> Result<String, String> {
    text.parse::<Markers>().map(|_| text.into()).map_err(|why| why.to_string())
}

/// One word for the shell.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
