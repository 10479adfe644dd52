//! Picks what we need from a JVM's description of itself. All that differs between versions is here.

use std::ops::RangeInclusive;

use operf_profile::Address;

use super::stream::Encoding;
use super::tables::{Description, Field};
use crate::Architecture;
use crate::unwind::decode::Register;

/// A JVM does not describe its encodings and frames, so a newer one may differ unnoticed.
const VERSIONS: RangeInclusive<u32> = 11..=25;

pub struct Layout {
    pub architecture: Architecture,
    pub encoding: Encoding,
    pub method: MethodLayout,
    pub heap: HeapLayout,
    pub blob: BlobLayout,
    pub nmethod: NmethodLayout,
    pub interpreter: InterpreterLayout,
    pub counters: CounterLayout,
    /// The variable with the address to which a method returns that the JVM itself has called.
    pub call_stub_return: Address,
}

/// The way from a `Method` to its bytecodes and its names.
pub struct MethodLayout {
    pub const_method: Field,
    /// The bytecodes follow a `ConstMethod` of this size, and the lines follow them.
    pub const_method_size: u64,
    pub size_in_words: Field,
    pub flags: Field,
    pub has_lines: u64,
    pub code_size: Field,
    pub name_index: Field,
    pub pool: Field,
    /// The entries follow a `ConstantPool` of this size.
    pub pool_size: u64,
    pub pool_length: Field,
    pub class: Field,
    pub class_name: Field,
    pub file_index: FileIndex,
    pub symbol_length: Field,
    pub symbol_body: u64,
}

/// Where the pool's index for the name of the source file is kept.
#[derive(Clone, Copy)]
pub enum FileIndex {
    InClass(Field),
    InPool(Field),
}

/// The heaps that make up the code cache.
pub struct HeapLayout {
    pub list: Address,
    pub list_length: Field,
    pub list_items: Field,
    /// The offsets in a `CodeHeap` of its two `VirtualSpace`s: the code, and the segment map.
    pub memory: u64,
    pub segment_map: u64,
    pub space_start: Field,
    pub space_end: Field,
    pub segment_bits: Field,
    /// A blob follows a `HeapBlock` of this size.
    pub block_size: u64,
    pub block_is_used: Field,
}

/// An address that is the sum of some fields in a blob's header, and perhaps of the blob's own
/// address.
pub struct HeaderAddress {
    is_from_blob: bool,
    terms: Vec<Field>,
}

impl HeaderAddress {
    pub fn of(&self, blob: Address, header: &[u8]) -> Option<Address> {
        let base = Address(if self.is_from_blob { blob.0 } else { 0 });
        self.terms.iter().try_fold(base, |sum, term| Some(sum.plus(term.of(header)?)))
    }
}

/// What every piece of generated code starts with.
pub struct BlobLayout {
    pub name: Field,
    pub size: Field,
    pub frame_words: Field,
    pub frame_complete: Field,
    pub code_start: HeaderAddress,
    pub code_end: HeaderAddress,
}

/// The blob of a compiled method.
pub struct NmethodLayout {
    pub size: u64,
    pub method: Field,
    pub compile_id: Field,
    pub stubs: HeaderAddress,
    pub exception_handler: HeaderAddress,
    pub deoptimization_handlers: [HeaderAddress; 2],
    pub original_pc_offset: Field,
    pub metadata: HeaderAddress,
    pub scopes: HeaderAddress,
    pub descriptors_start: HeaderAddress,
    pub descriptors_end: HeaderAddress,
    pub descriptor_size: usize,
    pub descriptor_pc: Field,
    pub descriptor_scope: Field,
}

/// The interpreter's codelets, and its frames.
pub struct InterpreterLayout {
    pub queue: Address,
    pub queue_start: Field,
    pub queue_length: Field,
    pub codelet_header_size: u64,
    pub codelet_size: Field,
    pub codelet_description: Field,
    /// The slots are distances in bytes below the frame pointer.
    pub sender_sp_slot: u64,
    pub method_slot: u64,
    pub bytecode_slot: u64,
    pub sender_sp_register: Register,
    pub method_register: Register,
    pub bytecode_register: Register,
}

/// The counters that a JVM keeps for monitoring tools: a prologue, and entries of varying length.
pub struct CounterLayout {
    pub prologue: Address,
    pub bytes_used: Field,
    pub first_entry: Field,
    pub entry_length: Field,
    /// The fields that hold the offsets from an entry to its name and to its value.
    pub entry_name: Field,
    pub entry_value: Field,
}

