//! Reports on histories with made-up times: `since:`, `until:`, `--by=time` and comparisons.

use std::time::Duration;

use operf_profile::{
    Dated, Label, LabelValue, Losses, Name, Run, RunTime, Slices, Unit, Update, Window,
};
use operf_store::history::Retention;
use operf_store::{Placement, SessionDir};
use operf_test_support::Scratch;
use serde_json::{Value, json};

use crate::support::{expect, profile, save, session};

/// Central Europe, spelt out so that no database of zones is needed.
pub const ZONE: &str = "TZ=CET-1CEST,M3.5.0,M10.5.0/3";
pub const TWO_HOURS: &str =
    "service:shop { since:2025-01-15T03:00 until:04:00 } { since:2025-01-15T04:00 until:05:00 }";
const BOTH: &str = "session:./a/samples/current,./b/samples/current";

/// A recorder's run in which every window is alike.
#[derive(Clone, Copy)]
struct Recording<'a> {
    folder: &'a str,
    host: &'a str,
    window_minutes: u64,
    /// In each window.
    lost: u64,
}

const WEB: Recording<'_> =
    Recording { folder: "oprofile_data", host: "web", window_minutes: 10, lost: 0 };

impl Recording<'_> {
    /// Adds `windows` from `start` on, each with `lines`. A program is its own service, and a sample
    /// stands for a second.
    fn add(self, scratch: &Scratch, start: &str, windows: u64, lines: &str) {
        let mut each = profile(lines);
        for metric in each.metrics.rows_mut() {
            (metric.unit, metric.rate) =
                (Unit::CpuNanoseconds, operf_profile::Rate::Period(1_000_000_000));
        }
        each.observations
            .iter_mut()
            .for_each(|it| it.tally.weight = it.tally.count * 1_000_000_000);
        let label =
            |key: &str, text: Name| Label { key: key.into(), value: LabelValue::Text(text) };
        for labels in each.label_sets.rows_mut() {
            let service = each.images[labels.application].path.base_name().into();
            labels.others = vec![label("host", self.host.into()), label("service", service)];
        }
        let started = start.parse::<jiff::Timestamp>().unwrap().as_second() as u64;
        let mut run = Run { started, target: "the whole system".into(), ..each.runs[0].clone() };
        run.machine.host = self.host.into();

        let folder = scratch.path(self.folder);
        std::fs::create_dir_all(&folder).unwrap();
        let mut session = SessionDir::lock(Some(&folder), Placement::Keep).unwrap();
        let window = Duration::from_secs(self.window_minutes * 60);
        let retention = Retention { window, age: Duration::from_secs(1 << 32), size: 1 << 30 };
        let mut writer = session.begin_history(&run, retention).unwrap();
        let mut update = Update {
            metrics: each.metrics.rows().to_vec(),
            images: each.images.rows().to_vec(),
            functions: each.functions.rows().to_vec(),
            locations: each.locations.rows().to_vec(),
            stacks: each.stacks.rows().to_vec(),
            label_sets: each.label_sets.rows().to_vec(),
            ..Update::default()
        };
        for number in 0..windows {
            let [start, end] = [number, number + 1].map(|it| RunTime::from(window * it as u32));
            let dated = |&observation| Dated { observation, slices: Some(Slices::one(start)) };
            let observations = each.observations.iter().map(dated).collect();
            let losses = Losses { samples: self.lost, ..Losses::default() };
            update.window = Window { start, end, observations, losses, ..Window::default() };
            writer.append(&std::mem::take(&mut update), RunTime::from_secs(started)).unwrap();
        }
    }
}

const STEADY: &str = "shop;main;price 20\nshop;main;render 60\ndb;query 20";

