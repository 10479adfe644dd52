//! Samples by the value of one label.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use operf_profile::{KeptLabels, LabelKey, LabelSet, LabelValue, Name, Profile, Tally};
use rustc_hash::FxHashMap;

use crate::label_filter::APPLICATION_KEY;
use crate::selection::Selection;

const PROCESS_KEY: &[u8] = b"process";

/// What a breakdown has a row for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// Each program that a process ran, with the process's id and command line.
    Process,
    /// Each thread, with its id and name.
    Thread,
    /// Each program.
    Application,
    /// Each value of a label.
    Label(LabelKey),
}

/// The samples that have one value.
#[derive(Clone, Debug)]
pub struct BreakdownRow {
    /// The id of a process or a thread.
    pub id: Option<u32>,
    /// The value, as one line without control characters; `None` for samples without the label.
    pub value: Option<String>,
    /// The samples.
    pub tally: Tally,
}

impl Grouping {
    /// The grouping that `--by=NAME` asks for.
    pub fn named(name: &[u8]) -> Self {
        match LabelKey::named(name) {
            _ if name == PROCESS_KEY => Self::Process,
            _ if name == APPLICATION_KEY.as_bytes() => Self::Application,
            LabelKey::Tgid => Self::Process,
            LabelKey::Tid => Self::Thread,
            key => Self::Label(key),
        }
    }

    /// The main label of the grouping. Others may supply the names of its rows.
    pub fn key(&self) -> LabelKey {
        match self {
            Self::Process => LabelKey::Tgid,
            Self::Thread => LabelKey::Tid,
            Self::Application => LabelKey::named(APPLICATION_KEY.as_bytes()),
            Self::Label(key) => key.clone(),
        }
    }

    /// The labels that must stay apart while a profile is read.
    pub fn kept_labels(&self) -> KeptLabels {
        let mut keys = BTreeSet::from([self.key()]);
        match self {
            Self::Process => keys.extend([LabelKey::Command, LabelKey::named(PROCESS_KEY)]),
            Self::Thread => keys.extend([LabelKey::Thread]),
            Self::Application | Self::Label(_) => {}
        }
        KeptLabels::Only(keys)
    }

    /// The heading of the id column, if the rows have ids.
    pub fn id_title(&self) -> Option<&'static str> {
        match self {
            Self::Process => Some("pid"),
            Self::Thread => Some("tid"),
            Self::Application | Self::Label(_) => None,
        }
    }

    /// The heading of the value column.
    pub fn title(&self) -> String {
        let key = match self {
            Self::Process => LabelKey::Command,
            Self::Thread => LabelKey::Thread,
            Self::Application | Self::Label(_) => self.key(),
        };
        Name::printable(key.name()).into_owned()
    }

    /// Whether any sample of a profile has the label.
    pub fn applies_to(&self, profile: &Profile) -> bool {
        let has_label =
            profile.label_sets.map(|labels| match (self, self.group_of(profile, labels)) {
                (Self::Thread, _) => !labels.values(&LabelKey::Tid).is_empty(),
                (_, group) => group != Group::default(),
            });
        profile.observations.iter().any(|sample| has_label[sample.labels])
    }

    fn group_of(&self, profile: &Profile, labels: &LabelSet) -> Group {
        let text = |key| text_of(labels, &key).map(Value::Text);
        let application = &profile.images[labels.application];
        let program =
            || (!application.is_no_image()).then(|| Value::Program(application.path.clone()));
        let (id, value) = match self {
            Self::Process => {
                let stated = text(LabelKey::Command).or_else(|| text(LabelKey::named(PROCESS_KEY)));
                // Another tool's id may be no number, and then it is all that tells processes apart.
                let odd_id = || text(LabelKey::Tgid).filter(|_| labels.tgid.is_none());
                (labels.tgid.map(|pid| pid.0), stated.or_else(odd_id).or_else(program))
            }
            Self::Thread => match labels.tid {
                Some(tid) => (Some(tid.0), text(LabelKey::Thread)),
                None => (None, text(LabelKey::Tid)),
            },
            Self::Application => (None, text(self.key()).or_else(program)),
            Self::Label(LabelKey::Command) => (None, text(LabelKey::Command).or_else(program)),
            Self::Label(key) => (None, text(key.clone())),
        };
        Group { id, value }
    }
}

/// What identifies a row. The default stands for the samples without the label.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Group {
    id: Option<u32>,
    value: Option<Value>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Value {
    Text(String),
    /// A path. Two programs stay apart even where only their base names are shown.
    Program(Name),
}

/// A label's value. Several are joined, so that a sample is in one row and the shares add up.
fn text_of(labels: &LabelSet, key: &LabelKey) -> Option<String> {
    let has_key = |label: &&operf_profile::Label| LabelKey::named(label.key.as_bytes()) == *key;
    // Where another tool's value did not fit its typed field, that field holds only a part of it.
    let stated = Vec::from_iter(labels.others.iter().filter(has_key).map(|it| it.value.clone()));
    let values = if stated.is_empty() { labels.values(key) } else { stated };
    let spell = |value: &LabelValue| match value {
        LabelValue::Number(number, unit) if *unit != Name::default() => format!("{number} {unit}"),
        _ => value.to_string(),
    };
    (!values.is_empty()).then(|| Vec::from_iter(values.iter().map(spell)).join(", "))
}

/// The rows of a column that reach `threshold` percent, largest first.
pub fn breakdown(
    selection: &Selection,
    column: usize,
    grouping: &Grouping,
    threshold: f64,
) -> Vec<BreakdownRow> {
    let profile = selection.profile();
    let layout = selection.layout();
    let mut by_labels = FxHashMap::<_, Tally>::default();
    for sample in layout.kept_in(column) {
        *by_labels.entry(sample.labels).or_default() += layout.shown_tally(sample);
    }
    let mut groups = FxHashMap::<Group, Tally>::default();
    for (labels, tally) in by_labels {
        let group = grouping.group_of(profile, &profile.label_sets[labels]);
        *groups.entry(group).or_default() += tally;
    }
    groups.retain(|_, tally| crate::percent(*tally, selection.totals().get(column)) >= threshold);
    let shown = |value| match value {
        Value::Text(text) => text,
        // A kernel thread has no path, but may have a slash in its name.
        Value::Program(name) if !name.as_path().is_absolute() => name.to_string(),
        Value::Program(path) => selection.names().shorten(&path.to_string()).to_owned(),
    };
    let row = |(Group { id, value }, tally)| BreakdownRow { id, value: value.map(shown), tally };
    let mut rows = Vec::from_iter(groups.into_iter().map(row));
    rows.sort_unstable_by(|a, b| {
        let size = |row: &BreakdownRow| Reverse((row.tally.weight, row.tally.count));
        (size(a), a.id, &a.value).cmp(&(size(b), b.id, &b.value))
    });
    rows
}
