//! Reads from a pipe with a deadline. A thread does the blocking reads, and passes on what it gets.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Instant;

/// The deadline has passed.
pub struct TimedOut;

/// The reading end of a pipe.
pub struct Pipe {
    chunks: Receiver<Vec<u8>>,
    received: Vec<u8>,
    /// How much of `received` has been handed out as lines.
    consumed: usize,
}

impl Pipe {
    /// Starts to read `source`. Without a source, the pipe is empty.
    pub fn new(source: Option<impl Read + Send + 'static>) -> Self {
        let (sender, chunks) = channel();
        if let Some(mut source) = source {
            std::thread::spawn(move || {
                let mut buffer = vec![0; 64 << 10];
                loop {
                    let length = match source.read(&mut buffer) {
                        Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                        result => result.unwrap(),
                    };
                    if length == 0 || sender.send(buffer[..length].to_vec()).is_err() {
                        return;
                    }
                }
            });
        }
        Self { chunks, received: Vec::new(), consumed: 0 }
    }

    /// Waits for more bytes. Returns false at the end of the pipe.
    fn receive(&mut self, until: Instant) -> Result<bool, TimedOut> {
        let left = until.checked_duration_since(Instant::now()).ok_or(TimedOut)?;
        match self.chunks.recv_timeout(left) {
            Ok(chunk) => {
                self.received.extend(chunk);
                Ok(true)
            }
            Err(RecvTimeoutError::Disconnected) => Ok(false),
            Err(RecvTimeoutError::Timeout) => Err(TimedOut),
        }
    }

    /// The next line, or `None` at the end of the pipe.
    pub fn read_line(&mut self, until: Instant) -> Result<Option<String>, TimedOut> {
        while !self.received[self.consumed..].contains(&b'\n') && self.receive(until)? {}
        let mut lines = self.received[self.consumed..].split_inclusive(|&byte| byte == b'\n');
        let Some(line) = lines.next() else { return Ok(None) };
        self.consumed += line.len();
        Ok(Some(String::from_utf8_lossy(line).into_owned()))
    }

    /// Waits until every writer has closed the pipe.
    pub fn read_to_end(&mut self, until: Instant) -> Result<(), TimedOut> {
        while self.receive(until)? {}
        Ok(())
    }

    /// Takes all that has been received, including the lines that were read.
    pub fn take(&mut self) -> Vec<u8> {
        self.consumed = 0;
        std::mem::take(&mut self.received)
    }

    /// The last of what has arrived so far, for the message of a failure.
    pub fn tail(&mut self) -> Cow<'_, str> {
        const MOST_BYTES: usize = 64 << 10;
        // The writer may never pause, so this takes only so many chunks.
        self.received.extend(self.chunks.try_iter().take(MOST_BYTES).flatten());
        String::from_utf8_lossy(&self.received[self.received.len().saturating_sub(MOST_BYTES)..])
    }
}
