//! Puts a recording's set-up into words, for `--verbose`.

use std::fmt::Display;

use operf_events::Encoding;

use crate::open_events::Sinks;
use crate::plan::PlannedEvent;
use crate::walkers::Walkers;
use crate::{Plan, WhyCopied};

/// Returns a line for the rings, lines on how stacks, waits and locks are followed, and a line for
/// each encoding of each event.
pub fn lines(plan: &Plan, sinks: &Sinks, why_copied: Option<&WhyCopied>) -> Vec<String> {
    let walkers = sinks.walkers.as_ref();
    let mut lines = vec![format!(
        "a ring of {} KiB on each of {} CPUs; {} bytes of stack in a sample",
        sinks.rings.size() >> 10,
        sinks.rings.cpus().len(),
        plan.stack_copy
    )];
    lines.extend(stacks(walkers, why_copied));
    if plan.events.iter().any(|planned| planned.is_wall_clock) {
        lines.push(waits(walkers).to_owned());
    }
    if plan.locks.is_some() {
        lines.push(locks(walkers).to_owned());
    }
    for planned in &plan.events {
        lines.extend(planned.event.encodings.iter().map(|encoding| event(planned, encoding)));
    }
    lines
}

fn stacks(walkers: Option<&Walkers>, why_copied: Option<&WhyCopied>) -> Option<String> {
    let copied = |why: &dyn Display| format!("stacks are copied, not walked in the kernel: {why}");
    let Some(walkers) = walkers else { return why_copied.map(|why| copied(why)) };
    Some(match walkers.wait_until_ready() {
        Ok(()) => format!(
            "stacks are walked in the kernel, with at most {} KiB of its memory",
            walkers.tables.footprint >> 10
        ),
        Err(why) => copied(&why),
    })
}

fn waits(walkers: Option<&Walkers>) -> &'static str {
    if walkers.is_some_and(|walkers| walkers.wait_hooks.is_some()) {
        "hooks in the scheduler follow the waits"
    } else {
        "each context switch takes a stack; hooks in the scheduler need BPF and Linux 6.16"
    }
}

fn locks(walkers: Option<&Walkers>) -> &'static str {
    match walkers {
        Some(_) => "hooks report the futex calls that sleep or wake a sleeper",
        None => "each futex call takes a stack, through its tracepoints",
    }
}

fn event(PlannedEvent { event, rate, .. }: &PlannedEvent, encoding: &Encoding) -> String {
    let Encoding { pmu, config, config1, precise, exclude_guest, .. } = encoding;
    let name = &event.name;
    let kernel = u8::from(event.kernel);
    let user = u8::from(event.user);
    let guest = u8::from(!exclude_guest);
    format!(
        "{name}: {pmu} config={config:#x} config1={config1:#x} {rate:?} \
         kernel={kernel} user={user} precise={precise} guest={guest}"
    )
}
