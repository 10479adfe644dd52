//! OProfile's XML report, as `schemas/opreport.xsd` describes it.
//!
//! The body is a tree: binaries, or processes and their threads, then modules, then symbols with
//! their counts. A symbol there is only an id, which refers to the tables that end the document.

mod classes;
mod element;
mod tables;
mod thread_index;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use indexmap::IndexMap;
use operf_analysis::{Calls, Counts, Listing, Row, Selection, SymbolId};
use operf_profile::{ImageId, Name, Pid, Table};

use crate::header::machine;
use classes::{Classes, Thread, Unclassed};
pub(crate) use element::xml_text;
use element::{Document, Tag, symbol_tag, tag};
use tables::Tables;
use thread_index::ThreadIndex;

/// What the XML says of the command that made it, and which optional parts it has.
#[derive(Clone, Debug, Default)]
pub struct XmlRequest {
    /// The command line.
    pub title: String,
    /// The attributes of `options`.
    pub options: Vec<(&'static str, String)>,
    /// Whether symbols have their files and lines.
    pub source_lines: bool,
    /// Whether the tables of addresses and of code are written.
    pub details: bool,
}

/// Rows by image, in the order of the listing.
type Modules<'a> = IndexMap<ImageId, Vec<&'a Row<'a>>>;

/// The rows of one process, by application and then by thread.
type Process<'a> = IndexMap<ImageId, BTreeMap<Thread, Modules<'a>>>;

/// The element that a row stands in. In a `module`, each caller and callee gets a `module` too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parent {
    Binary,
    Module,
}

struct Report<'a, W> {
    document: Document<W>,
    listing: &'a Listing<'a>,
    classes: Classes<'a>,
    tables: Tables<'a>,
    module_tags: Table<ImageId, OnceCell<Tag>>,
    /// An index for each row whose calls or addresses several threads share, by application and symbol.
    thread_indexes: BTreeMap<(ImageId, SymbolId), ThreadIndex<'a>>,
}

/// Writes a listing that is sorted by application and image.
pub fn write_xml(
    out: &mut impl Write,
    listing: &Listing<'_>,
    request: &XmlRequest,
) -> io::Result<()> {
    let selection = listing.selection;
    let classes = Classes::of(selection.columns());
    let mut document = Document::start(out)?;
    document.open(profile_tag(selection).with("title", &request.title))?;
    let mut options = tag("options");
    for (name, value) in &request.options {
        options = options.with(name, value);
    }
    document.empty(options)?;
    classes.write_setup(&mut document)?;
    let module_tags = selection.profile().images.map(|_| OnceCell::new());
    let mut report = Report {
        document,
        listing,
        classes,
        tables: Tables::new(selection),
        module_tags,
        thread_indexes: BTreeMap::new(),
    };
    if selection.columns().iter().any(|column| column.tgid.is_some()) {
        report.write_processes()?;
    } else {
        report.write_binaries()?;
    }
    let Report { mut document, classes, tables, .. } = report;
    tables.write_symbols(&mut document, listing, request.source_lines)?;
    if request.details {
        tables.write_details(&mut document, listing, &classes)?;
        tables.write_bytes(&mut document, selection)?;
    }
    document.close()
}

fn profile_tag(selection: &Selection) -> Tag {
    let (cpu_type, mhz) = machine(selection).map_or(("", 0.0), |m| (&*m.cpu_type, m.cpu_mhz));
    let (architecture, processor) = cpu_type.split_once('/').unwrap_or((cpu_type, ""));
    let highest_cpu = selection.columns().iter().filter_map(|column| column.cpu).max();
    tag("profile")
        .with("schemaversion", "3.1")
        .with("cputype", architecture)
        .with("processor", processor)
        .with_some(
            "separatedcpus",
            highest_cpu.filter(|&cpu| cpu > 0).map(|cpu| u64::from(cpu) + 1),
        )
        .with("mhz", format_args!("{mhz:.2}"))
}

fn id_or_all(id: Option<impl ToString>) -> String {
    id.map_or("all".into(), |id| id.to_string())
}

impl<'a, W: Write> Report<'a, W> {
    fn image_of(&self, symbol: SymbolId) -> ImageId {
        self.listing.selection.symbols()[symbol].image
    }

    fn image_name(&self, image: ImageId) -> Name {
        self.listing.selection.profile().images[image].recorded_name()
    }

    fn module_tag(&self, image: ImageId) -> Tag {
        let make = || tag("module").with("name", self.image_name(image));
        self.module_tags[image].get_or_init(make).clone()
    }

    fn write_binaries(&mut self) -> io::Result<()> {
        let mut applications = IndexMap::<ImageId, Modules<'a>>::new();
        for row in &self.listing.rows {
            let modules = applications.entry(row.application).or_default();
            modules.entry(self.image_of(row.symbol)).or_default().push(row);
        }
        for (application, mut modules) in applications {
            self.document.open(tag("binary").with("name", self.image_name(application)))?;
            let own_rows = modules.shift_remove(&application).unwrap_or_default();
            self.write_rows(&own_rows, Thread::ALL, Parent::Binary)?;
            self.write_modules(&modules, Thread::ALL)?;
            self.document.close()?;
        }
        Ok(())
    }

