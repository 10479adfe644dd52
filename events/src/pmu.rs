//! The PMU of one kind of core: what sysfs says of it, and the tables that describe it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use operf_sys::{abi, cpus};

use crate::format::{Config, Format};
use crate::library::Library;
use crate::schema::{Layout, Model, parse_number};
use crate::table::Table;
use crate::{Constraint, Encoding};

/// The event and the unit mask in an x86 `config`.
const CODE_AND_MASK: u64 = 0xffff;
const ANY_THREAD: u64 = 1 << 21;
/// Intel's codes for the eight top-down metrics.
const METRICS: std::ops::RangeInclusive<u64> = 0x8000..=0x8700;
/// The codes that `mem-loads` has had, on Nehalem, on later big cores and on Atom.
const MEMORY_EVENTS: [u64; 3] = [0x0b, 0xcd, 0xd0];
/// The one code of `mem-stores` that is not an ordinary count of stores.
const PRECISE_STORES: u64 = 0x02cd;
/// Arm's common events have the codes below this.
const ARM_COMMON_EVENTS: u64 = 0x40;

/// One of the tables that describe a PMU. It is loaded when it is first searched.
#[derive(Debug)]
pub(crate) struct TableSource {
    pub model: Model,
    /// Whether the table has OProfile's names for events, and not the vendor's.
    pub is_legacy: bool,
    /// Whether the table is for this very model, and not for all of a vendor's.
    pub is_specific: bool,
    table: OnceCell<Table>,
}

impl TableSource {
    pub fn new(model: &Model, is_specific: bool) -> Self {
        let is_legacy = is_legacy(model);
        Self { model: model.clone(), is_legacy, is_specific, table: OnceCell::new() }
    }

    pub fn table(&self, library: &Library) -> &Table {
        self.table.get_or_init(|| library.load(&self.model.path))
    }
}

/// Whether a model is one of OProfile's cpu types.
pub(crate) fn is_legacy(model: &Model) -> bool {
    crate::cpu_type::number_of(&model.path).is_some()
}

/// The PMU of one kind of core.
#[derive(Debug)]
pub(crate) struct Pmu {
    pub name: String,
    /// The PMU's `type` in sysfs.
    pub number: u32,
    /// The PMU's CPUs, if sysfs lists them. Even a lone PMU may lack a CPU that has never been online.
    pub cpus: Option<Vec<u32>>,
    /// The PMU's tables, in the order in which they are searched.
    pub sources: Vec<TableSource>,
    /// The PMU's folder, if it is in sysfs.
    folder: Option<PathBuf>,
    format: OnceCell<Format>,
    named_events: OnceCell<BTreeMap<String, String>>,
}

impl Pmu {
    /// The PMU that `PERF_TYPE_RAW` reaches. An open may work although sysfs shows none.
    pub fn assumed() -> Self {
        Self::new("cpu".to_owned(), abi::PERF_TYPE_RAW, None)
    }

    fn new(name: String, number: u32, folder: Option<PathBuf>) -> Self {
        Self {
            name,
            number,
            cpus: None,
            sources: Vec::new(),
            folder,
            format: OnceCell::new(),
            named_events: OnceCell::new(),
        }
    }

    /// The core PMUs in sysfs, the big cores' first; at least one.
    pub fn discover(root: &Path) -> Vec<Self> {
        let entries = fs::read_dir(root.join("sys/bus/event_source/devices"));
        let folders = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut pmus: Vec<Self> = folders.filter_map(Self::read).collect();
        pmus.sort_by_key(|pmu| (pmu.name != "cpu_core", pmu.cpus.clone()));
        if pmus.is_empty() {
            pmus.push(Self::assumed());
        }
        pmus
    }

    /// Reads a folder, if it is a core PMU's. Such a PMU is called `cpu` or has a `cpus` file.
    fn read(folder: PathBuf) -> Option<Self> {
        let name = folder.file_name()?.to_str()?.to_owned();
        let cpus = match name.as_str() {
            "cpu" => None,
            _ => Some(cpus::parse_list(&fs::read_to_string(folder.join("cpus")).ok()?)?),
        };
        let number = fs::read_to_string(folder.join("type")).ok()?.trim().parse().ok()?;
        let is_offline = cpus.as_ref().is_some_and(Vec::is_empty);
        (!is_offline).then(|| Self { cpus, ..Self::new(name, number, Some(folder)) })
    }

    pub fn is_in_sysfs(&self) -> bool {
        self.folder.is_some()
    }

    pub fn layout(&self) -> Option<Layout> {
        self.sources.first().map(|source| source.model.layout)
    }

    /// Whether Arm's tables apply. All PMUv3 drivers have names like `armv8_*`, and Apple's has not.
    pub fn follows_arm_tables(&self) -> bool {
        !self.is_in_sysfs() || self.name.starts_with("armv")
    }

    /// The vendor's table if there is one for this model, else OProfile's.
    pub fn main_source(&self) -> Option<&TableSource> {
        self.sources.iter().max_by_key(|source| (source.is_specific, !source.is_legacy))
    }

