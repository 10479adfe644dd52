//! `ocount` on programs that any user may count.

use operf_test_support::{Background, Process, Scratch};
use serde_json::Value;

use crate::support::{IS_HARDWARE, TOUCH_PAGES, brief_count, preload};

/// What a small program faults in besides the pages that it is told to touch.
const START_UP_FAULTS: u64 = 400;

#[track_caller]
fn assert_faults(count: u64, pages: u64) {
    assert!((pages..pages + START_UP_FAULTS).contains(&count), "{count} faults for {pages} pages");
}

#[test]
fn a_command_is_counted_with_its_children() {
    let scratch = Scratch::default();
    scratch.cc("touch", TOUCH_PAGES, "");
    let run = scratch.sh("ocount -be faults sh -c './touch 3000; ./touch 2000; exit 3'");
    assert_faults(brief_count(&run.stdout, "faults"), 5000);
    assert!(run.stderr.contains("status: 3"));
}

#[test]
fn the_table_has_oprofiles_layout() {
    let scratch = Scratch::default();
    let program = scratch.cc("touch", TOUCH_PAGES, "");
    assert_eq!(scratch.sh("ocount -f counts -e minor-faults:0:0:1, ./touch 2000").stdout, "");
    let table = std::fs::read_to_string(scratch.path("counts")).unwrap();
    let lines: Vec<&str> = table.lines().collect();
    assert!(table.starts_with("\nEvents were actively counted for "));
    assert_eq!(lines[2], format!("Event counts (actual) for {}:", program.display()));
    assert_eq!(lines[3], "\tEvent                        Count                    % time counted");
    assert!(
        lines[4].starts_with("\tminor-faults:0x0:0:1         2,")
            && lines[4].ends_with("    100.00")
    );
    assert_eq!(lines[4].find("100.00"), lines[3].find('%'));
}

#[test]
fn the_summary_succeeds_without_a_pmu() {
    let scratch = Scratch::default();
    let without_pmu = preload(&scratch, IS_HARDWARE, "ENOENT");
    scratch.cc("burn", "#include \"burn.h\"\nint main() { BURN(100); }", "");
    let table = scratch.sh(&format!("{without_pmu} ocount ./burn")).stdout;
    let row =
        |word| table.lines().find(|line| line.contains(word)).unwrap_or_else(|| panic!("{table}"));
    let first_number = |word| row(word).split_whitespace().next().unwrap().parse::<f64>().unwrap();
    assert!(first_number("msec task-clock") >= 95.0 && row("task-clock").contains("CPUs utilized"));
    assert!(first_number("seconds time elapsed") >= 0.095);
    assert!(first_number("seconds user") + first_number("seconds sys") >= 0.095);
    assert!(row("page-faults").contains("/sec"));
    assert_eq!(table.matches("<not supported>").count(), 4);
}

#[test]
fn without_a_pmu_only_cycles_fall_back_and_the_row_says_so() {
    let scratch = Scratch::default();
    let without_pmu = preload(&scratch, IS_HARDWARE, "ENOENT");
    let default = scratch.sh(&format!("{without_pmu} ocount -b true"));
    assert!(default.stdout.starts_with("CPU_CLOCK,") && !default.stderr.contains("warning"));
    for name in ["cycles", "CPU_CLK_UNHALTED", "CPU_CYCLES"] {
        let named = scratch.sh(&format!("{without_pmu} ocount -be {name}:0:0:1 true"));
        assert!(named.stdout.starts_with("CPU_CLOCK:1:1,"), "{}", named.stdout);
        assert!(named.stderr.contains("warning") && named.stderr.contains("one mode"));
    }
    scratch.fails(
        &format!("{without_pmu} ocount -e cache-misses touch ran"),
        1,
        &["no PMU", "CPU_CLOCK"],
    );
    assert!(!scratch.path("ran").exists());
}

#[test]
fn with_a_pmu_the_default_event_is_echoed_and_ratios_appear() {
    let scratch = Scratch::default();
    let with_pmu = preload(&scratch, IS_HARDWARE, "0");
    let output = scratch.sh(&format!("{with_pmu} ophelp -d; ocount -b true; ocount true")).stdout;
    let name = output.split(':').next().unwrap();
    assert!(name != "CPU_CLOCK" && brief_count(&output, name) > 0);
    assert!(
        ["GHz", "insn per cycle", "% of all branches"].iter().all(|ratio| output.contains(ratio)),
        "{output}"
    );
}

