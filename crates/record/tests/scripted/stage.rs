//! The fixture of these tests: a feed, a recorder and a namer, on a scripted host.
//!
//! A test writes records into [`ring`]s, has the [`Stage`] drain them, and compares the [`folded`]
//! stacks of the finished profile.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use operf_profile::{
    Address, GrowingProfile, Metric, Pid, Profile, Rate, Run, Tally, Tid, Timestamp, Unit, Update,
};
use operf_record::{
    Batch, Feed, Host, KernelNames, MappedFile, Namer, OpenedFile, Outlet, PerfMapHome,
    PerfSamples, Recorder, RingRole, Settings, Sleepers, SleepingStack, WallClock,
};
use operf_test_support::Scratch;
use operf_test_support::records::Records;
use operf_wire::order::Window;
use operf_wire::{COMMON_FIELDS, Layout, field};

use crate::memory::Memory;

pub const PERIOD: u64 = 1000;
/// The event ids: flat samples under two ids, samples with a chain, the wall clock and its
/// switches.
pub const FLAT: u64 = 0;
pub const FLAT_AGAIN: u64 = 1;
pub const CHAINS: u64 = 2;
pub const WALL: u64 = 3;
pub const SWITCHES: u64 = 4;
/// The id of an event that a test adds.
pub const OWN: u64 = 5;

/// The `misc` bits of samples.
pub const KERNEL_MODE: u16 = 1;
pub const USER_MODE: u16 = 2;
pub const EXACT_IP: u16 = 1 << 14;

/// The kernel has a function every 0x100 bytes from here on, and nothing names what lies below.
pub const KERNEL: u64 = 0xffff_ffff_8100_0000;

/// The arguments that each thread shows, and when they are read.
pub type Arguments = Rc<RefCell<BTreeMap<u32, (Vec<u8>, Timestamp)>>>;

/// A host that has only the files, memory and arguments that a test has set up.
#[derive(Clone)]
struct ScriptedHost {
    perf_map: PathBuf,
    perf_map_time: Arc<AtomicU64>,
    memory: Memory,
    arguments: Arguments,
}

impl Host for ScriptedHost {
    fn open(&mut self, mapped: &MappedFile<'_>) -> Result<OpenedFile, String> {
        let file = File::open(mapped.path.as_path()).map_err(|cause| cause.to_string())?;
        Ok(OpenedFile { file, search: Default::default(), root: None, path: None })
    }

    fn mappings(&mut self, _: Tid) -> Vec<operf_record::SnapshotMapping> {
        self.memory.mappings()
    }

    fn arguments(&mut self, tid: Tid) -> Option<(Vec<u8>, Timestamp)> {
        self.arguments.borrow().get(&tid.0).cloned()
    }

    fn read_memory(&mut self, _: Tid, address: Address, buffer: &mut [u8]) -> bool {
        self.memory.read(address, buffer)
    }

    fn kernel_function(&mut self, address: Address) -> Option<Address> {
        (address.0 >= KERNEL).then_some(Address(address.0 & !0xff))
    }

    fn perf_map_home(&mut self, pid: Pid, _parent: Option<Pid>) -> Option<Box<dyn PerfMapHome>> {
        (pid == Pid(7)).then(|| Box::new(self.clone()) as _)
    }
}

impl PerfMapHome for ScriptedHost {
    fn open(&self) -> Result<Option<(File, Timestamp)>, String> {
        Ok(File::open(&self.perf_map)
            .ok()
            .map(|file| (file, Timestamp(self.perf_map_time.load(Ordering::Relaxed)))))
    }
}

/// An outlet that a test can make pretend to be full.
struct Stalling {
    outlet: Sender<Batch>,
    has_room: Arc<AtomicBool>,
}

impl Outlet for Stalling {
    fn has_room(&self) -> bool {
        self.has_room.load(Ordering::Relaxed)
    }

    fn take(&mut self, batch: Batch) {
        self.outlet.take(batch);
    }
}

/// The threads that are asleep, each with how often it has left a CPU.
#[derive(Clone, Default)]
pub struct Asleep(pub Rc<RefCell<BTreeMap<u32, u64>>>);

