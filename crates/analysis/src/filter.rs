//! Drops the samples and arcs that a specification does not ask for.

use std::ffi::OsString;
use std::sync::Arc;

use operf_profile::{
    HeapMetric, HistoryNote, Image, ImageId, ImageKind, KeptLabels, LabelKey, LabelSet, Metric,
    MetricId, Name, Profile, Query, ReportingNote, RunTime, Table, Tally,
};
use rustc_hash::FxHashMap;

use crate::columns::{EventKey, count_of, separated_tgid};
use crate::core_kinds::{self, EventOnPmu};
use crate::heap;
use crate::images::same_image;
use crate::label_filter::LabelFilter;
use crate::pattern::Pattern;
use crate::time_range::TimeRange;

/// What OProfile has called the kernel when it was given no file for it.
const KERNEL_NAMES: [&str; 4] = [Image::NO_VMLINUX, "no-vmlinux", Image::KALLSYMS, "kallsyms"];
/// What the tables of CPUs call the event that `operf` samples by default.
const CYCLES: [&str; 2] = ["CPU_CLK_UNHALTED", "CPU_CYCLES"];

/// The values allowed for one number. Giving none allows all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numbers {
    pub values: Vec<u64>,
    /// Whether the user wrote `all`.
    pub any: bool,
}

impl Numbers {
    fn is_given(&self) -> bool {
        self.any || !self.values.is_empty()
    }

    fn allows_all(&self) -> bool {
        self.any || self.values.is_empty()
    }

    fn allows(&self, value: Option<impl Into<u64>>) -> bool {
        self.allows_all() || value.is_some_and(|value| self.values.contains(&value.into()))
    }
}

/// Conditions that must all hold. An empty list is no condition.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// From `image:`, which OProfile matches against the application.
    pub(crate) applications: Vec<Pattern>,
    /// From `lib-image:`, which is matched against the image that a sample lies in.
    pub(crate) images: Vec<Pattern>,
    /// From words without a tag, which may match the application or the image.
    pub(crate) either: Vec<Pattern>,
    /// From `image-exclude:`.
    pub(crate) excluded: Vec<Pattern>,
    pub(crate) events: Vec<OsString>,
    pub(crate) counts: Numbers,
    pub(crate) unit_masks: Numbers,
    pub(crate) tgids: Numbers,
    pub(crate) tids: Numbers,
    pub(crate) cpus: Numbers,
    pub(crate) times: Vec<TimeRange>,
    /// The conditions of `thread:` and `label:`.
    pub labels: LabelFilter,
    /// Keep only samples whose image is their application.
    pub exclude_dependent: bool,
    /// Add up an event of a hybrid CPU over the kinds of core, even if no `event:` names it.
    pub joins_core_kinds: bool,
    /// Keep only the event that a pprof file shows first, unless the user chose.
    pub takes_default_event: bool,
    /// Of the heap's events keep only the live heap, unless the user chose.
    pub takes_live_heap: bool,
}

/// Which lists of patterns an image passes: [`Filter::applications`], [`Filter::images`] and
/// [`Filter::either`].
struct Roles {
    application: bool,
    image: bool,
    either: bool,
}

/// Whether every event comes from a file that names a default event, and a default event has
/// samples.
fn has_default_event(Profile { metrics, observations, .. }: &Profile) -> bool {
    metrics.rows().iter().all(|metric| metric.sample_type.is_some())
        && observations.iter().any(|sample| metrics[sample.metric].is_default())
}

