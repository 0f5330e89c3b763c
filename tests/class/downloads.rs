//! Each site's layout, zipped and not.

use std::fs;

use serde_json::json;

use super::*;

const PDF: &[u8] = b"%PDF-1.7";

/// Each student as `name|id|late|prefix`, on which `check` and `tournament` must agree, zipped or not.
#[track_caller]
fn students(files: &Files, flags: &str) -> Vec<String> {
    let (unpacked, zipped) = (folder(files), folder(&[("download.zip", zip(files))]));
    let rows = |entries: &Value| {
        let row = |entry: &Value| {
            let [name, id, late] = ["name", "id", "late"].map(|field| &entry["student"][field]);
            format!("{name}|{id}|{late}|{}", entry["prefix"]).replace('"', "")
        };
        Vec::from_iter(entries.as_array().unwrap().iter().map(row))
    };
    let found = rows(&checked(&unpacked, &format!(".{flags}")));
    assert_eq!(rows(&checked(&zipped, &format!("download.zip{flags}"))), found);
    let field = json(&zipped, &format!("tournament download.zip --dry-run --json{flags}"));
    let (excluded, entrants): (Vec<_>, Vec<_>) = found.iter().cloned().partition(|row| row.ends_with("null"));
    assert_eq!([rows(&field["entrants"]), rows(&field["excluded"])], [entrants, excluded]);
    found
}

fn canvas() -> Files {
    vec![
        (
            "doejane_11_501_game.txt",
            format!("(load \"Lists.scm\")\n{}", player("JD").replace("(random 64)", "(pick)")).into(),
        ),
        ("doejane_11_502_lists-2.scm", "(define (pick) 0)".into()),
        ("doejane_11_503_try.scm", "(load \"game.txt\") (JDStartGame)".into()),
        ("müllerzoë_LATE_12_504_my work.zip", zip(&[("hw/game", player("ZM")), ("__MACOSX/hw/._game", "\0".into())])),
        ("smithjo_13_505_essay.pdf", PDF.into()),
        ("smithjo_14_text.html", "<p>(define (a) 1)</p>".into()),
    ]
}

#[test]
fn canvas_gives_one_row_a_student() {
    let expected = ["doejane|11|false|JD", "müllerzoë|12|true|ZM", "smithjo|13|false|null", "smithjo|14|false|null"];
    assert_eq!(students(&canvas(), ""), expected);
    let results = json(folder(&canvas()), "tournament . --json --seed 1");
    assert_eq!(each(&results["games"], "/first"), json!(["doejane", "müllerzoë"]));
    assert_eq!(each(&results["games"], "/fault"), json!([null, null]));
    assert_eq!(each(&results["excluded"], "/name"), json!(["smithjo (13)", "smithjo (14)"]));
    assert_has(&results["excluded"], &["essay.pdf: it is a PDF", "a text entry"]);
}

#[test]
fn a_dry_run_accounts_for_every_file() {
    let class = folder(&canvas());
    for command in ["check", "tournament"] {
        let text = run(&class, &format!("{command} . --dry-run --out results")).clean_output();
        let skipped =
            ["lists-2.scm: it is a helper of", "try.scm: it only tries", "essay.pdf: it is a PDF", "text.html: it"];
        assert_has(&text, &skipped);
        assert_has(&text, &["_game.txt", "my work.zip/hw/game", "\n1 hidden or backup file\n"]);
    }
    assert!(!class.path().join("results").exists());
}

#[test]
fn moodle_has_folders_or_flat_names() {
    let files = vec![
        ("Ann de_Wit_71_assignsubmission_file_/game.scm", player("AW").into()),
        ("Bo Li_72_assignsubmission_file/src/game.rkt", player("BL").into()),
        ("Participant_73_assignsubmission_file_my_game.scm", player("P").into()),
        ("Zed_74_assignsubmission_file_/.game.scm", player("Z").into()),
        ("__MACOSX/Nobody_75_assignsubmission_file_/._game.scm", "\0".into()),
    ];
    assert_eq!(
        students(&files, ""),
        ["Ann de_Wit|71|false|AW", "Bo Li|72|false|BL", "Participant 73|73|false|P", "Zed|74|false|Z"]
    );
}

