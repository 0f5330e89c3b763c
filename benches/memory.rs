//! The peak resident size of a worker whose entrant takes all the memory that it can, in several ways.
//!
//! `cargo bench --bench memory` runs under Steel, and with `-- racket` after it under Racket. It needs Linux.

use std::process::{Command, Stdio};
use std::{env, fs, io};

/// The first is no hog, and shows what the runtime itself takes.
const HOGS: [(&str, &str); 9] = [
    ("nothing", "(ABPlay 0)"),
    ("a list", "(let grow ((all '())) (grow (cons 1 all)))"),
    ("recursion", "(let deepen () (+ 1 (deepen)))"),
    ("closures", "(let grow ((last void)) (grow (lambda () (last))))"),
    ("small vectors", "(let grow ((all '())) (grow (cons (make-vector 100 0) all)))"),
    ("large vectors", "(let grow ((all '())) (grow (cons (make-vector 3000000 0) all)))"),
    ("one huge vector", "(make-vector 200000000 0)"),
    ("a doubling string", r#"(let grow ((text "x")) (grow (string-append text text)))"#),
    ("a hash table", "(let ((table (make-hash))) (let grow ((n 0)) (hash-set! table n n) (grow (+ n 1))))"),
];

fn main() -> io::Result<()> {
    let runtime = if env::args().any(|argument| argument == "racket") { "racket" } else { "steel" };
    let folder = tempfile::tempdir()?;
    for (name, make_move) in HOGS {
        let player = include_str!("../tests/tournament/player.scm");
        fs::write(folder.path().join("hog.rkt"), format!("#lang racket\n{player}(define (ABMakeMove) {make_move})"))?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_qubic"));
        command.args(["match", "hog.rkt", "builtin:random", "--games", "1", "--move-seconds", "600"]);
        command.args(["--memory-mb", "512", "--runtime", runtime]).current_dir(&folder).stdout(Stdio::null());
        println!("{name}, with 512 MB under {runtime}: {} MB", peak_megabytes(&mut command)?);
    }
    Ok(())
}

/// Of the largest among a process and its children.
#[cfg(target_os = "linux")]
fn peak_megabytes(command: &mut Command) -> io::Result<i64> {
    let (host, mut status) = (command.spawn()?.id() as libc::pid_t, -1);
    // SAFETY: zeros are a valid `rusage`, and `wait4` only writes to the two live locals.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::wait4(host, &mut status, 0, &mut usage);
        usage
    };
    if status == 0 { Ok(usage.ru_maxrss / 1024) } else { Err(io::Error::other("the match failed")) }
}

#[cfg(not(target_os = "linux"))]
fn peak_megabytes(_: &mut Command) -> io::Result<i64> {
    Err(io::ErrorKind::Unsupported.into())
}
