//! A line of styled cells that never passes the width of the screen.

use std::fmt::Write as _;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::short_names::fit_text;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const MAGENTA: Style = AnsiColor::Magenta.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// The spaces between two cells.
pub const GAP: usize = 2;

/// The terminal that a report is written for.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// How many columns a row may take.
    pub width: usize,
    /// Whether the report may use colours.
    pub has_colour: bool,
}

/// A line under construction.
pub struct Row {
    screen: Screen,
    text: String,
    /// The columns that the text and the padding take.
    used: usize,
    /// Spaces that are written only if something follows them.
    padding: usize,
}

impl Row {
    pub fn on(screen: Screen) -> Self {
        Self { screen, text: String::new(), used: 0, padding: 0 }
    }

    /// The columns that are left.
    pub fn room(&self) -> usize {
        self.screen.width.saturating_sub(self.used)
    }

    /// Adds a cell of `width` columns whose text is at its right.
    pub fn right(&mut self, width: usize, text: &str, style: Style) -> &mut Self {
        self.pad(width.saturating_sub(text.width())).rest(text, style).pad(GAP)
    }

    /// Adds a cell of `width` columns whose text is at its left.
    pub fn left(&mut self, width: usize, text: &str, style: Style) -> &mut Self {
        let text = fit_text(text, width);
        self.rest(&text, style).pad(width - text.width() + GAP)
    }

    /// Adds as much of `text` as there is room for.
    pub fn rest(&mut self, text: &str, style: Style) -> &mut Self {
        let text = fit_text(text, self.room());
        if !text.is_empty() {
            let style = if self.screen.has_colour { style } else { PLAIN };
            let padding = std::mem::take(&mut self.padding);
            write!(self.text, "{:padding$}{style}{text}{style:#}", "").unwrap_or_default();
            self.used += text.width();
        }
        self
    }

    fn pad(&mut self, spaces: usize) -> &mut Self {
        self.padding += spaces;
        self.used += spaces;
        self
    }

    pub fn end(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.text)
    }
}
