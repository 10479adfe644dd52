//! Adds up a series of segments. Each is copied and then freed, so the memory that this takes
//! follows what is shown, and not how long the series is.

use rustc_hash::FxHashMap;

use crate::copy::Copier;
use crate::{
    LocationId, Observation, Outcome, Profile, ProfileBuilder, Query, Reach, ReadingNote, Run,
    RunTime, Segment, SegmentSum, Ticket, Update,
};

/// The bytes, by [`Profile::footprint`], beyond which a sum takes no new stacks but prunes them.
pub const SUM_BUDGET: usize = 512 << 20;

/// How many observations are added between checks of the sum's size.
const OBSERVATIONS_PER_CHECK: usize = 1 << 12;

/// The sum of the segments so far, of one run or of several in turn.
pub struct SeriesSum {
    builder: ProfileBuilder,
    budget: usize,
    pruned_samples: u64,
    /// The locations of the present run that hold tickets.
    tickets: FxHashMap<Ticket, LocationId>,
    /// The latest state of the present run's levels, which a later segment may replace.
    levels: Vec<Observation>,
}

impl SeriesSum {
    /// An empty sum, which prunes new stacks once it takes `budget` bytes.
    pub fn new(budget: usize) -> Self {
        Self {
            builder: ProfileBuilder::default(),
            budget,
            pruned_samples: 0,
            tickets: FxHashMap::default(),
            levels: Vec::new(),
        }
    }

    /// The sum so far.
    pub fn profile(&self) -> &Profile {
        self.builder.profile()
    }

    /// About how many bytes it takes.
    pub fn footprint(&mut self) -> usize {
        self.builder.footprint()
    }

    /// Adds the next segment of the present run, with as much of each stack as `reach` needs.
    pub fn add(&mut self, mut segment: Segment, reach: Reach) {
        let late_names = std::mem::take(&mut segment.late_names);
        // Most sessions have one segment, and copying it would take longer than reading it did.
        if self.builder.footprint() == 0 && segment.tickets.is_empty() {
            let rows = segment.profile.observations.iter().filter(|row| segment.is_state(row));
            self.levels = rows.copied().collect();
            self.builder = segment.profile.into();
        } else {
            self.copy(&segment, reach);
        }
        for late in late_names {
            let Some(&location) = self.tickets.get(&late.ticket) else { continue };
            self.builder.name_late(location, late);
        }
    }

    /// Whether the present run has JIT code that a later segment may name.
    pub fn awaits_names(&self) -> bool {
        !self.tickets.is_empty()
    }

    /// Copies a segment into the sum, translating its ids.
    fn copy(&mut self, segment: &Segment, reach: Reach) {
        let source = &segment.profile;
        let mut copier = Copier::new(source, &mut self.builder);
        copier.copy_names();
        copy_locations(&mut copier, segment, &mut self.tickets);
        if reach == Reach::Callers {
            let rows = source.observations.iter().chain(&segment.retracted);
            copier.copy_stacks(rows.map(|row| row.stack), self.budget);
        }
        retire_levels(&mut copier, segment, &mut self.levels);
        let mut is_full = false;
        for (index, &row) in source.observations.iter().enumerate() {
            if index.is_multiple_of(OBSERVATIONS_PER_CHECK) {
                is_full = copier.builder.footprint() > self.budget;
            }
            let mut copy = copier.observation(row);
            let mut is_pruned = copier.is_pruned(row.stack);
            // Many threads with the same stacks fill a sum just as new stacks do.
            if is_full
                && copier.builder.would_repeat_stack(&copy)
                && let Some(stack) = copier.builder.pruned(copy.stack)
            {
                copy.stack = stack;
                is_pruned = true;
            }
            if is_pruned {
                self.pruned_samples = self.pruned_samples.saturating_add(row.tally.count);
            }
            copier.builder.observe(copy);
            if segment.is_state(&row) {
                self.levels.push(copy);
            }
        }
        apply_retractions(&mut copier, segment);
        copier.copy_calls_and_runs();
    }

