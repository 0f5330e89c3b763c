//! Files as they are saved, and files that use other files.

use crate::MODES;
use crate::common::{evaluate, folder, qubic_in, run_file};

const CLEAN: &str = "; café\n(define (Mark) \"é x\")\n(list (Mark) 'a)";
const RESULT: &str = "(\"é x\" a)\n";

#[test]
fn every_way_of_saving_gives_the_clean_files_result() {
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(order).collect();
    let windows_1252 = CLEAN.chars().map(|character| character as u8).collect();
    let texts =
        [format!("\u{feff}{CLEAN}\n"), CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r")].map(String::into_bytes);
    for bytes in texts.into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows_1252]) {
        assert_eq!(run_file(bytes).clean_output(), RESULT);
    }
}

#[test]
fn pasted_quotes_and_spaces_work_with_a_warning() {
    let run = run_file("(define\u{a0}(Mark) “é x”)\n(list (Mark) ‘a)");
    assert_eq!((run.status, run.output.as_str()), (Some(0), RESULT));
    assert_eq!(run.errors.matches("DrRacket would not take them").count(), 2, "{}", run.errors);
    assert_eq!(run_file("(display \"“a\u{a0}b”\")").clean_output(), "“a\u{a0}b”");
}

#[test]
fn what_is_no_program_is_named() {
    run_file("#reader(lib\"read.ss\"\"wxme\")WXME0108 ## ").failed_saying(&["case.scm", "WXME", "cut short"]);
    run_file("%PDF-1.4").failed_saying(&["PDF", "plain text"]);
    let folder = folder(&[("inner/a.scm", "")]);
    qubic_in(&folder, &["run", "absent.scm"]).failed_saying(&["absent.scm", "no such file"]);
    qubic_in(&folder, &["run", "inner"]).failed_saying(&["folder"]);
}

const WXME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/host/data/wxme");

