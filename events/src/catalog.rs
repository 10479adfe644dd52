//! The events of one machine or one kind of CPU.

use std::path::{Path, PathBuf};

use crate::cpu::{ArchPerfmon, CpuId, CpuInfo};
use crate::describe::Descriptions;
use crate::library::Library;
use crate::pmu::{Pmu, TableSource, is_legacy};
use crate::schema::{DEFAULT_COUNTERS, MOST_COUNTERS};
use crate::{CpuType, Error, cpu_type, suggest};

/// The variable that names a folder of the user's own tables.
const USER_TABLES_VARIABLE: &str = "OPROFILE_EVENTS_DIR";

/// Knows a CPU's events by name. Tables are only loaded when a hardware event is looked up.
#[derive(Debug)]
pub struct Catalog {
    pub(crate) library: Library,
    /// There is always at least one PMU.
    pub(crate) pmus: Vec<Pmu>,
    pub(crate) descriptions: Descriptions,
    /// `None` for a cpu type that was given by name.
    machine: Option<Machine>,
}

#[derive(Debug)]
struct Machine {
    root: PathBuf,
    info: CpuInfo,
}

fn user_folder() -> Option<PathBuf> {
    std::env::var_os(USER_TABLES_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

impl Catalog {
    /// The events of this machine. It fails only over a mistake in the user's tables.
    pub fn host() -> Result<Self, Error> {
        Self::of_machine(Path::new("/"), user_folder().as_deref())
    }

    /// The events of the machine whose `proc` and `sys` are in `root`.
    pub fn of_machine(root: &Path, user_tables: Option<&Path>) -> Result<Self, Error> {
        let library = Library::open(user_tables)?;
        let info = CpuInfo::read(root);
        let mut pmus = Pmu::discover(root);
        for pmu in &mut pmus {
            let first_cpu = pmu.cpus.iter().flatten().next();
            let own_id = first_cpu.and_then(|&cpu| CpuId::of_arm_core(root, cpu));
            let cpu = own_id.unwrap_or_else(|| info.id());
            if cpu.vendor == "arm64" && !pmu.follows_arm_tables() {
                continue;
            }
            // OProfile's table comes first, so that a specification written for it keeps its meaning.
            for legacy in [true, false] {
                if let Some((model, fit)) =
                    library.best_match(&cpu, &pmu.name, |model| is_legacy(model) == legacy)
                {
                    let is_specific = fit > 0;
                    pmu.sources.push(TableSource::new(model, is_specific));
                }
            }
        }
        let machine = Some(Machine { root: root.to_owned(), info });
        Ok(Self { library, pmus, descriptions: Descriptions::default(), machine })
    }

    /// The events of a cpu type, given by its name or OProfile's number, on any machine.
    pub fn of_cpu_type(name: &str) -> Result<Self, Error> {
        let library = Library::open(user_folder().as_deref())?;
        let name = name.parse().ok().and_then(cpu_type::name_of).unwrap_or(name);
        let mut pmu = Pmu::assumed();
        if let Some(model) = library.model(name) {
            pmu.sources.push(TableSource::new(model, true));
            let example = model.cpus.first().filter(|_| !is_legacy(model)).map(CpuId::example);
            let legacy = example.and_then(|cpu| library.best_match(&cpu, "cpu", is_legacy));
            pmu.sources.extend(legacy.map(|(model, _)| TableSource::new(model, false)));
        } else if name != cpu_type::TIMER {
            let known = library.models.iter().map(|model| model.path.clone());
            return Err(match cpu_type::number_of(name) {
                Some(_) => Error::NoTable(name.to_owned()),
                None => Error::UnknownCpuType {
                    name: name.to_owned(),
                    nearest: suggest::nearest(name, known),
                },
            });
        }
        Ok(Self { library, pmus: vec![pmu], descriptions: Descriptions::default(), machine: None })
    }

    /// Every cpu type that has a table, by name.
    pub fn cpu_types(&self) -> Vec<CpuType> {
        let models = self.library.models.iter();
        let mut types: Vec<_> =
            models.map(|model| CpuType::new(&self.library, &model.path)).collect();
        types.sort_by(|left, right| left.name.cmp(&right.name));
        types
    }

    /// The type whose table fits the CPU best, such as `amd/zen3`. A hybrid CPU goes by its first PMU.
    pub fn cpu_type(&self) -> CpuType {
        self.type_of(self.pmus[0].main_source())
    }

    /// The type that OProfile takes the CPU for, such as `x86-64/generic`, or our own if it has none.
    pub fn oprofile_type(&self) -> CpuType {
        let pmu = &self.pmus[0];
        self.type_of(pmu.sources.iter().find(|source| source.is_legacy).or(pmu.main_source()))
    }

    fn type_of(&self, source: Option<&TableSource>) -> CpuType {
        CpuType::new(&self.library, source.map_or(cpu_type::TIMER, |source| &source.model.path))
    }

    /// The real model, for the headers of lists and reports.
    pub fn model_name(&self) -> String {
        let specific =
            self.pmus.iter().filter_map(Pmu::main_source).filter(|source| source.is_specific);
        let mut names: Vec<String> = specific.map(|source| source.model.name.clone()).collect();
        names.dedup();
        if !names.is_empty() {
            return names.join(" + ");
        }
        let info = self.machine.as_ref().map(|machine| &machine.info);
        match info.map(|info| (info.field("model name"), info.id())) {
            Some((Some(stated), _)) => stated.to_owned(),
            Some((None, cpu)) if cpu.vendor == "arm64" => {
                format!("Arm CPU (implementer {:#x} part {:#x})", cpu.family, cpu.model)
            }
            _ => self.cpu_type().printed_name,
        }
    }

    /// The CPU's speed; 0 if unknown.
    pub fn megahertz(&self) -> f64 {
        self.machine.as_ref().map_or(0.0, |machine| machine.info.megahertz(&machine.root))
    }

    /// Whether this describes the machine that we run on, so that opening an event proves something.
    pub fn is_host(&self) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.root == Path::new("/"))
    }

    pub(crate) fn is_machine(&self) -> bool {
        self.machine.is_some()
    }

    pub(crate) fn arch_perfmon(&self) -> ArchPerfmon {
        if self.is_host() { ArchPerfmon::read() } else { ArchPerfmon::default() }
    }

    /// How many general-purpose counters the CPU has.
    pub fn counters(&self) -> u8 {
        match self.arch_perfmon().counters {
            0 => {
                self.pmus[0].main_source().map_or(DEFAULT_COUNTERS, |source| source.model.counters)
            }
            stated => stated.min(MOST_COUNTERS),
        }
    }
}
