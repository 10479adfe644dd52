//! Names the stubs of the PLT as `NAME@plt`.
//!
//! A stub has no symbol. It jumps through a slot of the GOT, and the relocation that fills that
//! slot names the target. Linkers lay stubs out in many ways, so [`super::stub_code`] finds them by
//! their instructions. What it finds counts only if a relocation of the right type fills the slot.
//! Without this, the time spent in stubs would have no name.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use object::elf;
use rustc_hash::FxHashMap;

use super::elf_symbols::{ElfSymbols, function_name};
use super::stub_code::{Target, find_stubs};
use crate::elf::{Relocation, Strings};
use crate::linked_symbol::LinkedSymbol;
use crate::{Architecture, Binary, Extent};

/// The sections that hold call stubs.
pub const PLT_SECTIONS: [&str; 5] = [".plt", ".plt.sec", ".plt.got", ".plt.bnd", ".iplt"];

/// How many executable segments are searched in a file without section headers.
const MAX_SEGMENTS: usize = 8;

struct Stub {
    addresses: Range<u64>,
    /// The relocation that fills its slot.
    relocation: Relocation,
}

struct Stubs {
    by_address: Vec<Stub>,
    /// The string table of `.dynsym`.
    names: Option<Strings>,
}

pub(super) struct Plt {
    binary: Arc<Binary>,
    sections: Vec<Extent>,
    /// The stubs are read when they are first needed.
    stubs: OnceLock<Stubs>,
}

impl Plt {
    pub fn new(binary: &Arc<Binary>) -> Self {
        let sections = PLT_SECTIONS.iter().filter_map(|name| binary.section_header(name)).collect();
        Self { binary: binary.clone(), sections, stubs: OnceLock::new() }
    }

    /// Whether `address` is in a section of stubs.
    pub fn holds(&self, address: u64) -> bool {
        self.sections.iter().any(|section| section.holds_address(address))
    }

    pub fn lookup(&self, address: u64, symbols: &ElfSymbols) -> Option<LinkedSymbol> {
        let stubs = &self.stubs().by_address;
        let stub = stubs[..stubs.partition_point(|stub| stub.addresses.start <= address)].last()?;
        if !stub.addresses.contains(&address) {
            return None;
        }
        self.name(stub, symbols)
    }

    pub fn functions(&self, symbols: &ElfSymbols) -> impl Iterator<Item = LinkedSymbol> {
        self.stubs().by_address.iter().filter_map(|stub| self.name(stub, symbols))
    }

    fn stubs(&self) -> &Stubs {
        self.stubs.get_or_init(|| Stubs {
            names: self.binary.dynsym().map(|table| Strings::new(&self.binary, table.strings)),
            by_address: self.read_stubs(),
        })
    }

    fn name(
        &self,
        Stub { addresses, relocation }: &Stub,
        symbols: &ElfSymbols,
    ) -> Option<LinkedSymbol> {
        let binary = &self.binary;
        let mut name = if relocation.symbol == 0 {
            // An IRELATIVE relocation has the address of an IFUNC resolver, whose symbol names the
            // target.
            let in_slot = || binary.number_at(relocation.slot, binary.word_size());
            symbols.indirect_function(relocation.addend.or_else(in_slot)?)?
        } else {
            let symbol = binary.symbol(binary.dynsym()?, relocation.symbol)?;
            let is_sizeless = false;
            function_name(self.stubs().names.as_ref()?.get(symbol.name)?, is_sizeless)?
        };
        name.extend_from_slice(b"@plt");
        let size = addresses.end - addresses.start;
        binary.is_unchanged().then_some(LinkedSymbol { name, address: addresses.start, size })
    }

