//! Properties of the store: round trips, truncation, damage, compaction, budgets and locking.

use std::fs;
use std::io::Cursor;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use operf_profile::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prost::Message;

use crate::chunk::{ChunkFile, Packer, Summary};
use crate::encode::Encoder;
use crate::*;

const SECOND: u64 = 1_000_000_000;
const ANYTHING: Summary = Summary { rows: true, metadata: true, times: None, seals: false };

fn metric() -> Metric {
    Metric { rate: Rate::Period(1000), ..Metric::new("CPU_CLOCK", Unit::CpuNanoseconds) }
}

/// The updates of a recorder that meets one new function for each list of counts, 25 s apart.
fn updates(counts: &[Vec<u64>]) -> Vec<Update> {
    let image = ImageId::from_index(0);
    let update = |(index, counts): (usize, &Vec<u64>)| {
        let start = FileOffset(index as u64 * 16);
        let observation = |(stack, &count): (usize, &u64)| Dated {
            observation: Observation {
                metric: MetricId::from_index(0),
                labels: LabelSetId::from_index(0),
                stack: StackId::from_index(stack),
                tally: Tally { count, weight: count * 1000 + stack as u64 },
            },
            slices: None,
        };
        let counts = &counts[..counts.len().min(index + 1)];
        let is_first = index == 0;
        Update {
            metrics: Vec::from_iter(is_first.then(metric)),
            images: Vec::from_iter(
                is_first.then(|| Image::without_file("/bin/p", ImageKind::File)),
            ),
            label_sets: Vec::from_iter(is_first.then(|| LabelSet::of(image))),
            functions: vec![Function::new(
                image,
                format!("f{index}").into(),
                start,
                16,
                start.0 + 0x1000,
            )],
            locations: vec![Location::new(image, start, Some(FunctionId::from_index(index)))],
            stacks: vec![Frame {
                caller: (index % 3 != 0).then(|| StackId::from_index(index / 2)),
                location: LocationId::from_index(index),
            }],
            window: Window {
                start: RunTime(index as u64 * 25 * SECOND),
                end: RunTime((index as u64 + 1) * 25 * SECOND),
                samples: counts.iter().sum(),
                observations: counts.iter().enumerate().map(observation).collect(),
                ..Window::default()
            },
            ..Update::default()
        }
    };
    counts.iter().enumerate().map(update).collect()
}

fn sum(updates: &[Update]) -> Profile {
    let mut profile = GrowingProfile::new(Run::default(), usize::MAX);
    updates.iter().for_each(|update| profile.apply(update.clone()));
    profile.finish()
}

fn file_of(updates: &[Update]) -> Vec<u8> {
    let mut encoder = Encoder::default();
    let mut bytes = chunk::file_header(chunk::VERSION);
    encoder.add_run(wire::Run::of(&Run::default(), 1));
    for update in updates {
        bytes.extend(encoder.take_bytes());
        encoder.add_update(update);
    }
    encoder.add_end(wire::End::Run);
    [bytes, encoder.take_bytes()].concat()
}

fn compacted(file: &[u8], budget: usize) -> Vec<u8> {
    let mut bytes = chunk::file_header(chunk::VERSION);
    let chunks = ChunkFile::open(Cursor::new(file), file.len() as u64).unwrap();
    compact::compact(chunks, &mut bytes, budget, &AtomicBool::new(false)).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Profile {
    read_bytes(bytes, Path::new("the-file"), &Query::default()).unwrap().profile
}

fn read_folder(folder: &Path) -> Profile {
    read_session(folder, &Query::default()).unwrap().profile
}

fn total(profile: &Profile) -> u64 {
    profile.observations.iter().map(|sample| sample.tally.count).sum()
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
        prop_assert!(session.notes.is_empty());
        prop_assert_eq!(session, sum(&updates));
    }

    #[test]
    fn compaction_under_any_budget_changes_no_sum(counts in counts(), budget in 0..2000_usize) {
        let file = file_of(&updates(&counts));
        prop_assert_eq!(read(&compacted(&file, budget)), read(&file));
    }

    #[test]
    fn merging_keeps_totals_and_shares_rows(counts in counts()) {
        let profile = sum(&updates(&counts));
        let merged = Profile::merge(vec![profile.clone(), profile.clone()]);
        prop_assert_eq!(total(&merged), 2 * total(&profile));
        prop_assert_eq!(merged.stacks.len(), profile.without_unused_rows().stacks.len());
    }

    #[test]
    fn any_content_in_a_sound_chunk_gives_valid_ids(noise in prop::collection::vec(0..16_u8, 0..200)) {
        let mut bytes = file_of(&updates(&[vec![1], vec![2, 3]]));
        Packer::default().pack(&noise, ANYTHING, &mut bytes);
        let profile = read(&bytes);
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
        assert!(session.notes[0].to_string().starts_with("the-file "), "at {end}");
        seen.push(total(&session));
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
        assert!(session.notes[0].to_string().starts_with("the-file is damaged"), "bit {bit}");
        assert!(total(&session) <= total(&sum(&updates)));
    }
}

