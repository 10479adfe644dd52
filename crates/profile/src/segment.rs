//! Adds up the windows of one segment, as a query asks.
//!
//! The query is applied while the segment is read, so that memory follows what a report shows. Each
//! of the segment's label sets is mapped once to the label set that is *shown*: the same, less the
//! labels that the query does not keep apart. Observations with equal shown labels then add up.

use rustc_hash::FxHashMap;

use crate::calendar::Calendar;
use crate::level::{AsOf, Level, StatedLevel};
use crate::{
    CallArc, Dated, Footprint, Id, LabelSet, LabelSetId, LateName, LocationId, Marker, Observation,
    Profile, ProfileBuilder, Query, ReadingNote, RunTime, StackId, Tally, Ticket, Times, Timing,
    Update, Window,
};

/// The bytes of timings beyond which new call paths are pruned.
const TIMINGS_BUDGET: usize = 128 << 20;

/// A segment's tables, and the sum of its windows so far.
pub struct SegmentSum {
    query: Query,
    calendar: Option<Calendar>,
    slice_length: RunTime,
    builder: ProfileBuilder,
    /// The shown label set for each of the segment's own; `None` if the query drops it.
    shown_labels: Vec<Option<LabelSetId>>,
    /// Caches the id of a shown label set with a time added to it.
    with_time: FxHashMap<(LabelSetId, RunTime), LabelSetId>,
    levels: Vec<Level>,
    timing_bytes: usize,
    pruned_calls: u64,
    /// The parts of the result other than its profile.
    rest: Segment,
}

/// The sum of a segment's windows, and what they say about the other segments of their run.
#[derive(Clone, Debug, Default)]
pub struct Segment {
    /// The sum.
    pub profile: Profile,
    /// Whether the query dropped any observation.
    pub left_out: bool,
    pub(crate) tickets: Vec<(LocationId, Ticket)>,
    pub(crate) late_names: Vec<LateName>,
    /// The retractions that found nothing to subtract from here, and so apply to earlier segments.
    pub(crate) retracted: Vec<Observation>,
    /// The levels that this segment states, replacing their state from earlier segments.
    pub(crate) levels: Vec<StatedLevel>,
}

impl Segment {
    /// Whether one of its observations is part of the last state of a level.
    #[inline]
    pub(crate) fn is_state(&self, row: &Observation) -> bool {
        self.levels.iter().any(|level| level.metric == row.metric)
            && self.profile.label_sets[row.labels].until().is_none()
    }
}

impl From<Profile> for Segment {
    fn from(profile: Profile) -> Self {
        Self { profile, ..Self::default() }
    }
}

impl SegmentSum {
    /// An empty segment. On a timeline, slices that begin within one `joined_slice` become one.
    pub fn new(query: Query, joined_slice: RunTime) -> Self {
        Self {
            calendar: Calendar::of(&query, joined_slice),
            query,
            slice_length: RunTime::default(),
            builder: ProfileBuilder::default(),
            shown_labels: Vec::new(),
            with_time: FxHashMap::default(),
            levels: Vec::new(),
            timing_bytes: 0,
            pruned_calls: 0,
            rest: Segment::default(),
        }
    }

    /// Says how long the slices of the observations that follow are.
    pub fn set_slice_length(&mut self, milliseconds: Option<u64>) {
        self.slice_length = RunTime::from_millis(milliseconds.unwrap_or(0));
    }

    /// The tables, to add rows and runs to. Label sets go through [`Self::add_label_set`].
    #[inline]
    pub fn tables(&mut self) -> &mut Profile {
        &mut self.builder.profile
    }

    /// The sum so far.
    pub fn profile(&self) -> &Profile {
        &self.builder.profile
    }

    /// Adds the segment's next label set, and returns the id that its observations must be added
    /// with.
    pub fn add_label_set(&mut self, labels: LabelSet) -> LabelSetId {
        let shown = self.labels_that_count(labels).map(|labels| self.only_kept(labels));
        self.push_shown_labels(shown)
    }

    /// Drops the labels that the query does not keep apart.
    fn only_kept(&self, mut labels: LabelSet) -> LabelSet {
        if !self.query.keeps_commands() {
            labels.command = None;
        }
        labels.retain(|key| {
            if key.is_of_run() {
                self.query.separates_runs
            } else {
                self.query.labels.contains(key)
            }
        })
    }

