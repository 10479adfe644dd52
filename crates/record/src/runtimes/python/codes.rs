//! A cache of decoded code objects, which all Python processes share.

use std::rc::Rc;
use std::sync::Arc;

use operf_profile::Name;
use operf_wire::python::{CodeObject, Text};
use rustc_hash::FxHashMap;

use super::line_table::LineTable;
use crate::known_code::SourceLines;
use crate::source_function::SourceFunction;

/// The bytes in each of the two generations.
const GENERATION_BYTES: usize = 8 << 20;
/// An estimate of what an entry takes besides its names and its line table.
const BYTES_PER_CODE: usize = 256;

/// What we keep of a code object.
pub struct DecodedCode {
    pub function: Arc<SourceFunction>,
    lines: LineTable,
    /// The bytes of bytecode for which a frame's instruction goes up by one.
    instruction_unit: u32,
}

impl DecodedCode {
    /// Returns `None` if the object's names could not be read.
    fn decode(minor: u8, object: &CodeObject<'_>, functions: &mut SourceLines) -> Option<Self> {
        let &CodeObject { name, file, first_line, line_table, .. } = object;
        let function = SourceFunction { name: utf8(name)?, file: utf8(file)?, first_line };
        Some(Self {
            function: functions.intern(function),
            lines: LineTable::decode(minor, first_line, line_table),
            instruction_unit: if minor == 10 { 2 } else { 1 },
        })
    }

    /// The offset in bytes of a frame's instruction, or `None` if the frame has yet to begin.
    pub fn offset_of(&self, instruction: i32) -> Option<u32> {
        u32::try_from(instruction).ok()?.checked_mul(self.instruction_unit)
    }

    pub fn line_at(&self, instruction: i32) -> u32 {
        self.offset_of(instruction).map_or(self.function.first_line, |it| self.lines.line_at(it))
    }

    /// From 3.13 on, a hidden frame checks what `__init__` returns. Tracebacks leave it out too.
    pub fn is_hidden(&self) -> bool {
        self.function.file.as_bytes() == b"__init__"
    }
}

/// Converts a `str` to UTF-8. Python keeps a path's invalid bytes as lone surrogates, which become
/// those bytes again.
fn utf8(Text { width, bytes }: Text<'_>) -> Option<Name> {
    if !matches!(width, 1 | 2 | 4) || bytes.is_empty() {
        return None;
    }
    let mut text = Vec::new();
    for unit in bytes.chunks_exact(width.into()) {
        match unit.iter().rfold(0, |point, &byte| point << 8 | u32::from(byte)) {
            point @ 0xdc80..=0xdcff => text.push(point as u8),
            point => text.extend(char::from_u32(point)?.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    Some(text.into())
}

/// Code objects by their keys. A program may make code without end, so the cache has two
/// generations, and drops what has not been used for a whole one.
#[derive(Default)]
pub struct CodeCache {
    young: FxHashMap<u64, Rc<DecodedCode>>,
    old: FxHashMap<u64, Rc<DecodedCode>>,
    young_bytes: usize,
}

impl CodeCache {
    pub fn get(&mut self, key: u64) -> Option<Rc<DecodedCode>> {
        if let Some(code) = self.young.get(&key) {
            return Some(Rc::clone(code));
        }
        let code = self.old.remove(&key)?;
        Some(self.keep(key, code))
    }

    pub fn add(
        &mut self,
        minor: u8,
        object: &CodeObject<'_>,
        functions: &mut SourceLines,
    ) -> Option<Rc<DecodedCode>> {
        Some(self.keep(object.key, Rc::new(DecodedCode::decode(minor, object, functions)?)))
    }

    fn keep(&mut self, key: u64, code: Rc<DecodedCode>) -> Rc<DecodedCode> {
        if self.young_bytes > GENERATION_BYTES {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        let SourceFunction { name, file, .. } = &*code.function;
        let text_bytes = name.as_bytes().len() + file.as_bytes().len();
        self.young_bytes += BYTES_PER_CODE + text_bytes + code.lines.footprint();
        self.young.insert(key, Rc::clone(&code));
        code
    }
}
