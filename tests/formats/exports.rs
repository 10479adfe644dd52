//! What `--format` writes, read back by ourselves.

use operf_test_support::Process;
use serde_json::{Value, json};

use crate::fold;
use crate::support::{expect, session};

pub const STACKS: &str = "
    app;main;work 30 tgid=7 tid=7
    app;main;work 20 tgid=7 tid=8
    app;main;libc!read;k!vfs_read 15 tgid=7 tid=7
    app;[truncated];walk;walk 10 tgid=7 tid=7
    other;main;jit1!hot 25 tgid=9 tid=9";

#[test]
fn stacks_survive_a_round_trip() {
    let scratch = session(STACKS);
    for file in ["a.pb.gz", "a.pprof", "a.syscap", "a.folded"] {
        scratch.sh(&format!("opreport -o {file}"));
        assert_eq!(fold(&scratch, &format!("file:{file}")), fold(&scratch, ""), "{file}");
    }
    scratch.sh("gzip -dc a.pb.gz > plain");
    for file in ["plain", "a.syscap"] {
        assert_eq!(fold(&scratch, &format!("file:{file} tid:8")), "app;main;work 20\n");
        assert_eq!(
            fold(&scratch, &format!("file:{file} lib-image:/no-vmlinux")),
            "app;main;read;vfs_read 15\n"
        );
    }
}

#[test]
fn weights_are_exported() {
    let scratch = session("app;light 30 weight=100\napp;heavy 10 weight=300");
    scratch.sh("opreport -o a.pb.gz; opreport -o a.syscap; opreport -o a.firefox.json");
    let table = r#"
        |event,function,image,self_samples,self_percent,self_weight,total_samples,total_percent,total_weight,unit,file,line
        |"CLOCK","heavy","/absent/app",10,75.0,300,10,75.0,300,"count","",""
        |"CLOCK","light","/absent/app",30,25.0,100,30,25.0,100,"count","","""#;
    expect(&scratch, "opreport --format=csv", table);
    expect(&scratch, "opreport --format=csv file:a.pb.gz", table);
    assert_eq!(fold(&scratch, "file:a.syscap"), "app;heavy 30\napp;light 10\n");
    let firefox: Value = serde_json::from_str(&scratch.sh("cat a.firefox.json").stdout).unwrap();
    assert_eq!(firefox["threads"][0]["samples"]["weight"], json!(vec![10; 40]));
}

#[test]
fn pprof_keeps_several_events_and_sysprof_asks_for_one() {
    let scratch = session("app;a 3 event=ONE\napp;b 4 event=TWO");
    scratch.sh("opreport -o a.pb.gz");
    assert_eq!(fold(&scratch, "file:a.pb.gz event:TWO count:1000"), "app;b 4\n");
    scratch.fails("opreport -o a.syscap", 1, &["one event", "event:ONE"]);
}

#[test]
fn json_has_events_functions_and_on_request_stacks() {
    let scratch = session("app;main;work 3\napp;main 1");
    let read = |flags| -> Value {
        serde_json::from_str(&scratch.sh(&format!("opreport --format=json {flags}")).stdout)
            .unwrap()
    };
    let plain = read("");
    assert_eq!(
        (&plain["events"][0]["samples"], &plain["events"][0]["weight"]),
        (&json!(4), &json!(4000))
    );
    let main = &plain["functions"][1];
    assert_eq!(
        [&main["function"], &main["self_samples"], &main["total_samples"]],
        [&json!("main"), &json!(1), &json!(4)]
    );
    assert_eq!(plain.get("stacks"), None);
    assert_eq!(read("-t 80")["functions"].as_array().unwrap().len(), 1);
    let deepest = json!({ "event": "CLOCK", "application": "/absent/app", "functions": [1, 0], "samples": 3, "weight": 3000 });
    assert_eq!(read("-c")["stacks"][1], deepest);
}

#[test]
fn a_name_is_never_a_formula() {
    let scratch = session("app;=1+1 5\napp;+a 4\napp;-a 3\napp;@a 2\napp;a\",b<newline>=c 1");
    let text = scratch.sh("opreport --format=csv").stdout;
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let names: Vec<_> = table.records().map(|row| row.unwrap()[1].to_owned()).collect();
    assert_eq!(names, ["'=1+1", "'+a", "'-a", "'@a", "a\",b\\n=c"]);
}

#[test]
fn the_extension_picks_the_format_but_never_overrules_a_flag() {
    let scratch = session(STACKS);
    for (words, start) in [
        ("-o a.JSON", "{\"version\""),
        ("-l -o a.csv", "event,"),
        ("-o a.html", "<!doctype"),
        ("-o a.svg", "<?xml"),
        ("-o a.firefox.json", "{\"meta\""),
        ("--format=csv -o a.json", "event,"),
        ("--format=text -o a.json", "CPU: "),
        ("-X -o a.json", "<?xml"),
        ("-l -o a.txt", "CPU: "),
        ("-l -o a.xml", "CPU: "),
        ("-d -o a.csv", "CPU: "),
    ] {
        let file = words.rsplit(' ').next().unwrap();
        let written = scratch.sh(&format!("opreport -m all {words}; cat {file}")).stdout;
        assert!(written.starts_with(start), "{words}: {written}");
    }
    assert!(
        scratch.sh("opreport -o a.json.gz; gzip -dc a.json.gz").stdout.starts_with("{\"meta\"")
    );
    scratch.fails("opreport -d --format=pprof", 1, &["--format=pprof and --details conflict"]);
}

#[test]
fn binary_formats_are_not_written_to_a_terminal() {
    let scratch = session(STACKS);
    for format in ["--format=pprof", "--format=syscap"] {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let output =
            Process::spawn(scratch.command("opreport").arg(format).stdout(terminal.slave)).output();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("is a terminal"));
    }
}

#[test]
fn a_full_disk_is_reported() {
    let scratch = session(STACKS);
    for format in ["pprof", "firefox", "syscap", "json", "csv"] {
        scratch.fails(&format!("opreport --format={format} >/dev/full"), 1, &["No space"]);
    }
}
