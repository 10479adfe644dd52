//! How the time of futex waits is charged to waiters and to holders.
//!
//! The waits use priority inheritance. Such a futex is known to be a lock, so the stacks need no
//! function names that would show it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use operf_profile::{
    Address, FileOffset, Id, LabelValue, LockNote, Metric, Note, Pid, Profile, Tid, Timestamp, Unit,
};
use operf_record::{Futexes, Locks, News, Origin, Sleepers, SleepingStack, SnapshotMapping};
use operf_test_support::records::Records;
use operf_wire::futex::Call;
use operf_wire::{Access, COMMON_FIELDS, FileKey, Layout, field};

use crate::stage::*;

const BASE: u64 = 0x40_0000;
const MS: u64 = 1_000_000;
const LOCK: u64 = 0x9000;
const OTHER_LOCK: u64 = 0xa000;
/// Processes map one shared page at this address, or some pages above it.
const SHARED: u64 = 0x100_0000;
/// This thread has ended by the time that its mappings are read.
const GONE: u32 = 4;

// `FUTEX_PRIVATE_FLAG`, `FUTEX_LOCK_PI`, `FUTEX_UNLOCK_PI`, `-ETIMEDOUT` and `-EAGAIN`.
const PRIVATE: u64 = 128;
const WAIT: u64 = 6;
const WAKE: u64 = 7;
const TIMED_OUT: i64 = -110;
const TRY_AGAIN: i64 = -11;

/// A system that knows only the futex call in which each thread is asleep.
#[derive(Clone, Default)]
struct System(Rc<RefCell<BTreeMap<u32, Call>>>);

impl Futexes for System {
    fn call_of(&mut self, tid: Tid) -> io::Result<Option<Call>> {
        Ok(self.0.borrow().get(&tid.0).copied())
    }

    fn watch(&mut self, _: Origin, _: &Call) {}

    fn mapping_at(&mut self, tid: Tid, address: Address) -> Option<SnapshotMapping> {
        (tid.0 != GONE).then(|| SnapshotMapping {
            addresses: address..address.plus(4096),
            offset: FileOffset(0),
            file: FileKey::Inode { device: (0, 1), inode: 2 },
            access: Access { is_writable: true, is_shared: true },
            is_executable: false,
            path: "/dev/zero".into(),
        })
    }
}

impl Sleepers for System {
    fn switches_if_asleep(&mut self, _: Tid) -> Option<u64> {
        None
    }

    fn stack(&mut self, tid: Tid) -> Option<SleepingStack> {
        Some(SleepingStack {
            stack_pointer: Address(1 << 40),
            program_counter: Address(BASE + u64::from(tid.0)),
            frame_pointer: None,
            bytes: Vec::new(),
        })
    }

    fn now(&self) -> Timestamp {
        Timestamp(0)
    }
}

/// Scripts process 7, with the threads 1 to 4, and process 8. Times are in milliseconds. A thread's
/// stack is one frame, whose offset in the program is the thread's id.
struct Script {
    stage: Stage,
    system: System,
    ring: Records,
}

impl Script {
    fn new() -> Self {
        let mut stage = Stage::plain();
        let system = System::default();
        let metrics = [Metric::LOCK_WAIT, Metric::LOCK_HELD];
        let metrics = metrics.map(|name| Metric::new(name, Unit::WallNanoseconds));
        let source = |ids| Locks::new(ids, Box::new(system.clone()), Box::new(system.clone()));
        let metric = stage.recorder.add_metrics(metrics, source);
        let fields = COMMON_FIELDS | field::CALLCHAIN | field::RAW;
        stage.feed.add_event(OWN, metric, Layout { fields, ..Layout::default() });
        let mut ring = ring(OWN);
        ring.exec(0, 7, BASE, "/app").exec(0, 8, BASE, "/app");
        for tid in 1..=4 {
            ring.fork(0, (7, 7), (7, tid));
        }
        Self { stage, system, ring }
    }

    /// Adds a record of a tracepoint, which has these fields of its own.
    fn tracepoint(&mut self, time: u64, tid: u32, fields: &[u64]) -> &mut Self {
        let mut raw = (8 * fields.len() as u32 + 20).to_ne_bytes().to_vec();
        raw.extend([0; 16].into_iter().chain(fields.iter().flat_map(|it| it.to_ne_bytes())));
        raw.extend([0; 4]);
        let raw = raw.as_chunks().0.iter().map(|word| u64::from_ne_bytes(*word));
        let place = BASE + u64::from(tid);
        let words = Vec::from_iter(chain(&[place]).into_iter().chain(raw));
        self.ring.sample_with(time * MS, (tid.max(7), tid), place, &words);
        self
    }

