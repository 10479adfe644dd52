//! A binary's ELF symbols, sorted by address. Names are read, and aliases settled, only when asked
//! for.
//!
//! The symbols come from `.symtab`, from the debug file or else the MiniDebugInfo, and from
//! `.dynsym`. A symbol covers its size and no more. Symbols can nest, and then the innermost wins.
//!
//! Code in assembler often has symbols without sizes, and for those the extent is guessed. One that
//! lies within a sized symbol is only a label, and is dropped. Any other reaches the next symbol at
//! most, and [`ElfSymbols::proven_size`] shortens that by the FDEs in `.eh_frame`. This is what
//! names such code without charging it with the stripped functions after it.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use object::elf;
use operf_profile::{Aliases, Name};
use rustc_hash::FxHashSet;

use super::unwind_ranges::unwind_ranges;
use crate::elf::{RawSymbol, Strings, SymbolSection};
use crate::linked_symbol::LinkedSymbol;
use crate::{Architecture, Binary, DebugSearch};

const MAX_SYMBOLS: usize = 16 << 20;
/// Folding identical code can give one address thousands of names; only these are compared.
const MAX_ALIASES: usize = 64;
/// How many rows are read for a function's other names. Each name can be in three tables.
const MAX_ALIAS_ROWS: usize = 3 * (Aliases::MOST_NAMES + 1);
/// A sizeless symbol with no more room than this is trusted to fill it. The C runtime's start-up
/// code has no sizes, and is not worth reading `.eh_frame` for.
const SHORT_GAP: u32 = 80;
const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Row {
    address: u64,
    /// The symbol's size. For a sizeless one, this is the distance to the next symbol or to the end
    /// of its section.
    size: u32,
    /// The position of its name in its string table.
    name: u32,
    /// This field has two uses, to keep rows small. While loading, it is the row's position in the
    /// tables, which breaks ties. After [`link_to_enclosing`] it is the index of the last earlier
    /// row that ends after this one, or [`NO_ROW`].
    link: u32,
    /// An index into [`ElfSymbols::tables`].
    table: u8,
    is_sizeless: bool,
    /// Whether it is an IFUNC.
    is_indirect: bool,
    binding: elf::SymbolBind,
}

impl Row {
    fn end(&self) -> u64 {
        self.address.saturating_add(self.size.into())
    }

    fn is_local(&self) -> bool {
        self.binding == elf::STB_LOCAL
    }

    fn is_alias_of(&self, other: &Self) -> bool {
        (self.address, self.size) == (other.address, other.size)
    }
}

/// What speaks against a name, gravest first. Of several aliases the first with the lowest rank is
/// used, as in OProfile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct AliasRank {
    is_local: bool,
    is_underscored: bool,
    is_weak: bool,
}

pub(super) struct ElfSymbols {
    binary: Arc<Binary>,
    /// The string table of each symbol table.
    tables: Vec<Strings>,
    /// The symbols by address, then outermost first, then best alias first as far as is known
    /// without names.
    rows: Vec<Row>,
    /// Whether local functions are listed, so that a gap between symbols hides none.
    is_complete: bool,
    /// The extents of the FDEs, which are read when they are first needed.
    unwind_ranges: OnceLock<Vec<Range<u64>>>,
}

impl ElfSymbols {
    pub fn load(binary: &Arc<Binary>, search: &DebugSearch) -> Self {
        let mut symbols = Self {
            binary: binary.clone(),
            tables: Vec::new(),
            rows: Vec::new(),
            is_complete: false,
            unwind_ranges: OnceLock::new(),
        };
        symbols.add_symtab(binary);
        // Distributions may leave only a part of `.symtab` in a binary, so having one is not
        // enough.
        if !(symbols.is_complete && binary.has_dwarf())
            && let Some(debug) = search.candidates(binary).find(|debug| debug.symtab().is_some())
        {
            symbols.add_symtab(&Arc::new(debug));
        } else if let Some(mini) = binary.mini_debug_info() {
            symbols.add_symtab(&Arc::new(mini));
        }
        if let Some(table) = binary.dynsym() {
            symbols.add(binary, table);
        }
        if !binary.is_unchanged() {
            symbols.rows.clear();
        }
        symbols.arrange();
        symbols
    }

    fn add_symtab(&mut self, file: &Arc<Binary>) {
        let Some(table) = file.symtab() else { return };
        let before = self.rows.len();
        self.add(file, table);
        let added = &self.rows[before..];
        // Programs written in assembler may have neither local symbols nor sizes.
        self.is_complete |= added.iter().any(Row::is_local)
            || (!added.is_empty() && added.iter().all(|row| row.is_sizeless));
    }

