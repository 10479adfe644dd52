//! Answers a query from a fleet's tables. The server filters and adds up the samples, and each
//! stack, function and series crosses the network once.
//!
//! 1. `recordings` lists the recordings in the range, each with its latest window. Later steps
//!    ignore anything newer, so they all see the same snapshot.
//! 2. `series` fetches the series, filters them by their labels, and puts into one *group* those
//!    that the query does not keep apart.
//! 3. `stacks` fetches the stacks of the chosen samples, and their functions.
//! 4. The server adds up the samples by stack, group and time. Each sum becomes an observation.

mod recordings;
mod series;
mod stacks;

use operf_profile::{
    HistoryNote, HistorySum, LabelSet, Marker, Observation, Profile, ProfileBuilder, Query, Reach,
    ReadingNote, Run, RunTime, Tally,
};
use recordings::{Recording, common_machine};
use rustc_hash::FxHashMap;
use series::{ChosenSeries, GROUP_BITS, SeriesSet};
use stacks::{PROFILE_LIMIT, Stacks};

use crate::binary::row;
use crate::schema::SAMPLES;
use crate::{DAY_SECONDS, Fleet, FleetError, Result, sql};

/// A timeline with more sums than this gets longer slices. They take about 128 MB.
const MOST_TIMELINE_SUMS: u64 = 2_000_000;
const ROUND_SLICE_SECONDS: [u64; 6] = [15, 60, 300, 900, 3600, DAY_SECONDS];
/// How many sums are added between checks of the profile's size.
const SUMS_PER_CHECK: u32 = 1 << 12;

/// What a fleet has for a query.
#[derive(Debug, Default)]
pub struct Answer {
    /// The sum. It has no run if no window lies in the range.
    pub profile: Profile,
    /// Whether the query's conditions refused all series. The profile then has their labels.
    pub left_out: bool,
}

row! {
    /// The sum of the samples of one stack, group and time.
    struct SumRow {
        stack: u64,
        group: u32,
        /// 0 unless times are kept apart.
        time: u32,
        samples: i64,
        weight: i64,
    }
}

/// Builds a profile from the sums that the server sends.
struct SumReader<'a> {
    fleet: &'a Fleet,
    chosen: &'a ChosenSeries,
    builder: ProfileBuilder,
    /// `None` if the report needs no stacks.
    stacks: Option<Stacks>,
    /// Samples that were retracted from stacks which did not have them.
    overdrawn: u64,
}

impl Fleet {
    /// Adds up what `query` asks for. Without `needs_code` all stacks are `[pruned]`, which makes
    /// far fewer sums. `now` is in seconds since the epoch.
    pub fn read(mut self, query: &Query, needs_code: bool, now: u64) -> Result<Answer> {
        self.server.is_reporting = true;
        let mut recordings = self.recordings(query.clock)?;
        if recordings.iter().all(|it| it.slice_starts(query.clock).is_empty()) {
            return Ok(Answer::default());
        }
        let mut builder = ProfileBuilder::default();
        let chosen = self.choose_series(query, &recordings, &mut builder)?;
        if !chosen.refused.is_empty() {
            if chosen.hosts.is_empty() {
                for labels in chosen.refused {
                    builder.label_set(labels);
                }
                return Ok(Answer { profile: builder.finish(), left_out: true });
            }
            recordings.retain(|recording| chosen.hosts.contains(&recording.host));
        }
        let asked_seconds = slice_seconds(query, &recordings, now);
        let (windows, samples) = self.windows(&recordings, query.clock, asked_seconds)?;
        let may_be_too_fine =
            query.timeline && query.clock_step.is_none() && samples > MOST_TIMELINE_SUMS;
        let slice_seconds = if may_be_too_fine {
            self.slice_seconds_that_fit(&chosen, asked_seconds)?
        } else {
            asked_seconds
        };
        let stacks = needs_code.then(Stacks::default);
        let mut reader = SumReader { fleet: &self, chosen: &chosen, builder, stacks, overdrawn: 0 };
        for set in chosen.sets.values() {
            reader.add(set, query.reach, query.timeline.then_some(slice_seconds))?;
        }
        let mut profile = reader.finish();
        if slice_seconds != asked_seconds {
            profile.notes.push(ReadingNote::SlicesJoined { slice_ms: slice_seconds * 1000 }.into());
        }
        self.describe(&mut profile, windows, &recordings, query, slice_seconds, now)?;
        Ok(Answer { profile, left_out: false })
    }

    /// Gives a profile its one run, with the notes of the windows.
    fn describe(
        &self,
        profile: &mut Profile,
        windows: HistorySum,
        recordings: &[Recording],
        query: &Query,
        slice_seconds: u64,
        now: u64,
    ) -> Result<()> {
        if windows.is_empty() && !profile.has_samples() {
            return Ok(());
        }
        let described = Run {
            machine: common_machine(recordings),
            target: format!("the fleet at {}", self.server.address).into(),
            time_slice_ms: Some(slice_seconds.saturating_mul(1000)),
            ..Run::default()
        };
        windows.finish(profile, described, query.clock, now);
        let replaced =
            self.shards.iter().map(|shard| u64::from(shard.replaced.0)).max().unwrap_or(0);
        for run in &mut profile.runs {
            if run.started < replaced {
                run.outcome.note(HistoryNote::ShardReplaced { at: replaced }.into());
            }
            self.notes(recordings, query.clock, |note| run.outcome.note(note))?;
        }
        Ok(())
    }

