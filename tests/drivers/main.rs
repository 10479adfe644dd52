//! The tools on a scripted kernel, which plays the PMU drivers of machines that we do not have.

#![warn(clippy::disallowed_methods)]

mod client;
mod counting;
mod figures;
mod machine;
mod models;
mod opens;
mod pmu;
mod rules;
mod sampling;
mod self_test;
