//! Ring records, through the feed, the recorder and the unwinder.
//!
//! Random words seldom point into code or the stack, so the input is a script that writes records
//! whose words mostly do. One of its steps overwrites any word of a ring.
#![no_main]

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use operf_profile::{Address, GrowingProfile, Metric, Pid, Rate, Run, Tid, Timestamp, Unit};
use operf_record::{
    Architecture, Batch, Feed, Host, KernelNames, MappedFile, Namer, News, OpenedFile, Outlet,
    PerfMapHome, PerfSamples, Recorder, RingRole, Settings, Sleepers, SleepingStack, WallClock,
};
use operf_test_support::records::Records;
use operf_wire::order::Window;
use operf_wire::{COMMON_FIELDS, Layout, field};

const CODE: u64 = 0x40_0000;
const STACK: u64 = 0x7000_0000;
const PATHS: [&str; 7] =
    ["/app", "/lib.so", "/go", "/jit-1.dump", "//anon", "[vdso]", "/absent (deleted)"];
const STACK_FIELDS: u64 = field::PERIOD | field::CALLCHAIN | field::REGS_USER | field::STACK_USER;
const REPORTED_ONE_IN: usize = 16;
const MOST_SLICES: u64 = 32;

struct Root;

impl Host for Root {
    fn open(&mut self, mapped: &MappedFile<'_>) -> Result<OpenedFile, String> {
        let path = Path::new(operf_fuzz::ROOT).join(mapped.path.as_path().file_name().ok_or("")?);
        let file = operf_symbols::open_regular(&path).map_err(|cause| cause.to_string())?;
        Ok(OpenedFile { file, search: operf_symbols::DebugSearch::new([]), root: None, path: None })
    }

    fn perf_map_home(&mut self, _pid: Pid, _parent: Option<Pid>) -> Option<Box<dyn PerfMapHome>> {
        Some(Box::new(Root))
    }
}

impl PerfMapHome for Root {
    fn open(&self) -> Result<Option<(File, Timestamp)>, String> {
        Ok(File::open(Path::new(operf_fuzz::ROOT).join("perf.map"))
            .ok()
            .map(|file| (file, Timestamp(9))))
    }
}

/// The threads with odd ids are asleep whenever they are asked about.
impl Sleepers for Root {
    fn switches_if_asleep(&mut self, tid: Tid) -> Option<u64> {
        (tid.0 % 2 == 1).then_some(tid.into())
    }

    fn stack(&mut self, tid: Tid) -> Option<SleepingStack> {
        (tid == Tid(1)).then(|| SleepingStack {
            frame_pointer: None,
            stack_pointer: Address(STACK),
            program_counter: Address(CODE + 0x1100),
            bytes: (CODE + 0x1140).to_ne_bytes().repeat(8),
        })
    }

    fn now(&self) -> Timestamp {
        Timestamp(CODE)
    }
}

/// An outlet that has room only when the script says so.
struct Stalling {
    sender: Sender<Batch>,
    has_room: Arc<AtomicBool>,
}

impl Outlet for Stalling {
    fn has_room(&self) -> bool {
        self.has_room.load(Ordering::Relaxed)
    }

    fn take(&mut self, batch: Batch) {
        self.sender.take(batch);
    }
}

fn word(script: &mut Unstructured<'_>) -> Result<u64> {
    let (kind, low) = (script.arbitrary::<u8>()?, u64::from(script.arbitrary::<u8>()?));
    Ok(match kind % 8 {
        0..3 => CODE + 0x1000 + u64::from(kind >> 6) * 256 + low,
        3 | 4 => STACK + low * 4,
        5 => low,
        6 => !low,
        _ => script.arbitrary()?,
    })
}

fn words(script: &mut Unstructured<'_>, most: u8) -> Result<Vec<u64>> {
    (0..script.int_in_range(0..=most)?).map(|_| word(script)).collect()
}

/// The words of [`STACK_FIELDS`].
fn stack_fields(script: &mut Unstructured<'_>, registers: u64) -> Result<Vec<u64>> {
    let chain =
        [vec![-128_i64 as u64], words(script, 2)?, vec![-512_i64 as u64], words(script, 6)?];
    let chain = chain.concat();
    let mut fields = [vec![word(script)?, chain.len() as u64], chain].concat();
    fields.push(script.int_in_range(1..=2)?);
    for _ in 0..registers.count_ones() {
        fields.push(word(script)?);
    }
    let stack = words(script, 48)?;
    let size = 8 * stack.len() as u64;
    Ok([fields, vec![size], stack, vec![size]].concat())
}

