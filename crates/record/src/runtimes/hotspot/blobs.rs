//! The blobs of the code cache, which are compiled methods and stubs, and the ways out of their frames.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use operf_profile::Address;
use operf_symbols::unwind::Rule;
use rustc_hash::FxHashMap;

use super::checked::Checked;
use super::compiled::Compiled;
use super::heaps::Heaps;
use super::layout::Layout;
use super::methods::Methods;
use super::tables::text_behind;
use super::{Line, Reader};
use crate::runtimes::Memory;
use crate::unwind::decode::ProgramCounter;
use crate::unwind::decode::hotspot::{self, Stub};

/// Beyond this we start afresh.
const MOST_BYTES: usize = 32 << 20;
const BYTES_PER_RULE: usize = 192;
const LARGEST_FRAME_WORDS: u64 = 1 << 17;

/// A way to find the caller of a frame in a blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    /// The frame has the size that the blob states.
    Stated,
    /// The instructions from there on show where the frame is.
    Decoded,
    /// The same in an adapter, if it was called by the interpreter.
    DecodedForInterpreter,
}

pub enum Content {
    Compiled(Compiled),
    Stub(Line, Stub),
}

/// What tells a blob from another that has got its address. No two compilations have one id.
#[derive(PartialEq, Eq)]
struct Identity {
    name: u64,
    size: u64,
    code: Range<Address>,
}

pub struct Blob {
    identity: Identity,
    checked: Checked,
    /// In bytes, with the return address; 0 if it has no fixed size.
    frame_size: u64,
    /// Where its prologue ends, if it says so.
    pub frame_complete: Option<Address>,
    pub content: Content,
    rules: FxHashMap<(u64, Way), Option<Rc<Rule>>>,
    /// Whether a call precedes each of the addresses that were asked about.
    calls: FxHashMap<u64, bool>,
}

/// The header of the blob in a block that is in use. One of a stub is followed by other bytes.
fn header_in(memory: &mut dyn Memory, layout: &Layout, block: Address) -> Option<Vec<u8>> {
    let mut bytes = memory.bytes(block, (layout.heap.block_size + layout.nmethod.size) as usize)?;
    (layout.heap.block_is_used.of(&bytes)? != 0)
        .then(|| bytes.split_off(layout.heap.block_size as usize))
}

impl Identity {
    fn of(layout: &Layout, block: Address, header: &[u8]) -> Option<Self> {
        let start = block.plus(layout.heap.block_size);
        let size = layout.blob.size.of(header)?;
        let code =
            layout.blob.code_start.of(start, header)?..layout.blob.code_end.of(start, header)?;
        let name = layout.blob.name.of(header)?;
        (start < code.start && code.end <= start.plus(size)).then_some(Self { name, size, code })
    }
}

fn kind_of_stub(name: &str) -> Stub {
    match name {
        _ if name.contains("adapters") => Stub::Adapter,
        _ if name.starts_with("StubRoutines") || name.starts_with("Stub Generator") => {
            Stub::Routine
        }
        _ if name.contains("unwind_exception") || name.contains("rethrow") => Stub::Unwinder,
        "DeoptimizationBlob" | "UncommonTrapBlob" => Stub::Deoptimizer,
        _ => Stub::Forwarder,
    }
}

impl Blob {
    fn read(reader: &mut Reader<'_>, methods: &mut Methods, block: Address) -> Option<Self> {
        let layout = reader.layout;
        let header = header_in(reader.memory, layout, block)?;
        let identity = Identity::of(layout, block, &header)?;
        let start = block.plus(layout.heap.block_size);
        let name = text_behind(reader.memory, start.plus(layout.blob.name.offset))?;
        let content = match &*name {
            "nmethod" | "native nmethod" => {
                let code = identity.code.start;
                Content::Compiled(Compiled::read(reader, methods, start, code, &header)?)
            }
            _ => Content::Stub(reader.stub(&name), kind_of_stub(&name)),
        };
        let frame_words = layout.blob.frame_words.of(&header)?;
        let frame_complete = identity.code.start.plus(layout.blob.frame_complete.of(&header)?);
        Some(Self {
            frame_size: if (2..LARGEST_FRAME_WORDS).contains(&frame_words) {
                8 * frame_words
            } else {
                0
            },
            frame_complete: identity.code.contains(&frame_complete).then_some(frame_complete),
            identity,
            checked: Checked::default(),
            content,
            rules: FxHashMap::default(),
            calls: FxHashMap::default(),
        })
    }

    fn is_still_in(&self, reader: &mut Reader<'_>, block: Address) -> bool {
        header_in(reader.memory, reader.layout, block).is_some_and(|header| {
            Identity::of(reader.layout, block, &header).as_ref() == Some(&self.identity)
                && match &self.content {
                    Content::Compiled(compiled) => compiled.has_header(reader.layout, &header),
                    Content::Stub(..) => true,
                }
        })
    }

    /// Whether it was seen after the sample. If not, its memory may hold anything by now.
    pub fn is_readable(&self, reader: &Reader<'_>) -> bool {
        self.checked.is_newer_than(reader.time)
    }

