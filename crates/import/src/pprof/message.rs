//! Walks the outer protobuf message field by field, since decoding it whole takes many times its
//! size. Only the inner messages are left to `prost`.

use operf_formats::pprof::{Function, Line, Location, Mapping, Sample, ValueType};
use prost::Message;
use rustc_hash::FxHashMap;

use crate::Problem;
use crate::assembly::{Assembly, ENTRY_BYTES};

const FIELD_LIMIT: usize = 1 << 20;

/// The numbers of the fields of the message `Profile`.
mod tag {
    pub const SAMPLE_TYPE: usize = 1;
    pub const SAMPLE: usize = 2;
    pub const MAPPING: usize = 3;
    pub const LOCATION: usize = 4;
    pub const FUNCTION: usize = 5;
    pub const STRING: usize = 6;
    pub const TIME: usize = 9;
    pub const DURATION: usize = 10;
    pub const PERIOD_TYPE: usize = 11;
    pub const PERIOD: usize = 12;
    pub const COMMENT: usize = 13;
    pub const DEFAULT_SAMPLE_TYPE: usize = 14;
    pub const LAST: usize = 15;
}

enum Value<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

pub fn damaged(cause: impl ToString) -> Problem {
    Problem::Damaged("pprof file", cause.to_string())
}

/// Takes a field's tag and value off the front, if it has one of the two wire types that a profile
/// uses.
fn take_field<'a>(rest: &mut &'a [u8]) -> Option<(usize, Value<'a>)> {
    const VARINT: usize = 0;
    const LENGTH_DELIMITED: usize = 2;
    // This function of `prost` reads any varint.
    let key = prost::decode_length_delimiter(&mut *rest).ok()?;
    let number = prost::decode_length_delimiter(&mut *rest).ok()?;
    let tag = key >> 3;
    match key & 7 {
        _ if tag == 0 => None,
        VARINT => Some((tag, Value::Number(number as u64))),
        LENGTH_DELIMITED => Some((tag, Value::Bytes(rest.split_off(..number)?))),
        _ => None,
    }
}

/// Each field's tag and value. A `None` marks bytes that are no field, and is the last item.
fn fields(mut rest: &[u8]) -> impl Iterator<Item = Option<(usize, Value<'_>)>> {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let field = take_field(&mut rest);
        if field.is_none() {
            rest = &[];
        }
        Some(field)
    })
}

fn decode<M: Message + Default>(bytes: &[u8]) -> Result<M, Problem> {
    if bytes.len() > FIELD_LIMIT {
        return Err(Problem::TooLarge(format!("{} MB for a sample", FIELD_LIMIT >> 20)));
    }
    M::decode(bytes).map_err(damaged)
}

/// The format has no magic number, but its first few fields must be a profile's.
pub fn recognises(head: &[u8]) -> bool {
    const ENOUGH: usize = 3;
    let fits = |field| match field {
        Some((tag::SAMPLE_TYPE | tag::PERIOD_TYPE, Value::Bytes(bytes))) => {
            bytes.len() < 32 && ValueType::decode(bytes).is_ok()
        }
        Some((tag::SAMPLE..=tag::STRING | tag::COMMENT, Value::Bytes(_))) => true,
        Some((tag, Value::Number(_))) => (tag::STRING + 1..=tag::LAST).contains(&tag),
        _ => false,
    };
    fields(head).take(ENOUGH).map(fits).filter(|&fits| fits).count() == ENOUGH
}

pub fn samples(bytes: &[u8]) -> impl Iterator<Item = Result<Sample, Problem>> {
    fields(bytes).filter_map(|field| match field? {
        (tag::SAMPLE, Value::Bytes(bytes)) => Some(decode(bytes)),
        _ => None,
    })
}

/// A function, with its strings looked up.
pub struct FunctionText<'a> {
    pub name: &'a [u8],
    pub file: &'a [u8],
    pub first_line: u32,
}

/// Everything in a profile but its samples.
#[derive(Default)]
pub struct Tables<'a> {
    pub sample_types: Vec<ValueType>,
    pub mappings: Vec<Mapping>,
    pub locations: Vec<Location>,
    pub time_nanos: u64,
    pub duration_nanos: u64,
    pub period_type: Option<ValueType>,
    pub period: u64,
    pub default_sample_type: u64,
    functions: FxHashMap<u64, Function>,
    strings: Vec<&'a [u8]>,
}

impl<'a> Tables<'a> {
    pub fn read(bytes: &'a [u8], assembly: &mut Assembly) -> Result<Self, Problem> {
        let mut tables = Self::default();
        for field in fields(bytes) {
            match field.ok_or_else(|| damaged("it ends early, or holds bytes that are no field"))? {
                (tag::SAMPLE_TYPE, Value::Bytes(bytes)) => tables.sample_types.push(decode(bytes)?),
                (tag::MAPPING, Value::Bytes(bytes)) => tables.mappings.push(decode(bytes)?),
                (tag::LOCATION, Value::Bytes(bytes)) => {
                    let location: Location = decode(bytes)?;
                    assembly.charge(size_of::<Line>() * location.lines.capacity())?;
                    tables.locations.push(location);
                }
                (tag::FUNCTION, Value::Bytes(bytes)) => {
                    let function: Function = decode(bytes)?;
                    assembly.charge(size_of::<Function>())?;
                    tables.functions.insert(function.id, function);
                }
                (tag::STRING, Value::Bytes(bytes)) => tables.strings.push(bytes),
                (tag::PERIOD_TYPE, Value::Bytes(bytes)) => {
                    tables.period_type = Some(decode(bytes)?)
                }
                (tag::PERIOD, Value::Number(period)) => tables.period = period,
                (tag::DEFAULT_SAMPLE_TYPE, Value::Number(name)) => {
                    tables.default_sample_type = name
                }
                (tag::TIME, Value::Number(time)) => tables.time_nanos = time,
                (tag::DURATION, Value::Number(time)) => tables.duration_nanos = time,
                // A sample is not kept, but empty ones by the million would take long to refuse.
                (tag::SAMPLE, _) => {
                    assembly.charge(8)?;
                    continue;
                }
                _ => {}
            }
            assembly.charge(ENTRY_BYTES)?;
        }
        if tables.strings.first().is_none_or(|first| !first.is_empty()) {
            return Err(damaged("its table of strings is missing"));
        }
        Ok(tables)
    }

    pub fn string(&self, index: u64) -> Result<&'a [u8], Problem> {
        let found = usize::try_from(index).ok().and_then(|index| self.strings.get(index));
        found.copied().ok_or_else(|| damaged("a string is missing"))
    }

    pub fn function(&self, id: u64) -> Result<FunctionText<'a>, Problem> {
        let &Function { name, mangled_name, file, start_line, .. } =
            self.functions.get(&id).ok_or_else(|| damaged("a function is missing"))?;
        Ok(FunctionText {
            name: self.string(if name == 0 { mangled_name } else { name })?,
            file: self.string(file)?,
            first_line: start_line.try_into().unwrap_or(0),
        })
    }
}
