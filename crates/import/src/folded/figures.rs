//! The numbers that end the lines of folded stacks, which we call figures.
//!
//! The format does not say what they are: counts of samples, sums of periods, or times with
//! fractions. So two things are guessed from all the figures of a file:
//!
//! - Whether `1.250` is a fraction. It is taken for one unless the file also has whole numbers and
//!   no figure that is surely a fraction. Then the point may set thousands apart, and the file is
//!   refused.
//! - The metric's granularity, which is how much one real sample added. Comparisons divide by it to
//!   judge noise; without it, a sum of periods would pass for millions of samples and every
//!   difference would look significant. It is taken from the rare stacks, which have about one
//!   sample each. Totals and shares do not depend on it.

use operf_profile::{Metric, MetricId, Observation, Profile, Rate, Tally};

use crate::assembly::plain_event;
use crate::{Problem, text};

const MILLION: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    /// Digits alone.
    Whole,
    /// Like `1.250`, whose point could also set thousands apart.
    Ambiguous,
    /// Surely not a whole number with a separator, like `0.250` or `3e-05`.
    Decimal,
}

#[derive(Clone, Copy)]
pub struct Figure {
    /// The part before the point.
    whole: u64,
    /// The whole value, times a million.
    millionths: u128,
    spelling: Spelling,
}

impl Figure {
    pub fn parse(word: &[u8]) -> Option<Self> {
        if word.iter().all(u8::is_ascii_digit) {
            let whole = text::number(word, 10)?;
            let millionths = u128::from(whole) * u128::from(MILLION);
            return Some(Self { whole, millionths, spelling: Spelling::Whole });
        }
        let word = str::from_utf8(word).ok()?;
        let value: f64 = word.parse().ok()?;
        if !(0.0..u64::MAX as f64).contains(&value) {
            return None;
        }
        let could_be_thousands = word
            .split_once('.')
            .is_some_and(|(before, after)| (1..=3).contains(&before.len()) && after.len() == 3);
        let spelling = if could_be_thousands && value >= 1.0 {
            Spelling::Ambiguous
        } else {
            Spelling::Decimal
        };
        let fraction = (value.fract() * MILLION as f64).round() as u128;
        let mut millionths = value as u128 * u128::from(MILLION) + fraction;
        if value > 0.0 {
            // However small its figure is, a stack does not vanish.
            millionths = millionths.max(1);
        }
        Some(Self { whole: (millionths / u128::from(MILLION)) as u64, millionths, spelling })
    }
}

/// What all of a file's figures show, which is known only at its end.
#[derive(Default)]
pub struct Figures {
    total_millionths: u128,
    /// The most decimal places that any figure needs, up to six.
    decimals: u32,
    has_whole: bool,
    has_decimal: bool,
    first_ambiguous_line: Option<u64>,
}

impl Figures {
    /// Takes account of a figure, and returns a tally that holds it until [`Self::settle`]: the
    /// count is its whole part, and the weight is all of it in millionths.
    pub fn add(&mut self, figure: Figure, line_number: u64) -> Tally {
        self.total_millionths = self.total_millionths.saturating_add(figure.millionths);
        while !figure.millionths.is_multiple_of(self.step().into()) {
            self.decimals += 1;
        }
        match figure.spelling {
            Spelling::Whole => self.has_whole = true,
            Spelling::Decimal => self.has_decimal = true,
            Spelling::Ambiguous => {
                self.first_ambiguous_line.get_or_insert(line_number);
            }
        }
        Tally { count: figure.whole, weight: figure.millionths.try_into().unwrap_or(u64::MAX) }
    }

    /// The value of the last decimal place in use, in millionths.
    fn step(&self) -> u64 {
        MILLION / 10_u64.pow(self.decimals)
    }

    /// Gives the observations their final tallies, and describes their metric.
    pub fn settle(self, profile: &mut Profile, metric: MetricId) -> Result<(), Problem> {
        if self.has_whole
            && !self.has_decimal
            && let Some(line) = self.first_ambiguous_line
        {
            return Err(Problem::Refused(
                format!(
                    "the point in the figure of line {line} could set a fraction or thousands apart"
                ),
                "write thousands without a point, or add a 0 to a fraction of three digits",
            ));
        }
        let Profile { observations, metrics, .. } = profile;
        if self.decimals == 0 {
            for sample in observations.iter_mut() {
                sample.tally.weight = sample.tally.count;
            }
            metrics[metric].granularity = granularity_of_periods(observations).unwrap_or(1);
            return Ok(());
        }
        if self.total_millionths > i64::MAX as u128 {
            return Err(Problem::TooLarge(
                "9 million million in figures that have fractions".into(),
            ));
        }
        // Counts must be whole, so they are in the last decimal place. Weights stay in millionths,
        // so that files with more and fewer decimals can be compared.
        for sample in observations.iter_mut() {
            sample.tally.count = sample.tally.weight / self.step();
        }
        let description = format!("The file's figures, times {}", MILLION / self.step());
        metrics[metric] = Metric {
            rate: Rate::Period(self.step()),
            unit_name: Some(Metric::MILLIONTHS.into()),
            granularity: rare_count(observations).unwrap_or(1),
            ..plain_event("figures", &description)
        };
        Ok(())
    }
}

/// The lower quartile of the counts. Most stacks have one sample or a few, so that is about what
/// one sample added.
fn rare_count(samples: &[Observation]) -> Option<u64> {
    if samples.is_empty() {
        return None;
    }
    let mut counts = Vec::from_iter(samples.iter().map(|sample| sample.tally.count));
    let (_, &mut quartile, _) = counts.select_nth_unstable(samples.len() / 4);
    Some(quartile)
}

/// What one sample added, if whole figures look like sums of periods or of microseconds: there are
/// many stacks, and even the rare ones have large counts.
fn granularity_of_periods(samples: &[Observation]) -> Option<u64> {
    const FEWEST_STACKS: usize = 20;
    const SHORTEST_PERIOD: u64 = 1000;
    rare_count(samples).filter(|&count| samples.len() >= FEWEST_STACKS && count >= SHORTEST_PERIOD)
}
