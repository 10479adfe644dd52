//! Our end of the memory that `preload/channel.h` lays out. The target can write anything there, so
//! messages are copied out before they are read.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use nix::fcntl::posix_fallocate;
use nix::unistd::{getpid, gettid};
use operf_sys::{PID_NAMESPACE, SharedWords, clocks, wake_futex};
use operf_wire::heap::{Inbox, MESSAGE_WORDS};
use tempfile::NamedTempFile;

use crate::Request;

const LANES: usize = 4;
const LANE_WORDS: usize = (2 << 20) / 8;

// Where each part of `struct channel` starts, in words.
const INTERVAL: usize = 0;
const RECORDER_PID: usize = 1;
const RECORDER_TID: usize = 2;
const PID_NAMESPACE_INODE: usize = 3;
const READS_PYTHON: usize = 4;
const HEARTBEAT: usize = 5;
const PROGRESS: usize = 6;
const LOST: usize = 7;
const POSITIONS: usize = 8;
const MESSAGES: usize = 4096 / 8;
// Where each part of a `struct lane` starts, and the size of one, in words.
const HEAD: usize = 1;
const TAIL: usize = 8;
const DONE: usize = 9;
const POSITION_WORDS: usize = 16;

/// The ring buffers (lanes) through which a command's processes send their messages. Dropping the
/// channel tells them to stop.
#[derive(Debug)]
pub struct Channel {
    file: NamedTempFile,
    words: SharedWords,
    /// How far each lane has been copied out, in bytes.
    tails: [u64; LANES],
}

/// How far the lanes had been copied out at some time.
#[derive(Clone, Copy, Debug)]
pub struct Taken {
    tails: [u64; LANES],
}

impl Channel {
    pub(crate) fn create(request: Request) -> io::Result<Self> {
        let size = 8 * (MESSAGES + LANES * LANE_WORDS);
        let create_in = |folder: &Path| {
            let file = NamedTempFile::with_prefix_in("operf-heap-", folder)?;
            // A page that found no room later would kill the program that touched it.
            posix_fallocate(file.as_file(), 0, size as _)?;
            io::Result::Ok(file)
        };
        let file = create_in("/dev/shm".as_ref()).or_else(|_| create_in(&std::env::temp_dir()))?;
        let words = SharedWords::map(file.as_file(), size)?;
        words[INTERVAL].store(request.interval, SeqCst);
        words[RECORDER_PID].store(getpid().as_raw() as u64, SeqCst);
        words[RECORDER_TID].store(gettid().as_raw() as u64, SeqCst);
        words[PID_NAMESPACE_INODE].store(std::fs::metadata(PID_NAMESPACE)?.ino(), SeqCst);
        words[READS_PYTHON].store(request.reads_python.into(), SeqCst);
        words[HEARTBEAT].store(clocks::now().0, SeqCst);
        Ok(Self { file, words, tails: [0; LANES] })
    }

    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    fn position(&self, lane: usize, which: usize) -> &AtomicU64 {
        &self.words[POSITIONS + lane * POSITION_WORDS + which]
    }

    /// Moves all complete messages to `inbox`. Call it often: writers give up on a silent recorder.
    pub fn take(&mut self, inbox: &mut Inbox) -> Taken {
        self.words[HEARTBEAT].store(clocks::now().0, SeqCst);
        for lane in 0..LANES {
            let tail = self.tails[lane];
            let head = self.position(lane, HEAD).load(SeqCst);
            let length = (head.wrapping_sub(tail) as usize / 8).min(LANE_WORDS);
            let words = &self.words[MESSAGES + lane * LANE_WORDS..][..LANE_WORDS];
            let (before, after) = words.split_at(tail as usize / 8 % LANE_WORDS);
            let up_to_end = length.min(after.len());
            let wrapped = length - up_to_end;
            let load = |word: &AtomicU64| word.load(Relaxed).to_ne_bytes();
            if length >= MESSAGE_WORDS {
                inbox.add(after[..up_to_end].iter().chain(&before[..wrapped]).map(load));
            }
            self.tails[lane] = head;
            self.position(lane, TAIL).store(head, SeqCst);
        }
        Taken { tails: self.tails }
    }

    /// Says that the messages up to `taken` have been dealt with, and wakes the writers that wait
    /// for that or for room.
    pub fn acknowledge(&self, taken: Taken) {
        let mut has_news = taken.tails != self.tails;
        for (lane, tail) in taken.tails.into_iter().enumerate() {
            has_news |= self.position(lane, DONE).swap(tail, SeqCst) != tail;
        }
        if has_news {
            self.wake_writers();
        }
    }

    fn wake_writers(&self) {
        self.words[PROGRESS].fetch_add(1, SeqCst);
        wake_futex(&self.words[PROGRESS]);
    }

    /// How many messages the writers have given up on since the last call.
    pub fn take_lost(&self) -> u64 {
        self.words[LOST].swap(0, SeqCst)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.words[HEARTBEAT].store(0, SeqCst);
        self.wake_writers();
    }
}
