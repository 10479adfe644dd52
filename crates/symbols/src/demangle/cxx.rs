//! C++ names. The library's spelling is mended where it commonly differs from `c++filt`'s.

use cpp_demangle::{DemangleOptions, Symbol};

use super::Bounded;

/// Finding where a constructor's name ends takes a parse for each guess.
const MAX_GUESSES: usize = 64;

/// `c++filt` spells out the names that mangling abbreviates.
const ABBREVIATIONS: [(&str, &str); 5] = [
    ("string", "std::basic_string<char, std::char_traits<char>, std::allocator<char> >"),
    ("istream", "std::basic_istream<char, std::char_traits<char> >"),
    ("ostream", "std::basic_ostream<char, std::char_traits<char> >"),
    ("iostream", "std::basic_iostream<char, std::char_traits<char> >"),
    ("nullptr_t", "decltype(nullptr)"),
];

const LITERAL_SUFFIXES: [(&str, &str); 5] = [
    ("(unsigned int)", "u"),
    ("(long)", "l"),
    ("(unsigned long)", "ul"),
    ("(long long)", "ll"),
    ("(unsigned long long)", "ull"),
];

pub(super) fn demangle(symbol: &str) -> Option<String> {
    let (symbol, clones) = symbol.split_once('.').unwrap_or((symbol, ""));
    let mut text = mend(&by_library(with_return_type(symbol).as_deref().unwrap_or(symbol))?);
    // A number belongs to the word before it: `.isra.0.cold` is two clones.
    let parts: Vec<&str> = clones.split_terminator('.').collect();
    for clone in parts.chunk_by(|_, next| next.starts_with(|c: char| c.is_ascii_digit())) {
        text += &format!(" [clone .{}]", clone.join("."));
    }
    Some(text)
}

fn by_library(symbol: &str) -> Option<String> {
    let mut text = Bounded::default();
    Symbol::new(symbol).ok()?.structured_demangle(&mut text, &DemangleOptions::new()).ok()?;
    Some(text.0)
}

/// The library drops the first parameter of a constructor template as if it were a return type,
/// so give it one to drop.
fn with_return_type(symbol: &str) -> Option<String> {
    let constructor = symbol.find("C2I").or_else(|| symbol.find("C1I"))?;
    let ends = symbol.match_indices('E').map(|(at, _)| at + 1).filter(|&end| end > constructor);
    let end = ends.take(MAX_GUESSES).find(|&end| Symbol::new(&symbol[..end]).is_ok())?;
    let (name, parameters) = symbol.split_at(end);
    let probe = by_library(&format!("{name}ab"))?;
    let was_dropped = probe.ends_with(">(bool)") && !probe.starts_with("signed char ");
    was_dropped.then(|| format!("{name}v{parameters}"))
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn mend(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    // The brackets that are open.
    let mut open = Vec::new();
    while let Some(next) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix("std::")
            && !text.ends_with(|last| is_word(last) || last == ':')
            && let (word, after) =
                after.split_at(after.find(|c| !is_word(c)).unwrap_or(after.len()))
            && let Some((_, full)) = ABBREVIATIONS.iter().find(|(short, _)| *short == word)
        {
            text += full;
            if full.ends_with('>') && after.starts_with('>') {
                text.push(' ');
            }
            rest = after;
            // Constructors and destructors are named after the class.
            if let Some(own) = ["::", "::~"].into_iter().find(|lead| {
                let member = after.strip_prefix(lead).and_then(|member| member.strip_prefix(word));
                member.is_some_and(|tail| tail.starts_with(['(', '<']))
            }) {
                text += &format!("{own}basic_");
                rest = &after[own.len()..];
            }
        } else if rest.starts_with("::")
            && let Some(at) = misplaced_qualifiers(&text)
        {
            let (member, after) = rest.split_at(member_len(rest));
            let qualifiers = text.split_off(at);
            text = text + member + &qualifiers;
            rest = after;
        } else if next == '('
            && let Some((literal, after)) = literal(rest)
        {
            text += &literal;
            rest = after;
        } else if let Some(after) = after_empty_pack(&text, rest) {
            rest = after;
        } else {
            rest = &rest[next.len_utf8()..];
            // A function type among template arguments has a space before its parameters.
            if next == '(' && open.last() == Some(&'<') && is_function_type(&text, rest) {
                text.push(' ');
            }
            let is_operator = text.trim_end_matches(['<', '>', '=', '-']).ends_with("operator");
            match next {
                '(' => open.push(next),
                '<' if !is_operator => open.push(next),
                ')' => open.truncate(open.iter().rposition(|&c| c == '(').unwrap_or(0)),
                '>' if !is_operator => drop(open.pop_if(|last| *last == '<')),
                _ => {}
            }
            text.push(next);
        }
    }
    text
}

/// The library prints `Outer::Inner*` as `Outer*::Inner` if `Outer` was mentioned before.
fn misplaced_qualifiers(text: &str) -> Option<usize> {
    let mut class = text;
    while let Some(shorter) = ["*", "&", " const"].iter().find_map(|mark| class.strip_suffix(mark))
    {
        class = shorter;
    }
    // After a parenthesis they qualify a method, within which something local is named.
    (class.len() < text.len() && class.ends_with(|last| is_word(last) || last == '>'))
        .then_some(class.len())
}

/// The length of `::Name<...>::Name` at the start of `text`.
fn member_len(text: &str) -> usize {
    let mut depth = 0;
    let end = text.find(|next| {
        depth += i32::from(next == '<') - i32::from(next == '>');
        depth < 0 || (depth == 0 && !is_word(next) && !matches!(next, ':' | '>'))
    });
    end.unwrap_or(text.len())
}

/// `(unsigned int)4` as `4u`.
fn literal(text: &str) -> Option<(String, &str)> {
    let (rest, suffix) = LITERAL_SUFFIXES
        .iter()
        .find_map(|(cast, suffix)| Some((text.strip_prefix(cast)?, suffix)))?;
    let digits = rest.strip_prefix('-').unwrap_or(rest);
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &rest[..rest.len() - after.len()];
    (after.len() < digits.len()).then(|| (format!("{number}{suffix}"), after))
}

/// Steps over what the library prints for a parameter pack with nothing in it.
fn after_empty_pack<'a>(before: &str, rest: &'a str) -> Option<&'a str> {
    let pack = rest.strip_prefix(", ").or_else(|| before.ends_with(">(").then_some(rest))?;
    let after = ["&&", " const&", "&", ""].iter().find_map(|mark| pack.strip_prefix(mark))?;
    (after.len() < rest.len() && after.starts_with(['>', ')', ','])).then_some(after)
}

/// Whether the parameters that follow end a type, and do not belong to a function that is named.
fn is_function_type(before: &str, parameters: &str) -> bool {
    let mut depth = 1;
    let end = parameters.bytes().take(4096).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    before.ends_with(|last| is_word(last) || matches!(last, '>' | '*' | '&'))
        && !before.ends_with("decltype")
        && !before.ends_with("<&")
        && end.is_some_and(|end| parameters[end + 1..].starts_with(['>', ',']))
}
