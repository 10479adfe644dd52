//! Following perf maps and jitdumps as they grow.

use std::fs::File;

use operf_profile::RuntimeTime;
use operf_symbols::{BlockIndex, JitDumpReader, JitEntry, JitReader, PerfMapReader};

use super::*;

fn describe(entry: JitEntry) -> String {
    assert!(entry.start.checked_add(entry.size) > Some(entry.start));
    format!("{:x}+{:x} {}", entry.start, entry.size, String::from_utf8_lossy(entry.name))
}

/// Visits what is new in the file, in the smallest pieces.
fn follow(reader: &mut dyn JitReader, mut visit: impl FnMut(JitEntry)) -> std::io::Result<()> {
    let end = reader.look()?.expect("the file was only added to");
    loop {
        let offset = reader.offset();
        reader.read(end, 1, &mut visit)?;
        if reader.offset() == offset {
            return Ok(());
        }
    }
}

pub fn news(reader: &mut dyn JitReader) -> std::io::Result<Vec<String>> {
    let mut entries = Vec::new();
    follow(reader, |entry| entries.push(describe(entry))).map(|()| entries)
}

#[test]
fn a_perf_map_is_followed_as_it_grows_until_it_is_rewritten() {
    let scratch = Scratch::default();
    let start = "\u{feff}0x0010 0x08 int Hot.churn(int, long)\r\njunk\n\n20 4 JS:*ho";
    let mut reader = PerfMapReader::new(File::open(scratch.write("map", start)).unwrap());
    assert_eq!(news(&mut reader).unwrap(), ["10+8 int Hot.churn(int, long)"]);
    assert_eq!(reader.junk_lines(), 1);
    scratch.write("map", format!("{start}t a.js\n30\t1  last"));
    assert_eq!(news(&mut reader).unwrap(), ["20+4 JS:*hot a.js"]);
    reader.expect_no_more();
    assert_eq!(news(&mut reader).unwrap(), ["30+1 last"]);
    let path = scratch.write("map", "40 1 anew\r50 1 too\n".repeat(10));
    assert_eq!((reader.look().unwrap(), reader.is_intact().unwrap()), (None, false));
    assert_eq!(news(&mut PerfMapReader::new(File::open(path).unwrap())).unwrap().len(), 20);
}

#[test]
fn the_rest_of_a_line_that_is_too_long_is_never_taken_for_an_entry() {
    let scratch = Scratch::default();
    let text = format!("1 1 a\n{}2 1 tail\n3 1 b\n", "x".repeat(64 << 10));
    let mut reader = PerfMapReader::new(File::open(scratch.write("map", text)).unwrap());
    assert_eq!(news(&mut reader).unwrap(), ["1+1 a", "3+1 b"]);
    let mut again = Vec::new();
    let mut offset = 0;
    while offset < reader.offset() {
        let mut visit = |entry: JitEntry| again.push(describe(entry));
        let next = reader.read_again(offset..reader.offset(), 1, &mut visit).unwrap();
        assert!(next > offset, "no progress at offset {offset}");
        offset = next;
    }
    assert_eq!((again.join(","), reader.junk_lines()), ("1+1 a,3+1 b".into(), 1));
}

#[test]
fn an_index_finds_every_entry_however_coarse_it_is() {
    let mut index = BlockIndex::default();
    let key_at = |offset: u64| offset * 7919 % 100_003;
    let offsets = (0..20_000_000).step_by(1100);
    offsets.clone().for_each(|offset| index.add(offset, key_at(offset)..=key_at(offset)));
    assert!(index.footprint() < 300_000);
    while index.coarsen() {
        for offset in offsets.clone().step_by(7) {
            let (_, keys) = index.blocks(offset..offset + 1).next().unwrap();
            assert!(keys.contains(&key_at(offset)));
        }
    }
}

pub fn dump(flags: u64) -> Vec<u8> {
    let words =
        |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let record = |kind: u64, time, fields: &[u64], tail: &[u8]| {
        let size = (16 + 8 * fields.len() + tail.len()) as u64;
        [words(&[kind | size << 32, time]), words(fields), tail.to_vec()].concat()
    };
    let header = words(&[0x1_4a69_5444, 40, 0, 0, flags]);
    let load = record(0, 5, &[0, 0x100, 0x100, 3, 9], b"hot\0abc");
    [header, load, record(2, 6, &[], b"lines"), record(1, 7, &[0, 0x200, 0x100, 0x200, 3, 9], b"")]
        .concat()
}

#[test]
fn a_jitdump_reads_the_same_wherever_its_writer_pauses() {
    let scratch = Scratch::default();
    for cut in 0..dump(0).len() {
        let flags = cut as u64 % 2;
        let mut reader =
            JitDumpReader::new(File::open(scratch.write("d", &dump(flags)[..cut])).unwrap());
        let mut loads = Vec::new();
        let mut note = |entry: JitEntry| loads.push((entry.time, describe(entry)));
        follow(&mut reader, &mut note).unwrap();
        scratch.write("d", dump(flags));
        follow(&mut reader, &mut note).unwrap();
        let times =
            [5, 7].map(if flags == 0 { RuntimeTime::Monotonic } else { RuntimeTime::Cycles });
        assert_eq!(loads, [(times[0], "100+3 hot".into()), (times[1], "200+3 hot".into())]);
    }
}

#[test]
fn damage_never_makes_a_move_take_the_name_of_a_later_load() {
    let whole = dump(0);
    let (header, mut load, moved) = (&whole[..40], whole[40..103].to_vec(), &whole[124..]);
    // Code without a size is not returned, but its name is noted.
    load[40] = 0;
    let scratch = Scratch::default();
    let path = scratch.write("d", [header, moved, &load, &[1], &[0; 15]].concat());
    let mut reader = JitDumpReader::new(File::open(path).unwrap());
    for _ in 0..2 {
        let outcome = follow(&mut reader, |entry| panic!("{entry:?}"));
        assert!(outcome.unwrap_err().to_string().contains("damaged at byte 167"));
    }
}
