//! Sends a history's windows in order. The history is the queue, so an outage takes no memory.

mod batch;
mod code;
mod progress;
mod queue;

use std::path::{Path, PathBuf};

pub use batch::Batch;
pub use code::CodeIds;
use progress::{Checkpoint, ProgressFile};
pub use queue::SendWarning;
use queue::{Queue, QueuedWindow};

use crate::{Access, Address, Fleet, FleetError, Result};

/// What has reached a fleet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sent {
    /// The number of windows.
    pub windows: u64,
    /// The samples in them.
    pub samples: u64,
}

/// Sends one history to one fleet.
pub struct Sender {
    folder: PathBuf,
    address: Address,
    access: Access,
    progress: ProgressFile,
    queue: Queue,
    /// The [`Fleet::identity`] of the tables for which the queue and the batch were made.
    identity: Option<u64>,
    /// `None` before the first connection, and after a failure.
    fleet: Option<Fleet>,
    batch: Batch,
    /// The checkpoint to save once the batch is sent, and what the batch holds. `None` if it is
    /// empty.
    pending: Option<(Checkpoint, Sent)>,
    sent: Sent,
}

impl Sender {
    /// `folder` holds the history's segments. No other sender may send them to `address` meanwhile.
    pub fn new(folder: &Path, address: Address, access: Access) -> Result<Self> {
        let samples = folder.parent().filter(|samples| samples.is_dir());
        let samples = samples.ok_or_else(|| FleetError::NoHistory(folder.into()))?;
        let progress = ProgressFile::lock(samples, &address)?;
        let mut queue = Queue::new(folder);
        // Start from the saved checkpoint even before the fleet answers, so that the deletion of a
        // file that was sent causes no warning.
        queue.rescan()?;
        queue.start_after(progress.read())?;
        Ok(Self {
            progress,
            queue,
            folder: folder.into(),
            address,
            access,
            identity: None,
            fleet: None,
            batch: Batch::default(),
            pending: None,
            sent: Sent::default(),
        })
    }

    /// What it has sent so far.
    pub fn sent(&self) -> Sent {
        self.sent
    }

    /// The warnings that have come up since the last call.
    pub fn take_warnings(&mut self) -> Vec<SendWarning> {
        std::mem::take(&mut self.queue.warnings)
    }

    /// Sends the next batch, and says whether more may be waiting. After a failure it can be
    /// called again, and loses nothing.
    pub fn send_batch(&mut self) -> Result<bool> {
        self.queue.rescan()?;
        if self.queue.has_no_segment() && self.pending.is_none() {
            return Err(FleetError::NoHistory(self.folder.clone()));
        }
        let mut has_more = true;
        if let Some(identity) = self.identity.filter(|_| self.pending.is_none()) {
            has_more = self.fill(identity)?;
            if self.pending.is_none() {
                return Ok(false);
            }
        }
        // The tables are checked before every batch, since they may have been made anew.
        let fleet = match self.fleet.take() {
            Some(fleet) => Fleet::on(fleet.server)?,
            None => Fleet::connect(&self.address, &self.access)?,
        };
        if self.identity != Some(fleet.identity()) {
            self.start_for(fleet.identity())?;
            has_more = self.fill(fleet.identity())?;
        }
        self.batch.send(&fleet)?;
        if let Some((checkpoint, size)) = self.pending.take() {
            self.sent.windows += size.windows;
            self.sent.samples = self.sent.samples.saturating_add(size.samples);
            self.progress.write(&checkpoint)?;
        }
        self.fleet = Some(fleet);
        Ok(has_more)
    }

    /// Starts over for the tables with this identity: after the checkpoint if it is theirs, or else
    /// from the oldest window.
    fn start_for(&mut self, identity: u64) -> Result<()> {
        let mut checkpoint = self.progress.read();
        if checkpoint.take_if(|checkpoint| checkpoint.fleet != identity).is_some() {
            self.queue.warnings.push(SendWarning::OtherTables);
        }
        self.queue.start_after(checkpoint)?;
        self.batch = Batch::default();
        self.pending = None;
        self.identity = Some(identity);
        Ok(())
    }

    /// Adds windows to the batch, and returns whether it became full. `fleet` is the tables'
    /// identity.
    fn fill(&mut self, fleet: u64) -> Result<bool> {
        while !self.batch.is_full() {
            let Some(QueuedWindow { sealed, tables, code_ids, segment }) = self.queue.take()?
            else {
                return Ok(false);
            };
            self.batch.add(&sealed, tables, code_ids);
            let window = &sealed.window;
            let mut size = self.pending.take().map_or(Sent::default(), |(_, size)| size);
            size.windows += 1;
            size.samples = size.samples.saturating_add(window.samples);
            let checkpoint = Checkpoint {
                fleet,
                segment,
                recording: sealed.recording,
                start_ns: window.start.0,
                end_ns: window.end.0,
            };
            self.pending = Some((checkpoint, size));
        }
        Ok(true)
    }
}
