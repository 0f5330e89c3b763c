//! Sessions with a worker in this process. `tests/tournament/` covers the confined ones.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::protocol::{Request, Response, Transport};
use super::worker::Worker;
use super::{Call, Fault, FaultKind, Launcher, Limits, Session, WireValue};
use crate::host::{self, Compilation, ErrorKind};
use crate::submission::Submission;
use crate::syntax::Diagnostic;

#[global_allocator]
static ALLOCATOR: crate::CountingAllocator = crate::CountingAllocator;

const LIMITS: Limits = Limits { move_seconds: None, memory_mb: 32, compilation: Compilation::Hot };

/// A worker whose replies are edited on their way back.
struct Edited(Worker, fn(String) -> String);

impl Transport for Edited {
    fn exchange(&mut self, request: Request, _seconds: f64) -> io::Result<Response> {
        let json = String::from_utf8(self.0.answer(request)?).unwrap();
        Ok(Ok(self.1(json).into_bytes()))
    }
}

impl Launcher {
    /// Like [`Launcher::in_process`], with the JSON of each reply passed through `edit`.
    pub fn editing_replies(edit: fn(String) -> String) -> Launcher {
        let start = move |_| Ok(Box::new(Edited(Worker::default(), edit)) as Box<dyn Transport>);
        Launcher { start: Arc::new(start), ..Launcher::in_process(Limits::default()) }
    }
}

fn submission(text: &str) -> Submission {
    let helper = |name: &Path| (name == "helper.scm").then(|| b"(define (helped) 'yes)".into());
    Submission::of(Path::new("nowhere/main.scm"), text.as_bytes(), &Default::default(), helper)
}

fn load(text: &str) -> Session {
    Session::load(&Launcher::in_process(LIMITS), &submission(text)).unwrap().unwrap()
}

fn call(session: &mut Session, function: &str) -> Result<String, Fault> {
    session.call_within(60.0, function, &[]).unwrap().result.map(|value| value.to_string())
}

#[test]
fn values_and_output_come_back() {
    let mut session = load(r#"(define (f x) (display "é") (list x (* x x) "s" #\a '(b . #t) (vector 1/2)))"#);
    let reply = session.call_within(60.0, "f", &[WireValue::Integer(100_000)]).unwrap();
    assert_eq!(reply.result.unwrap().to_string(), r#"(100000 10000000000 "s" #\a (b . #t) #(1/2))"#);
    assert_eq!(reply.output, "é");
}

#[test]
fn state_is_watched_and_reset() {
    let mut session = load("(define n (random 1000000)) (define (up) (set! n (+ n 1))) (define (get) n)");
    let at_first = session.state().unwrap().unwrap();
    let watched = |name| Call { watch: true, ..Call::new(name, &[], 60.0) };
    let changes = ["get", "up"].map(|name| session.call(watched(name)).unwrap().changed_state);
    assert_eq!(changes, [false, true]);
    for (seed, same) in [(0, true), (1, false)] {
        session.reset(seed).unwrap().result.unwrap();
        assert_eq!(session.state().unwrap().unwrap() == at_first, same);
    }
}

#[test]
fn two_programs_share_nothing() {
    let holder =
        "(define held '()) (define (fill) (set! held (make-vector 1200000 0)) 'full) (define (own) (pair? held))";
    let [mut first, mut second] = [holder, holder].map(load);
    // Each vector takes over half of one program's memory.
    assert_eq!([&mut first, &mut second].map(|session| call(session, "fill")), [Ok("full".into()), Ok("full".into())]);
    assert_eq!(call(&mut load("1"), "own").unwrap_err().kind, FaultKind::UndefinedName("own".into()));
}

#[test]
fn each_fault_has_its_kind_and_the_program_goes_on() {
    let mut session = load(
        "(define (fine) 1)\n(define (wrong) (car 1))\n(define (leaves) (exit))\n(define (spins) (spins))\n\
         (define (recurses) (+ 1 (recurses)))\n(define (grows) (let more ([all '()]) (more (cons 1 all))))",
    );
    for (function, seconds, kind, message) in [
        ("wrong", 60.0, FaultKind::Error, "car: expected a pair, given 1"),
        ("leaves", 60.0, FaultKind::Exit, "called exit"),
        ("spins", 0.1, FaultKind::Time, "took more than 0.1 s of CPU time"),
        ("recurses", 60.0, FaultKind::Memory, "used more than 32 MB of memory"),
        ("grows", 60.0, FaultKind::Memory, "used more than 32 MB of memory"),
    ] {
        let fault = session.call_within(seconds, function, &[]).unwrap().result.unwrap_err();
        assert_eq!((fault.kind, fault.diagnostic.message.as_str()), (kind, message));
        assert_eq!(call(&mut session, "fine"), Ok("1".into()), "after {function}");
    }
    assert_eq!(call(&mut session, "wrong").unwrap_err().diagnostic.line(), Some(2));
}

#[test]
fn a_form_that_fails_is_left_out() {
    let mut session = load("(display \"hello\")\n(car 1)\n(define (f) 2)");
    let entrant = session.entrant().clone();
    let lines: Vec<_> = entrant.failed_forms.iter().map(|form| form.fault.diagnostic.line()).collect();
    assert_eq!((entrant.output.as_str(), lines), ("hello", vec![Some(2)]));
    assert_eq!(call(&mut session, "f"), Ok("2".into()));
}

#[test]
fn only_the_given_files_can_be_loaded() {
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/scheme/players/random.scm");
    let mut session = load(&format!("(load \"helper.scm\") (define (reaches) (load {on_disk:?}))"));
    assert_eq!(call(&mut session, "helped"), Ok("yes".into()));
    assert!(matches!(call(&mut session, "reaches").unwrap_err().kind, FaultKind::MissingFile(_)));
}

#[test]
fn a_fault_has_the_calls_that_led_to_it() {
    let mut session = load("(define (inner x) (car x)) (define (outer) (list (inner 7)))");
    let frames = call(&mut session, "outer").unwrap_err().frames;
    let names: Vec<_> = frames.iter().map(|frame| frame.function.as_str()).collect();
    assert_eq!((names, &frames[0].arguments), (vec!["inner", "outer"], &Some(vec!["7".into()])));
}

#[test]
fn a_failure_of_ours_is_never_the_programs_fault() {
    let mut error = host::Error::from(Diagnostic::new("a panic"));
    error.kind = ErrorKind::Internal;
    assert_eq!(Fault::from(error).kind, FaultKind::Internal);

    // No program is known to cause one, so `exit` stands in for it.
    let launcher = Launcher::editing_replies(|json| json.replace(r#""kind":"exit""#, r#""kind":"internal""#));
    let first_load = Session::load(&launcher, &submission("(define x (exit))"));
    assert!(first_load.err().unwrap().to_string().contains("main.scm"));

    let mut session = Session::load(&launcher, &submission("(define (f) (exit))")).unwrap().unwrap();
    assert!(session.call_within(60.0, "f", &[]).is_err());

    // This form fails only in a later load, with another seed.
    let drawn = call(&mut load("(define x (random 1000000)) (define (f) x)"), "f").unwrap();
    let text = format!("(unless (= (random 1000000) {drawn}) (exit))");
    let mut session = Session::load(&launcher, &submission(&text)).unwrap().unwrap();
    assert!(session.reset(1).is_err());
}
