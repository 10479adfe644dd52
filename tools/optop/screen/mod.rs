//! The full-screen view.

mod draw;
mod state;
mod terminal;

use std::sync::mpsc::{Receiver, SyncSender};

use operf_profile::Profile;
use signal_hook::consts::SIGTSTP;

use crate::flags::Flags;
use crate::message::Message;
use crate::recent::{Recent, Snapshot};
use crate::view::View;
use crate::{plain, save};
use state::{Request, State};
use terminal::FullScreen;

/// Shows frames until the user quits or sampling ends, and returns the last one's samples.
pub fn show(
    flags: &Flags,
    recent: &mut Recent,
    messages: Receiver<Message>,
    sender: SyncSender<Message>,
) -> anyhow::Result<Profile> {
    let empty = |recent: &Recent| Snapshot {
        profile: Profile { runs: vec![recent.run().clone()], ..Profile::default() },
        ..Snapshot::default()
    };
    let mut screen = FullScreen::open(sender)?;
    let mut state = State::new(View::new(flags), empty(recent));
    let mut frames = 0;
    loop {
        screen.draw(|frame| draw::draw(frame, &mut state))?;
        match messages.recv()? {
            Message::Samples { update, is_last } => {
                let Some(snapshot) = recent.add(*update, is_last) else { continue };
                if !state.is_paused {
                    state.show(snapshot);
                    frames += 1;
                }
                if is_last || Some(frames) == flags.iterations {
                    // The user may not have been looking, so the last frame stays on the terminal.
                    drop(screen);
                    plain::print(&state.snapshot, &mut state.view, flags.rows)?;
                    return Ok(state.snapshot.profile);
                }
            }
            Message::Key(key) => match state.press(key) {
                Some(Request::Quit) => return Ok(state.snapshot.profile),
                Some(Request::Suspend) => screen.obey(SIGTSTP)?,
                Some(Request::Repaint) => screen.repaint()?,
                Some(Request::Clear) => {
                    recent.clear();
                    state.show(empty(recent));
                }
                Some(Request::Save) => {
                    let saved = save::save(flags, &state.view, &state.snapshot.profile);
                    state.notice = Some(saved.unwrap_or_else(|error| format!("{error:#}")));
                }
                None => {}
            },
            Message::Resized => {}
            Message::Signal(signal) => screen.obey(signal)?,
        }
    }
}
