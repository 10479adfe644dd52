//! Event names and tables, `ophelp`, `ocount` and `op-check-perfevents`.

#![warn(clippy::disallowed_methods)]

mod counting;
mod counting_as_root;
mod libpfm;
mod machines;
mod ophelp;
mod reference;
mod specs;
mod support;
mod user_tables;