    fn add(&mut self, file: &Arc<Binary>, table: SymbolSection) {
        if let Err(cause) = file.check_extent(table.rows).and(file.check_extent(table.strings)) {
            file.note_omission("a symbol table", cause);
        }
        let strings = Strings::new(file, table.strings);
        let before = self.rows.len();
        // The lowest bit of an Arm function's address selects Thumb code.
        let mask = if file.architecture() == Architecture::Arm { !1 } else { !0 };
        file.for_each_symbol(table, |symbol| {
            let address = symbol.address & mask;
            let Some(room) = room_for_code(file, &symbol, address) else { return };
            if self.rows.len() < MAX_SYMBOLS {
                let size = if symbol.size == 0 { room } else { symbol.size.min(room) };
                self.rows.push(Row {
                    address,
                    size: size.try_into().unwrap_or(u32::MAX),
                    name: symbol.name,
                    link: self.rows.len() as u32,
                    table: self.tables.len() as u8,
                    is_sizeless: symbol.size == 0,
                    is_indirect: symbol.kind == elf::STT_GNU_IFUNC,
                    binding: symbol.binding,
                });
            }
        });
        if self.rows.len() == MAX_SYMBOLS {
            let cause = format!("is past the limit of {MAX_SYMBOLS} symbols");
            file.note_omission("a symbol table", &cause);
        }
        if !file.is_unchanged() {
            self.rows.truncate(before);
        }
        self.tables.push(strings);
    }

    /// Sorts the rows, and prepares them for lookups.
    fn arrange(&mut self) {
        let mut rows = std::mem::take(&mut self.rows);
        rows.sort_unstable_by_key(|row| row.address);
        for run in rows.chunk_by_mut(|a, b| a.address == b.address) {
            run.sort_unstable_by_key(|e| (e.is_sizeless, Reverse(e.size), e.is_local(), e.link));
        }
        // A sizeless symbol within a function is only a label.
        let mut covered_to = 0;
        rows.retain(|row| {
            if row.is_sizeless {
                return row.address >= covered_to && self.name(row).is_some();
            }
            covered_to = covered_to.max(row.end());
            true
        });
        limit_sizeless(&mut rows);
        link_to_enclosing(&mut rows);
        rows.shrink_to_fit();
        self.rows = rows;
    }

    /// The innermost function that covers a linked address.
    pub fn lookup(&self, address: u64) -> Option<LinkedSymbol> {
        let mut at = self.rows.partition_point(|e| e.address <= address).checked_sub(1)?;
        // The nearest symbol may have ended, within one that goes on. `NO_ROW` is out of bounds.
        while self.rows.get(at)?.end() <= address {
            at = self.rows[at].link as usize;
        }
        let found = &self.rows[at];
        // That row is the last of its aliases, so find the first.
        let is_before = |row: &Row| {
            row.address < found.address || (row.address == found.address && row.size > found.size)
        };
        let before = &self.rows[..at];
        let has_aliases = !before.last().is_none_or(is_before);
        let first = if has_aliases { before.partition_point(is_before) } else { at };
        self.resolve(&self.rows[first..=at]).filter(|symbol| address - symbol.address < symbol.size)
    }

    /// Every function, under its preferred name.
    pub fn functions(&self) -> impl Iterator<Item = LinkedSymbol> {
        self.rows.chunk_by(Row::is_alias_of).filter_map(|aliases| self.resolve(aliases))
    }

    /// Every function, once for each of its rows.
    pub fn aliases(&self) -> impl Iterator<Item = LinkedSymbol> {
        self.rows.chunks(1).filter_map(|row| self.resolve(row))
    }

    /// The names besides `name` of the function of that extent, in the order of the tables.
    pub fn other_names(&self, name: &Name, address: u64, size: u64) -> Aliases {
        let here = self.rows_at(address);
        // The size of a sizeless symbol is only an upper bound, and no sized one shares its
        // address.
        let alike = here.iter().filter(|row| row.is_sizeless || u64::from(row.size) == size);
        if alike.clone().nth(1).is_none() {
            return Aliases::default();
        }
        let is_cut = alike.clone().nth(MAX_ALIAS_ROWS).is_some();
        let mut seen = FxHashSet::from_iter([name.clone()]);
        let names = alike.take(MAX_ALIAS_ROWS).filter_map(|row| self.name(row));
        Aliases::new(names.map(Name::from).filter(|name| seen.insert(name.clone())), is_cut)
    }

    /// The rows of the symbols that start at `address`.
    fn rows_at(&self, address: u64) -> &[Row] {
        let rest = &self.rows[self.rows.partition_point(|row| row.address < address)..];
        &rest[..rest.partition_point(|row| row.address == address)]
    }

    /// The name of the IFUNC symbol whose resolver is at `address`.
    pub fn indirect_function(&self, address: u64) -> Option<Vec<u8>> {
        let here = self.rows_at(address).iter().take(MAX_ALIASES);
        let aliases: Vec<Row> = here.filter(|row| row.is_indirect).copied().collect();
        Some(self.resolve(&aliases)?.name)
    }

