//! What a recording says of itself: its events, its machine and the build ids of its binaries.
//!
//! A file starts with a fixed header, which points to a table of events and to the data. After the
//! data come the *feature* sections, one for each bit that is set in the header's bitmap. A pipe
//! cannot seek, so there perf sends the same things as its first records.

use std::collections::BTreeSet;
use std::io::SeekFrom;
use std::ops::Range;

use operf_profile::{Machine, Name};
use operf_sys::clocks::CycleScale;
use rustc_hash::FxHashMap;

use super::events::{Attributes, Events};
use super::records::{HEADER_SIZE, RecordHeader};
use crate::Problem;
use crate::fields::Fields;
use crate::source::Seekable;

const EVENT_LIMIT: usize = 4096;
const ID_LIMIT: usize = 4 << 20;
const BUILD_ID_LIMIT: usize = 1 << 16;
const SECTION_LIMIT: u64 = 64 << 20;
const FILE_HEADER_SIZE: u64 = 104;
/// The bytes in which the file says where a section lies: its start and its size.
const SECTION_SIZE: usize = 16;
const PATH_LIMIT: usize = 4096;
const COMMAND_WORD_LIMIT: u32 = 256;
const NAME_LIMIT: usize = 1024;
const EVENT_LIST_LIMIT: usize = 64 << 10;

/// The numbers of the feature sections that we read.
pub mod feature {
    pub const BUILD_ID: u64 = 2;
    pub const HOST_NAME: u64 = 3;
    pub const OS_RELEASE: u64 = 4;
    pub const ARCHITECTURE: u64 = 6;
    pub const CPU_NAME: u64 = 8;
    pub const COMMAND_LINE: u64 = 11;
    pub const EVENT_NAMES: u64 = 12;
    pub const SIMPLEPERF_FACTS: u64 = 129;
    pub const WANTED: [u64; 8] = [
        BUILD_ID,
        HOST_NAME,
        OS_RELEASE,
        ARCHITECTURE,
        CPU_NAME,
        COMMAND_LINE,
        EVENT_NAMES,
        SIMPLEPERF_FACTS,
    ];
}

#[derive(Default)]
pub struct Header {
    /// The conversion from the cycle counter to perf's default clock, if the kernel gave one.
    pub cycle_scale: Option<CycleScale>,
    pub events: Events,
    pub machine: Machine,
    /// The architecture as `uname -m` gives it; empty if it is not known.
    pub architecture: String,
    pub command_line: String,
    /// The sections that a report depends on and that could not be read, in words for a note.
    pub skipped: BTreeSet<&'static str>,
    /// The build id of each path. A path that had several gets an empty one, as nothing tells which
    /// was mapped when.
    build_ids: FxHashMap<Name, Vec<u8>>,
}

pub fn damaged(cause: &str) -> Problem {
    Problem::Damaged("perf.data", cause.into())
}

/// Takes one of perf's strings: a length, and that many bytes that are padded with NULs.
fn text(fields: &mut Fields<'_>) -> Option<String> {
    let length = fields.u32()? as usize;
    let text = Fields(fields.bytes(length)?).string();
    Some(Name::printable(&text[..text.len().min(NAME_LIMIT)]).into_owned())
}

/// Takes the start and size of a section.
fn section(fields: &mut Fields<'_>) -> Option<Range<u64>> {
    let start = fields.u64()?;
    Some(start..start.checked_add(fields.u64()?)?)
}

/// The bytes of a section; `None` if the file does not reach that far.
fn read_section(file: &mut dyn Seekable, section: &Range<u64>) -> Result<Option<Vec<u8>>, Problem> {
    let length = section.end - section.start;
    if section.end > file.seek(SeekFrom::End(0))? {
        return Ok(None);
    }
    if length > SECTION_LIMIT {
        return Err(Problem::TooLarge(format!("{} MB for a header", SECTION_LIMIT >> 20)));
    }
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(section.start))?;
    file.read_exact(&mut bytes)?;
    Ok(Some(bytes))
}

/// Where the records of a file lie.
pub struct DataSection {
    pub range: Range<u64>,
    /// Whether perf ended the file in good order, and all that it wrote is there.
    pub is_complete: bool,
}

