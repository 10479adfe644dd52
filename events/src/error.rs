//! Why an event cannot be had. Each message ends with what to try.

use std::path::{Path, PathBuf};

use crate::schema::Mistake;
use crate::{Purpose, Unavailable};

/// The most events that `--events` may name.
pub(crate) const MOST_EVENTS: usize = 24;

/// A mistake in an event specification or a table, or an event that the machine lacks.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what the variants and fields are")]
pub enum Error {
    #[error(
        "unknown event {name}\nhint: {}`ophelp` lists the events of this machine",
        did_you_mean(nearest)
    )]
    UnknownEvent { name: String, nearest: Vec<String> },
    #[error("the event name {name} fits {} in another letter case\nhint: write it as the one you mean", candidates.join(" and "))]
    AmbiguousName { name: String, candidates: Vec<String> },
    #[error("invalid event specification {spec}: {problem}\nhint: write {}", purpose.grammar())]
    Syntax { spec: String, problem: String, purpose: Purpose },
    #[error(
        "the braces in the list of events {0} do not pair up\nhint: write a group as '{{cycles,instructions}}', in quotes and with no group inside"
    )]
    Braces(String),
    #[error(
        "the list of events is empty\nhint: name an event, or leave the flag out for the default"
    )]
    NoEvents,
    #[error(
        "{0} events were given, and the limit is {MOST_EVENTS}\nhint: spread them over several runs"
    )]
    TooManyEvents(usize),
    #[error(
        "the count {count} for event {event} is too low: the minimum is {minimum}\nhint: give a larger count, or none for the default"
    )]
    CountTooLow { event: String, count: u64, minimum: u64 },
    #[error("invalid unit mask {mask} for event {event}\nhint: it takes {choices}")]
    InvalidMask { event: String, mask: String, choices: String },
    #[error(
        "event {event} has no default unit mask\nhint: write {event}.MASK, where MASK is {choices}"
    )]
    MissingMask { event: String, code: u64, choices: String },
    #[error(
        "the unit mask {number:#x} of event {event} is shared by several names\nhint: give one of them: {names}"
    )]
    SharedMask { event: String, number: u32, names: String },
    #[error("cannot use event {event}: {why}\nhint: {}", why.alternative())]
    Unavailable { event: String, why: Unavailable },
    #[error("cannot count the top-down metrics: {0}\nhint: {hint}", hint = Unavailable::NoSlots.alternative())]
    NoTopdown(Unavailable),
    #[error("cannot look up the tracepoint {name}: {why}\nhint: {}{}", did_you_mean(nearest), why.alternative())]
    Tracefs { name: String, why: Unavailable, nearest: Vec<String> },
    #[error("event {0} is given twice\nhint: give each event, with its unit mask and modes, once")]
    Repeated(String),
    #[error(
        "no counter is left for event {event}: the CPU has {counters}, and some events need a particular one\nhint: give fewer events"
    )]
    NoCounter { event: String, counters: u8 },
    #[error(
        "unknown cpu type {name}\nhint: {}`ophelp --list-cpus` lists them",
        did_you_mean(nearest)
    )]
    UnknownCpuType { name: String, nearest: Vec<String> },
    #[error(
        "there is no event table for the cpu type {0}\nhint: `ophelp --list-cpus` lists those that have one"
    )]
    NoTable(String),
    #[error("cannot read event tables from {}: {cause}\nhint: OPROFILE_EVENTS_DIR names a folder of YAML files in UTF-8", path.display())]
    UnreadableTable { path: PathBuf, cause: String },
    #[error("{}:{line}: {problem}\nhint: correct this event table, or unset OPROFILE_EVENTS_DIR", path.display())]
    TableMistake { path: PathBuf, line: usize, problem: String },
}

fn did_you_mean(nearest: &[String]) -> String {
    if nearest.is_empty() {
        String::new()
    } else {
        format!("did you mean {}? ", nearest.join(" or "))
    }
}

impl Error {
    pub(crate) fn in_table(path: &Path, Mistake { line, problem }: Mistake) -> Self {
        Self::TableMistake { path: path.to_owned(), line, problem }
    }
}
