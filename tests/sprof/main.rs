//! `opsprof`, and `file:` on the same data, with libraries that the tests build.

#![warn(clippy::disallowed_methods)]

use operf_test_support::Scratch;

/// `hidden` is static, so it has ticks but no calls.
const LIBRARY: &str = r#"#include "burn.h"
PADDING
KEEP static void hidden(void) { BURN(200); }
KEEP void knead(void) { BURN(20); }
KEEP void rise(int times) { if (times) rise(times - 1); NO_TAIL_CALL(); }
void bake(void) { for (int i = 0; i < 30; i++) knead(); hidden(); rise(4); knead(); NO_TAIL_CALL(); }"#;

const PROGRAM: &str = "void bake(void), knead(void); int main(void) { bake(); knead(); return 0; }";
const RECORD: &str = "LD_PROFILE=libbread.so.2 LD_PROFILE_OUTPUT=. LD_LIBRARY_PATH=lib ./baker";

fn build_library(scratch: &Scratch, flags: &str) {
    let flags = format!("-O0 -DPADDING= -fPIC -shared -Wl,-soname,libbread.so.2 {flags}");
    scratch.cc("lib/libbread.so.2.1", LIBRARY, &flags);
}

fn bakery(flags: &str) -> Scratch {
    let scratch = Scratch::default();
    build_library(&scratch, flags);
    scratch.sh("ln -s libbread.so.2.1 lib/libbread.so.2");
    scratch.cc("baker", PROGRAM, &format!("lib/libbread.so.2 {flags}"));
    scratch
}

/// Each line, with single spaces between its words.
fn lines(scratch: &Scratch, command: &str) -> Vec<String> {
    let squeeze = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    scratch.sh(command).stdout.lines().map(squeeze).collect()
}

fn pairs(runs: u32) -> Vec<String> {
    let once = [
        ("<UNKNOWN> knead", 1),
        ("rise rise", 4),
        ("<UNKNOWN> bake", 1),
        ("bake knead", 31),
        ("bake rise", 1),
    ];
    once.map(|(pair, count)| format!("{pair} {}", count * runs)).into()
}

#[test]
fn the_three_reports_agree_with_the_source_and_runs_add_up() {
    let scratch = bakery("");
    scratch.sh(&format!("{RECORD}; {RECORD}"));
    assert_eq!(lines(&scratch, "opsprof lib/libbread.so.2.1 libbread.so.2.profile -c"), pairs(2));

    let flat = lines(&scratch, "opsprof -p lib/libbread.so.2.1");
    let [first, second] = [5, 6].map(|row| Vec::from_iter(flat[row].split(' ')));
    assert_eq!([first[3], first[5], second[3], second[5]], ["64", "knead", "0", "hidden"]);
    assert!((55.0..95.0).contains(&first[0].parse::<f64>().unwrap()), "{flat:#?}");

    let graph = lines(&scratch, "opsprof -q lib/libbread.so.2.1");
    // A tick may fall in a stub, which then gets the first index.
    let stubs = graph.iter().filter(|line| line.starts_with('[') && line.contains("@plt")).count();
    let arcs = [("62/64 bake", 3), ("62/64 knead", 1), ("8/10 rise", 2)];
    let arcs = arcs.map(|(arc, index)| format!("{arc} [{}]", index + stubs));
    for ending in arcs.into_iter().chain(["2/64 <UNKNOWN>".into()]) {
        assert!(graph.iter().any(|line| line.ends_with(&ending)), "{ending}: {graph:#?}");
    }
    assert_eq!(lines(&scratch, "opsprof lib/libbread.so.2.1"), [flat, graph].concat());
}

#[test]
fn run_sets_up_the_loader_and_starts_afresh_each_time() {
    let scratch = bakery("-Wl,-z,now");
    assert_eq!(lines(&scratch, "opsprof -c --run lib/libbread.so.2.1 sh -c ./baker"), pairs(1));
    assert!(!scratch.path("libbread.so.2.profile").exists());
    let failing = "opsprof --save --run lib/libbread.so.2 -- sh -c './baker; exit 5'";
    scratch.fails(failing, 0, &["status: 5"]);
    assert_eq!(lines(&scratch, "opsprof -c lib/libbread.so.2"), pairs(1));
    scratch.fails("opsprof --run lib/libbread.so.2 true", 1, &["left no profile"]);
    scratch.fails("opsprof --run lib/libbread.so.2", 1, &["--run LIBRARY COMMAND"]);
}

#[test]
fn a_signal_ends_the_command_and_still_gives_the_report() {
    let scratch = bakery("");
    let command = "opsprof -c --run lib/libbread.so.2 sh -c './baker; kill $PPID; exec sleep 100'";
    assert_eq!(lines(&scratch, command), pairs(1));
}

