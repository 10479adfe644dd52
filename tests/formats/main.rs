//! Other tools' files: reading them with `file:`, and writing them with `--format`.

#![warn(clippy::disallowed_methods)]

mod consumers;
mod damage;
mod exports;
mod folded;
mod go;
mod gperftools;
mod jit_clocks;
mod merging;
mod note_kinds;
mod notes;
mod perf_data;
mod perf_dialects;
mod perf_files;
mod perf_script;
mod pprof;
mod pprof_round_trip;
mod producers;
#[path = "../reports/program.rs"]
mod program;
#[allow(dead_code)]
#[path = "../reports/support.rs"]
mod support;
mod sysprof;
mod unread;
mod v8;

use operf_test_support::Scratch;

/// The folded stacks of a specification.
#[track_caller]
fn fold(scratch: &Scratch, words: &str) -> String {
    scratch.sh(&format!("opreport --format=folded {words}")).stdout
}

/// The JSON report of a specification.
#[track_caller]
fn json(scratch: &Scratch, words: &str) -> serde_json::Value {
    serde_json::from_str(&scratch.sh(&format!("opreport --format=json {words}")).stdout).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    operf_export::gzipped(&mut packed, |out| std::io::Write::write_all(out, bytes)).unwrap();
    packed
}

fn words(values: &[u64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
