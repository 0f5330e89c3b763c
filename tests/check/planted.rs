//! Each fault of `faults.txt` and `more-faults.txt` is found, and laid on the right function alone.

use super::examples::is_reproduced;
use super::*;

#[derive(Default)]
struct Case {
    title: &'static str,
    game: &'static str,
    text: String,
    /// A function, a severity and words of the message.
    expected: Vec<[&'static str; 3]>,
    unsaid: Vec<&'static str>,
    /// The functions that the fault may spoil as well.
    spoilt: Vec<&'static str>,
}

fn cases(text: &'static str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let mut old = "";
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (sign, rest) = (&line[..1], line.get(2..).unwrap_or_default());
        match (sign, cases.last_mut()) {
            ("=", _) => {
                let name = rest.split_once(':').unwrap().0;
                cases.push(Case { title: rest, game: game_of(name), text: program(name), ..Case::default() });
            }
            ("?", Some(case)) => case.spoilt.push(rest),
            ("~", Some(case)) => case.unsaid.push(rest),
            ("-", _) => old = rest,
            ("+", Some(case)) => case.text = edited(&case.text, old, rest),
            ("!", Some(case)) => case.expected.push(rest.splitn(3, ' ').collect::<Vec<_>>().try_into().unwrap()),
            _ => panic!("cannot read {line}"),
        }
    }
    cases
}

fn is_met(case: &Case, findings: &[&Finding]) -> bool {
    let is_found = |&[function, severity, words]: &[&str; 3]| {
        findings.iter().any(|finding| {
            finding.function.as_deref() == Some(function)
                && finding.severity == severity
                && finding.message.contains(words)
        })
    };
    let is_fair = |finding: &&Finding| {
        let is_named = |&[function, severity, _]: &[&str; 3]| {
            finding.function.as_deref() == Some(function) && severity != "unchecked"
        };
        finding.severity == "unchecked"
            || finding.message.contains("on a sample only")
            || case.expected.iter().any(is_named)
            || case.spoilt.contains(&finding.function.as_deref().unwrap())
    };
    let is_said = |words: &&str| findings.iter().any(|finding| finding.message.contains(words));
    case.expected.iter().all(is_found) && !case.unsaid.iter().any(is_said) && findings.iter().all(is_fair)
}

fn assert_found(cases: &[Case]) {
    assert!(!cases.is_empty());
    let mut failures = Vec::new();
    for case in cases {
        let verdict = verdict_on(&case.text, &["--game", case.game, "--move-seconds", "2"]);
        let findings = verdict.behaviour();
        let (is_met, repeats) =
            (is_met(case, &findings), findings.iter().all(|finding| is_reproduced(&case.text, finding)));
        if !is_met || !repeats {
            let complaint = if is_met { "an example's calls give something else" } else { "not the case's findings" };
            let messages: Vec<_> =
                findings.iter().map(|finding| format!("{}: {}", finding.severity, finding.message)).collect();
            failures.push(format!("= {} ({complaint})\n{}", case.title, messages.join("\n")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn the_faults_are_found() {
    assert_found(&cases(include_str!("faults.txt")));
}

#[test]
#[ignore = "takes minutes"]
fn more_faults_are_found() {
    let cases = cases(include_str!("more-faults.txt"));
    std::thread::scope(|scope| {
        for half in cases.chunks(cases.len().div_ceil(2)) {
            scope.spawn(|| assert_found(half));
        }
    });
}

fn assert_an_error_is_traced_to_the_function_that_it_arose_in(runtime: &str) {
    let text = edited(&program("connect4.scm"), "(< (CFHeight column) 6)))", "(not (CFFull column))))");
    let text = text + "(define (CFFull column) (car column))";
    let verdict = verdict_on(&text, &["--game", "connect4", "--only", "LegalMoveP,MakeMove", "--runtime", runtime]);
    let finding = verdict.findings.iter().find(|finding| finding.function.as_deref() == Some("MakeMove")).unwrap();
    assert!(finding.message.contains("It uses CFLegalmoveP, which fails at the same place"), "{finding:#?}");
}

#[test]
fn an_error_is_traced_under_steel() {
    assert_an_error_is_traced_to_the_function_that_it_arose_in("steel");
}

#[test]
#[ignore = "needs Racket"]
fn an_error_is_traced_under_racket() {
    assert_an_error_is_traced_to_the_function_that_it_arose_in("racket");
}

#[test]
fn an_example_is_as_short_as_can_be_and_draws_the_board() {
    let text = edited(&program("connect4.scm"), "(CFLineP row column 1 0 marker)", "");
    let verdict = verdict_on(&text, &["--game", "connect4"]);
    let finding = verdict.behaviour().into_iter().find(|finding| finding.function.as_deref() == Some("WinP")).unwrap();
    assert!(finding.message.starts_with("CFWinP misses the 21 lines up a column\n(CFStartGame) "), "{finding:#?}");
    assert!(finding.message.contains("expected: #t\nactual:   #f\nrow 6") && finding.message.contains("[X]"));
    assert_eq!((finding.message.matches("(CFMarkMove").count(), finding.line), (7, Some(40)));
}
