//! A terminal to type into, in a tmux server of the test's own.

use std::time::{Duration, Instant};

use crate::Scratch;
use crate::kill::Cleanup;

/// A program in a terminal. The server is killed when this is dropped, or the test dies.
pub struct Tmux {
    // This is dropped first, since the server's socket is in the folder.
    _kills_server: Cleanup,
    /// The folder that the program runs in.
    pub scratch: Scratch,
}

impl Tmux {
    /// Starts a shell command, which must hold no `'`.
    pub fn new(scratch: Scratch, command: &str) -> Self {
        let socket = scratch.path("socket");
        let _kills_server = Cleanup::new(&format!("tmux -S '{}' kill-server", socket.display()));
        let tmux = Self { _kills_server, scratch };
        tmux.run(&format!("new-session -d -x 110 -y 30 '{command}'"));
        tmux
    }

    /// Gives tmux a command.
    pub fn run(&self, command: &str) -> String {
        self.scratch.sh(&format!("tmux -S socket -f /dev/null {command}")).stdout
    }

    /// Presses keys, by their names in tmux.
    pub fn keys(&self, keys: &str) {
        self.run(&format!("send-keys {keys}"));
    }

    /// Types a line.
    pub fn enter(&self, line: &str) {
        self.keys(&format!("'{line}' Enter"));
    }

    /// Waits until `holds` is true of the screen, and returns the screen.
    #[track_caller]
    pub fn wait_until(&self, holds: impl Fn(&str) -> bool) -> String {
        let deadline = Instant::now() + Duration::from_secs(40);
        loop {
            let screen = self.run("capture-pane -p");
            if holds(&screen) {
                return screen;
            }
            assert!(Instant::now() < deadline, "the screen stayed at\n{screen}");
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    /// Waits until the screen shows `text`, and returns the screen.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        self.wait_until(|screen| screen.contains(text))
    }
}
