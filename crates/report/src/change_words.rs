//! The words in which the viewer and the flame graph describe the findings of a comparison.

use operf_analysis::{Measure, Shift, Verdict};
use operf_profile::Metric;

/// The word for a function's change, which is also the name of its colour.
pub(crate) fn verdict_word(event: &Metric, shift: Option<&Shift>) -> &'static str {
    shift.filter(|shift| shift.interval.is_some()).map_or("untested", |it| it.verdict().word(event))
}

/// The word for the cost that a comparison judged.
pub(crate) fn measure_word(measure: Measure) -> &'static str {
    match measure {
        Measure::Own => "self",
        Measure::Total => "total",
    }
}

/// A change in words: `slower: +20.0% (interval +12.1% to +28.5%)`.
pub(crate) fn describe_shift(event: &Metric, shift: &Shift) -> String {
    let verdict = match shift.verdict() {
        Verdict::Noise => "within noise",
        Verdict::Slower if event.is_heap() => "larger",
        Verdict::Faster if event.is_heap() => "smaller",
        verdict => verdict.word(event),
    };
    match (shift.before.samples, shift.after.samples, shift.interval) {
        (.., None) => "untested".into(),
        (0, ..) => format!("{verdict}: new"),
        (_, 0, _) => format!("{verdict}: gone"),
        (.., Some([least, most])) => {
            format!("{verdict}: {:+.1}% (interval {least:+.1}% to {most:+.1}%)", shift.percent())
        }
    }
}

/// A sentence on how a function changed. `shift` is `None` if the comparison left the function out.
pub(crate) fn describe_change(event: &Metric, measure: Measure, shift: Option<&Shift>) -> String {
    let finding = match shift.filter(|shift| shift.interval.is_some()) {
        Some(shift) => describe_shift(event, shift),
        None => "untested: it has too few samples, or is under the threshold".into(),
    };
    let whole = if event.is_heap() { "the whole profile" } else { "all samples" };
    format!("In {whole}, the function's {} is {finding}", measure_word(measure))
}
