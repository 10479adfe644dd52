//! Records made-up histories and reads them back: ranges, retention, clock jumps and damage.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use operf_profile::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;
use crate::{Placement, SessionDir, read_bytes, read_session};

/// A whole hour on the clock, in seconds since the epoch.
const NOON: u64 = 1_700_002_800;
const MINUTES: Retention =
    Retention { window: Duration::from_secs(60), age: Duration::MAX, size: u64::MAX };

/// Stands for a recorder, each second of which has samples in a function of its own.
struct Recording {
    session: SessionDir,
    writer: HistoryWriter,
    origin: u64,
    second: u64,
    /// The functions in the present segment.
    functions: usize,
    name_length: usize,
    period: u64,
}

impl Recording {
    fn begin(folder: &TempDir, started: u64, retention: Retention) -> Self {
        let mut session = SessionDir::lock(Some(folder.path()), Placement::Keep).unwrap();
        let machine = Machine { host: "web".into(), ..Machine::default() };
        let run = Run { machine, started, ..Run::default() };
        let writer = session.begin_history(&run, retention).unwrap();
        Self {
            session,
            writer,
            origin: started,
            second: 0,
            functions: 0,
            name_length: 1,
            period: 10,
        }
    }

    /// The next `seconds`, with `count` samples in the first of them.
    fn update(&mut self, seconds: u64, count: u64) -> Update {
        let (image, index) = (ImageId::from_index(0), self.functions);
        let [start, end] = [self.second, self.second + seconds].map(RunTime::from_secs);
        let mut random = fastrand::Rng::with_seed(self.second);
        let name = String::from_iter((0..self.name_length).map(|_| random.alphanumeric()));
        let offset = FileOffset(self.second * 16);
        let observation = Observation {
            metric: MetricId::from_index(0),
            labels: LabelSetId::from_index(0),
            stack: StackId::from_index(index),
            tally: Tally { count, weight: count * self.period },
        };
        let observations = vec![Dated { observation, slices: Some(Slices::one(start)) }];
        let mut update = Update {
            functions: vec![Function::new(image, name.into(), offset, 16, offset.0)],
            locations: vec![Location::new(image, offset, Some(FunctionId::from_index(index)))],
            stacks: vec![Frame { caller: None, location: LocationId::from_index(index) }],
            window: Window { start, end, samples: count, observations, ..Window::default() },
            ends_segment: self.writer.wants_new_segment(),
            ..Update::default()
        };
        if index == 0 {
            let rate = Rate::Period(self.period);
            update.metrics.push(Metric { rate, ..Metric::new("CPU_CLOCK", Unit::CpuNanoseconds) });
            update.images.push(Image::without_file("/bin/p", ImageKind::File));
            update.label_sets.push(LabelSet::of(image));
        }
        self.second += seconds;
        update
    }

    fn append(&mut self, update: Update) {
        self.functions = if update.ends_segment { 0 } else { self.functions + 1 };
        self.writer.append(&update, RunTime::from_secs(self.origin)).unwrap();
    }

    /// Records one sample a second.
    fn run_for(&mut self, seconds: u64) -> &mut Self {
        for _ in 0..seconds {
            let update = self.update(1, 1);
            self.append(update);
        }
        self
    }

    fn finish(mut self) {
        let now = RunTime::from_secs(self.second);
        let last = Update {
            window: Window { start: now, end: now, ..Window::default() },
            ..Update::default()
        };
        self.writer.finish(&last, RunTime::from_secs(self.origin)).unwrap();
    }
}

fn current(folder: &TempDir) -> PathBuf {
    SessionDir::current_in(Some(folder.path()))
}

fn read_range(folder: &TempDir, since: Option<u64>, until: Option<u64>) -> Profile {
    let query = Query { clock: ClockRange { since, until }, ..Query::default() };
    read_session(&current(folder), &query).unwrap().profile
}

fn read_all(folder: &TempDir) -> Profile {
    read_range(folder, None, None)
}

