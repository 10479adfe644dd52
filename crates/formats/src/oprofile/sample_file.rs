//! The bytes of one sample file, which is a hash table of counts with chained buckets.
//!
//! The file has a header, a descriptor with the table's capacity and the number of nodes in use,
//! the nodes, and last the buckets. A node holds a key, a count and the index of the next node in
//! its chain.

use super::abi::Abi;

const MAGIC: &[u8] = b"DAE\n";
const VERSION: u64 = 0x13;
const SMALLEST_TABLE: usize = 128;

/// Why a file cannot be read as a sample file of the given layout.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SampleFileError {
    /// The magic number is missing.
    #[error("it is not a sample file")]
    Magic,
    /// The file has the opposite byte order.
    #[error("it has the byte order of another architecture\nhint: convert it with opimport")]
    ByteOrder,
    /// Another release of OProfile wrote it.
    #[error("it has format version {0:#x}, and only OProfile 1.x's {VERSION:#x} can be read")]
    Version(u64),
    /// The file's length does not fit its table.
    #[error(
        "it is damaged, or has the layout of another architecture\n\
         hint: opimport converts files from other machines"
    )]
    Length,
}

/// What a sample file says of its counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Header {
    pub cpu_type: u32,
    pub event: u32,
    pub unit_mask: u32,
    pub count: u32,
    pub is_kernel: bool,
    pub cpu_mhz: f64,
    pub mtime: u64,
    pub callee_is_kernel: bool,
    pub anon_start: u64,
    pub callee_anon_start: u64,
}

/// The content of a sample file, apart from its layout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SampleFile {
    pub(super) header: Header,
    /// The keys and their counts. A key can come more than once.
    pub(super) nodes: Vec<(u64, u32)>,
}

/// The key of an arc in a call graph file, which keeps 32 bits of each offset.
pub(super) fn arc_key(return_offset: u64, callee_offset: u64) -> u64 {
    (return_offset << 32) | (callee_offset & 0xffff_ffff)
}

/// The inverse of [`arc_key`].
pub(super) fn split_arc_key(key: u64) -> (u64, u64) {
    (key >> 32, key & 0xffff_ffff)
}

/// The bucket that OProfile's tools search for a key. `capacity` is a power of two.
fn bucket_of(key: u64, capacity: usize) -> usize {
    let folded = (key ^ (key >> 32)) as u32;
    (folded ^ (folded >> 8)) as usize & (capacity - 1)
}

/// Where a number lies in a structure.
#[derive(Clone, Copy)]
struct Field {
    offset: usize,
    size: usize,
    little_endian: bool,
}

impl Field {
    fn of(abi: &Abi, name: &str, kind: &str) -> Self {
        Self {
            offset: abi.get(&format!("offsetof_{name}")),
            size: abi.get(&format!("sizeof_{kind}")),
            little_endian: abi.get("little_endian") != 0,
        }
    }

    fn read(self, structure: &[u8]) -> Result<u64, SampleFileError> {
        if !(1..=8).contains(&self.size) {
            return Err(SampleFileError::Length);
        }
        let bytes =
            structure.get(self.offset..self.offset + self.size).ok_or(SampleFileError::Length)?;
        let shift_in = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        Ok(match self.little_endian {
            true => bytes.iter().rev().fold(0, shift_in),
            false => bytes.iter().fold(0, shift_in),
        })
    }

    fn read_u32(self, structure: &[u8]) -> Result<u32, SampleFileError> {
        self.read(structure)?.try_into().map_err(|_| SampleFileError::Length)
    }
}

impl Header {
    fn decode(bytes: &[u8], abi: &Abi) -> Result<Self, SampleFileError> {
        let field = |name: &str, kind| Field::of(abi, &format!("header_{name}"), kind);
        let magic = bytes.get(abi.get("offsetof_header_magic")..).unwrap_or_default();
        if !magic.starts_with(MAGIC) {
            return Err(SampleFileError::Magic);
        }
        match field("version", "u32").read(bytes)? {
            VERSION => {}
            version if version == VERSION << 24 => return Err(SampleFileError::ByteOrder),
            version => return Err(SampleFileError::Version(version)),
        }
        let word = |name| field(name, "u32").read_u32(bytes);
        let long = |name| field(name, "u64").read(bytes);
        Ok(Self {
            cpu_type: word("cpu_type")?,
            event: word("ctr_event")?,
            unit_mask: word("ctr_um")?,
            count: word("ctr_count")?,
            is_kernel: word("is_kernel")? != 0,
            cpu_mhz: f64::from_bits(field("cpu_speed", "double").read(bytes)?),
            mtime: long("mtime")?,
            callee_is_kernel: word("cg_to_is_kernel")? != 0,
            anon_start: long("anon_start")?,
            callee_anon_start: long("cg_to_anon_start")?,
        })
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        const PADDING: [u8; 4] = [0; 4];
        bytes.extend(MAGIC);
        bytes.extend((VERSION as u32).to_ne_bytes());
        bytes.extend(self.cpu_type.to_ne_bytes());
        bytes.extend(self.event.to_ne_bytes());
        bytes.extend(self.unit_mask.to_ne_bytes());
        bytes.extend(self.count.to_ne_bytes());
        bytes.extend(u32::from(self.is_kernel).to_ne_bytes());
        bytes.extend(PADDING);
        bytes.extend(self.cpu_mhz.to_ne_bytes());
        bytes.extend(self.mtime.to_ne_bytes());
        bytes.extend(u32::from(self.callee_is_kernel).to_ne_bytes());
        bytes.extend(PADDING);
        bytes.extend(self.anon_start.to_ne_bytes());
        bytes.extend(self.callee_anon_start.to_ne_bytes());
    }
}

