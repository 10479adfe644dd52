//! Locates the addresses of one sample: turns each into a code id, and finds its step.
//!
//! An address is looked up in the process's mappings. In a file it becomes an image and an offset,
//! whose id and step all processes share. In anonymous memory it is JIT code, whose id and step
//! belong to the process and last only while one function owns the address.
//!
//! A return address is located one byte earlier, within its call. The instruction after a call may
//! belong to another line or, if the callee never returns, to another function.
//!
//! [`Unwinding`] offers all this to the unwinder, which knows nothing of processes or files.

use std::ops::Range;

use operf_profile::{Address, FileOffset, Image, ImageKind, Pid, Tid, Timestamp};
use operf_wire::{Sample, Word};

use crate::Host;
use crate::address_space::{AddressSpace, Backing, Region};
use crate::code::{CodeId, ImageKey};
use crate::jit::JitCode;
use crate::known_code::{Call, KnownCode, text_of};
use crate::runtimes::node::is_node;
use crate::runtimes::{CodeOwner, LiveMemory, Runtime, Runtimes, Walking};
use crate::unwind::decode::{Flow, ProgramCounter, Text, step_in_jit_code};
use crate::unwind::{
    Architecture, Cut, ProcessCode, Reach, RuleOrigin, State, Step, StepId, StepSummary,
};

/// The addresses in one of the kernel's call chains. Each but the first is a return address, and is
/// moved back into its call.
pub fn call_sites(chain: &[Word]) -> impl Iterator<Item = Address> + '_ {
    let words = chain.iter().enumerate();
    words.map(|(depth, word)| Address(u64::from_ne_bytes(*word).wrapping_sub((depth > 0).into())))
}

/// All that it takes to locate the frames of one sample.
pub struct Locator<'a> {
    pub code: &'a mut KnownCode,
    pub host: &'a mut dyn Host,
    pub space: &'a AddressSpace,
    pub jit: Option<&'a mut JitCode>,
    /// The language runtimes in the process, each with the image that it was recognised by.
    pub runtimes: &'a mut [(ImageKey, Box<dyn Runtime>)],
    /// Collects the notes about runtimes; `None` if their frames are not wanted.
    pub runtime_notes: Option<&'a mut Runtimes>,
    pub time: Timestamp,
    pub pid: Pid,
    pub tid: Tid,
    /// Whether code without rules or symbols is taken to keep frame pointers.
    pub trusts_frame_pointers: bool,
    /// The process's program, if runtimes are read.
    pub program: Option<ImageKey>,
    /// Set once a frame lies in JIT code.
    pub met_jit_code: bool,
    /// The stack pointer of the thread's entry, once a walk has got there.
    pub outermost: Option<Address>,
}

impl<'a> Locator<'a> {
    /// The code at an address, and the slot for its step. `is_sampled` is true for the sampled
    /// instruction, whose hit JIT code counts.
    #[inline]
    fn entry(
        &mut self,
        backing: &Backing,
        address: Address,
        is_sampled: bool,
    ) -> Option<(CodeId, &mut Option<StepId>)> {
        match *backing {
            Backing::File { image, base } => {
                let (id, step) = self.code.in_image(image, address.offset_from(base));
                Some((*id, step))
            }
            Backing::Anonymous(ref region) => {
                let Region { label, addresses, .. } = &**region;
                let kind = ImageKind::Anonymous {
                    tgid: self.pid,
                    start: addresses.start,
                    last: Address(addresses.end.0 - 1),
                };
                let KnownCode { table, images, .. } = self.code;
                let origin =
                    || (images.intern(Image::without_file(label.clone(), kind)), addresses.start);
                let seen = self.jit.as_mut()?.seen_address(address, table, origin);
                seen.hits += u64::from(is_sampled);
                seen.recent_hits += u64::from(is_sampled);
                self.met_jit_code = true;
                Some((seen.code, &mut seen.step))
            }
        }
    }

