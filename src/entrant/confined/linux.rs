//! Landlock takes away files; seccomp takes away sockets, new processes and signals.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, path_beneath_rules};
use rustix::process::{Signal, set_parent_process_death_signal};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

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

pub fn confine(racket: Option<&Path>, libraries: &[PathBuf]) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    let system = racket.into_iter().flat_map(|racket| SYSTEM_LIBRARIES.map(Path::new).into_iter().chain([racket]));
    restrict_files(system.chain(libraries.iter().map(PathBuf::as_path))).map_err(io::Error::other)?;
    // Like Landlock, the filter is applied wherever the kernel and the processor allow it.
    if let Ok(filter) = call_filter() {
        _ = seccompiler::apply_filter(&filter);
    }
    Ok(())
}

fn restrict_files<'a>(readable: impl Iterator<Item = &'a Path>) -> Result<(), RulesetError> {
    let rules = path_beneath_rules(readable, AccessFs::from_read(ABI::V5));
    Ruleset::default().handle_access(AccessFs::from_all(ABI::V5))?.create()?.add_rules(rules)?.restrict_self()?;
    Ok(())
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
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?.try_into()
}