#[test]
fn a_user_without_kernel_rights_gets_no_false_zero() {
    let scratch = Scratch::default();
    let restricted = preload(&scratch, "!attr.exclude_kernel", "EACCES");
    let run = scratch.sh(&format!("{restricted} ocount --format=json sleep 0.01"));
    let events = &serde_json::from_str::<Value>(&run.stdout).unwrap()["events"];
    assert!(events[1]["event"] == "context-switches" && events[1]["count"].as_u64() > Some(0));
    assert!(events[2]["status"] == "not permitted" && events[2]["count"].is_null());
    assert!(events[3]["event"] == "page-faults" && events[3]["kernel"] == false);
    assert_eq!(run.stderr.matches("user mode only").count(), 1);
    for spec in ["migrations", "faults:0:1:1"] {
        scratch.fails(&format!("{restricted} ocount -e {spec} true"), 1, &["kernel mode", "hint"]);
    }
}

#[test]
fn repeats_give_the_mean_and_its_spread() {
    let scratch = Scratch::default();
    scratch.cc("touch", TOUCH_PAGES, "");
    let script = "if [ -e ran ]; then exec ./touch 15000; fi; : > ran; exec ./touch 5000";
    let csv =
        scratch.sh(&format!("ocount --repeat=2 --format=csv -e faults sh -c '{script}'")).stdout;
    let [header, row] = csv.lines().collect::<Vec<_>>()[..] else { panic!("{csv}") };
    let field = |name| header.split(',').zip(row.split(',')).find(|pair| pair.0 == name).unwrap().1;
    assert_faults(field("count").parse().unwrap(), 10_000);
    assert!((47.0..51.0).contains(&field("spread_percent").parse::<f64>().unwrap()), "{csv}");
    assert_eq!(field("runs"), "2");
}

/// Prints its second thread's id. After a line of input that thread touches 3000 pages, and the
/// first one starts a third that touches 1000.
const THREADS: &str = r#"
    #include <pthread.h>
    #include <stdio.h>
    static void *second(void *unused) {
        printf("%d\n", gettid());
        fflush(stdout);
        getchar();
        return touch((void *)3000);
    }
    int main() {
        pthread_t thread;
        pthread_create(&thread, 0, second, 0);
        pthread_join(thread, 0);
        pthread_create(&thread, 0, touch, (void *)1000);
        pthread_join(thread, 0);
    }
"#;

#[test]
fn running_processes_and_threads_are_counted_until_they_end() {
    let scratch = Scratch::default();
    scratch.cc("threads", &format!("{TOUCH_PAGES}{THREADS}"), "-pthread -D_GNU_SOURCE -DOWN_MAIN");
    let mut target = scratch.background("exec ./threads");
    let (pid, tid) = (target.pid(), target.expect(""));
    let counters =
        [format!("-p {pid},{tid}"), format!("-t --pid {pid}"), format!("-r {tid}")].map(|mode| {
            let mut counter = scratch.background(&format!("exec ocount -be faults {mode}"));
            let stop =
                format!("ocount: Press Ctl-c or 'kill -SIGINT {}' to stop counting", counter.pid());
            assert_eq!(counter.expect("Ctl-c"), stop);
            counter
        });
    target.nudge();
    target.finish();
    let [whole, separate, thread] = counters.map(Background::finish);
    assert_faults(brief_count(&whole, "faults"), 4000);
    assert_faults(brief_count(&separate, &format!("{pid},faults")), 1000);
    assert_faults(brief_count(&separate, &format!("{tid},faults")), 3000);
    assert_faults(brief_count(&thread, "faults"), 3000);
}

#[test]
fn a_first_thread_is_counted_until_it_ends_though_its_process_goes_on() {
    let scratch = Scratch::default();
    let source = r#"
        #include <pthread.h>
        #include <stdio.h>
        static void *drain(void *unused) { while (getchar() != EOF) {} return 0; }
        int main() {
            pthread_t thread;
            getchar();
            pthread_create(&thread, 0, drain, 0);
            pthread_exit(0);
        }
    "#;
    scratch.cc("leaver", source, "-pthread");
    let mut target = scratch.background("exec ./leaver");
    let mut counter =
        scratch.background(&format!("exec timeout 60 ocount -be faults -r {}", target.pid()));
    counter.expect("Ctl-c");
    target.nudge();
    assert!(brief_count(&counter.finish(), "faults") > 0);
    assert!(target.is_running());
}

