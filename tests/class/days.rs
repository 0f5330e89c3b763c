//! One `--out` over many days: adjustments, regrades, late work, and the instructor's edits.

use std::fs;
use std::io::Read;

use tempfile::TempDir;

use super::*;

const BOOK: &str =
    "Student,ID,Qubic (5)\nPoints Possible,,50\n\"Ash, Ann\",1101,\n\"Birch, Bo\",1102,\n\"Cedar, Cy\",1103,\n";
/// Only StartGame and LegalMoveP are graded, so that a check is quick.
const CONFIG: &str = "[points]\nStartGame = 60\nLegalMoveP = 40\n";
const QUICK: &str = "--config course.toml --only StartGame,LegalMoveP --out out";

struct Course(TempDir);

impl Course {
    /// Ann has 100 points, and Bo has 60.
    fn graded() -> Course {
        let course = Course(folder(&[
            ("in/ashann_1101_5001_game.scm", legal("A")),
            ("in/birchbo_LATE_1102_5002_game.scm", player("B")),
            ("book.csv", BOOK.into()),
            ("course.toml", CONFIG.into()),
        ]));
        course.check("in --gradebook book.csv --column Qubic");
        course
    }

    fn check(&self, arguments: &str) -> Run {
        run(&self.0, &format!("check {arguments} {QUICK}"))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.path().join(name).parent().unwrap()).unwrap();
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        assert_has(self.read(name), &[old]);
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    /// The cells under these headings, with `|` between rows.
    fn sheet(&self, headings: &str) -> String {
        let text = self.read("out/grades.csv");
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let all = reader.headers().unwrap().clone();
        let columns = Vec::from_iter(headings.split(',').map(|name| all.iter().position(|own| own == name).unwrap()));
        let row = |row: csv::StringRecord| Vec::from_iter(columns.iter().map(|&column| &row[column])).join(",");
        Vec::from_iter(reader.records().map(|record| row(record.unwrap()))).join("|")
    }

    fn gradebook(&self) -> String {
        Vec::from_iter(self.read("out/book-filled.csv").lines().skip(2).map(|row| row.rsplit(',').next().unwrap()))
            .join("|")
    }

    fn upload(&self) -> Vec<(String, String)> {
        let mut zip = ::zip::ZipArchive::new(fs::File::open(self.0.path().join("out/feedback.zip")).unwrap()).unwrap();
        let entry = |index| {
            let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
            file.read_to_string(&mut text).unwrap();
            (file.name().into(), text)
        };
        (0..2).map(entry).collect()
    }

    fn has_kept_nothing(&self) -> bool {
        !self.0.path().join("out/kept").exists()
    }
}

fn legal(prefix: &str) -> String {
    include_str!("../check/programs/flat.scm").replace("fl", prefix)
}

#[test]
fn an_adjustment_and_a_comment_reach_the_feedback_the_zip_and_the_gradebook_and_outlast_a_regrade() {
    let course = Course::graded();
    assert_eq!(course.gradebook(), "50|30|");
    course.edit("out/grades.csv", "1101,100,,100,100,", "1101,100,+8,100,100,");
    course.edit("out/grades.csv", "1102,60,,60,100,", "1102,60,-2.5,60,100,\"- late, \"\"again\"\"\nSee me\"");
    let said = run(&course.0, "check --out out");
    assert_has(said.errors, &["Scaled from 100 points to the column's 50", "ashann would have 54"]);
    assert_eq!(course.sheet("score,adjustment,total"), "100,8,108|60,-2.5,57.5");
    assert_eq!(course.gradebook(), "50|28.75|");

    course.write("late/birchbo_LATE_1102_5009_game-1.scm", legal("B"));
    course.check("late/birchbo_LATE_1102_5009_game-1.scm");
    assert_eq!(course.sheet("name,id,total,comment"), "ashann,1101,108,|birchbo,1102,97.5,'- late, \"again\"\nSee me");
    assert_eq!(course.gradebook(), "50|48.75|");
    assert_has(course.read("out/feedback/birchbo_1102.txt"), &["Total: 97.5 of 100", "\n- late, \"again\"\nSee me\n"]);
    let [(ann, _), (bo, text)] = &course.upload()[..] else { unreachable!() };
    assert_eq!([ann, bo], ["ashann_1101_5001_feedback.txt", "birchbo_1102_5009_feedback.txt"]);
    assert!(text.lines().all(|line| line.starts_with(';')) && text.ends_with("; See me\n"), "{text}");
    assert!(course.has_kept_nothing());
}

