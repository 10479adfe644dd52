//! Keeps a command's output off the terminal while the full-screen view is there.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use nix::unistd::{dup2_stderr, dup2_stdin, dup2_stdout};
use operf_cli::notice;

const KEPT_BYTES: usize = 4096;
/// How long to wait for the end of the output. A child of the command can hold the pipe open for ever.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Default)]
struct Tail {
    bytes: VecDeque<u8>,
    dropped: usize,
}

/// The end of what the command has written.
pub struct CommandOutput {
    tail: Arc<Mutex<Tail>>,
    reader: JoinHandle<()>,
}

impl CommandOutput {
    /// Runs `fork` with no input, and with what would go to the terminal going to a pipe.
    pub fn divert<T>(fork: impl FnOnce() -> T) -> io::Result<(T, Option<Self>)> {
        let (mut pipe, writer) = io::pipe()?;
        let input = io::stdin().as_fd().try_clone_to_owned()?;
        let output = io::stdout().as_fd().try_clone_to_owned()?;
        let errors = io::stderr().as_fd().try_clone_to_owned()?;
        dup2_stdin(File::open("/dev/null")?)?;
        dup2_stdout(&writer)?;
        if errors.is_terminal() {
            dup2_stderr(&writer)?;
        }
        let forked = fork();
        dup2_stdin(input).and(dup2_stdout(output)).and(dup2_stderr(errors))?;

        let tail = Arc::new(Mutex::new(Tail::default()));
        let shared = Arc::clone(&tail);
        let reader = std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                let mut tail = shared.lock().unwrap_or_else(PoisonError::into_inner);
                tail.bytes.extend(&buffer[..length]);
                let excess = tail.bytes.len().saturating_sub(KEPT_BYTES);
                tail.bytes.drain(..excess);
                tail.dropped += excess;
            }
        });
        Ok((forked, Some(Self { tail, reader })))
    }

    pub fn show_tail(self) {
        let deadline = Instant::now() + PATIENCE;
        while !self.reader.is_finished() && Instant::now() < deadline {
            std::thread::sleep(PATIENCE / 100);
        }
        let mut tail = self.tail.lock().unwrap_or_else(PoisonError::into_inner);
        match tail.dropped {
            _ if tail.bytes.is_empty() => return,
            0 => notice("optop: the command wrote:"),
            dropped => notice(format_args!("optop: the command wrote {dropped} bytes, and then:")),
        }
        notice(
            String::from_utf8_lossy(tail.bytes.make_contiguous()).trim_end().replace('\t', "    "),
        );
    }
}
