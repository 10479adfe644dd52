//! The full-screen view, in a tmux server of the test's own.

use operf_profile::Tid;
use operf_test_support::{Scratch, Tmux};

use crate::{BUSY, share};

fn shell() -> Tmux {
    let scratch = Scratch::default();
    scratch.cc("busy", BUSY, "");
    let tmux = Tmux::new(scratch, "PS1=ready: bash --norc --noediting");
    tmux.wait_for("ready:");
    tmux.enter("stty -g > settings");
    tmux
}

/// Starts `optop` on the busy program, and returns its process id.
fn start(tmux: &Tmux, flags: &str) -> String {
    tmux.enter(&format!("clear; sh -c \"echo \\$\\$ > pid; exec optop -d 0.1 {flags} ./busy\""));
    tmux.wait_until(|screen| screen.contains("[.] other") && screen.contains("q quit"));
    tmux.scratch.sh("cat pid").stdout.trim().into()
}

#[track_caller]
fn assert_restored(tmux: &Tmux) -> String {
    let screen = tmux.wait_until(|it| it.trim_end().ends_with("ready:") && !it.contains("q quit"));
    assert_eq!(tmux.run("display -p '#{alternate_on} #{cursor_flag}'"), "0 1\n");
    tmux.enter("clear; stty -g | cmp - settings && echo same-$((1+1))");
    tmux.wait_for("same-2");
    screen
}

#[test]
#[ignore = "needs tmux"]
fn keys_filter_sort_and_step_into_callers() {
    let tmux = shell();
    start(&tmux, "");
    tmux.keys("/ LEAF Enter");
    tmux.wait_until(|screen| screen.contains("containing 'LEAF'") && !screen.contains("other"));
    tmux.keys("Enter");
    tmux.wait_until(|it| share(it, " left") > share(it, " right") && it.contains("] right"));
    tmux.keys("Down Enter");
    tmux.wait_until(|it| it.contains("callers of right") && it.contains("[.] main"));
    tmux.keys("Left Left Escape");
    tmux.wait_for("[.] other");
    tmux.keys("t");
    tmux.wait_until(|it| it.contains("Functions by total") && it.contains("[.] main"));
    tmux.keys("s");
    tmux.wait_for("pid  program");
    tmux.keys("Enter");
    tmux.wait_until(|it| it.contains("Processes > busy (") && it.contains("[.] leaf"));
    tmux.run("resize-window -x 80 -y 14");
    tmux.keys("?");
    tmux.wait_until(|it| it.starts_with("Up, Down") && it.contains("Any key closes this help."));
    tmux.keys("x q");
    assert_restored(&tmux);
}

#[test]
#[ignore = "needs tmux"]
fn a_paused_view_survives_resizes_and_is_what_gets_saved() {
    let tmux = shell();
    start(&tmux, "--no-callgraph");
    tmux.keys("p");
    let paused = tmux.wait_for("PAUSED");
    tmux.keys("Enter");
    tmux.wait_for("needs call stacks");
    tmux.keys("Home");
    for (width, height) in [(3, 2), (1, 1), (130, 40)] {
        tmux.run(&format!("resize-window -x {width} -y {height}"));
    }
    let resized =
        tmux.wait_until(|it| it.lines().nth(39).is_some_and(|last| last.contains("q quit")));
    assert!(paused.lines().take(6).eq(resized.lines().take(6)), "{paused}\n{resized}");

    tmux.keys("w");
    let samples = paused.lines().nth(1).unwrap().split(' ').nth(1).unwrap();
    tmux.wait_for(&format!("saved {samples} samples"));
    assert!(tmux.scratch.sh("opreport").stdout.contains(&format!("{samples} 100.000 busy")));
    tmux.keys("p");
    tmux.wait_until(|screen| screen.lines().next() != paused.lines().next());
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_is_restored_however_it_ends() {
    let tmux = shell();
    for signal in ["INT", "TERM", "HUP", "QUIT"] {
        let pid = start(&tmux, "");
        let command = tmux.scratch.sh(&format!("cat /proc/{pid}/task/{pid}/children")).stdout;
        tmux.scratch.sh(&format!("kill -{signal} {pid}"));
        assert_restored(&tmux);
        if signal == "QUIT" {
            tmux.scratch.sh(&format!("kill {command}"));
        }
    }
    start(&tmux, "");
    tmux.keys("C-z");
    assert_restored(&tmux);
    tmux.enter("fg");
    tmux.wait_for("q quit");
    tmux.keys("C-c");
    assert_restored(&tmux);
}

#[test]
#[ignore = "needs tmux"]
fn a_command_that_ends_leaves_its_last_frame_and_its_output() {
    let tmux = shell();
    tmux.enter("optop --rows=5 sh -c \"./busy briefly; cat; echo bye-$((1+1)) >&2; exit 7\"");
    tmux.wait_for("status: 7");
    let screen = assert_restored(&tmux);
    assert!(screen.contains("[.] leaf") && screen.contains("wrote:\nbye-2"), "{screen}");
}

#[test]
#[ignore = "needs tmux"]
fn closing_the_terminal_ends_it_and_its_command() {
    let tmux = shell();
    let pid = start(&tmux, "");
    let command = tmux.scratch.sh(&format!("cat /proc/{pid}/task/{pid}/children")).stdout;
    tmux.run("new-window sleep 100");
    tmux.run("kill-window -t :0");
    let has_ended =
        |pid: &str| operf_sys::Process::find(Tid(pid.trim().parse().unwrap())).is_none();
    tmux.wait_until(|_| has_ended(&pid) && has_ended(&command));
}
