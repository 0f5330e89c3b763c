//! The checker on automatic mutants of correct programs, beside the oracle of `oracle.scm`.
//!
//! `MUTANTS` sets the size of the seeded sample, and `-- --ignored --nocapture` shows the counts.

use std::collections::BTreeMap;
use std::time::Duration;

use qubic::embed::Scheme;
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::SliceRandom;

use super::mutation::mutations;
use super::*;

/// The oracle's limit of memory needs it.
#[global_allocator]
static ALLOCATOR: qubic::CountingAllocator = qubic::CountingAllocator;

/// The oracle's games with each mutant.
const ROUNDS: i64 = 12;
/// Its games with one that only the checker finds fault with. A rare fault needs many.
const ROUNDS_IN_DOUBT: i64 = 400;

/// A program, its prefix, and its call of WillWinP for each way in which a mutant could rightly name the sides.
const ORIGINALS: [(&str, &str, &[&str]); 5] = [
    ("reference.scm", "REF", &["(REFWillWinP move (list-ref '(X O) side))"]),
    ("flat.scm", "fl", &["(flWillWinP (+ side 1) move)", "(flWillWinP (- 2 side) move)"]),
    ("blocker.scm", "BLK", &["(BLKWillWinP move (list-ref '(X O) side))", "(BLKWillWinP move (list-ref '(O X) side))"]),
    ("history.scm", "H-", &["(H-WillWinP move)"]),
    ("connect4.scm", "CF", &["(CFWillWInP move)"]),
];

/// What the oracle finds wrong with a program, if anything.
fn oracle(text: &str, (name, prefix, calls): (&str, &str, &[&str]), rounds: i64) -> Option<String> {
    let (gravity, legal) = if game_of(name) == "connect4" { ("#t", "LegalmoveP") } else { ("#f", "LegalMoveP") };
    let fault_with = |call: &&str| {
        let script = format!(
            "{text}
            (define start-game {prefix}StartGame) (define mark-move {prefix}MarkMove)
            (define show-game {prefix}ShowGame) (define make-move {prefix}MakeMove)
            (define legal-move? {prefix}{legal}) (define win? {prefix}WinP)
            (define (will-win move side) {call}) (define takes-marker? {}) (define gravity? {gravity})
            (define drawn-game '({}))
            {}",
            if call.contains("side") { "#t" } else { "#f" },
            include_str!("../tournament/draw.txt"),
            include_str!("oracle.scm"),
        );
        let mut scheme = Scheme::new();
        scheme.set_seed(0);
        scheme.set_memory_limit(64 << 20);
        // Only an endless loop takes so long, and by this clock a busy machine changes nothing.
        #[cfg(unix)]
        scheme.set_clock(|| rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap());
        scheme.set_time_limit(Some(Duration::from_secs(5)));
        let outcome = scheme.evaluate(&script).and_then(|_| {
            (0..rounds).try_for_each(|round| {
                scheme.take_output();
                scheme.call("oracle-round", &[round.into()]).map(drop)
            })
        });
        outcome.err().map(|error| error.to_string())
    };
    calls.iter().map(fault_with).collect::<Option<Vec<_>>>()?.into_iter().next()
}

#[test]
#[ignore = "takes minutes"]
fn wrong_mutants_are_found_and_right_ones_are_not_accused() {
    let mut mutants = Vec::new();
    for original in ORIGINALS {
        let text = program(original.0);
        assert_eq!(oracle(&text, original, ROUNDS), None, "{}", original.0);
        mutants.extend(mutations(&text).into_iter().map(|mutation| (original, mutation)));
    }
    let (all, sample) = (mutants.len(), std::env::var("MUTANTS").map_or(30, |count| count.parse().unwrap()));
    mutants.shuffle(&mut ChaCha12Rng::seed_from_u64(0));
    mutants.truncate(sample);

    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (original @ (name, ..), mutation) in &mutants {
        let text = mutation.applied_to(&program(name));
        let verdict = verdict_on(&text, &["--game", game_of(name), "--move-seconds", "0.25", "--memory-mb", "64"]);
        let is_accusation =
            |finding: &&Finding| finding.severity == "error" && ["behaviour", "load"].contains(&&*finding.rule);
        let accusation = verdict.findings.iter().find(is_accusation).map(|finding| &finding.message);
        let fault = oracle(&text, *original, if accusation.is_some() { ROUNDS_IN_DOUBT } else { ROUNDS });
        let (outcome, evidence) = match (&fault, accusation) {
            (Some(_), Some(_)) => ("found", None),
            (None, None) => ("cleared", None),
            (Some(fault), None) => ("missed", Some(fault)),
            (None, Some(accusation)) => ("accused", Some(accusation)),
        };
        *counts.entry(outcome).or_default() += 1;
        if let Some(evidence) = evidence {
            println!("{outcome}: {name}, {}\n{evidence}", mutation.description(&program(name)));
        }
    }
    println!("{} of {all} mutants: {counts:?}", mutants.len());
    let [found, missed, accused] =
        ["found", "missed", "accused"].map(|outcome| counts.get(outcome).copied().unwrap_or(0));
    // About nine mutants in ten are wrong. With far fewer, the sample or the oracle is broken.
    assert!(2 * found > mutants.len(), "only {found} wrong mutants were found");
    assert!(accused == 0 && found * 100 >= 98 * (found + missed));
}
