//! Signals end a recording with every sample saved, and harm nobody.

use operf_test_support::send_signal;

use crate::{assert_known_shares, scratch_with_shares};

#[test]
fn each_stop_signal_saves_everything_and_reaches_the_command() {
    let scratch = scratch_with_shares!();
    // With SIGINT ignored, as after a shell's `&`, the command is asked with SIGTERM instead.
    for (setting, signal, number) in
        [(":", "TERM", 15), (":", "HUP", 1), ("trap '' INT", "INT", 15)]
    {
        let mut recorder = scratch
            .background(&format!("{setting}; exec env --default-signal=HUP operf ./shares wait"));
        recorder.nudge();
        recorder.expect("done");
        recorder.signal(signal);
        assert!(recorder.finish().contains(&format!("killed by signal {number}\n")), "{signal}");
        assert_known_shares(&scratch, "");
        assert_eq!(scratch.sh("opreport").stderr, "");
    }
}

#[test]
fn a_command_that_ignores_the_signal_is_left_running_and_named() {
    let scratch = scratch_with_shares!();
    let mut recorder =
        scratch.background("exec operf sh -c \"trap '' INT TERM; exec ./shares wait\"");
    recorder.nudge();
    recorder.expect("done");
    recorder.signal("INT");
    let pid = recorder.expect("still runs as process").rsplit(' ').next().unwrap().to_owned();
    assert_eq!(recorder.status(), Some(0));
    assert!(send_signal("0", pid));
    assert_known_shares(&scratch, "");
}

#[test]
fn a_hang_up_is_ignored_under_nohup() {
    let scratch = scratch_with_shares!();
    let mut recorder = scratch.background("trap '' HUP; exec operf ./shares wait");
    recorder.expect("ready");
    recorder.signal("HUP");
    recorder.nudge();
    recorder.nudge();
    assert!(!recorder.finish().contains("killed"));
    assert_known_shares(&scratch, "");
}

#[test]
fn a_duration_ends_a_command() {
    let scratch = scratch_with_shares!();
    assert!(scratch.sh("operf --duration=0.2 sleep 600").stderr.contains("killed by signal 15"));
}

#[test]
fn after_kill_9_the_command_lives_and_the_profile_reads() {
    let scratch = scratch_with_shares!();
    let mut recorder = scratch.background("exec operf sh -c './shares wait; echo survived'");
    recorder.nudge();
    recorder.expect("done");
    scratch.sh("until opreport -l | grep -q ' ten$'; do sleep 0.1; done");
    recorder.signal("KILL");
    assert_eq!(recorder.status(), None);
    assert!(scratch.sh("opreport").stderr.contains("cut short"));
    scratch.folded("").assert_share(";sixty$", 48..=70);
    // The command still runs, and must not hold the session's lock.
    scratch.sh("operf true");
    recorder.nudge();
    recorder.expect("survived");
}
