//! OProfile's "smart" form: the standard library's names as a programmer would write them.
//!
//! It works on the demangled text. `std::` and anonymous namespaces are dropped,
//! `basic_string<char>` becomes `string`, and a container loses the template arguments that look
//! like its defaults. Any `allocator<...>` is taken for a default.

use super::text::is_word;

/// Templates that are nested deeper are left as they are, which bounds the recursion.
const MAX_DEPTH: usize = 64;

/// The operators whose signs could be taken for brackets or separators, longest first.
const OPERATOR_SIGNS: [&str; 12] =
    ["<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">", ","];

/// The library's templates that have default arguments, each with the number that have none.
const CONTAINERS: [(&str, usize); 23] = [
    ("vector", 1),
    ("list", 1),
    ("forward_list", 1),
    ("deque", 1),
    ("set", 1),
    ("multiset", 1),
    ("map", 2),
    ("multimap", 2),
    ("unordered_set", 1),
    ("unordered_multiset", 1),
    ("unordered_map", 2),
    ("unordered_multimap", 2),
    ("queue", 1),
    ("stack", 1),
    ("priority_queue", 1),
    ("unique_ptr", 1),
    ("_List_base", 1),
    ("_Vector_base", 1),
    ("_Deque_base", 1),
    ("istreambuf_iterator", 1),
    ("ostreambuf_iterator", 1),
    ("_Rb_tree", 3),
    ("_Fwd_list_base", 1),
];

/// The classes whose `basic_NAME<char>` is known as `NAME`.
const TEXT_CLASSES: [&str; 15] = [
    "string",
    "string_view",
    "ios",
    "streambuf",
    "istream",
    "ostream",
    "iostream",
    "filebuf",
    "ifstream",
    "ofstream",
    "fstream",
    "stringbuf",
    "istringstream",
    "ostringstream",
    "stringstream",
];

pub(super) fn simplify(name: &str) -> String {
    let name = name.replace("(anonymous namespace)::", "");
    let mut rest = name.as_str();
    let mut text = String::new();
    while !rest.is_empty() {
        text += &argument(&mut rest, 0);
        // Outside any template, the `,` or `>` at which `argument` stopped is plain text.
        if let Some((separator, after)) = rest.split_at_checked(1) {
            text += separator;
            rest = after;
        }
    }
    text
}

/// Takes the text up to the next `,` or `>` that is not nested, and returns it rewritten.
fn argument(rest: &mut &str, depth: usize) -> String {
    let mut text = String::new();
    let mut parentheses = 0usize;
    while let Some(next) = rest.chars().next() {
        if parentheses == 0 && matches!(next, ',' | '>') {
            break;
        }
        if is_word(next) {
            append_name(&mut text, rest, depth);
            continue;
        }
        match next {
            '(' => parentheses += 1,
            ')' => parentheses = parentheses.saturating_sub(1),
            _ => {}
        }
        *rest = &rest[next.len_utf8()..];
        if next == '<'
            && depth < MAX_DEPTH
            && let Some(arguments) = arguments(rest, depth)
        {
            text += &format!("<{}>", arguments.join(", "));
        } else {
            text.push(next);
        }
    }
    text
}

/// Takes a qualified name, with its template arguments if it is the library's, and appends it
/// rewritten.
fn append_name(text: &mut String, rest: &mut &str, depth: usize) {
    let len = rest.find(|c| !is_word(c) && c != ':').unwrap_or(rest.len());
    let (path, after) = rest.split_at(len);
    *rest = after;
    let within_std = path.strip_prefix("std::").filter(|_| !text.ends_with("::"));
    let short = within_std.unwrap_or(path);
    let is_library = within_std.is_some() || path.starts_with("__gnu_cxx::");
    if path.ends_with("operator") {
        let sign = OPERATOR_SIGNS.into_iter().find(|sign| rest.starts_with(sign)).unwrap_or("");
        *rest = &rest[sign.len()..];
        *text += short;
        *text += sign;
    } else if is_library
        && depth < MAX_DEPTH
        && let Some(inside) = rest.strip_prefix('<')
    {
        *rest = inside;
        match arguments(rest, depth) {
            Some(arguments) => *text += &library_template(short, arguments),
            None => *text += &format!("{short}<"),
        }
    } else {
        *text += short;
    }
}

/// Rewrites the arguments that follow a `<`, and steps past their `>`. Returns `None` if the `<`
/// opens no template.
fn arguments(rest: &mut &str, depth: usize) -> Option<Vec<String>> {
    // A less-than sign in an expression stands between parentheses.
    if rest.starts_with(['(', '<', '=']) && !rest.contains('>') {
        return None;
    }
    let mut arguments = Vec::new();
    loop {
        arguments.push(argument(rest, depth + 1).trim().to_owned());
        let (separator, after) = rest.split_at_checked(1).unwrap_or((">", ""));
        *rest = after;
        if separator == ">" {
            return Some(arguments);
        }
    }
}

/// Spells one of the library's templates, whose arguments have been rewritten already.
fn library_template(path: &str, mut arguments: Vec<String>) -> String {
    let (scope, name) = path.split_at(path.rfind(':').map_or(0, |at| at + 1));
    let text_class = name.strip_prefix("basic_").filter(|class| TEXT_CLASSES.contains(class));
    let container = CONTAINERS.iter().find(|(container, _)| *container == name);
    let required = match text_class {
        Some(_) => Some(1),
        None => container.map(|&(_, required)| required),
    };
    if let Some(required) = required {
        while arguments.len() > required && is_default(name, &arguments) {
            arguments.pop();
        }
    }
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match (text_class, name, &arguments[..]) {
        (Some(class), _, ["char"]) => format!("{scope}{class}"),
        (Some(class), _, ["wchar_t"]) => format!("{scope}w{class}"),
        (_, "__normal_iterator", [pointer, container]) => {
            let constness = if pointer.ends_with(" const*") { "const_" } else { "" };
            format!("{container}::{constness}iterator")
        }
        (_, "_List_iterator", [item]) => format!("list<{item}>::iterator"),
        (_, "_List_const_iterator", [item]) => format!("list<{item}>::const_iterator"),
        _ => format!("{path}<{}>", arguments.join(", ")),
    }
}

/// Whether the last argument is what the template would take if it were left out.
fn is_default(template: &str, arguments: &[String]) -> bool {
    let [first, .., last] = arguments else { return false };
    let Some((class, inner)) = last.strip_suffix('>').and_then(|last| last.split_once('<')) else {
        return false;
    };
    match class.trim_start_matches("__1::") {
        "allocator" => true,
        "less" | "char_traits" | "hash" | "equal_to" | "default_delete" => inner == first,
        "deque" => matches!(template, "queue" | "stack") && inner == first,
        "vector" => template == "priority_queue" && inner == first,
        _ => false,
    }
}
