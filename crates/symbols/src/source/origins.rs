//! Follows a DIE to its *origin*.
//!
//! The DIE of an inlined call, or of a definition outside its class, leaves most attributes to
//! another DIE. That origin may lie in another compilation unit, or in a supplementary file.

use gimli::{AttributeValue, DebugInfoOffset, DebuggingInformationEntry, UnitOffset, UnitRef};
use rustc_hash::FxHashMap;

use super::reader::Reader;

/// The most references and enclosing scopes that are followed for one answer.
pub(super) const MAX_STEPS: u32 = 64;

/// The reference to a DIE's origin, if it has one.
pub(super) fn origin_of(
    entry: &DebuggingInformationEntry<Reader>,
) -> Option<AttributeValue<Reader>> {
    let origin = entry.attr_value(gimli::DW_AT_abstract_origin);
    origin.or_else(|| entry.attr_value(gimli::DW_AT_specification))
}

/// The offsets at which the compilation units start, for each `.debug_info` section. A section is
/// known by its address in our memory.
#[derive(Default)]
pub(super) struct UnitStarts(std::cell::RefCell<FxHashMap<usize, Vec<DebugInfoOffset>>>);

impl UnitStarts {
    /// Calls `ask` with the DIE that a reference in `unit` leads to, and with that DIE's own unit.
    pub fn follow<T>(
        &self,
        unit: UnitRef<Reader>,
        reference: AttributeValue<Reader>,
        ask: impl FnOnce(UnitRef<Reader>, UnitOffset) -> Option<T>,
    ) -> Option<T> {
        let (dwarf, target) = match reference {
            AttributeValue::UnitRef(target) => return ask(unit, target),
            AttributeValue::DebugInfoRef(target) => (unit.dwarf, target),
            AttributeValue::DebugInfoRefSup(target) => (unit.dwarf.sup()?, target),
            _ => return None,
        };
        let header = dwarf.unit_header(self.start_of_unit_with(dwarf, target)?).ok()?;
        let other = dwarf.unit(header).ok()?;
        ask(other.unit_ref(dwarf), target.to_unit_offset(&other.header)?)
    }

    fn start_of_unit_with(
        &self,
        dwarf: &gimli::Dwarf<Reader>,
        target: DebugInfoOffset,
    ) -> Option<DebugInfoOffset> {
        let key = gimli::Section::reader(&dwarf.debug_info).as_ptr().addr();
        let mut sections = self.0.borrow_mut();
        let starts = sections.entry(key).or_insert_with(|| {
            let mut headers = dwarf.units();
            std::iter::from_fn(|| headers.next().ok()??.debug_info_offset()).collect()
        });
        starts[..starts.partition_point(|&start| start <= target)].last().copied()
    }
}