#[test]
fn blackboard_counts_the_latest_attempt_and_reads_receipts() {
    let files = vec![
        ("HW_3_j_doe_attempt_2025-01-02-09-00-00.txt", "Name: Jane (JJ) Doe (j_doe)\r\nAssignment: HW_3".into()),
        ("HW_3_j_doe_attempt_2025-01-02-09-00-00_game.scm", fuller("OLD").into()),
        ("HW_3_j_doe_attempt_2025-01-10-08-00-00_game.scm", player("NEW").into()),
        ("HW_3_no_file_attempt_2025-01-02-09-00-00.txt", "Name: Ned File (no_file)".into()),
        ("HW_3_no_receipt_attempt_2025-01-02-09-00-00_a.txt", player("NR").into()),
    ];
    let expected = ["Jane (JJ) Doe|j_doe|false|NEW", "Ned File|no_file|false|null", "no_receipt|no_receipt|false|NR"];
    assert_eq!(students(&files, ""), expected);
    assert_has(run(folder(&files), "check . --dry-run").output, &["from an earlier attempt", "\n2 receipts\n"]);
}

#[test]
fn gradescope_names_come_from_its_metadata() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: \"Zo\\xEB Roy\"\n    :sid: '007'\n    :email: z@example.edu\n  \
        :history:\n  - :submitters:\n    - :name: Nobody\nsubmission_2:\n  :score: 0.0\n  :submitters:\n  - :name: Al\n    \
        :sid:\n    :email: al@example.edu\n  - {':name': Bea, ':sid': 9}\nsubmission_3:\n  :submitters:\n  - :name: Cy\n    :sid: 5\n";
    let files = vec![
        ("hw_export/submission_1/a.scm", player("ZR").into()),
        ("hw_export/submission_2/a.scm", player("AB").into()),
        ("hw_export/submission_4/a.scm", player("X").into()),
        ("hw_export/submission_metadata.yml", metadata.into()),
    ];
    let expected = [
        "Al & Bea|al@example.edu & 9|false|AB",
        "Cy|5|false|null",
        "submission_4|submission_4|false|X",
        "Zoë Roy|007|false|ZR",
    ];
    assert_eq!(students(&files, ""), expected);
}

#[test]
fn gradescope_s_metadata_may_have_ruby_s_tags_and_aliases_or_be_broken() {
    let metadata = "submission_1:\n  :submitters:\n  - &1\n    :name: No\n    :sid: 007\n  :score: .nan\n  \
        :created_at: !ruby/object:ActiveSupport::TimeWithZone\n    utc: &2 2025-01-02 09:00:00.000000000 Z\n    time: *2\n  \
        :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess\n    output: !binary |-\n      /w==\n\
        submission_2:\n  :submitters:\n  - *1\n";
    let export = |metadata: &str| -> Files {
        vec![("hw/submission_1/a.scm", player("A").into()), ("hw/submission_metadata.yml", metadata.into())]
    };
    assert_eq!(students(&export(metadata), ""), ["No|007|false|A", "No|007|false|null"]);
    let broken = run(folder(&export("a: [")), "check . --dry-run");
    assert_has(broken.output + &broken.errors, &["submission_1", "students are named after their folders"]);
}

#[test]
fn a_helper_is_found_though_macos_has_spelt_its_accent_apart() {
    let files = [
        ("game.scm", format!("(load \"r\u{e8}gles.scm\")\n{}", player("A"))),
        ("re\u{300}gles.scm", "(define (a) 1)".into()),
    ];
    let text = run(folder(&[("a_1_100_hw.zip", zip(&files))]), "check . --dry-run").clean_output();
    assert_has(text, &["gles.scm: it is a helper of"]);
}

#[test]
fn by_folder_makes_each_folder_or_zip_a_student() {
    let files = vec![
        ("ann/game.scm", player("A").into()),
        ("ann/old/game.scm", player("OLD").into()),
        ("bob/notes.pdf", PDF.into()),
        ("cat.zip", zip(&[("hw/game.scm", player("C"))])),
    ];
    assert_eq!(students(&files, " --by-folder"), ["ann|ann|false|A", "bob|bob|false|null", "cat|cat|false|C"]);
    let class = folder(&files);
    assert_has(run(&class, "check . --dry-run").output, &["cat.zip: name it to have it opened"]);
    fs::create_dir(class.path().join("dan")).unwrap();
    assert_has(run(&class, "check . --by-folder --dry-run").output, &["dan: no file was handed in"]);
    assert_eq!(each(&checked(&class, "ann bob cat.zip --by-folder"), "/student/name"), json!(["ann", "bob", "cat"]));
}

