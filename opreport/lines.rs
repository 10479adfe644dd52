//! `--lines`: what each source line costs, or each line that calls a function.

use operf_analysis::{Lines, Selection, StackUse};
use operf_export::LineTable;
use operf_report::{pretty, write_call_sites, write_lines};

use crate::flags::{Flags, Format};
use crate::function::find;
use crate::stack_views::warn_about_stacks;

pub fn report(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    warn_about_stacks(selection, StackUse::Required);
    let callees = flags.function().map(|function| find(selection, function)).transpose()?;
    let lines = &Lines::of(selection);
    lines.note_gaps(callees.as_deref());
    let threshold = flags.symbol.threshold;
    let layout = flags.layout();
    let table = LineTable { lines, callees: callees.as_deref(), threshold };
    match flags.format {
        Some(Format::Json) => flags.write_export(|out| table.write_json(out)),
        Some(Format::Csv) => flags.write_export(|out| table.write_csv(out, !flags.no_header)),
        _ => flags.write_output(|out| match (flags.screen(), table.callees) {
            (Some(screen), Some(callees)) => {
                pretty::write_call_sites(out, lines, callees, threshold, layout, screen)
            }
            (Some(screen), None) => pretty::write_lines(out, lines, threshold, layout, screen),
            (None, Some(callees)) => write_call_sites(out, lines, callees, threshold, layout),
            (None, None) => write_lines(out, lines, threshold, layout),
        }),
    }
}