fn total(profile: &Profile) -> u64 {
    profile.observations.iter().map(|row| row.tally.count).sum()
}

fn followed(folder: &TempDir) -> Vec<SealedWindow> {
    let mut windows = Vec::new();
    for path in kept_segments(&current(folder)).unwrap() {
        let mut follower = Follower::open(&path).unwrap();
        windows.extend(std::iter::from_fn(|| follower.next_window().unwrap()));
        assert!(!follower.is_damaged());
    }
    windows
}

/// What `du` says, for blocks of 4 KiB.
fn space(path: &Path) -> u64 {
    let below = fs::read_dir(path).into_iter().flatten().map(|it| space(&it.unwrap().path()));
    path.metadata().unwrap().len().next_multiple_of(4096) + below.sum::<u64>()
}

fn gap(from: u64, until: u64) -> Note {
    HistoryNote::Gap { host: "web".into(), from, until, gaps: 1, seconds: until - from }.into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_sample_is_in_the_window_of_its_time_however_segments_end(
        start in 0..60_u64,
        steps in prop::collection::vec((1..50_u64, 1..9_u64, prop::bool::weighted(0.2)), 1..20),
        cut in 0..600_u64,
    ) {
        let folder = TempDir::new().unwrap();
        let mut recording = Recording::begin(&folder, NOON + start, MINUTES);
        let (mut before, mut all) = (0, 0);
        for (seconds, count, ends_segment) in steps {
            before += if start + recording.second < cut / 60 * 60 { count } else { 0 };
            all += count;
            let update = recording.update(seconds, count);
            recording.append(Update { ends_segment, ..update });
        }
        recording.finish();
        for (since, until, expected) in
            [(None, None, all), (None, Some(NOON + cut), before), (Some(NOON + cut), None, all - before)]
        {
            let profile = read_range(&folder, since, until);
            prop_assert_eq!((total(&profile), profile.runs[0].outcome.samples), (expected, expected));
            prop_assert_eq!(profile.notes, []);
        }
        prop_assert_eq!(&read_all(&folder).runs[0].outcome.notes, &[]);
        let windows = followed(&folder);
        prop_assert!(windows.windows(2).all(|pair| pair[0].window.start < pair[1].window.start));
        let rows = windows.iter().flat_map(|sealed| &sealed.window.observations);
        prop_assert_eq!(rows.map(|it| it.observation.tally.count).sum::<u64>(), all);
    }
}

#[test]
fn a_killed_recorder_loses_its_open_window_and_the_next_goes_on_after_a_gap() {
    let folder = TempDir::new().unwrap();
    Recording::begin(&folder, NOON, MINUTES).run_for(150);
    let mut second = Recording::begin(&folder, NOON + 300, MINUTES);
    second.run_for(60);
    second.finish();
    let profile = read_all(&folder);
    assert_eq!((total(&profile), &profile.notes[..]), (180, &[][..]));
    assert_eq!(profile.runs[0].outcome.notes, [gap(NOON + 120, NOON + 300)]);
    assert!(!folder.path().join("samples/previous").exists());
}

#[test]
fn a_history_takes_the_place_of_a_session_and_gives_way_to_none() {
    let folder = TempDir::new().unwrap();
    let lock = |placement| SessionDir::lock(Some(folder.path()), placement);
    lock(Placement::Replace).unwrap().save(&Profile::default()).unwrap();
    Recording::begin(&folder, NOON, MINUTES).finish();
    assert!(folder.path().join("samples/previous/run-1.profile").exists());
    for placement in [Placement::Replace, Placement::Append] {
        assert!(matches!(lock(placement), Err(StoreError::HoldsHistory(_))));
    }
}