#[test]
fn what_follows_a_damaged_chunk_is_still_read() {
    let updates = updates(&[vec![5], vec![100, 200], vec![7, 1000]]);
    let mut bytes = file_of(&updates);
    let in_second_update = file_of(&updates[..1]).len() + 40;
    bytes[in_second_update] ^= 1;
    assert_eq!(total(&read(&bytes)), 5 + 7);
}

#[test]
fn late_names_and_retractions_correct_earlier_updates() {
    let mut updates = updates(&[vec![5], vec![1, 2]]);
    updates[0].locations[0].function = None;
    updates[0].tickets = vec![(LocationId::from_index(0), Ticket(9))];
    let (name, start) = ("late".into(), FileOffset(0));
    let source = Some(operf_profile::FunctionSource { file: "/a.js".into(), first_line: 3 });
    updates[1].late_names = vec![LateName {
        ticket: Ticket(9),
        name,
        start,
        size: 4,
        address: 0,
        source: source.clone(),
    }];
    updates[1].window.retracted = updates[0].window.observations.clone();
    for file in [file_of(&updates), compacted(&file_of(&updates), 1 << 20)] {
        let profile = read(&file);
        let function = profile.locations.rows()[0].function.unwrap();
        assert_eq!(
            (profile.functions[function].name.to_string(), total(&profile)),
            ("late".into(), 3)
        );
        assert_eq!(profile.functions[function].source, source);
    }
}

#[test]
fn a_levels_history_has_each_state_for_as_long_as_it_held() {
    let mut updates = updates(&[vec![5], vec![5, 20], vec![5, 20, 7], vec![6, 20, 7, 1], vec![6]]);
    updates[0].metrics[0].is_level = true;
    // The second slice is stated twice.
    for (update, second) in updates.iter_mut().zip([0, 30, 30, 80, 110]) {
        let slices = Some(Slices::one(RunTime(second * SECOND)));
        update.window.observations.iter_mut().for_each(|dated| dated.slices = slices);
    }
    let query = Query { level_history: true, ..Query::default() };
    for file in [file_of(&updates), compacted(&file_of(&updates), 1 << 20)] {
        let profile = read_bytes(&file, Path::new("f"), &query).unwrap().profile;
        let seconds = |time: RunTime| time.0 / SECOND;
        let mut rows = Vec::from_iter(profile.observations.iter().map(|row| {
            let labels = &profile.label_sets[row.labels];
            (row.tally.count, labels.time.map(seconds).unwrap(), labels.until().map(seconds))
        }));
        rows.sort_unstable();
        let ended = |count, since, until| (count, since, Some(until));
        let expected = [
            ended(1, 80, 110),
            ended(5, 0, 80),
            (6, 80, None),
            ended(7, 30, 110),
            ended(20, 30, 110),
        ];
        assert_eq!(rows, expected);

        let quiet =
            Query { times: vec![RunTime(70 * SECOND)..RunTime(75 * SECOND)], ..Query::default() };
        assert_eq!(total(&read_bytes(&file, Path::new("f"), &quiet).unwrap().profile), 32);
    }
}

#[test]
fn a_level_is_its_latest_state_and_adds_up_only_across_runs() {
    let mut updates = updates(&[vec![500], vec![10, 20], vec![1, 2]]);
    updates[0].metrics[0].is_level = true;
    for update in &mut updates {
        let slices = Some(Slices::one(update.window.start));
        update.window.observations.iter_mut().for_each(|dated| dated.slices = slices);
    }
    for file in [file_of(&updates), compacted(&file_of(&updates), 1 << 20)] {
        assert_eq!(total(&read(&file)), 3);
        let query = Query { times: vec![RunTime(0)..RunTime(30 * SECOND)], ..Query::default() };
        assert_eq!(total(&read_bytes(&file, Path::new("f"), &query).unwrap().profile), 30);
    }
    let mut emptied = updates.clone();
    emptied[2]
        .window
        .observations
        .iter_mut()
        .for_each(|it| it.observation.tally = Tally::default());
    assert_eq!(total(&read(&file_of(&emptied))), 0);
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let mut session = SessionDir::lock(Some(folder.path()), Placement::Append).unwrap();
        let mut writer = session.begin(&Run::default(), 1 << 20).unwrap();
        writer.append(&updates[0]).unwrap();
        writer.append(&Update { ends_segment: true, ..updates[1].clone() }).unwrap();
        writer.finish(&updates[0]).unwrap();
    }
    assert_eq!(total_in(folder.path(), "current"), 2 * 500);
}

