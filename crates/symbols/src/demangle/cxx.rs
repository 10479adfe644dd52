//! Demangles C++ names as `c++filt` spells them, and so as OProfile's reports and the scripts that
//! read them do.
//!
//! The work is done by `cpp_demangle`, whose spelling differs in a few common cases. So
//! [`mend`] finds them in its output by their look, and rewrites them:
//!
//! | `cpp_demangle` | `c++filt` |
//! |---|---|
//! | `std::ostream` | `std::basic_ostream<char, std::char_traits<char> >` |
//! | `A*::B` | `A::B*` |
//! | `A<(unsigned int)4>` | `A<4u>` |
//! | `A<int, >`, for an empty parameter pack | `A<int>` |
//! | `std::function<void(int)>` | `std::function<void (int)>` |
//!
//! Only the names that are shown, and matched against a user's words, depend on this. Profiles
//! store functions mangled. `tests/names/demangling.rs` has a case for each rule.

use cpp_demangle::{DemangleOptions, Symbol};

use super::text::{Bounded, is_word};

/// How many positions are tried for the end of a constructor's name. Each takes a parse.
const MAX_GUESSES: usize = 64;

/// `c++filt` spells out the names that mangling abbreviates.
const ABBREVIATIONS: [(&str, &str); 5] = [
    ("string", "std::basic_string<char, std::char_traits<char>, std::allocator<char> >"),
    ("istream", "std::basic_istream<char, std::char_traits<char> >"),
    ("ostream", "std::basic_ostream<char, std::char_traits<char> >"),
    ("iostream", "std::basic_iostream<char, std::char_traits<char> >"),
    ("nullptr_t", "decltype(nullptr)"),
];

/// The casts that the library puts before a number, and the suffixes that `c++filt` puts after it.
const LITERAL_SUFFIXES: [(&str, &str); 5] = [
    ("(unsigned int)", "u"),
    ("(long)", "l"),
    ("(unsigned long)", "ul"),
    ("(long long)", "ll"),
    ("(unsigned long long)", "ull"),
];

pub(super) fn demangle(symbol: &str) -> Option<String> {
    let (symbol, clones) = symbol.split_once('.').unwrap_or((symbol, ""));
    let mut text = mend(&with_constructors(symbol).or_else(|| with_std_traits(symbol))?);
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

/// The library's output, with all the parameters of a constructor template.
fn with_constructors(symbol: &str) -> Option<String> {
    by_library(with_return_type(symbol).as_deref().unwrap_or(symbol))
}

/// Demangles a symbol that names a member such as `std::is_array<T>::value`.
///
/// GCC mangles that as `sr`, a type and a name, which the library cannot parse. It does parse
/// `dtst`, a type and a name, which means `(sizeof (TYPE)).NAME` and numbers its substitutions alike.
fn with_std_traits(symbol: &str) -> Option<String> {
    const STAND_IN: &str = "(sizeof (";
    if !symbol.contains("srSt") {
        return None;
    }
    let mut text = with_constructors(&symbol.replace("srSt", "dtstSt"))?;
    for (start, _) in text.clone().rmatch_indices(STAND_IN) {
        let inside = &text[start + STAND_IN.len()..];
        if let Some(end) = closing_parenthesis(inside)
            && let Some(member) = inside[end..].strip_prefix(")).")
        {
            text = format!("{}{}::{member}", &text[..start], &inside[..end]);
        }
    }
    Some(text)
}

/// Where a parenthesis that was opened just before `text` closes, if that is within 4 KB.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().take(4096).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })
}

/// Adds a return type to the symbol of a constructor template. The library drops the first
/// parameter of one as if it were a return type, so this gives it a `void` to drop.
fn with_return_type(symbol: &str) -> Option<String> {
    let constructor = symbol.find("C2I").or_else(|| symbol.find("C1I"))?;
    // The name ends at the first `E` up to which the symbol parses.
    let ends = symbol.match_indices('E').map(|(at, _)| at + 1).filter(|&end| end > constructor);
    let end = ends.take(MAX_GUESSES).find(|&end| Symbol::new(&symbol[..end]).is_ok())?;
    let (name, parameters) = symbol.split_at(end);
    // Try the name with the parameters `(signed char, bool)`, to see whether the first is lost.
    let probe = by_library(&format!("{name}ab"))?;
    let was_dropped = probe.ends_with(">(bool)") && !probe.starts_with("signed char ");
    was_dropped.then(|| format!("{name}v{parameters}"))
}

