//! Names the kernel's addresses, if the recorded kernel is running here or perf kept its symbols.
//!
//! The recording has no kernel symbols. It says where `_text` and each module lay, and it names BPF
//! programs. Symbols come from `/proc/kallsyms`, or else from perf's copy of it. They may be of
//! another boot, in which KASLR moved the kernel, so an address in the kernel proper is looked up
//! by its offset from `_text`. An address in a module is named only if the module has not moved.
//!
//! One thing is guessed: a recording without the kernel's build id is taken to be of the running
//! kernel if the release and the host name agree. Whether kernel functions get names from
//! `/proc/kallsyms` depends on that, and so does the use of our own vDSO.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use operf_profile::{
    Address, Function, FunctionId, Image, ImageId, ImageKind, Location, Name, Profile,
};
use operf_symbols::{KernelPaths, KernelSymbol, KernelSymbols, SavedKernelSymbols};
use operf_wire::Mapped;
use rustc_hash::FxHashMap;

use super::header::Header;
use crate::fields::Fields;
use crate::finder::{perf_cache, same_build_id};
use crate::kernel::{KernelLocation, saved_symbols};

const KERNEL_PATH: &[u8] = b"[kernel.kallsyms]";
const REGION_LIMIT: usize = 1 << 16;
const NAME_LIMIT: usize = 512;

/// Whether the recording is of the kernel that runs here, perhaps in an earlier boot.
pub fn is_running(header: &Header) -> bool {
    let recorded = header.build_id(KERNEL_PATH);
    if !recorded.is_empty()
        && let Some(running) = KernelPaths::default().build_id()
    {
        return same_build_id(recorded, &running);
    }
    nix::sys::utsname::uname().is_ok_and(|here| {
        here.release() == &*header.machine.kernel && here.nodename() == &*header.machine.host
    })
}

/// Kernel code that lies outside the kernel proper.
struct Region {
    length: u64,
    name: Name,
    kind: RegionKind,
}

#[derive(Clone, Copy)]
enum RegionKind {
    Module,
    /// One function that the kernel generated, such as a BPF program.
    Generated,
}

/// Where the kernel's parts lay while it was recorded.
#[derive(Default)]
pub struct KernelLayout {
    /// The address of `_text`, and the length of the kernel's mapping.
    text: Option<(Address, u64)>,
    /// The modules and generated functions, by their starts.
    regions: BTreeMap<Address, Region>,
}

/// The symbols of the recorded kernel, at the addresses of the boot that they are from.
enum Symbols {
    Running(Box<KernelSymbols>),
    Saved(Box<SavedKernelSymbols>),
}

impl Symbols {
    fn find(is_running: bool, build_id: &[u8]) -> Option<Self> {
        if is_running && let Some(symbols) = KernelSymbols::load(KernelPaths::default()) {
            return Some(Self::Running(symbols.into()));
        }
        let copy = operf_symbols::open_regular(&perf_cache(build_id)?.join("kallsyms")).ok()?;
        Some(Self::Saved(saved_symbols(copy)?.into()))
    }

    fn text_base(&self) -> Address {
        match self {
            Self::Running(symbols) => Address(symbols.text_base()),
            Self::Saved(symbols) => Address(symbols.text_base()),
        }
    }

    fn lookup(&mut self, Address(address): Address) -> Option<KernelSymbol> {
        match self {
            Self::Running(symbols) => symbols.lookup(address),
            Self::Saved(symbols) => symbols.lookup(address),
        }
    }
}

/// Tells the kernel's functions apart while the records are still being read.
pub struct KernelFunctions {
    layout: Rc<RefCell<KernelLayout>>,
    is_running: bool,
    build_id: Vec<u8>,
    /// The symbols are looked for when they are first needed, which in most files is never.
    symbols: Option<Option<Symbols>>,
}

impl KernelFunctions {
    pub fn new(layout: Rc<RefCell<KernelLayout>>, header: &Header) -> Self {
        let build_id = header.build_id(KERNEL_PATH).into();
        Self { layout, is_running: is_running(header), build_id, symbols: None }
    }

    /// The recorded address at which the function that holds `address` starts.
    pub fn start_of(&mut self, address: Address) -> Option<Address> {
        let find = || Symbols::find(self.is_running, &self.build_id);
        let symbols = self.symbols.get_or_insert_with(find);
        let location = self.layout.borrow().locate(address, symbols.as_mut());
        let within = location.offset.0.wrapping_sub(location.symbol?.start.0);
        Some(Address(address.0.wrapping_sub(within)))
    }
}

/// The kernel's name for the module at `/lib/modules/.../snd-pcm.ko.xz` or `[snd_pcm]`.
fn module_name(path: &[u8]) -> Name {
    let file = path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let name = file.iter().filter(|byte| !b"[]".contains(byte)).take_while(|&&byte| byte != b'.');
    let name = name.map(|&byte| if byte == b'-' { b'_' } else { byte });
    name.take(NAME_LIMIT).collect::<Vec<_>>().into()
}

