//! The value of `time:`: a part of a run, in seconds from its start.

use std::time::Duration;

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

    /// Whether the time slice that starts at this millisecond belongs to the range.
    pub fn holds(self, slice_start_ms: u64) -> bool {
        (self.from..self.to).contains(&Duration::from_millis(slice_start_ms))
    }
}
