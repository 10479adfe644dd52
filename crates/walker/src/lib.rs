//! The BPF program that walks stacks inside the kernel, and its tables. `bpf/walk.h` says how it works.

mod footprint;
mod heap;
mod link;
mod locks;
mod python;
mod tables;
mod waits;

use std::sync::{Arc, OnceLock};
use std::thread;

use nix::errno::Errno;
use operf_record::Architecture;
use operf_sys::bpf::{Map, MapKind, Program, ProgramKind, Rejection};
use operf_sys::{PerfEvent, cpus};

pub use heap::{AllocatorPrograms, Signature};
use link::{Linked, Symbol};
pub use locks::LockHooks;
pub use tables::Tables;
pub use waits::WaitHooks;

/// Why stacks cannot be walked in the kernel.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unavailable {
    /// We have no steps for this processor.
    #[error("that is done only on x86-64 and arm64")]
    Architecture,
    /// The kernel does not let this user load the program. Before 5.11 it says the same of too
    /// little locked memory.
    #[error("it needs Linux 6.1 without lockdown, and root or else CAP_BPF and CAP_PERFMON")]
    Forbidden,
    /// Each CPU needs some memory of its own.
    #[error(
        "with {0} CPUs it would take more of the kernel's memory than an eighth of --memory-limit"
    )]
    TooManyCpus(u32),
    /// Most likely the kernel lacks something that the program uses.
    #[error("it needs Linux 6.1 with BPF and BTF, and this kernel says: {0}")]
    Rejected(String),
}

impl From<Errno> for Unavailable {
    fn from(cause: Errno) -> Self {
        Rejection { cause, log: String::new() }.into()
    }
}

impl From<Rejection> for Unavailable {
    fn from(Rejection { cause, log }: Rejection) -> Self {
        match cause {
            Errno::EPERM => Self::Forbidden,
            _ if log.is_empty() => Self::Rejected(cause.desc().to_owned()),
            _ => Self::Rejected(log),
        }
    }
}

/// The events that a program writes to on each CPU, as in `bpf/records.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// For records that are no stack, or only the start of one.
    WithoutStack,
    /// For stacks that need no more than the kernel's own frames beside them.
    WithoutRegisters,
    /// For copies from the top of the stack, which need all that an ordinary sample has.
    WithRegisters,
    /// For ordinary samples, until the program is ready.
    WithCopy,
    /// For the records that only wake the recorder.
    ToWake,
}

impl Output {
    /// All of them.
    pub const ALL: [Self; 5] = [
        Self::WithoutStack,
        Self::WithoutRegisters,
        Self::WithRegisters,
        Self::WithCopy,
        Self::ToWake,
    ];
}

/// The settings that all programs of a recording share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// How much of a stack is copied at a frame that the cache lacks.
    pub copy_size: u32,
    /// Whether to copy each stack as well, so that the recorder can check the walk.
    pub is_checking: bool,
    /// The period of the wall clock, if there is one.
    pub wall_period_ns: Option<u64>,
    /// Whether there are to be hooks on futex calls.
    pub follows_locks: bool,
    /// Whether there are to be probes on an allocator.
    pub follows_heap: bool,
    /// The most bytes that the tables may take in the kernel.
    pub memory_limit: usize,
}

/// The program for one sampled event, with the table of its outputs.
#[derive(Debug)]
pub struct Walker {
    program: Program,
    outputs: Arc<Map>,
    /// Set if `program` is only a stand-in.
    successor: Option<Successor>,
}

/// The program that walks, to which the stand-in makes a tail call once the verifier has passed
/// it.
#[derive(Debug)]
struct Successor {
    /// The program array for the tail call, which must stay open.
    _programs: Arc<Map>,
    /// Set when the loading has ended.
    outcome: Arc<OnceLock<Result<(), Unavailable>>>,
}

impl Walker {
    /// Loads a stand-in that sends ordinary samples, and on another thread the program that walks.
    pub fn load(tables: &Tables) -> Result<Self, Unavailable> {
        let programs = Arc::new(Map::create(MapKind::Programs, size_of::<u32>(), 1)?);
        let stand_in = Self::load_section("stand_in", tables, &[("successor", &programs)])?;
        let linked = link("sample", tables, &[("outputs", &stand_in.outputs)]);
        let maps = (tables.maps(), Arc::clone(&stand_in.outputs));
        let outcome = Arc::new(OnceLock::new());
        let successor =
            Successor { _programs: Arc::clone(&programs), outcome: Arc::clone(&outcome) };
        let walker = Self { successor: Some(successor), ..stand_in };
        let load = move || {
            // The linked program has only the descriptors of its maps.
            let _open = maps;
            let program = Program::load(&linked.text(ProgramKind::PerfEvent))?;
            Ok(programs.insert_descriptor(0, program)?)
        };
        let spawned = thread::Builder::new().spawn(move || outcome.set(load()));
        spawned.map_err(|cause| Unavailable::Rejected(cause.to_string()))?;
        Ok(walker)
    }

    /// Waits until the program walks stacks, or says why it will only ever send ordinary samples.
    pub fn wait_until_ready(&self) -> Result<(), Unavailable> {
        self.successor.as_ref().map_or(Ok(()), |successor| successor.outcome.wait().clone())
    }

    /// `more` are the maps that the program uses beside the common ones.
    fn load_section(
        section: &str,
        tables: &Tables,
        more: &[(&str, &Map)],
    ) -> Result<Self, Unavailable> {
        let outputs = Arc::new(tables.create_outputs()?);
        let linked = link(section, tables, &[more, &[("outputs", &outputs)]].concat());
        let program = Program::load(&linked.text(ProgramKind::PerfEvent))?;
        Ok(Self { program, outputs, successor: None })
    }

    /// Has the program write one kind of its records on a CPU to `event`.
    pub fn connect(&self, cpu: u32, output: Output, event: &PerfEvent) -> Result<(), Errno> {
        let index = cpu * Output::ALL.len() as u32 + output as u32;
        self.outputs.insert_descriptor(index, event)
    }

    /// Takes over the samples of an event, and of the copies that new tasks inherit of it.
    pub fn attach(&self, event: &PerfEvent) -> Result<(), Errno> {
        event.run_at_samples(&self.program)
    }
}

/// Links a section of the object. Its symbols stand for `maps`, or else for those of `tables`.
fn link(section: &str, tables: &Tables, maps: &[(&str, &Map)]) -> Linked {
    link::link(section, |name| match maps.iter().find(|(own, _)| *own == name) {
        Some((_, map)) => Symbol::Map(map),
        None => tables.symbol(name),
    })
}

fn native_architecture() -> Result<Architecture, Unavailable> {
    Architecture::NATIVE.filter(|_| cfg!(target_endian = "little")).ok_or(Unavailable::Architecture)
}

/// One more than the highest number that a CPU has. A CPU that is added later has no slot in the
/// maps.
fn cpu_count() -> Result<u32, Unavailable> {
    let present = cpus::present().map_err(|cause| Unavailable::Rejected(cause.to_string()))?;
    Ok(present.last().map_or(1, |last| last + 1))
}
