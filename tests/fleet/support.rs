//! Histories to send, and sums to compare.

use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use operf_profile::*;
use operf_store::history::Retention;
use operf_store::{Placement, SessionDir};
use operf_test_support::Scratch;
use operf_test_support::clickhouse::ClickHouse;

pub const DAY: u64 = 86_400;
const PERIOD: u64 = 1000;

/// The start of a day in UTC, three days ago, so that no server's TTL has reached it.
pub fn midnight() -> u64 {
    static MIDNIGHT: std::sync::LazyLock<u64> =
        std::sync::LazyLock::new(|| (UNIX_EPOCH.elapsed().unwrap().as_secs() / DAY - 3) * DAY);
    *MIDNIGHT
}

/// A value for `since:` or `until:`.
pub fn moment(seconds: u64) -> String {
    jiff::Timestamp::from_second(seconds as i64).unwrap().to_string()
}

/// Two shards with tables, and their URLs with a space between.
pub fn cluster(scratch: &Scratch) -> ([ClickHouse; 2], String) {
    let shards = scratch.shards();
    let urls = shards.each_ref().map(ClickHouse::url).join(" ");
    scratch.sh(&format!("opfleet init --cluster=fleet {urls}"));
    (shards, urls)
}

/// The sum of the folded stacks that each of these specifications has.
#[track_caller]
pub fn stacks(scratch: &Scratch, specifications: &[&str]) -> BTreeMap<String, u64> {
    let mut sum = BTreeMap::new();
    for words in specifications {
        for line in scratch.sh(&format!("opreport --format=folded {words}")).stdout.lines() {
            let (stack, count) = line.rsplit_once(' ').unwrap();
            *sum.entry(stack.into()).or_default() += count.parse::<u64>().unwrap();
        }
    }
    assert!(!sum.is_empty());
    sum
}

/// A recording that a test makes up, a second at a time.
pub struct Script {
    host: Name,
    pub tables: ProfileBuilder,
    pub metric: MetricId,
    pub program: ImageId,
    pub seconds: Vec<Window>,
}

impl Script {
    pub fn new(host: impl Into<Name>, seconds: u64) -> Self {
        let mut tables = ProfileBuilder::default();
        let rate = Rate::Period(PERIOD);
        let metric =
            tables.metric(Metric { rate, ..Metric::new("CPU_CLOCK", Unit::CpuNanoseconds) });
        let program = tables.image(Image::without_file("/bin/app", ImageKind::File));
        let second = |at| {
            let [start, end] = [at, at + 1].map(RunTime::from_secs);
            Window { start, end, ..Window::default() }
        };
        Self {
            host: host.into(),
            tables,
            metric,
            program,
            seconds: (0..seconds).map(second).collect(),
        }
    }

    /// A recording in which two services each have samples every second, in one of 30 stacks.
    pub fn busy(host: &str, seconds: u64) -> Self {
        let mut script = Self::new(host, seconds);
        let mut random = fastrand::Rng::with_seed(seconds);
        for second in 0..seconds {
            for service in ["shop", "mail"] {
                let leaf = format!("leaf{}", random.u8(..30));
                let stack = script.stack(&[b"main", service.as_bytes(), leaf.as_bytes()]);
                let labels = script.labels(&[("service", service.as_bytes())]);
                script.sample(second, labels, stack, random.u64(1..9));
            }
        }
        script
    }

    pub fn stack(&mut self, names: &[&[u8]]) -> StackId {
        let locations = Vec::from_iter(names.iter().map(|&name| {
            let start =
                16 * name.iter().fold(1, |sum, &byte| (sum * 131 + u64::from(byte)) % 9_999_991);
            let function = Function::new(self.program, name.into(), FileOffset(start), 16, start);
            let function = Some(self.tables.function(function));
            self.tables.location(Location::new(self.program, FileOffset(start + 3), function))
        }));
        self.tables.stack(locations).unwrap()
    }

    pub fn labels(&self, pairs: &[(&str, &[u8])]) -> LabelSet {
        let pairs = [("host", self.host.as_bytes())].into_iter().chain(pairs.iter().copied());
        let label = |(key, value): (&str, &[u8])| Label {
            key: key.into(),
            value: LabelValue::Text(value.into()),
        };
        let mut others = Vec::from_iter(pairs.map(label));
        others.sort();
        LabelSet { others, ..LabelSet::of(self.program) }
    }

    pub fn sample(&mut self, second: u64, labels: LabelSet, stack: StackId, count: u64) -> Dated {
        let (labels, tally) =
            (self.tables.label_set(labels), Tally { count, weight: count * PERIOD });
        let observation = Observation { metric: self.metric, labels, stack, tally };
        let dated = Dated { observation, slices: Some(Slices::one(RunTime::from_secs(second))) };
        self.seconds[second as usize].observations.push(dated);
        self.seconds[second as usize].samples += count;
        dated
    }

    /// Adds the recording to the history in `folder`. `started` is in seconds since the epoch.
    pub fn keep(self, scratch: &Scratch, folder: &str, started: u64, window_seconds: u64) {
        std::fs::create_dir_all(scratch.path(folder)).unwrap();
        let mut session = SessionDir::lock(Some(&scratch.path(folder)), Placement::Keep).unwrap();
        let machine = Machine { host: self.host.to_string(), ..Machine::default() };
        let window = Duration::from_secs(window_seconds);
        let retention = Retention { window, age: Duration::MAX, size: u64::MAX };
        let run = Run { machine, started, ..Run::default() };
        let mut writer = session.begin_history(&run, retention).unwrap();
        let tables = self.tables.finish();
        let mut rows = Update {
            metrics: tables.metrics.rows().into(),
            images: tables.images.rows().into(),
            functions: tables.functions.rows().into(),
            stripped: tables.stripped.iter().collect(),
            locations: tables.locations.rows().into(),
            stacks: tables.stacks.rows().into(),
            label_sets: tables.label_sets.rows().into(),
            ..Update::default()
        };
        let (origin, last) = (RunTime::from_secs(started), self.seconds.len() - 1);
        for (index, window) in self.seconds.into_iter().enumerate() {
            let update = Update { window, ..std::mem::take(&mut rows) };
            match index == last {
                true => writer.finish(&update, origin).unwrap(),
                false => writer.append(&update, origin).unwrap(),
            }
        }
    }
}
