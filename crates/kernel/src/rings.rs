//! The ring buffers that events write their records to: one or more for each CPU.

use std::ops::Range;

use nix::errno::Errno;
use operf_sys::limits::page_size;
use operf_sys::{Attributes, Ring};
use operf_wire::COMMON_FIELDS;
use operf_wire::order::Window;

use crate::{Failure, OpenError, Scope};

/// How large a ring is, and how many new bytes in it wake its reader.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Shape {
    pub size: usize,
    pub watermark: usize,
}

/// One of a CPU's rings.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct CpuRing {
    pub cpu: u32,
    /// The index of this ring's shape among the shapes that each CPU has.
    pub kind: usize,
    pub ring: Ring,
}

/// A ring of each shape for each CPU.
#[derive(Debug)]
pub struct Rings {
    shapes: Vec<Shape>,
    /// Sorted by kind, and then by CPU.
    rings: Vec<CpuRing>,
}

/// Maps a ring on a dummy event of our own, since an event on the target would hang up at its exit.
fn map_ring(cpu: u32, Shape { size, watermark }: Shape) -> Result<Ring, OpenError> {
    let attributes = Attributes {
        disabled: true,
        wakeup_watermark: watermark as u32,
        sample_type: COMMON_FIELDS,
        ..Attributes::dummy()
    };
    let scope = Scope::OWN_THREAD;
    let owner = scope.open(&attributes, Some(cpu));
    let owner = owner.map_err(|cause| Failure::from(cause).explain(scope.need))?;
    Ring::map(owner, size).map_err(OpenError::LockedMemory)
}

impl Rings {
    /// Maps the rings that `shapes_for` gives for a size. The size starts at the end of `sizes`, and
    /// is halved for as long as we may not lock so much memory.
    pub fn map(
        cpus: &[u32],
        sizes: Range<usize>,
        shapes_for: impl Fn(usize) -> Vec<Shape>,
    ) -> Result<Self, OpenError> {
        let mut size = sizes.end;
        loop {
            let mut rings = Self { shapes: shapes_for(size), rings: Vec::new() };
            match cpus.iter().try_for_each(|&cpu| rings.add_cpu(cpu)) {
                Ok(()) => return Ok(rings),
                Err(OpenError::LockedMemory(Errno::EPERM | Errno::ENOMEM))
                    if size > sizes.start.max(page_size()) =>
                {
                    size /= 2
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Gives a CPU its rings, unless it has them.
    pub fn add_cpu(&mut self, cpu: u32) -> Result<(), OpenError> {
        for (kind, &shape) in self.shapes.iter().enumerate() {
            if let Err(index) = self.index_of(kind, cpu) {
                self.rings.insert(index, CpuRing { cpu, kind, ring: map_ring(cpu, shape)? });
            }
        }
        Ok(())
    }

    fn index_of(&self, kind: usize, cpu: u32) -> Result<usize, usize> {
        self.rings.binary_search_by_key(&(kind, cpu), |ring| (ring.kind, ring.cpu))
    }

    /// A CPU's ring of one kind.
    pub fn get(&self, kind: usize, cpu: u32) -> Option<&Ring> {
        self.index_of(kind, cpu).ok().map(|index| &self.rings[index].ring)
    }

    /// The size of the rings of one kind.
    pub fn size(&self, kind: usize) -> usize {
        self.shapes[kind].size
    }

    /// All the rings, in the order in which [`Self::drain`] shows them.
    pub fn all(&self) -> &[CpuRing] {
        &self.rings
    }

    /// The CPUs that have rings.
    pub fn cpus(&self) -> Vec<u32> {
        self.rings.iter().take_while(|ring| ring.kind == 0).map(|ring| ring.cpu).collect()
    }

    /// Calls `read` with a window on each ring, and gives what it consumes back to the kernel.
    /// The second argument of `read` has each ring with the positions of its due records.
    pub fn drain(&mut self, read: impl FnOnce(&mut [Window<'_>], &[(&CpuRing, Range<u64>)])) {
        // These are the two looks that `operf_wire::order` asks for.
        let due = Vec::from_iter(self.rings.iter().map(|ring| (ring, ring.ring.unread())));
        let mut windows = Vec::from_iter(
            due.iter()
                .map(|(it, due)| Window::new(it.ring.bytes(), (due.end - due.start) as usize)),
        );
        read(&mut windows, &due);
        let consumed = Vec::from_iter(windows.iter().map(Window::consumed));
        for (CpuRing { ring, .. }, consumed) in self.rings.iter_mut().zip(consumed) {
            ring.release(consumed);
        }
    }
}
