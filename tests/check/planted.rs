//! Each fault of `faults.txt` is found, and laid on the right function alone.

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

fn cases() -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let mut old = "";
    for line in include_str!("faults.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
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
            ("!", Some(case)) => case.expected.push(Vec::from_iter(rest.splitn(3, ' ')).try_into().unwrap()),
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
            || case.expected.iter().any(is_named)
            || case.spoilt.contains(&finding.function.as_deref().unwrap())
    };
    let is_said = |words: &&str| findings.iter().any(|finding| finding.message.contains(words));
    case.expected.iter().all(is_found) && !case.unsaid.iter().any(is_said) && findings.iter().all(is_fair)
}

fn check_those(wanted: impl Fn(usize, &Case) -> bool) {
    let mut failures = Vec::new();
    for (_, case) in cases().iter().enumerate().filter(|&(index, case)| wanted(index, case)) {
        let verdict = verdict_on(&case.text, &["--game", case.game, "--move-seconds", "2"]);
        let findings = verdict.behaviour();
        if !is_met(case, &findings) || !findings.iter().all(|finding| is_reproduced(&case.text, finding)) {
            let messages =
                Vec::from_iter(findings.iter().map(|finding| format!("{}: {}", finding.severity, finding.message)));
            failures.push(format!("= {}\n{}", case.title, messages.join("\n")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
#[ignore = "takes minutes"]
fn even_faults_are_found() {
    check_those(|index, _| index % 2 == 0);
}

#[test]
#[ignore = "takes minutes"]
fn odd_faults_are_found() {
    check_those(|index, _| index % 2 == 1);
}

#[test]
fn the_faults_of_mark_move_are_laid_on_it() {
    check_those(|_, case| {
        case.expected.iter().all(|&[function, severity, _]| function == "MarkMove" || severity == "unchecked")
    });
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