impl SampleFile {
    /// Reads a file of any machine's layout.
    pub fn decode(bytes: &[u8], abi: &Abi) -> Result<Self, SampleFileError> {
        let header = Header::decode(bytes, abi)?;
        let rest = bytes.get(abi.get("sizeof_struct_opd_header")..);
        let split = rest.and_then(|rest| rest.split_at_checked(abi.get("sizeof_odb_descr_t")));
        let (description, table) = split.ok_or(SampleFileError::Length)?;
        let capacity = Field::of(abi, "descr_size", "odb_node_nr_t").read(description)?;
        let used = Field::of(abi, "descr_current_size", "odb_node_nr_t").read(description)?;
        let node_size = abi.get("sizeof_odb_node_t");
        let length = capacity.checked_mul((node_size + abi.get("sizeof_odb_index_t")) as u64);
        if length != Some(table.len() as u64) || used > capacity || node_size == 0 {
            return Err(SampleFileError::Length);
        }
        let key = Field::of(abi, "node_key", "odb_key_t");
        let value = Field::of(abi, "node_value", "odb_value_t");
        // Node 0 stands for the end of a chain.
        let nodes = table.chunks_exact(node_size).take(used as usize).skip(1);
        let nodes = nodes.map(|node| Ok((key.read(node)?, value.read_u32(node)?)));
        Ok(Self { header, nodes: nodes.collect::<Result<_, _>>()? })
    }

    /// The file in this machine's layout, with the hash chains that `operf --append` follows.
    pub fn encode(&self) -> Vec<u8> {
        let used = self.nodes.len() + 1;
        let capacity = used.next_power_of_two().max(SMALLEST_TABLE);
        let mut bytes = Vec::new();
        self.header.encode(&mut bytes);
        // The descriptor has two numbers, and is padded to 32 bytes.
        bytes.extend((capacity as u32).to_ne_bytes());
        bytes.extend((used as u32).to_ne_bytes());
        bytes.extend([0; 24]);
        // Node 0 stands for the end of a chain.
        let unused_node = [0; 16];
        bytes.extend(unused_node);
        let mut buckets = vec![0_u32; capacity];
        for (&(key, count), index) in self.nodes.iter().zip(1..) {
            let next_in_chain = std::mem::replace(&mut buckets[bucket_of(key, capacity)], index);
            bytes.extend(key.to_ne_bytes());
            bytes.extend(count.to_ne_bytes());
            bytes.extend(next_in_chain.to_ne_bytes());
        }
        for _ in used..capacity {
            bytes.extend(unused_node);
        }
        bytes.extend(buckets.into_iter().flat_map(u32::to_ne_bytes));
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example() -> SampleFile {
        let header =
            Header { cpu_mhz: 2596.125, anon_start: 0x7f00_0000_1000, ..Header::default() };
        SampleFile { header, nodes: (0..200).map(|n| (n << 29, n as u32)).collect() }
    }

    #[test]
    fn a_file_reads_back_the_same() {
        let bytes = example().encode();
        assert_eq!(bytes.len(), 104 + 20 * 256);
        assert_eq!(SampleFile::decode(&bytes, &Abi::host()), Ok(example()));
    }

    #[test]
    fn every_node_is_on_the_chain_of_its_bucket() {
        let bytes = example().encode();
        let word = |at: usize| u32::from_ne_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
        for (index, (key, _)) in example().nodes.into_iter().enumerate() {
            let folded = (key ^ key >> 32) & 0xffff_ffff;
            let first = word(104 + 16 * 256 + 4 * ((folded ^ folded >> 8) & 255) as usize);
            let chain = std::iter::successors(Some(first), |node| Some(word(104 + 16 * node + 12)));
            assert!(chain.take_while(|&node| node != 0).any(|node| node == index + 1));
        }
    }

    #[test]
    fn cut_and_spoilt_files_cause_no_panic() {
        let bytes = example().encode();
        for length in (0..bytes.len()).step_by(13) {
            assert!(SampleFile::decode(&bytes[..length], &Abi::host()).is_err());
        }
        for position in (0..8).chain(72..80) {
            let mut spoilt = bytes.clone();
            spoilt[position] ^= 0x80;
            assert_ne!(SampleFile::decode(&spoilt, &Abi::host()), Ok(example()));
        }
        for line in Abi::host().to_string().lines() {
            let name = line.split(' ').next().unwrap();
            for value in [0, 9, 65535] {
                let abi = Abi::host()
                    .to_string()
                    .replace(&format!("{line}\n"), &format!("{name} {value}\n"));
                let _ = SampleFile::decode(&bytes, &abi.parse().unwrap());
            }
        }
    }
}
