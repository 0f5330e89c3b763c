//! The library's interpreter, on the test harness's own small threads.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use qubic::embed::{ErrorKind, Scheme, Value};

#[global_allocator]
static ALLOCATOR: qubic::CountingAllocator = qubic::CountingAllocator;

fn shown(scheme: &mut Scheme, text: &str) -> String {
    scheme.evaluate(text).unwrap().to_string()
}

#[test]
fn deep_values_of_every_kind_are_freed_on_a_small_stack() {
    let work = || {
        let mut scheme = Scheme::new();
        scheme.evaluate("(struct node (next))").unwrap();
        for link in [
            "(cons i deep)",
            "(list deep)",
            "(vector deep)",
            "(box deep)",
            "(node deep)",
            "(hash 0 deep)",
            "(lambda () deep)",
            "(let ([held deep]) (set! held deep) (lambda () held))",
            "(cons (vector deep) i)",
        ] {
            let code = format!("(void (for/fold ([deep '()]) ([i 200000]) {link}))");
            assert_eq!(shown(&mut scheme, &code), "#<void>");
        }
        let outlives_its_interpreter = scheme.evaluate("(range 1000000)").unwrap();
        drop(scheme);
        assert_eq!(outlives_its_interpreter.items().count(), 1_000_000);
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn source_nested_to_the_limit_needs_no_large_stack() {
    let mut scheme = Scheme::new();
    let nest = |open: &str, close: &str, depth| format!("{}0{}", open.repeat(depth), close.repeat(depth));
    assert_eq!(shown(&mut scheme, &nest("(add1 ", ")", 1_000)), "1000");
    assert_eq!(shown(&mut scheme, &nest("(let ([x 1]) (+ x ", "))", 498)), "498");
    assert_eq!(shown(&mut scheme, &nest("((lambda () ", "))", 499)), "0");
    assert_eq!(shown(&mut scheme, &nest("(for/sum ([i 1]) ", ")", 300)), "0");
    assert_eq!(shown(&mut scheme, &format!("(flatten `{})", nest("(,1 ", ")", 990))).len(), 1_983);
    assert!(scheme.evaluate("(define-syntax-rule (m) (list (m))) (m)").unwrap_err().message().contains("does not end"));
}

#[test]
fn interpreters_on_one_thread_have_their_own_definitions_and_memory() {
    let (mut small, mut large) = (Scheme::new(), Scheme::new());
    small.set_memory_limit(4 << 20);
    let code = "(define all (range 300000)) (length all)";
    assert_eq!(shown(&mut large, code), "300000");
    assert_eq!(small.evaluate(code).unwrap_err().kind, ErrorKind::Memory);
    assert_eq!(shown(&mut small, "(for/last ([i 100]) (length (range 20000)))"), "20000");
    assert_eq!(small.evaluate("all").unwrap_err().message(), "all is not defined");
}

#[test]
fn results_errors_and_entries_leave_nothing_behind() {
    let mut scheme = Scheme::new();
    scheme.set_memory_limit(1 << 20);
    for entry in 1_000..6_000 {
        let code = format!("(define (f) (when \"s{entry}\" (make-list 50 'a{entry}))) (for/last ([i 200]) (f))");
        assert_eq!(scheme.evaluate(&code).unwrap().items().count(), 50);
        assert_eq!(scheme.evaluate(&format!("(car {entry})")).unwrap_err().kind, ErrorKind::Raised);
    }
}

#[test]
fn errors_keep_their_places_however_many_texts_have_been_compiled() {
    let mut scheme = Scheme::new();
    scheme.evaluate("(define (f x)\n(car x)) (f '(1))").unwrap();
    for (a, b) in (0..50).flat_map(|a| (0..50).map(move |b| (a, b))) {
        assert_eq!(scheme.evaluate(&format!("(+ {a} {b})")).unwrap().as_integer(), Some(a + b));
    }
    assert_eq!(scheme.evaluate("(f 1)").unwrap_err().line(), Some(2));
}

#[test]
fn the_time_limit_goes_by_the_given_clock_and_cannot_be_caught() {
    let (mut scheme, now) = (Scheme::new(), Rc::new(Cell::new(0)));
    let clock = now.clone();
    scheme.set_clock(move || Duration::from_secs(clock.get()));
    scheme.register("an-hour-passes", move |[]| Ok(now.replace(now.get() + 3_600).to_string().into()));
    scheme.set_time_limit(Some(Duration::from_secs(60)));
    let code = "(with-handlers ([void void]) (an-hour-passes) (let loop () (loop)))";
    assert_eq!(scheme.evaluate(code).unwrap_err().kind, ErrorKind::Time);
    assert_eq!(shown(&mut scheme, "(length (range 100000))"), "100000");
}

#[test]
fn a_primitive_can_use_another_interpreter_but_a_function_stays_with_its_own() {
    let (mut outer, mut inner) = (Scheme::new(), Scheme::with_prelude());
    let function = inner.evaluate("(lambda (x) x)").unwrap();
    outer.register("legal?", move |[at]| {
        inner.call("XXXLegalMoveP", std::slice::from_ref(at)).map_err(|error| error.to_string())
    });
    assert_eq!(shown(&mut outer, "(for/last ([i 1000]) (map legal? '((1 1 1) (5 1 1))))"), "(#t #f)");
    assert_eq!(outer.evaluate("(legal?)").unwrap_err().message(), "legal?: expected 1 argument, given 0");
    let error = outer.call("map", &[function, Value::list([1])]).unwrap_err();
    assert_eq!(error.message(), "this function belongs to another interpreter");
}
