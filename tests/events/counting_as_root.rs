//! `ocount` where it takes privilege or a peer: CPUs, cgroups, tracepoints and `perf stat`.

use operf_sys::cgroup::Cgroup;
use operf_test_support::Scratch;

use crate::support::{TOUCH_PAGES, brief_count, number};

#[test]
#[ignore = "needs root and perf"]
fn software_counts_agree_with_perf_stat() {
    let scratch = Scratch::default();
    let main = "#include \"burn.h\"\nint main() { touch((void *)5000); for (int i = 0; i < 500; i++) usleep(50); BURN(300); }";
    scratch.cc("work", &format!("{TOUCH_PAGES}{main}"), "-DOWN_MAIN");
    let events = "page-faults,context-switches,task-clock";
    let ours = scratch.sh(&format!("ocount -be {events} ./work")).stdout;
    let theirs = scratch.sh(&format!("perf stat -x, -e {events} ./work")).stderr;
    // Preemption on a busy machine adds switches, and a VM's stolen time adds to the clock.
    for (event, unit, tolerance) in
        [("page-faults", 1.0, 1.01), ("context-switches", 1.0, 1.6), ("task-clock", 1e6, 1.3)]
    {
        let row = theirs.lines().find(|row| row.contains(event)).unwrap();
        let expected = row.split(',').next().unwrap().parse::<f64>().unwrap() * unit;
        let ratio = brief_count(&ours, event) as f64 / expected;
        assert!((1.0 / tolerance..tolerance).contains(&ratio), "{ours}{theirs}");
    }
}

#[test]
#[ignore = "needs root"]
fn tracepoints_are_counted_exactly() {
    let scratch = Scratch::default();
    scratch.cc(
        "calls",
        "#include <unistd.h>\nint main() { for (int i = 0; i < 1234; i++) getppid(); }",
        "",
    );
    let mounted = |script| {
        // perf leaves it mounted.
        let mount =
            "mountpoint -q /sys/kernel/tracing || mount -t tracefs nodev /sys/kernel/tracing";
        format!("unshare -m sh -ec '{mount}; {script}'")
    };
    let rows = scratch
        .sh(&mounted("ocount -be syscalls:sys_enter_getppid,sched:sched_process_exit ./calls"))
        .stdout;
    assert_eq!(rows, "sched:sched_process_exit,1,100.00\nsyscalls:sys_enter_getppid,1234,100.00\n");
    assert!(
        scratch.sh(&mounted("ophelp")).stdout.contains("\nsched:sched_switch: (counter: all)\n")
    );
    // This system's name is also that of the clock, in another case.
    scratch.sh(&mounted("ophelp -e timer:hrtimer_start:1"));
    scratch.fails(
        &mounted("ophelp -e sched:sched_swich:1"),
        1,
        &["did you mean sched:sched_switch"],
    );
    let unmounted = "unshare -m sh -c 'umount -a -t tracefs; umount -a -t debugfs; ocount -e sched:sched_switch true'";
    scratch.fails(unmounted, 1, &["not mounted", "mount -t tracefs"]);
}

#[test]
#[ignore = "needs root"]
fn cpus_have_rows_of_their_own() {
    let scratch = Scratch::default();
    let cpus = operf_sys::cpus::online().unwrap();
    let rows = scratch.sh("ocount -s -cb -e cpu-clock --duration=0.2").stdout;
    assert!(
        cpus.iter().all(|cpu| brief_count(&rows, &format!("{cpu},cpu-clock")) > 190_000_000),
        "{rows}"
    );
    let table = scratch.sh(&format!("ocount -c -C {} -e cs -i 100:1", cpus[0])).stdout;
    assert!(table.contains("for the specified CPU(s):\n\tEvent      CPU       Count  "), "{table}");
}

#[test]
#[ignore = "needs root"]
fn a_cgroup_counts_its_members_alone() {
    let scratch = Scratch::default();
    scratch.cc("touch", TOUCH_PAGES, "");
    let group = Cgroup::open("/".as_ref())
        .unwrap()
        .path()
        .join(format!("ocount-test-{}", std::process::id()));
    let script = format!(
        "group='{}'; mkdir $group; trap 'rmdir $group' EXIT; mkfifo rows
         ocount -be faults --cgroup=$group > rows & exec < rows; read started
         sh -c \"echo \\$\\$ > $group/cgroup.procs; exec ./touch 3000\"; ./touch 5000
         kill -INT $!; cat",
        group.display()
    );
    let rows = scratch.sh(&script).stdout;
    assert!((3000..3400).contains(&number(rows.split(',').nth(1).unwrap())), "{rows}");
}
