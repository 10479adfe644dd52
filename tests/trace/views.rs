use crate::support::*;

const SCRIPT: &str = "\
web 7 [000] 9.000000: p:handle: (1000)
web 7 [000] 9.000010: p:=query: (2000)
job 8 [001] 9.000020: p:=query: (2000)
web 7 [001] 9.000040: p:=query__return: (2000 <- 1010)
web 7 [001] 9.001500: p:handle__return: (1000 <- 3000)
";

fn show(flags: &str) -> String {
    let scratch = Scratch::default();
    scratch.write("text", SCRIPT);
    let shown = scratch.sh(&format!("optrace --script=- {flags} < text")).stdout;
    if !flags.contains("--calls") && !flags.contains("chrome") {
        assert_eq!(scratch.sh(&format!("optrace --report {flags}")).stdout, shown);
    }
    shown.trim_start_matches("Calls in standard input, over 1.50 ms\n").into()
}

#[test]
fn the_text_views_show_the_same_calls() {
    let tree = "
calls    total     self     mean      min   median      p99      max  unmatched  function
    1  1.50 ms  1.47 ms  1.50 ms  1.50 ms  1.50 ms  1.50 ms  1.50 ms          -  handle
    1  30.0 us  30.0 us  30.0 us  30.0 us  30.0 us  30.0 us  30.0 us          -    =query
    0        -        -        -        -        -        -        -    1 entry  =query
";
    assert_eq!(show("--tree"), tree);
    let calls = "
          start      tid  thread           duration  function
       9.000000        7  web               1.50 ms  handle
       9.000010        7  web               30.0 us    =query
       9.000020        8  job                     -  =query  [unmatched entry]
";
    assert_eq!(show("--calls"), calls);
    assert!(show("").ends_with("30.0 us    1 entry  =query\n"));
    assert!(show("--slowest=1").ends_with("function\n 1.50 ms  9.000000    7     web  handle\n"));
    assert!(show("--histogram").contains("=query: 1 call\n  20.0 us .. 50.0 us          1  ####"));
}

#[test]
fn the_formats_for_programs_agree() {
    let csv = show("--format=csv");
    assert!(csv.contains("\n'=query,1,30,30,30,30,30,1,0,30000,"));
    assert_eq!(show("--format=tsv"), csv.replace(',', "\t"));
    let json: serde_json::Value = serde_json::from_str(&show("--format=json --tree")).unwrap();
    assert_eq!(json["paths"][1]["path"], "handle;=query");
    assert_eq!(json["paths"][0]["self_ns"], 1_470_000);
    assert!(json["paths"][2]["min_ns"].is_null());
    let timeline: serde_json::Value = serde_json::from_str(&show("--format=chrome")).unwrap();
    let events = timeline["traceEvents"].as_array().unwrap();
    let phases: String = events.iter().map(|event| event["ph"].as_str().unwrap()).collect();
    assert_eq!(
        (&*phases, &events[2]["ts"], &events[2]["dur"]),
        ("MXXMi", &9_000_010.0.into(), &30.0.into())
    );
}

#[test]
fn odd_input_is_counted_or_refused() {
    let scratch = Scratch::default();
    scratch.write("text", format!("Any idea?\n{}", SCRIPT.replace("web", "w\x1b[2J")));
    let run = scratch.sh("optrace --script=text --calls");
    assert!(run.stderr.contains("skipped 1 line") && !run.stdout.contains('\x1b'));
    scratch.fails("opreport", 1, &["optrace --report"]);
    scratch.fails("optrace --report --calls", 1, &["--slowest"]);
    scratch.fails("optrace --script=burn.h", 1, &["holds no entry"]);
    scratch.fails("optrace --script=text --probes=burn.h", 1, &["lists no probe"]);
    scratch.fails("mkfifo pipe; optrace --script=pipe", 1, &["holds no entry"]);
    scratch.fails("optrace --script=/dev/zero", 1, &["not a file"]);
}
