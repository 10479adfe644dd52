//! Java's frames, read from a running HotSpot JVM without its help.
//!
//! The frames are on the native stack, so the sample has them. What they mean is in the JVM's
//! memory, where it stays for much longer than we take to look. From the bottom up:
//!
//! - [`tables`] reads the JVM's description of its own structures, and [`layout`] picks from it.
//! - [`heaps`] finds the blob at an address of the code cache, and [`blobs`] reads it.
//! - [`compiled`] and [`interpreter`] tell which [`methods`] a frame is running.
//! - [`validity`] and [`unloading`] tell whether what was read was already there at the sample.
//! - [`walk`] steps from frame to frame.

mod blobs;
mod compiled;
mod heaps;
mod interpreter;
mod layout;
mod methods;
mod names;
mod reader;
mod stream;
mod tables;
mod unloading;
mod validity;
mod walk;

use operf_profile::Address;

use super::code_owner::{CodeOwner, Walking};
use super::memory::Memory;
use super::runtime::{Candidate, Recognised, Runtime};
use crate::Architecture;
use crate::code::CodeId;
use crate::unwind::decode::ProgramCounter;
use crate::unwind::{Cut, State};
use layout::Layout;
use reader::{JvmFlags, Reader};
use tables::{Description, EXPORTS, Tables, text_behind};
use unloading::Unloading;
use walk::Jvm;

/// Tells whether a library is a JVM, and whether we can read it.
pub fn recognise(candidate: &Candidate<'_>) -> Option<Recognised> {
    let unknown = |build: &str| Some(Recognised::Unknown(build.to_owned()));
    match candidate.image.path.base_name() {
        b"libjvm.so" => {}
        name if name.starts_with(b"libj9vm") => return unknown("OpenJ9"),
        _ => return None,
    }
    let binary = &candidate.file.binary;
    let exports =
        binary.exported(EXPORTS).map(|found| Some(candidate.loaded_address(found?.address)));
    // OpenJ9 has a `libjvm.so` too, which only passes calls on and lacks these exports.
    let exports = exports.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()?;
    match Architecture::NATIVE {
        _ if !binary.is_64() => unknown("a 32-bit JVM"),
        None => unknown("a JVM for this processor"),
        Some(architecture) => {
            let mut jvm = HotSpot::new(architecture, exports);
            if candidate.is_new {
                jvm.unloading = Unloading::from_start();
            }
            Some(Recognised::Readable(Box::new(jvm)))
        }
    }
}

/// How much has been read of a JVM.
enum Knowledge {
    /// The tables cannot be read when the library is mapped, as it has yet to be relocated.
    Nothing,
    /// The tables have been read. `jvm` is set once the JVM has started and has a code cache.
    Layout { layout: Box<Layout>, flags: JvmFlags, jvm: Option<Box<Jvm>> },
    /// A version that we do not know, with its description until that has gone into a note.
    Unknown(Option<String>),
}

/// The JVM of one process.
struct HotSpot {
    architecture: Architecture,
    exports: [Address; EXPORTS.len()],
    knowledge: Knowledge,
    unloading: Unloading,
}

impl HotSpot {
    fn new(architecture: Architecture, exports: [Address; EXPORTS.len()]) -> Self {
        Self {
            architecture,
            exports,
            knowledge: Knowledge::Nothing,
            unloading: Unloading::default(),
        }
    }

    /// Reads the JVM's tables. Returns `None` if the process's memory cannot be read.
    fn learn(&self, memory: &mut dyn Memory) -> Option<Knowledge> {
        let known = Tables::read(memory, &self.exports).map(|tables| {
            knowledge_from(memory, &tables, self.architecture).unwrap_or_else(|| {
                let release = tables.variable("Abstract_VM_Version::_s_vm_release");
                let release = release.and_then(|pointer| text_behind(memory, pointer));
                Knowledge::Unknown(Some(format!("HotSpot {}", release.unwrap_or_default())))
            })
        });
        // A process that has ended meanwhile is no unknown version.
        memory.pointer(self.exports[0])?;
        known.or(Some(Knowledge::Unknown(Some("a JVM that does not describe itself".into()))))
    }

