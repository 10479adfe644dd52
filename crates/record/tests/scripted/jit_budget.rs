//! Runtimes whose functions do not fit the memory limit.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write as _;

use operf_profile::Unit;
use operf_record::Settings;
use operf_test_support::records::Records;
use operf_wire::order::Window;

use crate::stage::*;

const CODE: u64 = 0x1000_0000;
const MAIN: (u32, u32) = (7, 7);

/// A stage on which process 7 has a megabyte for its code.
fn stage(memory_limit: usize) -> Stage {
    let mut stage = Stage::new(Settings { memory_limit, ..Settings::default() }, Unit::Count);
    let mut ring = ring(FLAT);
    ring.exec(1, 7, 0x40_0000, "/node");
    for page in (0..1 << 20).step_by(4096) {
        ring.map(2, 7, CODE + page, "//anon");
    }
    stage.drain(&[&ring]);
    stage
}

/// Functions of 4 bytes, one after another.
fn lines(count: u64, prefix: &str) -> String {
    (0..count).fold(String::new(), |mut text, number| {
        writeln!(text, "{:x} 4 {prefix}{number}", CODE + 4 * number).unwrap();
        text
    })
}

fn words(values: &[u64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// How a runtime publishes the names of its code.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Habit {
    GrowingMap,
    RewrittenMap,
    MapAtExit,
    LateJitdump,
}

/// A function that a [`Runtime`] has made. It is named `f` and its number.
#[derive(Clone, Copy)]
struct Function {
    start: u64,
    size: u64,
    number: u64,
}

/// A made-up runtime, which puts new code anywhere and runs only what is still there.
struct Runtime {
    random: fastrand::Rng,
    time: u64,
    made: u64,
    /// The functions that have not been overwritten.
    live: Vec<Function>,
    map: String,
    dump: Vec<u8>,
    /// The samples that truly fell in each function.
    truth: BTreeMap<String, u64>,
}

impl Runtime {
    fn make_code(&mut self) {
        self.time += 1;
        self.made += 1;
        let is_move = !self.live.is_empty() && self.random.u8(..8) == 0;
        let number = if is_move {
            self.live[self.random.usize(..self.live.len())].number
        } else {
            self.made
        };
        // Addresses drift upwards, so that some blocks of the file can be skipped and others not.
        let start = CODE + 8 * self.made + self.random.u64(..2000);
        let size = self.random.u64(1..24);
        self.live.retain(|old| old.start + old.size <= start || start + size <= old.start);
        self.live.push(Function { start, size, number });
        writeln!(self.map, "{start:x} {size:x} f{number}").unwrap();
        if is_move {
            self.dump.extend(words(&[1 | 64 << 32, self.time, 0, start, 0, start, size, number]));
        } else {
            let name = format!("f{number}\0");
            let header = (56 + name.len() as u64) << 32;
            self.dump.extend(words(&[header, self.time, 0, start, start, size, number]));
            self.dump.extend(name.bytes());
        }
    }

    fn run(&mut self, ring: &mut Records, thread: (u32, u32), live: &[Function]) {
        for _ in 0..self.random.u8(1..12) {
            self.time += 1;
            let Function { start, size, number } = live[self.random.usize(..live.len())];
            *self.truth.entry(format!("/node;f{number}")).or_default() += 1;
            ring.sample(self.time, thread, start + self.random.u64(..size));
        }
    }
}

fn profile_of(seed: u64, habit: Habit, memory_limit: usize) -> Vec<String> {
    let mut stage = stage(memory_limit);
    let mut runtime = Runtime {
        random: fastrand::Rng::with_seed(seed),
        time: 10,
        made: 0,
        live: Vec::new(),
        map: String::new(),
        dump: words(&[0x1_4a69_5444, 40, 0, 0, 0]),
        truth: BTreeMap::new(),
    };
    let dump = stage.scratch.write("jit-7.dump", "");
    let mut flushed = 0;
    let mut flush = |bytes: &[u8]| {
        let mut file = std::fs::File::options().append(true).open(&dump).unwrap();
        file.write_all(&bytes[flushed..]).unwrap();
        flushed = bytes.len();
    };
    if habit == Habit::LateJitdump {
        stage.drain(&[ring(FLAT).map(3, 7, 0x2000_0000, dump.to_str().unwrap())]);
    }
    let mut inherited = None;
    for round in 0..30 {
        let most = if runtime.random.u8(..4) == 0 { 300 } else { 10 };
        for _ in 0..runtime.random.u32(1..most) {
            runtime.make_code();
        }
        match habit {
            Habit::GrowingMap => stage.write_perf_map(runtime.time, &runtime.map),
            Habit::RewrittenMap => {
                // Let the searches of the old map end. Those that a rewrite overtakes have their
                // own test.
                for _ in 0..100 {
                    stage.recorder.read_jit_names();
                }
                let line =
                    |&Function { start, size, number }| format!("{start:x} {size:x} f{number}\n");
                let text = String::from_iter(runtime.live.iter().rev().map(line));
                stage.write_perf_map(runtime.time, &text);
            }
            Habit::LateJitdump if runtime.random.bool() || round == 15 => flush(&runtime.dump),
            Habit::LateJitdump | Habit::MapAtExit => {}
        }
        let mut ring = ring(FLAT);
        runtime.run(&mut ring, MAIN, &runtime.live.clone());
        if round == 15 && matches!(habit, Habit::GrowingMap | Habit::LateJitdump) {
            ring.fork(runtime.time, MAIN, (8, 8));
            inherited = Some(runtime.live.clone());
        }
        if let Some(live) = &inherited {
            runtime.run(&mut ring, (8, 8), live);
        }
        stage.drain(&[&ring]);
    }
    flush(&runtime.dump);
    if habit == Habit::MapAtExit {
        stage.write_perf_map(runtime.time + 1, &runtime.map);
    }
    let rows = folded(&stage.finish());
    // A map that is written at exit cannot tell who had an address before.
    if habit != Habit::MapAtExit {
        let truth = runtime.truth.iter().map(|(stack, count)| format!("{stack} {count}"));
        assert_eq!(rows, Vec::from_iter(truth), "{habit:?} {seed} {memory_limit}");
    }
    rows
}

#[test]
fn names_under_a_tiny_budget_are_those_under_a_large_one() {
    for habit in [Habit::GrowingMap, Habit::RewrittenMap, Habit::MapAtExit, Habit::LateJitdump] {
        for (seed, limit) in (0..).zip([16 << 10, 64 << 10, 128 << 10, 512 << 10]) {
            let expected = profile_of(seed, habit, 256 << 20);
            assert_eq!(profile_of(seed, habit, limit), expected, "{habit:?} {seed} {limit}");
        }
    }
}

#[test]
fn a_large_map_is_read_within_a_quarter_of_the_limit() {
    const LIMIT: usize = 4 << 20;
    let mut stage = stage(LIMIT);
    stage.write_perf_map(5, &lines(250_000, "f"));
    let mut samples = ring(FLAT);
    samples.sample(10, MAIN, CODE).sample(11, MAIN, CODE + 4 * 249_999);
    let measured = allocation_counter::measure(|| {
        stage.drain_windows(&mut [Window::new((&samples.bytes, &[]), usize::MAX)]);
        for _ in 0..100 {
            stage.recorder.read_jit_names();
        }
    });
    assert!(measured.bytes_max < LIMIT as u64 / 4, "{measured:?}");
    // The names have been found by now, so the file is needed no more.
    stage.write_perf_map(20, "");
    assert_eq!(folded(&stage.finish()), ["/node;f0 1", "/node;f249999 1"]);
}

#[test]
fn forgotten_code_that_was_freed_names_nothing() {
    let mut stage = stage(64 << 10);
    let text = format!("10080000 100 freed\n{}100800f0 4 later\n", lines(5000, "f"));
    stage.write_perf_map(5, &text);
    stage.drain(&[ring(FLAT).sample(10, MAIN, 0x1008_0000)]);
    assert_eq!(folded(&stage.finish()), ["/node;anon+0 1"]);
}

#[test]
fn rivals_in_a_map_that_takes_many_readings_are_reported() {
    let mut stage = stage(64 << 10);
    stage.drain(&[ring(FLAT).sample(10, MAIN, CODE)]);
    stage.write_perf_map(20, &(lines(5000, "f") + "10000000 4 last\n"));
    stage.drain(&[ring(FLAT).sample(21, MAIN, CODE + 4)]);
    let profile = stage.finish();
    assert_eq!(folded(&profile), ["/node;f1 1", "/node;last 1"]);
    assert!(profile.runs[0].outcome.notes[0].to_string().contains("lists several functions"));
}

#[test]
fn names_that_are_overwritten_before_they_are_found_are_missed_aloud() {
    // The first map is overwritten before it has been read through, or only afterwards.
    for readings in [0, 100] {
        let mut stage = stage(64 << 10);
        stage.write_perf_map(5, &lines(5000, "old"));
        stage.drain(&[ring(FLAT).sample(6, MAIN, CODE + 0x8_0000)]);
        for _ in 0..readings {
            stage.recorder.read_jit_names();
        }
        stage.drain(&[ring(FLAT).sample(10, MAIN, CODE + 4 * 4096)]);
        stage.write_perf_map(20, &(lines(5000, "newer") + "10080000 4 late\n"));
        stage.drain(&[ring(FLAT).sample(21, MAIN, CODE + 4 * 4096)]);
        let profile = stage.finish();
        let rows = folded(&profile);
        assert!(rows.contains(&"/node;newer4096 1".into()), "{rows:?}");
        assert!(rows.iter().any(|row| row.starts_with("/node;anon+")), "{rows:?}");
        assert!(profile.runs[0].outcome.notes[0].to_string().ends_with("raise --memory-limit"));
    }
}
