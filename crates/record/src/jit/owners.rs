//! Which function owns each address now, for as long as that fits the budget.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use operf_profile::Address;
use operf_symbols::JitEntry;

use super::budget::{Charge, Pool};
use super::listing::function_of;
use crate::code::JitFunction;

/// What a function takes besides its name: itself, its share of a tree, and the allocator's headers.
const BYTES_PER_FUNCTION: usize = 128;

/// Functions by their start, none overlapping.
#[derive(Clone, Default)]
pub struct Functions {
    by_start: BTreeMap<Address, Arc<JitFunction>>,
    footprint: usize,
}

impl Functions {
    pub fn at(&self, address: Address) -> Option<&Arc<JitFunction>> {
        self.last_in(address..address.plus(1))
    }

    /// The last function that overlaps these addresses.
    pub fn last_in(&self, addresses: Range<Address>) -> Option<&Arc<JitFunction>> {
        let (_, function) = self.by_start.range(..addresses.end).next_back()?;
        (function.addresses().end > addresses.start).then_some(function)
    }

    /// Removes each function that overlaps these addresses: new code there shows that it was freed.
    pub fn free(&mut self, addresses: Range<Address>) {
        while let Some(old) = self.last_in(addresses.clone()) {
            let start = old.start;
            self.footprint -= BYTES_PER_FUNCTION + old.name.as_bytes().len();
            self.by_start.remove(&start);
        }
    }

    pub fn insert(&mut self, function: Arc<JitFunction>) {
        self.free(function.addresses());
        self.footprint += BYTES_PER_FUNCTION + function.name.as_bytes().len();
        self.by_start.insert(function.start, function);
    }
}

/// All the functions of a process, or none once they have outgrown the budget. A forked child
/// shares them with its parent, copy on write.
#[derive(Clone)]
pub struct Owners {
    known: Option<Rc<(Functions, Charge)>>,
    pool: Pool,
}

impl Owners {
    pub fn new(pool: &Pool) -> Self {
        Self { known: Some(Rc::new((Functions::default(), pool.charge(0)))), pool: pool.clone() }
    }

    /// The functions, or `None` if an owner must be searched for in the file.
    pub fn known(&self) -> Option<&Functions> {
        self.known.as_deref().map(|(functions, _)| functions)
    }

    pub fn forget(&mut self) {
        self.known = None;
    }

    /// Makes an entry the owner of its addresses, and returns its function if that is kept.
    pub fn set(&mut self, entry: &JitEntry) -> Option<Arc<JitFunction>> {
        let known = self.known.as_mut()?;
        let is_shared = Rc::strong_count(known) > 1;
        let to_copy = if is_shared { known.0.footprint } else { 0 };
        if to_copy + BYTES_PER_FUNCTION + entry.name.len() > self.pool.free() {
            self.forget();
            return None;
        }
        if is_shared {
            *known = Rc::new((known.0.clone(), self.pool.charge(0)));
        }
        let (functions, charge) = Rc::get_mut(known)?;
        let function = function_of(entry);
        functions.insert(Arc::clone(&function));
        charge.set(functions.footprint);
        Some(function)
    }
}
