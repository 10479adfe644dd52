//! The list of events in OProfile's XML, which `schemas/ophelp.xsd` describes.

use std::io::{self, Write};

use operf_events::{DefaultMask, Listed};
use operf_profile::Name;
use quick_xml::Writer;

use crate::list::{EventList, SOURCES_NOTE, annotated, marked};

/// Spells out control characters, most of which XML has no way to write.
fn text(words: &str) -> String {
    Name::printable(words.as_bytes()).into_owned()
}

pub fn write(list: &EventList, out: &mut impl Write) -> io::Result<()> {
    let mut writer = Writer::new_with_indent(&mut *out, ' ', 0);
    let root = writer.create_element("help_events").with_attribute(("schemaversion", "2.0"));
    root.write_inner_content(|writer| {
        let header = [("title", &*text(&list.model_name)), ("doc", SOURCES_NOTE)];
        writer.create_element("header").with_attributes(header).write_empty()?;
        list.events.iter().try_for_each(|event| write_event(list, event, writer))
    })?;
    writeln!(out)
}

fn write_event(
    list: &EventList,
    event: &Listed,
    writer: &mut Writer<impl Write>,
) -> io::Result<()> {
    let element = writer.create_element("event").with_attributes([
        ("event_name", &*text(&event.name)),
        ("desc", &*text(&annotated(event))),
        ("counter_mask", &*list.counter_mask(event).to_string()),
        ("min_count", &*event.min_count.to_string()),
    ]);
    if event.masks.is_empty() {
        return element.write_empty().map(drop);
    }
    element.write_inner_content(|writer| write_masks(event, writer)).map(drop)
}

fn write_masks(event: &Listed, writer: &mut Writer<impl Write>) -> io::Result<()> {
    // Clients need a default, and pass on what they read here.
    let default = match &event.default_mask {
        Some(DefaultMask::Name(name)) => name.clone(),
        Some(DefaultMask::Number(number)) => number.to_string(),
        None => event.masks[0].name.clone().unwrap_or_default(),
    };
    let attributes = [("default", &*default), ("category", event.mask_type.name())];
    let masks = writer.create_element("unit_masks").with_attributes(attributes);
    masks.write_inner_content(|writer| {
        for mask in &event.masks {
            writer
                .create_element("unit_mask")
                .with_attributes(mask.name.as_deref().map(|name| ("name", name)))
                .with_attribute(("mask", &*mask.number.to_string()))
                .with_attribute((
                    "desc",
                    &*text(&marked(&mask.description, mask.unavailable.as_ref())),
                ))
                .write_empty()?;
        }
        Ok(())
    })?;
    Ok(())
}
