//! The recorder keeps to its memory limit and allocates little, even when records are damaged.

use std::sync::atomic::Ordering;

use operf_profile::{Note, RecordingNote, Unit};
use operf_record::{RingRole, Settings};
use operf_test_support::records::Records;
use operf_wire::order::Window;

use crate::stage::*;

const BASE: u64 = 0x40_0000;
const MAIN: (u32, u32) = (7, 7);

fn samples(count: u64) -> Records {
    let mut ring = ring(FLAT);
    for time in 0..count {
        let ip = BASE + time % 50;
        ring.id = FLAT;
        ring.sample(time, MAIN, ip);
        ring.id = CHAINS;
        ring.sample_with(time, MAIN, ip, &chain(&[ip, BASE + 100, BASE + 200]));
    }
    ring
}

#[test]
fn samples_that_were_seen_before_allocate_nothing() {
    let mut stage = Stage::plain();
    stage.drain(&[ring(FLAT).exec(0, 7, BASE, "/app"), &samples(100)]);
    let allocations = [100, 10_000].map(|count| {
        let ring = samples(count);
        let mut windows = [Window::new((&ring.bytes, &[]), usize::MAX)];
        allocation_counter::measure(|| stage.drain_windows(&mut windows)).count_total
    });
    assert_eq!(allocations[0], allocations[1]);
}

#[test]
fn while_saving_lags_stacks_past_the_memory_limit_are_pruned_and_totals_stay_exact() {
    let mut ring = ring(CHAINS);
    ring.exec(0, 7, BASE, "/app");
    for n in 0..5000 {
        let ip = BASE + n % 2;
        ring.sample_with(
            n,
            MAIN,
            ip,
            &chain(&[ip, BASE + 100 + n % 71, BASE + 200 + n % 73, BASE + 300]),
        );
    }
    let mut stage =
        Stage::new(Settings { memory_limit: 64 << 10, ..Settings::default() }, Unit::Count);
    stage.has_room.store(false, Ordering::Relaxed);
    stage.drain(&[&ring]);
    let profile = stage.finish();
    assert!(profile.stacks.len() < 1010, "{}", profile.stacks.len());
    let rows = tallies(&profile);
    let ending_in = |end| {
        rows.iter()
            .filter(|(stack, _)| stack.ends_with(end))
            .map(|(_, tally)| tally.count)
            .sum::<u64>()
    };
    assert_eq!((ending_in("/app+0"), ending_in("/app+1")), (2500, 2500));
    assert!(ending_in("[pruned];/app+0") > 2000);
    assert!(profile.runs[0].outcome.notes[0].to_string().contains("--memory-limit"));
}

/// Each of 100 threads has a sample at each of 100 addresses.
fn samples_of_a_pool() -> Records {
    let mut ring = ring(CHAINS);
    for (tid, ip) in (100..200).flat_map(|tid| (BASE..BASE + 100).map(move |ip| (tid, ip))) {
        ring.sample_with(1, (7, tid), ip, &chain(&[ip]));
    }
    ring
}

fn stage_of_a_pool(memory_limit: usize) -> Stage {
    let settings = Settings { memory_limit, separate_threads: true, ..Settings::default() };
    let mut stage = Stage::new(settings, Unit::Count);
    stage.drain(&[ring(CHAINS).exec(0, 7, BASE, "/app")]);
    stage
}

#[test]
fn while_saving_lags_known_threads_and_stacks_do_not_multiply_and_one_note_counts_all() {
    let mut stage = stage_of_a_pool(256 << 10);
    let mut one_sample_each = ring(CHAINS);
    for tid in 100..200 {
        one_sample_each.sample_with(1, (7, tid), BASE, &chain(&[BASE]));
    }
    for _ in 0..3 {
        stage.has_room.store(false, Ordering::Relaxed);
        stage.drain(&[&one_sample_each]).drain(&[&samples_of_a_pool()]);
        stage.has_room.store(true, Ordering::Relaxed);
        stage.cut();
    }
    let largest_window = stage.updates.iter().map(|it| it.window.observations.len()).max();
    assert!(largest_window < Some(1000), "{largest_window:?}");
    let profile = stage.finish();
    let without_thread =
        profile.observations.iter().filter(|row| profile.label_sets[row.labels].tid.is_none());
    let samples = without_thread.map(|row| row.tally.count).sum();
    let note = Note::from(RecordingNote::LabelsDropped { samples });
    assert_eq!(profile.runs[0].outcome.notes, [note]);
}

#[test]
fn a_segment_ends_before_its_threads_and_stacks_multiply_past_what_a_reader_takes() {
    // The tables take a tenth of this, and a reader's 10,000 counts would take most of it.
    let mut stage = stage_of_a_pool(1 << 20);
    stage.drain(&[&samples_of_a_pool()]);
    assert!(stage.updates.iter().any(|update| update.ends_segment));
}

#[test]
fn a_storm_of_processes_leaves_nothing_behind() {
    let mut stage = Stage::plain();
    stage.drain(&[ring(FLAT).exec(0, 2, BASE, "/make")]);
    let mut storm = |round: u32| {
        let mut ring = ring(FLAT);
        for pid in 1000 * round..1000 * (round + 1) {
            ring.fork(1, (2, 2), (pid, pid))
                .exec(1, pid, BASE, "/cc")
                .sample(1, (pid, pid), BASE)
                .exit(1, (pid, pid));
        }
        let measured = allocation_counter::measure(|| {
            stage.drain_windows(&mut [Window::new((&ring.bytes, &[]), usize::MAX)]);
            stage.recorder.tidy(operf_profile::Timestamp::NEVER);
            stage.cut();
            stage.updates.clear();
        });
        measured.bytes_current
    };
    // The first storms fill tables that have bounds.
    let first: i64 = (1..8).map(&mut storm).sum();
    let later: i64 = (8..38).map(storm).sum();
    assert!(later <= first / 2, "{first} bytes stayed after 7 storms, and {later} after 30 more");
}

#[test]
fn damaged_records_cause_no_panic_and_are_all_released() {
    let mut sound = samples(3);
    sound
        .exec(5, 7, BASE, "//anon")
        .fork(6, MAIN, (8, 8))
        .sample(7, (8, 8), BASE)
        .exit(8, MAIN)
        .lost(9, u64::MAX);
    for (index, value) in (0..sound.bytes.len()).flat_map(|index| [(index, 0), (index, 0xff)]) {
        let mut bytes = sound.bytes.clone();
        bytes[index] = value;
        let mut stage = Stage::plain();
        let mut windows = [Window::new((&bytes, &[]), usize::MAX)];
        stage.drain_windows(&mut windows);
        assert_eq!(windows[0].consumed(), bytes.len());
        stage.finish();
    }
}

#[test]
fn counts_of_losses_never_wrap() {
    const UNKNOWN_EVENT: u64 = 99;
    let mut stage = Stage::plain();
    let mut ring = ring(UNKNOWN_EVENT);
    ring.lost(1, u64::MAX).lost(2, 1).sample(3, MAIN, BASE);
    for holds_sideband in [false, true] {
        let role = RingRole { cpu: 0, holds_sideband, is_full: false };
        let mut windows = [Window::new((&ring.bytes, &[]), usize::MAX)];
        stage.feed.drain(&mut windows, &[role], &mut stage.recorder);
    }
    let losses = stage.recorder.losses();
    assert_eq!((losses.samples, losses.sideband), (u64::MAX, u64::MAX));
}
