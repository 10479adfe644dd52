//! Ends what a test has started.
//!
//! A script shares the test's process group, so that Ctrl-C reaches it. Its processes therefore
//! cannot be killed as a group, and are found through `/proc`.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use crate::deadline::{SHORT_DEADLINE, poll};

/// Starts one of this file's own short scripts, and discards its output.
#[expect(clippy::disallowed_methods, reason = "`finish` has the deadline")]
fn start(shell: &mut Command, script: &str) -> Child {
    shell.args(["-c", script]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// Waits for such a script. This never fails, so that it is safe during a panic.
fn finish(script: &mut Child) -> Option<ExitStatus> {
    let status = poll(SHORT_DEADLINE, || script.try_wait().ok().flatten());
    if status.is_none() {
        let _ = script.kill();
    }
    status
}

/// Sends a signal, such as `INT`, to a process, or with a minus to a group. Returns whether the
/// target exists.
pub fn send_signal(name: &str, target: impl Display) -> bool {
    let mut kill = start(&mut Command::new("sh"), &format!("kill -s {name} -- {target}"));
    finish(&mut kill).is_some_and(|status| status.success())
}

fn signal_all(name: &str, pids: &[u32]) {
    if !pids.is_empty() {
        send_signal(name, Vec::from_iter(pids.iter().map(u32::to_string)).join(" "));
    }
}

fn children_of(pid: u32) -> Vec<u32> {
    let mut children = Vec::new();
    for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(list.split_whitespace().flat_map(str::parse::<u32>));
    }
    children
}

/// Kills processes and their descendants. Each is stopped first, so that it forks no more.
pub(crate) fn kill_with_descendants(mut generation: Vec<u32>) {
    let mut all = Vec::new();
    while !generation.is_empty() {
        signal_all("STOP", &generation);
        all.extend(&generation);
        generation = generation.into_iter().flat_map(children_of).collect();
    }
    signal_all("KILL", &all);
}

/// Kills the processes that run in `folder` and have `variable` (`NAME=value`) in their
/// environment. The variable tells a test's orphans from the shell of somebody who is debugging it.
pub(crate) fn kill_orphans(folder: &Path, variable: &OsStr) {
    let is_orphan = |pid: &u32| {
        fs::read_link(format!("/proc/{pid}/cwd")).is_ok_and(|cwd| cwd.starts_with(folder))
            && fs::read(format!("/proc/{pid}/environ"))
                .is_ok_and(|all| all.split(|&byte| byte == 0).any(|it| it == variable.as_bytes()))
    };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    kill_with_descendants(pids.filter(is_orphan).collect());
}

/// A script that runs when this is dropped, or when the test's process dies with no chance to drop it.
///
/// A shell waits for the end of a pipe that only the test holds. The shell has a process group of
/// its own, so that it survives Ctrl-C.
pub(crate) struct Cleanup(Child);

impl Cleanup {
    pub fn new(script: &str) -> Self {
        let mut shell = Command::new("sh");
        shell.process_group(0).stdin(Stdio::piped());
        Self(start(&mut shell, &format!("read nothing; {script}")))
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        self.0.stdin = None;
        finish(&mut self.0);
    }
}