/// From 03:00 to 05:00 with a gap from 04:10 to 04:40, and then idle for 20 minutes.
/// After the gap `price` costs thrice as much, and in the last busy window samples are lost.
pub fn shop() -> Scratch {
    let scratch = Scratch::default();
    let slower = STEADY.replace("price 20", "price 60");
    WEB.add(&scratch, "2025-01-15T03:00+01", 7, STEADY);
    WEB.add(&scratch, "2025-01-15T04:40+01", 1, &slower);
    Recording { lost: 7, ..WEB }.add(&scratch, "2025-01-15T04:50+01", 1, &slower);
    WEB.add(&scratch, "2025-01-15T05:00+01", 2, "");
    scratch
}

/// Two hosts in the days when clocks go forward. `b` begins later, loses samples and ends earlier.
pub fn days() -> Scratch {
    let scratch = Scratch::default();
    let a = Recording { folder: "a", host: "a", window_minutes: 60, lost: 0 };
    a.add(&scratch, "2025-03-29T00:00+01", 47, "shop;main;price 10");
    a.add(&scratch, "2025-04-01T00:00+02", 24, "shop;main;price 10");
    let b = Recording { folder: "b", host: "b", lost: 1, ..a };
    b.add(&scratch, "2025-03-29T12:00+01", 12, "db;query 5");
    scratch
}

fn opreport(words: &str) -> String {
    format!("{ZONE} opreport {words}")
}

fn json_of(scratch: &Scratch, words: &str) -> Value {
    serde_json::from_str(&scratch.sh(&opreport(&format!("--format=json {words}"))).stdout).unwrap()
}

#[test]
fn a_range_and_labels_choose_samples_and_are_named_in_the_output() {
    let scratch = shop();
    let words = "service:shop host:w* since:2025-01-15T03:55 until:04:50";
    let folded = opreport(&format!("--format=folded {words}"));
    expect(&scratch, &folded, "|shop;main;price 100\n|shop;main;render 180");
    let heading = "2025-01-15 03:50:00 to 04:50:00 CET, 30m recorded";
    for format in ["pretty", "flamegraph", "html"] {
        let report = scratch.sh(&opreport(&format!("--format={format} {words}")));
        assert!(report.stdout.contains(heading), "{format}");
        assert!(report.stderr.contains("no recording from 2025-01-15 04:10:00 to"), "{format}");
    }
    let hosts = json!([{ "host": "web", "recorded_ns": 1_800_000_000_000_u64 }]);
    let history = json!({ "since": 1_736_909_400, "until": 1_736_913_000, "hosts": hosts });
    assert_eq!(json_of(&scratch, words)["runs"][0]["history"], history);
    assert_eq!(crate::support::rows(&scratch, "opreport -n --by=service"), ["800 shop", "180 db"]);
}

#[test]
fn a_range_without_samples_tells_a_gap_from_idleness() {
    let scratch = shop();
    let fails = |words, said| scratch.fails(&opreport(words), 1, &[said]);
    fails(
        "since:2025-01-15T04:10 until:04:30",
        "nothing was recorded from 2025-01-15 04:10:00 to 2025-01-15 04:30:00",
    );
    fails("since:1h", "nothing was recorded since");
    fails("since:2025-01-15T05:00 until:06:00", "idle in the 20m recorded from 2025-01-15 05:00");
    fails("until:2025-01-15T04:00 service:mail", "service has the values db, shop");
    fails("since:1h until:2h", "the range is empty");
    fails("since:soon", "give a duration ago");
}

#[test]
fn only_a_history_takes_times_on_the_clock() {
    let scratch = session("app;a 1");
    scratch.sh("opreport -o a.pb.gz --format=pprof");
    for command in ["opreport since:1h", "opreport file:a.pb.gz until:1h", "oparchive -l since:1h"]
    {
        scratch.fails(command, 1, &["need a history", "time:FROM-TO"]);
    }
    let mixed = shop();
    save(&mixed, "other", 1, &profile("app;a 1 time=0"));
    mixed.fails("opreport session:current,other --by=time:1h", 1, &["cannot share a timeline"]);
}

