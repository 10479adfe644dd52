//! What the display waits for.

use std::ops::ControlFlow;
use std::sync::mpsc::SyncSender;

use operf_live::Consumer;
use operf_profile::Update;
use ratatui::crossterm::event::KeyEvent;

pub enum Message {
    Samples {
        update: Box<Update>,
        is_last: bool,
    },
    Key(KeyEvent),
    Resized,
    /// A signal that stops or kills us, for which the terminal must first be restored.
    Signal(i32),
}

/// Passes the recording's updates on to the display.
pub struct ToDisplay(pub SyncSender<Message>);

impl Consumer for ToDisplay {
    fn take(&mut self, update: Update, is_last: bool, _: &dyn Fn() -> bool) -> ControlFlow<()> {
        // A display that has ended has also called `stop`.
        let _ = self.0.send(Message::Samples { update: Box::new(update), is_last });
        ControlFlow::Continue(())
    }
}

/// Ends sampling from another thread, and the command with it, as `kill` would.
pub fn stop() {
    // This fails only for a number that is no signal.
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTERM);
}