/// The fixed header at the start of a file.
struct FileHeader<'a> {
    /// The size of a row in the table of events: a `perf_event_attr`, and where its ids lie.
    event_size: usize,
    events: Range<u64>,
    data: Range<u64>,
    feature_bitmap: &'a [u8],
}

impl<'a> FileHeader<'a> {
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let _magic = fields.u64()?;
        let _own_size = fields.u64()?;
        let event_size = usize::try_from(fields.u64()?).ok().filter(|&size| size > SECTION_SIZE)?;
        let events = section(&mut fields)?;
        let data = section(&mut fields)?;
        let _event_types = fields.bytes(SECTION_SIZE)?;
        Some(Self { event_size, events, data, feature_bitmap: fields.bytes(32)? })
    }
}

impl Header {
    /// Reads all of a file but its records.
    pub fn read(file: &mut dyn Seekable) -> Result<(Self, DataSection), Problem> {
        let cut = || damaged("its header is cut short or points outside the file");
        let bytes = read_section(file, &(0..FILE_HEADER_SIZE))?.ok_or_else(cut)?;
        let FileHeader { event_size, events, data, feature_bitmap } =
            FileHeader::parse(&bytes).ok_or_else(cut)?;

        let mut header = Self::default();
        let mut id_bytes = 0;
        for event in read_section(file, &events)?.ok_or_else(cut)?.chunks_exact(event_size) {
            let (attributes, id_section) = event.split_at(event_size - SECTION_SIZE);
            let id_section = section(&mut Fields(id_section)).ok_or_else(cut)?;
            let ids = read_section(file, &id_section)?.ok_or_else(cut)?;
            id_bytes += ids.len();
            if id_bytes / 8 > ID_LIMIT {
                return Err(too_many_events());
            }
            header.add_event(attributes, Fields(&ids))?;
        }
        // perf fills in the data's size only when it ends in good order.
        if data.is_empty() {
            return Ok((header, DataSection { range: data.start..u64::MAX, is_complete: false }));
        }
        let has_all_sections = header.read_features(file, data.end, feature_bitmap)?;
        let is_complete = has_all_sections && data.end <= file.seek(SeekFrom::End(0))?;
        Ok((header, DataSection { range: data, is_complete }))
    }

    /// Reads the sections after the data. `bitmap` says which there are, and the table at `start`
    /// where they lie. Returns whether the file is long enough for them all.
    fn read_features(
        &mut self,
        file: &mut dyn Seekable,
        start: u64,
        bitmap: &[u8],
    ) -> Result<bool, Problem> {
        let is_set = |&bit: &u64| bitmap[bit as usize / 8] & (1 << (bit % 8)) != 0;
        let features = Vec::from_iter((0..8 * bitmap.len() as u64).filter(is_set));
        let table = start..start.saturating_add((SECTION_SIZE * features.len()) as u64);
        let Some(table) = read_section(file, &table)? else { return Ok(false) };
        let length = file.seek(SeekFrom::End(0))?;
        let mut is_complete = true;
        for (feature, entry) in features.into_iter().zip(table.chunks(SECTION_SIZE)) {
            let Some(section) = section(&mut Fields(entry)).filter(|it| it.end <= length) else {
                is_complete = false;
                continue;
            };
            if feature::WANTED.contains(&feature) {
                let bytes = read_section(file, &section)?.unwrap_or_default();
                self.add_feature(feature, Fields(&bytes));
            }
        }
        Ok(is_complete)
    }

    pub fn add_event(&mut self, attributes: &[u8], ids: Fields<'_>) -> Result<(), Problem> {
        if self.events.attributes.len() >= EVENT_LIMIT || self.events.id_count() > ID_LIMIT {
            return Err(too_many_events());
        }
        let attributes = Attributes::parse(attributes);
        self.events.add(attributes.ok_or_else(|| damaged("an event is cut short"))?, ids);
        Ok(())
    }

    /// Takes simpleperf's record of further ids.
    pub fn add_ids(&mut self, body: Fields<'_>) -> Result<(), Problem> {
        self.events.add_ids(body);
        if self.events.id_count() > ID_LIMIT { Err(too_many_events()) } else { Ok(()) }
    }

