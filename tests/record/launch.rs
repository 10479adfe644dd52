//! How the command starts and ends, and what a bad command line does.

use operf_test_support::scratch_for_profiling;

use crate::scratch_with_shares;

const STATE: &str = "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd; ulimit -n";

#[test]
fn the_command_starts_as_it_would_have_alone() {
    let scratch = scratch_for_profiling!();
    for setting in [":", "trap '' PIPE INT HUP; ulimit -Sn 300; exec 7</dev/null", "exec <&-"] {
        let state = |operf| scratch.sh(&format!("{setting}; {operf} sh -c \"{STATE}\"")).stdout;
        assert_eq!(state("operf"), state(""), "{setting}");
    }
}

#[test]
fn the_command_gets_its_folder_and_environment() {
    let scratch = scratch_for_profiling!();
    assert_eq!(
        scratch.sh("operf --cwd=/ --env=A=b=c sh -c 'echo $PWD $A $LC_ALL'").stdout,
        "/ b=c C\n"
    );
    assert_eq!(scratch.sh("operf --clear-env --env A=1 env").stdout, "A=1\n");
    assert!(scratch.path("oprofile_data/samples/current").exists());
}

#[test]
fn flags_end_at_the_command() {
    let scratch = scratch_for_profiling!();
    for flags in
        ["", "--verbose", "-V debug,record", "-tV", "--verb all", "--e CPU_CLOCK --c --a", "--"]
    {
        assert_eq!(
            scratch.sh(&format!("operf {flags} echo -V --pid")).stdout,
            "-V --pid\n",
            "{flags}"
        );
    }
    assert!(
        scratch.sh("operf -V -e CPU_CLOCK true").stderr.contains("CPU_CLOCK: software config=0x0")
    );
}

#[test]
fn help_and_version_need_no_permission() {
    let scratch = operf_test_support::Scratch::default();
    assert!(scratch.sh("operf -v").stdout.starts_with("operf: oprofile 1."));
    for flag in ["-h", "--help", "-u", "--usage"] {
        assert!(scratch.sh(&format!("operf {flag}")).stdout.contains("--separate-thread"));
    }
}

#[test]
fn a_command_that_fails_or_is_killed_keeps_its_profile() {
    let scratch = scratch_with_shares!();
    for (ending, line) in [
        ("exit 7", "profiled app exited with the following status: 7\n"),
        ("kill -9 $$", "profiled app killed by signal 9\n"),
    ] {
        assert!(scratch.sh(&format!("operf sh -c './shares; {ending}'")).stderr.contains(line));
        crate::assert_known_shares(&scratch, "");
    }
}

#[test]
fn a_start_that_fails_says_why_and_leaves_earlier_profiles_alone() {
    let scratch = scratch_for_profiling!();
    scratch.sh("operf true; operf true; printf '#!/no/such/shell\n' > script; chmod +x script");
    let contents = || {
        scratch
            .sh("find oprofile_data | sort; find oprofile_data -type f | sort | xargs cksum")
            .stdout
    };
    let before = contents();
    let cases: [(&str, &[&str]); 17] = [
        ("", &["nothing to profile"]),
        ("--pid 1 true", &["a command and --pid"]),
        ("-s --cgroup /", &["--cgroup and --system-wide"]),
        ("no-such-command", &["cannot run no-such-command"]),
        ("./script", &["./script", "interpreter"]),
        ("./burn.h", &["Permission denied"]),
        ("--cwd /no/such/folder true", &["cannot enter /no/such/folder"]),
        ("--pid 4194305", &["no running process 4194305"]),
        ("--pid 1 --clear-env", &["are for a command"]),
        ("--cgroup /no/such/group", &["cgroup"]),
        ("-e page-falts true", &["page-falts", "page-faults"]),
        ("-e CPU_CLOCK:many true", &["CPU_CLOCK", "many"]),
        ("-e CPU_CLOCK:100000:5 true", &["unit mask"]),
        ("--frequency 999999999 true", &["perf_event_max_sample_rate"]),
        ("--stack-size 1M true", &["65536"]),
        ("-d /no/such/folder true", &["/no/such/folder"]),
        ("--vmlinux /bin/sh true", &["/bin/sh"]),
    ];
    for (words, expected) in cases {
        let failed = scratch.fails(&format!("operf {words}"), 1, expected);
        assert_eq!(failed.stderr.matches("error:").count(), 1, "{words}: {}", failed.stderr);
        assert_eq!(contents(), before, "{words}");
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_refused_before_the_command_runs() {
    let scratch = scratch_for_profiling!();
    scratch.write("session/samples", "a file is in the way");
    scratch.fails("operf -d session touch ran", 4, &["cannot write session/samples", "hint:"]);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn a_run_without_samples_says_so() {
    let scratch = scratch_for_profiling!();
    assert!(
        scratch
            .sh("operf --report -e page-faults:1000000 true")
            .stderr
            .contains("no sample was taken")
    );
    scratch.fails("opreport", 1, &["No sample found"]);
}
