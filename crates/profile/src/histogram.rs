//! The distribution of many durations, in bounded space.

/// Up to this many values are kept exactly.
const EXACT_VALUES: u64 = 1000;
/// Beyond that, values keep this many leading bits, and so stay within 0.8%.
const KEPT_BITS: u32 = 7;

/// How often each value occurred. The result does not depend on the order of adding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram {
    /// Values in rising order, each with its count.
    counts: Vec<(u64, u64)>,
    total: u64,
}

/// The middle of the range of values that share their leading bits with `value`.
fn rounded(value: u64) -> u64 {
    let dropped = (u64::BITS - value.leading_zeros()).saturating_sub(KEPT_BITS);
    let half_range = (1 << dropped) >> 1;
    ((value >> dropped) << dropped) | half_range
}

impl Histogram {
    /// Adds `count` occurrences of `value`.
    pub fn add(&mut self, value: u64, count: u64) {
        let was_exact = self.is_exact();
        self.total = self.total.saturating_add(count);
        if was_exact && !self.is_exact() {
            for (value, count) in std::mem::take(&mut self.counts) {
                self.insert(rounded(value), count);
            }
        }
        self.insert(if self.is_exact() { value } else { rounded(value) }, count);
    }

    fn insert(&mut self, value: u64, count: u64) {
        match self.counts.binary_search_by_key(&value, |&(value, _)| value) {
            Ok(at) => self.counts[at].1 = self.counts[at].1.saturating_add(count),
            // Most call paths are taken once, and a vector would start with room for four.
            Err(_) if count > 0 && self.counts.is_empty() => self.counts = vec![(value, count)],
            Err(at) if count > 0 => self.counts.insert(at, (value, count)),
            Err(_) => {}
        }
    }

    /// Whether no value has been rounded.
    pub fn is_exact(&self) -> bool {
        self.total <= EXACT_VALUES
    }

    /// The bytes that it has allocated.
    pub fn heap_bytes(&self) -> usize {
        self.counts.capacity() * size_of::<(u64, u64)>()
    }

    /// The values in rising order, each with its count.
    pub fn counts(&self) -> &[(u64, u64)] {
        &self.counts
    }

    /// The smallest value that `percent` of all values do not exceed.
    pub fn percentile(&self, percent: u8) -> Option<u64> {
        let rank = (u128::from(self.total) * u128::from(percent)).div_ceil(100);
        let mut seen = 0;
        for &(value, count) in &self.counts {
            seen += u128::from(count);
            if seen >= rank {
                return Some(value);
            }
        }
        None
    }
}

impl From<Vec<(u64, u64)>> for Histogram {
    fn from(counts: Vec<(u64, u64)>) -> Self {
        let mut histogram = Self::default();
        for (value, count) in counts {
            histogram.add(value, count);
        }
        histogram
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(values: impl Iterator<Item = u64>) -> Histogram {
        Vec::from_iter(values.map(|value| (value, 1))).into()
    }

    #[test]
    fn few_values_give_exact_percentiles() {
        let histogram = of([98_001, 11_002, 10_003, 11_004, 10_005].into_iter());
        assert_eq!(histogram.percentile(50), Some(11_002));
        assert_eq!(histogram.percentile(99), Some(98_001));
        assert_eq!(Histogram::default().percentile(50), None);
    }

    #[test]
    fn many_values_stay_close_and_small_in_any_order() {
        let histogram = of((1..=100_000).map(|value| value * 7));
        assert_eq!(histogram, of((1..=100_000).rev().map(|value| value * 7)));
        assert!(histogram.counts().len() < 1000);
        for percent in [1, 50, 99] {
            let exact = u64::from(percent) * 7000;
            assert!(histogram.percentile(percent).unwrap().abs_diff(exact) * 125 <= exact);
        }
    }
}
