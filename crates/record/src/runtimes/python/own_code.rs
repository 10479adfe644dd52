//! Tells the interpreter's own native frames from those of other code in its image.

use std::ops::Range;

use operf_profile::FileOffset;
use operf_symbols::Symbol;

use super::build::Build;
use crate::Architecture;
use crate::code::ImageKey;
use crate::images::Images;
use crate::known_code::text_of;
use crate::unwind::Step;
use crate::unwind::decode::Flow;

/// The evaluator has about 60 KB.
const MOST_EVALUATOR_BYTES: u64 = 1 << 20;

/// What a native frame is to Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The C function that runs bytecode. Python's frames take its place.
    Evaluator,
    /// The rest of the interpreter, with its built-in modules.
    Interpreter,
    /// An extension, a library, the kernel, or the program that embeds Python.
    Other,
}

/// The parts of an image that are CPython, as offsets in its file.
#[derive(Default)]
pub struct OwnCode {
    evaluator: Vec<Range<u64>>,
    interpreter: Vec<Range<u64>>,
    /// The program's `_start`, which is kept so that all stacks of the main thread have one root.
    entry: Range<u64>,
}

impl OwnCode {
    pub fn find(build: &Build, image: ImageKey, images: &mut Images) -> Option<Self> {
        let (file, (table, _)) = images.unwind_tables(image)?;
        let architecture = match file.binary.architecture() {
            operf_symbols::Architecture::Aarch64 => Architecture::Arm64,
            _ => Architecture::X86_64,
        };
        let start = file.binary.offset_of(build.evaluator.start)?;
        let size = (build.evaluator.end - build.evaluator.start).min(MOST_EVALUATOR_BYTES);
        let body = start.0..start.0.checked_add(size)?;
        // The compiler moves rare cases out of a function, to a part that has no exported name.
        // Unlike a tail call, a jump to that keeps the function's frame.
        let mut evaluator = vec![body.clone()];
        for instruction in text_of(architecture, &file.binary, start).sweep(body) {
            if let Flow::Jump(target) | Flow::Branch(target) = instruction.flow
                && !evaluator.iter().any(|part| part.contains(&target))
                && let Some(row) = table.rule(FileOffset(target))
                && row.rule.cfa != Step::plain_frame(architecture, 0).cfa
            {
                evaluator.push(row.function.start.0..row.function.end.0);
            }
        }
        let interpreter = match build.is_alone {
            true => Vec::from_iter(std::iter::once(0..u64::MAX)),
            false => linked_in(file.symbols().functions()),
        };
        let entry = file.binary.offset_of(file.binary.entry()).and_then(|start| table.rule(start));
        let entry = entry.map_or(0..0, |row| row.function.start.0..row.function.end.0);
        Some(Self { evaluator, interpreter, entry })
    }

    pub fn role_of(&self, offset: FileOffset) -> Role {
        let holds = |part: &Range<u64>| part.contains(&offset.0);
        if self.evaluator.iter().any(holds) {
            Role::Evaluator
        } else if self.interpreter.iter().any(holds) && !holds(&self.entry) {
            Role::Interpreter
        } else {
            Role::Other
        }
    }
}

/// Where the interpreter lies in a program that has linked it in, given the functions in order.
///
/// A linker keeps rarely run, hot and other code apart, and in each part puts the program's objects
/// before those of its libraries. So Python's functions come in stretches, and the program's lie
/// beside `main` and the C runtime's `frame_dummy`. A module's `PyInit_` may be the program's.
fn linked_in(functions: impl Iterator<Item = Symbol>) -> Vec<Range<u64>> {
    let mut stretches = Vec::new();
    let mut stretch = None;
    let mut has_landmark = false;
    for Symbol { name, start, size, .. } in functions {
        match name.as_bytes() {
            b"main" | b"frame_dummy" => {
                stretches.extend(stretch.take());
                has_landmark = true;
            }
            name if name.starts_with(b"PyInit_") => {}
            [b'P', b'y', ..] | [b'_', b'P', b'y', ..] => {
                stretch.get_or_insert(start.0..start.0).end = start.0.saturating_add(size);
            }
            _ => {}
        }
    }
    stretches.extend(stretch);
    // A stripped program tells too little, and to show some of the interpreter does less harm.
    if has_landmark { stretches } else { Vec::new() }
}
