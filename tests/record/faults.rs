//! A full disk, a rival, a stall, a storm and a damaged session.

use std::fs;

use operf_test_support::{Folded, Process, scratch_for_profiling};

use crate::{assert_known_shares, scratch_with_shares};

const RUN_FILE: &str = "oprofile_data/samples/current/run-1.profile";

#[test]
fn a_second_recorder_is_refused_before_its_command_runs() {
    let scratch = scratch_with_shares!();
    let mut first = scratch.background("exec operf ./shares wait");
    first.expect("ready");
    scratch.fails("operf touch ran", 1, &["another recording is in progress"]);
    assert!(!scratch.path("ran").exists());
    first.nudge();
    first.nudge();
    first.finish();
    assert_known_shares(&scratch, "");
}

#[test]
#[ignore = "needs root, to mount a small file system"]
fn a_full_disk_costs_neither_the_command_nor_what_was_written() {
    let scratch = scratch_with_shares!();
    let command =
        "./shares; until opreport -d disk -l 2>/dev/null | grep -q \" ten$\"; do sleep 0.1; done
        cat /dev/zero > disk/filler || :
        for i in $(seq 40); do cp shares copy$i; timeout 0.05 ./copy$i || :; done; touch ended";
    scratch.write("command", command.replace("-d disk", "--session-dir=disk"));
    let script = "mkdir disk; mount -t tmpfs -o size=256k none disk; operf -d disk ./shares
        operf -g --separate-time=1 -d disk sh command || echo status $?
        opreport --session-dir=disk --format=folded > current
        opreport --session-dir=disk --format=folded session:previous > previous 2> previous.err
        operf -d disk touch ran || echo again $?";
    scratch.write("script", script);
    let run = scratch.sh("unshare -m sh -e script");
    assert_eq!(run.stdout, "status 4\nagain 4\n");
    assert!(run.stderr.contains("no space") && run.stderr.contains("cut short"), "{}", run.stderr);
    assert!(scratch.path("ended").exists() && !scratch.path("ran").exists());
    let read = |name| fs::read_to_string(scratch.path(name)).unwrap();
    assert!(
        read("current").contains(";sixty ")
            && read("previous").contains(";sixty ")
            && read("previous.err").is_empty()
    );
}

#[test]
fn what_a_stalled_recorder_loses_is_counted() {
    let scratch = scratch_for_profiling!();
    let source = "#include <signal.h>\n#include <sys/mman.h>\n#include <unistd.h>
        int main(void) {
            volatile char *page = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            kill(getppid(), SIGSTOP);
            for (int i = 0; i < 150000; i++) *page = 1, madvise((void *)page, 4096, MADV_DONTNEED);
            kill(getppid(), SIGCONT);
        }";
    scratch.cc("flood", source, "");
    assert!(
        scratch
            .sh("operf -e page-faults:1 ./flood")
            .stderr
            .contains("WARNING: Lost samples detected!")
    );
    assert!(scratch.sh("opreport").stderr.contains("WARNING: Lost samples detected!"));
    let log = fs::read_to_string(scratch.path("oprofile_data/samples/operf.log")).unwrap();
    let lost: u64 = log
        .lines()
        .find(|line| line.contains("lost"))
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    let kept = scratch.folded("").count("");
    assert!(lost > 0 && (150_000..150_300).contains(&(kept + lost)), "{kept} + {lost}");
}

#[test]
fn thousands_of_short_children_are_named_and_what_escaped_is_reported() {
    let scratch = scratch_for_profiling!();
    let source = "#include <sys/wait.h>\n#include <unistd.h>\n#include \"burn.h\"
        KEEP void brief(void) { while (thread_cpu_ns() < 600000) for (volatile int i = 0; i < 10000; i++) {} }
        int main(void) { for (int i = 0; i < 5000; i++) { if (!fork()) brief(), _exit(0); wait(0); } }";
    scratch.cc("storm", source, "");
    scratch.sh("operf -e CPU_CLOCK:100000:0:0:1 ./storm");
    scratch
        .folded("")
        .assert_share("^storm;", 100..=100)
        .assert_share(";brief$", 40..=100)
        .assert_share("unknown", 0..=0);
    let printed = scratch.sh("operf -e CPU_CLOCK:20000000 ./storm").stderr;
    assert!(
        printed.contains("shorter than its period") && printed.contains("--cgroup"),
        "{printed}"
    );
}

#[test]
fn a_damaged_session_is_never_silently_different() {
    let scratch = scratch_with_shares!();
    scratch.sh("operf ./shares");
    let sound = fs::read(scratch.path(RUN_FILE)).unwrap();
    for at in (0..sound.len()).step_by(sound.len() / 12) {
        let mut flipped = sound.clone();
        flipped[at] ^= 0x10;
        for damaged in [&flipped[..], &sound[..at]] {
            scratch.write(RUN_FILE, damaged);
            let report = scratch.try_sh("opreport -l");
            assert!(
                matches!(report.status, Some(0 | 1)) && report.stderr.contains("run-1.profile"),
                "{at}: {report:?}"
            );
        }
    }
}

