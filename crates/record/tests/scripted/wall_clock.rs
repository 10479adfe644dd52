//! The wall clock gives each moment of a thread's life to a stack, running or not.

use operf_profile::{Profile, RunTime, Timestamp, Unit};
use operf_record::{News, RingRole, Settings};
use operf_test_support::records::Records;
use operf_wire::order::Window;

use crate::stage::*;

const BASE: u64 = 0x40_0000;
const MAIN: (u32, u32) = (7, 7);

fn sample(ring: &mut Records, id: u64, time: u64, offset: u64) -> &mut Records {
    ring.id = id;
    ring.sample_with(time, MAIN, BASE + offset, &chain(&[BASE + offset]))
}

fn record(settings: Settings, ring: &Records, end: u64) -> Profile {
    let mut stage = Stage::new(settings, Unit::WallNanoseconds);
    stage.drain(&[ring]);
    stage.finish_at(end)
}

#[test]
fn a_threads_weights_add_up_to_its_elapsed_time() {
    let mut ring = ring(WALL);
    ring.exec(100, 7, BASE, "/app");
    sample(&mut ring, WALL, 130, 1);
    sample(&mut ring, SWITCHES, 140, 2).switch_out(140, MAIN, false).switch_in(640, MAIN);
    sample(&mut ring, WALL, 650, 1);
    sample(&mut ring, SWITCHES, 655, 1).switch_out(655, MAIN, true).switch_in(700, MAIN);
    // The record of its switch out is lost here. After the next one it sleeps to the end.
    ring.switch_in(800, MAIN);
    sample(&mut ring, SWITCHES, 810, 3).switch_out(810, MAIN, false);
    let rows = tallies(&record(Settings::default(), &ring, 1100));
    let weights: Vec<_> =
        rows.iter().map(|(stack, tally)| (stack.as_str(), tally.weight)).collect();
    let expected = [
        ("/app;/app+1", 65),
        ("/app;/app+1;[waiting for cpu]", 45),
        ("/app;/app+2;[blocked]", 500),
        ("/app;/app+3;[blocked]", 290),
        ("/app;[unsampled]", 100),
    ];
    assert_eq!(weights, expected);
}

#[test]
fn a_long_sleep_is_divided_among_the_slices_that_it_spans() {
    const MS: u64 = 1_000_000;
    let mut ring = ring(WALL);
    ring.exec(5 * MS, 7, BASE, "/app").switch_out(5 * MS, MAIN, false);
    let profile =
        record(Settings { time_slice_ms: Some(10), ..Settings::default() }, &ring, 22 * MS);
    let mut slices: Vec<_> = profile
        .observations
        .iter()
        .map(|sample| {
            (
                profile.label_sets[sample.labels].time.map(RunTime::as_millis),
                sample.tally.weight / MS,
            )
        })
        .collect();
    slices.sort();
    assert_eq!(slices, [(Some(0), 5), (Some(10), 10), (Some(20), 2)]);
}

#[test]
fn running_time_without_a_sample_is_not_put_where_the_thread_slept() {
    let mut ring = ring(WALL);
    ring.exec(0, 7, BASE, "/app");
    sample(&mut ring, SWITCHES, 10, 2)
        .switch_out(10, MAIN, false)
        .switch_in(20, MAIN)
        .exit(90, MAIN);
    let rows = tallies(&record(Settings::default(), &ring, 100));
    assert_eq!((rows.len(), rows["/app;[unsampled]"].weight), (2, 80));
}

#[test]
fn a_leap_of_the_clock_keeps_its_time_but_makes_few_slices() {
    const CENTURY: u64 = 100 * 365 * 86_400 * 1_000_000_000;
    let mut ring = ring(WALL);
    ring.exec(0, 7, BASE, "/app").switch_out(0, MAIN, false);
    let profile =
        record(Settings { time_slice_ms: Some(1), ..Settings::default() }, &ring, CENTURY);
    assert_eq!(profile.observations.iter().map(|sample| sample.tally.weight).sum::<u64>(), CENTURY);
    assert!(profile.observations.len() < 100_000);
}

/// The weights of a thread that falls asleep at 20, whose CPU's ring is full at 30, and which has
/// left a CPU `switches` times when the ring has room again at 50.
fn weights_around_an_overflow(switches: Option<u64>) -> Vec<(String, u64)> {
    let mut ring = ring(WALL);
    ring.exec(0, 2, BASE, "/app").exit(0, (2, 2)).fork(10, (2, 2), MAIN).switch_in(10, MAIN);
    sample(&mut ring, WALL, 20, 1);
    sample(&mut ring, SWITCHES, 20, 2).switch_out(20, MAIN, false).switch_in(30, (0, 0));
    let mut stage = Stage::new(Settings::default(), Unit::WallNanoseconds);
    stage.asleep.0.borrow_mut().extend(switches.map(|count| (7, count)));
    let role = RingRole { cpu: 0, holds_sideband: false, is_full: true };
    let mut windows = [Window::new((&ring.bytes, &[]), usize::MAX)];
    stage.feed.drain(&mut windows, &[role], &mut stage.recorder);
    stage.recorder.tell(&News::Drained { time: Timestamp(50) });
    let rows = tallies(&stage.finish_at(1000)).into_iter();
    rows.map(|(stack, tally)| (stack.replace("/app;", ""), tally.weight)).skip(1).collect()
}

#[test]
fn an_overflow_costs_a_sleeper_its_stack_only_if_it_has_stirred() {
    let asleep = |weight| ("/app+2;[blocked]".to_owned(), weight);
    let unknown = |weight| ("[unsampled]".to_owned(), weight);
    assert_eq!(weights_around_an_overflow(Some(1)), [asleep(980)]);
    let elsewhere = ("[blocked]".to_owned(), 950);
    assert_eq!(weights_around_an_overflow(Some(2)), [asleep(10), elsewhere, unknown(20)]);
    assert_eq!(weights_around_an_overflow(None), [asleep(10), unknown(970)]);
}

#[test]
fn a_sleep_through_many_slices_is_stored_in_few_rows() {
    let mut ring = ring(WALL);
    ring.exec(500, 7, BASE, "/app").switch_out(500, MAIN, false);
    let settings = Settings { time_slice_ms: Some(1), ..Settings::default() };
    let mut stage = Stage::new(settings, Unit::WallNanoseconds);
    stage.drain(&[&ring]);
    let (_, updates) = stage.updates_until(5_000_000_700);
    assert_eq!(updates.iter().map(|update| update.window.observations.len()).sum::<usize>(), 3);
}
