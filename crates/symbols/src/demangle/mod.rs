//! Turns the symbols of C++ and Rust back into what their authors wrote.

mod cxx;
mod smart;
mod text;

use std::borrow::Cow;
use std::fmt::Write;

use text::{Bounded, MAX_NAME};

/// How to show a symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Demangling {
    /// The symbol as it is in the file.
    None,
    /// C++ as `c++filt` spells it, and Rust without hashes.
    #[default]
    Normal,
    /// Like `Normal`, with the C++ library's names cut down to what one would type.
    Smart,
}

/// Spells `name` in the chosen style. One that is not mangled stays as it is.
pub fn demangle(name: &[u8], style: Demangling) -> Cow<'_, [u8]> {
    match demangled(name, style) {
        Some(text) => Cow::Owned(text.into_bytes()),
        None => Cow::Borrowed(name),
    }
}

/// A demangled name less its parameters, as perf and the flame graph tools show it.
pub fn without_parameters(name: &[u8]) -> &[u8] {
    let signature = name.strip_suffix(b" const").unwrap_or(name);
    let mut depth = 0_isize;
    let start = signature.iter().rposition(|&byte| {
        depth += isize::from(byte == b')') - isize::from(byte == b'(');
        depth <= 0
    });
    match start.map(|at| signature.split_at(at)) {
        // Profilers of scripts write `NAME (FILE:LINE)`, with a space, and that stays.
        Some((bare @ [.., last], [b'(', .., b')'])) if *last != b' ' => bare,
        _ => name,
    }
}

fn demangled(name: &[u8], style: Demangling) -> Option<String> {
    let is_mangled = name.starts_with(b"_Z") || name.starts_with(b"_R");
    if style == Demangling::None || !is_mangled || name.len() > MAX_NAME {
        return None;
    }
    let name = str::from_utf8(name).ok()?;
    // A suffix such as `@plt` is no part of the mangled name.
    let (symbol, suffix) = name.split_at(name.find('@').unwrap_or(name.len()));
    let text = rust(symbol).or_else(|| {
        let text = cxx::demangle(symbol)?;
        Some(if style == Demangling::Smart { smart::simplify(&text) } else { text })
    })?;
    Some(text + suffix)
}

/// Whether a symbol has the last part of Rust's older scheme: `17h`, 16 hexadecimal digits and `E`.
/// That scheme is valid C++ too, and only this hash tells them apart.
fn has_rust_hash(symbol: &str) -> bool {
    symbol.rmatch_indices("17h").any(|(at, _)| match symbol.as_bytes().get(at + 3..at + 20) {
        Some([hash @ .., b'E']) => hash.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    })
}

fn rust(symbol: &str) -> Option<String> {
    if !has_rust_hash(symbol) && !symbol.starts_with("_R") {
        return None;
    }
    let mut text = Bounded::default();
    // The alternate form leaves the hash out.
    write!(text, "{:#}", rustc_demangle::try_demangle(symbol).ok()?).ok()?;
    Some(text.0)
}
