//! The viewer: one page that holds its script, its style and the profile.
//!
//! The profile goes into the page as JSON, which `viewer/src/types.d.ts` describes. Its large tables
//! are parallel arrays that refer to each other by index. A *row* of an event has a value, a frame
//! and a task. A *frame* is a node of the tree of stacks, and has a *site*: one line of a function. A
//! *task* is a label set, and so says which thread, CPU and time slice the row belongs to.

mod clock;
mod code;
mod events;
mod frames;
mod head;
mod source;
mod tasks;
mod timeline;
mod timings;

use std::io::{self, Write};

use serde::Serialize;

use crate::subject::{Side, Subject};
use crate::viewer_files::{as_one_script, viewer_files};
use code::Code;
use frames::Frames;

const MARKUP: &str = viewer_files!("page.html");
const STYLE: &str = viewer_files!("theme.css", "layout.css", "tables.css");
/// The modules become one script, so `main.js`, which runs the others, comes last.
const MODULES: &str = viewer_files!(
    "aliases.js",
    "calls-panes.js",
    "cells.js",
    "clock.js",
    "controls.js",
    "costs.js",
    "coverage.js",
    "descendants.js",
    "dom.js",
    "filters.js",
    "flame-tree.js",
    "flame.js",
    "format.js",
    "fragment.js",
    "functions-pane.js",
    "head.js",
    "labels.js",
    "names.js",
    "navigation.js",
    "order.js",
    "palette.js",
    "panes.js",
    "samples.js",
    "search.js",
    "source-pane.js",
    "stacks.js",
    "table.js",
    "timeline-marks.js",
    "timeline.js",
    "timings.js",
    "tip.js",
    "toolbar.js",
    "view.js",
    "viewer.js",
    "main.js",
);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Page<'a> {
    title: String,
    scope: Option<String>,
    narrowing: Option<&'a str>,
    runs: Vec<head::RunFacts>,
    warnings: Vec<String>,
    events: Vec<events::Measure>,
    images: Vec<code::PageImage>,
    functions: Vec<code::Function<'a>>,
    sites: code::Sites,
    frames: frames::Preorder,
    /// `None` if source was to be left out.
    files: Option<Vec<source::Excerpts>>,
    context: u32,
    task_count: usize,
    first_task_after: usize,
    facets: Vec<tasks::Facet>,
    timeline: Option<timeline::Timeline>,
    timings: Option<timings::Timings<'a>>,
}

impl<'a> Page<'a> {
    fn of(subject: Subject<'a>, with_source: bool) -> Self {
        let mut code = Code::of(subject, with_source);
        let mut frames = Frames::default();
        let mut events = events::measures(subject, &mut code, &mut frames);
        let (frames, numbers) = frames::Preorder::of(frames);
        for event in &mut events {
            event.renumber_frames(&numbers);
        }
        let tasks = tasks::tasks(subject);
        let task_count = |side: Side<'_>| side.selection.profile().label_sets.len();
        Self {
            title: subject.title(),
            scope: subject.scope(),
            narrowing: subject.narrowing,
            runs: head::runs(subject),
            events,
            images: code.images(),
            functions: code.functions,
            sites: code.sites,
            frames,
            files: with_source.then(|| code.files.excerpts(subject.shown.selection)),
            context: source::CONTEXT_LINES,
            task_count: subject.sides().map(task_count).sum(),
            first_task_after: subject.before.map_or(0, task_count),
            facets: tasks::facets(&tasks, subject.before.is_some()),
            timeline: timeline::Timeline::of(subject, &tasks),
            timings: timings::Timings::of(subject),
            warnings: head::warnings(subject),
        }
    }
}

/// Writes JSON with every `<` escaped, so that no name can end the `script` element that holds it.
struct WithinScript;

impl serde_json::ser::Formatter for WithinScript {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        out.write_all(text.replace('<', "\\u003c").as_bytes())
    }
}

/// Writes the viewer. `with_source` adds the hot lines of the source files, which opens binaries.
pub fn write_html(out: &mut impl Write, subject: Subject<'_>, with_source: bool) -> io::Result<()> {
    let page = Page::of(subject, with_source);
    let markup = MARKUP.replacen("</head>", &format!("<style>\n{STYLE}</style>\n</head>"), 1);
    out.write_all(markup.as_bytes())?;
    write!(out, r#"<script id="profile" type="application/json">"#)?;
    page.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, WithinScript))?;
    writeln!(out, "</script>")?;
    writeln!(out, r#"<script type="module">"#)?;
    writeln!(out, "{}</script>\n</body>\n</html>", as_one_script(MODULES))
}
