//! Writes a run while it is recorded: update by update, and segment by segment.
//!
//! Encoded bytes wait in a queue until they are written. If the disk is full they stay there, and
//! writing later resumes at the very byte where it stopped, so the file never has a hole.

use std::collections::VecDeque;
use std::fs::File;
use std::path::Path;

use operf_profile::{Run, Update};

use crate::StoreError;
use crate::closed::ClosedSegments;
use crate::compact::Compaction;
use crate::encode::Encoder;
use crate::files::{copy_from, is_removed, write_rest};
use crate::folder::Folder;
use crate::names::{CURRENT, SAMPLES, SegmentName};
use crate::wire::{self, End};

/// A live segment is compacted when it has grown to twice its compact size and this much more.
const COMPACTION_SLACK: u64 = 1 << 20;
/// Fewer windows than this have too little in common to be worth adding up.
const FEWEST_WINDOWS: u32 = 30;

/// What waits to be written.
enum Pending {
    /// Chunks, and how many of their bytes have been written.
    Bytes { bytes: Vec<u8>, written: usize },
    /// The point at which the next segment's file is opened.
    NextSegment,
}

/// The file of a segment, and how much compaction could save in it.
struct SegmentFile {
    name: SegmentName,
    file: File,
    /// The file's size after its last compaction.
    compact_size: u64,
    /// How many windows have been appended since then.
    windows_since: u32,
}

/// The files of a run in progress. Dropping it leaves a run that was cut.
pub struct RunWriter {
    folder: Folder,
    run: Run,
    encoder: Encoder,
    /// The segment that the encoder is at. The file lags behind it while the disk is full.
    encoded_segment: u32,
    pending: VecDeque<Pending>,
    live: SegmentFile,
    closed: ClosedSegments,
    /// The last segment that was closed, if it waits for compaction.
    uncompacted: Option<SegmentName>,
    compaction: Option<Compaction>,
    compaction_budget: usize,
}

impl RunWriter {
    pub(crate) fn begin(
        folder: Folder,
        name: SegmentName,
        file: File,
        run: &Run,
        compaction_budget: usize,
    ) -> Self {
        let mut writer = Self {
            folder,
            run: run.clone(),
            encoder: Encoder::default(),
            encoded_segment: 0,
            pending: VecDeque::new(),
            live: SegmentFile { name, file, compact_size: 0, windows_since: 0 },
            closed: ClosedSegments::default(),
            uncompacted: None,
            compaction: None,
            compaction_budget,
        };
        writer.begin_segment();
        // What cannot be written stays pending, and the first update then meets the same error.
        let _ = writer.flush();
        writer
    }

    fn begin_segment(&mut self) {
        self.encoded_segment += 1;
        self.encoder.forget_tables();
        self.encoder.add_run(wire::Run::of(&self.run, self.encoded_segment));
        self.queue_encoded();
    }

    fn queue_encoded(&mut self) {
        self.pending.push_back(Pending::Bytes { bytes: self.encoder.take_bytes(), written: 0 });
    }

    /// Appends an update. After an error it is held back, and what was written before still reads.
    pub fn append(&mut self, update: &Update) -> Result<(), StoreError> {
        self.encoder.add_update(update);
        self.live.windows_since += 1;
        if update.ends_segment {
            self.encoder.add_end(End::Segment);
            self.queue_encoded();
            self.pending.push_back(Pending::NextSegment);
            self.begin_segment();
        } else {
            self.queue_encoded();
        }
        self.flush()?;
        self.tend_compaction();
        Ok(())
    }

    /// Appends the last update, and marks the run complete.
    pub fn finish(mut self, update: &Update) -> Result<(), StoreError> {
        self.encoder.add_update(update);
        self.encoder.add_end(End::Run);
        self.queue_encoded();
        self.flush()?;
        self.adopt_compaction();
        self.restore_if_removed()
    }

