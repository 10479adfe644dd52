//! What gperftools' CPU and heap profiles share. Both have stacks of bare addresses and then a copy
//! of `/proc/PID/maps`, so the names come from the binaries.

pub mod cpu;
pub mod heap;

use std::collections::BTreeMap;
use std::rc::Rc;

use memchr::memmem;
use operf_profile::{
    FileOffset, Image, ImageId, ImageKind, ImportingNote, LabelSet, LabelSetId, LocationId, Name,
    Outcome, Profile, Run, RunState, StackId,
};
use operf_symbols::SymbolTable;
use rustc_hash::FxHashMap;

use crate::assembly::{Assembly, UNKNOWN, no_image};
use crate::finder::{Evidence, Finder, labelled_image};
use crate::source::Source;
use crate::{Options, Problem, text};

const MAPPING_LIMIT: usize = 1 << 16;
const PATH_LIMIT: usize = 4096;

/// An executable mapping of the profiled process.
#[derive(Clone)]
struct Mapping {
    start: u64,
    end: u64,
    offset: FileOffset,
    inode: u64,
    path: Name,
}

/// Parses `START-END PERMISSIONS OFFSET DEVICE INODE PATH`, if the mapping is executable.
fn parse_mapping(line: &[u8]) -> Option<Mapping> {
    let mut rest = line;
    let mut word = || {
        rest = rest.trim_ascii_start();
        rest.split_off(..rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()))
    };
    let mut bounds = word()?.split(|&byte| byte == b'-').map(|digits| text::number(digits, 16));
    let start = bounds.next()??;
    let end = bounds.next()??;
    let permissions = word()?;
    let offset = FileOffset(text::number(word()?, 16)?);
    let _device = word()?;
    let inode = text::number(word()?, 10)?;
    let path = rest.trim_ascii();
    if !permissions.contains(&b'x') || path.len() > PATH_LIMIT {
        return None;
    }
    let path = path.strip_suffix(b" (deleted)").unwrap_or(path).into();
    Some(Mapping { start, end, offset, inode, path })
}

/// The mappings by their starts. A line `build=PATH` says what `$build` stands for in later ones.
fn parse_mappings(list: &[u8]) -> Result<BTreeMap<u64, Mapping>, Problem> {
    const VARIABLE: &[u8] = b"$build";
    let mut mappings = BTreeMap::new();
    let mut build = VARIABLE;
    for line in text::lines(list).map(<[u8]>::trim_ascii) {
        if let Some(path) = line.strip_prefix(b"build=")
            && path.len() <= PATH_LIMIT
        {
            build = path;
        }
        let Some(mut mapping) = parse_mapping(line) else { continue };
        let path = mapping.path.as_bytes();
        if let Some(at) = memmem::find(path, VARIABLE) {
            mapping.path = [&path[..at], build, &path[at + VARIABLE.len()..]].concat().into();
        }
        mappings.insert(mapping.start, mapping);
        if mappings.len() > MAPPING_LIMIT {
            return Err(Problem::TooLarge(format!("{MAPPING_LIMIT} mappings of code")));
        }
    }
    Ok(mappings)
}

/// The image of a mapping, and the symbols of its file if that was found.
#[derive(Clone)]
struct MappedImage {
    id: ImageId,
    symbols: Option<Rc<SymbolTable>>,
}

/// Turns the addresses of the profiled process into a profile.
struct Process {
    assembly: Assembly,
    path: String,
    finder: Finder,
    mappings: BTreeMap<u64, Mapping>,
    /// The images so far, by path. A file is opened only once an address lies in it.
    images: FxHashMap<Name, MappedImage>,
    locations: FxHashMap<u64, LocationId>,
}

impl Process {
    fn new(source: &Source<'_>, options: &Options) -> Self {
        Self {
            assembly: Assembly::default(),
            path: source.path.display().to_string(),
            finder: Finder::new(options, source.written()),
            mappings: BTreeMap::new(),
            images: FxHashMap::default(),
            locations: FxHashMap::default(),
        }
    }

