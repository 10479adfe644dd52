//! Makes a loadable program of a section of our BPF object.
//!
//! A general loader would first read the kernel's megabytes of types (BTF), which takes longer than
//! a short recording does. Our programs are written to need none, and have only the few relocations
//! below.

use std::os::fd::{AsFd, AsRawFd};

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, RelocationTarget, SymbolKind};
use operf_sys::bpf::{Map, ProgramKind, ProgramText};

const OBJECT: &[u8] = include_bytes!("../bpf/programs.o");
const INSTRUCTION_SIZE: u64 = 8;

/// What an undefined symbol of the object stands for.
#[derive(Clone, Copy)]
pub enum Symbol<'a> {
    Number(u32),
    Map(&'a Map),
    /// The address of an array's first value.
    ValueOf(&'a Map),
}

/// What the kernel takes the operand of a 64-bit load for: the `BPF_PSEUDO_*` value in its source
/// register.
#[derive(Clone, Copy)]
enum Operand {
    Number = 0,
    Map = 1,
    MapValue = 2,
    Function = 4,
}

/// A program, followed by the callbacks that it uses.
#[derive(Default)]
pub struct Linked {
    instructions: Vec<[u8; 8]>,
    /// The index of each function's first instruction.
    functions: Vec<u32>,
}

impl Linked {
    pub fn text(&self, kind: ProgramKind) -> ProgramText<'_> {
        let Self { instructions, functions } = self;
        ProgramText { kind, instructions, functions, licence: c"Dual MIT/GPL" }
    }

    /// The low half of the operand of the load at `index`. The compiler leaves an offset there.
    fn addend(&self, index: usize) -> u32 {
        let [_, _, _, _, operand @ ..] = self.instructions[index];
        u32::from_le_bytes(operand)
    }

    /// Sets the operand of a 64-bit load, which spans two instructions.
    fn set_operand(&mut self, index: usize, kind: Operand, halves: [u32; 2]) {
        self.instructions[index][1] |= (kind as u8) << 4;
        for (instruction, half) in self.instructions[index..].iter_mut().zip(halves) {
            instruction[4..].copy_from_slice(&half.to_le_bytes());
        }
    }
}

/// Links the program in `section`. The object is our own, so a fault in it is a bug.
pub fn link<'a>(section: &str, resolve: impl Fn(&str) -> Symbol<'a>) -> Linked {
    try_link(section, resolve).expect("the BPF object is well formed")
}

fn try_link<'a>(section: &str, resolve: impl Fn(&str) -> Symbol<'a>) -> Option<Linked> {
    let file = ElfFile64::<LittleEndian>::parse(OBJECT).ok()?;
    let mut linked = Linked::default();
    // The functions to append, each as its section and offset. Only those that are referred to may
    // go in, as the verifier refuses unreachable code.
    let mut wanted = vec![(file.section_by_name(section)?.index(), 0)];
    // The loads of a function's address, each as its index and the function's number in `wanted`.
    let mut callbacks = Vec::new();
    while let Some(&(section_index, offset)) = wanted.get(linked.functions.len()) {
        let section = file.section_by_index(section_index).ok()?;
        let function = file.symbols().find(|it| {
            it.kind() == SymbolKind::Text
                && it.section_index() == Some(section_index)
                && it.address() == offset
        })?;
        let first = linked.instructions.len();
        linked.functions.push(first as u32);
        let code = section.data_range(offset, function.size()).ok()??;
        linked.instructions.extend(code.as_chunks::<8>().0);
        let offsets = offset..offset + function.size();
        for (at, relocation) in section.relocations().filter(|(at, _)| offsets.contains(at)) {
            let index = first + ((at - offset) / INSTRUCTION_SIZE) as usize;
            let RelocationTarget::Symbol(symbol) = relocation.target() else { return None };
            let symbol = file.symbol_by_index(symbol).ok()?;
            let addend = linked.addend(index);
            if let Some(section) = symbol.section_index() {
                let callback = (section, symbol.address() + u64::from(addend));
                let number =
                    wanted.iter().position(|known| *known == callback).unwrap_or(wanted.len());
                if number == wanted.len() {
                    wanted.push(callback);
                }
                callbacks.push((index, number));
                continue;
            }
            let descriptor = |map: &Map| map.as_fd().as_raw_fd() as u32;
            let (kind, halves) = match resolve(symbol.name().ok()?) {
                Symbol::Number(number) => (Operand::Number, [number, 0]),
                Symbol::Map(map) => (Operand::Map, [descriptor(map), 0]),
                Symbol::ValueOf(map) => (Operand::MapValue, [descriptor(map), addend]),
            };
            linked.set_operand(index, kind, halves);
        }
    }
    for (index, number) in callbacks {
        let distance = linked.functions[number].wrapping_sub(index as u32 + 1);
        linked.set_operand(index, Operand::Function, [distance, 0]);
    }
    Some(linked)
}
