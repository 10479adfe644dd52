//! Sets probes on the allocators of processes that our library is not in, or does not stand before.

use std::ffi::CString;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::rc::Rc;

use nix::errno::Errno;
use operf_profile::{FileOffset, MetricId, Pid};
use operf_record::{Architecture, Feed};
use operf_symbols::descriptor_path;
use operf_sys::{Attributes, PerfEvent, Tasks};
use operf_walker::{AllocatorPrograms, Options, Signature, Tables, Unavailable};
use operf_wire::Layout;

use super::allocators::Allocator;
use crate::LARGEST_STACK_COPY;
use crate::rings::SampleRings;
use crate::walkers::{OutputShape, lost_by};

/// The kernel's PMU of probes in user space, and the bit of its `config` that asks for returns.
const PMU_TYPE: &str = "/sys/bus/event_source/devices/uprobe/type";
const ON_RETURN: u64 = 1;

/// Why an allocator cannot be probed.
#[derive(Debug, thiserror::Error)]
pub enum ProbesRefused {
    /// The programs cannot be loaded.
    #[error(transparent)]
    Programs(#[from] Unavailable),
    /// The kernel was built without them.
    #[error("this kernel has no uprobes")]
    Unsupported,
    /// The kernel would not set one.
    #[error("the kernel refuses a probe: {}", .0.desc())]
    Probe(#[from] Errno),
}

/// The probes of a recording. They go when this is dropped, or when we die.
#[derive(Debug)]
pub struct Probes {
    pub tables: Rc<Tables>,
    programs: AllocatorPrograms,
    pmu_type: u32,
    /// A link keeps its probe open.
    links: Vec<OwnedFd>,
    outputs: Vec<Vec<PerfEvent>>,
}

impl Probes {
    /// Loads the programs, and leads what they send into the rings.
    pub fn load(
        interval: u32,
        memory_limit: usize,
        metric: MetricId,
        rings: &SampleRings,
        feed: &mut Feed,
    ) -> Result<Self, ProbesRefused> {
        let options = Options {
            copy_size: LARGEST_STACK_COPY,
            follows_heap: true,
            memory_limit,
            ..Options::default()
        };
        let tables = Rc::new(Tables::create(options)?);
        tables.arm_bell();
        let programs = AllocatorPrograms::load(&tables, interval)?;
        let pmu_type = std::fs::read_to_string(PMU_TYPE).ok().and_then(|it| it.trim().parse().ok());
        let user_registers = Architecture::NATIVE.map_or(0, Architecture::sampled_registers);
        let shape = OutputShape {
            metric,
            copied: Layout { user_registers, ..Layout::default() },
            copy_size: LARGEST_STACK_COPY,
            includes_kernel: false,
            has_own_periods: true,
        };
        let open = |cpu| shape.open(&programs.walker, cpu, rings, feed);
        let outputs = rings.cpus().into_iter().map(open).collect::<Result<_, _>>()?;
        let pmu_type = pmu_type.ok_or(ProbesRefused::Unsupported)?;
        Ok(Self { tables, programs, pmu_type, links: Vec::new(), outputs })
    }

    /// How many records found no room.
    pub fn lost(&self) -> u64 {
        self.outputs.iter().map(|events| lost_by(events)).sum()
    }

    /// Probes an allocator in all the threads of one process.
    pub fn set(&mut self, pid: Pid, allocator: &Allocator) -> Result<(), ProbesRefused> {
        let path = descriptor_path(&allocator.file).into_os_string().into_vec();
        let path = CString::new(path).map_err(|_| Errno::EINVAL)?;
        let open = |offset: FileOffset, config| {
            let attributes = Attributes {
                pmu_type: self.pmu_type,
                config,
                config1: path.as_ptr().expose_provenance() as u64,
                config2: offset.0,
                ..Attributes::default()
            };
            PerfEvent::open(&attributes, Tasks::Thread(pid.main_thread()), None)
        };
        // No block may be reported before its release can be, nor an entry before its return.
        let (releases, others): (Vec<_>, Vec<_>) =
            allocator.functions.iter().partition(|(_, signature)| **signature == Signature::Block);
        for &(&offset, _) in &others {
            self.links.push(self.programs.attach_to_return(&open(offset, ON_RETURN)?)?);
        }
        for (&offset, &signature) in releases.into_iter().chain(others) {
            self.links.push(self.programs.attach_to_entry(&open(offset, 0)?, signature)?);
        }
        Ok(())
    }
}
