//! Loads as much of each profile as the view needs, and makes it ready for the report.

use jiff::tz::TimeZone;
use operf_analysis::{Selection, Settings, SliceTotals, Specification, StrippedCode};
use operf_binaries::RetryUnnamed;
use operf_input::Loaded;
use operf_profile::{KeptLabels, Profile, Query, Reach};

use crate::flags::Flags;
use crate::hosts::keep_hosts_with_samples;
use crate::views::{Export, Picture, View};

/// What a report is made from.
pub struct Selected {
    /// The first profile of a comparison.
    pub old: Option<Selection>,
    /// The second profile of a comparison, or the only one.
    pub new: Selection,
    /// How `old` was loaded.
    pub old_input: Option<Input>,
    /// How `new` was loaded.
    pub new_input: Input,
    /// The totals that `--by=time` needs, if it was given.
    pub slice_totals: Option<SliceTotals>,
}

/// What chose a profile, and how much there was to choose from.
pub struct Input {
    /// The specification as the user gave it.
    pub specification: Specification,
    /// How many samples the sources had before any was left out.
    pub recorded_samples: u64,
}

pub fn select(
    flags: &Flags,
    view: View,
    old: Option<Specification>,
    new: Specification,
) -> anyhow::Result<Selected> {
    let mut settings = Settings {
        long_filenames: flags.long_filenames,
        source_lines: flags.needs_lines(),
        aliases: flags.aliases,
        // Scripts rely on the names in the other layouts, and lines move between two builds.
        marks_namesakes: flags.screen().is_some()
            && matches!(view, View::Hottest | View::Functions | View::Callers | View::Tree),
        ..flags.symbol.settings()?
    };
    if view.is_of_stacks() {
        settings.merge = settings.merge.by_event_alone();
    }
    // A statistical comparison needs to know which run each sample is from.
    let is_judged = old.is_some() && matches!(view, View::Comparison | View::Picture(_));
    let load = |specification: Specification| {
        let loaded = load(flags, view, &settings, specification.clone(), is_judged)?;
        let input = Input { specification, recorded_samples: loaded.recorded_samples };
        anyhow::Ok((loaded, input))
    };
    let (mut old, old_input) = old.map(load).transpose()?.unzip();
    let (mut new, new_input) = load(new)?;
    if let (Some(old), Some(old_input)) = (&mut old, &old_input)
        && is_judged
    {
        let specifications = [&old_input.specification, &new_input.specification];
        keep_hosts_with_samples(
            &flags.source,
            specifications,
            [&mut old.profile, &mut new.profile],
        )?;
    }
    let stripped = match &mut old {
        Some(old) => StrippedCode::for_comparing([&mut old.profile, &mut new.profile]),
        None => StrippedCode::Apart,
    };
    if view.is_of_stacks() && !starts_at_image(flags, &new.profile) {
        settings.stripped = stripped;
    }
    let slice_totals = flags.time_step()?.map(|_| SliceTotals::of(&new.profile));
    let old = old.map(|old| old.select(settings.clone())).transpose()?;
    let new = new.select(settings)?;
    Ok(Selected { old, new, old_input, new_input, slice_totals })
}

/// Whether the view's function is an image's path, which stands for all its unnamed code as one.
fn starts_at_image(flags: &Flags, profile: &Profile) -> bool {
    let Some(name) = flags.function() else { return false };
    profile.images.rows().iter().any(|image| image.path.to_string() == name)
}

/// Tells a specification what the view needs: which events, which labels, and how much of each
/// stack. Returns the last of these.
fn fit_to_view(
    specification: &mut Specification,
    flags: &Flags,
    view: View,
    settings: &Settings,
) -> anyhow::Result<Reach> {
    specification.wants_timeline = view == View::Picture(Picture::Viewer)
        || matches!(view, View::Export(export) if export.has_timeline());
    specification.filter.exclude_dependent = flags.symbol.exclude_dependent;
    specification.filter.joins_core_kinds =
        matches!(view, View::Folded | View::Picture(_) | View::Export(Export::Syscap));
    specification.filter.takes_default_event = view == View::Picture(Picture::FlameGraph);
    // The viewer and pprof have their own ways to choose an event.
    specification.filter.takes_live_heap =
        !matches!(view, View::Picture(Picture::Viewer) | View::Export(Export::Pprof));
    specification.timings_suffice = view == View::Picture(Picture::Viewer);
    let step = flags.time_step()?;
    if let Some(step) = step {
        step.check_rows(specification.clock)?;
    }
    specification.grouping = flags.grouping().filter(|_| step.is_none());
    let names_symbols =
        !settings.include_symbols.is_empty() || !settings.exclude_symbols.is_empty();
    specification.shows_only_labels =
        view == View::Breakdown && settings.stacks.is_empty() && !names_symbols;
    let shows_callers = view.is_of_stacks() && view != View::Breakdown;
    let reach = match shows_callers || flags.callgraph {
        true => Reach::Callers,
        false => settings.reach_for(Reach::Innermost),
    };
    specification.shown = Query {
        // These formats carry all labels, for their readers to choose by.
        labels: match specification.wants_timeline || view == View::Export(Export::Pprof) {
            true => KeptLabels::All,
            false => settings.merge.kept_labels(),
        },
        timeline: specification.wants_timeline || step.is_some(),
        clock_step: step.map(|step| step.slice_seconds(&TimeZone::system())),
        level_history: view == View::Picture(Picture::Viewer),
        timings: specification.timings_suffice,
        ..Query::totals(reach)
    };
    Ok(reach)
}

/// Reads one profile, and names as much of its code as the view shows.
fn load(
    flags: &Flags,
    view: View,
    settings: &Settings,
    mut specification: Specification,
    separates_runs: bool,
) -> anyhow::Result<Loaded> {
    let reach = fit_to_view(&mut specification, flags, view, settings)?;
    specification.shown.separates_runs = separates_runs;
    let server = flags.debuginfod.server()?;
    let Loaded { mut profile, binaries, recorded_samples } = flags.source.load(&specification)?;
    // The summary shows no names, so it has nothing to fetch unless names choose its stacks.
    let needs_names = view != View::Summary || !settings.stacks.is_empty();
    let binaries = binaries.with_server(server.filter(|_| needs_names));
    let shows_inlined = flags.inline || view == View::Lines;
    let needs_dwarf = settings.source_lines || shows_inlined;
    let retry = if needs_dwarf { RetryUnnamed::Always } else { RetryUnnamed::IfToldWhere };
    binaries.name_functions(&mut profile, reach, retry);
    if shows_inlined {
        binaries.expand_inlined(&mut profile, reach);
    }
    Ok(Loaded { profile, binaries, recorded_samples })
}
