//! `--by=time:STEP`: a row for each interval of time.

use std::os::unix::ffi::OsStrExt;

use anyhow::anyhow;
use operf_analysis::{OverTime, TimeStep};
use operf_export::{write_over_time_csv, write_over_time_json};
use operf_profile::Name;
use operf_report::{pretty, write_over_time};

use crate::flags::{Flags, Format};
use crate::select::Selected;

impl Flags {
    /// The length of a row, if `--by` asks for time.
    pub fn time_step(&self) -> anyhow::Result<Option<TimeStep>> {
        let step = self.by.as_ref().and_then(|by| by.as_bytes().strip_prefix(b"time:"));
        let parse = |step| {
            let step = Name::printable(step);
            TimeStep::parse(&step).map_err(|hint| anyhow!("invalid --by=time:{step}\nhint: {hint}"))
        };
        step.map(parse).transpose()
    }
}

pub fn report(flags: &Flags, step: TimeStep, selected: &Selected) -> anyhow::Result<()> {
    let totals = selected.slice_totals.as_ref().expect("`select` adds these up for --by=time");
    let asked = selected.new_input.specification.query().times;
    let times = &OverTime::new(&selected.new, totals, step, &asked)?;
    let threshold = flags.symbol.threshold;
    match flags.format {
        Some(Format::Json) => flags.write_export(|out| write_over_time_json(out, times, threshold)),
        Some(Format::Csv) => {
            flags.write_export(|out| write_over_time_csv(out, times, threshold, !flags.no_header))
        }
        _ => flags.write_output(|out| match flags.screen() {
            Some(screen) => pretty::write_over_time(out, times, threshold, flags.layout(), screen),
            None => write_over_time(out, times, threshold, flags.layout()),
        }),
    }
}
