//! Full names for inlined functions that have no symbol, such as C++ lambdas and local helpers.
//!
//! The DIE of such a function has only its bare name. The rest comes from the namespaces, classes
//! and functions whose DIEs hold it.

use gimli::{Unit, UnitOffset, UnitRef};
use rustc_hash::FxHashMap;

use super::origins::{MAX_STEPS, UnitStarts, origin_of};
use super::reader::Reader;

/// Whether a function's name lacks its scopes: it is not mangled, and its language has scopes.
pub(super) fn needs_scope(function: &addr2line::FunctionName<Reader>) -> bool {
    use gimli::{DW_LANG_C, DW_LANG_C11, DW_LANG_C17, DW_LANG_C89, DW_LANG_C99, DW_LANG_Go};
    let flat = [DW_LANG_C, DW_LANG_C89, DW_LANG_C99, DW_LANG_C11, DW_LANG_C17, DW_LANG_Go];
    let is_mangled = function.name.starts_with(b"_Z") || function.name.starts_with(b"_R");
    !is_mangled && function.language.is_none_or(|language| !flat.contains(&language))
}

/// The address in our memory of a compilation unit's first DIE, which tells units apart across
/// files.
type UnitKey = usize;

/// The full name of a function or a scope, and the line that declares it.
pub(super) struct Declaration {
    /// Its name within its namespaces and classes.
    pub name: Vec<u8>,
    pub line: Option<u64>,
}

/// The scopes of one compilation unit.
#[derive(Default)]
struct Nesting {
    /// For each scope, the scope that holds it.
    parents: FxHashMap<UnitOffset, UnitOffset>,
    /// The number of each unnamed type within its scope, from 1. Nothing else tells GCC's lambdas
    /// apart.
    ordinals: FxHashMap<UnitOffset, u64>,
}

/// The scopes of the units that have been walked. A DIE does not refer to its parent, so finding
/// that takes a walk through its whole unit.
#[derive(Default)]
pub(super) struct Scopes {
    nestings: FxHashMap<UnitKey, Nesting>,
}

impl Scopes {
    pub fn declaration(
        &mut self,
        units: &UnitStarts,
        unit: UnitRef<Reader>,
        entry: UnitOffset,
    ) -> Option<Declaration> {
        self.find(units, unit, entry, MAX_STEPS)
    }

    fn find(
        &mut self,
        units: &UnitStarts,
        unit: UnitRef<Reader>,
        offset: UnitOffset,
        steps: u32,
    ) -> Option<Declaration> {
        let steps = steps.checked_sub(1)?;
        let entry = unit.entry(offset).ok()?;
        if let Some(origin) = origin_of(&entry) {
            return units.follow(unit, origin, |unit, at| self.find(units, unit, at, steps));
        }
        let key = unit.header.range_from(unit.header.root_offset()..).ok()?.as_ptr().addr();
        let scopes = self.nestings.entry(key).or_insert_with(|| nesting(&unit).unwrap_or_default());
        let own = match entry.attr_value(gimli::DW_AT_name) {
            Some(name) => unit.attr_string(name).ok()?.to_vec(),
            None if entry.tag() == gimli::DW_TAG_namespace => b"(anonymous namespace)".to_vec(),
            None => format!("{{unnamed type#{}}}", scopes.ordinals.get(&offset).unwrap_or(&1))
                .into_bytes(),
        };
        let name = match scopes.parents.get(&offset).copied() {
            Some(parent) => {
                [&self.find(units, unit, parent, steps)?.name[..], b"::", &own[..]].concat()
            }
            None => own,
        };
        let line = entry.attr_value(gimli::DW_AT_decl_line).and_then(|line| line.udata_value());
        Some(Declaration { name, line })
    }
}

/// Walks a unit's DIEs, and notes the parent of each that is a scope.
fn nesting(unit: &Unit<Reader>) -> gimli::Result<Nesting> {
    let mut nesting = Nesting::default();
    let mut unnamed_in = FxHashMap::<Option<UnitOffset>, u64>::default();
    // The scopes that hold the present DIE, outermost first, with their depths.
    let mut open: Vec<(isize, UnitOffset)> = Vec::new();
    let mut entries = unit.entries_raw(None)?;
    while !entries.is_empty() {
        let (depth, offset) = (entries.next_depth(), entries.next_offset());
        let Some(abbreviation) = entries.read_abbreviation()? else { continue };
        entries.skip_attributes(abbreviation.attributes())?;
        while open.pop_if(|(scope_depth, _)| *scope_depth >= depth).is_some() {}
        let tag = abbreviation.tag();
        let is_type = matches!(
            tag,
            gimli::DW_TAG_class_type | gimli::DW_TAG_structure_type | gimli::DW_TAG_union_type
        );
        if !is_type && !matches!(tag, gimli::DW_TAG_namespace | gimli::DW_TAG_subprogram) {
            continue;
        }
        let parent = open.last().map(|&(_, parent)| parent);
        if let Some(parent) = parent {
            nesting.parents.insert(offset, parent);
        }
        if is_type && abbreviation.attributes().iter().all(|it| it.name() != gimli::DW_AT_name) {
            let count = unnamed_in.entry(parent).or_default();
            *count += 1;
            nesting.ordinals.insert(offset, *count);
        }
        open.push((depth, offset));
    }
    Ok(nesting)
}
