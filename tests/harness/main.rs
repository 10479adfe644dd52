//! The test support itself: a hang fails its test, and leaves nothing running.

#![warn(clippy::disallowed_methods)]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use operf_test_support::{Process, Scratch, Stream, send_signal, wait_until};

/// A zombie counts as ended, since the first process of a container may never reap it.
fn has_ended(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
}

#[test]
fn an_expired_deadline_fails_names_the_command_and_kills_what_it_started() {
    // Each script prints the id of a sleeper: a child, one in another session, or an orphan.
    type Wait = fn(&mut Process);
    let cases: [(&str, Wait); 3] = [
        ("sleep 999 & echo $!; wait", |shell| _ = shell.wait()),
        ("cd /; setsid sleep 999 & echo $!; wait", |shell| _ = shell.expect(Stream::Stdout, "no")),
        ("sleep 999 & echo $!", |shell| _ = shell.output()),
    ];
    for (script, wait) in cases {
        let mut sleeper = String::new();
        let failure = catch_unwind(AssertUnwindSafe(|| {
            let scratch = Scratch::default();
            let mut shell = Process::spawn(scratch.command("sh").args(["-c", script]));
            sleeper = shell.read_line(Stream::Stdout);
            wait(&mut shell.with_deadline(Duration::from_millis(200)));
        }));
        let message = failure.unwrap_err().downcast::<String>().unwrap();
        assert!(message.starts_with(&format!("`sh -c {script}` hung")), "{message}");
        assert!(message.contains(&format!("within 200ms\n{sleeper}\n")), "{message}");
        wait_until("the sleeper ends", || has_ended(&sleeper));
    }
}

#[test]
fn a_background_script_ends_with_a_test_that_is_killed() {
    let scratch = Scratch::default();
    // This test runs itself again, as the one to be killed.
    if std::env::var_os("IS_VICTIM").is_some() {
        let mut script = scratch.background("sleep 999 & echo $!; wait");
        eprintln!("{}", script.expect(""));
        send_signal("KILL", std::process::id());
        return;
    }
    let mut victim = scratch.command(std::env::current_exe().unwrap());
    victim.args(["--nocapture", "a_background_script_ends"]);
    victim.env("IS_VICTIM", "1").env("TMPDIR", scratch.dir());
    let mut victim = Process::spawn(&mut victim);
    let sleeper: u32 = victim.read_line(Stream::Stderr).parse().unwrap();
    assert_eq!(victim.wait().code(), None);
    wait_until("the sleeper ends", || has_ended(&sleeper.to_string()));
}

#[test]
fn every_suite_has_clippy_refuse_waits_without_a_deadline() {
    for suite in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests")).unwrap() {
        let main = suite.unwrap().path().join("main.rs");
        if let Ok(text) = std::fs::read_to_string(&main) {
            assert!(text.contains("\n#![warn(clippy::disallowed_methods)]\n"), "{main:?}");
        }
    }
}
