//! Looks up a hardware event in each PMU's tables and sysfs folder, and encodes it.

use crate::describe::spell_out;
use crate::event::{DEFAULT_COUNT, PEAK_WORK_PER_CYCLE};
use crate::format::Config;
use crate::pmu::{Pmu, TableSource};
use crate::schema::{Layout, Mask, Note, TableEvent, parse_number};
use crate::spec::MaskChoice;
use crate::{Catalog, Constraint, Error, Event, Kind, Purpose, Unavailable};

/// OProfile's names for its default event.
pub(crate) const CYCLES_NAMES: [&str; 4] =
    ["CPU_CLK_UNHALTED", "cpu_clk_unhalted", "CPU_CYCLES", "CYCLES"];

/// Intel's period for the events that happen most often. Other periods are in proportion to rate.
const PERIOD_OF_INSTRUCTIONS: f64 = 2_000_000.0;

/// An event of a table, with one of its masks.
#[derive(Debug)]
pub(crate) struct TableRow<'a> {
    pub source: &'a TableSource,
    pub event: &'a TableEvent,
    pub mask: Mask,
}

impl TableRow<'_> {
    fn counts_cycles(&self) -> bool {
        let [(_, code), others @ ..] = self.mask.terms();
        let codes: &[u64] = match self.source.model.layout {
            Layout::Intel => &[0x3c],
            Layout::Amd => &[0x76],
            Layout::Arm => &[0x11],
            Layout::Power => &[0x1e, 0x100f0],
        };
        let is_named_so = self.source.is_legacy && CYCLES_NAMES.contains(&&*self.event.name);
        (codes.contains(&code) || is_named_so) && others.iter().all(|term| term.1 == 0)
    }

    /// The shortest period. Some of OProfile's tables put that of cycles above its own default count.
    pub fn min_count(&self) -> u64 {
        let stated = self.event.min_count.unwrap_or(1).max(1);
        if self.counts_cycles() { stated.min(DEFAULT_COUNT) } else { stated }
    }

    /// The counters that can count the event, a bit each. Fixed counters follow the general ones.
    pub fn counters(&self) -> Option<u64> {
        let general =
            self.mask.counters.iter().map(|counter| 1 << counter).reduce(|all, bit| all | bit);
        self.mask.fixed.map(|fixed| 1 << (self.source.model.counters + fixed)).or(general)
    }
}

impl Catalog {
    /// Looks a name up on every PMU; `None` if no PMU knows it.
    pub(crate) fn hardware_event(
        &self,
        name: &str,
        mask: &MaskChoice,
    ) -> Option<Result<Event, Error>> {
        let on_pmu = |pmu| match self.find_row(pmu, name, mask) {
            Some(row) => Some(row.and_then(|row| self.table_event(pmu, &row, mask))),
            None => self.sysfs_event(pmu, name).map(|event| without_mask(event?, mask)),
        };
        self.across_pmus(self.pmus.iter().filter_map(on_pmu))
    }

    /// Makes the event for a name `rNNN`, where the digits are `config` in hex.
    pub(crate) fn raw_event(&self, name: &str) -> Option<Result<Event, Error>> {
        let digits = name.strip_prefix('r')?;
        let config = u64::from_str_radix(digits.strip_prefix("0x").unwrap_or(digits), 16).ok()?;
        let description = format!("The hardware event with the raw code {config:#x}");
        self.across_pmus(
            self.pmus
                .iter()
                .map(|pmu| new_event(name, &description, pmu, pmu.format().raw(config))),
        )
    }

    /// Joins what the PMUs of a hybrid machine made of one name. It fails only if they all did.
    pub(crate) fn across_pmus(
        &self,
        results: impl Iterator<Item = Result<Event, Error>>,
    ) -> Option<Result<Event, Error>> {
        let joined = results.reduce(|first, next| match (first, next) {
            (Ok(mut first), Ok(next)) => {
                first.encodings.extend(next.encodings);
                Ok(first)
            }
            (Err(_), Ok(event)) => Ok(event),
            (first, Err(_)) => first,
        })?;
        Some(
            joined.map(|event| Event {
                is_partial: event.encodings.len() < self.pmus.len(),
                ..event
            }),
        )
    }

