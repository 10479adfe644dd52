//! The maps and programs of `bpf(2)`. The kernel frees each with its last descriptor, so nothing
//! outlives the process, however that ends.

use std::ffi::CStr;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use nix::errno::Errno;
use nix::libc;

use crate::{PerfEvent, SharedWords};

/// The values of `enum bpf_cmd` that we use.
#[derive(Clone, Copy)]
enum Command {
    MapCreate = 0,
    MapLookupElem = 1,
    MapUpdateElem = 2,
    MapDeleteElem = 3,
    ProgLoad = 5,
    RawTracepointOpen = 17,
    BtfLoad = 18,
    LinkCreate = 28,
}

/// The argument of a command: `union bpf_attr`, whose unused fields must be 0. Each command names
/// the offsets of its fields as `linux/bpf.h` names the fields.
struct Arguments([u8; 128]);

impl Arguments {
    fn new() -> Self {
        Self([0; 128])
    }

    fn bytes(mut self, offset: usize, bytes: &[u8]) -> Self {
        self.0[offset..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    fn number(self, offset: usize, number: u32) -> Self {
        self.bytes(offset, &number.to_ne_bytes())
    }

    fn descriptor(self, offset: usize, descriptor: impl AsFd) -> Self {
        self.bytes(offset, &descriptor.as_fd().as_raw_fd().to_ne_bytes())
    }

    fn pointer<T>(self, offset: usize, pointer: *const T) -> Self {
        self.bytes(offset, &(pointer.expose_provenance() as u64).to_ne_bytes())
    }

    /// # Safety
    /// Each pointer must be valid for as much as the command reads or writes there.
    unsafe fn run(mut self, command: Command) -> Result<libc::c_long, Errno> {
        let size = self.0.len();
        // SAFETY: the size is that of the arguments, and the caller answers for their pointers.
        Errno::result(unsafe {
            libc::syscall(libc::SYS_bpf, command as u32, &raw mut self.0, size)
        })
    }

    /// # Safety
    /// As for [`Self::run`], and the command must make a descriptor.
    unsafe fn create(self, command: Command) -> Result<OwnedFd, Errno> {
        // SAFETY: the kernel has just made this descriptor, so nothing else owns it.
        unsafe { self.run(command).map(|descriptor| OwnedFd::from_raw_fd(descriptor as i32)) }
    }
}

/// The kinds of map that we use. Keys have 32 bits unless a kind says otherwise.
#[derive(Clone, Copy, Debug)]
pub enum MapKind {
    /// A hash table, whose memory is taken as it fills.
    Hash,
    /// A hash table like [`Self::Hash`], with keys of 64 bits.
    WideHash,
    /// An LRU hash table with keys of 64 bits.
    Cache,
    /// An array of zeroed values.
    Array,
    /// An array that [`Map::share`] can map.
    SharedArray,
    /// An array of the perf events that a program writes to.
    Outputs,
    /// An array of the programs that a program can tail-call.
    Programs,
}

/// A table that programs and user space both see.
#[derive(Debug)]
pub struct Map {
    descriptor: OwnedFd,
    value_size: usize,
}

impl Map {
    /// Makes a map with room for `capacity` values.
    pub fn create(kind: MapKind, value_size: usize, capacity: u32) -> Result<Self, Errno> {
        const BPF_MAP_TYPE_HASH: u32 = 1;
        const BPF_MAP_TYPE_ARRAY: u32 = 2;
        const BPF_MAP_TYPE_PROG_ARRAY: u32 = 3;
        const BPF_MAP_TYPE_PERF_EVENT_ARRAY: u32 = 4;
        const BPF_MAP_TYPE_LRU_HASH: u32 = 9;
        const BPF_F_NO_PREALLOC: u32 = 1;
        const BPF_F_MMAPABLE: u32 = 1 << 10;

        const MAP_TYPE: usize = 0;
        const KEY_SIZE: usize = 4;
        const VALUE_SIZE: usize = 8;
        const MAX_ENTRIES: usize = 12;
        const MAP_FLAGS: usize = 16;
        const MAP_NAME: usize = 28;

        let (map_type, flags) = match kind {
            MapKind::Hash | MapKind::WideHash => (BPF_MAP_TYPE_HASH, BPF_F_NO_PREALLOC),
            MapKind::Cache => (BPF_MAP_TYPE_LRU_HASH, 0),
            MapKind::Array => (BPF_MAP_TYPE_ARRAY, 0),
            MapKind::SharedArray => (BPF_MAP_TYPE_ARRAY, BPF_F_MMAPABLE),
            MapKind::Programs => (BPF_MAP_TYPE_PROG_ARRAY, 0),
            MapKind::Outputs => (BPF_MAP_TYPE_PERF_EVENT_ARRAY, 0),
        };
        let key_size = if matches!(kind, MapKind::Cache | MapKind::WideHash) { 8 } else { 4 };
        let arguments = Arguments::new()
            .number(MAP_TYPE, map_type)
            .number(KEY_SIZE, key_size)
            .number(VALUE_SIZE, value_size.try_into().map_err(|_| Errno::E2BIG)?)
            .number(MAX_ENTRIES, capacity)
            .number(MAP_FLAGS, flags)
            .bytes(MAP_NAME, b"operf");
        // SAFETY: there are no pointers.
        Ok(Self { descriptor: unsafe { arguments.create(Command::MapCreate) }?, value_size })
    }

    /// Sets the value of a key.
    pub fn insert(&self, key: u64, value: &[u8]) -> Result<(), Errno> {
        if value.len() != self.value_size {
            return Err(Errno::EINVAL);
        }
        // SAFETY: the value has the size that the map was made with, and is only read.
        unsafe { self.run_on(Command::MapUpdateElem, key, value.as_ptr()) }
    }

    /// Sets a key of an array of outputs or programs.
    pub fn insert_descriptor(&self, key: u32, descriptor: impl AsFd) -> Result<(), Errno> {
        self.insert(key.into(), &descriptor.as_fd().as_raw_fd().to_ne_bytes())
    }

    /// The value of a key.
    pub fn get(&self, key: u64) -> Option<Vec<u8>> {
        let mut value = vec![0; self.value_size];
        // SAFETY: the value has the size that the map was made with, and may be written.
        unsafe { self.run_on(Command::MapLookupElem, key, value.as_mut_ptr()) }.ok()?;
        Some(value)
    }

    /// Takes a key out.
    pub fn remove(&self, key: u64) -> Result<(), Errno> {
        // SAFETY: this command uses no value.
        unsafe { self.run_on(Command::MapDeleteElem, key, std::ptr::null()) }
    }

    /// Runs a command on one element. A key of 32 bits is the low half of `key`, as our programs are
    /// only for little-endian machines.
    ///
    /// # Safety
    /// `value` must be valid for what the command does with it.
    unsafe fn run_on(&self, command: Command, key: u64, value: *const u8) -> Result<(), Errno> {
        const MAP_FD: usize = 0;
        const KEY: usize = 8;
        const VALUE: usize = 16;
        let arguments =
            Arguments::new().descriptor(MAP_FD, self).pointer(KEY, &key).pointer(VALUE, value);
        // SAFETY: no map has a longer key, and the caller answers for the value.
        unsafe { arguments.run(command) }.map(drop)
    }

    /// Maps the first value of a shared array.
    pub fn share(&self) -> Result<SharedWords, Errno> {
        SharedWords::map(self, self.value_size)
    }
}

impl AsFd for Map {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.descriptor.as_fd()
    }
}

/// What runs a program. The values are those of `enum bpf_prog_type`.
#[derive(Clone, Copy, Debug)]
pub enum ProgramKind {
    /// Each hit of the probes that it is [linked](Program::link) to.
    Probe = 2,
    /// Each sample of the events that it is [given to](crate::PerfEvent::run_at_samples).
    PerfEvent = 7,
    /// The tracepoint that it is [hooked](Program::hook) to, in any task of the machine.
    RawTracepoint = 17,
}

/// A program that is ready to be loaded.
#[derive(Debug)]
pub struct ProgramText<'a> {
    /// What runs the program.
    pub kind: ProgramKind,
    /// The instructions, which refer to maps by their descriptors.
    pub instructions: &'a [[u8; 8]],
    /// The index of each function's first instruction, in order.
    pub functions: &'a [u32],
    /// Some helpers are only for programs that the GPL may cover.
    pub licence: &'a CStr,
}

