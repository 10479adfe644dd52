//! `--list`: what would be timed, and how.

use operf_probes::Method;

use crate::choice::{ChosenFunctions, Verdict};
use crate::flags::{Flags, Format};
use crate::tabular::{self, Cell};
use crate::text::Grid;

pub fn show(flags: &Flags) -> anyhow::Result<()> {
    const COLUMNS: [&str; 4] = ["function", "address", "image", "returns"];
    let mut verdicts = ChosenFunctions::make(flags)?.verdicts;
    verdicts.sort_by(|a, b| a.name.cmp(&b.name));
    let rows = verdicts.iter().map(|Verdict { name, file, address, method }| {
        let method = match method {
            Ok(Method::Kernel) => "kernel".into(),
            Ok(Method::Instructions) => "instructions".into(),
            Err(why) => format!("declined: {why}"),
        };
        [name.clone(), format!("{address:#x}"), file.to_string(), method]
    });
    operf_input::write_output(flags.output_file.as_deref(), |out| match flags.format() {
        Format::Text => Grid::of_words(&COLUMNS, rows.map(Vec::from)).write(out),
        format => tabular::write(
            out,
            format,
            "functions",
            &COLUMNS,
            rows.map(|row| row.map(Cell::Text).into()),
            &[],
        ),
    })
}