    /// The shortest slice length, from `asked` upwards, for which the server estimates that the
    /// timeline is not too large. If there is none, it is one that covers the whole range.
    fn slice_seconds_that_fit(&self, chosen: &ChosenSeries, asked: u64) -> Result<u64> {
        let lengths = chosen.sets.values().map(|set| set.times.end - set.times.start);
        let whole = lengths.max().unwrap_or(0);
        let longer = |&seconds: &u64| {
            let round =
                ROUND_SLICE_SECONDS.into_iter().find(|&it| it > seconds && it % seconds == 0);
            (seconds < whole).then(|| round.unwrap_or(4 * seconds))
        };
        let candidates = Vec::from_iter(std::iter::successors(Some(asked), longer));
        let mut sums = vec![0_u64; candidates.len()];
        for set in chosen.sets.values() {
            let estimate = |seconds| {
                format!("uniq(stack, {}, intDiv(toUInt32(time), {seconds}))", group_of("choice"))
            };
            let estimates: Vec<Vec<u64>> = self.server.list(&format!(
                "WITH {} AS choice SELECT [{}] FROM {} WHERE {}",
                set.packed_lookup(),
                sql::list(candidates.iter().map(estimate)),
                self.all(&SAMPLES),
                set.sample_condition("choice")
            ))?;
            for (sum, estimate) in sums.iter_mut().zip(estimates.into_iter().flatten()) {
                *sum = sum.saturating_add(estimate);
            }
        }
        let fitting = sums.iter().position(|&sum| sum <= MOST_TIMELINE_SUMS);
        Ok(candidates[fitting.unwrap_or(candidates.len() - 1)])
    }
}

/// The expression that takes the group out of a series' packed number; see [`GROUP_BITS`].
fn group_of(packed: &str) -> String {
    format!("toUInt32(bitAnd({packed}, {}))", (1 << GROUP_BITS) - 1)
}

/// The length to which slices are joined on a timeline.
fn slice_seconds(query: &Query, recordings: &[Recording], now: u64) -> u64 {
    let first = recordings.iter().map(|it| RunTime(it.first_ns).as_secs()).min().unwrap_or(0);
    let last = recordings.iter().map(|it| RunTime(it.latest_ns).as_secs()).max().unwrap_or(0);
    let last = last.min(query.clock.until.unwrap_or(u64::MAX));
    let window_lengths = recordings.iter().map(Recording::slice_seconds);
    query.history_slice_seconds(query.clock.timeline_seconds(first, last, now), window_lengths)
}

/// The statement that adds up the samples of `set`. Its rows are [`SumRow`]s.
fn sum_statement(
    fleet: &Fleet,
    set: &SeriesSet,
    by_stack: bool,
    slice_seconds: Option<u64>,
) -> String {
    // A narrower key is added up faster, so it has only what is wanted.
    let stack = by_stack.then(|| "stack".into());
    let time = slice_seconds.map(|it| format!("toUInt32(intDiv(toUInt32(time), {it}) * {it})"));
    let group = group_of("choice");
    format!(
        "WITH {} AS choice SELECT {}, {group}, {}, sum(samples), sum(weight) \
         FROM {} FINAL PREWHERE {} GROUP BY {}",
        set.packed_lookup(),
        stack.as_deref().unwrap_or("toUInt64(0)"),
        time.as_deref().unwrap_or("toUInt32(0)"),
        fleet.all(&SAMPLES),
        set.sample_condition("choice"),
        sql::list(stack.iter().chain([&group]).chain(&time))
    )
}

impl SumReader<'_> {
    /// Adds the samples of `set`, in slices of so many seconds if times are kept apart.
    fn add(&mut self, set: &SeriesSet, reach: Reach, slice_seconds: Option<u64>) -> Result<()> {
        let Self { fleet, chosen, builder, stacks, overdrawn } = self;
        if let Some(stacks) = stacks {
            stacks.read(fleet, set, reach, builder)?;
        }
        let query = sum_statement(fleet, set, stacks.is_some(), slice_seconds);
        let mut dated_labels = FxHashMap::default();
        let mut count = 0_u32;
        fleet.server.select(&query, |sum: SumRow| {
            let Some(&(metric, mut labels)) = chosen.groups.get(sum.group as usize) else {
                let cause = std::io::Error::other("it has a series that was not asked for");
                return Err(fleet.server.bad_reply(cause));
            };
            if sum.samples <= 0 {
                *overdrawn = overdrawn.saturating_add(sum.samples.unsigned_abs());
                return Ok(());
            }
            if slice_seconds.is_some() {
                labels = *dated_labels.entry((labels, sum.time)).or_insert_with(|| {
                    let time = Some(RunTime::from_secs(sum.time.into()));
                    builder.label_set(LabelSet {
                        time,
                        ..builder.profile().label_sets[labels].clone()
                    })
                });
            }
            let tally = Tally { count: sum.samples as u64, weight: sum.weight.max(0) as u64 };
            let stack = match stacks {
                Some(stacks) => stacks.get(builder, sum.stack),
                None => {
                    let marker = builder.marker(Marker::Pruned);
                    builder.frame(None, marker)
                }
            };
            builder.observe(Observation { metric, labels, stack, tally });
            count = count.wrapping_add(1);
            if !count.is_multiple_of(SUMS_PER_CHECK) {
                return Ok(());
            }
            let bytes = builder.footprint() + stacks.as_ref().map_or(0, Stacks::footprint);
            FleetError::check_size(bytes, PROFILE_LIMIT)
        })
    }

    fn finish(self) -> Profile {
        let (mut profile, missing) = match self.stacks {
            Some(stacks) => stacks.finish(self.builder),
            None => (self.builder.finish(), 0),
        };
        self.chosen.join_rates(&mut profile.metrics);
        if missing > 0 {
            profile.notes.push(HistoryNote::StacksMissing { samples: missing }.into());
        }
        if self.overdrawn > 0 {
            profile.notes.push(HistoryNote::CountedTwice { samples: self.overdrawn }.into());
        }
        profile
    }
}