    /// The JVM and a reader for it, if `pc` is in its code cache.
    fn owner_of<'a>(
        &'a mut self,
        walking: &'a mut Walking<'_>,
        pc: ProgramCounter,
    ) -> Option<(&'a mut Jvm, Reader<'a>)> {
        let Walking { memory, code, time, address_mask } = walking;
        self.can_read(*memory);
        let Knowledge::Layout { layout, flags, jvm } = &mut self.knowledge else {
            return None;
        };
        if jvm.is_none() {
            *jvm = Jvm::read(*memory, layout).map(Box::new);
        }
        let jvm = jvm.as_deref_mut().filter(|jvm| jvm.owns(pc))?;
        let start = memory.now().max(*time);
        self.unloading.keep_up(*memory, &layout.counters, *time);
        let reader = Reader {
            layout,
            flags: *flags,
            memory: *memory,
            code,
            unloading: &mut self.unloading,
            time: *time,
            start,
            address_mask: *address_mask,
            added_bytes: 0,
        };
        Some((jvm, reader))
    }
}

fn knowledge_from(
    memory: &mut dyn Memory,
    jvm: &dyn Description,
    architecture: Architecture,
) -> Option<Knowledge> {
    let mut version = [0; 4];
    memory.read(jvm.variable("Abstract_VM_Version::_vm_major_version")?, &mut version)?;
    let layout = Box::new(Layout::new(jvm, architecture, u32::from_le_bytes(version))?);
    let [keeps_frame_pointers, describes_all_code] =
        tables::flags(memory, jvm, ["PreserveFramePointer", "DebugNonSafepoints"])?;
    let flags = JvmFlags { keeps_frame_pointers, describes_all_code };
    Some(Knowledge::Layout { layout, flags, jvm: None })
}

impl Runtime for HotSpot {
    fn name(&self) -> &'static str {
        "Java"
    }

    fn fork(&self) -> Box<dyn Runtime> {
        Box::new(Self::new(self.architecture, self.exports))
    }

    fn as_code_owner(&mut self) -> Option<&mut dyn CodeOwner> {
        Some(self)
    }
}

impl CodeOwner for HotSpot {
    fn can_read(&mut self, memory: &mut dyn Memory) -> bool {
        if matches!(self.knowledge, Knowledge::Nothing)
            && let Some(knowledge) = self.learn(memory)
        {
            self.knowledge = knowledge;
        }
        matches!(self.knowledge, Knowledge::Layout { .. })
    }

    fn take_unknown_build(&mut self) -> Option<String> {
        let Knowledge::Unknown(build) = &mut self.knowledge else { return None };
        build.take()
    }

    fn walk(
        &mut self,
        walking: &mut Walking<'_>,
        state: &mut State<'_>,
        pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Option<Result<u64, Cut>> {
        let (jvm, mut reader) = self.owner_of(walking, pc)?;
        let before = frames.len();
        let outcome = jvm.walk(&mut reader, state, pc, frames);
        if outcome.is_err() && frames.len() == before {
            frames.push(reader.unknown_code());
        }
        jvm.end_sample(reader);
        Some(outcome)
    }

    fn name_code(
        &mut self,
        walking: &mut Walking<'_>,
        pc: ProgramCounter,
        frames: &mut Vec<CodeId>,
    ) -> Option<bool> {
        let (jvm, mut reader) = self.owner_of(walking, pc)?;
        let keeps_frame_pointer = jvm.name(&mut reader, pc, frames).unwrap_or_else(|| {
            frames.push(reader.unknown_code());
            false
        });
        jvm.end_sample(reader);
        Some(keeps_frame_pointer)
    }
}
