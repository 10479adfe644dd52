//! Tells which methods, inlined ones too, an instruction of a compiled method belongs to.
//!
//! The compiler gives some addresses a descriptor (`PcDesc`), which leads to a chain of scopes. A
//! scope is a method and a bytecode in it, and the next scope is the call that it was inlined at.

use std::ops::Range;
use std::rc::Rc;

use operf_profile::Address;
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::methods::Methods;
use super::reader::{Line, Reader};
use super::stream::{LONGEST_NUMBER, Stream};
use crate::unwind::decode::{ProgramCounter, hotspot};

/// The largest methods have some thousands of descriptors.
const MOST_DESCRIPTOR_BYTES: u64 = 4 << 20;
/// Compilers inline 15 deep, and more through method handles.
const MOST_SCOPES: usize = 256;
/// Estimates of what a cached loop takes, and a cached chain of scopes besides its lines.
const BYTES_PER_LOOP: usize = 48;
const BYTES_PER_SCOPE_CHAIN: usize = 64;

/// An address that the compiler has described.
#[derive(Clone, Copy)]
struct Descriptor {
    /// The distance from the start of the code. For a call, this is where it returns to.
    code_offset: u32,
    scope_offset: u32,
}

/// The methods at an instruction.
pub struct InlinedLines {
    /// Innermost first.
    lines: Rc<[Line]>,
    /// How many of the innermost may not belong to the instruction.
    doubtful: usize,
}

impl InlinedLines {
    /// The lines that are not in doubt, innermost first.
    pub fn sure(&self) -> &[Line] {
        &self.lines[self.doubtful..]
    }
}

/// A compiled method, which HotSpot calls an nmethod.
pub struct Nmethod {
    compile_id: u64,
    code: Address,
    /// The first line of the method itself.
    entry: Line,
    descriptors: Box<[Descriptor]>,
    scopes: Address,
    metadata: Address,
    /// The lines of the scopes that have been read, innermost first.
    lines: FxHashMap<u32, Rc<[Line]>>,
    /// The loops that have been looked for, by the index of their descriptor. Most are empty.
    loops: FxHashMap<usize, Range<u64>>,
    /// The code through which it calls methods that are interpreted.
    pub call_stubs: Range<Address>,
    deoptimization_handlers: [Address; 2],
    original_pc_offset: u64,
}

impl Nmethod {
    pub fn read(
        reader: &mut Reader<'_>,
        methods: &mut Methods,
        blob: Address,
        code: Address,
        header: &[u8],
    ) -> Option<Self> {
        let layout = &reader.layout.nmethod;
        let method = methods.get(reader, Address(layout.method.of(header)?))?;
        let start = layout.descriptors_start.of(blob, header)?;
        let length = layout.descriptors_end.of(blob, header)?.distance_from(start);
        let bytes = match length {
            _ if method.is_native() => Vec::new(),
            ..=MOST_DESCRIPTOR_BYTES => reader.memory.bytes(start, length as usize)?,
            _ => return None,
        };
        let descriptors = bytes.chunks_exact(layout.descriptor_size).filter_map(|row| {
            let code_offset = layout.descriptor_pc.of(row)? as u32;
            let scope_offset = layout.descriptor_scope.of(row)? as u32;
            // The rows at both ends have no scope.
            (scope_offset != 0).then_some(Descriptor { code_offset, scope_offset })
        });
        let descriptors: Box<[_]> = descriptors.collect();
        reader.added_bytes += size_of_val(&*descriptors);
        let [plain, for_handles] = &layout.deoptimization_handlers;
        Some(Self {
            compile_id: layout.compile_id.of(header)?,
            code,
            entry: method.first_line(),
            descriptors,
            scopes: layout.scopes.of(blob, header)?,
            metadata: layout.metadata.of(blob, header)?,
            lines: FxHashMap::default(),
            loops: FxHashMap::default(),
            call_stubs: layout.stubs.of(blob, header)?
                ..layout.exception_handler.of(blob, header)?,
            deoptimization_handlers: [plain.of(blob, header)?, for_handles.of(blob, header)?],
            original_pc_offset: layout.original_pc_offset.of(header)?,
        })
    }

    /// Whether a header is that of this compilation.
    pub fn has_header(&self, layout: &Layout, header: &[u8]) -> bool {
        layout.nmethod.compile_id.of(header) == Some(self.compile_id)
    }

    /// If a return address is that of a deoptimized frame, the offset in the frame of the real one.
    pub fn slot_of_original(&self, return_address: Address) -> Option<u64> {
        self.deoptimization_handlers.contains(&return_address).then_some(self.original_pc_offset)
    }

    /// The index of the first descriptor at or after an address.
    fn first_from(&self, address: Address) -> usize {
        let offset = address.distance_from(self.code);
        self.descriptors.partition_point(|it| u64::from(it.code_offset) < offset)
    }

    pub fn describes(&self, address: Address) -> bool {
        let found = self.descriptors.get(self.first_from(address));
        found.is_some_and(|it| self.code.plus(it.code_offset.into()) == address)
    }

    /// The method itself, without any that were inlined.
    pub fn entry(&self) -> &Line {
        &self.entry
    }

