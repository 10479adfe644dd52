//! Decodes the file that the loader writes: a histogram of timer ticks over the library's code, and
//! then a table of calls.
//!
//! The histogram's header has the bounds of the code, the number of bins, the ticks a second and
//! the name of the unit.

use std::ops::Range;

use crate::fields::Fields;

/// The magic number of `gmon.out`, with a version that only the loader uses.
pub const MAGIC: &[u8] = b"gmon\xff\xff\x01\x00";
/// The position of the histogram's header.
const BOUNDS_AT: usize = 24;
const DIMENSION: &[u8] = b"seconds\0\0\0\0\0\0\0\0s";
const CALLS_TAG: u32 = 1;
/// The limit on bins with ticks and calls together. The loader keeps about a million calls.
pub const RECORD_LIMIT: usize = 3 << 19;

/// The content of the file. Its addresses are as linked, without the load bias.
pub struct Data {
    pub is_64: bool,
    /// The library's executable segments, rounded out to pages.
    pub code: Range<u64>,
    pub ticks_per_second: u32,
    /// The addresses and ticks of the bins that are not empty.
    pub bins: Vec<(Range<u64>, u16)>,
    /// The calls. A pair of caller and callee can come again for a later run of the program.
    pub calls: Vec<Call>,
    /// Whether the loader met more pairs than the file holds.
    pub lacks_calls: bool,
}

pub struct Call {
    /// The return address; `None` for a caller outside the library.
    pub returns_to: Option<u64>,
    pub callee: u64,
    pub count: u32,
}

impl Data {
    /// Decodes a file. It stops keeping bins, or calls, once those are past [`RECORD_LIMIT`].
    pub fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        // Nothing says how wide an address is, but the name of the unit follows two of them.
        let has_width =
            |width: usize| Fields(bytes).at(BOUNDS_AT + 2 * width + 8).0.starts_with(DIMENSION);
        if !has_width(8) && !has_width(4) {
            return Err("its header is cut short or garbled");
        }
        let data = Self::read(Fields(bytes).at(BOUNDS_AT), has_width(8));
        let data = data.ok_or("its histogram is cut short, or does not fit its header")?;
        if data.calls.iter().any(|call| !data.code.contains(&call.callee)) {
            return Err("a call leads outside the library");
        }
        Ok(data)
    }

    fn read(mut fields: Fields<'_>, is_64: bool) -> Option<Self> {
        let word =
            |from: &mut Fields<'_>| if is_64 { from.u64() } else { from.u32().map(u64::from) };
        let code = word(&mut fields)?..word(&mut fields)?;
        let bin_count = fields.u32()?;
        let ticks_per_second = fields.u32()?;
        let bin_size = code.end.checked_sub(code.start)?.checked_div(bin_count.into())?;
        if ticks_per_second == 0 || bin_size == 0 {
            return None;
        }
        fields.bytes(DIMENSION.len())?;
        let mut bins = Vec::new();
        for start in (0..u64::from(bin_count)).map(|index| code.start + index * bin_size) {
            if let ticks @ 1.. = fields.u16()?
                && bins.len() <= RECORD_LIMIT
            {
                bins.push((start..start + bin_size, ticks));
            }
        }
        if fields.u32()? != CALLS_TAG {
            return None;
        }
        let announced = fields.u32()? as usize;
        let records = std::iter::from_fn(|| {
            // Both addresses count from the start of the code.
            let from = word(&mut fields)?;
            let to = word(&mut fields)?;
            let count = fields.u32()?;
            let returns_to = (from != 0).then(|| code.start.saturating_add(from));
            Some(Call { returns_to, callee: code.start.saturating_add(to), count })
        });
        let calls: Vec<_> =
            records.take(announced).filter(|call| call.count > 0).take(RECORD_LIMIT + 1).collect();
        let lacks_calls = calls.len() < announced;
        Some(Self { is_64, code, ticks_per_second, bins, calls, lacks_calls })
    }
}
