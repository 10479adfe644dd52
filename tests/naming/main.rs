//! Functions with several names, with none, and with names that only a server has.

#![warn(clippy::disallowed_methods)]

mod debuginfod;
mod merged;
mod stripped;

use operf_test_support::Scratch;

/// A fixed rate on the clock, so that counts mean the same with and without a PMU. With small
/// copies of the stack, an ordinary user's rings outlast a recorder that waits for a CPU.
const RECORD: &str = "operf -g --stack-size=8K -e CPU_CLOCK:500000";

/// Spends 70 and 30 percent in two functions that `strip` leaves no trace of but their unwind rules.
const CODEC: &str = r#"#include "burn.h"
KEEP static void encode(void) { BURN(210); }
KEEP static void decode(void) { BURN(90); }
int main(void) { encode(); decode(); return 0; }
"#;

/// The first figure and the last word of each row of a report.
#[track_caller]
fn rows(scratch: &Scratch, flags: &str) -> Vec<(u64, String)> {
    let row = |line: &str| {
        let words = Vec::from_iter(line.split_whitespace());
        (words[0].parse().unwrap(), words[words.len() - 1].to_owned())
    };
    scratch.sh(&format!("opreport -n {flags}")).stdout.lines().map(row).collect()
}

/// The last word of the first row of a report.
#[track_caller]
fn top(scratch: &Scratch, flags: &str) -> String {
    rows(scratch, flags).remove(0).1
}
