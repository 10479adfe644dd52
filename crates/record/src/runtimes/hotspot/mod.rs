//! Java's frames, read from a running HotSpot JVM without its help.
//!
//! They are on the native stack, so the sample has them. What they mean is in the JVM's memory, where
//! it stays for much longer than we take to look, and the JVM says itself how that is laid out.

mod blobs;
mod checked;
mod compiled;
mod heaps;
mod interpreter;
mod layout;
mod methods;
mod names;
mod stream;
mod tables;
mod unloading;
mod walk;

use std::ops::Range;
use std::sync::Arc;

use operf_profile::{Address, Timestamp};

use super::{
    Candidate, ChangingMemory, CodeOwner, Memory, Recognised, Runtime, SourceFunction, Walking,
};
use crate::Architecture;
use crate::code::CodeId;
use crate::processes::KnownCode;
use crate::unwind::decode::{ProgramCounter, Text};
use crate::unwind::{Cut, State};
use checked::Checked;
use layout::Layout;
use tables::{Description, EXPORTS, Tables, text_behind};
use unloading::Unloading;
use walk::Jvm;

/// The image of the code that a JVM generates for itself.
const STUBS_IMAGE: &str = "[JVM stubs]";

/// A function, and a line in it.
type Line = (Arc<SourceFunction>, u32);

pub fn recognise(candidate: &Candidate<'_>) -> Option<Recognised> {
    let unknown = |build: &str| Some(Recognised::Unknown(build.to_owned()));
    match candidate.image.path.base_name() {
        b"libjvm.so" => {}
        name if name.starts_with(b"libj9vm") => return unknown("OpenJ9"),
        _ => return None,
    }
    let binary = &candidate.file.binary;
    let exports = binary.exported(EXPORTS).map(|found| Some(candidate.place(found?.address)));
    // OpenJ9 has such files too, which only pass calls on.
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

/// The JVM's flags that matter to us.
#[derive(Clone, Copy)]
struct Settings {
    /// Whether compiled methods keep frame pointers.
    keeps_frame_pointers: bool,
    /// Whether its compilers say of every instruction which method it is from.
    describes_all_code: bool,
}

/// What reading takes, for the frames of one sample.
struct Reader<'a> {
    layout: &'a Layout,
    settings: Settings,
    memory: &'a mut dyn ChangingMemory,
    code: &'a mut KnownCode,
    unloading: &'a mut Unloading,
    /// When the sample was taken.
    time: Timestamp,
    /// A time between that and any read.
    start: Timestamp,
    address_mask: u64,
    /// The memory that remembering blobs has taken for this sample.
    added_bytes: usize,
}

impl Reader<'_> {
    /// The times that hold for something that has just been read for the first time.
    fn first_sight(&mut self, predecessors: impl IntoIterator<Item = Checked>) -> Checked {
        let last_unloading = self.unloading.last_noticed(self.memory);
        Checked::new(self.start..self.memory.now(), predecessors).not_before(last_unloading)
    }

    fn text(&mut self, code: &Range<Address>) -> Text<'_> {
        let memory = &mut *self.memory;
        let read = |at: Range<u64>| memory.bytes(Address(at.start), (at.end - at.start) as usize);
        Text::new(self.layout.architecture, code.start.0..code.end.0, read).with_far_calls()
    }

    /// The frame for code that was gone when we looked. A perf map would name its successor.
    fn unknown_code(&mut self) -> CodeId {
        let (function, line) = self.stub("[unknown Java code]");
        self.code.line(&function, line)
    }

    /// The frame for generated code that is no method.
    fn stub(&mut self, name: &str) -> Line {
        let function =
            SourceFunction { name: name.into(), file: STUBS_IMAGE.into(), first_line: 0 };
        (self.code.lines.intern(function), 0)
    }
}

/// How much has been read of a JVM. Nothing can be when its file is mapped, as it is not yet linked.
enum Knowledge {
    Nothing,
    /// Its code cache is there once it has started.
    Layout {
        layout: Box<Layout>,
        settings: Settings,
        jvm: Option<Box<Jvm>>,
    },
    /// It is a version that we do not know, which is described here until that has been noted.
    Unknown(Option<String>),
}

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

    /// The JVM and a reader for it, if a place is in its code.
    fn owner_of<'a>(
        &'a mut self,
        walking: &'a mut Walking<'_>,
        pc: ProgramCounter,
    ) -> Option<(&'a mut Jvm, Reader<'a>)> {
        let Walking { memory, code, time, address_mask } = walking;
        self.can_read(*memory);
        let Knowledge::Layout { layout, settings, jvm } = &mut self.knowledge else {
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
            settings: *settings,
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
    let settings = Settings { keeps_frame_pointers, describes_all_code };
    Some(Knowledge::Layout { layout, settings, jvm: None })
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
        jvm.settle(reader);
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
        jvm.settle(reader);
        Some(keeps_frame_pointer)
    }
}
