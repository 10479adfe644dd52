//! Other tools' files.

use std::fmt::Write;

use super::*;

#[test]
fn folded_stacks() {
    file_is_refused(bomb(b"a 1\nb 1\n", b';'), "4 MB a line");
}

#[test]
fn pprof() {
    let start: &[u8] = b"\x32\x00\x32\x01a\x0a\x02\x08\x01";
    file_is_refused(bomb(start, 0), "256 MB");
    file_is_refused([start, &b"\x0a\x00".repeat(256)[..]].concat(), "256 sample types");
    file_is_refused([start, &b"\x12\x81\x80\x40"[..], &vec![0; (1 << 20) + 1]].concat(), "1 MB");
    file_is_refused([start, &b"\x32\x00".repeat(6_300_000)[..]].concat(), "384 MB");
}

#[test]
fn sysprof_captures() {
    let mut capture = words(&[0x1_fdca_975e]);
    capture.resize(256, 0);
    file_is_refused(bomb(&capture, 0), "256 MB");
    for piece in bomb(b"", 0).chunks(32 << 10) {
        let (start, length) = (capture.len(), (284 + piece.len()).next_multiple_of(8));
        capture.extend(words(&[length as u64, 0, 13]));
        capture.extend(((piece.len() as u32) << 16).to_le_bytes());
        capture.extend(b"__symbols__.gz");
        capture.resize(start + 284, 0);
        capture.extend(piece);
        capture.resize(start + length, 0);
    }
    file_is_refused(capture, "256 MB");
}

#[test]
fn ld_profile_data() {
    const BINS: u64 = 24 << 20;
    let bounds = words(&[0, 0, 0, 4 * BINS, BINS | 100 << 32]);
    let header = [&b"gmon\xff\xff\x01\x00"[..], &bounds, b"seconds\0\0\0\0\0\0\0\0s"].concat();
    file_is_refused(bomb(&header, 1), "256 MB");
    file_is_refused([header, vec![1; 2 * BINS as usize], words(&[1])].concat(), "ticks or calls");
}

#[test]
fn perf_script_text() {
    let scratch = Scratch::default();
    let hits = |count: u32, thread_and_probe: fn(u32) -> (u32, u32)| {
        let mut text = String::new();
        for (tid, probe) in (0..count).map(thread_and_probe) {
            writeln!(text, "p {} [0] 1.0: g:f{probe}: (1)", tid + 1).unwrap();
        }
        text
    };
    for (text, limit) in [
        ("a".repeat(1 << 20), "256 KiB"),
        (hits(220_000, |hit| (hit / 50, hit)), "200000 probes"),
        (hits(220_000, |hit| (hit, 0)), "200000 threads"),
        (hits(1_020_000, |hit| (hit / 33, 0)), "1000000 call paths"),
    ] {
        scratch.write("text", text);
        refused(&scratch, "optrace --script text", &["text", "past the limit of", limit]);
    }
}

#[test]
fn event_specifications() {
    let scratch = Scratch::default();
    let many = Vec::from_iter((0..25).map(|n| format!("cpu-clock:{}", 1_000_000 + n))).join(",");
    refused(&scratch, &format!("operf -e {many} true"), &["24"]);
    refused(&scratch, &format!("operf -e {} true", "a".repeat(100_000)), &["256"]);
}

#[test]
fn a_packed_section_that_claims_too_much_is_not_read() {
    let scratch = Scratch::default();
    scratch.cc("app", "int main(void) { return 0; }", "-g0");
    let claim = (2_u64 << 30).to_be_bytes();
    scratch.write("section", [&b"ZLIB"[..], &claim, &vec![0; 4 << 20]].concat());
    scratch.sh("objcopy --add-section .zdebug_info=section app");
    let mut records = operf_test_support::records::Records::default();
    records.exec(1, 7, 0x40_0000, "/app").sample(2, (7, 7), 0x40_1100);
    scratch.write("perf.data", perf_data::piped(&records.bytes));
    let report = scratch.sh(&format!("{CAP}; opreport -l -g --root=. file:perf.data"));
    assert!(report.stdout.contains("no location information"), "{report:?}");
}
