//! Finds the form in which this kernel takes an event, by opening it switched off.

use nix::errno::Errno;
use operf_kernel::Scope;
use operf_sys::{Attributes, Sampling, cpus};

use crate::groups::{open_group, with_slots_first};
use crate::{Constraint, Encoding, Event, Member, Purpose};

const MOST_PRECISE: u8 = 3;

/// Whether an error is about us and not the event. The real open will meet it too, and explain.
pub(crate) fn is_refusal(error: Errno) -> bool {
    matches!(error, Errno::EACCES | Errno::EPERM | Errno::ENOSYS | Errno::EMFILE)
}

/// The encoding as the kernel takes it, or the kernel's last answer.
pub fn try_open(event: &Event, encoding: &Encoding, purpose: Purpose) -> Result<Encoding, Errno> {
    if encoding.constraint == Constraint::Absent {
        return Err(Errno::ENOENT);
    }
    let on_thread = Trial { event, purpose, scope: Scope::OWN_THREAD };
    if event.wants_most_precise && purpose == Purpose::Sampling {
        // The limit in sysfs will not do, as AMD's is 0 although another PMU takes precise events.
        let mut levels = (encoding.precise + 1..=MOST_PRECISE).rev();
        let try_level = |precise| on_thread.in_any_form(Encoding { precise, ..encoding.clone() });
        if let Some(taken) = levels.find_map(|precise| try_level(precise).ok()) {
            return Ok(taken);
        }
    }
    match on_thread.in_any_form(encoding.clone()) {
        // Before Linux 6.2, AMD's IBS, which takes the precise events, refuses threads.
        Err(Errno::EINVAL) if encoding.precise > 0 => {
            let on_cpu = Trial { scope: Scope::WHOLE_CPUS, ..on_thread };
            let encoding = Encoding { constraint: Constraint::OnlyOnWholeCpus, ..encoding.clone() };
            on_cpu.in_any_form(encoding).or(Err(Errno::EINVAL))
        }
        answer => answer,
    }
}

/// One event, to be tried on one scope.
struct Trial<'a> {
    event: &'a Event,
    purpose: Purpose,
    scope: Scope<'a>,
}

impl Trial<'_> {
    /// Tries with guests included, and then without. Some PMUs cannot count guests: Apple's under
    /// older kernels, and one that KVM hands over to its guests.
    fn in_any_form(&self, encoding: Encoding) -> Result<Encoding, Errno> {
        match self.in_any_mode(&encoding) {
            Err(first @ (Errno::EOPNOTSUPP | Errno::EBUSY)) => {
                let encoding = Encoding { exclude_guest: true, ..encoding };
                self.in_any_mode(&encoding).map(|()| encoding).or(Err(first))
            }
            answer => answer.map(|()| encoding),
        }
    }

    /// Tries user mode alone, which needs the least permission, and then both modes. Some PMUs, such
    /// as IBS, cannot tell the modes apart.
    fn in_any_mode(&self, encoding: &Encoding) -> Result<(), Errno> {
        match self.open(encoding, true) {
            Err(first @ (Errno::EINVAL | Errno::EOPNOTSUPP)) if self.event.kernel => {
                let in_both_modes = self.open(encoding, false);
                in_both_modes.map_err(|error| if is_refusal(error) { first } else { error })
            }
            answer => answer,
        }
    }

    fn open(&self, encoding: &Encoding, exclude_kernel: bool) -> Result<(), Errno> {
        let event = self.event;
        let group =
            with_slots_first(vec![Member { index: None, event, encoding: encoding.clone() }]);
        let sampling =
            (self.purpose == Purpose::Sampling).then(|| Sampling::Period(event.period()));
        let cpu = match self.scope.thread() {
            Some(_) => encoding.cpus.iter().flatten().next().copied(),
            None => cpus::online().unwrap_or_default().into_iter().find(|&it| encoding.covers(it)),
        };
        let complete = |member: &Member<'_>| Attributes {
            exclude_kernel,
            exclude_user: false,
            sampling,
            ..member.attributes()
        };
        open_group(&self.scope, cpu, &group, complete).map(drop).map_err(|failure| failure.cause)
    }
}
