//! The Scheme host against its yardsticks: Pretty Big for starting, the reference player for the course's calls, and
//! itself for loading. See also searches.rs.

mod timing;

use std::fmt::Write;
use std::process::Command;

use timing::{median, qubic, succeed};

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let save = |text: &str| {
        let path = folder.path().join("program.scm");
        std::fs::write(&path, text).unwrap();
        path
    };

    let ours = median(51, || succeed(qubic().args(["run", "-e", "(XXXLegalMoveP '(1 1 1))"])));
    println!("launch to first result: {ours:.1?}");
    if Command::new("racket").arg("--version").output().is_ok() {
        let theirs =
            median(11, || succeed(Command::new("racket").args(["-n", "-l", "lang/plt-pretty-big-text", "-e", "1"])));
        println!("  Pretty Big: {theirs:.1?}, {:.1} times as long", theirs.div_duration_f64(ours));
    } else {
        println!("  Pretty Big was not measured: racket is not installed");
    }

    let sets = save("(define n 0) (for ([i 5000000]) (set! n i))");
    let time = median(5, || succeed(qubic().arg("run").arg(&sets)));
    println!("a turn of a loop that sets a global: {:.0?}", time / 5_000_000);

    let course_calls = ["run", "scheme/players/reference.scm", "benches/course_calls.scm"];
    assert!(qubic().args(course_calls).status().unwrap().success());

    // A student's game is followed by the name of its function, and only where `hint` is mentioned.
    for (name, mention) in [("Mark", "#f"), ("ABMarkMove", "#f"), ("ABMarkMove", "hint")] {
        let marks = save(&format!(
            "(define game 0) (define ({name} move) (set! game move)) (for ([i 20000000]) ({name} i)) (void {mention})"
        ));
        let time = median(5, || succeed(qubic().arg("run").arg(&marks)));
        println!("a call of {name}, in a file that ends in (void {mention}): {:.0?}", time / 20_000_000);
    }

    let once = save(&(1..=2_000).fold(definitions(2_000), |text, n| text + &format!("(void (f{n} '() 0))\n")));
    println!("2000 functions, each called once: {:.2?}", median(5, || succeed(qubic().arg("run").arg(&once))));

    for count in [1_000, 4_000, 16_000, 64_000] {
        let text = definitions(count);
        let path = save(&text);
        let time = median(3, || succeed(qubic().arg("run").arg(&path)));
        println!("loading {count} functions ({} KB): {time:.2?}, {:.0?} each", text.len() / 1000, time / count);
    }
}

/// Functions of a student's size, each with its own constants.
fn definitions(count: u32) -> String {
    (1..=count).fold(String::new(), |mut text, n| {
        let body = format!("(cond ((null? b) \"s{n}\") ((= n {n}) '(a {n})) (else (f{} (cdr b) (+ n 1))))", n - 1);
        writeln!(text, "(define (f{n} b n) {body})").unwrap();
        text
    })
}
