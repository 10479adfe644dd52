//! Makes pages of known content, and has the tests in `viewer/test` use them in browsers.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use operf_profile::{
    Aliases, Label, LabelValue, Marker, Metric, Observation, Profile, ProfileBuilder, SlowCall,
    Tally, Tid, TimedRun, Times, Timestamp, Timing, Unit,
};
use operf_test_support::{Process, Scratch};

use crate::pictures::{compared_sessions, markup_session};
use crate::support::{profile, save, session};
use crate::viewer_sources;

const TREE: &str = "
    app;main;left;leaf 30 tid=7 cpu=0 time=0
    app;main;right;leaf 10 tid=8 cpu=1 time=100
    app;main;spiral;turn;spiral;turn;spiral 20 tid=7 cpu=0 time=200
    app;main;libc!read;k!sys_read 15 tid=7 cpu=1 time=200
    vm;jit1!churn 25 tgid=9 tid=9 cpu=1 time=300
    app;main;left 4 event=FAULTS tid=7 cpu=0 time=0";

const PROGRAM: &str = r#"#include "burn.h"
__attribute__((noinline)) void spin(void) {
    BURN(300); /* <b>the hot line</b> */
}
int main(void) {
    spin(); /* the call */
    return 0;
}
"#;

fn session_of(profile: &Profile) -> Scratch {
    let scratch = Scratch::default();
    save(&scratch, "current", 1, profile);
    scratch
}

fn tree() -> Scratch {
    let mut profile = profile(TREE);
    let run = &mut profile.runs[0];
    (run.target, run.machine.host) = ("./app --fast".into(), "builder".into());
    (run.time_slice_ms, run.outcome.samples, run.outcome.losses.samples) = (Some(100), 104, 6);
    session_of(&profile)
}

/// Its samples end after 0.4 of its 2 seconds.
fn idle() -> Scratch {
    let mut profile = profile(TREE);
    let run = &mut profile.runs[0];
    (run.time_slice_ms, run.outcome.duration_ns) = (Some(100), 2_000_000_000);
    session_of(&profile)
}

/// The work of each slice of time is twice that of two slices earlier.
fn growing() -> Scratch {
    let slices = [(0, 10), (100, 20), (200, 20), (300, 40)];
    let mut profile = profile(&slices.map(|(at, n)| format!("app;work {n} time={at}\n")).concat());
    profile.runs[0].time_slice_ms = Some(100);
    session_of(&profile)
}

fn versions() -> Scratch {
    let scratch = session("app-1.1;work 200\nsh;parse 50");
    save(&scratch, "previous", 1, &profile("app-1.0;work 100\nsh;parse 50"));
    scratch
}

fn labelled() -> Scratch {
    let mut profile = profile("app;one 1 cpu=0\napp;both 2 cpu=1\napp;other 3 cpu=2\napp;none 4");
    let tenants: [&[&str]; 3] = [&["north"], &["north", "south"], &["south"]];
    for (labels, tenants) in profile.label_sets.rows_mut().iter_mut().zip(tenants) {
        let label = |&it: &&str| Label { key: "tenant".into(), value: LabelValue::Text(it.into()) };
        (labels.cpu, labels.others) = (None, tenants.iter().map(label).collect());
    }
    session_of(&profile)
}

/// 200 leaves, and a chain of 100 calls that ends in a sliver.
fn large() -> Scratch {
    let leaves: String = (0..200).map(|at| format!("app;main;leaf{at} {}\n", 100 + at)).collect();
    let chain: String = (0..100).map(|at| format!(";level{at}")).collect();
    session(&format!("{leaves}app;main{chain} 90\napp;main{chain};needle;inner 1"))
}

/// Half of it is in one function, and half in 5,000 others.
fn long_tail() -> Scratch {
    let tail: String = (0..5000).map(|at| format!("app;main;rare{at} 1\n")).collect();
    session(&format!("{tail}app;main;hot 5000"))
}

