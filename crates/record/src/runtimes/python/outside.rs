//! Finds a sample's Python frames without BPF, by reading them just after it, and decides which of
//! them are sure.
//!
//! The thread runs on meanwhile, so two things can go wrong. It may change its frames while we read
//! them, which a second read shows. And it may have left the place at which it was sampled. A frame
//! counts as unchanged since the sample if it is:
//!
//! - *witnessed*: the sample holds a pointer to its instruction, which the evaluator keeps in a
//!   register or on the C stack; or
//! - *settled*: the reads for several samples before this one found it at the same place.
//!
//! If the sample shows only the interpreter, a prompt read is as good a sample of Python as the one
//! that it stands in for, and is taken whole.

use std::rc::Rc;
use std::time::Duration;

use operf_profile::{Address, Tid, Timestamp};
use operf_wire::Sample;
use rustc_hash::FxHashMap;

use super::build::Build;
use super::calls::{SampledCall, SampledCalls};
use super::codes::{CodeCache, DecodedCode};
use super::objects::{Chain, MOST_FRAMES, Objects, RawFrame};
use super::splice::NativeShape;
use crate::known_code::SourceLines;
use crate::runtimes::Memory;
use crate::runtimes::runtime::Sampled;

/// The evaluator's pointer is past the instruction and its inline caches, which are shorter than this.
const LONGEST_INSTRUCTION: u64 = 32;
/// A frame that this many samples in a row have found is taken to have been there in between.
const SETTLED: u8 = 5;
/// The interpreter is about as likely to be anywhere this long after a sample as at the sample.
const PROMPT: Duration = Duration::from_micros(250);
/// A read that takes longer than this was held up, as even a deep stack needs only a fraction of
/// it.
const HELD_UP: Duration = Duration::from_millis(1);
/// Each search for a witness goes through the whole copy of the stack, so only this many of the
/// innermost frames get one.
const MOST_WITNESSED: usize = 32;
/// The table of threads is cleared when it has this many.
const MOST_THREADS: usize = 4096;

/// A frame, with its code.
struct SeenFrame {
    raw: RawFrame,
    code: Rc<DecodedCode>,
    /// The address of its instruction, once it has begun.
    instruction: Option<Address>,
    /// How many samples in a row have found it, called from the same places.
    streak: u8,
}

#[derive(Default)]
struct Thread {
    /// Where its `PyThreadState` was last found.
    state: Option<Address>,
    /// What the last read found, outermost first, and when.
    frames: Vec<SeenFrame>,
    read_at: Timestamp,
}

/// Reads the frames of one process, and remembers its threads between samples.
#[derive(Default)]
pub struct OutsideReader {
    threads: FxHashMap<Tid, Thread>,
    /// Where `PyCode_Type` is, once a code object has shown that.
    code_type: Option<Address>,
}

/// How many frames, from the outermost on, were called from the same places in both lists. The last
/// of them may have moved on within its function.
fn common_length(
    ones: impl Iterator<Item = RawFrame>,
    others: impl Iterator<Item = RawFrame>,
) -> usize {
    let mut length = 0;
    for (one, other) in ones.zip(others) {
        length += usize::from((one.address, one.code) == (other.address, other.code));
        if one != other {
            break;
        }
    }
    length
}

impl SeenFrame {
    /// Whether a sample's registers or stack hold the evaluator's pointer for this frame.
    fn is_witnessed_by(&self, sample: &Sample<'_>) -> bool {
        let Some(instruction) = self.instruction else { return false };
        let registers = sample.registers.iter().flat_map(|registers| registers.values);
        let mut words = registers.chain(sample.stack.as_chunks().0);
        words.any(|word| {
            u64::from_ne_bytes(*word).wrapping_sub(instruction.0) <= LONGEST_INSTRUCTION
        })
    }

    fn call(&self) -> SampledCall {
        let RawFrame { instruction, is_entry, .. } = self.raw;
        SampledCall { code: Some(Rc::clone(&self.code)), instruction: Some(instruction), is_entry }
    }
}

