//! Events, their rates and their modes.

use operf_test_support::{Scratch, scratch_for_profiling};

use crate::{assert_known_shares, scratch_with_shares};

const MIXED: &str = include_str!("programs/mixed.c");

#[test]
fn several_events_are_counted_at_once() {
    let scratch = scratch_for_profiling!();
    scratch.cc("mixed", MIXED, "");
    scratch.sh("operf -e TIMER:500000,page-faults:10, ./mixed");
    assert_eq!(scratch.sh("opreport").stdout.matches("Counted ").count(), 2);
    let faults = scratch.folded("event:page-faults").count(";touch_pages$");
    assert!((195..=201).contains(&faults), "{faults}");
    let ticks = scratch.folded("event:CPU_CLOCK").count(";compute$");
    assert!((250..=520).contains(&ticks), "{ticks}");
}

#[test]
fn a_frequency_sets_the_rate_of_events_without_a_count() {
    let scratch = scratch_with_shares!();
    scratch.sh("operf --frequency 2000 -e cpu-clock ./shares");
    assert!(scratch.sh("opreport").stdout.contains(" count 500000\n"));
    assert_known_shares(&scratch, "");
}

#[test]
fn cycles_fall_back_to_the_clock_only_without_a_pmu_and_the_header_says_which() {
    let scratch = scratch_with_shares!();
    let has_pmu = scratch.try_sh("operf -e instructions true").status == Some(0);
    let warned = scratch
        .sh("operf -e cycles:400000 ./shares")
        .stderr
        .contains("warning: this machine has no usable");
    let counted = if has_pmu { "Counted cycles events" } else { "Counted CPU_CLOCK events" };
    assert!(scratch.sh("opreport").stdout.contains(counted));
    assert_eq!(warned, !has_pmu);
    if !has_pmu {
        scratch.fails("operf -e cache-misses true", 1, &["cache-misses", "no PMU", "CPU_CLOCK"]);
    }
}

#[test]
#[ignore = "needs root, to sample the kernel"]
fn kernel_and_user_mode_can_each_be_left_out() {
    let scratch = Scratch::default();
    scratch.cc("mixed", MIXED, "");
    let in_kernel = |modes: &str| {
        scratch.sh(&format!("operf -e CPU_CLOCK:250000:0:{modes} ./mixed"));
        let kernel = scratch.try_sh("opreport --format=folded lib-image:no-vmlinux").stdout;
        (
            operf_test_support::Folded::parse(&kernel).count(""),
            scratch.folded("").count(";compute$"),
        )
    };
    assert!(matches!(in_kernel("1:1"), (100.., 100..)));
    assert!(matches!(in_kernel("0:1"), (0, 100..)));
    assert!(matches!(in_kernel("1:0"), (100.., 0)));
    // The kernel's functions have names, whether or not their list was cached.
    scratch.folded("").assert_share(";/?no-vmlinux$", 0..=5);
    scratch.sh("operf --vmlinux=/proc/kallsyms ./mixed");
    assert!(scratch.sh("opreport -f").stdout.contains(" /proc/kallsyms\n"));
}

#[test]
#[ignore = "needs root, to mount tracefs"]
fn a_tracepoint_counts_each_hit() {
    let scratch = Scratch::default();
    scratch.cc("mixed", MIXED, "");
    let record = "operf -e sched:sched_switch:1 ./mixed";
    scratch.sh(&format!(
        "unshare -m sh -ec 'mount -t tracefs none /sys/kernel/tracing || :; {record}'"
    ));
    assert!(scratch.folded("event:sched:sched_switch").count("") >= 50);
    let unmounted = format!("unshare -m sh -c 'umount -aq -t tracefs,debugfs; {record}'");
    scratch.fails(&unmounted, 1, &["tracefs is not mounted", "mount -t tracefs"]);
}

#[test]
fn the_vdso_is_an_image_of_its_own() {
    let scratch = scratch_for_profiling!();
    let source = "#include \"burn.h\"\nint main(void) { struct timespec t;
        while (thread_cpu_ns() < 200000000) for (int i = 0; i < 10000; i++) clock_gettime(CLOCK_MONOTONIC_COARSE, &t); }";
    scratch.cc("ticker", source, "");
    scratch.sh("operf -g ./ticker");
    assert!(scratch.sh("opreport").stdout.contains(" [vdso]\n"));
    scratch.folded("'lib-image:*vdso*'").assert_share("^ticker;_start;.*;main;", 97..=100);
}
