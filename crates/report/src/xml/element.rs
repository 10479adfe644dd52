//! Elements and attributes, in which any name stays text.
//!
//! A call graph can have ten million elements. `quick-xml`'s writer takes 1.0 s over that many and
//! this one 0.35 s, so we use the library only to escape text.

use std::fmt::Display;
use std::io::{self, Write};

use operf_profile::Name;
use quick_xml::escape::escape;

/// Escapes any text. XML has no way to write control characters, U+FFFE or U+FFFF, so they are replaced.
pub(crate) fn xml_text(text: &str) -> String {
    escape(Name::printable(text.as_bytes())).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A start tag under construction.
#[derive(Clone)]
pub(super) struct Tag {
    name: &'static str,
    /// A first attribute that is kept apart from the others, so that it needs no allocation.
    idref: Option<usize>,
    attributes: String,
}

pub(super) fn tag(name: &'static str) -> Tag {
    Tag { name, idref: None, attributes: String::new() }
}

/// A tag whose first attribute refers to a row of the symbol table.
pub(super) fn symbol_tag(id: usize) -> Tag {
    Tag { idref: Some(id), ..tag("symbol") }
}

impl Tag {
    pub fn with(mut self, attribute: &str, value: impl Display) -> Self {
        self.attributes.extend([" ", attribute, "=\"", &xml_text(&value.to_string()), "\""]);
        self
    }

    pub fn with_some(self, attribute: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(attribute, value),
            None => self,
        }
    }
}

/// A whole element that holds only text, ready to be written many times.
pub(super) struct Leaf(String);

impl Leaf {
    /// `plain` must need no escaping, as with a number.
    pub fn new(Tag { name, attributes, .. }: Tag, plain: &str) -> Self {
        Self(["<", name, &attributes, ">", plain, "</", name, ">\n"].concat())
    }
}

/// A document under construction, with a line for each tag and a space for each level.
pub(super) struct Document<W> {
    out: W,
    open: Vec<&'static str>,
    indent: String,
}

impl<W: Write> Document<W> {
    pub fn start(mut out: W) -> io::Result<Self> {
        writeln!(out, r#"<?xml version="1.0" ?>"#)?;
        Ok(Self { out, open: Vec::new(), indent: String::new() })
    }

    #[inline]
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.out.write_all(text.as_bytes())
    }

    #[inline]
    fn start_line(&mut self, text: &str) -> io::Result<()> {
        self.out.write_all(self.indent.as_bytes())?;
        self.write(text)
    }

    #[inline]
    fn write_tag(&mut self, tag: &Tag, end: &str) -> io::Result<()> {
        self.start_line("<")?;
        self.write(tag.name)?;
        if let Some(id) = tag.idref {
            self.write(" idref=\"")?;
            self.write(itoa::Buffer::new().format(id))?;
            self.write("\"")?;
        }
        self.write(&tag.attributes)?;
        self.write(end)
    }

    pub fn open(&mut self, tag: Tag) -> io::Result<()> {
        self.write_tag(&tag, ">\n")?;
        self.open.push(tag.name);
        self.indent.push(' ');
        Ok(())
    }

    pub fn close(&mut self) -> io::Result<()> {
        let name = self.open.pop().expect("every close follows an open");
        self.indent.pop();
        self.start_line("</")?;
        self.write(name)?;
        self.write(">\n")
    }

    pub fn empty(&mut self, tag: Tag) -> io::Result<()> {
        self.write_tag(&tag, "/>\n")
    }

    pub fn leaf(&mut self, leaf: &Leaf) -> io::Result<()> {
        self.start_line(&leaf.0)
    }
}
