//! The kernel's own ELF file, which adds sizes, source lines and code to its names.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use operf_profile::FileOffset;

use super::kallsyms::Line;
use super::paths::KernelPaths;
use crate::file::until_nul;
use crate::{Binary, BinaryError, DebugSearch, Symbol, SymbolTable, open_regular};

/// Why a file cannot stand for the kernel.
#[derive(Debug, thiserror::Error)]
pub enum VmlinuxError {
    /// The file cannot be opened as ELF.
    #[error("cannot read {}: {}\nhint: give the uncompressed vmlinux from the kernel's build or debug package", .0.display(), .1)]
    Unreadable(PathBuf, BinaryError),
    /// The file is stripped, or is no kernel.
    #[error("{} is not a kernel with symbols: it has no _text\nhint: give the vmlinux from the kernel's build or debug package", .0.display())]
    NoSymbols(PathBuf),
    /// The file is of another kernel. The second field says what was compared.
    #[error("{} is not the running kernel: its {} differs\nhint: give the vmlinux of the kernel that `uname -rv` shows", .0.display(), .1)]
    Mismatch(PathBuf, &'static str),
    /// Neither a build id nor a version banner can be compared.
    #[error("cannot tell whether {} is the running kernel: there is no build id or version banner to compare\nhint: leave out --vmlinux to take names from /proc/kallsyms", .0.display())]
    Unverifiable(PathBuf),
    /// The kernel may have been moved at boot, and will not say where.
    #[error(
        "cannot tell where the kernel was loaded: /proc/kallsyms hides its addresses\nhint: run as root, with kernel.kptr_restrict below 2"
    )]
    HiddenAddresses,
}

/// The linked addresses of the symbols by which a vmlinux is placed and checked.
struct Landmarks {
    text: Option<u64>,
    stext: Option<u64>,
    banner: Option<u64>,
}

impl Landmarks {
    /// Returns `None` if the file has no symbol table that can be read.
    fn of(file: &Binary) -> Option<Self> {
        file.check_extent(file.symtab()?.strings).ok()?;
        let found = file.listed(["_text", "_stext", "linux_banner"]);
        let [text, stext, banner] = found.map(|symbol| Some(symbol?.address));
        Some(Self { text, stext, banner })
    }
}

/// A vmlinux file. Its offsets count from `_text`, as those of a kernel image do.
pub struct Vmlinux {
    table: SymbolTable,
    text: u64,
    stext: Option<u64>,
    banner: Option<u64>,
}

impl Vmlinux {
    /// Opens the file and reads its symbols.
    pub fn open(path: &Path, search: &DebugSearch) -> Result<Self, VmlinuxError> {
        let binary = Binary::open(path).map_err(|e| VmlinuxError::Unreadable(path.into(), e))?;
        Self::load(Arc::new(binary), search)
    }

    /// Reads the symbols of a file that is already open.
    pub fn load(binary: Arc<Binary>, search: &DebugSearch) -> Result<Self, VmlinuxError> {
        let landmarks = Landmarks::of(&binary).or_else(|| Landmarks::of(&search.find(&binary)?));
        let Some(Landmarks { text: Some(text), stext, banner }) = landmarks else {
            return Err(VmlinuxError::NoSymbols(binary.path().into()));
        };
        Ok(Self { table: SymbolTable::load(binary, search), text, stext, banner })
    }

    /// The file, for its identity and its source lines.
    pub fn binary(&self) -> &Arc<Binary> {
        self.table.binary()
    }

    /// The linked address of an offset from `_text`.
    pub fn address_of(&self, offset: FileOffset) -> u64 {
        self.text.wrapping_add(offset.0)
    }

    /// The function at an offset from `_text`. Its `start` counts from there too.
    pub fn lookup(&self, offset: FileOffset) -> Option<Symbol> {
        let found = self.table.at_address(self.address_of(offset))?;
        let start = FileOffset(found.address.checked_sub(self.text)?);
        Some(Symbol { name: found.name.into(), start, size: found.size, address: found.address })
    }

    /// Checks that this is the running kernel, and returns the address of its `_text` in memory.
    pub fn running_base(&self, paths: &KernelPaths) -> Result<u64, VmlinuxError> {
        let path = || self.binary().path().to_owned();
        match self.compare(paths) {
            None => Err(VmlinuxError::Unverifiable(path())),
            Some((evidence, false)) => Err(VmlinuxError::Mismatch(path(), evidence)),
            Some((_, true)) => self
                .listed_base(paths)
                .or_else(|| was_booted_in_place(paths).then_some(self.text))
                .ok_or(VmlinuxError::HiddenAddresses),
        }
    }

    /// What could be compared, and whether it agrees.
    fn compare(&self, paths: &KernelPaths) -> Option<(&'static str, bool)> {
        let binary = self.binary();
        let ours = &binary.identity().build_id;
        if let Some(running) = paths.build_id()
            && !ours.is_empty()
        {
            return Some(("build id", running == *ours));
        }
        let running = std::fs::read(paths.proc.join("version")).ok()?;
        let rest = binary.rest_of_segment(self.banner?)?;
        let banner = binary.read_at(rest.offset, rest.size.min(1024))?;
        Some(("version banner", until_nul(&banner)?.trim_ascii() == running.trim_ascii()))
    }

    /// The address of `_text` in memory, from the first of `_text` and `_stext` that kallsyms
    /// lists.
    fn listed_base(&self, paths: &KernelPaths) -> Option<u64> {
        let lines = BufReader::new(open_regular(&paths.proc.join("kallsyms")).ok()?).split(b'\n');
        let (running, linked) = lines.map_while(Result::ok).find_map(|line| {
            let line = Line::parse(&line)?;
            match line.name {
                b"_text" => Some((line.address, self.text)),
                b"_stext" => Some((line.address, self.stext?)),
                _ => None,
            }
        })?;
        (running != 0).then(|| running.wrapping_sub(linked).wrapping_add(self.text))
    }
}

/// Whether KASLR is switched off, so that the kernel lies where it was linked.
fn was_booted_in_place(paths: &KernelPaths) -> bool {
    let words = std::fs::read_to_string(paths.proc.join("cmdline")).unwrap_or_default();
    words.split_ascii_whitespace().any(|word| word == "nokaslr")
}