impl Layout {
    pub fn new(jvm: &dyn Description, architecture: Architecture, version: u32) -> Option<Self> {
        if !VERSIONS.contains(&version) {
            return None;
        }
        Some(Self {
            architecture,
            encoding: if version >= 20 { Encoding::WithoutZeros } else { Encoding::Plain },
            method: MethodLayout::new(jvm)?,
            heap: HeapLayout::new(jvm)?,
            blob: BlobLayout::new(jvm)?,
            nmethod: NmethodLayout::new(jvm)?,
            interpreter: InterpreterLayout::new(jvm, architecture, version)?,
            counters: CounterLayout::new(jvm)?,
            call_stub_return: jvm.variable("StubRoutines::_call_stub_return_address")?,
        })
    }
}

fn any_field(jvm: &dyn Description, names: &[&str]) -> Option<Field> {
    names.iter().find_map(|name| jvm.field(name))
}

/// An address whose first field is a pointer, to which the others are added.
fn pointer(jvm: &dyn Description, names: &[&str]) -> Option<HeaderAddress> {
    let terms = names.iter().map(|name| jvm.field(name)).collect::<Option<_>>()?;
    Some(HeaderAddress { is_from_blob: false, terms })
}

/// An address whose fields are offsets from the start of the blob.
fn offset(jvm: &dyn Description, names: &[&str]) -> Option<HeaderAddress> {
    Some(HeaderAddress { is_from_blob: true, ..pointer(jvm, names)? })
}

impl MethodLayout {
    fn new(jvm: &dyn Description) -> Option<Self> {
        let has_lines = (jvm.constant("ConstMethodFlags::_misc_has_linenumber_table"))
            .or_else(|| jvm.constant("ConstMethod::_has_linenumber_table"))?;
        let in_pool = jvm.field("ConstantPool::_source_file_name_index").map(FileIndex::InPool);
        let in_class = jvm.field("InstanceKlass::_source_file_name_index").map(FileIndex::InClass);
        Some(Self {
            const_method: jvm.field("Method::_constMethod")?,
            const_method_size: jvm.size_of("ConstMethod")?,
            size_in_words: jvm.field("ConstMethod::_constMethod_size")?,
            flags: any_field(jvm, &["ConstMethod::_flags._flags", "ConstMethod::_flags"])?,
            has_lines: has_lines as u64,
            code_size: jvm.field("ConstMethod::_code_size")?,
            name_index: jvm.field("ConstMethod::_name_index")?,
            pool: jvm.field("ConstMethod::_constants")?,
            pool_size: jvm.size_of("ConstantPool")?,
            pool_length: jvm.field("ConstantPool::_length")?,
            class: jvm.field("ConstantPool::_pool_holder")?,
            class_name: jvm.field("Klass::_name")?,
            file_index: in_pool.or(in_class)?,
            symbol_length: jvm.field("Symbol::_length")?,
            symbol_body: jvm.field("Symbol::_body")?.offset,
        })
    }
}

impl HeapLayout {
    fn new(jvm: &dyn Description) -> Option<Self> {
        Some(Self {
            list: jvm.variable("CodeCache::_heaps")?,
            list_length: any_field(
                jvm,
                &["GrowableArrayBase::_len", "GenericGrowableArray::_len"],
            )?,
            list_items: jvm.field("GrowableArray<int>::_data")?,
            memory: jvm.field("CodeHeap::_memory")?.offset,
            segment_map: jvm.field("CodeHeap::_segmap")?.offset,
            space_start: jvm.field("VirtualSpace::_low_boundary")?,
            space_end: jvm.field("VirtualSpace::_high_boundary")?,
            segment_bits: jvm.field("CodeHeap::_log2_segment_size")?,
            block_size: jvm.size_of("HeapBlock")?,
            block_is_used: jvm.field("HeapBlock::Header::_used")?,
        })
    }
}

impl BlobLayout {
    fn new(jvm: &dyn Description) -> Option<Self> {
        Some(Self {
            name: jvm.field("CodeBlob::_name")?,
            size: jvm.field("CodeBlob::_size")?,
            frame_words: jvm.field("CodeBlob::_frame_size")?,
            frame_complete: jvm.field("CodeBlob::_frame_complete_offset")?,
            code_start: pointer(jvm, &["CodeBlob::_code_begin"])
                .or_else(|| offset(jvm, &["CodeBlob::_code_offset"]))?,
            code_end: pointer(jvm, &["CodeBlob::_code_end"])
                .or_else(|| offset(jvm, &["CodeBlob::_data_offset"]))?,
        })
    }
}