#[test]
fn a_bad_zip_costs_only_its_student_and_no_path_in_one_is_written() {
    let program = zip(&[("game.scm", player("A"))]);
    let many = Vec::from_iter((0..2_001).map(|number| (number.to_string(), Vec::new())));
    let files: Files = vec![
        ("a_1_100_cut.zip", program[..program.len() / 2].into()),
        ("b_2_200_deep.zip", zip(&[("2.zip", zip(&[("3.zip", &program)]))])),
        ("c_3_300_many.zip", qubic::workflow::zip(&many).unwrap()),
        ("d_4_400_large.zip", zip(&[("game.scm", vec![b' '; 9 << 20])])),
        ("e_5_500_paths.zip", zip(&[("inner.zip", zip(&[("..\\..\\escaped.scm", player("E"))]))])),
    ];
    let class = folder(&[("in/download.zip", zip(&files))]);
    let verdicts = checked(class.path().join("in"), "download.zip");
    for (index, words) in ["damaged", "only 2 deep", "limit of 2000 files", "limit of 8 MB"].into_iter().enumerate() {
        assert_has(&verdicts[index]["findings"], &[words]);
    }
    assert_eq!(verdicts[4]["prefix"], "E");
    assert_eq!([class.path(), &class.path().join("in")].map(|path| path.read_dir().unwrap().count()), [1, 1]);

    // What is left of the second is a whole zip at its end, as when a download of students' zips is cut short.
    for bytes in [program[..50].to_vec(), [&program[..50], &program].concat()] {
        let cut = run(folder(&[("download.zip", bytes)]), "check download.zip");
        assert!(cut.status == Some(2) && cut.errors.contains("download.zip: the zip is damaged"), "{cut:#?}");
    }
}

#[test]
fn a_zip_that_cannot_be_unpacked_says_why() {
    let program = zip(&[("game.scm", player("A"))]);
    let directory = program.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    // These are the offsets of an entry's flags, method, checksum and size in the zip's directory.
    for (offset, bytes, words) in [
        (8, &[1, 0][..], "needs a password"),
        (10, &[12, 0], "another method than Deflate"),
        (16, &[0; 4], "damaged"),
        (24, &10_u32.to_le_bytes(), "damaged"),
        (24, &(129_u32 << 20).to_le_bytes(), "limit of 128 MB"),
    ] {
        let mut changed = program.clone();
        changed[directory + offset..][..bytes.len()].copy_from_slice(bytes);
        assert_has(run(folder(&[("a_1_100_a.zip", changed)]), "check . --dry-run").output, &[words]);
    }
}

#[test]
fn a_version_1_journal_of_an_unpacked_download_resumes_with_its_own_entrants_and_games() {
    let recorded = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/class/first-release");
    let whole = fs::read_to_string(recorded.join("journal.jsonl")).unwrap();
    let out = folder(&[("journal.jsonl", whole.split_inclusive('\n').take(4).collect::<String>())]);
    let results = qubic_in(&recorded, &["tournament", "download", "--json", "--out", out.path().to_str().unwrap()]);
    let results: Value = serde_json::from_str(&results.output).unwrap_or_else(|_| panic!("{results:#?}"));
    let before: Value = serde_json::from_slice(&fs::read(recorded.join("results.json")).unwrap()).unwrap();
    for (list, field) in [("entrants", "/name"), ("excluded", "/name"), ("games", "/moves"), ("games", "/winner")] {
        assert_eq!(each(&results[list], field), each(&before[list], field));
    }
}

#[test]
fn a_zip_s_names_may_be_in_code_page_437_windows_1252_or_unmarked_utf_8() {
    for name in [&b"Zo\x89 M\x81ller"[..], b"Zo\xeb M\xfcller", "Zoë Müller".as_bytes()] {
        let stand_in = "Q".repeat(name.len());
        let mut bytes = zip(&[(&*format!("{stand_in}_7_assignsubmission_file_/a.scm"), player("A"))]);
        while let Some(at) = bytes.windows(name.len()).position(|part| part == stand_in.as_bytes()) {
            bytes[at..][..name.len()].copy_from_slice(name);
        }
        assert_has(run(folder(&[("class.zip", bytes)]), "check class.zip --dry-run").output, &["Zoë Müller  7"]);
    }
}
