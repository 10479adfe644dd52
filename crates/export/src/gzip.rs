//! Runs `flate2`'s gzip encoder on a thread of its own.
//!
//! Compressing an export takes about as long as making it, and the library works only on the thread
//! that writes to it. A bounded channel joins the two threads. On one thread, an export to pprof
//! takes 45% longer (`large`).

use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{SyncSender, sync_channel};

use flate2::Compression;
use flate2::write::GzEncoder;

const CHUNK_BYTES: usize = 256 << 10;
/// The writer blocks once this many chunks wait for the compressor.
const QUEUED_CHUNKS: usize = 4;

/// Sends a copy of each write to the compressor's thread.
struct ChunkSender(SyncSender<Vec<u8>>);

impl Write for ChunkSender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.into()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Compresses what `write` writes into `out`, at gzip's fastest level.
pub fn gzipped(
    out: &mut (impl Write + Send),
    write: impl FnOnce(&mut BufWriter<&mut (dyn Write + Send)>) -> io::Result<()>,
) -> io::Result<()> {
    std::thread::scope(|scope| {
        let (sender, chunks) = sync_channel(QUEUED_CHUNKS);
        let mut sender = ChunkSender(sender);
        let compressor = std::thread::Builder::new().spawn_scoped(scope, move || {
            let mut encoder = GzEncoder::new(out, Compression::fast());
            for chunk in chunks {
                encoder.write_all(&chunk)?;
            }
            encoder.try_finish()
        })?;
        let mut buffered = BufWriter::with_capacity(CHUNK_BYTES, &mut sender as _);
        let written = write(&mut buffered).and_then(|()| buffered.flush());
        // Closing the channel ends the compressor's loop.
        drop(buffered);
        drop(sender);
        let compressed = compressor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        // If the compressor failed, the writer saw only a closed channel, so that error comes second.
        compressed.and(written)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_to_write_keeps_its_kind_and_stops_the_export() {
        let endless = |out: &mut BufWriter<&mut (dyn Write + Send)>| {
            (0_u64..).try_for_each(|number| writeln!(out, "{number}"))
        };
        let error = gzipped(&mut &mut [0; 100][..], endless).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::WriteZero);
    }
}
