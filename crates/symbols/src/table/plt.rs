//! `NAME@plt`: call stubs have no symbols, so each is named after what fills the slot that it uses.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use object::elf;
use rustc_hash::FxHashMap;

use super::Named;
use super::index::{Index, function_name};
use super::stub_code::{Target, find_stubs};
use crate::elf::{Relocation, Strings};
use crate::{Architecture, Binary, Extent};

const SECTIONS: [&str; 5] = [".plt", ".plt.sec", ".plt.got", ".plt.bnd", ".iplt"];

type Stub = (Range<u64>, Relocation);

pub(super) struct Plt {
    binary: Arc<Binary>,
    sections: Vec<Extent>,
    stubs: OnceLock<(Vec<Stub>, Option<Strings>)>,
}

impl Plt {
    pub fn new(binary: &Arc<Binary>) -> Self {
        let sections = SECTIONS.iter().filter_map(|name| binary.section_header(name)).collect();
        Self { binary: binary.clone(), sections, stubs: OnceLock::new() }
    }

    /// Whether `address` is in a section of stubs.
    pub fn holds(&self, address: u64) -> bool {
        self.sections.iter().any(|section| section.holds_address(address))
    }

    pub fn lookup(&self, address: u64, index: &Index) -> Option<Named> {
        let stubs = &self.stubs().0;
        let stub = stubs[..stubs.partition_point(|(range, _)| range.start <= address)].last()?;
        stub.0.contains(&address).then(|| self.name(stub, index))?
    }

    pub fn functions(&self, index: &Index) -> impl Iterator<Item = Named> {
        self.stubs().0.iter().filter_map(|stub| self.name(stub, index))
    }

    fn stubs(&self) -> &(Vec<Stub>, Option<Strings>) {
        self.stubs.get_or_init(|| {
            let strings = self.binary.dynsym().map(|t| Strings::new(&self.binary, t.strings));
            (self.read_stubs(), strings)
        })
    }

    fn name(&self, (range, relocation): &Stub, index: &Index) -> Option<Named> {
        let binary = &self.binary;
        let mut name = if relocation.symbol == 0 {
            // The slot takes what a function of this file returns; an IFUNC symbol names both.
            let in_place = || binary.number_at(relocation.slot, binary.word_size());
            index.indirect_function(relocation.addend.or_else(in_place)?)?
        } else {
            let symbol = binary.symbol(binary.dynsym()?, relocation.symbol)?;
            function_name(self.stubs().1.as_ref()?.get(symbol.name)?, false)?
        };
        name.extend_from_slice(b"@plt");
        let size = range.end - range.start;
        binary.is_unchanged().then_some(Named { name, address: range.start, size })
    }

    fn read_stubs(&self) -> Vec<Stub> {
        let binary = &self.binary;
        let (jump_slot, address_slot, indirect) = match binary.architecture() {
            Architecture::X86_64 => {
                (elf::R_X86_64_JUMP_SLOT, elf::R_X86_64_GLOB_DAT, elf::R_X86_64_IRELATIVE)
            }
            Architecture::I386 => (elf::R_386_JMP_SLOT, elf::R_386_GLOB_DAT, elf::R_386_IRELATIVE),
            Architecture::Aarch64 => {
                (elf::R_AARCH64_JUMP_SLOT, elf::R_AARCH64_GLOB_DAT, elf::R_AARCH64_IRELATIVE)
            }
            _ => return Vec::new(),
        };
        // Without sections all code is searched. Ordinary functions jump through the other slots.
        let (places, kinds) = if binary.headers.sections.is_empty() {
            let code = binary.segments(elf::PT_LOAD).filter(|load| load.is_code);
            (code.map(|load| load.extent).take(8).collect(), &[jump_slot][..])
        } else {
            (self.sections.clone(), &[jump_slot, address_slot, indirect][..])
        };
        let mut forms = Vec::new();
        for place in places {
            let code = binary.read_extent(place).unwrap_or_default();
            forms.extend(find_stubs(binary.architecture(), &code, place.address));
        }
        forms.sort_by_key(|(range, _)| range.start);

        let mut by_slot = FxHashMap::default();
        for table in binary.relocation_tables() {
            binary.for_each_relocation(table, |relocation| {
                if kinds.contains(&relocation.kind) {
                    by_slot.insert(relocation.slot, relocation);
                }
            });
        }
        let dynamic = binary.dynamic();
        let mut rows = Vec::new();
        if let Some(table) = dynamic.as_ref().and_then(|dynamic| dynamic.plt_relocations()) {
            binary.for_each_relocation(table, |relocation| rows.push(relocation));
        }
        let resolve = |got: u64| -> Vec<Stub> {
            let relocation = |target| match target {
                Target::Slot(slot) => by_slot.get(&slot),
                Target::SlotInGot(distance) => {
                    by_slot.get(&got.wrapping_add_signed(distance.into()))
                }
                Target::Row(row) => rows.get(row as usize).filter(|r| kinds.contains(&r.kind)),
            };
            let stubs = forms.iter();
            stubs
                .filter_map(|(range, target)| Some((range.clone(), *relocation(*target)?)))
                .collect()
        };
        // Linkers disagree on where %ebx points; only the right place explains all the stubs.
        let bases = [
            binary.section_header(".got").map(|section| section.address),
            binary.section_header(".got.plt").map(|section| section.address),
            dynamic.and_then(|dynamic| dynamic.value(elf::DT_PLTGOT)),
        ];
        bases.into_iter().flatten().map(resolve).max_by_key(Vec::len).unwrap_or_default()
    }
}
