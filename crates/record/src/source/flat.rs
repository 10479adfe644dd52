//! A fast path for the commonest samples: those without a stack, in a file or in the kernel. Each
//! costs one hash lookup, and gets its code id only when the window ends. Without it, and the runs
//! of samples that the feed brings to it, the recorder takes 47% longer (`race`, flat).

use indexmap::IndexMap;
use operf_profile::{Address, FileOffset, MetricId, Tally};
use operf_wire::{Hit, Mode, Sample};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Context;
use crate::code::ImageKey;
use crate::observed::Group;

/// What the samples in one table have in common. They are in the kernel if there is no image, and
/// their offsets are then addresses.
type TableKey = (Option<ImageKey>, Group);

/// The samples of the present window, by offset. A thread stays in one file for a while, so a table
/// for each image and group is more often in the processor's cache than one for all.
#[derive(Default)]
pub struct FlatCounts(IndexMap<TableKey, FxHashMap<FileOffset, Tally>, FxBuildHasher>);

impl FlatCounts {
    /// Counts `hits`, which start with `first` and share its thread and mode. Stops at a hit
    /// outside `first`'s mapping, and returns how many it took. That is 0 if `first` needs the
    /// general path.
    #[inline]
    pub fn add(
        &mut self,
        context: &mut Context,
        metric: MetricId,
        first: &Sample<'_>,
        hits: impl Iterator<Item = Hit>,
    ) -> usize {
        let Context { processes, settings, .. } = context;
        let (image, addresses, base) = match first.mode {
            Mode::Kernel => (None, Address(0)..Address(u64::MAX), Address(0)),
            Mode::User => match processes.file_at(first.pid, first.ip) {
                Some((image, addresses, base)) => (Some(image), addresses, base),
                None => return 0,
            },
            Mode::Skid | Mode::Guest | Mode::Foreign => return 0,
        };
        let (labels, true) = processes.labels(settings, first.into()) else { return 0 };
        let group = Group { metric, labels, slices: settings.slice_at(first.time) };
        let counts = self.0.entry((image, group)).or_default();
        let mut taken = 0;
        for Hit { ip, period, .. } in hits.take_while(|hit| addresses.contains(&hit.ip)) {
            *counts.entry(ip.offset_from(base)).or_default() += Tally { count: 1, weight: period };
            taken += 1;
        }
        context.window.samples += taken as u64;
        taken
    }

    /// Hands the counts to the aggregator.
    pub fn flush(&mut self, context: &mut Context) {
        // A table that has just been busy is kept, as it will most likely be again.
        self.0.retain(|_, counts| !counts.is_empty());
        let mut rows = Vec::new();
        for (&(image, group), counts) in &mut self.0 {
            rows.extend(counts.drain());
            // In order of address, naming reads a file's tables from end to end, and the rows compress.
            rows.sort_unstable_by_key(|&(offset, _)| offset);
            for (offset, tally) in rows.drain(..) {
                let code = match image {
                    Some(image) => context.processes.code.in_image(image, offset).0,
                    None => context.processes.code.in_kernel(Address(offset.0)),
                };
                if context.is_cramped {
                    context.count(group, &[code], tally);
                } else {
                    context.aggregator.add_summed(&group, code, tally);
                }
            }
        }
    }
}
