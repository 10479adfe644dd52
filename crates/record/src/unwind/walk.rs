//! Takes step after step through a sample's stack.

use operf_profile::LocationId;
use operf_symbols::unwind::{FrameAddress, Machine, Rule, Saved, evaluate};

use super::architecture::REGISTER_COUNT;
use super::step::OnTop;
use super::{Architecture, Step, StepId};
use crate::wire::{Registers, Sample, Word};

/// More frames than the largest copy of a stack can hold; only a loop gets here.
const DEPTH_LIMIT: usize = 16_384;

/// The code of the process that was sampled.
pub trait Code {
    /// The location of an instruction, or of the call before a return address, and the way on.
    fn locate(&mut self, address: u64, is_return_address: bool) -> Option<(LocationId, StepId)>;
    fn step(&self, id: StepId) -> &Step;
    fn is_code(&self, address: u64) -> bool;
}

/// How far a walk got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// To the thread's entry.
    Whole,
    /// To the end of the copy of the stack.
    EndOfCopy,
    /// To code whose caller cannot be told.
    NoRule,
}

#[derive(Clone, Copy)]
struct Memory<'a> {
    start: u64,
    bytes: &'a [u8],
    architecture: Architecture,
}

impl Memory<'_> {
    #[inline]
    fn word(&self, address: u64) -> Option<u64> {
        let bytes = self.bytes.get(usize::try_from(address.checked_sub(self.start)?).ok()?..)?;
        match self.architecture {
            Architecture::X86 => Some(u32::from_ne_bytes(*bytes.first_chunk()?).into()),
            _ => Some(u64::from_ne_bytes(*bytes.first_chunk()?)),
        }
    }
}

/// The registers of one frame, as far as they are known.
#[derive(Clone)]
struct State<'a> {
    values: [u64; REGISTER_COUNT],
    known: u64,
    memory: Memory<'a>,
}

impl Machine for State<'_> {
    #[inline]
    fn register(&self, number: u16) -> Option<u64> {
        self.values.get(usize::from(number)).copied().filter(|_| self.known >> number & 1 == 1)
    }

    fn word(&self, address: u64) -> Option<u64> {
        self.memory.word(address)
    }

    fn word_size(&self) -> u8 {
        self.memory.architecture.word_size() as u8
    }
}

impl<'a> State<'a> {
    fn new(architecture: Architecture, registers: &Registers<'_>, stack: &'a [u8]) -> Self {
        let memory = Memory { start: 0, bytes: stack, architecture };
        let mut state = Self { values: [0; REGISTER_COUNT], known: 0, memory };
        let numbers = (0..u64::BITS).filter(|number| registers.mask >> number & 1 == 1);
        for (word, number) in registers.values.iter().zip(numbers) {
            if let Some(number) = architecture.dwarf_number(number) {
                let unused_bits = 64 - 8 * architecture.word_size();
                state.set(
                    number as u16,
                    Some(u64::from_ne_bytes(*word) << unused_bits >> unused_bits),
                );
            }
        }
        state.memory.start = state.register(architecture.stack_pointer()).unwrap_or(u64::MAX);
        state
    }

    #[inline]
    fn set(&mut self, number: u16, value: Option<u64>) {
        if let Some(slot) = self.values.get_mut(usize::from(number)) {
            *slot = value.unwrap_or(0);
            self.known = self.known & !(1 << number) | u64::from(value.is_some()) << number;
        }
    }