#[test]
fn an_archive_holds_a_whole_history_or_the_sum_of_a_range() {
    let scratch = shop();
    let range = "since:2025-01-15T04:00 until:05:00";
    scratch.sh(&format!("oparchive -o whole; {ZONE} oparchive -o part {range}"));
    let rows = |words: &str| scratch.sh(&opreport(&format!("--by=time:30m {words}"))).stdout;
    assert_eq!(rows("archive:part"), rows(range));
    assert_eq!(rows(&format!("archive:whole {range}")), rows(range));
    scratch.fails("opreport archive:part since:1h", 1, &["give these words to oparchive"]);
    scratch.fails("opreport archive:part time:0-600", 1, &["does not apply to a history"]);
    scratch.sh("oparchive -o whole until:2025-01-15T02:10Z");
    assert_eq!(scratch.folded("archive:whole").count(""), 100);
}

#[test]
fn rows_of_time_divide_no_window_of_any_run() {
    let scratch = Scratch::default();
    WEB.add(&scratch, "2025-01-15T03:00+01", 6, "shop;price 3");
    Recording { window_minutes: 15, ..WEB }.add(&scratch, "2025-01-15T04:00+01", 4, "shop;price 1");
    scratch.fails(&opreport("--by=time:15m"), 1, &["slices of 30m"]);
    let rows = scratch.sh(&opreport("-n --by=time:30m")).stdout;
    let samples = Vec::from_iter(rows.lines().filter_map(|row| row.split(' ').next()));
    assert_eq!(samples, ["9", "9", "2", "2"], "{rows}");
}

#[test]
fn rows_of_time_tell_gaps_idleness_and_losses_apart() {
    let scratch = shop();
    let words = "--by=time:10m --focus=price since:2025-01-15T04:00 until:05:10";
    expect(
        &scratch,
        &opreport(&format!("--format=pretty {words}")),
        "
        |2025-01-15 04:00:00 to 05:10:00 CET, 40m recorded
        |CLOCK: 140 s of CPU time, in 140 samples
        |time                total       %   of row  recorded     lost
        |2025-01-15 04:00   20.0 s   14.3%    20.0%    100.0%           ▇▇▇▇▇▇▇▇
        |2025-01-15 04:10  not recorded
        |2025-01-15 04:20  not recorded
        |2025-01-15 04:30  not recorded
        |2025-01-15 04:40   60.0 s   42.9%    42.9%    100.0%           ▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇
        |2025-01-15 04:50   60.0 s   42.9%    42.9%    100.0%        7  ▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇
        |2025-01-15 05:00        0                     100.0%
        ",
    );
    expect(
        &scratch,
        &opreport("-n --by=time:1h"),
        "
        |600      61.2245  100.000    0        2025-01-15 03:00
        |380      38.7755  50.0000    7        2025-01-15 04:00
        |0              0  33.3333    0        2025-01-15 05:00
        ",
    );
    let csv = scratch.sh(&opreport(&format!("--format=csv {words}"))).stdout;
    let gap = r#""CLOCK","","","","nanoseconds","time","","2025-01-15T04:10:00+01:00","#;
    assert!(csv.lines().nth(2).unwrap().starts_with(gap), "{csv}");
    let groups = &json_of(&scratch, words)["groups"];
    let keys = ["samples", "percent_of_row", "percent_recorded", "lost_samples"];
    let cells = [1, 5, 6].map(|row| keys.map(|key| groups[row][key].clone()));
    assert_eq!(
        json!(cells),
        json!([[null, null, 0.0, 0], [60, 42.8571, 100.0, 7], [0, null, 100.0, 0]])
    );
}

