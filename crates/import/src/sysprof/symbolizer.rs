//! Turns the addresses of a capture into locations, by its own names or else by the binaries'.

use std::ops::Range;

use operf_profile::{Address, FileOffset, Image, ImageId, ImageKind, LocationId, Name};
use operf_symbols::{SavedKernelSymbols, SymbolTable};
use rustc_hash::FxHashMap;

use super::contents::{Contents, Symbols};
use super::processes::{Map, Program};
use crate::Problem;
use crate::assembly::Assembly;
use crate::finder::{Evidence, Finder, labelled_image};
use crate::kernel::KernelPlace;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChainEntry {
    pub pid: u32,
    pub value: u64,
    pub is_in_kernel: bool,
    pub is_return_address: bool,
}

type Home = (ImageId, Option<SymbolTable>);

pub struct Places<'a> {
    pub assembly: Assembly,
    contents: &'a Contents,
    symbols: Symbols,
    kallsyms: Option<SavedKernelSymbols>,
    finder: Finder,
    homes: FxHashMap<(&'a Name, &'a Evidence), Home>,
    /// Each with the times at which it holds.
    locations: FxHashMap<ChainEntry, (LocationId, Range<u64>)>,
    programs: FxHashMap<u32, (ImageId, Program<'a>, Range<u64>)>,
}

impl<'a> Places<'a> {
    pub fn new(
        assembly: Assembly,
        contents: &'a Contents,
        symbols: Symbols,
        kallsyms: Option<SavedKernelSymbols>,
        finder: Finder,
    ) -> Self {
        let (homes, locations, programs) = Default::default();
        Self { assembly, contents, symbols, kallsyms, finder, homes, locations, programs }
    }

    fn label(&mut self, name: &[u8]) -> Result<ImageId, Problem> {
        self.assembly.image(Image::without_file(name, ImageKind::Label))
    }

    fn home(&mut self, map: &'a Map) -> Result<&Home, Problem> {
        let key = (&map.path, &map.evidence);
        if !self.homes.contains_key(&key) {
            let (image, symbols) = match map.path.as_bytes() {
                _ if map.is_file() && self.symbols.is_empty() => self.finder.image(key.0, key.1),
                b"" | b"//anon" => (labelled_image(&"anon".into(), key.1), None),
                _ => (labelled_image(key.0, key.1), None),
            };
            self.homes.insert(key, (self.assembly.image(image)?, symbols));
        }
        Ok(&self.homes[&key])
    }

    /// The application of a process, and its name.
    pub fn program(&mut self, pid: u32, time: u64) -> Result<(ImageId, Program<'a>), Problem> {
        if let Some((image, program, valid)) = self.programs.get(&pid)
            && valid.contains(&time)
        {
            return Ok((*image, *program));
        }
        let mut valid = 0..u64::MAX;
        let program = self.contents.processes.program(pid, time, &mut valid);
        let image = match (program.map, program.name) {
            (Some(map), _) => self.home(map)?.0,
            (None, b"") => self.label(b"[unknown]")?,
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

    fn find(
        &mut self,
        ChainEntry { pid, value, is_in_kernel, is_return_address }: ChainEntry,
        time: u64,
        valid: &mut Range<u64>,
    ) -> Result<LocationId, Problem> {
        let contents = self.contents;
        if let Some(name) = contents.jit_names.get(&value) {
            let image = self.label(Image::NO_IMAGE.as_bytes())?;
            return Ok(self.assembly.named_location(image, 0, name.as_bytes()));
        }
        let instruction = value.wrapping_sub(is_return_address.into());
        let (image, offset, symbol) = if is_in_kernel {
            let found = self.kallsyms.as_ref().and_then(|list| list.lookup(instruction));
            let place = match found {
                Some(found) => KernelPlace::in_function(Address(instruction), found),
                None => KernelPlace::unnamed(Image::kernel(), FileOffset(instruction)),
            };
            (self.assembly.image(place.image)?, place.offset.0, place.symbol)
        } else if let Some(map) = contents.processes.map(pid, time, value, valid) {
            let offset = instruction.wrapping_sub(map.addresses.start).wrapping_add(map.offset);
            let image = self.home(map)?.0;
            // A file is only read for a capture that lists no names.
            if let (_, Some(table)) = &self.homes[&(&map.path, &map.evidence)] {
                return Ok(self.assembly.location_in_file(image, offset, table));
            }
            (image, offset, None)
        } else {
            (self.label(b"[unknown]")?, 0, None)
        };
        // Later releases list the kernel's names once, under process 0.
        let listed = self.symbols.name(pid, value);
        let listed = listed.or_else(|| self.symbols.name(0, value).filter(|_| is_in_kernel));
        // Sysprof makes up a name of this form for code that has none.
        Ok(
            match listed.filter(|name| {
                symbol.is_none() && !name.starts_with(b"In File ") && !name.starts_with(b"In file ")
            }) {
                Some(name) => self.assembly.named_location(image, offset, name),
                None => self.assembly.location(image, offset, symbol),
            },
        )
    }
}