    /// Becomes the caller's frame and returns where that resumes, or stays as it is and says why.
    fn step(&mut self, step: &Step, code: &impl Code) -> Result<u64, Reach> {
        let architecture = self.memory.architecture;
        let stack_pointer = architecture.stack_pointer();
        match *step {
            Step::Rule { ref rule, .. } => self.follow_rule(rule),
            Step::FramePointer => self.follow_frame_pointer(),
            Step::Undecided { if_code_on_top, else_frame_pointer } => {
                let top = self.register(stack_pointer).ok_or(Reach::NoRule)?;
                let word = self.memory.word(top).ok_or(Reach::EndOfCopy)?;
                // A frame pointer that points at the top has been set up, whatever it saved there.
                let is_saved_frame = self.register(architecture.frame_pointer()) == Some(top);
                match (code.is_code(word) && !is_saved_frame, if_code_on_top) {
                    (true, OnTop::ReturnAddress) => {
                        self.set(stack_pointer, top.checked_add(architecture.word_size()));
                        Ok(word)
                    }
                    (false, _) if else_frame_pointer => self.follow_frame_pointer(),
                    _ => Err(Reach::NoRule),
                }
            }
            Step::LinkRegister => {
                self.set(stack_pointer, None);
                architecture
                    .link_register()
                    .and_then(|link| self.register(link))
                    .ok_or(Reach::NoRule)
            }
            Step::Outermost => Err(Reach::Whole),
            Step::Unknown => Err(Reach::NoRule),
        }
    }

    #[inline]
    fn frame_address(&self, rule: &Rule) -> Option<u64> {
        let architecture = self.memory.architecture;
        match rule.frame_address {
            FrameAddress::Register(number, offset) => match self.register(number) {
                Some(base) => base.checked_add_signed(offset),
                None if architecture == Architecture::Arm64 => self.frame_address_by_record(rule),
                None => None,
            },
            FrameAddress::Expression(ref expression) => evaluate(expression, None, self),
        }
    }

    /// An arm64 frame pointer does not give the caller's stack pointer. But the caller's own frame
    /// pointer points at the record in which it saved the one before, and its rule places that.
    fn frame_address_by_record(&self, rule: &Rule) -> Option<u64> {
        /// The kernel puts a record of its own right above a `struct rt_sigframe` of this size.
        const SIGNAL_FRAME_SIZE: u64 = 4688;
        let frame_pointer = Architecture::Arm64.frame_pointer();
        let (record, &Saved::At(slot)) =
            (self.register(frame_pointer)?, rule.saved(frame_pointer)?)
        else {
            return None;
        };
        if !rule.is_signal_frame {
            return record.checked_sub_signed(slot);
        }
        // Large vector registers make the frame larger, and then the two copies do not agree.
        let frame = record.checked_sub(SIGNAL_FRAME_SIZE)?;
        let pair = |at: u64| self.memory.word(at).zip(self.memory.word(at.wrapping_add(8)));
        (pair(frame.checked_add_signed(slot)?)? == pair(record)?).then_some(frame)
    }

    #[inline]
    fn value(&self, saved: &Saved, frame_address: u64) -> Option<u64> {
        match *saved {
            Saved::At(offset) => self.memory.word(frame_address.checked_add_signed(offset)?),
            Saved::Is(offset) => frame_address.checked_add_signed(offset),
            Saved::InRegister(number) => self.register(number),
            Saved::AtExpression(ref expression) => {
                self.memory.word(evaluate(expression, Some(frame_address), self)?)
            }
            Saved::IsExpression(ref expression) => evaluate(expression, Some(frame_address), self),
            Saved::Undefined => None,
        }
    }

    #[inline]
    fn follow_rule(&mut self, rule: &Rule) -> Result<u64, Reach> {
        let architecture = self.memory.architecture;
        let frame_address = self.frame_address(rule).ok_or(Reach::NoRule)?;
        let stack_pointer =
            self.register(architecture.stack_pointer()).unwrap_or(self.memory.start);
        if frame_address < stack_pointer && !rule.is_signal_frame {
            return Err(Reach::NoRule);
        }
        let return_address =
            self.value(&rule.return_address, frame_address).ok_or(Reach::EndOfCopy)?;
        // Rules refer to this frame's registers, so those that read any must see them unchanged.
        let reads_registers = |(_, saved): &(u16, Saved)| !matches!(saved, Saved::At(_));
        let original = rule.registers.iter().any(reads_registers).then(|| self.clone());
        if let Some(link) = architecture.link_register() {
            self.set(link, None);
        }
        self.set(architecture.stack_pointer(), Some(frame_address));
        for (number, saved) in &rule.registers {
            // Compilers leave a register's rule standing after the epilogue has popped it.
            if !matches!(*saved, Saved::At(offset) if frame_address.wrapping_add_signed(offset) < stack_pointer)
            {
                self.set(*number, original.as_ref().unwrap_or(self).value(saved, frame_address));
            }
        }
        Ok(return_address)
    }

