//! `opreport`: shows where the samples of a session fell.
//!
//! `views` decides from the flags which report is asked for, `select` loads as much of each profile
//! as that view needs, and the view's own module writes it.

mod breakdown;
mod compare;
mod export;
mod flags;
mod function;
mod hosts;
mod lines;
mod over_time;
mod pictures;
mod select;
mod stack_views;
mod views;
mod xml;

use std::process::ExitCode;

use operf_analysis::{
    Axis, Listing, ListingOptions, NoteSources, Request, Selection, StackUse, difference, summary,
};
use operf_cli::{Help, warning};
use operf_input::{Output, warn, warn_about_cut_aliases};
use operf_report::{write_difference, write_header, write_summary, write_symbols};

use flags::Flags;
use select::{Selected, select};
use views::View;

#[global_allocator]
static ALLOCATOR: operf_sys::HugePages = operf_sys::HugePages;

fn main() -> ExitCode {
    operf_cli::run("opreport", || {
        let Some(mut flags) = operf_cli::parse::<Flags>(Help::Reporter)? else { return Ok(()) };
        let Request { old, new } = Request::parse(&flags.source.words)?;
        flags.take_format_from_extension(old.is_some());
        let view = flags.view(old.is_some())?;
        flags.check_destination(view)?;
        let selected = select(&flags, view, old, new)?;
        let Selected { old, new, .. } = &selected;
        warn_about_names(&flags, view, &selected);
        let written = match (old, view) {
            (Some(old), View::Comparison) => compare::report(&flags, old, new),
            (Some(_), View::Picture(it)) => pictures::report(&flags, it, &selected),
            (Some(old), _) => differential_report(&flags, old, new),
            (None, _) => report(&flags, view, &selected),
        };
        // Binaries are opened as rows need them, so what was wrong with them is known only now.
        let notes = NoteSources::of(new);
        warn(old.as_ref().map_or(notes, |old| notes.beside(old, None)));
        // Freeing a large profile piece by piece would only keep the user waiting.
        std::mem::forget(selected);
        written
    })
}

/// Warns of names in `--include-symbols` and `--exclude-symbols` that choose nothing.
fn warn_about_names(flags: &Flags, view: View, selected: &Selected) {
    let sides = Vec::from_iter(selected.old.iter().chain([&selected.new]));
    if !flags.symbol.include_symbols.is_empty()
        && sides.iter().all(|side| has_no_rows(flags, view, side))
    {
        flags.symbol.warn_about_ambiguous_names(&sides);
        warning(
            "no sample is in a symbol of --include-symbols\n\
             hint: for the samples in all that a function calls, use --tree=FUNCTION",
        );
        warn_about_cut_aliases(&selected.new);
    } else {
        flags.symbol.warn_about_names(&sides);
    }
}

/// Whether the report would be empty. A call graph also has rows for symbols without samples of
/// their own.
fn has_no_rows(flags: &Flags, view: View, selection: &Selection) -> bool {
    let calls = flags.callgraph && !view.is_of_stacks();
    let options = ListingOptions { calls, ..ListingOptions::default() };
    selection.totals().is_empty() && Listing::of(selection, &options).rows.is_empty()
}

fn report(flags: &Flags, view: View, selected: &Selected) -> anyhow::Result<()> {
    let selection = &selected.new;
    match view {
        View::Summary => {
            let rows = summary(selection, flags.symbol.threshold, flags.reverse_sort);
            write_text(flags, selection, |out, axis| {
                write_summary(out, selection, axis, &rows, flags.layout())
            })
        }
        View::Symbols => {
            let options = flags.listing_options();
            if options.calls && selection.profile().arcs.is_empty() {
                stack_views::warn_about_stacks(selection, StackUse::Required);
            }
            write_text(flags, selection, |out, _| {
                write_symbols(out, &Listing::of(selection, &options), flags.layout())
            })
        }
        View::Xml => xml::write(flags, selection),
        View::Comparison => anyhow::bail!(
            "a comparison needs two profiles\n\
             hint: name them in braces, as in {{ session:previous }} {{ session:current }}"
        ),
        View::Hottest => stack_views::hottest(flags, selection),
        View::Functions => stack_views::functions(flags, selection),
        View::Callers => stack_views::callers(flags, selection),
        View::Tree => stack_views::tree(flags, selection),
        View::Lines => lines::report(flags, selection),
        View::Breakdown => match flags.time_step()? {
            Some(step) => over_time::report(flags, step, selected),
            None => breakdown::report(flags, selection),
        },
        View::Picture(picture) => pictures::report(flags, picture, selected),
        View::Export(format) => export::write(flags, format, selection),
        View::Folded => stack_views::folded(flags, selection),
    }
}

/// OProfile's differential profile: `--symbols` with two profiles in braces.
fn differential_report(flags: &Flags, old: &Selection, new: &Selection) -> anyhow::Result<()> {
    Axis::of(old.columns())?;
    Axis::of(new.columns())?;
    let options = flags.listing_options();
    let rows = difference(old, new, options.threshold, &options.order)?;
    write_text(flags, new, |out, _| write_difference(out, [old, new], &rows, flags.layout()))
}

/// Writes a report that has OProfile's header, and one axis.
fn write_text(
    flags: &Flags,
    selection: &Selection,
    write_body: impl FnOnce(&mut Output, Axis) -> std::io::Result<()>,
) -> anyhow::Result<()> {
    let axis = Axis::of(selection.columns())?;
    flags.write_output(|out| {
        if !flags.no_header {
            write_header(out, selection, axis)?;
        }
        write_body(out, axis)
    })
}
