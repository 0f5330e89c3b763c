//! The ways in which Racket and qubic itself are installed.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::str::contains;

use crate::class::{Class, eventually, player, steady};

fn real_racket() -> PathBuf {
    which::which("racket").unwrap()
}

fn write_script(class: &Class, name: &str, body: &str) {
    class.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(class.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// A match under whichever Racket is found, when the class's folder is home and its `bin` is the PATH.
fn play(class: &Class) -> Assert {
    class.write("a.scm", steady());
    let mut command = class.command("match a.scm builtin:random --games 1 --runtime racket --json");
    command.env("PATH", class.path("bin")).env("HOME", class.path("")).assert()
}

fn assert_plays(class: &Class) {
    play(class).success().stdout(contains(r#""reason":"line""#));
}

#[test]
#[ignore = "needs Racket"]
fn racket_may_be_a_shell_script_or_a_link_to_a_launcher() {
    let class = Class::of(&[]);
    write_script(&class, "bin/racket", &format!("exec {:?} \"$@\"", real_racket()));
    assert_plays(&class);
    write_script(&class, "launcher", &format!("case $0 in */racket) {:?} \"$@\";; esac", real_racket()));
    fs::remove_file(class.path("bin/racket")).unwrap();
    symlink(class.path("launcher"), class.path("bin/racket")).unwrap();
    assert_plays(&class);
}

#[test]
#[ignore = "needs Racket"]
fn racket_is_found_where_its_installer_puts_it() {
    let class = Class::of(&[]);
    write_script(&class, "racket-99/bin/racket", &format!("exec {:?} \"$@\"", real_racket()));
    assert_plays(&class);
}

#[test]
#[ignore = "needs Racket"]
fn racket_may_have_libraries_under_its_own_prefix() {
    let class = Class::of(&[("prefix/lib/README", String::new())]);
    // A copy of Racket that asks for the maths library by a name that only its prefix has.
    let mut binary = fs::read(real_racket()).unwrap();
    let name = binary.windows(10).position(|bytes| bytes == b"libm.so.6\0").unwrap();
    binary[name + 3] = b'M';
    class.write("prefix/racket", binary);
    fs::set_permissions(class.path("prefix/racket"), fs::Permissions::from_mode(0o755)).unwrap();
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let c_library = maps.split_whitespace().find(|word| word.ends_with("/libc.so.6")).unwrap();
    fs::copy(c_library.replace("libc.so", "libm.so"), class.path("prefix/lib/libM.so.6")).unwrap();
    let (libraries, racket) = (class.path("prefix/lib"), class.path("prefix/racket"));
    write_script(&class, "bin/racket", &format!("LD_LIBRARY_PATH={libraries:?} exec {racket:?} \"$@\""));
    assert_plays(&class);
}

#[test]
fn a_worker_that_cannot_start_is_not_laid_on_the_student() {
    let class = Class::of(&[]);
    let description = r#"{"executable":"/bin/false","collects":"/","config":"/","folders":[],"shared_libraries":[]}"#;
    write_script(&class, "bin/racket", &format!("echo '{description}'"));
    play(&class).failure().stdout("").stderr(contains("cannot start a worker"));
}

#[test]
fn replacing_the_binary_in_mid_run_does_no_harm() {
    // After each of its games, this entrant needs a new worker.
    let hog = player("(sleep 0.2) (make-vector 100000000 0)");
    let class = Class::of(&[("hog.scm", hog), ("steady.scm", steady())]);
    // `cp` writes it, as no thread of ours may have a file open for writing that is about to run.
    Command::new("cp").arg(env!("CARGO_BIN_EXE_qubic")).arg(class.path("qubic")).assert().success();
    let mut command = Command::new(class.path("qubic"));
    command.args("tournament hog.scm steady.scm --games 6 --jobs 1 --memory-mb 16 --out out --json".split(' '));
    let host = command.current_dir(class.path("")).stdout(Stdio::piped()).spawn().unwrap();
    eventually(|| class.path("out/journal.jsonl").exists().then_some(()));
    write_script(&class, "newer", "exit 3");
    fs::rename(class.path("newer"), class.path("qubic")).unwrap();
    host.wait_with_output().unwrap().assert().success().stdout(contains(r#""reason":"memory""#).count(6));
}
