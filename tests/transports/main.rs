//! One suite for both ways of reaching a worker: a confined process, and this process.

use std::path::Path;

use qubic::embed::Compilation;
use qubic::entrant::{Cause, Fault, Launcher, Limits, Runtime, Session, WireValue};
use qubic::submission::Submission;

#[global_allocator]
static ALLOCATOR: qubic::CountingAllocator = qubic::CountingAllocator;

const LIMITS: Limits = Limits { move_seconds: None, memory_mb: 32, compilation: Compilation::Hot };

macro_rules! over_both_transports {
    ($($test:ident),* $(,)?) => {
        mod confined {
            use super::*;
            $(#[test] fn $test() {
                super::$test(&Launcher::confined(env!("CARGO_BIN_EXE_qubic").into(), Runtime::Steel, LIMITS).unwrap())
            })*
        }
        mod in_process {
            use super::*;
            $(#[test] fn $test() { super::$test(&Launcher::in_process(LIMITS)) })*
        }
    };
}

over_both_transports!(
    values_and_output_come_back,
    state_is_watched_and_reset,
    two_programs_share_nothing,
    each_fault_has_its_cause_and_the_program_goes_on,
    a_form_that_fails_is_left_out,
    only_the_given_files_can_be_loaded,
    what_is_no_program_is_refused,
);

fn submission(text: &str) -> Submission {
    let helper = |name: &Path| (name == "helper.scm").then(|| b"(define (helped) 'yes)".into());
    Submission::of(Path::new("nowhere/main.scm"), text.as_bytes(), helper)
}

fn load(launcher: &Launcher, text: &str) -> Session {
    Session::load(launcher, &submission(text)).unwrap().unwrap()
}

fn call(session: &mut Session, function: &str) -> Result<String, Fault> {
    session.call(function, &[]).unwrap().result.map(|value| value.to_string())
}

fn values_and_output_come_back(launcher: &Launcher) {
    let mut session = load(launcher, r#"(define (f x) (display "é") (list x (* x x) "s" #\a '(b . #t) (vector 1/2)))"#);
    let reply = session.call("f", &[WireValue::Integer(100_000)]).unwrap();
    assert_eq!(reply.result.unwrap().to_string(), r#"(100000 10000000000 "s" #\a (b . #t) #(1/2))"#);
    assert_eq!(reply.output, "é");
}

fn state_is_watched_and_reset(launcher: &Launcher) {
    let mut session = load(launcher, "(define n (random 1000000)) (define (up) (set! n (+ n 1))) (define (get) n)");
    let at_first = session.state().unwrap().unwrap();
    let changes = ["get", "up"].map(|name| session.call_watching(name, &[]).unwrap().result.unwrap().changed_state);
    assert_eq!(changes, [false, true]);
    for (seed, same) in [(0, true), (1, false)] {
        session.reset(seed).unwrap().result.unwrap();
        assert_eq!(session.state().unwrap().unwrap() == at_first, same);
    }
}

fn two_programs_share_nothing(launcher: &Launcher) {
    let holder =
        "(define held '()) (define (fill) (set! held (make-vector 1200000 0)) 'full) (define (own) (pair? held))";
    let [mut first, mut second] = [holder, holder].map(|text| load(launcher, text));
    // Each vector takes over half of one program's memory.
    assert_eq!([&mut first, &mut second].map(|session| call(session, "fill")), [Ok("full".into()), Ok("full".into())]);
    assert_eq!(call(&mut load(launcher, "1"), "own").unwrap_err().diagnostic.message, "own is not defined");
}

fn each_fault_has_its_cause_and_the_program_goes_on(launcher: &Launcher) {
    let mut session = load(
        launcher,
        "(define (fine) 1)\n(define (wrong) (car 1))\n(define (leaves) (exit))\n(define (spins) (spins))\n\
         (define (recurses) (+ 1 (recurses)))\n(define (grows) (let more ([all '()]) (more (cons 1 all))))",
    );
    for (function, seconds, cause, message) in [
        ("wrong", 60.0, Cause::Error, "car: expected a pair, given 1"),
        ("leaves", 60.0, Cause::Exit, "called exit"),
        ("spins", 0.1, Cause::Time, "took more than 0.1 s of CPU time"),
        ("recurses", 60.0, Cause::Memory, "used more than 32 MB of memory"),
        ("grows", 60.0, Cause::Memory, "used more than 32 MB of memory"),
    ] {
        let fault = session.call_within(seconds, function, &[]).unwrap().result.unwrap_err();
        assert_eq!((fault.cause, fault.diagnostic.message.as_str()), (cause, message));
        assert_eq!(call(&mut session, "fine"), Ok("1".into()), "after {function}");
    }
    assert_eq!(call(&mut session, "wrong").unwrap_err().diagnostic.line(), Some(2));
}

fn a_form_that_fails_is_left_out(launcher: &Launcher) {
    let mut session = load(launcher, "(display \"hello\")\n(car 1)\n(define (f) 2)");
    let entrant = session.entrant().clone();
    let lines = Vec::from_iter(entrant.failed_forms.iter().map(|form| form.fault.diagnostic.line()));
    assert_eq!((entrant.output.as_str(), lines), ("hello", vec![Some(2)]));
    assert_eq!(call(&mut session, "f"), Ok("2".into()));
}

fn only_the_given_files_can_be_loaded(launcher: &Launcher) {
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/scheme/players/random.scm");
    let mut session = load(launcher, &format!("(load \"helper.scm\") (define (reaches) (load {on_disk:?}))"));
    assert_eq!(call(&mut session, "helped"), Ok("yes".into()));
    assert!(call(&mut session, "reaches").unwrap_err().diagnostic.message.contains("only files of its own folder"));
}

fn what_is_no_program_is_refused(launcher: &Launcher) {
    for (text, why) in [("(define (f)", "never closed"), ("%PDF-1.7", "it is a PDF")] {
        let refusal = Session::load(launcher, &submission(text)).unwrap().err().unwrap();
        assert!(refusal.message.contains(why), "{refusal}");
    }
}
