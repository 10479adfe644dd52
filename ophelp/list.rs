//! The events to be listed, in whichever form.

use anyhow::{Result, bail};
use operf_events::{Catalog, Listed, Unavailable, list_tracepoints};

pub struct EventList {
    pub cpu_type: String,
    pub model_name: String,
    pub counters: u8,
    pub events: Vec<Listed>,
    /// Why tracepoints are left out of this machine's list.
    pub no_tracepoints: Option<Unavailable>,
}

pub const SOURCES_NOTE: &str =
    "The descriptions are brief; the vendor's manual decides what an event counts.";

/// Whether any of `texts` has `word` in it, in any letter case.
pub fn mentions<'a>(word: &str, texts: impl IntoIterator<Item = &'a String>) -> bool {
    let word = word.to_lowercase();
    texts.into_iter().any(|text| text.to_lowercase().contains(&word))
}

/// Keeps the masks that match, or all if the event itself does. Tells whether anything matched.
fn narrow(event: &mut Listed, word: &str) -> bool {
    if mentions(word, event.aliases.iter().chain([&event.name, &event.description])) {
        return true;
    }
    event.masks.retain(|mask| {
        let dotted = mask.name.as_ref().map(|name| format!("{}.{name}", event.name));
        mentions(word, dotted.iter().chain([&mask.description]))
    });
    !event.masks.is_empty()
}

impl EventList {
    pub fn new(catalog: &Catalog, search: Option<&str>) -> Result<Self> {
        let mut events = catalog.list();
        let mut no_tracepoints = None;
        if catalog.is_host() {
            match list_tracepoints() {
                Ok(tracepoints) => events.extend(tracepoints),
                Err(why) => no_tracepoints = Some(why),
            }
        }
        if let Some(word) = search {
            events.retain_mut(|event| narrow(event, word));
            if events.is_empty() {
                let unsearched =
                    no_tracepoints.map(|why| format!(" (tracepoints were not searched: {why})"));
                bail!(
                    "no event has {word:?} in its name or description{}\nhint: try a shorter word",
                    unsearched.unwrap_or_default()
                );
            }
        }
        // What works comes first.
        events.sort_by_key(|event| event.unavailable.is_some());
        Ok(Self {
            cpu_type: catalog.cpu_type().name,
            model_name: catalog.model_name(),
            counters: catalog.counters(),
            events,
            no_tracepoints,
        })
    }

    /// A bit for each counter that can count `event`.
    pub fn counter_mask(&self, event: &Listed) -> u64 {
        event.counters.unwrap_or((1 << self.counters) - 1)
    }
}

/// The numbers of the bits that are set.
pub fn counter_numbers(mask: u64) -> impl Iterator<Item = u32> {
    (0..64).filter(move |counter| mask >> counter & 1 == 1)
}

/// A description with the remarks that OProfile's layouts have no place of their own for.
pub fn annotated(event: &Listed) -> String {
    let mut text = marked(&event.description, event.unavailable.as_ref());
    if !event.aliases.is_empty() {
        text += &format!(" [also: {}]", event.aliases.join(", "));
    }
    if let Some(pmu) = &event.pmu {
        text += &format!(" [on {pmu}]");
    }
    text
}

/// A description, with the reason why its event or mask cannot be used.
pub fn marked(description: &str, unavailable: Option<&Unavailable>) -> String {
    match unavailable {
        None => description.to_owned(),
        Some(Unavailable::NoPmu) => format!("{description} [unavailable: no PMU]"),
        Some(why) => format!("{description} [unavailable: {why}]"),
    }
}