    /// Writes what was held back, from where writing stopped.
    pub fn flush(&mut self) -> Result<(), StoreError> {
        while let Some(pending) = self.pending.front_mut() {
            let done = match pending {
                Pending::Bytes { bytes, written } => {
                    write_rest(&mut self.live.file, bytes, written)
                        .map_err(|cause| self.folder.failure(&self.live.name.file_name(), cause))
                }
                Pending::NextSegment => self.open_next_segment(),
            };
            if let Err(error) = done {
                self.give_back_space();
                return Err(error);
            }
            self.pending.pop_front();
        }
        Ok(())
    }

    /// Frees the space that we hold but do not need, for when the disk may be full.
    fn give_back_space(&mut self) {
        self.abandon_compaction();
        if !is_removed(&self.live.file) {
            self.closed.release_removed();
        }
    }

    fn open_next_segment(&mut self) -> Result<(), StoreError> {
        self.restore_if_removed()?;
        let name = self.live.name.next();
        let file = self.folder.start_segment(&name.file_name());
        let file = file.map_err(|cause| self.folder.failure(&name.file_name(), cause))?;
        let next = SegmentFile { name, file, compact_size: 0, windows_since: 0 };
        let closed = std::mem::replace(&mut self.live, next);
        self.closed.release_removed();
        self.closed.hold(closed.name, closed.file);
        if closed.windows_since >= FEWEST_WINDOWS {
            self.uncompacted = Some(closed.name);
        }
        Ok(())
    }

    /// Writes the run anew if its folder was removed, as by a build that cleans up.
    fn restore_if_removed(&mut self) -> Result<(), StoreError> {
        if !is_removed(&self.live.file) {
            return Ok(());
        }
        self.abandon_compaction();
        // The folder is `ROOT/samples/current`.
        let root = self.folder.shown().ancestors().nth(2).unwrap_or(Path::new("."));
        let current = Folder::make(root)?.subfolder(SAMPLES, 0o777)?.subfolder(CURRENT, 0o700)?;
        for (name, file) in self.closed.iter_mut().filter(|(_, file)| is_removed(file)) {
            *file = copy_into(&current, *name, file)?;
        }
        self.live.file = copy_into(&current, self.live.name, &self.live.file)?;
        let _ = self.live.file.try_lock();
        self.folder = current;
        Ok(())
    }

    /// Takes over what a compaction has made, and starts the next if one is due.
    fn tend_compaction(&mut self) {
        self.adopt_compaction();
        if self.compaction.is_some() {
            return;
        }
        let size = self.live.file.metadata().map_or(0, |file| file.len());
        let has_grown = size > 2 * self.live.compact_size + COMPACTION_SLACK;
        let closed = self.uncompacted.take().and_then(|it| Some((it, self.closed.file_of(it)?)));
        let (name, file) = match closed {
            Some(closed) => closed,
            None if has_grown && self.live.windows_since >= FEWEST_WINDOWS => {
                // If it fails, the next try is as far off as if it had saved nothing.
                self.live.compact_size = size;
                self.live.windows_since = 0;
                (self.live.name, &self.live.file)
            }
            None => return,
        };
        self.compaction = Compaction::start(&self.folder, name, file, self.compaction_budget).ok();
    }

    /// Puts the result of a finished compaction in place. A failure costs only space, since the old
    /// file stays.
    fn adopt_compaction(&mut self) {
        let Some(compaction) = self.compaction.take_if(|it| it.is_finished()) else { return };
        let name = compaction.name;
        let Ok((file, size)) = compaction.replace_original(&self.folder) else { return };
        if name == self.live.name {
            self.live.file = file;
            self.live.compact_size = size;
        } else {
            self.closed.hold(name, file);
        }
    }

    fn abandon_compaction(&mut self) {
        if let Some(compaction) = self.compaction.take() {
            compaction.abandon(&self.folder);
        }
    }
}

impl Drop for RunWriter {
    fn drop(&mut self) {
        self.abandon_compaction();
    }
}

fn copy_into(folder: &Folder, name: SegmentName, original: &File) -> Result<File, StoreError> {
    let name = name.file_name();
    let mut copy = folder.create(&name).map_err(|cause| folder.failure(&name, cause))?;
    copy_from(original, 0, &mut copy).map_err(|cause| {
        let _ = folder.remove(&name);
        folder.failure(&name, cause)
    })?;
    Ok(copy)
}