/// Names as LLVM has them, a long path, and counts of ten digits.
fn long_names() -> Scratch {
    let mut profile = profile(
        "app;main;gvn 2126408213 tid=1234567 thread=a-rather-long-name
         app;main;sroa 400000000 tid=1234567 thread=a-rather-long-name
         app;main;greater 400000000 tid=1234567 thread=a-rather-long-name
         app;main;plugin!? 400000000 tid=1234567 thread=a-rather-long-name
         app;main 1 tid=8",
    );
    let arguments = "(llvm::Function&, llvm::AnalysisManager<llvm::Function, llvm::Module&>&)";
    for function in profile.functions.rows_mut() {
        function.name = match function.name.as_bytes() {
            b"gvn" => format!("llvm::GVNPass::run{arguments}").into(),
            b"sroa" => format!("llvm::SROAPass::run{arguments}").into(),
            b"greater" => format!("storage::index::Key::operator>{arguments} const").into(),
            _ => continue,
        };
    }
    let mut images = profile.images.rows_mut().iter_mut();
    let plugin = images.find(|image| image.path == "/absent/plugin".into()).unwrap();
    plugin.path = format!("{}/libplugin.so", "/a/long/way".repeat(20)).into();
    profile.runs[0].target = format!("{}/app --input=a/b", "/a/long/way".repeat(20)).into();
    session_of(&profile)
}

fn merged() -> Scratch {
    let mut profile = profile("app;main;hash_names 3\napp;main 1");
    let mut functions = profile.functions.rows_mut().iter_mut();
    let merged = functions.find(|it| it.name == "hash_names".into()).unwrap();
    merged.aliases = Aliases::new(["_ZN4shop4hashEi".into(), "<b>hash_prices".into()], true);
    session_of(&profile)
}

/// Stacks of a few functions that call each other in every way.
fn tangle() -> Scratch {
    let mut random = fastrand::Rng::with_seed(6);
    let mut line = |_| {
        let frame = |_| [";a", ";b", ";c", ";d", ";libc!?"][random.usize(..5)];
        let frames: String = (0..7).map(frame).collect();
        format!("app{} {}\n", &frames, random.u8(1..9))
    };
    session(&(0..40).map(&mut line).collect::<String>())
}

/// 300 ms of work, and 700 ms asleep that are a single sample.
fn wall_clock() -> Scratch {
    let working = profile("app;main;work 300 weight=300000000");
    let mut builder = ProfileBuilder::default();
    builder.add_profile(&working);
    let sample = working.observations[0];
    let blocked = builder.marker(Marker::Blocked);
    let stack = builder.frame(working.stacks[sample.stack].caller, blocked);
    builder.observe(Observation {
        stack,
        tally: Tally { count: 1, weight: 700_000_000 },
        ..sample
    });
    let mut profile = builder.finish();
    let Metric { unit, rate, .. } = &mut profile.metrics[sample.metric];
    (*unit, *rate) = (Unit::WallNanoseconds, operf_profile::Rate::Period(1_000_000));
    session_of(&profile)
}

fn flat() -> Scratch {
    let mut profile = profile("app;a 3\napp;b 1");
    profile.metrics.rows_mut()[0].has_stacks = false;
    session_of(&profile)
}

/// `outer` ran once for 10 ms, and called `inner` for 1, 1 and 4 ms.
fn timed(with_samples: bool) -> Profile {
    let mut profile = profile("app;outer 1\napp;outer;inner 1");
    let calls: [&[(u64, u64)]; 2] = [&[(10, 4)], &[(1, 1), (1, 1), (4, 4)]];
    for (sample, calls) in profile.observations.iter().zip(calls) {
        let mut times = Times::default();
        calls.iter().for_each(|(all, own)| times.add_call(all * 1_000_000, own * 1_000_000));
        profile.slow_calls.push(SlowCall {
            location: profile.stacks[sample.stack].location,
            tid: Tid(7),
            thread_name: "worker".into(),
            start: Timestamp::ZERO,
            duration_ns: times.max_ns,
        });
        profile.timings.push(Timing { path: sample.stack, times });
    }
    profile.timed_runs.push(TimedRun::default());
    if !with_samples {
        (profile.observations, profile.runs) = Default::default();
    }
    profile
}

/// The sessions `1` and `2`, with timings of two builds at one path.
fn two_builds() -> Scratch {
    let scratch = Scratch::default();
    for build in [1, 2] {
        let mut profile = timed(false);
        profile.images.rows_mut()[0].identity.build_id = vec![build];
        save(&scratch, &build.to_string(), 1, &profile);
    }
    scratch
}

