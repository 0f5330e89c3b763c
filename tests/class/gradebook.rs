//! `check --gradebook`

use std::fs;

use super::*;

/// The filled copy, and what was said about it. StartGame is worth 7.5 points.
#[track_caller]
fn filled(students: &[&str], gradebook: impl AsRef<[u8]>, column: &str) -> (Vec<u8>, String) {
    let programs = Vec::from_iter(students.iter().map(|&name| (name, player("AB"))));
    let (config, gradebook) = ("points.StartGame = 7.5".into(), gradebook.as_ref().to_vec());
    let class = folder(&[("all.zip", zip(&programs)), ("course.toml", config), ("book.csv", gradebook.clone())]);
    let flags = "check all.zip --only StartGame --config course.toml --gradebook book.csv --column".split(' ');
    let run = qubic_in(&class, &Vec::from_iter(flags.chain([column])));
    assert_eq!(fs::read(class.path().join("book.csv")).unwrap(), gradebook);
    (fs::read(class.path().join("book-filled.csv")).unwrap_or_default(), run.errors)
}

#[test]
fn canvas_keeps_every_other_byte_and_lists_who_did_not_match() {
    let book = |jane: &str, zoe: &str| {
        format!(
            "\u{feff}Student,ID,SIS User ID,Qubic (55),Qubic 2 (56)\r\n    Points Possible,,,100.00,\"5\"\r\n\
             \"Doe, \"\"J\"\"\nJane\",11,12,{jane},=1\r\n\r\n\"Roy, Zoë\",012{zoe}\r\n\"Out, Al\",13,11,3,\r\n"
        )
    };
    let students = ["doejane_11_100_a.scm", "royzoë_12_200_a.scm", "newcomer_14_300_a.scm"];
    let (bytes, said) = filled(&students, book("\"2\"", ""), "qubic");
    assert_eq!(String::from_utf8(bytes).unwrap(), book("\"100\"", ",,100"));
    let lists =
        ["Not in the gradebook: newcomer\n", "submission: Out, Al (13)\n", "doejane had 2", "to the column's 100"];
    assert_has(said, &lists);
}

#[test]
fn moodle_may_be_in_another_code_page_with_semicolons_and_decimal_commas() {
    let book = |grade: &str| {
        [&b"Identifier;Full name;Grade;Maximum Grade\nParticipant 7;Zo\xeb;"[..], grade.as_bytes(), b";7,50\n"].concat()
    };
    let (bytes, said) = filled(&["Zoë_7_assignsubmission_file_/a.scm"], book(""), "Grade");
    assert_eq!((bytes, said.trim()), (book("7,5"), "Grades put in book-filled.csv: 1"));
}

#[test]
fn blackboard_stays_in_utf_16_with_tabs() {
    let book = |grade: &str| {
        let text = format!(
            "\u{feff}\"Last Name\"\t\"Username\"\t\"HW [Total Pts: 7.5 Score] |9\"\n\"Müller\"\t\"ZM\"\t\"{grade}\""
        );
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))
    };
    assert_eq!(filled(&["HW_zm_attempt_2025-01-02-09-00-00_a.scm"], book(""), "HW").0, book("7.5"));
}

#[test]
fn other_students_are_matched_by_any_id_and_by_canvas_s_own_only_if_none_fits() {
    let book = |first: &str, second: &str| format!("Student,ID,SIS User ID,HW\nAl,1,2,{first}\nBo,2,3,{second}\n");
    assert_eq!(filled(&["2.scm"], book("", ""), "HW").0, book("7.5", "").as_bytes());
    assert_eq!(filled(&["1.scm"], book("", ""), "HW").0, book("7.5", "").as_bytes());
    assert_eq!(filled(&["3.scm"], book("", ""), "HW").0, book("", "7.5").as_bytes());
}

#[test]
fn a_cell_stays_as_it_was_where_a_student_is_excused_or_a_match_is_in_doubt() {
    let attempt = |id: u32, name: &str| format!("{id}-9 - {name} - Sep 24, 2024 926 PM/a.scm");
    for (students, book, words) in [
        (&["a_1_100_a.scm"][..], "Student,ID,HW\nA,1,EX\n", "a has EX"),
        (
            &["ashann_1_100_a.scm"],
            "Student,ID,HW\n\"Birch, Bo\",1,\n\"Ash, Ann\",2,\n",
            "the id 1 is that of Birch, Bo",
        ),
        (
            &["Red_7_assignsubmission_file/a.scm"],
            "Identifier,Full name,HW\nParticipant 7,Bo,\n",
            "the id 7 is that of Bo",
        ),
        (&[&*attempt(1, "Al Li")], "Username,Last Name,First Name,HW\n#a,Li,Al,\n#b,Li,Al,\n", "2 rows have that name"),
        (
            &[&*attempt(1, "Al Li"), &*attempt(2, "Al Li")],
            "Username,Last Name,First Name,HW\n#a,Li,Al,\n",
            "several submissions",
        ),
        (&["x1.scm"], "SID,Username,HW\nx1,al,\nx2,x1,\n", "2 rows have the id x1"),
    ] {
        let (bytes, said) = filled(students, book, "HW");
        assert_eq!(String::from_utf8(bytes).unwrap(), book);
        assert_has(said, &[words]);
    }
}

#[test]
fn a_moodle_team_s_members_get_its_grade_and_a_comment_unless_the_instructor_has_typed_one() {
    let book = |rows: [&str; 3]| {
        let [ann, bo, cy] = rows;
        format!(
            "Identifier,Full name,Group,Grade,Maximum grade,Feedback comments\n\
             Participant 11,Ann,Red team,{ann}\nParticipant 12,Bo,Blue,{bo}\nParticipant 13,Cy,Red team,{cy}\n"
        )
    };
    let before = book([",15,0 of 1 points. (Checked by qubic.)", ",15,", ",15,Mine"]);
    let (bytes, said) = filled(&["Red_team_12_assignsubmission_file/a.scm"], before, "Grade");
    let after = book(["15,15,7.5 of 7.5 points. (Checked by qubic.)", ",15,", "15,15,Mine"]);
    assert_eq!(String::from_utf8(bytes).unwrap(), after);
    assert_has(said, &["typed at the site: Red_team"]);
}

#[test]
fn a_gradebook_that_cannot_be_filled_is_refused_before_any_check() {
    for (book, column, words) in [
        ("Student,ID,HW (1),HW (2)", "HW", "could be any of its columns `HW (1)` and `HW (2)`"),
        ("Student,ID,HW", "Lab", "no column `Lab`; its columns are `Student`, `ID` and `HW`"),
        ("Student,ID,HW", "ID", "is not for grades"),
        ("Username,HW", "HW", "from Canvas, and this gradebook has no column ID"),
        ("Student,HW", "HW", "no column that identifies students"),
        ("PK\x03\x04\0", "HW", "not CSV"),
    ] {
        let (bytes, said) = filled(&["a_1_100_a.scm", "b_2_200_a.scm"], book, column);
        assert!(bytes.is_empty() && said.starts_with("error: cannot use book.csv") && said.contains(words), "{said}");
    }
}
