//! `TOOL --completions=SHELL`, which prints the files in `completions/`.

use std::ffi::OsString;

use anyhow::Context;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

/// The shell that a command line asks about, if it does.
///
/// This is not one of clap's flags, where it would spoil abbreviations such as `--comp`.
pub fn requested(words: &[OsString]) -> anyhow::Result<Option<Shell>> {
    let name = words.get(1).and_then(|word| word.to_str()?.strip_prefix("--completions="));
    let shell = |name: &str| {
        let unknown =
            || format!("there are no completions for {name}\nhint: give bash, zsh or fish");
        name.parse().ok().with_context(unknown)
    };
    name.map(shell).transpose()
}

pub fn script(command: Command, shell: Shell) -> Vec<u8> {
    let name = command.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command.mut_args(for_shells), name, &mut script);
    script
}

/// Adapts a flag to the completion scripts.
fn for_shells(flag: Arg) -> Arg {
    let value_name = flag.get_value_names().and_then(<[_]>::first).map(|name| name.as_str());
    match value_name {
        // The scripts do not quote short flags, and `?` is a wildcard.
        _ if flag.get_short() == Some('?') => flag.short_alias(None).short('h'),
        _ if flag.get_id() == "command" => flag.value_hint(ValueHint::CommandWithArguments),
        Some("DIR" | "DIRS") => flag.value_hint(ValueHint::DirPath),
        _ => flag,
    }
}