#[test]
fn the_sheet_is_read_however_a_spreadsheet_saves_it() {
    let course = Course::graded();
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (sheet, expected) in [
        (
            b"ID;Name;Comment;Adjustment\r\n1102;birchbo;Tr\xe8s bien;-2,5\r\n;;;\r\n01101;ashann;;\r\n".into(),
            ",|-2.5,Très bien",
        ),
        (utf16("\u{feff}name\tid\tadjustment\tcomment\nbirchbo\t1.10E+03\t−3\t王\n"), ",|-3,王"),
        (b"name,id,adjustment,comment,late\nbirchbo,1102.0, 4 ,?,TRUE\n".into(), ",|4,王"),
        (b"name,id\nashann,1101\nbirchbo,1102\n".into(), ",|4,王"),
        (b"name,id,adjustment,comment\nbirchbo,1102\n".into(), ",|,"),
    ] {
        assert!(course.has_kept_nothing());
        course.write("out/grades.csv", sheet);
        assert_eq!(run(&course.0, "check --out out").status, Some(0));
        assert_eq!(course.sheet("adjustment,comment"), expected);
    }
}

#[test]
fn a_sheet_in_doubt_stops_the_run_and_stays_as_it_is() {
    let course = Course::graded();
    for (sheet, words) in [
        ("name,id,adjustment\nashann,1101,5%", "on line 2, the adjustment `5%` is no number"),
        ("name,id,adjustment\nashann,1102,5", "line 2 does not fit exactly one student"),
        ("name,id,adjustment\nashann,1101,5\nashann,1101,6", "lines 2 and 3"),
        ("name,id,adjustment\nzed,9,5", "has not been graded here"),
        ("name,id,adjustment,Adjustment\n", "two columns called `adjustment`"),
        ("ashann,1101,5", "no heading"),
        ("PK\x03\x04\0", "save it as CSV"),
    ] {
        course.write("out/grades.csv", sheet);
        course.check("in").failed_saying(&["grades.csv", words]);
        assert_eq!(course.read("out/grades.csv"), sheet);
    }
}

#[test]
fn an_edited_file_stays_until_there_is_news_for_it_and_is_then_kept() {
    let course = Course::graded();
    course.edit("out/feedback/birchbo_1102.txt", "60 of 100", "Well tried: 60 of 100");
    course.edit("out/book-filled.csv", "1103,", "1103,7");
    course.check("in");
    assert_has(&course.upload()[1].1, &["Well tried"]);
    assert!(course.gradebook() == "50|30|7" && course.has_kept_nothing());

    course.edit("out/grades.csv", "1101,100,", "1101,99,");
    course.write("in/birchbo_LATE_1102_5002_game.scm", legal("B"));
    let kept = ["grades (1).csv", "birchbo_1102 (1).txt", "book-filled (1).csv"].map(|name| format!("out/kept/{name}"));
    assert_has(course.check("in").errors, &kept.each_ref().map(String::as_str));
    for (name, edit) in kept.iter().zip(["1101,99,", "Well tried", "1103,7"]) {
        assert_has(course.read(name), &[edit]);
    }
    assert_eq!((course.sheet("score"), course.gradebook()), ("100|100".into(), "50|50|".into()));
}

#[test]
fn rows_under_other_settings_say_so_and_stay_out_of_what_goes_back() {
    let course = Course::graded();
    course.check("in/ashann_1101_5001_game.scm --compile off --jobs 1");
    assert_eq!(course.gradebook(), "50|30|");
    let said = course.check("in/ashann_1101_5001_game.scm --seed 5");
    assert_has(said.errors, &["graded under other settings: birchbo"]);
    assert_has(course.sheet("score,note"), &["100,|60,graded under other settings"]);
    assert_eq!(course.gradebook(), "50||");
    course.check("in/ashann_1101_5001_game.scm");
    assert_eq!((course.sheet("note"), course.gradebook()), ("|".into(), "50|30|".into()));
}

