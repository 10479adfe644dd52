//! What this process inherited, so that a command can start as it would have without us.
//!
//! Rust's runtime ignores SIGPIPE and opens closed standard streams before `main`, so the state is
//! noted earlier, from `.init_array`.

use std::mem::MaybeUninit;
use std::sync::OnceLock;

use nix::libc;
use nix::sys::resource::{Resource, getrlimit, rlim_t, setrlimit};
use nix::sys::signal::{SigHandler, SigSet, Signal, signal};

/// The signal dispositions, standard streams and limits that this process started with.
pub(crate) struct EntryState {
    ignored: SigSet,
    blocked: SigSet,
    closed_streams: [bool; 3],
    open_file_limits: Option<(rlim_t, rlim_t)>,
}

static STATE: OnceLock<EntryState> = OnceLock::new();

#[used]
#[unsafe(link_section = ".init_array")]
static NOTE_BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn note() {
        EntryState::get();
    }
    note
};

fn is_ignored(signal: Signal) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only fills `action`, for which zeros are valid too.
    unsafe {
        libc::sigaction(signal as i32, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Ignores a signal, or gives it its default action.
pub(crate) fn set_ignored(which: Signal, ignored: bool) {
    let handler = if ignored { SigHandler::SigIgn } else { SigHandler::SigDfl };
    // SAFETY: neither action runs any code. It fails only for SIGKILL and SIGSTOP, which are fixed.
    let _ = unsafe { signal(which, handler) };
}

impl EntryState {
    pub(crate) fn get() -> &'static Self {
        STATE.get_or_init(|| Self {
            ignored: Signal::iterator().filter(|&signal| is_ignored(signal)).collect(),
            blocked: SigSet::thread_get_mask().unwrap_or(SigSet::empty()),
            // SAFETY: asking for a descriptor's flags is harmless, open or not.
            closed_streams: [0, 1, 2]
                .map(|stream| unsafe { libc::fcntl(stream, libc::F_GETFD) } < 0),
            open_file_limits: getrlimit(Resource::RLIMIT_NOFILE).ok(),
        })
    }

    pub(crate) fn ignores(&self, signal: Signal) -> bool {
        self.ignored.contains(signal)
    }

    /// Puts the state back, in a child between fork and exec. Every call is async-signal-safe.
    pub(crate) fn restore(&self) {
        for signal in Signal::iterator() {
            set_ignored(signal, self.ignores(signal));
        }
        let _ = self.blocked.thread_set_mask();
        if let Some((soft, hard)) = self.open_file_limits {
            let _ = setrlimit(Resource::RLIMIT_NOFILE, soft, hard);
        }
        for stream in (0..3).filter(|&stream| self.closed_streams[stream as usize]) {
            // SAFETY: the child uses no standard stream before exec.
            unsafe { libc::close(stream) };
        }
    }
}
