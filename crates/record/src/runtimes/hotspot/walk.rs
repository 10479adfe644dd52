//! Unwinds through the code cache of a JVM.
//!
//! A step counts only if it leads to a place where a frame can stand: a call that its compiler has
//! described, or an interpreted frame whose bytecode is in its method.

use std::rc::Rc;

use operf_profile::Address;
use operf_symbols::unwind::{Machine, Rule};

use super::blobs::{Blobs, Content, Strategy};
use super::heaps::Heaps;
use super::interpreter::{Interpreter, entered_line, running_line};
use super::layout::Layout;
use super::methods::Methods;
use super::reader::{JvmFlags, Line, Reader};
use crate::code::CodeId;
use crate::runtimes::Memory;
use crate::unwind::decode::ProgramCounter;
use crate::unwind::decode::hotspot::{Phase, Stub};
use crate::unwind::{Cut, DEPTH_LIMIT, Pointers, Reach, State};

/// The frame for the interpreter where its method is unknown. The JVM's perf maps use this name
/// too.
const INTERPRETER: &str = "Interpreter";

/// The kind of a frame, which decides how it leads to its caller.
#[derive(Clone, Copy)]
enum FrameKind {
    /// The frame of the stub through which the JVM calls a method.
    CallStub,
    Interpreted(Phase),
    Blob {
        block: Address,
        strategies: &'static [Strategy],
        stub: Option<Stub>,
    },
}

#[derive(Clone, Copy)]
struct Frame {
    pc: ProgramCounter,
    kind: FrameKind,
}

impl Frame {
    fn keeps_frame_pointer(self, flags: JvmFlags) -> bool {
        match self.kind {
            FrameKind::CallStub => true,
            FrameKind::Interpreted(phase) => phase == Phase::Running,
            FrameKind::Blob { stub, .. } => {
                flags.keeps_frame_pointers && (self.pc.is_in_call || stub.is_none())
            }
        }
    }
}

enum Caller {
    /// A frame in the code cache.
    Own(Frame),
    /// The return address into native code.
    Native(u64),
}

/// The code of a JVM that has started.
pub struct Jvm {
    heaps: Heaps,
    interpreter: Interpreter,
    call_stub_return: u64,
    blobs: Blobs,
    methods: Methods,
}

fn push(reader: &mut Reader<'_>, line: &Line, frames: &mut Vec<CodeId>) {
    frames.push(reader.code.line(&line.function, line.number));
}

impl Jvm {
    pub fn read(memory: &mut dyn Memory, layout: &Layout) -> Option<Self> {
        Some(Self {
            call_stub_return: memory.pointer(layout.call_stub_return)?.0,
            interpreter: Interpreter::read(memory, &layout.interpreter)?,
            heaps: Heaps::read(memory, &layout.heap)?,
            blobs: Blobs::default(),
            methods: Methods::default(),
        })
    }

    /// Counts what a sample has added to the cache of blobs, and clears that if it is too large.
    pub fn end_sample(&mut self, reader: Reader<'_>) {
        self.blobs.grow(reader.added_bytes);
    }

    pub fn owns(&self, pc: ProgramCounter) -> bool {
        self.heaps.contains(Address(pc.address))
    }

