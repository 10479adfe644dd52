//! The registers of a frame, and how a rule or a frame pointer turns them into the caller's.

use operf_symbols::unwind::{Cfa, Machine, Rule, Saved, evaluate};

use super::architecture::REGISTER_COUNT;
use super::compact::Pointers;
use super::{Architecture, Reach, Step};
use operf_wire::{Registers, Word};

/// A sample's copy of the stack.
#[derive(Clone, Copy)]
pub struct Memory<'a> {
    /// The address of the first byte, which is the sampled stack pointer.
    start: u64,
    bytes: &'a [u8],
    pub(super) architecture: Architecture,
}

impl Memory<'_> {
    /// The word at an address, if the copy holds it.
    #[inline]
    pub fn word(&self, address: u64) -> Option<u64> {
        let bytes = self.bytes.get(usize::try_from(address.checked_sub(self.start)?).ok()?..)?;
        match self.architecture {
            Architecture::X86 => Some(u32::from_ne_bytes(*bytes.first_chunk()?).into()),
            _ => Some(u64::from_ne_bytes(*bytes.first_chunk()?)),
        }
    }
}

/// The registers of one frame, as far as they are known.
#[derive(Clone)]
pub struct State<'a> {
    /// The sampled registers, which are decoded only when they are asked for. Decoding all
    /// makes a stack take 12% longer (`server`).
    sampled: Registers<'a>,
    /// A bit for each register that steps have changed, and that `sampled` no longer tells.
    changed: u64,
    /// A bit for each changed register whose value is in `values`. The others are lost.
    known: u64,
    values: [u64; REGISTER_COUNT],
    pub memory: Memory<'a>,
}

impl Machine for State<'_> {
    #[inline]
    fn register(&self, number: u16) -> Option<u64> {
        let value = *self.values.get(usize::from(number))?;
        if self.changed >> number & 1 == 1 {
            return (self.known >> number & 1 == 1).then_some(value);
        }
        let architecture = self.memory.architecture;
        let unused_bits = 64 - 8 * architecture.word_size();
        Some(self.sampled.get(architecture.kernel_number(number)?)? << unused_bits >> unused_bits)
    }

    fn word(&self, address: u64) -> Option<u64> {
        self.memory.word(address)
    }

    fn word_size(&self) -> u8 {
        self.memory.architecture.word_size() as u8
    }
}

impl<'a> State<'a> {
    #[inline]
    pub fn new(architecture: Architecture, registers: &Registers<'a>, stack: &'a [u8]) -> Self {
        let memory = Memory { start: 0, bytes: stack, architecture };
        let values = [0; REGISTER_COUNT];
        let mut state = Self { sampled: *registers, changed: 0, known: 0, values, memory };
        let stack_pointer = state.register(architecture.stack_pointer());
        state.set(architecture.stack_pointer(), stack_pointer);
        state.memory.start = stack_pointer.unwrap_or(u64::MAX);
        state
    }

    /// Sets a register, or with `None` marks it as lost.
    #[inline]
    pub fn set(&mut self, number: u16, value: Option<u64>) {
        if let Some(slot) = self.values.get_mut(usize::from(number)) {
            *slot = value.unwrap_or(0);
            self.changed |= 1 << number;
            self.known = self.known & !(1 << number) | u64::from(value.is_some()) << number;
        }
    }

    #[inline]
    pub fn pointers(&self) -> Option<Pointers> {
        let architecture = self.memory.architecture;
        let stack = self.register(architecture.stack_pointer())?;
        Some(Pointers { stack, frame: self.register(architecture.frame_pointer())? })
    }

    /// Marks all registers as lost.
    #[inline]
    fn forget_all(&mut self) {
        self.changed = u64::MAX;
        self.known = 0;
    }

    /// Becomes a frame of which only the pointers are known.
    #[inline]
    pub fn set_pointers(&mut self, Pointers { stack, frame }: Pointers) {
        self.forget_all();
        self.set(self.memory.architecture.stack_pointer(), Some(stack));
        self.set(self.memory.architecture.frame_pointer(), Some(frame));
    }

    /// Forgets all registers but the stack and frame pointers.
    pub fn keep_only_pointers(&mut self) {
        let architecture = self.memory.architecture;
        let stack = self.register(architecture.stack_pointer());
        let frame = self.register(architecture.frame_pointer());
        self.forget_all();
        self.set(architecture.stack_pointer(), stack);
        self.set(architecture.frame_pointer(), frame);
    }

    /// The CFA of this frame, by `rule`.
    #[inline]
    pub(super) fn cfa(&self, rule: &Rule) -> Option<u64> {
        let architecture = self.memory.architecture;
        match rule.cfa {
            Cfa::Register(number, offset) => match self.register(number) {
                Some(base) => base.checked_add_signed(offset),
                None if architecture == Architecture::Arm64 => self.cfa_by_frame_record(rule),
                None => None,
            },
            Cfa::Expression(ref expression) => evaluate(expression, None, self),
        }
    }

