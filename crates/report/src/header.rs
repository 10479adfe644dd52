//! The lines that open a text report: the CPU, the events, and what the columns are.

use std::io::{self, Write};

use operf_analysis::{Axis, Column, Selection};
use operf_profile::{Machine, Name};

/// The machine of the first run that names its CPU.
pub(crate) fn machine(selection: &Selection) -> Option<&Machine> {
    let mut machines = selection.profile().runs.iter().map(|run| &run.machine);
    machines.find(|machine| !machine.cpu_name.is_empty())
}

/// The id of the process, thread or CPU that a column stands for, or `all`.
pub(crate) fn axis_value(axis: Axis, column: &Column) -> String {
    axis.value(column).map_or("all".into(), |value| value.to_string())
}

pub(crate) fn cpu_line(selection: &Selection) -> String {
    let Some(Machine { cpu_name, cpu_mhz, .. }) = machine(selection) else {
        return "CPU: unknown".into();
    };
    // The speed is rounded as by C's `%g`: to six significant digits, without trailing zeros.
    let line = match format!("{cpu_mhz:.5e}").parse::<f64>() {
        Ok(mhz) if mhz > 0.0 => format!("CPU: {cpu_name}, speed {mhz} MHz (estimated)"),
        _ => format!("CPU: {cpu_name}"),
    };
    Name::from(line).to_string()
}

pub(crate) fn counted_line(selection: &Selection, Column { event, count, .. }: &Column) -> String {
    // OProfile's timer mode says nothing reliable about its event.
    let is_timer = machine(selection).is_some_and(|machine| machine.cpu_type == "timer");
    if is_timer && event.description.is_empty() {
        return "Profiling through timer interrupt".into();
    }
    let or = |text: &str, default: &str| Name::from(if text.is_empty() { default } else { text });
    format!(
        "Counted {} events ({}) with a unit mask of {:#04x} ({}) count {count}",
        Name::printable(event.name.as_bytes()),
        or(&event.description, "Unknown event"),
        event.unit_mask,
        or(&event.mask_description, "No unit mask"),
    )
}

pub(crate) fn header_lines(selection: &Selection, axis: Axis) -> Vec<String> {
    let columns = selection.columns();
    let counted = if axis == Axis::Event { columns.len() } else { 1 };
    let mut lines = vec![cpu_line(selection)];
    lines.extend(columns.iter().take(counted).map(|column| counted_line(selection, column)));
    let opening = match axis {
        Axis::Event => return lines,
        Axis::Tgid => "Processes with a thread group ID of",
        Axis::Tid => "Processes with a thread ID of",
        Axis::Cpu if columns.iter().all(|it| it.event.is_heap()) => "Bytes on CPU",
        Axis::Cpu => "Samples on CPU",
    };
    lines.extend(columns.iter().map(|column| format!("{opening} {}", axis_value(axis, column))));
    lines
}

/// Writes the lines that come before the column titles.
pub fn write_header(out: &mut impl Write, selection: &Selection, axis: Axis) -> io::Result<()> {
    header_lines(selection, axis).iter().try_for_each(|line| writeln!(out, "{line}"))
}
