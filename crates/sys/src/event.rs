//! One descriptor from `perf_event_open(2)`.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd};

use nix::errno::Errno;
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use operf_units::Tid;
use perf_event_open_sys::{bindings as abi, ioctls, perf_event_open};

/// The parts of `perf_event_attr` that we use, under the kernel's names where they are clear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    /// The kernel's `type`: a `PERF_TYPE_*` or a PMU's number from sysfs.
    pub pmu_type: u32,
    /// Which event of that PMU.
    pub config: u64,
    /// Extends `config`.
    pub config1: u64,
    /// Extends `config1`.
    pub config2: u64,
    /// How little skid to ask for, 0 to 3.
    pub precise_ip: u8,
    /// Leave out kernel and hypervisor mode, and kernel frames.
    pub exclude_kernel: bool,
    /// Leave out user mode.
    pub exclude_user: bool,
    /// Leave out the time in virtual machines. Some PMUs insist on that, and some refuse it.
    pub exclude_guest: bool,
    /// Leave user frames out of the kernel's callchain.
    pub exclude_callchain_user: bool,
    /// Start switched off.
    pub disabled: bool,
    /// Switch on when the task calls exec.
    pub enable_on_exec: bool,
    /// Follow new threads and children.
    pub inherit: bool,
    /// How often to sample; `None` only counts.
    pub sampling: Option<Sampling>,
    /// The `PERF_SAMPLE_*` fields of a sample. Other records end in those that identify it.
    pub sample_type: u64,
    /// The user registers in a sample, a bit each.
    pub sample_regs_user: u64,
    /// The bytes of user stack in a sample.
    pub sample_stack_user: u32,
    /// Sets `mmap`, `mmap2`, `comm`, `comm_exec` and `task`: report executable mappings, names,
    /// exec, fork and exit.
    pub sideband: bool,
    /// Report new cgroups.
    pub cgroup: bool,
    /// Report context switches.
    pub context_switch: bool,
    /// If this event gets a ring: wake its reader whenever this many more bytes are in it.
    pub wakeup_watermark: u32,
    /// Sets `PERF_FORMAT_LOST`, for [`Count::lost`]. Kernels before 6.0 refuse this with `EINVAL`.
    pub count_lost: bool,
}

/// When an event takes a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// Once in this many events.
    Period(u64),
    /// This many times a second; the kernel adjusts the period.
    Frequency(u64),
}

/// Whose events are seen: the `pid` argument of `perf_event_open`.
#[derive(Clone, Copy, Debug)]
pub enum Tasks<'a> {
    /// One thread.
    Thread(Tid),
    /// Everything on a CPU.
    Everything,
    /// The members of this cgroup folder on a CPU.
    Cgroup(BorrowedFd<'a>),
}

impl Tasks<'_> {
    /// The thread that opens the event.
    pub const OWN_THREAD: Self = Self::Thread(Tid::CALLER);
}

/// An event's total so far, its inherited copies included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// How often the event happened while it was on the PMU.
    pub value: u64,
    /// The kernel's `time_enabled`: for how long the event was switched on.
    pub enabled_ns: u64,
    /// The kernel's `time_running`: for how much of that time the event was on the PMU.
    pub running_ns: u64,
    /// The records that found no room in the ring, if [`Attributes::count_lost`] was set.
    pub lost: u64,
}

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, count| Self {
            value: sum.value.saturating_add(count.value),
            enabled_ns: sum.enabled_ns.saturating_add(count.enabled_ns),
            running_ns: sum.running_ns.saturating_add(count.running_ns),
            lost: sum.lost.saturating_add(count.lost),
        })
    }
}

/// An open event. It is closed on exec and when dropped.
#[derive(Debug)]
pub struct PerfEvent(File);

impl Attributes {
    /// The software event that counts nothing: it owns a ring or carries sideband records.
    pub fn dummy() -> Self {
        Self {
            pmu_type: abi::PERF_TYPE_SOFTWARE,
            config: abi::PERF_COUNT_SW_DUMMY.into(),
            exclude_kernel: true,
            ..Self::default()
        }
    }

    fn to_kernel(&self) -> abi::perf_event_attr {
        let mut attr = abi::perf_event_attr {
            type_: self.pmu_type,
            size: size_of::<abi::perf_event_attr>() as u32,
            config: self.config,
            sample_type: self.sample_type,
            sample_regs_user: self.sample_regs_user,
            sample_stack_user: self.sample_stack_user,
            // Events that share a ring must share a clock, and JIT runtimes stamp their code with this one.
            clockid: libc::CLOCK_MONOTONIC,
            ..Default::default()
        };
        attr.set_use_clockid(1);
        attr.set_sample_id_all(1);
        attr.config1 = self.config1;
        attr.config2 = self.config2;
        attr.read_format = u64::from(
            abi::PERF_FORMAT_TOTAL_TIME_ENABLED
                | abi::PERF_FORMAT_TOTAL_TIME_RUNNING
                | if self.count_lost { abi::PERF_FORMAT_LOST } else { 0 },
        );
        match self.sampling {
            Some(Sampling::Period(period)) => attr.sample_period = period,
            Some(Sampling::Frequency(hertz)) => {
                attr.set_freq(1);
                attr.sample_freq = hertz;
            }
            None => {}
        }
        attr.set_precise_ip(self.precise_ip.into());
        attr.set_exclude_kernel(self.exclude_kernel.into());
        attr.set_exclude_hv(self.exclude_kernel.into());
        attr.set_exclude_callchain_kernel(self.exclude_kernel.into());
        attr.set_exclude_user(self.exclude_user.into());
        attr.set_exclude_guest(self.exclude_guest.into());
        attr.set_exclude_callchain_user(self.exclude_callchain_user.into());
        attr.set_disabled(self.disabled.into());
        attr.set_enable_on_exec(self.enable_on_exec.into());
        attr.set_inherit(self.inherit.into());
        let sideband = self.sideband.into();
        attr.set_mmap(sideband);
        attr.set_mmap2(sideband);
        attr.set_comm(sideband);
        attr.set_comm_exec(sideband);
        attr.set_task(sideband);
        attr.set_cgroup(self.cgroup.into());
        attr.set_context_switch(self.context_switch.into());
        attr.set_watermark((self.wakeup_watermark > 0).into());
        attr.wakeup_watermark = self.wakeup_watermark;
        attr
    }
}

