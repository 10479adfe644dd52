//! Descriptions of events and masks: the table's own, ours by name, or else the name spelt out.

use std::cell::OnceCell;

use crate::event::NO_MASK;
use crate::schema::{Layout, Mask, Note, TableEvent};

macro_rules! built {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

static TEXTS: [&[u8]; 3] = [built!("x86"), built!("arm"), built!("power")];

/// A combination of more masks than this is not described part by part.
const MOST_PARTS: usize = 4;

/// Abbreviations that mean the same wherever vendors use them.
#[rustfmt::skip]
const WORDS: [(&str, &str); 27] = [
    ("BR", "branch"), ("CMPL", "completed"), ("COND", "conditional"), ("CYC", "cycles"),
    ("DISP", "dispatched"), ("DRAM", "DRAM"), ("DTLB", "data TLB"), ("FIN", "finished"),
    ("FP", "floating point"), ("FWD", "forward"), ("INST", "instruction"),
    ("ITLB", "instruction TLB"), ("LD", "load"), ("LLC", "last-level cache"), ("MEM", "memory"),
    ("MISP", "mispredicted"), ("MPRED", "mispredicted"), ("MRK", "marked"), ("PF", "prefetch"),
    ("PREF", "prefetch"), ("RD", "read"), ("RFO", "read for ownership"), ("SNP", "snoop"),
    ("STLB", "second-level TLB"), ("TLB", "TLB"), ("UOPS", "micro-ops"), ("WR", "write"),
];

/// Turns a name into words, adding no meaning that the name lacks.
pub(crate) fn spell_out(name: &str) -> String {
    let parts = name.strip_prefix("PM_").unwrap_or(name).split(['_', '-', '.']);
    let words = parts.filter(|part| !part.is_empty()).map(|part| {
        match WORDS.iter().find(|(short, _)| short.eq_ignore_ascii_case(part)) {
            Some((_, word)) => (*word).to_owned(),
            None if part.contains(|each: char| each.is_ascii_digit()) => part.to_ascii_uppercase(),
            None => part.to_ascii_lowercase(),
        }
    });
    let mut text = words.collect::<Vec<_>>().join(" ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// For each architecture, texts sorted by `EVENT` or `EVENT.MASK` in upper case.
#[derive(Debug, Default)]
pub(crate) struct Descriptions([OnceCell<Vec<(&'static str, &'static str)>>; 3]);

impl Descriptions {
    pub fn find(&self, layout: Layout, key: &str) -> Option<String> {
        let index = match layout {
            Layout::Intel | Layout::Amd => 0,
            Layout::Arm => 1,
            Layout::Power => 2,
        };
        let texts = self.0[index]
            .get_or_init(|| postcard::from_bytes(TEXTS[index]).expect("the build script wrote it"));
        let key = key.to_ascii_uppercase();
        let position = texts.binary_search_by_key(&key.as_str(), |entry| entry.0).ok()?;
        Some(texts[position].1.to_owned())
    }

    pub fn of_event(&self, layout: Layout, event: &TableEvent) -> String {
        let ours = || self.find(layout, &event.name);
        event.description.clone().or_else(ours).unwrap_or_else(|| spell_out(&event.name))
    }

    pub fn of_mask(&self, layout: Layout, event: &TableEvent, mask: &Mask) -> String {
        let mut text = self.meaning(layout, event, mask).unwrap_or_else(|| {
            let is_combined = !event.masks.contains(mask);
            let parts = event.parts_of(mask.number()).map(|part| self.meaning(layout, event, part));
            match parts.collect::<Option<Vec<_>>>() {
                _ if !event.has_masks() => NO_MASK.to_owned(),
                Some(parts) if is_combined && parts.len() <= MOST_PARTS => parts.join("; "),
                _ if is_combined => "Several unit masks together".to_owned(),
                _ => "See the vendor's manual for this unit mask".to_owned(),
            }
        });
        for note in &mask.notes {
            text += match note {
                Note::Deprecated => "; deprecated",
                Note::Alone => "; the vendor says to collect it alone",
                Note::Errata => "; subject to errata",
                Note::NeedsConfig1 => "; needs an offcore_rsp value from a table of your own",
            };
        }
        text
    }

    fn meaning(&self, layout: Layout, event: &TableEvent, mask: &Mask) -> Option<String> {
        let own_key = mask.name.as_ref().map(|name| format!("{}.{name}", event.name));
        let mut keys = mask.like.iter().chain(&own_key);
        let like_name = mask.like.as_ref().and_then(|like| Some(like.split_once('.')?.1));
        let ours = || keys.find_map(|key| self.find(layout, key));
        mask.description
            .clone()
            .or_else(ours)
            .or_else(|| mask.name.as_deref().or(like_name).map(spell_out))
    }
}