    /// Ends the present run: later segments neither name its code nor replace its levels.
    pub fn end_run(&mut self) {
        self.tickets.clear();
        self.levels.clear();
    }

    /// The sum.
    pub fn finish(self) -> Profile {
        let mut profile = self.builder.finish();
        profile.observations.retain(|row| row.tally.count > 0);
        if self.pruned_samples > 0 {
            let note = ReadingNote::StacksPrunedInReading { samples: self.pruned_samples };
            profile.notes.push(note.into());
        }
        profile
    }
}

/// Copies all of a segment's locations. Those that hold the same ticket become one, across
/// segments too, and `by_ticket` remembers which.
fn copy_locations(
    copier: &mut Copier<'_>,
    segment: &Segment,
    by_ticket: &mut FxHashMap<Ticket, LocationId>,
) {
    let tickets = FxHashMap::from_iter(segment.tickets.iter().copied());
    for (id, _) in segment.profile.locations.iter() {
        let row = copier.location_row(id);
        let copy = match tickets.get(&id) {
            Some(&ticket) => {
                *by_ticket.entry(ticket).or_insert_with(|| copier.builder.distinct_location(row))
            }
            None => copier.builder.location(row),
        };
        copier.locations[id] = Some(copy);
    }
}

/// Takes the rows of `states` that `segment` states anew out of the sum. If past states are kept,
/// those rows go back in with the time until which they held.
fn retire_levels(copier: &mut Copier<'_>, segment: &Segment, states: &mut Vec<Observation>) {
    for level in &segment.levels {
        let metric = copier.metric(level.metric);
        for row in states.extract_if(.., |row| row.metric == metric) {
            copier.builder.retract(row);
            if let Some(since) = copier.builder.profile.label_sets[row.labels].time
                && let Some(until) = level.since
                && since < until
            {
                copier.builder.observe_held(row, since, Some(until));
            }
        }
    }
}

/// Subtracts what `segment` retracts from earlier segments.
fn apply_retractions(copier: &mut Copier<'_>, segment: &Segment) {
    for &row in &segment.retracted {
        let copy = copier.observation(row);
        let missing = copier.builder.retract(copy);
        // What was not there may have been counted under the pruned stack.
        if missing.count > 0
            && let Some(stack) = copier.builder.pruned(copy.stack)
        {
            copier.builder.retract(Observation { stack, tally: missing, ..copy });
        }
    }
}

/// The profile of a run that is made from its updates as they come, without a store between.
pub struct GrowingProfile {
    run: Run,
    segment: SegmentSum,
    closed: SeriesSum,
}

fn new_segment(run: &Run) -> SegmentSum {
    let mut segment = SegmentSum::new(Query::default(), RunTime::default());
    segment.set_slice_length(run.time_slice_ms);
    segment
}

impl GrowingProfile {
    /// Starts a run, which prunes new stacks once it takes `budget` bytes.
    pub fn new(run: Run, budget: usize) -> Self {
        Self { segment: new_segment(&run), run, closed: SeriesSum::new(budget) }
    }

    /// Adds the next update.
    pub fn apply(&mut self, update: Update) {
        let ends_segment = update.ends_segment;
        self.run.outcome.add(&update.window);
        self.segment.apply(update);
        if ends_segment {
            self.close_segment();
        }
    }

    fn close_segment(&mut self) {
        let segment = std::mem::replace(&mut self.segment, new_segment(&self.run));
        self.closed.add(segment.finish(), Reach::Callers);
    }

    /// How the run has gone so far.
    pub fn outcome(&self) -> &Outcome {
        &self.run.outcome
    }

    /// About how many bytes it takes.
    pub fn footprint(&mut self) -> usize {
        self.segment.footprint() + self.closed.footprint()
    }

    /// The profile as it stands.
    pub fn finish(mut self) -> Profile {
        self.close_segment();
        Profile { runs: vec![self.run], ..self.closed.finish() }
    }
}
