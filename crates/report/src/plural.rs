//! A number with its noun.

/// Such as `1 run` or `2 runs`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
