//! Waits on several descriptors at once.

use std::os::fd::BorrowedFd;
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, ppoll};

/// Sleeps until one of `wakers` is readable, a signal comes or `timeout` passes. Returns whether a
/// waker is readable.
pub fn wait_until_readable<'a>(
    wakers: impl IntoIterator<Item = BorrowedFd<'a>>,
    timeout: Duration,
) -> Result<bool, Errno> {
    let mut wakers =
        Vec::from_iter(wakers.into_iter().map(|it| PollFd::new(it, PollFlags::POLLIN)));
    match ppoll(&mut wakers, Some(timeout.into()), None) {
        Err(Errno::EINTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}
