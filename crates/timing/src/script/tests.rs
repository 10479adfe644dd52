//! Reads texts as people paste them: quoted, mixed with prose, cut or damaged.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const STACKS: &str = "\
  my 1 [2] app  77 [001]  5.000100: g:a1: (5500001200)
\t    1200 ns::load(int, char)+0x0 (/opt/my app (deleted))
\t    1500 main+0x10 (/opt/my app (deleted))

  my 1 [2] app  77 [000]  5.000110: g:a2: (5500001300)
\t    1300 helper+0x0 (inlined)
\t    1300 parse+0x0 (/opt/app)

  my 1 [2] app  77 [000]  5.000140: g:b2__return: (5500001300 <- 5500001210)
\t    1210 ns::load(int, char)+0x10 (/opt/my app (deleted))

  my 1 [2] app  77 [000]  5.000200: g:b1__return: (5500001200 <- 5500001500)
\t    1500 main+0x10 (/opt/my app (deleted))
";
const TABLE: [&str; 2] = ["ns::load(int, char) 1 100 70 0 0", "parse 1 30 30 0 0"];

/// Each function as `name calls total self entries returns`, in microseconds.
fn table(text: impl AsRef<[u8]>) -> (Vec<String>, ScriptCounts) {
    let mut script = Script::default();
    let counts = script.read(text.as_ref()).unwrap();
    let (pairer, functions) = script.finish();
    let profile = pairer.profile(&functions).0;
    let line = |row: operf_profile::FunctionTiming| {
        let (name, times) = (&profile.functions[row.function].name, row.times);
        let (total, own) = (row.total_ns / 1000, times.self_ns / 1000);
        let (entries, returns) = (times.unmatched_entries, times.unmatched_returns);
        format!("{name} {} {total} {own} {entries} {returns}", times.calls)
    };
    (profile.function_timings().into_iter().map(line).collect(), counts)
}

/// A text with a hit every microsecond: a letter enters, and its capital returns.
fn text_of(steps: &str) -> String {
    let mut text = String::new();
    for (time, step) in steps.chars().enumerate() {
        let (name, back) =
            (step.to_ascii_lowercase(), if step.is_uppercase() { " <- 1" } else { "" });
        writeln!(text, "p 1 [000] 1.{time:06}: g:{name}: ({:x}{back})", name as u8).unwrap();
    }
    text
}

#[test]
fn pasting_changes_nothing() {
    let lines = || STACKS.lines().map(str::trim).filter(|line| !line.is_empty());
    let pasted = [
        STACKS.to_owned(),
        format!("\u{feff}{}", STACKS.replace('\n', "\r\n")),
        Vec::from_iter(lines()).join("\n"),
        Vec::from_iter(lines()).join("\n> "),
        STACKS.replace(' ', "\u{a0}"),
        STACKS.replace(" 77 ", " 70/77 ").replace("0: g:", "0000:  1 g:"),
    ];
    for text in pasted {
        let (rows, counts) = table(&text);
        assert_eq!((rows, counts.unusable_lines), (TABLE.map(String::from).into(), 0), "{text}");
    }
}

#[test]
fn prose_is_counted_and_names_nothing() {
    let (rows, counts) = table(format!("\nHi all,\n{STACKS}a bad run (see above)?\nBe well\n"));
    assert_eq!(rows, TABLE);
    assert_eq!((counts.unusable_lines, counts.first_unusable_line), (3, 2));
}

#[test]
fn the_list_of_probes_names_first_and_the_event_last() {
    let list = "  g:a1   (on Db::open+4@src/db.cc in /opt/app with fd)\n\
                g:idle (on idle in /opt/app)\ng:idle__return (on idle%return in /opt/app)\n";
    let (rows, counts) = table(format!("{list}{STACKS}x 9 6.000000: g:late__return: (1 <- 2)\n"));
    assert_eq!(rows, ["Db::open 1 100 70 0 0", TABLE[1], "late 0 0 0 0 1"]);
    assert_eq!((counts.probes, counts.idle_functions), (3, 1));
}

#[test]
fn registers_count_on_the_line_or_after_the_frames() {
    let text = "p 1 1.000000: g:f: (10) ABI:2 SP:0x900\np 1 1.000001: g:f: (10) ABI:2 SP:0x800\n\
                p 1 1.000009: g:f__return: (10 <- 20) ABI:2 SP:0x908\n";
    for text in [text.into(), text.replace(" ABI", "\n\t10 f+0x0 (/p)\n ABI")] {
        assert_eq!(table(text).0, ["f 1 9 9 1 0"]);
    }
}

#[test]
fn a_frame_on_the_line_of_its_event_names_it() {
    let text = "p 1 1.000000: g:in: (7010)  7010 load (/p) ABI:2 SP:0x900";
    assert_eq!(table(text).0, ["load 0 0 0 1 0"]);
}

#[test]
fn no_pair_spans_a_loss_or_a_step_back_in_time() {
    let text = text_of("ffF").replacen(
        "p 1 [000] 1.000001: g:f: (66)",
        "p 1 1.1: PERF_RECORD_LOST lost 2",
        1,
    );
    let (rows, counts) = table(text);
    assert_eq!((rows, counts.lost), (vec!["f 0 0 0 1 1".to_owned()], 2));
    assert_eq!(table("p 1 2.0: g:f: (1)\np 1 1.0: g:f: (1 <- 2)").0, ["f 0 0 0 1 1"]);
}

#[test]
fn returns_go_to_the_calls_that_the_kernel_followed() {
    let limited = "f".repeat(100) + &"F".repeat(64);
    assert_eq!(table(text_of(&limited.repeat(2))).0, ["f 128 326 326 72 0"]);
    let unlimited = "f".repeat(100) + &"F".repeat(100);
    assert_eq!(table(text_of(&unlimited)).0, ["f 100 199 199 0 0"]);
    let (rows, counts) = table(text_of(&("f".repeat(70) + "gG")));
    assert_eq!(rows, ["g 1 1 1 0 0", "f 0 0 0 70 0"]);
    assert!(!counts.is_depth_unsure && table(text_of(&("f".repeat(70) + "F"))).1.is_depth_unsure);
}

#[test]
fn an_endless_line_is_refused() {
    assert!(Script::default().read(io::repeat(b'x')).unwrap_err().to_string().contains("limit"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_never_makes_up_a_hit(changes in prop::collection::vec((0..STACKS.len(), any::<u8>()), 0..30)) {
        let mut text = STACKS.as_bytes().to_vec();
        changes.into_iter().for_each(|(at, byte)| text[at] = byte);
        prop_assert!(table(text).1.hits <= 4);
    }
}
