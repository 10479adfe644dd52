//! How to get from an instruction to its function's caller.

use indexmap::IndexSet;
use operf_profile::{Id, Table, define_id};
use operf_symbols::unwind::{FrameAddress, Rule, Saved};
use rustc_hash::FxBuildHasher;

use super::Architecture;
use super::compact::CompactStep;
use crate::{KernelStep, MOST_KERNEL_STEPS};

define_id!(pub StepId);

impl StepId {
    /// Its number in the kernel's walk, if there is room for it there.
    #[inline]
    pub fn kernel_number(self) -> Option<u16> {
        Some(self.index() + 1).filter(|&number| number < MOST_KERNEL_STEPS).map(|it| it as u16)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Follow a rule.
    Rule { rule: Rule, origin: Origin },
    /// The frame pointer leads to the caller's frame pointer and the return address.
    FramePointer,
    /// The same, in JIT code that could not be read, unless a return address may be on top of the stack.
    FramePointerUnlessLeaf,
    /// The caller is on another stack, which only the kernel's chain of frame pointers reaches.
    ///
    /// If the function has no frame of its own, that chain goes on with its caller's caller.
    OtherStack { skips_caller: bool },
    /// The code that a fiber's first function returns to. No call precedes it, and it has no caller.
    FiberExit,
    /// There is no caller.
    Outermost,
    /// The caller cannot be told.
    Unknown,
}

/// Where a rule comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Table,
    /// A table, for one of the C library's functions that call `main` or a thread's.
    ThreadStart,
    /// Go's table, at a call from a function with a frame, which has then set its frame pointer.
    GoCall,
    /// The instructions. Such a rule holds only if it leads to just after a call.
    ///
    /// If it leads to no code at all, the frame pointer may be trusted instead.
    Decoded {
        else_frame_pointer: bool,
    },
}

impl Step {
    pub fn from_rule(rule: Rule) -> Self {
        if rule.return_address == Saved::Undefined {
            Self::Outermost
        } else {
            Self::Rule { rule, origin: Origin::Table }
        }
    }

    /// The rule of a function that has put `size` bytes on the stack and left the frame pointer alone.
    ///
    /// On arm64 it has put the return address at the bottom of those, as Go does.
    pub fn plain_frame(architecture: Architecture, size: u32) -> Rule {
        let (size, word) = (i64::from(size), architecture.word_size() as i64);
        let (frame_size, return_address) = match architecture.link_register() {
            None => (size + word, Saved::At(-word)),
            Some(link) if size == 0 => (0, Saved::InRegister(link)),
            Some(_) => (size, Saved::At(-size)),
        };
        let frame_address = FrameAddress::Register(architecture.stack_pointer(), frame_size);
        Rule { frame_address, return_address, registers: Box::default(), is_signal_frame: false }
    }

    /// The step of a Go function whose frame has `size` bytes.
    pub fn in_go_frame(architecture: Architecture, size: u32, is_in_call: bool) -> Self {
        let mut rule = Self::plain_frame(architecture, size);
        let mut origin = Origin::Table;
        // In 64-bit code, every frame has the caller's frame pointer just below the return address.
        if let Saved::At(slot) = rule.return_address
            && size > 0
            && architecture != Architecture::X86
        {
            rule.registers = [(architecture.frame_pointer(), Saved::At(slot - 8))].into();
            if is_in_call {
                origin = Origin::GoCall;
            }
        }
        Self::Rule { rule, origin }
    }

    /// If `code` is the stub that signal handlers return to: the step through the saved context.
    pub fn signal_return(architecture: Architecture, code: &[u8]) -> Option<Self> {
        // The registers in the kernel's `struct sigcontext`, ending in the program counter.
        const X86_64: &[u16] = &[8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16];
        const X86: &[u16] = &[7, 6, 5, 4, 3, 2, 1, 0, u16::MAX, u16::MAX, 8];
        let arm64: [u16; 33] = std::array::from_fn(|number| number as u16);
        // Each stub only makes the system call `rt_sigreturn`, or on x86 the older `sigreturn`.
        let (start, order) = match (architecture, code) {
            (Architecture::X86_64, [0x48, 0xc7, 0xc0, 15, 0, 0, 0, 0x0f, 0x05, ..]) => (40, X86_64),
            (Architecture::X86, [0x58, 0xb8, 119, 0, 0, 0, 0xcd, 0x80, ..]) => (20, X86),
            (Architecture::X86, [0xb8, 173, 0, 0, 0, 0xcd, 0x80, ..]) => (176, X86),
            (Architecture::Arm64, [0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4, ..]) => {
                (312, &arm64[..])
            }
            _ => return None,
        };
        let slot =
            |index: usize| Saved::At(start + (architecture.word_size() as usize * index) as i64);
        Some(Self::from_rule(Rule {
            frame_address: FrameAddress::Register(architecture.stack_pointer(), 0),
            return_address: slot(order.len() - 1),
            registers: order
                .iter()
                .enumerate()
                .map(|(index, &register)| (register, slot(index)))
                .collect(),
            is_signal_frame: true,
        }))
    }

