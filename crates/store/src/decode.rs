//! Adds the chunks of formats 2 and 3 to a sum.

use std::ops::Range;

use operf_profile::{
    Dated, FileOffset, LabelSet, LabelSetId, ProbeCost, Profile, Run, RunTime, SegmentSum,
    SlowCall, Ticket, Tid, TimedRun, Timestamp, Timing,
};

use crate::rows::Rows;
use crate::runs::Runs;
use crate::wire::{self, Chunk};

/// The sum's size is checked each time that it gains this many observations. A check after each
/// chunk would not do, as one stored row can become thousands on a timeline.
const OBSERVATIONS_PER_CHECK: usize = 1 << 16;

/// Takes from a chunk what every query needs: the run, the window's losses and notes, and late
/// names.
pub fn add_metadata(chunk: &mut Chunk, runs: &mut Runs, sum: &mut SegmentSum) {
    match chunk.run.take() {
        Some(run) if run.is_timed => {
            let costs = <[u64; 2]>::try_from(&run.probe_cost_ns[..]).ok();
            let probe_cost = costs.map(|[inside_ns, whole_ns]| ProbeCost { inside_ns, whole_ns });
            runs.begin_timed(TimedRun { run: run.into_model(), probe_cost });
        }
        Some(run) if run.segment <= 1 || runs.latest().is_none() => runs.begin(run.into_model()),
        _ => {}
    }
    if let Some(health) = chunk.health.take() {
        // The run's own description may have been lost to damage.
        if runs.latest().is_none() {
            runs.begin(Run::default());
        }
        let Range { start, end } = chunk.window();
        runs.add_window(&health.into_window(start, end));
    }
    add_late_names(chunk, sum);
}

/// Moves a chunk's late names into the sum.
pub fn add_late_names(chunk: &mut Chunk, sum: &mut SegmentSum) {
    for name in chunk.late_names.drain(..) {
        sum.add_late_name(name.into());
    }
}

/// Adds a chunk's rows and measurements. Returns false if any had to be left out as unsound.
/// Once the sum `is_outgrown` it takes no more observations, since it will be thrown away.
pub fn add_measurements(
    chunk: Chunk,
    rows: &mut Rows,
    is_outgrown: impl Fn(&Profile) -> bool,
) -> bool {
    let mut is_sound = true;
    if let Some(tables) = chunk.rows {
        if !skip_lost_rows(&tables, rows) {
            return false;
        }
        is_sound &= add_rows(tables, rows, SegmentSum::add_label_set);
    }
    if let Some(columns) = &chunk.observations {
        is_sound &= add_observations(columns, RunTime(chunk.window_end_ns), rows, is_outgrown);
    }
    if let Some(columns) = &chunk.retracted {
        is_sound &= add_dated(columns, rows, SegmentSum::retract);
    }
    for wire::Arc { metric, label_set, caller, callee, count } in chunk.arcs {
        is_sound &= rows.add_arc([metric, label_set, caller, callee], count).is_some();
    }
    for timing in chunk.timings {
        match rows.stacks.get(timing.path) {
            Some(path) => rows.sum.add_timing(Timing { path, times: timing.times() }),
            None => is_sound = false,
        }
    }
    for call in chunk.slow_calls {
        let Some(location) = rows.locations.get(call.location) else {
            is_sound = false;
            continue;
        };
        rows.sum.tables().slow_calls.push(SlowCall {
            location,
            tid: Tid(call.tid),
            thread_name: call.thread_name.into(),
            start: Timestamp(call.start_ns),
            duration_ns: call.duration_ns,
        });
    }
    is_sound
}

fn add_observations(
    columns: &wire::Observations,
    window_end: RunTime,
    rows: &mut Rows,
    is_outgrown: impl Fn(&Profile) -> bool,
) -> bool {
    let mut next_check = rows.sum.profile().observations.len() + OBSERVATIONS_PER_CHECK;
    let mut has_room = true;
    add_dated(columns, rows, |sum, dated| {
        if sum.profile().observations.len() >= next_check {
            next_check = sum.profile().observations.len() + OBSERVATIONS_PER_CHECK;
            has_room = !is_outgrown(sum.profile());
        }
        if has_room {
            sum.add(dated, window_end);
        }
    })
}

/// Marks as lost any rows that should have come before `tables`, but were in a damaged chunk.
/// Returns false if `tables` cannot come next, because its row numbers have been used already.
pub fn skip_lost_rows(tables: &wire::Rows, rows: &mut Rows) -> bool {
    tables.sizes_before.first_chunk().and_then(|&sizes| rows.skip_to(sizes)).is_some()
}

/// Adds the next rows of the tables. Returns false if any had to be left out as unsound.
pub fn add_rows(
    tables: wire::Rows,
    rows: &mut Rows,
    add_label_set: fn(&mut SegmentSum, LabelSet) -> LabelSetId,
) -> bool {
    let mut is_sound = true;
    for row in tables.metrics {
        is_sound &= rows.add_metric(row.into()).is_some();
    }
    for row in tables.images {
        is_sound &= rows.add_image(row.into()).is_some();
    }
    for row in tables.functions {
        is_sound &= rows.add_function(row.image, |image| row.into_model(image)).is_some();
    }
    for row in tables.stripped {
        match rows.images.get(row.image) {
            Some(image) => rows.sum.tables().stripped.insert(image, row.bounds()),
            None => is_sound = false,
        }
    }
    is_sound &= add_locations(tables.locations, rows);
    let wire::Frames { callers, locations } = tables.frames;
    is_sound &= callers.len() == locations.len();
    for (caller, location) in callers.into_iter().zip(locations) {
        is_sound &= rows.add_frame(caller, location.cast_unsigned()).is_some();
    }
    for row in tables.label_sets {
        let application = row.application;
        is_sound &=
            rows.add_label_set(application, |id| row.into_model(id), add_label_set).is_some();
    }
    for &[location, ticket] in tables.tickets.as_chunks().0 {
        match location.try_into().ok().and_then(|number| rows.locations.get(number)) {
            Some(location) => rows.sum.add_ticket(location, Ticket(ticket)),
            None => is_sound = false,
        }
    }
    is_sound
}

fn add_locations(columns: wire::Locations, rows: &mut Rows) -> bool {
    let wire::Locations { images, functions, offsets, lines } = columns;
    let mut is_sound = images.len() == offsets.len() && functions.len() == offsets.len();
    let lines = lines.into_iter().chain(std::iter::repeat(0));
    for (((image, function), offset), line) in
        images.into_iter().zip(functions).zip(offsets).zip(lines)
    {
        // A negative number stands for no function.
        let added = match u32::try_from(function) {
            Ok(function) => rows.add_location_in(rows.functions.get(function), offset, line),
            Err(_) => rows.add_location(image.cast_unsigned(), FileOffset(offset)),
        };
        is_sound &= added.is_some();
    }
    is_sound
}

/// Hands each sound observation to `add`. Returns false if any had to be left out as unsound.
pub fn add_dated(
    columns: &wire::Observations,
    rows: &mut Rows,
    mut add: impl FnMut(&mut SegmentSum, Dated),
) -> bool {
    rows.sum.set_slice_length(columns.slice_ms);
    let mut has_valid_ids = true;
    let visited = columns.for_each(|dated| match rows.check(dated) {
        Some(dated) => add(&mut rows.sum, dated),
        None => has_valid_ids = false,
    });
    visited.is_some() && has_valid_ids
}
