//! The grammar of an event specification.

use std::collections::BTreeSet;

use crate::error::MOST_EVENTS;
use crate::schema::parse_number;
use crate::{Error, Purpose};

/// This is far longer than any real specification, and bounds the search for similar names.
const LONGEST_SPEC: usize = 256;

/// The privilege levels in which an event counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modes {
    pub kernel: bool,
    pub user: bool,
}

impl Modes {
    pub const BOTH: Self = Self { kernel: true, user: true };
    const NEITHER: Self = Self { kernel: false, user: false };
}

/// How a specification chooses its unit mask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum MaskChoice {
    Default,
    Number(u32),
    Name(String),
}

/// What follows the name in a specification.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SpecOptions {
    pub count: Option<u64>,
    pub mask: MaskChoice,
    /// `None` if the specification does not say.
    pub modes: Option<Modes>,
    pub precise: u8,
    pub wants_most_precise: bool,
}

/// An item of `--events`. Groups sort after the events that stand alone.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Item {
    pub is_group: bool,
    pub specs: Vec<String>,
}

/// Splits the values of `--events`, sorts them as text and drops repeats. A group keeps its order.
pub(crate) fn split_lists(lists: &[impl AsRef<str>]) -> Result<BTreeSet<Item>, Error> {
    let mut items = BTreeSet::new();
    for list in lists.iter().map(AsRef::as_ref) {
        let mut is_in_braces = false;
        let ends_item = |each: char| {
            is_in_braces = each == '{' || is_in_braces && each != '}';
            each == ',' && !is_in_braces
        };
        for text in list.split(ends_item).map(str::trim).filter(|text| !text.is_empty()) {
            let shown = || Error::Braces(list.chars().take(LONGEST_SPEC).collect());
            items.insert(item(text).ok_or_else(shown)?);
        }
    }
    match items.iter().map(|item| item.specs.len()).sum() {
        0 => Err(Error::NoEvents),
        1..=MOST_EVENTS => Ok(items),
        count => Err(Error::TooManyEvents(count)),
    }
}

/// Parses an event or a group. What follows a group's braces, as in `{a,b}:u`, follows each member.
fn item(text: &str) -> Option<Item> {
    let (is_group, (inside, after)) = match text.strip_prefix('{') {
        Some(rest) => (true, rest.split_once('}')?),
        None => (false, (text, "")),
    };
    let specs = inside.split(',').map(str::trim).filter(|spec| !spec.is_empty());
    let specs = Vec::from_iter(specs.map(|spec| format!("{spec}{after}")));
    let is_sound = (after.is_empty() || after.starts_with(':'))
        && !specs.iter().any(|spec| spec.contains(['{', '}']));
    is_sound.then_some(Item { is_group, specs })
}

/// A specification cut at its colons. A tracepoint's name takes two fields, so what the rest mean
/// is decided later.
#[derive(Debug)]
pub(crate) struct Spec<'a> {
    text: &'a str,
    purpose: Purpose,
    fields: Vec<&'a str>,
    /// perf's `u`, `k`, `p` and `P`, as in `cycles:u`.
    modifiers: &'a str,
}

impl<'a> Spec<'a> {
    pub fn new(text: &'a str, purpose: Purpose) -> Result<Self, Error> {
        let mut fields: Vec<&str> = text.split(':').collect();
        let has_several = fields.len() > 1;
        let modifiers =
            fields.pop_if(|last| has_several && last.chars().all(|each| "ukpP".contains(each)));
        let spec = Self { text, purpose, fields, modifiers: modifiers.unwrap_or_default() };
        if text.len() > LONGEST_SPEC {
            Err(spec.invalid(format!("it is longer than {LONGEST_SPEC} bytes")))
        } else if spec.name().is_empty() {
            Err(spec.invalid("it has no name".to_owned()))
        } else {
            Ok(spec)
        }
    }

    pub fn name(&self) -> &'a str {
        self.fields[0]
    }

    /// The second field, if the first two could be a tracepoint's name.
    pub fn tracepoint_name(&self) -> Option<&'a str> {
        self.fields.get(1).copied().filter(|field| {
            parse_number(field).is_none() && field.contains(|each: char| each.is_ascii_alphabetic())
        })
    }

    /// Reads what follows a name of `name_fields` fields.
    pub fn options(&self, name_fields: usize) -> Result<SpecOptions, Error> {
        let mut fields = self.fields.iter().skip(name_fields).copied();
        let mut next = || fields.next().filter(|field| !field.is_empty());
        let count = if self.purpose == Purpose::Sampling { next() } else { None };
        let count = count.map(|text| self.count(text)).transpose()?;
        let mask = next().map_or(MaskChoice::Default, |text| {
            let number = parse_number(text).and_then(|number| number.try_into().ok());
            number.map_or_else(|| MaskChoice::Name(text.to_owned()), MaskChoice::Number)
        });
        let modes = self.modes(next(), next())?;
        if fields.next().is_some() {
            return Err(self.invalid("it has too many fields".to_owned()));
        }
        let precise = self.modifiers.matches('p').count().min(3) as u8;
        let wants_most_precise = self.modifiers.contains('P');
        Ok(SpecOptions { count, mask, modes, precise, wants_most_precise })
    }

    fn count(&self, text: &str) -> Result<u64, Error> {
        // The kernel refuses a period with its top bit set.
        let count = parse_number(text).filter(|&count| i64::try_from(count).is_ok());
        count.ok_or_else(|| {
            let mut problem = format!("the count {text} is not a whole number below 2^63");
            if text.starts_with(|first: char| first.is_ascii_alphabetic()) {
                problem += &format!("; if it is a mask, write {}::{text}", self.name());
            }
            self.invalid(problem)
        })
    }

    /// The modes that are given by the fields KERNEL and USER, or by the letters `k` and `u`.
    fn modes(&self, kernel: Option<&str>, user: Option<&str>) -> Result<Option<Modes>, Error> {
        let switch = |field: Option<&str>| match field {
            None | Some("1") => Ok(true),
            Some("0") => Ok(false),
            Some(other) => {
                Err(self.invalid(format!("KERNEL and USER must be 0 or 1, not {other}")))
            }
        };
        let by_letter =
            Modes { kernel: self.modifiers.contains('k'), user: self.modifiers.contains('u') };
        let has_letters = by_letter != Modes::NEITHER;
        if kernel.is_none() && user.is_none() {
            return Ok(has_letters.then_some(by_letter));
        }
        let by_field = Modes { kernel: switch(kernel)?, user: switch(user)? };
        if by_field == Modes::NEITHER {
            Err(self.invalid("it leaves out both kernel and user mode".to_owned()))
        } else if has_letters {
            Err(self.invalid("it gives the modes twice".to_owned()))
        } else {
            Ok(Some(by_field))
        }
    }

    fn invalid(&self, problem: String) -> Error {
        Error::Syntax {
            spec: self.text.chars().take(LONGEST_SPEC).collect(),
            problem,
            purpose: self.purpose,
        }
    }
}
