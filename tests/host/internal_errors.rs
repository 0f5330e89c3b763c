//! A fault of ours is never the program's, and a mistake of the program's is never ours.

use std::io;

use qubic::embed::{Compilation, Console, ErrorKind, Scheme};

fn in_every_mode(test: impl Fn(&mut Scheme)) {
    for compilation in [Compilation::Off, Compilation::Hot, Compilation::All] {
        let mut scheme = Scheme::new();
        scheme.set_compilation(compilation);
        test(&mut scheme);
    }
}

struct BrokenConsole;

impl Console for BrokenConsole {
    fn write(&mut self, _: &str) -> io::Result<()> {
        panic!("planted")
    }
}

#[test]
fn a_panic_is_internal_and_cannot_be_caught_and_the_interpreter_goes_on() {
    in_every_mode(|scheme| {
        scheme.register("boom", |[]| panic!("planted"));
        scheme.set_console(BrokenConsole);
        scheme.set_memory_limit(8 << 20);
        scheme.evaluate("(define (deep n last) (if (= n 0) (last) (+ 1 (deep (- n 1) last))))").unwrap();
        for code in [
            "(boom)",
            "(with-handlers ([void void]) (deep 200 boom))",
            "(with-handlers ([void void]) (deep 200 (lambda () (display 1))))",
            "(let/ec leave (dynamic-wind void (lambda () (deep 200 boom)) boom))",
        ] {
            assert_eq!(scheme.evaluate(code).unwrap_err().kind, ErrorKind::Internal, "{code}");
            assert_eq!(scheme.evaluate("(deep 200 (const 0))").unwrap().as_integer(), Some(200));
        }
        assert_eq!(scheme.evaluate("(range 1000000)").unwrap_err().kind, ErrorKind::Memory);
    });
}

#[test]
fn a_program_cannot_pass_its_own_error_off_as_internal() {
    in_every_mode(|scheme| {
        scheme.register("boom", |[]| panic!("planted"));
        let ours = scheme.evaluate("(boom)").unwrap_err();
        for message in [ours.message(), "stack overflowed!"] {
            let error = scheme.evaluate(&format!("(error {message:?})")).unwrap_err();
            assert_eq!((error.kind, error.message()), (ErrorKind::Raised, message));
        }
    });
}

/// Calls a function with no argument, with each value, and with seeded pairs and triples.
const MISUSE: &str = r#"
    (struct point (x y) #:transparent #:mutable)
    (define (awkward-values)
      (list 0 -1 2 1/2 +nan.0 'name "text" (string #\a) #\a #f '() '(1 2) '((1 . 2)) '(1 . 2)
            (vector 1 2) (box 1) (make-hash '((1 . 2))) (point 1 2) car (lambda all 0) (open-output-string)))
    (define (misuse function)
      (define values (awkward-values))
      (define (any-value) (list-ref values (random (length values))))
      (define (try . arguments) (with-handlers ([void void]) (apply function arguments)))
      (try)
      (for ([first values])
        (try first)
        (try first (any-value))
        (try first (any-value) (any-value))))"#;

#[test]
fn no_misuse_of_a_built_in_is_internal() {
    let manual = include_str!("../../docs/dialect.md");
    let listing = manual.split_once("## Functions").unwrap().1.split_once("\n## ").unwrap().0;
    let names: Vec<_> = listing.split('`').skip(1).step_by(2).flat_map(str::split_whitespace).collect();
    assert!(names.len() > 300);
    in_every_mode(|scheme| {
        scheme.set_memory_limit(8 << 20);
        scheme.evaluate(MISUSE).unwrap();
        for name in names.iter().filter(|name| !["exit", "sleep"].contains(name)) {
            if let Err(error) = scheme.evaluate(&format!("(misuse {name})")) {
                // A range with a step of 0 has no end, and an after-thunk runs outside the handler.
                let expected = if *name == "dynamic-wind" { ErrorKind::Raised } else { ErrorKind::Memory };
                assert_eq!(error.kind, expected, "{name}: {error}");
            }
        }
    });
}
