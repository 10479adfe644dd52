//! Gives the functions of a segment ids that are the same on every host: the hashes of their rows.

use operf_profile::{
    Bounds, FileOffset, FunctionId, FunctionKind, Id, Image, ImageId, ImageKind, Location, Profile,
};
use rustc_hash::FxHashMap;

use crate::rows::{FunctionRow, ImageColumns, id_of};

/// The stretch of code that one row of `functions` describes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum CodeRange {
    Function(FunctionId),
    /// A function without a symbol, whose bounds are known.
    Stripped {
        image: ImageId,
        start: u64,
        size: u64,
        address: u64,
    },
    /// Any other code of an image. A position has 32 bits, so `start` has the offset's upper half.
    Unknown {
        image: ImageId,
        start: u64,
    },
}

/// Remembers the ids of one segment's functions.
///
/// Nothing is remembered of locations or stacks, which a late name changes. An id thus depends only
/// on the tables as they stood at its window, and is the same whenever that is sent again.
#[derive(Default)]
pub struct CodeIds {
    functions: Vec<Option<u64>>,
    others: FxHashMap<CodeRange, u64>,
}

/// Whether an offset means the same on another host, and after a restart.
fn has_offsets(image: &Image) -> bool {
    match image.kind {
        ImageKind::File | ImageKind::Vdso => true,
        ImageKind::Kernel | ImageKind::Module => !image.identity.build_id.is_empty(),
        _ => false,
    }
}

/// Whether a function is sent with its offset, and not by its name alone.
fn is_sent_with_offset(tables: &Profile, function: FunctionId) -> bool {
    let function = &tables.functions[function];
    function.kind == FunctionKind::Compiled && has_offsets(&tables.images[function.image])
}

impl CodeRange {
    /// The code that holds a location, and the location's position within it.
    #[inline]
    pub fn at(tables: &Profile, location: Location) -> (Self, u32) {
        let Location { image, offset, function, line } = location;
        let distance =
            |start: FileOffset| u32::try_from(offset.0.wrapping_sub(start.0)).unwrap_or(0);
        match function {
            Some(id) if is_sent_with_offset(tables, id) => {
                (Self::Function(id), distance(tables.functions[id].start))
            }
            Some(id) => (Self::Function(id), line),
            None if !has_offsets(&tables.images[image]) => (Self::Unknown { image, start: 0 }, 0),
            None => match tables.stripped.covering(image, offset) {
                Some(Bounds { start, size, address }) => {
                    (Self::Stripped { image, start: start.0, size, address }, distance(start))
                }
                None => {
                    let position = offset.0 as u32;
                    (Self::Unknown { image, start: offset.0 - u64::from(position) }, position)
                }
            },
        }
    }

    /// Its row, without a day or an id.
    pub fn row(self, tables: &Profile) -> FunctionRow {
        let bare = |image, kind, start| {
            let image = ImageColumns::of(&tables.images[image]);
            FunctionRow { image, kind, start, ..FunctionRow::default() }
        };
        match self {
            Self::Function(id) => {
                let function = &tables.functions[id];
                FunctionRow::of(
                    function,
                    &tables.images[function.image],
                    is_sent_with_offset(tables, id),
                )
            }
            Self::Stripped { image, start, size, address } => {
                FunctionRow { size, address, ..bare(image, FunctionRow::STRIPPED, start) }
            }
            Self::Unknown { image, start } => bare(image, FunctionRow::UNKNOWN, start),
        }
    }
}

impl CodeIds {
    #[inline]
    pub(super) fn id(&mut self, tables: &Profile, code: CodeRange) -> u64 {
        let compute = || id_of(&code.row(tables));
        let CodeRange::Function(function) = code else {
            return *self.others.entry(code).or_insert_with(compute);
        };
        if self.functions.len() <= function.index() {
            self.functions.resize(tables.functions.len(), None);
        }
        *self.functions[function.index()].get_or_insert_with(compute)
    }
}
