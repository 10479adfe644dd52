//! Reads the rings, and passes their samples to the display.

use std::sync::mpsc::SyncSender;
use std::time::Duration;

use operf_capture::Capture;
use operf_live::Watch;
use operf_record::Batch;
use ratatui::crossterm::event::KeyEvent;

use crate::flags::Flags;

/// What a row costs in the recorder, in the profile, and in the copy that each frame makes.
const BYTES_PER_ROW: usize = 256;
/// Keeps each batch small, however long the delay is.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// What the display waits for.
pub enum Message {
    Samples(Box<Batch>, Then),
    Key(KeyEvent),
    Resized,
    /// One that stops or kills us, for which the terminal must first be restored.
    Signal(i32),
}

/// What follows a batch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Then {
    More,
    Frame,
    /// The batches of a new recorder, whose ids start again.
    NewTables,
    End,
}

/// Sends batches until `watch` says that sampling should end.
pub fn until_the_end(
    capture: &mut Capture<'_>,
    mut watch: Watch<'_>,
    flags: &Flags,
    display: &SyncSender<Message>,
) {
    // A display that has ended has also called `stop`.
    let send = |batch, then| drop(display.send(Message::Samples(Box::new(batch), then)));
    let most_rows = (usize::from(flags.memory_limit) << 20) / BYTES_PER_ROW;
    let (mut next_frame, mut rows) = (flags.delay, 0);
    while watch.until_batch(capture, next_frame.min(capture.elapsed() + LONGEST_WAIT)) {
        let (batch, now) = (capture.take_batch(), capture.elapsed());
        rows += batch.rows();
        if now < next_frame {
            send(batch, Then::More);
        } else {
            send(batch, Then::Frame);
            next_frame = now + flags.delay;
        }
        if rows > most_rows {
            send(capture.start_over(), Then::NewTables);
            rows = 0;
        }
    }
}

/// Ends sampling from another thread, and the command with it, as `kill` would.
pub fn stop() {
    // It fails only for a number that is no signal.
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTERM);
}
