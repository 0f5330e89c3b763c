//! Linux. In a worker, Landlock takes away files; seccomp takes away sockets, new processes and signals.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;
use std::{env, fs, io, thread};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, path_beneath_rules,
};
use rustix::process::{Pid, Resource, Rlimit, Signal, prlimit, set_parent_process_death_signal};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

pub use super::unix::*;

pub struct OwnBinary(PathBuf);

impl OwnBinary {
    pub fn hold(path: PathBuf) -> io::Result<OwnBinary> {
        // This link leads to the running file even after another has taken its name.
        let running = Path::new("/proc/self/exe");
        Ok(OwnBinary(if running.read_link().is_ok_and(|target| target == path) { running.into() } else { path }))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

pub fn state_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    chosen.or_else(|| Some(env::home_dir()?.join(".local/state")))
}

pub fn application_folders() -> Vec<PathBuf> {
    env::home_dir().into_iter().chain(["/usr", "/usr/local"].map(PathBuf::from)).collect()
}

pub fn cpu_time_of(child: &Child) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both calls only write through their last argument, which points to a live local of the right type.
    let known = unsafe {
        libc::clock_getcpuclockid(child.id() as libc::pid_t, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

pub fn cap_growth(child: &Child, bytes: u64) {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    let size = status.lines().find_map(|line| line.strip_prefix("VmData:")?.strip_suffix("kB"));
    if let Some(kilobytes) = size.and_then(|size| size.trim().parse::<u64>().ok()) {
        let cap = Some(kilobytes * 1024 + bytes);
        // If this is refused, the limit on its address space still holds.
        _ = prlimit(Some(Pid::from_child(child)), Resource::Data, Rlimit { current: cap, maximum: cap });
    }
}

pub fn is_runnable(child: &Child) -> Option<bool> {
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).ok()?.flatten();
    let mut statuses = threads.filter_map(|thread| fs::read_to_string(thread.path().join("status")).ok());
    // `S` is the only state that a program can choose. The others include waiting for swap, and being stopped.
    Some(statuses.any(|status| !status.contains("\nState:\tS")))
}

/// What a dynamically linked program reads as it starts.
const SYSTEM_LIBRARIES: [&str; 7] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store", "/etc/ld.so.cache", "/etc/localtime"];

const FORBIDDEN_CALLS: &[i64] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_clone3,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_open,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_io_uring_setup,
];

pub(super) fn confine(worker: &WorkerArguments) -> io::Result<()> {
    lower_limit(Resource::As, super::memory_backstop(worker.memory_mb))?;
    set_parent_process_death_signal(Some(Signal::KILL))?;
    let mut readable = worker.readable.clone();
    if let Some(racket) = worker.racket.first() {
        readable.push(racket.into());
        readable.extend(SYSTEM_LIBRARIES.map(PathBuf::from));
    }
    restrict_files(&readable).map_err(io::Error::other)?;
    restrict_calls();
    Ok(())
}

/// Both layers bind only the thread that asks for them, so one is spent on finding out.
pub fn missing_confinement() -> Vec<&'static str> {
    let probe = || [("Landlock", restrict_files(&[]).unwrap_or(false)), ("seccomp", restrict_calls())];
    let layers = thread::spawn(probe).join().unwrap_or_default();
    layers.into_iter().filter(|(_, is_there)| !is_there).map(|(name, _)| name).collect()
}

/// Tells whether the kernel has done so.
fn restrict_files(readable: &[PathBuf]) -> Result<bool, RulesetError> {
    let rules = path_beneath_rules(readable, AccessFs::from_read(ABI::V5));
    let ruleset = Ruleset::default().handle_access(AccessFs::from_all(ABI::V5))?.create()?.add_rules(rules)?;
    Ok(ruleset.restrict_self()?.ruleset != RulesetStatus::NotEnforced)
}

/// Tells whether the kernel and the processor allow it.
fn restrict_calls() -> bool {
    call_filter().is_ok_and(|filter| seccompiler::apply_filter(&filter).is_ok())
}

fn call_filter() -> Result<BpfProgram, BackendError> {
    let when_first_argument = |comparison, value| {
        SeccompRule::new(vec![SeccompCondition::new(0, SeccompCmpArgLen::Dword, comparison, value)?])
            .map(|rule| vec![rule])
    };
    let mut rules: BTreeMap<_, _> = FORBIDDEN_CALLS.iter().map(|&call| (call, Vec::new())).collect();
    rules.insert(libc::SYS_clone, when_first_argument(SeccompCmpOp::MaskedEq(libc::CLONE_THREAD as u64), 0)?);
    rules.insert(libc::SYS_tgkill, when_first_argument(SeccompCmpOp::Ne, std::process::id().into())?);
    rules.insert(libc::SYS_prctl, when_first_argument(SeccompCmpOp::Eq, libc::PR_SET_PDEATHSIG as u64)?);
    // Told that `clone3` does not exist, the C library starts its threads with `clone`.
    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, env::consts::ARCH.try_into()?)?.try_into()
}
