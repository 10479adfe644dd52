//! A flame graph as SVG. Each frame is a nested `svg`, which clips its label at any width.
//!
//! From the top come the title and the legend, the notes, and the frames with their root first. The
//! picture is complete as written; the script at the end only adds zoom and search.

use std::io::{self, Write};

use operf_analysis::{Comparison, Measure, Selection, Shift, StackUse, SymbolId, percent};
use operf_profile::{Metric, Name, Table, Tally};

use crate::change_words::{describe_change, describe_shift, verdict_word};
use crate::frame_kind::{FrameKind, frame_kinds};
use crate::quantity::Quantity;
use crate::short_names::{fit, fit_text};
use crate::subject::Subject;
use crate::svg_notes::NoteBand;
use crate::svg_stacks::{Frame, SvgStacks};
use crate::viewer_files::{as_one_script, viewer_files};
use crate::xml::xml_text;

const MODULES: &str = viewer_files!("names.js", "search.js", "svg.js");
const STYLE: &str = viewer_files!("svg.css");

const WIDTH: usize = 1200;
const ROW_HEIGHT: usize = 17;
const HEAD_HEIGHT: usize = 56;
const MARGIN: usize = 10;
const FRAMES_WIDTH: usize = WIDTH - 2 * MARGIN;
/// The share, in percent, below which no frame is drawn. It is about a tenth of a pixel.
const NARROWEST_FRAME: f64 = 0.01;
/// The pixels that we allow for a letter, a little over the font's mean. `svg.js` has the same.
const LETTER_WIDTH: f64 = 7.0;
/// The pixels before a label, plus what an ellipsis takes more than a letter.
const LABEL_MARGINS: f64 = 7.0;
const SHORTEST_LABEL: usize = 3;
/// The letters of the title that fit beside the script's buttons.
const TITLE_LETTERS: usize = 68;
/// Each colour comes in this many shades, which set neighbouring frames apart.
const SHADES: u8 = 3;
const LEGEND_KEY_WIDTH: usize = 80;

/// Draws the stacks of a column, without the frames below `threshold` percent.
pub fn write_flame_graph(
    out: &mut impl Write,
    subject: Subject<'_>,
    column: usize,
    threshold: f64,
) -> io::Result<()> {
    let selection = subject.shown.selection;
    let event = &selection.columns()[column].event;
    let whole = selection.totals().get(column);
    let threshold = threshold.max(NARROWEST_FRAME);
    let stacks = SvgStacks::of(selection, column, threshold);
    let rows = stacks.drawn.iter().map(|frame| frame.depth + 1).max().unwrap_or(0);
    let notes = subject.note_sources().with_stacks(StackUse::Required).gather();
    let scope = subject.clock_ranges().into_iter().chain(subject.scope());
    let notes = NoteBand::of(scope.chain(notes.iter().map(|it| it.line())));
    let frames_top = HEAD_HEIGHT + notes.height();
    let height = frames_top + rows * ROW_HEIGHT + MARGIN;

    let mut facts = format!("{}, {}", Name::from(&*event.name), amount(whole, event));
    let changes = subject.comparison.and_then(|comparison| Changes::of(comparison, column));
    if let Some(changes) = &changes {
        facts += &format!("; the total is {}", describe_shift(event, changes.total));
    }
    if !stacks.is_all_drawn() {
        facts += &format!("; frames under {threshold}% are left out");
    }
    let title = xml_text(&fit_text(&subject.title(), TITLE_LETTERS));
    let facts = xml_text(&facts);
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">
<style>{STYLE}</style>
<rect id="ground" width="100%" height="100%"/>
<text id="title" x="{MARGIN}" y="24">{title}</text>
<text id="facts" x="{MARGIN}" y="43">{facts}</text>
<text id="buttons" x="{}" y="24"><tspan id="matched"/><tspan id="search"/><tspan id="reset"/></text>"#,
        WIDTH - MARGIN
    )?;
    notes.write(out, MARGIN, HEAD_HEIGHT, FRAMES_WIDTH)?;

    let legend = write_frames(out, selection, column, &stacks.drawn, changes.as_ref(), frames_top)?;
    write_legend(out, &legend)?;
    writeln!(out, r#"<metadata id="stacks">{}</metadata>"#, xml_text(&stacks.json()?))?;
    writeln!(out, "<script><![CDATA[\n{}]]></script>\n</svg>", as_one_script(MODULES))
}