impl Filter {
    /// Keeps the samples whose innermost frame passes, and the arcs whose caller does.
    /// The tables stay as they are, but for the names of events that are added up.
    pub fn apply(&self, profile: &mut Profile) {
        let only_live = self.takes_live_heap
            && self.events.is_empty()
            && profile.metrics.rows().iter().any(|it| it.heap() == Some(HeapMetric::Live));
        let events = self.chosen_events(profile, only_live);
        // Each condition is worked out once for each row of a table, and then looked up.
        let label_sets = profile.label_sets.map(|labels| {
            let application = &profile.images[labels.application].path;
            self.allows_labels(labels, Some(application))
        });
        let times = profile.label_sets.map(|labels| self.allows_time(labels.time));
        // The query has already taken the levels of the heap at the end of the range of time.
        let is_heap_level = profile.metrics.map(|event| event.is_level && event.is_heap());
        let roles: Table<ImageId, Roles> = profile.images.map(|image| self.roles(image));
        let allows = |event, labels, location| {
            let application = profile.label_sets[labels].application;
            let image = profile.locations[location].image;
            label_sets[labels]
                && (times[labels] || is_heap_level[event])
                && roles[application].application
                && roles[image].image
                && (roles[application].either || roles[image].either)
                && (!self.exclude_dependent
                    || same_image(&profile.images[application], &profile.images[image]))
        };
        let mut any_passes = false;
        profile.observations.retain(|sample| {
            let passes =
                allows(sample.metric, sample.labels, profile.stacks[sample.stack].location);
            any_passes |= passes;
            passes && events[sample.metric]
        });
        profile.arcs.retain(|arc| events[arc.metric] && allows(arc.metric, arc.labels, arc.caller));
        // If no sample passes, the specification is at fault and the heap is not empty. The
        // exception is a range of time before the first allocation.
        if profile.has_heap() && (any_passes || self.names_only_times_of(profile)) {
            heap::note_levels(profile, &events);
            if only_live {
                profile.notes.push(ReportingNote::OnlyLiveHeap.into());
            }
        }
        core_kinds::join(&mut profile.metrics, &events, |event| {
            self.joins_core_kinds || self.events.iter().any(|name| name.eq_ignore_ascii_case(event))
        });
    }

    /// Whether each metric passes. `only_live` drops the heap's events other than the live heap.
    fn chosen_events(&self, profile: &Profile, only_live: bool) -> Table<MetricId, bool> {
        // The count of an event in frequency mode is its mean period, which needs its total.
        let mut totals = FxHashMap::<EventKey<'_>, Tally>::default();
        if !self.counts.allows_all() {
            for sample in &profile.observations {
                let event = EventKey::of(&profile.metrics[sample.metric]);
                *totals.entry(event).or_default() += sample.tally;
            }
        }
        let is_unchosen =
            self.events.is_empty() && !self.counts.is_given() && !self.unit_masks.is_given();
        let only_default = self.takes_default_event && is_unchosen && has_default_event(profile);
        profile.metrics.map(|event| {
            let total = totals.get(&EventKey::of(event)).copied().unwrap_or_default();
            self.allows_name(event, profile.metrics.rows())
                && self.allows_numbers(event, total)
                && (event.is_default() || !only_default)
                && (event.heap().is_none_or(|it| it == HeapMetric::Live) || !only_live)
        })
    }

    /// Removes the hosts that `host:` does not match from a history's coverage. If there are
    /// samples, each pattern that matches no recorded host gets a note.
    pub fn choose_hosts(&self, profile: &mut Profile) {
        let patterns = self.labels.hosts();
        if patterns.is_empty() {
            return;
        }
        profile.retain_hosts(|host| patterns.iter().any(|it| it.matches(host.as_bytes())));
        let Some((_, coverage)) = profile.history().filter(|_| profile.has_samples()) else {
            return;
        };
        let is_seen = |pattern: &&Pattern| {
            coverage.recorded_by_host().any(|(host, _)| pattern.matches(host.as_bytes()))
        };
        let note =
            |it: &Pattern| HistoryNote::HostUnseen { pattern: Name::from(it.text()).to_string() };
        let notes = Vec::from_iter(patterns.iter().filter(|it| !is_seen(it)).map(note));
        profile.notes.extend(notes.into_iter().map(Into::into));
    }

    /// Whether the filter chooses only by time and event, and all the profile's runs have time
    /// slices.
    fn names_only_times_of(&self, profile: &Profile) -> bool {
        let rest = Self { events: Vec::new(), times: Vec::new(), ..self.clone() };
        self.names_times()
            && rest.keeps_everything()
            && profile.runs.iter().all(|run| run.time_slice_ms.is_some())
    }

    /// A copy of the filter that keeps samples in any image of the applications that it names.
    pub fn for_any_image(&self) -> Self {
        Self {
            images: Vec::new(),
            either: Vec::new(),
            excluded: Vec::new(),
            exclude_dependent: false,
            ..self.clone()
        }
    }

    /// Whether the filter has no condition at all.
    pub fn keeps_everything(&self) -> bool {
        let patterns = [&self.applications, &self.images, &self.either, &self.excluded];
        let numbers = [&self.counts, &self.unit_masks, &self.tgids, &self.tids, &self.cpus];
        patterns.iter().all(|patterns| patterns.is_empty())
            && numbers.iter().all(|numbers| numbers.allows_all())
            && self.events.is_empty()
            && self.times.is_empty()
            && self.labels.is_empty()
            && !self.exclude_dependent
    }

