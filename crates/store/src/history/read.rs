//! Adds up the windows of a history that lie in a query's range on the clock.
//!
//! There are two passes. The first reads only each file's chunk headers and its run, to learn which
//! times are there; that decides the length of a timeline's slices. The second reads the windows.

use std::io::{self, Cursor, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use operf_profile::{
    HistorySum, Name, Profile, Query, ReadingNote, Run, RunState, RunTime, SUM_BUDGET, SegmentSum,
    SeriesSum,
};

use crate::chunk::{ChunkFile, ChunkHeader, LATEST_VERSION};
use crate::detail::{Detail, Stop};
use crate::files::open_regular;
use crate::names::SegmentName;
use crate::rows::Rows;
use crate::wire::{self, Chunk};
use crate::{SEGMENT_LIMIT, Session, StoreError, decode};

/// Reads segments of one history, which are given in order.
pub fn read_files(paths: &[PathBuf], query: &Query) -> Result<Session, StoreError> {
    read(paths, query, |path| {
        let (file, length) = open_regular(path)?;
        ChunkFile::open(file, length)
    })
}

/// Reads the content of one segment, which `path` names in messages.
pub fn read_content(bytes: &[u8], path: &Path, query: &Query) -> Result<Session, StoreError> {
    read(&[path.into()], query, |_| ChunkFile::open(Cursor::new(bytes), bytes.len() as u64))
}

/// What the first pass finds out about a segment.
struct Outline<'a> {
    path: &'a Path,
    run: wire::Run,
    /// The times at which the slices that count begin.
    wanted: Range<RunTime>,
    /// The first and the last time in the chunks that may hold such slices.
    times: Option<(RunTime, RunTime)>,
}

impl<'a> Outline<'a> {
    fn of(
        path: &'a Path,
        mut file: ChunkFile<impl Read + Seek>,
        query: &Query,
    ) -> io::Result<Self> {
        let first = file.headers.first().copied();
        let content = first.map(|header| file.content(header)).transpose()?.flatten();
        let run = content.and_then(|it| Chunk::from_bytes(&it)?.run).unwrap_or_default();
        let starts = query.clock.slice_starts(window_seconds(&run));
        let wanted = RunTime::from_secs(starts.start)..RunTime::from_secs(starts.end);
        let headers = file.sealed_headers().iter().filter(|header| is_wanted(header, &wanted));
        let times = headers.filter_map(|header| header.summary.times);
        let times = times.reduce(|(first, last), (from, to)| (first.min(from), last.max(to)));
        Ok(Self { path, run, wanted, times })
    }
}

fn window_seconds(run: &wire::Run) -> u64 {
    (run.slice_ms.unwrap_or(0) / 1000).max(1)
}

fn is_wanted(header: &ChunkHeader, wanted: &Range<RunTime>) -> bool {
    header.summary.times.is_some_and(|(first, last)| first < wanted.end && wanted.start <= last)
}

fn read<R: Read + Seek>(
    paths: &[PathBuf],
    query: &Query,
    open: impl Fn(&Path) -> io::Result<ChunkFile<R>>,
) -> Result<Session, StoreError> {
    if !query.times.is_empty() {
        return Err(StoreError::TimeInHistory);
    }
    let (outlines, notes) = outline_all(paths, query, &open)?;
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let asked =
        Detail { query: query.clone(), slice_ms: slice_seconds(&outlines, query, now) * 1000 };
    let (reader, detail) = asked.clone().lower_until_it_fits(|detail| {
        let mut reader = Reader::new();
        reader.add_all(&outlines, detail, &open)?;
        Ok(reader)
    })?;
    let latest = outlines.iter().rfind(|it| it.times.is_some()).or(outlines.last());
    let mut described = latest.map(|it| it.run.clone()).unwrap_or_default().into_model();
    described.time_slice_ms = Some(detail.slice_ms);
    let mut session = reader.finish(described, query, now);
    session.profile.notes.extend(notes.into_iter().map(Into::into));
    detail.explain(&asked, &mut session.profile);
    Ok(session)
}

/// Outlines each file that can be read, and notes the others. It fails only if none can be read.
fn outline_all<'a, R: Read + Seek>(
    paths: &'a [PathBuf],
    query: &Query,
    open: impl Fn(&Path) -> io::Result<ChunkFile<R>>,
) -> Result<(Vec<Outline<'a>>, Vec<ReadingNote>), StoreError> {
    let mut failures = Vec::new();
    let mut outlines = Vec::new();
    let mut notes = Vec::new();
    for path in paths {
        let outlined = match open(path) {
            Ok(file) if file.version > LATEST_VERSION => {
                failures.push(StoreError::TooNew(path.clone(), file.version));
                continue;
            }
            Ok(file) => {
                let is_damaged = file.is_damaged;
                Outline::of(path, file, query).map(|outline| (outline, is_damaged))
            }
            Err(cause) => Err(cause),
        };
        match outlined {
            Ok((outline, is_damaged)) => {
                // The damage may be why the file seems to have nothing of the range.
                if is_damaged && outline.times.is_none() {
                    notes.push(damaged(path));
                }
                outlines.push(outline);
            }
            // The recorder has just deleted the file.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && paths.len() > 1 => {}
            Err(cause) => failures.push(StoreError::Read { path: path.clone(), cause }),
        }
    }
    if outlines.is_empty() && !failures.is_empty() {
        return Err(failures.swap_remove(0));
    }
    let unreadable = |error: &StoreError| ReadingNote::UnreadableFile { cause: error.to_string() };
    notes.extend(failures.iter().map(unreadable));
    Ok((outlines, notes))
}

