//! The heap: its figures are bytes, and its levels never add up over time.

use operf_profile::{
    Dated, HeapMetric, Id, Metric, MetricId, Observation, Rate, Run, RunTime, Slices, Tally, Unit,
    Update, Window,
};
use operf_store::{Placement, SessionDir};
use operf_test_support::Scratch;
use serde_json::{Value, json};

use crate::support::{expect, profile};

const MB: u64 = 1 << 20;
const BLOCKS_PER_MB: u64 = 1024;

/// A second, and the megabytes that `keep` and `temp` hold at its end.
type State = (u64, [u64; 2]);

/// `temp` comes and goes, nothing is stated from 3 s to 7 s, and `keep` grows in two steps.
const LEAK: [State; 5] = [(1, [10, 0]), (2, [10, 90]), (3, [40, 0]), (8, [40, 1]), (9, [120, 1])];

/// Appends a run that has a window for each state, and a new segment after every second window.
fn record(scratch: &Scratch, states: &[State]) {
    let code = profile("app;main;keep 1\napp;main;temp 1");
    let metrics = HeapMetric::ALL.map(|it| Metric {
        rate: Rate::Frequency(0),
        granularity: MB / 2,
        is_level: it != HeapMetric::Allocated,
        ..Metric::new(it.name(), Unit::Bytes)
    });
    let tables = Update {
        metrics: metrics.into(),
        images: code.images.rows().into(),
        functions: code.functions.rows().into(),
        locations: code.locations.rows().into(),
        stacks: code.stacks.rows().into(),
        label_sets: code.label_sets.rows().into(),
        ..Update::default()
    };
    let folder = scratch.path("oprofile_data");
    std::fs::create_dir_all(&folder).unwrap();
    let mut session = SessionDir::lock(Some(&folder), Placement::Append).unwrap();
    let run = Run { time_slice_ms: Some(1000), ..Run::default() };
    let mut writer = session.begin(&run, 1 << 20).unwrap();
    let (mut before, mut peak) = ([0; 2], [0; 2]);
    for (at, &(second, live)) in states.iter().enumerate() {
        let [start, end] = [second, second + 1].map(|it| RunTime::from_millis(it * 1000));
        peak = std::cmp::max_by_key(peak, live, |it| it[0] + it[1]);
        let allocated = [0, 1].map(|site| live[site].saturating_sub(before[site]));
        before = live;
        let mut observations = Vec::new();
        for (metric, amounts) in [live, peak, allocated].into_iter().enumerate() {
            observations.extend(code.observations.iter().zip(amounts).map(|(&site, megabytes)| {
                let tally = Tally { count: megabytes * BLOCKS_PER_MB, weight: megabytes * MB };
                let observation =
                    Observation { metric: MetricId::from_index(metric), tally, ..site };
                Dated { observation, slices: Some(Slices::one(start)) }
            }));
        }
        let window = Window { start, end, samples: 1, observations, ..Window::default() };
        let rows = if at % 2 == 0 { tables.clone() } else { Update::default() };
        let is_last = at + 1 == states.len();
        let update = Update { window, ends_segment: at % 2 == 1 && !is_last, ..rows };
        if is_last {
            return writer.finish(&update).unwrap();
        }
        writer.append(&update).unwrap();
    }
}

fn session(states: &[State]) -> Scratch {
    let scratch = Scratch::default();
    record(&scratch, states);
    scratch
}

/// A session with a leak, for the tests of the viewer.
pub fn leak() -> Scratch {
    session(&LEAK)
}

/// The megabytes of `keep` and `temp` in folded stacks.
fn megabytes(scratch: &Scratch, words: &str) -> [u64; 2] {
    let folded = scratch.sh(&format!("opreport --format=folded {words}")).stdout;
    ["app;main;keep ", "app;main;temp "].map(|stack| {
        let bytes = folded.lines().find_map(|line| line.strip_prefix(stack));
        bytes.map_or(0, |bytes| bytes.parse::<u64>().unwrap() / MB)
    })
}

fn json(scratch: &Scratch, words: &str) -> Value {
    serde_json::from_str(&scratch.sh(&format!("opreport --format=json {words}")).stdout).unwrap()
}

