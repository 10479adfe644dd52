//! A child process, with a deadline on every wait for it.

use std::io::Write;
use std::process::{Child, Command, ExitStatus, Output};
use std::time::{Duration, Instant};

use crate::deadline::{DEADLINE, SHORT_DEADLINE, poll};
use crate::kill::kill_with_descendants;
use crate::pipe::{Pipe, TimedOut};

/// One of the outputs of a process.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

/// A child process. A wait that passes its deadline fails the test, and names the command.
/// If the process still runs when this is dropped, it is killed with its descendants.
pub struct Process {
    child: Child,
    command_line: String,
    deadline: Duration,
    pub(crate) stdout: Pipe,
    stderr: Pipe,
}

impl Process {
    /// Starts `command`, with the process group, signals and descriptors that it asks for.
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let command_line = Vec::from_iter(words.map(|word| word.to_string_lossy())).join(" ");
        #[expect(clippy::disallowed_methods, reason = "this type adds the deadlines")]
        let mut child = command.spawn().expect(&command_line);
        let stdout = Pipe::new(child.stdout.take());
        let stderr = Pipe::new(child.stderr.take());
        Self { child, command_line, deadline: DEADLINE, stdout, stderr }
    }

    /// Gives each wait this long, in place of the usual time.
    pub fn with_deadline(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }

    /// Its process id.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Whether it has not yet ended.
    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Writes a short line to its standard input, which must be piped.
    pub fn write_line(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// Reads the next line, and returns it without its trailing white space.
    #[track_caller]
    pub fn read_line(&mut self, stream: Stream) -> String {
        self.expect(stream, "")
    }

    /// Reads up to the next line that holds `text`, and returns that line.
    #[track_caller]
    pub fn expect(&mut self, stream: Stream, text: &str) -> String {
        let until = Instant::now() + self.deadline;
        loop {
            let pipe = match stream {
                Stream::Stdout => &mut self.stdout,
                Stream::Stderr => &mut self.stderr,
            };
            match pipe.read_line(until) {
                Ok(Some(line)) if line.contains(text) => return line.trim_end().to_owned(),
                Ok(Some(_)) => {}
                Ok(None) => self.fail(&format!("closed its output without a line with {text:?}")),
                Err(TimedOut) => self.time_out(&format!("print a line with {text:?}")),
            }
        }
    }

    /// Waits for it to end, but not for what it started. Its input stays open.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        match poll(self.deadline, || self.child.try_wait().unwrap()) {
            Some(status) => status,
            None => self.time_out("end"),
        }
    }

    /// Closes its input, waits for it and its outputs to end, and returns all that it printed.
    #[track_caller]
    pub fn output(&mut self) -> Output {
        self.child.stdin = None;
        let until = Instant::now() + self.deadline;
        if self.stdout.read_to_end(until).is_err() || self.stderr.read_to_end(until).is_err() {
            match self.is_running() {
                true => self.time_out("end"),
                false => self.time_out("close its output, which an orphan of it holds,"),
            }
        }
        let status = self.wait();
        let [stdout, stderr] = [&mut self.stdout, &mut self.stderr].map(Pipe::take);
        Output { status, stdout, stderr }
    }

    /// Kills it and its descendants with SIGKILL, unless it has ended.
    pub fn kill(&mut self) {
        if self.is_running() {
            kill_with_descendants(vec![self.pid()]);
            // This may run during a panic, so it must not fail.
            poll(SHORT_DEADLINE, || self.child.try_wait().ok().flatten());
        }
    }

    #[track_caller]
    fn time_out(&mut self, awaited: &str) -> ! {
        self.fail(&format!("hung: it did not {awaited} within {:?}", self.deadline))
    }

    #[track_caller]
    fn fail(&mut self, problem: &str) -> ! {
        panic!("`{}` {problem}\n{}{}", self.command_line, self.stdout.tail(), self.stderr.tail())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