    /// The code at an address, without looking up its step.
    #[inline]
    pub fn code_at(&mut self, address: Address, is_sampled: bool) -> Option<CodeId> {
        let mapping = self.space.find(address)?;
        self.entry(&mapping.backing, address, is_sampled).map(|(id, _)| id)
    }

    /// Appends the frames of the kernel's user-mode call chain as they are, without unwinding.
    /// `is_sampled` says whether the first is the sampled instruction.
    pub fn follow_user_chain(
        &mut self,
        sample: &Sample<'_>,
        mut is_sampled: bool,
        frames: &mut Vec<CodeId>,
    ) -> Reach {
        for address in call_sites(sample.user_chain) {
            let Some(code) = self.code_at(address, is_sampled) else { return Reach::NoRule };
            frames.push(code);
            is_sampled = false;
        }
        Reach::Whole
    }

    /// Appends the one frame of a sample without a stack. In a runtime's generated code, that is
    /// the innermost of the inlined frames that the runtime gives.
    #[inline]
    pub fn add_sampled(&mut self, address: Address, frames: &mut Vec<CodeId>) {
        let pc = ProgramCounter { address: address.0, is_in_call: false };
        let before = frames.len();
        self.ask_runtimes(pc, |owner, walking| owner.name_code(walking, pc, frames));
        frames.truncate(before + 1);
        if frames.len() == before {
            frames.extend(self.code_at(address, true));
        }
    }

    /// The first answer that a runtime has for `pc`. Runtimes are asked only about anonymous
    /// memory.
    #[inline]
    fn ask_runtimes<T>(
        &mut self,
        pc: ProgramCounter,
        question: impl FnMut(&mut dyn CodeOwner, &mut Walking<'_>) -> Option<T>,
    ) -> Option<T> {
        if self.runtimes.is_empty() {
            return None;
        }
        match self.space.find(Address(pc.address))?.backing {
            Backing::Anonymous(_) => self.ask_each_runtime(question),
            Backing::File { .. } => None,
        }
    }

    #[inline(never)]
    fn ask_each_runtime<T>(
        &mut self,
        mut question: impl FnMut(&mut dyn CodeOwner, &mut Walking<'_>) -> Option<T>,
    ) -> Option<T> {
        let Self { code, host, space, runtimes, runtime_notes, time, pid, tid, .. } = self;
        let notes = runtime_notes.as_mut()?;
        let memory = &mut LiveMemory::new(*host, *pid, *tid);
        let address_mask = Architecture::NATIVE?.address_mask(|| space.last_address().0);
        runtimes.iter_mut().find_map(|(image, runtime)| {
            let owner = runtime.as_code_owner()?;
            let answer = question(owner, &mut Walking { memory, code, time: *time, address_mask });
            if let Some(build) = owner.take_unknown_build() {
                notes.note_unknown(code.images.image(*image), build);
            }
            notes.note_refusal(&**runtime, memory);
            answer
        })
    }

    pub fn unwinding<'l>(&'l mut self, architecture: Architecture) -> Unwinding<'l, 'a> {
        Unwinding { locator: self, architecture, is_first: true }
    }
}

/// A locator that also finds steps: the process's code as the unwinder sees it.
pub struct Unwinding<'l, 'a> {
    locator: &'l mut Locator<'a>,
    architecture: Architecture,
    /// Whether the next address to be located is the sampled instruction.
    is_first: bool,
}

impl Unwinding<'_, '_> {
    /// Counts no hit in JIT code, for a walk that may not start at the sampled instruction.
    pub fn without_counting(self) -> Self {
        Self { is_first: false, ..self }
    }

    #[cold]
    fn find_step(&mut self, backing: &Backing, address: Address, is_in_call: bool) -> StepId {
        let architecture = self.architecture;
        match *backing {
            Backing::File { image, base } => {
                let pc = ProgramCounter { address: address.offset_from(base).0, is_in_call };
                let is_trusted = self.locator.trusts_frame_pointers;
                self.locator.code.step_in_file(architecture, image, pc, is_trusted)
            }
            Backing::Anonymous(ref region) => {
                let step = self.step_in_memory(region, address, is_in_call);
                self.locator.code.steps.intern(architecture, step)
            }
        }
    }

