//! What the layouts of a report share.

use std::time::{Duration, SystemTime};

use crate::flags::Flags;
use crate::mode::Mode;

/// What is the same in all the reports of one invocation.
pub struct Invocation<'a> {
    pub flags: &'a Flags,
    pub mode: &'a Mode,
    pub subject: String,
}

pub fn time_since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Such as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// What ends the title of a mean.
pub fn runs_remark(runs: usize) -> String {
    if runs > 1 { format!(" (mean of {runs} runs)") } else { String::new() }
}

/// What ends a row of a mean.
pub fn spread_remark(spread: Option<f64>) -> String {
    spread.map(|spread| format!("  ( +- {spread:5.2}% )")).unwrap_or_default()
}
