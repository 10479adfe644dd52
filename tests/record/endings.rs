//! How a command ended is stored, shown, and passed on if that is asked for.

use operf_test_support::{Process, Scratch, scratch_for_profiling};
use serde_json::{Value, json};

use crate::scratch_with_shares;

fn report(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.sh("opreport --format=json").stdout).unwrap()
}

#[test]
fn a_failure_is_stored_and_warned_of() {
    let scratch = scratch_with_shares!();
    for (last_words, ending, warning) in [
        ("exit 0", json!({"how": "exited", "status": 0}), None),
        ("exit 7", json!({"how": "exited", "status": 7}), Some("exited with status 7")),
        ("kill -ABRT $$", json!({"how": "killed", "signal": 6}), Some("killed by SIGABRT")),
        ("kill -40 $$", json!({"how": "killed", "signal": 40}), Some("killed by signal 40")),
    ] {
        let recorded = scratch.sh(&format!("operf sh -c './shares; {last_words}'")).stderr;
        assert!(!recorded.contains("warning: the command"), "{recorded}");
        assert_eq!(report(&scratch)["runs"][0]["ending"], ending);
        let warnings = scratch.sh("opreport").stderr;
        assert_eq!(warnings.contains("the command"), warning.is_some(), "{warnings}");
        assert!(warning.is_none_or(|words| warnings.contains(words)), "{warnings}");
    }
    scratch.sh("operf --append true; oparchive -o archive");
    scratch.fails("opreport archive:archive", 0, &["signal 40 in 1 of 2 runs"]);
}

#[test]
fn a_stop_that_was_asked_for_is_stored_and_noted_whatever_the_status() {
    let scratch = scratch_with_shares!();
    scratch.sh("operf --duration=0.5 sh -c 'trap \"exit 0\" TERM; while :; do :; done'");
    let timed = report(&scratch);
    assert_eq!(timed["runs"][0]["ending"], json!({"how": "time_limit"}));
    assert_eq!(timed["notes"][0]["text"], "the command was stopped by --duration");

    let mut recorder = scratch.background("exec operf ./shares wait");
    recorder.nudge();
    recorder.expect("done");
    recorder.signal("TERM");
    recorder.finish();
    assert_eq!(report(&scratch)["runs"][0]["ending"], json!({"how": "interrupted"}));
}

#[test]
fn an_attached_process_has_no_known_ending() {
    let scratch = scratch_for_profiling!();
    scratch
        .sh("sh -c 'while :; do :; done' & trap \"kill $!\" EXIT; operf --duration=0.5 --pid $!");
    assert_eq!(report(&scratch)["runs"][0].get("ending"), Some(&Value::Null));
}

#[test]
fn exit_status_gives_what_a_shell_would() {
    let scratch = scratch_with_shares!();
    scratch.sh("operf --exit-status true");
    scratch.fails("operf --exit-status sh -c 'exit 7'", 7, &["Profiling done"]);
    scratch.fails("operf --exit-status sh -c 'kill -ABRT $$'", 134, &[]);
    scratch.fails("operf --exit-status --duration=0.1 sleep 600", 143, &[]);
    scratch.fails("operf --exit-status --pid $$", 1, &["is for a command"]);

    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = scratch.command("operf");
    command.args(["--exit-status", "--report", "sh", "-c", "./shares >/dev/null; exit 7"]);
    assert_eq!(Process::spawn(command.stdout(closed)).output().status.code(), Some(7));
}
