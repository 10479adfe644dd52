//! Memory that has taken the place of a file's code, as when a program moves its text to huge
//! pages.
//!
//! The kernel reports such memory as anonymous, which would cost the code its names and unwind
//! tables. So we compare it with the file that was mapped there before. Each page counts as the
//! file's once its bytes are seen to agree, and until then as whatever the kernel says it is. The
//! mmap record can come before the program has filled the memory, so the other pages are compared
//! again: at growing intervals, and when a sample shows that one runs.

use std::ops::Range;
use std::time::Duration;

use operf_profile::{Address, Tid, Timestamp};
use operf_symbols::SMALLEST_PAGE;
use operf_wire::{FileKey, Sample};
use rustc_hash::FxHashSet;

use crate::Host;
use crate::address_space::{AddressSpace, Backing, FileCode};
use crate::code::ImageKey;
use crate::images::{Images, read_mapping};

/// The first interval between comparisons. Each is four times the one before, up to the last.
const FIRST_INTERVAL: Duration = Duration::from_millis(1);
const LAST_INTERVAL: Duration = Duration::from_secs(5);
/// How long a mapping that is announced as writable is left to be filled. Most are announced again
/// by then, as read-only, and comparing node's 24 MB takes long enough to be done only once.
const TIME_TO_FILL: Duration = Duration::from_millis(250);
/// How often a copy that stays writable is compared, since it can change without any record.
const WRITABLE_INTERVAL: Duration = Duration::from_secs(1);
/// How often a process's copies are compared whole between two tidyings. Beyond that only sampled
/// pages are, since a JIT that sits where a library once was can flip its pages without end.
const COMPARISONS_PER_TIDYING: u32 = 32;
const MAX_COPIES: usize = 64;
/// How many bytes are read and compared at a time.
const PIECE: u64 = 256 << 10;

/// What it takes to compare a process's memory with files.
pub struct Comparer<'a> {
    pub space: &'a mut AddressSpace,
    pub images: &'a Images,
    pub host: &'a mut dyn Host,
    pub tid: Tid,
    pub now: Timestamp,
}

/// What is known of the mapping that may hold a copy.
#[derive(Clone, Copy)]
pub struct CopyMapping {
    pub file: FileKey,
    pub is_being_filled: bool,
}

impl CopyMapping {
    /// A mapping whose contents are taken to be complete.
    pub fn filled(file: FileKey) -> Self {
        Self { file, is_being_filled: false }
    }
}

/// Memory that may be a copy of a file's code, and is not settled to be one.
#[derive(Clone)]
struct SuspectedCopy {
    original: FileCode,
    /// What the kernel says the memory is, which the pages that differ count as.
    stand_in: Backing,
    /// The file that is mapped there, if any.
    file: FileKey,
    is_writable: bool,
    /// Until when the pages that agreed are not compared again, although they are writable.
    trusted_until: Timestamp,
    /// Whether the memory could ever be read.
    was_read: bool,
    /// Whether the memory is still given time to be filled, and has not been compared whole.
    is_being_filled: bool,
    next_comparison: Timestamp,
    interval: Duration,
    /// The pages that differed although they had run, and so are no unfinished copy.
    refuted: FxHashSet<Address>,
}

/// The suspected copies of one process.
#[derive(Clone, Default)]
pub struct Copies {
    suspected: Vec<SuspectedCopy>,
    /// How many whole comparisons there have been since the last tidying.
    comparisons: u32,
    /// Whether any page has ever been seen to be a copy.
    pub has_found_any: bool,
}

impl SuspectedCopy {
    fn is_confirmed_at(&self, space: &AddressSpace, address: Address) -> bool {
        space.find(address).is_some_and(|mapping| mapping.backing == self.original.backing())
    }

    /// Whether all of it is confirmed and cannot change, so that it needs no more watching.
    fn is_settled(&self, space: &AddressSpace) -> bool {
        let mut parts = space.within(&self.original.addresses);
        !self.is_writable && parts.all(|part| part.backing == self.original.backing())
    }

