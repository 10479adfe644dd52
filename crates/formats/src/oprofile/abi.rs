//! The `abi` file, which gives the layout of the sample files of the machine that wrote them.

use std::fmt::{self, Display};
use std::str::FromStr;

/// The entries of an `abi` file, with their values on a 64-bit machine.
const ENTRIES: [(&str, usize); 31] = [
    ("sizeof_double", 8),
    ("sizeof_u64", 8),
    ("sizeof_u8", 1),
    ("sizeof_u32", 4),
    ("sizeof_int", 4),
    ("sizeof_unsigned_int", 4),
    ("sizeof_odb_key_t", 8),
    ("sizeof_odb_index_t", 4),
    ("sizeof_odb_value_t", 4),
    ("sizeof_odb_node_nr_t", 4),
    ("sizeof_odb_descr_t", 32),
    ("sizeof_odb_node_t", 16),
    ("sizeof_struct_opd_header", 72),
    ("offsetof_node_key", 0),
    ("offsetof_node_value", 8),
    ("offsetof_node_next", 12),
    ("offsetof_descr_size", 0),
    ("offsetof_descr_current_size", 4),
    ("offsetof_header_magic", 0),
    ("offsetof_header_version", 4),
    ("offsetof_header_cpu_type", 8),
    ("offsetof_header_ctr_event", 12),
    ("offsetof_header_ctr_um", 16),
    ("offsetof_header_ctr_count", 20),
    ("offsetof_header_is_kernel", 24),
    ("offsetof_header_cpu_speed", 32),
    ("offsetof_header_mtime", 40),
    ("offsetof_header_cg_to_is_kernel", 48),
    ("offsetof_header_anon_start", 56),
    ("offsetof_header_cg_to_anon_start", 64),
    ("little_endian", cfg!(target_endian = "little") as usize),
];

/// Why a text cannot be read as an `abi` file.
#[derive(Debug, thiserror::Error)]
pub enum AbiError {
    /// The line with this number is not `NAME VALUE`.
    #[error("line {0} is not a name and a number below 65536")]
    Line(usize),
    /// An entry is absent.
    #[error("it does not give {0}")]
    Missing(&'static str),
    /// An entry is given twice, with different values.
    #[error("it gives two values for {0}")]
    Contradiction(&'static str),
}

/// The sizes, offsets and byte order of one machine's sample files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abi([usize; ENTRIES.len()]);

impl Abi {
    /// The layout that the tools read and write.
    pub fn host() -> Self {
        Self(ENTRIES.map(|(_, value)| value))
    }

    /// The value of an entry. `name` must be one of [`ENTRIES`].
    pub(super) fn get(&self, name: &str) -> usize {
        let index = ENTRIES.iter().position(|(known, _)| *known == name);
        self.0[index.expect("the code asks only for names in the table")]
    }
}

impl FromStr for Abi {
    type Err = AbiError;

    fn from_str(text: &str) -> Result<Self, AbiError> {
        let mut given = [None; ENTRIES.len()];
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let (name, value) = match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => continue,
                [name, value] => (name, value.parse::<u16>().map_err(|_| AbiError::Line(number))?),
                _ => return Err(AbiError::Line(number)),
            };
            let Some(index) = ENTRIES.iter().position(|(known, _)| *known == name) else {
                continue;
            };
            if given[index].is_some_and(|earlier| earlier != value) {
                return Err(AbiError::Contradiction(ENTRIES[index].0));
            }
            given[index] = Some(value);
        }
        let mut abi = Self::host();
        for (index, value) in given.into_iter().enumerate() {
            abi.0[index] = value.ok_or(AbiError::Missing(ENTRIES[index].0))?.into();
        }
        Ok(abi)
    }
}

impl Display for Abi {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((name, _), value) in ENTRIES.iter().zip(self.0) {
            writeln!(formatter, "{name} {value}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let text = format!("\u{feff}{}\r\n", Abi::host().to_string().replace('\n', " \r\n"));
        assert_eq!(text.parse::<Abi>().unwrap(), Abi::host());
    }

    #[test]
    fn mistakes_are_named() {
        let message = |text: &str| text.parse::<Abi>().unwrap_err().to_string();
        assert!(message("sizeof_double 8").contains("sizeof_u64"));
        assert!(message("\nsizeof_double eight").contains("line 2"));
        assert!(message("sizeof_u8 1\nsizeof_u8 2").contains("two values"));
    }
}
