//! What the recorder offers its sources: the stacks of samples, and a place for observations.

use std::borrow::Cow;

use operf_profile::{
    Marker, MetricId, Note, Pid, RecordingNote, Slices, Tally, Tid, Timestamp, Window,
};
use operf_wire::Sample;

use crate::aggregator::Aggregator;
use crate::code::CodeId;
use crate::observed::{Amendment, Comm, Group, Held, Labels, Origin, Stack};
use crate::processes::{LockName, Processes};
use crate::unwind::Reach;
use crate::{Host, Settings};

/// The processes and the aggregator, as a source sees them.
pub struct Context {
    pub(crate) settings: Settings,
    pub(crate) processes: Processes,
    pub(crate) aggregator: Aggregator,
    /// The present window, but for its observations.
    pub(crate) window: Window,
    /// Set while the segment is over its budget and cannot be closed, because saving lags.
    pub(crate) is_cramped: bool,
    /// The samples of the present window that lost their callers for that, and their labels.
    pruned: u64,
    unlabelled: u64,
    /// The label `lock` of what is being observed.
    lock: Option<LockName>,
}

impl Context {
    pub(crate) fn new(settings: Settings, host: Box<dyn Host>) -> Self {
        Self {
            processes: Processes::new(&settings, host),
            settings,
            aggregator: Aggregator::default(),
            window: Window::default(),
            is_cramped: false,
            pruned: 0,
            unlabelled: 0,
            lock: None,
        }
    }

    /// Counts a sample as kept, and puts its frames into `stack`: at least the innermost.
    #[inline]
    pub fn take_sample(&mut self, sample: &Sample<'_>, wants_callers: bool, stack: &mut Stack) {
        let found = self.processes.find_stack(&self.settings, sample, wants_callers, stack);
        self.window.samples += 1;
        self.window.losses.unmapped += u64::from(found.is_unmapped);
        self.window.losses.truncated_stacks += u64::from(found.reach != Reach::Whole);
    }

    /// The frame that stands for a marker.
    pub fn marker(&mut self, marker: Marker) -> CodeId {
        self.processes.code.marker(marker)
    }

    /// The threads of a process that have not exited.
    pub fn threads_of(&self, pid: Pid) -> Vec<Tid> {
        self.processes.threads_of(pid)
    }

    /// Whether a thread is the only one of its process that has not exited.
    pub(crate) fn is_last_thread(&self, pid: Pid, tid: Tid) -> bool {
        self.processes.is_last_thread(pid, tid)
    }

    /// The labels of an origin, which stay good when its process has gone.
    pub(crate) fn lasting_labels(&mut self, origin: Origin) -> Labels {
        let (labels, _) = self.processes.labels(&self.settings, origin);
        self.processes.keep_for_good(&labels);
        labels
    }

    /// Whether a thread is known to have exited. Its last samples come after the sideband record of that.
    pub fn has_exited(&mut self, origin: Origin) -> bool {
        self.processes.has_exited(origin)
    }

    /// Adds a note to the present window.
    pub fn note(&mut self, note: impl Into<Note>) {
        self.window.notes.push(note.into());
    }

    /// Adds what a sample at `time` stands for. If its JIT frames had other owners, it moves later.
    #[inline]
    pub fn observe(
        &mut self,
        metric: MetricId,
        origin: Origin,
        time: Timestamp,
        stack: &Stack,
        tally: Tally,
    ) {
        let slices = self.settings.slice_at(time);
        let counted = self.observe_in(metric, origin, slices, &stack.frames, tally);
        if let Some((group, frames)) = counted.filter(|_| stack.has_jit_frames) {
            self.processes.log_jit_sample(origin.pid, time, group, &frames, tally);
        }
    }