/// Why the kernel would not take a program.
#[derive(Debug)]
pub struct Rejection {
    /// The error of the call.
    pub cause: Errno,
    /// The end of what the verifier said, if it got that far.
    pub log: String,
}

/// A program in the kernel.
#[derive(Debug)]
pub struct Program(OwnedFd);

impl Program {
    /// Has the kernel verify and compile a program.
    pub fn load(text: &ProgramText<'_>) -> Result<Self, Rejection> {
        let types = function_type().map_err(|cause| Rejection { cause, log: String::new() })?;
        // A log slows the verifier, so only a second try has one.
        Self::load_with(text, &types, &mut []).map_err(|cause| {
            let mut log = vec![0; 4 << 20];
            let _ = Self::load_with(text, &types, &mut log);
            let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
            let complaint = log.lines().rfind(|line| !line.starts_with("processed "));
            Rejection { cause, log: complaint.unwrap_or_default().to_owned() }
        })
    }

    /// Runs the program at a raw tracepoint, until the result is dropped. `ENOENT` means that the
    /// kernel has no such tracepoint.
    pub fn hook(&self, tracepoint: &CStr) -> Result<OwnedFd, Errno> {
        const NAME: usize = 0;
        const PROG_FD: usize = 8;
        let arguments =
            Arguments::new().pointer(NAME, tracepoint.as_ptr()).descriptor(PROG_FD, self);
        // SAFETY: the pointer leads to a C string.
        unsafe { arguments.create(Command::RawTracepointOpen) }
    }

