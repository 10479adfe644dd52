//! The paths in a `file:` word. A shell expands neither `~` nor a glob after the tag.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::comma_list::split_list;

/// A value that names a file stands for it alone; any other is a list of paths or globs.
pub(crate) fn expand(value: &OsStr) -> Vec<PathBuf> {
    if Path::new(value).exists() {
        return vec![value.into()];
    }
    split_list(value).into_iter().flat_map(|item| matches(item.into())).collect()
}

/// Expands `~` and globs in a path. A glob that matches nothing stays as it is, so that the error
/// can name it.
fn matches(path: PathBuf) -> Vec<PathBuf> {
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    let path = in_home.map(|(rest, home)| home.join(rest)).unwrap_or(path);
    let pattern = path.to_str().filter(|_| !path.exists());
    let found = pattern.and_then(|pattern| glob::glob(pattern).ok()).into_iter().flatten();
    let found: Vec<_> = found.flatten().collect();
    if found.is_empty() { vec![path] } else { found }
}
