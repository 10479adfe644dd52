//! `--memory-limit`, and a disk that fills up.

use std::fmt::Write;

use crate::support::*;

/// A text in which six functions call each other along a new path each time.
fn many_paths() -> String {
    let (mut text, mut random, mut time) = (String::new(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..600 {
        let path = Vec::from_iter((0..12).map(|_| random.u32(1..=6)));
        let entries = path.iter().map(|number| format!("f{number}: ({number})"));
        let returns = path.iter().rev().map(|number| format!("f{number}__return: ({number} <- 9)"));
        for event in entries.chain(returns) {
            time += random.u32(1..20);
            writeln!(text, "p 1 [0] 1.{time:06}: g:{event}").unwrap();
        }
    }
    text
}

#[test]
fn a_limit_gives_up_rare_paths_and_says_so() {
    let scratch = Scratch::default();
    scratch.write("text", many_paths());
    let whole = scratch.sh("optrace --script=text --format=tsv");
    let limited = scratch.sh("optrace --script=text --format=tsv --memory-limit=1");
    assert_eq!((&limited.stdout, &*whole.stderr), (&whole.stdout, ""));
    assert!(limited.stderr.contains("[pruned]") && limited.stderr.contains("--memory-limit"));

    let tree = scratch.sh("optrace --report --tree");
    assert_eq!(tree.stderr, limited.stderr);
    assert!(tree.stdout.lines().any(|line| line.trim() == "[pruned]"));
    let json = scratch.sh("optrace --report --tree --format=json").stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let note = &json["notes"][0];
    assert_eq!(note["kind"], "call_paths_pruned");
    assert!(tree.stderr.contains(&format!("has {} calls on rare", note["calls"])));
    assert!(tree.stderr.contains(note["text"].as_str().unwrap()));
    let paths = json["paths"].as_array().unwrap();
    assert_eq!(paths.iter().map(|row| row["calls"].as_u64().unwrap()).sum::<u64>(), 600 * 12);
    assert!(paths.iter().any(|row| row["path"] == "[pruned];f1;[pruned];f1"));
    assert!(paths.iter().all(|row| row["function"] != "[pruned]"));
}

#[test]
fn a_limit_ends_the_lists_of_single_calls() {
    let scratch = Scratch::default();
    scratch.write("text", many_paths().repeat(2));
    let optrace = |flags| scratch.sh(&format!("optrace --script=text --format=tsv {flags}"));
    assert_eq!(optrace("--calls").stdout.lines().count(), 1 + 14_400);
    let calls = optrace("--calls --memory-limit=1");
    let listed = calls.stdout.lines().count() - 1;
    assert!(calls.stderr.contains(&format!("after {listed} calls; {} more", 14_400 - listed)));
    let slowest = optrace("--slowest=9999 --memory-limit=1");
    let listed = slowest.stdout.lines().count() - 1;
    assert!(slowest.stderr.contains(&format!("only its {listed} slowest")));
}

#[test]
#[ignore = "needs root"]
fn a_full_disk_is_reported_once_and_saving_resumes() {
    let scratch = Scratch::default();
    let mut server = Server::start(&scratch, 0);
    // The small disk is mounted in a namespace that ends with optrace.
    let mut tracer = server.trace_through(
        &scratch,
        r#"mkdir disk
        exec unshare -m sh -c 'mount -t tmpfs -o size=256k none disk && exec "$@" -d disk' -"#,
    );
    let disk = format!("/proc/{}/cwd/disk", tracer.pid());
    // A save in progress frees the room of the file that it replaces, so one filling may not do.
    scratch.sh(&format!("for _ in 1 2 3; do cat /dev/zero >> {disk}/filler || sleep 0.1; done"));
    server.call(7);
    let line = tracer.read_line(Stream::Stderr);
    assert!(line.contains("saving will be tried again"), "{line}");
    scratch.sh(&format!(
        "sleep 1.5; rm {disk}/filler; timeout 60 sh -c \
         'until optrace -d {disk} --report --format=csv | grep -q step,7; do sleep 0.1; done'"
    ));
    let (table, messages) = stop(tracer, "INT");
    assert_eq!(table.counts(), "step 7 0 0");
    assert_eq!(messages.matches("tried again").count(), 1, "{messages}");
}
