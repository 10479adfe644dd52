//! The memory that the recorder finds when it looks, which is later than the record in hand.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use operf_profile::Address;
use operf_record::SnapshotMapping;

type Content = (SnapshotMapping, Vec<u8>);

/// One mapping with its bytes, which all processes have; at first there is none.
#[derive(Clone, Default)]
pub struct Memory {
    content: Rc<RefCell<Option<Content>>>,
    /// How many bytes the recorder has asked for.
    pub bytes_read: Rc<Cell<usize>>,
    /// How often the recorder has asked for the list of mappings.
    pub lists_read: Rc<Cell<usize>>,
}

impl Memory {
    pub fn set(&self, mapping: SnapshotMapping, bytes: &[u8]) {
        *self.content.borrow_mut() = Some((mapping, bytes.into()));
    }

    pub fn mappings(&self) -> Vec<SnapshotMapping> {
        self.lists_read.set(self.lists_read.get() + 1);
        self.content.borrow().iter().map(|(mapping, _)| mapping.clone()).collect()
    }

    pub fn read(&self, address: Address, buffer: &mut [u8]) -> bool {
        self.bytes_read.set(self.bytes_read.get() + buffer.len());
        let content = self.content.borrow();
        let found = content.as_ref().and_then(|(mapping, bytes)| {
            let start = address.0.checked_sub(mapping.addresses.start.0)? as usize;
            bytes.get(start..start + buffer.len())
        });
        let Some(bytes) = found else { return false };
        buffer.copy_from_slice(bytes);
        true
    }
}
