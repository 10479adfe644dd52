//! Groups sampled with `:S`: each sample of the leader holds the counts of all the members.

use operf_profile::Tid;
use operf_wire::{Layout, field};
use rustc_hash::FxHashMap;

use super::records::HEADER_SIZE;
use crate::fields::Fields;

// The bits of `read_format`. `TIMES` is both `TOTAL_TIME_ENABLED` and `TOTAL_TIME_RUNNING`.
const TIMES: u64 = 0b11;
const ID: u64 = 1 << 2;
const GROUP: u64 = 1 << 3;
const LOST: u64 = 1 << 4;

/// Whether samples hold the counts of a group, each with the id that says whose it is.
pub fn has_counts(layout: &Layout) -> bool {
    layout.fields & field::READ != 0 && layout.read_format & (GROUP | ID) == GROUP | ID
}

/// The id and the count so far of each member, from a sample that [`has_counts`].
pub fn counts<'a>(
    layout: &Layout,
    record: &'a [u8],
) -> Option<impl Iterator<Item = (u64, u64)> + use<'a>> {
    use field::{ADDR, CPU, IDENTIFIER, IP, PERIOD, STREAM_ID, TID, TIME};
    let bytes = |bits: u64| bits.count_ones() as usize * 8;
    let earlier = IDENTIFIER | IP | TID | TIME | ADDR | field::ID | STREAM_ID | CPU | PERIOD;
    let mut fields = Fields(record).at(HEADER_SIZE + bytes(layout.fields & earlier));
    let members = usize::try_from(fields.u64()?).ok()?;
    // Each member has its count, its id and perhaps its number of lost samples.
    let size = 16 + bytes(layout.read_format & LOST);
    let table = fields.at(bytes(layout.read_format & TIMES)).bytes(members.checked_mul(size)?)?;
    Some(table.chunks(size).filter_map(|member| {
        let mut member = Fields(member);
        let count = member.u64()?;
        Some((member.u64()?, count))
    }))
}

/// The latest count of each counter.
#[derive(Default)]
pub struct Readings(FxHashMap<(u64, Option<Tid>), u64>);

impl Readings {
    /// How far a counter has risen since its last reading. `thread` is given for an inherited
    /// counter, which counts each thread apart.
    pub fn rise(&mut self, id: u64, thread: Option<Tid>, count: u64) -> u64 {
        let last = self.0.insert((id, thread), count).unwrap_or(0);
        // A new thread can have the id of one that has ended.
        count.checked_sub(last).unwrap_or(count)
    }

    pub fn footprint(&self) -> usize {
        self.0.capacity() * size_of::<((u64, Option<Tid>), u64)>()
    }
}
