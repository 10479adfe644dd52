//! `opannotate`: source and assembly, with the samples of each line.

mod assembly;
mod flags;
mod source;

use std::process::ExitCode;

use anyhow::ensure;
use operf_analysis::{Axis, Listing, ListingOptions, NoteSources, Selection, Settings};
use operf_binaries::RetryUnnamed;
use operf_cli::Help;
use operf_input::{Loaded, command_line, warn};
use operf_profile::{Query, Reach};
use operf_report::annotate::{Annotator, Subject};

use flags::Flags;

fn main() -> ExitCode {
    operf_cli::run("opannotate", || {
        let Some(flags) = operf_cli::parse::<Flags>(Help::Reporter)? else { return Ok(()) };
        flags.check()?;
        let selection = select(&flags)?;
        flags.symbol.warn_about_names(&[&selection]);
        let written = annotate(&flags, &selection);
        warn(NoteSources::of(&selection));
        written
    })
}

fn select(flags: &Flags) -> anyhow::Result<Selection> {
    let mut settings = Settings { source_lines: !flags.assembly, ..flags.symbol.settings()? };
    settings.merge.lib = true;
    let mut specification = flags.input.specification()?;
    specification.filter.exclude_dependent = flags.symbol.exclude_dependent;
    specification.filter.takes_live_heap = true;
    let reach = if flags.total { Reach::Callers } else { settings.reach_for(Reach::Innermost) };
    specification.shown = Query { labels: settings.merge.kept_labels(), ..Query::totals(reach) };
    let server = flags.debuginfod.server()?;
    let Loaded { mut profile, binaries, recorded_samples } = flags.input.load(&specification)?;
    let binaries = binaries.with_server(server);
    binaries.name_functions(&mut profile, reach, RetryUnnamed::Always);
    if flags.total {
        binaries.expand_inlined(&mut profile, reach);
    }
    Loaded { profile, binaries, recorded_samples }.select(settings)
}

fn annotate(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    // Only an empty heap gets here without samples, and a note has said so.
    if !selection.profile().has_samples() {
        return Ok(());
    }
    let axis = Axis::of(selection.columns())?;
    // The threshold is for symbols in assembly, and for files in source.
    let (subject, threshold) = match flags.assembly {
        true => (Subject::Assembly, flags.symbol.threshold),
        false => {
            (Subject::Source { threshold: flags.symbol.threshold, has_totals: flags.total }, 0.0)
        }
    };
    let listing =
        Listing::of(selection, &ListingOptions { threshold, details: true, ..Default::default() });
    ensure!(
        !listing.rows.is_empty(),
        "no symbol is left to annotate\nhint: {}",
        hint_for_no_symbol(selection)
    );
    let annotator = Annotator::new(selection, axis, subject, &command_line("opannotate"));
    match flags.assembly {
        true => assembly::annotate(flags, &listing, &annotator),
        false => source::annotate(flags, &listing, &annotator),
    }
}

fn hint_for_no_symbol(selection: &Selection) -> &'static str {
    if !selection.totals().is_empty() {
        "lower --threshold"
    } else if selection.settings().include_symbols.is_empty() {
        "leave out less with --exclude-symbols"
    } else {
        "--include-symbols counts only a function's own samples; \
         for all that it calls, use --total --focus=FUNCTION"
    }
}
