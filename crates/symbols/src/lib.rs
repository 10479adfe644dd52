//! Names, source lines and unwind rules from binaries, the kernel and JIT runtimes.
//!
//! A byte of a binary has three positions. Its *file offset* is what a profile stores. Its *linked
//! address* (SVMA) is where the program headers put it, and is what symbol tables and DWARF use.
//! Its address in a process is the linked address plus the load bias. [`Binary`] converts between
//! the first two, and a plain `u64` address of a binary in this crate is a linked one.
//!
//! Other people control all the files that are read here. Any of them may be damaged, or change
//! while it is open, and neither may cause a panic.

mod cache_folder;
mod debug_search;
mod demangle;
mod elf;
mod file;
mod go;
mod jit;
mod kernel;
mod linked_symbol;
mod source;
mod table;
pub mod unwind;
mod variables;

pub use cache_folder::CacheFolder;
pub use debug_search::{DebugSearch, installed_debug_path};
pub use demangle::{Demangling, demangle, without_parameters};
pub use elf::{
    Architecture, Binary, BinaryError, Definition, Extent, Member, MemberSearch, PlacedCode,
    SMALLEST_PAGE,
};
pub use file::{descriptor_path, open_regular, under};
pub use go::{GoFrame, GoTable};
pub use jit::{BlockIndex, JitDumpReader, JitEntry, JitReader, PerfMapReader};
pub use kernel::{
    KernelImage, KernelPaths, KernelSymbol, KernelSymbols, SavedKernelSymbols, Vmlinux,
    VmlinuxError,
};
pub use source::{InlinedCopy, InlinedFunction, SourceLine, SourceMap, supplement_id};
pub use table::{PLT_SECTIONS, Symbol, SymbolTable};
pub use variables::Variables;
