//! Shortens the names of functions for the terminal, the flame graph and the viewer.
//!
//! The least telling parts go first: parameters, then template arguments, then outer namespaces.
//! The class stays, as `run` or `operator()` says nothing without it.

mod plain;
mod tokens;

pub(crate) use self::plain::{bare_names, original, plain_name, without_position};
use self::tokens::{SCOPE, inside, tokens};

/// Ever shorter forms of a function's name, without the name itself. The last still has the class.
pub fn shorter_forms(name: &str) -> Vec<String> {
    let mut forms = match tokens(name) {
        Some(tokens) if tokens.contains(&SCOPE) => forms_of_scoped(&tokens),
        Some(tokens) => forms_of_unscoped(&tokens),
        None => Vec::new(),
    };
    let mut shortest = name.len();
    forms.retain(|form| {
        let is_shorter = !form.is_empty() && form.len() < shortest;
        if is_shorter {
            shortest = form.len();
        }
        is_shorter
    });
    forms
}

/// The shorter forms of a name with `::`, as in C++ and Rust.
fn forms_of_scoped(tokens: &[&str]) -> Vec<String> {
    let bare = without_parameters(tokens);
    let segments = bare.split(|&token| token == SCOPE).enumerate();
    let mut path = Vec::from_iter(segments.map(|(index, segment)| match segment {
        [class] if is_rust_class(index, class) => {
            format!("<{}>", brief_types(inside(class)))
        }
        _ => plain_segment(segment),
    }));
    // Rust's `::<T>` has left an empty segment.
    path.retain(|segment| !segment.is_empty());

    let mut forms = vec![bare.concat(), with_brief_arguments(&bare)];
    // A closure is known by the function that it is written in.
    let closure = path.iter().position(|segment| segment.starts_with('{'));
    let class = closure.unwrap_or(path.len()).saturating_sub(2);
    forms.extend((0..=class).map(|first| path[first..].join(SCOPE)));
    if path.get(class).is_some_and(|name| name.starts_with('<')) {
        path[class] = implementing_type(inside(&path[class])).into();
        forms.push(path[class..].join(SCOPE));
    }
    forms
}

/// The shorter forms of a name without `::`, as in C, Go, Java, scripts and global C++ functions.
fn forms_of_unscoped(tokens: &[&str]) -> Vec<String> {
    let bare = without_parameters(tokens);
    let has_parameters = bare.len() < tokens.len();
    let mut forms = vec![bare.concat()];
    if has_parameters {
        forms.push(plain_segment(&bare));
        // Java has a return type, and dots between its packages.
        let qualified = bare.iter().rev().find(|token| token.contains('.') && is_text(token));
        let path = qualified.map_or(Vec::new(), |name| name.split('.').collect());
        forms.extend((0..path.len().saturating_sub(1)).map(|first| path[first..].join(".")));
    } else if !bare.contains(&" ") {
        forms.extend(forms_of_dotted(&bare.concat()));
    }
    forms.push(bare.iter().map(|token| without_folders(token)).collect());
    forms
}

/// Python's `Cart.total.<locals>.<lambda>` loses its `<locals>`, and Java's `java.util.HashMap.get`
/// its packages. Dots in the symbols of C, as in `parse.cold`, are followed by no class.
fn forms_of_dotted(name: &str) -> Vec<String> {
    let path = Vec::from_iter(name.split('.').filter(|&step| step != "<locals>"));
    let class = path.iter().position(|step| step.starts_with(char::is_uppercase));
    let class = class.filter(|&class| class + 1 < path.len() && !name.contains('/'));
    (0..=class.unwrap_or(0)).map(|first| path[first..].join(".")).collect()
}

fn is_text(token: &str) -> bool {
    !token.starts_with(['<', '(', '{', '[', ' ', ',']) && token != SCOPE
}

/// Drops the folders from a path in a name. Scripts name a function's file, and Go the whole path
/// of its package.
fn without_folders(token: &str) -> String {
    match token.rsplit_once('/') {
        Some((_, file)) if token.starts_with('(') => format!("({file}"),
        Some((_, file)) if is_text(token) && !token.starts_with("operator") => file.into(),
        _ => token.into(),
    }
}