    fn wait(&mut self, time: u64, tid: u32, lock: u64) -> &mut Self {
        self.tracepoint(time, tid, &[lock, WAIT | PRIVATE, 0, 0, 0, 0])
    }

    fn release(&mut self, time: u64, tid: u32, lock: u64) -> &mut Self {
        self.tracepoint(time, tid, &[lock, WAKE | PRIVATE, 0, 0, 0, 0]).end(time, tid, 0)
    }

    fn end(&mut self, time: u64, tid: u32, result: i64) -> &mut Self {
        self.tracepoint(time, tid, &[result as u64])
    }

    fn drain(&mut self) -> &mut Stage {
        self.stage.drain(&[&std::mem::replace(&mut self.ring, ring(OWN))])
    }

    fn put_to_sleep(&self, tid: u32) {
        self.system.0.borrow_mut().insert(tid, Call::new([LOCK, WAIT | PRIVATE, 0]));
    }

    fn finish_at(mut self, time: u64) -> Profile {
        self.drain();
        self.stage.finish_at(time * MS)
    }
}

/// The milliseconds of a metric by lock and innermost frame.
fn times(profile: &Profile, metric: &str) -> Vec<String> {
    let mut sums = BTreeMap::<String, u64>::new();
    for it in profile.observations.iter().filter(|it| profile.metrics[it.metric].name == metric) {
        let LabelValue::Text(lock) = &profile.label_sets[it.labels].others[0].value else {
            panic!("a lock has a name");
        };
        let place = profile.locations[profile.frames(it.stack).next().unwrap()];
        let who = match place.offset.0 {
            0 => profile.images[place.image].path.to_string(),
            tid => format!("thread {tid}"),
        };
        *sums.entry(format!("{lock} {who}")).or_default() += it.tally.weight;
    }
    sums.into_iter().map(|(key, nanoseconds)| format!("{key}: {}", nanoseconds / MS)).collect()
}

#[track_caller]
fn assert_times(profile: &Profile, waited: &[&str], held: &[&str]) {
    assert_eq!(times(profile, Metric::LOCK_WAIT), waited);
    assert_eq!(times(profile, Metric::LOCK_HELD), held);
}

fn has_note(profile: &Profile, note: LockNote) -> bool {
    profile.runs[0].outcome.notes.contains(&Note::from(note))
}

#[test]
fn a_release_is_charged_with_what_all_waiters_have_waited_since_the_one_before() {
    let mut script = Script::new();
    script.wait(10, 2, LOCK).wait(20, 3, LOCK).wait(25, 4, OTHER_LOCK);
    script.release(50, 1, LOCK).end(52, 2, 0).release(60, 2, LOCK).end(63, 3, 0);
    script.release(70, 3, OTHER_LOCK).end(70, 4, 0).release(80, 1, LOCK);
    assert_times(
        &script.finish_at(100),
        &["0x9000 thread 2: 42", "0x9000 thread 3: 43", "0xa000 thread 4: 45"],
        &["0x9000 thread 1: 72", "0x9000 thread 2: 13", "0xa000 thread 3: 45"],
    );
}

#[test]
fn a_wait_that_timed_out_goes_to_the_release_after_it() {
    let mut script = Script::new();
    script.wait(10, 2, LOCK).end(40, 2, TIMED_OUT).wait(50, 3, LOCK).end(55, 3, TRY_AGAIN);
    script.drain().recorder.tidy(Timestamp(2000 * MS));
    script.release(3000, 1, LOCK);
    assert_times(&script.finish_at(4000), &["0x9000 thread 2: 30"], &["0x9000 thread 1: 30"]);
}

#[test]
fn a_deadlock_is_counted_to_the_end_and_has_no_holder() {
    let mut script = Script::new();
    script.wait(0, 2, LOCK).put_to_sleep(2);
    script.drain().recorder.tidy(Timestamp(2000 * MS));
    let profile = script.finish_at(3000);
    assert_times(&profile, &["0x9000 thread 2: 3000"], &["0x9000 [no release seen]: 3000"]);
    assert!(has_note(&profile, LockNote::LockReleasesUnseen { milliseconds: 3000 }));
}

