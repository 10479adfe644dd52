//! What a memory limit bounds, and what it must leave exact.

use std::collections::BTreeMap;
use std::fmt::Write;

use operf_profile::{FileOffset, Id, Image, ImageKind, Profile, Table, Tid, Times, Timestamp};
use operf_timing::{Budget, Described, Hit, Keep, Pairer, Script, TimedId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FUNCTIONS: usize = 16;

fn limit(bytes: usize) -> Keep {
    Keep { slowest: 100, all: false, memory_limit: Some(bytes) }
}

fn profile(pairer: &Pairer) -> Profile {
    let describe = |number| Described {
        image: Image::without_file("p", ImageKind::File),
        name: format!("f{number}").as_str().into(),
        start: FileOffset(0),
        size: 0,
        address: 0,
    };
    pairer.profile(&Table::from_iter((0..FUNCTIONS).map(describe))).0
}

/// Each function's total, and its other figures.
fn figures(profile: &Profile) -> BTreeMap<String, (u64, Times)> {
    let rows = profile.function_timings().into_iter();
    rows.map(|row| (profile.functions[row.function].name.to_string(), (row.total_ns, row.times)))
        .collect()
}

/// The calls along each path, which is spelt as `outer;inner`.
fn calls_by_path(profile: &Profile) -> BTreeMap<String, u64> {
    let name = |at| profile.functions[profile.locations[at].function.unwrap()].name.to_string();
    let spell = |path| profile.frames(path).map(name).reduce(|inner, outer| outer + ";" + &inner);
    profile.timings.iter().map(|timing| (spell(timing.path).unwrap(), timing.times.calls)).collect()
}

/// A program that is being timed.
struct Program {
    pairer: Pairer,
    random: fastrand::Rng,
    time_ns: u64,
}

impl Program {
    fn new(keep: Keep) -> Self {
        let pairer = Pairer::new(Budget::for_text(keep));
        Self { pairer, random: fastrand::Rng::with_seed(1), time_ns: 0 }
    }

    fn hit(&mut self, tid: u32, function: usize, is_entry: bool) {
        self.time_ns += self.random.u64(1..2000);
        let hit = Hit {
            tid: Tid(tid),
            thread_name: b"worker",
            time: Timestamp(self.time_ns),
            ..Hit::default()
        };
        let step = if is_entry { Pairer::enter } else { Pairer::return_by_key };
        step(&mut self.pairer, &hit, TimedId::from_index(function), function as u64);
    }

    fn call(&mut self, path: &[usize]) {
        path.iter().for_each(|&function| self.hit(1, function, true));
        path.iter().rev().for_each(|&function| self.hit(1, function, false));
    }

    /// Takes a path that does not start in the last function.
    fn call_at_random(&mut self, depth: usize) {
        let path = Vec::from_iter((0..depth).map(|_| self.random.usize(..FUNCTIONS - 1)));
        self.call(&path);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 64,
        ..ProptestConfig::default()
    })]

    /// The steps hold recursion, long jumps, stray returns, threads that end and calls left open.
    #[test]
    fn figures_under_any_limit_equal_those_under_none(
        bytes in 0..60_000_usize,
        steps in prop::collection::vec((0..4_usize, 1..3_u32, 0..100), 0..2000),
    ) {
        let mut programs = [limit(bytes), Keep::default()].map(Program::new);
        for some_steps in steps.chunks(150) {
            for program in &mut programs {
                for &(function, tid, dice) in some_steps {
                    match dice {
                        0 => program.pairer.end_thread(Tid(tid)),
                        _ => program.hit(tid, function, dice < 65),
                    }
                }
            }
            let [limited, whole] = programs.each_ref().map(|program| profile(&program.pairer));
            prop_assert_eq!(figures(&limited), figures(&whole));
        }
        programs.iter_mut().for_each(|program| program.pairer.abandon_all());
        let [limited, whole] = programs.each_ref().map(|program| profile(&program.pairer));
        prop_assert_eq!(figures(&limited), figures(&whole));
        prop_assert!(steps.len() < 500 || programs[0].pairer.given_up().pruned_calls > 0);
        let whole = calls_by_path(&whole);
        for (path, calls) in calls_by_path(&limited) {
            prop_assert!(path.starts_with("[pruned];") || calls <= whole[&path], "{}", path);
        }
    }
}

