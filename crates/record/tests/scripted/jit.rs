//! JIT code gets its names from perf maps and jitdumps, however late those are written.

use operf_profile::{ImageKind, Unit};
use operf_record::Settings;
use operf_test_support::records::Records;

use crate::stage::*;

const CODE: u64 = 0x1000_0000;
const MAIN: (u32, u32) = (7, 7);

/// The records of a `/node` that starts, and maps anonymous memory at [`CODE`].
fn runtime() -> Records {
    let mut ring = ring(FLAT);
    ring.exec(1, 7, 0x40_0000, "/node").map(2, 7, CODE, "//anon");
    ring
}

fn samples(times: std::ops::Range<u64>) -> Records {
    let mut ring = ring(FLAT);
    for time in times {
        ring.sample(time, MAIN, CODE + 4);
    }
    ring
}

/// A jitdump that loads a function of 16 bytes at [`CODE`] for each time and name.
pub fn jitdump(loads: &[(u64, &str)]) -> Vec<u8> {
    let halves =
        |values: &[u32]| Vec::from_iter(values.iter().flat_map(|value| value.to_ne_bytes()));
    let words =
        |values: &[u64]| Vec::from_iter(values.iter().flat_map(|value| value.to_ne_bytes()));
    let mut bytes = [halves(&[0x4a69_5444, 1, 40, 62, 0, 7]), words(&[0, 0])].concat();
    for (index, &(time, name)) in loads.iter().enumerate() {
        let body =
            [halves(&[7, 7]), words(&[CODE, CODE, 16, index as u64]), name.into(), vec![0; 17]]
                .concat();
        bytes.extend([halves(&[0, 16 + body.len() as u32]), words(&[time]), body].concat());
    }
    bytes
}

#[test]
fn a_map_that_is_written_at_exit_names_the_samples_before_it() {
    let mut stage = Stage::plain();
    stage.drain(&[&runtime(), &samples(10..15)]);
    stage.write_perf_map(20, "0x10000000 0x10 long Hot.churn(long)");
    stage.drain(&[ring(FLAT).exit(21, MAIN)]);
    assert_eq!(folded(&stage.finish()), ["/node;long Hot.churn(long) 5"]);
}

#[test]
fn a_map_that_grows_gives_a_reused_address_to_each_owner_in_turn() {
    let mut stage = Stage::plain();
    stage.write_perf_map(3, "10000000 10 old\n");
    stage.drain(&[&runtime(), &samples(10..15)]);
    stage.write_perf_map(17, "10000000 10 old\n10000002 8 new\n");
    stage.drain(&[&samples(15..20)]);
    assert_eq!(folded(&stage.finish()), ["/node;new 3", "/node;old 7"]);
}

#[test]
fn rivals_for_an_address_that_come_without_times_are_reported() {
    let mut stage = Stage::plain();
    stage.drain(&[&runtime(), &samples(10..15)]);
    stage.write_perf_map(20, "10000000 10 stale\n10000000 10 fresh\n");
    let profile = stage.finish();
    assert_eq!(folded(&profile), ["/node;fresh 5"]);
    assert!(
        profile.runs[0].outcome.notes[0]
            .to_string()
            .starts_with("5 samples in JIT code of node lie where")
    );
}

#[test]
fn a_jitdump_settles_owners_by_time_however_late_it_is_flushed() {
    let loads = [(5, "first"), (12, "second"), (19, "third")];
    for flushed_early in 0..=loads.len() {
        let mut stage = Stage::plain();
        let dump = stage.scratch.write("jit-7.dump", jitdump(&loads[..flushed_early]));
        stage.drain(&[runtime().map(3, 7, 0x2000_0000, dump.to_str().unwrap()), &samples(10..20)]);
        stage.scratch.write("jit-7.dump", jitdump(&loads));
        assert_eq!(
            folded(&stage.finish()),
            ["/node;first 2", "/node;second 7", "/node;third 1"],
            "{flushed_early}"
        );
    }
}

#[test]
fn unnamed_code_brings_the_switch_that_would_name_it() {
    let mut stage = Stage::plain();
    stage.drain(&[&runtime(), &samples(10..15)]);
    let profile = stage.finish();
    assert_eq!(folded(&profile), ["/node;anon+4 5"]);
    assert!(
        profile.runs[0].outcome.notes[0]
            .to_string()
            .contains("--perf-basic-prof --interpreted-frames")
    );
}

#[test]
fn a_forked_child_inherits_the_names_as_they_stood() {
    let mut stage = Stage::plain();
    stage.drain(&[&runtime()]);
    stage.write_perf_map(5, "10000000 10 shared\n");
    let mut ring = ring(FLAT);
    ring.fork(6, MAIN, (8, 8)).sample(7, (8, 8), CODE);
    stage.drain(&[&ring]);
    assert_eq!(folded(&stage.finish()), ["/node;shared 1"]);
}

#[test]
fn the_map_of_the_program_before_an_exec_names_nothing() {
    const SECOND: u64 = 1_000_000_000;
    let mut stage = Stage::plain();
    stage.write_perf_map(5, "10000000 10 old\n");
    let mut ring = ring(FLAT);
    ring.exec(SECOND, 7, 0x40_0000, "/next")
        .map(SECOND, 7, CODE, "//anon")
        .sample(SECOND, MAIN, CODE);
    stage.drain(&[&ring]);
    assert_eq!(folded(&stage.finish()), ["/next;anon+0 1"]);
}

#[test]
fn the_tiers_of_a_function_of_node_are_one_however_late_they_are_named() {
    let (early, late) = ("10000000 10 JS:~run /a.js:3:4\n", "10000010 10 JS:*run /a.js:3:4\n");
    for reads_runtimes in [true, false] {
        let mut stage = Stage::new(Settings { reads_runtimes, ..Settings::default() }, Unit::Count);
        stage.write_perf_map(3, early);
        stage.drain(&[&runtime(), samples(10..15).sample(15, MAIN, CODE + 20)]);
        stage.write_perf_map(20, &[early, late].concat());
        let profile = stage.finish();
        if !reads_runtimes {
            assert_eq!(
                folded(&profile),
                ["/node;JS:*run /a.js:3:4 1", "/node;JS:~run /a.js:3:4 5"]
            );
            continue;
        }
        assert_eq!(folded(&profile), ["/node;run 6"]);
        for sample in &profile.observations {
            let location = profile.locations[profile.stacks[sample.stack].location];
            let image = &profile.images[location.image];
            assert_eq!(
                (image.kind, image.path.to_string(), location.line),
                (ImageKind::Source, "/a.js".into(), 3)
            );
        }
    }
}