impl Sleepers for Asleep {
    fn switches_if_asleep(&mut self, tid: Tid) -> Option<u64> {
        self.0.borrow().get(&tid.0).copied()
    }

    fn stack(&mut self, _: Tid) -> Option<SleepingStack> {
        None
    }

    fn now(&self) -> Timestamp {
        Timestamp(0)
    }
}

/// A recorder with all that surrounds it.
pub struct Stage {
    pub scratch: Scratch,
    pub feed: Feed,
    pub recorder: Recorder,
    pub asleep: Asleep,
    /// Whether the outlet takes batches.
    pub has_room: Arc<AtomicBool>,
    host: ScriptedHost,
    namer: Namer,
    batches: Receiver<Batch>,
    run: Run,
    pub updates: Vec<Update>,
}

/// The markers in a call chain that precede the kernel's addresses, and those in user mode.
const KERNEL_CONTEXT: i64 = -128;
const USER_CONTEXT: i64 = -512;

/// The call chain field of a sample, innermost first.
pub fn chain(addresses: &[u64]) -> Vec<u64> {
    [&[addresses.len() as u64 + 1, USER_CONTEXT as u64], addresses].concat()
}

/// The call chain field of a sample whose interrupt may have come in the kernel.
pub fn chains(kernel: &[u64], user: &[u64]) -> Vec<u64> {
    let section = |context: i64, addresses: &[u64]| match addresses {
        [] => Vec::new(),
        _ => [&[context as u64], addresses].concat(),
    };
    let words = [section(KERNEL_CONTEXT, kernel), section(USER_CONTEXT, user)].concat();
    [vec![words.len() as u64], words].concat()
}

/// An empty ring buffer, whose records will have the event id `id`.
pub fn ring(id: u64) -> Records {
    Records { id, ..Records::default() }
}

impl Stage {
    /// A stage with a flat metric, and one with stacks in `unit`.
    pub fn new(settings: Settings, unit: Unit) -> Self {
        let scratch = Scratch::default();
        let host = ScriptedHost {
            perf_map: scratch.path("perf.map"),
            perf_map_time: Arc::default(),
            memory: Memory::default(),
            arguments: Arguments::default(),
        };
        let (outlet, batches) = channel();
        let has_room = Arc::new(AtomicBool::new(true));
        let outlet = Stalling { outlet, has_room: Arc::clone(&has_room) };
        let run = Run { time_slice_ms: settings.time_slice_ms, ..Run::default() };
        let mut recorder = Recorder::new(settings, Box::new(host.clone()), Box::new(outlet));
        let metric = |unit, has_stacks| Metric {
            rate: Rate::Period(PERIOD),
            has_stacks,
            ..Metric::new("test", unit)
        };
        let flat = recorder.add_metric(metric(Unit::Count, false), PerfSamples::new);
        let asleep = Asleep::default();
        let stacks = match unit {
            Unit::WallNanoseconds => recorder.add_metric(metric(unit, true), |id, _| {
                WallClock::new(id, Box::new(asleep.clone()))
            }),
            _ => recorder.add_metric(metric(unit, true), PerfSamples::new),
        };
        let flat_layout = Layout { fields: COMMON_FIELDS, period: PERIOD, ..Layout::default() };
        let chain_layout = Layout { fields: COMMON_FIELDS | field::CALLCHAIN, ..flat_layout };
        let mut feed = Feed::default();
        feed.add_event(FLAT, flat, flat_layout);
        feed.add_event(FLAT_AGAIN, flat, flat_layout);
        feed.add_event(CHAINS, stacks, chain_layout);
        feed.add_event(WALL, stacks, chain_layout);
        feed.add_event(SWITCHES, stacks, Layout { period: 0, ..chain_layout });
        let namer = Namer::new(KernelNames::none());
        Self {
            scratch,
            feed,
            recorder,
            asleep,
            has_room,
            host,
            namer,
            batches,
            run,
            updates: Vec::new(),
        }
    }