    /// An event's code, or its `config` if it is not from a table. It needs no mask.
    pub fn code_of(&self, spec: &str) -> Result<u64, Error> {
        let event = match self.resolve_any_count(spec, Purpose::Sampling) {
            Err(Error::MissingMask { code, .. }) => return Ok(code),
            resolved => resolved?,
        };
        Ok(event.code.map_or(event.encodings[0].config, u64::from))
    }

    pub(crate) fn has_table_event(&self, name: &str) -> bool {
        self.pmus.iter().any(|pmu| self.find_row(pmu, name, &MaskChoice::Default).is_some())
    }

    /// Finds the first event of exactly this name that has the mask. Failing that, it takes a name in
    /// another letter case, as long as all such names mean the same event.
    fn find_row<'a>(
        &'a self,
        pmu: &'a Pmu,
        name: &str,
        mask: &MaskChoice,
    ) -> Option<Result<TableRow<'a>, Error>> {
        let mut sources: Vec<&TableSource> = pmu.sources.iter().collect();
        let (event_name, choice) = match name.split_once('.') {
            Some((event, mask)) => (event, &MaskChoice::Name(mask.to_owned())),
            None => (name, mask),
        };
        let is_dotted = event_name != name;
        if is_dotted {
            sources.sort_by_key(|source| source.is_legacy);
        }
        let mut other_case = Vec::<TableRow<'_>>::new();
        // Each error comes with a rank, by which the most helpful is chosen.
        let mut errors = Vec::new();
        for source in sources {
            let events = source.table(&self.library).events.iter();
            for event in events.filter(|event| event.name.eq_ignore_ascii_case(event_name)) {
                let is_exact = event.name == event_name;
                match event.choose_mask(choice).map(|mask| TableRow { source, event, mask }) {
                    // `EVENT.MASK` is the vendor's spelling, which perf writes in lower case.
                    Ok(row) if is_exact || is_dotted && !source.is_legacy => return Some(Ok(row)),
                    // Tables that spell it alike are taken in their order, as for that spelling.
                    Ok(_) if other_case.iter().any(|row| row.event.name == event.name) => {}
                    Ok(row) => other_case.push(row),
                    Err(error) => errors.push(((is_exact, event.masks.len()), error)),
                }
            }
        }
        if other_case.windows(2).any(|pair| pair[0].mask.terms() != pair[1].mask.terms()) {
            let candidates = other_case.iter().map(|row| row.event.name.clone()).collect();
            return Some(Err(Error::AmbiguousName { name: name.to_owned(), candidates }));
        }
        let most_helpful =
            || errors.into_iter().max_by_key(|error| error.0).map(|error| Err(error.1));
        other_case.into_iter().next().map(Ok).or_else(most_helpful)
    }

    pub(crate) fn table_event(
        &self,
        pmu: &Pmu,
        row: &TableRow<'_>,
        choice: &MaskChoice,
    ) -> Result<Event, Error> {
        let TableRow { source, event, mask } = row;
        let name = match &mask.name {
            Some(mask) if !source.is_legacy => format!("{}.{mask}", event.name),
            _ => event.name.clone(),
        };
        if let Some(why) = self.absence(pmu, row) {
            return Err(Error::Unavailable { event: name, why });
        }
        let layout = source.model.layout;
        let description = self.descriptions.of_event(layout, event);
        let mut found = new_event(&name, &description, pmu, pmu.format().pack(mask.terms()))?;
        found.code = mask.code.and_then(|code| code.try_into().ok());
        let is_by_number = match choice {
            MaskChoice::Default => event.default.as_deref().and_then(parse_number).is_some(),
            MaskChoice::Number(number) => *number == mask.number(),
            MaskChoice::Name(_) => false,
        };
        found.mask_name = mask.name.clone().filter(|_| !is_by_number);
        found.extra_mask = mask.extended_number();
        let is_extended = source.is_legacy && !is_by_number;
        found.unit_mask = if is_extended { found.extra_mask } else { mask.number() };
        found.mask_description = self.descriptions.of_mask(layout, event, mask);
        found.min_count = row.min_count();
        found.default_count = mask.period.unwrap_or(DEFAULT_COUNT).max(found.min_count);
        found.counters = row.counters();
        if row.counts_cycles() {
            found.kind = Kind::Cycles;
            found.peak_per_cycle = 1.0;
        } else if let Some(period) = mask.period {
            found.peak_per_cycle = PEAK_WORK_PER_CYCLE * period as f64 / PERIOD_OF_INSTRUCTIONS;
        }
        // Load latency is only measured for precise samples.
        if mask.ldlat != 0 {
            found.encodings[0].constraint = Constraint::OnlyPrecise;
        }
        if mask.precise || mask.ldlat != 0 {
            found.encodings[0].precise = pmu.usual_precision();
        }
        Ok(found)
    }

    /// Why a row would count nothing here, although the kernel would open it.
    fn absence(&self, pmu: &Pmu, row: &TableRow<'_>) -> Option<Unavailable> {
        let is_flagged = |bit: u8| {
            self.arch_perfmon().absent.checked_shr(bit.into()).is_some_and(|bits| bits & 1 == 1)
        };
        if row.mask.notes.contains(&Note::NeedsConfig1) && self.is_host() {
            Some(Unavailable::NeedsValue)
        } else if row.event.cpuid_bit.is_some_and(is_flagged)
            || pmu.lacks_common_arm_event(row.mask.code?)
        {
            Some(Unavailable::NotImplemented)
        } else {
            None
        }
    }

    pub(crate) fn sysfs_event(&self, pmu: &Pmu, name: &str) -> Option<Result<Event, Error>> {
        let (name, terms) =
            pmu.named_events().iter().find(|(each, _)| each.eq_ignore_ascii_case(name))?;
        let ours = pmu.layout().and_then(|layout| self.descriptions.find(layout, name));
        let description = ours.unwrap_or_else(|| spell_out(name));
        Some(new_event(name, &description, pmu, pmu.pack_text(terms)).map(|mut event| {
            event.encodings[0].scale = pmu.scale_of(name).unwrap_or(1.0);
            event
        }))
    }
}

