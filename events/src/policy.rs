//! What to do where the machine lacks an event. A trial open decides, since sysfs can mislead.

use std::fmt;

use nix::errno::Errno;

use crate::pmu::Pmu;
use crate::trial::is_refusal;
use crate::{Catalog, Constraint, Error, Event, Kind, Purpose, Unavailable, try_open};

/// How what is counted differs from what was asked for. It displays as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fallback {
    /// The clock stands in for cycles, as no event was named. That is no cause for a warning.
    Default,
    /// The clock stands in for this cycles event, and the user should be warned.
    Named(String),
    /// The time in virtual machines is left out.
    WithoutGuests,
}

impl Fallback {
    /// Returns [`Self::WithoutGuests`] if any event had to exclude guests. Apple's driver asks for that
    /// on any machine, so it does not count.
    pub fn for_guests<'a>(events: impl IntoIterator<Item = &'a Event>) -> Option<Self> {
        let mut encodings = events.into_iter().flat_map(|event| &event.encodings);
        encodings
            .any(|it| it.exclude_guest && !it.pmu.starts_with("apple"))
            .then_some(Self::WithoutGuests)
    }
}

impl fmt::Display for Fallback {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cycles = match self {
            Self::Default => "cycles",
            Self::Named(name) => name,
            Self::WithoutGuests => {
                return formatter.write_str(
                    "this host hands its counters to its virtual machines, so the time in those is left out",
                );
            }
        };
        write!(
            formatter,
            "this machine has no usable hardware counters (no PMU): \
             using CPU_CLOCK, in nanoseconds, instead of {cycles}"
        )
    }
}

/// The events to open.
#[derive(Clone, Debug)]
pub struct Selection {
    /// What will really be counted.
    pub events: Vec<Event>,
    /// Where that is not what was asked for.
    pub fallbacks: Vec<Fallback>,
}

impl Catalog {
    /// Whether hardware events work. Where we may open nothing at all, sysfs has to answer.
    pub fn has_pmu(&self, purpose: Purpose) -> bool {
        let cycles = self.generic_cycles("cycles");
        match try_open(&cycles, &cycles.encodings[0], purpose) {
            Ok(_) => true,
            Err(error) => is_refusal(error) && self.pmus.iter().any(Pmu::is_in_sysfs),
        }
    }

    /// The event in the form that this machine takes, on the kinds of core that have it.
    /// A lack of permission is left for the real open to find.
    pub fn fit_to_machine(&self, mut event: Event, purpose: Purpose) -> Result<Event, Unavailable> {
        if !event.kind.needs_pmu() {
            return Ok(event);
        }
        let mut absence = Unavailable::NotImplemented;
        for encoding in std::mem::take(&mut event.encodings) {
            let taken = match (encoding.constraint, purpose) {
                (Constraint::NeedsSlots, Purpose::Sampling) => Err(Unavailable::OnlyCounted),
                (Constraint::OnlyPrecise, Purpose::Counting) => Err(Unavailable::OnlySampled),
                (Constraint::OnlyPrecise, _) if encoding.precise == 0 => {
                    Err(Unavailable::NoPreciseSamples)
                }
                _ => match try_open(&event, &encoding, purpose) {
                    Ok(taken) => Ok(taken),
                    Err(_) if !self.has_pmu(purpose) => return Err(Unavailable::NoPmu),
                    Err(error) if is_refusal(error) => Ok(encoding),
                    Err(Errno::ENOENT) => Err(Unavailable::NotImplemented),
                    Err(error) => return Err(Unavailable::Rejected(error)),
                },
            };
            match taken {
                Ok(encoding) => event.encodings.push(encoding),
                Err(why) => absence = why,
            }
        }
        event.is_partial = event.encodings.len() < self.pmus.len();
        if event.encodings.is_empty() { Err(absence) } else { Ok(event) }
    }

    /// Whether some PMU here takes precise samples. Arm's accepts `precise_ip`, and ignores it.
    pub fn offers_precise_samples(&self) -> bool {
        self.pmus.iter().any(Pmu::offers_precise_samples)
    }

    /// The event to use if none is named: cycles, or without a PMU the clock.
    pub fn default_event(&self, purpose: Purpose) -> Event {
        if !self.has_pmu(purpose) {
            return self.clock_event();
        }
        let generic = || self.fit_to_machine(self.generic_cycles("cycles"), purpose);
        let cycles = self.fit_to_machine(self.cycles_event(), purpose).or_else(|_| generic());
        cycles.unwrap_or_else(|_| self.generic_cycles("cycles"))
    }

    /// The events for the values of `--events`, or the default if there are none.
    ///
    /// Without a PMU the clock stands in for cycles, and takes a given count as nanoseconds. Any
    /// other event that the machine lacks is an error.
    pub fn select(&self, lists: &[impl AsRef<str>], purpose: Purpose) -> Result<Selection, Error> {
        if lists.is_empty() {
            let event = self.default_event(purpose);
            let to_clock = (event.kind == Kind::Clock).then_some(Fallback::Default);
            let fallbacks = Vec::from_iter(to_clock.or(Fallback::for_guests([&event])));
            return Ok(Selection { events: vec![event], fallbacks });
        }
        let mut selection = Selection { events: Vec::new(), fallbacks: Vec::new() };
        for asked in self.resolve_lists(lists, purpose)? {
            let event = match self.fit_to_machine(asked.clone(), purpose) {
                Ok(event) => event,
                Err(Unavailable::NoPmu) if asked.kind == Kind::Cycles => {
                    selection.fallbacks.push(Fallback::Named(asked.name.clone()));
                    self.clock_for(&asked)
                }
                Err(why) => return Err(Error::Unavailable { event: asked.name, why }),
            };
            if selection.events.iter().any(|earlier| earlier.is_same_as(&event)) {
                continue;
            }
            let is_in_one_column = |earlier: &Event| earlier.column() == event.column();
            if purpose == Purpose::Sampling && selection.events.iter().any(is_in_one_column) {
                return Err(Error::Repeated(event.name));
            }
            selection.events.push(event);
        }
        selection.fallbacks.dedup();
        selection.fallbacks.extend(Fallback::for_guests(&selection.events));
        Ok(selection)
    }

    fn clock_for(&self, cycles: &Event) -> Event {
        let clock = self.clock_event();
        let Event { kernel, user, modes_given, group, .. } = *cycles;
        Event {
            count: cycles.count.map(|count| count.max(clock.min_count)),
            kernel,
            user,
            modes_given,
            group,
            ..clock
        }
    }
}

impl Event {
    /// What reports tell events apart by. They add up the samples of two events that agree in this.
    fn column(&self) -> (&str, u32, Option<u64>, bool, bool) {
        (&self.name, self.unit_mask, self.count, self.kernel, self.user)
    }

    /// Whether two spellings came to the same thing.
    fn is_same_as(&self, other: &Self) -> bool {
        (&self.name, &self.encodings, self.group) == (&other.name, &other.encodings, other.group)
            && (self.period(), self.kernel, self.user) == (other.period(), other.kernel, other.user)
    }
}
