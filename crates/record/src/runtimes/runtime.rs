//! The interface between the recorder and a language runtime.

use std::sync::Arc;

use operf_profile::{Address, Image};
use operf_wire::Sample;

use super::code_owner::CodeOwner;
use super::memory::LiveMemory;
use crate::code::{CodeId, ImageKey};
use crate::images::ImageFile;
use crate::known_code::KnownCode;
use crate::unwind::Reach;
use crate::{KernelCache, KernelPython};

/// One runtime in one process.
pub trait Runtime {
    /// The runtime's name in notes.
    fn name(&self) -> &'static str;

    /// Makes the runtime of a child that the process has forked.
    fn fork(&self) -> Box<dyn Runtime>;

    /// What the BPF program needs to read Python's frames at the sample. `None` for other runtimes.
    fn kernel_python(&self) -> Option<KernelPython> {
        None
    }

    /// The runtime as a [`CodeOwner`], if the unwinder needs its help in the code that it
    /// generates.
    fn as_code_owner(&mut self) -> Option<&mut dyn CodeOwner> {
        None
    }

    /// Replaces the runtime's native frames in `frames`, which are innermost first, with those of
    /// the program that it runs.
    fn rewrite(&mut self, _: &mut Sampled<'_>, _frames: &mut Vec<CodeId>) -> Rewritten {
        Rewritten::Whole
    }
}

/// A sample, and all that a runtime needs to find its frames.
pub struct Sampled<'a> {
    pub sample: &'a Sample<'a>,
    /// How far the native stack was unwound.
    pub reach: Reach,
    /// The stack pointer of some frame in the sample, which tells whose stack it is.
    pub stack_pointer: Option<Address>,
    pub kernel: Option<&'a dyn KernelCache>,
    pub code: &'a mut KnownCode,
    pub memory: LiveMemory<'a>,
}

/// What became of a runtime's frames in a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewritten {
    Whole,
    /// Some frames had changed before they could be read.
    Torn,
}

/// A program or library that a process has just mapped.
pub struct Candidate<'a> {
    pub key: ImageKey,
    pub image: &'a Arc<Image>,
    pub file: &'a ImageFile,
    /// The load bias: what the process adds to the addresses that the file was linked with.
    pub bias: u64,
    /// Whether it is the process's program, and no library.
    pub is_program: bool,
    /// Whether it was mapped during the recording, and not found in a process that was running.
    pub is_new: bool,
}

impl Candidate<'_> {
    /// Converts an address in the file, as it was linked, to one in the process.
    pub fn loaded_address(&self, linked: u64) -> Address {
        Address(linked.wrapping_add(self.bias))
    }
}

/// The result of `recognise` for a file that is a runtime.
pub enum Recognised {
    Readable(Box<dyn Runtime>),
    /// A version or build that we cannot read. The text completes "libfoo.so is ...".
    Unknown(String),
}
