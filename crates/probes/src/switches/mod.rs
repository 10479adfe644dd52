//! Finds the instructions by which a file's code moves to another stack.
//!
//! Fibers' stacks can lie side by side, so addresses alone do not tell a call within another from a
//! call on the next stack. A probe on the switch does. Every library of fibers has a switch of its
//! own, so we go by what the code does: it loads the stack pointer from outside its function.
//!
//! A quick search for byte patterns finds candidates, and decoding confirms them. A candidate in a
//! function with a symbol is decoded from the function's start. In stripped code we know no start,
//! and a breakpoint within an instruction would corrupt the program, so more evidence is needed.
//!
//! The search delays the start by about 10 ms, or by 0.1 s with LLVM's 50 MB of code.

mod arm64;
mod x86;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use operf_symbols::{Architecture, Binary, SymbolTable};

use crate::code::{Body, bytes_of, function_at};

/// A routine that does nothing but switch has loaded the stack pointer within this many bytes.
const LONGEST_ROUTINE: u64 = 512;
/// Such a routine saves or restores at least this many of the callee-saved registers.
const CONTEXT_REGISTERS: u32 = 5;
/// Decoding that starts within an instruction resynchronises in about this many bytes, so a load is
/// trusted only if decoding began at least this far before it.
const SHORTEST_LEAD: u64 = 12;
/// Saving a context takes fewer bytes than this.
const LONGEST_LEAD: u64 = 96;
/// Files are searched in pieces of this size.
const PIECE_BYTES: u64 = 64 << 10;
/// Pieces overlap by this much, which the longest pattern fits in.
const OVERLAP_BYTES: u64 = 12;

/// What a probe needs to know of an instruction that loads the stack pointer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    /// The fetch argument that reads the new stack pointer.
    pub source: String,
    /// Whether the old value was saved, as by `swapcontext` and not by `longjmp`.
    pub saves_old: bool,
}

/// An instruction that loads the stack pointer with a value from outside its function.
#[derive(Debug, PartialEq, Eq)]
struct Load {
    address: u64,
    /// `None` if a probe cannot read the new value.
    switch: Option<Switch>,
    /// Whether it lies in a short routine without calls, which restores a whole set of registers.
    restores_context: bool,
    /// Whether a whole set of registers was saved before it.
    saves_context: bool,
}

/// The searches for one instruction set. The `possible_` ones match byte patterns: they are quick,
/// have false positives, and return offsets from the start of the bytes.
struct Scanner {
    possible_loads: fn(&[u8]) -> Vec<usize>,
    possible_call_targets: fn(&[u8]) -> Vec<i64>,
    may_carve_stacks: fn(&[u8]) -> bool,
    loads: fn(&[u8], u64) -> Vec<Load>,
    alignment: usize,
}

/// The stack switches in a file.
#[derive(Debug, Default)]
pub struct Switches {
    /// The switches that can be probed, by address.
    pub probeable: BTreeMap<u64, Switch>,
    /// Whether there may be any, probeable or not.
    pub may_exist: bool,
}

/// Whether a file could make stacks for `longjmp` to move between: by `alloca`, or in a `jmp_buf`.
pub fn may_carve_stacks(binary: &Binary) -> bool {
    let Some(scanner) = Scanner::of(binary) else { return false };
    pieces_of_code(binary).any(|(_, piece)| (scanner.may_carve_stacks)(&piece))
}

impl Scanner {
    /// Returns `None` unless this machine's kernel can probe the file's code.
    fn of(binary: &Binary) -> Option<Self> {
        match (binary.architecture(), std::env::consts::ARCH) {
            (Architecture::X86_64, "x86_64") => Some(x86::SCANNER),
            (Architecture::Aarch64, "aarch64") => Some(arm64::SCANNER),
            _ => None,
        }
    }

    fn possible_loads_in(&self, binary: &Binary) -> BTreeSet<u64> {
        let in_piece = |(start, piece): (u64, Vec<u8>)| {
            (self.possible_loads)(&piece).into_iter().map(move |at| start + at as u64)
        };
        pieces_of_code(binary).flat_map(in_piece).collect()
    }

    /// The loads in what would be a routine, if one began at `start`.
    fn loads_from(&self, binary: &Binary, start: u64) -> Vec<Load> {
        (self.loads)(&read(binary, start..start.saturating_add(2 * LONGEST_ROUTINE)), start)
    }
}

