//! Names locations in files that have no symbol, but that a perf map or jitdump lists.
//!
//! A list can be read after its code was sampled, so the names go out as late names, which also
//! reach the locations that the segment has already.

use std::collections::BTreeMap;
use std::sync::Arc;

use operf_profile::{
    FileOffset, Id, Image, ImageId, ImageKind, LateName, LocationId, Ticket, Update,
};
use operf_symbols::Symbol;
use rustc_hash::FxHashMap;

/// Our tickets start far above those of JIT code, which count up from 1.
const FIRST_TICKET: u64 = 1 << 48;
const MAX_FUNCTIONS: usize = 1 << 18;

/// A function of a file that only a perf map or jitdump names.
pub struct ListedFunction {
    pub image: Arc<Image>,
    pub symbol: Symbol,
}

/// The listed functions of each image, and the locations that still wait for one.
#[derive(Default)]
pub struct ListedNames {
    functions: FxHashMap<Arc<Image>, BTreeMap<FileOffset, Symbol>>,
    function_count: usize,
    tickets_given: u64,
    /// The locations of the present segment that lie in files and have no name.
    unnamed: Vec<(LocationId, ImageId, FileOffset)>,
    location_count: usize,
}

impl ListedNames {
    /// Adds the late names that `new_functions` and the earlier ones give to an update. `image_of`
    /// gives the images of its segment.
    pub fn name<'a>(
        &mut self,
        update: &mut Update,
        new_functions: Vec<ListedFunction>,
        image_of: impl Fn(ImageId) -> &'a Image,
    ) {
        // The older locations need another look only if there are new functions.
        let first_to_try = if new_functions.is_empty() { self.unnamed.len() } else { 0 };
        for ListedFunction { image, symbol } in new_functions {
            if self.function_count < MAX_FUNCTIONS {
                let functions = self.functions.entry(image).or_default();
                if functions.insert(symbol.start, symbol).is_none() {
                    self.function_count += 1;
                }
            }
        }
        for (location, index) in update.locations.iter().zip(self.location_count..) {
            if location.function.is_none() && image_of(location.image).kind == ImageKind::File {
                self.unnamed.push((LocationId::from_index(index), location.image, location.offset));
            }
        }
        self.location_count += update.locations.len();
        if !self.functions.is_empty() {
            for (location, image, offset) in self.unnamed.split_off(first_to_try) {
                let Some(symbol) = self.lookup(image_of(image), offset).cloned() else {
                    self.unnamed.push((location, image, offset));
                    continue;
                };
                let ticket = Ticket(FIRST_TICKET + self.tickets_given);
                self.tickets_given += 1;
                let Symbol { name, start, size, address, .. } = symbol;
                update.tickets.push((location, ticket));
                update.late_names.push(LateName {
                    ticket,
                    name,
                    start,
                    size,
                    address,
                    source: None,
                });
            }
        }
        if update.ends_segment {
            self.unnamed = Vec::new();
            self.location_count = 0;
        }
    }

    fn lookup(&self, image: &Image, offset: FileOffset) -> Option<&Symbol> {
        let (_, symbol) = self.functions.get(image)?.range(..=offset).next_back()?;
        (offset.0 - symbol.start.0 < symbol.size).then_some(symbol)
    }
}
