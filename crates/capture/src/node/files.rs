//! Removes the files that Node processes write because of our switch, and no others.
//!
//! A V8 log is removed as soon as it is seen, before the program can trip over it. A perf map is
//! removed once its process has ended and the recorder has read it. A thread does this, and follows
//! the command's children by itself: the recorder may hear of a short-lived child only when its
//! working folder can no longer be read.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Weak;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use operf_kernel::Target;
use operf_profile::Pid;
use operf_record::PerfMapHome;
use operf_symbols::open_regular;
use operf_sys::clocks::WallTime;

use super::launch::NodeLaunch;
use super::switches::{OPTIONS_VARIABLE, Switches, takes_files};
use crate::host::{NodeSightings, PerfMapLocation, Sighting};

/// How often we look at the command's processes. Even a node that does nothing runs for longer.
const INTERVAL: Duration = Duration::from_millis(10);
/// Each process makes a look longer, and so the pause after it.
const INTERVAL_PER_PROCESS: Duration = Duration::from_micros(500);
/// How long an unused map is kept. At an exec the recorder lets go of a map, and soon takes it again.
const GRACE: Duration = Duration::from_secs(2);
/// How much of a file is read to tell what it is.
const HEAD_BYTES: u64 = 16 << 10;

/// A log of V8 that is our doing, and that we could not remove.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum StrayLog {
    /// V8 prints its log if it cannot open the file.
    #[error(
        "a node could not write V8's log in {}, and so printed it among its output\n\
         hint: start it in a folder that it may write to, or use --runtimes=none",
        .0.display()
    )]
    Printed(PathBuf),
    /// We never learnt where the process ran.
    #[error(
        "a node ended before its folder was seen, and may have left isolate-*-{0}-v8.log there"
    )]
    Missed(String),
}

/// The thread that removes the files.
pub struct NodeFiles {
    /// `None` says that the recording is over.
    sightings: Sender<Option<Sighting>>,
    thread: JoinHandle<BTreeSet<StrayLog>>,
}

impl NodeFiles {
    /// `None` if the command will write no files of ours.
    pub fn start(launch: NodeLaunch, target: &Target) -> Option<Self> {
        let &Target::Command(command) = target else { return None };
        let folder = match launch {
            NodeLaunch::Environment(folder) => Some(folder),
            NodeLaunch::Arguments => None,
            NodeLaunch::FramesOnly => return None,
        };
        let (sightings, receiver) = channel();
        let remover = Remover {
            command,
            started: WallTime::now(),
            expects_logs: folder.is_some(),
            folders: folder.into_iter().map(|folder| (folder, None)).collect(),
            nodes: BTreeMap::new(),
            strays: BTreeSet::new(),
        };
        Some(Self { sightings, thread: std::thread::spawn(move || remover.run(&receiver)) })
    }

    pub fn sightings(&self) -> NodeSightings {
        NodeSightings { sender: self.sightings.clone(), started: WallTime::now() }
    }

