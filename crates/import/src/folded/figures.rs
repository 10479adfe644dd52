//! The figures of folded stacks: counts of samples, sums of periods, or times with fractions.

use operf_profile::{Metric, MetricId, Observation, Profile, Rate, Tally};

use crate::assembly::plain_event;
use crate::{Problem, text};

const MILLION: u64 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Whole,
    /// As `1.250`, whose point could also set thousands apart.
    Doubtful,
    Decimal,
}

#[derive(Clone, Copy)]
pub struct Figure {
    whole: u64,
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
        let value: f64 = word.parse().ok().filter(|it| (0.0..u64::MAX as f64).contains(it))?;
        let spelling = match word.split_once('.').map(|(whole, rest)| (whole.len(), rest.len())) {
            Some((1..=3, 3)) if value >= 1.0 => Spelling::Doubtful,
            _ => Spelling::Decimal,
        };
        // However small it is, a stack does not vanish.
        let fraction = (value.fract() * MILLION as f64).round() as u128;
        let millionths = (value as u128 * u128::from(MILLION) + fraction).max((value > 0.0).into());
        Some(Self { whole: (millionths / u128::from(MILLION)) as u64, millionths, spelling })
    }
}

/// What all of a file's figures show, which is known only at its end.
#[derive(Default)]
pub struct Figures {
    total_millionths: u128,
    /// The most places that any needs after its point.
    decimals: u32,
    has_whole: bool,
    has_decimal: bool,
    first_doubtful_line: Option<u64>,
}

impl Figures {
    /// The tally of a figure, until [`Self::settle`]: the count is its whole part, and the weight
    /// all of it in millionths.
    pub fn add(&mut self, figure: Figure, line_number: u64) -> Tally {
        self.total_millionths = self.total_millionths.saturating_add(figure.millionths);
        while !figure.millionths.is_multiple_of(self.step().into()) {
            self.decimals += 1;
        }
        match figure.spelling {
            Spelling::Whole => self.has_whole = true,
            Spelling::Decimal => self.has_decimal = true,
            Spelling::Doubtful => _ = self.first_doubtful_line.get_or_insert(line_number),
        }
        Tally { count: figure.whole, weight: figure.millionths.try_into().unwrap_or(u64::MAX) }
    }

    /// The millionths in the last place that the figures need.
    fn step(&self) -> u64 {
        MILLION / 10_u64.pow(self.decimals)
    }

    /// Gives the observations their final tallies, and describes their metric.
    pub fn settle(self, profile: &mut Profile, metric: MetricId) -> Result<(), Problem> {
        if let Some(line) = self.first_doubtful_line.filter(|_| self.has_whole && !self.has_decimal)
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
            observations.iter_mut().for_each(|it| it.tally.weight = it.tally.count);
            metrics[metric].granularity = granularity_of_periods(observations).unwrap_or(1);
            return Ok(());
        }
        if self.total_millionths > i64::MAX as u128 {
            return Err(Problem::TooLarge(
                "9 million million in figures that have fractions".into(),
            ));
        }
        // Counts are whole. Weights have one unit in all files, so that those can be compared.
        observations.iter_mut().for_each(|it| it.tally.count = it.tally.weight / self.step());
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

/// Most stacks have one sample or a few, so a rare stack's count is about what one sample added.
fn rare_count(samples: &[Observation]) -> Option<u64> {
    let mut counts = Vec::from_iter(samples.iter().map(|sample| sample.tally.count));
    (!counts.is_empty()).then(|| *counts.select_nth_unstable(samples.len() / 4).1)
}

/// What one sample added, if the figures look like sums of periods or microseconds.
fn granularity_of_periods(samples: &[Observation]) -> Option<u64> {
    const FEWEST_STACKS: usize = 20;
    const SHORTEST_PERIOD: u64 = 1000;
    rare_count(samples).filter(|&count| samples.len() >= FEWEST_STACKS && count >= SHORTEST_PERIOD)
}
