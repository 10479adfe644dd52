//! An annotated source file: its banner, and each line with its figures.

use std::io::{self, Write};

use operf_analysis::{SourceFile, SourceLineSamples};
use operf_profile::Name;

use super::{Annotator, figure_noun, write_comment};

impl Annotator<'_> {
    fn line_figures(&self, line: &SourceLineSamples<'_>) -> Option<String> {
        let has_samples = !line.counts.is_empty() || !line.totals.is_empty();
        has_samples.then(|| self.source_figures(&line.counts, &line.totals))
    }

    /// Writes the comment that gives a file's total.
    pub fn write_banner(&self, out: &mut impl Write, file: &SourceFile<'_>) -> io::Result<()> {
        let title = format!(
            "Total {} for file : \"{}\"",
            figure_noun(self.selection),
            Name::from(&*file.path)
        );
        write_comment(
            out,
            &[title, String::new(), self.source_figures(&file.counts, &file.totals)],
        )?;
        writeln!(out)?;
        if let figures @ Some(_) = file.lines.get(&0).and_then(|line| self.line_figures(line)) {
            write!(out, "<credited to line zero> ")?;
            self.write_figures(out, figures)?;
        }
        writeln!(out)
    }

    /// Writes the file's lines, and then the figures of any lines past the last.
    pub fn write_source(
        &self,
        out: &mut impl Write,
        file: &SourceFile<'_>,
        lines: &[&[u8]],
    ) -> io::Result<()> {
        let mut last = 0;
        for (text, number) in lines.iter().zip(1..u32::MAX) {
            let line = file.lines.get(&number);
            self.write_figures(out, line.and_then(|line| self.line_figures(line)))?;
            out.write_all(text)?;
            self.end_line(out, line.map_or(&[], |line| &line.symbols))?;
            last = number;
        }
        file.lines.range(last + 1..).try_for_each(|(number, line)| {
            self.write_figures(out, self.line_figures(line))?;
            write!(out, "<line {number}>")?;
            self.end_line(out, &line.symbols)
        })
    }

    /// Writes only the comments of the symbols that start in a file, for when it cannot be read.
    pub fn write_symbol_comments(
        &self,
        out: &mut impl Write,
        file: &SourceFile<'_>,
    ) -> io::Result<()> {
        let mut starts = file.lines.values().filter(|line| !line.symbols.is_empty());
        starts.try_for_each(|line| self.end_line(out, &line.symbols))
    }
}
