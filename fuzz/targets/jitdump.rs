//! A jitdump, which must read the same whole as when its writer pauses half way.
#![no_main]

use std::fs::File;
use std::io::Write;

use operf_fuzz::file_of;
use operf_symbols::JitDumpReader;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (first, second) = input.split_at(input.len() / 2);
    let path = file_of("jit.dump", first);
    let reader = || JitDumpReader::new(File::open(&path).unwrap());
    let mut follower = reader();
    let mut loads = follower.read_new().unwrap_or_default();
    File::options().append(true).open(&path).unwrap().write_all(second).unwrap();
    loads.extend(follower.read_new().unwrap_or_default());
    assert_eq!(loads, reader().read_new().unwrap_or_default());
    assert!(loads.iter().all(|load| load.start.checked_add(load.size) > Some(load.start)));
});
