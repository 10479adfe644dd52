//! `oparchive`: copies sessions with their binaries and debug files, for use on another machine.

mod flags;
mod plan;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail};
use operf_cli::{Help, warning};
use operf_formats::oprofile::{NAMES_FILE, STATS_FOLDER, TREE_FOLDERS};
use operf_input::{OutputTree, write_output};
use operf_profile::Name;
use operf_store as store;

use flags::Flags;
use plan::{Content, Plan};

fn main() -> ExitCode {
    operf_cli::run("oparchive", || {
        let Some(flags) = operf_cli::parse::<Flags>(Help::Reporter)? else { return Ok(()) };
        match &flags.output_directory {
            _ if flags.list_files => list(&Plan::of(&flags)?),
            Some(folder) => write(&Plan::of(&flags)?, &OutputTree::create(folder)?),
            None => bail!("--output-directory is needed\nhint: name the archive with -o DIR"),
        }
    })
}

fn list(plan: &Plan) -> anyhow::Result<()> {
    let copied = plan.files.values().filter_map(|content| match content {
        Content::Copy(path) => Some(path),
        _ => None,
    });
    let paths: BTreeSet<_> =
        copied.chain(&plan.rewritten).map(std::path::absolute).collect::<Result<_, _>>()?;
    write_output(None, |out| {
        for path in &paths {
            writeln!(out, "{}", Name::printable(path.as_os_str().as_bytes()))?;
        }
        Ok(())
    })
}

fn write(plan: &Plan, tree: &OutputTree) -> anyhow::Result<()> {
    for session in &plan.sessions {
        let place = tree.folder(session)?;
        if plan.originals.iter().any(|source| source.canonicalize().is_ok_and(|real| real == place))
        {
            bail!(
                "{} would replace its own original\nhint: name another folder with -o",
                place.display()
            );
        }
    }
    for session in &plan.sessions {
        clear_session(&tree.place_of(session))?;
    }
    for (path, content) in &plan.files {
        match content {
            Content::Copy(original) => copy(tree, original, path)?,
            Content::Bytes(bytes) => tree.write(path, 0o666, None, |file| file.write_all(bytes))?,
            Content::Profile(profile) => store::write_profile(&tree.place_of(path), profile)?,
        }
    }
    Ok(())
}

/// Removes the samples that an earlier archive left, which would otherwise be added to the new
/// ones.
fn clear_session(folder: &Path) -> anyhow::Result<()> {
    let named =
        TREE_FOLDERS.into_iter().chain([STATS_FOLDER, NAMES_FILE]).map(|name| folder.join(name));
    let mut old: Vec<_> = store::run_files(folder)?.into_iter().chain(named).collect();
    old.retain(|path| path.symlink_metadata().is_ok());
    if !old.is_empty() {
        warning(format_args!("the earlier samples in {} are replaced", folder.display()));
    }
    for path in &old {
        let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        removed.with_context(|| format!("cannot replace {}", path.display()))?;
    }
    Ok(())
}

/// Copies a file without its set-user-id bits. The modification time is kept, because OProfile's
/// sessions recognise a binary by it.
fn copy(tree: &OutputTree, original: &Path, path: &Path) -> anyhow::Result<()> {
    let open =
        || operf_symbols::open_regular(original).and_then(|file| Ok((file.metadata()?, file)));
    let (metadata, mut source) =
        open().with_context(|| format!("cannot read {}", original.display()))?;
    tree.write(path, metadata.permissions().mode() & 0o777, Some(original), |file| {
        io::copy(&mut source, file)?;
        file.set_modified(metadata.modified()?)
    })
}
