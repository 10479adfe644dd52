//! What the recorder offers its sources: it finds the stacks of samples, and counts observations.

use std::borrow::Cow;
use std::ops::Range;

use operf_profile::{
    Marker, MetricId, Note, Pid, RecordingNote, Slices, Tally, Tid, Timestamp, Window,
};
use operf_wire::Sample;

use crate::aggregator::Aggregator;
use crate::code::CodeId;
use crate::observed::{Amendment, Comm, Group, Held, Labels, LockName, Origin, Stack};
use crate::processes::Processes;
use crate::unwind::Reach;
use crate::{Host, Settings};

/// The processes and the aggregator, as a source sees them.
pub struct Context {
    pub(crate) settings: Settings,
    pub(crate) processes: Processes,
    pub(crate) aggregator: Aggregator,
    /// The present window's times, losses and notes. Its observations are in the aggregator.
    pub(crate) window: Window,
    /// Set while the segment is far over its budget and cannot be closed, because saving lags. New
    /// observations then give up detail, so that memory stays bounded.
    pub(crate) is_cramped: bool,
    /// The samples of the present window whose stacks were pruned while `is_cramped` was set.
    pruned: u64,
    /// The samples of the present window that lost labels while `is_cramped` was set.
    unlabelled: u64,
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
        }
    }

    /// Adds a sample to the window's totals, and fills `stack` with its frames. There is always at
    /// least the innermost.
    #[inline]
    pub fn take_sample(&mut self, sample: &Sample<'_>, wants_callers: bool, stack: &mut Stack) {
        let outcome = self.processes.find_stack(&self.settings, sample, wants_callers, stack);
        self.window.samples += 1;
        self.window.losses.unmapped += u64::from(outcome.is_unmapped);
        self.window.losses.truncated_stacks += u64::from(outcome.reach != Reach::Whole);
    }

    /// The frame that stands for a marker.
    pub fn marker(&mut self, marker: Marker) -> CodeId {
        self.processes.code.marker(marker)
    }

    /// The threads of a process that have not exited.
    pub fn threads_of(&self, pid: Pid) -> Vec<Tid> {
        self.processes.threads_of(pid)
    }

    /// The labels of an origin. What they refer to is kept even after its process has gone.
    pub(crate) fn lasting_labels(&mut self, origin: Origin) -> Labels {
        let (labels, _) = self.processes.labels(&self.settings, origin);
        self.processes.keep_for_good(&labels);
        labels
    }

    /// Whether a thread's exit record has come. Its last samples can still follow that record.
    pub fn has_exited(&mut self, origin: Origin) -> bool {
        self.processes.has_exited(origin)
    }

    /// Adds a note to the present window.
    pub fn note(&mut self, note: impl Into<Note>) {
        self.window.notes.push(note.into());
    }

    /// Counts what a sample at `time` stands for. If its JIT frames turn out to belong to other
    /// functions, the count is moved later.
    #[inline]
    pub fn observe(
        &mut self,
        metric: MetricId,
        origin: Origin,
        time: Timestamp,
        stack: &Stack,
        tally: Tally,
    ) {
        self.observe_sample(metric, Subject { origin, lock: None }, time, stack, tally);
    }

    /// Counts the nanoseconds of a stretch of time. Each time slice gets the part that lies in it.
    pub fn observe_time(
        &mut self,
        metric: MetricId,
        origin: Origin,
        time: Range<Timestamp>,
        frames: &[CodeId],
    ) {
        self.observe_stretch(metric, Subject { origin, lock: None }, time, frames);
    }

    /// Gives `observe` a view of the context whose observations have the label of a lock.
    pub(crate) fn with_lock(&mut self, lock: LockName, observe: impl FnOnce(&mut LockContext<'_>)) {
        observe(&mut LockContext { context: self, lock });
    }

    #[inline]
    fn observe_sample(
        &mut self,
        metric: MetricId,
        subject: Subject,
        time: Timestamp,
        stack: &Stack,
        tally: Tally,
    ) {
        let slices = self.settings.slice_at(time);
        let counted = self.observe_in(metric, subject, slices, &stack.frames, tally);
        if stack.has_jit_frames
            && let Some((group, frames)) = counted
        {
            self.processes.log_jit_sample(subject.origin.pid, time, group, &frames, tally);
        }
    }

    fn observe_stretch(
        &mut self,
        metric: MetricId,
        subject: Subject,
        mut time: Range<Timestamp>,
        frames: &[CodeId],
    ) {
        while !time.is_empty() {
            let mut slices = self.settings.slice_at(time.start);
            let end = self.settings.end_of_slice(time.start).min(time.end);
            let mut weight = end.nanoseconds_since(time.start);
            // Consecutive slices that the stretch fills completely share one observation.
            if let Some(slices) = &mut slices
                && Some(weight) == self.settings.slice_ns()
            {
                slices.count = time.end.nanoseconds_since(time.start) / weight;
                weight *= slices.count;
            }
            let tally = Tally { count: slices.map_or(1, |slices| slices.count), weight };
            self.observe_in(metric, subject, slices, frames, tally);
            time.start.0 += weight;
        }
    }

    /// Labels and counts an observation, and returns the group and stack that it was counted under.
    /// The result is `None` if it is held back until its labels are final.
    #[inline]
    fn observe_in<'a>(
        &mut self,
        metric: MetricId,
        Subject { origin, lock }: Subject,
        slices: Option<Slices>,
        frames: &'a [CodeId],
        tally: Tally,
    ) -> Option<(Group, Cow<'a, [CodeId]>)> {
        let (labels, is_final) = self.processes.labels(&self.settings, origin);
        let group = Group { metric, labels: Labels { lock, ..labels }, slices };
        if !is_final {
            self.processes
                .hold_until_exec_ends(origin.pid, Held { group, frames: frames.into(), tally });
            return None;
        }
        Some(self.count(group, frames, tally))
    }

    /// Adds to the aggregator, and returns as much of the group and the stack as there was room
    /// for.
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

    /// Drops all labels but the application and its cgroup, since each one multiplies the counts
    /// that a stack can have.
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

    /// Cuts a stack that the segment lacks down to its outermost and innermost frames, with a
    /// marker between them. The tree then grows only with the number of distinct instructions.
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

    /// Counts the observations that were held back, and moves those whose JIT code was renamed.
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

    /// Adds notes on the detail that the present window has given up.
    pub(crate) fn note_lost_detail(&mut self) {
        if let samples @ 1.. = std::mem::take(&mut self.pruned) {
            self.note(RecordingNote::StacksPruned { samples });
        }
        if let samples @ 1.. = std::mem::take(&mut self.unlabelled) {
            self.note(RecordingNote::LabelsDropped { samples });
        }
    }
}

/// What the labels of an observation are made from.
#[derive(Clone, Copy)]
struct Subject {
    origin: Origin,
    lock: Option<LockName>,
}

/// A view of the [`Context`] that gives each observation the label `lock`.
pub(crate) struct LockContext<'a> {
    context: &'a mut Context,
    lock: LockName,
}

impl LockContext<'_> {
    /// See [`Context::observe`].
    pub fn observe(
        &mut self,
        metric: MetricId,
        origin: Origin,
        time: Timestamp,
        stack: &Stack,
        tally: Tally,
    ) {
        let subject = Subject { origin, lock: Some(self.lock) };
        self.context.observe_sample(metric, subject, time, stack, tally);
    }

    /// See [`Context::observe_time`].
    pub fn observe_time(
        &mut self,
        metric: MetricId,
        origin: Origin,
        time: Range<Timestamp>,
        frames: &[CodeId],
    ) {
        let subject = Subject { origin, lock: Some(self.lock) };
        self.context.observe_stretch(metric, subject, time, frames);
    }
}
