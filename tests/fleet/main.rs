//! `opfleet` and `fleet:URL`, with real servers on loopback.

#![warn(clippy::disallowed_methods)]

mod access;
mod answers;
mod faults;
mod proxy;
mod support;
