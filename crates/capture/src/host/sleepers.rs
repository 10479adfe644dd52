//! Finds where the threads of a running process are asleep, without stopping them.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use operf_profile::{Address, Tid, Timestamp};
use operf_record::{Sleepers, SleepingStack};
use operf_sys::clocks;

use crate::LARGEST_STACK_COPY;

/// The user registers of a thread that is blocked in the kernel.
#[derive(PartialEq)]
struct Registers {
    stack_pointer: Address,
    program_counter: Address,
}

/// Reads the last two numbers of `/proc/TID/syscall`, which are missing while the thread runs.
fn registers_of(tid: Tid) -> Option<Registers> {
    let line = fs::read_to_string(format!("/proc/{tid}/syscall")).ok()?;
    let mut words = line.split_whitespace().rev();
    let mut address =
        || u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok().map(Address);
    let program_counter = address()?;
    let stack_pointer = address()?;
    (program_counter != Address(0)).then_some(Registers { stack_pointer, program_counter })
}

/// Answers the recorder's questions about sleeping threads from `/proc`.
pub struct LiveSleepers;

impl Sleepers for LiveSleepers {
    fn switches_if_asleep(&mut self, tid: Tid) -> Option<u64> {
        let status = fs::read(format!("/proc/{tid}/task/{tid}/status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let field = |name| Some(status.lines().find_map(|line| line.strip_prefix(name))?.trim());
        let count = |name| field(name)?.parse::<u64>().ok();
        let switches = count("voluntary_ctxt_switches:")? + count("nonvoluntary_ctxt_switches:")?;
        (!field("State:")?.starts_with(['R', 'Z', 'X'])).then_some(switches)
    }

    fn stack(&mut self, tid: Tid) -> Option<SleepingStack> {
        let registers = registers_of(tid)?;
        let Registers { stack_pointer, program_counter } = registers;
        let mut bytes = vec![0; LARGEST_STACK_COPY as usize];
        let memory = File::open(format!("/proc/{tid}/mem")).ok()?;
        let length = memory.read_at(&mut bytes, stack_pointer.0).ok()?;
        bytes.truncate(length);
        // If the thread ran while we read, the copy may not fit the registers.
        (registers_of(tid)? == registers).then_some(SleepingStack {
            stack_pointer,
            program_counter,
            frame_pointer: None,
            bytes,
        })
    }

    fn now(&self) -> Timestamp {
        clocks::now()
    }
}
