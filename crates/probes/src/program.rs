//! A file whose functions may be probed, and what makes the kernel's return probes unsafe in it.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::fs::File;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use operf_profile::{FileOffset, Image, ImageKind, Naming, Pid};
use operf_record::SnapshotMapping;
use operf_symbols::{Binary, BinaryError, DebugSearch, GoTable, SymbolTable, open_regular};

use crate::switches::{Switches, may_carve_stacks};

/// The parts of the C library, which throw no exception across a program's functions.
const C_LIBRARY: [&str; 7] =
    ["libc.", "libm.", "libpthread.", "librt.", "libdl.", "libutil.", "ld-linux"];
/// Prefixes of imports that may unwind the stack. `_Z` is any C++ name.
const STACK_USERS: [&str; 6] =
    ["_Z", "_Unwind_", "__cxa_throw", "pthread_cancel", "pthread_exit", "backtrace"];
/// Imports that make or run fibers.
const FIBER_MAKERS: [&str; 4] = ["makecontext", "swapcontext", "setcontext", "jump_fcontext"];

/// Why a kernel return probe, which overwrites a return address, could bring the target down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Hazard {
    /// Go's runtime moves stacks.
    #[error("it is a Go program, which a kernel return probe crashes")]
    Go,
    /// The file has exceptions, panics or coroutines.
    #[error("it can unwind or switch stacks, and doing so across a kernel return probe aborts it")]
    Unwinds,
    /// The code could switch stacks, though most such code does not.
    #[error("it may switch stacks, and doing so across a kernel return probe aborts it")]
    MaySwitch,
    /// The file shows no hazard itself, but runs with code that we have not examined.
    #[error("code that it is linked with may throw an exception across a kernel return probe")]
    UnseenCode,
}

/// An open program or library.
pub struct Program {
    /// Probes name the file by this descriptor, which works whatever its path and mount namespace.
    pub(crate) file: File,
    /// Its functions.
    pub symbols: SymbolTable,
    is_go: bool,
    /// Its `.dynstr`: the names of its dynamic symbols and libraries, each ending in a zero.
    linked_names: String,
    switches: OnceCell<Switches>,
    hazard: OnceCell<Option<Hazard>>,
}

impl Program {
    /// Opens the file at `path`, which its process knows as `shown` below `root`.
    pub fn open(path: &Path, shown: &Path, root: &Path) -> Result<Self, BinaryError> {
        let file = open_regular(path)?;
        let binary = Arc::new(Binary::from_file(file.try_clone()?, shown)?);
        let linked_names = binary.section(".dynstr").unwrap_or_default();
        let search = DebugSearch::new([root.into(), "/".into()]);
        Ok(Self {
            file,
            is_go: GoTable::load(&binary).is_some(),
            linked_names: String::from_utf8_lossy(&linked_names).into(),
            symbols: SymbolTable::load(binary, &search),
            switches: OnceCell::new(),
            hazard: OnceCell::new(),
        })
    }

    /// The file, as a profile describes it.
    pub fn image(&self) -> Image {
        let binary = self.symbols.binary();
        let (path, identity) = (binary.path().into(), binary.identity().clone());
        Image { path, kind: ImageKind::File, identity, naming: Naming::Stored }
    }

    /// Whether `wanted` accepts the name of any of its dynamic symbols or libraries.
    fn links(&self, wanted: impl Fn(&str) -> bool) -> bool {
        self.linked_names.split('\0').any(wanted)
    }

    pub(crate) fn is_c_library(&self) -> bool {
        let name = self.symbols.binary().path().file_name().unwrap_or_default();
        starts_with_any(&name.to_string_lossy(), &C_LIBRARY)
    }

    /// The stack switches in the file. Go's are left out, since a register tells goroutines apart.
    pub(crate) fn switches(&self) -> &Switches {
        self.switches.get_or_init(|| {
            if self.is_go { Switches::default() } else { Switches::of(&self.symbols) }
        })
    }

    pub(crate) fn links_long_jump(&self) -> bool {
        self.links(|name| name.contains("longjmp"))
    }

    fn links_signal_stack(&self) -> bool {
        self.links(|name| name == "sigaltstack")
    }

    /// Whether the file has a stack switch that serves fibers. One that does not save the old stack
    /// pointer is mostly a `longjmp` or an unwinder's last step. But a dynamically linked program has
    /// those in its libraries, so any switch of its own counts.
    fn has_own_fiber_switch(&self) -> bool {
        let is_dynamic_program = self.symbols.binary().has_interpreter();
        self.switches().probeable.values().any(|switch| switch.saves_old || is_dynamic_program)
    }

    pub(crate) fn may_have_fibers(&self) -> bool {
        // Many runtimes have a signal stack. It becomes a fiber only if the handler leaves by `longjmp`.
        self.links(|name| starts_with_any(name, &FIBER_MAKERS))
            || self.links_signal_stack() && self.links_long_jump()
            || self.has_own_fiber_switch()
    }

    /// Why uretprobes may be unsafe in this file, if they may be.
    pub(crate) fn hazard(&self) -> Option<Hazard> {
        *self.hazard.get_or_init(|| self.find_hazard())
    }

    /// The kernel keeps one list of replaced return addresses for each thread, and drops those that
    /// lie below the stack pointer at a later call. A call on another stack thus returns to the
    /// wrong place, or gets SIGILL. A `longjmp` up the same stack does no harm.
    fn find_hazard(&self) -> Option<Hazard> {
        let binary = self.symbols.binary();
        let is_unseen_code = |name: &str| {
            name == "dlopen" || (name.contains(".so") && !starts_with_any(name, &C_LIBRARY))
        };
        if self.is_go {
            Some(Hazard::Go)
        } else if binary.section_header(".gcc_except_table").is_some()
            || self.links(|name| starts_with_any(name, &STACK_USERS))
            || self.links(|name| starts_with_any(name, &FIBER_MAKERS))
            || self.has_own_fiber_switch()
        {
            Some(Hazard::Unwinds)
        } else if self.links_signal_stack()
            || self.switches().may_exist
            || self.links_long_jump() && may_carve_stacks(binary)
        {
            Some(Hazard::MaySwitch)
        } else {
            let is_alone = binary.has_interpreter()
                && !self.linked_names.is_empty()
                && !self.links(is_unseen_code);
            (!is_alone).then_some(Hazard::UnseenCode)
        }
    }
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

/// Code that a process has mapped from a file.
pub struct MappedCode {
    /// Where it lies in the process.
    pub addresses: Range<u64>,
    /// Where it starts in the file.
    pub offset: FileOffset,
    /// The file, as the process knows it.
    pub path: PathBuf,
}

/// The files whose code a process has mapped, whether or not they have been deleted since.
pub fn mapped_files(pid: Pid) -> Vec<MappedCode> {
    let file = |SnapshotMapping { addresses, offset, path, .. }| {
        let path = path.as_bytes().strip_suffix(b" (deleted)").unwrap_or(path.as_bytes());
        MappedCode {
            addresses: addresses.start.0..addresses.end.0,
            offset,
            path: OsStr::from_bytes(path).into(),
        }
    };
    let files = operf_capture::mappings(&pid.to_string()).into_iter().map(file);
    files.filter(|file| file.path.is_absolute()).collect()
}