    /// The CFA on arm64 when the stack pointer is lost, as it is after following a frame pointer.
    /// The frame pointer still points at this frame's record, and the rule says how far from the
    /// CFA that record is.
    fn cfa_by_frame_record(&self, rule: &Rule) -> Option<u64> {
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

    /// The value that a register has in the caller.
    #[inline]
    fn value(&self, saved: &Saved, cfa: u64) -> Option<u64> {
        match *saved {
            Saved::At(offset) => self.memory.word(cfa.checked_add_signed(offset)?),
            Saved::Is(offset) => cfa.checked_add_signed(offset),
            Saved::InRegister(number) => self.register(number),
            Saved::AtExpression(ref expression) => {
                self.memory.word(evaluate(expression, Some(cfa), self)?)
            }
            Saved::IsExpression(ref expression) => evaluate(expression, Some(cfa), self),
            Saved::Undefined => None,
        }
    }

    /// Becomes the caller's frame by a rule, and returns the address at which that resumes.
    #[inline]
    pub fn follow_rule(&mut self, rule: &Rule) -> Result<u64, Reach> {
        let architecture = self.memory.architecture;
        let cfa = self.cfa(rule).ok_or(Reach::NoRule)?;
        let stack_pointer =
            self.register(architecture.stack_pointer()).unwrap_or(self.memory.start);
        // Callers lie higher on the stack. Only a signal handler may be on another one.
        if cfa < stack_pointer && !rule.is_signal_frame {
            return Err(Reach::NoRule);
        }
        let return_address = self.value(&rule.return_address, cfa).ok_or(Reach::EndOfCopy)?;
        // Rules refer to this frame's registers, so those that read any must see them unchanged.
        let reads_registers = |(_, saved): &(u16, Saved)| !matches!(saved, Saved::At(_));
        let original = rule.registers.iter().any(reads_registers).then(|| self.clone());
        if let Some(link) = architecture.link_register() {
            self.set(link, None);
        }
        self.set(architecture.stack_pointer(), Some(cfa));
        let lowest_slot = stack_pointer.saturating_sub(architecture.room_below_stack().into());
        for (number, saved) in &rule.registers {
            // Compilers leave a register's rule standing after the epilogue has popped it.
            let is_popped = matches!(*saved, Saved::At(offset) if cfa.wrapping_add_signed(offset) < lowest_slot);
            if !is_popped {
                self.set(*number, original.as_ref().unwrap_or(self).value(saved, cfa));
            }
        }
        Ok(return_address)
    }

    /// Becomes the caller's frame by the *frame record* that the frame pointer points at: the
    /// caller's frame pointer, and above it the return address.
    pub(super) fn follow_frame_pointer(&mut self) -> Result<u64, Reach> {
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
        self.forget_all();
        self.set(architecture.frame_pointer(), Some(callers_frame));
        // On arm64 the record can lie anywhere in the frame, and so does not give the CFA.
        if architecture != Architecture::Arm64 {
            self.set(architecture.stack_pointer(), frame.checked_add(2 * word));
        }
        Ok(return_address)
    }

    /// The part of this frame that is missing from the copy, although the `room` for the copy would
    /// have held it. The kernel then stopped at a page that was never touched.
    pub fn hole(&self, step: &Step, room: u64) -> Option<Reach> {
        let Step::Rule { rule, .. } = step else { return None };
        let Memory { start, bytes, .. } = self.memory;
        let copied = bytes.len() as u64;
        let wanted = self.cfa(rule)?.checked_sub(start)?;
        (copied < wanted && wanted <= room)
            .then(|| Reach::Hole { start: start + copied, length: wanted - copied })
    }

    /// The part of the kernel's call chain that starts with this frame's caller, if the chain went
    /// through this frame. To find out, we retrace the kernel's walk in the copy, from the sampled
    /// frame pointer `first_frame`.
    #[inline]
    pub fn rest_of_chain<'c>(&self, first_frame: u64, chain: &'c [Word]) -> Option<&'c [Word]> {
        let ours = self.register(self.memory.architecture.frame_pointer())?;
        let (first_frame, chain) = match first_frame.wrapping_add(8) == self.memory.start {
            true if first_frame != ours => (self.second_record(chain)?, &chain[1..]),
            _ => (first_frame, chain),
        };
        let mut frames = std::iter::successors(Some(first_frame), |&frame| self.memory.word(frame))
            .take(chain.len());
        chain.get(frames.position(|frame| frame == ours)? + 1..)
    }

    /// The second frame record of a Go stack on arm64, whose first lies just below the copy. It is
    /// taken to be the first in the copy that holds the chain's next return address.
    #[cold]
    fn second_record(&self, chain: &[Word]) -> Option<u64> {
        let return_address = chain.get(2)?;
        let (words, _) = self.memory.bytes.get(8..)?.as_chunks();
        let index = words.iter().position(|word| word == return_address)?;
        self.memory.start.checked_add(8 * index as u64)
    }
}
