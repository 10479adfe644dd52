//! A Sysprof capture that carries its own names.
//!
//! A capture is a header and a series of records, which Sysprof calls frames. Samples hold addresses,
//! and an embedded file names them. Each symbol gets one made-up address, since inlined and generated
//! functions have none of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use indexmap::IndexSet;
use operf_analysis::{Apportioned, Measured, Selection, SymbolId};
use operf_profile::{Id, ImageId, LabelSetId, LocationId, Name, Profile, Table};

use super::whole_stacks::for_each_stack;
use operf_formats::syscap::{
    CONTEXT_KERNEL, CONTEXT_USER, DATE_SIZE, HEAD_SIZE, HEADER_SIZE, MAGIC, PATH_SIZE, SYMBOL_SIZE,
    SYMBOLS_FILE, VERSION, kind,
};

/// Every sample takes a frame in the file, so more than this many are scaled down to it.
pub const SYSCAP_SAMPLE_LIMIT: u64 = 10_000_000;
/// The most addresses in a sample, as a frame's length must fit in 16 bits.
const DEPTH_LIMIT: usize = 8000;
const LONGEST_PATH: usize = 4096;
const CHUNK_SIZE: usize = 32 << 10;
/// The size of each image's range of made-up addresses.
const IMAGE_SPAN: u64 = 1 << 32;
const SYMBOL_SPACING: u64 = 4;
const KERNEL_BASE: u64 = 0xffff_ffff_0000_0000;
/// Made-up process ids are above any that the kernel gives.
const FIRST_MADE_UP_PID: u32 = 1 << 23;
/// The time at which the capture starts. It is not 0, which Sysprof takes for no time.
const START_NS: u64 = 1_000_000_000;
const LONGEST_DURATION_NS: u64 = 1 << 60;
const NO_PID: u32 = u32::MAX;
/// The fractional part of the golden ratio, in units of 2^-64.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// What every frame begins with.
#[derive(Clone, Copy)]
struct FrameHead {
    kind: u8,
    pid: u32,
    cpu: Option<u32>,
    time: u64,
}

impl FrameHead {
    /// The head of a frame that holds for the whole capture.
    fn at_start(kind: u8, pid: u32) -> Self {
        Self { kind, pid, cpu: None, time: START_NS }
    }
}

struct FrameWriter<W> {
    out: W,
    bytes: Vec<u8>,
}

impl<W: Write> FrameWriter<W> {
    /// Writes a frame whose body is `parts`, padded with zeros.
    fn write(&mut self, head: FrameHead, parts: &[&[u8]]) -> io::Result<()> {
        let FrameHead { kind, pid, cpu, time } = head;
        let body: usize = parts.iter().map(|part| part.len()).sum();
        let length = (HEAD_SIZE + body).next_multiple_of(8);
        let cpu = cpu.and_then(|cpu| i16::try_from(cpu).ok()).unwrap_or(-1);
        self.bytes.clear();
        self.bytes.extend((length as u16).to_le_bytes());
        self.bytes.extend(cpu.to_le_bytes());
        self.bytes.extend(pid.to_le_bytes());
        self.bytes.extend(time.to_le_bytes());
        self.bytes.extend(u64::from(kind).to_le_bytes());
        for part in parts {
            self.bytes.extend_from_slice(part);
        }
        self.bytes.resize(length, 0);
        self.out.write_all(&self.bytes)
    }

    /// Embeds a file as chunks, of which the last is empty.
    fn embed(&mut self, path: &[u8], content: &[u8]) -> io::Result<()> {
        let padding = &[0; PATH_SIZE][path.len()..];
        for chunk in content.chunks(CHUNK_SIZE).chain([&[][..]]) {
            let is_last = u16::from(chunk.is_empty());
            let length = chunk.len() as u16;
            let parts = [&is_last.to_le_bytes(), &length.to_le_bytes(), path, padding, chunk];
            self.write(FrameHead::at_start(kind::FILE_CHUNK, NO_PID), &parts)?;
        }
        Ok(())
    }
}

fn header(started: u64, end: u64) -> Vec<u8> {
    const LITTLE_ENDIAN: u8 = 1;
    let date = i64::try_from(started).ok().and_then(|time| jiff::Timestamp::from_second(time).ok());
    let mut bytes = [MAGIC.to_le_bytes(), [VERSION, LITTLE_ENDIAN, 0, 0]].concat();
    bytes.extend(date.unwrap_or_default().to_string().bytes());
    bytes.resize(8 + DATE_SIZE, 0);
    bytes.extend([START_NS, end].into_iter().flat_map(u64::to_le_bytes));
    bytes.resize(HEADER_SIZE, 0);
    bytes
}