    /// Takes a feature section, or skips it if it cannot be parsed. Some tools leave theirs empty.
    pub fn add_feature(&mut self, feature: u64, fields: Fields<'_>) {
        if fields.0.is_empty() || self.parse_feature(feature, fields).is_some() {
            return;
        }
        let what = match feature {
            feature::BUILD_ID => "build ids",
            feature::EVENT_NAMES => "names of events",
            _ => return,
        };
        self.skipped.insert(what);
    }

    /// Returns `None` if the section is shorter than its fields.
    fn parse_feature(&mut self, feature: u64, mut fields: Fields<'_>) -> Option<()> {
        match feature {
            feature::BUILD_ID => {
                while !fields.0.is_empty() {
                    let size = RecordHeader::parse(fields.0)?.size;
                    self.add_build_id(fields.bytes(size.into())?)?;
                }
            }
            feature::HOST_NAME => self.machine.host = text(&mut fields)?,
            feature::OS_RELEASE => self.machine.kernel = text(&mut fields)?,
            feature::ARCHITECTURE => self.architecture = text(&mut fields)?,
            feature::CPU_NAME => self.machine.cpu_name = text(&mut fields)?,
            feature::COMMAND_LINE => {
                let words = (0..fields.u32()?.min(COMMAND_WORD_LIMIT)).map(|_| text(&mut fields));
                self.command_line = words.collect::<Option<Vec<_>>>()?.join(" ");
            }
            feature::EVENT_NAMES => self.events.names = event_names(fields)?,
            feature::SIMPLEPERF_FACTS => {
                while !fields.0.is_empty() {
                    let key = fields.string();
                    let value = fields.string();
                    if key == b"event_type_info" && value.len() <= EVENT_LIST_LIMIT {
                        self.events.name_from_list(&String::from_utf8_lossy(value));
                        break;
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Whether further build ids would be ignored.
    pub fn is_full(&self) -> bool {
        self.build_ids.len() >= BUILD_ID_LIMIT
    }

    /// Takes the record of one build id, with its header.
    fn add_build_id(&mut self, record: &[u8]) -> Option<()> {
        // These are parts of the header's `misc`. The modes of guests are the highest.
        const MODE_MASK: u16 = 7;
        const MODE_GUEST_KERNEL: u16 = 4;
        const HAS_SIZE: u16 = 1 << 15;
        let misc = RecordHeader::parse(record)?.misc;
        let mut fields = Fields(record).at(HEADER_SIZE);
        let _pid = fields.u32()?;
        let padded_id = fields.bytes(20)?;
        let size = fields.bytes(4)?[0];
        let id = if misc & HAS_SIZE == 0 { padded_id } else { padded_id.get(..size.into())? };
        let path = fields.string();
        if misc & MODE_MASK < MODE_GUEST_KERNEL && !self.is_full() {
            let known = self.build_ids.entry(path.get(..PATH_LIMIT).unwrap_or(path).into());
            let known = known.or_insert_with(|| id.into());
            if known != id {
                known.clear();
            }
        }
        Some(())
    }

    /// The build id of a path; empty if it is not known.
    pub fn build_id(&self, path: &[u8]) -> &[u8] {
        self.build_ids.get(&Name::from(path)).map_or(&[], |id| id)
    }
}

/// Parses the section that names the events.
fn event_names(mut fields: Fields<'_>) -> Option<Vec<String>> {
    let count = fields.u32()? as usize;
    let attributes_size = fields.u32()? as usize;
    let mut names = Vec::new();
    for _ in 0..count.min(EVENT_LIMIT) {
        let _attributes = fields.bytes(attributes_size)?;
        let id_count = fields.u32()? as usize;
        names.push(text(&mut fields)?);
        let _ids = fields.bytes(id_count.checked_mul(8)?)?;
    }
    Some(names)
}

fn too_many_events() -> Problem {
    Problem::TooLarge(format!("{EVENT_LIMIT} events, on {ID_LIMIT} CPUs or threads in all"))
}