#[test]
fn the_size_is_never_passed_and_most_of_it_is_used() {
    let folder = TempDir::new().unwrap();
    let retention = Retention { window: Duration::from_secs(1), size: 200 << 10, ..MINUTES };
    for started in [NOON, NOON + 300] {
        let mut recording = Recording::begin(&folder, started, retention);
        recording.name_length = 1000;
        for _ in 0..300 {
            recording.run_for(1);
            assert!(space(folder.path()) <= retention.size);
        }
    }
    assert!(space(folder.path()) >= retention.size / 4 * 3);
    let profile = read_all(&folder);
    assert_eq!((&profile.notes[..], &profile.runs[0].outcome.notes[..]), (&[][..], &[][..]));
    assert_eq!(profile.runs[0].started + total(&profile), NOON + 600);
}

#[test]
fn a_window_that_cannot_fit_is_counted_and_costs_no_other() {
    let folder = TempDir::new().unwrap();
    let retention = Retention { window: Duration::from_secs(1), size: SMALLEST_SIZE, ..MINUTES };
    let mut recording = Recording::begin(&folder, NOON, retention);
    recording.run_for(5).name_length = 100_000;
    recording.run_for(3).name_length = 1;
    recording.run_for(5);
    recording.finish();
    assert!(space(folder.path()) <= retention.size);
    let profile = read_all(&folder);
    let left_out = HistoryNote::NoRoomInHistory { samples: 13 - total(&profile) };
    assert!(total(&profile) >= 9 && profile.runs[0].outcome.notes.contains(&left_out.into()));
}

#[test]
fn what_is_older_than_the_age_goes_and_nothing_younger() {
    let folder = TempDir::new().unwrap();
    let age = Duration::from_secs(80);
    let retention = Retention { window: Duration::from_secs(1), age, ..MINUTES };
    let mut recording = Recording::begin(&folder, NOON, retention);
    recording.run_for(200);
    for _ in 0..15 {
        recording.run_for(1);
        assert!((80..=92).contains(&total(&read_all(&folder))));
    }
}

