//! Events, CPUs and encodings as JSON. Codes are strings in hex, since they can pass 2^53.

use std::io::{self, Write};

use operf_events::{CpuType, DefaultMask, Encoding, Event, Kind, Listed, ListedMask};
use serde_json::{Value, json};

use crate::list::{EventList, counter_numbers};

fn write(value: &Value, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{value:#}")
}

fn hex(number: u64) -> String {
    format!("{number:#x}")
}

pub fn write_cpus(types: &[CpuType], out: &mut impl Write) -> io::Result<()> {
    let cpu = |each: &CpuType| json!({ "cpu_type": each.name, "name": each.printed_name, "number": each.number });
    write(&types.iter().map(cpu).collect(), out)
}

pub fn write_events(list: &EventList, out: &mut impl Write) -> io::Result<()> {
    let document = json!({
        "cpu_type": list.cpu_type,
        "name": list.model_name,
        "counters": list.counters,
        "tracepoints_unavailable": list.no_tracepoints.as_ref().map(ToString::to_string),
        "events": Value::from_iter(list.events.iter().map(event)),
    });
    write(&document, out)
}

fn event(event: &Listed) -> Value {
    json!({
        "name": event.name,
        "aliases": event.aliases,
        "description": event.description,
        "kind": match event.kind {
            Kind::Cycles | Kind::Hardware => "hardware",
            Kind::Clock | Kind::Software => "software",
            Kind::Tracepoint => "tracepoint",
        },
        "code": event.code.map(hex),
        "pmu": event.pmu,
        "counters": event.counters.map(|mask| Value::from_iter(counter_numbers(mask))),
        "min_count": event.min_count,
        "mask_type": event.mask_type.name(),
        "default_mask": event.default_mask.as_ref().map(|default| match default {
            DefaultMask::Name(name) => name.clone(),
            DefaultMask::Number(number) => hex((*number).into()),
        }),
        "masks": Value::from_iter(event.masks.iter().map(mask)),
        "unavailable": event.unavailable.as_ref().map(ToString::to_string),
    })
}

fn mask(mask: &ListedMask) -> Value {
    json!({
        "name": mask.name,
        "value": hex(mask.number.into()),
        "description": mask.description,
        "unavailable": mask.unavailable.as_ref().map(ToString::to_string),
    })
}

pub fn write_encodings(events: &[(&str, Event)], out: &mut impl Write) -> io::Result<()> {
    let encoding = |encoding: &Encoding| {
        json!({
            "pmu": encoding.pmu,
            "type": encoding.pmu_type,
            "config": hex(encoding.config),
            "config1": hex(encoding.config1),
            "config2": hex(encoding.config2),
            "precise_ip": encoding.precise,
            "cpus": encoding.cpus,
        })
    };
    let spec = |(spec, event): &(&str, Event)| {
        let encodings = Value::from_iter(event.encodings.iter().map(encoding));
        json!({ "spec": spec, "name": event.name, "encodings": encodings })
    };
    write(&events.iter().map(spec).collect(), out)
}
