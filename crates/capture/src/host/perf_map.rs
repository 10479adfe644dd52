//! Finds `/tmp/perf-PID.map` as the process sees it, and decides whether to believe it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};
use std::time::Duration;

use nix::libc::{O_DIRECTORY, O_NOFOLLOW, O_PATH};
use operf_profile::{Pid, Tid, Timestamp};
use operf_record::PerfMapHome;
use operf_symbols::descriptor_path;
use operf_sys::Process;
use operf_sys::clocks::{self, WallTime};

use super::snapshot::status_line;

/// Both a file's time and a process's start are rounded down to a tick.
const CLOCK_SLACK: Duration = Duration::from_millis(20);
const ROOT: u32 = 0;

/// All that it takes to open a process's perf map, even after the process and its namespaces have gone.
pub struct PerfMapLocation {
    /// The process's `/tmp`.
    folder: File,
    /// The process's id in its own namespace.
    own_pid: String,
    pid: Pid,
    /// The users that the process has been, since a server may start as root.
    owners: RefCell<BTreeSet<u32>>,
    started: WallTime,
    /// Weak references to this show whether the map may still be read.
    reader: Arc<()>,
}

/// Says that the recorder reads a process's perf map.
pub struct Sighting {
    pub pid: Pid,
    pub parent: Option<Pid>,
    /// Alive while the recorder may still read the map.
    pub reader: Weak<()>,
}

/// Tells the thread that removes Node's files which perf maps the recorder reads.
pub struct NodeSightings {
    pub sender: Sender<Option<Sighting>>,
    /// When the command started. However late we hear of one of its processes, no map is older.
    pub started: WallTime,
}

impl NodeSightings {
    /// Keeps a map from being removed for as long as the returned value lives.
    pub fn keep(&self, home: PerfMapLocation, pid: Pid, parent: Option<Pid>) -> PerfMapLocation {
        let reader = Arc::downgrade(&home.reader);
        // Nobody listens once the recording is over.
        let _ = self.sender.send(Some(Sighting { pid, parent, reader }));
        home.since(self.started)
    }
}

fn users_of(tid: Tid) -> Option<BTreeSet<u32>> {
    Some(status_line(tid, "Uid")?.iter().filter_map(|id| id.parse().ok()).collect())
}

fn written(file: &Metadata) -> WallTime {
    WallTime::of_file(file.mtime(), file.mtime_nsec())
}

impl PerfMapLocation {
    pub fn of(pid: Pid, parent: Option<Pid>) -> Option<Self> {
        // A process that has gone already most likely lived where its parent does, or where we do.
        let others = parent.into_iter().chain([Pid::own()]).map(Pid::main_thread);
        let mut relatives = Process::threads_of(pid).into_iter().chain(others);
        let (folder, owners) = relatives.find_map(|relative| {
            let folder = File::options()
                .read(true)
                .custom_flags(O_PATH | O_DIRECTORY)
                .open(format!("/proc/{relative}/root/tmp"));
            Some((folder.ok()?, RefCell::new(users_of(relative)?)))
        })?;
        let own_pid = status_line(pid.main_thread(), "NSpid")
            .and_then(|mut ids| ids.pop())
            .unwrap_or_else(|| pid.to_string());
        let started = WallTime::at_start_of(pid)
            .unwrap_or_else(|| WallTime::now().minus(Duration::from_secs(1)));
        Some(Self { folder, own_pid, pid, owners, started, reader: Arc::default() })
    }

    /// Accepts any map written after `time`, for a process whose exact start may be unknown.
    pub fn since(self, time: WallTime) -> Self {
        Self { started: time, ..self }
    }

    /// The process's id, as it puts that in the names of its files.
    pub fn own_pid(&self) -> &str {
        &self.own_pid
    }

    /// Whether a file was written since the process started, and not by an earlier one with its id.
    pub fn is_recent(&self, file: &Metadata) -> bool {
        written(file) >= self.started.minus(CLOCK_SLACK)
    }

    /// Removes the map, if we may.
    pub fn remove(&self) {
        let _ = std::fs::remove_file(descriptor_path(&self.folder).join(self.name()));
    }

    fn name(&self) -> String {
        format!("perf-{}.map", self.own_pid)
    }
}

impl PerfMapHome for PerfMapLocation {
    fn open(&self) -> Result<Option<(File, Timestamp)>, String> {
        let mut owners = self.owners.borrow_mut();
        if owners.contains(&ROOT) {
            owners.extend(users_of(self.pid.main_thread()).unwrap_or_default());
        }
        let distrust =
            |why: &dyn std::fmt::Display| format!("/tmp/{} was ignored: {why}", self.name());
        let path = descriptor_path(&self.folder).join(self.name());
        // This opens neither a link's target nor a device, yet pins the file that we then examine.
        let Ok(pinned) = File::options().read(true).custom_flags(O_PATH | O_NOFOLLOW).open(path)
        else {
            return Ok(None);
        };
        let found = pinned.metadata().map_err(|cause| distrust(&cause))?;
        if !found.is_file() || found.nlink() > 1 {
            Err(distrust(&"it is a link or not a regular file"))
        } else if !owners.contains(&found.uid()) {
            Err(distrust(&format_args!(
                "it belongs to user {}, and the process does not",
                found.uid()
            )))
        } else if !self.is_recent(&found) {
            Ok(None)
        } else {
            let file = File::open(descriptor_path(&pinned)).map_err(|cause| distrust(&cause))?;
            Ok(Some((file, written(&found).on_records_clock().min(clocks::now()))))
        }
    }
}