#[test]
fn drrackets_own_files_run_with_the_lines_that_it_shows() {
    let run = qubic_in(WXME, &["run", "comments.rkt"]);
    assert!(run.output.ends_with("refers to it.\nλ é \"\n(1 2)\n"), "{run:?}");
    run.failed_saying(&["comments.rkt:8:1"]);
    let run = qubic_in(WXME, &["run", "collapsed.scm"]);
    assert_eq!(run.output.trim(), r#"(3/2 ("a\n;b" #\; #(1) -7/3) 1/2)"#);
    run.failed_saying(&["collapsed.scm:5:1"]);
    let run = qubic_in(WXME, &["run", "drawing.scm", "-e", "(procedure? logo) (boxed)"]);
    assert_eq!(run.output, "#t\n");
    run.failed_saying(&["box is not supported", "drawing.scm:2"]);
}

#[test]
fn drrackets_own_files_can_be_helpers() {
    for form in ["load", "require", "include"] {
        let code = format!("({form} \"pictures.scm\") (length (board))");
        assert_eq!(qubic_in(WXME, &["run", "-e", &code]).clean_output(), "(2 #t #f)2\n");
    }
}

#[test]
fn a_continuation_runs_no_form_of_a_helper_twice() {
    let helper = "(define k #f) (display (call/cc (lambda (here) (set! k here) 1))) (display 2) (k 3) (display 4)";
    let folder = folder(&[("a.scm", helper)]);
    for mode in MODES {
        for code in ["(load \"a.scm\")", "(require \"a.scm\")"] {
            assert_eq!(qubic_in(&folder, &["run", "--compile", mode, "-e", code]).clean_output(), "1234");
        }
    }
}

#[test]
fn load_gives_the_last_value_and_keeps_to_the_current_namespace() {
    let folder = folder(&[("a.scm", "(define x 1) 2 3")]);
    let code =
        "(define x 0) (parameterize ([current-namespace (make-base-namespace)]) (list (load \"a.scm\") (eval 'x) x))";
    assert_eq!(qubic_in(folder, &["run", "-e", code]).clean_output(), "(3 1 0)\n");
}

#[test]
fn the_courses_commands_find_the_game_whatever_namespace_is_current() {
    let code = "(current-namespace (make-base-namespace)) (XXXStartGame) (XXXMarkMove '(1 1 1)) (undo) XXXGame";
    assert!(evaluate(code).clean_output().ends_with("\n()\n"));
}

#[test]
fn a_name_from_a_form_that_we_lack_is_not_called_undefined() {
    let folder = folder(&[
        ("contract.rkt", "#lang racket\n(provide twice) (define/contract (twice n) (-> number? number?) (* 2 n))"),
        ("record.rkt", "#lang racket\n(provide point?) (define-record-type point (make-point) point?)"),
    ]);
    let run = qubic_in(&folder, &["run", "-e", "(require \"contract.rkt\") 1 (twice 2)"]);
    assert_eq!(run.output, "1\n");
    run.failed_saying(&["define/contract is not supported"]);
    qubic_in(&folder, &["run", "-e", "(require \"record.rkt\")"])
        .failed_saying(&["define-record-type is not supported"]);
}

#[test]
fn the_definition_that_runs_last_is_the_one_said_to_replace() {
    for (main, warning) in [
        ("(load \"helper.scm\")\n(define (greet) 2)", "replaces the greet of helper.scm:1\n --> main.scm:2"),
        ("(define (greet) 2)\n(load \"helper.scm\")", "replaces the greet of main.scm:1\n --> helper.scm:1"),
    ] {
        let run = qubic_in(folder(&[("main.scm", main), ("helper.scm", "(define (greet) 1)")]), &["run", "main.scm"]);
        assert!(run.errors.contains(warning) && run.errors.matches("warning").count() == 1, "{}", run.errors);
    }
}

#[test]
fn a_file_without_case_keeps_the_capitals_of_its_definitions() {
    let header = r#"#reader(lib "htdp-advanced-reader.ss" "lang")((read-case-sensitive #f))"#;
    let folder = folder(&[("a.rkt", format!("{header}(define (ABGo) (abnext)) (define (ABNext) 'X)"))]);
    assert_eq!(qubic_in(folder, &["run", "a.rkt", "-e", "(ABGo)"]).clean_output(), "x\n");
}

#[test]
fn load_exposes_definitions_and_prints_no_values() {
    let folder =
        folder(&[("lib/a.rkt", "#lang racket\n(load \"b.scm\") (define (A) (B)) 5"), ("lib/b.scm", "(define (B) 'b)")]);
    assert_eq!(qubic_in(folder, &["run", "-e", "(define (Go) (load \"lib/a.rkt\") (A)) (Go)"]).clean_output(), "b\n");
}

#[test]
fn required_files_keep_their_private_names_and_run_once() {
    let folder = folder(&[
        (
            "one.rkt",
            "#lang racket\n(provide One (struct-out p)) (struct p (x)) (display 1) (define (helper) 1) (define (One) (helper))",
        ),
        (
            "two.rkt",
            "#lang racket\n(require \"one.rkt\") (provide (rename-out [helper Two])) (define (helper) (+ (One) 1))",
        ),
        (
            "main.rkt",
            "#lang racket\n(define (Early) (One))\n(require \"one.rkt\" (prefix-in t: \"./two.rkt\"))\n(define (helper) 3)",
        ),
    ]);
    let run = qubic_in(folder, &["run", "main.rkt", "-e", "(list (Early) (t:Two) (helper) (p-x (p 4)))"]);
    assert_eq!(run.clean_output(), "1(1 2 3 4)\n");
}

#[test]
fn files_that_require_each_other_are_refused() {
    let folder = folder(&[("a.rkt", "(require \"b.rkt\")"), ("b.rkt", "(require \"a.rkt\")")]);
    qubic_in(folder, &["run", "a.rkt"]).failed_saying(&["requiring itself"]);
}

#[test]
fn a_name_that_another_file_defined_gets_a_warning_but_reloading_does_not() {
    let folder = folder(&[("a.scm", "(define (nth) 1)"), ("b.scm", "\n(define (nth) 2)")]);
    let run = qubic_in(&folder, &["run", "a.scm", "b.scm", "-e", "(nth)"]);
    assert_eq!(run.output, "2\n");
    assert!(run.errors.contains("warning: this replaces the nth of a.scm:1\n --> b.scm:2:10"), "{}", run.errors);
    assert_eq!(qubic_in(&folder, &["run", "a.scm", "./a.scm"]).clean_output(), "");
}

#[test]
fn a_files_text_cannot_steer_the_terminal_through_an_error() {
    let errors = run_file("(error \"\x1b[2J\") ; \x1b]0;title\x07").failed_saying(&["\\u{1b}[2J"]);
    assert!(!errors.contains(['\x1b', '\x07']));
}

#[test]
fn include_puts_a_files_forms_in_its_place() {
    let folder = folder(&[
        ("main.scm", "(define (f x) (include \"parts/a.scm\")) (f 2)"),
        ("parts/a.scm", "(include (file \"b.scm\")) (* x y)"),
        ("parts/b.scm", "(define y 3)"),
        ("loop.scm", "(include \"loop.scm\") (include \"loop.scm\")"),
    ]);
    assert_eq!(qubic_in(&folder, &["run", "main.scm"]).clean_output(), "6\n");
    qubic_in(&folder, &["run", "loop.scm"]).failed_saying(&["ends up including itself"]);
}

#[test]
fn a_teaching_language_holds_only_in_its_own_file() {
    let folder = folder(&[("a.rkt", "#lang htdp/bsl\n(define (in? x l) (member x l))")]);
    let run = qubic_in(&folder, &["run", "a.rkt", "-e", "(list (in? 1 '(1)) (member 1 '(1)) 0.5)"]);
    assert_eq!(run.clean_output(), "(#t (1) 0.5)\n");
}
