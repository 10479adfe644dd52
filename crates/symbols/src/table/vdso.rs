//! In some vDSOs an exported function only jumps to a body that has no symbol.

use super::Named;
use super::index::Index;
use super::stub_code::jump_target;
use crate::Binary;

const LONGEST_JUMP: u64 = 16;

/// The bodies that have an unwind entry of their own and only one function that leads to them.
pub(super) fn bodies(binary: &Binary, index: &Index) -> Vec<Named> {
    let body_of = |entry: Named| {
        let code = binary.read_at(binary.offset_of(entry.address)?, entry.size)?;
        let address = jump_target(binary.architecture(), &code, entry.address)?;
        let ranges = index.unwind_ranges();
        let range = &ranges[ranges.binary_search_by_key(&address, |range| range.start).ok()?];
        let size = range.end.checked_sub(address)?;
        index.lookup(address).is_none().then_some(Named { name: entry.name, address, size })
    };
    let mut bodies: Vec<Named> =
        index.functions().filter(|entry| entry.size <= LONGEST_JUMP).filter_map(body_of).collect();
    bodies.sort_by_key(|body| body.address);
    let groups = bodies.chunk_by(|a, b| a.address == b.address);
    groups.filter(|group| group.len() == 1).map(|group| group[0].clone()).collect()
}
