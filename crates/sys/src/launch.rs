//! Starts a command in two steps, so that events can be opened on it before it runs.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString, c_char};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use nix::errno::Errno;
use nix::libc;
use nix::sys::signal::Signal;
use nix::unistd::{AccessFlags, ForkResult, access, chdir, fork};
use operf_units::Pid;

use crate::Process;
use crate::entry_state::{EntryState, set_ignored};

unsafe extern "C" {
    static mut environ: *const *const c_char;
}

/// A command, and the changes to its surroundings that the user asked for.
#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    /// The program, which is looked up in `PATH`, and its arguments.
    pub words: Vec<OsString>,
    /// The working folder, if not ours.
    pub folder: Option<PathBuf>,
    /// Whether the command starts from an empty environment.
    pub clear_environment: bool,
    /// Variables to set.
    pub environment: Vec<(OsString, OsString)>,
}

/// Why a command did not start.
#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    /// We could not make the child or talk to it.
    #[error("cannot start a process: {0}")]
    Process(io::Error),
    /// The working folder cannot be entered.
    #[error("cannot enter {}: {}\nhint: give an existing folder", .0.display(), .1.desc())]
    Folder(PathBuf, Errno),
    /// The kernel would not execute the program.
    #[error("cannot run {}: {}\nhint: {}", .0.display(), .1.desc(), exec_hint(*.1))]
    Exec(OsString, Errno),
}

fn exec_hint(cause: Errno) -> &'static str {
    match cause {
        Errno::ENOENT => {
            "check the name and PATH, and write ./NAME for a file in this folder; a script needs its interpreter too"
        }
        _ => "check that it is a program that you may execute",
    }
}

/// A forked child that has not yet called exec. Dropping it makes it exit instead.
#[derive(Debug)]
pub struct WaitingChild {
    child: Child,
    command: CommandLine,
    /// A byte written here lets the child call exec.
    go: PipeWriter,
    /// Closed by a successful exec. Otherwise the child writes the step that failed, and the errno.
    failure: PipeReader,
}

/// A child that runs the command. It lives on if this is dropped.
#[derive(Debug)]
pub struct Child(Process);

/// How a child ended, and the CPU time that it and the children it waited for used.
#[derive(Clone, Copy, Debug)]
pub struct Ended {
    /// Its status or signal.
    pub status: ExitStatus,
    /// Time in user mode.
    pub user: Duration,
    /// Time in kernel mode.
    pub system: Duration,
    /// Context switches, whether it waited or was preempted.
    pub switches: u64,
}

/// Strings in the form that exec takes, made before the fork since the child may not allocate.
struct ExecArray {
    _strings: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl ExecArray {
    fn new(items: impl Iterator<Item = Vec<u8>>) -> io::Result<Self> {
        let strings = items.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = strings.iter().map(|item| item.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { _strings: strings, pointers })
    }
}

/// The file that exec would run for `word`. One with a slash is a path, and need not exist.
pub fn find_program(word: &Path) -> Option<PathBuf> {
    find_among(&std::env::var_os("PATH").unwrap_or_default(), word)
}

fn find_among(folders: &OsStr, word: &Path) -> Option<PathBuf> {
    if word.as_os_str().as_bytes().contains(&b'/') {
        return Some(word.into());
    }
    let mut candidates = std::env::split_paths(folders).map(|folder| folder.join(word));
    candidates.find(|path| path.is_file() && access(path, AccessFlags::X_OK).is_ok())
}

/// The steps that a child can report as failed.
const FOLDER_FAILED: u8 = 0;
const EXEC_FAILED: u8 = 1;

impl CommandLine {
    /// A command that runs in our own folder and environment.
    pub fn of(words: &[OsString]) -> Self {
        Self { words: words.into(), ..Self::default() }
    }

    /// The value that an environment variable will have for the command.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        let changed = self.environment.iter().rev().find(|(own, _)| own == name);
        let inherited = || std::env::var_os(name).filter(|_| !self.clear_environment);
        changed.map(|(_, value)| value.clone()).or_else(inherited)
    }

    /// The file that the command would run, as seen from its working folder.
    pub fn find_program(&self) -> Option<PathBuf> {
        let word = self.words.first()?.as_ref();
        match self.environment.iter().rev().find(|(name, _)| name == "PATH") {
            Some((_, folders)) => find_among(folders, word),
            None => find_program(word),
        }
    }

    /// Forks a child that waits for [`WaitingChild::start`].
    pub fn prepare(&self) -> Result<WaitingChild, LaunchError> {
        self.fork_waiting().map_err(LaunchError::Process)
    }

    fn variables(&self) -> impl Iterator<Item = Vec<u8>> {
        let changed: BTreeMap<_, _> = self.environment.iter().cloned().collect();
        let mut kept: Vec<_> = std::env::vars_os().collect();
        kept.retain(|(name, _)| !self.clear_environment && !changed.contains_key(name));
        let join =
            |(name, value): (OsString, OsString)| [name.as_bytes(), value.as_bytes()].join(&b'=');
        kept.into_iter().chain(changed).map(join)
    }