#[test]
fn checking_the_first_download_again_does_not_undo_late_work() {
    let course = Course::graded();
    course.write("late/birchbo_LATE_1102_5010_game.scm", legal("B") + "(define (BMore) 1)");
    assert_has(course.check("late").errors, &["birchbo goes from 60 to 100"]);
    assert_has(course.check("in").errors, &["birchbo keeps the grade of late"]);
    assert_eq!(course.gradebook(), "50|50|");

    course.write("later/birchbo_LATE_1102_5020_game.scm", player("B"));
    course.check("in later late");
    assert_eq!((course.gradebook(), course.sheet("note")), ("50|30|".into(), "|".into()));

    // Moodle's names tell no time, and a student may change their own.
    let course = Course(folder(&[("course.toml", CONFIG)]));
    course.write("1/Ann Ash_11_assignsubmission_file/game.scm", player("A"));
    course.write("2/Ann Ash-Smith_11_assignsubmission_file/game.scm", legal("A"));
    for download in ["1", "2", "1"] {
        course.check(download);
    }
    assert_eq!(course.sheet("name,score"), "Ann Ash-Smith,100");
}

#[test]
fn a_forgotten_config_stops_the_run_before_any_grade_changes() {
    let course = Course::graded();
    let said = run(&course.0, "check in --only StartGame,LegalMoveP --out out");
    assert!(said.status == Some(2) && said.errors.contains("graded with --config"), "{said:#?}");
    assert_eq!(course.gradebook(), "50|30|");
    for flags in [" --game qubic", ""] {
        run(&course.0, &format!("check in --only StartGame,LegalMoveP --out out{flags}"));
        assert_eq!(course.sheet("score"), "20|10");
    }
}

#[test]
fn a_program_that_does_not_load_is_not_said_to_get_0_once_it_has_an_adjustment() {
    let course = Course::graded();
    course.write("in/birchbo_LATE_1102_5002_game.scm", "(define (BStartGame)");
    assert_has(course.check("in").errors, &["Given 0, with no program to check: birchbo"]);
    course.edit("out/grades.csv", "1102,0,,", "1102,0,80,");
    assert!(!course.check("in").errors.contains("Given 0") && course.gradebook() == "50|40|");
}

#[test]
fn a_tournament_tells_of_graded_work_that_it_was_not_given() {
    let course = Course::graded();
    course.write("late/birchbo_LATE_1102_5010_game.scm", player("B") + "(define (BMore) 1)");
    course.write("late/cedarcy_LATE_1103_5011_game.scm", player("C"));
    course.check("late");
    assert_has(run(&course.0, "tournament in --out out").errors, &["graded work of 2 students is not in"]);
    let said = run(&course.0, "tournament in late --out out --update --exclude cedarcy");
    assert!(said.status == Some(0) && !said.errors.contains("graded work"), "{said:#?}");
    assert!(!course.read("out/report.html").contains("cedarcy"));
}

#[test]
fn what_an_older_copy_of_the_sheet_clears_is_kept() {
    let course = Course::graded();
    let monday = course.read("out/grades.csv");
    course.edit("out/grades.csv", "1101,100,,100,100,", "1101,100,3,100,100,nice");
    run(&course.0, "check --out out");
    course.write("out/grades.csv", monday);
    assert_has(
        run(&course.0, "check --out out").errors,
        &["cleared the adjustment or the comment of ashann", "grades (1).csv"],
    );
    assert_has(course.read("out/kept/grades (1).csv"), &["100,3,103,100,nice"]);
}

#[test]
fn a_sample_and_points_that_we_cannot_check_stay_out_of_the_gradebook_until_there_is_an_adjustment() {
    let course = Course::graded();
    course
        .write("in/ashann_1101_5001_game.scm", include_str!("../../scheme/players/reference.scm").replace("REF", "A"));
    course.write("in/birchbo_LATE_1102_5002_game.scm", player("B") + "(define (BLegalMoveP move) (regexp move))");
    assert_has(course.check("in").output, &["ashann: this is qubic's own sample", "birchbo: 40 points await"]);
    assert_eq!((course.sheet("score,total"), course.gradebook()), ("100,|60,".into(), "||".into()));
    course.edit("out/grades.csv", "1102,60,,", "1102,60,0,");
    course.check("in");
    assert_eq!(course.gradebook(), "|30|");
    course.edit("out/grades.csv", "1102,60,0,", "1102,60,40,");
    course.write("in/birchbo_LATE_1102_5002_game.scm", legal("B"));
    assert_has(course.check("in").errors, &["the adjustment of 40 is cleared"]);
    assert_eq!(course.sheet("total"), "|100");
}

#[test]
fn checking_fewer_functions_leaves_the_folder_alone() {
    let course = Course::graded();
    let files =
        || ["out/grades.csv", "out/feedback/ashann_1101.txt", "out/book-filled.csv"].map(|name| course.read(name));
    let before = files();
    let said = run(&course.0, "check in --only StartGame --out out --gradebook book.csv --column Qubic");
    assert_has(said.errors + &said.output, &["out and its gradebook stay as they are", "10 of 10 points"]);
    assert_eq!(files(), before);
}

