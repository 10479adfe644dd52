//! Other tools' files, in and out.

pub mod export;
pub mod gmon;
pub mod import;
pub mod oprofile;
mod pairs;
mod pprof;
mod syscap;

pub use pairs::call_pairs;
