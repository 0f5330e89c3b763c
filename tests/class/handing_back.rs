//! `check --out`, and programs that are the same.

use std::fs;

use super::*;

const CHECK: &str = "--only StartGame --out out --jobs 1";

fn read(class: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(class.as_ref().join(name)).unwrap()
}

fn download(zoes: String) -> Vec<u8> {
    zip(&[
        ("=Al_7_assignsubmission_file_/a.pdf", "%PDF-1.7".into()),
        ("Bo_8_assignsubmission_file_/a.scm", player("B") + "(car 0)"),
        ("Zoë_9_assignsubmission_file_/a.scm", zoes),
    ])
}

#[test]
fn the_folder_has_a_sheet_for_excel_and_feedback_for_each_student() {
    let class = folder(&[("1.zip", download(fuller("Z").replace("#t", "#f")))]);
    assert_eq!(run(&class, &format!("check 1.zip {CHECK}")).status, Some(1));
    let sheet = read(&class, "out/grades.csv");
    let headings =
        "name,id,score,adjustment,total,possible,comment,note,late,file,prefix,errors,warnings,unchecked,StartGame";
    assert!(sheet.starts_with(&format!("\u{feff}{headings}\n'=Al,7,0,,0,10,,")), "{sheet}");
    assert_has(&sheet, &["it is a PDF", "\nBo,8,10,,10,10,,,false,", "\nZoë,9,7.5,,7.5,10,,\"one edit from 10"]);
    let feedback = read(&class, "out/feedback/Zoë_9.txt");
    assert!(feedback.starts_with("Zoë (9)\n") && !feedback.contains('\x1b'), "{feedback}");
    assert_has(feedback, &["error [behaviour]", "7.5 of 10 points"]);
    assert_has(read(&class, "out/feedback/=Al_7.txt"), &["it is a PDF"]);
}

#[test]
fn only_what_is_missing_or_changed_is_checked_again() {
    let class = folder(&[("1.zip", download(player("Z"))), ("2.zip", download(fuller("Z")))]);
    let unchanged = |flags: &str| {
        let run = run(&class, &format!("check {flags} {CHECK} --format json"));
        (
            Vec::from_iter(
                run.errors.lines().filter_map(|line| Some(line.strip_suffix("(unchanged)")?[..2].to_owned())),
            ),
            run.output,
        )
    };
    assert!(unchanged("1.zip").0.is_empty());
    assert_eq!(unchanged("1.zip").0, ["Bo", "Zo"]);
    // A new download under another name reads as a fresh check of it would.
    assert_eq!(
        unchanged("2.zip"),
        (vec!["Bo".into()], run(&class, "check 2.zip --only StartGame --format json").output)
    );
    assert!(unchanged("2.zip --seed 1").0.is_empty());

    let kept = read(&class, "out/verdicts.jsonl");
    fs::write(class.path().join("out/verdicts.jsonl"), &kept[..kept.len() - 9]).unwrap();
    assert_eq!(unchanged("2.zip --seed 1").0, ["Bo"]);
    assert_eq!(unchanged("2.zip --seed 1").0, ["Bo", "Zo"]);
}

#[test]
fn a_sheet_that_is_not_ours_is_left_alone_and_our_folder_is_no_student() {
    let class = folder(&[("ann/a.scm", player("A")), ("out/grades.csv", "mine".into())]);
    run(&class, &format!("check . --by-folder {CHECK}")).failed_saying(&["grades.csv that qubic did not write"]);
    assert_eq!(read(&class, "out/grades.csv"), "mine");
    fs::remove_file(class.path().join("out/grades.csv")).unwrap();
    run(&class, &format!("check . --by-folder {CHECK}"));
    assert_eq!(read(&class, "out/grades.csv").lines().count(), 2);
}

#[test]
fn programs_are_flagged_only_if_they_differ_in_nothing_but_names_and_layout() {
    let original = include_str!("../../scheme/players/reference.scm").replace("REF", "AA");
    let mut forms = Vec::from_iter(original.split("\n(define").skip(1).map(|form| format!("(define{form}\n")));
    forms.reverse();
    let disguised = forms
        .concat()
        .replace("AAOther", "flip")
        .replace("AA", "BB")
        .replace(" move", " list")
        .replace("(move", "(list");
    let skeleton = |initials: &str| run(".", &format!("new {initials}")).clean_output();
    let class = folder(&[
        ("a.scm", original.clone()),
        ("b.scm", disguised.replace("to list", "to move").replace("\n  ", " ; mine\n\t")),
        ("c.scm", original.replacen("(car ", "(cdr ", 1)),
        ("d.scm", original.replacen("(cons 'X", "(cons 'O", 1)),
        ("e.scm", skeleton("E")),
        ("f.scm", skeleton("F")),
    ]);
    let text = run(&class, "check . --only StartGame --no-suspects").output.replace("./", "").replace(".\\", "");
    run(&class, &format!("check a.scm b.scm c.scm d.scm e.scm f.scm {CHECK}"));
    assert!(text.ends_with("\n\nThe same program but for names and layout: a.scm and b.scm\n"), "{text}");
    assert_has(read(&class, "out/grades.csv"), &["the same program as a.scm", "the same program as b.scm"]);
    assert!(!read(&class, "out/feedback/a.txt").contains("b.scm"));
}
