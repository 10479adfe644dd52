//! Finds a function's FDE in a section of call frame information, and reads its rows.

use std::ops::Range;

use gimli::{
    BaseAddresses, CfaRule, CieOrFde, DebugFrame, EhFrame, EndianSlice, Endianity,
    FrameDescriptionEntry, RegisterRule, RunTimeEndian, UnwindContext, UnwindExpression,
    UnwindSection, Vendor,
};
use rustc_hash::FxHashMap;

use super::{Cfa, Rule, Saved};
use crate::{Architecture, Binary, Extent};

/// A limit against damaged lengths. An FDE has some dozens of bytes, or for a huge function many
/// kilobytes.
const LARGEST_ENTRY: u32 = 16 << 20;
/// An `.eh_frame` up to this size is read whole.
const SMALL_SECTION: u64 = 256 << 10;
/// The bytes of `.eh_frame_hdr` before its rows.
const HEADER_START: usize = 12;
/// Above these come vector registers, which never lead to a caller.
const GENERAL_REGISTERS: u16 = 32;

type Bytes<'a> = EndianSlice<'a, RunTimeEndian>;

/// What a section's bytes need in order to be read.
#[derive(Clone)]
struct Dialect {
    endian: RunTimeEndian,
    address_size: u8,
    vendor: Vendor,
    bases: BaseAddresses,
    is_debug_frame: bool,
}

/// Runs `$body` with `$section` bound to the bytes as whichever kind of section they are.
macro_rules! with_section {
    ($dialect:expr, $bytes:expr, |$section:ident| $body:expr) => {
        if $dialect.is_debug_frame {
            with_section!(DebugFrame, $dialect, $bytes, $section, $body)
        } else {
            with_section!(EhFrame, $dialect, $bytes, $section, $body)
        }
    };
    ($kind:ident, $dialect:expr, $bytes:expr, $section:ident, $body:expr) => {{
        let mut $section = $kind::new($bytes, $dialect.endian);
        $section.set_address_size($dialect.address_size);
        $section.set_vendor($dialect.vendor);
        $body
    }};
}

impl Dialect {
    fn new(binary: &Binary, address: u64, is_debug_frame: bool) -> Self {
        let vendor = if binary.architecture() == Architecture::Aarch64 {
            Vendor::AArch64
        } else {
            Vendor::Default
        };
        let bases = BaseAddresses::default().set_eh_frame(address);
        Self {
            endian: binary.endian(),
            address_size: binary.word_size(),
            vendor,
            bases,
            is_debug_frame,
        }
    }

    fn entry(self, bytes: &[u8], offset: usize, address: u64) -> Option<Fde<'_>> {
        let parsed = with_section!(self, bytes, |section| section.fde_from_offset(
            &self.bases,
            offset.into(),
            UnwindSection::cie_from_offset
        ));
        Some(Fde {
            function: parsed.ok().filter(|function| function.contains(address))?,
            bytes,
            dialect: self,
        })
    }
}

/// The FDE of one function, with the bytes of the section that it refers to.
pub struct Fde<'a> {
    function: FrameDescriptionEntry<Bytes<'a>>,
    bytes: &'a [u8],
    dialect: Dialect,
}

