//! Packs fields into `config` as a PMU's `format` files lay them out.
//!
//! The kernel silently drops bits that it does not know, and then counts some other event.

use std::collections::BTreeMap;

use crate::schema::Layout;

/// `config`, `config1` and `config2`.
pub(crate) type Config = [u64; 3];

/// Some bits of one word of [`Config`], filled from the lowest.
#[derive(Clone, Copy, Debug)]
struct Field {
    word: usize,
    bits: u64,
}

/// The fields of a PMU's `config`, by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Format(BTreeMap<String, Field>);

impl Field {
    /// Reads a line such as `config:0-7,32-35`.
    fn parse(text: &str) -> Option<Self> {
        let (word, ranges) = text.trim().split_once(':')?;
        let word = ["config", "config1", "config2"].iter().position(|name| *name == word)?;
        let mut bits = 0;
        for position in operf_sys::cpus::parse_list(ranges)? {
            bits |= 1u64.checked_shl(position)?;
        }
        Some(Self { word, bits })
    }

    /// Spreads a value over the field's bits; `None` if it does not fit.
    fn deposit(self, mut value: u64) -> Option<u64> {
        let mut packed = 0;
        for position in (0..64).filter(|position| self.bits >> position & 1 == 1) {
            packed |= (value & 1) << position;
            value >>= 1;
        }
        (value == 0).then_some(packed)
    }
}

impl Format {
    pub fn new<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let parse = |(name, text): (&str, &str)| Some((name.to_owned(), Field::parse(text)?));
        Self(fields.into_iter().filter_map(parse).collect())
    }

    /// The format of a CPU that is not here to be asked.
    pub fn usual(layout: Layout) -> Self {
        let x86 = [("edge", "config:18"), ("inv", "config:23"), ("cmask", "config:24-31")];
        let intel = [
            ("event", "config:0-7"),
            ("umask", "config:8-15,40-47"),
            ("any", "config:21"),
            ("offcore_rsp", "config1:0-63"),
            ("ldlat", "config1:0-15"),
            ("frontend", "config1:0-23"),
        ];
        let amd = [("event", "config:0-7,32-35"), ("umask", "config:8-15")];
        match layout {
            Layout::Intel => Self::new(x86.into_iter().chain(intel)),
            Layout::Amd => Self::new(x86.into_iter().chain(amd)),
            Layout::Arm => Self::new([("event", "config:0-15")]),
            Layout::Power => Self::new([("event", "config:0-63")]),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Packs the value of each named field. The error says which field does not fit.
    pub fn pack<'a>(
        &self,
        terms: impl IntoIterator<Item = (&'a str, u64)>,
    ) -> Result<Config, String> {
        let mut config = [0; 3];
        for (name, value) in terms.into_iter().filter(|term| term.1 != 0) {
            let field = self.0.get(name).ok_or_else(|| format!("has no `{name}` field"))?;
            config[field.word] |= field.deposit(value).ok_or_else(|| {
                let width = field.bits.count_ones();
                format!("has {width} bits for `{name}`, too few for {value:#x}")
            })?;
        }
        Ok(config)
    }

    /// Checks that each bit of a raw code belongs to a field.
    pub fn raw(&self, config: u64) -> Result<Config, String> {
        let fields = self.0.values().filter(|field| field.word == 0);
        match fields.fold(config, |unknown, field| unknown & !field.bits) {
            unknown if unknown != 0 && !self.is_empty() => {
                Err(format!("has no field for the bits {unknown:#x}"))
            }
            _ => Ok([config, 0, 0]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_field_is_filled_from_its_low_bits() {
        let amd = Format::usual(Layout::Amd);
        assert_eq!(amd.pack([("event", 0x28f), ("umask", 4)]), Ok([0x2_0000_048f, 0, 0]));
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        let amd = Format::usual(Layout::Amd);
        assert!(amd.pack([("event", 0x1000)]).unwrap_err().contains("12 bits"));
        assert!(amd.pack([("any", 1)]).unwrap_err().contains("no `any`"));
        assert_eq!(amd.pack([("any", 0)]), Ok([0; 3]));
        assert!(amd.raw(0x20_003c).unwrap_err().contains("0x200000"));
    }

    #[test]
    fn odd_format_files_are_left_out() {
        assert!(Format::new([("a", "config:64"), ("b", "config3:0"), ("c", "")]).is_empty());
    }
}
