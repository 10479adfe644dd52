//! Asks running JVMs to write their perf maps, if the recorder cannot read their memory instead.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};
use std::{fs, io};

use nix::sys::signal::Signal;
use operf_kernel::Target;
use operf_profile::{Pid, RecordingNote};
use operf_record::Recorder;
use operf_sys::Process;

/// A JVM can end at any time, so it is asked early, and then at doubling intervals up to the longest.
const FIRST_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);
/// How long the end of a recording waits for answers.
const PATIENCE: Duration = Duration::from_secs(2);

/// Which JVMs to ask. Asking pauses one briefly, and leaves its map in its `/tmp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AskJvms {
    /// Only one that is the command, or a process that the user named.
    Target,
    /// Every one that is profiled.
    All,
}

/// A JVM that is asked from time to time.
struct Jvm {
    process: Process,
    interval: Duration,
    due: Instant,
    /// The `jcmd` that is asking it now.
    jcmd: Option<Child>,
    /// A JVM that refuses to be attached to prints its threads instead, so it is not asked again.
    has_refused: bool,
}

/// The JVMs of a recording that may be asked.
pub struct Jvms {
    /// The only processes that may be asked, unless all may.
    only: Option<Vec<Pid>>,
    /// The host reports each process that generates code through this channel.
    sender: Sender<Pid>,
    sightings: Receiver<Pid>,
    jvms: BTreeMap<Pid, Jvm>,
    lacks_jcmd: bool,
}

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// Whether a process is a JVM that can be asked.
fn can_be_asked(pid: Pid) -> bool {
    let read = |name| fs::read(format!("/proc/{pid}/{name}")).unwrap_or_default();
    contains(&read("maps"), "/libjvm.so")
        && !["cmdline", "environ"]
            .into_iter()
            .any(|name| contains(&read(name), "+DisableAttachMechanism"))
}

impl Jvm {
    /// Whether a `jcmd` is still running. One that has ended is reaped.
    fn is_busy(&mut self) -> bool {
        if let Some(Ok(Some(status))) = self.jcmd.as_mut().map(Child::try_wait) {
            self.jcmd = None;
            self.has_refused = !status.success();
        }
        self.jcmd.is_some()
    }

    fn ask(&mut self) -> io::Result<()> {
        let pid = self.process.pid();
        // jcmd attaches with SIGQUIT, which would kill a JVM that is not yet listening for it.
        if self.process.catches(Signal::SIGQUIT) && !self.has_refused && can_be_asked(pid) {
            let mut jcmd = Command::new("jcmd");
            jcmd.args([&pid.to_string(), "Compiler.perfmap"]).process_group(0);
            self.jcmd = Some(
                jcmd.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?,
            );
        }
        Ok(())
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        if let Some(mut jcmd) = self.jcmd.take() {
            // jcmd may have ended by itself, which is as good.
            let _ = jcmd.kill().and_then(|()| jcmd.wait());
        }
    }
}

impl Jvms {
    pub fn new(ask: AskJvms, target: &Target) -> Self {
        let (sender, sightings) = channel();
        Self {
            only: (ask == AskJvms::Target).then(|| target.named()),
            sender,
            sightings,
            jvms: BTreeMap::new(),
            lacks_jcmd: false,
        }
    }

    /// Where to send the id of each process that generates code.
    pub fn sightings(&self) -> Sender<Pid> {
        self.sender.clone()
    }

    /// Notes new JVMs, and forgets those that have ended.
    fn update(&mut self) {
        for pid in self.sightings.try_iter() {
            if self.only.as_ref().is_none_or(|only| only.contains(&pid))
                && !self.jvms.contains_key(&pid)
                && let Some(process) =
                    Process::find(pid.main_thread()).filter(|_| can_be_asked(pid))
            {
                let due = Instant::now() + FIRST_INTERVAL;
                self.jvms.insert(
                    pid,
                    Jvm { process, interval: FIRST_INTERVAL, due, jcmd: None, has_refused: false },
                );
            }
        }
        self.jvms.retain(|_, jvm| !jvm.process.has_ended());
    }

    pub fn ask_when_due(&mut self, recorder: &mut Recorder) {
        self.update();
        let now = Instant::now();
        self.jvms.retain(|&pid, jvm| now < jvm.due || !recorder.reads_generated_code(pid));
        for jvm in self.jvms.values_mut() {
            if !jvm.is_busy() && jvm.due <= now {
                self.lacks_jcmd |= jvm.ask().is_err();
                jvm.interval = (2 * jvm.interval).min(LONGEST_INTERVAL);
                jvm.due = Instant::now() + jvm.interval;
            }
        }
    }

    /// Asks the JVMs that still run, and waits for them. Returns a note if `jcmd` could not be run.
    pub fn ask_for_the_last_time(&mut self, recorder: &mut Recorder) -> Option<RecordingNote> {
        self.update();
        self.jvms.retain(|&pid, _| !recorder.reads_generated_code(pid));
        for jvm in self.jvms.values_mut() {
            if !jvm.is_busy() {
                self.lacks_jcmd |= jvm.ask().is_err();
            }
        }
        let deadline = Instant::now() + PATIENCE;
        while self.jvms.values_mut().any(Jvm::is_busy) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.lacks_jcmd.then_some(RecordingNote::JcmdMissing)
    }
}
