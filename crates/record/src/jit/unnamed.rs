//! Tells the user when JIT code went without names, and what would give them.

use std::collections::BTreeMap;

use operf_profile::{Name, RecordingNote, UnnamedCause};
use operf_sys::clocks::Unconvertible;

use super::{JitCode, Lookup, Owner};

/// The counts of [`JitCode`], summed over the processes of one program.
#[derive(Debug, Default)]
struct Doubt {
    unnamed: u64,
    contested: u64,
    lost: u64,
    has_file: bool,
    problem: Option<String>,
    undated: u64,
    clock_problem: Option<Unconvertible>,
}

/// The samples in JIT code that have no name or a doubtful one, by program.
#[derive(Debug, Default)]
pub struct JitDoubts(BTreeMap<Name, Doubt>);

impl JitDoubts {
    pub fn add(&mut self, program: &[u8], code: &JitCode) {
        // If there is a file, the addresses that were forgotten might yet have got names.
        let (mut unnamed, mut lost) = match code.entries.exists() {
            true => (0, code.lost + code.forgotten),
            false => (code.forgotten, code.lost),
        };
        for seen in code.seen.values() {
            match seen.owner {
                Lookup::Settled(Owner::Function(_)) => {}
                Lookup::Settled(Owner::Lost) => lost += seen.hits,
                _ => unnamed += seen.hits,
            }
        }
        if unnamed + lost + code.contested + code.undated > 0 {
            let doubt = self.0.entry(program.into()).or_default();
            doubt.unnamed += unnamed;
            doubt.lost += lost;
            doubt.contested += code.contested;
            doubt.undated += code.undated;
            doubt.clock_problem = code.entries.clock_problem().or(doubt.clock_problem);
            doubt.has_file |= code.entries.exists();
            doubt.problem = code.entries.problem.clone().or(doubt.problem.take());
        }
    }

    /// Makes notes of unnamed or contested samples if they are at least 1% of all `samples`, and of
    /// any that lost their names to the memory limit or to a clock that could not be converted.
    pub fn notes(&self, samples: u64) -> Vec<RecordingNote> {
        let matters = |count: u64| count > 0 && count >= samples / 100;
        let mut notes = Vec::new();
        for (program, doubt) in &self.0 {
            let &Doubt { unnamed, contested, lost, has_file, ref problem, .. } = doubt;
            let program = || program.to_string();
            if matters(unnamed) {
                let cause = match problem {
                    Some(problem) => UnnamedCause::Unusable(problem.clone()),
                    None if has_file => UnnamedCause::NotListed,
                    None => UnnamedCause::NoFile,
                };
                notes.push(RecordingNote::JitCodeUnnamed {
                    program: program(),
                    samples: unnamed,
                    cause,
                });
            }
            if let Some(cause) = doubt.clock_problem
                && doubt.undated > 0
            {
                notes.push(RecordingNote::JitTimesUnusable {
                    program: program(),
                    samples: doubt.undated,
                    cause: cause.to_string(),
                });
            }
            if lost > 0 {
                notes.push(RecordingNote::JitNamesLost { program: program(), samples: lost });
            }
            if matters(contested) {
                notes.push(RecordingNote::JitNamesContested {
                    program: program(),
                    samples: contested,
                });
            }
        }
        notes
    }
}
