//! For how long each side of a comparison with a history was recorded.
//!
//! Two ranges of a history need not do the same work, so their costs compare only per unit of time.

use std::collections::BTreeMap;

use operf_profile::{Name, Profile, ReportingNote, Run};

use super::sides::{AFTER, BEFORE};

/// Hosts whose shares of the recorded time differ by less than this in all count as the same mix.
const LEAST_CHANGE_OF_HOSTS: f64 = 0.01;

/// The nanoseconds that a run of each side was recorded, summed over its hosts; 0 if unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exposure(pub [f64; 2]);

impl Exposure {
    /// `None` unless a side has a history.
    pub(super) fn of(sides: [&Profile; 2], notes: &mut Vec<ReportingNote>) -> Option<Self> {
        if sides.iter().flat_map(|side| &side.runs).all(|run| run.coverage.is_none()) {
            return None;
        }
        let exposure = Self(sides.map(|side| mean_nanoseconds(&side.runs)));
        let [before, after] = exposure.seconds();
        if exposure.unknown_side().is_some() {
            notes.push(ReportingNote::LengthUnknown);
        } else if before != after {
            notes.push(ReportingNote::ScaledToRecordedTime { before, after });
        }
        notes.extend(note_of_hosts(sides));
        Some(exposure)
    }

    /// The recorded time of each side, in whole seconds.
    pub fn seconds(self) -> [u64; 2] {
        self.0.map(|nanoseconds| (nanoseconds / 1e9).round() as u64)
    }

    /// The first side whose recorded time is unknown, if there is one.
    pub(super) fn unknown_side(self) -> Option<usize> {
        self.0.iter().position(|&nanoseconds| nanoseconds == 0.0)
    }

    /// The factor that scales the first side's costs to the recorded time of the second.
    pub(super) fn scale_of_before(self) -> f64 {
        self.0[AFTER] / self.0[BEFORE]
    }
}

fn mean_nanoseconds(runs: &[Run]) -> f64 {
    let nanoseconds = |run: &Run| match &run.coverage {
        Some(coverage) => coverage.recorded_by_host().map(|(_, time)| time as f64).sum(),
        None => run.outcome.duration_ns as f64,
    };
    let times = Vec::from_iter(runs.iter().map(nanoseconds));
    if times.contains(&0.0) { 0.0 } else { times.iter().sum::<f64>() / times.len().max(1) as f64 }
}

/// Warns if the hosts have different shares of the two sides' time, since scaling by time assumes
/// that all hosts are alike. The note names the host whose share fell most.
fn note_of_hosts(sides: [&Profile; 2]) -> Option<ReportingNote> {
    let mut changes = BTreeMap::<&Name, f64>::new();
    for (side, sign) in sides.into_iter().zip([-1.0, 1.0]) {
        let (_, coverage) = side.history()?;
        let whole = mean_nanoseconds(&side.runs).max(1.0);
        for (host, time) in coverage.recorded_by_host() {
            *changes.entry(host).or_default() += sign * time as f64 / whole;
        }
    }
    let moved = changes.values().map(|change| change.abs()).sum::<f64>() / 2.0;
    let (host, _) = changes.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    (moved >= LEAST_CHANGE_OF_HOSTS).then(|| ReportingNote::HostsDiffer { host: host.to_string() })
}
