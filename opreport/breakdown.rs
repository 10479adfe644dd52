//! `--by`: a row for each value of a label.

use std::os::unix::ffi::OsStrExt;

use operf_analysis::{Grouping, Selection};
use operf_export::{write_breakdown_csv, write_breakdown_json};
use operf_report::{pretty, write_breakdown};

use crate::flags::{Flags, Format};

impl Flags {
    /// What `--by` asks for.
    pub fn grouping(&self) -> Option<Grouping> {
        self.by.as_ref().map(|label| Grouping::named(label.as_bytes()))
    }
}

pub fn report(flags: &Flags, selection: &Selection) -> anyhow::Result<()> {
    let grouping = &flags.grouping().expect("only --by asks for this view");
    let threshold = flags.symbol.threshold;
    match flags.format {
        Some(Format::Json) => {
            flags.write_export(|out| write_breakdown_json(out, selection, grouping, threshold))
        }
        Some(Format::Csv) => flags.write_export(|out| {
            write_breakdown_csv(out, selection, grouping, threshold, !flags.no_header)
        }),
        _ => flags.write_output(|out| match flags.screen() {
            Some(screen) => {
                pretty::write_breakdown(out, selection, grouping, threshold, flags.layout(), screen)
            }
            None => write_breakdown(out, selection, grouping, threshold, flags.layout()),
        }),
    }
}