    /// The lines at `pc`, or `None` if a scope cannot be read.
    ///
    /// Unless the JVM is told otherwise, it describes only calls and the safepoint polls in loops.
    /// Between two descriptors we keep the methods that both are in. On `javac` that gave a wrong
    /// method to 1% of the samples in compiled code, against 26% for all the methods of the next
    /// descriptor.
    ///
    /// `methods` is `None` if the blob's memory may no longer be read.
    pub fn lines_at(
        &mut self,
        reader: &mut Reader<'_>,
        mut methods: Option<&mut Methods>,
        pc: ProgramCounter,
    ) -> Option<InlinedLines> {
        let next = self.first_from(Address(pc.address).plus(1));
        // The outer `None` is a failed read, and the inner one a descriptor that does not exist.
        let mut lines = |own: &mut Self, reader: &mut Reader<'_>, index: Option<usize>| {
            let Some(descriptor) = index.and_then(|index| own.descriptors.get(index)) else {
                return Some(None);
            };
            own.scope(reader, methods.as_deref_mut(), descriptor.scope_offset).map(Some)
        };
        let after = lines(self, reader, Some(next))?;
        let is_exact =
            reader.flags.describes_all_code || pc.is_in_call && self.describes(Address(pc.next()));
        if let Some(after) = after.as_ref().filter(|after| is_exact || after.len() == 1) {
            return Some(InlinedLines { lines: Rc::clone(after), doubtful: 0 });
        }
        let previous = next.checked_sub(1);
        let before = lines(self, reader, previous)?;
        for (index, lines) in [(Some(next), &after), (previous, &before)] {
            if let Some((index, lines)) = index.zip(lines.as_ref().filter(|it| it.len() > 1))
                && self.loop_around(reader, index).contains(&pc.address)
            {
                return Some(InlinedLines { lines: Rc::clone(lines), doubtful: 0 });
            }
        }
        let shared =
            before.as_ref().zip(after.as_ref()).map_or(1, |(one, other)| shared(one, other));
        let lines = after.or(before).unwrap_or_else(|| Rc::new([self.entry.clone()]));
        let doubtful = lines.len() - shared;
        Some(InlinedLines { lines, doubtful })
    }

    /// The addresses of the loop whose only descriptor is the safepoint poll at `index`, if there
    /// is one. The whole loop is in that poll's method.
    fn loop_around(&mut self, reader: &mut Reader<'_>, index: usize) -> Range<u64> {
        let address = |index: Option<usize>| {
            Some(self.code.plus(self.descriptors.get(index?)?.code_offset.into()))
        };
        let start = address(index.checked_sub(1)).unwrap_or(self.code);
        let end = address(Some(index + 1)).unwrap_or(self.call_stubs.start);
        let poll = address(Some(index)).unwrap_or(start);
        let found = self.loops.entry(index).or_insert_with(|| {
            reader.added_bytes += BYTES_PER_LOOP;
            hotspot::loop_around(&mut reader.text(&(start..end)), poll.0)
        });
        found.clone()
    }

    fn scope(
        &mut self,
        reader: &mut Reader<'_>,
        methods: Option<&mut Methods>,
        offset: u32,
    ) -> Option<Rc<[Line]>> {
        if let Some(known) = self.lines.get(&offset) {
            return Some(Rc::clone(known));
        }
        let lines = self.read_scopes(reader, methods?, offset)?;
        reader.added_bytes += BYTES_PER_SCOPE_CHAIN + size_of_val(&*lines);
        Some(Rc::clone(self.lines.entry(offset).or_insert(lines.into())))
    }

    fn read_scopes(
        &self,
        reader: &mut Reader<'_>,
        methods: &mut Methods,
        mut offset: u32,
    ) -> Option<Vec<Line>> {
        let mut lines = Vec::new();
        while offset != 0 && lines.len() < MOST_SCOPES {
            let mut bytes = [0; 3 * LONGEST_NUMBER];
            reader.memory.read(self.scopes.plus(offset.into()), &mut bytes)?;
            let mut stream = Stream { encoding: reader.layout.encoding, bytes: &bytes };
            offset = stream.unsigned()?;
            // Methods and bytecodes count from 1. Bytecode 0 stands for the entry, where locks are taken.
            let slot = self.metadata.plus(8 * u64::from(stream.unsigned()?.checked_sub(1)?));
            let method = reader.memory.pointer(slot)?;
            let method = methods.get(reader, method)?;
            lines.push(match stream.unsigned()?.checked_sub(1) {
                Some(bytecode) if !method.is_native() => method.line_of(bytecode.into())?,
                _ => method.first_line(),
            });
        }
        // A chain that does not end in the method itself shows that the blob was freed while we
        // read.
        (offset == 0 && lines.last()?.function == self.entry.function).then_some(lines)
    }
}

/// How many of the outermost frames are the same calls of the same methods, in two scopes of one blob.
fn shared(one: &[Line], other: &[Line]) -> usize {
    let pairs = || one.iter().rev().zip(other.iter().rev());
    let same_lines = pairs().take_while(|(one, other)| one == other).count();
    let has_same_method =
        pairs().nth(same_lines).is_some_and(|(one, other)| one.function == other.function);
    same_lines + usize::from(has_same_method)
}