fn recorded() -> Scratch {
    let scratch = Scratch::default();
    scratch.cc("program", PROGRAM, "");
    scratch.sh("operf -g ./program");
    scratch
}

/// Runs some of the tests in `viewer/test` on the files in a folder.
fn run_node_tests(files: &Scratch, pattern: &str) {
    let mut node = files.command("sh");
    node.arg("-c")
        .arg(format!("node --test --test-concurrency=1 {pattern}"))
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("viewer/test"))
        .env("VIEWER_PAGES", files.dir())
        .stdout(Stdio::inherit())
        .stderr(Stdio::inherit());
    // This one command runs a whole suite.
    let mut node = Process::spawn(&mut node).with_deadline(Duration::from_secs(30 * 60));
    assert!(node.wait().success());
}

#[test]
#[ignore = "needs Chromium, Firefox, Node and `npm ci` in viewer/"]
fn the_viewer_works_in_a_browser() {
    let pages = Scratch::default();
    let write = |name: &str, session: &Scratch, words: &str| {
        let (zone, page) = (crate::history::ZONE, pages.path(name));
        session.sh(&format!("{zone} opreport -o '{}' {words}", page.display()));
    };
    let (tree, tangle, markup, recorded) = (tree(), tangle(), markup_session(), recorded());
    let (compared, long_names, both) =
        (compared_sessions(), long_names(), session_of(&timed(true)));
    let days = crate::history::days();
    let two = "{ session:previous } {}";
    for (name, session, words) in [
        ("tree.html", &tree, ""),
        ("tree.svg", &tree, "event:CLOCK"),
        ("pruned.svg", &tree, "event:CLOCK --threshold=20"),
        ("part.html", &tree, "time:0.1-0.3"),
        ("idle.html", &idle(), ""),
        ("history.html", &days, "session:./a/samples/current,./b/samples/current"),
        ("histories.html", &crate::history::shop(), crate::history::TWO_HOURS),
        ("tangle.html", &tangle, ""),
        ("functions.txt", &tangle, "--no-header --functions"),
        ("callers.txt", &tangle, "--no-header --callers=a"),
        ("descendants.txt", &tangle, "--no-header --tree=a"),
        ("descendants-hiding.txt", &tangle, "--no-header --tree=a --hide=b --hide=c"),
        ("markup.html", &markup, ""),
        ("markup.svg", &markup, ""),
        ("long-names.html", &long_names, ""),
        ("long-names.svg", &long_names, ""),
        ("large.html", &large(), ""),
        ("long-tail.html", &long_tail(), ""),
        ("labels.html", &labelled(), ""),
        ("hash.html", &session("hash;main;hash_block 10\nhash;main;block 1\nhash;main 89"), ""),
        ("source.html", &recorded, ""),
        ("no-source.html", &recorded, "--no-source"),
        ("wall.html", &wall_clock(), ""),
        ("merged.html", &merged(), ""),
        ("heap.html", &crate::heap::leak(), ""),
        ("flat.html", &flat(), ""),
        ("timed.html", &session_of(&timed(false)), ""),
        ("both.html", &both, ""),
        ("both-narrowed.html", &both, "-e inner"),
        ("two-builds.html", &two_builds(), "session:1,2"),
        ("compared.html", &compared, two),
        ("compared-totals.html", &compared, &format!("--functions {two}")),
        ("compared-threshold.html", &compared, &format!("--threshold=10 {two}")),
        ("versions.html", &versions(), two),
        ("ranges.html", &growing(), "{ time:0-0.2 } { time:0.2-0.4 }"),
    ] {
        write(name, session, words);
    }
    recorded.sh("rm program.c; mkfifo program.c");
    write("fifo.html", &recorded, "");
    recorded.cc("other", "int main(void) { return 0; }", "");
    recorded.sh("mv other program");
    write("rebuilt.html", &recorded, "");
    run_node_tests(&pages, "*.test.js");
}

#[test]
#[ignore = "needs root, perf, go, libprofiler, Chromium, Node and `npm ci` in viewer/"]
fn in_a_browser_the_figures_of_every_source_equal_the_text_reports() {
    run_node_tests(&viewer_sources::in_two_versions(), "figures/*.test.js");
}
