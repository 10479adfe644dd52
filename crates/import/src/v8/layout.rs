//! The JSON of a `.cpuprofile`, which is the type `Profiler.Profile` of Chrome's DevTools protocol.

use serde::Deserialize;

use crate::Problem;

pub fn damaged(cause: impl ToString) -> Problem {
    Problem::Damaged(".cpuprofile", cause.to_string())
}

/// A whole profile. Its times are in microseconds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CpuProfile {
    /// The tree of calls.
    pub nodes: Vec<Node>,
    pub start_time: f64,
    pub end_time: f64,
    /// The innermost node of each sample. Some profiles have only the nodes' counts.
    #[serde(default)]
    pub samples: Vec<u32>,
    /// The time from each sample's predecessor, or from the start.
    #[serde(default)]
    pub time_deltas: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub id: u32,
    pub call_frame: CallFrame,
    #[serde(default)]
    pub hit_count: u32,
    #[serde(default)]
    pub children: Box<[u32]>,
    /// The caller. Profiles that were taken out of a trace have this in place of `children`.
    pub parent: Option<u32>,
    /// The node's own samples, by line.
    #[serde(default)]
    pub position_ticks: Box<[LineTicks]>,
}

/// A function. Its line and column count from 0, and are -1 where unknown.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CallFrame {
    pub function_name: Box<str>,
    pub url: Box<str>,
    pub line_number: i32,
    pub column_number: Option<i32>,
}

#[derive(Deserialize)]
pub struct LineTicks {
    /// The line's number, counted from 1.
    pub line: i32,
    pub ticks: u32,
}
