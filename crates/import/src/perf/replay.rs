//! Hands perf's records, in order of time, to the recorder that also takes those of a live run.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};

use operf_profile::{
    Address, GrowingProfile, Id, ImportingNote, Metric, MetricId, Naming, Pid, Profile, Run,
    Timestamp,
};
use operf_record::{Architecture, Batch, KernelNames, Namer, PerfSamples, Recorder, Settings};
use operf_sys::clocks::RuntimeClocks;
use operf_wire::{self as wire, FileKey, Mapped, Mode, Sample, Sideband, field};

use super::group::{self, Readings};
use super::header::Header;
use super::host::PastHost;
use super::kernel::{self, KernelFunctions, KernelLayout};
use super::records::{HEADER_SIZE, RecordHeader, kind};
use crate::assembly::check_memory;
use crate::fields::Fields;
use crate::finder::Finder;
use crate::{Options, Problem};

/// The size of profile beyond which new stacks are pruned. It leaves room within the limit of
/// memory for the segment that is being recorded.
const STACKS_BUDGET: usize = 256 << 20;
/// The recorder's window is ended, and the limit of memory checked, after this many records.
const RECORDS_PER_BATCH: u32 = 1 << 14;
/// The same is done once this many bytes of mappings may have been copied. A child's first mapping
/// copies all of its parent's, so a few records can take much memory.
const COPIED_PER_BATCH: usize = 64 << 20;
/// The process in the records of the kernel's own mappings.
const KERNEL_PID: Pid = Pid(u32::MAX);
/// A flag in the `misc` of a fork: perf made it up for a process that was running already.
const MISC_MADE_UP_FORK: u16 = 1 << 13;
/// A flag in the `misc` of a record of dropped samples: the user's BPF filter dropped them.
const MISC_FILTERED: u16 = 1 << 15;

pub struct Replay {
    recorder: Recorder,
    batches: Receiver<Batch>,
    namer: Namer,
    profile: GrowingProfile,
    kernel: Rc<RefCell<KernelLayout>>,
    has_lbr_stacks: bool,
    has_foreign_stacks: bool,
    has_deferred_stacks: bool,
    /// When the recording began; zero if its records have no times.
    start_time: Timestamp,
    latest_time: Timestamp,
    records_in_batch: u32,
    copied_in_batch: usize,
    /// The records that the ring buffers had no room for.
    lost: u64,
    /// The samples that perf reports as dropped. That total repeats `lost`, so the two do not add
    /// up.
    dropped: u64,
    /// The samples that could not be decoded.
    unreadable: u64,
    readings: Readings,
}

fn architecture(name: &str) -> Option<Architecture> {
    match name {
        "" => Architecture::NATIVE,
        "x86_64" => Some(Architecture::X86_64),
        "i386" | "i486" | "i586" | "i686" => Some(Architecture::X86),
        "aarch64" | "arm64" => Some(Architecture::Arm64),
        _ => None,
    }
}

/// Gives the recorder a metric for each event. A metric's id is then its event's index.
fn add_metrics(recorder: &mut Recorder, header: &Header) {
    let metrics = header.events.describe();
    let events = || header.events.attributes.iter().zip(&metrics);
    let has_kernel_leader =
        events().any(|(event, metric)| metric.kernel && group::has_counts(&event.layout));
    for (event, metric) in events() {
        // A member of a group is sampled wherever its leader is, so its samples in the kernel are
        // not skid.
        let kernel = metric.kernel || (has_kernel_leader && group::has_counts(&event.layout));
        recorder.add_metric(metric.clone(), |id, metric| {
            PerfSamples::new(id, &Metric { kernel, ..metric.clone() })
        });
    }
}

