//! Lets a process that runs for days forget the addresses that it no longer executes.

use operf_profile::Table;

use super::{JitCode, Lookup, Owner};
use crate::code::{CodeId, ImageKey};

impl JitCode {
    /// Marks the code that must outlive the segment. An address without an owner may get one as
    /// late as the process's exit, so up to `room` of those stay too.
    pub fn mark_needed_code(&self, is_needed: &mut Table<CodeId, bool>, room: &mut usize) {
        let logged = self.log.iter().flat_map(|sample| sample.frames.iter().copied());
        for code in logged.chain(self.superseded.keys().copied()) {
            is_needed[code] = true;
        }
        for seen in self.seen.values() {
            is_needed[seen.code] |= match seen.owner {
                // The open group's claims refer to the addresses as they are now.
                _ if self.open_group.is_some() => true,
                Lookup::Deferred | Lookup::Searching => true,
                Lookup::Settled(Owner::Nobody) if *room > 0 => {
                    *room -= 1;
                    true
                }
                Lookup::Settled(_) => false,
            };
        }
    }

    pub fn forget_addresses_not_in(&mut self, is_kept: &Table<CodeId, bool>) {
        for (_, seen) in self.seen.extract_if(.., |_, seen| !is_kept[seen.code]) {
            match seen.owner {
                Lookup::Settled(Owner::Nobody) => self.forgotten += seen.hits,
                Lookup::Settled(Owner::Lost) => self.lost += seen.hits,
                _ => {}
            }
        }
    }

    pub fn logged_applications(&self) -> impl Iterator<Item = ImageKey> + '_ {
        self.log.iter().map(|sample| sample.group.labels.application)
    }
}
