//! The summary and the list of symbols, and how samples are chosen for them.

use operf_profile::{Losses, Outcome, RunState};
use operf_test_support::Scratch;

use crate::support::{expect, profile, rows, save, session};

const TWO_PROGRAMS: &str = "
    app;main;hash 50
    app;main;libc.so!memcpy 20
    app;main;libc.so!write;k!sys_write 10
    app;libz.so!? 5
    helper;libc.so!memcpy 10
    helper;main 5";

#[test]
fn the_summary_nests_images_under_applications() {
    expect(
        &session(TWO_PROGRAMS),
        "opreport -t 20",
        "|CPU: Test, speed 2400.5 MHz (estimated)
         |Counted CLOCK events (Time) with a unit mask of 0x00 (No unit mask) count 1000
         |       CLOCK:1000|
         |  samples|      %|
         |------------------
         |       85 85.0000 app
         |\t       CLOCK:1000|
         |\t  samples|      %|
         |\t------------------
         |\t       50 58.8235 app
         |\t       20 23.5294 libc.so
         |\t       10 11.7647 no-vmlinux
         |\t        5  5.8824 libz.so",
    );
}

#[test]
fn symbols_come_from_the_session_alone() {
    let scratch = session(TWO_PROGRAMS);
    expect(
        &scratch,
        "opreport -l 2>&1 | tail -n +3",
        "|samples  %        image name               app name                 symbol name
         |50       50.0000  app                      app                      hash
         |20       20.0000  libc.so                  app                      memcpy
         |10       10.0000  libc.so                  helper                   memcpy
         |10       10.0000  no-vmlinux               app                      sys_write
         |5         5.0000  helper                   helper                   main
         |5         5.0000  libz.so                  app                      /absent/libz.so",
    );
    assert_eq!(rows(&scratch, "opreport -ln -m lib -t 25"), ["50 hash", "30 memcpy"]);
    assert_eq!(rows(&scratch, "opreport -lnx -s symbol -r"), ["5 main", "50 hash"]);
}

#[test]
fn specifications_choose_applications_and_images() {
    let scratch = session(TWO_PROGRAMS);
    let chosen = |words: &str| rows(&scratch, &format!("opreport -ln {words}"));
    assert_eq!(chosen("'image:*/helper'"), ["10 memcpy", "5 main"]);
    assert_eq!(chosen("image:/absent/app 'lib-image:*libc*'"), ["20 memcpy"]);
    assert_eq!(
        chosen("'*libz*' '*/helper' 'image-exclude:*c.so'"),
        ["5 main", "5 /absent/libz.so"]
    );
    for kernel in ["/no-vmlinux", "no-vmlinux", "/proc/kallsyms", "lib-image:kallsyms"] {
        assert_eq!(chosen(kernel), ["10 sys_write"]);
    }
    scratch.fails("opreport tgid:7", 1, &["error: no sample files found", "--separate-thread"]);
}

#[test]
fn namesakes_are_rows_apart_unless_a_runtime_compiled_them() {
    let scratch = session("app;step#1 4 \n app;step#2 3 \n app;jit1!run#1 5 \n app;jit2!run#2 1");
    assert_eq!(rows(&scratch, "opreport -ln"), ["6 run", "4 step", "3 step"]);
    expect(&scratch, "opreport --format=folded", "|app;run 6\n|app;step 7");
}

#[test]
fn two_builds_of_one_path_stay_apart_and_one_build_adds_up() {
    let scratch = Scratch::default();
    for (run, build, mtime) in [(1, 1, 10), (2, 1, 20), (3, 2, 20)] {
        let mut profile = profile("app;work 2");
        let identity = &mut profile.images.rows_mut()[0].identity;
        (identity.build_id, identity.mtime) = (vec![build], Some(mtime));
        save(&scratch, "current", run, &profile);
    }
    assert_eq!(rows(&scratch, "opreport -ln"), ["4 work", "2 work"]);
}