fn new_event(
    name: &str,
    description: &str,
    pmu: &Pmu,
    packed: Result<Config, String>,
) -> Result<Event, Error> {
    match packed {
        Ok(config) => Ok(Event::new(name, description, Kind::Hardware, vec![pmu.encoding(config)])),
        Err(problem) => {
            let why = Unavailable::DoesNotFit { pmu: pmu.name.clone(), problem };
            Err(Error::Unavailable { event: name.to_owned(), why })
        }
    }
}

/// Returns an event that has no masks, or an error if a mask was asked for.
pub(crate) fn without_mask(event: Event, choice: &MaskChoice) -> Result<Event, Error> {
    let mask = match choice {
        MaskChoice::Default | MaskChoice::Number(0) => return Ok(event),
        MaskChoice::Number(number) => format!("{number:#x}"),
        MaskChoice::Name(name) => name.clone(),
    };
    Err(Error::InvalidMask { event: event.name, mask, choices: "no mask but 0".to_owned() })
}

/// What the tables say of an event that a recording names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Described {
    /// What it counts.
    pub description: String,
    /// What the unit mask selects; empty if the table lacks that mask.
    pub mask_description: String,
}

impl Catalog {
    /// Describes the table's event of this name.
    pub fn describe_name(&self, name: &str, unit_mask: u32) -> Option<Described> {
        self.pmus[0].sources.iter().find_map(|source| {
            let (layout, event) = (source.model.layout, source.table(&self.library).exactly(name)?);
            let exact = event.masks.iter().find(|mask| mask.extended_number() == unit_mask);
            let mask =
                exact.cloned().or_else(|| event.choose_mask(&MaskChoice::Number(unit_mask)).ok());
            Some(Described {
                description: self.descriptions.of_event(layout, event),
                mask_description: mask
                    .map(|mask| self.descriptions.of_mask(layout, event, &mask))
                    .unwrap_or_default(),
            })
        })
    }
}
