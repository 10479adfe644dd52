//! `ophelp`: lists events and answers questions about them.

mod flags;
mod json;
mod list;
mod text;
mod xml;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use operf_cli::Help;
use operf_events::{Catalog, Error, Event, Purpose};

use flags::Flags;
use list::EventList;

/// OProfile's call graphs cost so much that it wanted this many times the minimum count.
const CALL_GRAPH_FACTOR: u64 = 15;

fn main() -> ExitCode {
    operf_cli::run("ophelp", || {
        let Some(flags) = operf_cli::parse::<Flags>(Help::Reporter)? else { return Ok(()) };
        let catalog = flags.cpu_type.as_deref().map_or_else(Catalog::host, Catalog::of_cpu_type)?;
        let mut out = BufWriter::new(io::stdout().lock());
        answer(&flags, &catalog, &mut out)?;
        Ok(out.flush()?)
    })
}

fn answer(flags: &Flags, catalog: &Catalog, out: &mut impl Write) -> Result<()> {
    if flags.get_cpu_type {
        writeln!(out, "{}", catalog.oprofile_type().printed_name)?;
    } else if flags.get_default_event {
        let event = if catalog.is_host() {
            catalog.default_event(Purpose::Sampling)
        } else {
            catalog.cycles_event()
        };
        writeln!(out, "{}:{}:0:1:1", event.name, event.period())?;
    } else if flags.list_cpus {
        list_cpus(flags, catalog, out)?;
    } else if flags.specs.is_empty() {
        let list = EventList::new(catalog, flags.search.as_deref())?;
        if flags.xml {
            xml::write(&list, out)?;
        } else if flags.json {
            json::write_events(&list, out)?;
        } else {
            text::write(&list, out)?;
        }
    } else {
        answer_about_specs(flags, catalog, out)?;
    }
    Ok(())
}

fn list_cpus(flags: &Flags, catalog: &Catalog, out: &mut impl Write) -> io::Result<()> {
    let mut types = catalog.cpu_types();
    if let Some(word) = &flags.search {
        types.retain(|each| list::mentions(word, [&each.name, &each.printed_name]));
    }
    if flags.json {
        return json::write_cpus(&types, out);
    }
    types.iter().try_for_each(|each| writeln!(out, "{:<31} {}", each.name, each.printed_name))
}

fn answer_about_specs(flags: &Flags, catalog: &Catalog, out: &mut impl Write) -> Result<()> {
    let specs = flags.specs.iter().flat_map(|list| list.split(',')).map(str::trim);
    let specs: Vec<&str> = specs.filter(|spec| !spec.is_empty()).collect();
    if specs.is_empty() {
        bail!(Error::NoEvents);
    }
    let purpose = if flags.ignore_count { Purpose::Counting } else { Purpose::Sampling };
    if flags.check_events {
        let events = specs.iter().map(|spec| catalog.resolve(spec, purpose));
        return check_events(flags, catalog, &events.collect::<Result<Vec<_>, _>>()?, out);
    }
    if !(flags.encode || flags.unit_mask || flags.extra_mask) {
        if flags.xml || flags.json {
            bail!(
                "an event's code has no XML or JSON form\nhint: list the event with --search={}",
                specs[0]
            );
        }
        return specs.iter().try_for_each(|name| Ok(writeln!(out, "{}", catalog.code_of(name)?)?));
    }
    // Nothing here depends on the count, and scripts pass 0 or 1 for it.
    let events = specs.iter().map(|&spec| Ok((spec, catalog.resolve_any_count(spec, purpose)?)));
    let events = events.collect::<Result<Vec<_>>>()?;
    if flags.json {
        return Ok(json::write_encodings(&events, out)?);
    }
    for (spec, event) in &events {
        match &event.mask_name {
            _ if flags.encode => text::write_encoding(spec, event, out)?,
            _ if flags.extra_mask => writeln!(out, "{}", event.extra_mask)?,
            Some(name) => writeln!(out, "{name}")?,
            None => writeln!(out, "{}", event.unit_mask)?,
        }
    }
    Ok(())
}

fn check_events(
    flags: &Flags,
    catalog: &Catalog,
    events: &[Event],
    out: &mut impl Write,
) -> Result<()> {
    if flags.callgraph > 0 {
        for event in events {
            event.require_count(event.min_count.saturating_mul(CALL_GRAPH_FACTOR))?;
        }
    }
    for counter in catalog.assign_counters(events)? {
        write!(out, "{counter} ")?;
    }
    Ok(writeln!(out)?)
}
