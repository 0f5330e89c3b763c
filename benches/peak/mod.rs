use std::fs;
use std::process::Child;

/// The most that a running child has had resident, where Linux tells.
pub fn kilobytes(child: &Child) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?.trim().parse().ok()
}
