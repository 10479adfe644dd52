//! Everything in a capture but its samples: processes, mappings, JIT names and embedded files.

use std::io::Read;

use operf_formats::syscap::{PATH_SIZE, SYMBOL_SIZE, SYMBOLS_FILE, kind};
use operf_profile::{FileOffset, Name};
use rustc_hash::FxHashMap;

use super::frames::Frame;
use super::processes::{Map, Processes};
use crate::assembly::ENTRY_BYTES;
use crate::fields::Fields;
use crate::finder::Evidence;
use crate::source::unpack;

pub const KALLSYMS_FILE: &[u8] = b"/proc/kallsyms";

#[derive(Default)]
struct EmbeddedFile {
    is_gzipped: bool,
    bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Contents {
    pub processes: Processes,
    pub jit_names: FxHashMap<u64, Name>,
    /// The embedded files that name addresses.
    files: FxHashMap<&'static [u8], EmbeddedFile>,
}

fn parse_map(time: u64, mut body: Fields<'_>) -> Option<Map> {
    let addresses = body.u64()?..body.u64()?;
    let offset = FileOffset(body.u64()?);
    let inode = body.u64()?;
    let path = body.string();
    let path = path.strip_suffix(b" (deleted)").unwrap_or(path).into();
    // Sysprof 45 and later add the build id after the path.
    let build_id = body.string().strip_prefix(b"@").and_then(|id| hex::decode(id).ok());
    let build_id = build_id.filter(|id| id.len() >= 8).unwrap_or_default();
    let evidence = Evidence { build_id, inode: (inode != 0).then_some(inode) };
    Some(Map { time, addresses, offset, path, evidence })
}

impl Contents {
    /// Takes in a frame, and returns about how many bytes of memory that took; `None` if the frame
    /// is shorter than its fields.
    pub fn add(&mut self, Frame { kind, pid, time, mut body, .. }: Frame<'_>) -> Option<usize> {
        const PER_FRAME: usize = 192;
        let mut kept = body.0.len() + PER_FRAME;
        match kind {
            kind::MAP => {
                let map = parse_map(time, body)?;
                self.processes.entry(pid).maps.push(map);
            }
            kind::PROCESS => self.processes.entry(pid).commands.push((time, body.string().into())),
            kind::FORK => {
                let child = body.u32()?;
                if child != pid {
                    self.processes.entry(child).parent = Some((pid, time));
                }
            }
            kind::JIT_NAMES => {
                for _ in 0..body.u32()? {
                    let address = body.u64()?;
                    self.jit_names.insert(address, body.string().into());
                    kept += ENTRY_BYTES;
                }
            }
            kind::FILE_CHUNK => {
                let _is_last = body.u16()?;
                let length = body.u16()?;
                let path = Fields(body.bytes(PATH_SIZE)?).string();
                let chunk = body.bytes(length.into())?;
                if !self.add_chunk(path, chunk) {
                    return Some(0);
                }
            }
            _ => return Some(0),
        }
        Some(kept)
    }

    /// Adds a piece of an embedded file, and returns whether that is one that we need.
    fn add_chunk(&mut self, path: &[u8], chunk: &[u8]) -> bool {
        let is_gzipped = path.ends_with(b".gz");
        let path = path.strip_suffix(b".gz").unwrap_or(path);
        let Some(name) = [SYMBOLS_FILE, KALLSYMS_FILE].into_iter().find(|&name| name == path)
        else {
            return false;
        };
        let file = self.files.entry(name).or_insert(EmbeddedFile { is_gzipped, bytes: Vec::new() });
        file.bytes.extend(chunk);
        true
    }

    /// Removes an embedded file and returns its bytes, unpacked; none if there is no such file.
    pub fn take_file(&mut self, name: &'static [u8]) -> std::io::Result<Vec<u8>> {
        let EmbeddedFile { is_gzipped, bytes } = self.files.remove(name).unwrap_or_default();
        if !is_gzipped {
            return Ok(bytes);
        }
        let mut plain = Vec::new();
        unpack(&*bytes).read_to_end(&mut plain)?;
        Ok(plain)
    }
}

/// One record of [`Symbols`].
struct SymbolRecord {
    first: u64,
    last: u64,
    pid: u32,
    /// The position of its name in the file.
    name: u32,
}

impl SymbolRecord {
    fn parse(record: &[u8; SYMBOL_SIZE]) -> Option<Self> {
        let mut fields = Fields(record);
        Some(Self {
            first: fields.u64()?,
            last: fields.u64()?,
            pid: fields.u32()?,
            name: fields.u32()?,
        })
    }
}

/// The names that Sysprof looked up when it recorded. The file has records that are sorted by
/// process and address, then one of zeros, and then the names.
pub struct Symbols {
    bytes: Vec<u8>,
    count: usize,
}

impl Symbols {
    pub fn new(bytes: Vec<u8>) -> Self {
        let records = bytes.as_chunks::<SYMBOL_SIZE>().0.iter();
        let count = records.take_while(|record| record.iter().any(|&byte| byte != 0)).count();
        Self { bytes, count }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn name(&self, pid: u32, address: u64) -> Option<&[u8]> {
        let records = &self.bytes.as_chunks::<SYMBOL_SIZE>().0[..self.count];
        let after = records.partition_point(|record| {
            SymbolRecord::parse(record).is_some_and(|it| (it.pid, it.first) <= (pid, address))
        });
        let record = SymbolRecord::parse(records[..after].last()?)?;
        let name = Fields(&self.bytes).at(record.name as usize).string();
        let covers = record.pid == pid && (record.first..=record.last).contains(&address);
        (covers && !name.is_empty()).then_some(name)
    }
}
