//! Finds the library that a profile was made of, and tells it from any other.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use operf_profile::Name;
use operf_symbols::SymbolTable;

use super::data::Data;

/// The page sizes that the recorded machine may have had.
const PAGE_SIZES: [u64; 3] = [4 << 10, 16 << 10, 64 << 10];

/// The folders under `root` in which distributions keep libraries.
pub fn system_folders(root: &Path) -> Vec<PathBuf> {
    let native = format!("{}-linux-gnu", std::env::consts::ARCH);
    let folders = ["usr/local", "usr", ""].into_iter().flat_map(|prefix| {
        let prefix = root.join(prefix);
        [prefix.join("lib").join(&native), prefix.join("lib64"), prefix.join("lib")]
    });
    folders.collect()
}

/// The files called `name` in the folders `first`, the working directory, `LD_LIBRARY_PATH` and the
/// system's folders, in that order.
pub fn libraries_named(name: &OsStr, first: &[PathBuf], root: &Path) -> Vec<PathBuf> {
    let variable = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders = (first.iter().cloned().chain([PathBuf::from(".")]))
        .chain(std::env::split_paths(&variable))
        .chain(system_folders(root));
    folders.map(|folder| folder.join(name)).filter(|path| path.is_file()).collect()
}

/// Fails, with the reason, if the profile cannot be of this library. The file holds no build id, so
/// this goes by the bounds of the executable segments, and by the rule that a call leads to the
/// start of a function.
pub fn check(data: &Data, symbols: &SymbolTable) -> Result<(), String> {
    let binary = symbols.binary();
    if binary.is_64() != data.is_64 {
        return Err("one is for 32 bits and the other for 64".into());
    }
    let code = binary.code_addresses().ok_or("that file has no code")?;
    let fits = |&page: &u64| {
        code.start / page * page == data.code.start
            && code.end.checked_next_multiple_of(page) == Some(data.code.end)
    };
    if !PAGE_SIZES.iter().any(fits) {
        return Err(format!("its code is at {:#x?}, and the library's at {code:#x?}", data.code));
    }
    for address in data.calls.iter().map(|call| call.callee) {
        let Some(offset) = binary.offset_of(address).filter(|_| code.contains(&address)) else {
            return Err(format!("it has a call to {address:#x}, where the library has no code"));
        };
        if let Some(symbol) = symbols.lookup(offset).filter(|symbol| symbol.address != address) {
            let name = Name::printable(symbol.name.as_bytes());
            return Err(format!("it has a call to {address:#x}, in the middle of {name}"));
        }
    }
    Ok(())
}
