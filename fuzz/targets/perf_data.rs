//! `perf.data`, as a file or a pipe, packed or not.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| operf_fuzz::import("perf.data", input));
