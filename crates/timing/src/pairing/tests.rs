//! Feeds scripted hits to a pairer: long jumps, tail calls, losses and random sequences.

use operf_profile::{FileOffset, Id, Image, ImageKind, Tid, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Keep;

pub(super) fn id(function: usize) -> TimedId {
    TimedId::from_index(function)
}

pub(super) fn at(time_ns: u64, stack_pointer: u64) -> Hit<'static> {
    Hit {
        tid: Tid(1),
        time: Timestamp(time_ns),
        stack_pointer: Some(stack_pointer),
        ..Hit::default()
    }
}

fn profile(pairer: &Pairer) -> Profile {
    let image = Image::without_file("p", ImageKind::File);
    let describe = |name: &str| Described {
        image: image.clone(),
        name: name.into(),
        start: FileOffset(0),
        size: 0,
        address: 0,
    };
    pairer.profile(&["a", "b", "c"].into_iter().map(describe).collect()).0
}

/// Each path as `a/b calls sum self entries returns`.
pub(super) fn paths(pairer: &Pairer) -> Vec<String> {
    let profile = profile(pairer);
    let line = |operf_profile::Timing { path, times: t }: &_| {
        let name = |at| profile.functions[profile.locations[at].function.unwrap()].name.to_string();
        let path =
            profile.frames(*path).map(name).reduce(|inner, outer| outer + "/" + &inner).unwrap();
        let (entries, returns) = (t.unmatched_entries, t.unmatched_returns);
        format!("{path} {} {} {} {entries} {returns}", t.calls, t.sum_ns, t.self_ns)
    };
    let mut lines: Vec<_> = profile.timings.iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn calls_after_a_long_jump_belong_to_the_call_below() {
    let mut pairer = Pairer::default();
    pairer.enter(&at(0, 900), id(0), 0);
    pairer.enter(&at(10, 800), id(1), 1);
    pairer.enter(&at(20, 800), id(2), 2);
    pairer.return_by_key(&at(50, 808), id(2), 2);
    pairer.return_by_key(&at(100, 908), id(0), 0);
    assert_eq!(paths(&pairer), ["a 1 100 70 0 0", "a/b 0 0 0 1 0", "a/c 1 30 30 0 0"]);
}

#[test]
fn the_stack_pointer_finds_the_entry_after_a_long_jump_within_recursion() {
    let mut pairer = Pairer::default();
    pairer.enter(&at(0, 900), id(0), 0);
    pairer.enter(&at(10, 800), id(0), 0);
    pairer.return_by_key(&at(100, 908), id(0), 0);
    assert_eq!(paths(&pairer), ["a 1 100 100 0 0", "a/a 0 0 0 1 0"]);
}

#[test]
fn no_pair_spans_a_loss_or_the_end_of_a_thread() {
    for interrupt in [Pairer::abandon_all, |pairer: &mut Pairer| pairer.end_thread(Tid(1))] {
        let mut pairer = Pairer::default();
        pairer.enter(&at(0, 900), id(0), 0);
        interrupt(&mut pairer);
        pairer.return_by_key(&at(100, 908), id(0), 0);
        assert_eq!(paths(&pairer), ["a 0 0 0 1 1"]);
    }
}

#[test]
fn one_instruction_ends_a_chain_of_tail_calls_but_no_abandoned_call() {
    let from = |return_address, time_ns| Hit { return_address, ..at(time_ns, 900) };
    let mut pairer = Pairer::default();
    // The first two calls of `a` are left by exceptions.
    pairer.enter_without_return_probe(&from(1, 0), id(0));
    pairer.enter_without_return_probe(&from(2, 10), id(1));
    pairer.leave(&from(2, 15), &[id(0), id(1)], drop);
    pairer.enter_without_return_probe(&from(1, 20), id(0));
    pairer.enter_without_return_probe(&from(1, 30), id(0));
    pairer.enter_without_return_probe(&from(1, 40), id(1));
    pairer.leave(&from(1, 60), &[id(0), id(1)], drop);
    assert_eq!(paths(&pairer), ["a 1 30 10 2 0", "a/b 1 20 20 0 0", "b 1 5 5 0 0"]);
}

#[test]
fn a_return_does_not_also_end_a_like_call_that_was_abandoned_before_its_caller_began() {
    let at = |time_ns, stack_pointer| Hit { return_address: 1, ..at(time_ns, stack_pointer) };
    let mut pairer = Pairer::default();
    pairer.enter_without_return_probe(&at(0, 800), id(1));
    pairer.enter_without_return_probe(&at(10, 900), id(0));
    pairer.enter_without_return_probe(&at(20, 800), id(1));
    pairer.leave(&at(25, 800), &[id(1)], drop);
    pairer.leave(&at(30, 900), &[id(0)], drop);
    assert_eq!(paths(&pairer), ["a 1 20 15 0 0", "a/b 1 5 5 0 0", "b 0 0 0 1 0"]);
}

#[test]
fn abandoned_calls_do_not_pile_up() {
    let mut pairer = Pairer::default();
    (0..3 * MOST_OPEN_CALLS as u64).for_each(|time| pairer.enter(&at(time, 900), id(0), 0));
    assert!(pairer.lanes.values().all(|lane| lane.open.len() <= MOST_OPEN_CALLS));
    assert_eq!(paths(&pairer), [format!("a 0 0 0 {} 0", 3 * MOST_OPEN_CALLS)]);
}

#[test]
fn the_enclosing_call_outlasts_abandoned_calls_that_have_no_stack_pointers() {
    let at = |time| Hit { stack_pointer: None, ..at(time, 0) };
    let mut pairer = Pairer::default();
    pairer.enter(&at(0), id(0), 0);
    (1..50_000).for_each(|time| pairer.enter(&at(time), id(1), 1));
    pairer.return_by_key(&at(50_000), id(0), 0);
    assert_eq!(profile(&pairer).timings.iter().map(|path| path.times.sum_ns).sum::<u64>(), 50_000);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_hits_are_all_accounted_for(steps in prop::collection::vec((0..3_usize, 1..3_u32, any::<bool>()), 0..200)) {
        let mut pairer = Pairer::new(Budget::for_text(Keep { slowest: 3, all: true, memory_limit: None }));
        for (time, &(function, tid, is_entry)) in steps.iter().enumerate() {
            let hit = Hit { tid: Tid(tid), time: Timestamp((time * time) as u64), ..Hit::default() };
            let step = if is_entry { Pairer::enter } else { Pairer::return_by_key };
            step(&mut pairer, &hit, id(function), function as u64);
        }
        let while_open = paths(&pairer);
        pairer.abandon_all();
        prop_assert_eq!(paths(&pairer), while_open);
        let profile = profile(&pairer);
        let sum = |of: fn(&Times) -> u64| profile.timings.iter().map(|path| of(&path.times)).sum::<u64>();
        prop_assert_eq!(sum(|t| 2 * t.calls + t.unmatched_entries + t.unmatched_returns), steps.len() as u64);
        let whole = |call: &Call| if let Span::Whole(took) = call.span { took } else { 0 };
        let calls = pairer.into_calls().0;
        prop_assert_eq!(sum(|t| t.self_ns), calls.iter().filter(|call| call.depth == 0).map(whole).sum::<u64>());
        let longest = profile.slow_calls.first().map_or(0, |call| call.duration_ns);
        prop_assert_eq!(longest, calls.iter().map(whole).max().unwrap_or(0));
    }
}
