//! Runs `operf` on small programs whose shares are known, and reads what `opreport` makes of them.

#![warn(clippy::disallowed_methods)]

mod bare_code;
mod clocks;
mod elsewhere;
mod endings;
mod events;
mod faults;
mod files;
mod heap;
mod history;
mod java;
mod jit;
mod kernel_walk;
mod launch;
mod locks;
mod modes;
mod moved_text;
mod node;
mod other_stacks;
mod peers;
mod privilege;
mod python;
mod signals;
mod stacks;
mod stored_sessions;
mod targets;
mod wall_clock;

use operf_test_support::{Background, Scratch};

/// A fixed rate on the clock, so that counts mean the same with and without a PMU.
const CLOCK: &str = "-e CPU_CLOCK:500000";

/// Stacks of a few frames. An ordinary user's rings hold only dozens of full-sized copies, so a
/// recorder that waits for a CPU would lose enough of those to skew the shares.
const SHALLOW_STACKS: &str = "-g --stack-size=8K";

/// Spends 60, 30 and 10 percent in three functions; see the file for its arguments.
const SHARES: &str = include_str!("programs/shares.c");

/// Builds `./shares` in a folder of its own, or skips the test where the kernel lets us profile nothing.
macro_rules! scratch_with_shares {
    () => {{
        let scratch = operf_test_support::scratch_for_profiling!();
        scratch.cc("shares", crate::SHARES, "-pthread");
        scratch
    }};
}
use scratch_with_shares;

#[track_caller]
fn assert_known_shares(scratch: &Scratch, specification: &str) {
    let stacks = scratch.folded(specification).only("^shares;");
    stacks
        .assert_share(";sixty$", 48..=66)
        .assert_share(";thirty$", 22..=36)
        .assert_share(";ten$", 6..=14);
}

/// Records, with these flags, what a waiting `target` does between a nudge and its `done`.
#[track_caller]
fn record_attached(scratch: &Scratch, target: &mut Background, operf: &str) -> String {
    let mut recorder = scratch.background(&format!("exec {operf}"));
    recorder.expect("Profiler started");
    target.nudge();
    target.expect("done");
    recorder.signal("INT");
    recorder.finish()
}

/// Starts a program that prints `ready` and then waits for a nudge.
fn start_waiting(scratch: &Scratch, script: &str) -> Background {
    let mut target = scratch.background(script);
    target.expect("ready");
    target
}
