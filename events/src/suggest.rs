//! Finds the names that a mistyped one may have meant.

const MOST_SUGGESTIONS: usize = 4;

/// The closest of `known` to `wanted`, if any is close, whatever their case and separators.
pub(crate) fn nearest(wanted: &str, known: impl Iterator<Item = String>) -> Vec<String> {
    let plain = |name: &str| name.to_ascii_lowercase().replace('-', "_");
    let wanted = plain(wanted);
    let distance = |name: &str| {
        let edits = strsim::osa_distance(name, &wanted);
        let is_close =
            edits <= wanted.len().div_ceil(3) || wanted.len() > 2 && name.contains(&wanted);
        is_close.then_some(edits)
    };
    let mut close: Vec<_> =
        known.filter_map(|name| Some((distance(&plain(&name))?, name))).collect();
    close.sort();
    close.dedup();
    close.into_iter().take(MOST_SUGGESTIONS).map(|(_, name)| name).collect()
}
