//! Writes the windows of a recording, and waits out a full disk.

use std::ops::ControlFlow;
use std::time::Duration;

use operf_cli::{notice, warning};
use operf_live::Consumer;
use operf_profile::{Outcome, Update};
use operf_store::{RunWriter, StoreError};

use crate::heap_totals::HeapTotals;

const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// Where the updates of a recording are stored.
pub trait Writer: Send {
    /// Stores an update. After an error the update is held back for [`Self::flush`].
    fn append(&mut self, update: &Update) -> Result<(), StoreError>;

    /// Writes what was held back.
    fn flush(&mut self) -> Result<(), StoreError>;

    /// Takes the last update.
    fn finish(self: Box<Self>, update: &Update) -> Result<(), StoreError>;

    fn wants_new_segment(&self) -> bool {
        false
    }
}

impl Writer for RunWriter {
    fn append(&mut self, update: &Update) -> Result<(), StoreError> {
        RunWriter::append(self, update)
    }

    fn flush(&mut self) -> Result<(), StoreError> {
        RunWriter::flush(self)
    }

    fn finish(self: Box<Self>, update: &Update) -> Result<(), StoreError> {
        RunWriter::finish(*self, update)
    }
}

/// The consumer that stores a recording.
pub struct Saver {
    /// `None` once the run is complete. After an error other than a full disk, nothing more is written.
    writer: Result<Option<Box<dyn Writer>>, StoreError>,
    has_command: bool,
    is_disk_full: bool,
    outcome: Outcome,
    pub heap: HeapTotals,
}

impl Saver {
    /// A writer that could not begin is treated like one that fails later, since a command must still
    /// be waited for.
    pub fn new(writer: Result<Box<dyn Writer>, StoreError>, has_command: bool) -> Self {
        Self {
            writer: writer.map(Some),
            has_command,
            is_disk_full: false,
            outcome: Outcome::default(),
            heap: HeapTotals::default(),
        }
    }

    /// The outcome as it was stored.
    pub fn finish(self) -> Result<Outcome, StoreError> {
        self.writer.map(|_| self.outcome)
    }

    /// Appends an update, and retries while the disk is full. Meanwhile the recorder holds its
    /// samples back, within its memory limit.
    fn append(
        &mut self,
        mut writer: Box<dyn Writer>,
        update: &Update,
        is_ending: &dyn Fn() -> bool,
    ) -> Result<Box<dyn Writer>, StoreError> {
        let mut written = writer.append(update);
        while let Some(error) = written.as_ref().err().filter(|error| error.is_disk_full()) {
            if !std::mem::replace(&mut self.is_disk_full, true) {
                warning(format_args!("saving is held back until there is room: {error}"));
            }
            if is_ending() {
                return Ok(writer);
            }
            std::thread::sleep(RETRY_INTERVAL);
            written = writer.flush();
        }
        if written.is_ok() && std::mem::take(&mut self.is_disk_full) {
            notice("operf: there is room again, and saving goes on with what was held back");
        }
        written.map(|()| writer)
    }
}

impl Consumer for Saver {
    fn take(
        &mut self,
        update: Update,
        is_last: bool,
        is_ending: &dyn Fn() -> bool,
    ) -> ControlFlow<()> {
        self.outcome.add(&update.window);
        self.heap.add(&update);
        if let Some(writer) = self.writer.as_mut().ok().and_then(Option::take) {
            self.writer = if is_last {
                writer.finish(&update).map(|()| None)
            } else {
                self.append(writer, &update, is_ending).map(Some)
            };
            // The error itself comes when the command has ended, which may be days from now.
            if let Err(error) = &self.writer
                && self.has_command
                && !is_last
            {
                warning(format_args!("nothing more is saved, but the command runs on: {error}"));
            }
        }
        match self.writer {
            Err(_) if !self.has_command => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    fn wants_new_segment(&self) -> bool {
        matches!(&self.writer, Ok(Some(writer)) if writer.wants_new_segment())
    }
}
