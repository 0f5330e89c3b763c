//! Every kind of board, against a referee that knows nothing of the product's.

use std::collections::HashMap;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::class::{Class, assert_has, named};

struct Rules {
    name: &'static str,
    sizes: [i64; 3],
    line: i64,
    /// How many numbers a move has.
    numbers: usize,
}

const BOARDS: [Rules; 7] = [
    Rules { name: "qubic", sizes: [4, 4, 4], line: 4, numbers: 3 },
    Rules { name: "connect4", sizes: [6, 7, 1], line: 4, numbers: 1 },
    Rules { name: "3x3", sizes: [3, 3, 1], line: 3, numbers: 2 },
    Rules { name: "5x8,line=4", sizes: [5, 8, 1], line: 4, numbers: 2 },
    Rules { name: "4x6,line=3,gravity", sizes: [4, 6, 1], line: 3, numbers: 1 },
    Rules { name: "2x5x3,line=3", sizes: [2, 5, 3], line: 3, numbers: 3 },
    Rules { name: "3x4x5,gravity", sizes: [3, 4, 5], line: 3, numbers: 2 },
];

impl Rules {
    /// A program that picks moves at random. A careful one tries again if there is no room.
    fn program(&self, careful: bool) -> String {
        let [row, column, plane] = self.sizes.map(|size| format!("(+ 1 (random {size}))"));
        let (any, room) = match self.numbers {
            1 => (column, self.sizes[0]),
            2 => (format!("(list {row} {column})"), self.sizes[2]),
            _ => (format!("(list {row} {column} {plane})"), 1),
        };
        let fits = format!("(< (length (filter (lambda (made) (equal? made move)) Game)) {room})");
        format!(
            "(define Game '()) (define (StartGame) (set! Game '()))
             (define (MarkMove move) (set! Game (cons move Game)) move)
             (define (MakeMove) (let ([move {any}]) (if {} (MarkMove move) (MakeMove))))",
            if careful { &fits } else { "#t" }
        )
    }

    /// The result of these moves, which must be legal and must stop at the first win.
    fn judge(&self, moves: &[Value]) -> Option<&str> {
        let mut held: HashMap<[i64; 3], usize> = HashMap::new();
        for (turn, written) in moves.iter().enumerate() {
            let numbers = written
                .as_i64()
                .map_or_else(|| serde_json::from_value(written.clone()).unwrap(), |column| vec![column]);
            assert_eq!((numbers.len(), written.is_array()), (self.numbers, self.numbers > 1));
            let at_height = |height| match numbers[..] {
                [column] => [height, column, 1],
                [row, column] => [row, column, height],
                _ => [numbers[0], numbers[1], numbers[2]],
            };
            let cell = (1..=30).map(at_height).find(|cell| !held.contains_key(cell)).unwrap();
            assert!((0..3).all(|axis| (1..=self.sizes[axis]).contains(&cell[axis])), "{}: {cell:?}", self.name);
            held.insert(cell, turn % 2);
            let run = |step: [i64; 3], sign: i64| {
                let along = |count: i64| [0, 1, 2].map(|axis| cell[axis] + sign * count * step[axis]);
                (1..).take_while(|&count| held.get(&along(count)) == Some(&(turn % 2))).count() as i64
            };
            let mut steps = (14..27).map(|code| [code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1]);
            if steps.any(|step| run(step, 1) + 1 + run(step, -1) >= self.line) {
                assert_eq!(turn + 1, moves.len(), "{}: play went on after a win", self.name);
                return Some("line");
            }
        }
        (held.len() as i64 == self.sizes.iter().product::<i64>()).then_some("full")
    }
}

#[test]
fn a_correct_and_a_faulty_program_are_refereed_as_a_naive_referee_would() {
    for rules in &BOARDS {
        let class = Class::of(&[("correct.scm", rules.program(true)), ("faulty.scm", rules.program(false))]);
        let results = class.json(&format!("tournament . builtin:blocker --games 10 --seed 1 --game {}", rules.name));
        assert_eq!(results["settings"]["game"], rules.name);
        for game in results["games"].as_array().unwrap() {
            let moves = game["moves"].as_array().unwrap();
            let last_mover = &game[["second", "first"][moves.len() % 2]];
            let (reason, winner) = match rules.judge(moves) {
                Some("full") => ("full", &Value::Null),
                other => (other.unwrap_or("illegal"), last_mover),
            };
            assert_eq!(json!([game["reason"], game["winner"]]), json!([reason, winner]), "{}: {game}", rules.name);
        }
        let forfeits = |name| named(&results["standings"], name)["forfeits"].as_u64().unwrap();
        assert_eq!([forfeits("correct"), forfeits("builtin:blocker")], [0, 0], "{}", rules.name);
        // Under gravity a game is often won before anything is full.
        assert!(forfeits("faulty") > 0 || rules.name.contains("gravity") || rules.numbers == 1, "{}", rules.name);
    }
}

#[test]
fn the_skeleton_fits_its_game_and_last_years_program_does_not() {
    let class = Class::of(&[("old.scm", BOARDS[0].program(true))]);
    for rules in &BOARDS[1..] {
        class.write("new.scm", class.text(&format!("new AB --game {}", rules.name)));
        assert_has(&class.read("new.scm"), &format!("qubic check FILE --game {} ", rules.name));
        let results = class.json(&format!("match new.scm builtin:random --games 1 --game {}", rules.name));
        let first_move = &results["games"][0]["moves"][0];
        assert_eq!(*first_move, if rules.numbers == 1 { json!(1) } else { json!(vec![1; rules.numbers]) });
    }
    assert_has(&class.text("match old.scm builtin:random --game 5x5"), "is not a list of a row and a column");
}

#[test]
fn a_game_on_another_board_is_watched_kept_and_resumed() {
    let class = Class::of(&[]);
    let command = "match builtin:blocker builtin:random --seed 1 --out results --game";
    assert_has(&class.text(&format!("{command} 3x3x3 --watch")), "with three in a line.");
    assert_has(&class.read("results/report.html"), "3×3×3 tournament");
    class.run(&format!("{command} 3x3x3,line=3")).success().stderr(contains("Resuming after 2 of 2"));
    class.run(&format!("{command} 3x3x3,gravity")).code(1).stderr(contains(r#"--game was "3x3x3""#));
}

#[test]
fn a_board_past_the_limits_is_refused_by_every_command() {
    let class = Class::of(&[]);
    for command in ["new AB", "check a", "compare a", "match a b", "tournament a"] {
        class.run(&format!("{command} --game 11x11x11")).code(2).stderr(contains("1331 cells, and the limit is 1000"));
        class.run(&format!("{command} --game 3x4,line=5")).code(2).stderr(contains("no line so long"));
    }
    class.run("match builtin:perfect builtin:random --game 4x4").code(2).stderr(contains("plays only qubic"));
}
