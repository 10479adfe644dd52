//! The labels that a profile has, to list when `thread:` or `label:` matches none of them, or
//! `--by` names another.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::bail;
use operf_analysis::{APPLICATION_KEY, Grouping, Specification};
use operf_import::{self as import, Options};
use operf_profile::{KeptLabels, LabelKey, Name, Profile, Query, Reach};
use operf_store as store;

use crate::flags::SourceFlags;

/// How many keys are listed, and how many values of each.
const MOST_LISTED: usize = 12;
/// The characters of a key or a value that are shown.
const MOST_CHARACTERS: usize = 80;

/// The label keys of some profiles, each with its first values in the order of their text.
#[derive(Default)]
pub struct KnownLabels(BTreeMap<LabelKey, BTreeSet<String>>);

impl KnownLabels {
    pub fn of(profile: &Profile) -> Self {
        let mut known = Self::default();
        known.add(profile);
        known
    }

    fn add(&mut self, profile: &Profile) {
        let mut is_used = profile.label_sets.map(|_| profile.observations.is_empty());
        for sample in &profile.observations {
            is_used[sample.labels] = true;
        }
        for (_, labels) in profile.label_sets.iter().filter(|&(id, _)| is_used[id]) {
            let application = &profile.images[labels.application];
            if !application.is_no_image() {
                let key = LabelKey::named(APPLICATION_KEY.as_bytes());
                self.insert(key, application.path.to_string());
            }
            for key in LabelKey::WELL_KNOWN {
                for value in labels.values(&key) {
                    self.insert(key.clone(), value.to_string());
                }
            }
            for label in &labels.others {
                self.insert(LabelKey::named(label.key.as_bytes()), label.value.to_string());
            }
        }
    }

    fn insert(&mut self, key: LabelKey, value: String) {
        let values = self.0.entry(key).or_default();
        values.insert(value);
        // Keep one value more than is listed, to know that there are others.
        if values.len() > MOST_LISTED + 1 {
            values.pop_last();
        }
    }

    /// A hint that lists the values of each of the `asked` keys, and all the keys if one of those
    /// is absent.
    pub fn describe(&self, asked: &[LabelKey]) -> String {
        let shown = |key: &LabelKey| Name::printable(key.name()).into_owned();
        let mut parts = Vec::from_iter(asked.iter().map(|key| match (key, self.0.get(key)) {
            (LabelKey::Thread, Some(names)) => format!("the threads are named {}", list(names)),
            (_, Some(values)) => {
                format!("the label {} has the values {}", shown(key), list(values))
            }
            (LabelKey::Thread, None) => "the profile has no names of threads".into(),
            (LabelKey::Tid, None) => "tid needs a recording with --separate-thread".into(),
            (LabelKey::Cpu, None) => "cpu needs a recording with --separate-cpu".into(),
            (_, None) if key.name() == b"time" => {
                "give the length of a row, as in --by=time:10m".into()
            }
            (_, None) => format!("no sample has the label {}", shown(key)),
        }));
        if !self.has_keys(asked) && !self.0.is_empty() {
            parts.push(format!("the labels are {}", list(&self.0.keys().map(shown).collect())));
        }
        parts.join("; ")
    }

    fn has_keys(&self, keys: &[LabelKey]) -> bool {
        keys.iter().all(|key| self.0.contains_key(key))
    }
}

fn list(items: &BTreeSet<String>) -> String {
    let shorten = |item: &String| match item.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", &item[..end]),
        None => item.clone(),
    };
    let first = Vec::from_iter(items.iter().take(MOST_LISTED).map(shorten)).join(", ");
    if items.len() > MOST_LISTED { format!("{first} and more") } else { first }
}

impl SourceFlags {
    /// Fails if no sample of `profile` has the label that a report is by.
    pub(crate) fn require_label(
        &self,
        specification: &Specification,
        profile: &Profile,
        grouping: &Grouping,
    ) -> anyhow::Result<()> {
        if grouping.applies_to(profile) {
            return Ok(());
        }
        let asked = [grouping.key()];
        let known = self.known_labels(specification, profile, &asked);
        let hint = match known.has_keys(&asked) {
            true => "only samples that the specification leaves out have it".into(),
            false => known.describe(&asked),
        };
        bail!("cannot group these samples by {}\nhint: {hint}", Name::printable(asked[0].name()))
    }

    /// The labels of `profile`, and those that were dropped while it was read. Finding the latter
    /// reads the sources again.
    pub(crate) fn known_labels(
        &self,
        specification: &Specification,
        profile: &Profile,
        asked: &[LabelKey],
    ) -> KnownLabels {
        let mut known = KnownLabels::of(profile);
        let query = Query {
            labels: KeptLabels::All,
            commands: true,
            clock: specification.clock,
            ..Query::totals(Reach::Innermost)
        };
        // Errors are ignored: the first reading has reported them, or they only shorten the list.
        if specification.reads_sessions() {
            let folders = self.session_folders(specification).unwrap_or_default();
            for session in folders.iter().flat_map(|folder| store::read_session(folder, &query)) {
                known.add(&session.profile);
            }
        }
        for profile in crate::fleet::labels_of_fleets(specification) {
            known.add(&profile);
        }
        if !known.has_keys(asked) {
            let options = Options { query, ..Options::default() };
            // A pipe cannot be read twice.
            let files = specification.files().into_iter().filter(|path| path.is_file());
            let files = files.filter(|path| path.as_os_str() != import::STANDARD_INPUT);
            for profile in files.flat_map(|path| import::read_file(path, &options, &|_| ())) {
                known.add(&profile);
            }
        }
        known
    }
}
