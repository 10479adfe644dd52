//! Chooses the series that a query asks for, and groups those that it does not keep apart.
//!
//! The query's conditions are evaluated here and not in SQL, so that a glob means the same as for
//! any other source. The server then gets the chosen ids, and filters and adds up the samples.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use operf_profile::{
    ClockRange, Footprint, LabelSet, LabelSetId, Metric, MetricId, Name, ProfileBuilder, Query,
    Rate, RunTime, Table,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::recordings::Recording;
use crate::binary::column_list;
use crate::rows::SeriesRow;
use crate::schema::SERIES;
use crate::{DAY_SECONDS, Fleet, FleetError, Result, sql};

/// The server is given one packed number for each chosen series. This many low bits are its group.
/// The bits above are its cutoff: the millisecond after the start of its recording's latest window.
pub const GROUP_BITS: u32 = 21;
const MOST_SERIES: usize = 1 << GROUP_BITS;
/// The most that the labels of all series may take.
const LABELS_LIMIT: usize = 256 << 20;
/// The most that is kept of the labels of refused series.
const REFUSED_LABELS_LIMIT: usize = LABELS_LIMIT / 8;
/// With more services than this, naming them would save the server nothing.
const MOST_NAMED_SERVICES: usize = 1000;

/// The chosen series whose slices have the same length. A range is rounded to whole slices, so
/// these share their bounds and can be read with one statement.
#[derive(Default)]
pub struct SeriesSet {
    /// Each series' id, and its packed number as [`GROUP_BITS`] describes.
    series: Vec<(u64, u64)>,
    services: BTreeSet<Name>,
    /// The seconds in which its slices begin.
    pub times: Range<u64>,
    /// Whether [`Self::rough_condition`] may take in series that were refused.
    pub is_selective: bool,
}

/// What a query makes of the series.
#[derive(Default)]
pub struct ChosenSeries {
    /// The chosen series, by the length of their slices in seconds.
    pub sets: BTreeMap<u64, SeriesSet>,
    /// The metric and labels of each group's observations.
    pub groups: Vec<(MetricId, LabelSetId)>,
    /// The hosts that have a chosen series.
    pub hosts: BTreeSet<Name>,
    /// The labels of the series that the query refused, as far as there is room for them.
    pub refused: FxHashSet<LabelSet>,
    /// Pairs of a recording and a metric that it has.
    events: FxHashSet<(u64, MetricId)>,
}

/// The SQL condition for the series, stacks and functions of the days that these seconds lie in.
pub fn day_condition(times: &Range<u64>) -> String {
    let day = |seconds: u64| format!("toDate({})", sql::time(seconds / DAY_SECONDS * DAY_SECONDS));
    format!("day >= {} AND day <= {}", day(times.start), day(times.end.saturating_sub(1)))
}

impl SeriesSet {
    /// The expression for the packed number of a sample's series, or 0 if that was not chosen.
    pub fn packed_lookup(&self) -> String {
        sql::look_up("series", &self.series)
    }

    /// The SQL condition for these series' services.
    pub fn service_condition(&self) -> String {
        match self.services.len() {
            ..=MOST_NAMED_SERVICES => {
                let names = self.services.iter().map(|name| sql::text(name.as_bytes()));
                format!("service IN ({})", sql::list(names))
            }
            _ => "1".into(),
        }
    }

    /// A cheap SQL condition that goes only by service and time, and so may let in other series.
    pub fn rough_condition(&self) -> String {
        let (start, end) = (sql::time(self.times.start), sql::time(self.times.end));
        format!("{} AND time >= {start} AND time < {end}", self.service_condition())
    }

    /// The exact SQL condition for these series' samples, up to their cutoffs. `packed` is the
    /// expression of [`Self::packed_lookup`], or its alias.
    ///
    /// The condition uses only the table's key, so it may be applied before duplicates are removed.
    pub fn sample_condition(&self, packed: &str) -> String {
        format!(
            "{} AND toInt64(time) * 1000 + lag_ms < toInt64(bitShiftRight({packed}, {GROUP_BITS}))",
            self.rough_condition()
        )
    }

    fn add(&mut self, row: SeriesRow, group: usize, recording: &Recording, range: ClockRange) {
        let times = recording.slice_starts(range);
        if self.series.is_empty() {
            self.times = times.clone();
        }
        self.times = self.times.start.min(times.start)..self.times.end.max(times.end);
        let limit_ms = RunTime(recording.latest_ns).as_millis() + 1;
        self.series.push((row.series, (limit_ms << GROUP_BITS) | group as u64));
        if self.services.len() <= MOST_NAMED_SERVICES {
            self.services.insert(row.service);
        }
    }
}