    /// Runs the program with `cookie` at each hit of a uprobe, until the result is dropped.
    pub fn link(&self, probe: &PerfEvent, cookie: u64) -> Result<OwnedFd, Errno> {
        const BPF_PERF_EVENT: u32 = 41;

        const PROG_FD: usize = 0;
        const TARGET_FD: usize = 4;
        const ATTACH_TYPE: usize = 8;
        const BPF_COOKIE: usize = 16;
        let arguments = Arguments::new()
            .descriptor(PROG_FD, self)
            .descriptor(TARGET_FD, probe)
            .number(ATTACH_TYPE, BPF_PERF_EVENT)
            .bytes(BPF_COOKIE, &cookie.to_ne_bytes());
        // SAFETY: there are no pointers.
        unsafe { arguments.create(Command::LinkCreate) }
    }

    fn load_with(text: &ProgramText<'_>, types: &OwnedFd, log: &mut [u8]) -> Result<Self, Errno> {
        const PROG_TYPE: usize = 0;
        const INSN_CNT: usize = 4;
        const INSNS: usize = 8;
        const LICENSE: usize = 16;
        const LOG_LEVEL: usize = 24;
        const LOG_SIZE: usize = 28;
        const LOG_BUF: usize = 32;
        const PROG_NAME: usize = 48;
        const PROG_BTF_FD: usize = 72;
        const FUNC_INFO_REC_SIZE: usize = 76;
        const FUNC_INFO: usize = 80;
        const FUNC_INFO_CNT: usize = 88;

        // Each is a `struct bpf_func_info`.
        let functions = Vec::from_iter(text.functions.iter().map(|&start| [start, FUNCTION_TYPE]));
        let mut arguments = Arguments::new()
            .number(PROG_TYPE, text.kind as u32)
            .number(INSN_CNT, text.instructions.len() as u32)
            .pointer(INSNS, text.instructions.as_ptr())
            .pointer(LICENSE, text.licence.as_ptr())
            .bytes(PROG_NAME, b"operf")
            .descriptor(PROG_BTF_FD, types)
            .number(FUNC_INFO_REC_SIZE, size_of::<[u32; 2]>() as u32)
            .pointer(FUNC_INFO, functions.as_ptr())
            .number(FUNC_INFO_CNT, functions.len() as u32);
        if !log.is_empty() {
            arguments = arguments
                .number(LOG_LEVEL, 1)
                .number(LOG_SIZE, log.len() as u32)
                .pointer(LOG_BUF, log.as_mut_ptr());
        }
        // SAFETY: each pointer comes with the length of its slice, or leads to a C string.
        unsafe { arguments.create(Command::ProgLoad) }.map(Self)
    }
}

impl AsFd for Program {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// The id of the function among the BTF types that [`function_type`] loads.
const FUNCTION_TYPE: u32 = 3;

/// Loads the BTF of `static int operf(void)`. A program with callbacks must give each function a type,
/// but the verifier holds no static function to it.
fn function_type() -> Result<OwnedFd, Errno> {
    const BTF_MAGIC: u16 = 0xeb9f;
    const BTF_VERSION: u8 = 1;
    const HEADER_SIZE: u32 = 24;
    const BTF_KIND_INT: u32 = 1 << 24;
    const BTF_KIND_FUNC: u32 = 12 << 24;
    const BTF_KIND_FUNC_PROTO: u32 = 13 << 24;
    const BTF_INT_SIGNED: u32 = 1 << 24;

    const BTF: usize = 0;
    const BTF_SIZE: usize = 16;

    // A type is the offset of its name, its kind, and its size or the id of another type. Ids count
    // from 1. An integer also has its encoding and number of bits.
    const STRINGS: &[u8] = b"\0int\0operf\0";
    const INTEGER: [u32; 4] = [1, BTF_KIND_INT, 4, BTF_INT_SIGNED | 32];
    const PROTOTYPE: [u32; 3] = [0, BTF_KIND_FUNC_PROTO, 1];
    const FUNCTION: [u32; 3] = [5, BTF_KIND_FUNC, 2];
    let types = [&INTEGER[..], &PROTOTYPE, &FUNCTION].concat();
    let types_size = size_of_val(&types[..]) as u32;
    // The header ends with the offset and size of the types, and then those of the strings.
    let header = [HEADER_SIZE, 0, types_size, types_size, STRINGS.len() as u32];
    let mut btf = [BTF_MAGIC.to_ne_bytes(), [BTF_VERSION, 0]].concat();
    btf.extend(header.iter().chain(&types).flat_map(|word| word.to_ne_bytes()));
    btf.extend(STRINGS);
    let arguments = Arguments::new().pointer(BTF, btf.as_ptr()).number(BTF_SIZE, btf.len() as u32);
    // SAFETY: the pointer comes with the length of its slice.
    unsafe { arguments.create(Command::BtfLoad) }
}
