//! Adds up the windows of a segment's file into one for each minute.
//!
//! Compaction runs on a thread of its own, so that saving goes on meanwhile. Table rows keep their
//! numbers and are only passed along. Compaction therefore needs no table in memory, and whatever
//! was appended to the old file in the meantime can simply be copied to the end of the new one.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use operf_profile::{Dated, LateName, MetricId, Outcome, RunTime, Slices, Table, Window};

use crate::chunk::ChunkFile;
use crate::convert::group_of;
use crate::encode::Encoder;
use crate::files::copy_from;
use crate::folder::Folder;
use crate::names::SegmentName;
use crate::wire::{Chunk, End};

/// The name of the new file until it is complete.
const COMPACTED: &str = ".compacting";
/// The length of a compacted window.
const WINDOW_NS: u64 = 60_000_000_000;

/// A compaction in progress.
pub struct Compaction {
    pub name: SegmentName,
    original: File,
    /// How many bytes of the original are being compacted.
    length: u64,
    is_abandoned: Arc<AtomicBool>,
    thread: JoinHandle<io::Result<File>>,
}

impl Compaction {
    /// Starts on a file that ends with a whole chunk. Its sums take about `budget` bytes at most.
    pub fn start(
        folder: &Folder,
        name: SegmentName,
        file: &File,
        budget: usize,
    ) -> io::Result<Self> {
        // Appending moves the position that duplicates of a descriptor share, so it is opened anew.
        let original = Folder::reopen(file)?;
        let source = original.try_clone()?;
        let length = original.metadata()?.len();
        folder.remove(COMPACTED)?;
        let mut copy = folder.start_segment(COMPACTED)?;
        let is_abandoned = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_abandoned);
        let thread = std::thread::Builder::new().spawn(move || {
            compact(ChunkFile::open(source, length)?, &mut copy, budget, &flag)?;
            copy.sync_data()?;
            Ok(copy)
        })?;
        Ok(Self { name, original, length, is_abandoned, thread })
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Renames the new file over the old one, so that a reader finds one or the other. Returns the
    /// new file, and the size of its compacted part.
    pub fn replace_original(self, folder: &Folder) -> io::Result<(File, u64)> {
        let copy = self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let replace = |mut copy: File| {
            let size = copy.metadata()?.len();
            copy_from(&self.original, self.length, &mut copy)?;
            folder.rename(COMPACTED, folder, &self.name.file_name()).map_err(io::Error::other)?;
            Ok((copy, size))
        };
        copy.and_then(replace).inspect_err(|_| _ = folder.remove(COMPACTED))
    }

    /// Tells the thread to stop, but does not wait for it, as it may be waiting for a slow disk.
    pub fn abandon(self, folder: &Folder) {
        self.is_abandoned.store(true, Ordering::Relaxed);
        let _ = folder.remove(COMPACTED);
    }
}

/// Writes the chunks of the compact form to `out`.
pub fn compact(
    mut file: ChunkFile<impl Read + Seek>,
    out: &mut impl Write,
    budget: usize,
    is_abandoned: &AtomicBool,
) -> io::Result<()> {
    let damaged = || io::Error::other("compaction would hide the damage");
    if file.is_damaged || file.ends_within_chunk {
        return Err(damaged());
    }
    // Each row is held twice while it is encoded, in a table that may be half empty.
    let mut sum =
        WindowSum { most_rows: budget / (3 * size_of::<Dated>()), ..WindowSum::default() };
    for header in std::mem::take(&mut file.headers) {
        if is_abandoned.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let chunk = file.content(header)?.as_deref().and_then(Chunk::from_bytes);
        chunk.and_then(|chunk| sum.add(chunk)).ok_or_else(damaged)?;
        out.write_all(&sum.encoder.take_closed_chunks())?;
    }
    sum.close_window();
    out.write_all(&sum.encoder.take_bytes())
}

