//! The table that most views share: figures, then where a function is, then its name.

use std::io::{self, Write};

use anstyle::Style;
use operf_analysis::{Selection, SymbolId, SymbolKind, brief_image_name};
use operf_binaries::SourceLine;
use operf_profile::{Image, ImageKind, Tally};
use unicode_width::UnicodeWidthStr;

use super::figures::Scale;
use super::row::{CYAN, FAINT, GAP, MAGENTA, PLAIN, Row, Screen};
use crate::Layout;
use crate::cells::address_digits;
use crate::short_names::{fit, fit_path, fit_text};

/// The most that images and source lines take of the room after the figures, in percent.
const IMAGE_PERCENT: usize = 25;
const SOURCE_PERCENT: usize = 45;
/// However narrow the screen, the source cell has room for a usual file name and a line number.
const LEAST_SOURCE_WIDTH: usize = 15;

const IMAGE_TITLE: &str = "image";
const SOURCE_TITLE: &str = "line";
const NO_LINE: &str = "(no line)";

/// The columns of a table that differ between views.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The title of each amount, which comes with its share.
    pub figures: &'static [&'static str],
    /// Images are shown only if this many columns are left for the name.
    pub least_name_width: usize,
}

/// The function, and perhaps the line, that a row is about.
#[derive(Clone, Copy)]
pub struct RowSubject<'a> {
    pub symbol: SymbolId,
    /// The source line, in a table that shows lines.
    pub source: Option<&'a SourceLine>,
}

/// Faint text on either side of a name.
#[derive(Clone, Copy, Default)]
pub struct Marks<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

pub struct CostTable<'a> {
    selection: &'a Selection,
    scale: Scale<'a>,
    screen: Screen,
    /// The width of a cell is 0 if the cell is not shown.
    address_width: usize,
    source_width: usize,
    image_width: usize,
    name_width: usize,
}

