//! Machine code, read a page at a time from a file or from a process.

use std::ops::Range;

use iced_x86::InstructionInfoFactory;
use operf_symbols::SMALLEST_PAGE;

use super::instruction::{Flow, Instruction};
use super::{arm64, x86};
use crate::Architecture;

const LONGEST_INSTRUCTION: u64 = 15;

/// Gives exactly the bytes at some addresses, or nothing.
type Read<'a> = Box<dyn FnMut(Range<u64>) -> Option<Vec<u8>> + 'a>;

/// A range of machine code, which decodes instructions on demand.
pub struct Text<'a> {
    pub architecture: Architecture,
    /// Where there is code. For a file, its offsets serve as addresses.
    pub addresses: Range<u64>,
    /// Whether a direct call can lead out of `addresses`.
    calls_far: bool,
    read: Read<'a>,
    /// Each page that was read, by its first address, with the head of the next one.
    pages: Vec<(u64, Vec<u8>)>,
    info: InstructionInfoFactory,
}

impl<'a> Text<'a> {
    pub fn new(
        architecture: Architecture,
        addresses: Range<u64>,
        read: impl FnMut(Range<u64>) -> Option<Vec<u8>> + 'a,
    ) -> Self {
        let info = InstructionInfoFactory::new();
        let read = Box::new(read);
        Self { architecture, addresses, calls_far: false, read, pages: Vec::new(), info }
    }

    /// Allows direct calls to lead out of the range, as those of JIT code do.
    pub fn with_far_calls(self) -> Self {
        Self { calls_far: true, ..self }
    }

    /// The index in `pages` of the page that holds `address`, and the distance into that page.
    fn page_of(&mut self, address: u64) -> Option<(usize, usize)> {
        if !self.addresses.contains(&address) {
            return None;
        }
        let page = address / SMALLEST_PAGE * SMALLEST_PAGE;
        let start = page.max(self.addresses.start);
        let index =
            self.pages.iter().rposition(|(first, _)| *first == start).unwrap_or_else(|| {
                let mut read = |length: u64| {
                    (self.read)(start..page.saturating_add(length).min(self.addresses.end))
                };
                // A runtime may have made the next page unreadable.
                let bytes =
                    read(SMALLEST_PAGE + LONGEST_INSTRUCTION).or_else(|| read(SMALLEST_PAGE));
                self.pages.push((start, bytes.unwrap_or_default()));
                self.pages.len() - 1
            });
        Some((index, (address - start) as usize))
    }

    /// The bytes from `address` on: enough for an instruction, where there is that much code.
    pub fn bytes_at(&mut self, address: u64) -> &[u8] {
        let found = self.page_of(address);
        found.and_then(|(index, distance)| self.pages[index].1.get(distance..)).unwrap_or_default()
    }

    /// The last of `addresses` at which the bytes `may_match`, and at which `check` then finds
    /// something.
    ///
    /// `may_match` is a cheap filter. Decoding at every address would double the recorder's time on
    /// a JVM.
    pub fn find_last<T>(
        &mut self,
        addresses: Range<u64>,
        may_match: impl Fn(&[u8]) -> bool,
        mut check: impl FnMut(&mut Self, u64) -> Option<T>,
    ) -> Option<T> {
        let first = addresses.start.max(self.addresses.start);
        let mut end = addresses.end.min(self.addresses.end);
        while end > first {
            let start = ((end - 1) / SMALLEST_PAGE * SMALLEST_PAGE).max(first);
            let bytes = self.bytes_at(start);
            let searched = bytes.len().min((end - start) as usize);
            match (0..searched).rfind(|&distance| may_match(&bytes[distance..])) {
                Some(distance) => end = start + distance as u64,
                None => {
                    end = start;
                    continue;
                }
            }
            if let Some(found) = check(self, end) {
                return Some(found);
            }
        }
        None
    }

    pub fn instruction_at(&mut self, address: u64) -> Option<Instruction> {
        let (index, distance) = self.page_of(address)?;
        let bytes = self.pages[index].1.get(distance..)?;
        match self.architecture {
            Architecture::Arm64 => arm64::decode(bytes, address),
            Architecture::X86_64 => x86::decode(self.architecture, bytes, address, &mut self.info),
            Architecture::X86 => x86::decode(self.architecture, bytes, address, &mut self.info)
                .map(|instruction| self.with_effect_of_thunk(instruction)),
        }
    }

    /// Gives a call to a thunk, such as `__x86.get_pc_thunk.bx`, the one effect that it has.
    ///
    /// Compilers rely on that: `main` keeps its caller's stack pointer in `%ecx` across such a
    /// call.
    fn with_effect_of_thunk(&mut self, instruction: Instruction) -> Instruction {
        let Instruction { address, end, flow, .. } = instruction;
        let Flow::Call(Some(target)) = flow else { return instruction };
        x86::effect_of_thunk(self.bytes_at(target))
            .map_or(instruction, |effect| Instruction::new(address, end - address, flow, &[effect]))
    }

    /// The instructions from `start` on, as they lie in memory.
    pub fn in_order(&mut self, start: u64) -> impl Iterator<Item = Instruction> {
        let first = self.instruction_at(start);
        std::iter::successors(first, |last| self.instruction_at(last.end))
    }

    /// The instructions that lie in `addresses`, which may start within one and may hold data.
    ///
    /// Decoding x86 from a wrong byte falls into step again after a few instructions.
    pub fn sweep(&mut self, addresses: Range<u64>) -> Vec<Instruction> {
        let mut instructions = Vec::new();
        let mut address = addresses.start.max(self.addresses.start);
        while address < addresses.end {
            let instruction = self.instruction_at(address);
            address = instruction.map_or(address + 1, |instruction| instruction.end);
            instructions.extend(instruction);
        }
        instructions
    }

    /// The call that would return to `address`, if the bytes before that can be one.
    pub fn call_before(&mut self, address: u64) -> Option<Instruction> {
        let lengths: &[u64] = match self.architecture {
            Architecture::Arm64 => &[4],
            // The lengths of a direct call, then of indirect ones. Prefixes can be ignored, since a
            // call without them is still a call.
            _ => &[5, 2, 3, 4, 6, 7],
        };
        lengths.iter().find_map(|&length| {
            let call = self.instruction_at(address.checked_sub(length)?)?;
            let is_call = match call.flow {
                // Bytes that only look like a direct call mostly have a target far outside the
                // code.
                Flow::Call(Some(target)) => self.calls_far || self.addresses.contains(&target),
                flow => flow == Flow::Call(None),
            };
            (call.end == address && is_call).then_some(call)
        })
    }
}
