//! Makes a pprof sample of each stack and label set, and notes what the samples refer to.

use std::io;

use operf_analysis::{Measured, Selection};
use operf_formats::pprof::{Label, label};
use operf_profile::{Image, ImageId, LabelSet, LabelSetId, LabelValue, LocationId, Profile, Table};

use super::ids::{Strings, id};
use super::inlined::InlinedRuns;
use super::packed_sample::{OneSample, Varint};
use super::sample_types::ValueLayout;
use crate::weight_of;
use crate::whole_stacks::for_each_stack;

/// What the samples refer to. Nothing else is written.
pub struct Used {
    pub locations: Table<LocationId, bool>,
    pub inlined: InlinedRuns,
    pub samples_of_application: Table<ImageId, u64>,
}

/// Visits each sample of the file, with its label set, its figures and its locations.
pub fn for_each_sample(
    selection: &Selection,
    mut visit: impl FnMut(LabelSetId, &[Measured], &[LocationId]) -> io::Result<()>,
) -> io::Result<()> {
    let profile = selection.profile();
    let samples = selection.layout().samples_with_labels();
    // The figures of a heap sample or an imported one belong together, such as objects and bytes.
    // Any other event gets samples of its own, which needs no sorting.
    let mut events = selection.columns().iter().map(|column| &column.event);
    if !events.any(|event| event.sample_type.is_some() || event.is_heap()) {
        return for_each_stack(profile, samples, |labels, sample, locations| {
            visit(labels, &[sample], locations)
        });
    }
    let key = |&(labels, sample): &(LabelSetId, Measured)| (labels, sample.stack);
    let mut samples = Vec::from_iter(samples);
    samples.sort_by_key(key);
    let mut groups = samples.chunk_by(|a, b| key(a) == key(b));
    let first_of_each = groups.clone().map(|group| group[0]);
    for_each_stack(profile, first_of_each, |labels, _, locations| {
        let group = groups.next().unwrap_or_default();
        let figures = Vec::from_iter(group.iter().map(|&(_, sample)| sample));
        visit(labels, &figures, locations)
    })
}

/// Builds the message of one sample after another, in the same memory.
pub struct SampleBuilder<'a> {
    selection: &'a Selection,
    layout: ValueLayout,
    /// Only a profile that has its own source lines can have inlined frames to join.
    joins_inlined: bool,
    location_ids: Table<LocationId, Varint>,
    /// The labels of each label set that has been met.
    labels: Table<LabelSetId, Option<Vec<Label>>>,
    joined_ids: Vec<u64>,
    message: OneSample,
    pub used: Used,
}

impl<'a> SampleBuilder<'a> {
    pub fn new(selection: &'a Selection, layout: ValueLayout) -> io::Result<Self> {
        let profile = selection.profile();
        let location_ids = profile.locations.iter().map(|(location, _)| Varint::of(id(location)));
        Ok(Self {
            selection,
            layout,
            joins_inlined: profile
                .functions
                .rows()
                .iter()
                .any(|function| function.source.is_some()),
            location_ids: location_ids.collect::<io::Result<_>>()?,
            labels: profile.label_sets.map(|_| None),
            joined_ids: Vec::new(),
            message: OneSample::default(),
            used: Used {
                locations: profile.locations.map(|_| false),
                inlined: InlinedRuns::default(),
                samples_of_application: profile.images.map(|_| 0),
            },
        })
    }

    pub fn build(
        &mut self,
        label_set: LabelSetId,
        figures: &[Measured],
        locations: &[LocationId],
        strings: &mut Strings,
    ) -> io::Result<&OneSample> {
        self.set_locations(locations)?;
        self.set_values(figures);
        let profile = self.selection.profile();
        let labels = self.labels[label_set]
            .get_or_insert_with(|| labels_of(profile, &profile.label_sets[label_set], strings));
        self.message.sample.labels.clone_from(labels);
        Ok(&self.message)
    }

    fn set_locations(&mut self, locations: &[LocationId]) -> io::Result<()> {
        let sample = &mut self.message.sample;
        if self.joins_inlined {
            self.used.inlined.join(self.selection.profile(), locations, &mut self.joined_ids);
            let ids = self.joined_ids.iter().map(|&id| Varint::of(id));
            sample.set_locations(ids.collect::<io::Result<Vec<_>>>()?.into_iter());
        } else {
            sample.set_locations(locations.iter().map(|&location| self.location_ids[location]));
        }
        for &location in locations {
            self.used.locations[location] = true;
        }
        Ok(())
    }

    fn set_values(&mut self, figures: &[Measured]) {
        let values = &mut self.message.sample.values;
        values.clear();
        values.resize(self.layout.value_count, 0);
        let mut add = |at: usize, value| values[at] = values[at].saturating_add_unsigned(value);
        for &Measured { column, application, tally, .. } in figures {
            let positions = self.layout.columns[column];
            add(positions.weight, weight_of(&self.selection.columns()[column], tally));
            if let Some(at) = positions.count {
                add(at, tally.count);
            }
            let total = &mut self.used.samples_of_application[application];
            *total = total.saturating_add(tally.count);
        }
    }
}

fn labels_of(profile: &Profile, set: &LabelSet, strings: &mut Strings) -> Vec<Label> {
    // Numbers are written as text, since pprof drops a numeric label that is 0.
    let as_text = |number: Option<u32>| number.map(|it| it.to_string()).unwrap_or_default();
    let well_known = [
        (label::APPLICATION, profile.images[set.application].path.to_string()),
        (label::THREAD, set.thread_name.to_string()),
        (label::PID, as_text(set.tgid.map(|pid| pid.0))),
        (label::TID, as_text(set.tid.map(|tid| tid.0))),
        (label::CPU, as_text(set.cpu)),
    ];
    let mut labels = Vec::new();
    for (key, text) in well_known {
        let is_known = !text.is_empty() && text != Image::NO_IMAGE;
        let is_among_others = set.others.iter().any(|other| other.key.as_bytes() == key.as_bytes());
        if is_known && !is_among_others {
            labels.push(Label {
                key: strings.intern(key),
                text: strings.intern(text),
                ..Label::default()
            });
        }
    }
    for other in &set.others {
        let mut label = Label { key: strings.intern_verbatim(&other.key), ..Label::default() };
        match &other.value {
            LabelValue::Text(text) => label.text = strings.intern_verbatim(text),
            LabelValue::Number(number, unit) => {
                label.number = *number;
                label.unit = strings.intern_verbatim(unit);
            }
        }
        labels.push(label);
    }
    labels
}