    /// Adds the nanoseconds of a stretch of time, to each slice the part that lies in it.
    pub fn observe_time(
        &mut self,
        metric: MetricId,
        origin: Origin,
        mut time: std::ops::Range<Timestamp>,
        frames: &[CodeId],
    ) {
        while !time.is_empty() {
            let mut slices = self.settings.slice_at(time.start);
            let mut weight =
                self.settings.end_of_slice(time.start).min(time.end).nanoseconds_since(time.start);
            if let Some(slices) =
                slices.as_mut().filter(|_| Some(weight) == self.settings.slice_ns())
            {
                slices.count = time.end.nanoseconds_since(time.start) / weight;
                weight *= slices.count;
            }
            let tally = Tally { count: slices.map_or(1, |slices| slices.count), weight };
            self.observe_in(metric, origin, slices, frames, tally);
            time.start.0 += weight;
        }
    }

    /// Gives the observations that `observe` makes the label of a lock.
    pub(crate) fn with_lock(&mut self, lock: LockName, observe: impl FnOnce(&mut Self)) {
        self.lock = Some(lock);
        observe(self);
        self.lock = None;
    }

    /// Returns what the observation was counted under, unless it waits for its labels.
    #[inline]
    fn observe_in<'a>(
        &mut self,
        metric: MetricId,
        origin: Origin,
        slices: Option<Slices>,
        frames: &'a [CodeId],
        tally: Tally,
    ) -> Option<(Group, Cow<'a, [CodeId]>)> {
        let (labels, is_final) = self.processes.labels(&self.settings, origin);
        let group = Group { metric, labels: Labels { lock: self.lock, ..labels }, slices };
        if !is_final {
            self.processes
                .hold_until_exec_ends(origin.pid, Held { group, frames: frames.into(), tally });
            return None;
        }
        Some(self.count(group, frames, tally))
    }

    /// Adds to the aggregator, and returns as much of the group and the stack as there was room for.
    #[inline]
    pub(crate) fn count<'a>(
        &mut self,
        group: Group,
        frames: &'a [CodeId],
        tally: Tally,
    ) -> (Group, Cow<'a, [CodeId]>) {
        let (group, frames) = match self.is_cramped {
            true => (self.without_labels(group, tally), self.pruned_if_new(frames, tally)),
            false => (group, frames.into()),
        };
        self.aggregator.add(&group, &frames, tally);
        (group, frames)
    }

    /// Each label multiplies the counts that a stack can have, so only the application and its
    /// cgroup stay.
    #[cold]
    fn without_labels(&mut self, group: Group, tally: Tally) -> Group {
        let labels = Labels {
            thread_name: Comm::default(),
            pid: None,
            command: None,
            tid: None,
            cpu: None,
            lock: None,
            ..group.labels
        };
        let bare = Group { labels, slices: None, ..group };
        if bare != group {
            self.unlabelled += tally.count;
        }
        bare
    }

    /// With this, new stacks are no more than the instructions of the programs.
    #[cold]
    fn pruned_if_new<'a>(&mut self, frames: &'a [CodeId], tally: Tally) -> Cow<'a, [CodeId]> {
        match *frames {
            [outermost, _, _, .., innermost] if !self.aggregator.has_stack(frames) => {
                self.pruned += tally.count;
                vec![outermost, self.marker(Marker::Pruned), innermost].into()
            }
            _ => frames.into(),
        }
    }

    /// Counts what the processes have held back, and what has moved among their JIT code.
    pub(crate) fn apply_amendments(&mut self) {
        for amendment in self.processes.take_amendments() {
            match amendment {
                Amendment::Add(held) => _ = self.count(held.group, &held.frames, held.tally),
                Amendment::Retract(held) => {
                    self.aggregator.retract(&held.group, &held.frames, held.tally);
                }
            }
        }
    }

    /// Says what detail the present window has given up.
    pub(crate) fn note_lost_detail(&mut self) {
        if let samples @ 1.. = std::mem::take(&mut self.pruned) {
            self.note(RecordingNote::StacksPruned { samples });
        }
        if let samples @ 1.. = std::mem::take(&mut self.unlabelled) {
            self.note(RecordingNote::LabelsDropped { samples });
        }
    }
}