fn write_record(script: &mut Unstructured<'_>, ring: &mut Records, registers: u64) -> Result<()> {
    let thread = |script: &mut Unstructured<'_>| {
        script.arbitrary::<u8>().map(|ids| (u32::from(ids & 3), u32::from(ids >> 2 & 3)))
    };
    let (time, (pid, tid)) = (word(script)?, thread(script)?);
    ring.id = script.int_in_range(0..=2)?;
    match script.int_in_range(0..=11)? {
        0 => ring.exec(time, pid, CODE, script.choose(&PATHS)?),
        1 => ring.map(time, pid, word(script)? & !0x1fff, script.choose(&PATHS)?),
        2 => ring.fork(time, (pid, tid), thread(script)?),
        3 => ring.exit(time, (pid, tid)),
        4 => ring.rename(time, (pid, tid), script.choose(&PATHS)?),
        5 => ring.switch_out(time, (pid, tid), script.arbitrary()?),
        6 => ring.switch_in(time, (pid, tid)),
        7 => ring.lost(time, word(script)?),
        8 => {
            let words = ring.bytes.as_chunks_mut::<8>().0;
            if let Some(spoilt) = words.iter_mut().nth_back(script.int_in_range(0..=255)?) {
                *spoilt = word(script)?.to_ne_bytes();
            }
            ring
        }
        _ => ring.sample_with(time, (pid, tid), word(script)?, &stack_fields(script, registers)?),
    };
    Ok(())
}

fn record(mut script: Unstructured<'_>) -> Result<()> {
    // Adding up and reporting take most of an input's time, and other targets cover them.
    let is_reported = script.len() % REPORTED_ONE_IN == 1;
    let architecture =
        *script.choose(&[Architecture::X86_64, Architecture::X86, Architecture::Arm64])?;
    let [separate, trust_frame_pointers, is_attached, has_few_registers]: [bool; 4] =
        script.arbitrary()?;
    let settings = Settings {
        follows_cgroups: false,
        separate_threads: separate,
        separate_cpus: separate,
        time_slice_ms: separate.then_some(100),
        command_lines: separate,
        start_time: Timestamp(5),
        architecture: Some(architecture),
        trust_frame_pointers,
        reads_runtimes: true,
        memory_limit: *script.choose(&[512, 16 << 10, 1 << 20])?,
    };
    let user_registers = match has_few_registers {
        true => architecture.stack_pointer_and_program_counter(),
        false => architecture.sampled_registers(),
    };
    let run = Run { time_slice_ms: settings.time_slice_ms, ..Run::default() };
    let (sender, batches) = channel();
    let has_room = Arc::new(AtomicBool::new(true));
    let outlet = Stalling { sender, has_room: Arc::clone(&has_room) };
    let mut recorder = Recorder::new(settings, Box::new(Root), Box::new(outlet));
    let mut feed = Feed::default();
    let units = [Unit::CpuNanoseconds, Unit::WallNanoseconds, Unit::Count];
    for (unit, id) in units.into_iter().zip(0..) {
        let has_stacks = unit != Unit::Count;
        let metric = Metric { rate: Rate::Period(1000), has_stacks, ..Metric::new("fuzz", unit) };
        let metric = match unit {
            Unit::WallNanoseconds => {
                recorder.add_metric(metric, |id, _| WallClock::new(id, Box::new(Root)))
            }
            _ => recorder.add_metric(metric, PerfSamples::new),
        };
        let fields = COMMON_FIELDS | if has_stacks { STACK_FIELDS } else { 0 };
        let layout = Layout { fields, user_registers, period: 1000, ..Layout::default() };
        feed.add_event(id, metric, layout);
    }
    if is_attached {
        feed.keep_only_family_of(&[Pid(1)]);
        feed.expect_overlap();
        recorder.introduce(Pid(1));
        recorder.tell(&News::Attached { time: Timestamp(5), pid: Pid(1) });
    }
    while !script.is_empty() {
        let mut rings: [Records; 2] = Default::default();
        for _ in 0..script.int_in_range(1..=16)? {
            write_record(&mut script, &mut rings[0], user_registers)?;
            rings.rotate_left(script.int_in_range(0..=1)?);
        }
        let (wrap, is_full) = (8 * script.int_in_range(1..=255)?, script.ratio(1, 16)?);
        let mut windows = rings.each_ref().map(|Records { bytes, .. }| {
            Window::new(bytes.split_at(bytes.len().min(wrap)), usize::MAX)
        });
        let roles = [0, 1].map(|cpu| RingRole { cpu, holds_sideband: cpu == 1, is_full });
        has_room.store(script.ratio(2, 3)?, Ordering::Relaxed);
        feed.drain(&mut windows, &roles, &mut recorder);
        let now = Timestamp(word(&mut script)?);
        recorder.tidy(now);
        recorder.cut(now);
    }
    recorder.finish(Timestamp(STACK));
    let mut namer = Namer::new(KernelNames::none());
    let updates = Vec::from_iter(batches.try_iter().map(|batch| namer.name(batch)));
    // The fuzzer soon finds sleeps that span thousands of slices, each a row of the report.
    let observations = updates.iter().flat_map(|update| &update.window.observations);
    let is_brief = observations.filter_map(|it| it.slices).all(|it| it.count <= MOST_SLICES);
    if is_reported && is_brief {
        let mut profile = GrowingProfile::new(run, usize::MAX);
        for update in updates {
            profile.apply(update);
        }
        operf_fuzz::report(profile.finish());
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| record(Unstructured::new(input)).unwrap_or(()));
