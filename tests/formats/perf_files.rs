//! Makes `perf.data` files record by record, about a real program.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::Arc;

use operf_symbols::{Binary, DebugSearch, SymbolTable};
use operf_test_support::Scratch;
use operf_wire::field;

use crate::words;

pub const BASE: u64 = 0x5500_0000_0000;
pub const PID: u64 = 4_000_001;
pub const USER: u64 = -512_i64 as u64;

pub struct Program {
    pub path: PathBuf,
    pub build_id: Vec<u8>,
    pub inode: u64,
    symbols: SymbolTable,
}

impl Program {
    /// It has the functions `main`, `first` and `second`. `variant` changes its code.
    pub fn build(scratch: &Scratch, name: &str, variant: u32) -> Self {
        let source = format!(
            "#include \"burn.h\"\nvolatile int sink;\nKEEP void first(void) {{ sink = {variant}; }}\n\
             KEEP void second(void) {{ sink++; }}\nint main(void) {{ first(); second(); return 0; }}"
        );
        let path = scratch.cc(name, &source, "-Wl,--build-id");
        let binary = Arc::new(Binary::open(&path).unwrap());
        let (build_id, inode) =
            (binary.identity().build_id.clone(), path.metadata().unwrap().ino());
        Self { path, build_id, inode, symbols: SymbolTable::load(binary, &DebugSearch::default()) }
    }

    /// An address just inside a function, with the file mapped at [`BASE`].
    pub fn at(&self, function: &str) -> u64 {
        let mut functions = self.symbols.functions();
        BASE + 2 + functions.find(|it| it.name.as_bytes() == function.as_bytes()).unwrap().start.0
    }

    pub fn path_bytes(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes()
    }
}

pub fn padded(text: &[u8]) -> Vec<u8> {
    let mut bytes = text.to_vec();
    bytes.resize((text.len() + 1).next_multiple_of(8), 0);
    bytes
}

pub fn record(kind: u32, misc: u16, body: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes(), &misc.to_le_bytes()[..], &(body.len() as u16 + 8).to_le_bytes(), body]
        .concat()
}

fn sideband(kind: u32, misc: u16, time: u64, body: &[u8]) -> Vec<u8> {
    record(kind, misc, &[body, &words(&[PID << 32 | PID, time, 1])].concat())
}

pub fn exec(time: u64) -> Vec<u8> {
    sideband(3, 1 << 13, time, &[words(&[PID << 32 | PID]), padded(b"app")].concat())
}

pub fn map(time: u64, path: &[u8], inode: u64) -> Vec<u8> {
    let fields = words(&[PID << 32 | PID, BASE, 1 << 20, 0, 0, inode, 0, 5]);
    sideband(10, 2, time, &[fields, padded(path)].concat())
}

pub fn lost(count: u64) -> Vec<u8> {
    sideband(2, 0, 1, &words(&[1, count]))
}

/// The first event has id 1, and the second id 2. Frames come innermost first.
pub fn sample(id: u64, time: u64, period: u64, frames: &[u64]) -> Vec<u8> {
    let fields = [id, frames[0], PID << 32 | PID, time, period, frames.len() as u64 + 1, USER];
    record(9, 2, &words(&[&fields, frames].concat()))
}

/// A sample of the first event with these `misc` bits, whose user-mode chain need not start at `ip`.
pub fn sample_in(misc: u16, time: u64, ip: u64, chain: &[u64]) -> Vec<u8> {
    let fields = [1, ip, PID << 32 | PID, time, 1, chain.len() as u64 + 1, USER];
    record(9, misc, &words(&[&fields, chain].concat()))
}

pub fn round() -> Vec<u8> {
    record(68, 0, &[])
}

/// A zstd stream of stored blocks that is never ended, cut into records at odd places.
pub fn compressed(records: &[u8]) -> Vec<u8> {
    let mut stream = vec![0x28, 0xb5, 0x2f, 0xfd, 0, 0];
    for block in records.chunks(500) {
        stream.extend(&((block.len() as u32) << 3).to_le_bytes()[..3]);
        stream.extend(block);
    }
    stream.chunks(333).flat_map(|piece| [record(81, 0, piece), round()].concat()).collect()
}

