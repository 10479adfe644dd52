//! Splits a demangled name at its outermost level, so that brackets and operators stay whole.

/// The operators of C++ that contain a bracket, longest first. Any other is plain text.
const OPERATORS: [&str; 13] =
    ["<=>", "<<=", ">>=", "->*", "()", "[]", "<<", ">>", "<=", ">=", "->", "<", ">"];

pub const SCOPE: &str = "::";

/// Splits a name into tokens. Each is [`SCOPE`], a space, a comma, a pair of brackets with all that
/// they hold, or the text between those. Returns `None` if the brackets do not pair up.
pub fn tokens(name: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = name;
    while !rest.is_empty() {
        let length = match rest.as_bytes() {
            [b':', b':', ..] => SCOPE.len(),
            [b' ' | b',', ..] => 1,
            [b'<' | b'(' | b'{' | b'[', ..] => group_length(rest)?,
            _ => text_length(rest),
        };
        let (token, after) = rest.split_at(length);
        tokens.push(token);
        rest = after;
    }
    Some(tokens)
}

/// What a pair of brackets holds.
pub fn inside(group: &str) -> &str {
    &group[1..group.len() - 1]
}

/// The length of the operator's name that begins at `at`, if one does.
fn operator_length(text: &str, at: usize) -> Option<usize> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let (before, from) = text.as_bytes().split_at(at);
    if !from.starts_with(b"operator") || before.last().is_some_and(is_in_word) {
        return None;
    }
    let after = &text[at + "operator".len()..];
    let symbol = match OPERATORS.iter().find(|symbol| after.starts_with(**symbol)) {
        // A space keeps `operator<` apart from its template arguments.
        Some(symbol) => symbol.len() + usize::from(after[symbol.len()..].starts_with(" <")),
        // In `operator new[]` and in conversions, the name runs up to the parameters.
        None if after.starts_with(' ') => after.find('(').unwrap_or(after.len()),
        None => usize::from(after.starts_with(',')),
    };
    Some("operator".len() + symbol)
}

/// The length of the plain text that `text` begins with, up to a separator or an opening bracket.
fn text_length(text: &str) -> usize {
    let mut at = 0;
    loop {
        match &text.as_bytes()[at..] {
            [] | [b':', b':', ..] | [b' ' | b',' | b'<' | b'(' | b'{' | b'[', ..] => return at,
            _ => at += operator_length(text, at).unwrap_or(1),
        }
    }
}

/// The length of the brackets that `text` begins with.
fn group_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut awaited = Vec::new();
    let mut at = 0;
    loop {
        match *bytes.get(at)? {
            b'<' => awaited.push(b'>'),
            b'(' => awaited.push(b')'),
            b'{' => awaited.push(b'}'),
            b'[' => awaited.push(b']'),
            // Any other `>` is a comparison, or Rust's arrow.
            b'>' if awaited.last() == Some(&b'>') && bytes[at - 1] != b'-' => {
                awaited.pop();
            }
            // A `<` that is still open here was a comparison.
            closing @ (b')' | b'}' | b']') => while awaited.pop()? != closing {},
            _ => {}
        }
        at += operator_length(text, at).unwrap_or(1);
        if awaited.is_empty() {
            return Some(at);
        }
    }
}