    fn files_in(&self, name: &str) -> BTreeMap<String, String> {
        let entries =
            self.folder.iter().flat_map(|folder| fs::read_dir(folder.join(name))).flatten();
        let read = |entry: fs::DirEntry| {
            Some((entry.file_name().into_string().ok()?, fs::read_to_string(entry.path()).ok()?))
        };
        entries.flatten().filter_map(read).collect()
    }

    pub fn format(&self) -> &Format {
        self.format.get_or_init(|| {
            let files = self.files_in("format");
            let stated = Format::new(files.iter().map(|(name, text)| (&**name, &**text)));
            self.layout().filter(|_| stated.is_empty()).map_or(stated, Format::usual)
        })
    }

    /// The events that the kernel names, with terms such as `event=0x3c,umask=0x01`.
    pub fn named_events(&self) -> &BTreeMap<String, String> {
        self.named_events.get_or_init(|| {
            let mut files = self.files_in("events");
            // `NAME.scale` and `NAME.unit` are not events.
            files.retain(|name, _| !name.contains('.'));
            files
        })
    }

    /// The code of one of [`Self::named_events`].
    pub fn named_config(&self, name: &str) -> Option<Config> {
        self.pack_text(self.named_events().get(name)?).ok()
    }

    /// What a count of one of [`Self::named_events`] must be multiplied by, if anything.
    pub fn scale_of(&self, name: &str) -> Option<f64> {
        let path = self.folder.as_ref()?.join(format!("events/{name}.scale"));
        let scale: f64 = fs::read_to_string(path).ok()?.trim().parse().ok()?;
        (scale.is_finite() && scale > 0.0).then_some(scale)
    }

    /// Whether the PMU has Intel's counter of issue slots.
    pub fn has_slots(&self) -> bool {
        self.named_events().contains_key("slots")
    }

    /// Packs the terms of one of [`Self::named_events`].
    pub fn pack_text(&self, terms: &str) -> Result<Config, String> {
        let terms = terms.trim().split(',').map(|term| {
            let (field, value) = term.split_once('=').unwrap_or((term, "1"));
            Ok((field, parse_number(value).ok_or(format!("needs a value for `{field}`"))?))
        });
        self.format().pack(terms.collect::<Result<Vec<_>, String>>()?)
    }

    /// Whether `code` is one of Arm's common events, and missing from sysfs. An Arm PMU would open it
    /// all the same, and read 0.
    pub fn lacks_common_arm_event(&self, code: u64) -> bool {
        let is_listed =
            |terms: &String| self.pack_text(terms).is_ok_and(|config| config[0] == code);
        self.layout() == Some(Layout::Arm)
            && code < ARM_COMMON_EVENTS
            && !self.named_events().is_empty()
            && !self.named_events().values().any(is_listed)
    }

    /// The highest `precise_ip` that sysfs states, which in a VM is often 0.
    fn max_precise(&self) -> Option<u8> {
        self.files_in("caps").remove("max_precise")?.trim().parse().ok()
    }

    /// The `precise_ip` for events that work only with one.
    pub fn usual_precision(&self) -> u8 {
        self.max_precise().map_or(2, |highest| highest.min(2))
    }

    /// Whether the PMU takes precise events. AMD's hands them on to IBS, which is another PMU.
    pub fn offers_precise_samples(&self) -> bool {
        let has_ibs = self.folder.as_ref().is_some_and(|it| it.with_file_name("ibs_op").exists());
        has_ibs || self.max_precise() > Some(0)
    }

    /// The encoding of one of the kernel's generic events, which the driver translates.
    pub fn generic_encoding(&self, pmu_type: u32, config: u64) -> Encoding {
        Encoding { cpus: self.cpus.clone(), ..Encoding::everywhere(&self.name, pmu_type, config) }
    }

    /// The encoding of one of this PMU's own codes.
    pub fn encoding(&self, [config, config1, config2]: Config) -> Encoding {
        let constraint = self.constraint_of(config);
        let precise =
            if constraint == Constraint::OnlyPrecise { self.usual_precision() } else { 0 };
        let plain = self.generic_encoding(self.number, config);
        Encoding { config1, config2, precise, constraint, ..plain }
    }

    /// What the PMU asks of one of its own codes. This goes by the code and not the name, so that it
    /// holds however the user spells the event.
    fn constraint_of(&self, config: u64) -> Constraint {
        let event = config & 0xff;
        let code = config & CODE_AND_MASK;
        if self.layout() != Some(Layout::Intel) {
            Constraint::None
        } else if event == 0 && METRICS.contains(&code) && self.has_slots() {
            Constraint::NeedsSlots
        } else if MEMORY_EVENTS.contains(&event) && self.is_measured_by_pebs(code) {
            Constraint::OnlyPrecise
        } else if config & ANY_THREAD != 0 {
            Constraint::SiblingThread
        } else {
            Constraint::None
        }
    }

    /// Other models use the memory events' codes for ordinary events, so the names in sysfs decide.
    fn is_measured_by_pebs(&self, code: u64) -> bool {
        let has_code =
            |name| self.named_config(name).is_some_and(|it| it[0] & CODE_AND_MASK == code);
        has_code("mem-loads") || code == PRECISE_STORES && has_code("mem-stores")
    }
}
