//! Turns updates and whole profiles into the chunks of one segment.
//!
//! Whatever is added goes into the *open* chunk, with an estimate of its size. That chunk is closed
//! and compressed when it is full, when the window changes, or when the caller takes the bytes.

use indexmap::IndexSet;
use operf_profile::{
    Bounds, Dated, Frame, Function, Id, Image, ImageId, LabelSet, LabelSetId, LateName, Location,
    Metric, Observation, Profile, Run, RunTime, Slices, Update, Window,
};
use prost::Message;

use crate::chunk::{INFLATED_LIMIT, Packer, Summary};
use crate::convert::{bytes, group_of, number};
use crate::wire::{self, End};

/// A chunk is closed at about this size, which bounds what one damaged byte can cost.
const CHUNK_TARGET: usize = 256 << 10;
/// About what a row takes in the tables that are stored by column.
const LOCATION_BYTES: usize = 8;
const FRAME_BYTES: usize = 5;
const TICKET_BYTES: usize = 15;
/// What a protocol buffer adds to a nested message, for its tag and length.
const NESTING_BYTES: usize = 2;
/// The most that an observation takes, which is when it has a group of its own.
const OBSERVATION_BYTES: usize = 64;
/// A typical observation takes a tenth of that, so this many make a chunk of the usual size.
const OBSERVATIONS_PER_CHUNK: usize = 24 << 10;
const _: () =
    assert!(OBSERVATIONS_PER_CHUNK * OBSERVATION_BYTES + CHUNK_TARGET < INFLATED_LIMIT as usize);

/// Whether a chunk is the last of a history's window.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sealing {
    No,
    EndsWindow,
}

/// Encodes the chunks of one file.
#[derive(Default)]
pub struct Encoder {
    packer: Packer,
    slice_ms: Option<u64>,
    /// How many rows each table had before the open chunk.
    sizes: [u32; 6],
    /// The start of each function, from which the offsets of its locations are counted.
    function_starts: Vec<u64>,
    open: wire::Chunk,
    /// The estimated size of the open chunk; 0 if it is empty.
    open_bytes: usize,
    /// The earliest and the latest time of the open chunk's observations.
    open_times: Option<(RunTime, RunTime)>,
    /// The closed chunks that have not been taken yet.
    finished: Vec<u8>,
}

impl Encoder {
    /// Makes ready for the next segment, once this one's bytes have been taken.
    pub fn forget_tables(&mut self) {
        self.sizes = [0; 6];
        self.function_starts = Vec::new();
        self.open = wire::Chunk::default();
    }

