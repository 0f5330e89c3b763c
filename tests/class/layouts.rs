//! Seeded classes with awkward names, in each site's layout, come back as the same students with the same programs.
//! Then each gets their own grade in that site's gradebook.

use qubic::workflow::{Gradebook, Grader, Roster, Rules};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

const FIRST_NAMES: [&str; 9] = ["Ann", "Ann Marie", ".", "Zoë", "王", "Jo_Ann", "Late", "Question", "Al - Bo"];
const LAST_NAMES: [&str; 8] = ["Ash", "de la Cruz", "O'Neil", "Müller-Lüdenscheidt", "Attempt", "Lab_2", "Lee 3", "伟"];
/// A student's own name for a file may look like any site's.
const FILES: [&str; 10] = [
    "game.scm",
    ".game.scm",
    "my game (1).rkt",
    "2024_10_05.scm",
    "hw_3_101_qubic.scm",
    "20231234_qubic.scm",
    "x_1101_assignsubmission_file_q.scm",
    "hw_al_attempt_2025-01-02-09-00-00_q.scm",
    "1-2 - Al Ash - Sep 24, 2024 926 PM.scm",
    "hw1_question_7_8_q.scm",
];

struct Person {
    first: &'static str,
    last: &'static str,
    id: u32,
    file: &'static str,
    is_late: bool,
}

impl Person {
    fn name(&self) -> String {
        format!("{} {}", self.first, self.last)
    }

    fn canvas_name(&self) -> String {
        format!("{}{}", self.first, self.last).to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '_', "")
    }

    fn program(&self) -> String {
        format!("(define (P{}StartGame) #t)", self.id)
    }
}

/// The paths that a site gives a person's program and their other files, and its gradebook's headings and their row.
struct Layout {
    program: fn(&Person) -> String,
    others: fn(&Person) -> Vec<(String, String)>,
    headings: &'static str,
    row: fn(&Person) -> String,
}

const CANVAS: Layout = Layout {
    program: |p| {
        format!("{}{}_{}_{}_{}", p.canvas_name(), ["", "_LATE"][p.is_late as usize], p.id, p.id + 500_000, p.file)
    },
    others: |p| vec![(format!("{}_{}_{}_essay.pdf", p.canvas_name(), p.id, p.id + 600_000), "%PDF-".into())],
    headings: "Student,ID,Grade (55)",
    row: |p| format!("\"{}, {}\",{},", p.last, p.first, p.id),
};

const MOODLE: Layout = Layout {
    program: |p| format!("{}_{}_assignsubmission_file/{}", p.name(), p.id, p.file),
    others: |p| vec![(format!("{}_{}_assignsubmission_onlinetext/onlinetext.html", p.name(), p.id), "<p>".into())],
    headings: "Identifier,Full name,Grade",
    row: |p| format!("Participant {},{},", p.id, p.name()),
};

const LAYOUTS: [Layout; 9] = [
    CANVAS,
    Layout {
        program: |p| format!("{}_x{}_question_777_{}_{}", p.canvas_name(), p.id, p.id + 500_000, p.file),
        others: |_| Vec::new(),
        ..CANVAS
    },
    MOODLE,
    Layout {
        program: |p| format!("{}_{}_assignsubmission_file_{}", p.name(), p.id, p.file),
        others: |_| Vec::new(),
        headings: "識別碼,全名,Grade",
        row: |p| format!("參與者{},{},", p.id, p.name()),
    },
    // Each team's number is the next participant's.
    Layout {
        program: |p| format!("Team_{}_{}_assignsubmission_file/{}", p.id, p.id, p.file),
        others: |_| Vec::new(),
        headings: "ID,Vollständiger Name,Status,Gruppe,Grade",
        row: |p| format!("Teilnehmer/in{},{},,Team {},", p.id - 1, p.name(), p.id),
    },
    Layout {
        program: |p| format!("HW_3_{}_{}_attempt_2025-01-10-08-00-00_{}", p.id, p.id, p.file),
        others: |p| {
            vec![(
                format!("HW_3_{}_{}_attempt_2025-01-09-23-00-00_game.scm", p.id, p.id),
                "(define (OldStartGame) 1)".into(),
            )]
        },
        headings: "Last Name,First Name,Username,Grade [Total Pts: 100 Score] |9",
        row: |p| format!("{},{},{}_{},Needs Grading", p.last, p.first, p.id, p.id),
    },
    Layout {
        program: |p| format!("作业 3_u{}_尝试_2025-01-10-08-00-00_{}", p.id, p.file),
        others: |p| {
            vec![(format!("作业 3_u{}_尝试_2025-01-10-08-00-00.txt", p.id), format!("名称：{}（u{}）", p.name(), p.id))]
        },
        headings: "姓氏,名字,用户名,Grade [总分：100 分数] |9",
        row: |p| format!("{},{},u{},需要评分", p.last, p.first, p.id),
    },
    Layout {
        program: |p| format!("{}-2557 - {} {} - Oct 1, 2024 1205 AM/{}", p.id, p.name(), p.id, p.file),
        others: |p| {
            vec![(
                format!("{}-2557 - {} {} - Sep 30, 2024 926 PM/a.scm", p.id, p.name(), p.id),
                "(define (OldStartGame) 1)".into(),
            )]
        },
        headings: "OrgDefinedId,Last Name,First Name,Grade Points Grade <Numeric MaxPoints:100>",
        row: |p| format!("#1,{} {},{},", p.last, p.id, p.first),
    },
    Layout {
        program: |p| format!("hw_export/submission_{}/{}", p.id, p.file),
        others: |p| {
            let entry =
                format!("submission_{}:\n  :submitters:\n  - :name: \"{}\"\n    :sid: S{}\n", p.id, p.name(), p.id);
            vec![("hw_export/submission_metadata.yml".into(), entry + "  :results:\n    output: 'no\n\n'\n")]
        },
        headings: "Name,SID,Grade",
        row: |p| format!("{},S{},", p.name(), p.id),
    },
];