/// A path as a frame holds it: cut to length, and ended by a NUL.
fn terminated(name: &Name) -> Vec<u8> {
    let text = name.to_string();
    [&text.as_bytes()[..text.floor_char_boundary(LONGEST_PATH)], b"\0"].concat()
}

fn image_base(image: ImageId) -> u64 {
    (image.index() as u64 + 1) * IMAGE_SPAN
}

/// What Sysprof takes for one process: it has one command line, and names of its own.
struct Process {
    application: ImageId,
    samples: Vec<(LabelSetId, Measured)>,
}

/// Sorts the samples into processes. A process keeps its id unless that is unknown or taken, as after
/// an exec or on another machine.
fn processes(selection: &Selection) -> BTreeMap<u32, Process> {
    let mut by_process = BTreeMap::<_, Vec<_>>::new();
    for (labels, sample) in selection.layout().samples_with_labels() {
        let key =
            (selection.profile().label_sets[labels].tgid.map(|pid| pid.0), sample.application);
        by_process.entry(key).or_default().push((labels, sample));
    }
    let mut processes = BTreeMap::new();
    for (made_up, ((pid, application), samples)) in (FIRST_MADE_UP_PID..).zip(by_process) {
        let pid = pid.filter(|pid| *pid < FIRST_MADE_UP_PID && !processes.contains_key(pid));
        processes.insert(pid.unwrap_or(made_up), Process { application, samples });
    }
    processes
}

/// A symbol that the samples of a process use. The order is that of the embedded file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct UsedSymbol {
    pid: u32,
    address: u64,
    symbol: SymbolId,
}

/// The embedded file of names: a record for each symbol, a record of zeros, and the strings.
fn symbols_file(selection: &Selection, symbols: &[UsedSymbol]) -> io::Result<Vec<u8>> {
    let strings_start = (symbols.len() + 1) * SYMBOL_SIZE;
    let mut records = Vec::new();
    // The first string is the tag of the kernel's symbols.
    let mut strings = b"Kernel\0".to_vec();
    let mut offsets = selection.symbols().map(|_| None);
    for &UsedSymbol { pid, address, symbol } in symbols {
        let name = *offsets[symbol].get_or_insert_with(|| {
            let offset = strings_start + strings.len();
            strings.extend(selection.name(symbol).bytes().chain([0]));
            offset
        });
        let name = u32::try_from(name).map_err(|_| io::Error::other("its names take over 4 GB"))?;
        let tag = if address >= KERNEL_BASE { strings_start as u32 } else { 0 };
        // Sysprof's releases differ on whether a range includes its end.
        records.extend([address, address + 1].into_iter().flat_map(u64::to_le_bytes));
        records.extend([pid, name, tag, 0].into_iter().flat_map(u32::to_le_bytes));
    }
    records.resize(strings_start, 0);
    records.append(&mut strings);
    Ok(records)
}

fn made_up_addresses(selection: &Selection) -> Table<SymbolId, u64> {
    let addresses = selection.symbols().iter().map(|(id, symbol)| {
        let is_in_kernel = selection.chosen().is_in_kernel(id);
        let base = if is_in_kernel { KERNEL_BASE } else { image_base(symbol.image) };
        base + SYMBOL_SPACING * (id.index() as u64 + 1)
    });
    addresses.collect()
}

/// Makes up a time for each sample, as a profile knows only the sample's time slice.
struct SampleClock {
    duration_ns: u64,
    slice_ns: u64,
    samples_so_far: u64,
}

impl SampleClock {
    fn new(profile: &Profile, samples: u64) -> Self {
        const MILLISECOND: u64 = 1_000_000;
        let recorded = profile.runs.iter().map(|run| run.end().0).max().filter(|&ns| ns > 0);
        let duration_ns = recorded.unwrap_or(samples * MILLISECOND).min(LONGEST_DURATION_NS);
        let slice_ms = profile.runs.iter().filter_map(|run| run.time_slice_ms).min();
        let slice_ns =
            slice_ms.map_or(duration_ns, |ms| ms.saturating_mul(MILLISECOND).min(duration_ns));
        Self { duration_ns, slice_ns: slice_ns.max(1), samples_so_far: 0 }
    }

    /// The time of the next sample. Multiples of the golden ratio spread any number of samples
    /// evenly over the slice.
    fn next_time(&mut self, slice_start_ns: u64) -> u64 {
        let start = slice_start_ns.min(self.duration_ns);
        let length = self.slice_ns.min(self.duration_ns - start);
        self.samples_so_far += 1;
        let fraction = self.samples_so_far.wrapping_mul(GOLDEN_RATIO);
        let within = (u128::from(fraction) * u128::from(length)) >> u64::BITS;
        START_NS + start + within as u64
    }
}

