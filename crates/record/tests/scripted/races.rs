//! Each sample meets the mappings and the process of its own time, whichever rings they come in.

use operf_record::RingRole;
use operf_test_support::records::Records;
use operf_wire::order::Window;

use crate::stage::*;

const BASE: u64 = 0x40_0000;
const MAIN: (u32, u32) = (7, 7);

fn run(rings: &[&Records]) -> Vec<String> {
    let mut stage = Stage::plain();
    stage.drain(rings);
    folded(&stage.finish())
}

#[test]
fn sample_after_exec_belongs_to_the_new_image() {
    let (mut first, mut second) = (ring(FLAT), ring(FLAT));
    first.exec(1, 7, BASE, "/old").sample(2, MAIN, BASE + 1).sample(4, MAIN, BASE + 1);
    second.exec(3, 7, BASE, "/new");
    assert_eq!(run(&[&first, &second]), ["/new;/new+1 1", "/old;/old+1 1"]);
}

#[test]
fn exec_drops_the_old_mappings_and_its_samples_wait_for_the_program() {
    let mut ring = ring(FLAT);
    ring.exec(1, 7, BASE, "/old")
        .begin_exec(2, 7, "new")
        .sample(3, MAIN, BASE)
        .map(4, 7, 0x80_0000, "/new");
    assert_eq!(run(&[&ring]), ["/new;[unknown]+0 1"]);
}

#[test]
fn a_mapping_made_on_another_cpu_holds_from_its_time() {
    let (mut samples, mut mappings) = (ring(FLAT), ring(FLAT));
    mappings.exec(1, 7, 0x1000_0000, "/app").map(2, 7, BASE, "/red.so").map(5, 7, BASE, "/tan.so");
    for time in [3, 4, 5, 6, 7] {
        samples.sample(time, MAIN, BASE + 0x10);
    }
    let mut stage = Stage::plain();
    stage.drain_apart(&mappings, &[samples]);
    assert_eq!(folded(&stage.finish()), ["/app;/red.so+10 2", "/app;/tan.so+10 3"]);
}

#[test]
fn a_record_that_came_between_the_two_looks_is_read_only_if_a_due_one_needs_it() {
    let (mut early, mut late) = (ring(FLAT), ring(FLAT));
    early.exec(1, 7, BASE, "/app");
    let needed = early.bytes.len();
    early.sample(9, MAIN, BASE + 2);
    late.sample(5, MAIN, BASE + 1);
    let mut stage = Stage::plain();
    let mut windows =
        [Window::new((&early.bytes, &[]), 0), Window::new((&late.bytes, &[]), usize::MAX)];
    stage.drain_windows(&mut windows);
    assert_eq!(windows[0].consumed(), needed);
    assert_eq!(folded(&stage.finish()), ["/app;/app+1 1"]);
}

#[test]
fn a_reused_pid_starts_afresh() {
    let mut ring = ring(FLAT);
    ring.exec(1, 2, BASE, "/shell").fork(2, (2, 2), MAIN).exec(3, 7, BASE, "/first");
    // The kernel goes on sampling a task for a moment after it has reported its exit.
    ring.exit(4, MAIN).sample(5, MAIN, BASE + 1);
    ring.fork(6, (2, 2), MAIN).sample(7, MAIN, BASE + 2);
    assert_eq!(run(&[&ring]), ["/first;/first+1 1", "/shell;/shell+2 1"]);
}

#[test]
fn a_record_that_wraps_the_ring_reads_whole_wherever_it_is_cut() {
    let mut ring = ring(FLAT);
    ring.exec(1, 7, BASE, "/a/long/path/to/the/program").sample(2, MAIN, BASE + 1).sample(
        3,
        MAIN,
        BASE + 1,
    );
    for cut in (8..ring.bytes.len()).step_by(8) {
        let mut stage = Stage::plain();
        let mut windows = [Window::new(ring.bytes.split_at(cut), usize::MAX)];
        stage.drain_windows(&mut windows);
        assert_eq!(windows[0].consumed(), ring.bytes.len());
        assert_eq!(
            folded(&stage.finish()),
            ["/a/long/path/to/the/program;/a/long/path/to/the/program+1 2"]
        );
    }
}

