//! Reads the text of a user's table, unless parsing it would take too much time or memory.

use std::cell::Cell;
use std::path::Path;
use std::{fmt, fs};

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// This is twenty times the size of our own largest table.
const LARGEST_FILE: u64 = 2 << 20;
/// The most keys and values in all files together. Each 64 bytes of text count as one more.
const MOST_VALUES: usize = 1_000_000;
/// The deepest nesting. The parser's time is quadratic in the depth, and a table needs six levels.
const MOST_BRACKETS: usize = 256;

/// What the files of a folder have taken so far.
#[derive(Default)]
pub(crate) struct Budget {
    values: Cell<usize>,
}

impl Budget {
    /// A file's text, or why it is refused.
    pub fn read(&self, path: &Path) -> Result<String, String> {
        let status = fs::metadata(path).map_err(|error| error.to_string())?;
        if !status.is_file() {
            return Err("it is not a regular file".into());
        }
        if status.len() > LARGEST_FILE {
            return Err(format!("it is past the limit of {} MB", LARGEST_FILE >> 20));
        }
        let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
        if deepest_brackets(&text) > MOST_BRACKETS {
            return Err(format!("it is past the limit of {MOST_BRACKETS} open brackets"));
        }
        // A YAML alias is a copy, so a short text can be huge. Other mistakes are for the real parse.
        _ = self.spend::<de::value::Error>(text.len());
        _ = self.deserialize(crate::schema::yaml_parser(&text));
        if self.values.get() > MOST_VALUES {
            return Err(format!("it takes the tables past the limit of {MOST_VALUES} values"));
        }
        Ok(text)
    }

    fn spend<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        self.values.update(|values| values + 1 + bytes / 64);
        if self.values.get() > MOST_VALUES { Err(E::custom("too large")) } else { Ok(()) }
    }
}

fn deepest_brackets(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        match byte {
            b'[' | b'{' => *depth += 1,
            b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

impl<'de> DeserializeSeed<'de> for &Budget {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        self.spend(0).and_then(|()| parser.deserialize_any(self))
    }
}

/// The methods for values that hold nothing more.
macro_rules! plain_values {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E: de::Error>(self $(, _: $kind)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for &Budget {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    plain_values!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64)
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        if text.len() < 64 { Ok(()) } else { self.spend(text.len()) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while entries.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    /// A value with a `!tag`.
    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        de::VariantAccess::newtype_variant_seed(tagged.variant::<IgnoredAny>()?.1, self)
    }
}
