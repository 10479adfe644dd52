//! Tests in an emulated arm64 machine, whose kernel drives a PMU. `.ci/build-arm64` comes first.

mod guest;
mod machines;
mod pmu;
mod stacks;
