//! What the unwinder asks of a runtime that keeps its frames on the native stack, in generated
//! code.

use operf_profile::Timestamp;

use super::memory::{ChangingMemory, Memory};
use crate::code::CodeId;
use crate::known_code::KnownCode;
use crate::unwind::decode::ProgramCounter;
use crate::unwind::{Cut, State};

/// A runtime that knows its generated code. Its answers are `None` for code that is not its own.
pub trait CodeOwner {
    /// Whether the runtime can be read from its process's memory, so that no perf map is needed.
    fn can_read(&mut self, memory: &mut dyn Memory) -> bool;

    /// Returns, once, the description of a version that proved to be unknown when its memory was
    /// read.
    fn take_unknown_build(&mut self) -> Option<String>;

    /// Appends the runtime's frames from `pc` on, innermost first, and leaves `state` at the last
    /// frame reached. Returns the return address into native code, or why the walk stopped short of
    /// it.
    fn walk(
        &mut self,
        walking: &mut Walking<'_>,
        state: &mut State<'_>,
        pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Option<Result<u64, Cut>>;

    /// Appends the frames that an address alone gives, and says whether that code keeps a frame pointer.
    fn name_code(
        &mut self,
        walking: &mut Walking<'_>,
        pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Option<bool>;
}

/// What a [`CodeOwner`] is given for one sample.
pub struct Walking<'a> {
    pub memory: &'a mut dyn ChangingMemory,
    pub code: &'a mut KnownCode,
    /// When the sample was taken.
    pub time: Timestamp,
    /// Strips the pointer authentication code from a return address.
    pub address_mask: u64,
}
