//! What the figures of the viewer and the flame graph count.

use operf_profile::{Metric, Name, Rate, Unit};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quantity {
    Samples,
    Nanoseconds,
    Events,
    /// Bytes, or what another tool's file has a word for.
    #[serde(untagged)]
    Amount(String),
}

impl Quantity {
    /// An event is shown as samples if they all weigh the same, and else by their weights.
    pub fn of(event: &Metric) -> Self {
        match (event.rate, event.unit) {
            _ if event.spoken_amount_word().is_some() => Self::of_weights(event),
            (Rate::Period(_), Unit::Count | Unit::CpuNanoseconds) => Self::Samples,
            _ => Self::of_weights(event),
        }
    }

    pub fn of_weights(event: &Metric) -> Self {
        match event.spoken_amount_word() {
            Some(word) => Self::Amount(Name::from(word).to_string()),
            None if event.unit.is_time() => Self::Nanoseconds,
            None => Self::Events,
        }
    }
}
