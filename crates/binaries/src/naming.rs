//! Names for the locations that a profile holds only as offsets.

use std::collections::BTreeMap;
use std::sync::Arc;

use operf_profile::{
    BinaryNote, FileOffset, Function, Image, ImageId, ImageKind, LocationId, Naming, Profile,
    Reach, StrippedFunctions,
};
use operf_symbols::{KernelPaths, KernelSymbols, Symbol, SymbolTable};
use rustc_hash::FxHashMap;

use crate::Binaries;
use crate::find::{is_bare_kernel, unavailable};
use crate::server::ServedFile;
use crate::unlinked::{UnlinkedSymbols, is_jit_object};

/// When to try again to name the locations that the recorder left unnamed. Their debug files may
/// have been installed since, but finding out opens the binaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RetryUnnamed {
    /// Only if the user gave a root, an image path or a server.
    IfToldWhere,
    /// In any case, for a report that opens the binaries anyway.
    Always,
}

/// Finds the symbol that covers an offset.
type Lookup = Box<dyn FnMut(FileOffset) -> Option<Symbol>>;

/// Where the names of an image come from.
enum SymbolSource {
    /// The symbols of the kernel, of a module or of JIT code.
    List(Lookup),
    /// A program or library, with its debug file.
    Binary(Box<SymbolTable>),
    /// The debug file of a binary that is gone.
    DebugFile(Box<SymbolTable>),
}

impl Binaries {
    /// Names the locations within `reach` whose images need their files for that.
    pub fn name_functions(&self, profile: &mut Profile, reach: Reach, retry: RetryUnnamed) {
        let is_told_where =
            self.root().is_some() || !self.image_path().is_empty() || self.has_server();
        let retries = retry == RetryUnnamed::Always || is_told_where;
        let needs_names = |image: &Image| retries || image.naming != Naming::Stored;
        if !profile.images.rows().iter().any(needs_names) {
            return;
        }
        let is_used = reach.locations(profile);
        let mut unnamed = BTreeMap::<ImageId, Vec<LocationId>>::new();
        for (id, location) in profile.locations.iter() {
            if is_used[id]
                && location.function.is_none()
                && needs_names(&profile.images[location.image])
            {
                unnamed.entry(location.image).or_default().push(id);
            }
        }
        for (image, locations) in unnamed {
            match self.symbols_of(&profile.images[image]) {
                Some(SymbolSource::List(lookup)) => {
                    name_from_list(profile, image, &locations, lookup)
                }
                Some(SymbolSource::Binary(table)) => {
                    name_from_binary(profile, image, &locations, &table)
                }
                Some(SymbolSource::DebugFile(table)) => {
                    name_from_debug_file(profile, image, &locations, &table)
                }
                None => {}
            }
        }
    }

    fn symbols_of(&self, image: &Image) -> Option<SymbolSource> {
        let file = match &image.naming {
            Naming::FromFile if is_bare_kernel(image) => {
                return self.running_kernel().map(SymbolSource::List);
            }
            Naming::FromFile => self.file(image)?,
            // Stored names need no file, so a missing one gets no note here.
            Naming::Stored if image.kind != ImageKind::File => return None,
            Naming::Stored => match self.try_file(image)? {
                Ok(file) => file,
                Err(_) => return self.debug_file_alone(image),
            },
            Naming::Unavailable(reason) => {
                let Some(Ok(file)) = self.try_file(image) else {
                    self.note(unavailable(image, reason));
                    return None;
                };
                file
            }
        };
        if image.kind == ImageKind::Module || is_jit_object(image) {
            let symbols = UnlinkedSymbols::read(image, &file.binary)?;
            return Some(SymbolSource::List(Box::new(move |offset| symbols.lookup(offset))));
        }
        let search = self.search_with_fetched(image, &file.binary);
        let table = SymbolTable::load(Arc::clone(&file.binary), &search);
        if image.kind != ImageKind::Kernel {
            return Some(SymbolSource::Binary(Box::new(table)));
        }
        // The kernel's offsets count from its `.text`, and the table's from the start of the file.
        let origin = file.binary.section_header(".text")?.offset.0;
        Some(SymbolSource::List(Box::new(move |offset| {
            let symbol = table.lookup(FileOffset(offset.0.checked_add(origin)?))?;
            Some(Symbol { start: FileOffset(symbol.start.0.wrapping_sub(origin)), ..symbol })
        })))
    }

