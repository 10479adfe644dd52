//! Every call in the Trace Event format, which Perfetto and Chrome draw as a timeline.

use std::collections::HashMap;
use std::io::{self, Write};

use operf_profile::{Note, Pid};
use operf_timing::{LaneId, Span};
use serde_json::json;

use crate::results::Results;
use crate::tabular;

/// Goroutines and fibers get tracks of their own, numbered from above any thread's id.
const FIRST_STACK_TRACK: usize = 1 << 23;

/// Writes a time in microseconds, the format's unit, without losing a digit.
fn microseconds(nanoseconds: u64) -> String {
    format!("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000)
}

pub fn write(out: &mut impl Write, results: &Results, notes: &[Note]) -> io::Result<()> {
    write!(out, r#"{{"displayTimeUnit":"ns","traceEvents":["#)?;
    let names = results.names.map(|name| json!(name).to_string());
    let mut tracks = HashMap::new();
    for (index, call) in results.calls.iter().enumerate() {
        writeln!(out, "{}", if index == 0 { "" } else { "," })?;
        let thread = &call.thread;
        let known_tracks = tracks.len();
        let pid = if thread.pid == Pid(0) { thread.tid.0 } else { thread.pid.0 };
        let is_thread = matches!(thread.lane(), LaneId::Thread(_));
        let track =
            if is_thread { thread.tid.0 as usize } else { FIRST_STACK_TRACK + known_tracks };
        let tid = *tracks.entry(thread.lane()).or_insert(track);
        if tracks.len() > known_tracks {
            // A metadata event names each track before its first call.
            let name = match thread.lane() {
                LaneId::Thread(_) => thread.name.to_string(),
                LaneId::Goroutine(_, address) => format!("goroutine at {address:#x}"),
                LaneId::Fiber(_, address) => format!("stack at {address:#x}"),
            };
            let label = json!({"ph": "M", "name": "thread_name", "pid": pid, "tid": tid, "args": {"name": name}});
            writeln!(out, "{label},")?;
        }
        let name = &names[results.functions[call.function]];
        let start = microseconds(call.start.0);
        write!(out, r#"{{"name":{name},"pid":{pid},"tid":{tid},"ts":{start},"#)?;
        match call.span {
            Span::Whole(took) => write!(out, r#""ph":"X","dur":{}}}"#, microseconds(took))?,
            Span::UnmatchedEntry => write!(out, r#""ph":"i","args":{{"unmatched":"entry"}}}}"#)?,
            Span::UnmatchedReturn => write!(out, r#""ph":"i","args":{{"unmatched":"return"}}}}"#)?,
        }
    }
    write!(out, "\n]")?;
    tabular::end_with_notes(out, notes)
}
