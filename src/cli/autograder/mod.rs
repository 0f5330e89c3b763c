//! `qubic autograder`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use super::course_flags::CourseFlags;
use super::failure::{Failure, usage};
use super::files::{read_source, replace};
use crate::check::{Config, Markers};
use crate::report::check::gradescope;
use crate::submission::archive::zip;
use crate::terminal::printable;

/// Where the config sets no limits, these fit what Gradescope gives a run by default.
const MEMORY_MB: u32 = 384;
const MOVE_SECONDS: f64 = 20.0;

/// Build the zip that makes `check` a Gradescope autograder
#[derive(clap::Args)]
pub struct Arguments {
    /// The zip to write
    #[arg(value_name = "OUT.zip")]
    out: PathBuf,

    #[command(flatten)]
    course: CourseFlags,

    /// The build of qubic to run there, for x86-64 Linux [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,

    /// The markers that WillWinP takes, the first player's first [default: worked out for each program]
    #[arg(long, value_name = "X,O", allow_hyphen_values = true, value_parser = markers)]
    markers: Option<String>,
}

pub fn run(Arguments { out, course, binary, markers }: Arguments, seed: Option<u64>) -> Result<ExitCode, Failure> {
    if out.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("zip")) {
        return Err(usage(format!("{} is the file to write, and must end in .zip", shown(&out))));
    }
    let rules = course.config()?;
    let config = course.config.map(|path| read_source(&path)).transpose().map_err(usage)?;
    let config = config.as_ref().map_or(Config::DEFAULT_TEXT, |source| source.text());
    let binary = linux_binary(&if let Some(path) = binary { path } else { env::current_exe()? })?;

    let mut flags = format!("--game {} --seed {}", quoted(&rules.game().to_string()), seed.unwrap_or(0));
    let (memory_mb, move_seconds) = (rules.memory_mb.unwrap_or(MEMORY_MB), rules.move_seconds.unwrap_or(MOVE_SECONDS));
    flags += &format!(" --memory-mb {memory_mb} --move-seconds {move_seconds}");
    if let Some(markers) = markers {
        flags += &format!(" --markers {}", quoted(&markers));
    }
    let unfinished = gradescope::of_our_failure("The checker was stopped before it had finished.", Duration::ZERO);
    let files = [
        ("setup.sh", include_str!("setup.sh").into()),
        ("run_autograder", include_str!("run_autograder").replace("{flags}", &flags).into_bytes()),
        ("course.toml", config.into()),
        ("unfinished.json", format!("{unfinished:#}\n").into_bytes()),
        ("qubic", binary),
    ];
    replace(&out, &zip(&files.map(|(name, bytes)| (name.into(), bytes)))?)?;
    let possible = rules.possible();
    writeln!(io::stdout(), "Upload {} to Gradescope, for an assignment of {possible} autograder points.", shown(&out))?;
    Ok(ExitCode::SUCCESS)
}

/// Whether it also has the libraries that it needs shows when `setup.sh` runs it.
fn linux_binary(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = match path.metadata() {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a plain file")),
        _ => fs::read(path),
    };
    let bytes = bytes.map_err(|why| usage(format!("cannot read {}: {why}", shown(path))))?;
    // ELF, 64 bits, little-endian, any version, System V or Linux; and then the processor, x86-64.
    if matches!(bytes[..], [0x7f, b'E', b'L', b'F', 2, 1, _, 0 | 3, ..]) && bytes.get(18..20) == Some(&[0x3e, 0]) {
        return Ok(bytes);
    }
    Err(usage(format!(
        "{} cannot run on Gradescope: it is not a program for x86-64 Linux\n\
         Download qubic-linux-x86_64 from qubic's release, and give it with --binary",
        shown(path)
    )))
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
