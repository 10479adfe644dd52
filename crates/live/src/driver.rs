//! Keeps a recording going until something ends it, and delivers its windows.
//!
//! The calling thread reads the rings. Another names each batch and hands it to the tool, so that
//! neither a large symbol table nor a slow disk or terminal costs samples. While that thread lags,
//! the recorder goes on adding up and ends no window, so nothing piles up between the two.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use operf_capture::{Capture, Summary};
use operf_profile::{Ending, Update};
use operf_record::{Batch, Namer, Outlet};

use crate::Watch;

/// At most this much is lost if the recorder is killed.
const LONGEST_WINDOW: Duration = Duration::from_secs(1);
/// How soon we try again to end a window for which there was no room.
const RETRY_INTERVAL: Duration = Duration::from_millis(100);
/// The most batches between the two threads: one may wait while another is being delivered.
const MOST_UNDER_WAY: usize = 2;

/// Takes the updates of a recording, on the driver's second thread.
pub trait Consumer: Send {
    /// Takes the next update. The call may block until `is_ending` returns true.
    /// A break ends the recording; the updates that remain still come.
    fn take(
        &mut self,
        update: Update,
        is_last: bool,
        is_ending: &dyn Fn() -> bool,
    ) -> ControlFlow<()>;

    /// Whether the segment of the next update should end soon.
    fn wants_new_segment(&self) -> bool {
        false
    }
}

/// What the two threads share.
#[derive(Default)]
struct Shared {
    /// How many batches have been sent and not yet delivered.
    under_way: AtomicUsize,
    is_ending: AtomicBool,
    /// The consumer wants this many segments to have ended. A mere flag could be set again for a
    /// segment whose end is already on its way.
    segments_unwanted: AtomicUsize,
}

/// The recorder's end of the channel between the two threads.
struct ToNamer {
    batches: Sender<Batch>,
    segments_ended: usize,
    shared: Arc<Shared>,
}

impl Outlet for ToNamer {
    fn has_room(&self) -> bool {
        self.shared.under_way.load(Ordering::Relaxed) < MOST_UNDER_WAY
    }

    fn wants_new_segment(&self) -> bool {
        self.shared.segments_unwanted.load(Ordering::Relaxed) > self.segments_ended
    }

    fn take(&mut self, batch: Batch) {
        self.segments_ended += usize::from(batch.ends_segment());
        self.shared.under_way.fetch_add(1, Ordering::Relaxed);
        self.batches.take(batch);
    }
}

/// A recording that has yet to be run.
pub struct Driver {
    namer: Namer,
    batches: Receiver<Batch>,
    shared: Arc<Shared>,
}

impl Driver {
    /// A driver, and the outlet to start its capture with.
    pub fn new(namer: Namer) -> (Self, Box<dyn Outlet>) {
        let (sender, batches) = channel();
        let shared = Arc::<Shared>::default();
        let outlet = ToNamer { batches: sender, segments_ended: 0, shared: Arc::clone(&shared) };
        (Self { namer, batches, shared }, Box::new(outlet))
    }

    /// Records until `watch` or the consumer says to end. A window ends at each multiple of
    /// `interval`, and at least once a second; `show_progress` is called then.
    pub fn run(
        self,
        mut capture: Capture<'_>,
        mut watch: Watch<'_>,
        interval: Duration,
        consumer: &mut impl Consumer,
        mut show_progress: impl FnMut(&Capture<'_>),
    ) -> Summary {
        let Self { mut namer, batches, shared } = self;
        let is_ending = || shared.is_ending.load(Ordering::Relaxed);
        let end = || shared.is_ending.store(true, Ordering::Relaxed);
        let ending = OnceLock::<Ending>::new();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let mut segments_ended = 0;
                for batch in batches {
                    segments_ended += usize::from(batch.ends_segment());
                    let is_last = batch.is_last;
                    let mut update = namer.name(batch);
                    update.window.ending = ending.get().copied().filter(|_| is_last);
                    if consumer.take(update, is_last, &is_ending).is_break() {
                        end();
                    }
                    if consumer.wants_new_segment() {
                        shared.segments_unwanted.store(segments_ended + 1, Ordering::Relaxed);
                    }
                    shared.under_way.fetch_sub(1, Ordering::Relaxed);
                }
            });
            let mut due = interval.min(LONGEST_WINDOW);
            while !is_ending() && watch.until_window_ends(&mut capture, due) {
                let now = capture.elapsed();
                due = if capture.end_window() {
                    next_multiple(now, interval).min(next_multiple(now, LONGEST_WINDOW))
                } else {
                    now + RETRY_INTERVAL
                };
                show_progress(&capture);
            }
            end();
            if let Some(how) = watch.ending() {
                ending.get_or_init(|| how);
            }
            if let Some(note) = watch.note() {
                capture.note(note);
            }
            capture.stop()
        })
    }
}

fn next_multiple(time: Duration, step: Duration) -> Duration {
    time + step - Duration::from_nanos_u128(time.as_nanos() % step.as_nanos())
}
