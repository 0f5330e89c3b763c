//! `--out`: whatever stops a tournament, the same command finishes it.

use std::fs;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;

use crate::class::{Class, erratic, player, steady};

const JOURNAL: &str = "out/journal.jsonl";

/// Connect Four, as its games need no review by the engine.
fn class() -> Class {
    let columns = player("(ABMarkMove (+ 1 (random 7)))");
    Class::of(&[("in/a.scm", columns.clone()), ("in/b.scm", columns.clone()), ("in/c.scm", columns)])
}

const PLAY: &str = "tournament in --game connect4 --games 4 --seed 9";

#[test]
fn a_journal_cut_anywhere_resumes_to_the_same_results() {
    let class = class();
    let unbroken = class.json(&format!("{PLAY} --out out"));
    assert_eq!(unbroken, class.json(PLAY));
    let (whole, sheet) = (class.read(JOURNAL), class.read("out/standings.csv"));
    let header = whole.find('\n').unwrap();
    for length in [0, 5, header, header + 1, header + 9, whole.len() / 2, whole.len() - 1, whole.len()] {
        class.write(JOURNAL, &whole[..length]);
        assert_eq!(class.json(&format!("{PLAY} --out out")), unbroken, "cut at {length}");
        assert_eq!((class.read(JOURNAL).lines().count(), class.read("out/standings.csv")), (13, sheet.clone()));
    }
    class.write(JOURNAL, format!("\u{feff}{}", whole.replace('\n', "\r\n")));
    assert_eq!(class.json(&format!("{PLAY} --out out")), unbroken, "as an editor on Windows saves it");
}

#[test]
fn changes_are_named_and_nothing_is_overwritten() {
    let class = class();
    class.text(&format!("{PLAY} --out out"));
    let files = || [JOURNAL, "out/standings.csv", "out/report.html"].map(|name| class.read(name));
    let before = files();
    class.write("in/a.scm", steady());
    fs::rename(class.path("in/b.scm"), class.path("in/d.scm")).unwrap();
    let mut refusal = class.run("tournament in --game connect4 --seed 8 --move-seconds 5 --out out").code(1);
    for change in [
        "a has changed",
        "b is gone",
        "d is new",
        "--games was 4 and is now 2",
        "--seed was 9",
        "--move-seconds",
        "--update",
    ] {
        refusal = refusal.stderr(contains(change));
    }
    assert_eq!(files(), before);
}

#[test]
fn files_that_are_not_ours_or_are_damaged_are_left_alone() {
    let class = class();
    class.text(&format!("{PLAY} --out out"));
    let whole = class.read(JOURNAL);
    for (text, complaint) in [
        ("my notes".into(), "not a journal"),
        (whole.replace("\"version\":2", "\"version\":3"), "not a journal"),
        (whole.replacen("\"cells\":[", "\"cells\":[99,", 1), "line 2 of its journal.jsonl is damaged"),
        (format!("{whole}{}\n", whole.lines().last().unwrap()), "line 14"),
    ] {
        class.write(JOURNAL, &text);
        class.run(&format!("{PLAY} --out out")).code(1).stderr(contains(complaint));
        assert_eq!(class.read(JOURNAL), text);
    }
    class.write("other/report.html", "mine");
    class.run(&format!("{PLAY} --out other")).code(1).stderr(contains("no journal"));
    assert_eq!(class.read("other/report.html"), "mine");
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let class = Class::of(&[("a.scm", erratic()), (JOURNAL, String::new())]);
    let held = fs::File::open(class.path(JOURNAL)).unwrap();
    held.lock().unwrap();
    class.run("match a.scm a.scm --out out").code(1).stderr(contains("another qubic"));
}

#[test]
fn a_report_that_is_not_written_is_an_error_even_if_nobody_reads_the_output() {
    let class = class();
    class.text(&format!("{PLAY} --out out"));
    fs::remove_file(class.path("out/report.html")).unwrap();
    class.write("out/report.html/in-the-way", "");
    for (arguments, complaint) in
        [("--out out", "will write the results again"), ("--out new --watch", "output was closed")]
    {
        let (_, unread) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        class.command(&format!("{PLAY} {arguments}")).stdout(unread).assert().code(1).stderr(contains(complaint));
    }
}

#[cfg(unix)]
mod unix {
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::class::eventually;

    #[test]
    fn a_killed_or_interrupted_run_resumes_with_its_own_seed() {
        for signal in [Signal::KILL, Signal::INT] {
            let class = class();
            class.write("in/slow.scm", player("(sleep 0.01) (ABMarkMove (+ 1 (random 7)))"));
            let play = "tournament in --game connect4 --games 4";
            let mut host = class
                .command(&format!("{play} --out out --jobs 1"))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            eventually(|| fs::read_to_string(class.path(JOURNAL)).ok().filter(|text| text.lines().count() > 3));
            kill_process(Pid::from_child(&host), signal).unwrap();
            assert!(!host.wait().unwrap().success());
            let kept = class.read(JOURNAL);
            let resumed = class.json(&format!("{play} --out out"));
            assert!(class.read(JOURNAL).starts_with(&kept[..kept.rfind('\n').unwrap()]));
            assert_eq!(resumed, class.json(&format!("{play} --seed {}", resumed["settings"]["seed"])));
        }
    }

    #[test]
    fn a_failed_write_says_how_to_go_on() {
        let class = class();
        let cramped = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {PLAY} --out out");
        let mut shell = Command::new("sh");
        shell.args(["-c", &cramped, env!("CARGO_BIN_EXE_qubic")]).current_dir(class.path(""));
        shell.assert().code(1).stderr(contains("the same command will resume"));
        assert_eq!(class.json(&format!("{PLAY} --out out")), class.json(PLAY));
    }

    #[test]
    fn ctrl_c_in_a_long_move_leaves_the_results_so_far() {
        let class = class();
        class.write("in/stuck.scm", player("(if (< (length ABGame) 2) (sleep 100) 0) (ABMarkMove 1)"));
        let mut command = class.command("tournament in --game connect4 --seed 9 --out out --jobs 1 --json");
        let host = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually(|| fs::read_to_string(class.path(JOURNAL)).ok().filter(|text| text.lines().count() == 7));
        kill_process(Pid::from_child(&host), Signal::INT).unwrap();
        let stopped = host.wait_with_output().unwrap().assert().code(130).stderr(contains("will resume"));
        let results: serde_json::Value = serde_json::from_slice(&stopped.get_output().stdout).unwrap();
        assert_eq!((results["finished"].as_bool(), results["games"].as_array().unwrap().len()), (Some(false), 6));
        assert!(class.read("out/report.html").contains("unfinished after 6 of 12 games"));
        assert_eq!(class.read("out/standings.csv").lines().count(), 5);
    }
}