/// Turns stacks into callchains of made-up addresses, and notes the symbols that they use.
struct Callchains<'a> {
    selection: &'a Selection,
    addresses: Table<SymbolId, u64>,
    chain: Vec<[u8; 8]>,
    /// The symbols that the current process has used.
    used: BTreeSet<UsedSymbol>,
    /// The last process that used each symbol. It spares most insertions into `used`.
    last_user: Table<SymbolId, u32>,
}

impl Callchains<'_> {
    /// As in the kernel's callchains, a marker comes before each run of kernel or user addresses.
    fn of(&mut self, pid: u32, locations: &[LocationId]) -> &[[u8; 8]] {
        self.chain.clear();
        let mut context = 0;
        for &location in locations {
            let symbol = self.selection.symbol_at(location);
            let address = self.addresses[symbol];
            let own_context = if address >= KERNEL_BASE { CONTEXT_KERNEL } else { CONTEXT_USER };
            if context != own_context {
                context = own_context;
                self.chain.push(context.to_le_bytes());
            }
            self.chain.push(address.to_le_bytes());
            if self.last_user[symbol] != pid {
                self.last_user[symbol] = pid;
                self.used.insert(UsedSymbol { pid, address, symbol });
            }
        }
        self.chain.truncate(DEPTH_LIMIT);
        &self.chain
    }
}

/// Writes a mapping for a process's application, and for each other image of its user-space symbols.
fn write_mappings(
    frames: &mut FrameWriter<impl Write>,
    selection: &Selection,
    pid: u32,
    application: ImageId,
    symbols: &BTreeSet<UsedSymbol>,
) -> io::Result<()> {
    let in_user_space = symbols.iter().filter(|used| used.address < KERNEL_BASE);
    let mut images = IndexSet::from([application]);
    images.extend(in_user_space.map(|used| selection.symbols()[used.symbol].image));
    for image in images {
        let start = image_base(image);
        // The file offset and the inode follow the range, and are 0.
        let words = [start, start + IMAGE_SPAN, 0, 0].map(u64::to_le_bytes);
        let path = terminated(&selection.profile().images[image].path);
        frames.write(FrameHead::at_start(kind::MAP, pid), &[words.as_flattened(), &path])?;
    }
    Ok(())
}

/// Writes a selection of one event. Sysprof's samples have no weights, so each stack gets a number
/// of samples in proportion to its weight.
pub fn write_syscap(out: &mut impl Write, selection: &Selection) -> io::Result<()> {
    let profile = selection.profile();
    let whole = selection.totals().get(0);
    let counts = selection.chosen().observations().map(|sample| sample.tally.count);
    let taken = counts.fold(0, u64::saturating_add);
    // A file that counts no samples of elapsed time has one for each nanosecond.
    let total = taken.min(whole.count).min(SYSCAP_SAMPLE_LIMIT);
    let mut apportioned = Apportioned::new(whole, total);
    let mut clock = SampleClock::new(profile, total);
    let started = profile.runs.first().map_or(0, |run| run.started);
    out.write_all(&header(started, START_NS + clock.duration_ns))?;

    let mut frames = FrameWriter { out, bytes: Vec::new() };
    let mut callchains = Callchains {
        selection,
        addresses: made_up_addresses(selection),
        chain: Vec::new(),
        used: BTreeSet::new(),
        last_user: selection.symbols().map(|_| NO_PID),
    };
    let mut symbols = Vec::new();
    for (pid, Process { application, samples }) in processes(selection) {
        let command = terminated(&profile.images[application].path);
        frames.write(FrameHead::at_start(kind::PROCESS, pid), &[&command])?;
        for_each_stack(profile, samples.into_iter(), |labels, sample, locations| {
            let labels = &profile.label_sets[labels];
            let chain = callchains.of(pid, locations);
            let depth = chain.len() as u32;
            let tid = labels.tid.map_or(pid, |tid| tid.0);
            let parts = [&depth.to_le_bytes(), &tid.to_le_bytes(), chain.as_flattened()];
            for _ in 0..apportioned.count_for(sample.tally) {
                let time = clock.next_time(labels.time.unwrap_or_default().0);
                frames
                    .write(FrameHead { kind: kind::SAMPLE, pid, cpu: labels.cpu, time }, &parts)?;
            }
            Ok(())
        })?;
        let used = std::mem::take(&mut callchains.used);
        write_mappings(&mut frames, selection, pid, application, &used)?;
        symbols.extend(used);
    }
    frames.embed(SYMBOLS_FILE, &symbols_file(selection, &symbols)?)
}
