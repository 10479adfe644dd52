//! The error of opening an ELF file.

use std::io;

/// Why a file cannot be used as a binary.
#[derive(Debug, thiserror::Error)]
pub enum BinaryError {
    /// The file could not be opened.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file does not start with ELF's magic number.
    #[error("not an ELF file")]
    NotElf,
    /// The file header or the program headers cannot be read.
    #[error("its ELF headers are damaged or cut short")]
    Damaged,
}
