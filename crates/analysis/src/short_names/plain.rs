//! The name that a programmer would call a function by, whichever copy of it this is.

use std::borrow::Cow;

use super::tokens::{SCOPE, inside, tokens};
use super::{implementing_type, is_rust_class, plain_segment, without_parameters};

/// The suffixes that compilers give their clones of a function, each before a number that changes
/// between builds.
const COPY_TAGS: [&str; 6] = [".isra", ".constprop", ".part", ".lto_priv", ".llvm", ".__uniq"];

/// The signs by which V8 tells a function's interpreted and compiled forms apart.
const V8_TIERS: [char; 4] = ['~', '^', '+', '*'];

/// A function's name with its namespaces, but without parameters, return type, template arguments
/// or the marks of a compiler. Overloads and the instances of a template share it.
pub fn plain_name(name: &str) -> String {
    let name = name.strip_suffix(".cold").unwrap_or(name);
    let name = without_v8_tier(&name[..original(name.as_bytes()).len()]);
    let Some(all) = tokens(name).filter(|_| !name.starts_with('[')) else { return name.into() };
    let mut tokens = without_parameters(&all);
    let has_parameters = tokens.len() < all.len();
    tokens.retain(|token| !token.starts_with('['));
    if tokens.contains(&SCOPE) {
        return plain_path(&tokens);
    }
    if !has_parameters {
        return tokens.concat();
    }
    // Java's return type comes first.
    let words = tokens.split(|&token| token == " ");
    words.rev().find(|word| !word.is_empty()).map(plain_segment).unwrap_or_default()
}

fn plain_path(tokens: &[&str]) -> String {
    let segments = tokens.split(|&token| token == SCOPE).enumerate();
    let path = segments.map(|(index, segment)| match segment {
        [class] if is_rust_class(index, class) => plain_type(implementing_type(inside(class))),
        _ => plain_segment(segment),
    });
    Vec::from_iter(path.filter(|segment| !segment.is_empty())).join(SCOPE)
}

fn plain_type(name: &str) -> String {
    tokens(name).map_or(name.into(), |tokens| plain_segment(&tokens))
}

/// Shortens `JS:*render page.js:7` to `render page.js:7`.
fn without_v8_tier(name: &str) -> &str {
    let tagged = name.split_once(':').filter(|(tag, _)| tag.chars().all(char::is_alphabetic));
    tagged.and_then(|(_, rest)| rest.strip_prefix(V8_TIERS)).unwrap_or(name)
}

/// The names by which a user may ask for a function: its plain name, and each suffix of that which
/// leaves out outer namespaces or a script's file.
pub fn bare_names(plain: &str) -> impl Iterator<Item = &str> {
    let name_end = [" /", " (", ":/"].iter().filter_map(|start_of_file| plain.find(start_of_file));
    let is_script = !plain.contains(SCOPE) && !plain.starts_with("operator");
    let name_end = name_end.chain(plain.find(' ').filter(|_| is_script)).min();
    let name = &plain[..name_end.unwrap_or(plain.len())];
    let inner = name.match_indices([':', '.', '/', ';']).map(|(at, _)| &name[at + 1..]);
    [plain, name].into_iter().chain(inner.filter(|rest| !rest.starts_with(':')))
}

/// The symbol of which `name` is a compiler's clone, or else `name` itself.
pub fn original(mut name: &[u8]) -> &[u8] {
    loop {
        let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let tagged = name[..name.len() - digits].strip_suffix(b".").unwrap_or_default();
        match COPY_TAGS.iter().find_map(|tag| tagged.strip_suffix(tag.as_bytes())) {
            Some(shorter) => name = shorter,
            None => return name,
        }
    }
}

/// Shortens V8's `(anonymous app.js:4:13)` to `(anonymous app.js)`, which stays the same when the
/// lines above it are edited.
pub fn without_position(name: &[u8]) -> Cow<'_, [u8]> {
    fn without_number(text: &[u8]) -> Option<&[u8]> {
        let digits = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        text[..text.len() - digits].strip_suffix(b":").filter(|_| digits > 0)
    }
    let start = name.strip_suffix(b")").and_then(without_number).and_then(without_number);
    start.map_or(name.into(), |start| [start, b")"].concat().into())
}