#[test]
fn a_wait_from_before_the_attach_counts_from_then() {
    let mut script = Script::new();
    script.put_to_sleep(2);
    script.drain().recorder.tell(&News::Attached { time: Timestamp(100 * MS), pid: Pid(7) });
    script.release(130, 1, LOCK).end(130, 2, 0);
    assert_times(&script.finish_at(200), &["0x9000 thread 2: 30"], &["0x9000 thread 1: 30"]);
}

#[test]
fn processes_share_a_lock_at_different_addresses_and_no_private_one() {
    let mut script = Script::new();
    script.tracepoint(10, 2, &[SHARED + 0x7000, WAIT, 0]).wait(10, 3, LOCK);
    script.tracepoint(30, 8, &[SHARED + 0x8000, WAKE, 0]).end(30, 2, 0).release(35, 8, LOCK);
    script.release(50, 1, LOCK).end(50, 3, 0);
    assert_times(
        &script.finish_at(100),
        &["0x1007000 thread 2: 20", "0x9000 thread 3: 40"],
        &["0x1007000 thread 8: 20", "0x9000 thread 1: 40"],
    );
}

#[test]
fn a_waiter_that_has_ended_shares_the_lock_at_the_same_address() {
    let mut script = Script::new();
    script.tracepoint(10, GONE, &[SHARED, WAIT, 0]);
    script.tracepoint(30, 8, &[SHARED, WAKE, 0]).end(30, GONE, 0);
    assert_times(&script.finish_at(100), &["0x1000000 thread 4: 20"], &["0x1000000 thread 8: 20"]);
}

#[test]
fn no_wait_counts_across_lost_records() {
    let mut script = Script::new();
    script.wait(10, 2, LOCK).wait(10, 3, LOCK).put_to_sleep(3);
    script.drain().recorder.tell(&News::RingOverflowed { time: Timestamp(20 * MS), cpu: 0 });
    // The end of this one may be among the lost.
    script.wait(30, 4, LOCK);
    let recorder = &mut script.drain().recorder;
    recorder.tell(&News::Drained { time: Timestamp(50 * MS) });
    recorder.tidy(Timestamp(60 * MS));
    script.release(100, 1, LOCK).end(100, 3, 0);
    let profile = script.finish_at(200);
    assert_times(
        &profile,
        &["0x9000 thread 2: 10", "0x9000 thread 3: 50"],
        &["0x9000 [no release seen]: 20", "0x9000 thread 1: 40"],
    );
    assert!(has_note(&profile, LockNote::LockRecordsLost));
}

#[test]
fn a_wait_in_code_without_names_is_counted_apart() {
    let mut script = Script::new();
    script.tracepoint(10, 2, &[LOCK, PRIVATE, 2]).release(30, 1, LOCK).end(30, 2, 0);
    let profile = script.finish_at(100);
    assert_times(&profile, &[], &[]);
    let image = "[unknown]".into();
    assert!(has_note(&profile, LockNote::LockWaitsUnnamed { image, milliseconds: 20 }));
    assert!(has_note(&profile, LockNote::NoLockContention));
}

#[test]
fn both_metrics_have_the_same_total_whatever_happens() {
    for seed in 0..50 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut script = Script::new();
        for time in (0..300).map(|step| 20 * step) {
            let tid = random.u32(1..=4);
            let lock = [LOCK, OTHER_LOCK][random.usize(..2)];
            match random.u8(..20) {
                0 => script.drain().recorder.tidy(Timestamp(time * MS)),
                1 => _ = script.ring.lost(time * MS, 1),
                2..8 => _ = script.wait(time, tid, lock),
                8..14 => _ = script.release(time, tid, lock),
                _ => _ = script.end(time, tid, [0, 0, TIMED_OUT, TRY_AGAIN][random.usize(..4)]),
            }
        }
        let mut totals = BTreeMap::<usize, u64>::new();
        for it in script.finish_at(7000).observations {
            *totals.entry(it.metric.index()).or_default() += it.tally.weight;
        }
        let totals = Vec::from_iter(totals.into_values());
        assert!(matches!(totals[..], [waited, held] if waited == held), "{seed}: {totals:?}");
    }
}
