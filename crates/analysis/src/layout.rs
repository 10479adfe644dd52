//! Where each chosen sample goes in a report: its column and its application.

use std::ops::Range;
use std::rc::Rc;

use operf_profile::{ImageId, LabelSetId, LocationId, MetricId, Observation, StackId, Tally, Unit};
use rustc_hash::FxHashMap;

use crate::chosen::Chosen;
use crate::columns::{Column, Merge, WALL_COUNT_NS, by_metric_and_labels, columns_of};
use crate::counts::Counts;
use crate::symbols::SymbolId;

/// An application and a symbol, which together identify a row of a listing.
pub(crate) type RowKey = (ImageId, SymbolId);

/// A sample, with the column and the application under which a report shows it.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    /// An index into [`Selection::columns`](crate::Selection::columns).
    pub column: usize,
    /// The program that was running.
    pub application: ImageId,
    /// The sample's stack.
    pub stack: StackId,
    /// The sample's size. Shares come from the weight, which equals the count at a fixed period.
    pub tally: Tally,
}

/// A range of the profile's observations that have one metric and label set.
struct Batch {
    column: usize,
    application: ImageId,
    samples: Range<usize>,
}

/// The batches of a profile, sorted by column and then application. Past states of levels are left
/// out.
fn batches_of(chosen: &Chosen, column_of: &FxHashMap<(MetricId, LabelSetId), usize>) -> Vec<Batch> {
    let profile = chosen.profile();
    let mut batches = Vec::new();
    let mut start = 0;
    for samples in by_metric_and_labels(profile) {
        let Observation { metric, labels, .. } = samples[0];
        let end = start + samples.len();
        if !chosen.is_past(labels) {
            batches.push(Batch {
                column: column_of[&(metric, labels)],
                application: profile.label_sets[labels].application,
                samples: start..end,
            });
        }
        start = end;
    }
    batches.sort_by_key(|batch| (batch.column, batch.application));
    batches
}

/// The columns of a report, with the samples and the total of each.
pub struct ColumnLayout {
    chosen: Rc<Chosen>,
    columns: Vec<Column>,
    column_of: FxHashMap<(MetricId, LabelSetId), usize>,
    batches: Vec<Batch>,
    totals: Counts,
    /// Whether each image is its own application.
    merges_applications: bool,
}

impl ColumnLayout {
    pub(crate) fn new(chosen: Rc<Chosen>, merge: Merge) -> Self {
        let (columns, column_of) = columns_of(chosen.profile(), merge);
        let mut layout = Self {
            batches: batches_of(&chosen, &column_of),
            totals: Counts::default(),
            merges_applications: merge.lib,
            chosen,
            columns,
            column_of,
        };
        for column in 0..layout.columns.len() {
            let mut total = Tally::default();
            layout.kept_in(column).for_each(|sample| total += layout.shown_tally(sample));
            layout.totals.add(column, total);
        }
        layout
    }

    pub(crate) fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub(crate) fn totals(&self) -> &Counts {
        &self.totals
    }

    /// The column of one of the profile's observations or arcs.
    pub fn column_of(&self, metric: MetricId, labels: LabelSetId) -> usize {
        self.column_of[&(metric, labels)]
    }

    /// The application under which code in `image` is listed.
    pub(crate) fn listed_under(&self, application: ImageId, image: ImageId) -> ImageId {
        if self.merges_applications { image } else { application }
    }

    /// The application and the symbol of the row that a symbol has when `application` runs it.
    pub fn row_key(&self, application: ImageId, symbol: SymbolId) -> RowKey {
        (self.listed_under(application, self.chosen.symbols().rows[symbol].image), symbol)
    }

    /// An observation's real number of samples, and the weight that its share comes from.
    #[inline]
    fn true_tally(&self, sample: &Observation) -> Tally {
        match self.chosen.profile().metrics[sample.metric].fixed_period() {
            Some(_) => Tally { weight: sample.tally.count, ..sample.tally },
            None => sample.tally,
        }
    }

    /// Like [`Self::true_tally`], but the count of wall-clock time is in microseconds, since one
    /// sample of a sleep can stand for hours.
    #[inline]
    pub(crate) fn shown_tally(&self, sample: &Observation) -> Tally {
        if self.chosen.profile().metrics[sample.metric].unit != Unit::WallNanoseconds {
            return self.true_tally(sample);
        }
        let weight = sample.tally.weight;
        Tally { count: (weight.saturating_add(WALL_COUNT_NS / 2) / WALL_COUNT_NS).max(1), weight }
    }