impl PerfEvent {
    /// Opens an event on one CPU or, for a thread, on whichever it runs.
    pub fn open(
        attributes: &Attributes,
        tasks: Tasks<'_>,
        cpu: Option<u32>,
    ) -> Result<Self, Errno> {
        Self::open_under(None, attributes, tasks, cpu)
    }

    /// Opens an event in the group that this one leads. Both must have the same tasks and CPU.
    pub fn open_member(
        &self,
        attributes: &Attributes,
        tasks: Tasks<'_>,
        cpu: Option<u32>,
    ) -> Result<Self, Errno> {
        Self::open_under(Some(self), attributes, tasks, cpu)
    }

    fn open_under(
        leader: Option<&Self>,
        attributes: &Attributes,
        tasks: Tasks<'_>,
        cpu: Option<u32>,
    ) -> Result<Self, Errno> {
        let leader = leader.map_or(-1, |leader| leader.0.as_raw_fd());
        let (pid, tasks_flag) = match tasks {
            Tasks::Thread(tid) => (i32::try_from(tid.0).map_err(|_| Errno::ESRCH)?, 0),
            Tasks::Everything => (-1, 0),
            Tasks::Cgroup(folder) => (folder.as_raw_fd(), abi::PERF_FLAG_PID_CGROUP),
        };
        let cpu = cpu.map_or(Ok(-1), i32::try_from).map_err(|_| Errno::EINVAL)?;
        let flags = (abi::PERF_FLAG_FD_CLOEXEC | tasks_flag).into();
        let mut attr = attributes.to_kernel();
        // SAFETY: `attr` is a whole `perf_event_attr` that states its own size and outlives the call.
        let descriptor =
            Errno::result(unsafe { perf_event_open(&mut attr, pid, cpu, leader, flags) })?;
        // SAFETY: the kernel has just made this descriptor, so nothing else owns it.
        Ok(Self(unsafe { File::from_raw_fd(descriptor) }))
    }

    /// Switches the event and its inherited copies on.
    pub fn enable(&self) -> Result<(), Errno> {
        // SAFETY: the descriptor is open, and the argument is no pointer.
        Errno::result(unsafe { ioctls::ENABLE(self.0.as_raw_fd(), 0) }).map(drop)
    }

    /// Switches the event and its inherited copies off.
    pub fn disable(&self) -> Result<(), Errno> {
        // SAFETY: the descriptor is open, and the argument is no pointer.
        Errno::result(unsafe { ioctls::DISABLE(self.0.as_raw_fd(), 0) }).map(drop)
    }

    /// Sends this event's records to the ring of `owner`, which must be on the same CPU.
    pub fn set_output(&self, owner: impl AsFd) -> Result<(), Errno> {
        let owner = owner.as_fd().as_raw_fd();
        // SAFETY: both descriptors are open, and the argument is no pointer.
        Errno::result(unsafe { ioctls::SET_OUTPUT(self.0.as_raw_fd(), owner) }).map(drop)
    }

    /// Runs a BPF program in place of each sample, also in the copies that tasks inherit from now on.
    pub fn run_at_samples(&self, program: impl AsFd) -> Result<(), Errno> {
        let program = program.as_fd().as_raw_fd() as u32;
        // SAFETY: both descriptors are open, and the argument is no pointer.
        Errno::result(unsafe { ioctls::SET_BPF(self.0.as_raw_fd(), program) }).map(drop)
    }

    /// The id in this event's records, and in those of its inherited copies.
    pub fn id(&self) -> Result<u64, Errno> {
        let mut id = 0;
        // SAFETY: the descriptor is open, and the kernel writes one `u64` to `id`.
        Errno::result(unsafe { ioctls::ID(self.0.as_raw_fd(), &mut id) })?;
        Ok(id)
    }

    /// Whether the event's task has exited, and all that inherited the event. It must have a ring.
    pub fn has_hung_up(&self) -> bool {
        let mut waits = [PollFd::new(self.as_fd(), PollFlags::empty())];
        poll(&mut waits, PollTimeout::ZERO) == Ok(1)
    }

    /// The total so far.
    pub fn count(&self) -> io::Result<Count> {
        let mut words = [[0; 8]; 4];
        if (&self.0).read(words.as_flattened_mut())? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let [value, enabled_ns, running_ns, lost] = words.map(u64::from_ne_bytes);
        Ok(Count { value, enabled_ns, running_ns, lost })
    }
}

impl AsFd for PerfEvent {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