    /// Lists each row under every thread in which it has samples or calls.
    fn sort_into_processes(&mut self) -> BTreeMap<Option<Pid>, Process<'a>> {
        let mut processes = BTreeMap::<_, Process<'a>>::new();
        for row in &self.listing.rows {
            let counts = [&row.counts, &row.callers.total, &row.callees.total];
            let columns = counts.into_iter().flat_map(Counts::iter).map(|(column, _)| column);
            let threads = BTreeSet::from_iter(columns.map(|column| self.classes.thread_of(column)));
            if threads.len() > 1 && (self.listing.has_calls || !row.details.is_empty()) {
                let index = ThreadIndex::new(row, &self.classes);
                self.thread_indexes.insert((row.application, row.symbol), index);
            }
            for thread in threads {
                let process = processes.entry(thread.pid).or_default();
                let modules =
                    process.entry(row.application).or_default().entry(thread).or_default();
                modules.entry(self.image_of(row.symbol)).or_default().push(row);
            }
        }
        processes
    }

    /// Writes an element for each process, or for each program of a process that executed several.
    fn write_processes(&mut self) -> io::Result<()> {
        for (tgid, applications) in self.sort_into_processes() {
            for (application, threads) in applications {
                let process = tag("process").with("pid", id_or_all(tgid));
                self.document.open(process.with("name", self.image_name(application)))?;
                // OProfile repeats each thread's counts here, and parsers add them up.
                for (&thread, modules) in &threads {
                    self.write_sum(modules.values().flatten(), thread)?;
                }
                for (&thread, modules) in &threads {
                    self.document.open(tag("thread").with("tid", id_or_all(thread.tid)))?;
                    self.write_sum(modules.values().flatten(), thread)?;
                    self.write_modules(modules, thread)?;
                    self.document.close()?;
                }
                self.document.close()?;
            }
        }
        Ok(())
    }

    fn write_counts(&mut self, counts: &Counts, thread: Thread) -> io::Result<()> {
        for count in self.classes.counts(counts, thread, Unclassed::NoAttribute) {
            self.document.leaf(&count)?;
        }
        Ok(())
    }

    fn write_sum<'r>(
        &mut self,
        rows: impl Iterator<Item = &'r &'a Row<'a>>,
        thread: Thread,
    ) -> io::Result<()>
    where
        'a: 'r,
    {
        let mut sum = Counts::default();
        for row in rows {
            for (column, tally) in self.classes.within(&row.counts, thread) {
                sum.add(column, tally);
            }
        }
        self.write_counts(&sum, thread)
    }

    fn write_modules(&mut self, modules: &Modules<'a>, thread: Thread) -> io::Result<()> {
        modules.iter().try_for_each(|(&image, rows)| {
            self.document.open(self.module_tag(image))?;
            self.write_rows(rows, thread, Parent::Module)?;
            self.document.close()
        })
    }

    fn write_rows(
        &mut self,
        rows: &[&'a Row<'a>],
        thread: Thread,
        parent: Parent,
    ) -> io::Result<()> {
        self.write_sum(rows.iter(), thread)?;
        for row in rows {
            let index = self.thread_indexes.get(&(row.application, row.symbol));
            let mut details: Vec<_> = match index {
                Some(index) => index.details(thread).collect(),
                None => row.details.iter().collect(),
            };
            details.retain(|detail| self.classes.within(&detail.counts, thread).next().is_some());
            let mut symbol = symbol_tag(self.tables.id(row.symbol));
            let ids = self.tables.add_details(row.symbol, thread, details.into_iter());
            if !ids.is_empty() {
                symbol = symbol.with("detaillo", ids.start).with("detailhi", ids.end - 1);
            }
            self.document.open(symbol)?;
            if self.listing.has_calls {
                let of_thread = index.map(|index| index.calls(thread, &self.classes));
                let (callers, callees) = match &of_thread {
                    Some([callers, callees]) => (callers, callees),
                    None => (&row.callers, &row.callees),
                };
                self.write_calls("callers", callers, thread, parent)?;
                self.write_calls("callees", callees, thread, parent)?;
            }
            self.write_counts(&row.counts, thread)?;
            self.document.close()?;
        }
        Ok(())
    }

    fn write_calls(
        &mut self,
        name: &'static str,
        calls: &Calls,
        thread: Thread,
        parent: Parent,
    ) -> io::Result<()> {
        let in_module = parent == Parent::Module;
        self.document.open(tag(name))?;
        // Neighbouring calls mostly have equal counts, whose elements are then formatted only once.
        let mut previous = None;
        let mut counts = Vec::new();
        calls.iter().try_for_each(|call| {
            if !previous.is_some_and(|it| call.counts_as(&it)) {
                counts.clear();
                counts.extend(self.classes.counts(&call.counts(), thread, Unclassed::NoAttribute));
                previous = Some(call);
            }
            if counts.is_empty() && !call.is_self {
                return Ok(());
            }
            if in_module {
                self.document.open(self.module_tag(self.image_of(call.symbol)))?;
            }
            let symbol = symbol_tag(self.tables.id(call.symbol));
            self.document.open(symbol.with_some("self", call.is_self.then_some("true")))?;
            counts.iter().try_for_each(|count| self.document.leaf(count))?;
            self.document.close()?;
            if in_module { self.document.close() } else { Ok(()) }
        })?;
        self.document.close()
    }
}
