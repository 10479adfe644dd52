//! Amounts with their units, and shares that need no exponent.

use operf_analysis::{Selection, percent};
use operf_profile::{HeapMetric, Metric, Name, Tally, Unit, short_duration};

use super::row::{FAINT, PLAIN, RED, Row, YELLOW};

pub const AMOUNT_WIDTH: usize = 7;
const SHARE_WIDTH: usize = 6;

/// Shares from these percentages up are red, yellow and plain. Smaller ones are faint.
const HOT: f64 = 20.0;
const WARM: f64 = 5.0;
const VISIBLE: f64 = 0.5;

/// What the figures of one column count, and their sum.
#[derive(Clone, Copy)]
pub struct Scale<'a> {
    event: &'a Metric,
    whole: Tally,
}

impl<'a> Scale<'a> {
    pub fn of(selection: &'a Selection, column: usize) -> Self {
        Self { event: &selection.columns()[column].event, whole: selection.totals().get(column) }
    }

    /// Such as `CPU_CLOCK: 1.20 s of CPU time, in 1,200 samples`.
    pub fn heading(self) -> String {
        let Self { event, whole } = self;
        let name = Name::from(&*event.name);
        let mask =
            if event.unit_mask == 0 { String::new() } else { format!(":{:#x}", event.unit_mask) };
        let amount = self.amount(whole);
        let samples = format!("in {} samples", grouped(whole.count));
        let sum = match (event.unit, event.spoken_amount_word()) {
            _ if event.is_heap() => self.describe_heap(),
            (Unit::WallNanoseconds, _) => {
                format!("{amount} of {}", event.elapsed_time_words())
            }
            (Unit::CpuNanoseconds, _) if event.granularity == 1 => {
                format!("{amount} of CPU time, {samples}")
            }
            (Unit::Count, Some(Metric::MILLIONTHS)) => format!("{amount} in all"),
            (Unit::Count, Some(word)) => format!("{amount} {}", Name::from(word)),
            (Unit::Count, None) if event.granularity == 1 && self.weight(whole) != whole.count => {
                format!("{amount} events, {samples}")
            }
            _ => amount,
        };
        format!("{name}{mask}: {sum}{}", mode_remark(event))
    }

    /// Such as `250 MB not freed, in about 1,024,000 allocations`.
    fn describe_heap(self) -> String {
        let Tally { count, weight } = self.whole;
        let state = match self.event.heap() {
            Some(HeapMetric::Live) => "not freed",
            Some(HeapMetric::Peak) => "at the peak",
            _ => "in all",
        };
        let about = if self.event.granularity > 1 && count > 0 { "about " } else { "" };
        let plural = if count == 1 { "" } else { "s" };
        format!("{} {state}, in {about}{} allocation{plural}", size(weight), grouped(count))
    }

    fn shows_allocations(self) -> bool {
        self.event.heap() == Some(HeapMetric::Allocated)
    }

    pub fn percent(self, tally: Tally) -> f64 {
        percent(tally, self.whole)
    }

    fn weight(self, tally: Tally) -> u64 {
        self.event.fixed_period().map_or(tally.weight, |period| tally.count.saturating_mul(period))
    }

    fn amount(self, tally: Tally) -> String {
        amount_of(self.event, self.weight(tally))
    }

    /// Adds the cells of an amount, of its share, and of any allocations.
    pub fn add_figures(self, row: &mut Row, tally: Tally) {
        self.add_figures_or(row, tally, "-");
    }

    /// Like [`Self::add_figures`], with `nothing` in place of an empty amount.
    pub fn add_figures_or(self, row: &mut Row, tally: Tally, nothing: &str) {
        let is_empty = tally == Tally::default();
        if is_empty {
            row.right(AMOUNT_WIDTH, nothing, FAINT).right(SHARE_WIDTH, "", PLAIN);
        } else {
            let percent = self.percent(tally);
            let style = match percent {
                HOT.. => RED,
                WARM.. => YELLOW,
                VISIBLE.. => PLAIN,
                _ => FAINT,
            };
            row.right(AMOUNT_WIDTH, &self.amount(tally), PLAIN);
            row.right(SHARE_WIDTH, &share(percent), style);
        }
        if self.shows_allocations() {
            let count = if is_empty { String::new() } else { amount(tally.count, Unit::Count) };
            row.right(AMOUNT_WIDTH, &count, PLAIN);
        }
    }

