//! The layouts for a terminal, and when they are chosen.

use operf_profile::{Rate, Unit};
use operf_test_support::Scratch;

use crate::support::{expect, profile, save, session};

/// A session whose samples each stand for a millisecond.
fn timed(lines: &str, unit: Unit) -> Scratch {
    let scratch = Scratch::default();
    let mut profile = profile(lines);
    for metric in profile.metrics.rows_mut() {
        (metric.unit, metric.rate) = (unit, Rate::Period(1_000_000));
    }
    profile.observations.iter_mut().for_each(|it| it.tally.weight = it.tally.count * 1_000_000);
    save(&scratch, "current", 1, &profile);
    scratch
}

const SHOP: &str = "
    app;main;load;hash 6000
    app;main;load;libc!read;k!copy 2999
    app;main;jit1!? 1000
    app;main;check;hash 1";

/// `llvm::detail::Model<llvm::Function, llvm::GVNPass>::run(llvm::Function&)`
const LONG_NAME: &str = "_ZN4llvm6detail5ModelINS_8FunctionENS_7GVNPassEE3runERS2_";

#[test]
fn figures_have_units_and_images_have_plain_names() {
    let scratch = timed(SHOP, Unit::CpuNanoseconds);
    expect(
        &scratch,
        "opreport --format=pretty",
        "|CLOCK: 10.0 s of CPU time, in 10,000 samples
         |   self       %  image   function
         | 6.00 s   60.0%  app     hash
         | 3.00 s   30.0%  kernel  copy
         | 1.00 s   10.0%  jit     [unnamed in jit]",
    );
    expect(
        &scratch,
        "opreport --format=pretty -n --callers=hash",
        "| 6.00 s   60.0%   6.00 s   60.0%  app    hash
         | 6.00 s   60.0%   6.00 s   60.0%  app    ← load
         |1.00 ms   <0.1%  1.00 ms   <0.1%  app    ← check",
    );
}

#[test]
fn a_heading_says_if_the_kernel_was_left_out() {
    for (unit, is_said) in [(Unit::CpuNanoseconds, true), (Unit::WallNanoseconds, false)] {
        let mut profile = profile("app;main 100");
        for metric in profile.metrics.rows_mut() {
            metric.unit = unit;
            metric.kernel = false;
        }
        let scratch = Scratch::default();
        save(&scratch, "current", 1, &profile);
        save(&scratch, "previous", 1, &profile);
        for view in ["--functions", "--compare { session:previous } { session:current }"] {
            let report = scratch.sh(&format!("opreport --format=pretty {view}")).stdout;
            assert_eq!(report.contains(" (user mode only)\n"), is_said, "{report}");
        }
    }
}

#[test]
fn fractions_are_shown_as_the_file_has_them() {
    let scratch = Scratch::default();
    scratch.write("a", "a 12345.6\nb 1.25\nc 0.5\nd 0.000001\n");
    expect(
        &scratch,
        "opreport --format=pretty file:a",
        "|figures: 12,347 in all
         |   self       %  function
         | 12,346  >99.9%  a
         |   1.25   <0.1%  b
         |    0.5   <0.1%  c
         |<0.0001   <0.1%  d",
    );
}

#[test]
fn a_tree_has_guides() {
    expect(
        &timed(SHOP, Unit::CpuNanoseconds),
        "opreport --format=pretty -n --tree=main | cut -c 43-",
        "|main
         |├ load
         |│ ├ hash
         |│ └ read
         |│   └ [kernel]
         |│     └ copy
         |├ [unnamed in jit]
         |└ check
         |  └ hash",
    );
}

#[test]
fn every_row_fits_and_keeps_its_class_however_deep() {
    let deep: String = (0..80).map(|level| format!(";f{level}")).collect();
    let lines = format!(
        "app{deep};a-library-with-a-long-name.so.1!{LONG_NAME} 500 thread={}",
        "x".repeat(200)
    );
    let scratch = session(&lines);
    save(&scratch, "previous", 1, &profile(&lines));
    let compared = "--compare -l { session:previous } { session:current }";
    for view in
        ["-l", "--functions -f", "--tree", "--callers=run", "--lines", "--by=thread", compared]
    {
        for width in [70, 80, 100, 140] {
            let report =
                scratch.sh(&format!("COLUMNS={width} opreport --format=pretty {view}")).stdout;
            assert!(report.lines().all(|row| row.chars().count() <= width), "{report}");
            let keeps_class =
                report.lines().any(|row| row.contains("Model") && row.contains("::run"));
            assert!(keeps_class || view == "--by=thread", "{report}");
        }
    }
}

#[test]
fn waits_are_listed_by_the_call_that_waited() {
    let lines = "
        app;main;write_log;libc.so.6!usleep;libc.so.6!clock_nanosleep;k!schedule;[blocked] 1700
        app;main;take;libc.so.6!lock;libc.so.6!futex_wait;k!schedule;[blocked] 1200
        app;main;hash 800
        app;main;hash;k!tick;[waiting-for-cpu] 200
        app;[blocked] 100";
    expect(
        &timed(lines, Unit::WallNanoseconds),
        "opreport --format=pretty",
        "|CLOCK: 4.00 s of elapsed time, added up over threads
         |   self       %  image  function
         | 1.70 s   42.5%  app    write_log → usleep [blocked]
         | 1.20 s   30.0%  app    take → lock [blocked]
         | 800 ms   20.0%  app    hash
         | 200 ms    5.0%  app    hash [waiting for cpu]
         | 100 ms    2.5%         [blocked]",
    );
}

#[test]
#[ignore = "needs script, from util-linux"]
fn a_terminal_gets_pretty_views_but_oprofiles_own_as_they_were() {
    let scratch = session(SHOP);
    let on_terminal = |command: &str| {
        let script =
            format!("unset NO_COLOR COLUMNS; TERM=xterm script -qec '{command}' /dev/null");
        scratch.sh(&script).stdout.replace('\r', "")
    };
    let piped = |command: &str| scratch.sh(command).stdout;
    assert!(on_terminal("opreport --tree").contains("\x1b[31m100.0%"));
    assert_eq!(
        on_terminal("stty rows 24 cols 64; NO_COLOR=1 opreport --tree"),
        piped("COLUMNS=64 opreport --tree --format=pretty")
    );
    for command in ["opreport", "opreport -l", "opreport -c", "opreport --tree --format=text"] {
        assert_eq!(on_terminal(command), piped(command));
    }
    assert_eq!(on_terminal("opreport --tree -o out; cat out"), piped("opreport --tree"));
    scratch.fails("opreport -c --format=pretty", 1, &["--format=pretty and --callgraph conflict"]);
}

#[test]
fn a_long_command_keeps_the_file_that_it_works_on() {
    let scratch = Scratch::default();
    let mut profile = profile("cc1;main 1");
    let flags = "-I/usr/include/shop -Wall ".repeat(20);
    let values = "-imultiarch x86_64-linux-gnu -dumpbase match.c -dumpbase-ext .c";
    let command =
        format!("/usr/lib/gcc/cc1 {flags}/src/shop/match.c {values} {flags}-o /tmp/cc1.s");
    profile.label_sets.rows_mut()[0].command = Some(command.into());
    save(&scratch, "current", 1, &profile);
    let report = scratch.sh("COLUMNS=80 opreport --format=pretty --by=process").stdout;
    assert!(report.ends_with(" 7  cc1 … match.c … cc1.s\n"), "{report}");
}
