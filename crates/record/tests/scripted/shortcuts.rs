//! The recorder's fast paths must not change a result: it counts flat samples out of turn, and
//! interns stacks in groups.

use std::collections::{BTreeMap, BTreeSet};

use operf_profile::Unit;
use operf_record::Settings;

use crate::stage::*;

const MS: u64 = 1_000_000;
const BASES: [u64; 2] = [0x40_0000, 0x80_0000];

#[test]
fn flat_samples_go_by_the_mappings_and_slices_of_their_own_time() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sideband = ring(FLAT);
    let mut cpus = vec![ring(FLAT); 4];
    let mut files = BTreeMap::new();
    let mut expected = BTreeMap::<_, u64>::new();
    for pid in [2, 3] {
        sideband.exec(0, pid, BASES[0], "/app").map(0, pid, BASES[1], "/lib");
        files.extend([((pid, 0), "/app".to_owned()), ((pid, 1), "/lib".to_owned())]);
    }
    // For each CPU, the pid that runs there, and the index in `BASES` of the mapping that it is in.
    let mut running = [(2, 0); 4];
    for time in (1..20_000).map(|tick| tick * 1000) {
        let cpu = random.usize(..4);
        let offset = random.u64(..3);
        let (pid, place) = running[cpu];
        match random.u32(..500) {
            0 => {
                files.insert((pid, place), format!("/lib{time}"));
                sideband.map(time, pid, BASES[place], &files[&(pid, place)]);
            }
            1..40 => running[cpu] = (random.u32(2..4), random.usize(..2)),
            _ => {
                cpus[cpu].sample(time, (pid, pid), BASES[place] + offset);
                let key = (pid, time / MS / 2 * 2, files[&(pid, place)].clone(), offset);
                *expected.entry(key).or_default() += 1;
            }
        }
    }
    let settings = Settings { time_slice_ms: Some(2), ..Settings::default() };
    let mut stage = Stage::new(settings, Unit::Count);
    stage.drain_apart(&sideband, &cpus);
    let profile = stage.finish();

    let mut counted = BTreeMap::new();
    for sample in &profile.observations {
        let task = &profile.label_sets[sample.labels];
        let location = profile.locations[profile.stacks[sample.stack].location];
        let file = profile.images[location.image].path.to_string();
        let key = (task.tgid.unwrap().0, task.time.unwrap().as_millis(), file, location.offset.0);
        *counted.entry(key).or_default() += sample.tally.count;
        assert_eq!(sample.tally.weight, sample.tally.count * PERIOD);
    }
    assert_eq!(counted, expected);
    assert_eq!(profile.runs[0].outcome.samples, expected.values().sum::<u64>());
}

#[test]
fn each_distinct_stack_is_stored_once_with_its_own_count() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut samples = ring(CHAINS);
    let mut expected = BTreeMap::<_, u64>::new();
    let mut prefixes = BTreeSet::new();
    samples.exec(0, 7, BASES[0], "/app");
    for time in 1..10_000 {
        let offsets: Vec<_> = (0..random.usize(1..16)).map(|_| random.u64(1..4)).collect();
        prefixes.extend((1..=offsets.len()).map(|depth| offsets[..depth].to_vec()));
        let frames: String = offsets.iter().map(|offset| format!(";/app+{offset}")).collect();
        *expected.entry(format!("/app{frames}")).or_default() += 1;
        let calls = offsets.iter().rev().zip(0..);
        let words: Vec<_> = calls.map(|(at, depth)| BASES[0] + at + u64::from(depth > 0)).collect();
        samples.sample_with(time, (7, 7), words[0], &chain(&words));
    }
    let mut stage = Stage::plain();
    stage.drain(&[&samples]);
    let profile = stage.finish();
    let counts = tallies(&profile).into_iter().map(|(stack, tally)| (stack, tally.count));
    assert_eq!(BTreeMap::from_iter(counts), expected);
    assert_eq!(profile.stacks.len(), prefixes.len());
}