/// Returns the classes that the legend must explain, in the order of their first use.
fn write_frames(
    out: &mut impl Write,
    selection: &Selection,
    column: usize,
    frames: &[Frame],
    changes: Option<&Changes<'_>>,
    frames_top: usize,
) -> io::Result<Vec<&'static str>> {
    let event = &selection.columns()[column].event;
    let whole = selection.totals().get(column);
    let kinds = frame_kinds(selection);
    let mut legend = Vec::new();
    writeln!(out, r#"<svg id="frames" x="{MARGIN}" width="{FRAMES_WIDTH}">"#)?;
    for &Frame { depth, symbol, start, total } in frames {
        let name = symbol.map_or("all", |id| selection.name(id));
        let x = percent(start, whole);
        let width = percent(total, whole);
        let y = frames_top + depth * ROW_HEIGHT;
        let mut tip = format!("{name} ({}, {width:.2}%)", amount(total, event));
        let kind = symbol.map_or(FrameKind::Root, |id| kinds[id]);
        let mut class = class(kind);
        if let Some(id) = symbol.filter(|_| kind != FrameKind::Root) {
            if let Some(changes) = changes {
                let shift = changes.functions[id];
                class = verdict_word(event, shift);
                tip += &format!("\n{}", describe_change(event, changes.measure, shift));
            }
            if !legend.contains(&class) {
                legend.push(class);
            }
        }
        let shade = name.bytes().fold(0, u8::wrapping_add) % SHADES;
        let label = label(name, width);
        let narrow = if label.is_empty() { " narrow" } else { "" };
        writeln!(
            out,
            "<svg x=\"{x:.4}%\" y=\"{y}\" width=\"{width:.4}%\" height=\"{}\" \
             class=\"{class} shade{shade}{narrow}\"><title>{}</title>\
             <rect width=\"100%\" height=\"100%\"/><text x=\"3\" y=\"12\">{}</text></svg>",
            ROW_HEIGHT - 1,
            Vec::from_iter(tip.lines().map(xml_text)).join("\n"),
            xml_text(&label),
        )?;
    }
    writeln!(out, "</svg>")?;
    Ok(legend)
}

fn write_legend(out: &mut impl Write, classes: &[&str]) -> io::Result<()> {
    for (index, class) in classes.iter().rev().enumerate() {
        let x = WIDTH - MARGIN - (index + 1) * LEGEND_KEY_WIDTH;
        writeln!(
            out,
            r#"<g class="key {class}"><rect x="{x}" y="34" width="10" height="10"/><text x="{}" y="43">{class}</text></g>"#,
            x + 14
        )?;
    }
    Ok(())
}

/// As much of a name as fits into `width` percent; nothing if that is too little to read.
fn label(name: &str, width: f64) -> String {
    let letters = ((width / 100.0 * FRAMES_WIDTH as f64 - LABEL_MARGINS) / LETTER_WIDTH) as usize;
    if letters < SHORTEST_LABEL { String::new() } else { fit(name, letters) }
}

/// What a comparison found for one column of its second profile.
struct Changes<'a> {
    measure: Measure,
    total: &'a Shift,
    functions: Table<SymbolId, Option<&'a Shift>>,
}

impl<'a> Changes<'a> {
    fn of(comparison: &'a Comparison, column: usize) -> Option<Self> {
        let event = comparison.events.iter().find(|event| {
            let [_, columns_after] = &event.columns;
            columns_after.contains(&column)
        })?;
        let mut of_pair = comparison.pairing.names.map(|_| None);
        for (pair, shift) in &event.functions {
            of_pair[*pair] = Some(shift);
        }
        let functions = comparison.pairing.after.map(|&pair| of_pair[pair]);
        Some(Self { measure: comparison.measure, total: &event.total, functions })
    }
}

/// The frame's class in the style sheet, which is also its word in the legend.
fn class(kind: FrameKind) -> &'static str {
    match kind {
        FrameKind::Root => "root",
        FrameKind::Program => "program",
        FrameKind::Library => "library",
        FrameKind::Kernel => "kernel",
        FrameKind::Jit => "JIT",
        FrameKind::Runtime => "runtime",
        FrameKind::Marker => "marker",
    }
}

fn amount(Tally { count, weight }: Tally, event: &Metric) -> String {
    // At a fixed period a selection's weights are counts, except those of elapsed time.
    let weight = event.fixed_period().map_or(weight, |period| count.saturating_mul(period));
    match Quantity::of(event) {
        _ if event.is_heap() => crate::pretty::size(weight),
        Quantity::Samples if count == 1 => "1 sample".into(),
        Quantity::Samples => format!("{count} samples"),
        Quantity::Events => format!("{weight} events"),
        Quantity::Amount(unit) => format!("{weight} {unit}"),
        Quantity::Nanoseconds => format!("{:.3} ms", weight as f64 / 1e6),
    }
}
