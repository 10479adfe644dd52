//! Builds a profile within a limit of memory, for the formats that list stacks.
//!
//! A few bytes of a file can stand for much decoded data. So a reader *charges* what it keeps in
//! tables of its own, and checks the limit whenever the profile has grown.

use std::ffi::OsStr;

use operf_profile::{
    FileOffset, Function, FunctionId, FunctionSource, Image, ImageId, ImageKind, Location,
    LocationId, Marker, Metric, Name, ProfileBuilder, StackId, Unit,
};
use operf_symbols::{Symbol, SymbolTable};
use rustc_hash::FxHashMap;

use super::Problem;

pub const MEMORY_LIMIT: usize = 384 << 20;
/// What a hash table's entry is charged, besides the bytes of its key.
pub const ENTRY_BYTES: usize = 64;
/// The offset of a location for which a file gives no address.
pub const NO_OFFSET: FileOffset = FileOffset(0);
/// The one frame of a sample for which a file gives none.
pub const UNKNOWN: &[u8] = b"[unknown]";

/// The extensions of the source files that a profile may name. Reports quote those files, so a
/// stranger's profile must not be able to name any file it likes.
const SOURCE_EXTENSIONS: &str = "asm c c++ cc cjs cpp cs cxx d dart erl ex exs f f90 go h hh hpp hs hxx \
    inc inl java jl js jsx kt lua m mjs ml mts php pl py rb rs s scala swift tcc ts tsx zig";

/// Whether a path has the extension of a programming language.
pub fn is_source_file(path: &Name) -> bool {
    let is_known =
        |found: &OsStr| SOURCE_EXTENSIONS.split(' ').any(|it| found.eq_ignore_ascii_case(it));
    path.as_path().extension().is_some_and(is_known)
}

/// Fails if `bytes` of decoded data are past the limit.
pub fn check_memory(bytes: usize) -> Result<(), Problem> {
    if bytes > MEMORY_LIMIT {
        return Err(Problem::TooLarge(format!("{} MB of decoded data", MEMORY_LIMIT >> 20)));
    }
    Ok(())
}

/// An event of which a file tells no more than a name. It has stacks, and its unit is a count.
pub fn plain_event(name: &str, description: &str) -> Metric {
    Metric { description: description.into(), ..Metric::new(name, Unit::Count) }
}

/// The event of a file that does not say what it counted.
pub fn unnamed_event() -> Metric {
    plain_event(Metric::UNNAMED, "The file does not say of what")
}

/// The stand-in for the image or the application, where a file does not give one.
pub fn no_image() -> Image {
    Image::without_file(Image::NO_IMAGE, ImageKind::Label)
}

/// A profile that is being built, and the account of the memory that its reader uses.
#[derive(Default)]
pub struct Assembly {
    pub builder: ProfileBuilder,
    /// The functions that were named from binaries, by image, start and size.
    from_files: FxHashMap<(ImageId, FileOffset, u64), FunctionId>,
    /// The bytes of what the reader keeps beside the profile.
    other_bytes: usize,
}

impl Assembly {
    /// Accounts for `bytes` that the reader keeps, and checks the total against the limit. Callers
    /// give round estimates, which include the spare room in their tables.
    pub fn charge(&mut self, bytes: usize) -> Result<(), Problem> {
        self.other_bytes += bytes;
        self.check_limit()
    }

    /// Fails if the profile and the reader's own tables have outgrown the limit.
    pub fn check_limit(&mut self) -> Result<(), Problem> {
        check_memory(self.other_bytes + self.builder.footprint())
    }

    pub fn image(&mut self, image: Image) -> Result<ImageId, Problem> {
        let id = self.builder.image(image);
        self.check_limit()?;
        Ok(id)
    }

    /// A location, with the symbol that a binary or the kernel gives it.
    pub fn location(
        &mut self,
        image: ImageId,
        offset: FileOffset,
        symbol: Option<Symbol>,
    ) -> LocationId {
        let function = symbol.map(|symbol| self.builder.function(symbol.in_image(image)));
        self.builder.location(Location::new(image, offset, function))
    }

    /// A location that is named from its binary's symbols. In stripped code it has no function, and
    /// the bounds from the unwind table are noted instead.
    pub fn location_in_file(
        &mut self,
        image: ImageId,
        offset: FileOffset,
        table: &SymbolTable,
    ) -> LocationId {
        let function = table.lookup(offset).map(|symbol| {
            let known = self.from_files.entry((image, symbol.start, symbol.size));
            *known.or_insert_with(|| self.builder.function(table.with_aliases(symbol, image)))
        });
        if function.is_none()
            && let Some(bounds) = table.unwind_bounds(offset)
        {
            self.builder.add_stripped(image, bounds);
        }
        self.builder.location(Location::new(image, offset, function))
    }

    /// The stack of a sample for which a file gives no frame.
    pub fn unknown_stack(&mut self) -> Result<StackId, Problem> {
        let image = self.image(no_image())?;
        let location = self.named_location(image, NO_OFFSET, UNKNOWN);
        Ok(self.builder.frame(None, location))
    }

    /// A location at a line of source. The line is dropped if a report must not quote its file.
    pub fn source_location(
        &mut self,
        image: ImageId,
        offset: FileOffset,
        name: &[u8],
        source: FunctionSource,
        line: u32,
    ) -> LocationId {
        // No report opens a pseudo-file, so any name of one is harmless.
        let is_pseudo_file = || {
            self.builder.profile().images[image].kind == ImageKind::Source
                && Image::is_pseudo_file(source.file.as_bytes())
        };
        let is_harmless = is_source_file(&source.file) || is_pseudo_file();
        if !is_harmless || Marker::named(name).is_some() {
            return self.named_location(image, offset, name);
        }
        let function = Function { source: Some(source), ..Function::named(image, name.into()) };
        let function = Some(self.builder.function(function));
        self.builder.location(Location { image, offset, function, line })
    }

    /// A location in a function of which only the name is known. A name such as `[truncated]` gives
    /// its marker back.
    pub fn named_location(
        &mut self,
        image: ImageId,
        offset: FileOffset,
        name: &[u8],
    ) -> LocationId {
        if let Some(marker) = Marker::named(name) {
            return self.builder.marker(marker);
        }
        let function = self.builder.function(Function::named(image, name.into()));
        self.builder.location(Location::new(image, offset, Some(function)))
    }
}
