//! Sets uprobes on the allocators that our preloaded library cannot interpose on.

use std::ffi::CString;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::rc::Rc;

use nix::errno::Errno;
use operf_profile::{FileOffset, MetricId, Pid};
use operf_record::{Architecture, Feed};
use operf_symbols::descriptor_path;
use operf_sys::{Attributes, PerfEvent, Tasks};
use operf_walker::{AllocatorPrograms, Options, Signature, Tables};
use operf_wire::Layout;

use super::allocators::Allocator;
use crate::outputs::{OutputSpec, Outputs};
use crate::rings::SampleRings;
use crate::{LARGEST_STACK_COPY, ProbesRefused};

/// The file that holds the number of the uprobe PMU.
const PMU_TYPE: &str = "/sys/bus/event_source/devices/uprobe/type";
/// The values of `config` for a uprobe and for a uretprobe.
const ON_ENTRY: u64 = 0;
const ON_RETURN: u64 = 1;

/// The uprobes of a recording. The kernel removes them when this is dropped, or when we die.
#[derive(Debug)]
pub struct Probes {
    pub tables: Rc<Tables>,
    programs: AllocatorPrograms,
    pmu_type: u32,
    /// Each BPF link keeps its uprobe open.
    links: Vec<OwnedFd>,
    outputs: Outputs,
    output_spec: OutputSpec,
}

impl Probes {
    /// Loads the BPF programs, and connects their outputs to the rings.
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
        let output_spec = OutputSpec {
            metric,
            copied: Layout { user_registers, ..Layout::default() },
            copy_size: LARGEST_STACK_COPY,
            includes_kernel: false,
            has_own_periods: true,
        };
        let pmu_type = pmu_type.ok_or(ProbesRefused::Unsupported)?;
        let outputs = Outputs::default();
        let mut probes =
            Self { tables, programs, pmu_type, links: Vec::new(), outputs, output_spec };
        for cpu in rings.cpus() {
            probes.connect(cpu, rings, feed)?;
        }
        Ok(probes)
    }

    /// Opens the outputs of one CPU, in place of any that it had.
    pub fn connect(&mut self, cpu: u32, rings: &SampleRings, feed: &mut Feed) -> Result<(), Errno> {
        self.outputs.open(self.output_spec, &self.programs.walker, cpu, rings, feed)
    }

    /// How many records found no room in the rings.
    pub fn lost(&self) -> u64 {
        self.outputs.lost()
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
        // Set in this order, no block is reported before its release can be, nor an entry before
        // its return.
        let (releases, others): (Vec<_>, Vec<_>) =
            allocator.functions.iter().partition(|(_, signature)| **signature == Signature::Block);
        for &(&offset, _) in &others {
            self.links.push(self.programs.attach_to_return(&open(offset, ON_RETURN)?)?);
        }
        for (&offset, &signature) in releases.into_iter().chain(others) {
            self.links.push(self.programs.attach_to_entry(&open(offset, ON_ENTRY)?, signature)?);
        }
        Ok(())
    }
}
