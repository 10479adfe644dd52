//! Input past each limit in `docs/limits.md` is refused, within 1 GiB of address space.

#![warn(clippy::disallowed_methods)]

mod binaries;
mod foreign;
mod perf_data;
mod sessions;

use std::io::Read;

use flate2::{Compression, read::GzEncoder};
use operf_test_support::Scratch;

const CAP: &str = "ulimit -v 1048576";

#[track_caller]
fn refused(scratch: &Scratch, command: &str, words: &[&str]) {
    scratch.fails(&format!("{CAP}; {command}"), 1, words);
}

/// `file:` refuses these bytes with the file's name, the limit and a hint.
#[track_caller]
fn file_is_refused(bytes: impl AsRef<[u8]>, limit: &str) {
    let scratch = Scratch::default();
    scratch.write("large", bytes);
    refused(&scratch, "opreport file:large", &["large", "past the limit of", limit, "hint:"]);
}

fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::default()).read_to_end(&mut packed).unwrap();
    packed
}

/// Unpacks to `start`, and then two gigabytes of `filling`, since gzip's members add up.
fn bomb(start: &[u8], filling: u8) -> Vec<u8> {
    [gzip(start), gzip(&vec![filling; 1 << 20]).repeat(2048)].concat()
}