#[test]
fn a_library_of_the_system_is_found_by_its_name() {
    let scratch = Scratch::default();
    let source = "#include <unistd.h>\nint main(void) { for (int i = 0; i < 77; i++) getppid(); }";
    scratch.cc("asks", source, "");
    let pairs = lines(&scratch, "opsprof -c --run libc.so.6 ./asks");
    assert!(pairs.contains(&"<UNKNOWN> getppid 77".into()), "{pairs:#?}");
}

#[test]
fn the_library_is_never_loaded() {
    let scratch = Scratch::default();
    let source = r#"#include <stdio.h>
        __attribute__((constructor)) static void mark(void) { fopen("loaded", "w"); }
        void bake(void) {} void knead(void) {}"#;
    scratch.cc("lib/libbread.so.2", source, "-fPIC -shared");
    scratch.cc("baker", PROGRAM, "-Llib -l:libbread.so.2");
    scratch.sh(&format!("{RECORD}; rm loaded; opsprof lib/libbread.so.2; test ! -e loaded"));
}

#[test]
fn the_profile_of_another_build_is_refused() {
    let scratch = bakery("");
    scratch.sh(RECORD);
    for (padding, reason) in [(24, "in the middle of"), (70_000, "its code is at")] {
        build_library(&scratch, &format!(r#"'-DPADDING=__asm__(".text; .skip {padding}");'"#));
        scratch.fails("opsprof lib/libbread.so.2", 1, &["does not belong", reason]);
        scratch.fails("opreport -p lib file:libbread.so.2.profile", 1, &["does not belong"]);
    }
}

#[test]
fn a_library_without_a_plt_is_refused_before_the_run() {
    let scratch = Scratch::default();
    scratch.cc("libbare.so", "int bare(void) { return 1; }", "-fPIC -shared -nostdlib");
    scratch.fails("opsprof --run libbare.so touch ran", 1, &["-fno-plt"]);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn file_reads_it_with_the_library_from_the_image_path_or_beside_it() {
    let scratch = bakery("");
    scratch.sh(RECORD);
    scratch.fails(
        "opreport -l file:libbread.so.2.profile",
        1,
        &["no library called libbread.so.2"],
    );
    let report = lines(&scratch, "opreport -n -l -p lib file:libbread.so.2.profile");
    assert!(report[0].ends_with(" knead") && report[1].ends_with(" hidden"), "{report:#?}");
    scratch.sh("gzip -c libbread.so.2.profile > lib/libbread.so.2.profile.gz");
    let graph = lines(&scratch, "opreport -c file:lib/libbread.so.2.profile.gz");
    assert!(graph.iter().any(|it| it.starts_with("31 ") && it.ends_with(" bake")), "{graph:#?}");
}

#[test]
fn damage_is_named_and_never_causes_a_panic() {
    let scratch = bakery("");
    scratch.sh(&format!("{RECORD}; mkfifo pipe"));
    scratch.fails("opsprof lib/libbread.so.2 pipe", 1, &["not a regular file"]);
    scratch.fails("opsprof pipe", 1, &["not a regular file"]);
    scratch.fails("opsprof lib/libbread.so.2 baker.c", 1, &["not written under LD_PROFILE"]);

    let whole = std::fs::read(scratch.path("libbread.so.2.profile")).unwrap();
    let calls = 72 + 2 * u32::from_le_bytes(whole[40..44].try_into().unwrap()) as usize;
    for (length, status, words) in
        [(30, 1, "header"), (99, 1, "histogram"), (calls + 30, 0, "missing")]
    {
        scratch.write("bad", &whole[..length]);
        scratch.fails("opsprof lib/libbread.so.2 bad", status, &[words]);
    }
    for at in (24..48).chain(calls - 8..calls + 20).step_by(4) {
        for (filler, length) in [(0, 4), (0xff, 4), (0xff, 8)] {
            let mut bytes = whole.clone();
            bytes[at..at + length].fill(filler);
            scratch.write("bad", bytes);
            let run = scratch.try_sh("opsprof -pqc lib/libbread.so.2 bad");
            assert!(matches!(run.status, Some(0 | 1)), "at {at}: {}", run.stderr);
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs a C library for 32 bits"]
fn a_library_of_32_bits_is_read_too() {
    let scratch = bakery("-m32 -idirafter /usr/include/x86_64-linux-gnu");
    assert_eq!(lines(&scratch, "opsprof -c --run lib/libbread.so.2 ./baker"), pairs(1));
}

#[test]
#[ignore = "needs the reference folder"]
fn the_reference_answers_are_matched() {
    let (scratch, folder) =
        (Scratch::default(), concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/peers/sprof"));
    let run = |command: &str| lines(&scratch, &format!("cd '{folder}'; {command}"));
    assert_eq!(run("opsprof -c libmill.so.1"), run("tail -n +2 pairs.expected.tsv"));
    assert_eq!(
        run("opsprof -p libmill.so.1 | awk 'NR > 5 { print $6, $3 * 100, $1, $3, $4, $5 }'"),
        run("tail -n +2 flat.expected.tsv")
    );
}
