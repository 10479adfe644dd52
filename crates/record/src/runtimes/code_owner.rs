//! What the walk asks of a runtime whose frames are on the native stack, in code that it generates.

use operf_profile::Timestamp;

use super::{LiveMemory, Memory};
use crate::code::CodeId;
use crate::processes::KnownCode;
use crate::unwind::decode::ProgramCounter;
use crate::unwind::{Cut, State};

/// A runtime that knows its generated code. Its answers are `None` for code that is not its own.
pub trait CodeOwner {
    /// Whether it can read its process, which then need not be asked for a perf map.
    fn can_read(&mut self, memory: &mut dyn Memory) -> bool;

    /// Describes, once, a version that only its memory has shown to be unknown.
    fn take_unknown_build(&mut self) -> Option<String>;

    /// Appends its frames from `place` on, innermost first, and leaves `state` at the last one that
    /// it reached. If that is in native code, it returns the address at which that resumes.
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

/// Memory with a clock, by which to tell whether a read came before a sample or after it.
pub trait ChangingMemory: Memory {
    fn now(&self) -> Timestamp;
}

impl ChangingMemory for LiveMemory<'_> {
    fn now(&self) -> Timestamp {
        self.host.now()
    }
}

/// What a [`CodeOwner`] is given for one sample.
pub struct Walking<'a> {
    pub memory: &'a mut dyn ChangingMemory,
    pub code: &'a mut KnownCode,
    /// When the sample was taken.
    pub time: Timestamp,
    /// The bits of a return address that are no authentication code.
    pub address_mask: u64,
}