#[test]
fn windows_follow_a_clock_that_is_set() {
    let folder = TempDir::new().unwrap();
    let mut recording = Recording::begin(&folder, NOON, MINUTES);
    recording.run_for(90).origin += 3600;
    recording.run_for(30).origin -= 3660;
    recording.run_for(60);
    recording.finish();
    assert_eq!(total(&read_range(&folder, Some(NOON + 3600), None)), 30);
    let profile = read_all(&folder);
    assert_eq!(total(&profile), 180);
    assert_eq!(profile.runs[0].outcome.notes, [gap(NOON + 120, NOON + 3690)]);
    let mut keys =
        Vec::from_iter(followed(&folder).iter().map(|it| (it.recording, it.window.start)));
    keys.sort_unstable();
    assert!(keys.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn the_losses_of_a_recorder_that_was_held_up_lie_in_all_the_windows_that_it_missed() {
    let folder = TempDir::new().unwrap();
    let mut recording = Recording::begin(&folder, NOON, MINUTES);
    let mut update = recording.update(150, 1);
    update.window.losses.samples = 1500;
    recording.append(update);
    recording.finish();
    let lost = followed(&folder).into_iter().map(|sealed| sealed.window.losses.samples);
    assert_eq!(Vec::from_iter(lost), [600, 600, 300]);
}

#[test]
fn a_wait_that_is_told_late_is_divided_among_its_windows() {
    let folder = TempDir::new().unwrap();
    let mut recording = Recording::begin(&folder, NOON + 30, MINUTES);
    let mut update = recording.run_for(100).update(1, 1000);
    update.window.observations[0].slices = Some(Slices { start: RunTime(0), count: 100 });
    recording.append(update);
    recording.finish();
    assert_eq!(total(&read_range(&folder, None, Some(NOON + 60))), 330);
    assert_eq!(total(&read_range(&folder, Some(NOON + 60), Some(NOON + 120))), 660);
}

#[test]
fn a_name_that_comes_after_the_range_still_reaches_it() {
    let folder = TempDir::new().unwrap();
    let mut recording = Recording::begin(&folder, NOON, MINUTES);
    let mut update = recording.update(60, 1);
    update.locations[0].function = None;
    update.tickets.push((LocationId::from_index(0), Ticket(7)));
    recording.append(Update { ends_segment: true, ..update });
    let mut update = recording.run_for(120).update(1, 1);
    let (name, start) = ("late".into(), FileOffset(0));
    update.late_names.push(LateName {
        ticket: Ticket(7),
        name,
        start,
        size: 1,
        address: 0,
        source: None,
    });
    recording.append(update);
    recording.finish();
    let profile = read_range(&folder, None, Some(NOON + 60));
    let location = profile.locations[profile.stacks[profile.observations[0].stack].location];
    assert_eq!(profile.functions[location.function.unwrap()].name, "late".into());
}

#[test]
fn runs_at_different_rates_are_one_event_that_goes_by_weight() {
    let folder = TempDir::new().unwrap();
    for (started, period) in [(NOON, 10), (NOON + 60, 30)] {
        let mut recording = Recording::begin(&folder, started, MINUTES);
        recording.period = period;
        recording.run_for(60);
    }
    let rates = |profile: Profile| Vec::from_iter(profile.metrics.rows().iter().map(|it| it.rate));
    assert!(rates(read_all(&folder)).iter().all(|&rate| rate == Rate::Frequency(0)));
    assert_eq!(rates(read_range(&folder, Some(NOON + 60), None)), [Rate::Period(30)]);
}

#[test]
fn a_file_that_is_cut_anywhere_has_whole_windows_and_a_follower_goes_on_from_there() {
    let folder = TempDir::new().unwrap();
    let mut recording = Recording::begin(&folder, NOON, MINUTES);
    recording.run_for(180);
    let whole = fs::read(recording.session.current().join("kept-1.1.profile")).unwrap();
    let growing = folder.path().join("growing");
    let mut file = fs::File::create(&growing).unwrap();
    let mut follower = Follower::open(&growing).unwrap();
    let mut followed = 0;
    for length in 1..=whole.len() {
        std::io::Write::write_all(&mut file, &whole[length - 1..length]).unwrap();
        followed += follower.next_window().unwrap().map_or(0, |sealed| sealed.window.samples);
        if length >= 16 {
            let read = read_bytes(&whole[..length], &growing, &Query::default()).unwrap().profile;
            assert_eq!((total(&read), &read.notes[..]), (followed, &[][..]), "{length}");
            assert!(followed.is_multiple_of(60));
        }
    }
    assert_eq!((followed, follower.is_damaged()), (180, false));
}

#[test]
fn damage_anywhere_is_told() {
    let folder = TempDir::new().unwrap();
    let mut recording = Recording::begin(&folder, NOON, MINUTES);
    recording.run_for(120);
    let path = recording.session.current().join("kept-1.1.profile");
    let whole = fs::read(&path).unwrap();
    for place in (0..whole.len()).step_by(7) {
        let mut damaged = whole.clone();
        damaged[place] ^= 0x10;
        fs::write(&path, damaged).unwrap();
        let profile = read_all(&folder);
        assert!(total(&profile) <= 120 && !profile.notes.is_empty(), "{place}");
    }
}

#[test]
fn a_recorder_whose_file_is_removed_goes_on_in_the_next() {
    let folder = TempDir::new().unwrap();
    let retention = Retention { window: Duration::from_secs(1), ..MINUTES };
    let mut recording = Recording::begin(&folder, NOON, retention);
    recording.run_for(5);
    fs::remove_file(recording.session.current().join("kept-1.1.profile")).unwrap();
    recording.run_for(10);
    assert_eq!(total(&read_all(&folder)), 8);
}

#[test]
fn segments_stay_small_however_large_the_history_may_be() {
    let folder = TempDir::new().unwrap();
    let retention = Retention { window: Duration::from_secs(1), ..MINUTES };
    let mut recording = Recording::begin(&folder, NOON, retention);
    recording.name_length = 50_000;
    recording.run_for(40);
    let segments = kept_segments(&current(&folder)).unwrap();
    assert!(segments.iter().all(|path| path.metadata().unwrap().len() < 1 << 20));
    assert_eq!(total(&read_all(&folder)), 40);
}
