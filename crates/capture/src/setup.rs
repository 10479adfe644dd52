//! Opens a recording's rings and events, with stacks walked in the kernel wherever that works.

use operf_kernel::{Attached, Target};
use operf_record::Feed;

use crate::open_events::{OpenEvents, Sinks};
use crate::plan::LockPlan;
use crate::rings::SampleRings;
use crate::walkers::Walkers;
use crate::{CaptureError, Plan, WhyCopied};

/// How often to try for a moment in which the target starts no thread. After that, stacks are
/// copied: a thread may have an event twice, which only a copied sample shows.
const ATTEMPTS_TO_ATTACH: usize = 3;

/// All that a recording has open in the kernel.
pub struct Setup {
    pub sinks: Sinks,
    pub opened: OpenEvents,
    pub attached: Attached,
    /// Why no stacks are walked in the kernel, if the plan preferred that.
    pub why_copied: Option<WhyCopied>,
}

impl Setup {
    /// Opens all that `plan` needs on `target`. The BPF tables may take `kernel_budget` bytes.
    pub fn open(
        plan: &mut Plan,
        target: &Target,
        kernel_budget: usize,
    ) -> Result<Self, CaptureError> {
        let mut attempts_left = ATTEMPTS_TO_ATTACH;
        loop {
            let rings =
                SampleRings::map(&target.cpus()?, plan.interval(), plan.bytes_per_second())?;
            plan.fit_to_ring(rings.size());
            let mut feed = Feed::default();
            let walkers = if !plan.prefers_walk() {
                Ok(None)
            } else if attempts_left == 0 {
                Err(WhyCopied::Overlap)
            } else {
                Walkers::load(plan, kernel_budget, &rings, &mut feed).map(Some)
            };
            let (walkers, why_copied) = match walkers {
                Ok(walkers) => (walkers, None),
                Err(why) if plan.insists_on_walk() => return Err(CaptureError::CannotWalk(why)),
                Err(why) => (None, Some(why)),
            };
            if let (None, Some(LockPlan { tracepoints: Err(why), .. })) = (&walkers, &plan.locks) {
                let without_bpf = why_copied
                    .map_or("--unwind or --stack-size asks for copies".into(), |it| it.to_string());
                return Err(CaptureError::NoFutexCalls { without_bpf, why: why.clone() });
            }
            let mut sinks = Sinks { rings, walkers, feed };
            let (opened, attached) = OpenEvents::open(plan, target, &mut sinks)?;
            if attached.may_overlap && sinks.walkers.is_some() {
                attempts_left -= 1;
                continue;
            }
            if attached.may_overlap {
                sinks.feed.expect_overlap();
            }
            return Ok(Self { sinks, opened, attached, why_copied });
        }
    }
}
