//! A script that runs beside a test.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::kill::{Cleanup, send_signal};
use crate::pipe::Pipe;
use crate::{Process, Scratch, Stream};

/// A running script. It and all that it started are killed when this is dropped, or the test dies.
pub struct Background {
    /// The shell, whose `stdout` carries both of its outputs.
    shell: Process,
    _kills_group: Cleanup,
}

impl Scratch {
    /// Starts a shell script in a process group of its own. With `exec` it keeps its process id.
    pub fn background(&self, script: &str) -> Background {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = self.command("sh");
        command.args(["-ec", script]).process_group(0).stdin(Stdio::piped());
        let mut shell = Process::spawn(command.stdout(writer.try_clone().unwrap()).stderr(writer));
        shell.stdout = Pipe::new(Some(reader));
        let _kills_group = Cleanup::new(&format!("kill -s KILL -- -{}", shell.pid()));
        Background { shell, _kills_group }
    }
}

impl Background {
    /// Its process id.
    pub fn pid(&self) -> u32 {
        self.shell.pid()
    }

    /// Reads up to the next line that holds `text`, and returns that line.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        self.shell.expect(Stream::Stdout, text)
    }

    /// Writes a newline to its standard input.
    pub fn nudge(&mut self) {
        self.shell.write_line("");
    }

    /// Sends it a signal, such as `INT`.
    pub fn signal(&self, name: &str) {
        assert!(send_signal(name, self.pid()));
    }

    /// Whether it has not yet ended.
    pub fn is_running(&mut self) -> bool {
        self.shell.is_running()
    }

    /// Waits for it to end, but not for what it started. Its input stays open.
    #[track_caller]
    pub fn status(&mut self) -> Option<i32> {
        self.shell.wait().code()
    }

    /// Waits for it to end with status 0, and returns all that it printed.
    #[track_caller]
    pub fn finish(mut self) -> String {
        let status = self.status();
        // Processes that it left running would hold the pipe open.
        send_signal("KILL", format!("-{}", self.pid()));
        let printed = String::from_utf8_lossy(&self.shell.output().stdout).into_owned();
        assert_eq!(status, Some(0), "{printed}");
        printed
    }
}
