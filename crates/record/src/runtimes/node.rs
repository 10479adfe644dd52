//! Node's functions. V8 lists each piece of code in its perf map or jitdump, as in
//! `JS:*total /srv/cart.js:2:19`, and all the pieces of one function become one frame.

use std::path::Path;

use operf_profile::Name;

use crate::source_function::SourceFunction;

/// The prefixes that V8 gives to the code of a function. Up to Node 18 they tell why it was
/// compiled.
const TAGS: [&str; 6] = ["JS", "LazyCompile", "Function", "InterpretedFunction", "Script", "Eval"];
/// The file name for code without a script, such as that of `eval`.
const NO_SCRIPT: &str = "<eval>";
/// Only minified code has functions that start further right.
const WIDEST_LINE: u32 = 250;

/// Whether a program is Node, by its name: `node` or `nodejs`, with or without a version.
pub fn is_node(program: impl AsRef<Path>) -> bool {
    let name = program.as_ref().file_name().unwrap_or_default().to_string_lossy();
    let is_version = |character: char| character.is_ascii_digit() || ".-".contains(character);
    matches!(name.trim_end_matches(is_version), "node" | "nodejs")
}

/// The function that V8 means by a name. `None` for its built-in code, and for any other runtime's.
pub fn function_named(listed: &Name) -> Option<SourceFunction> {
    let (tag, rest) = str::from_utf8(listed.as_bytes()).ok()?.split_once(':')?;
    if !TAGS.contains(&tag) {
        return None;
    }
    let (rest, last) = split_number(without_tier(rest))?;
    // Node 18 gives no column.
    let (rest, first_line, column) =
        split_number(rest).map_or((rest, last, 0), |(rest, line)| (rest, line, last));
    let (name, script) = split_script(rest)?;
    let file = match script.strip_prefix("file://") {
        Some(path) => Vec::from_iter(percent_encoding::percent_decode_str(path)).into(),
        None => Name::from(if script.is_empty() { NO_SCRIPT } else { script }),
    };
    let position = || format!("{}:{first_line}:{}", Name::from(file.base_name()), column.max(1));
    let name = match name {
        "" => format!("(anonymous {})", position()).into(),
        // A minified line has many functions of one name.
        _ if column > WIDEST_LINE => format!("{name} ({})", position()).into(),
        _ => name.into(),
    };
    Some(SourceFunction { name, file, first_line })
}

/// Strips the sign of the compiler's tier: `~`, `^`, `+` or `*`. Optimised code has an `o` before
/// its sign if it is entered within a loop (OSR), and a `'` after it if it is specialised.
fn without_tier(text: &str) -> &str {
    let optimised = text.strip_prefix('o').unwrap_or(text).strip_prefix(['+', '*']);
    let optimised = optimised.map(|rest| rest.strip_prefix('\'').unwrap_or(rest));
    optimised.or(text.strip_prefix(['~', '^'])).unwrap_or(text)
}

fn split_number(text: &str) -> Option<(&str, u32)> {
    let (rest, number) = text.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

/// Splits a function's name from its script. Both can have spaces, so the script is known by how it
/// starts.
fn split_script(text: &str) -> Option<(&str, &str)> {
    let starts = [" /", " file://", " node:"].map(|start| text.rfind(start));
    let space = starts.into_iter().max().flatten().or_else(|| text.rfind(' '))?;
    Some((&text[..space], &text[space + 1..]))
}

/// Whether a function of Node's binary, or a name in its perf map, is V8's interpreter.
pub fn is_interpreter(name: &[u8]) -> bool {
    let builtin = name.strip_prefix(b"Builtins_").or(name.strip_prefix(b"Builtin:"));
    name.starts_with(b"BytecodeHandler:")
        || builtin.is_some_and(|it| it.ends_with(b"Handler") || it.starts_with(b"Interpreter"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(listed: &str) -> Option<String> {
        let SourceFunction { name, file, first_line } = function_named(&listed.into())?;
        Some(format!("{name}|{file}|{first_line}"))
    }

    #[test]
    fn every_tier_is_the_same_function() {
        for tier in ["", "~", "^", "+", "*", "*'", "o+", "o*'"] {
            assert_eq!(described(&format!("JS:{tier}open /a.js:2:19")).unwrap(), "open|/a.js|2");
        }
        assert_eq!(described("LazyCompile:*open /a.js:2").unwrap(), "open|/a.js|2");
    }

    #[test]
    fn names_and_scripts_may_have_spaces_or_be_missing() {
        for (listed, expected) in [
            ("JS:~get size /my app/a.js:2:8", "get size|/my app/a.js|2"),
            ("JS:~GET /users /a.js:3:4", "GET /users|/a.js|3"),
            ("JS:~run file:///m%20d.mjs:1:20", "run|/m d.mjs|1"),
            ("JS:^open node:internal/fs:70:3", "open|node:internal/fs|70"),
            ("JS:~ /srv/a.js:4:13", "(anonymous a.js:4:13)|/srv/a.js|4"),
            ("JS:~run :1:13", "run|<eval>|1"),
            ("JS:*t /a.min.js:1:9000", "t (a.min.js:1:9000)|/a.min.js|1"),
        ] {
            assert_eq!(described(listed).unwrap(), expected);
        }
    }

    #[test]
    fn other_code_keeps_its_name() {
        for listed in ["Builtin:Add", "RegExp:a b:1:2", "JS:wasm-function[3]", "py::f:/a.py", "JS:"]
        {
            assert_eq!(described(listed), None);
        }
    }
}
