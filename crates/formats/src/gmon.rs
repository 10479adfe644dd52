//! `gmon.out`, as `gprof` reads it.

use std::collections::BTreeMap;
use std::io::{self, Write};

const HISTOGRAM_TAG: u8 = 0;
const ARC_TAG: u8 = 1;
/// Two bytes each. Samples further apart than this are not in one program's code.
const MOST_BINS: u64 = 1 << 29;

/// The samples cannot be put in a histogram.
#[derive(Debug, thiserror::Error)]
#[error(
    "the samples lie between {0:#x} and {1:#x}, which is too far apart for gmon.out\n\
     hint: leave out the stray ones with --threshold"
)]
pub struct TooWide(u64, u64);

/// Sample counts in bins of equal width.
#[derive(Debug)]
pub struct Histogram {
    low: u64,
    high: u64,
    bin_bytes: u64,
    bins: BTreeMap<u64, u64>,
}

impl Histogram {
    /// Takes counts by address.
    pub fn new(samples: &BTreeMap<u64, u64>) -> Result<Self, TooWide> {
        let bin_bytes = if samples.keys().all(|address| address % 4 == 0) { 8 } else { 2 };
        let first = samples.keys().next().copied().unwrap_or(0);
        let last = samples.keys().next_back().copied().unwrap_or(0);
        let low = first - first % bin_bytes;
        let high = last.checked_add(1).and_then(|end| end.checked_next_multiple_of(bin_bytes));
        let high = high.filter(|high| (high - low) / bin_bytes <= MOST_BINS);
        let high = high.ok_or(TooWide(first, last))?;
        let mut bins = BTreeMap::<u64, u64>::new();
        for (address, &count) in samples {
            let bin = bins.entry((address - low) / bin_bytes).or_default();
            *bin = bin.saturating_add(count);
        }
        Ok(Self { low, high, bin_bytes, bins })
    }

    /// How many samples the file will lack, because a bin holds only 65,535.
    pub fn overflow(&self) -> u64 {
        let excess = self.bins.values().map(|count| count.saturating_sub(u16::MAX.into()));
        excess.fold(0, u64::saturating_add)
    }
}

/// Writes the file in this machine's byte order. `arcs` are counts by return address and callee.
pub fn write(
    out: &mut impl Write,
    histogram: &Histogram,
    arcs: &BTreeMap<(u64, u64), u64>,
    is_64_bit: bool,
) -> io::Result<()> {
    let address = |address: u64| match is_64_bit {
        true => address.to_ne_bytes().to_vec(),
        false => (address as u32).to_ne_bytes().to_vec(),
    };
    let Histogram { low, high, bin_bytes, bins } = histogram;
    let (version, samples_per_unit) = (1_u32.to_ne_bytes(), 1_u32.to_ne_bytes());
    let length = (high - low) / bin_bytes;
    out.write_all(&[&b"gmon"[..], &version, &[0; 12], &[HISTOGRAM_TAG]].concat())?;
    out.write_all(&[address(*low), address(*high)].concat())?;
    out.write_all(&[(length as u32).to_ne_bytes(), samples_per_unit].concat())?;
    // The unit's name in 15 bytes, and its abbreviation.
    out.write_all(b"samples\0\0\0\0\0\0\0\x001")?;
    let mut next = 0;
    for (&index, &count) in bins {
        (next..index).try_for_each(|_| out.write_all(&[0; 2]))?;
        out.write_all(&u16::try_from(count).unwrap_or(u16::MAX).to_ne_bytes())?;
        next = index + 1;
    }
    (next..length).try_for_each(|_| out.write_all(&[0; 2]))?;
    arcs.iter().try_for_each(|(&(from, to), &count)| {
        let count = u32::try_from(count).unwrap_or(u32::MAX).to_ne_bytes();
        out.write_all(&[&[ARC_TAG][..], &address(from), &address(to), &count].concat())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aligned_addresses_get_wide_bins_that_saturate() {
        let histogram = Histogram::new(&[(0x104, 70_000), (0x110, 1), (0x114, 2)].into()).unwrap();
        assert_eq!(histogram.overflow(), 70_000 - 65_535);
        let mut bytes = Vec::new();
        write(&mut bytes, &histogram, &[((0x108, 0x110), 3)].into(), false).unwrap();
        assert_eq!(bytes[21..33], [0x100_u32, 0x118, 3].map(u32::to_ne_bytes).concat());
        assert_eq!(bytes[53..59], [u16::MAX, 0, 3].map(u16::to_ne_bytes).concat());
        assert_eq!(bytes[60..], [0x108_u32, 0x110, 3].map(u32::to_ne_bytes).concat());
    }

    #[test]
    fn a_huge_span_is_refused() {
        assert!(Histogram::new(&[(0, 1), (1 << 40, 1)].into()).is_err());
        assert!(Histogram::new(&[(u64::MAX, 1)].into()).is_err());
    }
}