    /// Like [`Self::add_label_set`], but keeps apart even what the query would add up.
    pub fn add_whole_label_set(&mut self, labels: LabelSet) -> LabelSetId {
        let own_time = labels.time;
        let mut shown = self.labels_that_count(labels);
        if let Some(labels) = &mut shown
            && !self.query.timeline
        {
            labels.time = own_time;
        }
        self.push_shown_labels(shown)
    }

    /// Gives `labels` the time that the query shows. Returns `None` if the query drops them.
    fn labels_that_count(&self, labels: LabelSet) -> Option<LabelSet> {
        if self.query.condition.as_ref().is_some_and(|allows| !allows(&labels)) {
            return None;
        }
        let time = match (&self.calendar, labels.time) {
            (Some(calendar), Some(time)) => Some(calendar.shown_time(time)?),
            _ => None,
        };
        Some(LabelSet { time, ..labels })
    }

    fn push_shown_labels(&mut self, shown: Option<LabelSet>) -> LabelSetId {
        self.shown_labels.push(shown.map(|labels| self.builder.label_set(labels)));
        LabelSetId::from_index(self.shown_labels.len() - 1)
    }

    /// Notes that a location holds a ticket.
    pub fn add_ticket(&mut self, location: LocationId, ticket: Ticket) {
        self.rest.tickets.push((location, ticket));
    }

    /// Notes the name that a ticket stands for.
    pub fn add_late_name(&mut self, name: LateName) {
        self.rest.late_names.push(name);
    }

    /// Names this segment's locations by the late names so far, which are then forgotten.
    /// Returns whether any was for one of them.
    pub fn apply_late_names(&mut self) -> bool {
        let names = self.rest.late_names.drain(..).map(|name| (name.ticket, name));
        let names = FxHashMap::from_iter(names);
        if names.is_empty() {
            return false;
        }
        let mut has_named = false;
        for (location, ticket) in &self.rest.tickets {
            if let Some(name) = names.get(ticket) {
                self.builder.name_late(*location, name.clone());
                has_named = true;
            }
        }
        has_named
    }

    /// Adds an observation of the window that ends at `window_end`.
    #[inline]
    pub fn add(&mut self, dated: Dated, window_end: RunTime) {
        if self.builder.profile.metrics[dated.observation.metric].is_level {
            return self.add_level(dated, window_end);
        }
        self.for_each_part(dated, |sum, part| sum.builder.observe(part));
    }

    #[cold]
    fn add_level(&mut self, dated: Dated, window_end: RunTime) {
        let Dated { observation, slices } = dated;
        let start = slices.map(|slices| slices.start);
        if start.is_some_and(|start| !self.query.may_want_level(start)) {
            self.rest.left_out = true;
            return;
        }
        let as_of = AsOf { window_end, slice: start };
        let history = self.calendar.as_ref().filter(|_| self.query.level_history);
        let time = history.zip(start).map(|(calendar, start)| calendar.time_of_state(start));
        let labels = self.shown(observation.labels, start.is_some());
        let known = self.levels.iter().position(|it| it.stated.metric == observation.metric);
        let at = known.unwrap_or_else(|| {
            self.levels.push(Level::new(observation.metric, as_of, time));
            self.levels.len() - 1
        });
        let level = &mut self.levels[at];
        if level.enter(as_of, time, &mut self.builder) {
            level.latest.extend(labels.map(|labels| Observation { labels, ..observation }));
        }
    }

    /// Subtracts an observation from this segment, or else notes that it is due from an earlier
    /// one.
    pub fn retract(&mut self, dated: Dated) {
        self.for_each_part(dated, |sum, part| {
            let tally = sum.builder.retract(part);
            if tally != Tally::default() {
                sum.rest.retracted.push(Observation { tally, ..part });
            }
        });
    }

    /// Visits what the query makes of an observation: nothing, or a part for each time shown.
    #[inline]
    fn for_each_part(&mut self, dated: Dated, mut visit: impl FnMut(&mut Self, Observation)) {
        let Some(labels) = self.shown(dated.observation.labels, dated.slices.is_some()) else {
            return;
        };
        let whole = Observation { labels, ..dated.observation };
        let Some(slices) = dated.slices else { return visit(self, whole) };
        // The calendar is moved out for the while, since `visit` borrows all of `self`.
        let Some(calendar) = self.calendar.take() else { return visit(self, whole) };
        let mut is_shown = false;
        calendar.divide(slices, self.slice_length, whole.tally, |time, tally| {
            let labels = *self.with_time.entry((labels, time)).or_insert_with(|| {
                let timeless = self.builder.profile.label_sets[labels].clone();
                self.builder.label_set(LabelSet { time: Some(time), ..timeless })
            });
            visit(self, Observation { labels, tally, ..whole });
            is_shown = true;
        });
        self.rest.left_out |= !is_shown;
        self.calendar = Some(calendar);
    }