/// A chain of frames, each with an observation in a slice of its own, in one of `threads` threads.
fn large_profile(rows: u64, threads: u64) -> Profile {
    let mut builder = ProfileBuilder::default();
    builder.add_run(Run { time_slice_ms: Some(1), ..Run::default() });
    let metric = builder.metric(Metric { unit: Unit::Bytes, granularity: 4, ..metric() });
    let image = builder.image(Image::without_file("a", ImageKind::File));
    let source = Some(FunctionSource { file: "a.py".into(), first_line: 3 });
    let function =
        Some(builder.function(Function { source, ..Function::named(image, "f".into()) }));
    let location = builder.location(Location { image, offset: FileOffset(1), function, line: 7 });
    let others = vec![Label { key: "size".into(), value: LabelValue::Number(-1, "bytes".into()) }];
    let mut caller = None;
    for row in 0..rows {
        let (stack, tally) = (builder.frame(caller, location), Tally { count: row + 1, weight: 7 });
        let (tid, time) =
            (Some(Tid((row % threads) as u32)), Some(RunTime::from_millis(row / threads)));
        let labels = LabelSet { tid, time, others: others.clone(), ..LabelSet::of(image) };
        let labels = builder.label_set(labels);
        builder.observe(Observation { metric, labels, stack, tally });
        caller = Some(stack);
    }
    let labels = builder.label_set(LabelSet::of(image));
    builder.add_arc(CallArc { metric, labels, caller: location, callee: location, count: 3 });
    builder.finish()
}

#[test]
fn a_profile_of_many_chunks_round_trips() {
    let profile = large_profile(60_000, 100);
    let folder = tempfile::tempdir().unwrap();
    write_profile(&folder.path().join(run_file_name(1)), &profile).unwrap();
    assert!(read_folder(folder.path()).without_unused_rows() == profile);
}

#[test]
fn a_timeline_too_fine_to_hold_gets_longer_slices_and_keeps_its_totals() {
    const THREADS: usize = 100;
    const SLICES: u64 = 10_000;
    let mut update = updates(&[vec![SLICES]]).remove(0);
    let labels = |tid| LabelSet { tid: Some(Tid(tid as u32)), ..update.label_sets[0].clone() };
    update.label_sets = (0..THREADS).map(labels).collect();
    let sleep = |thread| Dated {
        observation: Observation {
            labels: LabelSetId::from_index(thread),
            ..update.window.observations[0].observation
        },
        slices: Some(Slices { start: RunTime(0), count: SLICES }),
    };
    update.window.observations = (0..THREADS).map(sleep).collect();
    let folder = tempfile::tempdir().unwrap();
    let mut session = SessionDir::lock(Some(folder.path()), Placement::Replace).unwrap();
    let run = Run { time_slice_ms: Some(1), ..Run::default() };
    session.begin(&run, 0).unwrap().finish(&update).unwrap();
    let profile = read_folder(&session.current());
    assert_eq!(
        (total(&profile), profile.runs[0].time_slice_ms),
        (THREADS as u64 * SLICES, Some(4))
    );
    assert_eq!(profile.notes, [ReadingNote::SlicesJoined { slice_ms: 4 }.into()]);
}