    /// Everything that looks like a stub, by address. Without section headers, all code is
    /// searched.
    fn find_candidates(&self) -> Vec<(Range<u64>, Target)> {
        let binary = &self.binary;
        let extents = if binary.headers.sections.is_empty() {
            let code = binary.segments(elf::PT_LOAD).filter(|load| load.is_code);
            code.map(|load| load.extent).take(MAX_SEGMENTS).collect()
        } else {
            self.sections.clone()
        };
        let mut candidates = Vec::new();
        for extent in extents {
            let code = binary.read_extent(extent).unwrap_or_default();
            candidates.extend(find_stubs(binary.architecture(), &code, extent.address));
        }
        candidates.sort_by_key(|(addresses, _)| addresses.start);
        candidates
    }

    fn read_stubs(&self) -> Vec<Stub> {
        let binary = &self.binary;
        let Some(slots) = Slots::read(binary) else { return Vec::new() };
        let candidates = self.find_candidates();
        let stubs_with_got_at = |got: u64| -> Vec<Stub> {
            let confirm = |(addresses, target): &(Range<u64>, Target)| {
                Some(Stub {
                    addresses: addresses.clone(),
                    relocation: slots.relocation(*target, got)?,
                })
            };
            candidates.iter().filter_map(confirm).collect()
        };
        // On i386, linkers disagree on where %ebx points. Only the right address explains all the
        // stubs.
        let got_addresses = [
            binary.section_header(".got").map(|section| section.address),
            binary.section_header(".got.plt").map(|section| section.address),
            binary.dynamic().and_then(|dynamic| dynamic.value(elf::DT_PLTGOT)),
        ];
        got_addresses
            .into_iter()
            .flatten()
            .map(stubs_with_got_at)
            .max_by_key(Vec::len)
            .unwrap_or_default()
    }
}

/// The relocations of the GOT slots that stubs can jump through.
struct Slots {
    kinds: Vec<elf::RelocationType>,
    by_address: FxHashMap<u64, Relocation>,
    /// All the rows of `DT_JMPREL`, which lazy stubs refer to by number.
    plt_rows: Vec<Relocation>,
}

impl Slots {
    /// Returns `None` for an architecture whose stubs we do not know.
    fn read(binary: &Binary) -> Option<Self> {
        let (jump_slot, glob_dat, irelative) = match binary.architecture() {
            Architecture::X86_64 => {
                (elf::R_X86_64_JUMP_SLOT, elf::R_X86_64_GLOB_DAT, elf::R_X86_64_IRELATIVE)
            }
            Architecture::I386 => (elf::R_386_JMP_SLOT, elf::R_386_GLOB_DAT, elf::R_386_IRELATIVE),
            Architecture::Aarch64 => {
                (elf::R_AARCH64_JUMP_SLOT, elf::R_AARCH64_GLOB_DAT, elf::R_AARCH64_IRELATIVE)
            }
            _ => return None,
        };
        // Ordinary functions jump through the other kinds of slot too, so those prove nothing where
        // all code is searched.
        let kinds = if binary.headers.sections.is_empty() {
            vec![jump_slot]
        } else {
            vec![jump_slot, glob_dat, irelative]
        };
        let mut by_address = FxHashMap::default();
        for table in binary.relocation_tables() {
            binary.for_each_relocation(table, |relocation| {
                if kinds.contains(&relocation.kind) {
                    by_address.insert(relocation.slot, relocation);
                }
            });
        }
        let mut plt_rows = Vec::new();
        if let Some(table) = binary.dynamic().and_then(|dynamic| dynamic.plt_relocations()) {
            binary.for_each_relocation(table, |relocation| plt_rows.push(relocation));
        }
        Some(Self { kinds, by_address, plt_rows })
    }

    /// The relocation behind a stub's target, if the GOT is at the linked address `got`.
    fn relocation(&self, target: Target, got: u64) -> Option<Relocation> {
        let found = match target {
            Target::Slot(slot) => self.by_address.get(&slot),
            Target::SlotInGot(distance) => {
                self.by_address.get(&got.wrapping_add_signed(distance.into()))
            }
            Target::Row(row) => {
                self.plt_rows.get(row as usize).filter(|it| self.kinds.contains(&it.kind))
            }
        };
        found.copied()
    }
}
