//! `opfleet send`: when to send, when to try again, and when to end.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{io, process, thread};

use operf_cli::{notice, warning};
use operf_fleet::{Access, Address, FleetError, Sender, Sent};
use operf_store::SessionDir;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::flags::Flags;

const DEFAULT_INTERVAL: Duration = Duration::from_secs(10);
/// The pause after a failure begins as the interval, and doubles up to this many intervals.
const LONGEST_PAUSE: u32 = 12;
/// How long the last windows may take once the sender has been asked to end.
const GRACE: Duration = Duration::from_secs(5);

pub fn run(flags: &Flags, address: &Address, access: &Access) -> anyhow::Result<()> {
    let folder = SessionDir::current_in(flags.session_dir.as_deref());
    let start = || Sender::new(&folder, address.clone(), access.clone());
    let sender = if flags.once {
        let mut sender = start()?;
        send_all(&mut sender)?;
        sender
    } else {
        let interval = flags.interval.unwrap_or(DEFAULT_INTERVAL);
        let stop = stop_requests()?;
        let Some(mut sender) = wait_for_history(start, interval, &stop)? else { return Ok(()) };
        send_until_stopped(&mut sender, interval, &stop);
        sender
    };
    let Sent { windows, samples } = sender.sent();
    notice(format_args!("opfleet: sent {windows} windows with {samples} samples"));
    Ok(())
}

/// Calls `start` until there is a history, as the recorder may be starting at the same moment.
/// Returns `None` if we are asked to stop first.
fn wait_for_history(
    start: impl Fn() -> Result<Sender, FleetError>,
    interval: Duration,
    stop: &Receiver<()>,
) -> Result<Option<Sender>, FleetError> {
    let mut started = start();
    if let Err(error @ FleetError::NoHistory(_)) = &started {
        warning(format_args!("waiting, as {error}"));
    }
    while let Err(FleetError::NoHistory(_)) = started {
        if is_stopped_within(stop, interval) {
            return Ok(None);
        }
        started = start();
    }
    started.map(Some)
}

/// Sleeps for `pause` or until a request to stop, and returns whether one came.
fn is_stopped_within(stop: &Receiver<()>, pause: Duration) -> bool {
    stop.recv_timeout(pause) != Err(RecvTimeoutError::Timeout)
}

fn send_all(sender: &mut Sender) -> Result<(), FleetError> {
    loop {
        let has_more = sender.send_batch();
        sender.take_warnings().into_iter().for_each(warning);
        if !has_more? {
            return Ok(());
        }
    }
}

/// Sends at each interval, with exponential backoff after failures, and once more when asked to
/// stop.
fn send_until_stopped(sender: &mut Sender, interval: Duration, stop: &Receiver<()>) {
    let mut intervals = 1;
    let mut last_error = None;
    let mut is_last = false;
    loop {
        match send_all(sender) {
            Ok(()) => {
                intervals = 1;
                if last_error.take().is_some() {
                    notice("opfleet: sending works again");
                }
            }
            Err(error) => {
                intervals = LONGEST_PAUSE.min(2 * intervals);
                // Repeats of an error are not shown, so an outage of a day is a few lines in a log.
                let text = error.to_string();
                if last_error.as_ref() != Some(&text) {
                    warning(format_args!("windows wait until they can be sent: {text}"));
                }
                last_error = Some(text);
            }
        }
        if is_last {
            return;
        }
        // Jitter keeps the hosts that failed together from all coming back together.
        let pause = interval.saturating_mul(intervals).mul_f64(1.0 - fastrand::f64() / 4.0);
        is_last = is_stopped_within(stop, pause);
    }
}

/// Returns a channel that receives SIGINT and SIGTERM. If the sender has not ended within [`GRACE`]
/// of one, the process exits. That is safe at any point, since the next sender repeats whatever was
/// not noted as sent.
fn stop_requests() -> io::Result<Receiver<()>> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    let (teller, requests) = mpsc::channel();
    thread::spawn(move || {
        signals.forever().next();
        let _ = teller.send(());
        thread::sleep(GRACE);
        notice("opfleet: ended before all was sent; the rest goes with the next start");
        process::exit(0);
    });
    Ok(requests)
}
