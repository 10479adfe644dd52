//! Event specifications, CPU detection and the table of each CPU model.
//!
//! A recorder takes [`Catalog::host`] and calls [`Catalog::select`] with the values of `--events`.
//! It then opens the [`groups_on`] each CPU, which hold the [`Encoding`]s that apply there.

mod builtin;
mod catalog;
mod constraint;
mod counters;
mod cpu;
mod cpu_type;
mod describe;
mod error;
mod event;
mod format;
mod groups;
mod hardware;
mod library;
mod listing;
mod pmu;
mod policy;
mod purpose;
mod resolve;
mod schema;
mod spec;
mod suggest;
mod table;
mod topdown;
mod tracepoint;
mod trial;
mod unavailable;
mod user_text;

pub use catalog::Catalog;
pub use constraint::Constraint;
pub use cpu_type::CpuType;
pub use error::Error;
pub use event::{Encoding, Event, Kind};
pub use groups::{Member, groups_on, open_group};
pub use hardware::Described;
pub use listing::{DefaultMask, Listed, ListedMask, list_tracepoints};
pub use policy::{Fallback, Selection};
pub use purpose::Purpose;
pub use schema::MaskType;
pub use topdown::TOPDOWN_METRICS;
pub use tracepoint::system_call_tracepoints;
pub use trial::try_open;
pub use unavailable::Unavailable;