impl<'a> CostTable<'a> {
    /// Makes the cells as wide as the rows about `subjects` need, and writes their titles.
    pub fn begin<'b>(
        out: &mut impl Write,
        selection: &'a Selection,
        scale: Scale<'a>,
        layout: Layout,
        screen: Screen,
        shape: Shape,
        subjects: impl Iterator<Item = RowSubject<'b>>,
    ) -> io::Result<Self> {
        let mut titles = Row::on(screen);
        for title in shape.figures {
            scale.add_figure_titles(&mut titles, title);
        }
        let mut table = Self {
            selection,
            scale,
            screen,
            address_width: 0,
            source_width: 0,
            image_width: 0,
            name_width: 0,
        };
        table.share_out(titles.room(), shape, layout, subjects);
        let cells = [
            (table.address_width, "address"),
            (table.source_width, SOURCE_TITLE),
            (table.image_width, IMAGE_TITLE),
        ];
        for (width, title) in cells {
            if width > 0 {
                titles.left(width, title, FAINT);
            }
        }
        table.name_width = titles.room();
        if !layout.no_titles {
            titles.rest("function", FAINT).end(out)?;
        }
        Ok(table)
    }

    /// Divides `room` among the address, source and image cells. The name gets what is left.
    fn share_out<'b>(
        &mut self,
        room: usize,
        shape: Shape,
        layout: Layout,
        subjects: impl Iterator<Item = RowSubject<'b>>,
    ) {
        let profile = self.selection.profile();
        let mut is_shown = profile.images.map(|_| false);
        let mut widest_source = SOURCE_TITLE.len();
        for subject in subjects {
            is_shown[self.selection.symbols()[subject.symbol].image] = true;
            if layout.source_lines {
                widest_source = widest_source.max(self.source_cell(subject.source).width());
            }
        }
        if layout.addresses {
            let addresses = profile.functions.rows().iter().map(|function| function.address);
            self.address_width = address_digits(addresses);
        }
        if layout.source_lines {
            self.source_width =
                widest_source.min(LEAST_SOURCE_WIDTH.max(room * SOURCE_PERCENT / 100));
        }
        let images = profile.images.iter().filter(|&(id, _)| is_shown[id]);
        let widest_image = images.map(|(_, image)| self.image_cell(image).width()).max();
        let Some(widest_image @ 1..) = widest_image else { return };
        let image_width = widest_image.max(IMAGE_TITLE.len()).min(room * IMAGE_PERCENT / 100);
        let taken = self.address_width + self.source_width + image_width + 2 * GAP;
        if taken + shape.least_name_width <= room {
            self.image_width = image_width;
        }
    }

    /// The columns that a name and what goes with it can take.
    pub fn name_width(&self) -> usize {
        self.name_width
    }

    /// A row with the cells before the name.
    pub fn start_row(&self, figures: &[Tally], subject: RowSubject<'_>) -> Row {
        let Self { selection, address_width, source_width, image_width, .. } = *self;
        let symbol = &selection.symbols()[subject.symbol];
        let mut row = Row::on(self.screen);
        for &tally in figures {
            self.scale.add_figures(&mut row, tally);
        }
        if address_width > 0 {
            let function = symbol.function(selection.profile()).filter(|it| it.address != 0);
            let address = function.map(|it| format!("{:0address_width$x}", it.address));
            row.left(address_width, &address.unwrap_or_default(), FAINT);
        }
        if source_width > 0 {
            let style = if subject.source.is_some() { PLAIN } else { FAINT };
            row.left(
                source_width,
                &fit_path(&self.source_cell(subject.source), source_width),
                style,
            );
        }
        if image_width > 0 {
            let image = self.image_cell(&selection.profile().images[symbol.image]);
            let fit = if image.starts_with('/') { fit_path } else { fit_text };
            row.left(image_width, &fit(&image, image_width), FAINT);
        }
        row
    }

    /// Writes a whole row.
    pub fn write_row(
        &self,
        out: &mut impl Write,
        figures: &[Tally],
        subject: RowSubject<'_>,
        marks: Marks<'_>,
    ) -> io::Result<()> {
        let mut row = self.start_row(figures, subject);
        row.rest(marks.before, FAINT);
        let room = row.room().saturating_sub(marks.after.width());
        let (name, style) = self.name(subject.symbol, room);
        row.rest(&name, style).rest(marks.after, FAINT).end(out)
    }

    /// A symbol's name in at most `width` columns, and the style of its sort of code.
    pub fn name(&self, id: SymbolId, width: usize) -> (String, Style) {
        let symbol = &self.selection.symbols()[id];
        let image = &self.selection.profile().images[symbol.image];
        let style = match image.kind {
            _ if self.selection.chosen().is_in_kernel(id) => CYAN,
            ImageKind::Source => MAGENTA,
            ImageKind::Marker(_) => FAINT,
            _ => PLAIN,
        };
        if symbol.kind == SymbolKind::Unnamed && image.kind != ImageKind::Label {
            return (fit_text(&format!("[unnamed in {}]", brief_image_name(image)), width), style);
        }
        (fit(self.selection.name(id), width), style)
    }

    fn source_cell(&self, source: Option<&SourceLine>) -> String {
        let names = self.selection.names();
        source.map_or(NO_LINE.into(), |it| format!("{}:{}", names.shorten(&it.shown_file), it.line))
    }

    fn image_cell(&self, image: &Image) -> String {
        match image.kind {
            _ if image.is_no_image() => String::new(),
            ImageKind::Marker(_) => String::new(),
            ImageKind::File | ImageKind::Source if self.selection.settings().long_filenames => {
                image.path.to_string()
            }
            _ => brief_image_name(image),
        }
    }
}

/// The subject of a row about a whole function. Its line is looked up only if lines were asked for.
pub fn function_subject(selection: &Selection, symbol: SymbolId) -> RowSubject<'_> {
    let wants_line = selection.settings().source_lines;
    let source = if wants_line { selection.names().source_of(symbol) } else { None };
    RowSubject { symbol, source }
}
