//! A folder of entrants to run qubic in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;

/// The line of a [`player`]'s MakeMove.
pub const MAKE_MOVE_LINE: usize = 8;

/// A program with the prefix AB. `(ABPlay n)` marks and returns the first free cell from the nth.
pub fn player(make_move: &str) -> String {
    format!("{}(define (ABMakeMove) {make_move})\n", include_str!("player.scm"))
}

pub fn steady() -> String {
    player("(ABPlay 0)")
}

pub fn erratic() -> String {
    player("(ABPlay (random 64))")
}

pub struct Class(TempDir);

impl Class {
    pub fn of(files: &[(&str, String)]) -> Class {
        let class = Class(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| class.write(name, text));
        class
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// qubic with these space-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_qubic"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    pub fn text(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments).success().get_output().stdout.clone()).unwrap()
    }

    /// The JSON without the times, which differ from run to run.
    pub fn json(&self, arguments: &str) -> Value {
        let mut results: Value = serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap();
        results.as_object_mut().unwrap().remove("times").unwrap();
        results
    }
}

/// One field of each object in an array.
pub fn each(objects: &Value, field: &str) -> Value {
    objects.as_array().unwrap().iter().map(|object| object[field].clone()).collect()
}

/// The object in an array that has this name.
pub fn named<'a>(objects: &'a Value, name: &str) -> &'a Value {
    let found = objects.as_array().unwrap().iter().find(|object| object["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {objects}"))
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
#[cfg_attr(windows, allow(dead_code))]
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let mut attempt = |_| probe().ok_or_else(|| sleep(Duration::from_millis(10))).ok();
    (0..6_000).find_map(&mut attempt).expect("it did not happen within a minute")
}