    fn follow_frame_pointer(&mut self) -> Result<u64, Reach> {
        let architecture = self.memory.architecture;
        let word = architecture.word_size();
        let frame = self.register(architecture.frame_pointer()).ok_or(Reach::NoRule)?;
        let floor = self.register(architecture.stack_pointer()).unwrap_or(self.memory.start);
        if frame < floor || frame % word != 0 {
            return Err(Reach::NoRule);
        }
        let (callers_frame, return_address) = self
            .memory
            .word(frame)
            .zip(self.memory.word(frame.wrapping_add(word)))
            .ok_or(Reach::EndOfCopy)?;
        // Nothing says where the function saved the other registers.
        self.known = 0;
        self.set(architecture.frame_pointer(), Some(callers_frame));
        if architecture != Architecture::Arm64 {
            self.set(architecture.stack_pointer(), frame.checked_add(2 * word));
        }
        Ok(return_address)
    }

    /// The part of the kernel's chain that starts with this frame's caller, if the chain went through
    /// this frame. To find out, we retrace the kernel's walk in the copy.
    fn rest_of_chain<'c>(&self, first_frame: u64, chain: &'c [Word]) -> Option<&'c [Word]> {
        let ours = self.register(self.memory.architecture.frame_pointer())?;
        let mut frames = std::iter::successors(Some(first_frame), |&frame| self.memory.word(frame))
            .take(chain.len());
        chain.get(frames.position(|frame| frame == ours)? + 1..)
    }
}

/// Appends the user-mode frames of a sample to `frames`, innermost first.
pub fn walk(
    architecture: Architecture,
    registers: &Registers<'_>,
    sample: &Sample<'_>,
    code: &mut impl Code,
    frames: &mut Vec<LocationId>,
) -> Reach {
    let mut state = State::new(architecture, registers, sample.stack);
    let first_frame = state.register(architecture.frame_pointer()).unwrap_or(0);
    let Some(mut address) = state.register(architecture.program_counter()) else {
        return Reach::NoRule;
    };
    let mut is_return_address = false;
    for _ in 0..DEPTH_LIMIT {
        let Some((location, step)) = code.locate(address, is_return_address) else {
            return Reach::NoRule;
        };
        frames.push(location);
        let step = code.step(step);
        match state.step(step, code) {
            // Some thread libraries mark the end with a null return address.
            Ok(0)
                if is_return_address
                    && matches!(step, Step::Rule { .. })
                    && !step.is_signal_frame() =>
            {
                return Reach::Whole;
            }
            Ok(caller) => address = architecture.plain_address(caller),
            Err(Reach::EndOfCopy) => {
                // An undecided step that got this far has chosen the frame pointer.
                let was_chosen = matches!(step, Step::Undecided { else_frame_pointer: true, .. })
                    && !sample.stack.is_empty();
                return match state.rest_of_chain(first_frame, sample.user_chain) {
                    Some(chain) if was_chosen || step.keeps_frame_pointer(architecture) => {
                        follow_chain(architecture, chain, code, frames)
                    }
                    _ => reach_at(step),
                };
            }
            Err(reach) => return reach,
        }
        is_return_address = !step.is_signal_frame();
        state.set(architecture.program_counter(), Some(address));
    }
    Reach::NoRule
}

/// How far a walk has got that can read no more of the stack.
fn reach_at(step: &Step) -> Reach {
    match step {
        Step::Outermost | Step::Rule { starts_threads: true, .. } => Reach::Whole,
        Step::Unknown => Reach::NoRule,
        _ => Reach::EndOfCopy,
    }
}

fn follow_chain(
    architecture: Architecture,
    chain: &[Word],
    code: &mut impl Code,
    frames: &mut Vec<LocationId>,
) -> Reach {
    for word in chain {
        let address = architecture.plain_address(u64::from_ne_bytes(*word));
        let Some((location, step)) = code.locate(address, true) else { return Reach::NoRule };
        frames.push(location);
        if !code.step(step).keeps_frame_pointer(architecture) {
            return reach_at(code.step(step));
        }
    }
    Reach::EndOfCopy
}
