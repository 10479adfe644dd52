//! `--by` for a terminal.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use operf_analysis::{Grouping, Selection, breakdown};
use unicode_width::UnicodeWidthStr;

use super::row::{FAINT, PLAIN, Row};
use super::{Screen, write_sections};
use crate::Layout;
use crate::short_names::fit_middle;

/// The kernel's ids have at most this many digits.
const ID_WIDTH: usize = 7;

/// Writes each value of a label whose samples reach `threshold` percent.
pub fn write_breakdown(
    out: &mut impl Write,
    selection: &Selection,
    grouping: &Grouping,
    threshold: f64,
    layout: Layout,
    screen: Screen,
) -> io::Result<()> {
    write_sections(out, selection, layout, screen, |out, column, scale| {
        if !layout.no_titles {
            let mut titles = Row::on(screen);
            scale.add_figure_titles(&mut titles, "total");
            if let Some(title) = grouping.id_title() {
                titles.right(ID_WIDTH, title, FAINT);
            }
            titles.rest(&grouping.title(), FAINT).end(out)?;
        }
        for part in breakdown(selection, column, grouping, threshold) {
            let mut row = Row::on(screen);
            scale.add_figures(&mut row, part.tally);
            if grouping.id_title().is_some() {
                row.right(ID_WIDTH, &part.id.map_or("-".into(), |id| id.to_string()), FAINT);
            }
            let room = row.room();
            match part.value {
                Some(value) => row.rest(&fit_command(&value, room), PLAIN),
                None => row.rest("(none)", FAINT),
            };
            row.end(out)?;
        }
        Ok(())
    })
}

/// Fits a command line into `width` columns. The commands of a build differ in the file that they work
/// on, which can stand anywhere among the flags. So we drop directories first, then flags, then all
/// words but the program and each file's first mention, and only then cut the middle.
fn fit_command(command: &str, width: usize) -> String {
    let is_flag = |word: &str| word.starts_with('-');
    let is_file = |word: &str| !is_flag(word) && Path::new(word).extension().is_some();
    let words = Vec::from_iter(command.split(' ').map(|word| match word.rsplit_once('/') {
        Some((_, base)) if !is_flag(word) && !base.is_empty() => base,
        _ => word,
    }));
    let mut forms = vec![command.into(), words.join(" "), keeping(&words, |word| !is_flag(word))];
    if words[1..].iter().any(|word| is_file(word)) {
        let mut seen = HashSet::new();
        let is_kept = |word| {
            let is_program = seen.is_empty();
            (is_program || is_file(word)) && seen.insert(word)
        };
        forms.push(keeping(&words, is_kept));
    }
    let fitting = forms.iter().find(|form| form.width() <= width);
    fit_middle(fitting.unwrap_or(&forms[forms.len() - 1]), width)
}

/// The words that are kept, with an ellipsis for each run of others.
fn keeping<'a>(words: &[&'a str], mut is_kept: impl FnMut(&'a str) -> bool) -> String {
    let mut shown =
        Vec::from_iter(words.iter().map(|&word| if is_kept(word) { word } else { "…" }));
    shown.dedup_by(|next, last| next == last && *last == "…");
    shown.join(" ")
}
