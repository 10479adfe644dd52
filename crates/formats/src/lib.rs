//! Other tools' files, in and out.

pub mod gmon;
pub mod oprofile;
mod pairs;

pub use pairs::call_pairs;
