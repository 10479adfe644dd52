//! How a profiled command ended. A run that crashed has done less work, and so looks faster.

use std::fmt;

use nix::sys::signal::Signal;
use serde::{Deserialize, Serialize};

/// What ended a command. It is displayed as the rest of a sentence that begins "the command".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(tag = "how", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Ending {
    /// The command exited of its own accord.
    Exited { status: u32 },
    /// The command was killed by a signal that the recorder neither got nor sent.
    Killed { signal: u32 },
    /// The recorder was asked to stop, as by Ctrl-C, and passed that on to the command.
    Interrupted,
    /// The recorder asked the command to stop, as `--duration` had passed.
    TimeLimit,
}

impl Ending {
    /// An exit with status 0.
    pub const SUCCESS: Self = Self::Exited { status: 0 };

    /// Whether the user asked for this ending.
    pub fn was_requested(self) -> bool {
        matches!(self, Self::Interrupted | Self::TimeLimit)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited { status } => write!(formatter, "exited with status {status}"),
            Self::Killed { signal } => match Signal::try_from(signal.cast_signed()) {
                Ok(name) => write!(formatter, "was killed by {name} (signal {signal})"),
                Err(_) => write!(formatter, "was killed by signal {signal}"),
            },
            Self::Interrupted => formatter.write_str("was stopped by the user"),
            Self::TimeLimit => formatter.write_str("was stopped by --duration"),
        }
    }
}
