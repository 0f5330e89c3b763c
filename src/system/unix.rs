//! What Linux and macOS share. A worker starts as `qubic worker`, confines itself, and may then become Racket.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, getppid, getrlimit, setrlimit};
use rustix::time::{ClockId, clock_gettime};

use super::WorkerPlan;

#[derive(clap::Args)]
pub struct WorkerArguments {
    /// The process that the worker must not outlive
    #[arg(long)]
    pub(super) host: i32,
    #[arg(long)]
    pub(super) memory_mb: u32,
    /// A file or folder that Racket may read
    #[arg(long)]
    pub(super) readable: Vec<PathBuf>,
    /// Become this Racket
    #[arg(last = true)]
    pub(super) racket: Vec<OsString>,
}

pub fn spawn_worker(plan: WorkerPlan) -> io::Result<(Child, ())> {
    let mut command = Command::new(plan.qubic);
    command.arg0("qubic").arg("worker");
    command.args(["--host", &process::id().to_string(), "--memory-mb", &plan.memory_mb.to_string()]);
    for path in &plan.readable {
        command.arg("--readable").arg(path);
    }
    // A process group of its own keeps Ctrl-C from looking like a crash.
    command.env_clear().current_dir("/").process_group(0);
    if let Some(racket) = &plan.racket {
        command.arg("--").arg(racket.get_program()).args(racket.get_args());
        command.envs(racket.get_envs().filter_map(|(name, value)| Some((name, value?))));
    }
    // On macOS a child can inherit the pipes that another thread is making, and hold them open.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    Ok((command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?, ()))
}

/// The process must have only one thread so far.
pub fn enter_worker(arguments: WorkerArguments) -> io::Result<File> {
    let nothing = File::options().write(true).open("/dev/null")?;
    lower_limit(Resource::Core, 0)?;
    lower_limit(Resource::Fsize, 0)?;
    super::current::confine(&arguments)?;
    if is_orphan(arguments.host) {
        return Err(io::Error::other("the host has gone"));
    }
    if let [racket, rest @ ..] = &arguments.racket[..] {
        return Err(Command::new(racket).args(rest).exec());
    }
    let to_host = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(nothing)?;
    Ok(to_host.into())
}

pub(super) fn is_orphan(host: i32) -> bool {
    Pid::as_raw(getppid()) != host
}

pub(super) fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = Some(getrlimit(resource).current.map_or(wanted, |current| current.min(wanted)));
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}

pub fn open_file_limit() -> Option<u64> {
    getrlimit(Resource::Nofile).current
}

pub fn was_stopped_from_outside(status: ExitStatus) -> bool {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    status.signal().is_some_and(|signal| ![SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP].contains(&signal))
}

pub fn thread_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// Terminals here take escape sequences already.
pub fn prepare_console() {}