    /// The shown form of one of the segment's label sets, or `None` if its observations do not
    /// count. A query for certain times drops the observations that have no time.
    #[inline]
    fn shown(&mut self, labels: LabelSetId, is_dated: bool) -> Option<LabelSetId> {
        let has_time =
            |&labels: &LabelSetId| self.builder.profile.label_sets[labels].time.is_some();
        let shown = self.shown_labels[labels.index()]
            .filter(|labels| is_dated || self.query.times.is_empty() || has_time(labels));
        self.rest.left_out |= shown.is_none();
        shown
    }

    /// Notes that observations were passed over, because the query wants none of their times.
    pub fn pass_over(&mut self) {
        self.rest.left_out = true;
    }

    /// Adds an arc.
    pub fn add_arc(&mut self, arc: CallArc) {
        if let Some(labels) = self.shown(arc.labels, false) {
            self.builder.add_arc(CallArc { labels, ..arc });
        }
    }

    /// Adds the times of a call path, if the query wants them.
    pub fn add_timing(&mut self, mut timing: Timing) {
        if !self.query.timings {
            return;
        }
        self.timing_bytes += timing.footprint();
        if self.timing_bytes > TIMINGS_BUDGET {
            timing.path = self.pruned_path(timing.path, &timing.times);
        }
        self.builder.add_timing(timing.path, &timing.times);
    }

    /// Replaces a path that ends in `f` with `[pruned];f`. A call within another call of `f` gets
    /// `f;[pruned];f`, so that the function's total still counts its time once.
    fn pruned_path(&mut self, path: StackId, times: &Times) -> StackId {
        let profile = &self.builder.profile;
        let location = profile.stacks[path].location;
        if profile.stacks[path].caller.is_none() {
            return path;
        }
        let is_nested = profile.frames(path).skip(1).any(|outer| outer == location);
        self.pruned_calls = self.pruned_calls.saturating_add(times.calls);
        let outer = is_nested.then(|| self.builder.frame(None, location));
        let marker = self.builder.marker(Marker::Pruned);
        let gap = self.builder.frame(outer, marker);
        self.builder.frame(Some(gap), location)
    }

    /// Adds the next update of a source, whose ids are all valid.
    pub fn apply(&mut self, update: Update) {
        let tables = self.tables();
        tables.metrics.extend(update.metrics);
        tables.images.extend(update.images);
        tables.functions.extend(update.functions);
        tables.stripped.extend(update.stripped);
        tables.locations.extend(update.locations);
        tables.stacks.extend(update.stacks);
        for labels in update.label_sets {
            self.add_label_set(labels);
        }
        self.rest.tickets.extend(update.tickets);
        self.rest.late_names.extend(update.late_names);
        let Window { end, observations, retracted, .. } = update.window;
        for dated in observations {
            self.add(dated, end);
        }
        for dated in retracted {
            self.retract(dated);
        }
    }

    /// About how many bytes it takes.
    pub fn footprint(&mut self) -> usize {
        let level_rows: usize = self.levels.iter().map(Level::row_count).sum();
        self.builder.footprint()
            + 2 * size_of_val(&self.shown_labels[..])
            + 2 * size_of_val(&self.rest.tickets[..])
            + self.rest.late_names.len() * crate::Function::ROW_BYTES
            + (level_rows + self.rest.retracted.len()) * Observation::ROW_BYTES
    }

    /// The sum so far, without its levels, and without the observations that have come to nothing.
    pub fn snapshot(&self) -> Segment {
        let mut profile = self.builder.profile.clone();
        profile.observations.retain(|row| row.tally.count > 0);
        Segment { profile, ..self.rest.clone() }
    }

    /// The sum.
    pub fn finish(mut self) -> Segment {
        for level in self.levels {
            self.rest.levels.push(level.finish(&mut self.builder));
        }
        let mut profile = self.builder.finish();
        if self.pruned_calls > 0 {
            profile
                .notes
                .push(ReadingNote::PathsPrunedInReading { calls: self.pruned_calls }.into());
        }
        Segment { profile, ..self.rest }
    }
}
