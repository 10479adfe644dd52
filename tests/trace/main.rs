//! `optrace`, from texts and on live programs.

mod choosing;
mod live;
mod reference;
mod safety;
mod support;
mod views;
