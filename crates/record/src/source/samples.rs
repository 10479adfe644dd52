//! The samples of a perf event, each of which stands for its period.

use operf_profile::{Metric, MetricId, Tally};
use operf_wire::{FlatRun, Hit, Mode, Sample};

use super::Source;
use super::flat::FlatCounts;
use crate::{Context, Stack};

/// The source for an event that is sampled.
pub struct PerfSamples {
    metric: MetricId,
    has_stacks: bool,
    includes_kernel: bool,
    flat: FlatCounts,
    /// The stack of the present sample, which is kept to reuse its allocation.
    stack: Stack,
}

impl PerfSamples {
    /// The source of a metric, for [`Recorder::add_metric`](crate::Recorder::add_metric).
    pub fn new(id: MetricId, metric: &Metric) -> Self {
        Self {
            metric: id,
            has_stacks: metric.has_stacks,
            includes_kernel: metric.kernel,
            flat: FlatCounts::default(),
            stack: Stack::default(),
        }
    }

    /// Whether the interrupt of a user-only event came so late that the thread was in the kernel.
    #[inline]
    fn has_skidded(&self, sample: &Sample<'_>) -> bool {
        !self.includes_kernel && sample.mode == Mode::Kernel
    }
}

impl Source for PerfSamples {
    fn take_sample(&mut self, context: &mut Context, sample: &Sample<'_>) {
        if self.has_skidded(sample) {
            return self.take_sample(context, &Sample { mode: Mode::Skid, ..*sample });
        }
        let Sample { ip, time, period, .. } = *sample;
        let hit = std::iter::once(Hit { ip, time, period });
        if !self.has_stacks && self.flat.add(context, self.metric, sample, hit) > 0 {
            return;
        }
        context.take_sample(sample, self.has_stacks, &mut self.stack);
        let tally = Tally { count: 1, weight: period };
        context.observe(self.metric, sample.into(), time, &self.stack, tally);
    }

    fn take_flat_run(
        &mut self,
        context: &mut Context,
        first: &Sample<'_>,
        run: FlatRun<'_>,
    ) -> usize {
        if self.has_stacks || self.has_skidded(first) {
            return 0;
        }
        self.flat.add(context, self.metric, first, run.hits())
    }

    fn flush(&mut self, context: &mut Context) {
        self.flat.flush(context);
    }
}
