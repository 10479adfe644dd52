//! Finds the names that a mistyped one may have meant.

const MOST_SUGGESTIONS: usize = 4;

/// The closest of `known` to `wanted`, if any is close, whatever their case and separators.
pub(crate) fn nearest(wanted: &str, known: impl Iterator<Item = String>) -> Vec<String> {
    let plain = |name: &str| name.to_ascii_lowercase().replace('-', "_");
    let wanted = plain(wanted);
    let length = wanted.chars().count();
    let most_edits = wanted.len().div_ceil(3);
    let mut letters = [0_u32; 256];
    for byte in wanted.bytes() {
        letters[usize::from(byte)] += 1;
    }
    let distance = |name: &str| {
        if wanted.len() > 2 && name.contains(&wanted) {
            return Some(name.len() - wanted.len());
        }
        // Counting edits takes the product of the lengths, and there are thousands of tracepoints.
        // Each letter that only one of the two has needs an edit, which rules out most.
        if name.len().abs_diff(length) > most_edits
            || name.len().max(length) - shared_letters(name, letters) > most_edits
        {
            return None;
        }
        Some(strsim::osa_distance(name, &wanted)).filter(|&edits| edits <= most_edits)
    };
    let mut close: Vec<_> =
        known.filter_map(|name| Some((distance(&plain(&name))?, name))).collect();
    close.sort();
    close.dedup();
    close.into_iter().take(MOST_SUGGESTIONS).map(|(_, name)| name).collect()
}

/// How many of a name's bytes can be taken from a stock of each.
fn shared_letters(name: &str, mut stock: [u32; 256]) -> usize {
    let take = |&byte: &u8| {
        let left = &mut stock[usize::from(byte)];
        std::mem::replace(left, left.saturating_sub(1)) > 0
    };
    name.bytes().filter(take).count()
}