/// Reads code objects for the frames of one sample.
struct CodeReader<'a> {
    minor: u8,
    codes: &'a mut CodeCache,
    functions: &'a mut SourceLines,
    code_type: &'a mut Option<Address>,
    /// Set once a code object was not in the cache.
    has_new_code: bool,
}

impl CodeReader<'_> {
    /// The code object at an address, and where its bytecode starts.
    fn read(
        &mut self,
        objects: &mut Objects<'_, impl Memory>,
        address: Address,
    ) -> Option<(Rc<DecodedCode>, Address)> {
        let head = objects.code_head(address, self.code_type)?;
        if let Some(code) = self.codes.get(head.key) {
            return Some((code, head.bytecode));
        }
        self.has_new_code = true;
        let line_table = objects.line_table(&head)?;
        let code =
            self.codes.add(self.minor, &head.with_line_table(&line_table), self.functions)?;
        Some((code, head.bytecode))
    }

    /// Adds their code to frames, up to the first whose code cannot be read.
    fn resolve(
        &mut self,
        objects: &mut Objects<'_, impl Memory>,
        raw_frames: &[RawFrame],
    ) -> Vec<SeenFrame> {
        let mut by_address = FxHashMap::default();
        let mut frames = Vec::new();
        for &raw in raw_frames {
            let found = by_address.entry(raw.code).or_insert_with(|| self.read(objects, raw.code));
            let Some((code, bytecode)) = found.clone() else { break };
            let instruction = code.offset_of(raw.instruction).map(|it| bytecode.plus(it.into()));
            frames.push(SeenFrame { raw, code, instruction, streak: 1 });
        }
        frames
    }
}

/// A thread's frames, outermost first, and how many of them a second read has found too.
fn read_twice(objects: &mut Objects<'_, impl Memory>, thread: Address) -> Option<(Chain, usize)> {
    const ATTEMPTS: usize = 5;
    // A frame that has just returned may lead nowhere, or to no caller at all.
    let is_sound = |Chain { frames, is_whole, .. }: &Chain| {
        *is_whole && frames.last().is_some_and(|first| first.is_entry)
            || frames.len() == MOST_FRAMES
    };
    let mut chains = (0..ATTEMPTS).map_while(|_| objects.chain(thread)).filter(is_sound);
    let mut chain = chains.next()?;
    for next in chains {
        let frames = Vec::from_iter(chain.frames.iter().rev().copied());
        match common_length(frames.iter().copied(), next.frames.iter().rev().copied()) {
            0 => chain = next,
            steady => return Some((Chain { frames, ..chain }, steady)),
        }
    }
    None
}

impl Thread {
    /// Finds the thread's state, trying the last one first, and reads its frames as [`read_twice`]
    /// does. `other_stack` is the stack pointer of any thread but the main one.
    fn read_chain(
        &mut self,
        objects: &mut Objects<'_, impl Memory>,
        runtime_state: Address,
        other_stack: Option<Address>,
    ) -> Option<(Chain, usize)> {
        if let Some(state) = self.state
            && other_stack.is_none_or(|stack| objects.is_state_of(state, stack))
            && let Some(found) = read_twice(objects, state)
        {
            return Some(found);
        }
        self.state = match other_stack {
            Some(stack) => objects.thread_state_above(runtime_state, stack),
            None => objects.main_thread_state(runtime_state),
        };
        read_twice(objects, self.state?)
    }

    /// Keeps the frames that were read at `now` for a sample at `time`, and extends their streaks.
    fn remember(&mut self, mut frames: Vec<SeenFrame>, time: Timestamp, now: Timestamp) {
        let raw = |frame: &SeenFrame| frame.raw;
        let common = common_length(self.frames.iter().map(raw), frames.iter().map(raw));
        // Reads for a backlog of samples follow each other closely, and prove nothing new.
        let gain = u8::from(self.read_at < time);
        let pairs = self.frames.iter().zip(&mut frames).take(common);
        for (old, new) in pairs.take_while(|(old, new)| Rc::ptr_eq(&old.code, &new.code)) {
            new.streak = old.streak.saturating_add(gain);
        }
        self.frames = frames;
        self.read_at = now;
    }

