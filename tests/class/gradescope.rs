//! `qubic autograder`, and the results that it gives.

use super::*;

#[test]
fn a_failure_of_ours_gives_valid_results_that_say_so_and_keeps_its_exit_status() {
    let class = folder(&[("a.scm", player("A")), ("bad.toml", "[pionts]".into())]);
    for (flags, words) in
        [("--config bad.toml", "pionts"), ("--runtime racket", "no `racket`"), ("absent", "cannot read absent")]
    {
        let arguments = ["check", "a.scm", "--format", "gradescope"].into_iter().chain(flags.split(' '));
        let run = Run::of(common::qubic().current_dir(&class).args(arguments).env("PATH", class.path()));
        let results: Value = serde_json::from_str(&run.output).unwrap();
        assert!(run.status == Some(2) && results["score"] == 0.0, "{run:#?}");
        assert_has(&results["output"], &["not your program's fault", words]);
    }
}

#[test]
fn a_binary_that_cannot_run_there_or_a_bad_config_is_refused() {
    let class = folder(&[("qubic.exe", "MZ"), ("bad.toml", "[pionts]")]);
    for (flags, words) in [("--binary qubic.exe", "qubic-linux-x86_64"), ("--config bad.toml", "pionts")] {
        let run = run(&class, &format!("autograder out.zip {flags}"));
        assert!(
            run.status == Some(2) && run.errors.contains(words) && !class.path().join("out.zip").exists(),
            "{run:#?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs unzip"]
fn the_zips_scripts_grade_a_submission_and_leave_results_if_the_checker_dies() {
    use std::fs;
    use std::process::Command;

    // The header of a static binary stands in for the release's, which this machine's own build may not match.
    let mut stand_in = b"\x7fELF\x02\x01".to_vec();
    stand_in.resize(64, 0);
    stand_in[0x12] = 0x3e;
    stand_in.extend(b"qubic");
    let root = folder(&[
        ("stand-in", stand_in),
        ("course.toml", "points.WinP = 20".into()),
        ("submission/work.zip", zip(&[("mine.txt", include_str!("../check/programs/connect4.scm"))])),
        ("submission/reference.scm", include_str!("../../scheme/players/reference.scm").into()),
    ]);
    let said = run(&root, "autograder a.zip --binary stand-in --config course.toml --game connect4").clean_output();
    assert_has(said, &["105 autograder points"]);
    let succeed = |program: &Path, arguments: &[&str]| {
        let output =
            Command::new(program).args(arguments).current_dir(&root).env("AUTOGRADER_ROOT", root.path()).output();
        assert!(output.as_ref().is_ok_and(|output| output.status.success()), "{program:?}: {output:?}");
    };
    let source = root.path().join("source");
    let results = || {
        ["setup.sh", "run_autograder"].iter().for_each(|script| succeed(&source.join(script), &[]));
        serde_json::from_slice::<Value>(&fs::read(root.path().join("results/results.json")).unwrap()).unwrap()
    };
    succeed(Path::new("unzip"), &["-q", "a.zip", "-d", "source"]);
    fs::copy(env!("CARGO_BIN_EXE_qubic"), source.join("qubic")).unwrap();
    let graded = results();
    assert_eq!(graded["score"], 105.0, "{graded:#}");
    assert_has(&graded["output"], &["work.zip/mine.txt was taken, not reference.scm"]);

    fs::write(source.join("qubic"), "#!/bin/sh\n[ $1 = --version ] || { echo '{'; exit 137; }").unwrap();
    assert_has(&results()["output"], &["not your program's fault", "stopped"]);
}
