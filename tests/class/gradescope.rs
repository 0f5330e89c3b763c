//! `qubic autograder`, and the results that it gives.

use std::{env, fs};

use super::*;

fn elf_header(processor: u8) -> Vec<u8> {
    [&b"\x7fELF\x02\x01"[..], &[0; 12], &[processor, 0]].concat()
}

#[test]
fn a_failure_of_ours_gives_valid_results_that_say_so_and_keeps_its_exit_status() {
    let class = folder(&[("a.scm", player("A")), ("bad.toml", "[pionts]".into())]);
    // A Racket that is installed cannot be hidden, so one that does not work comes before it.
    let racket = class.path().join("racket").with_extension(env::consts::EXE_EXTENSION);
    fs::copy(env!("CARGO_BIN_EXE_qubic"), racket).unwrap();
    for (flags, words) in
        [("--config bad.toml", "pionts"), ("--runtime racket", "`racket`"), ("absent", "cannot read absent")]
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
    let class = folder(&[("qubic.exe", b"MZ".into()), ("arm", elf_header(0xb7)), ("bad.toml", "[pionts]".into())]);
    for (flags, words) in [
        ("--binary qubic.exe", "qubic-linux-x86_64"),
        ("--binary arm", "not a program for x86-64 Linux"),
        ("--config bad.toml", "pionts"),
    ] {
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
    use std::process::Command;

    // A header stands in for the release's binary, as this machine may have another processor.
    let root = folder(&[
        ("stand-in", elf_header(0x3e)),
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
