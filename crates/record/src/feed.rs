//! Reads the ring buffers in order of time, and hands the records that count to the recorder.
//!
//! Each record carries the id of its event, which gives its metric and the layout of its fields.
//! Two kinds are dropped here: those of other processes, when events are open on whole CPUs, and
//! those of an event that a thread has twice. Samples from the BPF walk are put together from their
//! parts, and the heap library's messages are merged in by time.

use operf_profile::{MetricId, Pid, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use operf_wire::heap::Inbox;
use operf_wire::order::{self, Turn, Window};
use operf_wire::walked::{Parts, Piece};
use operf_wire::{self as wire, Duplicates, Layout, Sample, Sideband, Switch, Throttle};

use crate::source::pass_on;
use crate::{News, Recorder, Spawners, Throttling};

/// What one ring holds.
#[derive(Clone, Copy, Debug)]
pub struct RingRole {
    /// The CPU that writes to the ring.
    pub cpu: u32,
    /// Sideband records have rings of their own, so that a flood of samples cannot cost us a
    /// mapping.
    pub holds_sideband: bool,
    /// Whether the ring was too full for another record when we looked.
    pub is_full: bool,
}

/// What the samples of an event are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The event's samples are counted as they come.
    Sampled,
    /// The event starts the BPF walk. A sample of its own means that the program could not send its
    /// output, and counts as lost.
    Trigger,
    /// The event carries the output of a BPF program.
    Output {
        /// Whether each piece of output states its own period.
        has_own_periods: bool,
    },
}

/// Routes records to the recorder, by the ids of their events.
#[derive(Debug, Default)]
pub struct Feed {
    events: FxHashMap<u64, (MetricId, Layout, Role)>,
    /// The start of a walked sample whose end is yet to come, by CPU.
    parts: FxHashMap<u32, Parts>,
    /// The processes to keep and their descendants, if events are open on whole CPUs for their
    /// sake.
    family: Option<FxHashSet<Pid>>,
    /// Set if a thread may have an event twice. Events are told apart by metric, period (the wall
    /// clock has two) and CPU.
    duplicates: Option<Duplicates<(MetricId, u64, u32)>>,
    /// The threads that keep making tasks, if those inherit the events.
    pub spawners: Option<Spawners>,
    /// For how long each metric's event has been throttled.
    pub throttling: Throttling,
    /// The messages of the preloaded library that reports allocations.
    pub inbox: Inbox,
    /// The metric that takes the samples in `inbox`.
    pub heap_metric: Option<MetricId>,
}

impl Feed {
    /// Says which event the records with `id` belong to.
    pub fn add_event(&mut self, id: u64, metric: MetricId, layout: Layout) {
        self.add_event_as(Role::Sampled, id, metric, layout);
    }

    /// Like [`Self::add_event`], for an event with any role.
    pub fn add_event_as(&mut self, role: Role, id: u64, metric: MetricId, layout: Layout) {
        self.events.insert(id, (metric, layout, role));
    }

    /// Drops all records but those of these processes and of the children that they make from now
    /// on.
    pub fn keep_only_family_of(&mut self, pids: &[Pid]) {
        self.family = Some(pids.iter().copied().collect());
    }

    /// Guards against counting twice a thread that was attached to after it had inherited events.
    pub fn expect_overlap(&mut self) {
        self.duplicates.get_or_insert_default();
    }