    pub fn plain() -> Self {
        Self::new(Settings::default(), Unit::Count)
    }

    /// Adds an event whose records have the id [`OWN`].
    pub fn add_event(&mut self, metric: Metric, fields: u64, user_registers: u64) {
        let metric = self.recorder.add_metric(metric, PerfSamples::new);
        let fields = COMMON_FIELDS | fields;
        let layout = Layout { fields, user_registers, period: PERIOD, ..Layout::default() };
        self.feed.add_event(OWN, metric, layout);
    }

    pub fn memory(&self) -> Memory {
        self.host.memory.clone()
    }

    pub fn arguments(&self) -> &Arguments {
        &self.host.arguments
    }

    pub fn write_perf_map(&self, time: u64, text: &str) {
        self.scratch.write("perf.map", text);
        self.host.perf_map_time.store(time, Ordering::Relaxed);
    }

    /// Drains one window for each CPU.
    pub fn drain_windows(&mut self, windows: &mut [Window<'_>]) {
        let role = |cpu| RingRole { cpu, holds_sideband: false, is_full: false };
        self.feed.drain(
            windows,
            &Vec::from_iter((0..windows.len() as u32).map(role)),
            &mut self.recorder,
        );
    }

    /// Drains a ring of sideband records, and one of samples for each CPU.
    pub fn drain_apart(&mut self, sideband: &Records, samples: &[Records]) {
        let rings = [sideband].into_iter().chain(samples).zip(0..);
        let (mut windows, roles): (Vec<_>, Vec<_>) = rings
            .map(|(ring, cpu)| {
                let role = RingRole { cpu, holds_sideband: cpu == 0, is_full: false };
                (Window::new((&ring.bytes, &[]), usize::MAX), role)
            })
            .unzip();
        self.feed.drain(&mut windows, &roles, &mut self.recorder);
    }

    /// Drains one ring for each CPU, and takes a batch.
    pub fn drain(&mut self, rings: &[&Records]) -> &mut Self {
        self.drain_windows(&mut Vec::from_iter(
            rings.iter().map(|ring| Window::new((&ring.bytes, &[]), usize::MAX)),
        ));
        self.cut();
        self
    }

    /// Ends a window at the latest record, and names the batches that the recorder has sent.
    pub fn cut(&mut self) {
        self.recorder.cut(Timestamp(0));
        self.updates.extend(self.batches.try_iter().map(|batch| self.namer.name(batch)));
    }

    /// Ends the run, and returns its updates.
    pub fn updates_until(mut self, end: u64) -> (Run, Vec<Update>) {
        self.recorder.finish(Timestamp(end));
        self.updates.extend(self.batches.try_iter().map(|batch| self.namer.name(batch)));
        (self.run, self.updates)
    }

    pub fn finish_at(self, end: u64) -> Profile {
        let (run, updates) = self.updates_until(end);
        let mut profile = GrowingProfile::new(run, usize::MAX);
        for update in updates {
            profile.apply(update);
        }
        profile.finish()
    }

    pub fn finish(self) -> Profile {
        self.finish_at(0)
    }
}

/// The tally of each `application;outer;...;inner`. A frame without a function is `image+offset`.
pub fn tallies(profile: &Profile) -> BTreeMap<String, Tally> {
    let mut rows = BTreeMap::<_, Tally>::new();
    for sample in &profile.observations {
        let frame = |id| {
            let location = profile.locations[id];
            let unnamed =
                || format!("{}+{:x}", profile.images[location.image].path, location.offset.0);
            location.function.map_or_else(unnamed, |id| profile.functions[id].name.to_string())
        };
        let mut frames: Vec<_> = profile.frames(sample.stack).map(frame).collect();
        frames.push(profile.images[profile.label_sets[sample.labels].application].path.to_string());
        frames.reverse();
        *rows.entry(frames.join(";")).or_default() += sample.tally;
    }
    rows
}

/// Lines of a stack and its count, in order.
pub fn folded(profile: &Profile) -> Vec<String> {
    tallies(profile).into_iter().map(|(stack, tally)| format!("{stack} {}", tally.count)).collect()
}
