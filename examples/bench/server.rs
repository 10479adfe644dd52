//! How many scripted records one core takes, as from the rings of a 192-CPU server.

use std::fmt::Write;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use nix::time::{ClockId, clock_gettime};
use operf_profile::Rate;
use operf_record::{
    Architecture, Feed, Host, MappedFile, OpenedFile, Recorder, RingRole, Settings,
};
use operf_symbols::{Binary, DebugSearch, SymbolTable};
use operf_test_support::Scratch;
use operf_test_support::records::Records;
use operf_wire::order::Window;
use operf_wire::{COMMON_FIELDS, Layout, field};

use crate::measure::numbers;

const CPUS: u32 = 192;
const PROCESSES: u32 = 24;
const FUNCTIONS: usize = 2000;
const FRAMES: usize = 25;
pub const BASE: u64 = 0x5000_0000;
const DRAINS: usize = 10;

pub struct Files;

impl Host for Files {
    fn open(&mut self, mapped: &MappedFile<'_>) -> Result<OpenedFile, String> {
        Ok(OpenedFile {
            file: File::open(mapped.path.as_path()).unwrap(),
            search: DebugSearch::default(),
            root: None,
            path: None,
        })
    }
}

/// Builds a library of functions that each have a frame of six words, and one that has no caller.
pub fn build_library(scratch: &Scratch) {
    let mut source = String::new();
    for index in 0..=FUNCTIONS {
        let rules = if index == 0 {
            ".cfi_undefined rip"
        } else {
            ".cfi_def_cfa_offset 48; .cfi_offset rbx, -16; .cfi_offset rbp, -24"
        };
        writeln!(source, ".type f{index}, @function; f{index}: .cfi_startproc; {rules}; .fill 64, 1, 0x90; .cfi_endproc; .size f{index}, 64").unwrap();
    }
    scratch.write("code.s", source);
    scratch.sh("cc -shared -nostdlib code.s -o code");
}

/// The addresses of the library's functions, the one without a caller first.
pub fn functions_in(library: &Path) -> Vec<u64> {
    let table =
        SymbolTable::load(Arc::new(Binary::open(library).unwrap()), &DebugSearch::default());
    table.functions().map(|function| BASE + function.start.0).collect()
}

/// The register and stack fields of a sample in one of 20,000 stacks, which share their outer frames.
fn stack_fields(functions: &[u64], variant: usize, ip: u64) -> Vec<u64> {
    let mut registers = [0; 17];
    (registers[7], registers[8]) = (0x7000_0000, ip);
    let frames = (0..FRAMES - 1).rev().flat_map(|depth| {
        let branch = variant >> ((FRAMES - depth) * 15 / FRAMES);
        let caller = if depth == 0 { 0 } else { 1 + (branch * 31 + depth * 83) % FUNCTIONS };
        [0, 0, 0, 0, 0, functions[caller] + 20]
    });
    let size = (FRAMES as u64 - 1) * 48;
    [2].into_iter().chain(registers).chain([size]).chain(frames).chain([size]).collect()
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::CLOCK_THREAD_CPUTIME_ID).unwrap().into()
}

fn samples_a_second(scratch: &Scratch, functions: &[u64], has_stacks: bool, per_ring: u64) -> f64 {
    let (outlet, batches) = std::sync::mpsc::channel();
    let mut recorder = Recorder::new(Settings::default(), Box::new(Files), Box::new(outlet));
    let metric =
        operf_profile::Metric { has_stacks, rate: Rate::Period(1), ..crate::large::metric() };
    let event = recorder.add_metric(metric, operf_record::PerfSamples::new);
    let fields = COMMON_FIELDS | if has_stacks { field::REGS_USER | field::STACK_USER } else { 0 };
    let layout = Layout {
        fields,
        user_registers: Architecture::X86_64.sampled_registers(),
        period: 1,
        ..Layout::default()
    };
    let (mut feed, mut next, mut rings) = (Feed::default(), numbers(), Vec::new());
    for cpu in 0..CPUS {
        let mut ring = Records { id: cpu.into(), ..Records::default() };
        feed.add_event(ring.id, event, layout);
        let thread = (1 + cpu % PROCESSES, 1000 + cpu);
        for tick in 0..per_ring {
            // Low numbers come up more often, as hot code does.
            let variant = next(20_000).min(next(20_000));
            let ip = functions[1 + variant % FUNCTIONS] + 8 * (variant / FUNCTIONS % 8) as u64;
            let fields = if has_stacks { stack_fields(functions, variant, ip) } else { Vec::new() };
            ring.sample_with(10 + tick * 33_000 + next(33_000) as u64, thread, ip, &fields);
        }
        rings.push(ring);
    }
    let mut start = Records::default();
    for cpu in 0..CPUS {
        let pid = 1 + cpu % PROCESSES;
        if cpu < PROCESSES {
            start.exec(1, pid, BASE, scratch.path("code").to_str().unwrap());
        }
        start.fork(1, (pid, pid), (pid, 1000 + cpu));
    }
    let roles = Vec::from_iter((0..CPUS).map(|cpu| RingRole {
        cpu,
        holds_sideband: false,
        is_full: false,
    }));
    feed.drain(&mut [Window::new((&start.bytes, &[]), usize::MAX)], &roles, &mut recorder);
    let began = cpu_time();
    for drain in 1..=DRAINS {
        let mut windows =
            Vec::from_iter(rings.iter().map(|ring| Window::new((&ring.bytes, &[]), usize::MAX)));
        feed.drain(&mut windows, &roles, &mut recorder);
        // A drain is a fifth of a second at the default rates.
        if drain % 5 == 0 {
            recorder.cut(operf_profile::Timestamp(0));
            batches.try_iter().for_each(drop);
        }
    }
    let outcome = recorder.outcome();
    assert_eq!(
        (outcome.samples, &outcome.losses),
        (DRAINS as u64 * per_ring * u64::from(CPUS), &Default::default())
    );
    outcome.samples as f64 / (cpu_time() - began).as_secs_f64()
}

pub fn run(scratch: &Scratch) {
    if Architecture::NATIVE != Some(Architecture::X86_64) {
        return println!("the scripted stacks are those of x86-64");
    }
    build_library(scratch);
    let functions = functions_in(&scratch.path("code"));
    println!("{:9.0} flat samples a second", samples_a_second(scratch, &functions, false, 6000));
    println!(
        "{:9.0} stacks of {FRAMES} frames a second",
        samples_a_second(scratch, &functions, true, 200)
    );
}
