//! Decodes the frames of code in files, and caches them, since samples ask for many in one
//! function.
//!
//! A function with a symbol is followed from its start, which gives all its frames at once. Any
//! other instruction is followed to a return. If that fails too, as in a function that never
//! returns, nearby addresses are tried as the function's start.

use std::ops::Range;

use indexmap::IndexSet;
use operf_symbols::unwind::Rule;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::ProgramCounter;
use super::frame::Frame;
use super::from_start::Paths;
use super::instruction::{Flow, Instruction};
use super::landmarks::{LOOK_BACK, possible_starts};
use super::text::Text;
use super::to_exit::Search;
use crate::code::ImageKey;

/// The most instructions whose frames we remember, which take about 2 MB.
const MOST_KNOWN: usize = 50_000;
/// The most instructions that a search for a return may run. Unrolled ciphers need thousands.
const SEARCH_EFFORT: usize = 20_000;
/// How many addresses are tried as the start of a function that has no symbol.
const MOST_STARTS: usize = 24;

/// What a symbol says of the code around an instruction.
#[derive(Clone, Debug)]
pub enum Bounds {
    Function(Range<u64>),
    /// A part of a function that a compiler has moved out of the way. It is entered with a frame.
    Fragment(Range<u64>),
    Unknown,
}

#[derive(Default)]
pub struct KnownFrames {
    frames: IndexSet<Frame, FxBuildHasher>,
    /// The index in `frames` for an instruction, or for the last byte of a call.
    by_address: FxHashMap<(ImageKey, u64), u32>,
    /// The functions that have been followed from their starts.
    followed: FxHashSet<(ImageKey, u64)>,
}

impl KnownFrames {
    /// The rule at `pc` in an image's `text`.
    pub fn rule(
        &mut self,
        image: ImageKey,
        text: &mut Text<'_>,
        pc: ProgramCounter,
        bounds: Bounds,
    ) -> Option<Rule> {
        // One function can pass the limit by itself, and must not be followed anew for each sample.
        let is_followed =
            matches!(&bounds, Bounds::Function(it) if self.followed.contains(&(image, it.start)));
        if !is_followed && self.by_address.len() + self.followed.len() > MOST_KNOWN {
            *self = Self::default();
        }
        if let Bounds::Function(function) = &bounds
            && self.followed.insert((image, function.start))
            && let Some(paths) = Paths::follow(text, function)
        {
            paths.replay(|address, _, machine| self.keep(image, address, Frame::after(machine)));
        }
        let function = match bounds {
            Bounds::Function(code) | Bounds::Fragment(code) => Some(code),
            Bounds::Unknown => None,
        };
        if self.get(image, pc.address).is_none() {
            let frame = self.search(image, text, pc, function.clone());
            self.keep(image, pc.address, frame);
        }
        match self.get(image, pc.address) {
            Some(frame) => Some(frame.rule(text.architecture)),
            None if function.is_some() => None,
            // A guessed start is not cached. Among calls to `abort` it can be wrong, and later
            // searches would build on it.
            None => Some(frame_by_nearest_start(text, pc)?.rule(text.architecture)),
        }
    }

    fn get(&self, image: ImageKey, address: u64) -> Option<&Frame> {
        self.frames.get_index(*self.by_address.get(&(image, address))? as usize)
    }

    fn keep(&mut self, image: ImageKey, address: u64, frame: Option<Frame>) {
        if let Some(frame) = frame {
            self.by_address.insert((image, address), self.frames.insert_full(frame).0 as u32);
        }
    }

    fn search(
        &self,
        image: ImageKey,
        text: &mut Text<'_>,
        pc: ProgramCounter,
        function: Option<Range<u64>>,
    ) -> Option<Frame> {
        let architecture = text.architecture;
        let known = |instruction: &Instruction| match instruction.flow {
            Flow::TailCall => Some(Frame::empty(architecture)),
            _ => self.get(image, instruction.address).cloned(),
        };
        Search { effort: SEARCH_EFFORT, passes_calls: true, function, known: &known }
            .frame_at(text, pc)
    }
}

/// The frame in a function that has no symbol and never returns, such as the one that calls `main`.
fn frame_by_nearest_start(text: &mut Text<'_>, pc: ProgramCounter) -> Option<Frame> {
    let starts = possible_starts(text, pc.address);
    starts.into_iter().take(MOST_STARTS).find_map(|start| frame_if_started_at(text, pc, start))
}

/// The frame at `pc` if the function starts at `start`. The guess is accepted if the code makes
/// calls, and has built a proper frame for each.
///
/// From a block within a function, the calls would seem to be made with no frame at all.
fn frame_if_started_at(text: &mut Text<'_>, pc: ProgramCounter, start: u64) -> Option<Frame> {
    let architecture = text.architecture;
    let entry = Frame::empty(architecture);
    let paths = Paths::follow(text, &(start..pc.address.saturating_add(LOOK_BACK)))?;
    let mut found = None;
    let mut calls_are_proper = None;
    paths.replay(|address, instruction, machine| {
        if address == pc.address {
            found = Frame::after(machine);
        }
        // Later calls may be those of the next function, which we have fallen into.
        let is_call = address != instruction.address;
        if is_call && (address <= pc.address || calls_are_proper.is_none()) {
            let size = machine.stack_pointer().and_then(|top| entry.address.minus(top));
            let is_proper = Frame::after(machine).is_some()
                && size.is_none_or(|size| architecture.is_size_of_calling_frame(size));
            *calls_are_proper.get_or_insert(true) &= is_proper;
        }
    });
    found.filter(|_| calls_are_proper == Some(true))
}