    pub fn is_signal_frame(&self) -> bool {
        matches!(self, Self::Rule { rule, .. } if rule.is_signal_frame)
    }

    /// Whether no call precedes this code as a return address, so that it is shown at that very address.
    pub fn follows_no_call(&self) -> bool {
        self.is_signal_frame() || *self == Self::FiberExit
    }

    /// Whether the frame pointer is sure to lead to this function's caller.
    fn keeps_frame_pointer(&self, architecture: Architecture) -> bool {
        let rule = match self {
            Self::Rule { origin: Origin::GoCall, .. }
            | Self::FramePointer
            | Self::OtherStack { skips_caller: false } => return true,
            Self::Rule { rule, .. } => rule,
            _ => return false,
        };
        let (frame_pointer, word) = (architecture.frame_pointer(), architecture.word_size() as i64);
        match (rule.saved(frame_pointer), &rule.return_address) {
            _ if rule.is_signal_frame => false,
            // arm64's rules go by the stack pointer even so, but nothing else stores this pair.
            (Some(&Saved::At(slot)), &Saved::At(above))
                if above.checked_sub(slot) == Some(word) =>
            {
                architecture == Architecture::Arm64
                    || rule.frame_address == FrameAddress::Register(frame_pointer, 2 * word)
            }
            // A function that realigns its stack copies the return address beside the frame pointer.
            (Some(Saved::AtExpression(expression)), _) => {
                **expression == [0x70 + frame_pointer as u8, 0]
            }
            _ => false,
        }
    }
}

/// What a walk most often needs to know of a step.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub compact: Option<CompactStep>,
    pub keeps_frame_pointer: bool,
}

/// The distinct steps. A large program has a few hundred, so they stay in the processor's cache.
#[derive(Debug, Default)]
pub struct Steps {
    steps: IndexSet<(Architecture, Step), FxBuildHasher>,
    summaries: Table<StepId, Summary>,
}

impl Steps {
    pub fn intern(&mut self, architecture: Architecture, step: Step) -> StepId {
        let (index, is_new) = self.steps.insert_full((architecture, step));
        if is_new {
            let (_, step) = &self.steps[index];
            self.summaries.push(Summary {
                compact: CompactStep::of(architecture, step),
                keeps_frame_pointer: step.keeps_frame_pointer(architecture),
            });
        }
        StepId::from_index(index)
    }

    #[inline]
    pub fn get(&self, id: StepId) -> &Step {
        &self.steps[id.index()].1
    }

    /// The steps from an index on that a kernel of this architecture can take, with their numbers.
    pub fn for_kernel(
        &self,
        kernel: Architecture,
        from: usize,
    ) -> impl Iterator<Item = (u16, KernelStep)> {
        (from..self.steps.len()).filter_map(move |index| {
            let (_, step) = self.steps.get_index(index).filter(|(own, _)| *own == kernel)?;
            StepId::from_index(index).kernel_number().zip(CompactStep::for_kernel(kernel, step))
        })
    }

    /// Whether the kernel's step of this number does what the step `id` does.
    pub fn agrees_with_kernel(&self, id: StepId, number: u16) -> bool {
        let taken = self.summaries.rows().get(usize::from(number).wrapping_sub(1));
        let compact = self.summaries[id].compact;
        id.kernel_number() == Some(number)
            || compact.is_some() && taken.is_some_and(|it| it.compact == compact)
    }

    pub fn summaries(&self) -> &Table<StepId, Summary> {
        &self.summaries
    }
}