    /// Adds the titles of the cells of [`Self::add_figures`].
    pub fn add_figure_titles(self, row: &mut Row, title: &str) {
        row.right(AMOUNT_WIDTH, title, FAINT).right(SHARE_WIDTH, "%", FAINT);
        if self.shows_allocations() {
            row.right(AMOUNT_WIDTH, "allocs", FAINT);
        }
    }
}

/// The end of a heading that says if an event left out the kernel. The heap and elapsed time are
/// whole even without the kernel's frames.
pub fn mode_remark(event: &Metric) -> &'static str {
    let depends_on_mode =
        matches!(event.unit, Unit::CpuNanoseconds | Unit::Count) && !event.is_heap();
    if depends_on_mode && !event.kernel { " (user mode only)" } else { "" }
}

/// A number of bytes with its unit, in about three digits.
pub fn size(bytes: u64) -> String {
    if bytes == 0 { "0 B".into() } else { amount(bytes, Unit::Bytes) }
}

/// A weight of `event`, in about three digits.
pub fn amount_of(event: &Metric, weight: u64) -> String {
    if event.unit_word() != Metric::MILLIONTHS {
        return amount(weight, event.unit);
    }
    let figure = weight as f64 / 1e6;
    match figure {
        _ if weight == 0 => "0".into(),
        ..0.0001 => "<0.0001".into(),
        ..1.0 => format!("{figure:.5}").trim_end_matches('0').trim_end_matches('.').into(),
        ..999.5 => format!("{figure:.0$}", decimals_for_three_digits(figure)),
        _ => amount(figure.round() as u64, Unit::Count),
    }
}

fn amount(value: u64, unit: Unit) -> String {
    match unit {
        _ if value == 0 => "0".into(),
        Unit::CpuNanoseconds | Unit::WallNanoseconds => short_duration(value),
        Unit::Bytes if value < 1024 => format!("{value} B"),
        Unit::Bytes => {
            in_three_digits(value as f64 / 1024.0, 1024.0, &["KB", "MB", "GB", "TB", "PB", "EB"])
        }
        Unit::Count if value < 1_000_000 => grouped(value),
        Unit::Count => in_three_digits(value as f64 / 1e6, 1000.0, &["M", "G", "T", "P", "E"]),
    }
}

/// Formats `value` in the unit that gives it about three digits. It comes in the first of `units`, and
/// each unit is `step` times the one before.
fn in_three_digits(value: f64, step: f64, units: &[&str]) -> String {
    if value.round() >= step && units.len() > 1 {
        return in_three_digits(value / step, step, &units[1..]);
    }
    let decimals = decimals_for_three_digits(value);
    format!("{value:.decimals$} {}", units[0])
}

fn decimals_for_three_digits(value: f64) -> usize {
    match value {
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    }
}

/// Formats a number with commas between the thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Formats a percentage so that rounding never makes a part look like nothing, or like the whole.
pub fn share(percent: f64) -> String {
    match percent {
        ..0.05 => "<0.1%".into(),
        99.95..100.0 => ">99.9%".into(),
        _ => format!("{percent:.1}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_have_units_and_fit_their_cell() {
        let amounts =
            |unit, values: &[u64]| Vec::from_iter(values.iter().map(|&it| amount(it, unit)));
        assert_eq!(
            amounts(Unit::Bytes, &[0, 1023, 1024, (1 << 20) - 1, 62_896_360, u64::MAX]),
            ["0", "1023 B", "1.00 KB", "1.00 MB", "60.0 MB", "16.0 EB"]
        );
        assert_eq!(
            amounts(Unit::Count, &[7, 1002, 999_999, 1_000_000, 999_999_999, u64::MAX]),
            ["7", "1,002", "999,999", "1.00 M", "1.00 G", "18.4 E"]
        );
        assert_eq!([1.8e-4, 0.05, 99.99, 100.0].map(share), ["<0.1%", "0.1%", ">99.9%", "100.0%"]);
    }
}
