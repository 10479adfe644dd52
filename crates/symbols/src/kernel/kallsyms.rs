//! Parses `/proc/kallsyms` and `/proc/modules`.
//!
//! kallsyms gives no sizes, so a function is taken to reach the next symbol, within the bounds of
//! its image. Where those are in doubt, as for a module's last function or a BPF program, it gets a
//! page at most.

use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use operf_profile::Name;

use crate::open_regular;

/// The version of the cached index. Raise it whenever its layout, or a rule in this file, changes.
const CACHE_VERSION: u32 = 1;
/// No architecture has smaller pages, and two modules never share one.
const PAGE: u64 = 4096;

/// A line of `/proc/modules`.
#[derive(PartialEq)]
pub(super) struct Module {
    name: Name,
    size: u64,
    base: u64,
}

/// The modules that have finished loading. A kernel built without modules has no list.
pub(super) fn modules(proc: &Path) -> Vec<Module> {
    let text = std::fs::read_to_string(proc.join("modules")).unwrap_or_default();
    let parse = |line: &str| {
        let fields: Vec<&str> = line.split_ascii_whitespace().collect();
        let [name, size, _, _, "Live", base, ..] = fields[..] else { return None };
        let base = u64::from_str_radix(base.strip_prefix("0x")?, 16).ok()?;
        Some(Module { name: name.into(), size: size.parse().ok()?, base })
    };
    text.lines().filter_map(parse).collect()
}

/// The address of the first symbol of this name.
pub(super) fn address_of(proc: &Path, name: &[u8]) -> Option<u64> {
    let lines = BufReader::new(open_regular(&proc.join("kallsyms")).ok()?).split(b'\n');
    lines
        .map_while(Result::ok)
        .find_map(|line| Some(Line::parse(&line).filter(|line| line.name == name)?.address))
}

/// The facts about this boot that are quick to read, and that change whenever the symbols of the
/// kernel or its modules do.
pub(super) struct Boot {
    id: Option<String>,
    /// A checksum of the start of kallsyms.
    first_page: u32,
    pub modules: Vec<Module>,
}

impl Boot {
    /// Returns `None` if the kernel hides its addresses, which then all read as zero.
    pub fn read(proc: &Path) -> Option<Self> {
        let mut page = Vec::with_capacity(PAGE as usize);
        open_regular(&proc.join("kallsyms")).ok()?.take(PAGE).read_to_end(&mut page).ok()?;
        let mut lines = page.split(|&byte| byte == b'\n').filter_map(Line::parse);
        if lines.all(|line| line.address == 0) {
            return None;
        }
        Some(Self {
            id: std::fs::read_to_string(proc.join("sys/kernel/random/boot_id")).ok(),
            first_page: crc32fast::hash(&page),
            modules: modules(proc),
        })
    }

    /// The key that a cached index must have been made under.
    pub fn key(&self) -> Option<String> {
        let mut key = format!("{CACHE_VERSION} {} {:x}", self.id.as_ref()?.trim(), self.first_page);
        key.extend(self.modules.iter().map(|m| format!(" {}:{:x}+{:x}", m.name, m.base, m.size)));
        Some(key)
    }
}

/// A line of kallsyms: `ADDRESS KIND NAME [MODULE]`.
pub(super) struct Line<'a> {
    pub address: u64,
    kind: u8,
    pub name: &'a [u8],
    module: Option<&'a [u8]>,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let mut fields = line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
        Some(Self {
            address: u64::from_str_radix(str::from_utf8(fields.next()?).ok()?, 16).ok()?,
            kind: *fields.next()?.first()?,
            name: fields.next()?,
            module: fields.next().and_then(|field| field.strip_prefix(b"[")?.strip_suffix(b"]")),
        })
    }

    /// How good a name it is for its address; `None` if it is no function, and so only marks where
    /// another one ends.
    fn rank(&self) -> Option<AliasRank> {
        let name = self.name;
        let is_code = matches!(self.kind, b't' | b'T' | b'w' | b'W');
        let is_section_bound = matches!(name, b"_text" | b"_stext" | b"_etext" | b"__pi__text")
            || (name.starts_with(b"__")
                && (name.ends_with(b"_text_start") || name.ends_with(b"_text_end")));
        (is_code && !is_section_bound).then(|| AliasRank {
            is_32_bit_entry: name.starts_with(b"__ia32_"),
            is_local: self.kind == b't',
            is_underscored: name.starts_with(b"_"),
            is_weak: self.kind.eq_ignore_ascii_case(&b'w'),
        })
    }
}

/// What speaks against a name, gravest first. Of the names of one address, the lowest is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct AliasRank {
    /// A system call without arguments shares its code with the 32-bit entry.
    is_32_bit_entry: bool,
    is_local: bool,
    is_underscored: bool,
    is_weak: bool,
}

