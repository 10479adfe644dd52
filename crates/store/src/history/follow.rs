//! Reads a segment of a history window by window, and goes on as the recorder adds to it.

use std::fs::File;
use std::path::{Path, PathBuf};

use operf_profile::{Profile, Query, Run, RunTime, SegmentSum, Window};

use crate::chunk::{ChunkFile, LATEST_VERSION};
use crate::files::open_regular;
use crate::rows::Rows;
use crate::wire::{Chunk, End};
use crate::{SEGMENT_LIMIT, StoreError, decode};

/// A window that will not change. Its times count from the epoch.
#[derive(Clone, Debug)]
pub struct SealedWindow {
    /// A random number for its recording, in which no other window begins in the same millisecond.
    pub recording: u64,
    /// The recording's machine and target. Its slices are as long as a whole window.
    pub run: Run,
    /// What was observed. The ids are those of [`Follower::tables`].
    pub window: Window,
    /// Whether this window brought a name for JIT code that has been met already.
    pub has_late_names: bool,
}

/// Reads a segment's windows in order, like `tail -f`.
pub struct Follower {
    path: PathBuf,
    file: ChunkFile<File>,
    rows: Rows,
    recording: u64,
    run: Run,
    /// How many of the file's chunks have been read.
    chunks_read: usize,
    is_complete: bool,
}

impl Follower {
    /// Starts at the first window. The file stays readable if the recorder then deletes it.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let file = open_regular(path).and_then(|(file, length)| ChunkFile::open(file, length));
        let file = file.map_err(|cause| StoreError::Read { path: path.into(), cause })?;
        if file.version > LATEST_VERSION {
            return Err(StoreError::TooNew(path.into(), file.version));
        }
        Ok(Self {
            path: path.into(),
            file,
            rows: Rows::new(SegmentSum::new(Query::default(), RunTime::default())),
            recording: 0,
            run: Run::default(),
            chunks_read: 0,
            is_complete: false,
        })
    }

    /// The next window, or `None` if no more has been sealed so far.
    pub fn next_window(&mut self) -> Result<Option<SealedWindow>, StoreError> {
        let unreadable = |path: &Path, cause| StoreError::Read { path: path.into(), cause };
        if self.chunks_read == self.file.sealed_headers().len() {
            self.file.find_new_chunks().map_err(|cause| unreadable(&self.path, cause))?;
        }
        let mut window = Window::default();
        while let Some(&header) = self.file.sealed_headers().get(self.chunks_read) {
            let content = self.file.content(header).map_err(|it| unreadable(&self.path, it))?;
            self.chunks_read += 1;
            match content.as_deref().and_then(Chunk::from_bytes) {
                Some(chunk) => self.add(chunk, &mut window),
                None => self.file.is_damaged = true,
            }
            if self.rows.sum.footprint() + size_of_val(&window.observations[..]) > SEGMENT_LIMIT {
                return Err(StoreError::TooLarge(self.path.clone()));
            }
            // Damage may have taken all that tells when the window was.
            if header.summary.seals && window.start < window.end {
                let has_late_names = self.rows.sum.apply_late_names();
                let run = self.run.clone();
                return Ok(Some(SealedWindow {
                    recording: self.recording,
                    run,
                    window,
                    has_late_names,
                }));
            }
        }
        Ok(None)
    }

    fn add(&mut self, mut chunk: Chunk, window: &mut Window) {
        self.is_complete |= chunk.end() != End::NotYet;
        if let Some(run) = chunk.run.take() {
            self.recording = run.recording;
            self.run = run.into_model();
        }
        decode::add_late_names(&mut chunk, &mut self.rows.sum);
        let mut is_sound = true;
        if let Some(tables) = chunk.rows.take() {
            // No query applies here, so label sets go into the table unchanged.
            let unchanged = |sum: &mut SegmentSum, labels| sum.tables().label_sets.push(labels);
            is_sound = decode::skip_lost_rows(&tables, &mut self.rows)
                && decode::add_rows(tables, &mut self.rows, unchanged);
        }
        if let Some(columns) = &chunk.observations {
            is_sound &=
                decode::add_dated(columns, &mut self.rows, |_, row| window.observations.push(row));
        }
        if let Some(columns) = &chunk.retracted {
            is_sound &=
                decode::add_dated(columns, &mut self.rows, |_, row| window.retracted.push(row));
        }
        self.file.is_damaged |= !is_sound;
        if chunk.has_window() {
            window.start = RunTime(chunk.window_start_ns);
            window.end = RunTime(chunk.window_end_ns);
        }
        if let Some(health) = chunk.health {
            let Window { start, end, observations, retracted, .. } = std::mem::take(window);
            *window = Window { observations, retracted, ..health.into_window(start, end) };
        }
    }

    /// The segment's tables, as far as its windows have been read.
    pub fn tables(&self) -> &Profile {
        self.rows.sum.profile()
    }

    /// Whether its last window has been read. A recorder that was killed leaves a segment without
    /// an end, which is over once a later one exists.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether some of what has been read failed its check, and was left out.
    pub fn is_damaged(&self) -> bool {
        self.file.is_damaged
    }
}
