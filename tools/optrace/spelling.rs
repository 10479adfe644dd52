//! The ways in which people write the name of a function.

/// What compilers append to the name of a specialised copy of a function.
const COPY_SUFFIXES: [&str; 5] = [" [clone ", ".isra.", ".constprop.", ".lto_priv.", ".llvm."];

/// A demangled name, and the same without each part that a caller does not write: the parameters,
/// a template's return type and arguments, ABI tags and anonymous namespaces.
pub fn spellings(readable: &str) -> Vec<String> {
    let end = COPY_SUFFIXES.iter().filter_map(|suffix| readable.find(suffix)).min();
    let original = &readable[..end.unwrap_or(readable.len())];
    let mut found = vec![readable.to_owned()];
    for whole in [original, &as_in_source(original)] {
        let bare = without_parameters(whole);
        let start = return_type_length(bare);
        let family = before_group(&bare[start..], '<', '>').map(|name| name.trim_end_matches(':'));
        let names = [whole, bare, &whole[start..], &bare[start..]];
        for name in names.into_iter().chain(family) {
            if !name.is_empty() && !found.iter().any(|known| known == name) {
                found.push(name.into());
            }
        }
    }
    found
}

/// Removes ABI tags and anonymous namespaces.
fn as_in_source(name: &str) -> String {
    let pieces = name.split("[abi:").enumerate().map(|(index, piece)| match index {
        0 => piece,
        _ => piece.split_once(']').map_or(piece, |(_, rest)| rest),
    });
    String::from_iter(pieces).replace("(anonymous namespace)::", "")
}

/// What precedes the brackets with which `text` ends.
fn before_group(text: &str, open: char, close: char) -> Option<&str> {
    let mut depth = 1;
    let inside = text.strip_suffix(close)?;
    let start = inside.rfind(|letter| {
        depth += i64::from(letter == close) - i64::from(letter == open);
        depth == 0
    })?;
    Some(&text[..start])
}

fn without_parameters(name: &str) -> &str {
    let is_in_qualifier = |letter: char| letter.is_ascii_lowercase() || " &".contains(letter);
    before_group(name.trim_end_matches(is_in_qualifier), '(', ')').unwrap_or(name)
}

/// The length of the return type at the start of a name. Only instances of C++ templates have one.
fn return_type_length(bare: &str) -> usize {
    if !bare.ends_with('>') {
        return 0;
    }
    let mut depth = 0;
    let mut length = 0;
    for (at, letter) in bare.char_indices() {
        match letter {
            '<' | '(' => depth += 1,
            '>' | ')' => depth -= 1,
            ' ' if depth == 0 => length = at + 1,
            _ => {}
        }
        // An operator's name can hold spaces and lone brackets.
        let is_operator = bare[at..].strip_prefix("operator").is_some_and(|rest| {
            rest.starts_with(|next: char| !next.is_alphanumeric() && next != '_')
        });
        if is_operator && depth == 0 {
            break;
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_known_by_the_name_in_its_source() {
        for (readable, name) in [
            ("db::open(int (*)(int), int) const &", "db::open"),
            ("unsigned long* db::get<std::pair<int, int> >(int)", "db::get"),
            ("int db::get<int>(int)", "db::get<int>"),
            ("int db::get<int>(int)", "db::get<int>(int)"),
            ("db::name[abi:cxx11]()", "db::name"),
            ("db::(anonymous namespace)::seek(int) [clone .isra.0]", "db::seek"),
            ("V::operator()(int) const", "V::operator()"),
            ("V<int>::operator>(V<int>&)", "V<int>::operator>"),
            ("bool V::operator< <int>(int)", "V::operator< <int>"),
            ("sum.constprop.0", "sum"),
            ("app::parse::<u8>", "app::parse"),
        ] {
            assert!(spellings(readable).contains(&name.into()), "{:?}", spellings(readable));
        }
    }

    #[test]
    fn a_part_of_another_name_is_no_spelling() {
        for (readable, name) in [
            ("run(int)::{lambda()#1}::operator()() const", "run"),
            ("V::operator std::vector<int>()", "std::vector"),
            ("db::Row db::get<int>(int) const", "const"),
            ("main.(*S).Work", "main."),
        ] {
            assert!(!spellings(readable).contains(&name.into()), "{readable}");
        }
    }
}
