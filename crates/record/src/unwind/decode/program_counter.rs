//! Tells a sampled instruction from a call that is in progress.

/// The position of a frame in its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramCounter {
    /// The instruction that runs next, or the last byte of a call.
    pub address: u64,
    /// Whether the frame is in a call, as all are but the innermost and those that a signal
    /// stopped.
    pub is_in_call: bool,
}

impl ProgramCounter {
    /// The address at which the frame resumes.
    pub fn next(self) -> u64 {
        self.address.wrapping_add(self.is_in_call.into())
    }
}