impl NmethodLayout {
    fn new(jvm: &dyn Description) -> Option<Self> {
        let handler = |name: &str| {
            pointer(jvm, &[&format!("CompiledMethod::{name}_begin")])
                .or_else(|| offset(jvm, &[&format!("nmethod::{name}_offset")]))
        };
        // Since 23, what never changes is kept outside the code cache, and since 25 the rest too.
        let immutable = |name| pointer(jvm, &["nmethod::_immutable_data", name]);
        let metadata = match jvm.field("nmethod::_immutable_data") {
            None => offset(jvm, &["nmethod::_metadata_offset"]),
            Some(_) => pointer(jvm, &["CodeBlob::_mutable_data", "CodeBlob::_relocation_size"])
                .or_else(|| offset(jvm, &["CodeBlob::_data_offset", "nmethod::_metadata_offset"])),
        };
        Some(Self {
            size: jvm.size_of("nmethod")?,
            method: any_field(jvm, &["nmethod::_method", "CompiledMethod::_method"])?,
            compile_id: jvm.field("nmethod::_compile_id")?,
            stubs: offset(jvm, &["nmethod::_stub_offset"])?,
            exception_handler: offset(jvm, &["nmethod::_exception_offset"])?,
            deoptimization_handlers: [handler("_deopt_handler")?, handler("_deopt_mh_handler")?],
            original_pc_offset: jvm.field("nmethod::_orig_pc_offset")?,
            metadata: metadata?,
            scopes: immutable("nmethod::_scopes_data_offset")
                .or_else(|| pointer(jvm, &["CompiledMethod::_scopes_data_begin"]))?,
            descriptors_start: immutable("nmethod::_scopes_pcs_offset")
                .or_else(|| offset(jvm, &["nmethod::_scopes_pcs_offset"]))?,
            descriptors_end: immutable("nmethod::_scopes_data_offset")
                .or_else(|| offset(jvm, &["nmethod::_dependencies_offset"]))?,
            descriptor_size: jvm.size_of("PcDesc").filter(|&size| size >= 8)? as usize,
            descriptor_pc: jvm.field("PcDesc::_pc_offset")?,
            descriptor_scope: jvm.field("PcDesc::_scope_decode_offset")?,
        })
    }
}

impl InterpreterLayout {
    fn new(jvm: &dyn Description, architecture: Architecture, version: u32) -> Option<Self> {
        let (bytecode_slot, sender_sp_register, method_register, bytecode_register);
        match architecture {
            Architecture::X86_64 => {
                bytecode_slot = 64;
                sender_sp_register = 13; // r13
                method_register = 3; // rbx
                bytecode_register = 13;
            }
            Architecture::Arm64 => {
                bytecode_slot = 72;
                sender_sp_register = if version >= 20 { 19 } else { 13 };
                method_register = 12;
                bytecode_register = 22;
            }
            Architecture::X86 => return None,
        }
        Some(Self {
            queue: jvm.variable("AbstractInterpreter::_code")?,
            queue_start: jvm.field("StubQueue::_stub_buffer")?,
            queue_length: jvm.field("StubQueue::_queue_end")?,
            codelet_header_size: jvm.size_of("InterpreterCodelet")?,
            codelet_size: jvm.field("InterpreterCodelet::_size")?,
            codelet_description: jvm.field("InterpreterCodelet::_description")?,
            sender_sp_slot: 8,
            method_slot: 24,
            bytecode_slot,
            sender_sp_register,
            method_register,
            bytecode_register,
        })
    }
}

impl CounterLayout {
    fn new(jvm: &dyn Description) -> Option<Self> {
        Some(Self {
            prologue: jvm.variable("PerfMemory::_prologue")?,
            bytes_used: jvm.field("PerfDataPrologue::used")?,
            first_entry: jvm.field("PerfDataPrologue::entry_offset")?,
            entry_length: jvm.field("PerfDataEntry::entry_length")?,
            entry_name: jvm.field("PerfDataEntry::name_offset")?,
            entry_value: jvm.field("PerfDataEntry::data_offset")?,
        })
    }
}
