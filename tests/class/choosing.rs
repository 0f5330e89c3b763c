//! Which file and which player count, and what a program may load.

use serde_json::json;

use super::*;

const REFERENCE: &str = include_str!("../../scheme/players/reference.scm");

/// The prefix that is graded among one student's files, and the findings.
#[track_caller]
fn taken(files: &[(&str, String)], config: &str) -> (String, String) {
    let class = folder(&[("download.zip", zip(&[("a_1_100_all.zip", zip(files))])), ("course.toml", config.into())]);
    let verdicts = checked(&class, "download.zip --config course.toml");
    let field = json(&class, "tournament download.zip --config course.toml --dry-run --json");
    assert_eq!(each(&field["entrants"], "/prefix"), each(&verdicts, "/prefix"));
    (verdicts[0]["prefix"].as_str().unwrap().into(), verdicts[0]["findings"].to_string())
}

#[test]
fn the_complete_file_is_taken_and_never_a_sample_or_an_old_copy() {
    let skeleton = run(".", "new XXX").clean_output();
    for (mine, other) in [
        (("z.txt", fuller("ME")), ("a.scm", player("NO"))),
        (("z.scm", player("ME")), ("renamed.scm", REFERENCE.into())),
        (("z.scm", fuller("ME")), ("start.scm", skeleton)),
        (("game.scm", player("ME")), ("game-old.scm", player("NO") + ";; longer")),
        (("game-2.scm", player("ME")), ("game-1.scm", player("NO") + ";; longer")),
    ] {
        let (prefix, findings) = taken(&[mine.clone(), other.clone()], "");
        assert_eq!(prefix, "ME", "{}", other.0);
        assert_has(findings, &[&format!("{} was taken, not all.zip/{}", mine.0, other.0)]);
    }
    assert_eq!(taken(&[("game.rkt~", player("ME"))], "").0, "ME");
}

#[test]
fn the_complete_player_is_taken_and_the_finding_says_that_there_are_two() {
    let dummy = player("AAA").replace("(AAAPlay (random 64))", "'(1 1 1)");
    for text in [dummy.clone() + &player("JEJ"), player("JEJ") + &dummy, REFERENCE.to_owned() + &player("JEJ")] {
        let (prefix, findings) = taken(&[("game.scm", text)], "");
        assert_eq!(prefix, "JEJ");
        assert_has(findings, &["two players; JEJ was taken"]);
    }
    assert_eq!(taken(&[("my-jej.scm", player("AAA") + &player("JEJ"))], "").0, "JEJ");
}

#[test]
fn the_config_overrides_the_choice_and_a_wrong_one_is_refused() {
    let files = [("a.scm", fuller("A")), ("b.scm", player("B") + &player("C"))];
    assert_eq!(taken(&files, "students.a.file = 'b.scm'").0, "B");
    assert_eq!(taken(&files, "students.1.prefix = 'c'").0, "C");
    for (config, words) in [("students.1.file = 'c.scm'", "no file c.scm"), ("students.1.prefix = 'D'", "prefix D")] {
        let class = folder(&[("a_1_100_all.zip", zip(&files)), ("course.toml", config.into())]);
        let run = run(&class, "check . --config course.toml");
        assert!(run.status == Some(2) && run.errors.contains(words), "{run:#?}");
    }
}

#[test]
fn drivers_and_helpers_are_no_entrants() {
    let (board, rest) =
        player("AB").split_once("(define (ABMakeMove)").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    let class = folder(&[
        ("a/game.scm", player("AB")),
        ("a/test.scm", "(load \"game.scm\") (define move 1) (define (TestMakeMove) (ABMakeMove)) (ABStartGame)".into()),
        ("b/board.scm", board),
        ("b/split.scm", format!("(load \"board.scm\") (define (ABMakeMove){rest}")),
        ("c/game.scm", player("AB").replace("(random 64)", "(pick)")),
        ("c/lists.scm", "(define (pick) 0)".into()),
        ("c/main.scm", "(load \"lists.scm\") (load \"game.scm\")".into()),
        ("everyone.scm", "(load \"a/game.scm\") (load \"unfinished.scm\")".into()),
        ("unfinished.scm", player("U").replace("UMakeMove", "UThink")),
    ]);
    let results = json(&class, "tournament . --json");
    assert_eq!(each(&results["entrants"], "/name"), json!(["game", "split", "main"]));
    assert_eq!(each(&results["standings"], "/forfeits"), json!([0, 0, 0]));
    assert_eq!(each(&results["excluded"], "/name"), json!(["unfinished"]));
    assert_eq!(checked(&class, ".").as_array().unwrap().len(), 4);
}

