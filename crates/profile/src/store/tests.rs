use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::encode::Encoder;
use super::*;
use crate::*;

fn event() -> Event {
    Event {
        name: "CPU_CLOCK".into(),
        description: "time".into(),
        code: None,
        unit_mask: 0,
        mask_description: String::new(),
        rate: Rate::Period(1000),
        unit: Unit::CpuNanoseconds,
        kernel: true,
        user: true,
        has_stacks: true,
    }
}

/// The updates of a recorder that meets one new function for each list of counts.
fn updates(counts: &[Vec<u64>]) -> Vec<Update> {
    let image = ImageId::from_index(0);
    let (event_id, task) = (EventId::from_index(0), TaskId::from_index(0));
    let update = |(index, counts): (usize, &Vec<u64>)| {
        let start = FileOffset(index as u64 * 16);
        let name = format!("f{index}").into();
        let function = Some(FunctionId::from_index(index));
        let sample = |(stack, &count): (usize, &u64)| Sample {
            event: event_id,
            task,
            stack: StackId::from_index(stack),
            tally: Tally { count, weight: count * 1000 + stack as u64 },
        };
        let first = index == 0;
        Update {
            events: first.then(event).into_iter().collect(),
            images: first
                .then(|| Image::without_file("/bin/p", ImageKind::File))
                .into_iter()
                .collect(),
            tasks: first.then(|| Task::of(image)).into_iter().collect(),
            functions: vec![Function { image, name, start, size: 16, address: start.0 + 0x1000 }],
            locations: vec![Location { image, offset: start, function }],
            stacks: vec![Frame {
                caller: (index % 3 != 0).then(|| StackId::from_index(index / 2)),
                location: LocationId::from_index(index),
            }],
            samples: counts.iter().take(index + 1).enumerate().map(sample).collect(),
            ..Update::default()
        }
    };
    counts.iter().enumerate().map(update).collect()
}

fn sum(updates: &[Update]) -> Profile {
    let mut profile = GrowingProfile::new(Run::default());
    updates.iter().for_each(|update| profile.apply(update.clone()));
    profile.finish()
}

fn file_of(updates: &[Update]) -> Vec<u8> {
    let mut encoder = Encoder::default();
    let mut bytes = chunk::file_header(chunk::VERSION);
    encoder.add_run(&Run::default());
    for update in updates {
        bytes.extend(encoder.take_bytes());
        encoder.add_update(update);
    }
    encoder.add_end();
    [bytes, encoder.take_bytes()].concat()
}

fn read(bytes: &[u8]) -> Session {
    read_bytes(bytes, Path::new("the-file")).unwrap()
}

fn total(profile: &Profile) -> u64 {
    profile.samples.iter().map(|sample| sample.tally.count).sum()
}

