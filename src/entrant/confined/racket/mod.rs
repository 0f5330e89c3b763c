//! The installed Racket, and our worker compiled for it.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::terminal::printable_lines;

/// The worker's modules, each after those that it requires.
const MODULES: [&str; 7] = [
    include_str!("random.rkt"),
    include_str!("sites.rkt"),
    include_str!("values.rkt"),
    include_str!("sources.rkt"),
    include_str!("sandbox.rkt"),
    include_str!("program.rkt"),
    include_str!("main.rkt"),
];

/// Why Racket cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum NoRacket {
    #[error(
        "there is no `racket` on the PATH; get it from https://download.racket-lang.org \
         (or `apt install racket`, `brew install --cask racket`)"
    )]
    Missing,
    #[error("`racket` cannot run entrants; the full distribution, with Pretty Big, is needed:\n{0}")]
    Unfit(String),
    #[error("cannot run `racket`: {0}")]
    Io(#[from] io::Error),
}

#[derive(Debug)]
pub struct Racket {
    pub executable: PathBuf,
    /// Where its libraries and settings lie.
    pub folders: Vec<PathBuf>,
    /// What a worker reads first.
    pub compiled_worker: Vec<u8>,
}

impl Racket {
    pub fn prepare() -> Result<Racket, NoRacket> {
        let executable = which::which("racket").map_err(|_| NoRacket::Missing)?.canonicalize()?;
        let has_pretty_big = r#"(void (collection-file-path "plt-pretty-big-text.rkt" "lang"))"#;
        let mut compiler = command(&executable, &[has_pretty_big, include_str!("compile.rkt")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        // The modules fit in a pipe's buffer. If Racket has gone, its own message says more than ours would.
        let _ = compiler.stdin.take().map(|mut input| input.write_all(MODULES.concat().as_bytes()));
        let output = compiler.wait_with_output()?;
        let unfit = || NoRacket::Unfit(printable_lines(String::from_utf8_lossy(&output.stderr).trim_end()));
        let end = output.stdout.iter().position(|&byte| byte == b'\n').filter(|_| output.status.success());
        let (folders, code) = output.stdout.split_at(end.ok_or_else(unfit)? + 1);
        let folders = serde_json::from_slice(folders).map_err(|_| unfit())?;
        Ok(Racket { executable, folders, compiled_worker: code.into() })
    }
}

/// Turns this process into a Racket worker. It returns only if that fails.
pub fn become_worker(executable: &Path) -> io::Error {
    let declare = format!("(for ([_ {}]) (eval (parameterize ([read-accept-compiled #t]) (read))))", MODULES.len());
    command(executable, &[&declare, "((dynamic-require ''qubic-main 'serve))"]).exec()
}

fn command(executable: &Path, expressions: &[&str]) -> Command {
    let mut command = Command::new(executable);
    // Racket wants some home, and would interpret a large form instead of compiling it.
    command.env_clear().env("HOME", "/").env("PLT_CS_COMPILE_LIMIT", "10000000").current_dir("/");
    command.args(["--no-lib", "--no-user-path", "--lib", "racket/base"]);
    command.args(expressions.iter().flat_map(|expression| ["--eval", expression]));
    command
}
