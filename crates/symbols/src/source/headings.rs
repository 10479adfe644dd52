//! Finds the *heading* of a function: the file and line where its definition begins.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use gimli::{AttributeValue, UnitOffset, UnitRef};
use operf_profile::Name;

use super::origins::{UnitStarts, origin_of};
use super::reader::Reader;

/// The `DW_AT_decl_file` and `DW_AT_decl_line` of a DIE. It leaves out whichever is the same as in
/// its origin.
#[derive(Default)]
pub(super) struct Heading {
    pub file: Option<Name>,
    pub line: Option<u64>,
}

/// The heading of a DIE, completed from its origins. At most `steps` DIEs are read.
pub(super) fn heading(
    units: &UnitStarts,
    unit: UnitRef<Reader>,
    offset: UnitOffset,
    steps: u32,
) -> Option<Heading> {
    let steps = steps.checked_sub(1)?;
    let entry = unit.entry(offset).ok()?;
    let line = entry.attr_value(gimli::DW_AT_decl_line).and_then(|line| line.udata_value());
    let file = match entry.attr_value(gimli::DW_AT_decl_file) {
        Some(AttributeValue::FileIndex(index)) => file_path(unit, index),
        _ => None,
    };
    if file.is_some() && line.is_some() {
        return Some(Heading { file, line });
    }
    let of_origin = |origin| units.follow(unit, origin, |unit, at| heading(units, unit, at, steps));
    let inherited = origin_of(&entry).and_then(of_origin).unwrap_or_default();
    Some(Heading { file: file.or(inherited.file), line: line.or(inherited.line) })
}

/// The path of a file in a unit's line table, spelt as in the table's own rows.
fn file_path(unit: UnitRef<Reader>, index: u64) -> Option<Name> {
    let header = unit.line_program.as_ref()?.header();
    let file = header.file(index)?;
    // Directory 0 is the one that the compiler ran in.
    let directory = file.directory(header).filter(|_| file.directory_index() != 0);
    let mut path = PathBuf::from(OsStr::from_bytes(unit.comp_dir.as_deref().unwrap_or_default()));
    for part in directory.into_iter().chain([file.path_name()]) {
        path.push(OsStr::from_bytes(&unit.attr_string(part).ok()?));
    }
    Some(path.as_path().into())
}
