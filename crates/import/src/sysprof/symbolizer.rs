//! Turns the addresses of a capture into locations, by its own names or else by the binaries'.

use std::ops::Range;

use operf_profile::{Address, FileOffset, Image, ImageId, ImageKind, LocationId, Name};
use operf_symbols::{SavedKernelSymbols, SymbolTable};
use rustc_hash::FxHashMap;

use super::contents::{Contents, Symbols};
use super::processes::{Map, Program};
use crate::Problem;
use crate::assembly::{Assembly, NO_OFFSET, UNKNOWN};
use crate::finder::{Evidence, Finder, labelled_image};
use crate::kernel::KernelLocation;

/// An address in a sample's call chain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChainEntry {
    pub pid: u32,
    pub value: u64,
    pub is_in_kernel: bool,
    pub is_return_address: bool,
}

/// The image of a mapping, and its symbols if the capture lists no names and the file was found.
struct MappedImage {
    id: ImageId,
    symbols: Option<SymbolTable>,
}

/// Looks up addresses and processes, and keeps the answers. A process can map other files later, so
/// each answer is kept with the times at which it holds.
pub struct Symbolizer<'a> {
    pub assembly: Assembly,
    contents: &'a Contents,
    symbols: Symbols,
    kallsyms: Option<SavedKernelSymbols>,
    finder: Finder,
    images: FxHashMap<(&'a Name, &'a Evidence), MappedImage>,
    locations: FxHashMap<ChainEntry, (LocationId, Range<u64>)>,
    programs: FxHashMap<u32, (ImageId, Program<'a>, Range<u64>)>,
}

impl<'a> Symbolizer<'a> {
    pub fn new(
        assembly: Assembly,
        contents: &'a Contents,
        symbols: Symbols,
        kallsyms: Option<SavedKernelSymbols>,
        finder: Finder,
    ) -> Self {
        Self {
            assembly,
            contents,
            symbols,
            kallsyms,
            finder,
            images: FxHashMap::default(),
            locations: FxHashMap::default(),
            programs: FxHashMap::default(),
        }
    }

    /// An image that is only a name.
    fn label(&mut self, name: &[u8]) -> Result<ImageId, Problem> {
        self.assembly.image(Image::without_file(name, ImageKind::Label))
    }

    fn image_of(&mut self, map: &'a Map) -> Result<ImageId, Problem> {
        let Map { path, evidence, .. } = map;
        if let Some(known) = self.images.get(&(path, evidence)) {
            return Ok(known.id);
        }
        let (image, symbols) = match path.as_bytes() {
            _ if map.is_file() && self.symbols.is_empty() => self.finder.image(path, evidence),
            b"" | b"//anon" => (labelled_image(&"anon".into(), evidence), None),
            _ => (labelled_image(path, evidence), None),
        };
        let id = self.assembly.image(image)?;
        self.images.insert((path, evidence), MappedImage { id, symbols });
        Ok(id)
    }

    /// The application of a process at a time, and what the capture says of its program.
    pub fn program(&mut self, pid: u32, time: u64) -> Result<(ImageId, Program<'a>), Problem> {
        if let Some((image, program, valid)) = self.programs.get(&pid)
            && valid.contains(&time)
        {
            return Ok((*image, *program));
        }
        let mut valid = 0..u64::MAX;
        let program = self.contents.processes.program(pid, time, &mut valid);
        let image = match (program.map, program.name) {
            (Some(map), _) => self.image_of(map)?,
            (None, b"") => self.label(UNKNOWN)?,
            (None, name) => self.label(name)?,
        };
        if self.programs.insert(pid, (image, program, valid)).is_none() {
            self.assembly.charge(128)?;
        }
        Ok((image, program))
    }

    pub fn location(&mut self, address: ChainEntry, time: u64) -> Result<LocationId, Problem> {
        if let Some((location, valid)) = self.locations.get(&address)
            && valid.contains(&time)
        {
            return Ok(*location);
        }
        let mut valid = 0..u64::MAX;
        let location = self.find(address, time, &mut valid)?;
        let is_new = self.locations.insert(address, (location, valid)).is_none();
        self.assembly.charge(if is_new { 96 } else { 0 })?;
        Ok(location)
    }

    /// Looks an address up. `valid` shrinks to the times at which the answer holds.
    fn find(
        &mut self,
        entry: ChainEntry,
        time: u64,
        valid: &mut Range<u64>,
    ) -> Result<LocationId, Problem> {
        let ChainEntry { pid, value, is_in_kernel, is_return_address } = entry;
        let contents = self.contents;
        if let Some(name) = contents.jit_names.get(&value) {
            let image = self.label(Image::NO_IMAGE.as_bytes())?;
            return Ok(self.assembly.named_location(image, NO_OFFSET, name.as_bytes()));
        }
        // The byte before a return address lies in the call.
        let instruction = value.wrapping_sub(is_return_address.into());
        let (image, offset, symbol) = if is_in_kernel {
            let found = self.kallsyms.as_ref().and_then(|list| list.lookup(instruction));
            let found = match found {
                Some(found) => KernelLocation::in_function(Address(instruction), found),
                None => KernelLocation::unnamed(Image::kernel(), FileOffset(instruction)),
            };
            (self.assembly.image(found.image)?, found.offset, found.symbol)
        } else if let Some(map) = contents.processes.map(pid, time, value, valid) {
            let base = Address(map.addresses.start.wrapping_sub(map.offset.0));
            let offset = Address(instruction).offset_from(base);
            let image = self.image_of(map)?;
            if let Some(table) = &self.images[&(&map.path, &map.evidence)].symbols {
                return Ok(self.assembly.location_in_file(image, offset, table));
            }
            (image, offset, None)
        } else {
            (self.label(UNKNOWN)?, NO_OFFSET, None)
        };
        Ok(match listed_name(&self.symbols, entry) {
            Some(name) if symbol.is_none() => self.assembly.named_location(image, offset, name),
            _ => self.assembly.location(image, offset, symbol),
        })
    }
}

/// The name that the capture itself lists for an address.
fn listed_name(symbols: &Symbols, entry: ChainEntry) -> Option<&[u8]> {
    let name = match symbols.name(entry.pid, entry.value) {
        // Later releases list the kernel's names once, under process 0.
        None if entry.is_in_kernel => symbols.name(0, entry.value)?,
        name => name?,
    };
    // Sysprof makes up a name of this form for code that has none.
    let is_made_up = name.starts_with(b"In File ") || name.starts_with(b"In file ");
    (!is_made_up).then_some(name)
}
