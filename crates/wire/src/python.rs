//! The Python frames that the kernel sends ahead of a sample, as `crates/walker/bpf/records.h` has them.

use crate::Reader;

pub(crate) const PYTHON_CODE: u16 = 7;
pub(crate) const PYTHON_FRAMES: u16 = 8;

/// The most bytes of code objects that wait for a sample. Beyond that they are dropped, and asked
/// for again when a frame needs them.
const MOST_CODE_BYTES: usize = 4 << 20;

/// The characters of a `str`.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    /// The bytes in a character: 1, 2 or 4. With any other number the string could not be read.
    pub width: u8,
    /// The characters, in that width.
    pub bytes: &'a [u8],
}

/// What we need of a code object.
#[derive(Clone, Copy, Debug)]
pub struct CodeObject<'a> {
    /// The hash by which frames refer to the object.
    pub key: u64,
    /// `co_qualname`, or before 3.11 `co_name`.
    pub name: Text<'a>,
    /// `co_filename`.
    pub file: Text<'a>,
    /// `co_firstlineno`.
    pub first_line: u32,
    /// `co_linetable`, or before 3.10 `co_lnotab`. The end of a long one is missing.
    pub line_table: &'a [u8],
}

impl<'a> CodeObject<'a> {
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let [_, _, name_width, file_width] = reader.array()?;
        let first_line = reader.half()?;
        let key = reader.word()?;
        let name_size = reader.half()?;
        let file_size = reader.half()?;
        let table_size = reader.word()?;
        let name = Text { width: name_width, bytes: reader.bytes(name_size.into())? };
        let file = Text { width: file_width, bytes: reader.bytes(file_size.into())? };
        Some(Self { key, name, file, first_line, line_table: reader.bytes(table_size)? })
    }
}

/// One call of a Python function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The key of its code object.
    pub key: u64,
    /// Its position in the bytecode, in the unit of its Python version; negative until it has
    /// begun.
    pub instruction: i32,
    /// Whether a call of the C evaluator began with it.
    pub is_entry: bool,
}

/// The Python frames of one sample.
#[derive(Clone, Copy, Debug)]
pub struct PythonStack<'a> {
    /// The number that the kernel was given for the process's Python.
    pub python_number: u64,
    /// Whether the frames reach the thread's outermost.
    pub is_whole: bool,
    /// How far above the stack pointer the innermost evaluator has a structure of its own; 0 if unknown.
    pub anchor_height: u64,
    frames: &'a [[u8; 16]],
    code_objects: &'a [u8],
}

impl<'a> PythonStack<'a> {
    /// The frames, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + use<'a> {
        self.frames.iter().map(|bytes| {
            let fields = u128::from_le_bytes(*bytes);
            Frame {
                key: fields as u64,
                instruction: (fields >> 64) as i32,
                is_entry: fields >> 96 != 0,
            }
        })
    }

    /// The code objects that the kernel has not sent before.
    pub fn code_objects(&self) -> impl Iterator<Item = CodeObject<'a>> + use<'a> {
        let mut reader = Reader(self.code_objects);
        std::iter::from_fn(move || CodeObject::read(&mut reader))
    }
}

/// Keeps one CPU's Python records until their sample comes.
#[derive(Debug, Default)]
pub(crate) struct PythonRecords {
    code_objects: Vec<u8>,
    frames: Vec<u8>,
    is_delivered: bool,
}

impl PythonRecords {
    /// Keeps a record of frames or of a code object.
    pub fn add(&mut self, kind: u16, record: &[u8]) -> Option<()> {
        if std::mem::take(&mut self.is_delivered) || self.code_objects.len() > MOST_CODE_BYTES {
            self.code_objects.clear();
        }
        if kind == PYTHON_FRAMES {
            record.clone_into(&mut self.frames);
            return Some(());
        }
        // The kernel pads a record, so only the bytes that the object takes are kept.
        let mut reader = Reader(record);
        CodeObject::read(&mut reader)?;
        self.code_objects.extend_from_slice(&record[..record.len() - reader.0.len()]);
        Some(())
    }

    /// Hands out the latest frames with their code objects, once.
    pub fn deliver(&mut self) -> Option<PythonStack<'_>> {
        if std::mem::replace(&mut self.is_delivered, true) {
            return None;
        }
        let mut reader = Reader(&self.frames);
        let [_, _, is_whole, _] = reader.array()?;
        let count = u64::from(reader.half()?);
        Some(PythonStack {
            is_whole: is_whole != 0,
            python_number: reader.word()?,
            anchor_height: reader.word()?,
            frames: reader.bytes(16 * count)?.as_chunks().0,
            code_objects: &self.code_objects,
        })
    }
}