/// The sum of the input windows that will become the next output window.
#[derive(Default)]
struct WindowSum {
    encoder: Encoder,
    is_level: Table<MetricId, bool>,
    /// The sum's times and observations.
    window: Option<Window>,
    health: Outcome,
    late_names: Vec<LateName>,
    /// The levels, each with its slice, that the present input window has stated.
    stated: Vec<(MetricId, Option<Slices>)>,
    /// The latest slice that earlier input windows have stated. A statement for a later slice has
    /// nothing to replace, which saves searching for it.
    last_slice: Option<Slices>,
    /// How many observations there were when equal ones were last added up.
    distinct_rows: usize,
    /// The number of rows at which an output window is closed early, to stay within the budget.
    most_rows: usize,
}

impl WindowSum {
    /// Returns `None` if the chunk is malformed.
    fn add(&mut self, chunk: Chunk) -> Option<()> {
        let Range { start, end } = chunk.window();
        let ending = chunk.end();
        if chunk.has_window() {
            self.enter(start, end);
        }
        if let Some(run) = chunk.run {
            self.encoder.add_run(run);
        }
        if let Some(rows) = chunk.rows {
            self.is_level.extend(rows.metrics.iter().map(|metric| metric.is_level));
            self.encoder.add_rows(rows);
        }
        if let Some(columns) = chunk.observations {
            columns.for_each(|dated| self.add_observation(dated))?;
        }
        if let Some(columns) = chunk.retracted {
            let retracted = &mut self.window.as_mut()?.retracted;
            columns.for_each(|dated| retracted.push(dated))?;
        }
        self.late_names.extend(chunk.late_names.into_iter().map(LateName::from));
        if let Some(health) = chunk.health {
            self.health.add(&health.into_window(start, end));
        }
        if ending != End::NotYet {
            self.close_window();
            self.encoder.add_end(ending);
        }
        Some(())
    }

    /// Moves on to the input window with these times, which may be the present one. The output
    /// window is closed first if a new minute begins.
    fn enter(&mut self, start: RunTime, end: RunTime) {
        if let Some(window) = self.window.as_mut().filter(|window| window.end != end) {
            if window.observations.len() > 2 * self.distinct_rows {
                add_up(&mut window.observations);
                self.distinct_rows = window.observations.len();
            }
            let rows = window.observations.len() + window.retracted.len() + self.late_names.len();
            if window.start.0 / WINDOW_NS != start.0 / WINDOW_NS || rows > self.most_rows {
                self.close_window();
            }
            let slices = self.stated.drain(..).map(|(_, slices)| slices);
            self.last_slice = slices.fold(self.last_slice, Option::max);
        }
        self.window.get_or_insert_with(|| Window { start, ..Window::default() }).end = end;
    }

    /// Adds an observation. The first of a level's statement removes any earlier state of its slice.
    fn add_observation(&mut self, dated: Dated) {
        let Some(Window { observations, .. }) = &mut self.window else { return };
        let metric = dated.observation.metric;
        let state = (metric, dated.slices);
        if self.is_level.get(metric) == Some(&true) && !self.stated.contains(&state) {
            if dated.slices <= self.last_slice {
                observations.retain(|row| (row.observation.metric, row.slices) != state);
            }
            self.stated.push(state);
        }
        observations.push(dated);
    }

    /// Encodes the output window. Its observations get chunks of their own, which a query for
    /// another time can pass over.
    fn close_window(&mut self) {
        let Outcome { samples, losses, notes, ending, .. } = std::mem::take(&mut self.health);
        if let Some(window) = self.window.take() {
            let mut window = Window { samples, losses, notes, ending, ..window };
            add_up(&mut window.observations);
            add_up(&mut window.retracted);
            self.encoder.close_chunk();
            self.encoder.add_observations(&window);
            self.encoder.close_chunk();
            self.encoder.add_health(&window);
        }
        self.encoder.add_late_names(&std::mem::take(&mut self.late_names));
        self.encoder.close_chunk();
        self.distinct_rows = 0;
    }
}

/// Merges the rows that differ only in their tallies.
fn add_up(rows: &mut Vec<Dated>) {
    let key = |row: &Dated| (group_of(row), row.observation.stack);
    rows.sort_unstable_by_key(key);
    rows.dedup_by(|next, kept| {
        let is_same = key(next) == key(kept);
        if is_same {
            kept.observation.tally += next.observation.tally;
        }
        is_same
    });
}
