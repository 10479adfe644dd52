//! Reads the tables (VMStructs) in which HotSpot describes its own structures to debuggers.

use operf_profile::Address;
use operf_symbols::SMALLEST_PAGE;
use rustc_hash::FxHashMap;

use crate::runtimes::Memory;

/// The variables that lead to the tables. Each table has its start, the size of a row, and then
/// the offsets of its columns.
pub const EXPORTS: [&str; 16] = [
    "gHotSpotVMStructs",
    "gHotSpotVMStructEntryArrayStride",
    "gHotSpotVMStructEntryTypeNameOffset",
    "gHotSpotVMStructEntryFieldNameOffset",
    "gHotSpotVMStructEntryTypeStringOffset",
    "gHotSpotVMStructEntryOffsetOffset",
    "gHotSpotVMStructEntryAddressOffset",
    "gHotSpotVMStructEntryIsStaticOffset",
    "gHotSpotVMTypes",
    "gHotSpotVMTypeEntryArrayStride",
    "gHotSpotVMTypeEntryTypeNameOffset",
    "gHotSpotVMTypeEntrySizeOffset",
    "gHotSpotVMIntConstants",
    "gHotSpotVMIntConstantEntryArrayStride",
    "gHotSpotVMIntConstantEntryNameOffset",
    "gHotSpotVMIntConstantEntryValueOffset",
];

/// The longest table, that of the flags, has about 1,300 rows.
const MOST_ROWS: u64 = 4096;
const LONGEST_TEXT: u64 = 160;
/// The structures that we read have a few hundred bytes.
const LARGEST_STRUCTURE: u64 = 4096;

/// A number or a pointer within a structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: u64,
    pub width: usize,
}

impl Field {
    /// Its value in a copy of the structure, without a sign.
    pub fn of(self, structure: &[u8]) -> Option<u64> {
        let mut word = [0; 8];
        let bytes = structure.get(self.offset as usize..)?.get(..self.width)?;
        word.get_mut(..self.width)?.copy_from_slice(bytes);
        Some(u64::from_le_bytes(word))
    }

    /// Its value in the structure at an address.
    pub fn at(self, memory: &mut dyn Memory, structure: Address) -> Option<u64> {
        let mut word = [0; 8];
        memory.read(structure.plus(self.offset), word.get_mut(..self.width)?)?;
        Some(u64::from_le_bytes(word))
    }
}

/// What a JVM says of itself. Members go by names such as `Method::_constMethod`.
pub trait Description {
    fn field(&self, name: &str) -> Option<Field>;
    /// The address of a static member.
    fn variable(&self, name: &str) -> Option<Address>;
    fn size_of(&self, name: &str) -> Option<u64>;
    fn constant(&self, name: &str) -> Option<i32>;
}

#[derive(Default)]
pub struct Tables {
    /// The offset of each field, and the name of its type.
    fields: FxHashMap<String, (u64, String)>,
    variables: FxHashMap<String, Address>,
    sizes: FxHashMap<String, u64>,
    constants: FxHashMap<String, i32>,
}

impl Description for Tables {
    fn field(&self, name: &str) -> Option<Field> {
        let (offset, kind) = self.fields.get(name).filter(|it| it.0 < LARGEST_STRUCTURE)?;
        let width = if kind.ends_with('*') { 8 } else { self.size_of(kind).unwrap_or(0) };
        Some(Field { offset: *offset, width: width as usize })
    }

    fn variable(&self, name: &str) -> Option<Address> {
        self.variables.get(name).copied()
    }

    fn size_of(&self, name: &str) -> Option<u64> {
        self.sizes.get(name).copied().filter(|&size| size <= LARGEST_STRUCTURE)
    }

    fn constant(&self, name: &str) -> Option<i32> {
        self.constants.get(name).copied()
    }
}

