use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::syntax::reader::lexemes;
use crate::syntax::{Diagnostic, Program, Source};

const PROGRAMS: [&str; 7] = [
    include_str!("../../../scheme/players/reference.scm"),
    include_str!("../../../scheme/players/blocker.scm"),
    include_str!("../../../scheme/console/computer.scm"),
    include_str!("../../../tests/check/programs/connect4.scm"),
    include_str!("../../../tests/check/programs/flat.scm"),
    include_str!("../../../tests/check/programs/history.scm"),
    include_str!("../../../tests/check/programs/vectors.rkt"),
];

#[derive(Clone, Copy, Debug)]
enum Style {
    AsWritten,
    FlushLeft,
    /// Each line is up to three columns off.
    Ragged,
    /// One tab for each open bracket.
    Tabs,
    /// As in C: a list of several lines has its closing bracket on a line of its own.
    Dangling,
    /// Each definition is on few and long lines.
    Joined,
}

/// The program without its comments, laid out in another way.
fn restyled(program: &str, style: Style, rng: &mut ChaCha12Rng) -> String {
    let (mut text, mut open, mut line_count) = (String::new(), Vec::new(), 0);
    let mut end_of_last = 0;
    for lexeme in lexemes(program).unwrap() {
        let opened = if lexeme.closes() { open.pop() } else { None };
        let indent = match style {
            Style::Dangling if opened.is_some_and(|line| line < line_count) => Some("  ".repeat(open.len())),
            _ if !lexeme.starts_line() => None,
            Style::Joined if !open.is_empty() && rng.random_bool(0.6) => None,
            Style::AsWritten | Style::Joined => Some(" ".repeat(lexeme.column)),
            Style::FlushLeft => Some(String::new()),
            Style::Ragged => Some(" ".repeat((lexeme.column + rng.random_range(0..7)).saturating_sub(3))),
            Style::Tabs => Some("\t".repeat(open.len())),
            Style::Dangling => Some("  ".repeat(open.len())),
        };
        line_count += usize::from(indent.is_some());
        text += &indent
            .map_or_else(|| " ".repeat(usize::from(lexeme.column != end_of_last)), |indent| format!("\n{indent}"));
        text += lexeme.text;
        end_of_last = lexeme.column + lexeme.text.chars().count();
        open.extend(lexeme.opens().then_some(line_count));
    }
    text
}

fn refusal(text: &str) -> Diagnostic {
    Program::read(&Source::typed("test", 1, text.into())).err().unwrap()
}

fn named_lines(error: &Diagnostic) -> Vec<usize> {
    let places = error.notes.first().and_then(|note| note.split_once(" on line "));
    places.map_or(Vec::new(), |(_, lines)| lines.split([' ', ',']).filter_map(|word| word.parse().ok()).collect())
}

#[test]
fn a_dropped_or_doubled_bracket_is_placed_in_most_programs_of_every_style() {
    use Style::*;
    const TRIALS: usize = 30;
    let mut rng = ChaCha12Rng::seed_from_u64(12);
    for style in [AsWritten, FlushLeft, Ragged, Tabs, Dangling, Joined] {
        let (mut named, mut first) = (0, 0);
        for program in PROGRAMS {
            let text = restyled(program, style, &mut rng);
            let lines: Vec<_> = text.lines().collect();
            let closing: Vec<_> = (0..lines.len()).filter(|&index| lines[index].ends_with([')', ']'])).collect();
            for trial in 0..TRIALS {
                let index = *closing.choose(&mut rng).unwrap();
                let (kept, bracket) = lines[index].split_at(lines[index].len() - 1);
                let faulty = format!("{kept}{}", bracket.repeat(trial % 2 * 2));
                let likely =
                    named_lines(&refusal(&[&lines[..index], &[&faulty], &lines[index + 1..]].concat().join("\n")));
                assert!(likely.len() <= 3);
                named += usize::from(likely.contains(&(index + 1)));
                first += usize::from(likely.first() == Some(&(index + 1)));
            }
        }
        let [named, first] = [named, first].map(|count| 100 * count / (TRIALS * PROGRAMS.len()));
        println!("{style:?}: named in {named}%, and first in {first}%");
        // The figures of the hardest layout, which docs/figures.md quotes.
        assert!(named >= 90 && first >= 74, "{style:?}");
    }
}

#[test]
fn the_swallowed_definition_is_named_even_if_the_brackets_balance() {
    let unclosed = "(define (f x)\n  (if (null? x)\n      (car x\n      0))\n\n(define (g)\n  1)";
    let notes = [
        "a closing bracket is probably missing on line 3",
        "as it stands, the definition of g on line 6 is inside that of f",
    ];
    assert_eq!(refusal(unclosed).notes, notes);
    let balanced = Program::read(&Source::typed("test", 1, format!("{unclosed})"))).unwrap();
    assert_eq!(balanced.warnings()[0].notes, notes);
}

#[test]
fn several_brackets_and_one_in_mid_line_are_placed_too() {
    let notes = |text| refusal(text).notes;
    assert_eq!(notes("(define (f x)\n  (car (cdr x\n")[0], "3 closing brackets are probably missing on line 2");
    assert_eq!(named_lines(&refusal("(define (f)\n  1\n(define (g)\n  2\n(define (h) 3)"))[0], 2);
    assert_eq!(named_lines(&refusal("(define (f x)\n  (if (= (car x)) 1)\n      2\n      3))"))[0], 2);
}