#[test]
fn columns_have_one_axis() {
    let scratch = session(
        "app;a 6 tid=7 cpu=0
         app;b 2 tid=8 cpu=0
         app;a 2 tid=8 cpu=1",
    );
    scratch.fails("opreport", 1, &["error:", "tid", "cpu", "--merge"]);
    expect(
        &scratch,
        "opreport -l -m cpu | tail -n +3",
        "|Processes with a thread ID of 7
         |Processes with a thread ID of 8
         |samples  %        samples  %        symbol name
         |6        100.000  2        50.0000  a
         |0              0  2        50.0000  b",
    );
    assert_eq!(rows(&scratch, "opreport -ln --merge=tgid cpu:0"), ["6 a", "2 b"]);
    assert_eq!(rows(&scratch, "opreport -ln -m all tid:all"), ["8 a", "2 b"]);
}

#[test]
fn merged_masks_are_ored() {
    let scratch = session("app;a 1 mask=1 event=s:w.x \n app;a 2 mask=4 event=s:w.x \n app;a 9");
    let report = scratch.sh("opreport -l -m unitmask event:s:w.x").stdout;
    assert!(
        report.contains("mask of 0x05") && report.ends_with("3        100.000  a\n"),
        "{report}"
    );
    assert_eq!(rows(&scratch, "opreport -ln unit-mask:4 count:1000"), ["2 a"]);
}

#[test]
fn at_a_frequency_shares_come_from_weights() {
    let scratch = session("app;light 8 weight=100 \n app;heavy 2 weight=900");
    expect(
        &scratch,
        "opreport -l count:100 | tail -n +2",
        "|Counted CLOCK events (Time) with a unit mask of 0x00 (No unit mask) count 100
         |samples  %        symbol name
         |2        90.0000  heavy
         |8        10.0000  light",
    );
    expect(&scratch, "opreport --format=folded", "|app;heavy 9\n|app;light 1");
}

#[test]
fn a_differential_profile_shows_what_came_and_went() {
    let scratch = session("app;stays 30 \n app;new 10");
    save(&scratch, "previous", 1, &profile("app;stays 20 \n app;old 20"));
    expect(
        &scratch,
        "opreport -ln { session:previous } { }",
        "|30       75.0000  +50.0000  stays
         |20       ---      ---       old
         |10       25.0000  +++       new",
    );
    assert_eq!(rows(&scratch, "opreport -ln session:current,previous -t 50"), ["50 stays"]);
}

#[test]
fn what_a_run_lost_is_said_on_standard_error() {
    let scratch = Scratch::default();
    let mut profile = profile("app;a 100");
    let losses = Losses { samples: 1, throttled: vec!["CLOCK".into()], ..Losses::default() };
    let notes = vec![operf_profile::Note::text("only user space was sampled")];
    profile.runs[0].outcome = Outcome {
        state: RunState::Finished,
        samples: 100,
        losses,
        notes,
        duration_ns: 1,
        ending: None,
    };
    save(&scratch, "current", 1, &profile);
    let finished = scratch.sh("opreport -ln");
    assert_eq!(finished.stdout, "100      100.000  a\n");
    for words in ["WARNING: Lost samples detected!", "throttled CLOCK", "only user space"] {
        assert_eq!(finished.stderr.matches(words).count(), 1, "{}", finished.stderr);
    }
    assert!(!finished.stderr.contains("error:"));
}

#[test]
fn mistakes_get_one_message_and_leave_the_output_file_alone() {
    let scratch = session("app;a 1 cpu=0 \n app;a 1 cpu=1 event=B");
    scratch.write("kept", "kept");
    for (flags, words) in [
        ("--session-dir=nowhere", &["error:", "No sample found"][..]),
        ("session:none", &["No sample found"]),
        ("", &["event", "cpu"]),
        ("-cd", &["--callgraph", "--details"]),
        ("-g", &["--debug-info", "--symbols"]),
        ("-l%", &["--global-percent"]),
        ("-x -m lib", &["--merge", "--exclude-dependent"]),
        ("-X -a", &["--xml", "--accumulated"]),
        ("--tree --functions", &["--tree", "--functions"]),
        ("-t 101", &["--threshold"]),
        ("-l { cpu:0", &["invalid profile specification"]),
        ("-c { cpu:0 } { cpu:1 }", &["--callgraph"]),
        ("--format=folded", &["event:B", "event:CLOCK"]),
    ] {
        scratch.fails(&format!("opreport -o kept {flags}"), 1, words);
    }
    assert_eq!(scratch.sh("cat kept").stdout, "kept");
    scratch.fails("opreport cpu:0 -o /dev/full", 1, &["cannot write /dev/full"]);
}

