//! Labels say whose an observation is. Queries choose by them, and OProfile's columns are a view of them.

use std::fmt;

use crate::{ImageId, Name, Pid, RunTime, Tid, define_id};

define_id!(
    /// A row of [`Profile::label_sets`](crate::Profile::label_sets).
    pub LabelSetId
);

/// The labels of an observation. The well-known ones have types; any other is a key and a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LabelSet {
    /// The program that the process last executed.
    pub application: ImageId,
    /// The thread's name; empty if unknown.
    pub thread_name: Name,
    /// The process. It counts as separated, in OProfile's sense, only if `tid` is set too.
    pub tgid: Option<Pid>,
    /// The process's command line, if it is known. It may hold secrets, so no export has it.
    pub command: Option<Name>,
    /// The thread, if threads were separated.
    pub tid: Option<Tid>,
    /// The CPU, if CPUs were separated.
    pub cpu: Option<u32>,
    /// The start of the time slice, if time was separated.
    pub time: Option<RunTime>,
    /// All other labels, sorted by key. A key may come more than once, as in pprof. It may also be
    /// a well-known key, where an imported value does not fit the typed field.
    pub others: Vec<Label>,
}

/// A label that has no field of its own in [`LabelSet`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    /// The label's name, such as `service`.
    pub key: Name,
    /// The label's value.
    pub value: LabelValue,
}

/// The value of a label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LabelValue {
    /// Any bytes.
    Text(Name),
    /// A number, with its unit, which may be empty.
    Number(i64, Name),
}

impl fmt::Display for LabelValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(formatter),
            Self::Number(number, _) => number.fmt(formatter),
        }
    }
}

/// Names a label. The application and the time have no key: every query keeps the first, and
/// takes the second in ranges.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelKey {
    /// The thread's name.
    Thread,
    /// The process.
    Tgid,
    /// The process's command line.
    Command,
    /// The thread.
    Tid,
    /// The CPU.
    Cpu,
    /// One of [`LabelSet::others`].
    Other(Name),
}

impl LabelKey {
    /// The keys of the labels that have types.
    pub const WELL_KNOWN: [Self; 5] =
        [Self::Thread, Self::Tgid, Self::Command, Self::Tid, Self::Cpu];

    /// The key as users and pprof spell it. [`Self::named`] is the inverse.
    pub fn name(&self) -> &[u8] {
        match self {
            Self::Thread => b"thread",
            Self::Tgid => b"pid",
            Self::Command => b"command",
            Self::Tid => b"tid",
            Self::Cpu => b"cpu",
            Self::Other(name) => name.as_bytes(),
        }
    }

    /// The key that users and pprof spell this way.
    pub fn named(name: &[u8]) -> Self {
        match name {
            b"thread" => Self::Thread,
            b"pid" | b"tgid" => Self::Tgid,
            b"command" => Self::Command,
            b"tid" => Self::Tid,
            b"cpu" => Self::Cpu,
            _ => Self::Other(name.into()),
        }
    }
}

impl LabelSet {
    /// The labels that name an application and nothing more.
    pub fn of(application: ImageId) -> Self {
        Self {
            application,
            thread_name: Name::default(),
            tgid: None,
            command: None,
            tid: None,
            cpu: None,
            time: None,
            others: Vec::new(),
        }
    }

    /// The values under a key. Only imported labels can have more than one.
    pub fn values(&self, key: &LabelKey) -> Vec<LabelValue> {
        let number = |number: u32| LabelValue::Number(number.into(), Name::default());
        let mut values = match key {
            LabelKey::Thread if self.thread_name == Name::default() => Vec::new(),
            LabelKey::Thread => vec![LabelValue::Text(self.thread_name.clone())],
            LabelKey::Tgid => Vec::from_iter(self.tgid.map(|pid| number(pid.0))),
            LabelKey::Command => Vec::from_iter(self.command.clone().map(LabelValue::Text)),
            LabelKey::Tid => Vec::from_iter(self.tid.map(|tid| number(tid.0))),
            LabelKey::Cpu => Vec::from_iter(self.cpu.map(number)),
            LabelKey::Other(_) => Vec::new(),
        };
        let has_key = |label: &&Label| LabelKey::named(label.key.as_bytes()) == *key;
        values.extend(self.others.iter().filter(has_key).map(|label| label.value.clone()));
        values
    }

    /// Sets or removes one of the numeric labels that this crate uses internally.
    pub(crate) fn set_number(&mut self, key: &str, number: Option<i64>) {
        self.others.retain(|label| label.key.as_bytes() != key.as_bytes());
        if let Some(number) = number {
            let label =
                Label { key: key.into(), value: LabelValue::Number(number, Name::default()) };
            let place = self.others.partition_point(|other| other.key < label.key);
            self.others.insert(place, label);
        }
    }

    /// Drops the labels that `is_kept` refuses. The process id stays for as long as the thread id
    /// does.
    pub fn retain(mut self, is_kept: impl Fn(&LabelKey) -> bool) -> Self {
        if !is_kept(&LabelKey::Thread) {
            self.thread_name = Name::default();
        }
        self.tid = self.tid.filter(|_| is_kept(&LabelKey::Tid));
        self.tgid = self.tgid.filter(|_| self.tid.is_some() || is_kept(&LabelKey::Tgid));
        self.command = self.command.filter(|_| is_kept(&LabelKey::Command));
        self.cpu = self.cpu.filter(|_| is_kept(&LabelKey::Cpu));
        self.others.retain(|label| is_kept(&LabelKey::named(label.key.as_bytes())));
        self
    }
}

/// Shortens a container's full id to the 12 digits that `docker ps` shows and the label `container`
/// has. Returns `None` if `id` is no full id.
pub fn short_container_id(id: &str) -> Option<&str> {
    (id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| &id[..12])
}