impl Fde<'_> {
    /// The link-time addresses that the FDE covers.
    pub fn covered(&self) -> Range<u64> {
        self.function.initial_address()..self.function.end_address()
    }

    /// The rule at an address, and the addresses around it that have the same row.
    pub fn rule_at(
        &self,
        address: u64,
        context: &mut UnwindContext<usize>,
    ) -> Option<(Rule, Range<u64>)> {
        let Self { function, bytes, dialect } = self;
        let row = with_section!(dialect, bytes, |section| function.unwind_info_for_address(
            &section,
            &dialect.bases,
            context,
            address
        ))
        .ok()?;
        let copy = |expression: &UnwindExpression<usize>| {
            bytes.get(expression.offset..)?.get(..expression.length).map(Box::from)
        };
        // `None` is a register that keeps its value.
        let saved = |rule: &RegisterRule<usize>| match rule {
            RegisterRule::SameValue => None,
            RegisterRule::Offset(offset) => Some(Saved::At(*offset)),
            RegisterRule::ValOffset(offset) => Some(Saved::Is(*offset)),
            RegisterRule::Register(register) => Some(Saved::InRegister(register.0)),
            RegisterRule::Expression(expression) => {
                Some(copy(expression).map_or(Saved::Undefined, Saved::AtExpression))
            }
            RegisterRule::ValExpression(expression) => {
                Some(copy(expression).map_or(Saved::Undefined, Saved::IsExpression))
            }
            _ => Some(Saved::Undefined),
        };
        let return_register = function.cie().return_address_register();
        let others = row
            .registers()
            .filter(|(register, _)| *register != return_register && register.0 < GENERAL_REGISTERS);
        let rule = Rule {
            cfa: match row.cfa() {
                CfaRule::RegisterAndOffset { register, offset } => {
                    Cfa::Register(register.0, *offset)
                }
                CfaRule::Expression(expression) => Cfa::Expression(copy(expression)?),
            },
            return_address: row
                .register(return_register)
                .and_then(|rule| saved(&rule))
                .unwrap_or(Saved::InRegister(return_register.0)),
            registers: others
                .filter_map(|(register, rule)| Some((register.0, saved(rule)?)))
                .collect(),
            is_signal_frame: function.is_signal_trampoline(),
        };
        Some((rule, row.start_address()..row.end_address()))
    }

    /// Whether the frame never gets back to the size that it had on entry.
    pub fn only_grows(&self, context: &mut UnwindContext<usize>) -> Option<bool> {
        let Self { function, bytes, dialect } = self;
        with_section!(dialect, bytes, |section| {
            let mut rows = function.rows(&section, &dialect.bases, context).ok()?;
            let on_entry = rows.next_row().ok()??.cfa().clone();
            while let Some(row) = rows.next_row().ok()? {
                if *row.cfa() == on_entry {
                    return Some(false);
                }
            }
            Some(true)
        })
    }
}

/// `.eh_frame`, left in the file and reached through the index in `.eh_frame_hdr`.
pub struct IndexedSection {
    /// The bytes of `.eh_frame_hdr`. Each row has the start of a function and the address of its
    /// FDE.
    header: Vec<u8>,
    header_address: u64,
    /// The FDEs and CIEs that have been read, by address.
    entries: FxHashMap<u64, Vec<u8>>,
    /// The section and its address, if it is so small that one read costs less than many.
    small: Option<(Vec<u8>, u64)>,
}

/// The bytes of the FDE or CIE at `address`, including its length field. Most fit the first read.
fn read_entry(binary: &Binary, address: u64) -> Option<Vec<u8>> {
    const USUAL_SIZE: u64 = 256;
    let Extent { offset, size: available, .. } = binary.rest_of_segment(address)?;
    let mut bytes = binary.read_at(offset, USUAL_SIZE.min(available))?;
    let length = Some(binary.endian().read_u32(bytes.get(..4)?))
        .filter(|length| (4..=LARGEST_ENTRY).contains(length))?;
    let size = length as usize + 4;
    if size > bytes.len() {
        return binary.read_at(offset, size as u64);
    }
    bytes.truncate(size);
    Some(bytes)
}

impl IndexedSection {
    pub fn load(binary: &Binary) -> Option<Self> {
        let extent = binary.eh_frame_header()?;
        // Every linker writes this form: version 1, and 32-bit numbers relative to the header.
        let mut header = binary.read_extent(extent)?;
        let [1, 0x03 | 0x0b | 0x1b, 0x03, 0x3b, _, _, _, _, count @ ..] =
            header.first_chunk::<HEADER_START>()?
        else {
            return None;
        };
        let rows = Some(binary.endian().read_u32(count) as usize).filter(|&rows| rows > 0)?;
        header.truncate(rows.saturating_mul(8).saturating_add(HEADER_START));
        let small =
            binary.section_header(".eh_frame").filter(|section| section.size <= SMALL_SECTION);
        let small = small.and_then(|section| Some((binary.read_extent(section)?, section.address)));
        Some(Self { header, header_address: extent.address, entries: FxHashMap::default(), small })
    }

