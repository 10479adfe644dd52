//! CPython, whose frames are on the heap and so are not in a sample's stack.
//!
//! The BPF program reads them at the sample if it can, and otherwise [`outside`] does just after
//! it. [`own_code`] tells which native frames are the interpreter's, and [`splice`](mod@splice)
//! puts the Python calls in their place.

mod build;
mod calls;
mod codes;
mod layout;
mod line_table;
mod objects;
mod outside;
mod own_code;
mod splice;
mod versions;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use operf_profile::{Address, Image, Marker};
use operf_wire::python::PythonStack;
use rustc_hash::FxHashMap;

use super::runtime::{Candidate, Recognised, Rewritten, Runtime, Sampled};
use crate::KernelPython;
use crate::code::{Code, CodeId, ImageKey};
use crate::known_code::KnownCode;
use crate::unwind::Reach;
use build::{Build, has_runtime_section, is_named_python};
use calls::{SampledCall, SampledCalls};
use codes::CodeCache;
pub use layout::{EntryMark, PythonLayout};
use outside::OutsideReader;
use own_code::{OwnCode, Role};
use splice::{NativeShape, splice};

/// The cache of examined binaries is cleared when it has this many.
const MOST_EXAMINED: usize = 1024;

/// A binary of CPython that we can read, which all its processes share.
struct Interpreter {
    build: Build,
    /// Found at the first sample.
    own_code: OnceCell<OwnCode>,
}

/// What all Python processes share.
#[derive(Default)]
pub struct Pythons {
    /// The binaries that have been examined, with `None` for those that are no Python.
    builds: FxHashMap<Arc<Image>, Option<Result<Rc<Interpreter>, String>>>,
    codes: Rc<RefCell<CodeCache>>,
    /// How many Python processes have been found, not counting forks.
    pub recognised: u64,
}

impl Pythons {
    pub fn recognise(&mut self, candidate: &Candidate<'_>) -> Option<Recognised> {
        let binary = &*candidate.file.binary;
        let name = candidate.image.path.base_name();
        let may_be_python = candidate.is_program
            || is_named_python(name)
            || name.starts_with(b"libpypy")
            || has_runtime_section(binary);
        if !may_be_python {
            return None;
        }
        if self.builds.len() >= MOST_EXAMINED {
            self.builds.clear();
        }
        let share = |build| Rc::new(Interpreter { build, own_code: OnceCell::new() });
        let examine = || Some(Build::examine(binary, name)?.map(share));
        let interpreter =
            match self.builds.entry(Arc::clone(candidate.image)).or_insert_with(examine) {
                Some(Ok(interpreter)) => Rc::clone(interpreter),
                Some(Err(kind)) => return Some(Recognised::Unknown(kind.clone())),
                None => return None,
            };
        self.recognised += 1;
        Some(Recognised::Readable(Box::new(Python {
            state: candidate.loaded_address(interpreter.build.state),
            interpreter,
            image: candidate.key,
            number: self.recognised,
            codes: Rc::clone(&self.codes),
            outside: OutsideReader::default(),
        })))
    }
}

/// The CPython of one process.
struct Python {
    interpreter: Rc<Interpreter>,
    image: ImageKey,
    /// Where `_PyRuntime` is.
    state: Address,
    /// Tells this Python from all others in the BPF program's records. A forked child keeps it.
    number: u64,
    codes: Rc<RefCell<CodeCache>>,
    outside: OutsideReader,
}

impl Python {
    /// Pairs each native frame, innermost first, with its role.
    fn roles(&self, frames: &[CodeId], known: &mut KnownCode) -> Vec<(CodeId, Role)> {
        let Interpreter { build, own_code } = &*self.interpreter;
        let find = || OwnCode::find(build, self.image, &mut known.images).unwrap_or_default();
        let own_code = own_code.get_or_init(find);
        let mut callee = Role::Other;
        let mut roles = Vec::with_capacity(frames.len());
        for &frame in frames {
            let role = match known.table.rows[frame] {
                Code::InImage(image, offset) if image == self.image => own_code.role_of(offset),
                // With `-X perf`, a stub that is named like the function calls the evaluator.
                Code::Jit(_) if callee == Role::Evaluator => Role::Interpreter,
                _ => Role::Other,
            };
            roles.push((frame, role));
            callee = role;
        }
        roles
    }

    /// Decodes the frames that the BPF program sent, and asks again for code that is not in the
    /// cache.
    fn take_from_kernel(&self, stack: &PythonStack<'_>, sampled: &mut Sampled<'_>) -> SampledCalls {
        let mut codes = self.codes.borrow_mut();
        for object in stack.code_objects() {
            codes.add(self.interpreter.build.minor, &object, &mut sampled.code.lines);
        }
        let calls = stack.frames().map(|frame| {
            let code = codes.get(frame.key);
            if let (None, Some(kernel)) = (&code, sampled.kernel) {
                kernel.ask_again_for_python_code(frame.key);
            }
            SampledCall { code, instruction: Some(frame.instruction), is_entry: frame.is_entry }
        });
        SampledCalls {
            calls: calls.collect(),
            has_innermost: true,
            has_outermost: stack.is_whole,
            anchor_height: Some(stack.anchor_height).filter(|&height| height != 0),
        }
    }
}

impl Runtime for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn fork(&self) -> Box<dyn Runtime> {
        Box::new(Self {
            interpreter: Rc::clone(&self.interpreter),
            codes: Rc::clone(&self.codes),
            outside: OutsideReader::default(),
            ..*self
        })
    }

    fn kernel_python(&self) -> Option<KernelPython> {
        let layout = self.interpreter.build.layout;
        Some(KernelPython { state: self.state, number: self.number, layout })
    }

    fn rewrite(&mut self, sampled: &mut Sampled<'_>, frames: &mut Vec<CodeId>) -> Rewritten {
        let sample = sampled.sample;
        let native = self.roles(frames, sampled.code);
        let shape = NativeShape::of(&native, sampled.reach != Reach::Whole);
        let from_kernel = sample.walked.and_then(|walked| walked.python);
        let from_kernel = from_kernel.filter(|stack| stack.python_number == self.number);
        // This comes before any return, as the kernel sends a code object only once.
        let from_kernel = from_kernel.map(|stack| self.take_from_kernel(&stack, sampled));
        if shape.evaluators == 0 && !shape.is_cut {
            return Rewritten::Whole;
        }
        let found = from_kernel.or_else(|| {
            let codes = &mut self.codes.borrow_mut();
            self.outside.read(&self.interpreter.build, self.state, codes, sampled, shape)
        });
        let is_main_thread = sample.tid == sample.pid.main_thread();
        let found = match found.filter(|it| it.is_of_sampled_thread(shape, is_main_thread)) {
            Some(found) if found.calls.is_empty() && found.has_innermost => {
                return Rewritten::Whole;
            }
            Some(found) => found,
            None if shape.evaluators == 0 || sampled.memory.was_refused => return Rewritten::Whole,
            None => SampledCalls::torn(),
        };
        let alignment = found.alignment(shape);
        let calls = found.into_calls(sampled.code);
        frames.clear();
        splice(&native, &calls, alignment, frames);
        let torn = sampled.code.marker(Marker::Torn);
        if frames.contains(&torn) { Rewritten::Torn } else { Rewritten::Whole }
    }
}
