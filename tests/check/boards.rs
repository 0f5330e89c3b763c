//! A correct program and faulty ones on other boards. A naive referee confirms what each finding expects.

use std::collections::HashMap;

use super::examples::{Example, is_reproduced};
use super::*;

/// The rules of a game in their plainest form. It shares no code with the checker.
struct Referee {
    sizes: [i64; 3],
    length: i64,
    gravity: bool,
}

type Markers = HashMap<[i64; 3], usize>;

impl Referee {
    fn of(game: &str) -> Referee {
        let sizes = numbers(game.split(',').next().unwrap());
        let length = game.split_once("line=").map_or(*sizes.iter().min().unwrap(), |(_, rest)| numbers(rest)[0]);
        Referee { sizes: [sizes[0], sizes[1], *sizes.get(2).unwrap_or(&1)], length, gravity: game.contains("gravity") }
    }

    /// The correct program for this game.
    fn program(&self) -> String {
        let Referee { sizes: [rows, columns, planes], length, gravity } = self;
        let sizes = format!("(define (ANRows) {rows}) (define (ANColumns) {columns}) (define (ANPlanes) {planes})");
        let rules =
            format!("(define (ANLength) {length}) (define (ANGravityP) {})", if *gravity { "#t" } else { "#f" });
        format!("{sizes} {rules}\n{}", program("any-board.scm"))
    }

    /// The empty cell that a move takes.
    fn cell(&self, markers: &Markers, written: &[i64]) -> Option<[i64; 3]> {
        let at = |height| match *written {
            [column] => [height, column, 1],
            [row, column] => [row, column, height],
            _ => written.try_into().unwrap(),
        };
        let cell = (1..=if self.gravity { 99 } else { 1 }).map(at).find(|cell| !markers.contains_key(cell))?;
        (0..3).all(|axis| (1..=self.sizes[axis]).contains(&cell[axis])).then_some(cell)
    }

    fn has_line(&self, markers: &Markers, side: usize) -> bool {
        let steps = (0..27).filter(|&n| n != 13).map(|n| [n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1]);
        let holds = |from: &[i64; 3], step: [i64; 3]| {
            (0..self.length).all(|n| markers.get(&[0, 1, 2].map(|axis| from[axis] + n * step[axis])) == Some(&side))
        };
        markers.keys().any(|from| steps.clone().any(|step| holds(from, step)))
    }

    /// Whether the example's game is legal, and its last call should give what it expects.
    fn agrees_with(&self, example: &Example) -> bool {
        let calls = example.games[0].join(" ");
        let mut markers = Markers::new();
        for call in calls.rsplit("(ANStartGame)").next().unwrap().split("(AN").skip(1) {
            let (function, arguments) = call.split_once([' ', ')']).unwrap();
            let written =
                arguments.split(if arguments.starts_with('\'') { &[')'][..] } else { &[' ', ')'] }).next().unwrap();
            let cell = || self.cell(&markers, &numbers(written));
            let (turn, is_won) = (markers.len() % 2, self.has_line(&markers, 1 - markers.len() % 2));
            let truth = match function {
                "MarkMove" => {
                    let Some(cell) = cell().filter(|_| !is_won) else { return false };
                    markers.insert(cell, turn);
                    continue;
                }
                "WinP" => is_won,
                "LegalMoveP" => cell().is_some(),
                "WillWinP" => {
                    let side = usize::from(!arguments.contains("first"));
                    self.has_line(&markers.clone().into_iter().chain([(cell().unwrap(), side)]).collect(), side)
                }
                _ => continue,
            };
            return example.expected == if truth { "#t" } else { "#f" };
        }
        true
    }
}

fn numbers(text: &str) -> Vec<i64> {
    text.split(|character: char| !character.is_ascii_digit() && character != '-')
        .filter_map(|word| word.parse().ok())
        .collect()
}

const ODD_BOARDS: [&str; 9] = [
    "3x3",
    "3x3x3",
    "5x8,line=4",
    "4x4x4,gravity",
    "2x5x5,line=3",
    "2x3,line=3",
    "3x2,line=3,gravity",
    "2x2x3,line=3,gravity",
    "4x4,line=3,gravity",
];
const LARGE_BOARDS: [&str; 5] =
    ["30x30,line=3", "10x10x10", "30x30", "30x30,line=5,gravity", "10x10x10,line=4,gravity"];