impl Replay {
    pub fn new(
        header: &Header,
        options: &Options,
        finder: Finder,
        owner: u32,
        start: Timestamp,
    ) -> Self {
        let sampled = || header.events.attributes.iter().filter(|event| !event.is_dummy());
        let all_have = |field| sampled().all(|event| event.has(field));
        let settings = Settings {
            separate_threads: options.separate_threads && all_have(field::TID),
            separate_cpus: options.separate_cpus && all_have(field::CPU),
            time_slice_ms: options.time_slice_ms.filter(|_| all_have(field::TIME)),
            start_time: start,
            architecture: architecture(&header.architecture),
            ..Settings::default()
        };
        let has_foreign_stacks =
            settings.architecture.is_none() && sampled().any(|event| event.has(field::STACK_USER));
        let run = Run {
            machine: header.machine.clone(),
            target: header.command_line.as_str().into(),
            time_slice_ms: settings.time_slice_ms,
            ..Run::default()
        };
        let kernel = Rc::default();
        let is_monotonic = sampled().all(|event| event.has_monotonic_clock());
        let has_default_clock = sampled().all(|event| event.has_default_clock());
        let cycle_scale = header.cycle_scale.filter(|_| has_default_clock);
        let host = PastHost {
            finder,
            owner,
            runtime_clocks: RuntimeClocks::of_recording(start, is_monotonic, cycle_scale),
            is_running_kernel: kernel::is_running(header),
            kernel_functions: KernelFunctions::new(Rc::clone(&kernel), header),
            vdso_build_id: header.build_id(b"[vdso]").into(),
        };
        let (outlet, batches) = channel();
        let mut recorder = Recorder::new(settings, Box::new(host), Box::new(outlet));
        add_metrics(&mut recorder, header);
        Self {
            recorder,
            batches,
            namer: Namer::new(KernelNames::none()),
            profile: GrowingProfile::new(run, STACKS_BUDGET),
            kernel,
            has_lbr_stacks: sampled().any(|event| event.has_lbr_stacks()),
            has_foreign_stacks,
            has_deferred_stacks: false,
            start_time: start,
            latest_time: start,
            records_in_batch: 0,
            copied_in_batch: 0,
            lost: 0,
            dropped: 0,
            unreadable: 0,
            readings: Readings::default(),
        }
    }

    pub fn add(&mut self, header: &Header, record: &[u8]) -> Result<(), Problem> {
        let kind = wire::kind_of(record).unwrap_or(0);
        let (event, time) = header.events.identify(kind, record);
        self.latest_time = self.latest_time.max(time);
        match kind {
            wire::kind::SAMPLE => {
                if self.add_sample(header, event, record).is_none() {
                    self.unreadable += 1;
                }
            }
            kind::KERNEL_SYMBOL => {
                self.kernel.borrow_mut().add_symbol(Fields(record).at(HEADER_SIZE));
            }
            kind::DEFERRED_CHAIN => self.has_deferred_stacks = true,
            _ => self.add_sideband(header, event, time, record),
        }
        self.records_in_batch += 1;
        if self.records_in_batch < RECORDS_PER_BATCH && self.copied_in_batch < COPIED_PER_BATCH {
            return Ok(());
        }
        self.end_batch()
    }

    fn end_batch(&mut self) -> Result<(), Problem> {
        self.records_in_batch = 0;
        self.copied_in_batch = 0;
        self.recorder.tidy(self.latest_time);
        self.recorder.cut(self.latest_time);
        for batch in self.batches.try_iter() {
            self.profile.apply(self.namer.name(batch));
        }
        let processes = self.recorder.footprint_of_processes();
        check_memory(self.profile.footprint() + self.readings.footprint() + processes)
    }

    /// Returns `None` if the sample is damaged, or its event is unknown.
    fn add_sample(&mut self, header: &Header, event: Option<usize>, record: &[u8]) -> Option<()> {
        let event = event?;
        let attributes = &header.events.attributes[event];
        let mut sample: Sample<'_> = attributes.layout.sample(record)?;
        if !attributes.has(field::STACK_USER) {
            // Without a copy of the stack, registers lead nowhere.
            sample.registers = None;
        }
        if !attributes.has(field::IP)
            && let (Mode::User, &[first, ..]) = (sample.mode, sample.user_chain)
        {
            sample.ip = Address(u64::from_ne_bytes(first));
        }
        if sample.mode == Mode::Kernel && !attributes.has_kernel_chains() {
            // The recorder takes a precise sample without a kernel chain to mean that the interrupt
            // came after a return to user mode.
            sample.is_precise = false;
        }
        if !group::has_counts(&attributes.layout) {
            self.recorder.add_sample(MetricId::from_index(event), &sample);
            return Some(());
        }
        let thread = attributes.is_inherited().then_some(sample.tid);
        for (id, count) in group::counts(&attributes.layout, record)? {
            let member = MetricId::from_index(header.events.index_of(id)?);
            sample.period = self.readings.rise(id, thread, count);
            if sample.period > 0 {
                self.recorder.add_sample(member, &sample);
            }
        }
        Some(())
    }