    /// The calls that are sure for a sample, outermost first, and whether the last was its
    /// innermost. `is_fair` says whether the read is an unbiased stand-in for the sample.
    fn sure_calls(
        &self,
        sample: &Sample<'_>,
        shape: NativeShape,
        is_fair: impl FnOnce() -> bool,
    ) -> (Vec<SampledCall>, bool) {
        let frames = &self.frames[..];
        let calls = |length: usize| Vec::from_iter(frames[..length].iter().map(SeenFrame::call));
        let settled = frames.iter().take_while(|frame| frame.streak >= SETTLED).count();
        let searched = settled.saturating_sub(1).max(frames.len().saturating_sub(MOST_WITNESSED));
        let witnessed = (searched..frames.len()).rfind(|&it| frames[it].is_witnessed_by(sample));
        let witnessed = witnessed.map_or(0, |place| place + 1);
        let has_same_depth = frames.iter().filter(|it| it.raw.is_entry).count() == shape.evaluators;
        let can_stand_in = !shape.ends_in_other_code && (has_same_depth || !shape.has_callbacks);
        if sample.is_standing_still
            || witnessed == frames.len() && (has_same_depth || shape.is_cut)
            || can_stand_in && is_fair()
        {
            return (calls(frames.len()), true);
        }
        let mut calls = calls(settled.max(witnessed));
        if let Some(last) = calls.last_mut().filter(|_| witnessed < settled) {
            last.instruction = None;
        }
        (calls, false)
    }
}

impl OutsideReader {
    /// Reads the calls of a sample, or returns `None` if it cannot. `state` is where `_PyRuntime`
    /// is.
    pub fn read(
        &mut self,
        build: &Build,
        state: Address,
        codes: &mut CodeCache,
        sampled: &mut Sampled<'_>,
        shape: NativeShape,
    ) -> Option<SampledCalls> {
        let Sampled { sample, stack_pointer, code: known_code, memory, .. } = sampled;
        if self.threads.len() >= MOST_THREADS {
            self.threads.clear();
        }
        let thread = self.threads.entry(sample.tid).or_default();
        let mut objects = Objects { layout: &build.layout, memory };
        let other_stack = match sample.tid == sample.pid.main_thread() {
            true => None,
            false => Some((*stack_pointer)?),
        };
        let started = objects.memory.host.now();
        let (chain, steady) = thread.read_chain(&mut objects, state, other_stack)?;
        let now = objects.memory.host.now();

        let mut code_reader = CodeReader {
            minor: build.minor,
            codes,
            functions: &mut known_code.lines,
            code_type: &mut self.code_type,
            has_new_code: false,
        };
        let mut frames = code_reader.resolve(&mut objects, &chain.frames[..steady]);
        // A frame's code may have been freed since the chain was read, and other code put in its
        // place. So only frames that are still there are kept.
        if code_reader.has_new_code || objects.memory.host.now() > started.plus(HELD_UP) {
            let latest = thread.state.and_then(|it| objects.chain(it)).unwrap_or_default();
            let raw = frames.iter().map(|frame| frame.raw);
            frames.truncate(common_length(raw, latest.frames.into_iter().rev()));
        }
        thread.remember(frames, sample.time, now);

        // A thread that has left its CPU would be found far too often at the calls that block.
        let is_fair = || now <= sample.time.plus(PROMPT) && memory.host.runs_elsewhere(sample.tid);
        let (mut calls, has_innermost) = thread.sure_calls(sample, shape, is_fair);
        calls.reverse();
        let anchor = chain.anchor.zip(*stack_pointer);
        Some(SampledCalls {
            calls,
            has_innermost: has_innermost && thread.frames.len() == chain.frames.len(),
            has_outermost: chain.is_whole,
            anchor_height: anchor.map(|(anchor, stack)| anchor.0.abs_diff(stack.0)),
        })
    }
}