    /// Makes one function of a set of aliases, with the best of their names.
    fn resolve(&self, aliases: &[Row]) -> Option<LinkedSymbol> {
        let name = self.best_name(aliases)?;
        let row = aliases.first()?;
        let size = if row.is_sizeless { self.proven_size(row)? } else { row.size.into() };
        Some(LinkedSymbol { name, address: row.address, size })
    }

    fn best_name(&self, aliases: &[Row]) -> Option<Vec<u8>> {
        let mut best: Option<(AliasRank, Vec<u8>)> = None;
        for row in aliases.iter().take(MAX_ALIASES) {
            let beats_best = |rank| best.as_ref().is_none_or(|&(best, _)| rank < best);
            let mut rank = AliasRank {
                is_local: row.is_local(),
                is_underscored: false,
                is_weak: row.binding == elf::STB_WEAK,
            };
            // A name can cost a read of the file, so skip those that cannot win however they are
            // spelt.
            if !beats_best(rank) {
                continue;
            }
            let Some(name) = self.name(row) else { continue };
            rank.is_underscored = name.starts_with(b"_");
            if beats_best(rank) {
                best = Some((rank, name));
            }
        }
        best.map(|(_, name)| name)
    }

    /// How much of the gap after a sizeless symbol is its own.
    ///
    /// If an FDE covers the symbol, it ends with that. Otherwise it reaches the next FDE, but only
    /// in a complete table: in a stripped file, unnamed code may follow it at once.
    fn proven_size(&self, row: &Row) -> Option<u64> {
        if self.is_complete && row.size <= SHORT_GAP {
            return Some(row.size.into());
        }
        let ranges = self.unwind_ranges();
        let (before, after) = ranges.split_at(ranges.partition_point(|r| r.start <= row.address));
        let end = match before.last().filter(|range| range.contains(&row.address)) {
            Some(own) => own.end,
            None if self.is_complete => after.first().map_or(u64::MAX, |next| next.start),
            None => return None,
        };
        self.binary.is_unchanged().then(|| end.min(row.end()) - row.address)
    }

    pub fn unwind_ranges(&self) -> &[Range<u64>] {
        self.unwind_ranges.get_or_init(|| unwind_ranges(&self.binary))
    }

    fn name(&self, row: &Row) -> Option<Vec<u8>> {
        function_name(self.tables[usize::from(row.table)].get(row.name)?, row.is_sizeless)
    }
}

/// Ends each sizeless symbol at the next address that has a symbol.
fn limit_sizeless(rows: &mut [Row]) {
    let mut next_address = u64::MAX;
    for run in rows.chunk_by_mut(|a, b| a.address == b.address).rev() {
        for row in run.iter_mut().filter(|row| row.is_sizeless) {
            row.size = (next_address - row.address).min(row.size.into()) as u32;
        }
        next_address = run[0].address;
    }
}

/// Links each row to the last earlier one that ends after it, where a lookup goes on if an address
/// is past its end.
fn link_to_enclosing(rows: &mut [Row]) {
    for at in 0..rows.len() {
        let mut outer = if at == 0 { NO_ROW } else { at as u32 - 1 };
        while outer != NO_ROW && rows[outer as usize].end() <= rows[at].end() {
            outer = rows[outer as usize].link;
        }
        rows[at].link = outer;
    }
}

/// A symbol's name without its `@VERSION`; `None` for the assembler's own marks.
pub(super) fn function_name(mut name: Vec<u8>, is_sizeless: bool) -> Option<Vec<u8>> {
    // Go's names may hold `@` too, but always after a dot.
    if let Some(at) = name.iter().position(|&byte| byte == b'@')
        && !name[..at].contains(&b'.')
    {
        name.truncate(at);
    }
    // Arm's mapping symbols mark code and data. RISC-V's have the instruction set after `$x`.
    let is_mapping_symbol =
        is_sizeless && matches!(name[..], [b'$', b'a' | b'd' | b't' | b'x', ..]);
    (!name.is_empty() && !name.starts_with(b".L") && !is_mapping_symbol).then_some(name)
}

/// The distance from a symbol to the end of its code section, if it is in one. Without section
/// headers, an executable segment stands in, for functions only.
fn room_for_code(file: &Binary, symbol: &RawSymbol, address: u64) -> Option<u64> {
    let is_function = matches!(symbol.kind, elf::STT_FUNC | elf::STT_GNU_IFUNC);
    let may_be_code = is_function || matches!(symbol.kind, elf::STT_NOTYPE | elf::STT_OBJECT);
    if !may_be_code || symbol.section == elf::SHN_UNDEF {
        return None;
    }
    let sections = &file.headers.sections;
    let extent = if sections.is_empty() || symbol.section == elf::SHN_XINDEX {
        let mut code = file.segments(elf::PT_LOAD).filter(|load| load.is_code && is_function);
        code.find(|load| load.extent.holds_address(address))?.extent
    } else {
        sections.get(usize::from(symbol.section.0)).filter(|section| section.is_code)?.extent
    };
    extent.holds_address(address).then(|| extent.end_address() - address)
}