#[test]
fn a_kernel_event_in_user_mode_alone_gets_a_warning() {
    let run = Scratch::default().sh("ocount -be cs:u sleep 0.01");
    assert!(brief_count(&run.stdout, "cs:0:1") == 0 && run.stderr.contains("kernel mode"));
}

#[test]
fn a_signal_ends_the_command_cleanly_and_the_counts_are_printed() {
    let scratch = Scratch::default();
    let command =
        "trap \"echo cleaned up; exit\" INT TERM; echo ready; while :; do sleep 0.05; done";
    let mut counter = scratch.background(&format!("exec ocount -be faults sh -c '{command}'"));
    counter.expect("ready");
    counter.signal("INT");
    let printed = counter.finish();
    assert!(
        printed.contains("ready\ncleaned up\n") && brief_count(&printed, "faults") > 0,
        "{printed}"
    );
}

#[test]
fn intervals_give_increases_and_end_by_themselves() {
    let scratch = Scratch::default();
    scratch.cc("touch", TOUCH_PAGES, "");
    let rows =
        scratch.sh("ocount -i 100 -be faults sh -c './touch 2000; sleep 0.3; ./touch 2000'").stdout;
    let counts: Vec<u64> =
        rows.lines().skip(1).step_by(2).map(|row| brief_count(row, "faults")).collect();
    assert!(rows.starts_with("timestamp,") && counts.len() > 1, "{rows}");
    assert_faults(counts.iter().sum(), 4000);

    let table = scratch.sh("ocount -i 70:2 -e faults sleep 1000").stdout;
    assert_eq!(table.matches("\nCurrent time (seconds since epoch): ").count(), 2);
    let target = scratch.background("exec cat");
    let rows = scratch.sh(&format!("ocount -i 1000:1 -be faults -p {}", target.pid())).stdout;
    assert!(
        rows.lines().nth(1).unwrap().strip_prefix("t:").unwrap().parse::<u64>().is_ok(),
        "{rows}"
    );
    let json =
        scratch.sh(&format!("ocount --duration=0.1 --format=json -p {}", target.pid())).stdout;
    assert!(serde_json::from_str::<Value>(&json).unwrap()["elapsed_seconds"].as_f64() >= Some(0.1));
}

#[test]
fn a_closed_pipe_is_a_quiet_end_however_long_the_report() {
    let scratch = Scratch::default();
    let source = r#"
        #include <pthread.h>
        #include <stdio.h>
        #include <unistd.h>
        static void *idle(void *unused) { pause(); return 0; }
        int main() {
            pthread_t thread;
            for (int i = 0; i < 300; i++) pthread_create(&thread, 0, idle, 0);
            fputs("ready\n", stderr);
            getchar();
        }
    "#;
    scratch.cc("crowd", source, "-pthread");
    let mut target = scratch.background("exec ./crowd");
    target.expect("ready");
    for format in ["--format=csv", "--format=json", "-b"] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut counter = scratch.command("ocount");
        counter.args([format, "-tefaults", "--duration=0.01", &format!("-p{}", target.pid())]);
        let ended = Process::spawn(counter.stdout(closed)).output();
        assert!(ended.status.success(), "{format}: {}", ended.stderr.escape_ascii());
    }
}

#[test]
fn bad_usage_gets_a_message_and_status_1() {
    let scratch = Scratch::default();
    let cases = [
        ("", "nothing to count"),
        ("-s true", "more than one"),
        ("-c true", "--separate-cpu"),
        ("-t -s", "--separate-thread"),
        ("-p 4194305", "no running process"),
        ("-r 1,x", "not a list"),
        ("--c 3-1", "not a list of CPUs"),
        ("-C 9999", "not online"),
        ("-i 0 true", "milliseconds"),
        ("--repeat=0 true", "--repeat"),
        ("--repeat=2 -s", "COMMAND"),
        ("--format=xml true", "json"),
        ("-f no/such/folder true", "cannot write"),
        ("./missing", "cannot run"),
        ("-e falts true", "faults"),
    ];
    for (arguments, word) in cases {
        assert_eq!(scratch.fails(&format!("ocount {arguments}"), 1, &[word]).stdout, "");
    }
    scratch.sh("ocount -h; ocount -u; ocount -v");
}
