//! Names the functions of a text. The list of probes is the best source, then the first frame of an
//! entry's stack, and last the name of the event.

use operf_profile::{FileOffset, Image, ImageKind, Name, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::line::{Event, Symbol};
use crate::{Described, TimedId};

/// The bits of an address that are the same wherever its file is loaded.
pub const WITHIN_PAGE: u64 = 0xfff;

#[derive(Clone, PartialEq, Eq, Hash)]
struct OwnedSymbol {
    function: Name,
    file: Option<Name>,
}

impl From<Symbol<'_>> for OwnedSymbol {
    fn from(symbol: Symbol<'_>) -> Self {
        Self { function: symbol.function.into(), file: symbol.file.map(Name::from) }
    }
}

/// One event at one address.
struct Probe {
    event: Name,
    /// The address at which it first fired.
    address: u64,
    is_return: bool,
    /// The function that a frame of its stack named.
    frame: Option<OwnedSymbol>,
    /// For an entry, the first probe that had the same name when this one first fired.
    group: Option<TimedId>,
}

/// The probes of one event, by address within the page and by whether they are returns.
type ProbesOfEvent = FxHashMap<(u64, bool), TimedId>;

#[derive(Default)]
pub struct Names {
    probes: Table<TimedId, Probe>,
    by_event: FxHashMap<Box<[u8]>, ProbesOfEvent>,
    /// The function of each event in the list of probes.
    listed: FxHashMap<Name, OwnedSymbol>,
    /// The first entry probe that had each name.
    groups: FxHashMap<OwnedSymbol, TimedId>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.probes.len() + self.listed.len()
    }

    pub fn id_of(&mut self, event: &Event<'_>) -> TimedId {
        let Event { name, address, is_return, .. } = *event;
        let key = (address & WITHIN_PAGE, is_return);
        if let Some(&id) = self.by_event.get(name).and_then(|ids| ids.get(&key)) {
            return id;
        }
        let id = self.probes.push(Probe {
            event: name.into(),
            address,
            is_return,
            frame: None,
            group: None,
        });
        self.by_event.entry(name.into()).or_default().insert(key, id);
        id
    }

    pub fn wants_frame(&self, id: TimedId) -> bool {
        !self.probes[id].is_return && self.probes[id].frame.is_none()
    }

    pub fn set_frame(&mut self, id: TimedId, symbol: Symbol<'_>) {
        self.probes[id].frame = Some(symbol.into());
    }

    pub fn list(&mut self, event: &[u8], symbol: Symbol<'_>) {
        self.listed.insert(event.into(), symbol.into());
    }

    /// At an entry's first hit, returns the earlier probe on a function of the same name, if any.
    pub fn join_group(&mut self, id: TimedId) -> Option<TimedId> {
        let probe = &self.probes[id];
        if probe.is_return || probe.group.is_some() {
            return None;
        }
        let first = *self.groups.entry(self.own_name(probe)).or_insert(id);
        self.probes[id].group = Some(first);
        (first != id).then_some(first)
    }

    /// Whether names that came later would have given other groups than [`Self::join_group`] did.
    pub fn has_regrouped(&self) -> bool {
        let mut groups = FxHashMap::default();
        let mut entries = self.probes.iter().filter(|(_, probe)| !probe.is_return);
        entries.any(|(id, probe)| {
            probe.group != Some(*groups.entry(self.own_name(probe)).or_insert(id))
        })
    }

    /// The best name that a probe has by itself.
    fn own_name(&self, probe: &Probe) -> OwnedSymbol {
        let known = self.listed.get(&probe.event).or(probe.frame.as_ref());
        known.cloned().unwrap_or_else(|| {
            let name =
                probe.event.as_bytes().rsplit(|&byte| byte == b':').next().unwrap_or_default();
            OwnedSymbol {
                function: name.strip_suffix(b"__return").unwrap_or(name).into(),
                file: None,
            }
        })
    }

    /// Each function, and how many of those in the list of probes never ran.
    pub fn describe(&self) -> (Table<TimedId, Described>, usize) {
        let entries = self.probes.rows().iter().filter(|probe| !probe.is_return);
        let by_address: FxHashMap<_, _> =
            entries.clone().map(|entry| (entry.address, entry)).collect();
        let by_event: FxHashMap<_, _> =
            entries.map(|entry| (entry.event.as_bytes(), entry)).collect();
        let named = self.probes.map(|probe| {
            if !probe.is_return || self.listed.contains_key(&probe.event) {
                return self.own_name(probe);
            }
            // A return's frame is in its caller, so it takes the name of its entry.
            let entry_event = probe.event.as_bytes().strip_suffix(b"__return");
            let entry = by_address.get(&probe.address).or_else(|| by_event.get(entry_event?));
            self.own_name(entry.copied().unwrap_or(probe))
        });
        let ran: FxHashSet<_> = named.rows().iter().collect();
        let idle: FxHashSet<_> = self.listed.values().filter(|name| !ran.contains(name)).collect();
        let described = named.map(|OwnedSymbol { function, file }| Described {
            image: match file {
                Some(path) => Image::without_file(path.clone(), ImageKind::File),
                None => Image::without_file("[unknown]", ImageKind::Label),
            },
            name: function.clone(),
            start: FileOffset(0),
            size: 0,
            address: 0,
        });
        (described, idle.len())
    }
}
