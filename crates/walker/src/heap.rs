//! Loads the programs of `bpf/heap.h`, which sample the calls of an allocator.

use std::os::fd::OwnedFd;
use std::sync::Arc;

use nix::errno::Errno;
use operf_sys::PerfEvent;
use operf_sys::bpf::{Map, MapKind, Program, ProgramKind};

use crate::footprint::{HEAP_CALL_BYTES, MOST_HEAP_CALLS};
use crate::link::{self, Symbol};
use crate::{Tables, Unavailable, Walker};

/// What one of an allocator's functions does with its arguments, as `enum signature` has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// As `malloc`.
    Size,
    /// As `calloc`.
    CountAndSize,
    /// As `realloc`.
    BlockAndSize,
    /// As `aligned_alloc`.
    AlignmentAndSize,
    /// As `posix_memalign`.
    PlaceAlignmentAndSize,
    /// As `free`.
    Block,
}

/// The programs for the probes on an allocator.
#[derive(Debug)]
pub struct AllocatorPrograms {
    /// The program for entries. Its outputs serve both programs.
    pub walker: Walker,
    on_return: Program,
}

impl AllocatorPrograms {
    /// Loads programs that sample about every `interval` bytes.
    pub fn load(tables: &Tables, interval: u32) -> Result<Self, Unavailable> {
        let outputs = Arc::new(tables.create_outputs()?);
        let calls = Map::create(MapKind::Cache, HEAP_CALL_BYTES, MOST_HEAP_CALLS)?;
        let blocks = Map::create(MapKind::WideHash, size_of::<u64>(), tables.most_blocks)?;
        let load = |section| {
            let linked = link::link(section, |name| match name {
                "outputs" => Symbol::Map(&outputs),
                "calls" => Symbol::Map(&calls),
                "blocks" => Symbol::Map(&blocks),
                "interval" => Symbol::Number(interval),
                _ => tables.symbol(name),
            });
            Program::load(&linked.text(ProgramKind::Probe))
        };
        let program = load("allocator_entry")?;
        let on_return = load("allocator_return")?;
        Ok(Self { walker: Walker { program, outputs, successor: None }, on_return })
    }

    /// Takes the hits of a probe on a function's entry, until the result is dropped.
    pub fn attach_to_entry(
        &self,
        probe: &PerfEvent,
        function: Signature,
    ) -> Result<OwnedFd, Errno> {
        self.walker.program.link(probe, function as u64)
    }

    /// Takes the hits of a probe on a function's return, until the result is dropped.
    pub fn attach_to_return(&self, probe: &PerfEvent) -> Result<OwnedFd, Errno> {
        self.on_return.link(probe, 0)
    }
}