    /// Decodes the step of JIT code from the process's memory.
    fn step_in_memory(&mut self, region: &Region, address: Address, is_in_call: bool) -> Step {
        let architecture = self.architecture;
        let owner = self.locator.jit.as_ref().and_then(|jit| jit.owner_of(address));
        let function = owner.map(|function| function.start.0..function.addresses().end.0);
        let pc = ProgramCounter { address: address.0, is_in_call };
        let mut text = self.text_in_memory(region);
        if text.bytes_at(address.0).is_empty() {
            return if is_in_call { Step::FramePointer } else { Step::FramePointerUnlessLeaf };
        }
        Step::signal_return(architecture, text.bytes_at(pc.next()))
            .unwrap_or_else(|| step_in_jit_code(&mut text, pc, function))
    }

    fn text_in_memory(&mut self, region: &Region) -> Text<'_> {
        let Locator { host, tid, .. } = self.locator;
        let read = |range: Range<u64>| {
            let mut bytes = vec![0; (range.end - range.start) as usize];
            host.read_memory(*tid, Address(range.start), &mut bytes).then_some(bytes)
        };
        Text::new(self.architecture, region.addresses.start.0..region.addresses.end.0, read)
            .with_far_calls()
    }

    /// The call before a return address, whose code is `id`. The answer is cached.
    fn call_before(&mut self, id: CodeId, return_address: u64) -> Call {
        if let Some(&known) = self.locator.code.calls.get(&id) {
            return known;
        }
        let call = self.read_call(Address(return_address)).unwrap_or(Call::None);
        self.locator.code.calls.insert(id, call);
        call
    }

    #[cold]
    fn read_call(&mut self, return_address: Address) -> Option<Call> {
        let call = match self.locator.space.find(Address(return_address.0.checked_sub(1)?))?.backing
        {
            Backing::File { image, base } => {
                let end = return_address.offset_from(base).0;
                let binary = &self.locator.code.images.file(image)?.binary;
                text_of(self.architecture, binary, FileOffset(end.checked_sub(1)?)).call_before(end)
            }
            Backing::Anonymous(ref region) => {
                let Locator { program, code, .. } = &*self.locator;
                let is_node =
                    program.is_some_and(|key| is_node(code.images.image(key).path.as_path()));
                let mut text = self.text_in_memory(region);
                // The memory of a Node process that has exited cannot be read. Unless we assume
                // a call, each stack of a short run stops at its first return from a V8 builtin.
                if is_node && text.bytes_at(return_address.0 - 1).is_empty() {
                    return Some(Call::ThroughPointer);
                }
                text.call_before(return_address.0)
            }
        }?;
        Some(match call.flow {
            Flow::Call(Some(target)) => Call::Direct(target.wrapping_sub(call.end) as i64),
            _ => Call::ThroughPointer,
        })
    }
}

impl ProcessCode for Unwinding<'_, '_> {
    #[inline]
    fn locate(&mut self, resumes_at: u64, is_return_address: bool) -> Option<(CodeId, StepId)> {
        let address = Address(resumes_at.checked_sub(is_return_address.into())?);
        let is_sampled = std::mem::take(&mut self.is_first);
        if let Some(known) = self.locator.code.recent.finder(self.locator.space)(address.0) {
            return Some(known);
        }
        let backing = &self.locator.space.find(address)?.backing;
        let (id, step) = match self.locator.entry(backing, address, is_sampled)? {
            (id, &mut Some(step)) => (id, step),
            (id, None) => {
                let step = self.find_step(backing, address, is_return_address);
                *self.locator.entry(backing, address, false)?.1 = Some(step);
                (id, step)
            }
        };
        // A signal trampoline or a fiber's exit is shown at its own address, not one byte earlier.
        if self.step(step).follows_no_call() {
            return Some((self.locator.code_at(Address(resumes_at), false)?, step));
        }
        if let &Backing::File { image, base } = backing {
            let offset = address.offset_from(base);
            self.locator.code.remember(image, offset, id, step);
        }
        Some((id, step))
    }

