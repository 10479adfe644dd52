//! Files that change or vanish. The names must be those of the code that ran.

use std::time::{Duration, Instant};

use operf_test_support::{Background, Scratch, scratch_for_profiling};

use crate::{record_attached, start_waiting};

/// Burns in a function `NAME`; with an argument it waits for a nudge first.
const WORK: &str = r#"#include <stdio.h>
    #include "burn.h"
    KEEP void NAME(void) { BURN(MS); }
    int main(int argc, char **argv) {
        if (argc > 1) puts("ready"), fflush(stdout), getchar();
        NAME();
        if (argc > 1) puts("done"), fflush(stdout), getchar();
    }"#;

/// Builds `./NAME` with a function of that name.
fn build(scratch: &Scratch, names: &[&str], flags: &str) {
    for name in names {
        scratch.cc(name, WORK, &format!("-DNAME={name} -DMS=200 {flags}"));
    }
}

#[test]
fn a_program_that_is_replaced_during_the_run_or_after_it_keeps_its_names() {
    let scratch = scratch_for_profiling!();
    for flags in ["-Wl,--build-id", "-Wl,--build-id=none -no-pie"] {
        build(&scratch, &["first", "second", "third", "never"], flags);
        // Writing over a file destroys its names, so that must wait until the recorder has them.
        let steps = r#"named() {
                for try in $(seq 300); do opreport -l 2>&1 | grep -q " $1$" && break; sleep 0.1; done
            }
            cp first app; ./app; named first
            cp second app; ./app; named second
            mv third app; ./app; rm app"#;
        scratch.sh(&format!("rm -rf oprofile_data; operf sh -c '{steps}'; cp never app"));
        let stacks = scratch.folded("").only("^app;");
        for name in [";first$", ";second$", ";third$"] {
            stacks.assert_share(name, 24..=38);
        }
    }
}

#[test]
fn a_program_that_is_overwritten_before_we_can_open_it_gets_no_wrong_name() {
    let scratch = scratch_for_profiling!();
    build(&scratch, &["ran", "never"], "");
    // The recorder is stopped throughout, so it learns of the mapping only after the overwriting.
    scratch.sh("cp ran app; operf -e CPU_CLOCK:1000000 sh -c 'kill -STOP $PPID; ./app; sleep 0.1; cp never app; kill -CONT $PPID'");
    scratch.folded("").only("^app;").assert_share("never", 0..=0);
    assert!(scratch.sh("opreport -l").stderr.contains("rewritten"));
}

#[test]
fn a_program_that_was_replaced_before_the_attach_keeps_its_names() {
    let scratch = scratch_for_profiling!();
    build(&scratch, &["ran", "never"], "");
    let mut target = start_waiting(&scratch, "mv ran app; exec ./app wait");
    scratch.sh("mv never app");
    let operf = format!("operf --pid {}", target.pid());
    record_attached(&scratch, &mut target, &operf);
    scratch.folded("").assert_share("^app;ran$", 80..=100);
}

#[test]
fn code_that_exists_only_in_memory_is_named() {
    let scratch = scratch_for_profiling!();
    build(&scratch, &["program"], "");
    build(&scratch, &["library"], "-shared -fPIC");
    scratch.cc("loader", include_str!("programs/memfd.c"), "-ldl");
    scratch.sh("operf ./loader");
    scratch.folded("").assert_share(";library$", 35..=60).assert_share(";program$", 35..=60);
}

#[test]
fn libraries_that_take_turns_at_one_address_are_told_apart_after_main_has_exited() {
    let scratch = scratch_for_profiling!();
    scratch.cc("red.so", WORK, "-DNAME=red -DMS=25 -shared -fPIC");
    scratch.cc("tan.so", WORK, "-DNAME=tan -DMS=75 -shared -fPIC -fno-builtin");
    scratch.cc("host", include_str!("programs/plugins.c"), "-pthread -ldl");
    scratch.sh("operf ./host");
    scratch.folded("").assert_share("^host;red$", 17..=30).assert_share("^host;tan$", 60..=80);
}

