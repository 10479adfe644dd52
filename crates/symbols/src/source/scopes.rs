//! Full names for inlined functions that have no symbol, such as C++ lambdas and local helpers.

use gimli::{AttributeValue, DebugInfoOffset, Dwarf, Unit, UnitOffset, UnitRef};
use rustc_hash::FxHashMap;

use super::Reader;

/// The most references and enclosing scopes that are followed for one name.
const MAX_STEPS: u32 = 64;

pub(super) fn needs_scope(function: &addr2line::FunctionName<Reader>) -> bool {
    use gimli::{DW_LANG_C, DW_LANG_C11, DW_LANG_C17, DW_LANG_C89, DW_LANG_C99, DW_LANG_Go};
    let flat = [DW_LANG_C, DW_LANG_C89, DW_LANG_C99, DW_LANG_C11, DW_LANG_C17, DW_LANG_Go];
    let is_mangled = function.name.starts_with(b"_Z") || function.name.starts_with(b"_R");
    !is_mangled && function.language.is_none_or(|language| !flat.contains(&language))
}

/// Tells units apart across files: the address in memory of a unit's first entry.
type UnitKey = usize;

/// What has been learnt of the units' trees. An entry does not refer to its parent.
#[derive(Default)]
pub(super) struct Scopes {
    /// For each scope in a unit, the scope that holds it.
    parents: FxHashMap<UnitKey, FxHashMap<UnitOffset, UnitOffset>>,
    /// The units that references have led to, by the address in memory of their section.
    units: FxHashMap<usize, Vec<DebugInfoOffset>>,
}

impl Scopes {
    pub fn qualified_name(&mut self, unit: UnitRef<Reader>, entry: UnitOffset) -> Option<Vec<u8>> {
        self.name(unit, entry, MAX_STEPS)
    }

    fn name(&mut self, unit: UnitRef<Reader>, offset: UnitOffset, steps: u32) -> Option<Vec<u8>> {
        let steps = steps.checked_sub(1)?;
        let entry = unit.entry(offset).ok()?;
        let origin = entry.attr_value(gimli::DW_AT_abstract_origin);
        match origin.or_else(|| entry.attr_value(gimli::DW_AT_specification)) {
            Some(AttributeValue::UnitRef(target)) => return self.name(unit, target, steps),
            Some(AttributeValue::DebugInfoRef(target)) => {
                return self.follow(unit.dwarf, target, steps);
            }
            Some(AttributeValue::DebugInfoRefSup(target)) => {
                return self.follow(unit.dwarf.sup()?, target, steps);
            }
            _ => {}
        }
        let own = match entry.attr_value(gimli::DW_AT_name) {
            Some(name) => unit.attr_string(name).ok()?.to_vec(),
            None if entry.tag() == gimli::DW_TAG_namespace => b"(anonymous namespace)".to_vec(),
            None => b"{unnamed type}".to_vec(),
        };
        let key = unit.header.range_from(unit.header.root_offset()..).ok()?.as_ptr().addr();
        let parents = self.parents.entry(key).or_insert_with(|| parents(&unit).unwrap_or_default());
        match parents.get(&offset) {
            Some(&parent) => Some([&self.name(unit, parent, steps)?, &b"::"[..], &own].concat()),
            None => Some(own),
        }
    }

    fn follow(
        &mut self,
        dwarf: &Dwarf<Reader>,
        target: DebugInfoOffset,
        steps: u32,
    ) -> Option<Vec<u8>> {
        let key = gimli::Section::reader(&dwarf.debug_info).as_ptr().addr();
        let starts = self.units.entry(key).or_insert_with(|| {
            let mut headers = dwarf.units();
            std::iter::from_fn(|| headers.next().ok()??.debug_info_offset()).collect()
        });
        let start = *starts[..starts.partition_point(|&start| start <= target)].last()?;
        let unit = dwarf.unit(dwarf.unit_header(start).ok()?).ok()?;
        self.name(unit.unit_ref(dwarf), target.to_unit_offset(&unit.header)?, steps)
    }
}

fn parents(unit: &Unit<Reader>) -> gimli::Result<FxHashMap<UnitOffset, UnitOffset>> {
    let mut parents = FxHashMap::default();
    let mut open: Vec<(isize, UnitOffset)> = Vec::new();
    let mut entries = unit.entries_raw(None)?;
    while !entries.is_empty() {
        let (depth, offset) = (entries.next_depth(), entries.next_offset());
        let Some(abbreviation) = entries.read_abbreviation()? else { continue };
        entries.skip_attributes(abbreviation.attributes())?;
        while open.pop_if(|(scope_depth, _)| *scope_depth >= depth).is_some() {}
        if matches!(
            abbreviation.tag(),
            gimli::DW_TAG_namespace
                | gimli::DW_TAG_class_type
                | gimli::DW_TAG_structure_type
                | gimli::DW_TAG_union_type
                | gimli::DW_TAG_subprogram
        ) {
            parents.extend(open.last().map(|&(_, parent)| (offset, parent)));
            open.push((depth, offset));
        }
    }
    Ok(parents)
}
