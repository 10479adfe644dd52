//! Lines of left-aligned cells, as in OProfile's listings of symbols.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use operf_analysis::{Column, Label, Selection};

pub(crate) const NUMBER_WIDTH: usize = 9;
const SOURCE_WIDTH: usize = 28;
pub(crate) const IMAGE_WIDTH: usize = 25;

/// What the figures of a column are called.
pub(crate) fn figure_title(column: &Column) -> &'static str {
    if column.event.is_heap() { "bytes" } else { "samples" }
}

/// The digits of the largest total of a heap event, or 0 if there is none. Counts of bytes outgrow
/// OProfile's cells.
pub(crate) fn heap_digits(selection: &Selection) -> usize {
    let totals =
        selection.totals().iter().filter(|&(at, _)| selection.columns()[at].event.is_heap());
    totals.map(|(_, total)| total.weight.to_string().len()).max().unwrap_or(0)
}

/// The width of the cells that hold a selection's figures.
pub(crate) fn figure_width(selection: &Selection) -> usize {
    if selection.profile().has_heap() {
        NUMBER_WIDTH.max(heap_digits(selection) + 1)
    } else {
        NUMBER_WIDTH
    }
}

/// Appends `count` spaces.
#[inline]
pub(crate) fn pad(text: &mut String, count: usize) {
    const SPACES: &str = "                                ";
    // A copy of fixed length compiles to no call, so we append too many and cut the excess off.
    let end = text.len() + count;
    while text.len() < end {
        text.push_str(SPACES);
    }
    text.truncate(end);
}

/// A line under construction. A cell is padded only when another follows it.
#[derive(Default)]
pub(crate) struct Line {
    text: String,
    padding: usize,
}

impl Line {
    pub fn indent(&mut self, spaces: usize) {
        self.padding += spaces;
    }

    /// Adds a cell of `width` characters. At least one space follows it, even if it is too long.
    pub fn cell(&mut self, width: usize, content: impl Display) {
        self.add(width, |text| write!(text, "{content}").unwrap_or_default());
    }

    /// Like [`Self::cell`], without the cost of formatting.
    #[inline]
    pub fn text(&mut self, width: usize, content: &str) {
        self.add(width, |text| text.push_str(content));
    }

    #[inline]
    fn add(&mut self, width: usize, write: impl FnOnce(&mut String)) {
        pad(&mut self.text, self.padding);
        let start = self.text.len();
        write(&mut self.text);
        let used = if width == 0 { 0 } else { self.text[start..].chars().count() };
        self.padding = width.saturating_sub(used).max(1);
    }

    /// Takes the cells so far, to be added to other lines by [`Self::text`].
    pub fn take(&mut self) -> String {
        let mut cells = String::new();
        self.take_into(&mut cells);
        cells
    }

    /// Like [`Self::take`], and reuses the memory of the `cells` that it replaces.
    pub fn take_into(&mut self, cells: &mut String) {
        pad(&mut self.text, std::mem::take(&mut self.padding).saturating_sub(1));
        std::mem::swap(&mut self.text, cells);
        self.text.clear();
    }

    pub fn end(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.text.push('\n');
        let written = out.write_all(self.text.as_bytes());
        self.text.clear();
        self.padding = 0;
        written
    }
}

/// Which of the cells that describe a row are shown, before and after its figures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LabelCells {
    /// The digits of an address, if addresses are shown.
    pub address_digits: Option<usize>,
    pub source: bool,
    pub image: bool,
    pub application: bool,
}

/// The hexadecimal digits to show of each address: 8, or 16 if any of them needs more.
pub(crate) fn address_digits(mut addresses: impl Iterator<Item = u64>) -> usize {
    if addresses.any(|address| address > u32::MAX.into()) { 16 } else { 8 }
}

impl LabelCells {
    pub fn opening_title(self, line: &mut Line) {
        if self.address_digits.is_some() {
            line.text(NUMBER_WIDTH, "vma");
        }
    }

    pub fn closing_titles(self, line: &mut Line) {
        if self.source {
            line.text(SOURCE_WIDTH, "linenr info");
        }
        self.names(line, "image name", "app name");
        line.text(0, "symbol name");
    }

    pub fn address(self, line: &mut Line, address: u64) {
        if let Some(digits) = self.address_digits {
            line.cell(NUMBER_WIDTH, format_args!("{address:0digits$x}"));
        }
    }

    pub fn source(self, line: &mut Line, source: Option<(&str, u32)>) {
        if !self.source {
            return;
        }
        match source {
            Some((file, number)) => line.cell(SOURCE_WIDTH, format_args!("{file}:{number}")),
            None => line.text(SOURCE_WIDTH, "(no location information)"),
        }
    }

    /// Adds the cells between the figures and the symbol's name: its line, image and application.
    pub fn location(self, line: &mut Line, label: &Label<'_>) {
        self.source(line, label.source);
        self.names(line, label.image, label.application);
    }

    fn names(self, line: &mut Line, image: &str, application: &str) {
        if self.image {
            line.text(IMAGE_WIDTH, image);
        }
        if self.application {
            line.text(IMAGE_WIDTH, application);
        }
    }
}
