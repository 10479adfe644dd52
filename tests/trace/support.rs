use std::collections::BTreeMap;
use std::process::Stdio;

pub use operf_test_support::{Process, Scratch, Stream};

pub const FLOWS: &str = include_str!("programs/flows.c");
pub const SERVER: &str = include_str!("programs/server.c");
pub const THROWS: &str = include_str!("programs/throws.cc");

/// The rows of `--format=tsv`, by function and column.
pub struct Tsv(pub BTreeMap<String, BTreeMap<String, String>>);

impl Tsv {
    pub fn parse(text: &str) -> Self {
        let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
        let columns = lines.next().unwrap();
        let rows = lines.map(|cells| BTreeMap::from_iter(columns.clone().zip(cells)));
        Self(rows.map(|row| (row["function"].clone(), row)).collect())
    }

    pub fn get(&self, function: &str, column: &str) -> u64 {
        self.0[function][column].parse().unwrap()
    }

    /// Each function as `name calls entries returns`, the last two unmatched.
    pub fn counts(&self) -> String {
        let cells = ["function", "calls", "unmatched_entries", "unmatched_returns"];
        Vec::from_iter(self.0.values().map(|row| cells.map(|cell| &*row[cell]).join(" ")))
            .join(", ")
    }
}

pub fn signal(process: &Process, name: &str) {
    assert!(operf_test_support::send_signal(name, process.pid()));
}

/// A running `server.c`.
pub struct Server(pub Process);

impl Server {
    pub fn start(scratch: &Scratch, idle_threads: u32) -> Self {
        let mut command = scratch.command(scratch.cc("server", SERVER, "-O0 -pthread"));
        command.arg(idle_threads.to_string()).stdin(Stdio::piped());
        let mut server = Process::spawn(&mut command);
        server.read_line(Stream::Stdout);
        Self(server)
    }

    pub fn call(&mut self, count: u64) {
        self.0.write_line(&count.to_string());
        assert_eq!(self.0.read_line(Stream::Stdout), "done");
    }

    /// Starts `optrace` on it, and waits until the probes are in.
    pub fn trace(&self, scratch: &Scratch, prelude: &str) -> Process {
        self.trace_through(scratch, &format!("{prelude}\nexec"))
    }

    /// Like [`Self::trace`], with the command line handed to `launcher`.
    pub fn trace_through(&self, scratch: &Scratch, launcher: &str) -> Process {
        let script = format!("{launcher} optrace -f step --format=tsv --pid={}", self.0.pid());
        let mut tracer = Process::spawn(scratch.command("sh").args(["-c", &script]));
        let line = tracer.read_line(Stream::Stderr);
        assert!(line.contains("timing 1 function"), "{line}");
        tracer
    }
}

/// Ends a run with a signal, and returns its table and all of its messages.
pub fn stop(mut tracer: Process, signal_name: &str) -> (Tsv, String) {
    signal(&tracer, signal_name);
    let output = tracer.output();
    assert!(output.status.success());
    let table = Tsv::parse(&String::from_utf8(output.stdout).unwrap());
    (table, String::from_utf8(output.stderr).unwrap())
}