    fn fork_waiting(&self) -> io::Result<WaitingChild> {
        if self.words.is_empty() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let arguments = ExecArray::new(self.words.iter().map(|word| word.as_bytes().to_vec()))?;
        let variables = ExecArray::new(self.variables())?;
        let folder = self.folder.as_ref().map(|path| CString::new(path.as_os_str().as_bytes()));
        let folder = folder.transpose()?;
        let sets_path = self.environment.iter().any(|(name, _)| name == "PATH");
        let entry_state = EntryState::get();
        // While SIGCHLD is ignored, the kernel discards a child's status.
        set_ignored(Signal::SIGCHLD, false);
        let (mut wait_for_go, go) = io::pipe()?;
        let (failure, mut tell_failure) = io::pipe()?;

        // SAFETY: the child neither allocates nor locks, and ends in exec or `_exit`.
        if let ForkResult::Parent { child } = unsafe { fork() }? {
            let child = Child(Process::child(Pid(child.as_raw() as u32)));
            return Ok(WaitingChild { child, command: self.clone(), go, failure });
        }
        drop(go);
        entry_state.restore();
        if wait_for_go.read_exact(&mut [0]).is_ok() {
            let step = if folder.as_deref().is_some_and(|folder| chdir(folder).is_err()) {
                FOLDER_FAILED
            } else {
                let (arguments, variables) = (&arguments.pointers, variables.pointers.as_ptr());
                // SAFETY: both arrays end in a null pointer and outlive the call, and the child has
                // one thread. The search goes by the `PATH` in `environ`.
                unsafe {
                    if sets_path {
                        environ = variables;
                    }
                    libc::execvpe(arguments[0], arguments.as_ptr(), variables);
                }
                EXEC_FAILED
            };
            let _ = tell_failure.write_all(&[step, Errno::last_raw() as u8]);
        }
        // SAFETY: ends the child without running the parent's exit handlers.
        unsafe { libc::_exit(127) }
    }
}

impl WaitingChild {
    /// The process id that the command will have.
    pub fn pid(&self) -> Pid {
        self.child.0.pid()
    }

    /// Lets the child call exec, and waits until that has succeeded or failed.
    pub fn start(mut self) -> Result<Child, LaunchError> {
        let mut report = Vec::new();
        self.go.write_all(&[1]).map_err(LaunchError::Process)?;
        self.failure.read_to_end(&mut report).map_err(LaunchError::Process)?;
        let [step, cause] = report[..] else { return Ok(self.child) };
        self.child.wait().map_err(LaunchError::Process)?;
        let cause = Errno::from_raw(cause.into());
        Err(match self.command.folder {
            Some(folder) if step == FOLDER_FAILED => LaunchError::Folder(folder, cause),
            _ => LaunchError::Exec(self.command.words.swap_remove(0), cause),
        })
    }
}

impl Child {
    /// The process, to watch or to signal.
    pub fn process(&self) -> &Process {
        &self.0
    }

    /// The child's status or signal, if it has ended. The child is left for [`Self::wait`] to reap.
    pub fn peek_status(&self) -> Option<ExitStatus> {
        let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: the call only writes to `info`, which holds only integers and raw pointers. It
        // stays zero unless the child has ended. The wrapper in nix fails on real-time signals.
        let (code, status) = unsafe {
            libc::waitid(libc::P_PID, self.0.pid().0, info.as_mut_ptr(), options);
            let info = info.assume_init();
            (info.si_code, info.si_status())
        };
        match code {
            libc::CLD_EXITED => Some(ExitStatus::from_raw(libc::W_EXITCODE(status, 0))),
            libc::CLD_KILLED | libc::CLD_DUMPED => Some(ExitStatus::from_raw(status)),
            _ => None,
        }
    }

    /// Waits for the child to end. Call it once.
    pub fn wait(&mut self) -> io::Result<Ended> {
        let mut status = 0;
        let mut usage = MaybeUninit::<libc::rusage>::zeroed();
        // SAFETY: the call only writes to `status` and `usage`.
        while unsafe { libc::wait4(self.0.pid().0 as i32, &mut status, 0, usage.as_mut_ptr()) } < 0
        {
            if Errno::last() != Errno::EINTR {
                return Err(io::Error::last_os_error());
            }
        }
        // SAFETY: `rusage` holds only integers.
        let usage = unsafe { usage.assume_init() };
        let duration =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Ok(Ended {
            status: ExitStatus::from_raw(status),
            user: duration(usage.ru_utime),
            system: duration(usage.ru_stime),
            switches: (usage.ru_nvcsw + usage.ru_nivcsw) as u64,
        })
    }
}
