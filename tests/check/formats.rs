//! The four outputs and the exit status.

use serde_json::Value;

use super::*;

fn class() -> tempfile::TempDir {
    let good = program("connect4.scm");
    let faulty = edited(&good, "(CFWinsP (CFHeight column) column (CFOther (car CFGame)))", "#f");
    let settings = "rules.builtins = 'off'\npoints.WinP = 0.5";
    folder(&[
        ("=good.scm", &*good),
        ("b/faulty.scm", &faulty),
        ("c.scm", "(define (\x1b[2J"),
        ("course.toml", settings),
    ])
}

#[test]
fn a_class_gets_a_report_for_each_file_and_a_table() {
    let run = qubic_in(class(), &["check", ".", "--game", "connect4", "--config", "course.toml"]);
    assert!(run.status == Some(1) && !run.output.contains('\x1b'), "{run:#?}");
    assert!(run.output.contains("error [behaviour] line 40: CFWinP misses all 69 lines\n    (CFStartGame)"));
    let output = run.output.replace('\\', "/");
    let rows = Vec::from_iter(output.lines().rev().take(3).map(|row| Vec::from_iter(row.split_whitespace()).join(" ")));
    assert_eq!(rows, ["./c.scm 0 1 0 11 load", "./b/faulty.scm CF 80.28 1 0 0 WinP", "./=good.scm CF 82.5 0 0 0"]);
}

#[test]
fn the_grade_sheet_leaves_unchecked_points_blank_and_holds_no_formula() {
    let flags = ["check", "=good.scm", "c.scm", "--game", "connect4", "--config", "course.toml", "--format", "csv"];
    let sheet = "file,prefix,score,possible,errors,warnings,unchecked,\
        StartGame,MarkMove,ShowGame,MakeMove,LegalMoveP,WinP,WillWinP,rule_prefix,rule_variables,rule_set,rule_begin,name,id,late\n\
        '=good.scm,CF,82.5,82.5,0,0,0,10,15,10,15,10,0.5,10,3,3,3,3,,,\n\
        c.scm,,0,82.5,1,0,11,,,,,,,,,,,,,,\n";
    assert_eq!(qubic_in(class(), &flags).output, sheet);
}

fn gradescope(files: &[(&str, &str)]) -> Value {
    let run = qubic_in(
        folder(files),
        &["check", ".", "--format", "gradescope", "--game", "connect4", "--move-seconds", "0.5"],
    );
    let results: Value = serde_json::from_str(&run.output).unwrap();
    let tests = results["tests"].as_array().unwrap();
    assert_eq!(
        tests.iter().map(|test| test["score"].as_f64().unwrap()).sum::<f64>(),
        results["score"].as_f64().unwrap()
    );
    for test in tests {
        assert!(test["number"].is_string() && test["output_format"] == "text");
        assert_eq!(test["status"], if test["score"] == test["max_score"] { "passed" } else { "failed" });
    }
    assert!(results["output_format"] == "text" && results["execution_time"].is_u64());
    results
}

#[test]
fn gradescope_gets_results_whatever_is_handed_in() {
    let good = program("connect4.scm");
    let endless = "(define (ABStartGame) (ABStartGame)) (define (ABMarkMove move) move)";
    for (files, score, words) in [
        (&[("a.scm", "(define (helper) 1)"), ("b.scm", &*good)][..], 100.0, "b.scm."),
        (&[("a.scm", "(define (ABStartGame")], 0.0, "never closed"),
        (&[("a.scm", endless)], 0.0, "does not return in time"),
        (&[("a.scm", "")], 0.0, "defines none of the assignment's functions"),
        (&[("essay.pdf", "")], 0.0, "no program was found"),
    ] {
        let results = gradescope(files);
        assert!(results["score"] == score && results.to_string().contains(words), "{results:#}");
    }
}

#[test]
fn gradescope_gives_nothing_for_a_sample_until_the_instructor_has_looked() {
    let files = folder(&[("mine.scm", program("reference.scm").replace("REF", "ME"))]);
    let run = qubic_in(files, &["check", ".", "--format", "gradescope", "--only", "StartGame"]);
    let results: Value = serde_json::from_str(&run.output).unwrap();
    assert!(results["score"] == 0.0 && results["tests"][0]["score"] == 0.0, "{results:#}");
    assert!(run.output.contains("reference.scm, so its points await"), "{results:#}");
}

#[test]
fn the_skeleton_has_no_breach_and_earns_nothing_for_its_stubs() {
    let verdict = verdict_on(&qubic_in(".", &["new", "JEJ"]).clean_output(), &[]);
    assert_eq!((verdict.behaviour().len(), verdict.score), (verdict.findings.len(), 12.1), "{verdict:#?}");
}

#[test]
fn wrong_usage_exits_with_2() {
    let files = folder(&[("notes/a.md", ""), ("a.scm", "")]);
    let wrong: [&[&str]; 7] = [
        &["check"],
        &["check", "absent.scm"],
        &["check", "notes"],
        &["check", "a.scm", "--markers", "X"],
        &["check", "a.scm", "--config", "absent.toml"],
        &["compare", "absent.scm"],
        &["compare", "notes"],
    ];
    for arguments in wrong {
        let run = qubic_in(&files, arguments);
        assert!(run.status == Some(2) && run.output.is_empty() && run.errors.starts_with("error: "), "{run:#?}");
    }
}