    /// Whether each page of `addresses` holds the file's bytes; `None` if they cannot be read.
    fn agreement(&self, with: &mut Comparer<'_>, addresses: Range<Address>) -> Option<Vec<bool>> {
        const PAGE: usize = SMALLEST_PAGE as usize;
        // A page that has yet to be filled agrees with padding, and that proves nothing.
        let is_empty = |page: &[u8]| *page == [0; PAGE][..page.len()];
        let binary = &with.images.file(self.original.image)?.binary;
        let mut agreement = Vec::new();
        let mut buffer = vec![0; addresses.end.distance_from(addresses.start).min(PIECE) as usize];
        let mut file_buffer = buffer.clone();
        for start in (addresses.start.0..addresses.end.0).step_by(PIECE as usize).map(Address) {
            let offset = start.offset_from(self.original.base);
            let length = addresses.end.distance_from(start).min(binary.size_from(offset));
            if length == 0 {
                break;
            }
            let memory = &mut buffer[..length.min(PIECE) as usize];
            if !read_mapping(with.host, with.tid, self.file, start, memory) {
                return None;
            }
            if memory.chunks(PAGE).all(is_empty) {
                agreement.extend(memory.chunks(PAGE).map(|_| false));
                continue;
            }
            let file = &mut file_buffer[..memory.len()];
            binary.read_into(offset, file)?;
            let pairs = file.chunks(PAGE).zip(memory.chunks(PAGE));
            agreement.extend(pairs.map(|(ours, theirs)| ours == theirs && !is_empty(ours)));
        }
        binary.is_unchanged().then_some(agreement)
    }

    /// Compares some pages, and corrects the address space by the result.
    fn compare(&mut self, with: &mut Comparer<'_>, addresses: Range<Address>) {
        let Some(agreement) = self.agreement(with, addresses.clone()) else { return };
        self.was_read = true;
        // We read later than the record in hand, and the file itself may be mapped there again by
        // now. So agreement counts only where the suspected mapping is still in place.
        let mut mappings = Vec::new();
        if agreement.contains(&true) {
            mappings = with.host.mappings(with.tid);
            mappings.retain(|mapping| mapping.file == self.file);
        }
        let mut start = addresses.start;
        for run in agreement.chunk_by(|a, b| a == b) {
            let end = start.plus(run.len() as u64 * SMALLEST_PAGE).min(addresses.end);
            if run[0] {
                for mapping in &mappings {
                    let Some(code) = self.original.within(&(start..end)) else { continue };
                    let Some(code) = code.within(&mapping.addresses) else { continue };
                    self.is_writable |= mapping.access.is_writable;
                    with.space.restate(code.addresses.clone(), code.backing());
                }
            } else {
                with.space.restate(start..end, self.stand_in.clone());
            }
            start = end;
        }
    }

    /// Compares the pages that are in doubt, and schedules the next comparison.
    fn compare_all(&mut self, with: &mut Comparer<'_>) {
        self.is_being_filled = false;
        let doubts_all = self.is_writable && self.trusted_until <= with.now;
        if doubts_all || !self.is_writable {
            self.trusted_until = with.now.plus(WRITABLE_INTERVAL);
        }
        let in_doubt: Vec<_> = (with.space.within(&self.original.addresses))
            .filter(|part| doubts_all || part.backing != self.original.backing())
            .collect();
        for part in in_doubt {
            self.compare(with, part.addresses);
        }
        self.next_comparison = match self.interval < LAST_INTERVAL {
            true => with.now.plus(self.interval),
            false => Timestamp::NEVER,
        };
        if self.is_writable {
            self.next_comparison = self.next_comparison.min(self.trusted_until);
        }
        self.interval = (self.interval * 4).min(LAST_INTERVAL);
    }

    fn page_in_doubt(&self, space: &AddressSpace, address: Address) -> Option<Range<Address>> {
        self.page_at(address).filter(|_| !self.is_confirmed_at(space, address))
    }

    fn page_at(&self, address: Address) -> Option<Range<Address>> {
        let page = Address(address.0 / SMALLEST_PAGE * SMALLEST_PAGE);
        Some(self.original.within(&(page..page.plus(SMALLEST_PAGE)))?.addresses)
    }

    /// Compares the pages that the words of a sample point to, as any of them may be a caller.
    fn compare_callers(&mut self, with: &mut Comparer<'_>, sample: &Sample<'_>) {
        let mut tried = FxHashSet::default();
        let words = sample.user_chain.iter().chain(sample.stack.as_chunks().0);
        for address in words.map(|word| Address(u64::from_ne_bytes(*word))) {
            if let Some(page) = self.page_in_doubt(with.space, address)
                && tried.insert(page.start)
            {
                self.compare(with, page);
            }
        }
    }

    /// Compares the page of a sample if it is in doubt, and says whether that changed its verdict.
    fn compare_sampled(&mut self, with: &mut Comparer<'_>, address: Address) -> bool {
        let Some(addresses) = self.page_at(address) else { return false };
        let page = addresses.start;
        if self.is_confirmed_at(with.space, address) {
            let differs =
                self.is_writable && self.agreement(with, addresses.clone()) == Some(vec![false]);
            if differs {
                with.space.restate(addresses, self.stand_in.clone());
                self.trusted_until = with.now;
            }
            return differs;
        }
        if self.refuted.contains(&page) {
            return false;
        }
        self.compare(with, addresses);
        let is_confirmed = self.is_confirmed_at(with.space, address);
        if !is_confirmed {
            self.refuted.insert(page);
        }
        is_confirmed
    }
}

