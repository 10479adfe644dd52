//! Notes of each origin reach each output.

use std::io::Read;

use operf_profile::{Losses, Note, Outcome, RecordingNote, RunState};
use operf_test_support::Scratch;
use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::perf_files::{self as perf, Program};
use crate::program::{rebuild, sampled};
use crate::support::{profile, save, session};

fn session_with(outcome: Outcome) -> Scratch {
    let scratch = Scratch::default();
    let mut profile = profile("app;main;a 100000");
    profile.runs[0].outcome = Outcome { samples: 100_000, ..outcome };
    save(&scratch, "current", 1, &profile);
    scratch
}

fn json_report(scratch: &Scratch, words: &str) -> Value {
    serde_json::from_str(&scratch.sh(&format!("opreport --format=json {words}")).stdout).unwrap()
}

fn notes_of_kind(report: &Value, kind: &str) -> Vec<Value> {
    report["notes"].as_array().unwrap().iter().filter(|it| it["kind"] == kind).cloned().collect()
}

fn page_notes(page: &str) -> Vec<String> {
    let (_, data) = page.split_once(r#"<script id="profile" type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    serde_json::from_value(data["warnings"].clone()).unwrap()
}

/// The text of a flame graph's band of notes, read by an XML parser.
fn svg_notes(svg: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(&svg[svg.find(r#"<g id="notes""#)?..]);
    let mut text = String::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if matches!(tag.name().as_ref(), "tspan" | "title") => {
                text +=
                    &quick_xml::escape::unescape(&reader.read_text(tag.name()).unwrap()).unwrap();
            }
            Event::End(tag) if tag.name().as_ref() == "g" => return Some(text),
            Event::Eof => panic!("the band of notes never ends"),
            _ => {}
        }
    }
}

/// Checks that standard error, the page and the flame graph each say `words` once, and gives the
/// note of that `kind` in JSON.
#[track_caller]
fn assert_said_everywhere(scratch: &Scratch, flags: &str, kind: &str, words: &str) -> Value {
    let report = |format: &str| {
        let finished = scratch.sh(&format!("opreport --format={format} {flags}"));
        assert_eq!(finished.stderr.matches(words).count(), 1, "{format}: {}", finished.stderr);
        finished.stdout
    };
    let page = page_notes(&report("html")).join("\n");
    let svg = svg_notes(&report("flamegraph")).unwrap_or_default();
    for text in [page, svg] {
        assert_eq!(text.matches(words).count(), 1, "{text}");
    }
    let json = serde_json::from_str(&report("json")).unwrap();
    let [note] = &notes_of_kind(&json, kind)[..] else { panic!("{}", json["notes"]) };
    assert!(note["text"].as_str().unwrap().contains(words), "{note}");
    note.clone()
}

/// Like [`assert_said_everywhere`], with pprof's comments too, which no comparison has.
#[track_caller]
fn assert_said_of_one(scratch: &Scratch, flags: &str, kind: &str, words: &str) -> Value {
    #[derive(prost::Message)]
    struct Pprof {
        #[prost(string, repeated, tag = "6")]
        strings: Vec<String>,
        #[prost(uint64, repeated, tag = "13")]
        comments: Vec<u64>,
    }
    scratch.sh(&format!("opreport -o out.pb.gz {flags}"));
    let mut bytes = Vec::new();
    let file = std::fs::File::open(scratch.path("out.pb.gz")).unwrap();
    flate2::read::MultiGzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    let Pprof { strings, comments } = prost::Message::decode(&*bytes).unwrap();
    let comments = Vec::from_iter(comments.into_iter().map(|at| &strings[at as usize]));
    assert_eq!(comments.iter().filter(|it| it.contains(words)).count(), 1, "{comments:?}");
    assert_said_everywhere(scratch, flags, kind, words)
}

#[test]
fn a_healthy_profile_has_no_notes() {
    let scratch = session_with(Outcome::default());
    assert_eq!(json_report(&scratch, "")["notes"], json!([]));
    assert_eq!(page_notes(&scratch.sh("opreport --format=html --no-source").stdout), [""; 0]);
    let svg = scratch.sh("opreport --format=flamegraph");
    assert_eq!((svg_notes(&svg.stdout), &*svg.stderr), (None, ""));
}

#[test]
fn what_a_recording_lost_is_said_everywhere() {
    let scratch = session_with(Outcome {
        state: RunState::Cut,
        losses: Losses { samples: 50, throttled: vec!["CLOCK".into()], ..Losses::default() },
        notes: vec![RecordingNote::CpuMissed { cpu: 3 }.into()],
        ..Outcome::default()
    });
    assert_said_of_one(&scratch, "", "recording_cut", "was cut short");
    assert_eq!(assert_said_of_one(&scratch, "", "throttled", "throttled")["event"], "CLOCK");
    assert_eq!(assert_said_of_one(&scratch, "", "cpu_missed", "CPU 3 came online")["cpu"], 3);
    assert_eq!(
        assert_said_of_one(&scratch, "", "samples_lost", "50 of 100050"),
        json!({
            "kind": "samples_lost", "lost": 50, "due": 100_050, "skews_shares": true,
            "text": "Lost samples detected! 50 of 100050 are missing, which can skew the shares.",
            "hint": "record again with a larger count or a lower frequency",
        })
    );
}

#[test]
fn routine_losses_are_in_the_files_but_give_no_warning() {
    let losses = Losses { samples: 1, truncated_stacks: 2, ..Losses::default() };
    let scratch = session_with(Outcome { losses, ..Outcome::default() });
    let page = scratch.sh("opreport --format=html --no-source");
    let expected = ["1 of 100001 samples were lost", "2 of 100000 stacks end in [truncated]"];
    assert_eq!(page_notes(&page.stdout), expected);
    assert_eq!(page.stderr, "");
}

#[test]
fn a_session_file_that_is_cut_short_is_named_everywhere() {
    let scratch = session("app;main;a 10");
    save(&scratch, "current", 2, &profile("app;main;b 10"));
    scratch.sh("truncate -s -3 oprofile_data/samples/current/run-2.profile");
    assert_said_of_one(&scratch, "", "file_ends_early", "run-2.profile ends early");
    assert_eq!(notes_of_kind(&json_report(&scratch, ""), "recording_cut").len(), 0);
}

#[test]
fn a_cut_perf_data_is_named_everywhere_and_is_not_complete() {
    let scratch = Scratch::default();
    let program = Program::build(&scratch, "app", 1);
    let whole = perf::piped(&perf::simple_records(&program));
    scratch.write("whole.data", &whole);
    scratch.write("cut.data", &whole[..whole.len() - 20]);
    let note = assert_said_of_one(&scratch, "file:cut.data", "perf_data_cut", "came before");
    assert_eq!(note["path"], "cut.data");
    assert_eq!(json_report(&scratch, "file:cut.data")["runs"][0]["complete"], false);
    assert_eq!(json_report(&scratch, "file:whole.data")["runs"][0]["complete"], true);

    scratch.sh("rm app");
    assert_said_of_one(&scratch, "file:whole.data", "binary_unavailable", "app could not be read");
}

#[test]
fn a_binary_that_has_changed_or_is_missing_is_named_everywhere() {
    let scratch = sampled("", "");
    rebuild(&scratch);
    assert_said_of_one(&scratch, "--inline", "binary_changed", "app has changed");
    scratch.sh("rm app");
    let note = assert_said_of_one(&scratch, "--inline", "binary_missing", "app could not be found");
    assert_eq!(note["path"], scratch.path("app").to_str().unwrap());
}

#[test]
fn a_binary_that_is_first_needed_while_writing_is_named_too() {
    let scratch = sampled("", "");
    scratch.sh("rm app");
    assert_eq!(notes_of_kind(&json_report(&scratch, ""), "binary_missing").len(), 0);
    assert_eq!(notes_of_kind(&json_report(&scratch, "-g"), "binary_missing").len(), 1);
    let page = page_notes(&scratch.sh("opreport --format=html").stdout);
    assert!(page.iter().any(|note| note.contains("app could not be found")), "{page:?}");
}

#[test]
fn a_comparison_has_its_own_notes_and_those_of_each_side() {
    let scratch = Scratch::default();
    let mut before = profile("app;main;a 2 \n app;main;a 2 event=faults");
    before.runs[0].outcome.note(RecordingNote::JcmdMissing.into());
    save(&scratch, "previous", 1, &before);
    save(&scratch, "current", 1, &profile("app;main;a 3"));
    let said = |kind, words| {
        assert_said_everywhere(&scratch, "--compare { session:previous } { }", kind, words)
    };
    assert_eq!(said("jcmd_missing", "jcmd is not in PATH")["side"], "before");
    assert_eq!(said("event_only_before", "first profile has faults")["event"], "faults");
    assert_eq!(said("too_few_samples", "too few samples").get("side"), Some(&Value::Null));
    let page = scratch.sh("opreport --format=html { session:previous } { session:current }");
    assert!(page_notes(&page.stdout)[0].starts_with("before: a JVM"));
}

#[test]
fn a_flame_graph_says_that_its_samples_have_no_stacks() {
    let (scratch, mut flat) = (Scratch::default(), profile("app;a 1"));
    flat.metrics.rows_mut()[0].has_stacks = false;
    save(&scratch, "current", 1, &flat);
    let svg = scratch.sh("opreport --format=flamegraph").stdout;
    assert!(svg_notes(&svg).unwrap().contains("no call stacks"));
}

#[test]
fn a_flame_graph_keeps_many_long_notes_and_those_with_markup_as_text() {
    let mut texts = vec!["</text><script>alert(1)</script>&]]>".to_owned(), "é".repeat(400)];
    texts.extend((0..10).map(|number| format!("{} <{number}>", "word ".repeat(50))));
    let notes = texts.iter().map(Note::text).collect();
    let scratch = session_with(Outcome { notes, ..Outcome::default() });
    let svg = scratch.sh("opreport --format=flamegraph").stdout;
    assert_eq!(svg_notes(&svg).unwrap().replace('\n', ""), texts.concat());
    assert!(svg.contains("and 4 more") && !svg.contains("<script>alert"));
}
