//! The checks of samples. The loops are found by their addresses, since a package has no symbols.

use std::num::NonZeroU64;
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use anyhow::Context;
use operf_capture::{AskJvms, Capture, Pace, Plan, Stacks, mappings};
use operf_events::{Event, Purpose};
use operf_live::{Consumer, Driver, Watch};
use operf_profile::{
    Address, FileOffset, GrowingProfile, Id, ImageKind, LocationId, Marker, MetricId, Name,
    Observation, Profile, Run, Tally, Update,
};
use operf_record::{KernelNames, Namer, Settings};
use operf_sys::known_loops::{FUNCTION_BYTES, INSTRUCTIONS_PER_TURN, KNOWN_LOOPS};
use operf_sys::{Ended, StopSignals};

use super::counting::CLOCK_TOLERANCE;
use super::workload::FIRST_SHARE;
use super::{Bench, Finding, Obstacle};

/// How many percentage points a share may be off. A loop is slower while the sibling thread is busy.
const SHARE_TOLERANCE: f64 = 10.0;
const AMOUNT_TOLERANCE: f64 = 0.1;
/// With fewer samples in the loops than this, their shares say nothing.
const FEWEST_SAMPLES: u64 = 30;

/// Where a function lies in this program's file.
struct Extent {
    file: Name,
    offsets: Range<FileOffset>,
}

impl Extent {
    fn of(function: extern "C" fn(NonZeroU64)) -> anyhow::Result<Self> {
        let address = Address(function as usize as u64);
        let mapping = mappings("self").into_iter().find(|it| it.addresses.contains(&address));
        let mapping = mapping.context("cannot read /proc/self/maps")?;
        let start = mapping.offset.0 + address.distance_from(mapping.addresses.start);
        Ok(Self {
            file: mapping.path,
            offsets: FileOffset(start)..FileOffset(start + FUNCTION_BYTES),
        })
    }
}

/// Where one of the known loops and its caller lie.
struct LoopExtents {
    body: Extent,
    caller: Extent,
}

struct Collector(GrowingProfile);

impl Consumer for Collector {
    fn take(&mut self, update: Update, _: bool, _: &dyn Fn() -> bool) -> ControlFlow<()> {
        self.0.apply(update);
        ControlFlow::Continue(())
    }
}

/// A profile of the workload.
struct Recording {
    profile: Profile,
    ended: Ended,
    loops: Vec<LoopExtents>,
}

impl Recording {
    fn make(bench: &Bench<'_>, events: Vec<Event>, stacks: Option<Stacks>) -> anyhow::Result<Self> {
        let pace = Pace { cpu_mhz: bench.catalog.megahertz(), ..Pace::default() };
        let plan = Plan::new(events, &pace, stacks)?;
        let (driver, outlet) = Driver::new(Namer::new(KernelNames::none()));
        let mut signals = StopSignals::catch()?;
        let waiting = bench.workload.prepare()?;
        let target = operf_kernel::Target::Command(waiting.pid());
        let capture = Capture::start(plan, &target, Settings::default(), AskJvms::Target, outlet)?;
        let mut child = waiting.start()?;
        let mut collector = Collector(GrowingProfile::new(Run::default(), usize::MAX));
        let watch = Watch::new(&target, Some(&child), &mut signals, None);
        driver.run(capture, watch, Duration::from_secs(1), &mut collector, |_| {});
        let extents = KNOWN_LOOPS.iter().map(|it| {
            Ok(LoopExtents { body: Extent::of(it.body)?, caller: Extent::of(it.caller)? })
        });
        let loops = extents.collect::<anyhow::Result<_>>()?;
        Ok(Self { profile: collector.0.finish(), ended: child.wait()?, loops })
    }

    fn lies_in(&self, location: LocationId, extent: &Extent) -> bool {
        let location = &self.profile.locations[location];
        let path = &self.profile.images[location.image].path;
        path.base_name() == extent.file.base_name() && extent.offsets.contains(&location.offset)
    }

    /// The samples of the `event`th event in a loop.
    fn samples_in(&self, event: usize, body: &Extent) -> impl Iterator<Item = &Observation> {
        self.profile.observations.iter().filter(move |sample| {
            sample.metric == MetricId::from_index(event)
                && self.lies_in(self.profile.stacks[sample.stack].location, body)
        })
    }

