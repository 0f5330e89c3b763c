//! The prelude gives the same answers in a stock Steel engine as in our host.

#[path = "../../examples/steel.rs"]
#[expect(dead_code, reason = "the example's `main` is not called")]
mod example;

use qubic::embed::Scheme;

/// Each is an entry with what it gives, or with the message of its error.
const PROBES: &[(&str, Result<&str, &str>)] = &[
    ("(with-output-to-string XXXStartGame)", Ok("seventy-six lines")),
    ("(map XXXMarkMove '((1 1 1) (1 1 2) (1 2 1)))", Ok("((1 1 1) (1 1 2) (1 2 1))")),
    ("(begin (for-each XXXMarkMove '((1 2 2) (1 3 1) (1 3 2))) (length XXXGame))", Ok("6")),
    ("(list (XXXLegalMoveP '(4 4 4)) (XXXLegalMoveP 4 4 4) (XXXLegalMoveP 1 1 1))", Ok("(#t #t #f)")),
    ("(filter XXXLegalMoveP (list '(0 1 1) '(2 2) '(2 2 2 2) '(2 2 . 2) '(2.0 2 2) 7 '() \"s\" car))", Ok("()")),
    ("(map (lambda (m) (XXXWillWinP '(1 4 1) m)) '(X x \"X\" 1 O \"o\" 2))", Ok("(#t #t #t #t #f #f #f)")),
    ("(list (XXXWillWinP 1 4 2 'O) (XXXWillWinP 1 4 2) (XXXWillWinP '(1 4 1)))", Ok("(#t #f #t)")),
    ("(list (XXXWinP '(1 4 1)) (XXXWinP 1 3 1) (XXXWillWinP '(1 1 1) 'X))", Ok("(#f #f #f)")),
    ("(XXXMarkMove '(1 1 1))", Err("XXXMarkMove: (1 1 1) is taken by X")),
    ("(XXXMarkMove '(0 1 1))", Err("XXXMarkMove: (0 1 1) is not on the cube")),
    ("(XXXWinP 5 1 1)", Err("XXXWinP: (5 1 1) is not on the cube")),
    ("(XXXWillWinP '(1 4 1) 'Z)", Err("XXXWillWinP: Z is not a marker")),
    ("(list (XXXChooseMove) (XXXChooseMove (cdr XXXGame)) (length XXXGame))", Ok("((1 4 1) (1 4 1) 6)")),
    ("(XXXWinP (XXXMakeMove))", Ok("#t")),
    ("(with-output-to-string XXXShowGame)", Ok("| [X][X][X][X] |")),
    ("(XXXMakeMove)", Err("the game is over: X has won")),
    ("(begin (set! XXXGame (cdr XXXGame)) (list (XXXLegalMoveP 1 4 1) (XXXWinP 1 1 1)))", Ok("(#t #f)")),
];

#[test]
fn a_stock_engine_answers_as_our_host_does() {
    // Ours starts first, which keeps every Steel engine in this process from making a folder in the user's home.
    let mut host = Scheme::with_prelude();
    let mut stock = example::engine().unwrap();
    for &(probe, expected) in PROBES {
        match (host.evaluate(probe), stock.run(probe), expected) {
            (Ok(ours), Ok(theirs), Ok(part)) => {
                let theirs = theirs[0].to_string().replace("#true", "#t").replace("#false", "#f");
                assert_eq!(ours.to_string(), theirs, "{probe}");
                assert!(theirs.contains(part), "{probe}: {theirs}");
            }
            (Err(ours), Err(theirs), Err(start)) => {
                assert!(ours.message().starts_with(start), "{probe}: {ours}");
                assert!(theirs.to_string().ends_with(ours.message()), "{probe}: {theirs}");
            }
            (ours, theirs, _) => panic!("{probe}: {:?} and {theirs:?}", ours.map(|value| value.to_string())),
        }
    }
}