    /// The bytes to append to the file for all that was added since the last call.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        self.close_chunk();
        self.take_closed_chunks()
    }

    /// Like [`Self::take_bytes`], but the open chunk stays open.
    pub fn take_closed_chunks(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.finished)
    }

    /// Ends the open chunk, so that a reader can pass over it and still read the next.
    pub fn close_chunk(&mut self) {
        self.pack_open_chunk(Sealing::No);
    }

    fn pack_open_chunk(&mut self, sealing: Sealing) {
        let seals = sealing == Sealing::EndsWindow;
        let chunk = std::mem::take(&mut self.open);
        // The window may go on in the next chunk.
        self.open.window_start_ns = chunk.window_start_ns;
        self.open.window_end_ns = chunk.window_end_ns;
        if std::mem::take(&mut self.open_bytes) == 0 {
            return;
        }
        if let Some(rows) = &chunk.rows {
            for (size, added) in self.sizes.iter_mut().zip(rows.sizes()) {
                *size += added as u32;
            }
        }
        let has_calls =
            !(chunk.arcs.is_empty() && chunk.timings.is_empty() && chunk.slow_calls.is_empty());
        let observed_times = self.open_times.take();
        // Calls have no times, but they refer to rows as observations do, so they claim all times.
        let times = if has_calls { Some((RunTime(0), RunTime(u64::MAX))) } else { observed_times };
        // The losses of a sealed window matter only to a query for its time.
        let has_shared_health = chunk.health.is_some() && !seals;
        let summary = Summary {
            rows: chunk.rows.is_some(),
            metadata: chunk.run.is_some()
                || has_shared_health
                || !chunk.late_names.is_empty()
                || chunk.end() != End::NotYet,
            times,
            seals,
        };
        self.packer.pack(&chunk.into_bytes(), summary, &mut self.finished);
    }

    /// Returns the open chunk, to add about `bytes` to. If they would not fit, it is a new one.
    #[inline]
    fn room_for(&mut self, bytes: usize) -> &mut wire::Chunk {
        if self.open_bytes + bytes > CHUNK_TARGET {
            self.close_chunk();
        }
        self.open_bytes += bytes.max(1);
        &mut self.open
    }

    #[inline]
    fn rows_with_room_for(&mut self, bytes: usize) -> &mut wire::Rows {
        self.room_for(bytes);
        let new = || wire::Rows { sizes_before: self.sizes.into(), ..wire::Rows::default() };
        self.open.rows.get_or_insert_with(new)
    }

    /// Adds the description of a run. It starts a new chunk, as a chunk holds one run at most.
    pub fn add_run(&mut self, run: wire::Run) {
        self.close_chunk();
        self.slice_ms = run.slice_ms;
        let bytes = run.encoded_len();
        self.room_for(bytes).run = Some(run);
    }

    pub fn add_end(&mut self, end: End) {
        self.room_for(1).set_end(end);
    }

    /// Adds raw bytes, such as a file's header. The open chunk must be empty.
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.finished.extend(bytes);
    }

    pub fn add_update(&mut self, update: &Update) {
        self.add_tables(update);
        self.add_observations(&update.window);
        self.add_late_names(&update.late_names);
        self.add_health(&update.window);
    }

    /// Adds a window of a history, and closes its last chunk.
    pub fn add_sealed_window(&mut self, window: &Window, end: End) {
        self.add_observations(window);
        self.add_health(window);
        self.open.set_end(end);
        self.cover_times(window.start, window.start);
        self.pack_open_chunk(Sealing::EndsWindow);
    }

    /// Adds the new rows of an update.
    pub fn add_tables(&mut self, update: &Update) {
        self.add_code(&update.metrics, &update.images, &update.functions, &update.locations);
        self.add_stripped(update.stripped.iter().copied());
        for &(location, ticket) in &update.tickets {
            self.rows_with_room_for(TICKET_BYTES)
                .tickets
                .extend([number(location).into(), ticket.0]);
        }
        self.add_stacks(&update.stacks);
        self.add_label_sets(&update.label_sets);
    }

    /// Adds rows that were read from another file of the same segment.
    pub fn add_rows(&mut self, rows: wire::Rows) {
        let bytes = rows.encoded_len();
        self.rows_with_room_for(bytes).append(rows);
    }

    fn add_code(
        &mut self,
        metrics: &[Metric],
        images: &[Image],
        functions: &[Function],
        locations: &[Location],
    ) {
        for row in metrics.iter().map(wire::Metric::from) {
            self.rows_with_room_for(row.encoded_len()).metrics.push(row);
        }
        for row in images.iter().map(wire::Image::from) {
            self.rows_with_room_for(row.encoded_len()).images.push(row);
        }
        for row in functions.iter().map(wire::Function::of) {
            self.function_starts.push(row.start);
            self.rows_with_room_for(row.encoded_len()).functions.push(row);
        }
        for &Location { image, offset, function, line } in locations {
            let origin = function.map_or(0, |id| self.function_starts[id.index()]);
            let columns = &mut self.rows_with_room_for(LOCATION_BYTES).locations;
            if line > 0 {
                columns.lines.resize(columns.offsets.len(), 0);
                columns.lines.push(line);
            }
            columns.images.push(number(image).cast_signed());
            columns.functions.push(function.map_or(-1, |id| number(id).cast_signed()));
            columns.offsets.push(offset.0.wrapping_sub(origin));
        }
    }

    fn add_stripped(&mut self, functions: impl Iterator<Item = (ImageId, Bounds)>) {
        for row in functions.map(wire::StrippedFunction::of) {
            self.rows_with_room_for(row.encoded_len() + NESTING_BYTES).stripped.push(row);
        }
    }

    fn add_stacks(&mut self, stacks: &[Frame]) {
        // The position of the frames in `sizes`.
        const FRAMES_TABLE: usize = 4;
        let in_open_chunk = self.open.rows.as_ref().map_or(0, |rows| rows.frames.callers.len());
        for (frame, row) in stacks.iter().zip(self.sizes[FRAMES_TABLE] + in_open_chunk as u32..) {
            let columns = &mut self.rows_with_room_for(FRAME_BYTES).frames;
            columns.callers.push(frame.caller.map_or(0, |caller| row - number(caller)));
            columns.locations.push(number(frame.location).cast_signed());
        }
    }

    fn add_label_sets<'a>(&mut self, label_sets: impl IntoIterator<Item = &'a LabelSet>) {
        for row in label_sets.into_iter().map(wire::LabelSet::of) {
            self.rows_with_room_for(row.encoded_len() + NESTING_BYTES).label_sets.push(row);
        }
    }

    /// Makes the open chunk one of `window`, closing it first if it has part of another window.
    fn enter(&mut self, window: &Window) {
        if self.open.has_window() && self.open.window() != (window.start..window.end) {
            self.close_chunk();
        }
        self.open.window_start_ns = window.start.0;
        self.open.window_end_ns = window.end.0;
    }

    /// Adds a window's observations and retractions.
    pub fn add_observations(&mut self, window: &Window) {
        self.enter(window);
        self.add_dated(&window.observations, window, |chunk| &mut chunk.observations);
        self.add_dated(&window.retracted, window, |chunk| &mut chunk.retracted);
    }

    /// Adds observations to the `field` of as many chunks as they need.
    fn add_dated(
        &mut self,
        rows: &[Dated],
        window: &Window,
        field: fn(&mut wire::Chunk) -> &mut Option<wire::Observations>,
    ) {
        let mut rows = Vec::from_iter(rows);
        rows.sort_unstable_by_key(|row| (group_of(row), row.observation.stack));
        for part in rows.chunks(OBSERVATIONS_PER_CHUNK) {
            let columns = wire::Observations::of(part, self.slice_ms);
            if field(&mut self.open).is_some() {
                self.close_chunk();
            }
            let bytes = columns.encoded_len();
            *field(self.room_for(bytes)) = Some(columns);
            let length = RunTime::from_millis(self.slice_ms.unwrap_or(0)).0;
            for row in part {
                match row.slices {
                    Some(Slices { start, count }) => {
                        let to_last = count.saturating_sub(1).saturating_mul(length);
                        self.cover_times(start, start.plus(RunTime(to_last)));
                    }
                    None => self.cover_times(window.start, window.end),
                }
            }
        }
    }

    /// Widens the times that the open chunk's header will state.
    fn cover_times(&mut self, first: RunTime, last: RunTime) {
        let (earliest, latest) = self.open_times.unwrap_or((first, last));
        self.open_times = Some((earliest.min(first), latest.max(last)));
    }

    pub fn add_late_names(&mut self, names: &[LateName]) {
        for row in names.iter().map(wire::LateName::from) {
            self.room_for(row.encoded_len()).late_names.push(row);
        }
    }

    /// Adds what a window kept and lost.
    pub fn add_health(&mut self, window: &Window) {
        self.enter(window);
        if self.open.health.is_some() {
            self.close_chunk();
        }
        let health = wire::Health::of(window);
        let bytes = health.encoded_len();
        self.room_for(bytes).health = Some(health);
    }

    /// Adds a run that is over, with its outcome as one window.
    fn add_whole_run(&mut self, run: &Run, described: wire::Run) {
        let outcome = run.outcome.clone();
        self.add_run(wire::Run { state: wire::State::from(outcome.state).into(), ..described });
        self.add_health(&Window {
            end: RunTime(outcome.duration_ns),
            samples: outcome.samples,
            losses: outcome.losses,
            notes: outcome.notes,
            ending: outcome.ending,
            ..Window::default()
        });
    }

    /// Adds a whole profile to an empty segment.
    pub fn add_profile(&mut self, profile: &Profile) {
        for run in &profile.runs {
            self.add_whole_run(run, wire::Run::of(run, 1));
        }
        for timed in &profile.timed_runs {
            let costs = timed.probe_cost.iter().flat_map(|cost| [cost.inside_ns, cost.whole_ns]);
            let probe_cost_ns = costs.collect();
            let described =
                wire::Run { is_timed: true, probe_cost_ns, ..wire::Run::of(&timed.run, 1) };
            self.add_whole_run(&timed.run, described);
        }
        let Profile { metrics, images, functions, locations, .. } = profile;
        self.add_code(metrics.rows(), images.rows(), functions.rows(), locations.rows());
        self.add_stripped(profile.stripped.iter());
        self.add_stacks(profile.stacks.rows());
        // A stored label set has no time, so those that differ only in their times become one.
        let mut timeless = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        let stored = profile.label_sets.map(|labels| {
            LabelSetId::from_index(
                timeless.insert_full(LabelSet { time: None, ..labels.clone() }).0,
            )
        });
        self.add_label_sets(&timeless);
        let dated = |&row: &Observation| Dated {
            observation: Observation { labels: stored[row.labels], ..row },
            slices: profile.label_sets[row.labels].time.map(Slices::one),
        };
        let end = RunTime(self.open.window_end_ns);
        let observations = profile.observations.iter().map(dated).collect();
        self.add_observations(&Window { end, observations, ..Window::default() });
        self.add_calls(profile, |labels| number(stored[labels]));
    }

    fn add_calls(&mut self, profile: &Profile, stored: impl Fn(LabelSetId) -> u32) {
        for arc in &profile.arcs {
            let row = wire::Arc {
                metric: number(arc.metric),
                label_set: stored(arc.labels),
                caller: number(arc.caller),
                callee: number(arc.callee),
                count: arc.count,
            };
            self.room_for(row.encoded_len() + NESTING_BYTES).arcs.push(row);
        }
        for row in profile.timings.iter().map(|it| wire::Timing::of(it.path, &it.times)) {
            self.room_for(row.encoded_len() + NESTING_BYTES).timings.push(row);
        }
        for call in &profile.slow_calls {
            let row = wire::SlowCall {
                location: number(call.location),
                tid: call.tid.0,
                thread_name: bytes(&call.thread_name),
                start_ns: call.start.0,
                duration_ns: call.duration_ns,
            };
            self.room_for(row.encoded_len() + NESTING_BYTES).slow_calls.push(row);
        }
    }
}
