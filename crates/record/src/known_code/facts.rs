//! What the machine code at a frame tells: which function it is in, and what it calls.
//!
//! Only precise events need this, to match their instruction with a stack from a later moment.

use operf_profile::{Address, FileOffset};

use super::KnownCode;
use super::steps::text_of;
use crate::code::{Code, CodeId, ImageKey};
use crate::images::ImageFile;
use crate::unwind::decode::Flow;
use crate::{Architecture, Host};

/// Tells one function from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKey {
    /// A function in a file, by its start. All of a file's unnamed code is one, as in reports.
    InFile(ImageKey, Option<FileOffset>),
    /// A function in the kernel or in JIT code, by its start.
    InMemory(Address),
    /// Some function of the kernel or of a JIT's image, which may yet get its name.
    Undecided(Option<ImageKey>),
}

/// The facts about one code id.
#[derive(Clone, Copy, Debug)]
pub struct CodeFacts {
    pub function: FunctionKey,
    /// Taken as a sampled instruction: whether it can change the stack or frame pointer.
    pub may_move_stack: bool,
    /// Taken as the last byte of a direct call: the function that is called.
    pub callee: Option<FunctionKey>,
    /// Taken as the last byte of a call: whether its target is unknown, because it goes through a
    /// pointer or a PLT stub, or cannot be read.
    pub may_call_any: bool,
}

impl CodeFacts {
    /// The facts of code whose instructions we do not decode.
    fn of_unread(function: FunctionKey) -> Self {
        Self { function, may_move_stack: false, callee: None, may_call_any: true }
    }

    fn in_file(
        architecture: Option<Architecture>,
        image: ImageKey,
        file: &ImageFile,
        offset: FileOffset,
    ) -> Self {
        let start = file.symbols().lookup(offset).map(|symbol| symbol.start);
        let function = FunctionKey::InFile(image, start);
        let Some(architecture @ (Architecture::X86_64 | Architecture::X86)) = architecture else {
            return Self::of_unread(function);
        };
        let mut text = text_of(architecture, &file.binary, offset);
        let call = text.call_before(offset.0.wrapping_add(1)).map(|call| call.flow);
        let callee = match call {
            Some(Flow::Call(Some(target))) => Some(file.symbols().lookup(FileOffset(target))),
            _ => None,
        };
        let is_to_stub = callee.iter().flatten().any(|it| it.name.as_bytes().ends_with(b"@plt"));
        let may_move_stack = text.instruction_at(offset.0).is_none_or(|instruction| {
            matches!(instruction.flow, Flow::Call(_) | Flow::Return)
                || instruction.writes(architecture.stack_pointer())
                || instruction.frame_pointer_set_to(architecture).is_some()
        });
        Self {
            function,
            may_move_stack,
            callee: callee.map(|symbol| FunctionKey::InFile(image, symbol.map(|it| it.start))),
            may_call_any: is_to_stub || call == Some(Flow::Call(None)),
        }
    }
}

impl KnownCode {
    /// The facts of some code. Without an architecture, its instructions are not read.
    pub fn facts(
        &mut self,
        id: CodeId,
        architecture: Option<Architecture>,
        host: &mut dyn Host,
    ) -> CodeFacts {
        if let Some(&known) = self.facts.get(&(id, architecture)) {
            return known;
        }
        let key = |start: Option<Address>, image| {
            start.map_or(FunctionKey::Undecided(image), FunctionKey::InMemory)
        };
        let facts = match self.table.rows[id] {
            Code::Kernel(address) => CodeFacts::of_unread(key(host.kernel_function(address), None)),
            Code::InImage(image, offset) => match self.images.file(image) {
                Some(file) => CodeFacts::in_file(architecture, image, file, offset),
                None => return CodeFacts::of_unread(FunctionKey::InFile(image, None)),
            },
            Code::Line(..) => return CodeFacts::of_unread(FunctionKey::Undecided(None)),
            // JIT code can still get a name, so its facts are not cached.
            Code::Jit(ref row) => {
                let start = row.function.as_ref().map(|function| function.start);
                return CodeFacts::of_unread(key(start, Some(row.image)));
            }
        };
        self.facts.insert((id, architecture), facts);
        facts
    }
}