    /// Whether the filter mentions processes or threads, even as `all`.
    pub fn names_threads(&self) -> bool {
        self.tgids.is_given() || self.tids.is_given() || self.labels.names(&LabelKey::Tid)
    }

    /// Whether the filter depends on the image in which a sample lies.
    pub fn names_images(&self) -> bool {
        self.exclude_dependent
            || [&self.images, &self.either, &self.excluded].iter().any(|it| !it.is_empty())
    }

    /// Whether the filter mentions CPUs, even as `all`.
    pub fn names_cpus(&self) -> bool {
        self.cpus.is_given() || self.labels.names(&LabelKey::Cpu)
    }

    /// Whether the filter has a `time:` range.
    pub fn names_times(&self) -> bool {
        !self.times.is_empty()
    }

    /// Whether `event:` chooses `event`. The other spellings that `operf` accepts work too, unless
    /// one of `all` events has exactly that name. A name without a PMU matches on every PMU.
    fn allows_name(&self, event: &Metric, all: &[Metric]) -> bool {
        let on_pmu = EventOnPmu::parse(&event.name);
        let is_spelling = |name: &OsString| {
            name.eq_ignore_ascii_case(&event.name)
                || name.eq_ignore_ascii_case("TIMER") && event.name == "CPU_CLOCK"
                || name == "cycles" && CYCLES.iter().any(|it| event.name.eq_ignore_ascii_case(it))
        };
        let named = |name: &OsString| {
            name == event.name.as_str()
                || name == "all"
                || on_pmu.as_ref().is_some_and(|it| name.eq_ignore_ascii_case(it.event))
                || is_spelling(name) && all.iter().all(|other| name != other.name.as_str())
        };
        self.events.is_empty() || self.events.iter().any(named)
    }

    fn allows_numbers(&self, event: &Metric, total: Tally) -> bool {
        self.unit_masks.allows(Some(event.unit_mask))
            && self.counts.allows(Some(count_of(event, total)))
    }

    fn allows_labels(&self, labels: &LabelSet, application: Option<&Name>) -> bool {
        self.tgids.allows(separated_tgid(labels))
            && self.tids.allows(labels.tid.map(|tid| tid.0))
            && self.cpus.allows(labels.cpu)
            && self.labels.allows(labels, application)
    }

    fn allows_time(&self, time: Option<RunTime>) -> bool {
        let is_in_range = |time| self.times.iter().any(|range| range.starts().contains(&time));
        self.times.is_empty() || time.is_some_and(is_in_range)
    }

    /// Makes a query drop early what this filter would drop, and keep the labels that it goes by.
    pub fn narrow(&self, query: &mut Query) {
        query.times = self.times.iter().map(|range| range.starts()).collect();
        let filter = self.clone();
        query.condition = Some(Arc::new(move |labels| filter.allows_labels(labels, None)));
        let names_commands = self.labels.names(&LabelKey::Command);
        query.commands |= names_commands;
        query.needs_ids =
            self.names_threads() || self.labels.names(&LabelKey::Tgid) || names_commands;
        if let KeptLabels::Only(keys) = &mut query.labels {
            if self.names_threads() {
                keys.insert(LabelKey::Tid);
            }
            if self.names_cpus() {
                keys.insert(LabelKey::Cpu);
            }
            keys.extend(self.labels.keys().cloned());
        }
    }

    fn roles(&self, image: &Image) -> Roles {
        let recorded = image.recorded_name();
        let mut names = vec![recorded.as_bytes(), image.path.as_bytes()];
        if KERNEL_NAMES.iter().any(|name| name.as_bytes() == image.path.as_bytes()) {
            names.extend(KERNEL_NAMES.map(str::as_bytes));
        } else if image.kind == ImageKind::Module {
            names.push(image.path.base_name());
        }
        let found = |patterns: &[Pattern]| {
            patterns.iter().any(|pattern| names.iter().any(|name| pattern.matches(name)))
        };
        let kept = !found(&self.excluded);
        let passes = |patterns: &[Pattern]| kept && (patterns.is_empty() || found(patterns));
        Roles {
            application: passes(&self.applications),
            image: passes(&self.images),
            either: passes(&self.either),
        }
    }
}