#[test]
fn files_are_known_again_by_their_paths_and_two_people_s_are_never_taken_for_one() {
    let course = Course(folder(&[("course.toml", CONFIG)]));
    for (path, program) in [
        ("1/ann/game.scm", player("A")),
        ("1/bo.scm", player("B")),
        ("2/bo.scm", legal("B")),
        ("cy/game.scm", legal("C")),
    ] {
        course.write(path, program);
    }
    for paths in ["1", "2/bo.scm", "cy/game.scm", "./1/ann"] {
        course.check(paths);
    }
    assert_eq!(course.sheet("name,prefix,score"), "bo,B,100|game,A,60|game (2),C,100");
    assert_has(course.read("out/kept/grades (1).csv"), &["bo,,60,"]);
    run(&course.0, "check --out out --remove cy/game.scm");
    assert_eq!(course.sheet("prefix"), "B|A");
    assert_eq!(course.0.path().join("out/feedback").read_dir().unwrap().count(), 2);
}

#[test]
fn the_terminal_gets_the_table_the_commonest_faults_and_who_needs_a_look() {
    let course = Course::graded();
    course.write("in/cedarcy_1103_5003_a.scm", player("C").replace("(random 64)", "0"));
    course.write("in/datedi_1104_5004_a.7z", b"7z\xbc\xaf\x27\x1c\0");
    let said = course.check("in").output;
    assert_has(
        &said,
        &["\n2 students: LegalMoveP is not defined", "birchbo, cedarcy\n", "\ndatedi: no program", "cannot open"],
    );
    assert!(!said.contains("error ["), "{said}");
}

#[test]
fn a_tournament_in_the_same_folder_gives_ranks_and_remembers_what_it_was_told() {
    let course = Course::graded();
    course.write("in/cedarcy_1103_5003_a.scm", player("C"));
    course.check("in");
    course.edit("out/grades.csv", "1101,100,,", "1101,100,1,");
    let play = |flags: &str| json(&course.0, &format!("tournament in --out out --json --seed 1 --update{flags}"));
    play(" --exclude 1103 --anonymous --title Cup --playoff 2");
    let results = play("");
    assert_eq!(each(&results["excluded"], "/name"), serde_json::json!(["Entrant 3"]));
    assert!(
        results["title"] == "Cup"
            && results["playoff"].is_object()
            && !course.read("out/report.html").contains("ashann")
    );
    course.check("in");
    assert_eq!(course.sheet("adjustment,rank"), "1,1|,2|,disqualified");

    let results = json(&course.0, "tournament in --out out --json --include cedarcy --named --playoff 0");
    assert!(results["playoff"].is_null() && results["excluded"][0].is_null());
    assert_has(course.read("out/report.html"), &["cedarcy"]);
    assert!(!course.sheet("rank").contains("disqualified") && course.has_kept_nothing());
}

#[test]
fn the_class_s_report_has_no_id_lateness_or_upload_path_and_its_vote_no_name() {
    let signed =
        player("MA").replace("Hello from MA!", "Maria Alvarez (7001)").replace("(display \"MA sees \")", "(MAOops)");
    let class = folder(&[
        (
            "up/alvarezmaria_LATE_7001_90001_s7001.scm",
            signed.replace("(random 64)", "(help)") + "(load \"lib.scm\") (car 0)",
        ),
        ("up/alvarezmaria_LATE_7001_90002_lib.scm", "(define (help) (car 0))".into()),
        ("up/leeal_7002_90003_a.scm", player("A")),
        ("up/leeal_7003_90004_a.scm", "(define (".into()),
        ("up/royzoe_7004_90005_a.scm", "\0".repeat(9)),
    ]);
    run(&class, "tournament up --out out --seed 1");
    let report = fs::read_to_string(class.path().join("out/report.html")).unwrap();
    assert_has(&report, &["alvarezmaria</b> forfeited 2 games", "of lib.scm", "leeal (2)", "program.scm"]);
    for private in ["7001", "7002", "7003", "7004", "9000", "LATE", "up/", "up\\", "Maria"] {
        assert!(!report.contains(private), "{private} is in the report");
    }
    let (_, vote) = report.split_once("<section id=\"vote\">").unwrap();
    assert!(!vote.split_once("<details").unwrap().0.contains("MA"));
}
