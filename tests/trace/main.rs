//! `optrace`, from texts and on live programs.

#![warn(clippy::disallowed_methods)]

mod choosing;
mod fibers;
mod live;
mod memory;
mod reference;
mod safety;
mod support;
mod targets;
mod views;
