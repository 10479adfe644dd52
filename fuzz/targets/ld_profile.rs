//! What the loader writes under `LD_PROFILE`, for the root's `lib.so`.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| operf_fuzz::import("lib.so.profile", input));
