//! qubic.exe under Wine does what the Linux binary does. `.ci/systems` builds it and runs these tests.

#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use common::{Run, folder, qubic};
use serde_json::Value;
use tempfile::TempDir;

const PLAYER: &str = include_str!("../tournament/player.scm");

fn wine() -> Command {
    let mut command = Command::new("wine");
    command.arg(std::env::var_os("QUBIC_EXE").expect("QUBIC_EXE names the Windows binary"));
    command.env("LC_ALL", "C.UTF-8");
    command
}

/// On Windows, the arguments' paths have backslashes.
fn on_windows(place: &Path, arguments: &[&str], input: &str) -> Run {
    let arguments = arguments.iter().map(|argument| argument.replace('/', "\\"));
    Run::of(assert_cmd::Command::from_std(wine()).current_dir(place).args(arguments).write_stdin(input))
}

fn on_linux(place: &Path, arguments: &[&str], input: &str) -> Run {
    Run::of(qubic().current_dir(place).args(arguments).write_stdin(input))
}

/// The run on Linux, once it is seen to be the same on Windows but for the separator in paths.
#[track_caller]
fn on_both(place: &TempDir, arguments: &[&str], input: &str) -> Run {
    let Run { status, output, errors } = on_windows(place.path(), arguments, input);
    let linux = on_linux(place.path(), arguments, input);
    assert_eq!(Run { status, output: output.replace('\\', "/"), errors: errors.replace('\\', "/") }, linux);
    linux
}

fn player(prefix: &str, make_move: &str) -> String {
    format!("{PLAYER}(define (ABMakeMove) {make_move})\n").replace("AB", prefix)
}

fn class() -> TempDir {
    let faulty = |misdeed| player("AB", &format!("(if (null? ABGame) {misdeed} (ABPlay 0))"));
    folder(&[
        ("the class/Zoë.scm", player("ZO", "(ABPlay (random 64))").replace('\n', "\r\n")),
        ("the class/helped/game.scm", format!("(load \"lib/pick.txt\")\n{}", player("HE", "(ABPlay (pick))"))),
        ("the class/helped/lib/pick.txt", "(define (pick) (random 64))".into()),
        ("the class/errs.scm", faulty("(car '())")),
        ("the class/exits.scm", faulty("(exit 0)")),
        ("the class/hoards.scm", faulty("(make-vector 100000000 0)")),
        ("the class/spins.scm", faulty("(let spin () (spin))")),
        ("the class/unbalanced.scm", "(define (ABMakeMove)".into()),
    ])
}

#[test]
fn the_prompt_follows_a_pipe() {
    let input = "(XXXStartGame)\r\n(XXXMarkMove '(1 2 3))\r\n(XXXMakeMove) (XXXShowGame)\n(display \"4×4×4 λ\")\n(car 1)\n\
                 (load \"the class/Zoë.scm\") (ZOStartGame) (ZOMakeMove) (length (range 100000))";
    let run = on_both(&class(), &["--seed", "1"], input);
    assert!(
        run.output.contains("4×4×4 λ") && run.output.ends_with("100000\n") && run.errors.contains("car"),
        "{run:?}"
    );
}

#[test]
fn a_hand_written_tournament_loads_several_students_files() {
    let class = class();
    let script = include_str!("../../scheme/tournament.scm")
        .replace("players/reference.scm", "Zoë.scm")
        .replace("players/blocker.scm", "helped/game.scm");
    fs::write(class.path().join("the class/games.scm"), script.replace("REF", "ZO").replace("BLK", "HE")).unwrap();
    assert!(on_both(&class, &["run", "--seed", "2", "the class/games.scm"], "").clean_output().ends_with("wins.\n"));
}

#[test]
fn check_finds_the_same() {
    // The search for suspects would take minutes in this build, which is not optimised.
    let arguments = ["check", "--no-suspects", "--seed", "1", "--game", "3x3", "the class/helped/game.scm"];
    let run = on_both(&class(), &arguments, "");
    assert!(run.status == Some(1) && run.output.contains("HEWinP"), "{run:?}");
}

#[test]
fn wildcards_are_expanded_as_a_shell_would() {
    let run = on_windows(class().path(), &["tournament", "--dry-run", "the*/e*.scm"], "");
    assert!(run.output.contains("errs") && run.output.contains("exits") && !run.output.contains("spins"), "{run:?}");
}

/// Without the times, and with Linux's separator.
fn results(run: Run) -> Value {
    assert_eq!(run.status, Some(0), "{run:?}");
    let mut results: Value = serde_json::from_str(&run.output.replace(r"\\\\", "/").replace(r"\\", "/")).unwrap();
    results.as_object_mut().unwrap().remove("times").unwrap();
    results
}

#[test]
fn a_tournament_with_faulty_entrants_resumes_from_either_system() {
    let class = class();
    let play = |out| {
        let flags = "--game 4x4x4,line=3 --seed 3 --move-seconds 1 --memory-mb 16 --json --out".split(' ');
        Vec::from_iter(["tournament", "the class"].into_iter().chain(flags).chain([out]))
    };
    let expected = results(on_linux(class.path(), &play("linux"), ""));
    for reason in ["line", "error", "exit", "memory", "time"] {
        assert!(expected["games"].as_array().unwrap().iter().any(|game| game["reason"] == reason), "{reason}");
    }
    assert_eq!(results(on_windows(class.path(), &play("on windows"), "")), expected);
    for out in ["linux", "on windows"] {
        let journal = class.path().join(out).join("journal.jsonl");
        let whole = fs::read(&journal).unwrap();
        fs::write(&journal, &whole[..whole.len() * 9 / 10]).unwrap();
        assert_eq!(results(on_windows(class.path(), &play(out), "")), expected);
    }
}

/// The live processes of Wine's workers that were started in this folder.
fn workers(place: &Path) -> usize {
    let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let is_here = |process: &Path| process.join("cwd").read_link().is_ok_and(|folder| folder == place);
    let is_worker =
        |process: &Path| fs::read_to_string(process.join("cmdline")).is_ok_and(|line| line.contains("\0worker"));
    processes.filter(|process| is_here(process) && is_worker(process)).count()
}

#[test]
fn no_worker_outlives_a_killed_host() {
    let class = folder(&[("spins.scm", player("AB", "(if (null? ABGame) (ABPlay 0) (let spin () (spin)))"))]);
    let seen = class.path().join("seen");
    let mut command = wine();
    command.current_dir(&class).args("match spins.scm builtin:random --watch --move-seconds 3600".split(' '));
    let mut host = command.stdout(File::create(&seen).unwrap()).spawn().unwrap();
    let eventually =
        |holds: &dyn Fn() -> bool| (0..1_200).inspect(|_| sleep(Duration::from_millis(100))).any(|_| holds());
    let is_spinning = eventually(&|| fs::read_to_string(&seen).unwrap().contains("2. builtin:random plays"));
    sleep(Duration::from_secs(1));
    let before = workers(class.path());
    host.kill().unwrap();
    host.wait().unwrap();
    assert!(is_spinning && before == 1, "{before} workers");
    assert!(eventually(&|| workers(class.path()) == 0));
}
