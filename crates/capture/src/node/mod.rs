//! Has a Node command, and the Node processes that it starts, list their functions in perf maps.
//!
//! Only `NODE_OPTIONS` reaches all those processes and leaves `process.execArgv` alone. Node refuses
//! there the switches that stop V8's log, so each process also writes `isolate-*.log` into its
//! working folder, and we must remove it.

mod files;
mod launch;
mod switches;

pub(crate) use files::NodeFiles;
pub use files::StrayLog;
pub use launch::NodeLaunch;
