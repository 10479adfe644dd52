//! A sample's labels. Those that our own export writes fill the typed fields of a label set, and
//! whatever those fields could not give back unchanged is kept as the file has it.

use operf_formats::pprof::{self, label};
use operf_profile::{
    Footprint, ImageId, Label, LabelKey, LabelSet, LabelSetId, LabelValue, Name, Pid, Tid,
};
use rustc_hash::FxHashMap;

use super::message::Tables;
use crate::assembly::{Assembly, ENTRY_BYTES};
use crate::{Options, Problem};

const LABEL_LIMIT: usize = 1024;
/// The limit on the text of one sample's labels. A label takes a few bytes of the file, however
/// long the strings that it refers to.
const TEXT_LIMIT: usize = 1 << 20;
const THREAD_NAME_LENGTH: usize = 64;

/// Turns the labels of a file's samples into label sets.
pub struct Labeller<'a> {
    tables: &'a Tables<'a>,
    options: &'a Options,
    /// The image of each mapping's path.
    applications: FxHashMap<&'a [u8], ImageId>,
    /// The application of samples that name none.
    program: ImageId,
    /// Whether the report needs a key, by the index of its string.
    is_wanted: FxHashMap<u64, bool>,
    /// The strings that have been copied, by their indices.
    names: FxHashMap<u64, Name>,
    /// The label sets so far. Samples repeat their labels, and indices are quick to look up however
    /// long the text is.
    known: FxHashMap<Vec<pprof::Label>, LabelSetId>,
}

impl<'a> Labeller<'a> {
    pub fn new(
        tables: &'a Tables<'a>,
        options: &'a Options,
        applications: FxHashMap<&'a [u8], ImageId>,
        program: ImageId,
    ) -> Self {
        Self {
            tables,
            options,
            applications,
            program,
            is_wanted: FxHashMap::default(),
            names: FxHashMap::default(),
            known: FxHashMap::default(),
        }
    }

    pub fn label_set(
        &mut self,
        found: &[pprof::Label],
        assembly: &mut Assembly,
    ) -> Result<LabelSetId, Problem> {
        if found.len() > LABEL_LIMIT {
            return Err(Problem::TooLarge(format!("{LABEL_LIMIT} labels for a sample")));
        }
        let mut wanted = Vec::with_capacity(found.len());
        for label in found {
            if self.is_wanted(label.key, assembly)? {
                wanted.push(*label);
            }
        }
        if let Some(&id) = self.known.get(&wanted) {
            return Ok(id);
        }
        let all = self.decode(&wanted)?;
        let text_bytes: usize = all.iter().map(Label::text_bytes).sum();
        let labels = self.to_label_set(all);
        let before = assembly.builder.footprint();
        let id = assembly.builder.label_set(labels);
        // Text that adds nothing to the profile counts too, since comparing it takes time.
        let compared = text_bytes.saturating_sub(assembly.builder.footprint() - before);
        assembly.charge(ENTRY_BYTES + wanted.capacity() * size_of::<pprof::Label>() + compared)?;
        self.known.insert(wanted, id);
        Ok(id)
    }

    /// Whether the report needs the labels with this key. Others are dropped, since one such as a
    /// time stamp could set every sample apart.
    fn is_wanted(&mut self, key: u64, assembly: &mut Assembly) -> Result<bool, Problem> {
        if let Some(&is_wanted) = self.is_wanted.get(&key) {
            return Ok(is_wanted);
        }
        let name = self.tables.string(key)?;
        let options = self.options;
        let is_wanted = match str::from_utf8(name).unwrap_or_default() {
            label::APPLICATION | label::THREAD | label::PID => true,
            label::TID if options.separate_threads => true,
            label::CPU if options.separate_cpus => true,
            _ => options.query.labels.contains(&LabelKey::named(name)),
        };
        self.is_wanted.insert(key, is_wanted);
        assembly.charge(32)?;
        Ok(is_wanted)
    }

    /// Replaces the indices in labels with their strings.
    fn decode(&mut self, found: &[pprof::Label]) -> Result<Vec<Label>, Problem> {
        let mut room = TEXT_LIMIT;
        let mut name = |index| -> Result<Name, Problem> {
            let text = self.tables.string(index)?;
            room = room.checked_sub(text.len()).ok_or_else(|| {
                Problem::TooLarge(format!("{} MB for a sample's labels", TEXT_LIMIT >> 20))
            })?;
            Ok(self.names.entry(index).or_insert_with(|| text.into()).clone())
        };
        let decode = |label: &pprof::Label| {
            let value = match label.text {
                0 => LabelValue::Number(label.number, name(label.unit)?),
                text => LabelValue::Text(name(text)?),
            };
            Ok(Label { key: name(label.key)?, value })
        };
        found.iter().map(decode).collect()
    }

    /// Sorts labels into the typed fields and the others.
    fn to_label_set(&self, mut all: Vec<Label>) -> LabelSet {
        let mut labels = LabelSet::of(self.program);
        all.sort_by(|a, b| a.key.cmp(&b.key));
        for same_key in all.chunk_by(|a, b| a.key == b.key) {
            let is_kept_whole = self.fill_field(&same_key[0], &mut labels);
            if !is_kept_whole || same_key.len() > 1 {
                labels.others.extend_from_slice(same_key);
            }
        }
        labels
    }

    /// Fills the typed field that a label is for, if any. Returns whether an export could make the
    /// very same label again from that field.
    fn fill_field(&self, Label { key, value }: &Label, labels: &mut LabelSet) -> bool {
        let (text, number) = match value {
            LabelValue::Text(text) => {
                let spelt = str::from_utf8(text.as_bytes()).ok();
                (text.as_bytes(), spelt.and_then(|spelt| spelt.parse::<u32>().ok()))
            }
            LabelValue::Number(number, _) => (&b""[..], u32::try_from(*number).ok()),
        };
        match str::from_utf8(key.as_bytes()).unwrap_or_default() {
            label::APPLICATION => {
                let Some(&image) = self.applications.get(text) else { return false };
                labels.application = image;
                return true;
            }
            label::THREAD => {
                labels.thread_name = text[..text.len().min(THREAD_NAME_LENGTH)].into();
                return (1..=THREAD_NAME_LENGTH).contains(&text.len())
                    && !text.iter().any(u8::is_ascii_control);
            }
            label::PID => labels.tgid = number.map(Pid),
            label::TID if self.options.separate_threads => labels.tid = number.map(Tid),
            label::CPU if self.options.separate_cpus => labels.cpu = number,
            _ => return false,
        }
        number.is_some_and(|number| number.to_string().as_bytes() == text)
    }
}