fn a_classmates_program_cannot_be_loaded_and_a_missing_helper_is_called_missing(runtime: &str) {
    let wrapper =
        "(define (ZZStartGame) (RStartGame)) (define (ZZMarkMove m) (RMarkMove m)) (define (ZZMakeMove) (RMakeMove))";
    let class = folder(&[
        ("borrower.scm", format!("(define ZZGame (load \"rival.scm\"))\n{wrapper}")),
        ("forgetful.scm", format!("(load \"lists.scm\")\n{}", player("F"))),
        ("modular.rkt", format!("#lang racket\n(require \"lists.rkt\")\n{}", player("M"))),
        ("rival.scm", player("R")),
    ]);
    let verdicts = checked(&class, &format!(". --runtime {runtime}"));
    assert_eq!([&verdicts[0]["score"], &verdicts[3]["score"]], [0.0, 10.0]);
    assert_has(&verdicts[0], &["cannot load rival.scm: it is another entrant's program"]);
    assert_has(&verdicts[1], &["cannot load lists.scm: it is missing"]);
    assert_has(&verdicts[2], &["cannot load lists.rkt: it is missing"]);
    assert!(["an entrant may", "remove it"].iter().all(|words| !verdicts.to_string().contains(words)), "{verdicts:#}");
    let results = json(&class, &format!("match borrower.scm rival.scm --json --runtime {runtime}"));
    assert_eq!(each(&results["games"], "/fault/entrant"), json!(["borrower", "borrower"]));
}

#[test]
fn loads_are_confined_under_steel() {
    a_classmates_program_cannot_be_loaded_and_a_missing_helper_is_called_missing("steel");
}

#[test]
#[ignore = "needs Racket"]
fn loads_are_confined_under_racket() {
    a_classmates_program_cannot_be_loaded_and_a_missing_helper_is_called_missing("racket");
}

#[test]
fn a_student_cannot_load_a_file_of_another() {
    let class = folder(&[
        ("a_1_100_game.scm", "(load \"b_2_200_game.scm\")".into()),
        ("b_2_200_game.scm", player("B")),
        ("loose.scm", "(load \"b_2_200_game.scm\")".into()),
    ]);
    assert_eq!(each(&checked(&class, "."), "/prefix"), json!([null, "B", null]));
}

#[test]
fn a_file_that_is_named_alone_finds_its_helper_and_so_does_a_class_that_shares_one() {
    let program = format!("(load \"lists.scm\")\n{}", player("A"));
    let class = folder(&[
        ("Al_1_assignsubmission_file_/a.scm", &*program),
        ("Al_1_assignsubmission_file_/lists.scm", "(define (Apick) 0)"),
        ("canvas/bo_2_100_a.scm", &program),
        ("canvas/lists.scm", "(define (Apick) 0)"),
    ]);
    for path in ["Al_1_assignsubmission_file_/a.scm", "canvas"] {
        let text = run(&class, &format!("check {path} --dry-run")).clean_output();
        assert!(text.contains("a.scm") && !text.contains("cannot load"), "{text}");
    }
}

#[test]
#[cfg(unix)]
fn links_lead_neither_out_of_a_folder_nor_round_in_circles() {
    use std::os::unix::fs::symlink;

    let class = folder(&[("ann/game.scm", player("A")), ("bob/game.scm", "(load \"link.txt\")".into())]);
    symlink("../ann/game.scm", class.path().join("bob/link.txt")).unwrap();
    symlink(class.path(), class.path().join("ann/loop")).unwrap();
    for flags in [".", ". --by-folder", "ann/game.scm bob/game.scm"] {
        assert_eq!(each(&checked(&class, flags), "/prefix"), json!(["A", null]));
    }
}

#[test]
fn files_with_one_stem_take_as_many_folders_as_they_need_and_litter_is_skipped() {
    let files = ["a/x/game.scm", "b/x/game.rkt", "c/game.ss", "c/solo.SCM", "d.rkt", "d.scm"];
    let litter = ["a.scm~", "#a.scm#", ".#a.scm", "._a.scm", "a.bak", "__MACOSX/b.scm", ".git/c.scm"];
    let class = folder(&Vec::from_iter(files.iter().chain(&litter).map(|&name| (name, ""))));
    let names = each(&json(&class, "tournament . d.scm --dry-run --json")["excluded"], "/name");
    assert_eq!(names, json!(["a/x/game", "b/x/game", "c/game", "solo", "d.rkt", "d.scm"]));
}
