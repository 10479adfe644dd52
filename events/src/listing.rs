//! Everything that a catalog can name, with what stands in the way of using it here.

use crate::builtin::Builtin;
use crate::hardware::TableRow;
use crate::pmu::{Pmu, TableSource};
use crate::schema::{Mask, MaskType, TableEvent, parse_number};
use crate::spec::MaskChoice;
use crate::tracepoint::{self, Tracefs};
use crate::{Catalog, Error, Event, Kind, Purpose, Unavailable};

/// An event in a list.
#[derive(Clone, Debug)]
pub struct Listed {
    /// The usual name.
    pub name: String,
    /// The other names.
    pub aliases: Vec<String>,
    /// What the event counts.
    pub description: String,
    /// What sort of event this is.
    pub kind: Kind,
    /// The code, if the event is from a table.
    pub code: Option<u64>,
    /// The kind of core that this entry is for, on a hybrid machine.
    pub pmu: Option<String>,
    /// The counters that can count the event, a bit each; `None` means all.
    pub counters: Option<u64>,
    /// The shortest sampling period that the event accepts.
    pub min_count: u64,
    /// How the masks may be chosen.
    pub mask_type: MaskType,
    /// The default mask, if there is one.
    pub default_mask: Option<DefaultMask>,
    /// The unit masks, if the event has any.
    pub masks: Vec<ListedMask>,
    /// Why the event cannot be used on this machine.
    pub unavailable: Option<Unavailable>,
}

/// How a table gives an event's default mask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DefaultMask {
    /// By its name.
    Name(String),
    /// By its number.
    Number(u32),
}

impl MaskType {
    /// OProfile's word for this type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mandatory => "mandatory",
            Self::Exclusive => "exclusive",
            Self::Bitmask => "bitmask",
        }
    }
}

/// A unit mask in a list.
#[derive(Clone, Debug)]
pub struct ListedMask {
    /// The mask's name, if it has one.
    pub name: Option<String>,
    /// The number by which users choose the mask.
    pub number: u32,
    /// What the mask selects.
    pub description: String,
    /// Why the mask cannot be used on this machine, unless that holds for the whole event.
    pub unavailable: Option<Unavailable>,
}

impl Listed {
    fn plain(name: String, description: String, kind: Kind) -> Self {
        Self {
            name,
            aliases: Vec::new(),
            description,
            kind,
            code: None,
            pmu: None,
            counters: None,
            min_count: 1,
            mask_type: MaskType::Mandatory,
            default_mask: None,
            masks: Vec::new(),
            unavailable: None,
        }
    }

    fn is_called(&self, name: &str) -> bool {
        self.aliases.iter().chain([&self.name]).any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Adds the masks that the vendor's table has for an event that OProfile's has too.
    fn absorb(&mut self, other: Self) {
        let is_new = |mask: &ListedMask| {
            mask.name.is_some() && self.masks.iter().all(|own| own.name != mask.name)
        };
        let new: Vec<ListedMask> = other.masks.into_iter().filter(is_new).collect();
        if !new.is_empty() && self.mask_type == MaskType::Mandatory {
            self.mask_type = MaskType::Exclusive;
        }
        if !new.is_empty() && self.masks.is_empty() {
            let description = "The event without a unit mask".to_owned();
            self.masks.push(ListedMask { name: None, number: 0, description, unavailable: None });
        }
        self.masks.extend(new);
    }
}

impl Catalog {
    /// The events of a cpu type's table; for a machine, the kernel's own and then the PMUs'.
    pub fn list(&self) -> Vec<Listed> {
        let has_pmu = !self.is_host() || self.has_pmu(Purpose::Counting);
        let lister = Lister { catalog: self, has_pmu };
        let mut events = Vec::new();
        if self.is_machine() || self.pmus[0].sources.is_empty() {
            events.extend(Builtin::all().map(|builtin| lister.builtin(&builtin)));
        }
        for pmu in &self.pmus {
            let mut of_pmu = lister.tables(pmu);
            for name in pmu.named_events().keys() {
                let mut listed =
                    of_pmu.iter().chain(events.iter().filter(|each| each.pmu.is_none()));
                if !listed.any(|each| each.is_called(name)) {
                    of_pmu.extend(lister.sysfs(pmu, name));
                }
            }
            let core = (self.pmus.len() > 1).then(|| pmu.name.clone());
            events.extend(of_pmu.into_iter().map(|event| Listed { pmu: core.clone(), ..event }));
        }
        events
    }
}

/// The tracepoints of this machine.
pub fn list_tracepoints() -> Result<Vec<Listed>, Unavailable> {
    let listed = |name: String| {
        let description = tracepoint::description(&name);
        Listed::plain(name, description, Kind::Tracepoint)
    };
    Ok(Tracefs::find()?.names().into_iter().map(listed).collect())
}

struct Lister<'a> {
    catalog: &'a Catalog,
    has_pmu: bool,
}