    /// Removes what remains. Call it once the recorder has finished reading maps.
    pub fn finish(self) -> Vec<StrayLog> {
        // If the thread has gone, joining it says why.
        let _ = self.sightings.send(None);
        Vec::from_iter(self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

/// A process that may be a node.
struct Node {
    home: PerfMapLocation,
    /// Alive while the recorder may read the process's map; `None` until the recorder has met it.
    reader: Option<Weak<()>>,
    /// Since when neither the process nor the recorder has used its map.
    unused_since: Option<Instant>,
    /// Whether the user's own switches ask for these files.
    keeps_map: bool,
    keeps_log: bool,
    /// The working folder in which the process was last seen.
    folder: Option<PathBuf>,
    /// Whether we have seen the process's log. Its switches are then not read again, since
    /// `process.title` may overwrite them.
    had_log: bool,
}

/// The state of the thread that removes the files.
struct Remover {
    command: Pid,
    started: WallTime,
    expects_logs: bool,
    /// Each folder that a process has run in, and its time of change when we last searched it.
    folders: BTreeMap<PathBuf, Option<SystemTime>>,
    nodes: BTreeMap<Pid, Node>,
    strays: BTreeSet<StrayLog>,
}

fn head_of(file: fs::File) -> String {
    let mut head = Vec::new();
    // What cannot be read shows nothing.
    let _ = file.take(HEAD_BYTES).read_to_end(&mut head);
    String::from_utf8_lossy(&head).into_owned()
}

/// The process in a name such as `isolate-0x5c0f00-8325-v8.log`.
fn pid_in_log_name(name: &str) -> Option<&str> {
    Some(name.strip_prefix("isolate-0x")?.strip_suffix("-v8.log")?.split_once('-')?.1)
}

/// Whether a log holds a profile, as with `--prof` on a node that ended before we saw its switches.
fn has_profile(log: &Path) -> bool {
    let head = open_regular(log).map(head_of).unwrap_or_default();
    ["\ncode-creation,", "\nprofiler,", "\nshared-library,"].iter().any(|line| head.contains(line))
}

/// The children of a process's main thread, which is the one that starts nearly all of them.
fn children_of(pid: Pid) -> Vec<Pid> {
    let listed = fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    listed.split_whitespace().filter_map(|child| child.parse().ok().map(Pid)).collect()
}

impl Node {
    /// Whether the map is our doing. V8 lists its built-in code first, which other runtimes do not.
    fn has_our_map(&self) -> bool {
        let map = self.home.open().ok().flatten().filter(|_| !self.keeps_map);
        map.is_some_and(|(file, _)| head_of(file).contains(" Builtin:"))
    }

    /// Learns which files are the user's, unless the process has ended.
    fn read_switches(&mut self, pid: Pid) {
        let words = |file| {
            let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let variables = words("environ");
        let arguments = words("cmdline");
        if arguments.is_empty() {
            return;
        }
        let options = variables
            .split('\0')
            .find_map(|it| it.strip_prefix(OPTIONS_VARIABLE)?.strip_prefix('='));
        let own = Switches::of(options.unwrap_or_default(), arguments.split('\0').skip(1));
        // Other hosts of V8 take its switches within one of their own, such as `--v8-flags`.
        let is_other_host = arguments.contains("-flags=");
        self.keeps_map = is_other_host || own.any_starts_with(&["--perf-basic-prof"]);
        self.keeps_log = is_other_host || own.ask_for_log();
    }
}

impl Remover {
    fn run(mut self, sightings: &Receiver<Option<Sighting>>) -> BTreeSet<StrayLog> {
        let mut due = Instant::now();
        loop {
            match sightings.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Ok(Some(Sighting { pid, parent, reader })) => {
                    if let Some(node) = self.meet(pid, parent) {
                        node.reader = Some(reader);
                        node.unused_since = None;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {
                    let processes = self.look();
                    self.retire(|node| node.unused_since.is_some_and(|it| it.elapsed() > GRACE));
                    due = Instant::now() + INTERVAL + INTERVAL_PER_PROCESS * processes as u32;
                }
                Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.retire(|_| true);
        self.strays
    }

    /// Returns the entry for a process, which is added if it is new.
    fn meet(&mut self, pid: Pid, parent: Option<Pid>) -> Option<&mut Node> {
        let node = match self.nodes.entry(pid) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Node {
                home: PerfMapLocation::of(pid, parent)?.since(self.started),
                reader: None,
                unused_since: None,
                keeps_map: false,
                keeps_log: false,
                folder: None,
                had_log: false,
            }),
        };
        if !node.had_log {
            node.read_switches(pid);
        }
        Some(node)
    }

    /// Searches the folders of the command's processes, where they have changed. Returns how many run.
    fn look(&mut self) -> usize {
        let mut waiting = Vec::from_iter(self.nodes.keys().copied().chain([self.command]));
        let mut running = BTreeSet::new();
        let mut folders = BTreeSet::new();
        while let Some(pid) = waiting.pop() {
            if !running.contains(&pid)
                && let Ok(folder) = fs::read_link(format!("/proc/{pid}/cwd"))
            {
                running.insert(pid);
                waiting.extend(children_of(pid));
                if let Some(node) = self.nodes.get_mut(&pid) {
                    node.folder = Some(folder.clone());
                }
                folders.insert(folder);
            }
        }
        for (_, node) in self.nodes.iter_mut().filter(|(pid, _)| !running.contains(pid)) {
            if node.reader.as_ref().is_some_and(|reader| reader.strong_count() == 0) {
                node.unused_since.get_or_insert_with(Instant::now);
            }
        }
        for folder in folders {
            let changed = fs::metadata(&folder).and_then(|it| it.modified()).ok();
            if self.folders.insert(folder.clone(), changed) != Some(changed) {
                self.remove_logs(&folder, &running);
            }
        }
        running.len()
    }

    /// Removes the logs of the known nodes, and of those among the `running` processes.
    fn remove_logs(&mut self, folder: &Path, running: &BTreeSet<Pid>) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let Some(pid) = name.to_str().and_then(pid_in_log_name) else { continue };
            let known = self.nodes.iter().find(|(_, node)| node.home.own_pid() == pid);
            let new = || pid.parse().ok().map(Pid).filter(|pid| running.contains(pid));
            let owner = known.map(|(&pid, _)| pid).or_else(new);
            if let Some(node) = owner.and_then(|pid| self.meet(pid, None))
                && entry.metadata().is_ok_and(|it| node.home.is_recent(&it))
            {
                node.had_log = true;
                if !node.keeps_log && !has_profile(&entry.path()) {
                    // It fails if the program has removed the log, or runs as a user above us.
                    let _ = fs::remove_file(entry.path());
                }
            }
        }
    }

    /// Removes the last files of the nodes that are done.
    fn retire(&mut self, is_done: impl Fn(&Node) -> bool) {
        // A folder's time is too coarse to show every change, so this searches all the folders.
        if self.nodes.values().any(|node| is_done(node) && node.has_our_map()) {
            for folder in Vec::from_iter(self.folders.keys().cloned()) {
                self.remove_logs(&folder, &BTreeSet::new());
            }
        }
        for (_, node) in self.nodes.extract_if(.., |_, node| is_done(node)) {
            if !node.has_our_map() {
                continue;
            }
            node.home.remove();
            self.strays.extend(match node.folder {
                _ if node.had_log || node.keeps_log || !self.expects_logs => None,
                Some(folder) => {
                    (folder.exists() && !takes_files(&folder)).then_some(StrayLog::Printed(folder))
                }
                None => Some(StrayLog::Missed(node.home.own_pid().into())),
            });
        }
    }
}
