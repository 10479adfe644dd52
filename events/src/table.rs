//! One CPU's events with includes resolved, and OProfile's rules for choosing a unit mask.

use std::collections::{HashMap, HashSet};

use crate::Error;
use crate::schema::{Mask, MaskType, TableEvent, parse_number};
use crate::spec::MaskChoice;

/// The events of one CPU. Every event has a mask, and every mask its own code, counters and period.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub events: Vec<TableEvent>,
    positions: HashMap<String, usize>,
}

impl Table {
    /// Adds events. An event that is here already keeps the masks that the new one does not replace.
    pub fn add(&mut self, events: Vec<TableEvent>) {
        for mut event in events {
            event.complete_masks();
            let Some(&position) = self.positions.get(&event.name) else {
                self.positions.insert(event.name.clone(), self.events.len());
                self.events.push(event);
                continue;
            };
            let old = &mut self.events[position];
            let identity = |mask: &Mask| mask.name.clone().ok_or(mask.number());
            let replaced: HashSet<_> = event.masks.iter().map(identity).collect();
            old.masks.retain(|mask| !replaced.contains(&identity(mask)));
            old.masks.append(&mut event.masks);
            old.code = event.code;
            old.description = event.description.or(old.description.take());
            old.default = event.default.or(old.default.take());
            old.min_count = event.min_count.or(old.min_count);
            if event.mask_type != MaskType::default() {
                old.mask_type = event.mask_type;
            }
        }
    }

    pub fn exactly(&self, name: &str) -> Option<&TableEvent> {
        self.positions.get(name).map(|&position| &self.events[position])
    }
}

impl Mask {
    /// The number by which users choose this mask.
    pub(crate) fn number(&self) -> u32 {
        self.number.unwrap_or(self.umask)
    }

    /// The mask's value for each field that sysfs's `format` folder may name.
    pub(crate) fn terms(&self) -> [(&'static str, u64); 9] {
        [
            ("event", self.code.unwrap_or(0)),
            ("umask", self.umask.into()),
            ("cmask", self.cmask.into()),
            ("inv", self.inv.into()),
            ("edge", self.edge.into()),
            ("any", self.any.into()),
            ("offcore_rsp", self.offcore_rsp),
            ("ldlat", self.ldlat),
            ("frontend", self.frontend),
        ]
    }

    /// OProfile's number for a mask in force. Named masks can share a unit mask, so for one that has
    /// `cmask` or flags this is all of `config` but the event code.
    pub(crate) fn extended_number(&self) -> u32 {
        let extras = self.cmask << 24
            | u32::from(self.inv) << 23
            | u32::from(self.any) << 21
            | u32::from(self.edge) << 18;
        if extras == 0 || self.name.is_none() {
            self.number()
        } else {
            extras | (self.umask & 0xff) << 8
        }
    }

    fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("{:#x}", self.number()))
    }
}

impl TableEvent {
    fn complete_masks(&mut self) {
        if self.masks.is_empty() {
            self.masks.push(Mask::default());
        }
        for mask in &mut self.masks {
            mask.code.get_or_insert(self.code);
            mask.period = mask.period.or(self.period);
            if mask.counters.is_empty() {
                mask.counters.clone_from(&self.counters);
            }
        }
    }

    /// Whether the event has any mask but the implied one.
    pub(crate) fn has_masks(&self) -> bool {
        !matches!(&self.masks[..], [only] if only.name.is_none() && only.number() == 0)
    }

    /// Whether the table names a default mask that the event lacks.
    pub(crate) fn has_false_default(&self) -> bool {
        self.default.is_some() && self.default_mask().is_none()
    }

    /// The table's default, or else the mask that stands for the bare name.
    pub(crate) fn default_mask(&self) -> Option<Mask> {
        let Some(default) = &self.default else {
            return self.masks.iter().find(|mask| mask.name.is_none()).cloned();
        };
        match parse_number(default) {
            Some(number) => self.numbered(number.try_into().ok()?).ok(),
            None => self.named(default).ok(),
        }
    }

    pub(crate) fn choose_mask(&self, choice: &MaskChoice) -> Result<Mask, Error> {
        let default = || {
            self.default_mask().ok_or_else(|| Error::MissingMask {
                event: self.name.clone(),
                code: self.code,
                choices: self.choices(""),
            })
        };
        match choice {
            MaskChoice::Default => default(),
            MaskChoice::Number(0) => self.numbered(0).or_else(|_| default()),
            MaskChoice::Number(number) => self.numbered(*number),
            MaskChoice::Name(name) => self.named(name),
        }
    }

    fn named(&self, name: &str) -> Result<Mask, Error> {
        let find = |equal: fn(&str, &str) -> bool| {
            self.masks.iter().find(|mask| mask.name.as_deref().is_some_and(|own| equal(own, name)))
        };
        let found = find(str::eq).or_else(|| find(str::eq_ignore_ascii_case));
        found.cloned().ok_or_else(|| self.invalid(name))
    }

    fn numbered(&self, number: u32) -> Result<Mask, Error> {
        let equal: Vec<&Mask> = self.masks.iter().filter(|mask| mask.number() == number).collect();
        match equal.first() {
            Some(&first) if equal.iter().all(|mask| mask.terms() == first.terms()) => {
                Ok(first.clone())
            }
            Some(_) => Err(Error::SharedMask {
                event: self.name.clone(),
                number,
                names: abridged(equal.iter().map(|mask| mask.label()).collect()),
            }),
            None => self.combined(number).ok_or_else(|| self.invalid(&format!("{number:#x}"))),
        }
    }

    /// The masks of a bitmask event that `number` has in it.
    pub(crate) fn parts_of(&self, number: u32) -> impl Iterator<Item = &Mask> {
        self.masks.iter().filter(move |mask| mask.number() != 0 && mask.number() & !number == 0)
    }

    fn combined(&self, number: u32) -> Option<Mask> {
        let first = self.parts_of(number).next()?;
        let union =
            |field: fn(&Mask) -> u32| self.parts_of(number).fold(0, |all, mask| all | field(mask));
        (self.mask_type == MaskType::Bitmask && union(Mask::number) == number).then(|| Mask {
            code: first.code,
            umask: union(|mask| mask.umask),
            number: Some(number),
            counters: first.counters.clone(),
            period: first.period,
            ..Mask::default()
        })
    }

    fn invalid(&self, mask: &str) -> Error {
        Error::InvalidMask {
            event: self.name.clone(),
            mask: mask.to_owned(),
            choices: self.choices(mask),
        }
    }

    /// Lists the masks for a message. If they do not all fit, those nearest to `wanted` come first.
    fn choices(&self, wanted: &str) -> String {
        let mut labels: Vec<String> = self.masks.iter().map(Mask::label).collect();
        if labels.len() > MOST_SHOWN && !wanted.is_empty() {
            let wanted = wanted.to_ascii_uppercase();
            labels.sort_by_cached_key(|label| {
                strsim::levenshtein(&label.to_ascii_uppercase(), &wanted)
            });
        }
        let labels = abridged(labels);
        match self.mask_type {
            MaskType::Bitmask if self.masks.iter().any(|mask| mask.name.is_some()) => {
                format!("{labels}; the mask field also takes any OR of their numbers")
            }
            MaskType::Bitmask => format!("any OR of {labels}"),
            _ => labels,
        }
    }
}

const MOST_SHOWN: usize = 12;

fn abridged(mut labels: Vec<String>) -> String {
    if labels.len() > MOST_SHOWN {
        let more = labels.split_off(MOST_SHOWN).len();
        labels.push(format!("and {more} more"));
    }
    labels.join(", ")
}