impl Lister<'_> {
    /// Why an event can be neither counted nor sampled here, if that is so.
    fn obstacle(&self, event: &Result<Event, Error>) -> Option<Unavailable> {
        match event {
            Ok(event) if !event.kind.needs_pmu() || !self.catalog.is_host() => None,
            _ if !self.has_pmu => Some(Unavailable::NoPmu),
            Ok(event) => match self.catalog.fit_to_machine(event.clone(), Purpose::Counting) {
                Err(Unavailable::OnlySampled) => {
                    self.catalog.fit_to_machine(event.clone(), Purpose::Sampling).err()
                }
                counted => counted.err(),
            },
            Err(Error::Unavailable { why, .. }) => Some(why.clone()),
            Err(_) => None,
        }
    }

    fn builtin(&self, builtin: &Builtin) -> Listed {
        let event = builtin.event(&builtin.names[0], &self.catalog.pmus);
        let plain = Listed::plain(event.name.clone(), event.description.clone(), event.kind);
        let aliases = builtin.names[1..].to_vec();
        let min_count = event.min_count;
        Listed { aliases, min_count, unavailable: self.obstacle(&Ok(event)), ..plain }
    }

    fn sysfs(&self, pmu: &Pmu, name: &str) -> Option<Listed> {
        let event = self.catalog.sysfs_event(pmu, name)?;
        let unavailable = self.obstacle(&event);
        Some(Listed {
            unavailable,
            ..Listed::plain(name.to_owned(), event.ok()?.description, Kind::Hardware)
        })
    }

    fn tables(&self, pmu: &Pmu) -> Vec<Listed> {
        let shown = if self.catalog.is_machine() { pmu.sources.len() } else { 1 };
        let mut listed: Vec<Listed> = Vec::new();
        for source in pmu.sources.iter().take(shown) {
            let mut events: Vec<&TableEvent> =
                source.table(&self.catalog.library).events.iter().collect();
            if !source.is_legacy {
                events.sort_by_key(|event| &event.name);
            }
            for event in events.into_iter().map(|event| self.table_event(pmu, source, event)) {
                match listed.iter_mut().find(|earlier| earlier.name == event.name) {
                    Some(earlier) => earlier.absorb(event),
                    None => listed.push(event),
                }
            }
        }
        listed
    }

    fn table_event(&self, pmu: &Pmu, source: &TableSource, event: &TableEvent) -> Listed {
        let descriptions = &self.catalog.descriptions;
        let layout = source.model.layout;
        let row = |mask: &Mask| TableRow { source, event, mask: mask.clone() };
        let listed_mask = |mask: &Mask| ListedMask {
            name: mask.name.clone(),
            number: mask.number(),
            description: descriptions.of_mask(layout, event, mask),
            unavailable: self.obstacle(&self.catalog.table_event(
                pmu,
                &row(mask),
                &MaskChoice::Default,
            )),
        };
        let mut masks: Vec<ListedMask> = event.masks.iter().map(listed_mask).collect();
        if !source.is_legacy {
            masks.sort_by(|left, right| left.name.cmp(&right.name));
        }
        // A reason that all the masks share is given once, for the event.
        let common = masks[0].unavailable.clone();
        let unavailable =
            common.filter(|why| masks.iter().all(|mask| mask.unavailable.as_ref() == Some(why)));
        if unavailable.is_some() {
            for mask in &mut masks {
                mask.unavailable = None;
            }
        }
        let default = event.default_mask();
        let counters = event.masks.iter().map(|mask| row(mask).counters());
        let has_masks = event.has_masks();
        Listed {
            code: Some(event.code),
            counters: counters.reduce(|all, next| Some(all? | next?)).flatten(),
            min_count: row(default.as_ref().unwrap_or(&event.masks[0])).min_count(),
            mask_type: if has_masks { event.mask_type } else { MaskType::Mandatory },
            default_mask: default.map(|mask| match &event.default {
                Some(name) if parse_number(name).is_none() => DefaultMask::Name(name.clone()),
                _ => DefaultMask::Number(mask.number()),
            }),
            masks: if has_masks { masks } else { Vec::new() },
            unavailable,
            ..Listed::plain(
                event.name.clone(),
                descriptions.of_event(layout, event),
                Kind::Hardware,
            )
        }
    }
}
