//! What a table's YAML file holds. The build script uses this module too.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Sets of counters are kept as the bits of a word, which limits their number.
pub const MOST_COUNTERS: u8 = 32;
/// The general-purpose counters of a CPU whose table does not say.
pub const DEFAULT_COUNTERS: u8 = 4;

/// One file: a CPU model if it has a `name`, else a part that others include.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableFile {
    pub name: Option<String>,
    pub layout: Option<Layout>,
    /// How many general-purpose counters there are.
    pub counters: Option<u8>,
    pub cpus: Vec<CpuRule>,
    pub include: Vec<String>,
    pub events: Vec<TableEvent>,
}

/// Where the fields go in `config` if sysfs does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Intel,
    Amd,
    Arm,
    Power,
}

/// Some of the CPUs that a table is for. What is left out matches anything.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CpuRule {
    pub vendor: String,
    pub family: Option<u32>,
    #[serde(default)]
    pub models: Vec<u32>,
    #[serde(default)]
    pub model_ranges: Vec<(u32, u32)>,
    pub stepping_range: Option<(u32, u32)>,
    /// Which kind of core of a hybrid CPU, by its PMU's name.
    pub pmu: Option<String>,
}

/// An event as a table lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableEvent {
    pub name: String,
    pub code: u64,
    pub description: Option<String>,
    /// The counters that can count it; empty means all.
    #[serde(default)]
    pub counters: Vec<u8>,
    pub period: Option<u64>,
    pub min_count: Option<u64>,
    #[serde(default)]
    pub mask_type: MaskType,
    /// The name or number of the default mask.
    pub default: Option<String>,
    /// The event is absent if this bit of CPUID.0AH:EBX is set.
    pub cpuid_bit: Option<u8>,
    #[serde(default)]
    pub masks: Vec<Mask>,
}

/// How the unit masks of an event may be chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MaskType {
    /// There is only one.
    Mandatory,
    /// Any one of them.
    #[default]
    Exclusive,
    /// Any of them, ORed together.
    Bitmask,
}

/// A unit mask. `code`, `counters` and `period` default to its event's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mask {
    pub name: Option<String>,
    pub description: Option<String>,
    /// The `EVENT.MASK` whose description fits this mask.
    pub like: Option<String>,
    pub code: Option<u64>,
    pub umask: u32,
    /// What users type for it, where that is not `umask`.
    pub number: Option<u32>,
    pub cmask: u32,
    pub inv: bool,
    pub edge: bool,
    pub any: bool,
    pub offcore_rsp: u64,
    pub ldlat: u64,
    pub frontend: u64,
    /// Whether the event is sampled precisely without being asked.
    pub precise: bool,
    pub counters: Vec<u8>,
    /// The fixed counter that counts it.
    pub fixed: Option<u8>,
    pub period: Option<u64>,
    pub notes: Vec<Note>,
}

/// What the vendor says of an event besides its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    Deprecated,
    Alone,
    Errata,
    NeedsConfig1,
}

/// The head of a table, which is all that choosing one needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// The file's path without its extension: the cpu type.
    pub path: String,
    pub name: String,
    pub layout: Layout,
    pub counters: u8,
    pub cpus: Vec<CpuRule>,
}

impl Model {
    pub fn of(path: &str, file: &TableFile) -> Option<Self> {
        Some(Self {
            path: path.to_owned(),
            name: file.name.clone()?,
            layout: file.layout?,
            counters: file.counters.unwrap_or(DEFAULT_COUNTERS),
            cpus: file.cpus.clone(),
        })
    }
}

/// What is wrong with a file, and where.
#[derive(Debug)]
pub struct Mistake {
    pub line: usize,
    pub problem: String,
}

impl Mistake {
    /// A mistake on the last line of `text` that has `word` in it.
    pub fn at_word(text: &str, word: &str, problem: String) -> Self {
        let has_word = |line: &str| {
            let line = line.split('#').next().unwrap_or_default();
            line.split([' ', ',', ':', '[', ']', '{', '}', '"', '\'']).any(|each| each == word)
        };
        let line = text.lines().zip(1..).filter(|(line, _)| has_word(line)).last();
        Self { line: line.map_or(1, |(_, number)| number), problem }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.problem)
    }
}

/// The project's only call of its YAML parser.
pub fn yaml_parser(text: &str) -> serde_yaml::Deserializer<'_> {
    serde_yaml::Deserializer::from_str(text.trim_start_matches('\u{feff}'))
}

pub fn from_yaml<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    T::deserialize(yaml_parser(text)).map_err(|error| Mistake {
        line: error.location().map_or(1, |place| place.line()),
        problem: error.to_string(),
    })
}

/// Reads a number in decimal, `0x` hex or `0` octal.
pub fn parse_number(text: &str) -> Option<u64> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', _, ..] => (text, 8),
        _ => (text, 10),
    };
    u64::from_str_radix(digits, radix).ok()
}

/// Whether `name` could be typed in an event specification.
fn is_usable_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        && !name.is_empty()
        && parse_number(name).is_none()
}

impl TableFile {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let file: Self = from_yaml(text)?;
        let mistake = |word, problem| Err(Mistake::at_word(text, word, problem));
        if (file.name.is_some() || !file.cpus.is_empty()) && Model::of("", &file).is_none() {
            let problem = "a CPU's table needs a `name` and a `layout`: intel, amd, arm or power";
            return mistake("cpus", problem.to_owned());
        }
        if file.counters.is_some_and(|counters| !(1..=MOST_COUNTERS).contains(&counters)) {
            return mistake("counters", format!("a CPU has 1 to {MOST_COUNTERS} counters"));
        }
        let mut seen = HashSet::new();
        for event in &file.events {
            let problem =
                if seen.insert(&event.name) { event.problem() } else { Some("is listed twice") };
            if let Some(problem) = problem {
                return mistake(&event.name, format!("event {} {problem}", event.name));
            }
        }
        Ok(file)
    }
}

impl TableEvent {
    fn problem(&self) -> Option<&'static str> {
        let mut mask_names = self.masks.iter().filter_map(|mask| mask.name.as_deref());
        let of_masks = self.masks.iter().flat_map(|mask| mask.counters.iter().chain(&mask.fixed));
        let mut counters = self.counters.iter().chain(of_masks);
        if !is_usable_name(&self.name) || self.name.contains('.') {
            Some("needs a name of letters, digits, `_` and `-`")
        } else if !mask_names.all(is_usable_name) {
            Some(
                "has a mask whose name is a number, or is not of letters, digits, `_`, `-` and `.`",
            )
        } else if counters.any(|&counter| counter >= MOST_COUNTERS) {
            Some("names a counter above 31")
        } else {
            None
        }
    }
}

/// The YAML files in `folder` and up to three levels below it, sorted. Hidden ones are left out.
pub fn yaml_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![(folder.to_owned(), 0)];
    while let Some((folder, depth)) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if path.extension().is_some_and(|end| end == "yaml" || end == "yml") {
                files.push(path);
            } else if depth < 3 && path.is_dir() {
                folders.push((path, depth + 1));
            }
        }
    }
    files.sort();
    Ok(files)
}
