//! Helpers for tests: a scratch folder in which to build programs and run the tools.
//!
//! Every wait here has a deadline. All commands run through [`Process`], and `clippy.toml` keeps
//! tests from starting one in any other way.

#![warn(clippy::disallowed_methods)]

mod background;
pub mod clickhouse;
mod deadline;
mod folded;
mod kill;
mod pipe;
mod process;
pub mod records;
mod tmux;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use background::Background;
pub use deadline::{connect, wait_until};
pub use folded::Folded;
pub use kill::send_signal;
pub use process::{Process, Stream};
pub use tmux::Tmux;

/// A header for test programs. `BURN(ms)` spends CPU time, not wall time, so that the shares of
/// functions are the same on a busy machine.
const BURN_H: &str = include_str!("burn.h");

/// The folder of the binaries that cargo built along with the running test.
pub fn bin_dir() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    test.ancestors().nth(2).unwrap().to_owned()
}

/// A temporary folder, which starts with `burn.h` in it. If the test fails, dropping it also kills
/// the processes that were left running there.
pub struct Scratch(tempfile::TempDir);

impl Default for Scratch {
    fn default() -> Self {
        let base = std::env::temp_dir().canonicalize().unwrap();
        let scratch = Self(tempfile::tempdir_in(base).unwrap());
        scratch.write("burn.h", BURN_H);
        scratch
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut variable = OsString::from("XDG_CACHE_HOME=");
            variable.push(self.cache());
            kill::kill_orphans(self.dir(), &variable);
        }
    }
}

impl Scratch {
    /// The folder itself.
    pub fn dir(&self) -> &Path {
        self.0.path()
    }

    /// The path of `name` in the folder.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.dir().join(name)
    }

    fn cache(&self) -> PathBuf {
        self.path(".cache")
    }

    /// Writes a file, and creates the folders above it. Use [`Self::sh`] for a FIFO, which can block.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Compiles C `source` into `name`, with `-O1 -g` and then `flags`.
    pub fn cc(&self, name: &str, source: &str, flags: &str) -> PathBuf {
        self.write(format!("{name}.c"), source);
        self.sh(&format!("cc -O1 -g -I. '{name}.c' -o '{name}' {flags}"));
        self.path(name)
    }

    /// A command that runs in the folder, with our tools first in `PATH` and a cache of its own.
    /// Its input is empty and its outputs are piped. Start it with [`Process::spawn`].
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::iter::once(bin_dir()).chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .current_dir(self.dir())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .env("PATH", std::env::join_paths(folders).unwrap())
            .env("XDG_CACHE_HOME", self.cache())
            .env("LC_ALL", "C")
            .env_remove("DEBUGINFOD_URLS")
            .env_remove("SUDO_UID");
        command
    }

    /// Runs a shell script, whatever its status.
    #[track_caller]
    pub fn try_sh(&self, script: &str) -> Finished {
        let output = Process::spawn(self.command("sh").args(["-ec", script])).output();
        Finished {
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Runs a shell script that must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> Finished {
        let finished = self.try_sh(script);
        assert_eq!(finished.status, Some(0), "{script}\n{}{}", finished.stdout, finished.stderr);
        finished
    }

    /// Runs a shell script that must end with `status`, with each of `words` on standard error.
    #[track_caller]
    pub fn fails(&self, script: &str, status: i32, words: &[&str]) -> Finished {
        let finished = self.try_sh(script);
        assert_eq!(finished.status, Some(status), "{script}\n{}", finished.stderr);
        for word in words {
            assert!(
                finished.stderr.contains(word),
                "{script}: no {word:?} in\n{}",
                finished.stderr
            );
        }
        finished
    }
}

/// The status and output of a script that has ended.
#[derive(Debug)]
pub struct Finished {
    /// The exit status; `None` after a signal.
    pub status: Option<i32>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

/// Makes a [`Scratch`], or skips the test if the kernel lets this user profile nothing.
#[macro_export]
macro_rules! scratch_for_profiling {
    () => {{
        let scratch = $crate::Scratch::default();
        if scratch.try_sh("op-check-perfevents").status != Some(0) {
            return $crate::report_skip("the kernel lets this user profile nothing");
        }
        scratch
    }};
}

/// Says that a test cannot run here. It bypasses `eprintln!`, whose output the harness would hide.
pub fn report_skip(reason: &str) {
    use std::io::Write;
    let test = std::thread::current().name().unwrap_or("test").to_owned();
    writeln!(std::io::stderr().lock(), "skipped {test}: {reason}").unwrap();
}
