//! Where a report goes, and how it quotes its own command line.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Context;
use operf_profile::Name;

const BUFFER_BYTES: usize = 64 << 10;

/// A file or standard output, buffered without regard to lines.
pub type Output = BufWriter<File>;

/// Runs `write` on the file, or else on standard output.
pub fn write_output(
    file: Option<&Path>,
    write: impl FnOnce(&mut Output) -> io::Result<()>,
) -> anyhow::Result<()> {
    let opened = match file {
        Some(path) => File::create(path),
        None => io::stdout().as_fd().try_clone_to_owned().map(File::from),
    };
    let written = opened.and_then(|file| {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
        write(&mut out)?;
        out.flush()
    });
    written.with_context(|| {
        format!("cannot write {}", file.unwrap_or("the report".as_ref()).display())
    })
}

/// The tool's name and its arguments, each followed by a space.
pub fn command_line(tool: &str) -> String {
    let words = std::iter::once(tool.into()).chain(std::env::args_os().skip(1));
    words.map(|word| format!("{} ", Name::printable(word.as_bytes()))).collect()
}