#[test]
fn a_long_timeline_of_brief_processes_loses_their_ids_before_most_of_its_slices() {
    const PROCESSES: u64 = 4000;
    const STACKS: usize = 500;
    let mut update = updates(&[vec![1]]).remove(0);
    let first = (update.label_sets[0].clone(), update.window.observations[0].observation);
    let labels = |pid| LabelSet { tgid: Some(Pid(pid as u32)), ..first.0.clone() };
    update.label_sets = (0..PROCESSES).map(labels).collect();
    let callee_of =
        |caller| Frame { caller: Some(StackId::from_index(caller)), ..update.stacks[0] };
    update.stacks.extend(Vec::from_iter((0..STACKS - 1).map(callee_of)));
    let observations_of = |pid: u64| {
        let labels = LabelSetId::from_index(pid as usize);
        (0..STACKS).map(move |stack| Dated {
            observation: Observation { labels, stack: StackId::from_index(stack), ..first.1 },
            slices: Some(Slices::one(RunTime::from_millis(pid))),
        })
    };
    update.window.observations = (0..PROCESSES).flat_map(observations_of).collect();
    let folder = tempfile::tempdir().unwrap();
    let mut session = SessionDir::lock(Some(folder.path()), Placement::Replace).unwrap();
    let run = Run { time_slice_ms: Some(1), ..Run::default() };
    session.begin(&run, 0).unwrap().finish(&update).unwrap();
    let profile = read_folder(&session.current());
    assert_eq!(total(&profile), PROCESSES * STACKS as u64);
    let notes = [ReadingNote::SlicesJoined { slice_ms: 4 }, ReadingNote::ProcessesJoined];
    assert_eq!(profile.notes, notes.map(Note::from));

    let chosen_by_ids = Query { needs_ids: true, ..Query::default() };
    let profile = read_session(&session.current(), &chosen_by_ids).unwrap().profile;
    assert!(profile.observations.iter().all(|row| profile.label_sets[row.labels].tgid.is_some()));
}

#[test]
fn a_sum_past_its_budget_prunes_new_stacks_and_keeps_its_totals() {
    let mut sum = SeriesSum::new(0);
    let (short, long) = (large_profile(5, 1), large_profile(50, 1));
    let expected = total(&short) + total(&long);
    [short, long].into_iter().for_each(|profile| sum.add(profile.into(), Reach::Callers));
    let profile = sum.finish();
    assert_eq!((total(&profile), profile.stacks.len()), (expected, 5 + 2));
    assert_eq!(
        profile.notes,
        [ReadingNote::StacksPrunedInReading { samples: (6..=50).sum() }.into()]
    );
}

#[test]
fn a_sum_past_its_budget_prunes_known_stacks_under_new_labels() {
    let mut sum = SeriesSum::new(0);
    let (one_thread, many_threads) = (large_profile(50, 1), large_profile(50, 50));
    let expected = total(&one_thread) + total(&many_threads);
    [one_thread, many_threads].into_iter().for_each(|it| sum.add(it.into(), Reach::Callers));
    let profile = sum.finish();
    assert_eq!(total(&profile), expected);
    // The first three stacks are too short to prune.
    let note = ReadingNote::StacksPrunedInReading { samples: (4..=50).sum() };
    assert_eq!(profile.notes, [note.into()]);
}

/// Begins a run in `root`, and closes a segment with each of these counts.
fn record_segments(root: &Path, counts: &[u64]) -> RunWriter {
    let mut session = SessionDir::lock(Some(root), Placement::Replace).unwrap();
    let mut writer = session.begin(&Run::default(), 1 << 20).unwrap();
    for &count in counts {
        writer.append(&Update { ends_segment: true, ..updates(&[vec![count]]).remove(0) }).unwrap();
    }
    writer
}

#[test]
fn a_first_segment_brings_its_run_and_any_other_stands_alone() {
    let folder = tempfile::tempdir().unwrap();
    record_segments(folder.path(), &[1, 10, 100]).finish(&updates(&[vec![1000]])[0]).unwrap();
    for (name, expected) in [("1", 1111), ("1.2", 10), ("1.3", 100), ("1.4", 1000)] {
        let path = folder.path().join(format!("samples/current/run-{name}.profile"));
        let profile = read_file(&path, &Query::default()).unwrap().profile;
        assert_eq!((total(&profile), &profile.notes[..]), (expected, &[][..]));
    }
}

#[test]
fn missing_segments_are_counted_and_hide_no_others() {
    let folder = tempfile::tempdir().unwrap();
    record_segments(folder.path(), &[1, 10, 100]).finish(&updates(&[vec![1000]])[0]).unwrap();
    let current = folder.path().join("samples/current");
    for name in ["run-1.2.profile", "run-1.3.profile"] {
        fs::remove_file(current.join(name)).unwrap();
    }
    let profile = read_folder(&current);
    assert_eq!((total(&profile), profile.notes.len()), (1001, 1));
    assert!(profile.notes[0].to_string().ends_with("run-1.2.profile and the file after it"));
}

#[test]
fn a_run_whose_folder_is_removed_is_written_anew_with_its_closed_segments() {
    let folder = tempfile::tempdir().unwrap();
    let writer = record_segments(folder.path(), &[1, 10, 100]);
    fs::remove_dir_all(folder.path().join("samples")).unwrap();
    writer.finish(&updates(&[vec![1000]])[0]).unwrap();
    let profile = read_folder(&folder.path().join("samples/current"));
    assert_eq!((total(&profile), &profile.notes[..]), (1111, &[][..]));
}

