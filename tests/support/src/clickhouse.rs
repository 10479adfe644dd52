//! ClickHouse servers on loopback: shards of Debian's old version, and a current one through chdb,
//! which is ClickHouse as a Python library.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

pub use crate::wait_until;
use crate::{Process, Scratch, connect};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/clickhouse");

/// A free port below the ephemeral range, so that no connection takes it while its server is down.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || std::process::id() % 100 * 100 + TAKEN.fetch_add(1, Ordering::Relaxed);
    let mut ports = std::iter::repeat_with(|| 22_000 + (next() % 10_000) as u16).take(10_000);
    ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).expect("no port is free")
}

/// A server. It is killed when this is dropped, or when the thread that started it ends.
pub struct ClickHouse {
    command: Command,
    process: Process,
    log: PathBuf,
    /// The port of its HTTP interface.
    pub port: u16,
}

impl Scratch {
    /// Starts the shards of the cluster `fleet`.
    pub fn shards<const COUNT: usize>(&self) -> [ClickHouse; COUNT] {
        let all = [(); COUNT].map(|()| free_port().to_string());
        let start = |own: &String| {
            let port = free_port();
            let words = [format!("{SCRIPTS}/shard"), format!("shard-{port}"), port.to_string()];
            ClickHouse::spawn(self, words.iter().chain([own]).chain(&all), port)
        };
        all.each_ref().map(start).map(ClickHouse::once_ready)
    }

    /// Starts a current ClickHouse. It speaks HTTPS if given a file with a key and its certificate.
    pub fn chdb(&self, certificate: Option<&str>) -> ClickHouse {
        let port = free_port();
        let script = format!("{SCRIPTS}/chdb_server.py");
        let words = ["python-with-chdb".into(), script, format!("chdb-{port}"), port.to_string()];
        ClickHouse::spawn(self, words.iter().chain(&certificate.map(String::from)), port)
            .once_ready()
    }
}

impl ClickHouse {
    fn spawn<'a>(scratch: &Scratch, words: impl Iterator<Item = &'a String>, port: u16) -> Self {
        let log = scratch.path(format!("server-{port}.log"));
        let file = std::fs::File::create(&log).unwrap();
        let mut command = scratch.command("setpriv");
        command.args(["--pdeathsig", "KILL"]).args(words);
        let process = Process::spawn(command.stdout(file.try_clone().unwrap()).stderr(file));
        Self { command, process, log, port }
    }

    fn once_ready(mut self) -> Self {
        self.wait_until_ready();
        self
    }

    fn wait_until_ready(&mut self) {
        wait_until("the server listens", || {
            let has_ended = !self.process.is_running();
            assert!(!has_ended, "the server ended: {:?}", std::fs::read_to_string(&self.log));
            connect(self.port).is_ok()
        });
    }

    /// Its URL.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Its process id.
    pub fn pid(&self) -> u32 {
        self.process.pid()
    }

    /// Kills it with SIGKILL.
    pub fn kill(&mut self) {
        self.process.kill();
    }

    /// Starts it again, with the data that it had.
    pub fn restart(&mut self) {
        self.kill();
        self.process = Process::spawn(&mut self.command);
        self.wait_until_ready();
    }

    /// The answer to a statement that must succeed, with tabs between its columns.
    #[track_caller]
    pub fn sql(&self, statement: &str) -> String {
        let mut stream = connect(self.port).unwrap();
        let length = statement.len();
        write!(stream, "POST / HTTP/1.0\r\nContent-Length: {length}\r\n\r\n{statement}")
            .expect(statement);
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).expect(statement);
        let reply = String::from_utf8_lossy(&reply);
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        assert!(head.contains(" 200 OK"), "{statement}\n{body}");
        body.trim_end().into()
    }
}
