//! Makes timings from the text of `perf script`.

use std::fs::File;
use std::io;
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::Path;

use anyhow::{Context, ensure};
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use operf_cli::{notice, warning};
use operf_profile::{Losses, Note, Outcome, Run, TimedRun, TimingNote};
use operf_report::counted;
use operf_store::{Placement, SessionDir};
use operf_timing::{KERNEL_DEPTH, Script, ScriptCounts};

use crate::flags::Flags;
use crate::notes;
use crate::results::Results;
use crate::views;

/// Opens a file or a pipe. A pipe that nobody writes to reads as empty.
fn open(path: &Path) -> io::Result<File> {
    let kind = path.metadata()?.file_type();
    if !kind.is_file() && !kind.is_fifo() {
        return Err(io::Error::other("it is not a file or a pipe"));
    }
    // Only the open is non-blocking, so that it does not wait for a writer.
    let file = File::options().read(true).custom_flags(OFlag::O_NONBLOCK.bits()).open(path)?;
    fcntl(&file, FcntlArg::F_SETFL(OFlag::empty()))?;
    Ok(file)
}

/// Reads a file, or standard input for `-`, and adds a note if some of its lines were skipped.
fn read(script: &mut Script, path: &Path, notes: &mut Vec<Note>) -> anyhow::Result<ScriptCounts> {
    let (name, counts) = match path == "-" {
        true => ("standard input".into(), script.read(io::stdin().lock())),
        false => (path.to_string_lossy(), open(path).and_then(|file| script.read(file))),
    };
    let counts = counts.with_context(|| format!("cannot read {name}"))?;
    if counts.unusable_lines > 0 {
        let note = TimingNote::ScriptLinesSkipped {
            source_name: name.into_owned(),
            lines: counts.unusable_lines,
            first_line: counts.first_unusable_line,
        };
        notes.push(note.into());
    }
    Ok(counts)
}

pub fn run(flags: &Flags, path: &Path) -> anyhow::Result<()> {
    let mut script = Script::new(flags.keep());
    let mut notes = Vec::new();
    if let Some(list) = &flags.probes {
        ensure!(
            read(&mut script, list, &mut notes)?.probes > 0,
            "{} lists no probe\nhint: give the output of `perf probe -l`, as UTF-8 text",
            list.display()
        );
    }
    let counts = read(&mut script, path, &mut notes)?;
    let (first, last) = counts.times.with_context(|| {
        format!(
            "{} holds no entry or return of a probe\n\
             hint: give the output of `perf script` as UTF-8 text, with lines like \
             `app 12 [000] 3.141592: probe_app:f: (4011d0)`",
            path.display()
        )
    })?;
    if counts.is_depth_unsure {
        notes.push(TimingNote::ScriptDepthUnsure { depth: KERNEL_DEPTH as u64 }.into());
    }
    let (pairer, functions) = script.finish();
    notes.extend(notes::of_given_up(pairer.given_up()));
    let outcome = Outcome {
        duration_ns: last.nanoseconds_since(first),
        samples: counts.hits,
        losses: Losses { samples: counts.lost, ..Losses::default() },
        notes,
        ..Outcome::default()
    };
    let mut results = Results::new(pairer, &functions);
    let target = if path == "-" { "standard input".into() } else { path.into() };
    let run = Run { target, outcome, ..Run::default() };
    results.profile.timed_runs.push(TimedRun { run, probe_cost: None });

    let saved = SessionDir::lock(flags.session_dir.as_deref(), Placement::Append)
        .and_then(|mut session| session.begin_timings()?.save(&results.profile, true));
    views::show(flags, &results)?;
    if counts.idle_functions > 0 {
        notice(format_args!(
            "optrace: {} never ran",
            counted(counts.idle_functions as u64, "probed function")
        ));
    }
    // The text can be read again, so a failed save is an error only if --session-dir was given.
    match saved {
        Err(error) if flags.session_dir.is_none() => {
            warning(format_args!("the timings were not stored: {error}"))
        }
        saved => saved?,
    }
    Ok(())
}