    /// The address of the FDE of the last function that starts at or before `address`. gimli's own
    /// search decodes each number that it meets, and takes as long as all the rest of a lookup.
    fn fde_address(&self, endian: RunTimeEndian, address: u64) -> Option<u64> {
        let (rows, _) = self.header[HEADER_START..].as_chunks::<8>();
        let number =
            |bytes: &[u8]| self.header_address.wrapping_add_signed(endian.read_i32(bytes).into());
        let before = &rows[..rows.partition_point(|row| number(&row[..4]) <= address)];
        Some(number(&before.last()?[4..]))
    }

    /// The FDE that covers `address`. gimli parses only within a section, so for a large one,
    /// `buffer` is made into a section of just that FDE and its CIE.
    pub fn entry<'b>(
        &'b mut self,
        binary: &Binary,
        address: u64,
        buffer: &'b mut Vec<u8>,
    ) -> Option<Fde<'b>> {
        let endian = binary.endian();
        let entry_address = self.fde_address(endian, address)?;
        if let Some((bytes, start)) = &self.small {
            return Dialect::new(binary, *start, false).entry(
                bytes,
                entry_address.checked_sub(*start)?.try_into().ok()?,
                address,
            );
        }
        let mut cached = |entry_address| {
            self.entries
                .entry(entry_address)
                .or_insert_with(|| read_entry(binary, entry_address).unwrap_or_default())
                .clone()
        };
        let mut fde = cached(entry_address);
        // The length is followed by the distance from there back to the CIE, which we must adjust.
        let cie_address =
            entry_address.checked_add(4)?.checked_sub(endian.read_u32(fde.get(4..8)?).into())?;
        let cie = cached(cie_address);
        endian.write_u32(&mut fde[4..8], cie.len() as u32 + 4);
        *buffer = [&cie[..], &fde].concat();
        // The FDE's addresses are relative to its own, so it must seem to be where it was.
        Dialect::new(binary, entry_address.wrapping_sub(cie.len() as u64), false).entry(
            buffer,
            cie.len(),
            address,
        )
    }
}

/// A section that has no index, read whole and indexed by us.
pub struct WholeSection {
    bytes: Vec<u8>,
    dialect: Dialect,
    /// The addresses of each function, in order, and the offset of its FDE.
    functions: Vec<(Range<u64>, usize)>,
}

impl WholeSection {
    pub fn eh_frame(binary: &Binary) -> Option<Self> {
        let extent = binary.section_header(".eh_frame")?;
        Some(Self::index(binary.read_extent(extent)?, Dialect::new(binary, extent.address, false)))
    }

    pub fn debug_frame(binary: &Binary) -> Option<Self> {
        Some(Self::index(binary.section(".debug_frame")?, Dialect::new(binary, 0, true)))
    }

    fn index(bytes: Vec<u8>, dialect: Dialect) -> Self {
        let mut functions = Vec::new();
        with_section!(dialect, &bytes, |section| {
            let mut entries = section.entries(&dialect.bases);
            while let Ok(Some(entry)) = entries.next() {
                // The linker leaves the entries of functions that it dropped, at address 0.
                if let CieOrFde::Fde(partial) = entry
                    && let Ok(function) = partial.parse(UnwindSection::cie_from_offset)
                    && function.initial_address() != 0
                {
                    functions.push((
                        function.initial_address()..function.end_address(),
                        function.offset(),
                    ));
                }
            }
        });
        functions.sort_unstable_by_key(|(addresses, _)| (addresses.start, addresses.end));
        Self { bytes, dialect, functions }
    }

    pub fn entry(&self, address: u64) -> Option<Fde<'_>> {
        let index = self
            .functions
            .partition_point(|(addresses, _)| addresses.start <= address)
            .checked_sub(1)?;
        self.dialect.clone().entry(&self.bytes, self.functions[index].1, address)
    }
}