/// A software event sampled at a frequency.
fn attributes(config: u64) -> Vec<u8> {
    let fields =
        field::IDENTIFIER | field::IP | field::TID | field::TIME | field::PERIOD | field::CALLCHAIN;
    let mut bytes = words(&[128 << 32 | 1, config, 4000, fields, 0, 1 << 10 | 1 << 18]);
    bytes.resize(128, 0);
    bytes
}

/// The events are cpu-clock and then task-clock.
pub fn piped(records: &[u8]) -> Vec<u8> {
    let event = |config| record(64, 0, &[attributes(config), words(&[config + 1])].concat());
    [b"PERFILE2", &words(&[16])[..], &event(0), &event(1), records].concat()
}

/// The same, with a first event that excludes the kernel.
pub fn piped_without_kernel(records: &[u8]) -> Vec<u8> {
    // The pipe's header and the record's come before the attributes.
    const FLAGS: usize = 16 + 8 + 40;
    let mut bytes = piped(records);
    bytes[FLAGS] |= 1 << 5;
    bytes
}

/// The same as a file, which lists the build id of one program.
pub fn file(records: &[u8], program: &Program) -> Vec<u8> {
    let (ids, table, data, length) = (104, 120, 120 + 2 * 144, records.len() as u64);
    let header = words(&[104, 144, table, 2 * 144, data, length, 0, 0, 1 << 2, 0, 0, 0, 1, 2]);
    let event = |config| [attributes(config), words(&[ids + 8 * config, 8])].concat();
    let id = [&[0xff; 4], &program.build_id[..], &[20, 0, 0, 0], &padded(program.path_bytes())];
    let id = record(0, 1 << 15 | 2, &id.concat());
    let sections = words(&[data + length + 16, id.len() as u64]);
    [b"PERFILE2", &header[..], &event(0), &event(1), records, &sections, &id].concat()
}

/// Thirty samples in `first` and ten in `second`, both under `main`.
pub fn simple_records(program: &Program) -> Vec<u8> {
    let start = [exec(1), map(2, program.path_bytes(), program.inode)];
    let samples = (0..40).map(|index| {
        let function = if index < 30 { "first" } else { "second" };
        sample(1, 10 + index * 100_000_000, 250, &[program.at(function), program.at("main")])
    });
    start.into_iter().chain(samples).flatten().collect()
}

/// A file whose events each have a type, a code and a fixed period, and the ids from 1 on.
/// `sections` follow the data, in order of their numbers.
pub fn file_with(events: &[[u64; 3]], records: &[u8], sections: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let count = events.len() as u64;
    let (table, length) = (104 + 8 * count, records.len() as u64);
    let data = table + 144 * count;
    let mut bitmap = [0; 4];
    sections.iter().for_each(|(number, _)| bitmap[number / 64] |= 1 << (number % 64));
    let mut bytes = b"PERFILE2".to_vec();
    bytes.extend(words(&[104, 144, table, 144 * count, data, length, 0, 0]));
    bytes.extend(words(&bitmap));
    bytes.extend(words(&Vec::from_iter(1..=count)));
    for (index, &[kind, config, period]) in (0..).zip(events) {
        let mut event = attributes(config);
        event[..24].copy_from_slice(&words(&[128 << 32 | kind, config, period]));
        event[40..48].copy_from_slice(&words(&[1 << 18]));
        bytes.extend([event, words(&[104 + 8 * index, 8])].concat());
    }
    bytes.extend(records);
    let mut start = data + length + 16 * sections.len() as u64;
    for (_, body) in sections {
        bytes.extend(words(&[start, body.len() as u64]));
        start += body.len() as u64;
    }
    bytes.extend(sections.iter().flat_map(|(_, body)| body));
    bytes
}

/// The section with the names of the events.
pub fn event_names(names: &[&str]) -> (usize, Vec<u8>) {
    let entry = |name: &&str| {
        let name = padded(name.as_bytes());
        [words(&[(name.len() as u64) << 32]), name].concat()
    };
    let entries = names.iter().flat_map(entry);
    (12, words(&[names.len() as u64]).into_iter().chain(entries).collect())
}
