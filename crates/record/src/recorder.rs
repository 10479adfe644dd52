//! The centre of a recording: hands each record to the processes and to its source, and ends
//! windows and segments.
//!
//! The caller ends a *window* about once a second, which sends the counts on and frees them. The
//! tables that the counts refer to (stacks, locations and label sets) go on growing, so a window
//! also ends its *segment* when they near their budget. The next segment starts with empty tables,
//! which bounds the memory of a recording of any length.

use std::rc::Rc;
use std::time::Duration;

use operf_profile::{
    Losses, Metric, MetricId, Name, Note, Observation, Outcome, Pid, RecordingNote, RunTime, Table,
    Timestamp, Window,
};
use operf_wire::{FlatRun, Sample, Sideband};

use crate::source::Shared;
use crate::{
    Batch, Context, CutStacks, Host, KernelCache, News, Outlet, Settings, Source, WalkCounts,
};

/// A segment ends after this long, if it has not filled its budget before.
const LONGEST_SEGMENT: Duration = Duration::from_secs(3600);

/// A metric, and where its samples go.
struct Measured {
    metric: Metric,
    source: Box<dyn Source>,
    samples: u64,
    /// What its weights are multiplied by, to make up for the time in which it took no samples.
    scale: f64,
}

/// Follows processes through their records, and has sources turn their samples into observations.
pub struct Recorder {
    context: Context,
    metrics: Table<MetricId, Measured>,
    outlet: Box<dyn Outlet>,
    /// The sum of the windows that have ended.
    ended: Outcome,
    /// When the present segment's first window began; `None` until that has ended.
    segment_start: Option<RunTime>,
    latest_time: Timestamp,
}

impl Recorder {
    /// A recorder that has seen nothing yet.
    pub fn new(settings: Settings, host: Box<dyn Host>, outlet: Box<dyn Outlet>) -> Self {
        Self {
            context: Context::new(settings, host),
            metrics: Table::default(),
            outlet,
            ended: Outcome::default(),
            segment_start: None,
            latest_time: Timestamp::default(),
        }
    }

