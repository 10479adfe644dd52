//! The conditions of `thread:GLOB` and `label:KEY=GLOB`.

use std::collections::BTreeMap;

use operf_profile::{LabelKey, LabelSet, LabelValue, Name};

use crate::pattern::Pattern;

/// The key under which users choose the application. Its value is the path of an image.
pub const APPLICATION_KEY: &str = "application";

/// For each key, the globs of which one must match one of its values.
#[derive(Clone, Debug, Default)]
pub struct LabelFilter(BTreeMap<LabelKey, Vec<Pattern>>);

impl LabelFilter {
    pub(crate) fn add(&mut self, key: LabelKey, patterns: impl IntoIterator<Item = Pattern>) {
        self.0.entry(key).or_default().extend(patterns);
    }

    /// The keys that have a condition.
    pub fn keys(&self) -> impl Iterator<Item = &LabelKey> {
        self.0.keys()
    }

    /// Whether there is no condition.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn names(&self, key: &LabelKey) -> bool {
        self.0.contains_key(key)
    }

    /// The globs of `host:`.
    pub(crate) fn hosts(&self) -> &[Pattern] {
        self.0.get(&LabelKey::named(b"host")).map_or(&[], Vec::as_slice)
    }

    /// Whether every key has a value that matches. `application` is the path of the labels'
    /// application; while that is not known, any condition on it holds.
    pub fn allows(&self, labels: &LabelSet, application: Option<&Name>) -> bool {
        self.0.iter().all(|(key, patterns)| {
            let matches = |text: &[u8]| patterns.iter().any(|pattern| pattern.matches(text));
            let is_application = key.name() == APPLICATION_KEY.as_bytes();
            is_application && application.is_none_or(|path| matches(path.as_bytes()))
                || labels.values(key).iter().any(|value| match value {
                    LabelValue::Text(text) => matches(text.as_bytes()),
                    LabelValue::Number(number, _) => matches(number.to_string().as_bytes()),
                })
        })
    }
}
