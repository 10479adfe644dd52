//! The memory of a process that runs on while we read. Whatever it holds is foreign input.

use operf_profile::{Address, Pid, Tid, Timestamp};

use crate::{Host, Unreadable};

/// An address space to read from. Numbers are little-endian, and words have 64 bits.
pub trait Memory {
    /// Fills all of `buffer`, or fails.
    fn read(&mut self, address: Address, buffer: &mut [u8]) -> Option<()>;

    fn array<const N: usize>(&mut self, address: Address) -> Option<[u8; N]>
    where
        Self: Sized,
    {
        let mut bytes = [0; N];
        self.read(address, &mut bytes).map(|()| bytes)
    }

    /// Allocates `length` bytes, so the caller must bound a length that came from the process.
    fn bytes(&mut self, address: Address, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.read(address, &mut bytes).map(|()| bytes)
    }

    fn word(&mut self, address: Address) -> Option<u64> {
        let mut bytes = [0; 8];
        self.read(address, &mut bytes).map(|()| u64::from_le_bytes(bytes))
    }

    /// The pointer that is stored at `address`, unless it is null.
    fn pointer(&mut self, address: Address) -> Option<Address> {
        self.word(address).filter(|&word| word != 0).map(Address)
    }
}

/// Memory with a clock, by which to tell whether a read came before a sample or after it.
pub trait ChangingMemory: Memory {
    fn now(&self) -> Timestamp;
}

/// The memory of a sampled thread.
pub struct LiveMemory<'a> {
    pub host: &'a mut dyn Host,
    pid: Pid,
    tid: Tid,
    /// Set once a read has failed for want of rights.
    pub was_refused: bool,
}

impl<'a> LiveMemory<'a> {
    pub fn new(host: &'a mut dyn Host, pid: Pid, tid: Tid) -> Self {
        Self { host, pid, tid, was_refused: false }
    }
}

impl ChangingMemory for LiveMemory<'_> {
    fn now(&self) -> Timestamp {
        self.host.now()
    }
}

impl Memory for LiveMemory<'_> {
    fn read(&mut self, address: Address, buffer: &mut [u8]) -> Option<()> {
        let mut outcome = self.host.read_data(self.tid, address, buffer);
        // The thread may have exited since its sample, and its process live on.
        if outcome == Err(Unreadable::Gone) && self.tid != self.pid.main_thread() {
            self.tid = self.pid.main_thread();
            outcome = self.host.read_data(self.tid, address, buffer);
        }
        self.was_refused |= outcome == Err(Unreadable::Forbidden);
        outcome.ok()
    }
}
