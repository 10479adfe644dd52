//! Each export, read by the program that it is for.

use operf_test_support::Scratch;

use crate::exports::STACKS;
use crate::support::session;

/// Each function of [`STACKS`] with its own and its total samples.
const FUNCTIONS: [&str; 7] = [
    "[truncated] 0 10",
    "hot 25 25",
    "main 0 90",
    "read 0 15",
    "vfs_read 15 15",
    "walk 10 10",
    "work 50 50",
];

/// Sorted rows of a name, the flat figure and the cumulative one.
pub fn pprof_top(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let top = scratch.sh(&format!("go tool pprof -top -nodefraction=0 {arguments}")).stdout;
    let rows = top.lines().skip_while(|line| !line.contains("flat%")).skip(1).map(|line| {
        let cells: Vec<_> = line.split_whitespace().collect();
        format!("{} {} {}", cells[5], cells[0], cells[3])
    });
    let mut rows: Vec<_> = rows.collect();
    rows.sort();
    rows
}

#[test]
#[ignore = "needs go"]
fn go_tool_pprof_reads_pprof() {
    let scratch = session(STACKS);
    scratch.sh("opreport -o a.pb.gz");
    assert_eq!(pprof_top(&scratch, "-sample_index=samples a.pb.gz"), FUNCTIONS);
    assert_eq!(
        pprof_top(&scratch, "-tagfocus='tid=^8$' a.pb.gz"),
        ["main 0 20000", "work 20000 20000"]
    );
}

#[test]
#[ignore = "needs go"]
fn go_tool_pprof_shows_source_lines() {
    let scratch = Scratch::default();
    let program = crate::perf_files::Program::build(&scratch, "app", 1);
    scratch.write(
        "a.data",
        crate::perf_files::file(&crate::perf_files::simple_records(&program), &program),
    );
    let lines =
        scratch.sh("opreport -g file:a.data -o a.pb.gz; go tool pprof -top -lines a.pb.gz").stdout;
    assert!(
        lines.lines().any(|line| line.contains("75.00%") && line.ends_with("app.c:3")),
        "{lines}"
    );
}

/// Prints each sample's stack, innermost first, with the names that Sysprof finds in the capture.
const SYSPROF_READER: &str = r#"
#include <stdio.h>
#include <sysprof.h>
int main(int argc, char **argv) {
    SysprofCaptureReader *reader = sysprof_capture_reader_new(argv[1]);
    SysprofSymbolResolver *resolver = sysprof_capture_symbol_resolver_new();
    sysprof_symbol_resolver_load(resolver, reader);
    sysprof_capture_reader_reset(reader);
    SysprofCaptureFrameType type;
    while (sysprof_capture_reader_peek_type(reader, &type)) {
        if (type == SYSPROF_CAPTURE_FRAME_SAMPLE) {
            const SysprofCaptureSample *sample = sysprof_capture_reader_read_sample(reader);
            SysprofAddressContext context = SYSPROF_ADDRESS_CONTEXT_NONE, next;
            for (int i = 0; i < sample->n_addrs; i++) {
                GQuark tag = 0;
                if (sysprof_address_is_context_switch(sample->addrs[i], &next)) { context = next; continue; }
                printf("%s%s ", context == SYSPROF_ADDRESS_CONTEXT_KERNEL ? "k!" : "",
                       sysprof_symbol_resolver_resolve_with_context(
                           resolver, sample->frame.time, sample->frame.pid, context, sample->addrs[i], &tag));
            }
            printf("%d\n", sample->tid);
        } else if (type == SYSPROF_CAPTURE_FRAME_PROCESS) {
            puts(sysprof_capture_reader_read_process(reader)->cmdline);
        } else if (type == SYSPROF_CAPTURE_FRAME_MAP ? !sysprof_capture_reader_read_map(reader)
                                                     : !sysprof_capture_reader_skip(reader)) {
            puts("damaged");
        }
    }
    return 0;
}"#;

#[test]
#[ignore = "needs libsysprof-4-dev"]
fn sysprofs_library_reads_syscap() {
    let scratch = session(STACKS);
    scratch.cc("reader", SYSPROF_READER, "$(pkg-config --cflags --libs sysprof-4)");
    let seen = scratch.sh("opreport -o a.syscap; ./reader a.syscap | sort | uniq -c").stdout;
    let expected = [
        "1 /absent/app",
        "1 /absent/other",
        "25 hot main 9",
        "15 k!vfs_read read main 7",
        "10 walk walk [truncated] 7",
        "30 work main 7",
        "20 work main 8",
    ];
    assert_eq!(seen.lines().map(str::trim).collect::<Vec<_>>(), expected);
}

#[test]
#[ignore = "needs node, and installs the Firefox Profiler's command line with npm"]
fn the_firefox_profiler_reads_firefox() {
    let scratch = session(STACKS);
    let tools = concat!(env!("CARGO_TARGET_TMPDIR"), "/firefox-profiler");
    scratch.sh(&format!(
        "npm install --no-audit --no-fund --ignore-scripts --prefix '{tools}' @firefox-devtools/profiler-cli@0.10.0"
    ));
    let functions = scratch.sh(&format!(
        "opreport -o a.json.gz
         export PATH='{tools}/node_modules/.bin':$PATH PROFILER_CLI_SESSION_DIR=$PWD/s
         trap 'profiler-cli stop --all >&2' EXIT
         # It waits only half a second for its daemon, which on a busy machine comes up later.
         profiler-cli load a.json.gz --session test >&2 || true
         for try in $(seq 60); do
             profiler-cli thread select t-0,t-1,t-2 --session test >&2 && break || sleep 1
         done
         profiler-cli thread functions --json --session test"
    ));
    let functions: serde_json::Value = serde_json::from_str(&functions.stdout).unwrap();
    let mut sums = std::collections::BTreeMap::<&str, [u64; 2]>::new();
    for function in functions["functions"].as_array().unwrap() {
        let sum = sums.entry(function["name"].as_str().unwrap()).or_default();
        sum[0] += function["selfSamples"].as_u64().unwrap();
        sum[1] += function["totalSamples"].as_u64().unwrap();
    }
    let rows: Vec<_> =
        sums.iter().map(|(name, [own, total])| format!("{name} {own} {total}")).collect();
    assert_eq!(rows, FUNCTIONS);
}
