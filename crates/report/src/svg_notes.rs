//! The band of notes between a flame graph's title and its frames.

use std::io::{self, Write};

use crate::xml::xml_text;

/// More notes than this would push the frames off the screen, so the rest go in a tooltip.
const MOST_NOTES_SHOWN: usize = 8;
/// SVG does not wrap text. This many letters fit the picture's width with room for wide fonts.
const LINE_LETTERS: usize = 165;
const LINE_HEIGHT: usize = 16;
const PADDING: usize = 6;

pub struct NoteBand {
    /// The lines of each note that is shown.
    shown: Vec<Vec<String>>,
    /// The notes that are only in the tooltip.
    rest: Vec<String>,
}

impl NoteBand {
    pub fn of(mut lines: impl Iterator<Item = String>) -> Self {
        let shown = lines.by_ref().take(MOST_NOTES_SHOWN).map(|line| wrap(&line)).collect();
        Self { shown, rest: lines.collect() }
    }

    /// The band's height with the gap below it, or 0 if there are no notes.
    pub fn height(&self) -> usize {
        let lines_of_notes: usize = self.shown.iter().map(Vec::len).sum();
        let lines = lines_of_notes + usize::from(!self.rest.is_empty());
        if lines == 0 { 0 } else { lines * LINE_HEIGHT + 2 * PADDING }
    }

    pub fn write(
        &self,
        out: &mut impl Write,
        left: usize,
        top: usize,
        width: usize,
    ) -> io::Result<()> {
        if self.shown.is_empty() {
            return Ok(());
        }
        let height = self.height() - PADDING;
        writeln!(out, r#"<g id="notes" transform="translate({left} {top})">"#)?;
        writeln!(out, r##"<rect width="{width}" height="{height}" rx="4" fill="#fff1c9"/>"##)?;
        let mut y = 0;
        for lines in &self.shown {
            write!(out, "<text>")?;
            for (index, line) in lines.iter().enumerate() {
                y += LINE_HEIGHT;
                let x = if index == 0 { PADDING } else { 3 * PADDING };
                write!(out, r#"<tspan x="{x}" y="{y}">{}</tspan>"#, xml_text(line))?;
            }
            writeln!(out, "</text>")?;
        }
        if !self.rest.is_empty() {
            let rest = Vec::from_iter(self.rest.iter().map(|line| xml_text(line))).join("\n");
            writeln!(
                out,
                r#"<text x="{PADDING}" y="{}"><title>{rest}</title>and {} more; point here to read them</text>"#,
                y + LINE_HEIGHT,
                self.rest.len()
            )?;
        }
        writeln!(out, "</g>")
    }
}

/// Breaks text into lines after spaces, and inside a word only if that is longer than a line.
fn wrap(mut text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some((limit, _)) = text.char_indices().nth(LINE_LETTERS) {
        let end = text[..limit].rfind(' ').map_or(limit, |space| space + 1);
        let (line, rest) = text.split_at(end);
        lines.push(line.into());
        text = rest;
    }
    lines.push(text.into());
    lines
}