#[test]
fn a_process_lives_until_its_last_thread_ends_and_keeps_its_program_when_renamed() {
    let (mut before, mut after) = (ring(FLAT), ring(FLAT));
    before.exec(1, 7, BASE, "/app").fork(2, MAIN, (7, 8)).rename(3, MAIN, "title").exit(4, MAIN);
    after.rename(5, (7, 8), "worker").sample(6, (7, 8), BASE + 1);
    let mut stage = Stage::plain();
    stage.drain(&[&before]).recorder.tidy(operf_profile::Timestamp::NEVER);
    stage.drain(&[&after]);
    let profile = stage.finish();
    assert_eq!(folded(&profile), ["/app;/app+1 1"]);
    assert_eq!(
        profile.label_sets[profile.observations[0].labels].thread_name.to_string(),
        "worker"
    );
}

#[test]
fn a_program_started_through_the_loader_is_the_application() {
    let mut ring = ring(FLAT);
    ring.exec(1, 7, BASE, "/lib/ld-linux.so.2").sample(2, MAIN, BASE + 1);
    ring.map(3, 7, 0x80_0000, "/app").map(4, 7, 0xc0_0000, "/libc.so.6").sample(5, MAIN, 0xc0_0001);
    assert_eq!(run(&[&ring]), ["/app;/lib/ld-linux.so.2+1 1", "/app;/libc.so.6+1 1"]);
    ring.exec(6, 7, BASE, "/lib/ld-linux.so.2").map(7, 7, 0x80_0000, "/x.so.test");
    assert_eq!(run(&[ring.sample(8, MAIN, 0x80_0001)])[2], "/x.so.test;/x.so.test+1 1");
}

#[test]
fn no_mapping_is_trusted_once_sideband_records_may_have_been_lost() {
    let (mut sideband, mut samples) = (ring(FLAT), ring(FLAT));
    sideband.exec(1, 7, BASE, "/app").fork(3, MAIN, (7, 8));
    samples.sample(2, MAIN, BASE + 1).sample(4, MAIN, BASE + 1).lost(5, 11);
    let mut stage = Stage::plain();
    let roles =
        [true, false].map(|holds_sideband| RingRole { cpu: 0, holds_sideband, is_full: true });
    let mut windows = [&sideband, &samples].map(|ring| Window::new((&ring.bytes, &[]), usize::MAX));
    stage.feed.drain(&mut windows, &roles, &mut stage.recorder);
    let profile = stage.finish();
    assert_eq!(folded(&profile), ["/app;/app+1 1", "[unknown];[unknown]+0 1"]);
    assert_eq!(profile.runs[0].outcome.losses.samples, 11);
}

#[test]
fn a_thread_that_has_an_event_twice_counts_once() {
    let mut ring = ring(FLAT);
    ring.exec(1, 7, BASE, "/app");
    for (time, id) in [FLAT, FLAT_AGAIN, FLAT, FLAT_AGAIN].into_iter().enumerate() {
        ring.id = id;
        ring.sample(2 + time as u64, MAIN, BASE + 1);
    }
    let mut stage = Stage::plain();
    stage.feed.expect_overlap();
    stage.drain(&[&ring]);
    assert_eq!(folded(&stage.finish()), ["/app;/app+1 2"]);
}

#[test]
fn whole_cpu_events_keep_only_the_family_of_the_target() {
    let mut ring = ring(FLAT);
    ring.exec(1, 7, BASE, "/ours").exec(1, 2, BASE, "/stranger").sample(2, (2, 2), BASE);
    ring.fork(3, MAIN, (9, 9)).sample(4, (9, 9), BASE + 1).exit(5, (9, 9));
    ring.fork(6, (2, 2), (9, 9)).sample(7, (9, 9), BASE + 2);
    let mut stage = Stage::plain();
    stage.feed.keep_only_family_of(&[operf_profile::Pid(7)]);
    stage.drain(&[&ring]);
    assert_eq!(folded(&stage.finish()), ["/ours;/ours+1 1"]);
}

#[test]
fn a_program_whose_exec_ends_the_events_is_reported() {
    let mut stage = Stage::plain();
    stage.drain(&[ring(FLAT).begin_exec(1, 7, "passwd").exit(2, MAIN)]);
    assert!(
        stage.finish().runs[0].outcome.notes[0]
            .to_string()
            .starts_with("passwd and its children are missing")
    );
}