impl KernelLayout {
    /// Whether further modules and BPF programs would be ignored.
    pub fn is_full(&self) -> bool {
        self.regions.len() >= REGION_LIMIT
    }

    fn add_region(&mut self, start: Address, region: Region) {
        if !self.is_full() && start != Address(0) {
            self.regions.insert(start, region);
        }
    }

    /// Takes the mapping of the kernel or of a module.
    pub fn add_mapping(&mut self, mapped: &Mapped<'_>) {
        match mapped.path.strip_prefix(KERNEL_PATH) {
            // In place of an offset, this mapping has the address of the symbol that ends its path.
            Some(b"_text") if mapped.offset.0 != 0 => {
                self.text = Some((Address(mapped.offset.0), mapped.length))
            }
            Some(_) => {}
            None => {
                let region = Region {
                    length: mapped.length,
                    name: module_name(mapped.path),
                    kind: RegionKind::Module,
                };
                self.add_region(mapped.start, region);
            }
        }
    }

    /// Takes the body of a `PERF_RECORD_KSYMBOL`, which announces generated code.
    pub fn add_symbol(&mut self, mut body: Fields<'_>) -> Option<()> {
        const UNREGISTERED: u16 = 1;
        let start = Address(body.u64()?);
        let length = body.u32()?.into();
        let _kind = body.u16()?;
        let flags = body.u16()?;
        let name = body.string();
        if flags & UNREGISTERED == 0 && name.len() <= NAME_LIMIT {
            self.add_region(
                start,
                Region { length, name: name.into(), kind: RegionKind::Generated },
            );
        }
        Some(())
    }

    /// Finds the image, offset and function of a recorded address.
    fn locate(&self, address: Address, symbols: Option<&mut Symbols>) -> KernelLocation {
        let Some((start, region)) = self.region_at(address) else {
            return self.locate_in_text(address, symbols);
        };
        match region.kind {
            RegionKind::Generated => {
                let function = KernelSymbol {
                    module: Some("bpf".into()),
                    image_base: 0,
                    name: region.name.clone(),
                    start: start.0,
                    size: region.length,
                };
                KernelLocation::in_function(address, function)
            }
            RegionKind::Module => {
                // A module can be rebuilt between boots, so it must still be where it was.
                if let Some(found) = symbols.and_then(|symbols| symbols.lookup(address))
                    && found.module.as_ref() == Some(&region.name)
                    && found.image_base == start.0
                {
                    return KernelLocation::in_function(address, found);
                }
                KernelLocation::unnamed(
                    Image::module(region.name.as_bytes()),
                    address.offset_from(start),
                )
            }
        }
    }

    fn region_at(&self, address: Address) -> Option<(Address, &Region)> {
        let (&start, region) = self.regions.range(..=address).next_back()?;
        (address.distance_from(start) < region.length).then_some((start, region))
    }

    fn locate_in_text(&self, address: Address, symbols: Option<&mut Symbols>) -> KernelLocation {
        let (text, length) = self.text.unwrap_or_default();
        let offset = address.offset_from(text);
        if offset.0 < length
            && let Some(symbols) = symbols
        {
            let moved = Address(symbols.text_base().0.wrapping_add(offset.0));
            if let Some(found) = symbols.lookup(moved)
                && found.module.is_none()
            {
                return KernelLocation::in_function(moved, found);
            }
        }
        KernelLocation::unnamed(Image::kernel(), offset)
    }

    /// Gives the profile's kernel locations, which hold plain addresses so far, their images,
    /// offsets and functions. Returns whether some lack names because the symbols or the address of
    /// `_text` are missing.
    pub fn name(&self, profile: &mut Profile, header: &Header) -> bool {
        let Profile { images, functions, locations, .. } = profile;
        let Some((kernel, _)) = images.iter().find(|(_, image)| image.kind == ImageKind::Kernel)
        else {
            return false;
        };
        let mut symbols = Symbols::find(is_running(header), header.build_id(KERNEL_PATH));
        let mut image_ids = FxHashMap::<Image, ImageId>::from_iter([(Image::kernel(), kernel)]);
        let mut function_ids = FxHashMap::<Function, FunctionId>::default();
        for location in locations.rows_mut().iter_mut().filter(|row| row.image == kernel) {
            let found = self.locate(Address(location.offset.0), symbols.as_mut());
            let image = image_ids.entry(found.image);
            let image = *image.or_insert_with_key(|image| images.push(image.clone()));
            let function = found.symbol.map(|symbol| {
                let function = function_ids.entry(symbol.in_image(image));
                *function.or_insert_with_key(|function| functions.push(function.clone()))
            });
            *location = Location::new(image, found.offset, function);
        }
        symbols.is_none() || self.text.is_none()
    }
}
