//! Turns the messages of the preloaded library into the samples and events that uprobes would give.

use operf_profile::{Address, MetricId};
use operf_wire::heap::{HeapEvent, Message};
use operf_wire::{Registers, Sample};

use crate::{Architecture, News, Origin, Recorder};

pub fn pass_on(message: &Message<'_>, metric: MetricId, recorder: &mut Recorder) {
    let &Message { event, pid, tid, time, size, is_waiting, registers, stack } = message;
    if let HeapEvent::Allocated(_) = event {
        let [.., program_counter] = registers;
        let mask = Architecture::NATIVE.map(Architecture::pointers_and_program_counter);
        let sample = Sample {
            pid,
            tid,
            time,
            ip: Address(u64::from_ne_bytes(*program_counter)),
            period: size,
            registers: mask.map(|mask| Registers { is_32_bit: false, mask, values: registers }),
            stack,
            is_standing_still: is_waiting,
            ..Sample::default()
        };
        recorder.add_sample(metric, &sample);
    }
    recorder.tell(&News::Heap { time, origin: Origin { pid, tid, cpu: 0 }, event });
}
