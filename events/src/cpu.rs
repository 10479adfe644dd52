//! What the CPU says of itself: CPUID, MIDR or PVR, as the kernel passes them on.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::schema::{CpuRule, parse_number};

/// The identity of a CPU. On arm64, `family` and `model` are MIDR's implementer and part. On POWER,
/// `model` is the PVR's version.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CpuId {
    pub vendor: String,
    pub family: u32,
    pub model: u32,
    pub stepping: u32,
}

/// The first record of `/proc/cpuinfo`. The rest is slow to read where there are many CPUs.
#[derive(Debug)]
pub(crate) struct CpuInfo(Vec<String>);

impl CpuInfo {
    pub fn read(root: &Path) -> Self {
        let lines = File::open(root.join("proc/cpuinfo"))
            .into_iter()
            .flat_map(|file| BufReader::with_capacity(512, file).lines().map_while(Result::ok));
        Self(lines.take_while(|line| !line.is_empty()).collect())
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        let mut fields = self.0.iter().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    }

    fn number(&self, name: &str) -> Option<u32> {
        parse_number(self.field(name)?)?.try_into().ok()
    }

    /// The CPU's speed: the highest if cpufreq knows it, since the present one may be that of idling.
    pub fn megahertz(&self, root: &Path) -> f64 {
        let highest =
            fs::read_to_string(root.join("sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq"));
        let kilohertz = highest.ok().and_then(|text| text.trim().parse::<f64>().ok());
        let stated = || self.field("cpu MHz")?.parse().ok();
        kilohertz.map(|speed| speed / 1000.0).or_else(stated).unwrap_or(0.0)
    }

    pub fn id(&self) -> CpuId {
        let number = |name| self.number(name).unwrap_or(0);
        let (vendor, family, model) = if let Some(vendor) = self.field("vendor_id") {
            (vendor, number("cpu family"), number("model"))
        } else if let Some(implementer) = self.number("CPU implementer") {
            ("arm64", implementer, number("CPU part"))
        } else if let Some(version) = self.power_version() {
            ("ppc64", 0, version)
        } else {
            ("", 0, 0)
        };
        CpuId { vendor: vendor.to_owned(), family, model, stepping: number("stepping") }
    }

    /// The PVR's version, from a line such as `revision : 2.2 (pvr 004e 1202)`.
    fn power_version(&self) -> Option<u32> {
        let (_, register) = self.field("revision")?.split_once("pvr ")?;
        u32::from_str_radix(register.get(..4)?, 16).ok()
    }
}

impl CpuId {
    /// One Arm core's own identity, which differs between the clusters of big.LITTLE.
    pub fn of_arm_core(root: &Path, cpu: u32) -> Option<Self> {
        let register = format!("sys/devices/system/cpu/cpu{cpu}/regs/identification/midr_el1");
        let midr = parse_number(fs::read_to_string(root.join(register)).ok()?.trim())? as u32;
        Some(Self {
            vendor: "arm64".into(),
            family: midr >> 24,
            model: midr >> 4 & 0xfff,
            stepping: 0,
        })
    }

    /// Some CPU that `rule` matches.
    pub fn example(rule: &CpuRule) -> Self {
        let first_model = rule.models.first().or(rule.model_ranges.first().map(|range| &range.0));
        Self {
            vendor: rule.vendor.clone(),
            family: rule.family.unwrap_or(0),
            model: first_model.copied().unwrap_or(0),
            stepping: rule.stepping_range.map_or(0, |range| range.0),
        }
    }

    /// If `rule` matches this CPU, returns how many conditions it has besides the vendor.
    pub fn fit(&self, rule: &CpuRule, pmu: &str) -> Option<u8> {
        let within = |value, &(first, last): &(u32, u32)| (first..=last).contains(&value);
        let names_models = !rule.models.is_empty() || !rule.model_ranges.is_empty();
        // A hybrid model that shows one plain PMU is running on its big cores.
        let pmu = if pmu == "cpu" { "cpu_core" } else { pmu };
        let conditions = [
            rule.family.map(|family| family == self.family),
            names_models.then(|| {
                rule.models.contains(&self.model)
                    || rule.model_ranges.iter().any(|range| within(self.model, range))
            }),
            rule.stepping_range.map(|range| within(self.stepping, &range)),
            rule.pmu.as_ref().map(|name| name == pmu),
        ];
        let fits = rule.vendor == self.vendor && !conditions.contains(&Some(false));
        fits.then(|| conditions.iter().flatten().count() as u8)
    }
}

/// What an Intel CPU says of its architectural events in CPUID leaf 0AH.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ArchPerfmon {
    /// The number of general-purpose counters; 0 if the CPU does not say.
    pub counters: u8,
    /// A bit for each architectural event that the CPU lacks.
    pub absent: u32,
}

impl ArchPerfmon {
    #[cfg(target_arch = "x86_64")]
    pub fn read() -> Self {
        use std::arch::x86_64::__cpuid;
        const LEAF: u32 = 0xa;
        if __cpuid(0).eax < LEAF {
            return Self::default();
        }
        let leaf = __cpuid(LEAF);
        let [version, counters, ..] = leaf.eax.to_le_bytes();
        if version == 0 { Self::default() } else { Self { counters, absent: leaf.ebx } }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn read() -> Self {
        Self::default()
    }
}