#[test]
fn days_begin_at_local_midnight_and_histories_share_one_clock() {
    let scratch = days();
    expect(
        &scratch,
        &opreport(&format!("-n --by=time:1d {BOTH}")),
        "
        |300      38.9610  75.0000    12       2025-03-29 CET
        |230      29.8701  50.0000    0        2025-03-30 CET
        |-        -              0    0        2025-03-31 CEST
        |240      31.1688  50.0000    0        2025-04-01 CEST
        ",
    );
    expect(
        &scratch,
        &opreport(&format!("-n --by=time:1d host:a {BOTH}")),
        "
        |240      33.8028  100.000    0        2025-03-29 CET
        |230      32.3944  100.000    0        2025-03-30 CET
        |-        -              0    0        2025-03-31 CEST
        |240      33.8028  100.000    0        2025-04-01 CEST
        ",
    );
    let by_host = crate::support::rows(&scratch, &format!("opreport -n --by=host {BOTH}"));
    assert_eq!(by_host, ["710 a", "60 b"]);
}

#[test]
fn a_step_that_cannot_give_true_rows_is_refused() {
    let scratch = shop();
    for (words, said) in [
        ("--by=time:5m", "slices of 10m"),
        ("--by=time:15m", "do not fit"),
        ("--by=time:1s since:7d", "a longer step"),
        ("--by=time:0", "invalid --by=time:0"),
        ("--by=time", "as in --by=time:10m"),
    ] {
        scratch.fails(&opreport(words), 1, &[said]);
    }
    session("app;a 1").fails("opreport --by=time:1s", 1, &["--separate-time or --keep"]);
}

#[test]
fn an_ordinary_run_has_rows_in_seconds() {
    let mut run = profile("app;a 1 time=0\napp;b 3 time=400\napp;a 4 time=1000");
    (run.runs[0].time_slice_ms, run.runs[0].outcome.duration_ns) = (Some(100), 1_250_000_000);
    let scratch = Scratch::default();
    save(&scratch, "current", 1, &run);
    expect(
        &scratch,
        "opreport -n --by=time:0.5 -i a",
        "
        |1        20.0000  25.0000  100.000    0.0-0.5
        |0              0  -        100.000    0.5-1.0
        |4        80.0000  100.000  50.0000    1.0-1.5
        ",
    );
    expect(
        &scratch,
        "opreport -n --by=time:500ms time:0.4-1",
        "
        |3        100.000  20.0000    0.0-0.5
        |0              0  100.000    0.5-1.0
        ",
    );
    scratch.fails("opreport --by=time:250ms", 1, &["slices of 100ms"]);
}

#[test]
fn a_gap_is_not_faster_and_hides_no_regression() {
    let scratch = shop();
    let compared = scratch.fails(
        &opreport(&format!("--fail-above=10 {TWO_HOURS}")),
        3,
        &["price: +133.3%", "recorded for 1h and the second for 30m", "a change in the load"],
    );
    assert!(compared.stdout.contains("Costs are milliseconds per 30m recorded"));
    assert!(
        !compared.stderr.contains("alternate five runs") && !compared.stdout.contains("faster")
    );
    expect(&scratch, &opreport(&format!("-n --compare --symbols {TWO_HOURS}")), "
        |slower   240000.0      320000.0      +80000.0      +33.3%   +11.5%..+59.2%        -                        [total]
        |slower   60000.0       140000.0      +80000.0      +133.3%  +70.7%..+219.8%       shop                     price
        |noise    180000.0      180000.0      +0.0          +0.0%    -20.6%..+25.1%        shop                     render
        ");
}

#[test]
fn a_comparison_counts_the_hosts_that_did_the_work_and_says_if_they_differ() {
    let scratch = days();
    let sides = "{ since:2025-03-29 until:2025-03-30 } { since:2025-04-01 until:2025-04-02 }";
    let compare = |words: &str| scratch.sh(&opreport(&format!("--compare {BOTH} {words} {sides}")));
    assert!(compare("").stderr.contains("different mixes of hosts, as b has less"));
    for words in ["host:a", "service:shop"] {
        let said = compare(words);
        assert!(!said.stderr.contains("mixes") && !said.stderr.contains("scaled"), "{words}");
        assert!(said.stdout.contains("+0.0%"), "{words}: {}", said.stdout);
    }
}