/// The length to which slices are joined on a timeline.
fn slice_seconds(outlines: &[Outline<'_>], query: &Query, now: u64) -> u64 {
    let wanted = || outlines.iter().filter(|outline| outline.times.is_some());
    let times = || wanted().filter_map(|outline| outline.times);
    let first = times().map(|(first, _)| first.as_secs()).min().unwrap_or(0);
    let last = times().map(|(_, last)| last.as_secs()).max().unwrap_or(0);
    let length = query.clock.timeline_seconds(first, last, now);
    query.history_slice_seconds(length, wanted().map(|outline| window_seconds(&outline.run)))
}

fn damaged(path: &Path) -> ReadingNote {
    ReadingNote::DamagedFile { path: path.display().to_string() }
}

/// One attempt at the second pass, at one level of detail.
struct Reader {
    sum: SeriesSum,
    windows: HistorySum,
    notes: Vec<ReadingNote>,
    left_out: bool,
}

impl Reader {
    fn new() -> Self {
        let sum = SeriesSum::new(SUM_BUDGET);
        Self { sum, windows: HistorySum::default(), notes: Vec::new(), left_out: false }
    }

    fn add_all<R: Read + Seek>(
        &mut self,
        outlines: &[Outline<'_>],
        detail: &Detail,
        open: impl Fn(&Path) -> io::Result<ChunkFile<R>>,
    ) -> Result<(), Stop> {
        let run_of = |outline: &Outline<'_>| SegmentName::of_kept(outline.path).map(|it| it.run);
        for run in outlines.chunk_by(|a, b| run_of(a) == run_of(b)) {
            // The segments after the range may still name JIT code within it.
            for outline in run.iter().skip_while(|outline| outline.times.is_none()) {
                if outline.times.is_none() && !self.sum.awaits_names() {
                    continue;
                }
                match open(outline.path) {
                    Ok(file) => self.add_segment(outline, file, detail)?,
                    Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
                    Err(cause) => Err(StoreError::Read { path: outline.path.into(), cause })?,
                }
            }
            self.sum.end_run();
        }
        Ok(())
    }

    fn add_segment(
        &mut self,
        outline: &Outline<'_>,
        mut file: ChunkFile<impl Read + Seek>,
        detail: &Detail,
    ) -> Result<(), Stop> {
        let Outline { path, run, wanted, .. } = outline;
        let times = if detail.query.clock.is_open() { Vec::new() } else { vec![wanted.clone()] };
        let query = Query { times, separates_runs: false, ..detail.query.clone() };
        let mut rows = Rows::new(SegmentSum::new(query, RunTime::from_millis(detail.slice_ms)));
        let host = Name::from(run.host.as_str());
        let headers = file.sealed_headers().to_vec();
        let last_wanted = headers.iter().rposition(|header| is_wanted(header, wanted));
        for (index, header) in headers.into_iter().enumerate() {
            let needs_rows = header.summary.rows && Some(index) <= last_wanted;
            let needs_all = needs_rows || is_wanted(&header, wanted);
            if !needs_all && !header.summary.metadata {
                continue;
            }
            let content = file.content(header);
            let content = content.map_err(|cause| StoreError::Read { path: path.into(), cause })?;
            let Some(mut chunk) = content.as_deref().and_then(Chunk::from_bytes) else {
                file.is_damaged = true;
                continue;
            };
            decode::add_late_names(&mut chunk, &mut rows.sum);
            let Range { start, end } = chunk.window();
            if let Some(health) = chunk.health.take().filter(|_| wanted.contains(&start)) {
                self.windows.add(&host, &health.into_window(start, end), window_seconds(run));
            }
            if needs_all {
                let is_outgrown = |sum: &Profile| detail.check_fits(sum, None).is_err();
                file.is_damaged |= !decode::add_measurements(chunk, &mut rows, is_outgrown);
            }
            detail.check_fits(rows.sum.profile(), None)?;
            if rows.sum.footprint() > SEGMENT_LIMIT {
                return Err(StoreError::TooLarge(path.into()).into());
            }
        }
        let segment = rows.sum.finish();
        self.left_out |= segment.left_out;
        self.sum.add(segment, detail.query.reach);
        if file.is_damaged {
            self.notes.push(damaged(path));
        }
        if self.sum.footprint() > SEGMENT_LIMIT {
            return Err(StoreError::TooLarge(path.into()).into());
        }
        detail.check_fits(self.sum.profile(), None)
    }

    fn finish(self, mut described: Run, query: &Query, now: u64) -> Session {
        let mut profile = self.sum.finish();
        described.outcome.state = RunState::Finished;
        // If the range has no window at all, that is why nothing counts, and not the query's
        // filters.
        let left_out = self.left_out && !self.windows.is_empty();
        self.windows.finish(&mut profile, described, query.clock, now);
        profile.notes.extend(self.notes.into_iter().map(Into::into));
        Session { profile, left_out }
    }
}