struct ListedSymbol {
    address: u64,
    /// Its part of [`Listing::names`].
    name: Range<u32>,
    /// An index into [`Listing::tags`]; `None` for the kernel itself.
    tag: Option<u32>,
    rank: Option<AliasRank>,
}

/// What stands in brackets after a symbol: a module, or a family of generated code such as `bpf`.
struct Tag {
    name: Name,
    /// Where it was loaded, if it is a module.
    range: Option<Range<u64>>,
}

/// How long code stays where it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lifetime {
    /// The kernel and its modules, which do not change unless [`Boot::key`] does.
    Lasting,
    /// BPF programs and trampolines, which come and go at any time.
    Generated,
}

/// A function with its extent.
pub(super) struct Function<'a> {
    pub range: Range<u64>,
    pub name: &'a [u8],
    pub module: Option<&'a Name>,
    /// The address that offsets in its image count from.
    pub base: u64,
    pub lifetime: Lifetime,
}

/// All of `/proc/kallsyms`.
pub(super) struct Listing {
    pub text_base: u64,
    pub text: Range<u64>,
    /// The symbols by address, with only the best name for each.
    entries: Vec<ListedSymbol>,
    names: Vec<u8>,
    tags: Vec<Tag>,
}

impl Listing {
    pub fn read(proc: &Path, modules: &[Module]) -> Option<Self> {
        let file = open_regular(&proc.join("kallsyms")).ok()?;
        Self::parse(BufReader::with_capacity(64 << 10, file), modules)
    }

    pub fn parse(mut reader: impl BufRead, modules: &[Module]) -> Option<Self> {
        let mut entries = Vec::new();
        let mut names = Vec::new();
        let mut tags = Vec::<Tag>::new();
        let (mut text, mut stext, mut etext) = (None, None, None);
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            if reader.read_until(b'\n', &mut buffer).ok()? == 0 {
                break;
            }
            let Some(line) = Line::parse(&buffer) else { continue };
            match (line.module, line.name) {
                // Mapping symbols and local labels are the assembler's own marks.
                (_, [b'$', ..] | [b'.', b'L', ..]) => continue,
                (None, b"_text") => text = Some(line.address),
                (None, b"_stext") => stext = Some(line.address),
                (None, b"_etext") => etext = Some(line.address),
                (None, _) if etext.is_some_and(|end| line.address > end) => continue,
                (Some(name), _) if tags.last().is_none_or(|tag| tag.name.as_bytes() != name) => {
                    let module = modules.iter().find(|module| module.name.as_bytes() == name);
                    let range = module.map(|m| m.base..m.base.saturating_add(m.size));
                    tags.push(Tag { name: name.into(), range });
                }
                _ => {}
            }
            let start = u32::try_from(names.len()).ok()?;
            names.extend_from_slice(line.name);
            entries.push(ListedSymbol {
                address: line.address,
                name: start..names.len().try_into().ok()?,
                tag: line.module.map(|_| tags.len() as u32 - 1),
                rank: line.rank(),
            });
        }
        entries.sort_by_key(|entry| (entry.address, entry.rank.is_none(), entry.rank));
        entries.dedup_by_key(|entry| entry.address);
        // Some arm64 kernels do not list `_text`.
        let text_base = text.or(stext).filter(|&address| address != 0)?;
        Some(Self { text_base, text: text_base..etext?, entries, names, tags })
    }

    /// The functions by address. They never overlap.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let nexts = self.entries.iter().skip(1).map(Some).chain([None]);
        self.entries.iter().zip(nexts).filter_map(|(entry, next)| self.function(entry, next))
    }

    fn function(&self, entry: &ListedSymbol, next: Option<&ListedSymbol>) -> Option<Function<'_>> {
        entry.rank?;
        let start = entry.address;
        let tag = entry.tag.map(|tag| &self.tags[tag as usize]);
        let (base, limit, lifetime) = match tag {
            None if self.text.contains(&start) => {
                (self.text_base, self.text.end, Lifetime::Lasting)
            }
            Some(Tag { range: Some(module), .. }) if module.contains(&start) => {
                // A module's size counts data that lies elsewhere, so other code may follow its
                // last function. Only the rest of that function's first page is surely its own.
                let is_last = next.is_none_or(|next| {
                    next.tag != entry.tag || next.rank.is_none() || next.address >= module.end
                });
                let end_of_page = (start | (PAGE - 1)).saturating_add(1);
                (module.start, if is_last { end_of_page } else { module.end }, Lifetime::Lasting)
            }
            // Generated code has no load address, so its offsets are plain addresses.
            Some(Tag { range: None, .. }) => (0, start.saturating_add(PAGE), Lifetime::Generated),
            _ => return None,
        };
        Some(Function {
            range: start..next.map_or(limit, |next| next.address.min(limit)),
            name: &self.names[entry.name.start as usize..entry.name.end as usize],
            module: tag.map(|tag| &tag.name),
            base,
            lifetime,
        })
    }
}
