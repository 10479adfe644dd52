//! Adds up the runs of a session, segment by segment.

use std::fs::{File, TryLockError};
use std::io::{self, Cursor, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use operf_profile::{Profile, Query, ReadingNote, RunState, SUM_BUDGET, SeriesSum};

use crate::detail::{Detail, Stop};
use crate::files::open_regular;
use crate::names::{SegmentName, first_segment_of, segments_in};
use crate::runs::Runs;
use crate::segment::{self, ReadSegment};
use crate::wire::End;
use crate::{SEGMENT_LIMIT, Session, StoreError, TIMINGS_FILE, chunk, history};

/// How long to wait for a recorder to finish its file. Scripts signal it and report at once.
const LOCK_WAIT: Duration = Duration::from_millis(250);

/// Adds up the runs in a folder such as `oprofile_data/samples/current`.
/// A file that cannot be read is an error only if no other can.
pub fn read_session(folder: &Path, query: &Query) -> Result<Session, StoreError> {
    let kept = history::kept_segments(folder)?;
    if !kept.is_empty() {
        return history::read_files(&kept, query);
    }
    let segments = segments_in(folder)?;
    let timings = folder.join(TIMINGS_FILE);
    // Where there is nothing else, a report should say that there are timings.
    let wants_timings = (query.timings || segments.is_empty()) && timings.exists();
    Reader::read(query, |reader| {
        for run in segments.chunk_by(|(a, _), (b, _)| a.run == b.run) {
            reader.add_run(run.iter().map(|(_, path)| path.clone()).collect())?;
        }
        if wants_timings {
            reader.add_run(vec![timings.clone()])?;
        }
        Ok(())
    })
}

/// Reads a file of a session. A run's first segment brings the later ones with it, and any other
/// segment is read alone.
pub fn read_file(path: &Path, query: &Query) -> Result<Session, StoreError> {
    let mut start = Vec::new();
    // If this fails, so does the reading below, which says why.
    let _ = open_regular(path).and_then(|(file, _)| file.take(64).read_to_end(&mut start));
    if chunk::is_of_history(&start) {
        return history::read_files(&[path.into()], query);
    }
    if first_segment_of(path).is_some() {
        return Reader::read(query, |reader| {
            let mut runs = Runs::default();
            reader.add_file(path, &mut runs)?;
            reader.end_run(runs);
            Ok(())
        });
    }
    let mut paths = vec![path.to_owned()];
    if let Some(name) = SegmentName::of(path) {
        let beside = segments_in(&path.with_file_name(".")).unwrap_or_default().into_iter();
        let later = beside.filter(|(other, _)| other.run == name.run && other.segment > 1);
        paths.extend(later.map(|(other, _)| path.with_file_name(other.file_name())));
    }
    Reader::read(query, |reader| reader.add_run(paths.clone()))
}

/// Reads the content of one file, which `path` names in messages.
pub fn read_bytes(bytes: &[u8], path: &Path, query: &Query) -> Result<Session, StoreError> {
    if chunk::is_of_history(bytes) {
        return history::read_content(bytes, path, query);
    }
    Reader::read(query, |reader| {
        let mut runs = Runs::default();
        let source =
            Source { reader: Cursor::new(bytes), length: bytes.len() as u64, is_live: false };
        if reader.add_segment(source, path, &mut runs)? == End::Segment {
            reader.note_cut(&mut runs, ReadingNote::FileEndsEarly { path: shown(path) });
        }
        reader.end_run(runs);
        Ok(())
    })
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}

/// The bytes of a segment.
struct Source<R> {
    reader: R,
    length: u64,
    /// Whether a recorder is still writing them.
    is_live: bool,
}

/// Opens a segment. A recorder holds a lock on the file that it is writing.
fn open(path: &Path) -> io::Result<Source<File>> {
    let (file, _) = open_regular(path)?;
    let deadline = Instant::now() + LOCK_WAIT;
    let is_locked = loop {
        let is_locked = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        if !is_locked || Instant::now() >= deadline {
            break is_locked;
        }
        std::thread::sleep(LOCK_WAIT / 50);
    };
    let metadata = file.metadata()?;
    // A file with no name left has just been replaced by its compacted form.
    let is_live = is_locked || metadata.nlink() == 0;
    Ok(Source { reader: file, length: metadata.len(), is_live })
}

/// One attempt at reading a session, at one level of detail.
struct Reader {
    detail: Detail,
    sum: SeriesSum,
    /// The runs and notes, which join the sum at the end.
    descriptions: Profile,
    description_bytes: usize,
    left_out: bool,
    has_read_a_file: bool,
    failures: Vec<StoreError>,
}

impl Reader {
    /// Lets `add_all` add the files, and again with less detail for as long as there is too much.
    fn read(
        query: &Query,
        add_all: impl Fn(&mut Self) -> Result<(), Stop>,
    ) -> Result<Session, StoreError> {
        let asked = Detail { query: query.clone(), slice_ms: 0 };
        let (reader, _) = asked.clone().lower_until_it_fits(|detail| {
            let mut reader = Self {
                detail: detail.clone(),
                sum: SeriesSum::new(SUM_BUDGET),
                descriptions: Profile::default(),
                description_bytes: 0,
                left_out: false,
                has_read_a_file: false,
                failures: Vec::new(),
            };
            add_all(&mut reader).map(|()| reader)
        })?;
        reader.finish(&asked)
    }

    /// Adds the segments of one run, in order.
    fn add_run(&mut self, mut paths: Vec<PathBuf>) -> Result<(), Stop> {
        let mut runs = Runs::default();
        let mut expected = paths.first().and_then(|first| SegmentName::of(first));
        expected = expected.map(|name| SegmentName { segment: 1, ..name });
        paths.reverse();
        while let Some(path) = paths.pop() {
            let name = SegmentName::of(&path);
            if let Some(missing) = expected
                && let Some(found) = name
                && missing < found
            {
                let first = shown(&path.with_file_name(missing.file_name()));
                let count = found.segment - missing.segment;
                self.note_cut(&mut runs, ReadingNote::MissingSegments { first, count });
            }
            expected = name.map(SegmentName::next);
            match self.add_file(&path, &mut runs) {
                Ok((End::Segment, is_live)) if paths.is_empty() => {
                    // The next may have been begun since the folder was listed.
                    match expected.map(|next| path.with_file_name(next.file_name())) {
                        Some(next) if next.exists() => paths.push(next),
                        _ if is_live => set_state(&mut runs, RunState::Live),
                        _ => self
                            .note_cut(&mut runs, ReadingNote::FileEndsEarly { path: shown(&path) }),
                    }
                }
                Ok(_) => {}
                Err(Stop::Failed(error)) => {
                    set_state(&mut runs, RunState::Cut);
                    self.failures.push(error);
                }
                Err(too_fine) => return Err(too_fine),
            }
        }
        self.end_run(runs);
        Ok(())
    }

    /// Returns how the file ends, and whether a recorder is still writing it.
    fn add_file(&mut self, path: &Path, runs: &mut Runs) -> Result<(End, bool), Stop> {
        let source = open(path).map_err(|cause| StoreError::Read { path: path.into(), cause })?;
        let is_live = source.is_live;
        Ok((self.add_segment(source, path, runs)?, is_live))
    }

    fn add_segment(
        &mut self,
        Source { reader, length, is_live }: Source<impl Read + Seek>,
        path: &Path,
        runs: &mut Runs,
    ) -> Result<End, Stop> {
        let bytes_before = self.sum.footprint() + self.description_bytes;
        if bytes_before > SEGMENT_LIMIT {
            return Err(StoreError::TooLarge(path.into()).into());
        }
        let read = segment::read(reader, length, path, &self.detail, runs, bytes_before);
        if let Err(Stop::Failed(StoreError::TooLarge(_))) = read {
            // The runs' descriptions may be what is too large, and would leave no room for other
            // files.
            runs.forget_all_but_the_first();
        }
        let ReadSegment { mut segment, reach, end, is_damaged } = read?;
        if self.detail.query.separates_runs {
            segment.profile.label_runs(self.descriptions.runs.len(), runs.sampled.len());
        }
        self.has_read_a_file = true;
        self.left_out |= segment.left_out;
        self.sum.add(segment, reach);
        self.detail.check_fits(self.sum.profile(), runs.slice_ms())?;
        match end {
            _ if is_damaged => self.note_cut(runs, ReadingNote::DamagedFile { path: shown(path) }),
            End::NotYet if is_live => set_state(runs, RunState::Live),
            End::NotYet => self.note_cut(runs, ReadingNote::FileEndsEarly { path: shown(path) }),
            End::Segment | End::Run => {}
        }
        Ok(end)
    }

    fn note_cut(&mut self, runs: &mut Runs, note: ReadingNote) {
        set_state(runs, RunState::Cut);
        self.descriptions.notes.push(note.into());
    }

    fn end_run(&mut self, mut runs: Runs) {
        self.sum.end_run();
        self.description_bytes += runs.footprint();
        self.descriptions.runs.append(&mut runs.sampled);
        self.descriptions.timed_runs.append(&mut runs.timed);
    }

    fn finish(mut self, asked: &Detail) -> Result<Session, StoreError> {
        if !self.has_read_a_file && !self.failures.is_empty() {
            return Err(self.failures.swap_remove(0));
        }
        let Profile { runs, timed_runs, mut notes, .. } = self.descriptions;
        let unreadable =
            |error: &StoreError| ReadingNote::UnreadableFile { cause: error.to_string() };
        notes.extend(self.failures.iter().map(|error| unreadable(error).into()));
        let mut sum = self.sum.finish();
        notes.append(&mut sum.notes);
        let mut profile = Profile { runs, timed_runs, notes, ..sum };
        self.detail.explain(asked, &mut profile);
        Ok(Session { profile, left_out: self.left_out })
    }
}

fn set_state(runs: &mut Runs, state: RunState) {
    if let Some(run) = runs.latest() {
        run.outcome.state = state;
    }
}
