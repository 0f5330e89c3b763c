//! Steel against Racket.

use super::*;

#[test]
#[ignore = "needs Racket"]
fn programs_that_use_random_do_the_same_under_both() {
    for name in ["reference.scm", "vectors.rkt", "connect4.scm", "structs.rkt"] {
        let output = run_on(&program(name), "compare", &["--game", game_of(name), "--games", "2"]).clean_output();
        assert!(output.starts_with("No difference"), "{name}: {output}");
    }
}

#[test]
#[ignore = "needs Racket"]
fn the_first_difference_is_shown_with_its_calls() {
    // Steel lacks `version`, so this is true under Racket alone.
    let is_racket = "(with-handlers ([void (lambda (error) #f)]) (string? (version)))";
    for (old, new, words) in [
        ("(display \"Drop everything!\")", "(display ?)", "(CFStartGame)\n\nSteel:  line 1: #f\nRacket: line 1: #t\n"),
        ("(CFAny 4))))", "(CFAny (if ? 1 2)))))", "(CFMakeMove)\n\nSteel:  2\nRacket: 1\n"),
        (
            "(define CFGame '())",
            "(define CFGame '()) (if ? (car 1))",
            "differ in the forms that fail when the file is loaded",
        ),
    ] {
        let text = edited(&program("connect4.scm"), old, &new.replace('?', is_racket));
        let run = run_on(&text, "compare", &["--game", "connect4"]);
        assert!(run.status == Some(1) && run.output.contains(words), "{run:#?}");
    }
}

#[test]
#[ignore = "needs Racket"]
fn a_call_that_never_ends_is_no_agreement() {
    let run = run_on("(define (ABStartGame) (ABStartGame))", "compare", &["--move-seconds", "0.3"]);
    assert!(run.status == Some(1) && run.output.starts_with("Not compared in full"), "{run:#?}");
}
