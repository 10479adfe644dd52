//! Recognises language runtimes among the files that processes map, and lets them rewrite stacks.

use operf_profile::{Address, Pid};
use operf_wire::Sample;
use operf_wire::walked::Ending;

use super::Processes;
use super::cache_writer::CacheWriter;
use super::process::{Application, Process};
use crate::address_space::FileCode;
use crate::code::CodeId;
use crate::runtimes::{Candidate, LiveMemory, Runtime, Runtimes, Sampled};
use crate::{Architecture, KernelPython};

impl Processes {
    /// Looks whether some code that a process has mapped is a runtime. `is_new` is false for a
    /// mapping that was found in a snapshot.
    pub(super) fn look_for_runtime(&mut self, pid: Pid, code: &FileCode, is_new: bool) {
        let Some(runtime) = self.recognise_runtime(pid, code, is_new) else { return };
        if let Some((writer, python)) = self.cache_writer.as_mut().zip(runtime.kernel_python()) {
            writer.see_python(pid, python);
        }
        self.meet(pid).runtimes.push((code.image, runtime));
    }

    /// The runtime in some code, unless the process is known to have it already.
    fn recognise_runtime(
        &mut self,
        pid: Pid,
        code: &FileCode,
        is_new: bool,
    ) -> Option<Box<dyn Runtime>> {
        let runtimes = self.runtimes.as_mut()?;
        let process = self.by_pid.get(&pid)?;
        if process.runtimes.iter().any(|(image, _)| *image == code.image) {
            return None;
        }
        let file = self.code.images.file(code.image)?;
        let linked =
            file.binary.linked_start_of_mapping(code.addresses.start.offset_from(code.base))?;
        runtimes.recognise(&Candidate {
            key: code.image,
            image: self.code.images.image(code.image),
            file,
            bias: code.addresses.start.0.wrapping_sub(linked),
            is_program: process.application == Application::Known(code.image),
            is_new,
        })
    }

    /// Whether a runtime names the code that a process generates, with no need of a perf map.
    pub fn reads_generated_code(&mut self, pid: Pid) -> bool {
        let Some(process) = self.by_pid.get_mut(&pid) else { return false };
        let tid = process.live_threads().next().unwrap_or(pid.main_thread());
        let memory = &mut LiveMemory::new(&mut *self.host, pid, tid);
        let mut owners = process.runtimes.iter_mut().filter_map(|(_, it)| it.as_code_owner());
        owners.any(|owner| owner.can_read(memory))
    }

    /// Whether a process runs Python, whose frames are gone soon after a sample. Once any Python
    /// has been met, this searches the processes.
    pub fn runs_python(&self) -> bool {
        if !self.runtimes.as_ref().is_some_and(Runtimes::has_met_python) {
            return false;
        }
        let mut alive = self.by_pid.values().filter(|process| process.live_thread_count > 0);
        alive.any(|process| process.pythons().next().is_some())
    }
}

impl Process {
    /// Lets the process's runtimes put their frames into `frames`, which are innermost first.
    #[inline]
    pub(super) fn rewrite_stack(
        &mut self,
        runtimes: &mut Runtimes,
        sampled: &mut Sampled<'_>,
        frames: &mut Vec<CodeId>,
    ) {
        for (_, runtime) in &mut self.runtimes {
            runtimes.rewrite(&mut **runtime, sampled, frames);
        }
    }

    /// Tells the BPF walk of the process's Python, if a walked sample shows that it has not heard.
    #[inline]
    pub(super) fn publish_python(&self, sample: &Sample<'_>, writer: &mut CacheWriter) {
        if sample.walked.is_some_and(|walked| walked.python.is_none()) {
            for python in self.pythons() {
                writer.see_python(sample.pid, python);
            }
        }
    }

    fn pythons(&self) -> impl Iterator<Item = KernelPython> {
        self.runtimes.iter().filter_map(|(_, runtime)| runtime.kernel_python())
    }
}

/// A user-mode stack pointer of the sampled thread: the sampled one, or the one at which the BPF
/// walk stopped.
pub(super) fn stack_pointer_in(
    kernel: Option<Architecture>,
    sample: &Sample<'_>,
) -> Option<Address> {
    if let Some(registers) = &sample.registers {
        let architecture = kernel?.of_sample(registers)?;
        return registers
            .get(architecture.kernel_number(architecture.stack_pointer())?)
            .map(Address);
    }
    Some(match sample.walked?.ending {
        Ending::Whole(outermost) => outermost,
        Ending::CopiedFromTop(miss) | Ending::CopiedFromMiss(miss) => miss.stack_pointer,
    })
}
