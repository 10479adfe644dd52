//! What this kernel lets this user do. We find out by trying, since distributions backport features
//! and add rules of their own, so that neither a version nor a sysctl tells.

use std::sync::LazyLock;

use nix::errno::Errno;
use operf_sys::limits::kernel_setting;
use operf_sys::{Attributes, PerfEvent, Tasks, cgroup};
use operf_wire::{COMMON_FIELDS, field};

use crate::permission::Privileges;
use crate::{Need, Refusal};

/// What this kernel lets this user do.
#[derive(Clone, Copy, Debug)]
pub struct Abilities {
    /// Whether we may open even a user-mode event on ourselves.
    opens_anything: bool,
    /// The answer to an event that includes kernel mode, if only that is refused.
    kernel_mode_error: Option<Errno>,
    /// Whether an event tells how many of its records were lost, as it does since Linux 6.0.
    pub counts_lost: bool,
    /// Whether an event can stop all the tasks that inherit it from [swapping](crate::Swaps) their
    /// events. Since Linux 6.12, an inherited event with `PERF_SAMPLE_READ` does that.
    pub forbids_swaps: bool,
    /// Whether throttling pauses a whole group, and is reported only for its leader. That is so
    /// since Linux 6.16, and no trial can tell.
    pub throttles_whole_groups: bool,
    /// How many samples a second an event may take before it is throttled. The kernel lowers this
    /// by itself when samples take too long.
    pub max_sample_rate: Option<u64>,
}

impl Abilities {
    /// The abilities of this process, which are tried out at the first call.
    pub fn get() -> &'static Self {
        static ABILITIES: LazyLock<Abilities> = LazyLock::new(Abilities::find);
        &ABILITIES
    }

    fn find() -> Self {
        let open = |attributes| PerfEvent::open(&attributes, Tasks::OWN_THREAD, None);
        let idle = Attributes { disabled: true, inherit: true, ..Attributes::dummy() };
        // The kernel switches its scheduler hooks with the first event and the last, so this stays open.
        let plain = open(idle.clone());
        let in_kernel = open(Attributes { exclude_kernel: false, ..idle.clone() });
        let with_losses = open(Attributes { count_lost: true, ..idle.clone() });
        let with_counts = open(Attributes { sample_type: COMMON_FIELDS | field::READ, ..idle });
        Self {
            opens_anything: plain.is_ok(),
            kernel_mode_error: in_kernel.err().filter(|_| plain.is_ok()),
            counts_lost: with_losses.is_ok(),
            forbids_swaps: with_counts.is_ok(),
            throttles_whole_groups: kernel_version() >= Some((6, 16)),
            max_sample_rate: kernel_setting("perf_event_max_sample_rate"),
        }
    }

    /// Whether samples can name their cgroup in the hierarchy that systemd uses. That takes Linux 5.7,
    /// and the `perf_event` controller in the unified hierarchy. Few recordings ask, so this trial
    /// is not part of [`Self::get`].
    pub fn samples_tell_cgroups() -> bool {
        let sample_type = COMMON_FIELDS | field::CGROUP;
        let trial = Attributes { disabled: true, cgroup: true, sample_type, ..Attributes::dummy() };
        cgroup::is_unified() && PerfEvent::open(&trial, Tasks::OWN_THREAD, None).is_ok()
    }

    /// Why we may see only user mode, if that is so.
    pub fn kernel_mode_refusal(&self) -> Option<Refusal> {
        let refusal = self.explain(self.kernel_mode_error?, Need::KernelMode);
        Some(refusal.unwrap_or(Refusal::Policy))
    }

    /// Explains an error from `perf_event_open`, if it is a refusal and not some other failure.
    pub fn explain(&self, error: Errno, need: Need) -> Option<Refusal> {
        Privileges::current(self.opens_anything).explain(error, need)
    }
}

fn kernel_version() -> Option<(u32, u32)> {
    let release: String = kernel_setting("osrelease")?;
    let mut numbers = release.split(|each: char| !each.is_ascii_digit()).map(str::parse);
    let major = numbers.next()?.ok()?;
    let minor = numbers.next()?.ok()?;
    Some((major, minor))
}
