//! Machines that are set up otherwise, or change under a recording.

use operf_test_support::Folded;

use crate::guest::Guest;

const SHARES: &str = include_str!("../record/programs/shares.c");
const MIXED: &str = include_str!("../record/programs/mixed.c");
const OPERF: &str = "operf -e CPU_CLOCK:2000000";
const FOLDED: &str = "opreport --format=folded";

/// A busy program in the kernel: it sends packets to a network device.
const SENDER: &str = r#"#include <arpa/inet.h>
    #include "burn.h"
    int main(void) {
        struct sockaddr_in to = {AF_INET, htons(9), {inet_addr("192.0.2.2")}};
        for (int out = socket(AF_INET, SOCK_DGRAM, 0); thread_cpu_ns() < 1000000000;)
            sendto(out, "", 1, 0, (void *)&to, sizeof to);
    }"#;

#[test]
#[ignore = "needs QEMU and arm64 binaries"]
fn each_setting_works_or_says_what_is_missing() {
    let mut guest = Guest::new(&["operf", "opreport"], "--icount --smp 1 --module dummy");
    guest
        .cc("mixed", &MIXED.replace("BURN(200)", "BURN(60)").replace("100000000", "60000000"), "")
        .cc("sender", &SENDER.replace("1000000000", "300000000"), "");
    let settings = [(3, 0), (2, 0), (1, 0), (1, 1), (0, 0), (-1, 2)];
    for (paranoid, hidden) in settings {
        let set = format!(
            "echo {paranoid} > /proc/sys/kernel/perf_event_paranoid; echo {hidden} > /proc/sys/kernel/kptr_restrict"
        );
        guest.step(
            &format!("own{paranoid}-{hidden}"),
            &format!("{set}; su user -c '{OPERF} mixed && {FOLDED}'"),
        );
        guest.step(
            &format!("all{paranoid}-{hidden}"),
            &format!("su user -c '{OPERF} -s --duration 0.05'"),
        );
    }
    guest.step("hidden-from-root", &format!("{OPERF} mixed; {FOLDED}"));
    let load = "mixed; insmod /job/dummy.ko; ip address add 192.0.2.1/24 dev dummy0; ip link set dummy0 up; sender";
    guest.step("module", &format!("echo 0 > /proc/sys/kernel/kptr_restrict; operf -e cycles:100000 sh -c '{load}'; opreport -l"));
    guest.step("throttled", "echo 1000 > /proc/sys/kernel/perf_event_max_sample_rate; operf -e cycles:100000 mixed; opreport; cat oprofile_data/samples/operf.log");
    let results = guest.run();

    for (paranoid, hidden) in settings {
        let (own, all) = (
            results.of(&format!("own{paranoid}-{hidden}")),
            results.of(&format!("all{paranoid}-{hidden}")),
        );
        let refusal = format!("perf_event_paranoid is {paranoid}");
        assert_eq!(
            (all.status, all.stderr.contains(&refusal)),
            if paranoid > 0 { (Some(2), true) } else { (Some(0), false) },
            "{all:?}"
        );
        assert_eq!(
            (own.status, own.stderr.contains(&refusal)),
            (Some(if paranoid > 2 { 2 } else { 0 }), paranoid > 1),
            "{own:?}"
        );
        assert_eq!(own.stdout.contains(";compute "), paranoid <= 2, "{own:?}");
        assert_eq!(own.stdout.contains(";el0_svc"), paranoid <= 1 && hidden == 0, "{own:?}");
        assert_eq!(own.stderr.contains("kptr_restrict"), paranoid <= 1 && hidden > 0, "{own:?}");
    }
    assert!(results.passed("hidden-from-root").stderr.contains("kptr_restrict"));
    let module = results.passed("module").stdout;
    assert!(
        module.lines().any(|line| line.contains(" dummy ") && line.ends_with(" dummy_xmit")),
        "{module}"
    );
    let throttled = results.passed("throttled");
    assert_eq!(throttled.stderr.matches("throttled cycles").count(), 2, "{throttled:?}");
    assert!(throttled.stdout.contains("Throttled event: cycles"));
}