    #[inline]
    fn prefetch(&self, instruction: u64, words: impl Iterator<Item = u64>) {
        let calls = words.map(|word| word.wrapping_sub(1));
        let Locator { code, space, .. } = &*self.locator;
        code.recent.prefetch(space, instruction, std::iter::once(instruction).chain(calls));
    }

    #[inline]
    fn known_calls(&self) -> impl FnMut(u64) -> Option<(CodeId, StepSummary)> {
        let mut find = self.known_steps();
        let summaries = self.locator.code.steps.summaries();
        move |resumes_at| find(resumes_at).map(|(id, step)| (id, summaries[step]))
    }

    #[inline]
    fn known_steps(&self) -> impl FnMut(u64) -> Option<(CodeId, StepId)> {
        let mut find = self.locator.code.recent.finder(self.locator.space);
        move |resumes_at| find(resumes_at.wrapping_sub(1))
    }

    #[inline]
    fn summary(&self, id: StepId) -> StepSummary {
        self.locator.code.steps.summaries()[id]
    }

    #[inline]
    fn step(&self, id: StepId) -> &Step {
        self.locator.code.steps.get(id)
    }

    fn agrees_with_kernel(&self, id: StepId, number: u16) -> bool {
        self.locator.code.steps.agrees_with_kernel(id, number)
    }

    #[inline]
    fn walk_in_runtime(
        &mut self,
        state: &mut State<'_>,
        resumes_at: u64,
        is_in_call: bool,
        frames: &mut Vec<CodeId>,
    ) -> Option<Result<u64, Cut>> {
        let pc = ProgramCounter { address: resumes_at.checked_sub(is_in_call.into())?, is_in_call };
        let outcome = self
            .locator
            .ask_runtimes(pc, |owner, walking| owner.walk(walking, state, pc, frames))?;
        self.is_first = false;
        Some(outcome)
    }

    fn name_in_runtime(&mut self, return_address: u64, frames: &mut Vec<CodeId>) -> Option<bool> {
        let pc = ProgramCounter { address: return_address.checked_sub(1)?, is_in_call: true };
        self.locator.ask_runtimes(pc, |owner, walking| owner.name_code(walking, pc, frames))
    }

    fn note_outermost(&mut self, stack_pointer: u64) {
        self.locator.outermost = Some(Address(stack_pointer));
    }

    fn is_code(&self, address: u64) -> bool {
        self.locator.space.find(Address(address)).is_some()
    }

    fn is_return_address(&mut self, address: u64) -> bool {
        self.locate(address, true).is_some_and(|(id, step)| {
            self.step(step).follows_no_call()
                || !matches!(self.call_before(id, address), Call::None)
        })
    }

    fn reconsider(&mut self, id: CodeId, is_in_call: bool) -> bool {
        self.locator.code.reconsider(self.architecture, id, is_in_call)
    }

    fn is_go_call(&mut self, id: CodeId) -> bool {
        matches!(self.locator.code.step_of(id), Some(Step::Rule { origin: RuleOrigin::GoCall, .. }))
    }

    fn callee_before(&mut self, return_address: u64) -> Option<CodeId> {
        let (id, _) = self.locate(return_address, true)?;
        match self.call_before(id, return_address) {
            Call::Direct(distance) => {
                self.locator.code_at(Address(return_address.wrapping_add_signed(distance)), false)
            }
            _ => Some(self.locator.code.label("[unknown]")),
        }
    }

    #[inline]
    fn last_address(&self) -> u64 {
        self.locator.space.last_address().0
    }
}
