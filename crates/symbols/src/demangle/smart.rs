//! OProfile's "smart" form: the standard library's names as a programmer would write them.

const MAX_DEPTH: usize = 64;

/// Templates, and how many of their arguments have no default.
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
        // What ends a template's argument is plain text out here.
        if let Some((separator, after)) = rest.split_at_checked(1) {
            text += separator;
            rest = after;
        }
    }
    text
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Rewrites the text up to the next `,` or `>` that is not nested.
fn argument(rest: &mut &str, depth: usize) -> String {
    let mut text = String::new();
    let mut parentheses = 0usize;
    while let Some(next) = rest.chars().next() {
        if parentheses == 0 && matches!(next, ',' | '>') {
            break;
        }
        if !is_word(next) {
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
            continue;
        }
        let len = rest.find(|c| !is_word(c) && c != ':').unwrap_or(rest.len());
        let (path, after) = rest.split_at(len);
        *rest = after;
        let library = path.strip_prefix("std::").filter(|_| !text.ends_with("::"));
        let short = library.unwrap_or(path);
        if path.ends_with("operator") {
            let signs = ["<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">", ","];
            let sign = signs.into_iter().find(|sign| rest.starts_with(sign)).unwrap_or("");
            *rest = &rest[sign.len()..];
            text += short;
            text += sign;
        } else if (library.is_some() || path.starts_with("__gnu_cxx::"))
            && depth < MAX_DEPTH
            && let Some(inside) = rest.strip_prefix('<')
        {
            *rest = inside;
            match arguments(rest, depth) {
                Some(arguments) => text += &library_template(short, arguments),
                None => text += &format!("{short}<"),
            }
        } else {
            text += short;
        }
    }
    text
}

/// Rewrites what follows a `<`, and steps past its `>`.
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

fn library_template(path: &str, mut arguments: Vec<String>) -> String {
    let (scope, name) = path.split_at(path.rfind(':').map_or(0, |at| at + 1));
    let text_class = name.strip_prefix("basic_").filter(|class| TEXT_CLASSES.contains(class));
    let container = CONTAINERS.iter().find(|(container, _)| *container == name);
    if let Some(required) = text_class.map(|_| 1).or(container.map(|&(_, required)| required)) {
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
