//! Decides which events are counted, and in which modes this user may count them.

use anyhow::{Result, bail};
use operf_cli::{notice, warning};
use operf_events::{Catalog, Encoding, Event, Fallback, Kind, Purpose};
use operf_kernel::{Abilities, Refusal};

use crate::flags::Flags;
use crate::mode::Mode;

/// The events that follow the clock when no event is named.
const SUMMARY_EVENTS: [&str; 7] = [
    "context-switches",
    "cpu-migrations",
    "page-faults",
    "cycles",
    "instructions",
    "branches",
    "branch-misses",
];

/// An event in the report.
pub struct PlannedEvent {
    pub event: Event,
    pub source: CountSource,
}

/// Where an event's count comes from, or why there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountSource {
    Counter,
    /// A command's context switches, which `wait4` tells to any user.
    ResourceUsage,
    NotSupported,
    NotPermitted,
}

impl PlannedEvent {
    /// The event, if it gets a counter.
    pub fn counted(&self) -> Option<&Event> {
        (self.source == CountSource::Counter).then_some(&self.event)
    }

    /// The event as OProfile shows it: with the mask and the modes if they were given.
    pub fn label(&self) -> String {
        let Event { typed, kernel, user, modes_given, .. } = &self.event;
        if *modes_given {
            format!("{typed}:{}:{}", u8::from(*kernel), u8::from(*user))
        } else {
            typed.clone()
        }
    }
}

/// Chooses the events to count, and tells the user how they differ from what was asked for.
pub fn plan(flags: &Flags, mode: &Mode) -> Result<Vec<PlannedEvent>> {
    let catalog = Catalog::host()?;
    let is_summary = flags.events.is_empty() && !flags.wants_oprofile_layout();
    let mut plan = if flags.topdown && flags.events.is_empty() {
        summary(&catalog, mode, &[])?
    } else if is_summary {
        summary(&catalog, mode, &SUMMARY_EVENTS)?
    } else {
        named(&catalog, flags)?
    };
    if flags.topdown {
        let events = catalog.topdown_events()?;
        let is_implied = |PlannedEvent { event: named, .. }: &PlannedEvent| {
            let is_plain = named.group.is_none() && !named.modes_given;
            is_plain && events.iter().any(|event| event.name == named.name)
        };
        plan.retain(|planned| !is_implied(planned));
        plan.extend(
            events.into_iter().map(|event| PlannedEvent { event, source: CountSource::Counter }),
        );
    }
    if flags.events.is_empty() && (is_summary || flags.topdown) {
        let for_guests = Fallback::for_guests(plan.iter().map(|planned| &planned.event));
        operf_live::before_start("ocount", for_guests.as_slice(), None);
    }
    // Whoever may count on a whole CPU may count in the kernel.
    if let Some(refusal) = Abilities::get().kernel_mode_refusal().filter(|_| !mode.is_on_cpus()) {
        let has_usage = matches!(mode, Mode::Command(_)) && flags.time_interval.is_none();
        restrict_to_user_mode(&mut plan, refusal, is_summary, has_usage)?;
    }
    warn_of_partial_events(&plan);
    if flags.verbose {
        show_encodings(&plan);
    }
    Ok(plan)
}

fn warn_of_partial_events(plan: &[PlannedEvent]) {
    let partial = plan.iter().filter_map(PlannedEvent::counted).filter(|event| event.is_partial);
    let names = Vec::from_iter(partial.map(|event| &*event.name));
    if !names.is_empty() {
        let counts = if names.len() == 1 { "its count covers" } else { "their counts cover" };
        let names = names.join(", ");
        warning(format_args!("only some kinds of core have {names}, and {counts} those alone"));
    }
}

fn show_encodings(plan: &[PlannedEvent]) {
    for Event { name, encodings, .. } in plan.iter().filter_map(PlannedEvent::counted) {
        for Encoding { pmu_type, config, config1, .. } in encodings {
            notice(format_args!(
                "ocount: {name}: type={pmu_type} config={config:#x} config1={config1:#x}"
            ));
        }
    }
}

/// The clock, and those of `others` that this machine has.
fn summary(catalog: &Catalog, mode: &Mode, others: &[&str]) -> Result<Vec<PlannedEvent>> {
    let clock = if mode.is_on_cpus() { "cpu-clock" } else { "task-clock" };
    let planned = |name| {
        let event = catalog.resolve(name, Purpose::Counting)?;
        Ok(match catalog.fit_to_machine(event.clone(), Purpose::Counting) {
            Ok(event) => PlannedEvent { event, source: CountSource::Counter },
            Err(_) => PlannedEvent { event, source: CountSource::NotSupported },
        })
    };
    [clock].into_iter().chain(others.iter().copied()).map(planned).collect()
}

fn named(catalog: &Catalog, flags: &Flags) -> Result<Vec<PlannedEvent>> {
    let selection = catalog.select(&flags.events, Purpose::Counting)?;
    operf_live::before_start("ocount", &selection.fallbacks, None);
    let planned = |mut event: Event| {
        if event.kind == Kind::Clock && !(event.kernel && event.user) {
            warning(format_args!(
                "{} cannot count one mode alone: its count is of kernel and user mode",
                event.name
            ));
            event.kernel = true;
            event.user = true;
        } else if event.happens_in_kernel && !event.kernel {
            warning(format_args!(
                "{} happens in kernel mode, so its count in user mode is 0",
                event.name
            ));
        }
        PlannedEvent { event, source: CountSource::Counter }
    };
    Ok(selection.events.into_iter().map(planned).collect())
}

/// Adapts a plan to a user who may not count in kernel mode. `has_usage` says whether `wait4` will
/// give the context switches.
fn restrict_to_user_mode(
    plan: &mut [PlannedEvent],
    refusal: Refusal,
    is_summary: bool,
    has_usage: bool,
) -> Result<()> {
    let cause = refusal.to_string();
    let mut restricted = Vec::new();
    for PlannedEvent { event, source } in plan {
        let is_switches = matches!(&*event.name, "context-switches" | "cs");
        if *source != CountSource::Counter || event.kind == Kind::Clock || !event.kernel {
            continue;
        } else if is_switches && has_usage {
            *source = CountSource::ResourceUsage;
        } else if event.happens_in_kernel && is_summary {
            *source = CountSource::NotPermitted;
        } else if event.happens_in_kernel || event.modes_given {
            bail!("cannot count {} in kernel mode: {cause}", event.name);
        } else {
            event.kernel = false;
            restricted.push(event.name.clone());
        }
    }
    if !restricted.is_empty() {
        let cause = cause.lines().next().unwrap_or_default();
        notice(format_args!(
            "ocount: counting {} in user mode only: {cause}",
            restricted.join(", ")
        ));
    }
    Ok(())
}
