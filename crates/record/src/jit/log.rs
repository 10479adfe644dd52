//! Recent samples in JIT code, kept in case a late entry shows that their address had a new owner.

use std::collections::VecDeque;

use operf_profile::Timestamp;

use super::budget::{Charge, Pool};
use crate::observed::Held;

/// One process's samples, oldest first. The oldest are dropped when the logs of all processes
/// together outgrow their pool.
pub struct SampleLog {
    samples: VecDeque<(Timestamp, Held)>,
    bytes: usize,
    pool: Pool,
    charge: Charge,
}

fn bytes_of(sample: &Held) -> usize {
    // The queue may have room for as many again.
    2 * size_of::<(Timestamp, Held)>() + size_of_val(&*sample.frames)
}

impl Default for SampleLog {
    fn default() -> Self {
        Self::new(&Pool::default())
    }
}

impl SampleLog {
    pub fn new(pool: &Pool) -> Self {
        Self { samples: VecDeque::new(), bytes: 0, pool: pool.clone(), charge: pool.charge(0) }
    }

    pub fn is_full(&self) -> bool {
        self.pool.is_overdrawn()
    }

    pub fn push(&mut self, time: Timestamp, sample: Held) {
        while self.is_full()
            && let Some((_, oldest)) = self.samples.pop_front()
        {
            self.bytes -= bytes_of(&oldest);
            self.charge.set(self.bytes);
        }
        self.bytes += bytes_of(&sample);
        self.charge.set(self.bytes);
        self.samples.push_back((time, sample));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Held> {
        self.samples.iter().map(|(_, sample)| sample)
    }

    /// Each sample with its time, oldest first.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Timestamp, &mut Held)> {
        self.samples.iter_mut().map(|(time, sample)| (*time, sample))
    }

    pub fn forget_before(&mut self, settled: Timestamp) {
        self.samples.retain(|&(time, _)| time >= settled);
        self.samples.shrink_to(2 * self.samples.len());
        self.bytes = self.iter().map(bytes_of).sum();
        self.charge.set(self.bytes);
    }
}
