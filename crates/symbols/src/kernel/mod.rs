//! The names of the running kernel's functions, its modules' and those of code that it generates.
//!
//! Reading all of `/proc/kallsyms` is slow, so an index of the kernel and its modules is cached on
//! disk until the next boot or change of modules. Generated code, such as BPF programs, is indexed
//! only in memory. An address that neither index covers makes us read kallsyms again, with growing
//! pauses in between.

mod index;
mod kallsyms;
mod paths;
mod saved;
mod symbol;
mod vmlinux;

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use crate::{CacheFolder, SMALLEST_PAGE};
use index::Index;
use kallsyms::{Boot, Lifetime};
pub use paths::KernelPaths;
pub use saved::SavedKernelSymbols;
pub use symbol::{KernelImage, KernelSymbol};
pub use vmlinux::{Vmlinux, VmlinuxError};

const CACHE_NAME: &str = "kernel-symbols";

/// How often the list of modules is checked while addresses in modules are looked up.
const MODULE_CHECK: Duration = Duration::from_secs(1);
/// The bounds of the pause before an unknown address makes us read all symbols again. It doubles
/// with each read.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(32);
/// Generated code comes and goes unannounced, so its names are read again after this long.
const GENERATED_LIFE: Duration = Duration::from_secs(32);

/// Which indexes a fresh read of kallsyms replaces.
#[derive(Clone, Copy, PartialEq)]
enum Renew {
    /// Both indexes, and the cache on disk.
    All,
    GeneratedOnly,
}

/// Looks up addresses in `/proc/kallsyms`, through a cache that lasts until the next boot.
pub struct KernelSymbols {
    paths: KernelPaths,
    boot: Boot,
    /// The index of the kernel and its modules.
    lasting: Index,
    /// The index of BPF programs and trampolines, once kallsyms has been read.
    generated: Option<Index>,
    /// When kallsyms was last read; `None` if the cache has served so far.
    read_at: Option<Instant>,
    pause: Duration,
    modules_checked_at: Instant,
    /// The numbers of the pages that a fresh read did not explain, such as those of seccomp
    /// filters.
    unexplained: FxHashSet<u64>,
}

impl KernelSymbols {
    /// Returns `None` if the kernel hides its addresses from us, or has no list of symbols.
    pub fn load(paths: KernelPaths) -> Option<Self> {
        let boot = Boot::read(&paths.proc)?;
        let cached = boot.key().and_then(|key| {
            Index::open(CacheFolder::open(paths.cache.as_ref()?)?.read(CACHE_NAME)?, &key)
        });
        let (lasting, generated, read_at) = match cached {
            Some(lasting) => (lasting, None, None),
            None => {
                let (lasting, generated) = read_afresh(&paths, &boot, Renew::All)?;
                (lasting, Some(generated), Some(Instant::now()))
            }
        };
        Some(Self {
            paths,
            boot,
            lasting,
            generated,
            read_at,
            pause: Duration::ZERO,
            modules_checked_at: Instant::now(),
            unexplained: FxHashSet::default(),
        })
    }

    /// The address of `_text`.
    pub fn text_base(&self) -> u64 {
        self.lasting.summary.text_base
    }

    /// The address of `_stext`, from which OProfile's files count.
    pub fn code_base(&self) -> Option<u64> {
        kallsyms::address_of(&self.paths.proc, b"_stext")
    }

    /// The function that holds `address`. An address in no known image may cause a fresh read.
    pub fn lookup(&mut self, address: u64) -> Option<KernelSymbol> {
        if let Ok(found) = self.index_for(address)?.lookup(address) {
            return found;
        }
        // The cached index is damaged.
        self.refresh(Renew::All);
        self.known_index(address)?.lookup(address).ok()?
    }

    /// The image that holds `address`, whether or not a function does.
    pub fn image_of(&mut self, address: u64) -> Option<KernelImage> {
        self.index_for(address)?.image_of(address)
    }

    fn known_index(&self, address: u64) -> Option<&Index> {
        std::iter::once(&self.lasting).chain(&self.generated).find(|index| index.covers(address))
    }

    /// The index that covers an address, after a fresh read if one is due.
    fn index_for(&mut self, address: u64) -> Option<&Index> {
        if self.lasting.summary.text.contains(&address) {
            return Some(&self.lasting);
        }
        let is_known = self.known_index(address).is_some();
        let is_older = |limit| self.read_at.is_none_or(|at| at.elapsed() >= limit);
        let page = address / SMALLEST_PAGE;
        let wants_read = if is_known {
            !self.lasting.covers(address) && is_older(GENERATED_LIFE)
        } else {
            is_older(if self.unexplained.contains(&page) { GENERATED_LIFE } else { self.pause })
        };
        // A module may have taken the place of another.
        let mut has_new_modules = false;
        if !is_known || self.modules_checked_at.elapsed() >= MODULE_CHECK {
            self.modules_checked_at = Instant::now();
            has_new_modules = kallsyms::modules(&self.paths.proc) != self.boot.modules;
        }
        if wants_read || has_new_modules {
            self.refresh(if has_new_modules { Renew::All } else { Renew::GeneratedOnly });
            if self.known_index(address).is_none() {
                self.unexplained.insert(page);
            }
        }
        self.known_index(address)
    }

    fn refresh(&mut self, renew: Renew) {
        if let Some(boot) = Boot::read(&self.paths.proc)
            && let Some((lasting, generated)) = read_afresh(&self.paths, &boot, renew)
        {
            if renew == Renew::All {
                self.lasting = lasting;
                self.boot = boot;
            }
            self.generated = Some(generated);
        }
        self.read_at = Some(Instant::now());
        self.pause = (self.pause * 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    }
}

/// Reads kallsyms, and returns the indexes of lasting and of generated code.
fn read_afresh(paths: &KernelPaths, boot: &Boot, renew: Renew) -> Option<(Index, Index)> {
    let listing = kallsyms::Listing::read(&paths.proc, &boot.modules)?;
    let key = boot.key().unwrap_or_default();
    let bytes = index::encode(&listing, Lifetime::Lasting, &key)?;
    let saved = if renew == Renew::All { save(paths, boot, &bytes) } else { None };
    let lasting = saved.or_else(|| Index::in_memory(bytes))?;
    let generated = Index::in_memory(index::encode(&listing, Lifetime::Generated, &key)?)?;
    Some((lasting, generated))
}

/// Writes an index to the cache and opens it there, so that it need not stay in memory.
fn save(paths: &KernelPaths, boot: &Boot, index: &[u8]) -> Option<Index> {
    let folder = paths.cache.as_ref()?;
    let key = boot.key()?;
    // kallsyms is not read in one instant: a module that came or went meanwhile spoils it.
    if kallsyms::modules(&paths.proc) != boot.modules {
        return None;
    }
    Index::open(CacheFolder::create(folder)?.write(CACHE_NAME, index)?, &key)
}
