//! Whole tournaments of entrants that answer at once: the time of a game, the most workers alive, and the memory.
//!
//! `cargo bench --bench tournament` runs under Steel; `-- racket` after it runs the first under Racket, and
//! `-- large` runs one of 300 entrants.

mod peak;

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

const ENTRANT: &str =
    concat!(include_str!("../tests/tournament/player.scm"), "(define (ABMakeMove) (ABPlay (random 64)))");

fn main() -> io::Result<()> {
    if env::args().any(|argument| argument == "racket") {
        return measure(30, &["--runtime", "racket"]);
    }
    if env::args().any(|argument| argument == "large") {
        return measure(300, &["--out", "results", "--playoff", "16"]);
    }
    measure(30, &[])?;
    measure(30, &["--out", "results"])?;
    measure(100, &[])
}

fn measure(entrants: u32, flags: &[&str]) -> io::Result<()> {
    let class = tempfile::tempdir()?;
    (0..entrants).try_for_each(|number| fs::write(class.path().join(format!("{number}.scm")), ENTRANT))?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_qubic"));
    command.args(["tournament", ".", "--jobs", "2", "--seed", "1"]).args(flags).current_dir(class.path());
    let (start, cpu_before) = (Instant::now(), cpu_time_of_children());
    let mut host = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let (mut most_workers, mut kilobytes) = (None, None);
    while host.try_wait()?.is_none() {
        most_workers = most_workers.max(workers(&host));
        kilobytes = peak::kilobytes(&host).or(kilobytes);
        thread::sleep(Duration::from_millis(50));
    }
    assert!(host.wait()?.success(), "the tournament failed");
    let (elapsed, games) = (start.elapsed(), entrants * (entrants - 1));
    let workers = most_workers.map_or(String::new(), |most| format!(", at most {most} workers"));
    let cpu = cpu_time_of_children().zip(cpu_before).map(|(after, before)| (after - before) / games);
    let cpu = cpu.map_or(String::new(), |cpu| format!(", {cpu:.1?} of CPU a game"));
    println!("{entrants} entrants, {games} games {flags:?}: {elapsed:.1?}{cpu}{workers}");
    if let (Some(kilobytes), Ok(report)) = (kilobytes, fs::metadata(class.path().join("results/report.html"))) {
        println!(
            "    {} MB in the main process, and a report of {:.1} MB",
            kilobytes / 1024,
            report.len() as f64 / 1e6
        );
    }
    Ok(())
}

/// How many children the host has, where Linux tells.
fn workers(host: &Child) -> Option<usize> {
    let parent = format!("\nPPid:\t{}\n", host.id());
    let statuses =
        fs::read_dir("/proc").ok()?.filter_map(|entry| fs::read_to_string(entry.ok()?.path().join("status")).ok());
    Some(statuses.filter(|status| status.contains(&parent)).count())
}

/// Of all the processes that have ended, which says more than the clock on a busy machine.
#[cfg(unix)]
fn cpu_time_of_children() -> Option<Duration> {
    // SAFETY: zeros are a valid `rusage`, and `getrusage` only writes to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let length = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1_000);
    Some(length(usage.ru_utime) + length(usage.ru_stime))
}

#[cfg(not(unix))]
fn cpu_time_of_children() -> Option<Duration> {
    None
}
