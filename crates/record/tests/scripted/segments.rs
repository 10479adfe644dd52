//! Whatever is recorded under any memory limit is stored, and reads back with exact totals.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use operf_profile::{KeptLabels, Profile, Query, Reach, RunTime, Timestamp, Unit};
use operf_record::Settings;
use operf_store::{Placement, SessionDir, read_session};
use operf_test_support::Scratch;

use crate::jit::jitdump;
use crate::stage::*;

const MS: u64 = 1_000_000;
const BASE: u64 = 0x40_0000;
const JIT_CODE: u64 = 0x1000_0000;
const ROUNDS: usize = 8;
const MAIN: (u32, u32) = (7, 7);

/// Ends the run at `end`, and writes it. Returns its folder, and how many segments it has.
fn store(stage: Stage, end: u64) -> (Scratch, usize) {
    let (run, mut updates) = stage.updates_until(end);
    let scratch = Scratch::default();
    let mut session = SessionDir::lock(Some(&scratch.path("")), Placement::Replace).unwrap();
    let mut writer = session.begin(&run, 1 << 20).unwrap();
    let last = updates.pop().unwrap();
    for update in &updates {
        writer.append(update).unwrap();
    }
    writer.finish(&last).unwrap();
    (scratch, 1 + updates.iter().filter(|update| update.ends_segment).count())
}

fn read(scratch: &Scratch, query: &Query) -> Profile {
    let profile = read_session(&scratch.path("samples/current"), query).unwrap().profile;
    assert_eq!(profile.notes, []);
    profile
}

fn counts_by<K: Ord>(rows: impl IntoIterator<Item = (K, u64)>) -> BTreeMap<K, u64> {
    let mut counts = BTreeMap::new();
    for (key, count) in rows {
        *counts.entry(key).or_default() += count;
    }
    counts
}

fn innermost(stack: &str) -> String {
    stack.rsplit(';').next().unwrap().to_owned()
}

/// Records stacks of all sorts in processes that come and go. Returns each sample's time and stack.
fn record_at_random(
    stage: &mut Stage,
    random: &mut fastrand::Rng,
    stalls: bool,
) -> Vec<(u64, String)> {
    let mut time = 0;
    let mut truth = Vec::new();
    let mut programs = BTreeMap::new();
    for round in 0..ROUNDS {
        stage.has_room.store(!stalls || random.u8(..4) == 0, Ordering::Relaxed);
        let mut ring = ring(CHAINS);
        for _ in 0..random.usize(..600) {
            time += random.u64(1..5 * MS);
            let pid = random.u32(2..6);
            if !programs.contains_key(&pid) || random.u8(..50) == 0 {
                programs.insert(pid, format!("/app{round}"));
                ring.exec(time, pid, BASE, &programs[&pid]);
            }
            let offsets = Vec::from_iter((0..random.usize(1..20)).map(|_| random.u64(1..9)));
            let frames = offsets.iter().map(|offset| format!(";{}+{offset}", programs[&pid]));
            truth.push((time, programs[&pid].clone() + &String::from_iter(frames)));
            let calls = offsets.iter().rev().zip(0..);
            let words = Vec::from_iter(calls.map(|(at, depth)| BASE + at + u64::from(depth > 0)));
            ring.sample_with(time, (pid, pid), words[0], &chain(&words));
        }
        stage.drain(&[&ring]).recorder.tidy(Timestamp(time));
    }
    truth
}

#[test]
fn sessions_written_under_any_limit_read_back_with_exact_totals() {
    let (mut most_segments, mut pruned) = (0, 0);
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let slice_ms = random.u64(1..200);
        let settings = Settings {
            memory_limit: 1 << random.u32(14..26),
            time_slice_ms: Some(slice_ms),
            separate_threads: random.bool(),
            ..Settings::default()
        };
        let mut stage = Stage::new(settings, Unit::Count);
        let stalls = seed % 3 == 0;
        let truth = record_at_random(&mut stage, &mut random, stalls);
        let (scratch, segments) = store(stage, truth.last().unwrap().0);
        most_segments = most_segments.max(segments);
        let stacks = |query: &Query| {
            tallies(&read(&scratch, query)).into_iter().map(|(stack, tally)| (stack, tally.count))
        };

        let flat =
            stacks(&Query::totals(Reach::Innermost)).map(|(it, count)| (innermost(&it), count));
        assert_eq!(
            counts_by(flat),
            counts_by(truth.iter().map(|(_, it)| (innermost(it), 1))),
            "{seed}"
        );
        let whole = read(&scratch, &Query::default());
        assert_eq!(whole.runs[0].outcome.samples, truth.len() as u64);
        if stalls {
            let is_pruned = tallies(&whole).keys().any(|stack| stack.contains("[pruned]"));
            let notes = &whole.runs[0].outcome.notes;
            assert_eq!(is_pruned, notes.iter().any(|note| note.to_string().contains("[pruned]")));
            pruned += usize::from(is_pruned);
            continue;
        }
        let from = random.u64(..3000 * MS);
        for range in [0..u64::MAX, from..from + random.u64(..2000 * MS)] {
            let slice_of = |time| time / (slice_ms * MS) * slice_ms * MS;
            let chosen = truth.iter().filter(|(time, _)| range.contains(&slice_of(time)));
            let times = vec![RunTime(range.start)..RunTime(range.end)];
            let query = Query { times, labels: KeptLabels::All, ..Query::totals(Reach::Callers) };
            assert_eq!(
                counts_by(stacks(&query)),
                counts_by(chosen.map(|(_, it)| (it.clone(), 1))),
                "{seed}"
            );
        }
    }
    assert!(most_segments > ROUNDS + 1, "no segment had to end in the middle of a drain");
    assert!(pruned > 0, "no stack had to be pruned");
}

