//! A process that runs beside a test.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use crate::Scratch;

/// A running script. It and all that it started are killed when this is dropped.
pub struct Background {
    child: Child,
    /// Its standard output and standard error, together.
    output: BufReader<std::io::PipeReader>,
    seen: String,
}

impl Scratch {
    /// Starts a shell script in a process group of its own. With `exec` it keeps its process id.
    pub fn background(&self, script: &str) -> Background {
        let (output, writer) = std::io::pipe().unwrap();
        let mut command = self.command("sh");
        command.args(["-ec", script]).process_group(0).stdin(Stdio::piped());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Background { child, output: BufReader::new(output), seen: String::new() }
    }
}

/// Sends a signal, such as `INT`, to a process, or with a minus to a group. Says whether there was one.
pub fn send_signal(name: &str, target: impl std::fmt::Display) -> bool {
    let script = format!("kill -s {name} -- {target}");
    Command::new("sh").args(["-c", &script]).stderr(Stdio::null()).status().unwrap().success()
}

impl Background {
    /// Its process id.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Reads up to the next line that holds `text`, and returns that line.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        loop {
            let mut line = String::new();
            assert!(self.output.read_line(&mut line).unwrap() > 0, "no {text:?} in\n{}", self.seen);
            self.seen += &line;
            if line.contains(text) {
                return line.trim_end().to_owned();
            }
        }
    }

    /// Writes a newline to its standard input.
    pub fn nudge(&mut self) {
        self.child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    }

    /// Sends it a signal, such as `INT`.
    pub fn signal(&self, name: &str) {
        assert!(send_signal(name, self.pid()));
    }

    /// Whether it has not yet ended.
    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Waits for it to end, but not for what it started. Its input stays open.
    pub fn status(&mut self) -> Option<i32> {
        let input = self.child.stdin.take();
        let status = self.child.wait().unwrap().code();
        self.child.stdin = input;
        status
    }

    /// Waits for it to end with status 0, and returns all that it printed.
    #[track_caller]
    pub fn finish(mut self) -> String {
        let status = self.status();
        send_signal("KILL", format!("-{}", self.pid()));
        self.output.read_to_string(&mut self.seen).unwrap();
        assert_eq!(status, Some(0), "{}", self.seen);
        std::mem::take(&mut self.seen)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        send_signal("KILL", format!("-{}", self.pid()));
        let _ = self.child.wait();
    }
}
