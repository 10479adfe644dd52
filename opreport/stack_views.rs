//! The reports that are made from whole stacks, and what each needs of the session.

use anyhow::ensure;
use operf_analysis::{NoteSources, Selection, StackUse, TreeOptions};
use operf_input::warn;
use operf_report::{pretty, write_callers, write_folded, write_functions, write_tree};

use crate::flags::Flags;
use crate::function::find;

/// The functions with the most samples of their own, and the calls that waited.
pub fn hottest(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    let screen = flags.screen().expect("only --format=pretty asks for this view");
    flags.write_output(|out| {
        let threshold = flags.symbol.threshold;
        pretty::write_hottest(out, selection, threshold, usize::MAX, flags.layout(), screen)
    })
}

pub fn functions(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    warn_about_stacks(selection, StackUse::Required);
    let threshold = flags.symbol.threshold;
    let layout = flags.layout();
    flags.write_output(|out| match flags.screen() {
        Some(screen) => pretty::write_functions(out, selection, threshold, layout, screen),
        None => write_functions(out, selection, threshold, layout),
    })
}

pub fn callers(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    warn_about_stacks(selection, StackUse::Required);
    let callees = find(selection, flags.function().unwrap_or_default())?;
    let threshold = flags.symbol.threshold;
    let layout = flags.layout();
    flags.write_output(|out| match flags.screen() {
        Some(screen) => pretty::write_callers(out, selection, &callees, threshold, layout, screen),
        None => write_callers(out, selection, &callees, threshold, layout),
    })
}

pub fn tree(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    warn_about_stacks(selection, StackUse::Required);
    let roots = flags.function().map(|function| find(selection, function)).transpose()?;
    let options = TreeOptions {
        roots: roots.as_deref(),
        threshold: flags.symbol.threshold,
        folds: !flags.no_fold,
    };
    flags.write_output(|out| match flags.screen() {
        Some(screen) => pretty::write_tree(out, selection, options, flags.layout(), screen),
        None => write_tree(out, selection, options, flags.layout()),
    })
}

/// Fails unless the selection has exactly one column. `why` says what needs a single event.
pub fn require_one_event(selection: &Selection, why: &str) -> anyhow::Result<()> {
    let describe = |column: &operf_analysis::Column| {
        format!(
            "'event:{} count:{} unit-mask:{}'",
            column.event.name, column.count, column.event.unit_mask
        )
    };
    let events: Vec<_> = selection.columns().iter().map(describe).collect();
    ensure!(
        events.len() == 1,
        "{why}, and the samples are of {} events\n\
         hint: choose one with words from {}",
        events.len(),
        events.join(" or ")
    );
    Ok(())
}

pub fn folded(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    require_one_event(selection, "folded stacks have one figure each")?;
    warn_about_stacks(selection, StackUse::Optional);
    flags.write_output(|out| write_folded(out, selection, 0, flags.symbol.threshold))
}

/// Warns if the samples lack the stacks that a view would show.
pub fn warn_about_stacks(selection: &Selection, stacks: StackUse) {
    warn(NoteSources::new(selection.profile(), None).with_stacks(stacks));
}
