//! Tests in emulated machines: amd64 ones with other kernels than the host's, and an arm64 one whose
//! kernel drives a PMU. For that, `.ci/build-arm64` comes first.

#![warn(clippy::disallowed_methods)]

#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod guest;
#[cfg(target_arch = "x86_64")]
mod kernels;
mod machines;
mod pmu;
mod stacks;
