//! The signals that end a recording, as something to poll.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;

use nix::libc;
use nix::sys::signal::{SigSet, Signal};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

use crate::Process;
use crate::entry_state::{EntryState, set_ignored};

/// Catches SIGINT, SIGTERM and SIGHUP. The descriptor is readable once one has come.
#[derive(Debug)]
pub struct StopSignals(SignalDelivery<UnixStream, WithRawSiginfo>);

/// A request that we stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StopRequest {
    signal: Signal,
    /// Whether the signal came from Ctrl-C. That goes to the whole foreground process group, so a
    /// command of ours has had it too.
    typed: bool,
}

impl StopSignals {
    /// Installs the handlers. SIGINT counts even if it was ignored, as it is after a shell's `&`;
    /// an ignored SIGHUP means `nohup`, and stays ignored.
    pub fn catch() -> io::Result<Self> {
        let mut signals = Signal::SIGINT | Signal::SIGTERM;
        if !EntryState::get().ignores(Signal::SIGHUP) {
            signals.add(Signal::SIGHUP);
        }
        // A file size limit should fail a write, as a full disk does, and not kill us.
        set_ignored(Signal::SIGXFSZ, true);
        let (read, write) = UnixStream::pair()?;
        let numbers = signals.iter().map(|signal| signal as i32);
        let delivery = SignalDelivery::with_pipe(read, write, WithRawSiginfo, numbers)?;
        SigSet::thread_unblock(&signals)?;
        Ok(Self(delivery))
    }

    /// The request that has come since the last call, if any. It does not wait.
    pub fn take(&mut self) -> Option<StopRequest> {
        let info = self.0.pending().last()?;
        let signal = Signal::try_from(info.si_signo).ok()?;
        Some(StopRequest {
            signal,
            typed: signal == Signal::SIGINT && info.si_code == libc::SI_KERNEL,
        })
    }
}

impl AsFd for StopSignals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.get_read().as_fd()
    }
}

impl StopRequest {
    /// The request that a time limit makes.
    pub const TIME_IS_UP: Self = Self { signal: Signal::SIGTERM, typed: false };

    /// Asks a command that we started to end too, in a way that lets it clean up.
    pub fn pass_on(self, command: &Process) -> io::Result<()> {
        if command.ignores(self.signal) {
            command.signal(Signal::SIGTERM)
        } else if self.typed {
            Ok(())
        } else {
            command.signal(self.signal)
        }
    }
}
