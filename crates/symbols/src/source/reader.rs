//! The type through which `gimli` reads DWARF here.

/// A section's bytes, which are shared, with the byte order of their file.
pub(super) type Reader = gimli::EndianArcSlice<gimli::RunTimeEndian>;
