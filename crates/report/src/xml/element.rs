//! Elements and attributes, in which any name stays text.

use std::fmt::Display;
use std::io::{self, Write};

use operf_profile::Name;
use quick_xml::Writer;
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};

/// A start tag under construction.
pub(super) struct Tag(&'static str, BytesStart<'static>);

pub(super) fn tag(name: &'static str) -> Tag {
    Tag(name, BytesStart::new(name))
}

impl Tag {
    pub fn with(mut self, attribute: &str, value: impl Display) -> Self {
        // XML has no way to write control characters or these two.
        let value = value.to_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        self.1.push_attribute((attribute, &*Name::printable(value.as_bytes())));
        self
    }

    pub fn with_some(self, attribute: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(attribute, value),
            None => self,
        }
    }
}

/// A document under construction.
pub(super) struct Document<W> {
    writer: Writer<W>,
    open: Vec<&'static str>,
}

impl<W: Write> Document<W> {
    pub fn start(mut out: W) -> io::Result<Self> {
        writeln!(out, r#"<?xml version="1.0" ?>"#)?;
        Ok(Self { writer: Writer::new_with_indent(out, ' ', 1), open: Vec::new() })
    }

    pub fn open(&mut self, Tag(name, start): Tag) -> io::Result<()> {
        self.open.push(name);
        self.writer.write_event(Event::Start(start))
    }

    pub fn close(&mut self) -> io::Result<()> {
        let name = self.open.pop().expect("every close follows an open");
        self.writer.write_event(Event::End(BytesEnd::new(name)))?;
        if self.open.is_empty() { writeln!(self.writer.get_mut()) } else { Ok(()) }
    }

    pub fn empty(&mut self, tag: Tag) -> io::Result<()> {
        self.writer.write_event(Event::Empty(tag.1))
    }

    pub fn text(&mut self, tag: Tag, text: &str) -> io::Result<()> {
        self.open(tag)?;
        self.writer.write_event(Event::Text(BytesText::new(text)))?;
        self.close()
    }
}