impl Tables {
    /// `exports` are the addresses of [`EXPORTS`].
    pub fn read(memory: &mut dyn Memory, exports: &[Address; EXPORTS.len()]) -> Option<Self> {
        let memory = &mut PageCache::new(memory);
        let mut values = [0; EXPORTS.len()];
        for (value, &address) in values.iter_mut().zip(exports) {
            *value = memory.word(address)?;
        }
        let (structs, rest) = values.split_first_chunk()?;
        let (types, constants) = rest.split_first_chunk()?;
        let mut tables = Self::default();

        let [start, stride, owner, member, kind, offset, address, is_static] = *structs;
        for row in rows(Address(start), stride) {
            let Some(owner) = text_behind(memory, row.plus(owner)) else { break };
            let name = format!("{owner}::{}", text_behind(memory, row.plus(member))?);
            if memory.array(row.plus(is_static))? == [0; 4] {
                let kind = text_behind(memory, row.plus(kind)).unwrap_or_default();
                tables.fields.insert(name, (memory.word(row.plus(offset))?, kind));
            } else {
                tables.variables.insert(name, Address(memory.word(row.plus(address))?));
            }
        }

        let [start, stride, name, size] = *types;
        for row in rows(Address(start), stride) {
            let Some(name) = text_behind(memory, row.plus(name)) else { break };
            tables.sizes.insert(name, memory.word(row.plus(size))?);
        }

        let [start, stride, name, value] = *constants.first_chunk()?;
        for row in rows(Address(start), stride) {
            let Some(name) = text_behind(memory, row.plus(name)) else { break };
            tables.constants.insert(name, i32::from_le_bytes(memory.array(row.plus(value))?));
        }
        (!tables.constants.is_empty()).then_some(tables)
    }
}

/// Whether each of some `-XX` flags is on. One that cannot be found is off.
pub fn flags<const N: usize>(
    memory: &mut dyn Memory,
    jvm: &dyn Description,
    names: [&str; N],
) -> Option<[bool; N]> {
    let memory = &mut PageCache::new(memory);
    let name = jvm.field("JVMFlag::_name")?;
    let value = jvm.field("JVMFlag::_addr")?;
    let start = memory.pointer(jvm.variable("JVMFlag::flags")?)?;
    let mut are_on = [false; N];
    for row in rows(start, jvm.size_of("JVMFlag")?) {
        let Some(name) = text_behind(memory, row.plus(name.offset)) else { break };
        if let Some(place) = names.iter().position(|wanted| *wanted == name) {
            let value = memory.pointer(row.plus(value.offset))?;
            are_on[place] = memory.array(value)? != [0];
        }
    }
    Some(are_on)
}

fn rows(start: Address, stride: u64) -> impl Iterator<Item = Address> {
    (0..MOST_ROWS).map(move |row| start.plus(row.saturating_mul(stride)))
}

/// The C string to which the pointer at an address leads, unless that is null.
pub fn text_behind(memory: &mut dyn Memory, pointer: Address) -> Option<String> {
    let start = memory.pointer(pointer)?;
    // The next page may not be mapped, so it is read only if the text goes on.
    let in_page = (SMALLEST_PAGE - start.0 % SMALLEST_PAGE).min(LONGEST_TEXT);
    let mut bytes = memory.bytes(start, in_page as usize)?;
    if !bytes.contains(&0) {
        bytes = memory.bytes(start, LONGEST_TEXT as usize)?;
    }
    Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
}

/// A cache of whole pages. The tables take some 10,000 small reads, which lie in far fewer pages.
pub struct PageCache<'a> {
    memory: &'a mut dyn Memory,
    pages: FxHashMap<u64, Vec<u8>>,
}

impl<'a> PageCache<'a> {
    pub fn new(memory: &'a mut dyn Memory) -> Self {
        Self { memory, pages: FxHashMap::default() }
    }
}

impl Memory for PageCache<'_> {
    fn read(&mut self, address: Address, buffer: &mut [u8]) -> Option<()> {
        const MOST_PAGES: usize = 512;
        let page = address.0 / SMALLEST_PAGE;
        let within = (address.0 % SMALLEST_PAGE) as usize;
        if !self.pages.contains_key(&page) && self.pages.len() < MOST_PAGES {
            let bytes = self.memory.bytes(Address(page * SMALLEST_PAGE), SMALLEST_PAGE as usize);
            self.pages.insert(page, bytes.unwrap_or_default());
        }
        match self.pages.get(&page).and_then(|bytes| bytes.get(within..within + buffer.len())) {
            Some(bytes) => buffer.copy_from_slice(bytes),
            None => self.memory.read(address, buffer)?,
        }
        Some(())
    }
}
