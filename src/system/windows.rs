//! Windows. The host puts each worker in a job object, which limits it and ends it with the host.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, IntoRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, io, ptr};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE, STATUS_CONTROL_C_EXIT};
use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;
use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{DETACHED_PROCESS, GetCurrentThread, GetProcessTimes, GetThreadTimes};
use windows_sys::core::BOOL;

use super::WorkerPlan;

/// While it is open like this, the file can be neither changed nor renamed.
pub struct OwnBinary {
    path: PathBuf,
    _open: File,
}

impl OwnBinary {
    pub fn hold(path: PathBuf) -> io::Result<OwnBinary> {
        Ok(OwnBinary { _open: File::options().read(true).share_mode(FILE_SHARE_READ).open(&path)?, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

pub fn prepare_console() {
    anstyle_query::windows::enable_ansi_colors();
}

pub fn state_folder() -> Option<PathBuf> {
    env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

pub fn application_folders() -> Vec<PathBuf> {
    let for_everyone = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    for_everyone.chain(state_folder().map(|folder| folder.join("Programs"))).collect()
}

#[derive(clap::Args)]
pub struct WorkerArguments {}

pub fn spawn_worker(plan: WorkerPlan) -> io::Result<(Child, OwnedHandle)> {
    let job = job_object(plan.memory_mb)?;
    let mut command = plan.racket.unwrap_or_else(|| {
        let mut qubic = Command::new(plan.qubic);
        qubic.arg("worker").env_clear();
        qubic
    });
    // Some of the system's libraries need this variable. Without our console, the worker gets no Ctrl-C.
    command.envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root))).creation_flags(DETACHED_PROCESS);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // No entrant's code reaches the worker before this, and it leaves by itself if its input closes.
    // SAFETY: both handles are open.
    checked(unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) })?;
    Ok((child, job))
}

fn job_object(memory_mb: u32) -> io::Result<OwnedHandle> {
    // SAFETY: both arguments are optional. The result is null, or a handle that nothing else owns.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
    let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        ProcessMemoryLimit: usize::try_from(super::memory_backstop(memory_mb)).unwrap_or(usize::MAX),
        ..Default::default()
    };
    limits.BasicLimitInformation.ActiveProcessLimit = 1;
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY
        | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
        | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (address, size) = (ptr::from_ref(&limits).cast(), size_of_val(&limits) as u32);
    // SAFETY: the handle is open, and the address and size are those of the structure that this class names.
    checked(unsafe { SetInformationJobObject(job.as_raw_handle(), JobObjectExtendedLimitInformation, address, size) })?;
    Ok(job)
}

pub fn enter_worker(_: WorkerArguments) -> io::Result<File> {
    let to_host = io::stdout().as_handle().try_clone_to_owned()?;
    let nothing = File::options().write(true).open("NUL")?;
    // SAFETY: the handle is never closed.
    checked(unsafe { SetStdHandle(STD_OUTPUT_HANDLE, nothing.into_raw_handle()) })?;
    Ok(to_host.into())
}

/// Task Manager and `taskkill` give 1, and PowerShell gives -1.
pub fn was_stopped_from_outside(status: ExitStatus) -> bool {
    matches!(status.code(), Some(1 | -1 | STATUS_CONTROL_C_EXIT))
}

pub fn is_runnable(_: &Child) -> Option<bool> {
    None
}

pub fn missing_confinement() -> Vec<&'static str> {
    Vec::new()
}

pub fn open_file_limit() -> Option<u64> {
    None
}

pub fn cap_growth(_: &Child, _: u64) {}

pub fn cpu_time_of(child: &Child) -> Option<Duration> {
    cpu_time(GetProcessTimes, child.as_raw_handle())
}

pub fn thread_cpu_time() -> Duration {
    // SAFETY: it only gives a constant that stands for the caller.
    cpu_time(GetThreadTimes, unsafe { GetCurrentThread() }).unwrap_or_default()
}

type GetTimes = unsafe extern "system" fn(HANDLE, *mut FILETIME, *mut FILETIME, *mut FILETIME, *mut FILETIME) -> BOOL;

fn cpu_time(get_times: GetTimes, handle: HANDLE) -> Option<Duration> {
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: both functions check the handle, and only write to the four live locals.
    checked(unsafe { get_times(handle, &mut start, &mut end, &mut kernel, &mut user) }).ok()?;
    let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Some(Duration::from_nanos(100 * (ticks(kernel) + ticks(user))))
}

fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