#[test]
fn a_truncated_library_costs_its_names_at_worst() {
    let scratch = scratch_for_profiling!();
    build(&scratch, &["ran"], "");
    scratch.sh("operf -g sh -c 'for size in 0 100 5000 9000; do cp ran app$size; ./app$size; truncate -s $size app$size; done'");
    scratch.folded("").only("^app").assert_share(";(ran|[^;]*app[0-9]+)(;|$)", 80..=100);
    scratch.sh("opreport -l -g");
}

#[test]
#[ignore = "needs root, for mount namespaces and overlayfs"]
fn a_program_in_a_container_is_read_from_inside() {
    let scratch = Scratch::default();
    build(&scratch, &["inside", "decoy"], "");
    scratch.sh("mkdir -p root lower layers; cp decoy root/app; cp inside lower/app");
    let mounts = [
        "mount -t tmpfs none root; cp inside root/app",
        "mount -t tmpfs none layers; mkdir layers/up layers/work; mount -t overlay -o lowerdir=lower,upperdir=layers/up,workdir=layers/work none root",
    ];
    for mount in mounts {
        scratch.sh(&format!("operf unshare -m sh -ec '{mount}; exec root/app'"));
        scratch.folded("").only("^app;").assert_share(";inside$", 80..=100);
        let mut target = start_waiting(
            &scratch,
            &format!("exec unshare -m sh -ec '{mount}; exec root/app wait'"),
        );
        let operf = format!("operf --pid {}", target.pid());
        record_attached(&scratch, &mut target, &operf);
        scratch.folded("").assert_share(";inside$", 80..=100);
    }
}

/// Starts `operf` on a shell in a container, and waits until it has been in there. The shell then
/// runs `script`, with the recorder's id in `$1`, and `./inside` as `root/app`. The recording goes
/// on after the container has `ended`, until a nudge.
fn record_container(scratch: &Scratch, script: &str) -> Background {
    build(scratch, &["inside"], "");
    scratch.write(
        "script",
        format!(
            "until opreport -l 2>/dev/null | grep -q shell; do
                i=0; while [ $((i += 1)) -lt 20000 ]; do :; done
            done
            readlink /proc/self/ns/mnt
            {script}"
        ),
    );
    scratch.write(
        "container",
        "mount -t tmpfs none root; cp inside root/app; cp /bin/sh root/shell
        exec root/shell script $1",
    );
    scratch.background(
        "mkdir root
        exec operf sh -ec 'unshare -m sh -e container $PPID; echo ended; read nudge'",
    )
}

/// Whether a process has a descriptor of a namespace, such as `mnt:[4026531841]`.
fn holds(process: &Background, namespace: &str) -> bool {
    let descriptors = std::fs::read_dir(format!("/proc/{}/fd", process.pid())).unwrap();
    let mut targets = descriptors.flatten().flat_map(|entry| std::fs::read_link(entry.path()));
    targets.any(|target| target.as_os_str() == namespace)
}

#[test]
#[ignore = "needs root, for a mount namespace"]
fn a_program_that_ends_unseen_is_read_from_a_container_that_is_known() {
    let scratch = Scratch::default();
    // The recorder is stopped while the program comes and goes, and the whole container with it.
    let mut recorder = record_container(&scratch, "kill -STOP $1; sh -c 'root/app; true'");
    recorder.expect("ended");
    recorder.signal("CONT");
    recorder.nudge();
    recorder.finish();
    scratch.folded("").only("^app;").assert_share(";inside$", 80..=100);
}

#[test]
#[ignore = "needs root, for a mount namespace"]
fn a_container_is_held_until_its_last_process_has_gone_and_not_for_good() {
    let scratch = Scratch::default();
    // The last process maps no file, so the recorder has had no reason to look at its root.
    let mut recorder = record_container(&scratch, "mkfifo gate; (read line < gate) &");
    let namespace = recorder.expect("mnt:");
    recorder.expect("ended");
    // This is longer than an empty container is held.
    std::thread::sleep(Duration::from_secs(7));
    assert!(holds(&recorder, &namespace));

    scratch.sh("echo > gate");
    let deadline = Instant::now() + Duration::from_secs(60);
    while holds(&recorder, &namespace) {
        assert!(Instant::now() < deadline, "{namespace} is still held");
        std::thread::sleep(Duration::from_millis(100));
    }
    recorder.nudge();
    recorder.finish();
}
