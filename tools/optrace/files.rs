//! Finds the program and the libraries that the command line names.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use operf_import::ld_profile::libraries_named;
use operf_probes::mapped_files;
use operf_profile::Pid;

use crate::flags::Flags;

/// The file that exec would run for `word`.
pub fn find_command(word: &Path) -> anyhow::Result<PathBuf> {
    operf_sys::find_program(word).with_context(|| {
        format!(
            "there is no command {}\nhint: check the name and PATH, and write ./NAME for a file in this folder; give each pattern its own -f",
            word.display()
        )
    })
}

/// The files that a value of `--library` stands for, in the command or in `running` processes.
pub fn find_library(given: &Path, flags: &Flags, running: &[Pid]) -> anyhow::Result<Vec<PathBuf>> {
    let is_path = given.as_os_str().as_encoded_bytes().contains(&b'/');
    let used = match flags.command.first() {
        _ if is_path => return Ok(vec![given.into()]),
        Some(_) if given.is_file() => Vec::new(),
        Some(word) => linked_with(&find_command(word.as_ref())?),
        None => running.iter().flat_map(|&pid| mapped_files(pid)).map(|file| file.path).collect(),
    };
    named(given.as_os_str(), used)
}

/// The libraries that the loader would give a program. There are none for a script, or without `ldd`.
pub fn linked_with(program: &Path) -> Vec<PathBuf> {
    let listing = Command::new("ldd").arg("--").arg(program).output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let path = |line: &str| Some(line.split_once(" => ")?.1.rsplit_once(" (0x")?.0.into());
    String::from_utf8_lossy(&listing).lines().filter_map(path).collect()
}

/// Finds the library `name`: among the `used` files by its exact name, then among those with a suffix
/// such as `.so.6`, and last in the usual folders for libraries.
fn named(name: &OsStr, used: Vec<PathBuf>) -> anyhow::Result<Vec<PathBuf>> {
    let used = BTreeSet::from_iter(used);
    let is_exact: fn(&[u8]) -> bool = |rest| rest.is_empty();
    let is_suffix: fn(&[u8]) -> bool = |rest| rest.starts_with(b".");
    for may_follow_name in [is_exact, is_suffix] {
        let is_match = |path: &&PathBuf| {
            let rest = path.file_name().and_then(|it| it.as_bytes().strip_prefix(name.as_bytes()));
            rest.is_some_and(may_follow_name)
        };
        let found = Vec::from_iter(used.iter().filter(is_match).cloned());
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let first = libraries_named(name, &[], "/".as_ref()).into_iter().next();
    first.map(|path| vec![path]).with_context(|| {
        let names = used.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy()));
        let known = match used.is_empty() {
            true => String::new(),
            false => format!(", or one of {}", Vec::from_iter(names).join(", ")),
        };
        format!("there is no library {}\nhint: give its path{known}", name.display())
    })
}