/// An edit that is a fault on every board, the function that it spoils, and words of the finding.
const FAULTS: [[&str; 4]; 8] = [
    ["(ANWinsP (ANTopCell move) (- 3 (ANTurn)))", "(ANWinsP (ANTopCell move) (ANTurn))", "WinP", "misses all"],
    ["marker) (ANLength))", "marker) (- (ANLength) 1))", "WinP", "and a gap"],
    [" 1 (ANRun row column plane (- a) (- b) (- c) marker)", " 1", "WillWinP", "misses"],
    [
        "(eqv? (apply ANAt (ANFreeCell move)) 0)",
        "(not (memv (apply ANAt (ANFreeCell move)) '(1 2)))",
        "LegalMoveP",
        "off the board",
    ],
    ["(list (- 3 (ANTurn))", "(list (ANTurn)", "MarkMove", "does not pass the turn"],
    ["(list 1 (ANCopies", "(list (if (null? ANGame) 1 (ANTurn)) (ANCopies", "StartGame", "does not fully reset"],
    ["(reverse plane)", "(cdr (reverse plane))", "ShowGame", ""],
    ["(ANMarkMove (ANChooseMove", "(values (ANChooseMove", "MakeMove", "does not mark"],
];

fn assert_clean(game: &str) {
    let verdict = verdict_on(&Referee::of(game).program(), &["--game", game]);
    assert!(verdict.behaviour().is_empty(), "{game}: {:#?}", verdict.behaviour());
}

fn assert_found(game: &str, [old, new, function, words]: [&str; 4]) {
    let referee = Referee::of(game);
    let text = edited(&referee.program(), old, new);
    // Some of these faults make the markers hard to work out, and the referee must know whose they are.
    let verdict = verdict_on(&text, &["--game", game, "--markers", "first,second"]);
    let findings = verdict.behaviour();
    let is_wanted = |finding: &&Finding| {
        finding.function.as_deref() == Some(function) && finding.severity == "error" && finding.message.contains(words)
    };
    assert!(findings.iter().any(is_wanted), "{game}, {new}: {findings:#?}");
    for finding in findings {
        assert!(
            Example::in_finding(finding).is_none_or(|example| referee.agrees_with(&example)),
            "{game}: {finding:#?}"
        );
        assert!(is_reproduced(&text, finding), "{game}: {finding:#?}");
    }
}

#[test]
fn a_correct_program_is_clean_on_odd_boards() {
    ODD_BOARDS.into_iter().for_each(assert_clean);
}

#[test]
fn each_fault_is_found_on_an_odd_board() {
    ODD_BOARDS.into_iter().zip(FAULTS.into_iter().cycle()).for_each(|(game, fault)| assert_found(game, fault));
}

#[test]
#[ignore = "takes minutes"]
fn every_fault_is_found_on_every_odd_board() {
    ODD_BOARDS.into_iter().for_each(|game| FAULTS.into_iter().for_each(|fault| assert_found(game, fault)));
}

#[test]
#[ignore = "takes minutes"]
fn large_boards_are_checked_in_full_within_the_default_time() {
    LARGE_BOARDS.into_iter().for_each(assert_clean);
    assert_found(
        "10x10x10",
        ["(0 0 1) ", "", "WinP", "misses the 2 lines straight through the planes that we tried\n"],
    );
    assert_found("30x30,line=3", FAULTS[6]);
}

#[test]
fn findings_speak_of_the_board_at_hand() {
    assert_found("3x3", ["(1 -1 0) ", "", "WinP", "ANWinP misses the falling diagonal\n"]);
    assert_found("3x3", [FAULTS[1][0], FAULTS[1][1], "WinP", "on two and a gap"]);
    assert_found("4x5,line=3", ["(>= (ANBoth", "(= (ANBoth", "WillWinP", "misses a run of more than 3"]);
    assert_found(
        "2x3,line=3",
        ["(define (ANWinP move)", "(define (ANWinP move) #f) (define (ANUnused move)", "WinP", "all 2 lines\n"],
    );
    assert_found(
        "3x3",
        ["(ANLegalMoveP move)", "(ANLegalMoveP row column) (define move (list row column))", "LegalMoveP", "takes 2"],
    );
}

#[test]
#[ignore = "needs Racket"]
fn steel_and_racket_agree_on_other_boards() {
    for game in ["3x3x3", "3x3x3,gravity", "2x3,line=3"] {
        let output = run_on(&Referee::of(game).program(), "compare", &["--game", game]).clean_output();
        assert!(output.starts_with("No difference") && !output.contains("failed"), "{game}: {output}");
    }
}
