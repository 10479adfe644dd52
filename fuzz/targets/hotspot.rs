//! A JVM's memory, and samples in its code. `fuzz/jvm.s` is the first input.
//!
//! The first part of the input is the memory, which repeats every 64 KiB, so that most pointers lead
//! somewhere. Each further part is a sample: its frame pointer and program counter, then its stack.
#![no_main]

use std::path::Path;
use std::sync::mpsc::channel;

use operf_profile::{Address, GrowingProfile, Metric, Pid, Run, Tid, Timestamp, Unit};
use operf_record::{
    Architecture, Host, KernelNames, MappedFile, Namer, OpenedFile, PerfSamples, Recorder, Settings,
};
use operf_test_support::records::Records;
use operf_wire::{Registers, Sample, Sideband};

const LIBRARY: u64 = 0x40_0000;
const CODE_CACHE: u64 = 0x100_0000;
const STACK: u64 = 0x1_0000_0000;
const PERIOD: usize = 1 << 16;

struct Target(Vec<u8>);

impl Host for Target {
    fn open(&mut self, _: &MappedFile<'_>) -> Result<OpenedFile, String> {
        let path = Path::new(operf_fuzz::ROOT).join("libjvm.so");
        let file = operf_symbols::open_regular(&path).map_err(|cause| cause.to_string())?;
        Ok(OpenedFile { file, search: operf_symbols::DebugSearch::new([]), root: None, path: None })
    }

    fn read_memory(&mut self, _: Tid, address: Address, buffer: &mut [u8]) -> bool {
        let bytes = self.0[address.0 as usize % PERIOD..].iter().chain(self.0.iter().cycle());
        buffer.iter_mut().zip(bytes).for_each(|(place, byte)| *place = *byte);
        address.0 >> 62 == 0
    }

    /// With this, each sample has all that is remembered looked at again.
    fn now(&self) -> Timestamp {
        Timestamp(0)
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = operf_fuzz::parts(input);
    let mut memory = parts.next().unwrap_or_default().to_vec();
    memory.resize(PERIOD, 0);
    let architecture = Architecture::X86_64;
    let settings =
        Settings { reads_runtimes: true, architecture: Some(architecture), ..Settings::default() };
    let (sender, batches) = channel();
    let mut recorder = Recorder::new(settings, Box::new(Target(memory)), Box::new(sender));
    let metrics = [true, false].map(|has_stacks| {
        let metric = Metric { has_stacks, ..Metric::new(&has_stacks.to_string(), Unit::Count) };
        recorder.add_metric(metric, PerfSamples::new)
    });
    for (start, path) in [(LIBRARY, "/libjvm.so"), (CODE_CACHE, "//anon")] {
        let mut mapping = Records::default();
        mapping.map(0, 1, start, path);
        recorder.add_sideband(Timestamp(0), &Sideband::parse(&mapping.bytes).unwrap());
    }

    for (part, time) in parts.take(12).zip(1..) {
        let Some((head, stack)) = part.split_first_chunk::<16>() else { continue };
        let [frame_pointer, counter] = *head.as_chunks().0 else { continue };
        // All the other registers have the first word of the stack.
        let mut values = [stack.first_chunk().copied().unwrap_or_default(); 17];
        values[6..9].copy_from_slice(&[frame_pointer, STACK.to_ne_bytes(), counter]);
        let mask = architecture.sampled_registers();
        let sample = Sample {
            pid: Pid(1),
            tid: Tid(1),
            time: Timestamp(time),
            ip: Address(u64::from_ne_bytes(counter)),
            period: 1,
            registers: Some(Registers { is_32_bit: false, mask, values: &values }),
            stack,
            ..Sample::default()
        };
        metrics.iter().for_each(|&metric| recorder.add_sample(metric, &sample));
    }
    recorder.finish(Timestamp(100));
    let mut namer = Namer::new(KernelNames::none());
    let mut profile = GrowingProfile::new(Run::default(), usize::MAX);
    batches.try_iter().for_each(|batch| profile.apply(namer.name(batch)));
    operf_fuzz::report(profile.finish());
});
