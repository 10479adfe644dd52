//! The dynamic segment, and the symbols and relocations that it points to. The loader needs them,
//! so they are there even when the section headers are gone.

use gimli::{EndianSlice, Endianity, Reader};
use object::elf;

use super::{Binary, Extent, RelocationTable, SymbolSection};
use crate::file::until_nul;

const MAX_DYNAMIC: u64 = 1 << 20;
const MAX_PATH: u64 = 4096;

/// The tags and values of the `PT_DYNAMIC` segment.
pub(crate) struct Dynamic<'a> {
    binary: &'a Binary,
    tags: Vec<(u64, u64)>,
}

impl Binary {
    pub(crate) fn dynamic(&self) -> Option<Dynamic<'_>> {
        let extent = self.segments(elf::PT_DYNAMIC).next()?.extent;
        let bytes = self.read_at(extent.offset, extent.size.min(MAX_DYNAMIC))?;
        let mut reader = EndianSlice::new(&bytes, self.endian());
        let mut word = || reader.read_address(self.word_size()).ok();
        let tags = std::iter::from_fn(|| Some((word()?, word()?))).take_while(|&(tag, _)| tag != 0);
        Some(Dynamic { binary: self, tags: tags.collect() })
    }

    /// Its `DT_SONAME`: the name by which programs ask for a library.
    pub fn soname(&self) -> Option<Vec<u8>> {
        let dynamic = self.dynamic()?;
        let name = dynamic.value(elf::DT_STRTAB)?.checked_add(dynamic.value(elf::DT_SONAME)?)?;
        let rest = self.rest_of_segment(name)?;
        Some(until_nul(&self.read_at(rest.offset, rest.size.min(MAX_PATH))?)?.to_vec())
    }

    /// Whether the loader binds any of its calls through a PLT.
    pub fn has_plt_relocations(&self) -> bool {
        self.dynamic().is_some_and(|dynamic| dynamic.value(elf::DT_PLTRELSZ).is_some())
    }

    /// Reads an unsigned number of `size` bytes at a linked address.
    pub(crate) fn number_at(&self, address: u64, size: u8) -> Option<u64> {
        let bytes = self.read_at(self.offset_of(address)?, size.into())?;
        EndianSlice::new(&bytes, self.endian()).read_address(size).ok()
    }
}

impl Dynamic<'_> {
    pub fn value(&self, tag: elf::DynamicTag) -> Option<u64> {
        self.tags.iter().find(|&&(found, _)| found == tag.0 as u64).map(|&(_, value)| value)
    }

    /// The `size` bytes at the address that `tag` gives.
    fn extent(&self, tag: elf::DynamicTag, size: u64) -> Option<Extent> {
        let rest = self.binary.rest_of_segment(self.value(tag)?)?;
        Some(Extent { size: size.min(rest.size), ..rest })
    }

    /// The dynamic symbol table.
    pub fn symbols(&self) -> Option<SymbolSection> {
        let size = self.symbol_count()? * self.binary.symbol_size() as u64;
        Some(SymbolSection {
            rows: self.extent(elf::DT_SYMTAB, size)?,
            strings: self.extent(elf::DT_STRTAB, self.value(elf::DT_STRSZ)?)?,
        })
    }

    /// The relocations of the PLT, which lazy stubs refer to by number.
    pub fn plt_relocations(&self) -> Option<RelocationTable> {
        let has_addends = self.value(elf::DT_PLTREL)? == elf::DT_RELA.0 as u64;
        let rows = self.extent(elf::DT_JMPREL, self.value(elf::DT_PLTRELSZ)?)?;
        Some(RelocationTable { rows, has_addends })
    }

    pub fn relocations(&self) -> Vec<RelocationTable> {
        let table = |start, size| self.extent(start, self.value(size)?);
        let tables = [
            table(elf::DT_RELA, elf::DT_RELASZ)
                .map(|rows| RelocationTable { rows, has_addends: true }),
            table(elf::DT_REL, elf::DT_RELSZ)
                .map(|rows| RelocationTable { rows, has_addends: false }),
            self.plt_relocations(),
        ];
        tables.into_iter().flatten().collect()
    }

    /// No tag gives the number of symbols, but either hash table implies it.
    fn symbol_count(&self) -> Option<u64> {
        match self.value(elf::DT_GNU_HASH) {
            Some(table) => self.count_by_gnu_hash(table),
            // The second word of a System V hash table is the number of symbols.
            None => self.word_of(self.value(elf::DT_HASH)?, 1),
        }
    }

    /// Finds the end of the last chain of a GNU hash table, which is the last symbol.
    ///
    /// The table has a header of four words, a Bloom filter, the buckets, and a hash for each
    /// symbol from `first_hashed` on. A bucket holds the index of the first symbol of its chain.
    fn count_by_gnu_hash(&self, table: u64) -> Option<u64> {
        const HEADER_SIZE: u64 = 16;
        let bucket_count = self.word_of(table, 0)?;
        let first_hashed = self.word_of(table, 1)?;
        let filter_size = self.word_of(table, 2)? * u64::from(self.binary.word_size());
        let buckets = table.checked_add(HEADER_SIZE + filter_size)?;
        let last_chain = self.words_from(buckets)?.take(bucket_count as usize).max()?;
        let Some(skipped) = u64::from(last_chain).checked_sub(first_hashed) else {
            return Some(first_hashed);
        };
        let mut hashes = self.words_from(buckets.checked_add(4 * (bucket_count + skipped))?)?;
        // The lowest bit of a hash marks the end of a chain.
        let chain_length = hashes.position(|hash| hash & 1 == 1)? as u64 + 1;
        Some(u64::from(last_chain) + chain_length)
    }

    /// One of the 32-bit words of the table at a linked address.
    fn word_of(&self, table: u64, index: u64) -> Option<u64> {
        self.binary.number_at(table.checked_add(4 * index)?, 4)
    }

    /// The 32-bit words from a linked address to the end of its segment.
    fn words_from(&self, address: u64) -> Option<impl Iterator<Item = u32>> {
        let rest = self.binary.rest_of_segment(address)?;
        let endian = self.binary.endian();
        Some(self.binary.content.rows(rest.offset.0, rest.size, 4).flat_map(move |bytes| {
            (0..bytes.len()).step_by(4).map(move |at| endian.read_u32(&bytes[at..]))
        }))
    }
}
