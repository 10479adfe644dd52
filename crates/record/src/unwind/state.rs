//! The registers of a frame, and how each kind of step turns them into the caller's.

use operf_symbols::unwind::{FrameAddress, Machine, Rule, Saved, evaluate};

use super::architecture::REGISTER_COUNT;
use super::compact::Pointers;
use super::{Architecture, Code, Origin, Reach, Step, StepId};
use operf_wire::{Registers, Word};

#[derive(Clone, Copy)]
pub struct Memory<'a> {
    start: u64,
    bytes: &'a [u8],
    architecture: Architecture,
}

impl Memory<'_> {
    #[inline(always)]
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
    /// The sample's own, which are decoded only when they are asked for.
    sampled: Registers<'a>,
    /// A bit for each register that steps have changed, and for those among them that have a value.
    changed: u64,
    known: u64,
    values: [u64; REGISTER_COUNT],
    pub memory: Memory<'a>,
}

impl Machine for State<'_> {
    #[inline(always)]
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
    #[inline(always)]
    pub fn new(architecture: Architecture, registers: &Registers<'a>, stack: &'a [u8]) -> Self {
        let memory = Memory { start: 0, bytes: stack, architecture };
        let values = [0; REGISTER_COUNT];
        let mut state = Self { sampled: *registers, changed: 0, known: 0, values, memory };
        let stack_pointer = state.register(architecture.stack_pointer());
        state.set(architecture.stack_pointer(), stack_pointer);
        state.memory.start = stack_pointer.unwrap_or(u64::MAX);
        state
    }

    #[inline(always)]
    pub fn set(&mut self, number: u16, value: Option<u64>) {
        if let Some(slot) = self.values.get_mut(usize::from(number)) {
            *slot = value.unwrap_or(0);
            self.changed |= 1 << number;
            self.known = self.known & !(1 << number) | u64::from(value.is_some()) << number;
        }
    }

    #[inline(always)]
    pub fn pointers(&self) -> Option<Pointers> {
        let architecture = self.memory.architecture;
        let stack = self.register(architecture.stack_pointer())?;
        Some(Pointers { stack, frame: self.register(architecture.frame_pointer())? })
    }

    /// Becomes a frame of which only the pointers are known.
    #[inline(always)]
    pub fn hop_to(&mut self, Pointers { stack, frame }: Pointers) {
        (self.changed, self.known) = (u64::MAX, 0);
        self.set(self.memory.architecture.stack_pointer(), Some(stack));
        self.set(self.memory.architecture.frame_pointer(), Some(frame));
    }

    /// Forgets all registers but the stack and frame pointers.
    pub fn keep_only_pointers(&mut self) {
        let architecture = self.memory.architecture;
        let kept = [architecture.stack_pointer(), architecture.frame_pointer()];
        let values = kept.map(|number| (number, self.register(number)));
        (self.changed, self.known) = (u64::MAX, 0);
        values.into_iter().for_each(|(number, value)| self.set(number, value));
    }

    /// Becomes the caller's frame and returns where that resumes, or stays as it is and says why.
    #[inline(always)]
    pub fn step(&mut self, id: StepId, code: &mut impl Code) -> Result<u64, Reach> {
        match *code.step(id) {
            Step::Rule { origin: Origin::Decoded { else_frame_pointer }, .. } => {
                self.follow_decoded_rule(id, else_frame_pointer, code)
            }
            Step::Rule { ref rule, .. } => self.follow_rule(rule),
            Step::FramePointer => self.follow_frame_pointer(),
            Step::FramePointerUnlessLeaf => {
                let architecture = self.memory.architecture;
                let top = self.register(architecture.stack_pointer()).ok_or(Reach::NoRule)?;
                let word = self.memory.word(top).ok_or(Reach::NoRule)?;
                // A frame pointer that points at the top has been set up, whatever it saved there.
                let is_saved_frame = self.register(architecture.frame_pointer()) == Some(top);
                match code.is_code(word) && !is_saved_frame {
                    true => Err(Reach::NoRule),
                    false => self.follow_frame_pointer(),
                }
            }
            Step::OtherStack { .. } => Err(Reach::OtherStack),
            Step::Outermost | Step::FiberExit => Err(Reach::Whole),
            Step::Unknown => Err(Reach::NoRule),
        }
    }

    #[inline(never)]
    fn follow_decoded_rule(
        &mut self,
        id: StepId,
        else_frame_pointer: bool,
        code: &mut impl Code,
    ) -> Result<u64, Reach> {
        let architecture = self.memory.architecture;
        let Step::Rule { rule, .. } = code.step(id) else { return Err(Reach::NoRule) };
        let has_callers_frame_pointer = rule.saved(architecture.frame_pointer()).is_none();
        // A frame pointer at the very place that the rule gives is proof too. It is all that we have
        // above HotSpot's interpreter, which pushes its return addresses and jumps.
        let word = architecture.word_size() as i64;
        let record = self.frame_address(rule).and_then(|it| it.checked_add_signed(-2 * word));
        let is_frame_pointer_right = else_frame_pointer
            && rule.saved(architecture.frame_pointer()) == Some(&Saved::At(-2 * word))
            && record == self.register(architecture.frame_pointer());
        let mut caller = self.clone();
        let address = caller.follow_rule(rule)? & architecture.address_mask(|| code.last_address());
        if is_frame_pointer_right && code.is_code(address) || code.is_return_address(address) {
            *self = caller;
            Ok(address)
        } else if else_frame_pointer && has_callers_frame_pointer && !code.is_code(address) {
            // The code was jumped to, and runs in the frame of whatever set the frame pointer.
            self.follow_frame_pointer()
        } else {
            Err(Reach::NoRule)
        }
    }

    #[inline(always)]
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

    #[inline(always)]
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

    #[inline(always)]
    pub fn follow_rule(&mut self, rule: &Rule) -> Result<u64, Reach> {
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
        let lowest_slot = stack_pointer.saturating_sub(architecture.room_below_stack().into());
        for (number, saved) in &rule.registers {
            // Compilers leave a register's rule standing after the epilogue has popped it.
            if !matches!(*saved, Saved::At(offset) if frame_address.wrapping_add_signed(offset) < lowest_slot)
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
        (self.changed, self.known) = (u64::MAX, 0);
        self.set(architecture.frame_pointer(), Some(callers_frame));
        if architecture != Architecture::Arm64 {
            self.set(architecture.stack_pointer(), frame.checked_add(2 * word));
        }
        Ok(return_address)
    }

    /// The part of this frame that is missing from the copy, if `room` would have held it all.
    pub fn hole(&self, step: &Step, room: u64) -> Option<Reach> {
        let Step::Rule { rule, .. } = step else { return None };
        let Memory { start, bytes, .. } = self.memory;
        let (copied, wanted) = (bytes.len() as u64, self.frame_address(rule)?.checked_sub(start)?);
        (copied < wanted && wanted <= room)
            .then(|| Reach::Hole { start: start + copied, length: wanted - copied })
    }

    /// The part of the kernel's chain that starts with this frame's caller, if the chain went through
    /// this frame. To find out, we retrace the kernel's walk in the copy.
    #[inline(always)]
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

    /// On arm64, Go keeps its innermost link just below the copy. The next frame record is then the
    /// first that holds the chain's next return address.
    #[cold]
    fn second_record(&self, chain: &[Word]) -> Option<u64> {
        let return_address = chain.get(2)?;
        let (words, _) = self.memory.bytes.get(8..)?.as_chunks();
        let index = words.iter().position(|word| word == return_address)?;
        self.memory.start.checked_add(8 * index as u64)
    }
}
