//! Deadlines, which turn a hang into a failure.
//!
//! Only a fault makes anything take this long, even in an emulated guest on a busy machine.

use std::io;
use std::net::TcpStream;
use std::time::{Duration, Instant};

/// How long one wait for a process or a socket may take.
pub(crate) const DEADLINE: Duration = Duration::from_secs(15 * 60);
/// How long a condition may take to come true, or a killed process to go.
pub(crate) const SHORT_DEADLINE: Duration = Duration::from_secs(3 * 60);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// Calls `attempt` until it gives a value. Returns `None` if the deadline passes first.
pub(crate) fn poll<T>(deadline: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let began = Instant::now();
    let mut pause = Duration::from_millis(1);
    loop {
        let value = attempt();
        if value.is_some() || began.elapsed() >= deadline {
            return value;
        }
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}

/// Waits until `holds` is true, and fails with `what` if it never is.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let outcome = poll(SHORT_DEADLINE, || holds().then_some(()));
    assert!(outcome.is_some(), "waited in vain until {what}");
}

/// Connects to a port on loopback. The stream's reads and writes time out.
pub fn connect(port: u16) -> io::Result<TcpStream> {
    let stream = TcpStream::connect_timeout(&([127, 0, 0, 1], port).into(), SHORT_DEADLINE)?;
    // A benchmark's server is silent while it merges a large table.
    stream.set_read_timeout(Some(2 * DEADLINE))?;
    stream.set_write_timeout(Some(DEADLINE))?;
    Ok(stream)
}
