//! Plans and opens the events of a profile of locks.
//!
//! With BPF, the planned event counts context switches and starts the programs of `bpf/locks.h`.
//! Without BPF, the two tracepoints of the futex call take its place, and every call copies a stack.

use std::io;
use std::rc::Rc;

use nix::errno::Errno;
use operf_events::{Catalog, Event};
use operf_kernel::{Abilities, Scope};
use operf_profile::{Address, Metric, Rate, Tid, Unit};
use operf_record::{Futexes, Locks, Origin, Recorder, SnapshotMapping};
use operf_sys::{Attributes, PerfEvent, Sampling};
use operf_walker::LockHooks;
use operf_wire::futex::Call;
use operf_wire::{COMMON_FIELDS, Layout, field};

use crate::host::{LiveSleepers, mapping_at};
use crate::plan::{LockPlan, PlannedEvent, Stream};
use crate::{CaptureError, Plan};

/// Each futex call takes this much of a ring, however little of it the stack fills.
const DEFAULT_STACK_COPY: u32 = 16 << 10;

impl Plan {
    /// Adds the events `LOCK_WAIT` and `LOCK_HELD`. The plan must have stacks.
    pub fn with_locks(mut self, catalog: &Catalog) -> Result<Self, CaptureError> {
        if let Some(refusal) = Abilities::get().kernel_mode_refusal() {
            return Err(CaptureError::LocksRefused(refusal));
        }
        let mut event = catalog.switch_event();
        event.name = Metric::LOCK_WAIT.into();
        event.description =
            "Time that threads were blocked on locks; a sample is a microsecond".into();
        let tracepoints = operf_events::system_call_tracepoints("futex");
        self.locks = Some(LockPlan { event: self.events.len(), tracepoints });
        self.events.push(PlannedEvent { event, rate: Rate::Period(1), is_wall_clock: false });
        Ok(self)
    }

    /// Whether the event with this index is `LOCK_WAIT`.
    pub(crate) fn is_of_locks(&self, event: usize) -> bool {
        self.locks.as_ref().is_some_and(|locks| locks.event == event)
    }

    /// Opens the futex tracepoints in place of a stream's event. Returns `None` for any other stream
    /// than that of locks.
    pub(crate) fn open_futex_calls(
        &self,
        stream: Stream,
        scope: &Scope<'_>,
        cpu: u32,
    ) -> Option<Result<[(PerfEvent, Layout); 2], Errno>> {
        let locks = self.locks.as_ref().filter(|locks| locks.event == stream.event)?;
        let [start, end] = locks.tracepoints.as_ref().ok()?;
        let copy_size = match self.stacks?.copy_size {
            Some(_) => self.stack_copy,
            None => self.stack_copy.min(DEFAULT_STACK_COPY),
        };
        let open = |event: &Event, layout: Layout, copy_size| {
            let layout = Layout { fields: layout.fields | field::RAW, ..layout };
            let has_copy = layout.fields & field::STACK_USER != 0;
            let attributes = Attributes {
                disabled: true,
                exclude_kernel: true,
                sampling: Some(Sampling::Period(1)),
                sample_type: layout.fields,
                sample_regs_user: layout.user_registers,
                sample_stack_user: if has_copy { copy_size } else { 0 },
                ..event.attributes(&event.encodings[0])
            };
            Ok::<_, Errno>((scope.open(&attributes, Some(cpu))?, layout))
        };
        // The two layouts differ in period, so the feed does not take an end for a start's duplicate.
        let bare = Layout { fields: COMMON_FIELDS, ..Layout::default() };
        // A start whose end was not yet reported would seem to last, so ends are switched on first.
        let open_both = || {
            let on_end = open(end, bare, 0)?;
            let on_start = open(start, self.layout(stream), copy_size)?;
            Ok([on_end, on_start])
        };
        Some(open_both())
    }
}

/// Adds the metrics `LOCK_WAIT` and `LOCK_HELD`. The second has no event, and an event's index is its
/// metric's id, so locks must come last in the plan.
pub(crate) fn add_metrics(recorder: &mut Recorder, planned: Metric, hooks: Option<Rc<LockHooks>>) {
    let waited =
        Metric { unit: Unit::WallNanoseconds, rate: Rate::Frequency(0), kernel: false, ..planned };
    let held = Metric {
        name: Metric::LOCK_HELD.into(),
        description:
            "Time that others were blocked, by the lock's holder; a sample is a microsecond".into(),
        ..waited.clone()
    };
    recorder.add_metrics([waited, held], |both| {
        Locks::new(both, Box::new(LiveFutexes(hooks)), Box::new(LiveSleepers))
    });
}

/// Answers the recorder's questions about futexes from `/proc`, and from the BPF hooks if any.
struct LiveFutexes(Option<Rc<LockHooks>>);

impl Futexes for LiveFutexes {
    fn call_of(&mut self, tid: Tid) -> io::Result<Option<Call>> {
        let line = std::fs::read_to_string(format!("/proc/{tid}/syscall"))?;
        Ok(futex_call_in(&line))
    }

    fn watch(&mut self, Origin { pid, tid, .. }: Origin, call: &Call) {
        if let Some(hooks) = &self.0 {
            hooks.watch(pid, tid, call.word, call.is_private);
        }
    }

    fn mapping_at(&mut self, tid: Tid, address: Address) -> Option<SnapshotMapping> {
        mapping_at(tid, address)
    }
}

/// Parses a line of `/proc/TID/syscall`, which has the number of a call and then its arguments.
fn futex_call_in(line: &str) -> Option<Call> {
    let mut words = line.split_whitespace();
    if words.next()?.parse() != Ok(nix::libc::SYS_futex) {
        return None;
    }
    let mut argument = || u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok();
    Some(Call::new([argument()?, argument()?, argument()?]))
}
