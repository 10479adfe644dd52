//! Frames as plain text, one after the other.

use std::io::{self, BufWriter, Write};
use std::sync::mpsc::Receiver;

use operf_profile::Profile;

use crate::flags::Flags;
use crate::message::Message;
use crate::recent::{Recent, Snapshot};
use crate::table::{Table, heading};
use crate::view::View;

/// Prints frames until there are enough or sampling ends, and returns the last one's samples.
pub fn show(
    flags: &Flags,
    recent: &mut Recent,
    messages: Receiver<Message>,
) -> anyhow::Result<Profile> {
    let mut view = View::new(flags);
    let mut frames = 0;
    loop {
        let Message::Samples { update, is_last } = messages.recv()? else { continue };
        let Some(snapshot) = recent.add(*update, is_last) else { continue };
        print(&snapshot, &mut view, flags.rows)?;
        frames += 1;
        if is_last || Some(frames) == flags.iterations {
            return Ok(snapshot.profile);
        }
    }
}

/// Prints a table for each event, and then an empty line.
pub fn print(snapshot: &Snapshot, view: &mut View, most_rows: usize) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{}", heading(snapshot))?;
    for event in 0.. {
        view.event = event;
        let table = Table::new(snapshot, view);
        writeln!(out, "{}\n{}", table.summary, view.title())?;
        if table.events > 0 {
            writeln!(out, "{}", table.titles)?;
        }
        for row in table.rows.iter().take(most_rows) {
            writeln!(out, "{}{}", row.figures, row.label)?;
        }
        if let more @ 1.. = table.rows.len().saturating_sub(most_rows) {
            writeln!(out, "... and {more} more")?;
        }
        if event + 1 >= table.events {
            break;
        }
    }
    writeln!(out)?;
    out.flush()
}