    /// Appends the frames that an address alone gives, and says whether that code keeps a frame pointer.
    pub fn name(
        &mut self,
        reader: &mut Reader<'_>,
        pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Option<bool> {
        if pc.is_in_call && pc.next() == self.call_stub_return {
            return Some(true);
        }
        if self.interpreter.contains(Address(pc.address)) {
            let line = reader.stub(INTERPRETER);
            push(reader, &line, frames);
            return Some(true);
        }
        self.name_in_blob(reader, pc, frames).map(|()| reader.flags.keeps_frame_pointers)
    }

    /// Appends the lines of the blob at `pc`, or nothing if it fails.
    fn name_in_blob(
        &mut self,
        reader: &mut Reader<'_>,
        pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Option<()> {
        let address = Address(pc.address);
        let (_, blob) = self.blobs.find(reader, &self.heaps, &mut self.methods, address)?;
        let is_in_prologue = blob.frame_complete.is_some_and(|end| address < end);
        let methods = blob.is_readable(reader).then_some(&mut self.methods);
        match &mut blob.content {
            Content::Stub(line, _) => push(reader, line, frames),
            Content::Compiled(compiled) if is_in_prologue => push(reader, compiled.entry(), frames),
            Content::Compiled(compiled) => match compiled.lines_at(reader, methods, pc) {
                Some(lines) => {
                    for line in lines.sure() {
                        push(reader, line, frames);
                    }
                }
                // Without its inlined methods, a caller would seem to make their calls.
                None if pc.is_in_call => return None,
                None => push(reader, &Line { number: 0, ..compiled.entry().clone() }, frames),
            },
        }
        Some(())
    }

    /// Appends the frames from `pc` on, and returns the address in native code that they lead to.
    pub fn walk(
        &mut self,
        reader: &mut Reader<'_>,
        state: &mut State<'_>,
        pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Result<u64, Cut> {
        let frame_limit = frames.len() + DEPTH_LIMIT;
        let cut = |reach| Cut { reach, keeps_frame_pointer: false };
        let mut frame = self.enter(reader, state, pc, frames).map_err(cut)?;
        for _ in 0..DEPTH_LIMIT {
            match self.find_caller(reader, state, frame, frames) {
                Ok(Caller::Native(address)) => return Ok(address),
                Ok(Caller::Own(caller)) if frames.len() < frame_limit => frame = caller,
                Ok(_) => break,
                Err(reach) => {
                    let keeps_frame_pointer = frame.keeps_frame_pointer(reader.flags);
                    return Err(Cut { reach, keeps_frame_pointer });
                }
            }
        }
        Err(cut(Reach::NoRule))
    }

    /// Tries each strategy for leaving a frame. With the first that holds, `state` becomes the
    /// caller's.
    fn find_caller(
        &mut self,
        reader: &mut Reader<'_>,
        state: &mut State<'_>,
        frame: Frame,
        frames: &mut Vec<CodeId>,
    ) -> Result<Caller, Reach> {
        let attempts =
            if let FrameKind::Blob { strategies, .. } = frame.kind { strategies.len() } else { 1 };
        let mut first_failure = None;
        for attempt in 0..attempts {
            let mut next = state.clone();
            let caller = self.step(reader, &mut next, frame, attempt).and_then(|address| {
                let call = ProgramCounter { address: address.wrapping_sub(1), is_in_call: true };
                match frame.kind {
                    // The deoptimizer is making interpreted frames, which still hold stale words.
                    FrameKind::Blob { stub: Some(Stub::Deoptimizer), .. }
                        if self.interpreter.contains(Address(address)) =>
                    {
                        Err(Reach::NoRule)
                    }
                    _ if self.owns(call) => {
                        self.enter(reader, &next, call, frames).map(Caller::Own)
                    }
                    FrameKind::CallStub => Ok(Caller::Native(address)),
                    FrameKind::Blob { stub: Some(_), .. } if attempt + 1 == attempts => {
                        Ok(Caller::Native(address))
                    }
                    _ => Err(Reach::NoRule),
                }
            });
            match caller {
                Ok(caller) => {
                    *state = next;
                    return Ok(caller);
                }
                Err(reach) => _ = first_failure.get_or_insert(reach),
            }
        }
        Err(first_failure.unwrap_or(Reach::NoRule))
    }

    /// Appends the lines of a frame, if one can stand at `pc`. A deoptimized frame is returned with
    /// its original `pc`.
    fn enter(
        &mut self,
        reader: &mut Reader<'_>,
        state: &State<'_>,
        pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Result<Frame, Reach> {
        if pc.is_in_call && pc.next() == self.call_stub_return {
            return Ok(Frame { pc, kind: FrameKind::CallStub });
        }
        if !self.interpreter.contains(Address(pc.address)) {
            return self.enter_blob(reader, state, pc, frames).ok_or(Reach::NoRule);
        }
        let phase = self.interpreter.phase(reader, pc).ok_or(Reach::NoRule)?;
        let line = match phase {
            Phase::Running => match running_line(reader, &mut self.methods, state, pc) {
                // Frame pointers may yet lead on from there.
                Err(Reach::EndOfCopy) if reader.flags.keeps_frame_pointers => None,
                line => Some(line?),
            },
            Phase::Entering | Phase::Linking => entered_line(reader, &mut self.methods, state),
            // The method has ended, so its caller is the innermost.
            Phase::Leaving if !pc.is_in_call => {
                return Ok(Frame { pc, kind: FrameKind::Interpreted(phase) });
            }
            _ => None,
        };
        let line = line.unwrap_or_else(|| reader.stub(INTERPRETER));
        push(reader, &line, frames);
        Ok(Frame { pc, kind: FrameKind::Interpreted(phase) })
    }

    fn enter_blob(
        &mut self,
        reader: &mut Reader<'_>,
        state: &State<'_>,
        mut pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Option<Frame> {
        let address = Address(pc.address);
        let (block, blob) = self.blobs.find(reader, &self.heaps, &mut self.methods, address)?;
        let stub = match &blob.content {
            Content::Stub(_, stub) => Some(*stub),
            // The call has been made, so the method is about to be this stub's caller.
            Content::Compiled(compiled)
                if !pc.is_in_call && compiled.call_stubs.contains(&address) =>
            {
                return Some(Frame {
                    pc,
                    kind: FrameKind::Blob { block, strategies: &[Strategy::Decoded], stub: None },
                });
            }
            Content::Compiled(compiled) => {
                if let Some(slot) = compiled.slot_of_original(Address(pc.next())) {
                    let top = state.register(reader.layout.architecture.stack_pointer())?;
                    let original = state.word(top.checked_add(slot)?)?;
                    if !compiled.describes(Address(original)) {
                        return None;
                    }
                    pc = ProgramCounter { address: original.checked_sub(1)?, is_in_call: true };
                }
                None
            }
        };
        let strategies = blob.strategies(reader, pc)?;
        self.name_in_blob(reader, pc, frames)?;
        Some(Frame { pc, kind: FrameKind::Blob { block, strategies, stub } })
    }

    /// Makes `state` the caller's, and returns the return address.
    fn step(
        &mut self,
        reader: &mut Reader<'_>,
        state: &mut State<'_>,
        Frame { pc, kind }: Frame,
        attempt: usize,
    ) -> Result<u64, Reach> {
        let rule: Option<Rc<Rule>> = match kind {
            FrameKind::Interpreted(Phase::Entering | Phase::Leaving) => {
                self.interpreter.rule(reader, pc)
            }
            FrameKind::Blob { block, strategies, .. } => self
                .blobs
                .in_block(block)
                .and_then(|blob| blob.rule(reader, pc, strategies[attempt])),
            _ => return step_by_frame_pointer(reader, state, kind),
        };
        let return_address = state.follow_rule(&*rule.ok_or(Reach::NoRule)?)?;
        // Only the JVM's stub routines preserve registers besides the stack and frame pointers.
        if !matches!(kind, FrameKind::Blob { stub: Some(Stub::Routine), .. }) {
            state.keep_only_pointers();
        }
        Ok(return_address & reader.address_mask)
    }
}

fn step_by_frame_pointer(
    reader: &Reader<'_>,
    state: &mut State<'_>,
    kind: FrameKind,
) -> Result<u64, Reach> {
    let layout = &reader.layout.interpreter;
    let own = state.pointers().filter(|it| it.stack <= it.frame).ok_or(Reach::NoRule)?;
    let word = |address: u64| state.word(address).ok_or(Reach::EndOfCopy);
    let frame = word(own.frame)?;
    let return_address = word(own.frame.wrapping_add(8))?;
    // An adapter makes room for arguments between a compiled caller and an interpreted frame.
    let stack = match kind {
        FrameKind::Interpreted(Phase::Running) => {
            word(own.frame.wrapping_sub(layout.sender_sp_slot))?
        }
        FrameKind::Interpreted(_) => {
            state.register(layout.sender_sp_register).ok_or(Reach::NoRule)?
        }
        _ => own.frame.wrapping_add(16),
    };
    // On arm64, a frame overlaps the part of an interpreted caller's operand stack that is not in use.
    let stack = stack.max(own.frame.saturating_add(16));
    state.set_pointers(Pointers { stack, frame });
    Ok(return_address & reader.address_mask)
}
