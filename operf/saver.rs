//! Names batches and writes them, on a thread of its own so that the rings never wait for a file.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use operf_profile::store::{RunWriter, StoreError};
use operf_profile::{Outcome, RunState};
use operf_record::{Batch, Namer};

/// If the disk stalls for this many batches, the rings overflow instead, where losses are counted.
const BACKLOG: usize = 64;

pub struct Saver {
    batches: SyncSender<Batch>,
    thread: JoinHandle<Result<Outcome, StoreError>>,
}

impl Saver {
    /// A writer that could not begin fails like any other: the command must still be waited for.
    pub fn spawn(mut namer: Namer, writer: Result<RunWriter, StoreError>) -> Self {
        let (batches, arrivals) = sync_channel::<Batch>(BACKLOG);
        let thread = std::thread::spawn(move || {
            let mut writer = writer?;
            for batch in arrivals {
                let update = namer.name(batch);
                if update.outcome.state != RunState::Live {
                    return writer.finish(&update).map(|()| update.outcome);
                }
                writer.append(&update)?;
            }
            Ok(Outcome::default())
        });
        Self { batches, thread }
    }

    pub fn save(&self, batch: Batch) {
        // The thread ends early only with an error, which `finish` returns.
        let _ = self.batches.send(batch);
    }

    pub fn has_failed(&self) -> bool {
        self.thread.is_finished()
    }

    /// Saves the last batch, and returns the outcome as it was stored.
    pub fn finish(self, batch: Batch) -> Result<Outcome, StoreError> {
        self.save(batch);
        drop(self.batches);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