/// Drops the parameters and what goes with them: qualifiers such as `const`, and a template's
/// return type.
fn without_parameters<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut kept: Vec<&str> = Vec::new();
    let mut is_after_parameters = false;
    let mut has_seen_parameters = false;
    for &token in tokens {
        let previous = kept.last().copied().unwrap_or(SCOPE);
        // Go's `main.(*T).run` and C++'s `(anonymous namespace)` are no parameters.
        let follows_name =
            ![SCOPE, " ", "decltype"].contains(&previous) && !previous.ends_with('.');
        if token.starts_with('(') && follows_name {
            if !has_seen_parameters && previous.starts_with('<') {
                let return_type = kept.iter().rposition(|&token| token == " ");
                kept.drain(..return_type.map_or(0, |space| space + 1));
            }
            has_seen_parameters = true;
            is_after_parameters = true;
        } else if token == SCOPE || !is_after_parameters {
            is_after_parameters = false;
            kept.push(token);
        } else if token.starts_with('[') {
            // `[clone .cold]` is another function.
            kept.extend([" ", token]);
        }
    }
    kept
}

/// Shortens template arguments to their names, which may be all that tells two instances apart.
fn with_brief_arguments(tokens: &[&str]) -> String {
    let brief = |&token: &&str| match token {
        _ if is_closure(token) => brief_closure(token),
        _ if token.starts_with('<') => format!("<{}>", brief_types(inside(token))),
        _ => token.into(),
    };
    tokens.iter().map(brief).collect()
}

/// A list of types, without their namespaces and their own arguments.
fn brief_types(list: &str) -> String {
    let Some(tokens) = tokens(list) else { return list.into() };
    let mut brief = String::new();
    let mut name_start = 0;
    for token in tokens {
        match token {
            SCOPE => {
                // Rust's `&mut a::B` and `&a::B` keep their sign.
                let name = brief[name_start..].trim_start_matches(['&', '*']);
                brief.truncate(brief.len() - name.len());
            }
            " " | "," => {
                brief.push_str(token);
                name_start = brief.len();
            }
            _ if is_closure(token) => brief += &brief_closure(token),
            _ if token.starts_with('<') => {}
            _ if token.starts_with(['(', '[']) && token.contains(SCOPE) => {
                brief.extend([&token[..1], "…", &token[token.len() - 1..]]);
            }
            _ => brief.push_str(token),
        }
    }
    brief.trim_end().into()
}

/// Whether a token names a lambda or closure. GCC's debug information puts one in angle brackets.
fn is_closure(token: &str) -> bool {
    token.starts_with('{') || token.starts_with("<lambda(")
}

/// Shortens `{lambda(int)#1}` to `{lambda#1}`.
fn brief_closure(group: &str) -> String {
    let Some(mut tokens) = tokens(inside(group)) else { return group.into() };
    tokens.retain(|token| !token.starts_with('('));
    format!("{{{}}}", tokens.concat())
}

/// One step of a path, without its template arguments.
fn plain_segment(tokens: &[&str]) -> String {
    let plain = |&token: &&str| match token {
        _ if is_closure(token) => brief_closure(token),
        _ if token.starts_with('<') => String::new(),
        _ => token.into(),
    };
    tokens.iter().map(plain).collect::<String>().trim_end().into()
}

/// Rust writes a class as `<Type>`, `<Type as Trait>` or `module::<impl Trait for Type>`.
fn is_rust_class(position: usize, segment: &str) -> bool {
    segment.starts_with("<impl ") || position == 0 && segment.starts_with('<')
}

/// The `Type` of `Type as Trait` or `impl Trait for Type`.
fn implementing_type(class: &str) -> &str {
    match class.strip_prefix("impl ") {
        Some(rest) => rest.rsplit_once(" for ").map_or(rest, |(_, name)| name),
        None => class.split_once(" as ").map_or(class, |(name, _)| name),
    }
}

#[cfg(test)]
mod tests;
