//! A perf map, which must read the same whole as when its writer pauses half way.
#![no_main]

use std::fs::File;
use std::io::Write;

use operf_fuzz::file_of;
use operf_symbols::PerfMapReader;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (first, second) = input.split_at(input.len() / 2);
    let path = file_of("perf.map", first);
    let reader = || PerfMapReader::new(File::open(&path).unwrap());
    let mut follower = reader();
    let mut symbols = follower.read_new().unwrap_or_default().symbols;
    File::options().append(true).open(&path).unwrap().write_all(second).unwrap();
    symbols.extend(follower.read_to_end().unwrap_or_default().symbols);
    assert_eq!(symbols, reader().read_to_end().unwrap_or_default().symbols);
    assert!(symbols.iter().all(|code| code.start.checked_add(code.size) > Some(code.start)));
});
