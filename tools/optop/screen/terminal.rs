//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, Stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::SyncSender;

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::{cursor, execute, terminal};
use ratatui::{Frame, Terminal};
use signal_hook::consts::signal::*;
use signal_hook::iterator::Signals;

use crate::message::Message;

/// The signals that stop or kill by default, apart from faults and the three that end sampling.
const SIGNALS: [i32; 7] = [SIGTSTP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGABRT];

/// The terminal in full-screen mode. Ratatui's `Terminal` is never dropped, as that would panic on a
/// terminal that has hung up.
pub struct FullScreen(ManuallyDrop<Terminal<CrosstermBackend<Stdout>>>);

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), terminal::EnterAlternateScreen)
}

/// Restores the terminal. One that has hung up needs no restoring, so errors do not matter.
fn leave() {
    let _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

impl FullScreen {
    /// Also starts the threads that pass on keys, resizes and signals. They end with the program.
    pub fn open(display: SyncSender<Message>) -> io::Result<Self> {
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            leave();
            report_panic(panic);
        }));
        let mut signals = Signals::new(SIGNALS)?;
        let keys = display.clone();
        let screen = Self(ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?));
        enter()?;
        std::thread::spawn(move || {
            for signal in signals.forever() {
                if display.send(Message::Signal(signal)).is_err() {
                    break;
                }
            }
        });
        std::thread::spawn(move || {
            while let Ok(event) = event::read() {
                let message = match event {
                    Event::Key(key) => Message::Key(key),
                    Event::Resize(..) => Message::Resized,
                    _ => continue,
                };
                if keys.send(message).is_err() {
                    break;
                }
            }
        });
        Ok(screen)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.0.draw(draw).map(drop)
    }

    /// Makes the next frame paint every cell.
    pub fn repaint(&mut self) -> io::Result<()> {
        let area = self.0.size()?.into();
        self.0.resize(area)
    }

    /// Lets a signal have its usual effect, and takes the terminal again if we go on.
    pub fn obey(&mut self, signal: i32) -> io::Result<()> {
        leave();
        signal_hook::low_level::emulate_default_handler(signal)?;
        enter()?;
        self.repaint()
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        leave();
    }
}
