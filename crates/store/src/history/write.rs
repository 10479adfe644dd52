//! Writes a history while it is recorded, one sealed window at a time.

use std::collections::VecDeque;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use operf_profile::{HistoryNote, Run, RunTime, Update, Window};

use super::retention::{RetainedSegments, Retention};
use super::sealer::Sealer;
use crate::StoreError;
use crate::chunk::{HISTORY_VERSION, file_header};
use crate::encode::Encoder;
use crate::files::{is_removed, write_rest};
use crate::folder::Folder;
use crate::names::SegmentName;
use crate::wire::{self, End};

/// If the wall clock moves this far against the recorder's own, it has been set or the machine has
/// slept.
const CLOCK_STEP: Duration = Duration::from_secs(2);
/// A power cut loses no more than this of the sealed windows.
const SYNC_INTERVAL: Duration = Duration::from_secs(60);

/// A sealed window that waits to be written.
struct PendingWindow {
    bytes: Vec<u8>,
    written: usize,
    /// When it ended, counted from the epoch.
    end: RunTime,
    samples: u64,
    ends_segment: bool,
}

/// The segment that is being written.
struct LiveSegment {
    name: SegmentName,
    /// The file, which is made only when there is something to write.
    file: Option<File>,
    bytes: u64,
    /// When its first window began, and its last one ended.
    start: RunTime,
    end: RunTime,
    /// Whether a window has had to be left out. All later ones must be too, as they may refer to
    /// its rows.
    is_broken_off: bool,
}

impl LiveSegment {
    fn new(name: SegmentName, start: RunTime) -> Self {
        Self { name, file: None, bytes: 0, start, end: start, is_broken_off: false }
    }
}

/// The files of a history that is being recorded.
pub struct HistoryWriter {
    folder: Folder,
    retention: Retention,
    run: wire::Run,
    sealer: Sealer,
    encoder: Encoder,
    pending: VecDeque<PendingWindow>,
    live: LiveSegment,
    closed: RetainedSegments,
    last_sync: RunTime,
    /// The samples that were left out, and that no stored note tells of yet.
    unnoted_samples: u64,
}

impl HistoryWriter {
    pub(crate) fn begin(
        folder: Folder,
        run: &Run,
        retention: Retention,
    ) -> Result<Self, StoreError> {
        let origin = RunTime::from_secs(run.started);
        let slice_ms = Some(RunTime::from(retention.window).as_millis());
        let closed = RetainedSegments::find(&folder)?;
        let mut writer = Self {
            folder,
            retention,
            run: wire::Run { slice_ms, recording: random_id(), ..wire::Run::of(run, 0) },
            sealer: Sealer::new(retention.window.into(), origin, RunTime(0)),
            encoder: Encoder::default(),
            pending: VecDeque::new(),
            live: LiveSegment::new(closed.next_run(), origin),
            closed,
            last_sync: origin,
            unnoted_samples: 0,
        };
        // The file is made at once, as it tells other tools that the session is a history.
        writer.begin_segment();
        writer.queue(origin, 0, false);
        // What cannot be written stays pending, and the first update then meets the same error.
        let _ = writer.flush();
        Ok(writer)
    }

    fn begin_segment(&mut self) {
        self.run.segment = self.run.segment.saturating_add(1);
        self.encoder.forget_tables();
        self.encoder.add_bytes(&file_header(HISTORY_VERSION));
        self.describe_run();
    }

    /// Encodes the run's description in a chunk of its own, so that a reader need not inflate a
    /// window to get at it.
    fn describe_run(&mut self) {
        self.encoder.add_run(self.run.clone());
        self.encoder.close_chunk();
    }

    /// Takes the next update, and writes the windows that it completes. After an error they are
    /// held back. `origin` is the start of the run according to the wall clock's present setting,
    /// counted from the epoch.
    pub fn append(&mut self, update: &Update, origin: RunTime) -> Result<(), StoreError> {
        self.add(update, origin);
        if update.ends_segment {
            self.end_segment(End::Segment);
            self.begin_segment();
        }
        self.flush()
    }

    /// Takes the last update, and seals the window that it ends in.
    pub fn finish(&mut self, update: &Update, origin: RunTime) -> Result<(), StoreError> {
        self.add(update, origin);
        self.end_segment(End::Run);
        self.flush()
    }