    fn add_sideband(
        &mut self,
        header: &Header,
        event: Option<usize>,
        time: Timestamp,
        record: &[u8],
    ) {
        let misc = RecordHeader::parse(record).map_or(0, |header| header.misc);
        match Sideband::parse(record) {
            Some(Sideband::Mapped(mapped)) if mapped.pid == KERNEL_PID => {
                self.kernel.borrow_mut().add_mapping(&mapped);
            }
            Some(Sideband::Mapped(mapped)) => {
                self.copied_in_batch += self.recorder.size_of_mappings(mapped.pid);
                self.recorder.add_sideband(time, &Sideband::Mapped(with_build_id(header, mapped)));
            }
            // A process that was running already inherits nothing: perf lists its mappings.
            Some(Sideband::Forked { pid, parent_pid, .. })
                if pid != parent_pid && self.is_made_up_fork(misc, time) => {}
            Some(Sideband::Lost(count)) => self.lost = self.lost.saturating_add(count),
            Some(Sideband::Dropped(_)) if misc & MISC_FILTERED != 0 => {}
            Some(Sideband::Dropped(count)) => self.dropped = self.dropped.saturating_add(count),
            Some(sideband) => self.recorder.add_sideband(time, &sideband),
            None => {
                if wire::Throttle::parse(record).is_some()
                    && let Some(event) = event
                {
                    self.recorder.note_throttling(MetricId::from_index(event));
                }
            }
        }
    }

    /// Whether perf made up a fork, for a process that ran before the recording. It flags those, or
    /// gives them no time.
    fn is_made_up_fork(&self, misc: u16, time: Timestamp) -> bool {
        let has_times = self.start_time != Timestamp::ZERO;
        misc & MISC_MADE_UP_FORK != 0 || (has_times && time == Timestamp::ZERO)
    }

    /// The profile, with notes about the file at `path`.
    pub fn finish(mut self, header: &Header, path: &str) -> Profile {
        self.recorder.losses().samples = self.lost.max(self.dropped);
        self.recorder.finish(self.latest_time);
        for batch in self.batches.try_iter() {
            self.profile.apply(self.namer.name(batch));
        }
        let mut profile = self.profile.finish();
        let has_too_many_modules = self.kernel.borrow().is_full();
        let lacks_kernel = self.kernel.borrow().name(&mut profile, header);
        // A file that was not found keeps its build id, by which it adds up with other profiles.
        for image in profile.images.rows_mut() {
            if let Naming::Unavailable(_) = image.naming {
                image.identity.build_id = header.build_id(image.path.as_bytes()).into();
            }
        }
        let samples = self.unreadable;
        let notes = [
            (header.is_full(), ImportingNote::TooManyBuildIds { path: path.into() }),
            (has_too_many_modules, ImportingNote::TooManyModules { path: path.into() }),
            (self.has_lbr_stacks, ImportingNote::LbrStacksUnread { path: path.into() }),
            (lacks_kernel, ImportingNote::RecordedKernelMissing { path: path.into() }),
            (self.has_foreign_stacks, ImportingNote::ArchitectureNotUnwound { path: path.into() }),
            (self.has_deferred_stacks, ImportingNote::DeferredStacksUnread { path: path.into() }),
            (samples > 0, ImportingNote::DamagedSamples { path: path.into(), samples }),
        ];
        let notes = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note.into()));
        profile.notes.splice(..0, notes);
        profile
    }
}

/// The mapping with the build id that the header lists for its path.
fn with_build_id<'a>(header: &Header, mapped: Mapped<'a>) -> Mapped<'a> {
    match (mapped.file, header.build_id(mapped.path)) {
        (FileKey::BuildId { length: 1.., .. }, _) => mapped,
        // A memfd is long gone, and runtimes use one for the code that their perf map names.
        (_, []) if mapped.path.starts_with(b"/memfd:") => Mapped { path: b"//anon", ..mapped },
        (_, []) => mapped,
        (_, id) => {
            let mut bytes = [0; 20];
            bytes[..id.len()].copy_from_slice(id);
            Mapped { file: FileKey::BuildId { bytes, length: id.len() as u8 }, ..mapped }
        }
    }
}