impl Copies {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.suspected.is_empty()
    }

    /// Whether a sample at this address must be shown to [`Self::meet_sample`] before it is
    /// counted.
    #[inline]
    pub fn may_change_at(&self, address: Address) -> bool {
        let holds = |copy: &SuspectedCopy| copy.original.addresses.contains(&address);
        self.suspected.iter().any(|copy| copy.is_writable && holds(copy))
    }

    /// The code that the memory at an address may be a copy of.
    pub fn original_at(&self, address: Address) -> Option<&FileCode> {
        let mut originals = self.suspected.iter().map(|copy| &copy.original);
        originals.find(|original| original.addresses.contains(&address))
    }

    /// Drops the suspicions within the addresses of a new mapping. Returns the code of files that
    /// was there, of which the new mapping may be a copy.
    pub fn make_way(&mut self, space: &AddressSpace, addresses: &Range<Address>) -> Vec<FileCode> {
        let mut originals: Vec<FileCode> = Vec::new();
        for copy in std::mem::take(&mut self.suspected) {
            originals.extend(copy.original.within(addresses));
            let outside = [Address(0)..addresses.start, addresses.end..Address::ALL.end];
            let rest = outside.iter().filter_map(|side| copy.original.within(side));
            self.suspected.extend(rest.map(|original| SuspectedCopy { original, ..copy.clone() }));
        }
        let suspected = originals.len();
        for code in space.within(addresses).filter_map(|part| part.file_code()) {
            if !originals[..suspected].iter().any(|known| known.within(&code.addresses).is_some()) {
                originals.push(code);
            }
        }
        originals
    }

    /// Starts comparing the memory that is now at the addresses of `original`.
    pub fn suspect(&mut self, with: &mut Comparer<'_>, original: FileCode, source: CopyMapping) {
        let CopyMapping { file, is_being_filled } = source;
        let Some(mapping) = with.space.find(original.addresses.start) else { return };
        if with.images.file(original.image).is_none() || self.suspected.len() >= MAX_COPIES {
            return;
        }
        self.suspected.push(SuspectedCopy {
            original,
            stand_in: mapping.backing.clone(),
            file,
            is_writable: false,
            trusted_until: with.now,
            was_read: false,
            is_being_filled,
            next_comparison: if is_being_filled { with.now.plus(TIME_TO_FILL) } else { with.now },
            interval: FIRST_INTERVAL,
            refuted: FxHashSet::default(),
        });
        self.compare_due(with);
    }

    /// Brings the verdicts on the pages that a sample touches up to date.
    pub fn meet_sample(&mut self, with: &mut Comparer<'_>, sample: &Sample<'_>) {
        for copy in &mut self.suspected {
            if copy.compare_sampled(with, sample.ip) {
                copy.next_comparison = with.now;
            } else if copy.is_being_filled {
                copy.compare_callers(with, sample);
            }
        }
        self.compare_due(with);
    }

    /// Makes the comparisons that are due, and stops watching the copies that are settled.
    fn compare_due(&mut self, with: &mut Comparer<'_>) {
        self.suspected.retain_mut(|copy| {
            if copy.next_comparison > with.now || self.comparisons == COMPARISONS_PER_TIDYING {
                return true;
            }
            self.comparisons += 1;
            copy.compare_all(with);
            let mut parts = with.space.within(&copy.original.addresses);
            self.has_found_any |= parts.any(|part| part.backing == copy.original.backing());
            !copy.is_settled(with.space)
        });
    }

    pub fn tidy(&mut self) {
        self.comparisons = 0;
    }

    /// The files whose code has been replaced by memory that could never be read.
    pub fn unread(&self) -> impl Iterator<Item = &FileCode> {
        self.suspected.iter().filter(|copy| !copy.was_read).map(|copy| &copy.original)
    }

    /// The images that the suspected copies refer to.
    pub fn images(&self) -> impl Iterator<Item = ImageKey> + '_ {
        self.suspected.iter().flat_map(|copy| {
            let stand_in = match copy.stand_in {
                Backing::File { image, .. } => Some(image),
                Backing::Anonymous(_) => None,
            };
            stand_in.into_iter().chain([copy.original.image])
        })
    }
}