    /// The ways to try, in order, or `None` if no frame can stand at that place.
    pub fn ways(&mut self, reader: &mut Reader<'_>, pc: ProgramCounter) -> Option<&'static [Way]> {
        let next = Address(pc.next());
        let is_described = match &self.content {
            Content::Compiled(compiled) => pc.is_in_call && compiled.describes(next),
            Content::Stub(..) => false,
        };
        if pc.is_in_call && !is_described && !self.has_call_before(reader, next) {
            return None;
        }
        let is_past_prologue = self.frame_complete.is_some_and(|end| next >= end);
        Some(match self.content {
            Content::Stub(_, Stub::Adapter) => &[Way::Decoded, Way::DecodedForInterpreter],
            Content::Stub(_, Stub::Deoptimizer) if pc.is_in_call => &[Way::Stated],
            Content::Stub(_, Stub::Deoptimizer) => &[],
            _ if self.frame_size == 0 => &[Way::Decoded],
            Content::Stub(..) if pc.is_in_call => &[Way::Stated, Way::Decoded],
            Content::Compiled(_) if is_described => &[Way::Stated, Way::Decoded],
            Content::Compiled(_) if is_past_prologue || pc.is_in_call => {
                &[Way::Decoded, Way::Stated]
            }
            _ => &[Way::Decoded],
        })
    }

    fn has_call_before(&mut self, reader: &mut Reader<'_>, address: Address) -> bool {
        if !self.calls.contains_key(&address.0) && self.is_readable(reader) {
            let call = reader.text(&self.identity.code).call_before(address.0);
            self.calls.insert(address.0, call.is_some());
            reader.added_bytes += BYTES_PER_RULE;
        }
        self.calls.get(&address.0) == Some(&true)
    }

    pub fn rule(
        &mut self,
        reader: &mut Reader<'_>,
        pc: ProgramCounter,
        way: Way,
    ) -> Option<Rc<Rule>> {
        let key = (if way == Way::Stated { 0 } else { pc.address }, way);
        if let Some(known) = self.rules.get(&key) {
            return known.clone();
        }
        let rule = match way {
            Way::Stated => hotspot::stated_rule(reader.layout.architecture, self.frame_size),
            _ if self.is_readable(reader) => self.decode(reader, pc, way),
            _ => return None,
        };
        reader.added_bytes += BYTES_PER_RULE;
        self.rules.entry(key).or_insert(rule.map(Rc::new)).clone()
    }

    fn decode(&self, reader: &mut Reader<'_>, pc: ProgramCounter, way: Way) -> Option<Rule> {
        let sender_sp = match way {
            Way::DecodedForInterpreter => reader.layout.architecture.frame_pointer(),
            _ => reader.layout.interpreter.sender_sp_register,
        };
        let text = &mut reader.text(&self.identity.code);
        match &self.content {
            Content::Stub(_, stub) => hotspot::rule_in_stub(text, pc, *stub, sender_sp),
            // These are the methods that link a method handle to its target.
            Content::Compiled(_) if self.frame_size == 0 => {
                hotspot::rule_in_stub(text, pc, Stub::Forwarder, sender_sp)
            }
            Content::Compiled(compiled) => {
                let method = hotspot::CompiledCode {
                    frame_size: self.frame_size,
                    frame_complete: self.frame_complete.map(|end| end.0),
                    call_stubs: compiled.call_stubs.start.0..compiled.call_stubs.end.0,
                    is_safepoint: &|address| compiled.describes(Address(address)),
                };
                hotspot::rule_in_method(text, pc, &method)
            }
        }
    }
}

/// The blobs that samples have met, by the start of their blocks.
#[derive(Default)]
pub struct Blobs {
    by_block: BTreeMap<Address, Blob>,
    bytes: usize,
}

impl Blobs {
    /// The block whose blob had an address in its code when the sample was taken.
    pub fn find(
        &mut self,
        reader: &mut Reader<'_>,
        heaps: &Heaps,
        methods: &mut Methods,
        address: Address,
    ) -> Option<(Address, &mut Blob)> {
        let is_known = match self.known(address) {
            Some((_, blob)) if blob.checked.is_newer_than(reader.time) => true,
            Some((block, blob)) => blob
                .is_still_in(reader, block)
                .then(|| blob.checked.confirm(reader.start))
                .is_some(),
            None => false,
        };
        if !is_known {
            self.read(reader, heaps, methods, address);
        }
        self.known(address)
            .filter(|(_, blob)| blob.checked.holds_at(reader.time, reader.unloading.noticed_at))
    }

    pub fn in_block(&mut self, block: Address) -> Option<&mut Blob> {
        self.by_block.get_mut(&block)
    }

    fn known(&mut self, address: Address) -> Option<(Address, &mut Blob)> {
        let (&block, blob) = self.by_block.range_mut(..=address).next_back()?;
        blob.identity.code.contains(&address).then_some((block, blob))
    }

    fn read(
        &mut self,
        reader: &mut Reader<'_>,
        heaps: &Heaps,
        methods: &mut Methods,
        address: Address,
    ) -> Option<()> {
        let block = heaps.block_at(reader.memory, address)?;
        let mut blob = Blob::read(reader, methods, block)?;
        // Otherwise a stray address in the header or the data of a blob would replace it by itself.
        let end = Some(blob.identity.code.end).filter(|_| blob.identity.code.contains(&address))?;
        let earlier = self.by_block.range(..end).rev();
        let replaced = earlier.take_while(|(_, old)| old.identity.code.end > block);
        let replaced = Vec::from_iter(replaced.map(|(&block, _)| block));
        let replaced = Vec::from_iter(replaced.iter().filter_map(|it| self.by_block.remove(it)));
        blob.checked = reader.first_sight(replaced.iter().map(|old| old.checked));
        reader.added_bytes += 2 * size_of::<Blob>();
        self.by_block.insert(block, blob);
        Some(())
    }

    /// Counts what a walk has added, and forgets everything if that makes too much.
    pub fn grow(&mut self, bytes: usize) {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            *self = Self::default();
        }
    }
}