    /// Takes the list of mappings, and returns the labels that all samples have.
    fn load_mappings(&mut self, list: &[u8]) -> Result<LabelSetId, Problem> {
        self.mappings = parse_mappings(list)?;
        // The profile does not name the program. It is mapped below its libraries unless the stack
        // has no limit, so take the lowest file that is no library.
        let files = || self.mappings.values().filter(|it| it.path.as_bytes().starts_with(b"/"));
        let is_library = |mapping: &Mapping| text::contains(mapping.path.base_name(), ".so");
        let program = files().find(|it| !is_library(it)).or_else(|| files().next()).cloned();
        let application = match program {
            Some(mapping) => self.image_of(&mapping)?.id,
            None => self.assembly.image(no_image())?,
        };
        Ok(self.assembly.builder.label_set(LabelSet::of(application)))
    }

    fn image_of(&mut self, Mapping { path, inode, .. }: &Mapping) -> Result<MappedImage, Problem> {
        if let Some(known) = self.images.get(path) {
            return Ok(known.clone());
        }
        let evidence = Evidence { inode: Some(*inode).filter(|&it| it > 0), build_id: Vec::new() };
        let (image, symbols) = match path.as_bytes() {
            [b'/', ..] => self.finder.image(path, &evidence),
            [] => (labelled_image(&"anon".into(), &evidence), None),
            _ => (labelled_image(path, &evidence), None),
        };
        let image = MappedImage { id: self.assembly.image(image)?, symbols: symbols.map(Rc::new) };
        self.images.insert(path.clone(), image.clone());
        Ok(image)
    }

    fn mapping_at(&self, address: u64) -> Option<&Mapping> {
        let (_, mapping) = self.mappings.range(..=address).next_back()?;
        (address < mapping.end).then_some(mapping)
    }

    fn location(&mut self, address: u64) -> Result<LocationId, Problem> {
        if let Some(&known) = self.locations.get(&address) {
            return Ok(known);
        }
        let location = if let Some(mapping) = self.mapping_at(address).cloned() {
            let image = self.image_of(&mapping)?;
            let offset = FileOffset((address - mapping.start).wrapping_add(mapping.offset.0));
            match image.symbols {
                Some(table) => self.assembly.location_in_file(image.id, offset, &table),
                None => self.assembly.location(image.id, offset, None),
            }
        } else {
            let image = self.assembly.image(Image::without_file(UNKNOWN, ImageKind::Label))?;
            self.assembly.location(image, FileOffset(address), None)
        };
        self.locations.insert(address, location);
        self.assembly.charge(32)?;
        Ok(location)
    }

    /// The stack of these return addresses, given outermost first, and then of `instruction`.
    fn stack(
        &mut self,
        return_addresses: impl Iterator<Item = u64>,
        instruction: Option<u64>,
    ) -> Result<StackId, Problem> {
        let mut stack = None;
        // The byte before a return address lies in the call.
        for address in return_addresses.map(|it| it.saturating_sub(1)).chain(instruction) {
            let location = self.location(address)?;
            stack = Some(self.assembly.builder.frame(stack, location));
            self.assembly.check_limit()?;
        }
        stack.map_or_else(|| self.assembly.unknown_stack(), Ok)
    }

    /// Ends the profile. The mappings come last, so a file without any is cut short too.
    fn finish(mut self, samples: u64, is_cut: bool) -> Profile {
        let is_cut = is_cut || self.mappings.is_empty();
        let state = if is_cut { RunState::Cut } else { RunState::Finished };
        let outcome = Outcome { samples, state, ..Outcome::default() };
        self.assembly.builder.add_run(Run { outcome, ..Run::default() });
        let note = is_cut.then(|| ImportingNote::MappingsMissing { path: self.path }.into());
        Profile { notes: Vec::from_iter(note), ..self.assembly.builder.finish() }
    }
}