    fn samples_of(&self, batch: &Batch) -> &[Observation] {
        &self.chosen.profile().observations[batch.samples.clone()]
    }

    fn batches_in(&self, column: usize) -> &[Batch] {
        let start = self.batches.partition_point(|batch| batch.column < column);
        &self.batches[start..self.batches.partition_point(|batch| batch.column <= column)]
    }

    /// Each application of a column with all its samples, including those of symbols that are not
    /// kept.
    pub(crate) fn applications_in(
        &self,
        column: usize,
    ) -> impl Iterator<Item = (ImageId, impl Iterator<Item = &Observation> + Clone)> {
        self.batches_in(column).chunk_by(|a, b| a.application == b.application).map(|batches| {
            (batches[0].application, batches.iter().flat_map(|batch| self.samples_of(batch)))
        })
    }

    /// The samples of a column, including those of symbols that are not kept.
    pub(crate) fn all_in(&self, column: usize) -> impl Iterator<Item = &Observation> {
        self.batches_in(column).iter().flat_map(|batch| self.samples_of(batch))
    }

    /// The samples of a column whose innermost symbol is kept.
    pub(crate) fn kept_in(&self, column: usize) -> impl Iterator<Item = &Observation> {
        self.all_in(column).filter(|sample| self.chosen.counts(sample))
    }

    /// The samples whose innermost symbol is kept, by column and then application.
    pub fn samples(&self) -> impl Iterator<Item = Measured> {
        self.batches.iter().flat_map(move |batch @ &Batch { column, application, .. }| {
            let kept = self.samples_of(batch).iter().filter(|sample| self.chosen.counts(sample));
            kept.map(move |sample| Measured {
                column,
                application,
                stack: sample.stack,
                tally: self.shown_tally(sample),
            })
        })
    }

    /// Like [`Self::samples`], but in the profile's order, with their labels and their real number.
    pub fn samples_with_labels(&self) -> impl Iterator<Item = (LabelSetId, Measured)> {
        by_metric_and_labels(self.chosen.profile()).flat_map(move |samples| {
            let Observation { metric, labels, .. } = samples[0];
            let column = self.column_of(metric, labels);
            let application = self.chosen.profile().label_sets[labels].application;
            samples.iter().filter(|sample| self.chosen.counts(sample)).map(move |sample| {
                let tally = self.true_tally(sample);
                (labels, Measured { column, application, stack: sample.stack, tally })
            })
        })
    }

    /// Visits the sum of [`Self::samples`] for each column, application and innermost location.
    pub(crate) fn for_each_location(
        &self,
        mut visit: impl FnMut(usize, ImageId, LocationId, Tally),
    ) {
        let profile = self.chosen.profile();
        let mut sums = profile.locations.map(|_| Tally::default());
        // The list of hit locations lets each application reset only the sums that it used.
        let mut is_hit = profile.locations.map(|_| false);
        let mut hit = Vec::new();
        for column in 0..self.columns.len() {
            for (application, samples) in self.applications_in(column) {
                samples.for_each(|sample| {
                    let location = profile.stacks[sample.stack].location;
                    sums[location] += self.shown_tally(sample);
                    if !is_hit[location] {
                        is_hit[location] = true;
                        hit.push(location);
                    }
                });
                for location in hit.drain(..) {
                    is_hit[location] = false;
                    let sum = std::mem::take(&mut sums[location]);
                    if self.chosen.keeps(self.chosen.symbol_at(location)) {
                        visit(column, application, location, sum);
                    }
                }
            }
        }
    }

    /// Whether any column holds more than one application.
    pub fn has_several_applications(&self) -> bool {
        if !self.merges_applications {
            let mut pairs = self.batches.array_windows();
            return pairs.any(|[a, b]| a.column == b.column && a.application != b.application);
        }
        (0..self.columns.len()).any(|column| {
            let symbols = self.all_in(column).map(|sample| self.chosen.innermost(sample.stack));
            let mut images = symbols.map(|symbol| self.chosen.symbols().rows[symbol].image);
            images.next().is_some_and(|first| images.any(|image| image != first))
        })
    }
}
