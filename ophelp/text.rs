//! OProfile's layout for the list of events, and a line for an encoding.

use std::io::{self, Write};

use operf_events::{DefaultMask, Event, Listed, Unavailable};
use operf_profile::Name;

use crate::list::{EventList, SOURCES_NOTE, annotated, counter_numbers, marked};

const WIDTH: usize = 99;
const TAB_WIDTH: usize = 8;
const MASK_INDENT: usize = 14;

pub fn write(list: &EventList, out: &mut impl Write) -> io::Result<()> {
    let model = Name::printable(list.model_name.as_bytes());
    writeln!(out, "oprofile: available events for CPU type \"{model}\"\n\n{SOURCES_NOTE}")?;
    if list.events.iter().any(|event| event.unavailable == Some(Unavailable::NoPmu)) {
        writeln!(out, "Hardware events cannot be used: {}.", Unavailable::NoPmu)?;
    }
    if let Some(why) = &list.no_tracepoints {
        writeln!(out, "Tracepoints are not listed: {why}; {}.", why.alternative())?;
    }
    writeln!(out)?;
    list.events.iter().try_for_each(|event| write_event(event, out))
}

fn write_event(event: &Listed, out: &mut impl Write) -> io::Result<()> {
    let numbers =
        |mask| counter_numbers(mask).map(|counter| counter.to_string()).collect::<Vec<_>>();
    let counters = event.counters.map_or("all".to_owned(), |mask| numbers(mask).join(", "));
    writeln!(out, "{}: (counter: {counters})", event.name)?;
    let minimum = format!("(min count: {})", event.min_count);
    write_wrapped(annotated(event).split_whitespace().chain([&*minimum]), TAB_WIDTH, out)?;
    if event.masks.is_empty() {
        return Ok(());
    }
    let default = match &event.default_mask {
        Some(DefaultMask::Name(name)) => name.clone(),
        Some(DefaultMask::Number(number)) => format!("{number:#x}"),
        None => "none".to_owned(),
    };
    writeln!(out, "\tUnit masks (default {default})\n\t----------")?;
    for mask in &event.masks {
        let name = mask.name.as_ref().map(|name| format!(" (name={name})"));
        let head = format!("{:#04x}:{}", mask.number, name.unwrap_or_default());
        let description = marked(&mask.description, mask.unavailable.as_ref());
        write_wrapped(
            [&*head].into_iter().chain(description.split_whitespace()),
            MASK_INDENT,
            out,
        )?;
    }
    Ok(())
}

/// Writes words in lines. The first line starts with a tab, the others with `indent` spaces.
fn write_wrapped<'a>(
    words: impl Iterator<Item = &'a str>,
    indent: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut column = 0;
    for word in words.map(|word| Name::printable(word.as_bytes())) {
        let length = word.chars().count();
        if column == 0 {
            write!(out, "\t{word}")?;
            column = TAB_WIDTH + length;
        } else if column + 1 + length > WIDTH {
            write!(out, "\n{:indent$}{word}", "")?;
            column = indent + length;
        } else {
            write!(out, " {word}")?;
            column += 1 + length;
        }
    }
    writeln!(out)
}

/// One line, with a part for each PMU of a hybrid machine.
pub fn write_encoding(spec: &str, event: &Event, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{spec}")?;
    for (index, encoding) in event.encodings.iter().enumerate() {
        let separator = if index == 0 { "" } else { ";" };
        write!(out, "{separator} pmu={} type={}", encoding.pmu, encoding.pmu_type)?;
        write!(out, " config={:#x} config1={:#x}", encoding.config, encoding.config1)?;
        if encoding.config2 != 0 {
            write!(out, " config2={:#x}", encoding.config2)?;
        }
        write!(out, " precise_ip={}", encoding.precise)?;
    }
    writeln!(out)
}
