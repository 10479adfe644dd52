//! Reads the runs of a session, finished or not.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::chunk::{self, Piece};
use super::decode::{Decoder, MEMORY_LIMIT};
use super::{StoreError, TIMINGS_FILE, run_number};
use crate::{Profile, RunState};

/// Scripts signal the recorder and report at once, so a live run gets a moment to finish.
const PATIENCE: Duration = Duration::from_millis(250);

/// What could be read of a session.
#[derive(Debug, Default)]
pub struct Session {
    /// The sum of its runs.
    pub profile: Profile,
    /// One for each file that is damaged or ends early, with the file's name.
    pub warnings: Vec<String>,
}

/// The files of the runs in a session's folder, oldest first, then that of its timings.
/// A missing folder has none.
pub fn run_files(folder: &Path) -> Result<Vec<PathBuf>, StoreError> {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        Err(cause) => return Err(StoreError::Read { path: folder.into(), cause }),
    };
    let numbered = |entry: fs::DirEntry| Some((run_number(&entry.file_name())?, entry.path()));
    let mut files: Vec<_> = entries.flatten().filter_map(numbered).collect();
    files.sort();
    let timings = Some(folder.join(TIMINGS_FILE)).filter(|path| path.exists());
    Ok(files.into_iter().map(|(_, path)| path).chain(timings).collect())
}

/// Adds up the runs in a folder such as `oprofile_data/samples/current`.
pub fn read_session(folder: &Path) -> Result<Session, StoreError> {
    let (mut profiles, mut warnings, mut memory) = (Vec::new(), Vec::new(), 0);
    for path in run_files(folder)? {
        let unreadable = |cause| StoreError::Read { path: path.clone(), cause };
        let (bytes, is_live) = load(&path).map_err(unreadable)?;
        let run = decode_after(&mut memory, &bytes, &path, is_live)?;
        profiles.push(run.profile);
        warnings.extend(run.warnings);
    }
    Ok(Session { profile: Profile::merge(profiles), warnings })
}

/// Reads the content of one run's file, which `path` names in messages.
pub fn read_bytes(bytes: &[u8], path: &Path) -> Result<Session, StoreError> {
    decode(bytes, path, false)
}

/// The file's bytes, and whether a recorder was still writing it.
fn load(path: &Path) -> io::Result<(Vec<u8>, bool)> {
    let file = File::options().read(true).custom_flags(nix::libc::O_NONBLOCK).open(path)?;
    let deadline = Instant::now() + PATIENCE;
    let is_locked = loop {
        let is_locked = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        if !is_locked || Instant::now() >= deadline {
            break is_locked;
        }
        std::thread::sleep(PATIENCE / 50);
    };
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MEMORY_LIMIT as u64 {
        return Err(io::Error::other(format!("it is past the limit of {} MB", MEMORY_LIMIT >> 20)));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    // A file with no name left has just been replaced by its compacted form.
    Ok((bytes, is_locked || metadata.nlink() == 0))
}

pub(super) fn decode(bytes: &[u8], path: &Path, is_live: bool) -> Result<Session, StoreError> {
    decode_after(&mut 0, bytes, path, is_live)
}

/// Adds to `memory`, which is what the session's earlier files have taken.
fn decode_after(
    memory: &mut usize,
    bytes: &[u8],
    path: &Path,
    is_live: bool,
) -> Result<Session, StoreError> {
    let mut decoder = Decoder::after(*memory);
    let mut rest = match chunk::split_header(bytes) {
        Some((version, _)) if version > chunk::VERSION => {
            return Err(StoreError::TooNew(path.into(), version));
        }
        Some((_, rest)) => rest,
        None => bytes,
    };
    while let Some(piece) = chunk::next_piece(&mut rest) {
        match piece {
            Piece::Chunk(content) => {
                decoder.add_chunk(&content).map_err(|_| StoreError::TooLarge(path.into()))?;
            }
            Piece::Partial if rest.is_empty() && !decoder.ended => {}
            Piece::Damaged | Piece::Partial => decoder.damaged = true,
        }
    }
    let (state, problem) = match (decoder.damaged, decoder.ended) {
        (true, _) => {
            (Some(RunState::Cut), Some("is damaged; the report holds what could still be read"))
        }
        (false, true) => (None, None),
        (false, false) if is_live => (Some(RunState::Live), None),
        (false, false) => (
            Some(RunState::Cut),
            Some(
                "ends early: the run was cut short, or the file was; the report holds what came before",
            ),
        ),
    };
    *memory = decoder.memory();
    let mut profile = decoder.finish();
    let timed = profile.timed_runs.last_mut().map(|timed| &mut timed.run);
    if let Some((run, state)) = profile.runs.last_mut().or(timed).zip(state) {
        run.outcome.state = state;
    }
    let warnings =
        problem.map(|problem| format!("{} {problem}", path.display())).into_iter().collect();
    Ok(Session { profile, warnings })
}