#[test]
fn a_reader_that_goes_away_ends_things_quietly() {
    let scratch = scratch_with_shares!();
    for tool in ["operf --report ./shares", "opreport -d", "opreport --format=folded", "ophelp"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            Process::spawn(scratch.command("sh").args(["-c", tool]).stdout(writer)).output();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !printed.contains("pipe"), "{tool}: {printed}");
    }
}

#[test]
fn control_characters_in_names_never_reach_the_terminal() {
    let scratch = scratch_with_shares!();
    scratch.sh(
        "objcopy --redefine-sym \"sixty=$(printf 'a\\033[2Jb')\" shares \"$(printf 'x\\033]0;y')\"",
    );
    for tool in [
        "operf --report ./x*",
        "opreport -f",
        "opreport -lg",
        "opreport --format=folded",
        "opreport --tree",
    ] {
        let printed = scratch.sh(&format!("{tool} 2>&1")).stdout;
        assert!(printed.contains(r"\u{1b}") && !printed.contains('\x1b'), "{tool}: {printed:?}");
    }
}

#[test]
fn a_command_that_removes_the_session_folder_still_gets_its_profile() {
    let scratch = scratch_with_shares!();
    scratch.sh("operf sh -c './shares; rm -r oprofile_data'");
    assert_known_shares(&scratch, "");
}

#[test]
#[ignore = "needs root, to mount a small file system"]
fn a_full_disk_is_reported_at_once_and_saving_resumes_with_what_was_held_back() {
    let scratch = scratch_with_shares!();
    let command = "cat /dev/zero > disk/filler 2> /dev/null
        for i in $(seq 100); do grep -q 'no space' said && break; cp shares copy$i; ./copy$i; done
        grep -q 'no space' said || exit 1
        cp shares meanwhile; ./meanwhile; rm disk/filler
        for i in $(seq 300); do grep -q 'room again' said && break; sleep 0.1; done";
    scratch.write("command", command);
    let script = "mkdir disk; mount -t tmpfs -o size=1m none disk
        operf -g --separate-time=1 -d disk sh command 2> said
        opreport --session-dir=disk --format=folded; grep kept disk/samples/operf.log > kept";
    scratch.write("script", script);
    let run = scratch.sh("unshare -m sh -e script");
    let read = |name| fs::read_to_string(scratch.path(name)).unwrap();
    assert!(
        read("said").contains("room again") && !read("said").contains("status"),
        "{}",
        read("said")
    );
    assert!(!run.stderr.contains("run-1"), "{}", run.stderr);
    let stacks = Folded::parse(&run.stdout);
    stacks.only("^meanwhile;").assert_share(";sixty(;|$)", 45..=70);
    assert!(read("kept").ends_with(&format!(" {}\n", stacks.count(""))), "{}", read("kept"));
}

#[test]
fn one_unreadable_file_hides_no_other() {
    let scratch = scratch_with_shares!();
    scratch.sh(
        "operf ./shares; cd oprofile_data/samples/current; mkfifo run-2.profile timings.profile",
    );
    let report = scratch.sh("opreport --format=html -o page.html");
    let named = |file| report.stderr.contains(file);
    assert!(named("run-2.profile") && named("timings.profile"), "{}", report.stderr);
    assert_known_shares(&scratch, "");
}

#[test]
fn a_run_of_many_segments_reads_whole_as_a_session_and_by_its_first_file() {
    let scratch = scratch_for_profiling!();
    let source = r#"#include <stdlib.h>
        #include "burn.h"
        KEEP void leaf(void) { for (volatile int spin = 0; spin < 50000; spin++) {} }
        KEEP void wander(int depth) {
            if (depth == 0) leaf();
            else if (rand() & 1) { wander(depth - 1); __asm__ volatile("nop"); }
            else { wander(depth - 1); NO_TAIL_CALL(); }
        }
        int main(void) { while (thread_cpu_ns() < 1500000000) wander(60); }"#;
    scratch.cc("wander", source, "");
    scratch.sh("operf -g --memory-limit=1 ./wander");
    assert!(scratch.path("oprofile_data/samples/current/run-1.2.profile").exists());
    let kept = scratch.sh("grep kept oprofile_data/samples/operf.log").stdout;
    for source in ["", &format!("file:{RUN_FILE}"), "'file:oprofile_data/samples/current/*'"] {
        assert!(kept.ends_with(&format!(" {}\n", scratch.folded(source).count(""))), "{source}");
    }
    scratch.sh("rm oprofile_data/samples/current/run-1.2.profile");
    let said = scratch.sh("opreport").stderr;
    let names_the_gap = said.contains("is missing: ") && said.contains("run-1.2.profile");
    assert!(names_the_gap || said.contains("ends early"), "{said}");
}
