//! Turns specifications into events, whether or not the machine can count them.

use crate::builtin::Builtin;
use crate::event::DEFAULT_COUNT;
use crate::hardware::{CYCLES_NAMES, without_mask};
use crate::spec::{MaskChoice, Modes, Spec, SpecOptions, split_lists};
use crate::tracepoint::Tracefs;
use crate::{Catalog, Error, Event, Kind, Purpose, suggest};

impl Catalog {
    /// Resolves the values of `--events`: up to 24 specifications, sorted as text, without repeats.
    pub fn resolve_lists(
        &self,
        lists: &[impl AsRef<str>],
        purpose: Purpose,
    ) -> Result<Vec<Event>, Error> {
        let mut events = Vec::new();
        for (number, item) in split_lists(lists)?.into_iter().enumerate() {
            for spec in &item.specs {
                let group = item.is_group.then_some(number);
                events.push(Event { group, ..self.resolve(spec, purpose)? });
            }
        }
        Ok(events)
    }

    /// Resolves one specification.
    pub fn resolve(&self, spec: &str, purpose: Purpose) -> Result<Event, Error> {
        let event = self.resolve_any_count(spec, purpose)?;
        event.require_count(event.min_count)?;
        Ok(event)
    }

    /// Like [`Self::resolve`], but it takes a count below the event's minimum.
    pub fn resolve_any_count(&self, spec: &str, purpose: Purpose) -> Result<Event, Error> {
        let spec = Spec::new(spec, purpose)?;
        let (mut event, options) = match self.tracepoint(&spec)? {
            Some(event) => {
                let options = spec.options(2)?;
                (without_mask(event, &options.mask)?, options)
            }
            None => {
                let options = spec.options(1)?;
                let event = self.named_event(spec.name(), &options.mask)?;
                (Event { typed: spec.name().to_owned(), ..event }, options)
            }
        };
        self.apply(&mut event, options, purpose);
        Ok(event)
    }

    fn apply(&self, event: &mut Event, options: SpecOptions, purpose: Purpose) {
        event.count = options.count;
        event.wants_most_precise = options.wants_most_precise;
        event.modes_given = options.modes.is_some();
        let modes = options.modes.unwrap_or(Modes::BOTH);
        event.kernel = modes.kernel;
        event.user = modes.user;
        match options.mask {
            MaskChoice::Default => {}
            MaskChoice::Number(number) => event.typed += &format!(":{number:#x}"),
            MaskChoice::Name(name) => event.typed += &format!(":{name}"),
        }
        for encoding in &mut event.encodings {
            // The kernel refuses `precise_ip` on an event that only counts.
            let can_be_precise = purpose == Purpose::Sampling && event.kind.needs_pmu();
            encoding.precise =
                if can_be_precise { encoding.precise.max(options.precise) } else { 0 };
        }
    }

    fn named_event(&self, name: &str, mask: &MaskChoice) -> Result<Event, Error> {
        if let Some(event) = self.builtin(|each| each == name) {
            return without_mask(event, mask);
        }
        if let Some(found) = self.hardware_event(name, mask) {
            // `EVENT.MASK` leaves room for no other mask, but its own number may be repeated.
            return found.and_then(|event| {
                let is_settled =
                    !name.contains('.') || *mask == MaskChoice::Number(event.unit_mask);
                if is_settled { Ok(event) } else { without_mask(event, mask) }
            });
        }
        if CYCLES_NAMES.contains(&name) {
            // This is OProfile's name for cycles on some other CPU.
            return without_mask(self.generic_cycles(name), mask);
        }
        if let Some(event) = self.builtin(|each| each.eq_ignore_ascii_case(name)) {
            return without_mask(event, mask);
        }
        match self.raw_event(name) {
            Some(event) => without_mask(event?, mask),
            None => Err(Error::UnknownEvent {
                name: name.to_owned(),
                nearest: self.nearest_names(name),
            }),
        }
    }

    /// The tracepoint that the first two fields name, unless they are an event and its next field.
    fn tracepoint(&self, spec: &Spec<'_>) -> Result<Option<Event>, Error> {
        let system = spec.name();
        let Some(point) = spec.tracepoint_name() else { return Ok(None) };
        if self.builtin(|each| each == system).is_some()
            || !system.contains(|each: char| each.is_ascii_lowercase())
        {
            return Ok(None);
        }
        let name = format!("{system}:{point}");
        match Tracefs::find().and_then(|tracefs| Ok((tracefs.event(system, point)?, tracefs))) {
            Ok((Some(event), _)) => Ok(Some(event)),
            _ if self.has_table_event(system) || self.raw_event(system).is_some() => Ok(None),
            Ok((None, tracefs)) => {
                let mut nearest = suggest::nearest(&name, tracefs.names().into_iter());
                if nearest.is_empty() {
                    nearest = self.nearest_names(system);
                }
                Err(Error::UnknownEvent { name, nearest })
            }
            Err(why) => {
                // A short name is near to many an event's by chance, so it gets no suggestions.
                let nearest = if system.contains(['_', '-']) {
                    self.nearest_names(system)
                } else {
                    Vec::new()
                };
                Err(Error::Tracefs { name, why, nearest })
            }
        }
    }

    fn nearest_names(&self, wanted: &str) -> Vec<String> {
        let sources = self.pmus.iter().flat_map(|pmu| &pmu.sources);
        let events = sources.flat_map(|source| &source.table(&self.library).events);
        let of_sysfs = self.pmus.iter().flat_map(|pmu| pmu.named_events().keys());
        let of_pmus = events.map(|event| &event.name).chain(of_sysfs).cloned();
        let names = Builtin::all().flat_map(|builtin| builtin.names).chain(of_pmus);
        suggest::nearest(wanted.split('.').next().unwrap_or(wanted), names)
    }

    /// The cycles event, under OProfile's name for it on this CPU, with its default count.
    pub fn cycles_event(&self) -> Event {
        let sources = self.pmus[0]
            .sources
            .iter()
            .filter(|source| source.is_legacy || self.pmus[0].sources.len() == 1);
        let in_tables = |name: &&str| {
            sources.clone().any(|source| source.table(&self.library).exactly(name).is_some())
        };
        let name = CYCLES_NAMES.into_iter().find(in_tables);
        let event = name.and_then(|name| self.hardware_event(name, &MaskChoice::Default)?.ok());
        let event = event.filter(|event| event.kind == Kind::Cycles && !event.is_partial);
        let name = name.unwrap_or("cycles");
        let event = event.unwrap_or_else(|| self.generic_cycles(name));
        Event {
            name: name.to_owned(),
            typed: name.to_owned(),
            default_count: DEFAULT_COUNT,
            ..event
        }
    }
}

impl Event {
    /// Fails if a count was given and is below `minimum`.
    pub fn require_count(&self, minimum: u64) -> Result<(), Error> {
        match self.count {
            Some(count) if count < minimum => {
                Err(Error::CountTooLow { event: self.name.clone(), count, minimum })
            }
            _ => Ok(()),
        }
    }
}