/// Rewrites the library's output, from left to right.
fn mend(name: &str) -> String {
    let mut mender =
        Mender { done: String::with_capacity(name.len()), rest: name, open_brackets: Vec::new() };
    while let Some(next) = mender.rest.chars().next() {
        let was_mended = mender.expand_abbreviation()
            || mender.move_qualifiers()
            || mender.respell_literal()
            || mender.skip_empty_pack();
        if !was_mended {
            mender.copy(next);
        }
    }
    mender.done
}

/// A name that is half rewritten. Each rule looks at the start of `rest`, and returns whether it
/// applied.
struct Mender<'a> {
    done: String,
    rest: &'a str,
    /// The `(` and `<` in `done` that have not been closed.
    open_brackets: Vec<char>,
}

impl Mender<'_> {
    fn expand_abbreviation(&mut self) -> bool {
        let Some(name) = self.rest.strip_prefix("std::") else { return false };
        if self.done.ends_with(|last| is_word(last) || last == ':') {
            return false;
        }
        let (word, after) = name.split_at(name.find(|c| !is_word(c)).unwrap_or(name.len()));
        let Some((_, full)) = ABBREVIATIONS.iter().find(|(short, _)| *short == word) else {
            return false;
        };
        self.done += full;
        if full.ends_with('>') && after.starts_with('>') {
            self.done.push(' ');
        }
        self.rest = after;
        // Constructors and destructors are named after the class, so they get its `basic_` too.
        for lead in ["::", "::~"] {
            if let Some(member) = after.strip_prefix(lead)
                && member.strip_prefix(word).is_some_and(|tail| tail.starts_with(['(', '<']))
            {
                self.done += &format!("{lead}basic_");
                self.rest = member;
                break;
            }
        }
        true
    }

    /// The library prints `Outer::Inner*` as `Outer*::Inner` if `Outer` was mentioned before.
    fn move_qualifiers(&mut self) -> bool {
        if !self.rest.starts_with("::") {
            return false;
        }
        let Some(at) = misplaced_qualifiers(&self.done) else { return false };
        let (member, after) = self.rest.split_at(member_len(self.rest));
        self.done.insert_str(at, member);
        self.rest = after;
        true
    }

    fn respell_literal(&mut self) -> bool {
        let Some((literal, after)) = literal(self.rest) else { return false };
        self.done += &literal;
        self.rest = after;
        true
    }

    fn skip_empty_pack(&mut self) -> bool {
        let Some(after) = after_empty_pack(&self.done, self.rest) else { return false };
        self.rest = after;
        true
    }

    /// Copies the next character, and keeps track of brackets.
    fn copy(&mut self, next: char) {
        let Self { done, rest, open_brackets } = self;
        *rest = &rest[next.len_utf8()..];
        // A function type among template arguments has a space before its parameters.
        if next == '(' && open_brackets.last() == Some(&'<') && is_function_type(done, rest) {
            done.push(' ');
        }
        let is_operator = done.trim_end_matches(['<', '>', '=', '-']).ends_with("operator");
        match next {
            '(' => open_brackets.push(next),
            '<' if !is_operator => open_brackets.push(next),
            ')' => {
                let opening = open_brackets.iter().rposition(|&bracket| bracket == '(');
                open_brackets.truncate(opening.unwrap_or(0));
            }
            '>' if !is_operator => {
                open_brackets.pop_if(|last| *last == '<');
            }
            _ => {}
        }
        done.push(next);
    }
}

/// Where the `*`, `&` and `const` start that end `text`, if they follow the name of a class.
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

/// Spells a leading `(unsigned int)4` as `4u`, and returns that with the rest of the text.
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
    let pack = match rest.strip_prefix(", ") {
        Some(pack) => pack,
        None if before.ends_with(">(") => rest,
        None => return None,
    };
    let after = ["&&", " const&", "&", ""].iter().find_map(|mark| pack.strip_prefix(mark))?;
    (after.len() < rest.len() && after.starts_with(['>', ')', ','])).then_some(after)
}

/// Whether the parameters that follow end a type, and do not belong to a function that is named.
fn is_function_type(before: &str, parameters: &str) -> bool {
    let end = closing_parenthesis(parameters);
    before.ends_with(|last| is_word(last) || matches!(last, '>' | '*' | '&'))
        && !before.ends_with("decltype")
        && !before.ends_with("<&")
        && end.is_some_and(|end| parameters[end + 1..].starts_with(['>', ',']))
}