    /// Hands over the records that are due. `roles` describes each window.
    pub fn drain(
        &mut self,
        windows: &mut [Window<'_>],
        roles: &[RingRole],
        recorder: &mut Recorder,
    ) {
        recorder.read_jit_names();
        let holds_sideband = |window: usize| roles[window].holds_sideband;
        order::merge(windows, holds_sideband, |turn| {
            let Turn { record, is_last, .. } = turn;
            let role = roles[turn.window];
            if let Some(metric) = self.heap_metric
                && let Some((_, time)) = wire::id_and_time(record)
            {
                while let Some(message) = self.inbox.next_until(time) {
                    pass_on(&message, metric, recorder);
                }
            }
            if wire::kind_of(record) == Some(wire::kind::SAMPLE) {
                self.sample(record, role.cpu, recorder);
            } else if let Some((switch, (_, time))) =
                Switch::parse(record).zip(wire::id_and_time(record))
            {
                if self.family.as_ref().is_none_or(|family| family.contains(&switch.pid)) {
                    recorder.tell(&News::Switch { time, cpu: role.cpu, switch });
                }
            } else if let Some(throttle) = Throttle::parse(record) {
                if let Some(&(metric, ..)) = self.events.get(&throttle.id) {
                    recorder.note_throttling(metric);
                    self.throttling.add(metric, throttle);
                }
            } else {
                self.sideband(record, role, recorder);
            }
            // The kernel reports a loss only once there is room again, but the loss begins
            // after the last record of a full ring.
            if role.is_full && is_last {
                if role.holds_sideband {
                    recorder.distrust_processes();
                } else {
                    let time = recorder.latest_time();
                    recorder.tell(&News::RingOverflowed { time, cpu: role.cpu });
                }
            }
            self.count_ahead(&turn, role.cpu, recorder)
        });
        if let Some(metric) = self.heap_metric {
            while let Some(message) = self.inbox.next_due() {
                pass_on(&message, metric, recorder);
            }
            self.inbox.tidy();
        }
    }

    /// The fast path for samples without stacks: counts those that follow a record in its ring, up
    /// to the next sideband record of any ring. Their order among other rings' samples does not
    /// matter, so they skip the merge. Without this they take four times as long or more (`server`).
    /// Returns how many bytes it has consumed.
    #[inline]
    fn count_ahead(&mut self, turn: &Turn<'_>, cpu: u32, recorder: &mut Recorder) -> usize {
        let now = wire::id_and_time(turn.record).map_or(Timestamp(0), |(_, time)| time);
        let limit = turn.next_sideband.min(recorder.end_of_slice(now));
        let mut rest = turn.following;
        while wire::kind_of(rest) == Some(wire::kind::SAMPLE)
            && let Some(record) = wire::size_of_first(rest).and_then(|size| rest.get(..size))
            && let Some((id, time)) = wire::id_and_time(record)
            && let Some(&(metric, layout, Role::Sampled)) = self.events.get(&id)
            && layout.is_flat()
            && time < limit
            && let Some(first) = layout.sample(record).map(|sample| Sample { cpu, ..sample })
        {
            let run = layout.flat_run(rest, record.len(), limit);
            let taken = if self.wants(id, metric, &layout, &first) {
                recorder.add_flat_run(metric, &first, run)
            } else {
                run.hits().count()
            };
            if taken == 0 {
                break;
            }
            rest = &rest[taken * record.len()..];
        }
        turn.following.len() - rest.len()
    }

    #[inline]
    fn sample(&mut self, record: &[u8], cpu: u32, recorder: &mut Recorder) {
        if self.try_sample(record, cpu, recorder).is_none() {
            let losses = recorder.losses();
            losses.samples = losses.samples.saturating_add(1);
        }
    }

    /// The result is `None` for a sample that cannot be read.
    #[inline]
    fn try_sample(&mut self, record: &[u8], cpu: u32, recorder: &mut Recorder) -> Option<()> {
        let mut sample = Sample { cpu, ..Sample::default() };
        let (id, _) = wire::id_and_time(record)?;
        let &(metric, layout, role) = self.events.get(&id)?;
        if role == Role::Trigger {
            return None;
        }
        layout.fill(&mut sample, record)?;
        if !self.wants(id, metric, &layout, &sample) {
            return Some(());
        }
        let Role::Output { has_own_periods } = role else {
            recorder.add_sample(metric, &sample);
            return Some(());
        };
        let with_period =
            |own| Sample { period: if has_own_periods { own } else { sample.period }, ..sample };
        match self.parts.entry(cpu).or_default().add(sample.raw)? {
            Piece::Sample(walked) => {
                let sample = Sample {
                    stack: walked.copy,
                    stack_room: walked.copy_limit.into(),
                    walked: Some(&walked),
                    ..with_period(walked.period)
                };
                recorder.add_sample(metric, &sample);
            }
            Piece::Ordinary { period } => recorder.add_sample(metric, &with_period(period)),
            Piece::Heap(event) => {
                recorder.tell(&News::Heap { time: sample.time, origin: (&sample).into(), event });
            }
            Piece::Nothing => {}
        }
        Some(())
    }

    /// Whether a sample is of one of our processes, and not from an event's second copy.
    #[inline]
    fn wants(&mut self, id: u64, metric: MetricId, layout: &Layout, sample: &Sample<'_>) -> bool {
        self.family.as_ref().is_none_or(|family| family.contains(&sample.pid))
            && self.duplicates.as_mut().is_none_or(|duplicates| {
                !duplicates.is_duplicate(sample.tid, (metric, layout.period, sample.cpu), id)
            })
    }

    fn sideband(&mut self, record: &[u8], role: RingRole, recorder: &mut Recorder) {
        let Some((sideband, (_, time))) = Sideband::parse(record).zip(wire::id_and_time(record))
        else {
            return;
        };
        match sideband {
            Sideband::Lost(count) if role.holds_sideband => {
                let losses = recorder.losses();
                losses.sideband = losses.sideband.saturating_add(count);
                recorder.distrust_processes();
            }
            _ if self.follows(&sideband) => recorder.add_sideband(time, &sideband),
            _ => {}
        }
    }

    /// Keeps track of which processes are ours, and says whether the record is about one of them.
    fn follows(&mut self, sideband: &Sideband<'_>) -> bool {
        if let (Some(duplicates), Sideband::Exited { tid, .. }) = (&mut self.duplicates, sideband) {
            duplicates.forget(*tid);
        }
        if let Some(spawners) = &mut self.spawners {
            spawners.follow(sideband);
        }
        let Some(family) = &mut self.family else { return true };
        match *sideband {
            Sideband::Forked { pid, parent_pid, .. } => {
                let is_ours = family.contains(&parent_pid);
                if is_ours {
                    family.insert(pid);
                } else {
                    // An unrelated process may have been given the pid of one of ours that has
                    // ended.
                    family.remove(&pid);
                }
                is_ours
            }
            Sideband::Mapped(wire::Mapped { pid, .. })
            | Sideband::Named { pid, .. }
            | Sideband::Exited { pid, .. } => family.contains(&pid),
            Sideband::CgroupMade { .. } | Sideband::Lost(_) | Sideband::Dropped(_) => true,
        }
    }
}
