//! Seeded random programs, which must behave the same whatever is compiled, and print the same as in Racket.
//!
//! They lean on what lowering and compiling have to get right: shadowing, assignment, closures, loops, order of
//! evaluation, the unusual cases of arithmetic, errors, continuations, cycles, and redefinition under a running
//! caller.
//! `GENERATED_PROGRAMS=100000` tries that many, and `GENERATED_FROM` gives the first seed.

use std::ops::Range;

use qubic::embed::{Compilation, Scheme};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::common::run_in_racket;
use crate::{MODES, run_file_in};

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
    "(let swap ([i 3] [a a] [b b] [c N]) (if (= i 0) E (swap (- i 1) b c a)))",
    "(letrec ([f (lambda (i V) (if (= i 0) E (g (- i 1))))] [g (lambda (i) (if T (f i N) E))]) (f 2 N))",
    "(let outer ([i 2]) (let inner ([j i]) (cond [(> j 0) (inner (- j 1))] [(> i 0) (outer (- i 1))] [else E])))",
    "(for*/list ([V '(1 2)] #:when T [V (in-range 3 0 -2)]) E)",
    "(for/fold ([V N]) ([V v] [i (in-naturals)] #:break T) N)",
    "(for/or ([V (in-range 0.5 2)]) (and T E))",
    "(for/fold ([a N] [b N] #:result (list a b)) ([c 2]) (values N N))",
    "(vector->list (vector E N))",
    "(begin (vector-set! v (modulo (index N) 3) N) E)",
    "(let ([w (vector E)]) (let ([old (vector-ref w 0)]) (vector-set! w 0 E) (list old (vector-ref w 0))))",
    "(let ([w (box E)]) (cons (unbox w) (begin (set-box! w E) (unbox w))))",
    "(let ([f (let ([V N]) (lambda () (set! V N) (list a b c)))]) (list (f) (f)))",
    "(let ([f (lambda () (list V))]) (list (eq? f f) (let ([x (f)]) (eq? x x)) (eq? (f) (f))))",
    "(apply (lambda (V . r) (cons E r)) N (list E E))",
    "(apply list E '(1 2))",
    "((if T cons list) E E)",
    "(filter (lambda (V) T) (list N N))",
    "(foldl (lambda (V r) (cons E r)) '() (list N N))",
    "(sort (list N N N) <)",
    "(match (point N E) [(point 0 x) x] [(point V x) #:when T E] [_ E])",
    "(point-y (point E E))",
    "(nth (+ 1 (modulo (index N) 3)) (list E E E))",
    "(let ([h (make-hash)]) (hash-set! h N E) (hash-ref h N (lambda () E)))",
    "(assoc N (list (list N E) (list 1 E)))",
    "(dynamic-wind (lambda () (display 'in)) (lambda () E) (lambda () (display 'out)))",
    "(let ([n 0] [k #f]) (let ([r (list E (call/cc (lambda (x) (set! k x) 0)))]) (set! n (+ n 1)) (if (< n 2) (k n) r)))",
    "(with-handlers ([exn:fail? (lambda (e) E)]) (list E F))",
    "(if T E (if T E F))",
    "(let ([w (vector E 0)]) (vector-set! w 1 (list w E)) (eq? w (car (vector-ref w 1))))",
    "(let ([w (box 0)]) (set-box! w (hash 'all w 'part E)) (hash-ref (unbox w) 'part))",
    "(let ([h (make-hasheq)]) (hash-set! h h (point h E)) (point-y (hash-ref h h)))",
    "(letrec ([p (delay (cons E p))]) (car (force p)))",
    "(let ([f #f]) (set! f (lambda (i) (if (= i 0) E (f 0)))) (f 1))",
    "(let ([n (node #f E)]) (set-node-next! n (node n E)) (node-item (node-next (node-next n))))",
    "(let ([w (vector (list E))]) (let ([old (vector-ref w 0)]) (vector-fill! w E) (list E old)))",
    "(call/cc (lambda (k) (for-each (lambda (V) (when T (k E))) (list N N)) E))",
    "(let/ec k (dynamic-wind void (lambda () (list (k E))) (lambda () (display 'left))))",
    "(let ([f (lambda (V) E)]) (list (ormap f (list N)) (andmap f (list N N)) (eq? f (car (list f)))))",
    "(vector->list (vector-map (lambda (V) E) (build-vector 2 (lambda (V) N))))",
    "(map (lambda (a b) (map (lambda (V) E) (list a b))) (list N) (list N))",
    "(for/list ([V (in-range (modulo (index N) 3) 2.5)] [i (in-range (min N 2))]) E)",
    "(let-values ([(a b) (if T (values N N) (apply values (list N N)))]) E)",
    "(match (list N E N) [(list x ... (? number? V) y ...) (list x y E)])",
    "(begin (eval '(define (changing a) (+ a 7))) E)",
    "(begin (eval `(define (changing a) (list-ref '(4 5 6) ,(modulo (index N) 3)))) E)",
    "(begin (eval '(set! changing -)) E)",
    "(begin (eval `(define steady ,N)) E)",
];
/// `F` is one of these, which mostly fail.
const FAULTS: &[&str] = &[
    "(car E)",
    "(cadr E)",
    "(cdar E)",
    "(+ N E)",
    "(< E N)",
    "(quotient N 0)",
    "(vector-ref v N)",
    "(vector-set! '#(1) 0 N)",
    "(list-ref (list E) N)",
    "(point-y E)",
    "(nth 5 (list E))",
    "(helper E)",
    "(E N)",
    "(missing E)",
    "(map car (list E))",
    "(for ([i (in-range 2 E)] [j 1]) E)",
    "(let-values ([(x y) (if T (values E E E) E)]) x)",
    "(first (cons E E))",
    "(apply + N E)",
    "(for ([V '(1 . 2)]) E)",
    "(let () (define (f) x) (define x (f)) x)",
    "(error 'oops \"~a\" E)",
];
const NUMBERS: &[&str] = &[
    "(+ N N)",
    "(- N N)",
    "(modulo (* (index N) (index N)) 7)",
    "(* N 3 (index N))",
    "(- N)",
    "(+ N 1 N)",
    "(- N 1)",
    "(add1 N)",
    "(abs N)",
    "(min N N N)",
    "(quotient (index N) -2)",
    "(remainder (index N) 3)",
    "(modulo (index N) -3)",
    "(vector-ref v (modulo (index N) 3))",
    "(for/sum ([V 3]) N)",
    "(let ([x N]) (changing x))",
    "(count-down 3 N)",
    "steady",
    "(max N N)",
    "(if T N N)",
    "(let ([V N]) N)",
    "(begin (set! V N) N)",
    "((lambda () N))",
];
const TESTS: &[&str] = &[
    "(< N N)",
    "(= N N)",
    "(>= N N)",
    "(<= N 1)",
    "(> N 0)",
    "(<= N N N)",
    "(<= 0 N 2)",
    "(> 3 N -3)",
    "(odd? (index N))",
    "(equal? '() E)",
    "(= steady a)",
    "(zero? N)",
    "(integer? N)",
    "(even? (index N))",
    "(not T)",
    "(pair? E)",
    "(null? E)",
    "(eqv? N N)",
    "(point? E)",
    "(and T T)",
    "(or T T)",
];
const BODIES: &[&str] = &[
    "(list (callee N)\nE)",
    "(if T (callee N N)\nE)",
    "(let loop ([i 1])\n(if (= i 0) (callee N) (begin E\n(loop 0))))",
    "(list (let loop ([i 1])\n(if (= i 0) (callee N) (begin E\n(loop 0)))))",
    "(for/list ([V 2])\n(cons (callee N) E))",
];
const SMALL_NUMBERS: &[&str] = &["a", "b", "c", "0", "1", "2", "-3", "5000"];
const UNUSUAL_NUMBERS: &[&str] = &["9223372036854775807", "-9223372036854775808", "2147483647", "1/2", "2.5"];

