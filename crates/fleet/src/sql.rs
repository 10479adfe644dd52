//! Values as they are written in statements.

use std::fmt::{Display, Write};

/// A string literal. It is plain ASCII, and no byte can end it or begin an escape of its own.
pub fn text(bytes: &[u8]) -> String {
    let mut literal = String::from("'");
    for &byte in bytes {
        match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'-' | b'.' => {
                literal.push(byte.into())
            }
            _ => write!(literal, "\\x{byte:02X}").expect("a string takes all"),
        }
    }
    literal + "'"
}

/// Items with commas between them.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut list = String::new();
    for item in items {
        write!(list, "{item},").expect("a string takes all");
    }
    list.pop();
    list
}

/// An expression that maps the value of `column` through `pairs`, and gives 0 for any other value.
///
/// The server parses an array of numbers as one literal, however long, but not a list after `IN`.
pub fn look_up(column: &str, pairs: &[(u64, u64)]) -> String {
    let keys = list(pairs.iter().map(|(key, _)| key));
    let values = list(pairs.iter().map(|(_, value)| value));
    format!(
        "transform({column}, CAST([{keys}] AS Array(UInt64)), CAST([{values}] AS Array(UInt64)), toUInt64(0))"
    )
}

/// An expression for a time in seconds since the epoch, capped at the last that `DateTime` holds.
pub fn time(seconds: u64) -> String {
    format!("toDateTime({}, 'UTC')", seconds.min(u32::MAX.into()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_byte_leaves_its_literal() {
        assert_eq!(super::text(b"a'b\\\0\xff;"), r"'a\x27b\x5C\x00\xFF\x3B'");
    }
}
