//! What to try when a specification leaves no sample.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use operf_analysis::Filter;
use operf_profile::{LabelSet, Profile};

/// How many images are suggested.
const MOST_IMAGES: usize = 3;

/// Whether `thread:` and `label:` leave nothing by themselves.
pub fn is_for_labels(profile: &Profile, filter: &Filter) -> bool {
    let passes = |labels: &LabelSet| {
        filter.labels.allows(labels, Some(&profile.images[labels.application].path))
    };
    !filter.labels.is_empty() && !profile.label_sets.rows().iter().any(passes)
}

/// A hint on what a lone word was probably meant to be. A word without a tag is taken for a
/// binary's path.
pub fn likely_meaning(profile: &Profile, words: &[OsString]) -> Option<String> {
    // With several words, each may be right and only their combination empty.
    let [word] = words else { return None };
    let bytes = word.as_bytes();
    let shown = word.display();
    if Path::new(word).join("samples").is_dir() {
        return Some(format!("a folder of sessions needs --session-dir={shown}"));
    }
    let functions = profile.functions.rows().iter();
    let mut names = functions.flat_map(|it| it.aliases.names().iter().chain([&it.name]));
    if names.any(|name| name.as_bytes() == bytes) {
        return Some(format!(
            "a plain word names a binary; for a function, write `opreport --tree={shown}` or `-i {shown}`"
        ));
    }
    let paths = profile.images.rows().iter().map(|image| &image.path);
    let alike =
        paths.filter(|path| path.base_name().starts_with(bytes) && path.as_bytes() != bytes);
    let alike = BTreeSet::from_iter(alike.map(ToString::to_string));
    let first = Vec::from_iter(alike.into_iter().take(MOST_IMAGES));
    (!first.is_empty()).then(|| format!("give a whole path, such as {}", first.join(" or ")))
}

/// A hint that lists the rules of specifications which this filter may have broken.
pub fn rules(profile: &Profile, filter: &Filter) -> String {
    let events = BTreeSet::from_iter(profile.metrics.rows().iter().map(|event| &*event.name));
    let events = format!("the events are {}", Vec::from_iter(events).join(", "));
    let rules = [
        (filter.names_threads(), "tgid: and tid: need a recording with --separate-thread"),
        (filter.names_cpus(), "cpu: needs a recording with --separate-cpu"),
        (filter.names_times(), "time: takes the slices of --separate-time that begin in its range"),
        (true, &events),
        (true, "globs match whole paths, as in '*/libc.so*'"),
        (true, "another tool's profile needs file:PATH"),
    ];
    Vec::from_iter(rules.into_iter().filter_map(|(applies, rule)| applies.then_some(rule)))
        .join("; ")
}