#[test]
fn hot_paths_survive_whether_they_come_early_or_late() {
    let mut program = Program::new(limit(8 << 20));
    (0..5000).for_each(|_| program.call(&[15, 1]));
    // These fill the tree with paths that outweigh what the late one gathers between two prunings.
    for _ in 0..400 {
        (0..15 * 15).for_each(|path| program.call(&[path / 15, path % 15]));
    }
    for _ in 0..2000 {
        program.call_at_random(30);
        program.call(&[15, 2, 3]);
    }
    let calls = calls_by_path(&profile(&program.pairer));
    assert!(program.pairer.given_up().pruned_calls > 40_000);
    assert!(calls["f15;f1"] == 5000 && calls["f15;f2;f3"] > 1600, "{}", calls["f15;f2;f3"]);
}

#[test]
fn the_allocated_bytes_stay_within_the_limit() {
    const LIMIT: usize = 12 << 20;
    let many_paths = |program: &mut Program| (0..3000).for_each(|_| program.call_at_random(40));
    let full_histograms =
        |program: &mut Program| (0..150_000).for_each(|_| program.call_at_random(3));
    let waiting_threads = |program: &mut Program| {
        (2..100_000).for_each(|tid| program.hit(tid, 0, true));
        many_paths(program);
    };
    let every_call = Keep { slowest: usize::MAX, all: true, ..limit(LIMIT) };
    let works = [
        (limit(LIMIT), &many_paths as &dyn Fn(&mut Program)),
        (limit(LIMIT), &full_histograms),
        (limit(LIMIT), &waiting_threads),
        (every_call, &waiting_threads),
    ];
    for (number, (keep, work)) in works.into_iter().enumerate() {
        let measured = allocation_counter::measure(|| {
            let mut program = Program::new(keep);
            work(&mut program);
            // The saver holds a copy while the run goes on.
            let being_saved = profile(&program.pairer);
            many_paths(&mut program);
            drop(being_saved);
            let last = profile(&program.pairer);
            let (calls, left_out) = program.pairer.into_calls();
            assert_eq!((!calls.is_empty(), left_out > 0), (keep.all, keep.all));
            assert_eq!(last.function_timings().len(), FUNCTIONS - 1);
        });
        let peak = measured.bytes_max as usize;
        assert!((LIMIT / 3..=LIMIT).contains(&peak), "work {number} took {peak} bytes");
    }
}

#[test]
fn open_calls_that_find_no_room_are_counted_as_unmatched() {
    let mut program = Program::new(limit(1 << 20));
    (0..30_000).for_each(|tid| program.hit(tid, 0, true));
    (0..30_000).rev().for_each(|tid| program.hit(tid, 0, false));
    let given_up = program.pairer.given_up().open_calls;
    let times = &figures(&profile(&program.pairer))["f0"].1;
    assert!((1..25_000).contains(&given_up));
    assert_eq!(times.calls, 30_000 - given_up);
    assert_eq!((times.unmatched_entries, times.unmatched_returns), (given_up, given_up));
}

#[test]
fn probes_that_share_a_name_are_one_function_when_pruned() {
    const LIST: &str = "g:a (on f in /p)\ng:b (on f in /p)\n";
    let mut text = String::new();
    for second in 1..50 {
        writeln!(text, "p 1 [0] {second}.1: g:a: (10)\np 1 [0] {second}.2: g:b: (20)").unwrap();
        writeln!(text, "p 1 [0] {second}.3: g:b__return: (20 <- 1)").unwrap();
        writeln!(text, "p 1 [0] {second}.4: g:a__return: (10 <- 1)").unwrap();
    }
    let read = |keep, text: &str| {
        let mut script = Script::new(keep);
        script.read(text.as_bytes())?;
        let (pairer, functions) = script.finish();
        std::io::Result::Ok(figures(&pairer.profile(&functions).0))
    };
    let named_early = LIST.to_owned() + &text;
    let whole = read(Keep::default(), &named_early).unwrap();
    assert_eq!(whole["f"].0, 49 * 300_000_000);
    assert_eq!(read(limit(0), &named_early).unwrap(), whole);
    let named_late = text + LIST;
    assert_eq!(read(Keep::default(), &named_late).unwrap(), whole);
    assert!(read(limit(0), &named_late).unwrap_err().to_string().contains("--probes"));
}