#[test]
fn fields_and_notes_of_a_later_release_are_passed_over_or_shown_in_its_words() {
    let note = wire::Note { json: r#"{"kind":"new"}"#.into(), text: "its words".into() };
    let health = Some(wire::Health { notes: vec![note], ..wire::Health::default() });
    let mut content = wire::Chunk { health, ..wire::Chunk::default() }.encode_to_vec();
    content.extend(b"\xfa\x07\x03new");
    let mut bytes = file_of(&updates(&[vec![5]]));
    Packer::default().pack(&content, ANYTHING, &mut bytes);
    let profile = read(&bytes);
    assert_eq!((total(&profile), &profile.notes[..]), (5, &[][..]));
    assert_eq!(profile.runs[0].outcome.notes, [Note::text("its words")]);
}

#[test]
fn a_newer_file_is_refused_by_name_and_hides_no_other() {
    let newer = chunk::file_header(chunk::LATEST_VERSION + 1);
    let alone = read_bytes(&newer, Path::new("f"), &Query::default());
    assert!(matches!(alone, Err(StoreError::TooNew(..))));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(run_file_name(1)), newer).unwrap();
    fs::write(folder.path().join(run_file_name(2)), file_of(&updates(&[vec![5]]))).unwrap();
    let profile = read_folder(folder.path());
    assert!(
        total(&profile) == 5 && profile.notes[0].to_string().contains("run-1.profile has format")
    );
}

fn record(root: &Path, placement: Placement, count: u64) {
    let mut session = SessionDir::lock(Some(root), placement).unwrap();
    session.begin(&Run::default(), 1 << 20).unwrap().finish(&updates(&[vec![count]])[0]).unwrap();
    session.log("a run\n").unwrap();
}

fn total_in(root: &Path, session: &str) -> u64 {
    total(&read_folder(&root.join("samples").join(session)))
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
    let mut writer = session.begin(&Run::default(), 1 << 20).unwrap();
    // Each window has the same 5,000 stacks, with counts that do not compress.
    let mut first = updates(&[vec![1]]).remove(0);
    let frame = |index: usize| Frame {
        caller: index.checked_sub(1).map(StackId::from_index),
        ..first.stacks[0]
    };
    first.stacks = (0..5000).map(frame).collect();
    let row = first.window.observations.remove(0);
    writer.append(&first).unwrap();
    let size = || fs::metadata(session.current().join("run-1.profile")).unwrap().len();
    let (mut expected, mut largest, mut noise) = (0, 0, 1_u64);
    while size() >= largest {
        largest = size();
        assert!(largest < 100 << 20, "it is never compacted");
        let observation = |stack| {
            noise = noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let tally = Tally { count: 1 + (noise >> 34), weight: 0 };
            expected += tally.count;
            Dated {
                observation: Observation {
                    stack: StackId::from_index(stack),
                    tally,
                    ..row.observation
                },
                ..row
            }
        };
        let window =
            Window { observations: (0..5000).map(observation).collect(), ..Window::default() };
        writer.append(&Update { window, ..Update::default() }).unwrap();
    }
    let live = read_folder(&session.current());
    assert_eq!(
        (live.runs[0].outcome.state, total(&live), &live.notes[..]),
        (RunState::Live, expected, &[][..])
    );
    let rival = SessionDir::lock(Some(folder.path()), Placement::Append);
    assert!(matches!(rival, Err(StoreError::Busy(_))));
    writer.finish(&Update::default()).unwrap();
    let finished = read_folder(&session.current());
    assert_eq!((finished.runs[0].outcome.state, total(&finished)), (RunState::Finished, expected));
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
    let function = builder.function(Function::new(image, "f".into(), start, 1, 0));
    let location = builder.location(Location::new(image, start, Some(function)));
    let mut caller = None;
    for (duration_ns, self_ns) in [(100, 100 - inner_ns), (inner_ns, inner_ns)] {
        let (path, mut times) = (builder.frame(caller, location), Times::default());
        times.add_call(duration_ns, self_ns);
        builder.add_timing(path, &times);
        caller = Some(path);
    }
    let slow = SlowCall {
        location,
        tid: Tid(7),
        thread_name: "t".into(),
        start: Timestamp(5),
        duration_ns: 100,
    };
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
    assert_eq!(read_folder(&root.join("samples/previous")), timed(30));
    let current = read_folder(&root.join("samples/current"));
    assert_eq!((total(&current), current.runs.len()), (9, 1));
    assert_eq!(current.function_timings()[0].times.min_ns, 10);
    assert_eq!(current.timed_runs[0].run.outcome.state, RunState::Cut);
}