    fn add(&mut self, update: &Update, origin: RunTime) {
        if origin.0.abs_diff(self.sealer.origin().0) > RunTime::from(CLOCK_STEP).0 {
            self.follow_clock(origin, update.window.start);
        }
        self.encoder.add_tables(update);
        self.encoder.add_late_names(&update.late_names);
        for window in self.sealer.add(&update.window) {
            self.seal(window, End::NotYet);
        }
    }

    /// Handles a jump of the wall clock. The run goes on under a new `recording` id, since its
    /// times may now repeat those of earlier windows.
    fn follow_clock(&mut self, origin: RunTime, now: RunTime) {
        let window = self.sealer.seal_early();
        self.seal(window, End::NotYet);
        let origin = RunTime::from_secs(origin.as_secs());
        self.sealer = Sealer::new(self.retention.window.into(), origin, now);
        self.run.recording = random_id();
        self.run.started = origin.as_secs();
        self.describe_run();
        self.live.start = self.live.start.min(origin.plus(now));
    }

    fn end_segment(&mut self, end: End) {
        let window = self.sealer.seal_early();
        self.seal(window, end);
    }

    fn seal(&mut self, mut window: Window, end: End) {
        let mut samples = window.samples;
        if self.unnoted_samples > 0 && !self.live.is_broken_off {
            let unnoted = std::mem::take(&mut self.unnoted_samples);
            window.notes.push(HistoryNote::NoRoomInHistory { samples: unnoted }.into());
            // If this window is left out too, the next note must tell of both.
            samples += unnoted;
        }
        self.encoder.add_sealed_window(&window, end);
        self.queue(window.end, samples, end != End::NotYet);
    }

    fn queue(&mut self, end: RunTime, samples: u64, ends_segment: bool) {
        let bytes = self.encoder.take_bytes();
        self.pending.push_back(PendingWindow { bytes, written: 0, end, samples, ends_segment });
    }

    /// Writes what was held back, from where writing stopped.
    pub fn flush(&mut self) -> Result<(), StoreError> {
        while let Some(mut window) = self.pending.pop_front() {
            if let Err(error) = self.write(&mut window) {
                self.pending.push_front(window);
                return Err(error);
            }
            if window.ends_segment {
                let next = LiveSegment::new(self.live.name.next(), window.end);
                let ended = std::mem::replace(&mut self.live, next);
                if ended.file.is_some() {
                    self.closed.push(ended.name, ended.bytes, ended.end);
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, window: &mut PendingWindow) -> Result<(), StoreError> {
        let live = &mut self.live;
        let bytes = live.bytes + window.bytes.len() as u64;
        if window.written == 0 {
            live.is_broken_off = live.is_broken_off
                || live.file.as_ref().is_some_and(is_removed)
                || !self.closed.make_room(&self.folder, &self.retention, bytes, window.end)?;
        }
        if live.is_broken_off {
            self.unnoted_samples += window.samples;
            return Ok(());
        }
        let name = live.name.kept_file_name();
        let failure = |cause| self.folder.failure(&name, cause);
        let file = match &mut live.file {
            Some(file) => file,
            none => none.insert(self.folder.create(&name).map_err(failure)?),
        };
        write_rest(file, &window.bytes, &mut window.written).map_err(failure)?;
        live.bytes = bytes;
        live.end = window.end;
        if window.end.0.abs_diff(self.last_sync.0) >= RunTime::from(SYNC_INTERVAL).0 {
            self.last_sync = window.end;
            // The window is written either way, and a disk that fails will fail the next write.
            let _ = file.sync_data();
        }
        Ok(())
    }

    /// Whether the recorder should end its segment. Only whole segments can be deleted.
    pub fn wants_new_segment(&self) -> bool {
        let age = Duration::from_nanos(self.live.end.since(self.live.start).0);
        self.live.is_broken_off || self.retention.is_outgrown_by(self.live.bytes, age)
    }

    /// How many samples have been left out since the last window that was stored, because they did
    /// not fit into the history's size or because its file was removed.
    pub fn samples_left_out(&self) -> u64 {
        self.unnoted_samples
    }
}

fn random_id() -> u64 {
    RandomState::new().hash_one(std::process::id())
}