    /// Adds a metric, which must be done before the first window ends. `source` builds the source
    /// that takes its samples.
    pub fn add_metric<S: Source + 'static>(
        &mut self,
        metric: Metric,
        source: impl FnOnce(MetricId, &Metric) -> S,
    ) -> MetricId {
        let id = operf_profile::Id::from_index(self.metrics.len());
        let source = Box::new(source(id, &metric));
        self.metrics.push(Measured { source, metric, samples: 0, scale: 1.0 })
    }

    /// Adds several metrics that share one source. Returns the first, under which that source takes
    /// its samples.
    pub fn add_metrics<S: Source + 'static, const N: usize>(
        &mut self,
        metrics: [Metric; N],
        source: impl FnOnce([MetricId; N]) -> S,
    ) -> MetricId {
        let ids = metrics.map(|metric| self.add_metric(metric, |_, _| Shared));
        self.metrics[ids[0]].source = Box::new(source(ids));
        ids[0]
    }

    /// Keeps the BPF walk's cache filled from now on. The walk may be asked to copy up to
    /// `longest_copy` bytes of a stack.
    pub fn attach_kernel_cache(&mut self, cache: Rc<dyn KernelCache>, longest_copy: u32) {
        if let Some(architecture) = self.context.settings.architecture {
            self.context.processes.attach_kernel_cache(cache, architecture, longest_copy);
        }
    }

    /// How the BPF walks have gone, if there is such a walk.
    pub fn walk_counts(&self) -> Option<WalkCounts> {
        self.context.processes.walk_counts()
    }

    /// Makes sure that we know a process, asking the host about one that we have not seen start.
    pub fn introduce(&mut self, pid: Pid) {
        self.context.processes.meet(pid);
    }

    /// Says when the run starts, if that is later than its settings said.
    pub fn start_at(&mut self, time: Timestamp) {
        self.context.settings.start_time = time;
    }

    /// Takes a sample. Records must come in order of time.
    #[inline]
    pub fn add_sample(&mut self, metric: MetricId, sample: &Sample<'_>) {
        self.latest_time = sample.time;
        if sample.cgroup != 0 {
            self.context.processes.see_cgroup(sample.pid, sample.cgroup);
        }
        let measured = &mut self.metrics[metric];
        measured.samples += 1;
        measured.source.take_sample(&mut self.context, sample);
        self.keep_to_budget();
    }

    /// Offers a source a run of samples without stacks, which starts with `first`. Returns how many
    /// it has counted by its fast path.
    #[inline]
    pub(crate) fn add_flat_run(
        &mut self,
        metric: MetricId,
        first: &Sample<'_>,
        run: FlatRun<'_>,
    ) -> usize {
        let measured = &mut self.metrics[metric];
        let taken = measured.source.take_flat_run(&mut self.context, first, run);
        measured.samples += taken as u64;
        taken
    }

    /// Takes a sideband record. Records must come in order of time.
    pub fn add_sideband(&mut self, time: Timestamp, sideband: &Sideband<'_>) {
        self.latest_time = time;
        if let Sideband::Lost(count) | Sideband::Dropped(count) = *sideband {
            let losses = self.losses();
            losses.samples = losses.samples.saturating_add(count);
        }
        self.tell(&News::Sideband { time, sideband });
        self.context.processes.follow(time, sideband);
    }

    /// Passes news on to every source.
    pub fn tell(&mut self, news: &News<'_>) {
        if let News::Switch { time, .. } | News::Heap { time, .. } = *news {
            self.latest_time = time;
        }
        self.for_each_source(|source, context| source.hear(context, news));
    }

    fn for_each_source(&mut self, mut visit: impl FnMut(&mut dyn Source, &mut Context)) {
        for measured in self.metrics.rows_mut() {
            visit(&mut *measured.source, &mut self.context);
        }
        self.keep_to_budget();
    }

    /// Forgets what we know of every process, because sideband records were lost. The host is asked
    /// anew.
    pub fn distrust_processes(&mut self) {
        self.context.processes.forget_all();
    }

    /// Reads what runtimes have written about their code, and looks whether they have moved any.
    /// Call it before handing over later samples.
    pub fn read_jit_names(&mut self) {
        self.context.processes.read_jit_names();
        self.context.processes.look_for_remappings();
    }

    /// Reads the command lines of new programs. Call it after each drain, with a time up to which
    /// all records have come.
    pub fn read_command_lines(&mut self, now: Timestamp) {
        self.context.processes.read_command_lines(now);
    }

    /// Whether samples wait for another call of [`Self::read_command_lines`], which should come
    /// soon.
    pub fn awaits_command_lines(&self) -> bool {
        self.context.processes.awaits_command_lines()
    }

    /// The losses of the present window, to add to.
    pub fn losses(&mut self) -> &mut Losses {
        &mut self.context.window.losses
    }

    /// Adds a note to the present window.
    pub fn note(&mut self, note: impl Into<Note>) {
        self.context.note(note);
    }

    /// Notes that the kernel paused a metric's event.
    pub fn note_throttling(&mut self, metric: MetricId) {
        let name = &self.metrics[metric].metric.name;
        let throttled = &mut self.context.window.losses.throttled;
        if !throttled.contains(name) {
            throttled.push(name.clone());
        }
    }

    /// Makes each sample of a metric stand for `scale` periods, from the present window on.
    pub fn scale_weights(&mut self, metric: MetricId, scale: f64) {
        self.metrics[metric].scale = scale;
    }

    /// Frees what belongs to threads and processes that have ended, and has the sources count what
    /// they hold. Call it about once a second, with a time up to which all records have come.
    pub fn tidy(&mut self, now: Timestamp) {
        self.latest_time = self.latest_time.max(now);
        self.for_each_source(|source, context| source.catch_up(context, now));
        self.context.processes.tidy(now);
        self.gather();
        let Context { aggregator, processes, .. } = &mut self.context;
        aggregator.describe_new_rows(processes);
        processes.close_idle_files();
        self.keep_to_budget();
    }

    /// Ends the present window at `now`. Returns false if it goes on, as the outlet has no room.
    pub fn cut(&mut self, now: Timestamp) -> bool {
        self.latest_time = self.latest_time.max(now);
        let has_room = self.outlet.has_room();
        if has_room {
            self.end_window(false);
        }
        has_room
    }

    /// Ends the run at `now`, and gives the outlet the last batch.
    pub fn finish(mut self, now: Timestamp) {
        self.latest_time = now;
        self.for_each_source(|source, context| source.finish(context, now));
        self.distrust_processes();
        let Outcome { samples, losses, .. } = self.outcome();
        for note in self.context.processes.notes(samples) {
            self.note(note);
        }
        if losses.sideband > 0 {
            self.note(RecordingNote::NoticesLost { notices: losses.sideband });
        }
        if losses.unmapped > samples / 100 {
            self.note(RecordingNote::UnmappedSamples { samples: losses.unmapped });
        }
        self.end_window(true);
    }

    /// Brings into the aggregator the counts that sources and processes still hold.
    fn gather(&mut self) {
        for measured in self.metrics.rows_mut() {
            measured.source.flush(&mut self.context);
        }
        self.context.apply_amendments();
    }

    /// Ends the window early if the segment has filled its budget. If the outlet has no room for
    /// that, the segment may grow by half before observations give up detail.
    #[inline]
    fn keep_to_budget(&mut self) {
        let footprint = self.context.aggregator.footprint();
        let budget = self.context.settings.segment_budget();
        if footprint > budget {
            match self.outlet.has_room() {
                true => self.end_window(false),
                false => self.context.is_cramped = footprint > budget + budget / 2,
            }
        }
    }

    #[cold]
    fn end_window(&mut self, is_last: bool) {
        for measured in self.metrics.rows_mut() {
            measured.source.state_levels(&mut self.context, self.latest_time);
        }
        self.gather();
        let window = self.start_next_window();
        let start = window.start;
        let end = window.end;
        let mut batch = self.take_batch(window);
        if self.segment_start.is_none() {
            batch.update.metrics = self.metrics.rows().iter().map(|it| it.metric.clone()).collect();
        }
        let age = end.0 - self.segment_start.get_or_insert(start).0;
        let is_due = age >= RunTime::from(LONGEST_SEGMENT).0 || self.outlet.wants_new_segment();
        batch.is_last = is_last;
        batch.update.ends_segment = !is_last && (is_due || self.is_segment_full());
        self.context.is_cramped = false;
        if batch.update.ends_segment {
            self.end_segment();
        }
        self.outlet.take(batch);
    }

    /// Returns the window that has ended, still without its observations.
    fn start_next_window(&mut self) -> Window {
        let context = &mut self.context;
        context.note_lost_detail();
        context.processes.code.images.has_new_files = false;
        let end = context.settings.run_time(self.latest_time).max(context.window.start);
        let next = Window { start: end, ..Window::default() };
        let mut window = std::mem::replace(&mut context.window, next);
        window.end = end;
        self.ended.add(&Window { notes: Vec::new(), ..window.clone() });
        window
    }

    /// Makes a batch of `window` and of the aggregator's counts and new rows.
    fn take_batch(&mut self, window: Window) -> Batch {
        let Context { aggregator, processes, settings, .. } = &mut self.context;
        let mut batch = aggregator.cut(processes);
        batch.listed_functions = std::mem::take(&mut processes.listed_functions);
        batch.reads_runtimes = settings.reads_runtimes;
        let Window { mut observations, mut retracted, .. } =
            std::mem::take(&mut batch.update.window);
        for dated in observations.iter_mut().chain(&mut retracted) {
            let Observation { metric, tally, .. } = &mut dated.observation;
            let scale = self.metrics[*metric].scale;
            if scale > 1.0 {
                tally.weight = (tally.weight as f64 * scale) as u64;
            }
        }
        batch.update.window = Window { observations, retracted, ..window };
        batch
    }

    /// Whether the segment should end for its size. Call it when the counts have just left, and
    /// only the tables remain. Closing those before they are quite full leaves each window room for
    /// its counts.
    fn is_segment_full(&self) -> bool {
        let Context { aggregator, settings, .. } = &self.context;
        let budget = settings.segment_budget();
        aggregator.footprint() > budget / 4 * 3
            || aggregator.footprint_of_summed_counts() > 2 * budget
    }

    /// Frees the segment's tables, and the code ids that it did not use and that nothing holds.
    fn end_segment(&mut self) {
        self.segment_start = None;
        let closed = std::mem::take(&mut self.context.aggregator);
        let mut is_held = self.context.processes.code.table.rows.marks();
        for measured in self.metrics.rows() {
            measured.source.visit_held_code(&mut |code| is_held[code] = true);
        }
        let budget = self.context.settings.code_budget();
        self.context.processes.free_unused(is_held, closed.code(), budget);
    }

    /// The samples and losses so far.
    pub fn outcome(&self) -> Outcome {
        let mut outcome = self.ended.clone();
        outcome.add(&self.context.window);
        outcome
    }

    /// Why and where most of the stacks have been cut so far, if any has.
    pub fn cut_stacks(&mut self) -> Option<CutStacks> {
        self.context.processes.cut_stacks()
    }

    /// How many samples of a metric have come.
    pub fn samples_of(&self, metric: MetricId) -> u64 {
        self.metrics[metric].samples
    }

    /// When the slice of time that holds `time` ends.
    #[inline]
    pub(crate) fn end_of_slice(&self, time: Timestamp) -> Timestamp {
        self.context.settings.end_of_slice(time)
    }

    /// The time of the latest record.
    pub(crate) fn latest_time(&self) -> Timestamp {
        self.latest_time
    }

    /// How many threads have exited.
    pub fn exited_threads(&self) -> u64 {
        self.context.processes.exited_threads
    }

    /// The sorted names of the processes that still run. There are none while `pid` itself runs.
    pub fn survivors_of(&self, pid: Pid) -> Vec<Name> {
        self.context.processes.survivors_of(pid)
    }

    /// About how many bytes it takes to remember the processes. This visits each of them.
    pub fn footprint_of_processes(&self) -> usize {
        self.context.processes.footprint()
    }

    /// The size in bytes of a process's list of mappings, which a new mapping may have to copy.
    pub fn size_of_mappings(&self, pid: Pid) -> usize {
        self.context.processes.size_of_mappings(pid)
    }

    /// Whether the code that a process generates is named from its memory, and needs no perf map.
    pub fn reads_generated_code(&mut self, pid: Pid) -> bool {
        self.context.processes.reads_generated_code(pid)
    }

    /// Whether some process generates code, whose names should be read often.
    pub fn runs_jit_code(&self) -> bool {
        self.context.processes.runs_jit_code()
    }

    /// Whether some process runs Python, whose frames must be read soon after each sample.
    pub fn runs_python(&self) -> bool {
        self.context.processes.runs_python()
    }

    /// Whether a file has been opened in the present window. Its names are best read before it can
    /// change.
    pub fn has_new_files(&self) -> bool {
        self.context.processes.code.images.has_new_files
    }
}