fn counts() -> impl Strategy<Value = Vec<Vec<u64>>> {
    prop::collection::vec(prop::collection::vec(1..1_000_000_u64, 1..6), 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_file_reads_as_the_sum_of_its_updates(counts in counts()) {
        let updates = updates(&counts);
        let session = read(&file_of(&updates));
        prop_assert!(session.warnings.is_empty());
        prop_assert_eq!(session.profile, sum(&updates));
    }

    #[test]
    fn merging_keeps_totals_and_shares_rows(counts in counts()) {
        let profile = sum(&updates(&counts));
        let merged = Profile::merge(vec![profile.clone(), profile.clone()]);
        prop_assert_eq!(total(&merged), 2 * total(&profile));
        prop_assert_eq!(merged.stacks, profile.stacks);
    }

    #[test]
    fn any_content_in_a_sound_chunk_gives_valid_ids(noise in prop::collection::vec(0..16_u8, 0..200)) {
        let mut bytes = file_of(&updates(&[vec![1], vec![2, 3]]));
        chunk::Packer::default().pack(&noise, &mut bytes);
        let profile = read(&bytes).profile;
        let merged = Profile::merge(vec![profile.clone(), Profile::default()]);
        prop_assert_eq!(total(&merged), total(&profile));
    }
}

#[test]
fn every_prefix_reads_as_whole_updates_with_a_warning() {
    let updates = updates(&[vec![5], vec![1, 2], vec![3, 4, 5]]);
    let totals: Vec<u64> = (0..updates.len()).map(|end| total(&sum(&updates[..end]))).collect();
    let bytes = file_of(&updates);
    let mut seen = Vec::new();
    for end in 0..bytes.len() {
        let session = read(&bytes[..end]);
        assert!(session.warnings[0].starts_with("the-file "), "at {end}");
        seen.push(total(&session.profile));
    }
    seen.dedup();
    assert_eq!(seen, totals);
}

#[test]
fn every_flipped_bit_is_noticed() {
    let updates = updates(&[vec![5], vec![1, 2], vec![3, 4, 5]]);
    let sound = file_of(&updates);
    for bit in 0..sound.len() * 8 {
        let mut bytes = sound.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let session = read(&bytes);
        assert!(session.warnings[0].starts_with("the-file is damaged"), "bit {bit}");
        assert!(total(&session.profile) <= total(&sum(&updates)));
    }
}

#[test]
fn what_follows_a_damaged_chunk_is_still_read() {
    let updates = updates(&[vec![5], vec![100, 200], vec![7, 1000]]);
    let mut bytes = file_of(&updates);
    let in_second_update = file_of(&updates[..1]).len() + 25;
    bytes[in_second_update] ^= 1;
    assert_eq!(total(&read(&bytes).profile), 5 + 7);
}

#[test]
fn late_names_and_retractions_correct_earlier_updates() {
    let mut updates = updates(&[vec![5], vec![1, 2]]);
    updates[0].locations[0].function = None;
    updates[1].late_names = vec![(LocationId::from_index(0), FunctionId::from_index(1))];
    updates[1].retracted = vec![updates[0].samples[0]];
    let profile = read(&file_of(&updates)).profile;
    assert_eq!(profile.locations.rows()[0].function, Some(FunctionId::from_index(1)));
    assert_eq!(total(&profile), 3);
}

#[test]
fn a_profile_of_many_chunks_round_trips() {
    let mut builder = ProfileBuilder::default();
    let (event, image) =
        (builder.event(event()), builder.image(Image::without_file("a", ImageKind::File)));
    let task = builder.task(Task::of(image));
    let location = builder.location(Location { image, offset: FileOffset(1), function: None });
    let mut caller = None;
    for count in 1..60_000 {
        let stack = builder.frame(caller, location);
        builder.add_sample(Sample { event, task, stack, tally: Tally { count, weight: 7 } });
        caller = Some(stack);
    }
    builder.add_arc(CallArc { event, task, caller: location, callee: location, count: 3 });
    let profile = builder.finish();
    let folder = tempfile::tempdir().unwrap();
    write_profile(&folder.path().join(run_file_name(1)), &profile).unwrap();
    assert!(read_session(folder.path()).unwrap().profile == profile);
}

#[test]
fn newer_and_oversized_files_are_refused() {
    let newer = chunk::file_header(chunk::VERSION + 1);
    assert!(matches!(read_bytes(&newer, Path::new("f")), Err(StoreError::TooNew(..))));
    let mut huge = chunk::file_header(chunk::VERSION);
    let sizes = entry::Entry::Sizes(entry::Sizes { stacks: u32::MAX, ..Default::default() });
    chunk::Packer::default().pack(&postcard::to_stdvec(&sizes).unwrap(), &mut huge);
    assert!(matches!(read_bytes(&huge, Path::new("f")), Err(StoreError::TooLarge(_))));
}

fn record(root: &Path, placement: Placement, count: u64) {
    let mut session = SessionDir::lock(Some(root), placement).unwrap();
    session.begin(&Run::default()).unwrap().finish(&updates(&[vec![count]])[0]).unwrap();
    session.log("a run\n").unwrap();
}

fn total_in(root: &Path, session: &str) -> u64 {
    total(&read_session(&root.join("samples").join(session)).unwrap().profile)
}

#[test]
fn a_run_replaces_or_joins_the_current_session() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    for count in [1, 10, 100] {
        record(root, Placement::Replace, count);
    }
    record(root, Placement::Append, 1000);
    drop(SessionDir::lock(Some(root), Placement::Replace).unwrap());
    assert_eq!((total_in(root, "previous"), total_in(root, "current")), (10, 1100));
    assert_eq!(fs::read_dir(root.join("samples")).unwrap().count(), 3);
    let file = fs::metadata(root.join("samples/current/run-2.profile")).unwrap();
    assert_eq!(file.permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_live_run_reads_across_compaction_and_keeps_others_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = SessionDir::lock(Some(folder.path()), Placement::Replace).unwrap();
    let mut writer = session.begin(&Run::default()).unwrap();
    let updates = updates(&[vec![5], vec![1, 2], vec![3, 4, 5]]);
    writer.append(&updates[0]).unwrap();
    writer.append(&updates[1]).unwrap();
    let size = || fs::metadata(session.current().join("run-1.profile")).unwrap().len();
    let before = size();
    writer.compact();
    assert!(size() < before);
    let live = read_session(&session.current()).unwrap();
    assert_eq!((live.profile.runs[0].outcome.state, total(&live.profile)), (RunState::Live, 8));
    assert!(live.warnings.is_empty());
    assert!(matches!(
        SessionDir::lock(Some(folder.path()), Placement::Append),
        Err(StoreError::Busy(_))
    ));
    writer.finish(&updates[2]).unwrap();
    assert_eq!(read_session(&session.current()).unwrap().profile, sum(&updates));
}

#[test]
fn planted_links_lead_nowhere() {
    let folder = tempfile::tempdir().unwrap();
    let (root, victim) = (folder.path().join("session"), folder.path().join("victim"));
    fs::create_dir_all(root.join("samples")).unwrap();
    fs::create_dir(&victim).unwrap();
    fs::write(victim.join("file"), "kept").unwrap();
    symlink(&victim, root.join("samples/current")).unwrap();
    symlink(&victim, root.join("samples/previous")).unwrap();
    symlink(victim.join("file"), root.join("samples/operf.log")).unwrap();
    symlink(victim.join("file"), root.join("samples/.starting")).unwrap();
    assert!(SessionDir::lock(Some(&root), Placement::Append).is_err());
    record(&root, Placement::Replace, 1);
    fs::remove_dir_all(root.join("samples")).unwrap();
    symlink(&victim, root.join("samples")).unwrap();
    assert!(SessionDir::lock(Some(&root), Placement::Replace).is_err());
    assert_eq!(fs::read_dir(&victim).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(victim.join("file")).unwrap(), "kept");
}

/// One function that calls itself: 100 ns outside, and `inner_ns` inside.
fn timed(inner_ns: u64) -> Profile {
    let mut builder = ProfileBuilder::default();
    let image = builder.image(Image::without_file("a", ImageKind::File));
    let start = FileOffset(0);
    let function =
        builder.function(Function { image, name: "f".into(), start, size: 1, address: 0 });
    let location = builder.location(Location { image, offset: start, function: Some(function) });
    let mut caller = None;
    for (duration_ns, self_ns) in [(100, 100 - inner_ns), (inner_ns, inner_ns)] {
        let (path, mut times) = (builder.frame(caller, location), Times::default());
        times.add_call(duration_ns, self_ns);
        builder.add_timing(path, &times);
        caller = Some(path);
    }
    let slow =
        SlowCall { location, tid: 7, thread_name: "t".into(), start_ns: 5, duration_ns: 100 };
    Profile { timed_runs: vec![TimedRun::default()], slow_calls: vec![slow], ..builder.finish() }
}

#[test]
fn merged_timings_add_up_and_count_recursion_once() {
    let merged = Profile::merge(vec![timed(30), sum(&updates(&[vec![5]])), timed(10)]);
    assert_eq!((merged.timings.len(), merged.slow_calls.len()), (2, 2));
    let [FunctionTiming { total_ns, times, .. }] = &merged.function_timings()[..] else { panic!() };
    assert_eq!((times.calls, *total_ns, times.sum_ns, times.self_ns), (4, 200, 240, 200));
    assert_eq!((times.min_ns, times.percentile_ns(50), times.max_ns), (10, Some(30), 100));
}

#[test]
fn timings_join_the_samples_and_push_older_timings_aside() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    record(root, Placement::Replace, 9);
    for (inner_ns, is_last) in [(30, true), (10, false)] {
        let mut session = SessionDir::lock(Some(root), Placement::Append).unwrap();
        session.begin_timings().unwrap().save(&timed(inner_ns), is_last).unwrap();
    }
    assert_eq!(read_session(&root.join("samples/previous")).unwrap().profile, timed(30));
    let current = read_session(&root.join("samples/current")).unwrap().profile;
    assert_eq!((total(&current), current.runs.len()), (9, 1));
    assert_eq!(current.function_timings()[0].times.min_ns, 10);
    assert_eq!(current.timed_runs[0].run.outcome.state, RunState::Cut);
}