#[test]
fn a_sleeper_keeps_its_stack_and_its_time_across_segments() {
    let settings =
        Settings { time_slice_ms: Some(10), memory_limit: 1 << 12, ..Settings::default() };
    let mut stage = Stage::new(settings, Unit::WallNanoseconds);
    let mut ring = ring(SWITCHES);
    ring.exec(0, 7, BASE, "/app");
    ring.sample_with(0, MAIN, BASE + 1, &chain(&[BASE + 1, BASE + 3])).switch_out(0, MAIN, false);
    stage.drain(&[&ring]);
    // Each hour ends a segment.
    for hour in 1..=5 {
        stage.recorder.tidy(Timestamp(hour * 3_600_000 * MS + 3));
        stage.cut();
    }
    let (scratch, segments) = store(stage, 20_000_000 * MS);
    assert_eq!(segments, 6);
    let times = vec![RunTime(3_599_005 * MS)..RunTime(7_300_001 * MS)];
    let rows = tallies(&read(&scratch, &Query { times, ..Query::totals(Reach::Callers) }));
    let weights = Vec::from_iter(rows.iter().map(|(stack, tally)| (&**stack, tally.weight)));
    assert_eq!(weights, [("/app;/app+2;/app+1;[blocked]", 3_701_000 * MS)]);
}

/// Adds one sample an hour for four hours, all at the same address in JIT code.
fn four_hours_of_jit_code(stage: &mut Stage) {
    for hour in 1..=4 {
        stage.drain(&[ring(FLAT).sample(hour * 3_600_000 * MS, MAIN, JIT_CODE + 4)]);
    }
}

#[test]
fn a_name_that_comes_at_exit_reaches_every_earlier_segment() {
    let mut stage =
        Stage::new(Settings { time_slice_ms: Some(1), ..Settings::default() }, Unit::Count);
    stage.drain(&[ring(FLAT).exec(1, 7, BASE, "/java").map(2, 7, JIT_CODE, "//anon")]);
    four_hours_of_jit_code(&mut stage);
    stage.write_perf_map(u64::MAX / 2, "10000000 10 hot\n");
    let (scratch, segments) = store(stage, 0);
    assert_eq!(segments, 5);
    assert_eq!(folded(&read(&scratch, &Query::default())), ["/java;hot 4"]);
    let times = vec![RunTime(0)..RunTime(4_000_000 * MS)];
    assert_eq!(folded(&read(&scratch, &Query { times, ..Query::default() })), ["/java;hot 1"]);
}

#[test]
fn a_late_jitdump_moves_samples_of_earlier_segments() {
    let loads = [(5, "first"), (2 * 3_600_000 * MS + 1, "second")];
    for reach in [Reach::Innermost, Reach::Callers] {
        let mut stage = Stage::plain();
        let dump = stage.scratch.write("jit-7.dump", jitdump(&[]));
        let mut start = ring(FLAT);
        start.exec(1, 7, BASE, "/node").map(2, 7, JIT_CODE, "//anon");
        stage.drain(&[start.map(3, 7, 0x2000_0000, dump.to_str().unwrap())]);
        four_hours_of_jit_code(&mut stage);
        stage.scratch.write("jit-7.dump", jitdump(&loads));
        let (scratch, _) = store(stage, 0);
        assert_eq!(
            folded(&read(&scratch, &Query::totals(reach))),
            ["/node;first 2", "/node;second 2"]
        );
    }
}
