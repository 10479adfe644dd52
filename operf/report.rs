//! `--report`: the hottest functions of the session that was just recorded.

use std::io::{self, Write};

use operf_analysis::{Filter, Merge, NoteSources, Selection, Settings, StrippedCode};
use operf_binaries::Binaries;
use operf_cli::notice;
use operf_input::{NO_ALLOCATION_HINT, warn};
use operf_profile::{Profile, Query, Reach};
use operf_report::pretty::{self, Screen};
use operf_report::{Layout, write_top_symbols};
use operf_store::{SessionDir, read_session};

use crate::flags::{Flags, ReportFormat};

const ROWS: usize = 20;

pub fn write(flags: &Flags, session: &SessionDir) -> anyhow::Result<()> {
    let is_pretty = flags.format.map(|format| format == ReportFormat::Pretty);
    let screen = operf_input::screen(is_pretty, true);
    // Only the callers say where a thread waited.
    let shows_waits = flags.wall_clock && screen.is_some();
    let reach = if shows_waits { Reach::Callers } else { Reach::Innermost };
    let mut profile = read_session(&session.current(), &Query::totals(reach))?.profile;
    if profile.observations.is_empty() && flags.locks {
        // A note has said that there was no contention.
        return Ok(());
    }
    if profile.observations.is_empty() {
        let hint = if flags.heap {
            NO_ALLOCATION_HINT
        } else {
            "profile more work, or sample more often with --frequency"
        };
        notice(format_args!(
            "operf: there is nothing to report, as no sample was taken\nhint: {hint}"
        ));
        return Ok(());
    }
    let mut filter = Filter::default();
    filter.takes_live_heap = true;
    // The recording has already shown its own notes, so only those of the filter are wanted.
    profile.notes.clear();
    filter.apply(&mut profile);
    let notes = Profile { notes: profile.notes.clone(), ..Profile::default() };
    let mut out = io::BufWriter::new(io::stdout().lock());
    match screen {
        Some(screen) => write_pretty(&mut out, profile, screen)?,
        None => write_text(&mut out, profile)?,
    }
    out.flush()?;
    warn(NoteSources::new(&notes, None));
    Ok(())
}

fn write_pretty(out: &mut impl Write, profile: Profile, screen: Screen) -> io::Result<()> {
    let settings = Settings {
        merge: Merge::default().by_event_alone(),
        stripped: StrippedCode::Apart,
        ..Settings::default()
    };
    let selection = Selection::new(profile, Binaries::default(), settings);
    pretty::write_hottest(out, &selection, 0.0, ROWS, Layout::default(), screen)
}

fn write_text(out: &mut impl Write, profile: Profile) -> io::Result<()> {
    match write_top_symbols(out, profile, ROWS)? {
        0 => Ok(()),
        more => writeln!(out, "... and {more} more; `opreport --symbols` lists them all"),
    }
}
