//! Wakes this thread at each sample of some events. This can be turned on and off while they run.
//!
//! How full a ring must be to wake its reader is fixed when it is mapped. But an event with `O_ASYNC`
//! also sends a signal at each overflow, and so do the copies of it that tasks have inherited.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd};

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc;
use nix::sys::signal::{SigSet, Signal};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::unistd::gettid;

use crate::PerfEvent;

/// These are the same on all architectures that we build for, and `libc` has them only for some.
const F_SETSIG: libc::c_int = 10;
const F_SETOWN_EX: libc::c_int = 15;
const F_OWNER_TID: libc::c_int = 0;

/// A signal that is ignored by default, so that a late one does no harm.
const SIGNAL: Signal = Signal::SIGURG;

/// Asks the scheduler for short time slices. From Linux 6.12 on, such a thread gets a busy CPU as soon
/// as it wakes. Its share of the CPU stays the same, and earlier kernels ignore the request.
fn ask_for_short_slices() -> Result<(), Errno> {
    const SHORTEST_SLICE_NS: u64 = 100_000;
    // SAFETY: the struct has only integers.
    let mut settings: libc::sched_attr = unsafe { std::mem::zeroed() };
    let size = size_of_val(&settings);
    // SAFETY: the kernel writes at most `size` bytes to `settings`.
    Errno::result(unsafe {
        libc::syscall(libc::SYS_sched_getattr, 0, &raw mut settings, size, 0)
    })?;
    settings.sched_runtime = SHORTEST_SLICE_NS;
    // SAFETY: `settings` is a whole `sched_attr` that states its own size.
    Errno::result(unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const settings, 0) })
        .map(drop)
}

/// A descriptor that is readable once this thread has been sent `SIGURG`, by a connected event or by
/// the preloaded heap library. Use it on the thread that made it.
#[derive(Debug)]
pub struct SampleSignal(SignalFd);

impl SampleSignal {
    /// Blocks the signal on this thread, and starts listening for it.
    pub fn new() -> Result<Self, Errno> {
        let signals = SigSet::from(SIGNAL);
        signals.thread_block()?;
        // If this fails, samples are only read later.
        let _ = ask_for_short_slices();
        SignalFd::with_flags(&signals, SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC).map(Self)
    }

    /// Has an event signal each sample.
    pub fn connect(&self, event: &PerfEvent) -> Result<(), Errno> {
        let descriptor = event.as_fd().as_raw_fd();
        let owner: [libc::c_int; 2] = [F_OWNER_TID, gettid().as_raw()];
        // SAFETY: the descriptor is open, and `owner` is laid out like `struct f_owner_ex`.
        Errno::result(unsafe { libc::fcntl(descriptor, F_SETOWN_EX, owner.as_ptr()) })?;
        // SAFETY: the descriptor is open, and the argument is no pointer.
        Errno::result(unsafe { libc::fcntl(descriptor, F_SETSIG, SIGNAL as libc::c_int) })?;
        fcntl(event, FcntlArg::F_SETFL(OFlag::O_ASYNC)).map(drop)
    }

    /// Undoes [`Self::connect`].
    pub fn disconnect(&self, event: &PerfEvent) -> Result<(), Errno> {
        fcntl(event, FcntlArg::F_SETFL(OFlag::empty())).map(drop)
    }

    /// Makes the descriptor unreadable until the next sample.
    pub fn clear(&self) {
        // The only failure is that there was nothing to read.
        let _ = self.0.read_signal();
    }
}

impl AsFd for SampleSignal {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
