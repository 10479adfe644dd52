//! Writes `gmon.out` for `gprof`: a header, one histogram of samples by address, and call arcs.

use std::collections::BTreeMap;
use std::io::{self, Write};

const VERSION: u32 = 1;
const SPARE_HEADER_BYTES: usize = 12;
const HISTOGRAM_TAG: u8 = 0;
const ARC_TAG: u8 = 1;
/// The limit on a histogram's bins, of two bytes each. Samples that lie further apart than these
/// reach are not in one program's code.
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
    /// Sorts sample counts, keyed by address, into bins.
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
    out.write_all(b"gmon")?;
    out.write_all(&VERSION.to_ne_bytes())?;
    out.write_all(&[0; SPARE_HEADER_BYTES])?;
    write_histogram(out, histogram, is_64_bit)?;
    for (&(return_address, callee), &count) in arcs {
        out.write_all(&[ARC_TAG])?;
        write_address(out, return_address, is_64_bit)?;
        write_address(out, callee, is_64_bit)?;
        out.write_all(&u32::try_from(count).unwrap_or(u32::MAX).to_ne_bytes())?;
    }
    Ok(())
}

fn write_histogram(out: &mut impl Write, histogram: &Histogram, is_64_bit: bool) -> io::Result<()> {
    const SAMPLES_PER_UNIT: u32 = 1;
    let Histogram { low, high, bin_bytes, bins } = histogram;
    let bin_count = (high - low) / bin_bytes;
    out.write_all(&[HISTOGRAM_TAG])?;
    write_address(out, *low, is_64_bit)?;
    write_address(out, *high, is_64_bit)?;
    out.write_all(&(bin_count as u32).to_ne_bytes())?;
    out.write_all(&SAMPLES_PER_UNIT.to_ne_bytes())?;
    // The unit's name takes 15 bytes, and its abbreviation one.
    out.write_all(b"samples\0\0\0\0\0\0\0\x001")?;
    let mut next = 0;
    for (&index, &count) in bins {
        write_empty_bins(out, index - next)?;
        out.write_all(&u16::try_from(count).unwrap_or(u16::MAX).to_ne_bytes())?;
        next = index + 1;
    }
    write_empty_bins(out, bin_count - next)
}

fn write_empty_bins(out: &mut impl Write, count: u64) -> io::Result<()> {
    (0..count).try_for_each(|_| out.write_all(&[0; 2]))
}

fn write_address(out: &mut impl Write, address: u64, is_64_bit: bool) -> io::Result<()> {
    if is_64_bit {
        out.write_all(&address.to_ne_bytes())
    } else {
        out.write_all(&(address as u32).to_ne_bytes())
    }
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
