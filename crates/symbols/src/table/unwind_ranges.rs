//! The extents of functions according to `.eh_frame`, which survives stripping.

use std::ops::Range;

use gimli::{BaseAddresses, CieOrFde, EhFrame, EhFrameHdr, UnwindSection};

use crate::{Binary, Extent};

/// The linked addresses that each FDE covers, in order.
pub(super) fn unwind_ranges(binary: &Binary) -> Vec<Range<u64>> {
    let Some(extent) = binary.section_header(".eh_frame").or_else(|| through_header(binary)) else {
        return Vec::new();
    };
    let bytes = binary.read_extent(extent).unwrap_or_default();
    let mut section = EhFrame::new(&bytes, binary.endian());
    section.set_address_size(binary.word_size());
    let bases = BaseAddresses::default().set_eh_frame(extent.address);
    let mut entries = section.entries(&bases);
    let mut ranges = Vec::new();
    while let Ok(Some(entry)) = entries.next() {
        if let CieOrFde::Fde(partial) = entry
            && let Ok(entry) = partial.parse(EhFrame::cie_from_offset)
        {
            ranges.push(entry.initial_address()..entry.end_address());
        }
    }
    ranges.sort_unstable_by_key(|range| (range.start, range.end));
    ranges
}

/// Finds `.eh_frame` without section headers, through `.eh_frame_hdr`. That does not give its size,
/// so it is taken to reach the end of its segment.
fn through_header(binary: &Binary) -> Option<Extent> {
    let extent = binary.eh_frame_header()?;
    let bytes = binary.read_extent(extent)?;
    let bases = BaseAddresses::default().set_eh_frame_hdr(extent.address);
    let header = EhFrameHdr::new(&bytes, binary.endian()).parse(&bases, binary.word_size()).ok()?;
    binary.rest_of_segment(header.eh_frame_ptr().direct().ok()?)
}