    fn debug_file_alone(&self, image: &Image) -> Option<SymbolSource> {
        let build_id = &image.identity.build_id;
        let debug = (self.debug_search().find_by_build_id(build_id))
            .or_else(|| self.fetch_elf(image, build_id, ServedFile::Debug))?;
        let table = SymbolTable::load(Arc::new(debug), &self.debug_search());
        Some(SymbolSource::DebugFile(Box::new(table)))
    }

    /// The symbols of the kernel that runs the report. OProfile's sessions keep none of their own.
    fn running_kernel(&self) -> Option<Lookup> {
        let proc = self.root().unwrap_or("/".as_ref()).join("proc");
        let paths = match self.root() {
            Some(_) => KernelPaths { proc: proc.clone(), cache: None, ..KernelPaths::default() },
            None => KernelPaths::default(),
        };
        let path = proc.join("kallsyms").display().to_string();
        let Some(mut kernel) = KernelSymbols::load(paths) else {
            self.note(BinaryNote::KernelSymbolsMissing { path });
            return None;
        };
        self.note(BinaryNote::KernelSymbolsAssumed { path });
        let origin = kernel.code_base()?;
        let base = kernel.text_base();
        Some(Box::new(move |offset| {
            let found = kernel
                .lookup(origin.checked_add(offset.0)?)
                .filter(|found| found.module.is_none())?;
            let start = FileOffset(found.start.wrapping_sub(origin));
            Some(Symbol {
                name: found.name,
                start,
                size: found.size,
                address: found.start.wrapping_sub(base),
            })
        }))
    }
}

/// Gives each location the function of the symbol that `lookup` finds for it.
fn name_locations(
    profile: &mut Profile,
    locations: &[LocationId],
    mut lookup: impl FnMut(&StrippedFunctions, FileOffset) -> Option<Symbol>,
    function: impl Fn(Symbol) -> Function,
) {
    let mut known = FxHashMap::default();
    for &id in locations {
        let location = &mut profile.locations[id];
        location.function = lookup(&profile.stripped, location.offset).map(|symbol| {
            *known.entry(symbol.start).or_insert_with(|| profile.functions.push(function(symbol)))
        });
    }
}

fn name_from_list(
    profile: &mut Profile,
    image: ImageId,
    locations: &[LocationId],
    mut lookup: Lookup,
) {
    name_locations(profile, locations, |_, offset| lookup(offset), |it| it.in_image(image));
}

/// Names locations from a binary. A location without a symbol gets the bounds of its function from
/// the unwind tables, since OProfile and earlier releases did not store those.
fn name_from_binary(
    profile: &mut Profile,
    image: ImageId,
    locations: &[LocationId],
    table: &SymbolTable,
) {
    name_locations(
        profile,
        locations,
        |_, offset| table.lookup(offset),
        |it| table.with_aliases(it, image),
    );
    for location in locations.iter().map(|&id| profile.locations[id]) {
        if location.function.is_none()
            && profile.stripped.covering(image, location.offset).is_none()
            && let Some(bounds) = table.unwind_bounds(location.offset)
        {
            profile.stripped.insert(image, bounds);
        }
    }
}

/// Names locations from a debug file alone. It knows only link-time addresses, so the stored bounds
/// of stripped functions translate the offsets.
fn name_from_debug_file(
    profile: &mut Profile,
    image: ImageId,
    locations: &[LocationId],
    table: &SymbolTable,
) {
    let lookup = |stripped: &StrippedFunctions, offset| {
        table.lookup_linked(stripped.covering(image, offset)?.address_of(offset)?, offset)
    };
    name_locations(profile, locations, lookup, |it| table.with_aliases(it, image));
}
