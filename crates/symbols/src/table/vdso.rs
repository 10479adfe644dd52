//! Names the bodies of vDSO functions.
//!
//! In some vDSOs an exported function only jumps to a body that has no symbol, where all its time
//! is then spent. The body is given the name of that function, if no other one jumps there and an
//! FDE says where the body ends.

use super::elf_symbols::ElfSymbols;
use super::stub_code::jump_target;
use crate::Binary;
use crate::linked_symbol::LinkedSymbol;

/// The size in bytes beyond which a function does more than jump.
const LONGEST_JUMP: u64 = 16;

/// The bodies that can be named, by address.
pub(super) fn bodies(binary: &Binary, symbols: &ElfSymbols) -> Vec<LinkedSymbol> {
    let body_of = |entry: LinkedSymbol| {
        let code = binary.read_at(binary.offset_of(entry.address)?, entry.size)?;
        let address = jump_target(binary.architecture(), &code, entry.address)?;
        let ranges = symbols.unwind_ranges();
        let range = &ranges[ranges.binary_search_by_key(&address, |range| range.start).ok()?];
        let size = range.end.checked_sub(address)?;
        symbols.lookup(address).is_none().then_some(LinkedSymbol {
            name: entry.name,
            address,
            size,
        })
    };
    let mut bodies: Vec<LinkedSymbol> = symbols
        .functions()
        .filter(|entry| entry.size <= LONGEST_JUMP)
        .filter_map(body_of)
        .collect();
    bodies.sort_by_key(|body| body.address);
    let groups = bodies.chunk_by(|a, b| a.address == b.address);
    groups.filter(|group| group.len() == 1).map(|group| group[0].clone()).collect()
}
