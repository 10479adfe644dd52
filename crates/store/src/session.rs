//! The recorder's side of a session folder: its lock, its log, and the turn from `current` to `previous`.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use operf_profile::{Profile, Run};

use crate::folder::Folder;
use crate::history::{HistoryWriter, Retention};
use crate::names::{CURRENT, SAMPLES, SegmentName, kept_segments_in};
use crate::wire::End;
use crate::{RunWriter, StoreError, TIMINGS_FILE, TimingsWriter, whole};

/// Where sessions go unless the user names a folder.
pub const DEFAULT_SESSION_DIR: &str = "oprofile_data";

const PREVIOUS: &str = "previous";
const LOG: &str = "operf.log";
/// The new run's file, until its command has started.
const STAGED: &str = ".starting";
/// The prefix of the name that the old `previous` has while it is being removed.
const DISCARDED: &str = ".discarded";

/// What a new run does to `current`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Move `current` to `previous`, and start a new one.
    Replace,
    /// Add the run to `current`.
    Append,
    /// Add the run to the history in `current`. If that holds no history, move it to `previous`.
    Keep,
}

/// A session folder, locked against other recorders for as long as this lives.
#[derive(Debug)]
pub struct SessionDir {
    samples: Folder,
    placement: Placement,
    /// The open file [`STAGED`]. Making it proves early that a run can be written.
    staged: Option<File>,
}

impl SessionDir {
    /// Locks a folder and proves that a run can be written there. No earlier profile is touched.
    ///
    /// A folder that is named must exist; the default one is made.
    pub fn lock(named: Option<&Path>, placement: Placement) -> Result<Self, StoreError> {
        let root =
            named.map_or_else(|| Folder::make(Path::new(DEFAULT_SESSION_DIR)), Folder::open)?;
        let samples = root.subfolder(SAMPLES, 0o777)?;
        // The kernel drops this lock when we die. A file system without locks still gets its profile.
        if let Err(TryLockError::WouldBlock) = samples.handle().try_lock() {
            return Err(StoreError::Busy(root.shown().into()));
        }
        // A folder that we may not read is refused when the run is written.
        let has_history = kept_segments_in(&samples.entry(CURRENT)).is_ok_and(|it| !it.is_empty());
        let placement = match placement {
            Placement::Keep if has_history => Placement::Append,
            Placement::Keep => Placement::Replace,
            _ if has_history => return Err(StoreError::HoldsHistory(root.shown().into())),
            other => other,
        };
        let mut session = Self { samples, placement, staged: None };
        let samples = &session.samples;
        let staged = samples.remove(STAGED).and_then(|()| samples.start_segment(STAGED));
        session.staged = Some(staged.map_err(|cause| samples.failure(CURRENT, cause))?);
        if placement == Placement::Append && samples.contains(CURRENT) {
            let current = samples.subfolder(CURRENT, 0o700)?;
            let writable = nix::unistd::access(&current.entry("."), nix::unistd::AccessFlags::W_OK);
            writable.map_err(|cause| samples.failure(CURRENT, cause.into()))?;
        }
        Ok(session)
    }

    /// The current session in a folder that is named, or else in the default one.
    pub fn current_in(named: Option<&Path>) -> PathBuf {
        named.unwrap_or(Path::new(DEFAULT_SESSION_DIR)).join(SAMPLES).join(CURRENT)
    }

    /// The folder that the run goes to, for reading it back.
    pub fn current(&self) -> PathBuf {
        self.samples.shown().join(CURRENT)
    }

    /// Starts a run, whose compaction may take `compaction_budget` bytes of memory.
    /// Call it once nothing else can fail.
    pub fn begin(&mut self, run: &Run, compaction_budget: usize) -> Result<RunWriter, StoreError> {
        let (current, name, file) = self.place_new_run()?;
        Ok(RunWriter::begin(current, name, file, run, compaction_budget))
    }

    /// Starts a run of a history, in a session that was locked with [`Placement::Keep`].
    pub fn begin_history(
        &mut self,
        run: &Run,
        retention: Retention,
    ) -> Result<HistoryWriter, StoreError> {
        self.staged = None;
        self.samples.remove(STAGED).map_err(|cause| self.samples.failure(STAGED, cause))?;
        HistoryWriter::begin(self.make_room_for_run()?, run, retention)
    }

    /// Stores a whole profile as a run.
    pub fn save(&mut self, profile: &Profile) -> Result<(), StoreError> {
        let (current, name, mut file) = self.place_new_run()?;
        let written = file.write_all(&whole::chunks(profile, End::Run));
        written.map_err(|cause| current.failure(&name.file_name(), cause))
    }

    /// The folder `current`, after what the run replaces has been moved out of it.
    fn make_room_for_run(&self) -> Result<Folder, StoreError> {
        let samples = &self.samples;
        if self.placement == Placement::Replace && samples.contains(CURRENT) {
            // What another user left there may resist removal, and must not cost us this run.
            let discarded = format!("{DISCARDED}-{}", std::process::id());
            if samples.contains(PREVIOUS) {
                samples.rename(PREVIOUS, samples, &discarded)?;
            }
            samples.rename(CURRENT, samples, PREVIOUS)?;
            let _ = samples.remove(&discarded);
        }
        samples.subfolder(CURRENT, 0o700)
    }

    /// Makes room for a run, and gives it its first file.
    fn place_new_run(&mut self) -> Result<(Folder, SegmentName, File), StoreError> {
        let current = self.make_room_for_run()?;
        let samples = &self.samples;
        let entries =
            fs::read_dir(current.entry(".")).map_err(|cause| samples.failure(CURRENT, cause))?;
        let names = entries.flatten().filter_map(|entry| SegmentName::parse(&entry.file_name()));
        let run = names.map(|name| name.run).max().unwrap_or(0).saturating_add(1);
        let name = SegmentName { run, segment: 1 };
        samples.rename(STAGED, &current, &name.file_name())?;
        Ok((current, name, self.staged.take().expect("a session begins one run")))
    }

    /// Starts the timings of `current`. Its samples stay, and its old timings move to `previous`.
    pub fn begin_timings(&mut self) -> Result<TimingsWriter, StoreError> {
        let current = self.samples.subfolder(CURRENT, 0o700)?;
        if current.contains(TIMINGS_FILE) {
            current.rename(
                TIMINGS_FILE,
                &self.samples.subfolder(PREVIOUS, 0o700)?,
                TIMINGS_FILE,
            )?;
        }
        self.samples.rename(STAGED, &current, TIMINGS_FILE)?;
        let file = self.staged.take().expect("a session begins one run");
        Ok(TimingsWriter { folder: current, file })
    }

    /// Appends to `operf.log`.
    pub fn log(&self, text: &str) -> Result<(), StoreError> {
        let written =
            self.samples.append_to(LOG).and_then(|mut log| log.write_all(text.as_bytes()));
        written.map_err(|cause| self.samples.failure(LOG, cause))
    }
}

impl Drop for SessionDir {
    fn drop(&mut self) {
        let _ = self.samples.remove(STAGED);
        // Closing would not release the lock while a child that has yet to call exec shares it.
        let _ = self.samples.handle().unlock();
    }
}
