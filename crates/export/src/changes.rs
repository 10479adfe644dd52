//! A comparison as a table for scripts: for each event the total, and then every function.

use std::borrow::Cow;
use std::io::{self, Write};

use operf_analysis::{Comparison, NoteSources, Part, Selection};
use operf_profile::Name;
use serde::Serialize;

use super::csv_table::{CsvTable, defuse};
use super::json::{VERSION, describe_history, describe_note};
use super::json_writer::Object;
use super::to_four_decimals;

/// The change in one function's cost. The fields are the columns of the CSV and the keys in JSON.
#[derive(Serialize)]
struct Row<'a> {
    event: Cow<'a, str>,
    function: Cow<'a, str>,
    image: Cow<'a, str>,
    verdict: &'static str,
    before_samples: u64,
    after_samples: u64,
    before: f64,
    after: f64,
    unit: Cow<'a, str>,
    change_percent: Option<f64>,
    low_percent: Option<f64>,
    high_percent: Option<f64>,
}

const TITLES: &str = "event,function,image,verdict,before_samples,after_samples,before,after,unit,\
                      change_percent,low_percent,high_percent";

fn rows(comparison: &Comparison) -> impl Iterator<Item = Row<'_>> {
    let rounded = |percent: f64| percent.is_finite().then(|| to_four_decimals(percent));
    comparison.events.iter().flat_map(move |section| {
        let functions = section.functions.iter().map(|(pair, shift)| {
            let name = &comparison.pairing.names[*pair];
            (&*name.function, &*name.image, shift)
        });
        let all = [("[total]", "", &section.total)].into_iter().chain(functions);
        all.map(move |(function, image, shift)| Row {
            event: Name::printable(section.event.name.as_bytes()),
            function: function.into(),
            image: image.into(),
            verdict: shift.verdict().word(&section.event),
            before_samples: shift.before.samples,
            after_samples: shift.after.samples,
            before: shift.before.cost,
            after: shift.after.cost,
            unit: Name::printable(section.event.unit_word().as_bytes()),
            change_percent: rounded(shift.percent()),
            low_percent: shift.interval.and_then(|[low, _]| rounded(low)),
            high_percent: shift.interval.and_then(|[_, high]| rounded(high)),
        })
    })
}

/// Writes an object with the rows as `changes`, and the notes of both sides.
pub fn write_changes_json(
    out: &mut impl Write,
    [before, after]: [&Selection; 2],
    comparison: &Comparison,
) -> io::Result<()> {
    let notes = NoteSources::of(after).beside(before, Some(comparison)).gather();
    let notes = notes.iter().map(|note| {
        let mut object = describe_note(note);
        object["side"] = note.part.map(Part::word).into();
        object
    });
    let mut document = Object::new(out);
    document.field("version", VERSION)?.array("changes", rows(comparison))?;
    for (key, side) in [("before_history", before), ("after_history", after)] {
        if let Some((run, _)) = side.profile().history() {
            document.field(key, describe_history(run))?;
        }
    }
    document.array("notes", notes)?.end()?;
    writeln!(out)
}

/// Writes the rows, after the titles if `has_titles`.
pub fn write_changes_csv(
    out: &mut impl Write,
    comparison: &Comparison,
    has_titles: bool,
) -> io::Result<()> {
    let mut table = CsvTable::new(out, has_titles.then_some(TITLES))?;
    for mut row in rows(comparison) {
        defuse(&mut row.event);
        defuse(&mut row.function);
        defuse(&mut row.image);
        table.add(row)?;
    }
    table.finish()
}
