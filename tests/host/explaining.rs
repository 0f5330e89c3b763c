//! `(explain expression)`, and `(check-program)`.

use qubic::embed::{Compilation, ErrorKind, Scheme};

use crate::MODES;
use crate::common::{folder, qubic_in};

const PROGRAM: &str = "(define Game (list 'X (build-list 30 values)))
(define (nth items n)
  (if (= n 1)
      (car items)
      (nth (cdr items) (- n 1))))
(define (cell game n) (nth (cadr game) n))
(define (sum n) (if (= n 0) 0 (+ (cell Game n) (sum (- n 1)))))
(define (forever n) (forever (+ n 1)))
(define (deeper n) (+ 1 (deeper n)))
(define (careful n) (list (with-handlers ([void (lambda (_) (cell Game 1))]) (nth '() n)) (sum 0)))";

fn explained(mode: &str, entries: &[&str]) -> String {
    let mut arguments = vec!["run", "p.scm", "--compile", mode];
    arguments.extend(entries.iter().flat_map(|entry| ["-e", entry]));
    qubic_in(folder(&[("p.scm", PROGRAM)]), &arguments)
        .output
        .replace("To open a call, give its number: (explain N)\n", "")
}

#[test]
fn each_call_has_its_arguments_its_value_and_the_line_that_gave_it() {
    let tree = "1  (cell Game 2) → 1  ; line 6
2    (nth (cadr Game) 2) → 1  ; line 5
3      (nth '(1 2 3 4 5 6 7 8 9 10 … 1) → 1  ; line 4
1
";
    for mode in MODES {
        assert_eq!(explained(mode, &["(for ([i 99]) (sum 9))", "(explain (cell Game 2))"]), tree, "{mode}");
    }
}

#[test]
fn a_long_recursion_is_folded_and_any_call_can_be_opened() {
    let tree = explained("hot", &["(explain (sum 30))"]);
    assert!(tree.lines().count() <= 21 && tree.lines().all(|line| line.chars().count() <= 100), "{tree}");
    let fold = tree.lines().rfind(|line| line.contains("more: ")).unwrap().split_once("more: ").unwrap().1;
    let opened =
        explained("hot", &["(void (with-output-to-string (lambda () (explain (sum 30)))))", fold, "(explain 34)"]);
    assert!(opened.contains(" 34  (cell Game 29) → 28  ; line 6\n"), "{opened}");
}

#[test]
fn two_functions_that_take_turns_are_folded_too_and_a_long_argument_gives_way_to_a_short_one() {
    let turns = "(define (ev? n) (or (= n 0) (od? (- n 1)))) (define (od? n) (and (> n 0) (ev? (- n 1))))";
    let tree = explained("hot", &[turns, "(explain (ev? 101))"]);
    assert!(tree.contains("more: ") && tree.contains("(od? 0) → #f"), "{tree}");
    let wide = "(define (wide a b c d move) (range 30)) (define (row) (range 30))";
    let tree = explained("hot", &[wide, "(explain (wide (row) (row) (row) (row) '(1 2 3)))"]);
    assert!(tree.contains(" … '(1 2 3)) → "), "{tree}");
}

#[test]
fn a_handler_goes_on_under_the_call_that_it_belongs_to() {
    let tree = explained("hot", &["(explain (careful 2))"]);
    assert!(tree.contains("2    (nth '() 2) did not return  ; line 5\n3    (cell Game 1) → 0"), "{tree}");
}

#[test]
fn the_tree_is_printed_after_a_limit_and_the_program_goes_on() {
    for (call, kind) in [("(forever 0)", ErrorKind::Time), ("(deeper 0)", ErrorKind::Memory)] {
        let mut scheme = Scheme::new();
        scheme.evaluate(PROGRAM).unwrap();
        scheme.set_memory_limit(32 << 20);
        scheme.set_time_limit((kind == ErrorKind::Time).then_some(std::time::Duration::from_millis(300)));
        assert_eq!(scheme.evaluate(&format!("(explain {call})")).unwrap_err().kind, kind);
        assert!(scheme.take_output().contains(&format!("1  {call} did not return")));
        scheme.set_time_limit(None);
        assert_eq!(scheme.evaluate("(sum 3)").unwrap().as_integer(), Some(3));
    }
}

#[test]
fn generated_programs_give_the_same_results_under_explain() {
    for seed in 0..100 {
        let outcome = |call: &str| {
            let mut scheme = Scheme::new();
            scheme.set_compilation(Compilation::Hot);
            scheme.evaluate(&format!("{} {}", crate::generated::STRUCTS, crate::generated::program(seed))).unwrap();
            let result =
                scheme.evaluate(call).map(|value| value.to_string()).map_err(|error| error.message().to_owned());
            (result, scheme.evaluate("(list c v)").unwrap().to_string())
        };
        assert_eq!(outcome("(explain (f 1 2))"), outcome("(f 1 2)"), "seed {seed}");
    }
}

#[test]
fn check_program_checks_the_loaded_file_and_the_prompt_goes_on() {
    let place = folder(&[("ab.scm", "(define ABGame 0) (define (ABStartGame) (set! ABGame 0) #t)")]);
    let run = qubic_in(&place, &["run", "--game", "3x3", "ab.scm", "-e", "(check-program) (display 'after)"]);
    assert!(run.output.contains("ABStartGame displays no greeting") && run.output.ends_with("after"), "{run:#?}");
    qubic_in(&place, &["run", "-e", "(check-program)"]).failed_saying(&["no file has been loaded"]);
}

#[test]
fn a_second_definition_a_missing_quote_and_a_structs_refusal_are_placed() {
    let errors = |text: &str| qubic_in(folder(&[("p.scm", text)]), &["run", "p.scm"]).errors;
    let twice = errors("(define (f) 1)\n(define (g) 2)\n(define (f) 3)");
    assert!(twice.contains("replaces the definition on line 1\n --> p.scm:3:10"), "{twice}");
    let quote = errors("(display \"two\nlines\")\n(define (f) (display \"a) (newline))\n(define (g) (display \"b)\"))");
    assert!(quote.contains("p.scm:3:22") && quote.contains("quote is probably missing on line 3"), "{quote}");
    assert!(errors("(struct p (x))\n(define (f v)\n  (p-x v))\n(f 1)").contains("p.scm:3:3, in f"));
}
