//! The tables that end the XML: symbols, their addresses and their code.

use std::io::{self, Write};
use std::ops::Range;

use operf_analysis::{Detail, Listing, Selection, SymbolId};
use operf_profile::Table;

use super::classes::{Classes, Thread, Unclassed};
use super::element::{Document, Leaf, tag};
use crate::cells::address_digits;

pub(super) struct Tables<'a> {
    /// The symbols in order of first mention, which gives their ids, each with its addresses.
    rows: Vec<(SymbolId, Vec<(Thread, &'a Detail)>)>,
    ids: Table<SymbolId, Option<u32>>,
}

fn digits(listing: &Listing<'_>) -> usize {
    address_digits(listing.rows.iter().map(|row| row.label.address))
}

impl<'a> Tables<'a> {
    pub fn new(selection: &Selection) -> Self {
        Self { rows: Vec::new(), ids: selection.symbols().map(|_| None) }
    }

    /// A symbol's id in the document, which it gets when it is first mentioned.
    pub fn id(&mut self, symbol: SymbolId) -> usize {
        *self.ids[symbol].get_or_insert_with(|| {
            self.rows.push((symbol, Vec::new()));
            self.rows.len() as u32 - 1
        }) as usize
    }

    /// Adds a symbol's addresses in one thread, and returns their ids.
    pub fn add_details(
        &mut self,
        symbol: SymbolId,
        thread: Thread,
        details: impl Iterator<Item = &'a Detail>,
    ) -> Range<usize> {
        let id = self.id(symbol);
        let (_, all) = &mut self.rows[id];
        let first = all.len();
        all.extend(details.map(|detail| (thread, detail)));
        first..all.len()
    }

    pub fn write_symbols(
        &self,
        document: &mut Document<impl Write>,
        listing: &Listing<'_>,
        source_lines: bool,
    ) -> io::Result<()> {
        let Listing { selection, rows, .. } = listing;
        let digits = digits(listing);
        let mut unlisted = self.ids.clone();
        document.open(tag("symboltable"))?;
        for row in rows {
            let neighbours = row.callers.symbols().chain(row.callees.symbols());
            for symbol in std::iter::once(row.symbol).chain(neighbours) {
                let Some(id) = unlisted[symbol].take() else { continue };
                let label = selection.names().label(row.application, symbol);
                let source = source_lines.then(|| selection.names().source_of(symbol)).flatten();
                document.empty(
                    tag("symboldata")
                        .with("id", id)
                        .with("name", label.name)
                        .with_some("file", source.map(|source| &source.shown_file))
                        .with_some("line", source.map(|source| source.line))
                        .with("startingaddr", format_args!("{:0digits$x}", label.address)),
                )?;
            }
        }
        document.close()
    }

    pub fn write_details(
        &self,
        document: &mut Document<impl Write>,
        listing: &Listing<'_>,
        classes: &Classes<'_>,
    ) -> io::Result<()> {
        let digits = digits(listing);
        let names = listing.selection.names();
        document.open(tag("detailtable"))?;
        for (id, &(symbol, ref details)) in self.rows.iter().enumerate() {
            document.open(tag("symboldetails").with("id", id))?;
            for (id, &(thread, Detail { address, counts, source })) in details.iter().enumerate() {
                // An address names its file only if that is not the symbol's own.
                let elsewhere = source.as_ref().filter(|source| {
                    names.source_of(symbol).is_none_or(|own| own.file != source.file)
                });
                document.open(
                    tag("detaildata")
                        .with("id", id)
                        .with("vmaoffset", format_args!("{address:0digits$x}"))
                        .with_some("file", elsewhere.map(|source| &source.shown_file))
                        .with_some("line", source.as_ref().map(|source| source.line)),
                )?;
                for count in classes.counts(counts, thread, Unclassed::EmptyAttribute) {
                    document.leaf(&count)?;
                }
                document.close()?;
            }
            document.close()?;
        }
        document.close()
    }

    /// Writes the machine code of each symbol whose file is at hand.
    pub fn write_bytes(
        &self,
        document: &mut Document<impl Write>,
        selection: &Selection,
    ) -> io::Result<()> {
        document.open(tag("bytestable"))?;
        for (id, &(symbol, _)) in self.rows.iter().enumerate() {
            let function = selection.symbols()[symbol].function(selection.profile());
            let code = function.and_then(|function| {
                selection.binaries().code(&selection.profile().images[function.image], function)
            });
            if let Some(code) = code {
                document.leaf(&Leaf::new(tag("bytes").with("id", id), &hex::encode_upper(code)))?;
            }
        }
        document.close()
    }
}