const DEFINITIONS: &str = "(define a 1) (define b 2) (define c 3) (define v (vector 0 1 2)) (define steady 4)
(define (helper n e) (set! c n) e) (define (changing a) a) (define (index n) (inexact->exact (floor n)))
(define (nth n items) (if (= n 1) (car items) (nth (- n 1) (cdr items))))
(define (count-down i sum) (if (= i 0) sum (count-down (- i 1) (+ sum (changing i)))))
(define (show f . arguments) (writeln (with-handlers ([void (lambda (e) 'error)]) (apply f arguments))))";
pub const STRUCTS: &str = "(struct point (x y) #:transparent) (struct node (next item) #:mutable)";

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
                ('N', true) if self.0.random_ratio(1, 12) => UNUSUAL_NUMBERS,
                ('N', true) => SMALL_NUMBERS,
                ('F', _) => FAULTS,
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

/// It defines `f`, and shows some of its results. One in four calls it often enough for it to become hot.
pub fn program(seed: u64) -> String {
    let mut generator = Generator(Xoshiro256PlusPlus::seed_from_u64(seed));
    let callee = generator.fill("(define (callee a [b 1]) E)", 3);
    let body = generator.pick(BODIES);
    let caller = generator.fill(&format!("(define (f a b)\n{body})"), 3);
    let rounds = if seed.is_multiple_of(4) { 55 } else { 2 };
    format!("{DEFINITIONS}\n{callee}\n{caller}\n(for ([i {rounds}]) (set! c 3) (vector-fill! v 1) (show f i 2))")
}

fn seeds(default_count: u64) -> Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|text: String| text.parse::<u64>().unwrap());
    let first = setting("GENERATED_FROM").unwrap_or(0);
    first..first + setting("GENERATED_PROGRAMS").unwrap_or(default_count)
}

/// What it prints, and the whole report of each error in two more calls that nothing protects.
fn behaviour(program: &str, compilation: Compilation) -> Vec<String> {
    let mut scheme = Scheme::new();
    scheme.set_compilation(compilation);
    scheme.evaluate(&format!("{STRUCTS} {program}")).unwrap();
    let mut outcome = |call| scheme.evaluate(call).map_or_else(|error| error.to_string(), |value| value.to_string());
    vec![outcome("(f 1 2)"), outcome("(list (f 0 'x))"), scheme.take_output()]
}

#[test]
fn generated_programs_behave_the_same_whatever_is_compiled() {
    for seed in seeds(200) {
        let program = program(seed);
        let expected = behaviour(&program, Compilation::Off);
        for compilation in [Compilation::Hot, Compilation::All] {
            assert_eq!(behaviour(&program, compilation), expected, "seed {seed}, {compilation:?}:\n{program}");
        }
    }
}

/// What Steel holds of a continuation cannot be traced, so on Steel a cycle through one may stay.
#[test]
fn generated_programs_give_their_memory_back() {
    for seed in seeds(60) {
        let program = program(seed);
        for compilation in [Compilation::Off, Compilation::All] {
            if compilation == Compilation::Off && program.contains("(set! k x)") {
                continue;
            }
            let mut scheme = Scheme::new();
            scheme.set_compilation(compilation);
            scheme
                .evaluate(&format!("{STRUCTS} {program} (define (again) (for ([i 60]) (set! c 3) (show f 1 2)))"))
                .unwrap();
            let mut level = || {
                scheme.call("again", &[]).unwrap();
                scheme.memory_in_use()
            };
            let (before, after) = (level().max(level()), level().min(level()));
            assert!(after < before + 60 * 32, "seed {seed}, {compilation:?}: from {before} to {after}:\n{program}");
        }
    }
}

#[test]
#[ignore = "needs Racket"]
fn generated_programs_print_what_racket_prints() {
    for batch in Vec::from_iter(seeds(1_000)).chunks(100) {
        let programs: Vec<_> = batch.iter().map(|seed| program(*seed)).collect();
        let text = format!("#lang racket/load\n{STRUCTS}\n{}", programs.join("(display \"=\")\n"));
        let theirs = run_in_racket(&text).clean_output();
        for mode in MODES {
            let ours = run_file_in(mode, &text).clean_output();
            assert_eq!(ours.split('=').count(), programs.len());
            for ((ours, theirs), program) in ours.split('=').zip(theirs.split('=')).zip(&programs) {
                assert_eq!(ours, theirs, "--compile {mode}:\n{program}");
            }
        }
    }
}
