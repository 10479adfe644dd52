//! Finds the functions of the allocators in a program or library.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use operf_profile::FileOffset;
use operf_symbols::{Binary, open_regular};
use operf_walker::Signature::{self, *};

/// An allocator that is linked in beside the C library's prefixes its names. `_rjem_` is the prefix
/// of Rust's jemalloc.
const PREFIXES: [&str; 5] = ["", "je_", "mi_", "tc_", "_rjem_"];

/// The C library's functions.
const FUNCTIONS: [(&str, Signature); 10] = [
    ("malloc", Size),
    ("valloc", Size),
    ("pvalloc", Size),
    ("calloc", CountAndSize),
    ("realloc", BlockAndSize),
    ("aligned_alloc", AlignmentAndSize),
    ("memalign", AlignmentAndSize),
    ("posix_memalign", PlaceAlignmentAndSize),
    ("free", Block),
    ("free_sized", Block),
];

/// The functions that jemalloc and mimalloc add.
const EXTENSIONS: [(&str, Signature); 8] = [
    ("mallocx", Size),
    ("rallocx", BlockAndSize),
    ("dallocx", Block),
    ("sdallocx", Block),
    ("zalloc", Size),
    ("malloc_aligned", Size),
    ("zalloc_aligned", Size),
    ("realloc_aligned", BlockAndSize),
];

/// C++'s `new` and `delete`. The standard library's versions call `malloc` and need no probe, but
/// those of jemalloc, tcmalloc and mimalloc do not call it.
const OPERATORS: [(&str, Signature); 12] = [
    ("_Znwm", Size),
    ("_Znam", Size),
    ("_ZnwmRKSt9nothrow_t", Size),
    ("_ZnamRKSt9nothrow_t", Size),
    ("_ZnwmSt11align_val_t", Size),
    ("_ZnamSt11align_val_t", Size),
    ("_ZdlPv", Block),
    ("_ZdaPv", Block),
    ("_ZdlPvm", Block),
    ("_ZdaPvm", Block),
    ("_ZdlPvSt11align_val_t", Block),
    ("_ZdlPvmSt11align_val_t", Block),
];

/// A file that has an allocator.
#[derive(Debug)]
pub struct Allocator {
    pub file: File,
    /// Keyed by offset, so that a function with several names is probed once.
    pub functions: BTreeMap<FileOffset, Signature>,
}

/// An ELF file that may have an allocator.
pub struct ElfFile {
    file: File,
    binary: Binary,
}

impl ElfFile {
    pub fn open(path: &Path) -> Option<Self> {
        let file = open_regular(path).ok()?;
        let binary = Binary::from_file(file.try_clone().ok()?, path).ok()?;
        Some(Self { file, binary })
    }

    /// Whether the file is a program without a dynamic loader, and so can preload nothing.
    pub fn is_static(&self) -> bool {
        !self.binary.has_interpreter()
    }

    /// Returns the file's allocator, if it has one that we know.
    pub fn into_allocator(self) -> Option<Allocator> {
        let Self { file, binary } = self;
        if !binary.is_64() {
            return None;
        }
        let is_wanted = |name: &[u8]| {
            let mut all = FUNCTIONS.iter().chain(&EXTENSIONS).chain(&OPERATORS);
            all.any(|(wanted, _)| name.ends_with(wanted.as_bytes()))
        };
        let symbols = binary.definitions(is_wanted);
        let offset_of = |prefix: &str, name: &str| {
            let definition = symbols.get([prefix, name].concat().as_bytes())?;
            binary.offset_of(definition.address).filter(|&it| binary.code_segment_at(it).is_some())
        };
        let defines = |prefix: &str, name: &str| offset_of(prefix, name).is_some();
        let mut functions = BTreeMap::new();
        let mut add = |prefix: &str, table: &[(&str, Signature)]| {
            for &(name, signature) in table {
                if let Some(offset) = offset_of(prefix, name) {
                    functions.insert(offset, signature);
                }
            }
        };
        if defines("", "malloc") {
            add("", &FUNCTIONS);
        }
        for prefix in PREFIXES {
            // Without a prefix, a name such as `zalloc` could be any function's.
            let is_allocator = if prefix.is_empty() {
                defines("", "mallocx")
            } else {
                ["malloc", "mallocx", "malloc_aligned"].iter().any(|name| defines(prefix, name))
            };
            if is_allocator {
                add(prefix, &FUNCTIONS);
                add(prefix, &EXTENSIONS);
                add("", &OPERATORS);
            }
        }
        (!functions.is_empty()).then_some(Allocator { file, functions })
    }
}
