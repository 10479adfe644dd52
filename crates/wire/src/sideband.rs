//! Sideband records, which say what processes do between samples.

use operf_profile::{Address, FileOffset, Marker, Pid, Tid, Timestamp};

use crate::{Reader, kind};

/// One bit with a meaning per type: an exec's new name, or a mapping that is not executable.
const MISC_EXEC_OR_DATA: u16 = 1 << 13;
const MISC_BUILD_ID: u16 = 1 << 14;
const MISC_SWITCH_OUT: u16 = 1 << 13;
const MISC_PREEMPTED: u16 = 1 << 14;

/// How the kernel identified a mapped file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum FileKey {
    /// The major and minor number of its device, and its inode.
    Inode { device: (u32, u32), inode: u64 },
    /// The first `length` bytes are its build id.
    BuildId { bytes: [u8; 20], length: u8 },
    /// Old records give only a path.
    Unknown,
}

/// What a process may do with a mapping. Old records do not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// Whether it may be written.
    pub is_writable: bool,
    /// Whether it shows what is written to its file later, as the code of some JITs does.
    pub is_shared: bool,
}

/// A new executable mapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapped<'a> {
    /// The process.
    pub pid: Pid,
    /// The thread that made it.
    pub tid: Tid,
    /// Its first address.
    pub start: Address,
    /// Its length.
    pub length: u64,
    /// Where in the file it starts.
    pub offset: FileOffset,
    /// Which file.
    pub file: FileKey,
    /// How it was mapped.
    pub access: Access,
    /// The file's path, or the kernel's name for memory without one.
    pub path: &'a [u8],
}

/// A sideband record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Sideband<'a> {
    Mapped(Mapped<'a>),
    /// A thread has a new name, perhaps because its process called exec.
    Named {
        pid: Pid,
        tid: Tid,
        name: &'a [u8],
        is_exec: bool,
    },
    /// A thread or a process has been made.
    Forked {
        pid: Pid,
        tid: Tid,
        parent_pid: Pid,
        parent_tid: Tid,
    },
    Exited {
        pid: Pid,
        tid: Tid,
    },
    CgroupMade {
        id: u64,
        path: &'a [u8],
    },
    /// This many records found no room in the ring.
    Lost(u64),
    /// The hardware dropped this many samples.
    Dropped(u64),
}

/// A thread has left a CPU, or got one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    /// The process.
    pub pid: Pid,
    /// The thread.
    pub tid: Tid,
    /// Why it left; `None` if it is back.
    pub absence: Option<Marker>,
}

impl Switch {
    /// Decodes a record of an event with [`COMMON_FIELDS`](crate::COMMON_FIELDS), if it is of this kind.
    pub fn parse(record: &[u8]) -> Option<Self> {
        let (kind::SWITCH | kind::SWITCH_CPU_WIDE, misc) = Reader(record).header()? else {
            return None;
        };
        let [_header, .., thread, _time, _id] = record.as_chunks::<8>().0 else { return None };
        let mut thread = Reader(thread);
        let why = if misc & MISC_PREEMPTED == 0 { Marker::Blocked } else { Marker::WaitingForCpu };
        Some(Self {
            pid: thread.pid()?,
            tid: thread.tid()?,
            absence: (misc & MISC_SWITCH_OUT != 0).then_some(why),
        })
    }
}

/// The kernel has paused an event for firing too often, or let it go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Throttle {
    /// When that happened.
    pub time: Timestamp,
    /// The event that was opened.
    pub id: u64,
    /// The inherited copy of the event that the record is about.
    pub stream_id: u64,
    /// Whether the event goes on again.
    pub is_over: bool,
}

impl Throttle {
    /// Decodes a record, if it is of this kind.
    pub fn parse(record: &[u8]) -> Option<Self> {
        let mut reader = Reader(record);
        let (kind @ (kind::THROTTLE | kind::UNTHROTTLE), _) = reader.header()? else { return None };
        let time = Timestamp(reader.word()?);
        let id = reader.word()?;
        let stream_id = reader.word()?;
        Some(Self { time, id, stream_id, is_over: kind == kind::UNTHROTTLE })
    }
}

impl<'a> Sideband<'a> {
    /// Decodes a whole record; `None` if it is malformed or of no use to a profile.
    pub fn parse(record: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(record);
        let (kind, misc) = reader.header()?;
        Some(match kind {
            kind::MMAP | kind::MMAP2 if misc & MISC_EXEC_OR_DATA == 0 => {
                let pid = reader.pid()?;
                let tid = reader.tid()?;
                let start = Address(reader.word()?);
                let length = reader.word()?;
                let offset = FileOffset(reader.word()?);
                let (file, access) = if kind == kind::MMAP {
                    (FileKey::Unknown, Access::default())
                } else {
                    (file_key(&mut reader, misc)?, access(&mut reader)?)
                };
                Self::Mapped(Mapped {
                    pid,
                    tid,
                    start,
                    length,
                    offset,
                    file,
                    access,
                    path: reader.string()?,
                })
            }
            kind::COMM => {
                let pid = reader.pid()?;
                let tid = reader.tid()?;
                Self::Named {
                    pid,
                    tid,
                    name: reader.string()?,
                    is_exec: misc & MISC_EXEC_OR_DATA != 0,
                }
            }
            kind::FORK | kind::EXIT => {
                let pid = reader.pid()?;
                let parent_pid = reader.pid()?;
                let tid = reader.tid()?;
                let parent_tid = reader.tid()?;
                if kind == kind::FORK {
                    Self::Forked { pid, tid, parent_pid, parent_tid }
                } else {
                    Self::Exited { pid, tid }
                }
            }
            kind::CGROUP => Self::CgroupMade { id: reader.word()?, path: reader.string()? },
            kind::LOST => {
                let _id = reader.word()?;
                Self::Lost(reader.word()?)
            }
            kind::LOST_SAMPLES => Self::Dropped(reader.word()?),
            _ => return None,
        })
    }
}

fn file_key(reader: &mut Reader<'_>, misc: u16) -> Option<FileKey> {
    let key = if misc & MISC_BUILD_ID == 0 {
        let device = (reader.half()?, reader.half()?);
        let inode = reader.word()?;
        let _generation = reader.word()?;
        FileKey::Inode { device, inode }
    } else {
        let [length, ..] = reader.array::<4>()?;
        FileKey::BuildId { bytes: reader.array()?, length: length.min(20) }
    };
    Some(key)
}

fn access(reader: &mut Reader<'_>) -> Option<Access> {
    const PROT_WRITE: u32 = 2;
    const MAP_SHARED: u32 = 1;
    let protection = reader.half()?;
    let flags = reader.half()?;
    Some(Access { is_writable: protection & PROT_WRITE != 0, is_shared: flags & MAP_SHARED != 0 })
}
