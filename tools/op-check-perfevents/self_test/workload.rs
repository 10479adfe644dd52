//! The program that is measured: this one, running two loops in the ratio of three to one.

use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::Context;
use nix::time::{ClockId, clock_gettime};
use operf_sys::known_loops::KNOWN_LOOPS;
use operf_sys::{CommandLine, WaitingChild};

/// The first loop's share of the turns, in percent.
pub const FIRST_SHARE: f64 = 75.0;
const PARTS: [u64; 2] = [3, 1];
/// The loops alternate this often, so that a change of the core's speed meets both.
const ROUNDS: u64 = 7;
const LENGTH: Duration = Duration::from_millis(300);
const TRIAL_TURNS: NonZeroU64 = NonZeroU64::new(200_000).unwrap();

/// Runs each loop for its parts of `turns`, in each round.
pub fn run_loops(turns: NonZeroU64) {
    for _ in 0..ROUNDS {
        for (known, parts) in KNOWN_LOOPS.iter().zip(PARTS) {
            (known.caller)(turns.saturating_mul(parts.try_into().expect("no part is 0")));
        }
    }
}

/// A size of the program: the turns of one part in one round.
#[derive(Clone, Copy)]
pub struct Workload(NonZeroU64);

impl Workload {
    /// Next to nothing but the program's start and end.
    pub const EMPTY: Self = Self(NonZeroU64::MIN);

    /// A workload that takes about [`LENGTH`] here, on a fast core or in an emulator.
    pub fn calibrated() -> anyhow::Result<Self> {
        let cpu_time = || clock_gettime(ClockId::CLOCK_THREAD_CPUTIME_ID).map(Duration::from);
        let start = cpu_time()?;
        run_loops(TRIAL_TURNS);
        let trial = (cpu_time()? - start).max(Duration::from_micros(100));
        let turns = TRIAL_TURNS.get() as f64 * LENGTH.div_duration_f64(trial);
        Ok(Self(NonZeroU64::new(turns as u64).unwrap_or(TRIAL_TURNS)))
    }

    /// The turns of both loops together.
    pub fn turns(self) -> u64 {
        self.0.get() * ROUNDS * PARTS.iter().sum::<u64>()
    }

    pub fn prepare(self) -> anyhow::Result<WaitingChild> {
        let program = std::env::current_exe().context("cannot find this program's own file")?;
        let words = [program.into_os_string(), format!("--run-loops={}", self.0).into()];
        Ok(CommandLine::of(&words).prepare()?)
    }
}
