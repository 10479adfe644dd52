//! Finds where a thread is asleep when no record says so.

use operf_profile::{Address, Tid, Timestamp};
use operf_wire::{Registers, Sample};

use crate::{Architecture, Context, Origin, Stack};

/// What a live system can tell of a thread without stopping it.
pub trait Sleepers {
    /// How often the thread has left a CPU in its life; `None` unless it is asleep now.
    fn switches_if_asleep(&mut self, tid: Tid) -> Option<u64>;

    /// The stack of a thread that stayed where it was while that was read.
    fn stack(&mut self, tid: Tid) -> Option<SleepingStack>;

    /// The time now.
    fn now(&self) -> Timestamp;
}

/// As much of a sample as can be had of a sleeping thread.
pub struct SleepingStack {
    /// Where `bytes` begin.
    pub stack_pointer: Address,
    /// Where the thread will go on.
    pub program_counter: Address,
    /// The frame pointer, if a BPF hook saved it. `/proc` does not give it.
    pub frame_pointer: Option<Address>,
    /// A copy of the stack.
    pub bytes: Vec<u8>,
}

impl SleepingStack {
    /// Unwinds the copy into `stack`, as a sample taken at `time`.
    pub(super) fn unwind(
        &self,
        context: &mut Context,
        origin: Origin,
        time: Timestamp,
        stack: &mut Stack,
    ) {
        let values =
            [self.frame_pointer.unwrap_or_default(), self.stack_pointer, self.program_counter];
        let values = values.map(|value| value.0.to_ne_bytes());
        let registers = Architecture::NATIVE.map(|architecture| {
            let (mask, values) = match self.frame_pointer {
                Some(_) => (architecture.pointers_and_program_counter(), &values[..]),
                None => (architecture.stack_pointer_and_program_counter(), &values[1..]),
            };
            Registers { is_32_bit: self.stack_pointer.0 < 1 << 32, mask, values }
        });
        let sample = Sample {
            pid: origin.pid,
            tid: origin.tid,
            time,
            ip: self.program_counter,
            registers,
            stack: &self.bytes,
            is_standing_still: true,
            ..Sample::default()
        };
        context.take_sample(&sample, true, stack);
    }
}
