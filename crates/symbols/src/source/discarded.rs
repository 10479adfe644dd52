//! Hides the DWARF of functions that the linker discarded, as with `--gc-sections`.
//!
//! Linkers leave that DWARF in place, at address 0. Code in a position-independent file starts soon
//! after 0, so a long discarded function would lend its lines to real ones.
//!
//! The guess is that in a linked file, whatever starts at address 0 was discarded. Its line
//! sequences are found without running the line programs, by a search for the bytes of a
//! `DW_LNE_set_address` with an operand of 0. The source lines of every report depend on this.
//!
//! Only the line tables are mended. A long discarded function can still hide the inlined calls of
//! the real functions whose addresses it seems to cover.

use gimli::{DebugLine, DebugLineOffset, UnitOffset, UnitRef};

use super::reader::Reader;
use crate::Binary;

/// Moves the line sequences at address 0 to the highest address, which is a tombstone that `gimli`
/// skips.
pub(super) fn mark_sequences(file: &Binary, section: &mut [u8]) {
    // In an object that is not linked, such as a kernel module, code does start at 0.
    if file.headers.segments.is_empty() {
        return;
    }
    let size = file.word_size();
    // An extended opcode is a zero, its length, and its number.
    let opcode = [0, size + 1, gimli::DW_LNE_set_address.0];
    let mut offset = 0;
    while let Ok(program) =
        DebugLine::new(section, file.endian()).program(DebugLineOffset(offset), size, None, None)
    {
        let header = program.header();
        offset += usize::from(header.format().initial_length_size()) + header.unit_length();
        let start = offset - header.raw_program_buf().len();
        for at in start..offset.saturating_sub(2 + usize::from(size)) {
            if section[at..at + 3] == opcode {
                let address = &mut section[at + 3..][..size.into()];
                if address.iter().all(|&byte| byte == 0) {
                    address.fill(0xff);
                }
            }
        }
    }
}

/// Whether the DIE of a function starts at address 0.
pub(super) fn is_discarded(unit: UnitRef<Reader>, function: UnitOffset) -> bool {
    let start = unit.entry(function).ok().and_then(|entry| entry.attr_value(gimli::DW_AT_low_pc));
    start.is_some_and(|start| unit.attr_address(start) == Ok(Some(0)))
}