#[test]
fn oprofiles_abbreviations_survive_the_new_flags() {
    let scratch = session(TWO_PROGRAMS);
    let full = scratch.sh("opreport --callgraph --threshold=3 --include-symbols=hash --no-header");
    for flags in ["--call --t=3 --in=hash --no", "--c --th 3 --inc hash --n", "-cnt3 -ihash"] {
        assert_eq!(scratch.sh(&format!("opreport {flags}")).stdout, full.stdout);
    }
}

#[test]
fn the_recorders_report_is_the_top_of_the_list_of_symbols() {
    let mut out = Vec::new();
    let left_out = operf_report::write_top_symbols(&mut out, profile(TWO_PROGRAMS), 2).unwrap();
    let expected = session(TWO_PROGRAMS).sh("opreport -l | head -n 5").stdout;
    assert_eq!((String::from_utf8(out).unwrap(), left_out), (expected, 4));
}

#[test]
fn an_event_is_chosen_by_any_spelling_that_records_it() {
    let scratch = session("a;f 1 event=CPU_CLOCK \n a;g 2 event=cycles \n a;h 3 event=CYCLES");
    for (name, row) in
        [("TIMER", "1 f"), ("cpu_clock", "1 f"), ("cycles", "2 g"), ("CYCLES", "3 h")]
    {
        assert_eq!(rows(&scratch, &format!("opreport -ln event:{name}")), [row]);
    }
}

#[test]
fn included_symbols_get_a_warning_only_if_the_report_is_empty() {
    let scratch = session("app;main;new 5");
    save(&scratch, "previous", 1, &profile("app;main;old 5"));
    let warns = |words| scratch.sh(&format!("opreport {words}")).stderr.contains("no sample is in");
    assert!(!warns("-c -i main") && !warns("-l -i new { session:previous } { }"));
    assert!(warns("-l -i main") && warns("-c -i absent"));
}

#[test]
fn names_and_folders_that_match_nothing_get_a_warning() {
    let scratch = session("app;main;f(int,int) 5\napp;main;g 3");
    save(&scratch, "previous", 1, &profile("app;main;old 5"));
    let warnings = |words| scratch.sh(&format!("opreport -l {words}")).stderr;
    for words in ["-e 'f(int,int)'", "-e g,main -p .", "-e old { session:previous } { }"] {
        assert_eq!(warnings(words), "", "{words}");
    }
    for words in ["-e g,gg", "-i g -i gg", "-e gg { session:previous } { }"] {
        let text = warnings(words);
        assert!(text.contains("no symbol 'gg'") && text.matches("warning").count() == 1, "{text}");
    }
    assert_eq!(
        warnings("-p .,absent { session:previous } { }"),
        "opreport: warning: absent in --image-path does not exist\n"
    );
}

#[test]
fn a_word_that_names_no_binary_gets_the_hint_for_what_it_does_name() {
    let scratch = session("app;main;g 3");
    scratch.fails("opreport --tree g", 1, &["--tree=g"]);
    scratch.fails("opreport -l ap", 1, &["a whole path", "/app"]);
    scratch.fails("opreport oprofile_data", 1, &["--session-dir=oprofile_data"]);
    scratch.fails("opreport tid:1", 1, &["--separate-thread"]);
    assert!(!scratch.fails("opreport absent", 1, &["globs"]).stderr.contains("--separate"));
}
