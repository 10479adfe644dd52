//! Names addresses in the kernel, from a vmlinux file if the user gave one, and else from kallsyms.

use std::path::Path;

use operf_profile::{Address, FileOffset, Image, Name};
use operf_symbols::{DebugSearch, KernelPaths, KernelSymbols, Symbol, Vmlinux, VmlinuxError};

/// Where the kernel's names come from.
pub struct KernelNames {
    /// The kernel's own image.
    image: Image,
    /// The user's vmlinux file, and the address of `_text` in the running kernel.
    vmlinux: Option<(Vmlinux, u64)>,
    /// Where to load `symbols` from. That waits for the first address, as many runs have none.
    paths: Option<KernelPaths>,
    symbols: Option<KernelSymbols>,
    /// Whether we have tried to load `symbols`.
    was_asked: bool,
}

/// An address in the kernel, as a profile holds it.
pub(crate) struct KernelLocation {
    /// The module that holds the address; `None` for the kernel itself.
    pub module: Option<Name>,
    pub offset: FileOffset,
    pub symbol: Option<Symbol>,
}

impl KernelNames {
    /// No names at all, for samples of a kernel that is not running here.
    pub fn none() -> Self {
        Self { image: Image::kernel(), vmlinux: None, paths: None, symbols: None, was_asked: false }
    }

    /// Names from the running kernel's kallsyms. If `vmlinux` is given, it must be the file of that
    /// kernel, and names all but the modules.
    pub fn running(vmlinux: Option<&Path>) -> Result<Self, VmlinuxError> {
        let mut names = Self { paths: Some(KernelPaths::default()), ..Self::none() };
        match vmlinux {
            Some(path) if path == Path::new(Image::KALLSYMS) => names.image.path = path.into(),
            Some(path) => {
                let file = Vmlinux::open(path, &DebugSearch::default())?;
                let base = file.running_base(&KernelPaths::default())?;
                names.image.path = std::path::absolute(path).as_deref().unwrap_or(path).into();
                names.image.identity = file.binary().identity().clone();
                names.vmlinux = Some((file, base));
            }
            None => {}
        }
        Ok(names)
    }

    pub(crate) fn image(&self) -> &Image {
        &self.image
    }

    /// Whether there were kernel addresses to name, and no symbols to name them with.
    pub(crate) fn were_missed(&self) -> bool {
        self.was_asked && self.symbols.is_none() && self.vmlinux.is_none()
    }

    pub(crate) fn locate(&mut self, Address(address): Address) -> KernelLocation {
        if let Some((file, base)) = &self.vmlinux
            && let offset = FileOffset(address.wrapping_sub(*base))
            && let Some(symbol) = file.lookup(offset)
        {
            return KernelLocation { module: None, offset, symbol: Some(symbol) };
        }
        if let Some(paths) = self.paths.take() {
            self.symbols = KernelSymbols::load(paths);
            self.was_asked = true;
        }
        let vmlinux_base = self.vmlinux.as_ref().map(|(_, base)| *base);
        let Some(symbols) = &mut self.symbols else {
            return KernelLocation {
                module: None,
                offset: FileOffset(address.wrapping_sub(vmlinux_base.unwrap_or(0))),
                symbol: None,
            };
        };
        if let Some(found) = symbols.lookup(address) {
            let start = found.start.wrapping_sub(found.image_base);
            let symbol = Symbol {
                name: found.name,
                start: FileOffset(start),
                size: found.size,
                address: start,
            };
            return KernelLocation {
                module: found.module,
                offset: FileOffset(address.wrapping_sub(found.image_base)),
                symbol: Some(symbol),
            };
        }
        let (module, base) = symbols
            .image_of(address)
            .map_or((None, symbols.text_base()), |image| (image.module, image.base));
        KernelLocation { module, offset: FileOffset(address.wrapping_sub(base)), symbol: None }
    }
}
