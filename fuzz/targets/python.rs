//! A Python's memory as it is read from outside, and the records of the kernel's walk.
//!
//! The first part of the input is the memory, which repeats through the whole address space, so that
//! every pointer leads somewhere. Each further part is a record of the kernel's, or a copied stack.
#![no_main]

use std::path::Path;
use std::sync::mpsc::channel;

use operf_profile::{Address, GrowingProfile, Metric, Pid, Run, Tid, Timestamp, Unit};
use operf_record::{
    Architecture, Host, KernelNames, MappedFile, Namer, OpenedFile, PerfSamples, Recorder, Settings,
};
use operf_test_support::records::Records;
use operf_wire::walked::{Parts, Piece};
use operf_wire::{Registers, Sample, Sideband};

const CODE: u64 = 0x40_0000;
/// `fuzz/seed` builds libraries that have CPython's symbols, with the evaluator here.
const EVALUATOR: u64 = CODE + 0x1000;
const STACK: u64 = 0x100;

struct Target(Vec<u8>);

impl Host for Target {
    fn open(&mut self, mapped: &MappedFile<'_>) -> Result<OpenedFile, String> {
        let path = Path::new(operf_fuzz::ROOT).join(mapped.path.as_path().file_name().ok_or("")?);
        let file = operf_symbols::open_regular(&path).map_err(|cause| cause.to_string())?;
        Ok(OpenedFile { file, search: operf_symbols::DebugSearch::new([]), root: None, path: None })
    }

    fn read_memory(&mut self, _: Tid, address: Address, buffer: &mut [u8]) -> bool {
        let start = address.0 as usize % self.0.len();
        let bytes = self.0[start..].iter().chain(self.0.iter().cycle());
        buffer.iter_mut().zip(bytes).for_each(|(place, byte)| *place = *byte);
        address.0 >> 62 == 0
    }

    fn now(&self) -> Timestamp {
        Timestamp(0)
    }

    fn runs_elsewhere(&mut self, tid: Tid) -> bool {
        tid == Tid(1)
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = operf_fuzz::parts(input);
    let Some([version, memory @ ..]) = parts.next().filter(|part| part.len() > 1) else { return };
    let architecture = Architecture::X86_64;
    let settings =
        Settings { reads_runtimes: true, architecture: Some(architecture), ..Settings::default() };
    let (sender, batches) = channel();
    let mut recorder = Recorder::new(settings, Box::new(Target(memory.into())), Box::new(sender));
    let metric = Metric { has_stacks: true, ..Metric::new("fuzz", Unit::Count) };
    let metric = recorder.add_metric(metric, PerfSamples::new);
    let mut mapping = Records::default();
    mapping.map(0, 1, CODE, &format!("/libpython3.{}.so", 9 + version % 4));
    recorder.add_sideband(Timestamp(0), &Sideband::parse(&mapping.bytes).unwrap());

    let mut walks = Parts::default();
    let values = [STACK, EVALUATOR].map(u64::to_ne_bytes);
    let mask = architecture.stack_pointer_and_program_counter();
    let registers = Some(Registers { is_32_bit: false, mask, values: &values });
    for (part, time) in parts.take(12).zip(1..) {
        let (tid, time) = (Tid(1 + part.len() as u32 % 2), Timestamp(time));
        let ip = Address(EVALUATOR);
        let sample =
            Sample { pid: Pid(1), tid, time, ip, period: 1, registers, ..Sample::default() };
        match walks.add(part) {
            Some(Piece::Sample(walked)) => {
                let sample = Sample { stack: walked.copy, walked: Some(&walked), ..sample };
                recorder.add_sample(metric, &sample);
            }
            Some(_) => {}
            None => recorder.add_sample(metric, &Sample { stack: part, ..sample }),
        }
    }
    recorder.finish(Timestamp(100));
    let mut namer = Namer::new(KernelNames::none());
    let mut profile = GrowingProfile::new(Run::default(), usize::MAX);
    batches.try_iter().for_each(|batch| profile.apply(namer.name(batch)));
    operf_fuzz::report(profile.finish());
});
