//! The installed Racket, and our worker compiled for it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, thread};

use serde::Deserialize;

use super::process::READY;
use crate::system;
use crate::terminal::printable_lines;

/// The worker's modules, each after those that it requires.
const MODULES: [&str; 9] = [
    include_str!("random.rkt"),
    include_str!("sites.rkt"),
    include_str!("values.rkt"),
    include_str!("sources.rkt"),
    include_str!("modules.rkt"),
    include_str!("memory.rkt"),
    include_str!("sandbox.rkt"),
    include_str!("program.rkt"),
    include_str!("main.rkt"),
];

/// Why Racket cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum NoRacket {
    #[error(
        "there is no `racket` on the PATH, nor where its installer puts it; get it from https://download.racket-lang.org \
         (or `apt install racket`, `brew install --cask racket`)"
    )]
    Missing,
    #[error("`racket` cannot run entrants; the full distribution, with Pretty Big, is needed:\n{0}")]
    Unfit(String),
    #[error("cannot run `racket`: {0}")]
    Io(#[from] io::Error),
}

/// What `racket` says of itself. That name may be a script or a launcher, which a confined worker could not run.
#[derive(Debug, Deserialize)]
pub struct Racket {
    executable: PathBuf,
    collects: PathBuf,
    config: PathBuf,
    /// Where its libraries and settings lie.
    pub folders: Vec<PathBuf>,
    shared_libraries: Vec<PathBuf>,
    /// `LD_LIBRARY_PATH`.
    library_path: Option<String>,
    /// What a worker reads first.
    #[serde(skip)]
    pub compiled_worker: Vec<u8>,
}

impl Racket {
    pub fn prepare() -> Result<Racket, NoRacket> {
        let found = which::which("racket").ok().or_else(|| installed(system::application_folders()));
        let mut command = Command::new(found.ok_or(NoRacket::Missing)?);
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PLT")) {
            command.env_remove(name);
        }
        let has_pretty_big = r#"(void (collection-file-path "plt-pretty-big-text.rkt" "lang"))"#;
        evaluate(&mut command, &[has_pretty_big, include_str!("compile.rkt")]);
        let mut compiler = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let input = compiler.stdin.take();
        // If Racket has gone, its own message says more than ours would.
        thread::spawn(|| input.map(|mut input| input.write_all(MODULES.concat().as_bytes())));
        let output = compiler.wait_with_output()?;
        let unfit = || NoRacket::Unfit(printable_lines(String::from_utf8_lossy(&output.stderr).trim_end()));
        let end = output.stdout.iter().position(|&byte| byte == b'\n').filter(|_| output.status.success());
        let (description, code) = output.stdout.split_at(end.ok_or_else(unfit)? + 1);
        Ok(Racket { compiled_worker: code.into(), ..serde_json::from_slice(description).map_err(|_| unfit())? })
    }

    /// The files and folders that it needs to read.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().chain(&self.shared_libraries).cloned()
    }

    pub fn worker(&self) -> Command {
        let mut command = Command::new(&self.executable);
        // Racket wants some home.
        command.env_clear().env("HOME", "/").envs(self.library_path.iter().map(|path| ("LD_LIBRARY_PATH", path)));
        command.arg("--collects").arg(&self.collects).arg("--config").arg(&self.config);
        let declare = format!("(for ([_ {}]) (eval (parameterize ([read-accept-compiled #t]) (read))))", MODULES.len());
        let serve =
            format!("(let ([serve (dynamic-require ''qubic-main 'serve)]) (display {READY:?}) (flush-output) (serve))");
        evaluate(&mut command, &[&declare, &serve]);
        command
    }
}

fn evaluate(racket: &mut Command, expressions: &[&str]) {
    // Racket would interpret a large form instead of compiling it.
    racket.env("PLT_CS_COMPILE_LIMIT", "10000000").args(["--no-lib", "--no-user-path", "--lib", "racket/base"]);
    racket.args(expressions.iter().flat_map(|expression| ["--eval", expression]));
}

/// The newest Racket in a folder such as `Racket` or `Racket v8.7`, within one of these.
fn installed(places: Vec<PathBuf>) -> Option<PathBuf> {
    let mut found = Vec::new();
    for entry in places.iter().filter_map(|place| place.read_dir().ok()).flatten().flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let Some(version) = name.strip_prefix("racket") else { continue };
        let numbers = version.split(|character: char| !character.is_ascii_digit());
        let version: Vec<u32> = numbers.filter_map(|number| number.parse().ok()).collect();
        let folders = [entry.path(), entry.path().join("bin")];
        if let Some(binary) = folders.iter().find_map(|folder| which::which(folder.join("racket")).ok()) {
            found.push((version, binary));
        }
    }
    found.into_iter().max().map(|(_, binary)| binary)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_newest_complete_installation_is_taken() {
        let place = tempfile::tempdir().unwrap();
        let binary =
            |folder: &str| place.path().join(folder).join("bin").join(format!("racket{}", env::consts::EXE_SUFFIX));
        assert_eq!(installed(vec![place.path().into()]), None);
        for folder in ["Racket v8.9", "Racket v8.12", "Racket v9.0", "Other v10"] {
            fs::create_dir_all(binary(folder).parent().unwrap()).unwrap();
            if folder != "Racket v9.0" {
                fs::copy(env::current_exe().unwrap(), binary(folder)).unwrap();
            }
        }
        assert_eq!(installed(vec!["nowhere".into(), place.path().into()]), Some(binary("Racket v8.12")));
    }
}