/// How the recordings have sampled one event.
#[derive(Default)]
struct EventRates {
    rates: BTreeSet<Rate>,
    recordings: BTreeSet<u64>,
    /// Whether one recording has the event more than once.
    is_doubled: bool,
}

impl ChosenSeries {
    /// Gives [`Rate::MIXED`] to the metrics of an event that hosts sample at different rates.
    /// Metrics that one recording has side by side stay apart, as they count the same work.
    pub fn join_rates(&self, metrics: &mut Table<MetricId, Metric>) {
        let mut events = FxHashMap::<_, EventRates>::default();
        for &(recording, id) in &self.events {
            let Metric { name, unit_mask, rate, .. } = &metrics[id];
            let event = events.entry((name.clone(), *unit_mask)).or_default();
            event.rates.insert(*rate);
            event.is_doubled |= !event.recordings.insert(recording);
        }
        for metric in metrics.rows_mut() {
            let event = events.get(&(metric.name.clone(), metric.unit_mask));
            if event.is_some_and(|event| event.rates.len() > 1 && !event.is_doubled) {
                metric.rate = Rate::MIXED;
            }
        }
    }
}

impl Fleet {
    /// Adds the metrics and labels of the chosen series to `builder`.
    pub(super) fn choose_series(
        &self,
        query: &Query,
        recordings: &[Recording],
        builder: &mut ProfileBuilder,
    ) -> Result<ChosenSeries> {
        let by_id = FxHashMap::from_iter(recordings.iter().map(|it| (it.id, it)));
        // Series from before the range are read too, as they tell which hosts should be in it.
        let first = recordings.iter().map(|it| RunTime(it.first_ns).as_secs()).min().unwrap_or(0);
        let end = recordings.iter().map(|it| it.slice_starts(query.clock).end).max().unwrap_or(0);
        let statement = format!(
            "SELECT {} FROM {} WHERE {} ORDER BY service, host, series LIMIT 1 BY series",
            column_list::<SeriesRow>(),
            self.all(&SERIES),
            day_condition(&(first..end))
        );
        let mut chosen = ChosenSeries::default();
        let mut groups = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut refused_services = FxHashSet::default();
        let mut refused_bytes = 0;
        let mut service_bytes = 0;
        self.server.select(&statement, |mut row: SeriesRow| {
            let Some(&recording) = by_id.get(&row.recording) else { return Ok(()) };
            let application = builder.image(std::mem::take(&mut row.application).into_model());
            let labels = LabelSet {
                thread_name: row.thread.clone(),
                others: row.labels(),
                ..LabelSet::of(application)
            };
            FleetError::check_size(builder.footprint() + service_bytes, LABELS_LIMIT)?;
            if query.condition.as_ref().is_some_and(|allows| !allows(&labels)) {
                if refused_bytes < REFUSED_LABELS_LIMIT {
                    refused_services.insert(row.service);
                    refused_bytes += labels.footprint();
                    chosen.refused.insert(labels);
                }
                return Ok(());
            }
            chosen.hosts.insert(recording.host.clone());
            if recording.slice_starts(query.clock).is_empty() || !seen.insert(row.series) {
                return Ok(());
            }
            if seen.len() > MOST_SERIES {
                return Err(FleetError::TooLarge(format!("{MOST_SERIES} series")));
            }
            let metric = builder.metric(std::mem::take(&mut row.event).into_model());
            let labels = builder.label_set(labels.retain(|key| query.labels.contains(key)));
            chosen.events.insert((recording.id, metric));
            let group = *groups.entry((metric, labels)).or_insert_with(|| {
                chosen.groups.push((metric, labels));
                chosen.groups.len() - 1
            });
            let set = chosen.sets.entry(recording.slice_seconds()).or_default();
            service_bytes += row.service.as_bytes().len();
            set.add(row, group, recording, query.clock);
            Ok(())
        })?;
        for set in chosen.sets.values_mut() {
            set.is_selective = refused_bytes >= REFUSED_LABELS_LIMIT
                || set.services.len() > MOST_NAMED_SERVICES
                || set.services.iter().any(|service| refused_services.contains(service));
        }
        Ok(chosen)
    }
}
