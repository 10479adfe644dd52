//! HotSpot's template interpreter, which is a row of small pieces of code (codelets), and its
//! frames.
//!
//! The frame pointer leads to the method, its bytecode and its caller. While a method is being
//! entered or left, however, the register holds the frame pointer of some caller, which can be many
//! frames away.

use std::ops::Range;
use std::rc::Rc;

use operf_profile::Address;
use operf_symbols::unwind::{Machine, Rule};
use rustc_hash::FxHashMap;

use super::layout::InterpreterLayout;
use super::methods::Methods;
use super::reader::{Line, Reader};
use super::tables::{PageCache, text_behind};
use crate::runtimes::Memory;
use crate::unwind::decode::ProgramCounter;
use crate::unwind::decode::hotspot::{self, Phase};
use crate::unwind::{Reach, State};

/// An interpreter has about 280 codelets in 100 KB, or several times that size under a debugger.
const MOST_CODELETS: usize = 2048;
const LARGEST_INTERPRETER: u64 = 4 << 20;
const MOST_RULES: usize = 4096;

struct Codelet {
    code: Range<Address>,
    enters_method: bool,
    /// Whether the codelet leaves a frame by returning, and not for an exception or for compiled
    /// code.
    returns: bool,
    /// The ranges in which the method has no frame of its own, once they have been looked for.
    phases: Option<Vec<(Range<u64>, Phase)>>,
}

pub struct Interpreter {
    addresses: Range<Address>,
    codelets: Vec<Codelet>,
    rules: FxHashMap<u64, Option<Rc<Rule>>>,
}

impl Interpreter {
    /// Returns `None` until the JVM has generated the whole interpreter.
    pub fn read(memory: &mut dyn Memory, layout: &InterpreterLayout) -> Option<Self> {
        let memory = &mut PageCache::new(memory);
        let queue = memory.pointer(layout.queue)?;
        let start = Address(layout.queue_start.at(memory, queue)?);
        let length =
            layout.queue_length.at(memory, queue).filter(|&it| it < LARGEST_INTERPRETER)?;
        let mut codelets = Vec::new();
        let mut next = start;
        let mut is_finished = false;
        while next < start.plus(length) && codelets.len() < MOST_CODELETS {
            let size = layout.codelet_size.at(memory, next).filter(|&it| it <= length)?;
            let description = text_behind(memory, next.plus(layout.codelet_description.offset))?;
            let enters_method = description.starts_with("method entry point");
            // The JVM generates this codelet last.
            is_finished |= description == "deoptimization entry points";
            codelets.push(Codelet {
                code: next.plus(layout.codelet_header_size)..next.plus(size),
                enters_method,
                returns: enters_method || description.contains("return"),
                phases: None,
            });
            next = next.plus(size);
        }
        is_finished.then(|| Self { addresses: start..next, codelets, rules: FxHashMap::default() })
    }

    pub fn contains(&self, address: Address) -> bool {
        self.addresses.contains(&address)
    }

    fn codelet_at(&mut self, pc: ProgramCounter) -> Option<&mut Codelet> {
        let index = self.codelets.partition_point(|it| it.code.end.0 <= pc.address);
        self.codelets.get_mut(index)
    }

    pub fn phase(&mut self, reader: &mut Reader<'_>, pc: ProgramCounter) -> Option<Phase> {
        let codelet = self.codelet_at(pc)?;
        if codelet.phases.is_none() {
            codelet.phases =
                hotspot::phases(&mut reader.text(&codelet.code), codelet.enters_method);
        }
        let found = codelet.phases.as_ref()?.iter().find(|it| it.0.contains(&pc.address));
        Some(found.map_or(Phase::Running, |&(_, phase)| phase))
    }

    /// The unwind rule at a `pc` where a method is being entered or left.
    pub fn rule(&mut self, reader: &mut Reader<'_>, pc: ProgramCounter) -> Option<Rc<Rule>> {
        if let Some(known) = self.rules.get(&pc.address) {
            return known.clone();
        }
        let sender_sp = reader.layout.interpreter.sender_sp_register;
        let codelet = self.codelet_at(pc).filter(|codelet| codelet.returns)?;
        let rule = hotspot::rule_in_interpreter(&mut reader.text(&codelet.code), pc, sender_sp);
        if self.rules.len() >= MOST_RULES {
            self.rules.clear();
        }
        self.rules.entry(pc.address).or_insert(rule.map(Rc::new)).clone()
    }
}

/// The first line of the method that is being entered, which only a register holds.
pub fn entered_line(
    reader: &mut Reader<'_>,
    methods: &mut Methods,
    state: &State<'_>,
) -> Option<Line> {
    let method = state.register(reader.layout.interpreter.method_register)?;
    Some(methods.get(reader, Address(method))?.first_line())
}

/// The line of a frame whose frame pointer is set. The frame counts as real only if its bytecode
/// pointer lies within its method.
pub fn running_line(
    reader: &mut Reader<'_>,
    methods: &mut Methods,
    state: &State<'_>,
    pc: ProgramCounter,
) -> Result<Line, Reach> {
    let Reader { layout, .. } = *reader;
    let pointers = state.pointers().filter(|it| it.stack <= it.frame).ok_or(Reach::NoRule)?;
    let slot = |distance| state.word(pointers.frame.wrapping_sub(distance));
    if !pc.is_in_call && pointers.frame - pointers.stack < layout.interpreter.bytecode_slot {
        return entered_line(reader, methods, state).ok_or(Reach::NoRule);
    }
    let method = slot(layout.interpreter.method_slot).ok_or(Reach::EndOfCopy)?;
    let method = methods.get(reader, Address(method)).ok_or(Reach::NoRule)?;
    if method.is_native() {
        return Ok(method.first_line());
    }
    // The frame has the bytecode pointer of its last call, and the register has the present one.
    let running = state.register(layout.interpreter.bytecode_register).filter(|_| !pc.is_in_call);
    let mut bytecodes = running.into_iter().chain(slot(layout.interpreter.bytecode_slot));
    bytecodes.find_map(|bytecode| method.line_at(Address(bytecode))).ok_or(Reach::NoRule)
}
