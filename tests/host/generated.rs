//! Seeded random programs, which must print the same here as in Racket.
//!
//! They lean on what lowering has to get right: shadowing, assignment, closures, recursion among local functions and order of evaluation.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::common::{run_file, run_in_racket};

/// In a shape, `E` is any expression, `N` a number, `T` a test and `V` a variable.
/// `a`, `b` and `c` are always bound, so any of them may be shadowed or assigned anywhere.
const EXPRESSIONS: &[&str] = &[
    "N",
    "(list E E)",
    "(cons E E)",
    "(if T E E)",
    "(if E E E)",
    "(and E E)",
    "(or T E)",
    "(when T E E)",
    "(cond [T E] [T] [E => list] [else E])",
    "(case N [(0 1) E] [(2) E])",
    "(begin (set! V N) E)",
    "(begin (display N) E)",
    "(let ([a N] [b N]) E)",
    "(let* ([V N] [V N]) E E)",
    "((lambda (V . r) (cons E r)) N E)",
    "((lambda (a [c N]) E) N)",
    "(let ([f (lambda (V) E)]) (list (f N) E (f N)))",
    "(map (lambda (V) E) (list N N))",
    "(map (lambda (f) (f)) (for/list ([V 2]) (lambda () E)))",
    "(let loop ([i 2] [V N]) (if (= i 0) E (cons E (loop (- i 1) N))))",
    "(let loop ([i 2]) (if (= i 0) E (map loop (list (- i 1)))))",
    "(do ([i 0 (+ i 1)] [V N N]) ((= i 2) E) E)",
    "(letrec ([f (lambda (i) (if (= i 0) E (g (- i 1))))] [g (lambda (i) (cons E (f i)))]) (list (f 1) (g 0)))",
    "(let () (define (f) (list x E)) (define x E) (define (g) (cons (f) E)) (set! x (g)) (f))",
    "(let () (define (f i) (if (= i 0) (h) (f (- i 1)))) (define (g) E) (define x (g)) (define (h) (list x E)) (f 1))",
    "(let/ec k (list E (if T (k E) E)))",
    "(with-handlers ([number? (lambda (V) E)]) (list E (when T (raise N))))",
    "(let-values ([(a c) (values N N)]) E)",
    "(match (list E N) [(list (? number? x) V) (list x E)] [(list x ...) E])",
    "`(x ,E ,@(list E))",
    "(equal? E E)",
    "(helper N E)",
];
const NUMBERS: &[&str] = &[
    "(+ N N)",
    "(- N N)",
    "(modulo (* N N) 7)",
    "(max N N)",
    "(if T N N)",
    "(let ([V N]) N)",
    "(begin (set! V N) N)",
    "((lambda () N))",
];
const TESTS: &[&str] = &["(< N N)", "(= N N)", "(even? N)", "(not T)", "(pair? E)", "(and T T)"];

struct Generator(Xoshiro256PlusPlus);

impl Generator {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.0).unwrap()
    }

    fn fill(&mut self, shape: &str, depth: usize) -> String {
        let part = |character: char| {
            let is_leaf = depth == 0 || self.0.random_ratio(1, 5);
            let options = match (character, is_leaf) {
                ('V', _) => &["a", "b", "c"],
                ('E', true) => &["a", "b", "c", "0", "#f", "#t", "'()", "'x", "\"s\"", "'(1 . 2)"][..],
                ('N', true) => &["a", "b", "c", "0", "1", "2", "-3", "5000"],
                ('T', true) => &["#t", "#f"],
                ('E', false) => EXPRESSIONS,
                ('N', false) => NUMBERS,
                ('T', false) => TESTS,
                _ => return character.to_string(),
            };
            let shape = self.pick(options);
            self.fill(shape, depth.saturating_sub(1))
        };
        shape.chars().map(part).collect()
    }
}

fn program(seed: u64, count: usize) -> String {
    let mut generator = Generator(Xoshiro256PlusPlus::seed_from_u64(seed));
    let shapes = ["(define (f a b) E) (writeln (f 1 2))", "(writeln E)"];
    let forms: Vec<_> = shapes.iter().cycle().take(count).map(|shape| generator.fill(shape, 4)).collect();
    let start = "#lang racket/load\n(define a 1) (define b 2) (define c 3) (define (helper n e) (set! c n) e)";
    format!("{start}\n{}", forms.join("\n"))
}

#[test]
#[ignore = "needs Racket"]
fn generated_programs_print_what_racket_prints() {
    for seed in 0..4 {
        let program = program(seed, 500);
        let (ours, theirs) = (run_file(&program).clean_output(), run_in_racket(&program).clean_output());
        assert_eq!(ours.lines().count(), 500);
        for ((ours, theirs), form) in ours.lines().zip(theirs.lines()).zip(program.lines().skip(2)) {
            assert_eq!(ours, theirs, "{form}");
        }
    }
}