/// A file's code in pieces that overlap a little, each with its address.
fn pieces_of_code(binary: &Binary) -> impl Iterator<Item = (u64, Vec<u8>)> {
    let text = binary.section_header(".text");
    let text = text.map(|text| text.address..text.address.saturating_add(text.size));
    let text = text.or_else(|| binary.code_addresses()).unwrap_or_default();
    text.clone().step_by(PIECE_BYTES as usize).map_while(move |start| {
        let end = start.saturating_add(PIECE_BYTES + OVERLAP_BYTES).min(text.end);
        Some((start, read(binary, start..end))).filter(|(_, piece)| !piece.is_empty())
    })
}

/// Reads the bytes at `addresses`, up to the end of their segment.
fn read(binary: &Binary, addresses: Range<u64>) -> Vec<u8> {
    let rest = binary.rest_of_segment(addresses.start);
    let wanted = addresses.end - addresses.start;
    rest.and_then(|rest| binary.read_at(rest.offset, rest.size.min(wanted))).unwrap_or_default()
}

impl Switches {
    pub fn of(symbols: &SymbolTable) -> Self {
        let binary = symbols.binary();
        let mut found = Self::default();
        let Some(scanner) = Scanner::of(binary) else { return found };
        let mut searched_until = 0;
        let mut unnamed = Vec::new();
        for address in scanner.possible_loads_in(binary) {
            if address < searched_until {
                continue;
            }
            let Some(function) = function_at(symbols, address) else {
                found.add_if_symmetric(&scanner, binary, address);
                unnamed.push(address);
                continue;
            };
            searched_until = function.address.saturating_add(function.size);
            let loads = (scanner.loads)(&bytes_of(symbols, &function), function.address);
            found.may_exist |= !loads.is_empty();
            // V8 runs a copy of its builtins, where the kernel would not recognise our breakpoint.
            let is_copied = function.name.as_bytes().starts_with(b"Builtins_");
            if !loads.is_empty() && !is_copied && Body::of(symbols, &function).is_fully_decoded {
                for load in loads {
                    found.add(load);
                }
            }
        }
        found.add_if_called(&scanner, binary, &unnamed);
        found
    }

    /// Adds a load if it saves the old stack pointer or restores a context. Other loads only unwind
    /// the stack that they are on, and some of them run very often.
    fn add(&mut self, Load { address, switch, restores_context, .. }: Load) {
        if let Some(switch) = switch.filter(|switch| switch.saves_old || restores_context) {
            self.may_exist = true;
            self.probeable.insert(address, switch);
        }
    }

    /// Adds a candidate in stripped code, if it saves one whole context and restores another.
    fn add_if_symmetric(&mut self, scanner: &Scanner, binary: &Binary, address: u64) {
        let seen_from = |start| {
            let first = scanner.loads_from(binary, start).into_iter().next();
            first.filter(|load| load.address == address && load.restores_context)
        };
        if seen_from(address).is_none() {
            return;
        }
        self.may_exist = true;
        let leads = (SHORTEST_LEAD..LONGEST_LEAD).step_by(scanner.alignment);
        let mut loads = leads.filter_map(|lead| seen_from(address.checked_sub(lead)?));
        let saves_all =
            |load: &Load| load.saves_context && load.switch.as_ref().is_some_and(|it| it.saves_old);
        if let Some(load) = loads.find(saves_all) {
            self.add(load);
        }
    }

    /// Adds each candidate in stripped code that is the first load after the target of some call, in a
    /// routine that restores a whole context. `candidates` must be sorted.
    fn add_if_called(&mut self, scanner: &Scanner, binary: &Binary, candidates: &[u64]) {
        if candidates.is_empty() {
            return;
        }
        let is_just_before_candidate = |target: &u64| {
            let next = candidates.get(candidates.partition_point(|at| at < target));
            next.is_some_and(|at| at - target < LONGEST_ROUTINE)
        };
        let mut starts = BTreeSet::new();
        for (address, piece) in pieces_of_code(binary) {
            let targets = (scanner.possible_call_targets)(&piece).into_iter();
            let targets = targets.map(|target| address.wrapping_add_signed(target));
            starts.extend(targets.filter(is_just_before_candidate));
        }
        for start in starts {
            let is_proven = |load: &Load| {
                load.restores_context
                    && load.address - start >= SHORTEST_LEAD
                    && candidates.binary_search(&load.address).is_ok()
            };
            let first = scanner.loads_from(binary, start).into_iter().next();
            if let Some(load) = first.filter(is_proven) {
                self.add(load);
            }
        }
    }
}
