//! Saves timings on a thread of its own, so that a slow disk loses no hit.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use operf_cli::warning;
use operf_profile::Profile;
use operf_store::{StoreError, TimingsWriter};

/// The saving thread. It holds one profile at a time, since the memory limit allows for one copy of
/// the call paths.
pub struct Saver {
    profiles: Sender<Profile>,
    is_busy: Arc<AtomicBool>,
    thread: JoinHandle<Result<TimingsWriter, StoreError>>,
}

impl Saver {
    pub fn spawn(writer: Result<TimingsWriter, StoreError>) -> Self {
        let (profiles, arrivals) = channel();
        let is_busy = Arc::new(AtomicBool::new(false));
        let busy = is_busy.clone();
        let save_all = move || {
            let mut writer = writer.inspect_err(|error| {
                warning(format_args!("the timings will be shown, but not stored: {error}"));
            })?;
            let mut has_warned = false;
            for profile in arrivals {
                // Each save replaces the one before, so the next that succeeds makes up for a failure.
                if let Err(error) = writer.save(&profile, false)
                    && !has_warned
                {
                    has_warned = true;
                    warning(format_args!(
                        "timing goes on, and saving will be tried again: {error}"
                    ));
                }
                // Free this copy before the next can be made.
                drop(profile);
                busy.store(false, Ordering::Release);
            }
            Ok(writer)
        };
        Self { profiles, is_busy, thread: std::thread::spawn(save_all) }
    }

    /// Makes a profile and starts to save it. Returns false if the last one is still being saved.
    pub fn offer(&self, make: impl FnOnce() -> Profile) -> bool {
        if self.thread.is_finished() {
            // There is no file to save to, so there is no point in another try soon.
            return true;
        }
        let is_idle = !self.is_busy.swap(true, Ordering::Acquire);
        if is_idle {
            let _ = self.profiles.send(make());
        }
        is_idle
    }

    /// Waits for the save in progress, and hands back the writer for the last one.
    pub fn finish(self) -> Result<TimingsWriter, StoreError> {
        drop(self.profiles);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
