use std::path::PathBuf;

use crate::support::*;

fn peers() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/peers")
}

#[test]
#[ignore = "needs the reference folder"]
fn recorded_texts_give_the_expected_tables() {
    let scratch = Scratch::default();
    let folder = peers();
    for name in ["bgpd", "calls/calls", "calls/calls-g", "calls/calls-sp"] {
        let path = |name: &str, kind| folder.join(format!("{name}.{kind}")).display().to_string();
        let expected = Tsv::parse(&std::fs::read_to_string(path(name, "expected.tsv")).unwrap());
        let probes = format!("--probes='{}'", path(name.split('-').next().unwrap(), "probes.txt"));
        for probes in [&probes, ""] {
            let script = path(name, "perf-script.txt");
            let run = scratch.sh(&format!("optrace --format=tsv --script='{script}' {probes}"));
            let mut table = Tsv::parse(&run.stdout);
            for (function, row) in &mut table.0 {
                row.retain(|column, _| expected.0[function].contains_key(column));
            }
            assert_eq!(table.0, expected.0, "{name}");
            assert!(!run.stderr.contains("warning"), "{}", run.stderr);
        }
    }
}

#[test]
#[ignore = "needs root and the reference folder"]
fn a_live_run_gives_the_recorded_counts() {
    let scratch = Scratch::default();
    let read = |name| std::fs::read_to_string(peers().join("calls").join(name)).unwrap();
    scratch.cc("calls", &read("calls.c"), "-O2 -fno-omit-frame-pointer -pthread");
    let expected = Tsv::parse(&read("calls.expected.tsv"));
    let patterns: String = expected.0.keys().map(|name| format!(" -f {name}")).collect();
    for method in ["auto", "instructions"] {
        let run =
            scratch.sh(&format!("optrace {patterns} --returns={method} --format=tsv ./calls"));
        assert_eq!(Tsv::parse(&run.stdout).counts(), expected.counts());
    }
}