/// A script that waits until the running recorder has saved something whose report holds `text`.
/// It gives up in the end, and leaves it to the test to say what is missing.
fn until_reported(text: &str) -> String {
    format!("for try in $(seq 40); do {FOLDED} 2>&1 | grep -q '{text}' && break; sleep 0.5; done")
}

/// Linked statically, this needs probes, whose outputs end when their CPU goes offline.
const LEAKS_ON_A_CPU_THAT_CAME_BACK: &str = r#"
#define _GNU_SOURCE
#include <sched.h>
#include <stdlib.h>
void *volatile kept;
__attribute__((noipa)) void keep(void) { kept = malloc(1); }
int main(void) {
    if (system("cd /sys/devices/system/cpu/cpu7; echo 0 > online; echo 1 > online; sleep 5")) return 1;
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(7, &cpus);
    if (sched_setaffinity(0, sizeof cpus, &cpus)) return 2;
    for (int i = 0; i < 20; i++) keep();
}
"#;

#[test]
#[ignore = "needs QEMU and arm64 binaries"]
fn many_cpus_little_lockable_memory_and_cpus_that_come_and_go() {
    let mut guest = Guest::new(&["operf", "opreport"], "--smp 8");
    guest.cc("shares", SHARES, "-pthread");
    let limit = "echo 2 > /proc/sys/kernel/perf_event_paranoid; ulimit -l 0";
    let lock = |kib: u32| format!("{limit}; echo {kib} > /proc/sys/kernel/perf_event_mlock_kb");
    // A ring of 64 KiB holds 14 of these samples, which the emulated start of a program can use up.
    // The recorder's own first pass, which loads the unwind tables, is slow too and can outlast
    // `sixty`. So the program repeats until the recorder has caught up.
    let repeated = r#"sh -c \"until [ -e seen ]; do shares; done\""#;
    let seen = until_reported(";main;sixty");
    guest.step(
        "lock160",
        &format!(
            r#"{}; su user -c "{OPERF} -V -g {repeated}" & {seen}; touch seen; wait $!; {FOLDED}"#,
            lock(160)
        ),
    );
    guest.step("lock4", &format!("{}; su user -c '{OPERF} -g shares'", lock(4)));
    let switch = "/sys/devices/system/cpu/cpu7/online";
    let visit =
        format!("echo 1 > {switch}; sleep 2; taskset 80 shares; echo 0 > {switch}; sleep 1");
    guest.step("command", &format!("echo 0 > {switch}; {OPERF} sh -c '{visit}'; {FOLDED}"));
    // Unlike a command's events, these reach a new CPU only once the recorder has noticed it.
    let noticed = until_reported("CPU 7 came online");
    let come = format!("echo 1 > {switch}; {noticed}; taskset 80 shares");
    let started = "until grep -q started log; do sleep 0.1; done";
    let beside = |flags: &str, meanwhile: &str| {
        format!(
            ": > log; {OPERF} {flags} 2> log > /dev/null & {started}; {meanwhile}; kill $!; wait; {FOLDED}"
        )
    };
    guest.step("system", &beside("-s", &come));
    guest.step("blink", &beside("-s", &format!("echo 0 > {switch}; {come}")));
    guest.step("process", &format!("echo 0 > {switch}; {}", beside("--pid $$", &come)));
    guest.cc("blinks", LEAKS_ON_A_CPU_THAT_CAME_BACK, "-static");
    guest.step("heap", "operf --heap --heap-interval=1 blinks >&2; opreport --format=folded");
    let results = guest.run();

    let heap = results.passed("heap");
    assert_eq!(Folded::parse(&heap.stdout).count(";main;keep$"), 20, "{heap:?}");
    let small = results.passed("lock160");
    assert!(small.stderr.contains("a ring of 64 KiB on each of 8 CPUs"), "{small:?}");
    assert!(Folded::parse(&small.stdout).count(";main;sixty") > 0, "{small:?}");
    let none = results.of("lock4");
    assert!(none.status == Some(2) && none.stderr.contains("ulimit -l"), "{none:?}");
    for step in ["command", "system", "blink"] {
        let run = results.passed(step);
        assert!(Folded::parse(&run.stdout).count("^shares;sixty$") > 0, "{step}: {run:?}");
    }
    for step in ["system", "blink", "process"] {
        assert!(results.passed(step).stderr.contains("CPU 7 came online"), "{step}");
    }
}