    /// Checks the shares of the loops in an event, and gives the weight of both.
    fn shares(&self, event: usize) -> (Finding, f64) {
        let mut first = Tally::default();
        let mut both = Tally::default();
        for sample in self.samples_in(event, &self.loops[0].body) {
            first += sample.tally;
        }
        for sample in self.loops.iter().flat_map(|it| self.samples_in(event, &it.body)) {
            both += sample.tally;
        }
        let share = 100.0 * first.weight as f64 / both.weight.max(1) as f64;
        let is_right =
            both.count >= FEWEST_SAMPLES && (share - FIRST_SHARE).abs() <= SHARE_TOLERANCE;
        let text = format!("{share:.1}% of {} samples (expected {FIRST_SHARE}%)", both.count);
        (Finding { is_right, text }, both.weight as f64)
    }

    /// Checks that each sample in a loop has its caller, and goes on from there to the start.
    fn callers(&self) -> Finding {
        let is_cut = |location: LocationId| {
            let image = &self.profile.images[self.profile.locations[location].image];
            image.kind == ImageKind::Marker(Marker::Truncated)
        };
        let mut right = 0;
        let mut wrong = 0;
        let mut all = 0;
        for LoopExtents { body, caller } in &self.loops {
            for sample in self.samples_in(0, body) {
                let callers = Vec::from_iter(self.profile.frames(sample.stack).skip(1));
                let has_caller = callers.first().is_some_and(|&it| self.lies_in(it, caller));
                let is_whole = callers.last().is_some_and(|&it| !is_cut(it));
                if is_whole && has_caller {
                    right += sample.tally.count;
                } else if is_whole {
                    wrong += sample.tally.count;
                }
                all += sample.tally.count;
            }
        }
        // A stack may be marked as cut now and then, but never be false.
        let is_right = wrong == 0 && right >= all - all / 20;
        Finding { is_right, text: format!("{right} whole stacks, {wrong} wrong callers") }
    }
}

pub fn clock(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    let recording = Recording::make(bench, bench.events("CPU_CLOCK", Purpose::Sampling)?, None)?;
    let (shares, nanoseconds) = recording.shares(0);
    let truth_ms = (recording.ended.user + recording.ended.system).as_secs_f64() * 1e3;
    Ok(shares.and(Finding::of_amount("ms", nanoseconds / 1e6, truth_ms, CLOCK_TOLERANCE)))
}

pub fn cycles_and_instructions(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    let events = bench.events("cycles:u,instructions:u", Purpose::Sampling)?;
    let recording = Recording::make(bench, events, None)?;
    let (of_cycles, _) = recording.shares(0);
    let (of_instructions, instructions) = recording.shares(1);
    let truth = (bench.workload.turns() * INSTRUCTIONS_PER_TURN) as f64;
    let amount = Finding::of_amount("instructions", instructions, truth, AMOUNT_TOLERANCE);
    Ok(of_cycles.and(of_instructions).and(amount))
}

fn stacks(bench: &Bench<'_>, events: Vec<Event>) -> Result<Finding, Obstacle> {
    let recording = Recording::make(bench, events, Some(Stacks::default()))?;
    Ok(recording.shares(0).0.and(recording.callers()))
}

pub fn stacks_by_clock(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    stacks(bench, bench.events("CPU_CLOCK", Purpose::Sampling)?)
}

pub fn stacks_by_cycles(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    stacks(bench, bench.events("cycles", Purpose::Sampling)?)
}

pub fn precise_stacks(bench: &Bench<'_>) -> Result<Finding, Obstacle> {
    let events = bench.events("cycles:P", Purpose::Sampling)?;
    let level = events[0].encodings.iter().map(|encoding| encoding.precise).min().unwrap_or(0);
    if !bench.catalog.offers_precise_samples() {
        return Err(Obstacle::Lack("this PMU has no precise samples".into()));
    } else if level == 0 {
        return Err(Obstacle::Lack(
            "the kernel gives this user no precise samples of a process".into(),
        ));
    }
    let Finding { is_right, text } = stacks(bench, events)?;
    Ok(Finding { is_right, text: format!("{text}; precise_ip {level}") })
}
