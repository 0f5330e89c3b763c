//! Running the binary and Racket as a user would.

use std::path::Path;
use std::process::Output;
use std::time::Duration;

use assert_cmd::Command;
use tempfile::TempDir;

pub const PLAYERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scheme/players");

/// A finished process.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        // The limit only keeps a hang from stopping the whole suite.
        let Output { status, stdout, stderr } = command.timeout(Duration::from_secs(600)).output().unwrap();
        Run {
            status: status.code(),
            output: String::from_utf8(stdout).unwrap(),
            // That warning depends on the machine.
            errors: String::from_utf8(stderr)
                .unwrap()
                .split_inclusive('\n')
                .filter(|line| !line.contains("this kernel lacks"))
                .collect(),
        }
    }

    /// The output of a run that must have gone well.
    #[track_caller]
    pub fn clean_output(self) -> String {
        assert_eq!((self.status, self.errors.as_str()), (Some(0), ""), "{}", self.output);
        self.output
    }

    /// The messages of a run that must have failed, and said these things.
    #[track_caller]
    pub fn failed_saying(self, words: &[&str]) -> String {
        assert!(
            self.status == Some(1) && words.iter().all(|word| self.errors.contains(word)),
            "wanted {words:?} in {self:#?}"
        );
        self.errors
    }
}

pub fn qubic() -> Command {
    Command::new(env!("CARGO_BIN_EXE_qubic"))
}

/// Runs Scheme text that has the prelude at hand.
pub fn evaluate(code: &str) -> Run {
    Run::of(qubic().args(["run", "--seed", "1", "-e", code]))
}

/// A temporary folder that holds these files.
pub fn folder(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

pub fn qubic_in(folder: impl AsRef<Path>, arguments: &[&str]) -> Run {
    Run::of(qubic().current_dir(&folder).args(arguments))
}

/// Runs a program, saved as `case.scm`.
pub fn run_file(program: impl AsRef<[u8]>) -> Run {
    qubic_in(folder(&[("case.scm", program)]), &["run", "case.scm"])
}

/// Runs a program under its `#lang`, or else under Pretty Big.
pub fn run_in_racket(program: &str) -> Run {
    let folder = folder(&[("case.scm", program)]);
    let has_header = program.lines().any(|line| line.starts_with("#lang") || line.starts_with("#reader"));
    let language: &[&str] = if has_header { &[] } else { &["-n", "-l", "lang/plt-pretty-big-text", "-f"] };
    Run::of(Command::new("racket").current_dir(&folder).args(language).arg("case.scm"))
}