#[test]
fn reports_show_the_live_heap_in_bytes_and_name_the_other_events() {
    let scratch = leak();
    let report = scratch.sh("opreport -l");
    assert!(report.stdout.contains("\nbytes     %        symbol name\n125829120 99.1736  keep\n"));
    assert!(!report.stdout.contains("HEAP_PEAK") && report.stderr.contains("event:HEAP_PEAK"));
    assert!(scratch.sh("opreport --xml").stdout.contains("<count>125829120</count>"));
    assert!(scratch.sh("opreport --format=flamegraph").stdout.contains("keep (120 MB, 99.17%)"));
    assert!(scratch.sh("opreport --format=firefox").stdout.contains(r#""weightType":"bytes""#));
    for view in ["", "-l -a", "-c", "-d", "--tree", "--by=process", "--format=pretty"] {
        let report = scratch.sh(&format!("opreport event:all {view}")).stdout;
        assert!(!report.contains("sample"), "{report}");
    }
}

#[test]
fn allocations_are_counted_beside_their_bytes() {
    let scratch = leak();
    expect(
        &scratch,
        "opreport --format=pretty event:HEAP_ALLOCATED",
        "|HEAP_ALLOCATED: 211 MB in all, in about 216,064 allocations
         |   self       %   allocs  image  function
         | 120 MB   56.9%  122,880  app    keep
         |91.0 MB   43.1%   93,184  app    temp",
    );
    let report = json(&scratch, "-c event:HEAP_ALLOCATED");
    assert_eq!(report["events"][0]["allocations"], 216_064);
    assert_eq!(report["functions"][0]["self_weight"], 120 * MB);
    assert_eq!(report["functions"][0]["self_allocations"], 122_880);
    assert_eq!(report["stacks"][0]["allocations"], 122_880);
    let csv = scratch.sh("opreport --format=csv event:HEAP_ALLOCATED").stdout;
    assert!(
        csv.contains(",self_allocations,total_allocations\n") && csv.contains(",93184,93184\n")
    );
}

#[test]
fn a_level_is_taken_at_the_end_of_a_range_in_any_segment_and_in_an_archive() {
    let scratch = leak();
    scratch.sh("oparchive -o saved");
    for (words, expected) in [
        ("", [120, 1]),
        ("time:0-1", [0, 0]),
        ("time:0-3", [10, 90]),
        ("time:1-4", [40, 0]),
        ("time:5.2-5.4", [40, 0]),
        ("time:1-2,8-9", [40, 1]),
        ("event:HEAP_PEAK", [120, 1]),
        ("event:HEAP_PEAK time:5-6", [10, 90]),
        ("event:HEAP_ALLOCATED time:2-9", [30, 91]),
    ] {
        assert_eq!(megabytes(&scratch, words), expected, "{words}");
        assert_eq!(megabytes(&scratch, &format!("archive:saved {words}")), expected, "{words}");
    }
}

#[test]
fn an_empty_heap_is_a_finding_and_wrong_words_are_still_an_error() {
    let scratch = session(&[(0, [5, 5]), (1, [5, 0]), (2, [0, 0])]);
    let views = ["", "-l", "-X", "--tree", "--callers=main", "--by=pid", "--lines", "-o a.svg"];
    for view in views.into_iter().chain(["-o a.html", "-o a.pprof", "-o a.firefox", "-o a.csv"]) {
        let said = scratch.sh(&format!("opreport {view}")).stderr;
        assert!(said.contains("HEAP_LIVE is empty") && !said.contains("stacks"), "{view}: {said}");
    }
    scratch.fails("opannotate -s", 0, &["HEAP_LIVE is empty"]);
    assert_eq!(json(&scratch, "")["events"][0]["weight"], 0);
    for words in ["nothing", "thread:none", "event:HEAP"] {
        scratch.fails(&format!("opreport {words}"), 1, &["no sample matches"]);
    }
}

#[test]
fn growth_is_in_bytes_and_is_judged_by_the_real_samples() {
    let changes = |scratch: &Scratch, words: &str| {
        let report = json(scratch, &format!("--compare {words}"));
        let keys = ["function", "verdict", "before", "after", "after_samples"];
        let row = |it: &Value| json!(keys.map(|key| &it[key]));
        Vec::from_iter(report["changes"].as_array().unwrap().iter().map(row))
    };
    let bytes = |megabytes: u64| (megabytes * MB) as f64;
    let scratch = leak();
    assert_eq!(
        changes(&scratch, "{ time:0-3 } { time:3- }"),
        [
            json!(["[total]", "noise", bytes(100), bytes(121), 242]),
            json!(["keep", "grew", bytes(10), bytes(120), 240]),
            json!(["temp", "shrank", bytes(90), bytes(1), 2]),
        ]
    );
    let from_nothing = changes(&scratch, "{ time:0-1 } { time:0-2 }");
    assert_eq!(from_nothing[1], json!(["keep", "grew", 0.0, bytes(10), 20]));
    scratch.fails("opreport --fail-above=10 { time:0-4 } { }", 3, &["larger", "keep: +200.0%"]);

    // A run whose heap is empty still counts in the mean.
    scratch.sh("mv oprofile_data/samples/current oprofile_data/samples/old");
    record(&scratch, &[(0, [8, 0])]);
    record(&scratch, &[(0, [8, 0]), (1, [0, 0])]);
    assert_eq!(changes(&scratch, "{ session:old } { }")[0][3], bytes(4));
}

#[test]
fn the_levels_of_several_runs_add_up_with_a_note() {
    let scratch = leak();
    record(&scratch, &[(0, [1, 0]), (1, [2, 0])]);
    assert_eq!(megabytes(&scratch, ""), [122, 1]);
    assert_eq!(megabytes(&scratch, "time:5-6"), [42, 0]);
    scratch.fails("opreport", 0, &["the heaps of 2 runs are added up"]);
}

#[test]
fn formats_that_cannot_hold_bytes_refuse() {
    for command in ["opreport -o a.syscap", "opgprof", "oparchive --format=oprofile -o a"] {
        leak().fails(command, 1, &["cannot hold the bytes of a heap"]);
    }
}

#[test]
fn pprof_gets_the_metrics_of_gos_heap() {
    let scratch = leak();
    scratch.sh("opreport -o heap.pprof");
    let report = json(&scratch, "file:heap.pprof");
    let totals = report["events"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(totals.map(|it| json!([it["name"], it["weight"]]))),
        [
            json!(["alloc_objects", 211 * BLOCKS_PER_MB]),
            json!(["alloc_space", 211 * MB]),
            json!(["inuse_objects", 121 * BLOCKS_PER_MB]),
            json!(["inuse_space", 121 * MB]),
            json!(["peak_space", 121 * MB]),
        ]
    );
}

#[test]
#[ignore = "needs Go"]
fn go_shows_the_live_heap_first() {
    let script = "opreport -o heap.pprof; export HOME=$PWD
                  go tool pprof -top heap.pprof; go tool pprof -raw heap.pprof";
    let report = leak().sh(script).stdout;
    for part in ["Type: inuse_space", "120MB 99.17%  keep", "PeriodType: space bytes"] {
        assert!(report.contains(part), "{part}: {report}");
    }
}
