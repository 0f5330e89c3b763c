//! The five restrictions, code that runs at load, and the settings that change them.

use super::*;

/// Without MarkMove's parameter no position can be set up, which keeps these checks quick.
const BASE: &str = "(define ABGame '())
(define (ABStartGame) (begin (set! ABGame '()) (display \"Hi\") #t))
(define (ABMarkMove) (begin (set! ABGame '()) (ABShowGame)))
(define (ABShowGame) (begin (ABRows) (ABShared)))
(define (ABRows) (begin (ABCells) 1)) (define (ABCells) (begin 1 2))
(define (ABMakeMove) (ABShared)) (define (ABShared) 1)
";

/// Each finding that is not about behaviour, as its rule, severity and line.
fn breaches(text: &str, config: &str) -> Vec<String> {
    breaches_with(text, config, "(define (ABMore) 1)")
}

fn breaches_with(text: &str, config: &str, helper: &str) -> Vec<String> {
    let files = folder(&[("entry.scm", text), ("course.toml", config), ("more.scm", helper)]);
    let run = qubic_in(files, &["check", "entry.scm", "--format", "json", "--config", "course.toml"]);
    let [verdict]: [Verdict; 1] = serde_json::from_str(&run.output).unwrap();
    let described = |Finding { rule, severity, line, helper, .. }: &Finding| {
        format!(
            "{rule} {severity} {}{}",
            helper.as_ref().map_or(String::new(), |name| format!("{name}:")),
            line.unwrap_or(0)
        )
    };
    verdict.findings.iter().filter(|finding| finding.rule != "behaviour").map(described).collect()
}

#[test]
fn what_only_looks_like_a_breach_is_none() {
    let innocent = "; (let ((x (list 1))) (set! x 2))
        (define (ABQuoted) '(let list (set! begin))) #;(vector 1) #| (do) |#
        (define (ABShadow list let) (let (list \"(begin)\")))
        (define ABFirst car)";
    assert_eq!(breaches(&format!("{BASE}{innocent}"), ""), [""; 0]);
}

#[test]
fn each_breach_has_its_rule_and_line() {
    for (added, expected) in [
        ("(define (helper) 1)", "prefix error 7"),
        ("(define (abHelper) 1)", "prefix error 7"),
        ("(define ABSize 4)", "variables error 7"),
        ("(define (ABF)\n(let ((x 1)) x))", "variables error 8"),
        ("(define (ABF) (let loop () 1))", "variables error 7"),
        ("(define (ABF) (do ((i 0 (+ i 1))) ((= i 2) i)))", "variables error 7"),
        ("(define (ABF) (define x 1) x)", "variables error 7"),
        ("(define (ABF x)\n\n(set! x 1))", "set error 9"),
        ("(define (ABF) (set! ABGame 1))", "set error 7"),
        ("(define (ABF) (begin 1 2))", "begin error 7"),
        ("(define (ABF x) (reverse x))", "builtins warning 7"),
        ("(define (ABF x) (when x 1))", "builtins warning 7"),
        ("(define (ABF x) (ABUndefined x))", "language warning 7"),
        ("(ABStartGame)", "load warning 7"),
        ("(car 1)", "load warning 7"),
        ("(define (ABForever) (ABForever))\n(ABForever)", "load warning 8"),
    ] {
        assert_eq!(breaches(&format!("{BASE}{added}"), "").join(", "), expected, "{added}");
    }
}

#[test]
fn set_and_begin_are_judged_by_where_they_stand() {
    let twice = edited(BASE, "(display \"Hi\")", "\n(set! ABGame 1) (display \"Hi\")");
    assert_eq!(breaches(&twice, ""), ["set error 3"]);
    assert_eq!(
        breaches(&edited(BASE, "(define (ABShared) 1)", "(define (ABShared) (begin 1))"), ""),
        ["begin error 6"]
    );
}

#[test]
fn a_misnamed_global_or_a_missing_prefix_is_one_finding() {
    assert_eq!(breaches(&BASE.replace("ABGame", "ABGameState"), ""), ["variables error 1"]);
    assert_eq!(breaches(&BASE.replace("AB", ""), ""), ["prefix error 1"]);
}

#[test]
fn code_that_was_not_seen_is_not_passed() {
    let unchecked = ["prefix", "variables", "set", "begin", "builtins"].map(|rule| format!("{rule} unchecked 7"));
    assert_eq!(
        breaches(&format!("{BASE}(load (car '(\"more.scm\")))"), "rules = {builtins = 'off', load = 'off'}"),
        unchecked[..4]
    );
    assert_eq!(breaches(&format!("{BASE}(define (ABF) (if))"), "")[0], "load error 7");
    assert_eq!(breaches(&format!("{BASE}(define (ABF) (if))"), "")[1..], unchecked);
}

#[test]
fn a_helper_is_read_wherever_its_load_stands() {
    let (config, faulty) = ("rules.builtins = 'off'", "(define (more)\n(let ((x (ABNoSuch))) x))");
    let expected = ["language warning more.scm:2", "prefix error more.scm:1", "variables error more.scm:2"];
    for load in ["(load \"more.scm\")", "(define (ABSetUp) (load \"more.scm\"))", "(include \"more.scm\")"] {
        let text = format!("{BASE}{load} (define (ABF) (ABMore))");
        assert_eq!(breaches(&text, config), [""; 0], "{load}");
        assert_eq!(breaches_with(&text.replace("ABMore", "more"), config, faulty), expected, "{load}");
    }
}

#[test]
fn a_required_module_is_held_to_its_own_language() {
    let helper = "#lang racket\n(provide ABMore)\n(define (ABMore) (ABOwn (range 3)))\n(define (ABOwn x) (set! x ()))";
    let found = breaches_with(&format!("(require \"more.scm\") {BASE}"), "rules.builtins = 'off'", helper);
    assert_eq!(found, ["language warning more.scm:4", "set error more.scm:4"]);
}

#[test]
fn a_module_cannot_use_what_it_loads() {
    let text = format!("#lang racket\n(define (ABF) (load \"more.scm\") (ABMore)) {BASE}");
    assert_eq!(breaches(&text, "rules.builtins = 'off'"), ["language warning 2"]);
}

#[test]
fn the_names_that_a_struct_makes_up_are_no_breach() {
    assert_eq!(breaches(&format!("{BASE}(define-struct ABpos (x))"), "rules.builtins = 'off'"), [""; 0]);
}

#[test]
fn the_counts_are_those_of_the_printed_findings() {
    let text = format!("{BASE}(define (ABF x) (let () (reverse x)))\n(define (ABG x) (let () (reverse (cadr x))))");
    let output = run_on(&text, "check", &[]).output;
    let [errors, warnings] = ["\nerror [", "\nwarning ["].map(|start| output.matches(start).count());
    assert!(output.ends_with(&format!(", {errors} errors, 1 warning\n")) && warnings == 1, "{output}");
    assert!(output.contains("line 7: reverse is not among the allowed built-ins (also on line 8)"), "{output}");
}

#[test]
fn settings_change_the_list_and_the_rules() {
    let text = format!("{BASE}(define (f x) (let ((y x)) (reverse y)))\n(f '(1 2))");
    let config = "builtins = ['define', 'begin', 'set!', 'quote', 'display']
        [rules]\nprefix = 'off'\nvariables = 'warning'\nload = 'off'";
    assert_eq!(breaches(&text, config), ["variables warning 7", "builtins error 7"]);
}

#[test]
fn the_printed_settings_can_be_given_back_and_an_unknown_key_cannot() {
    let printed = qubic_in(".", &["check", "--print-config"]).clean_output();
    assert_eq!(breaches(&format!("{BASE}(define (ABF x) (reverse x))"), &printed), ["builtins warning 7"]);
    let files = folder(&[("entry.scm", BASE), ("course.toml", "[points]\nWinp = 3")]);
    let run = qubic_in(files, &["check", "entry.scm", "--config", "course.toml"]);
    assert!(
        run.status == Some(2) && run.errors.contains("course.toml:2:1") && run.errors.contains("`WinP`"),
        "{run:#?}"
    );
}
