//! The value of `time:`: a part of a run, in seconds from its start.

use std::ops::Range;
use std::time::Duration;

use operf_profile::RunTime;

/// From `from` up to but not including `to`, so that adjoining ranges share no sample.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeRange {
    from: Duration,
    to: Duration,
}

impl TimeRange {
    /// Reads `FROM-TO`, where either end may be left out.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const FORM: &str = "give seconds from the start of the run, as in time:1.5-3 or time:2-";
        let seconds = |text: &str, open: Duration| match text {
            "" => Some(open),
            _ => Duration::try_from_secs_f64(text.parse().ok()?).ok(),
        };
        let (from, to) = text.split_once('-').ok_or(FORM)?;
        let from = seconds(from, Duration::ZERO).ok_or(FORM)?;
        let to = seconds(to, Duration::MAX).ok_or(FORM)?;
        if from < to { Ok(Self { from, to }) } else { Err("the range must end after it begins") }
    }

    /// The range as run times. A time slice belongs to the range if it starts within it.
    pub fn starts(self) -> Range<RunTime> {
        self.from.into()..self.to.into()
    }
}
