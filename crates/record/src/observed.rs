//! Observations as sources make them. They hold only ids that outlive segments.

use operf_profile::{MetricId, Name, Pid, Slices, Tally, Tid, define_id};
use operf_wire::Sample;

use crate::code::{CodeId, ImageKey};

define_id!(
    /// Stands for the command line of one process in [`Labels`].
    pub CommandId
);
define_id!(
    /// Stands for the name of a lock in [`Labels`].
    pub LockName
);

/// Stands for a cgroup in [`Labels`]. The default stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CgroupId(pub u64);

/// Where an observation was made.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The process.
    pub pid: Pid,
    /// The thread.
    pub tid: Tid,
    /// The CPU.
    pub cpu: u32,
}

impl From<&Sample<'_>> for Origin {
    #[inline]
    fn from(&Sample { pid, tid, cpu, .. }: &Sample<'_>) -> Self {
        Self { pid, tid, cpu }
    }
}

/// The frames of a sample. A source that keeps one must report its ids in
/// [`Source::visit_held_code`](crate::Source::visit_held_code), or they are freed with the segment.
#[derive(Clone, Debug, Default)]
pub struct Stack {
    /// The frames, outermost first.
    pub frames: Vec<CodeId>,
    /// Whether any frame lies in JIT code, which may yet turn out to belong to another function.
    pub has_jit_frames: bool,
}

/// A thread's name, which the kernel keeps to 15 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Comm([u8; 16]);

impl Comm {
    pub fn new(name: &[u8]) -> Self {
        Self(std::array::from_fn(|index| name.get(index).copied().unwrap_or(0)))
    }

    pub fn to_name(self) -> Name {
        self.0.split(|&byte| byte == 0).next().unwrap_or_default().into()
    }
}

/// The labels of an observation, in a form that takes no allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Labels {
    pub application: ImageKey,
    pub thread_name: Comm,
    pub pid: Option<Pid>,
    pub command: Option<CommandId>,
    pub tid: Option<Tid>,
    pub cpu: Option<u32>,
    pub lock: Option<LockName>,
    pub cgroup: CgroupId,
}

/// All that tells observations apart, besides their stacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub metric: MetricId,
    pub labels: Labels,
    pub slices: Option<Slices>,
}

/// An observation that is kept for later.
#[derive(Clone, Debug)]
pub struct Held {
    pub group: Group,
    /// The frames, outermost first.
    pub frames: Box<[CodeId]>,
    pub tally: Tally,
}

/// A late change to the counts: an observation that was held back, or half of a move between JIT
/// functions.
#[derive(Debug)]
pub enum Amendment {
    Add(Held),
    Retract(Held),
}