fn class(rng: &mut ChaCha8Rng) -> Vec<Person> {
    let person = |id| Person {
        first: FIRST_NAMES.choose(rng).unwrap(),
        last: LAST_NAMES.choose(rng).unwrap(),
        id,
        file: FILES.choose(rng).unwrap(),
        is_late: rng.random(),
    };
    let mut class: Vec<Person> = (1101..1113).map(person).collect();
    class.shuffle(rng);
    class
}

#[test]
fn every_student_comes_back_with_their_own_program_and_gets_their_own_grade() {
    let rules = Rules { game: "3x3".parse().unwrap(), ..Rules::default() };
    let nothing = Roster::of_files(vec![("a.scm".into(), Vec::new())], false, &rules).unwrap();
    let zero = Grader::in_process(&rules, None).unwrap().grade("", &nothing.programs[0].1, drop);
    for (seed, layout) in (0..40).flat_map(|seed| LAYOUTS.iter().map(move |layout| (seed, layout))) {
        let class = class(&mut ChaCha8Rng::seed_from_u64(seed));
        let mut files = std::collections::BTreeMap::<String, String>::new();
        for person in &class {
            for (path, text) in
                (layout.others)(person).into_iter().chain([((layout.program)(person), person.program())])
            {
                *files.entry(path).or_default() += &text;
            }
        }
        let download =
            ("download.zip".into(), super::zip(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, text)))));
        let roster = Roster::of_files(vec![download], false, &rules).unwrap();
        assert_eq!(roster.programs.len(), class.len(), "{:#?} {:?}", files.keys(), roster.warnings);

        let mut graded = Vec::new();
        for person in &class {
            let is_theirs = |text: &String| *text == person.program();
            let own = roster
                .programs
                .iter()
                .find(|(_, own)| own.sources.as_ref().is_ok_and(|own| is_theirs(&own.main().text)));
            let student = own.and_then(|(_, own)| own.student.clone());
            let id = student.as_ref().map_or("", |student| &student.id);
            assert!(id.ends_with(&person.id.to_string()), "{id} for {}", (layout.program)(person));
            graded.push(qubic::workflow::Graded {
                student,
                adjustment: Some((person.id - 1100).into()),
                ..zero.clone()
            });
        }
        let rows = String::from_iter(class.iter().map(|person| (layout.row)(person) + "\n"));
        let students = Vec::from_iter(graded.iter().flat_map(|graded| &graded.student));
        let book = Gradebook::read(format!("{}\n{rows}", layout.headings).as_bytes(), &students).unwrap();
        let filled = String::from_utf8(book.fill("Grade", &graded).unwrap().bytes).unwrap();
        for (row, person) in filled.lines().skip(1).zip(&class) {
            assert!(row.ends_with(&format!(",{}", person.id - 1100)), "seed {seed}: {row} in\n{filled}");
        }
    }
}

#[test]
fn names_that_no_site_can_have_written_enter_as_plain_files() {
    for names in [
        ["ash_101_3_qubic.scm", "birch_101_4_qubic.scm", "cedar_101_5_qubic.scm"],
        ["ash_101_3_qubic.scm", "birch_102_3_qubic.scm", "cedar_103_3_qubic.scm"],
        ["hw_101_3_ash.scm", "hw_101_3_birch.scm", "hw_101_3_cedar.scm"],
        ["cs_101_2001_qubic.scm", "cs_101_2002_qubic.scm", "cs_101_2003_qubic.scm"],
        ["HW_3_101_ash.scm", "HW_3_102_birch.scm", "HW_3_103_cedar.scm"],
        ["ash_101_3_qubic.scm", "birch.scm", "cedar.scm"],
        ["a_2024_10_05.scm", "b_2024_10_6_b.scm", "c_2024_10_7_1.scm"],
        ["al_hw_v_2025-01-02-09-00-00_a.scm", "bo_hw_v_2025-01-02-09-00-00_a.scm", "c.scm"],
    ] {
        let files = names.map(|name| (name.into(), b"(define (ABStartGame) #t)".into()));
        let roster = Roster::of_files(files.into(), false, &Rules::default()).unwrap();
        assert_eq!(roster.programs.iter().filter(|(_, program)| program.student.is_none()).count(), 3, "{names:?}");
    }
}

#[test]
fn canvas_has_groups_that_end_in_a_number_anonymous_students_and_the_instructor_s_copies() {
    for (names, expected) in [
        (&["lab_1_1101_5001_a.scm", "lab_2_LATE_1103_5002_a.scm"][..], &["lab_1 1101", "lab_2 1103"][..]),
        (&["al_12_5001_2024_a.scm", "bo_13_5002_a.scm"], &["al 12", "bo 13"]),
        (&["LATE_anon_x7Kq_345_a.scm", "anon_Zz_346_a.scm"], &["anon_x7Kq x7Kq", "anon_Zz Zz"]),
        (&["al_12_5001_a.scm", "al_12_5001_a copy.scm", "bo_13_link.html"], &["al 12", "bo 13"]),
    ] {
        let files = names.iter().map(|name| (name.into(), Vec::new())).collect();
        let roster = Roster::of_files(files, false, &Rules::default()).unwrap();
        let students = roster.programs.iter().flat_map(|(_, program)| &program.student);
        assert_eq!(Vec::from_iter(students.map(|student| format!("{} {}", student.name, student.id))), expected);
    }
}
