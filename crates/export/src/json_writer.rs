//! Writes a JSON object key by key, so that a large document is never held in memory.
//!
//! `serde_json` writes every value. Its own `SerializeMap` could write the keys too, but it needs a
//! type for each nested object, and does not hand out the writer, as the list of stacks needs.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

/// An iterator that serializes as an array, once. The cell is there as `serialize` takes `&self`.
struct Streamed<I>(std::cell::Cell<Option<I>>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.take().into_iter().flatten())
    }
}

/// An object that is being written. It needs at least one key, and then a call of [`Self::end`].
pub struct Object<'a, W> {
    out: &'a mut W,
    /// What comes before the next key: the opening brace, and after that a comma.
    separator: char,
}

impl<'a, W: Write> Object<'a, W> {
    pub fn new(out: &'a mut W) -> Self {
        Self { out, separator: '{' }
    }

    /// Writes a key, which must need no escaping. The caller writes its value.
    pub fn key(&mut self, key: &str) -> io::Result<&mut W> {
        write!(self.out, "{}\"{key}\":", self.separator)?;
        self.separator = ',';
        Ok(self.out)
    }

    pub fn field(&mut self, key: &str, value: impl Serialize) -> io::Result<&mut Self> {
        serde_json::to_writer(self.key(key)?, &value)?;
        Ok(self)
    }

    /// Writes an array, whose items are made one at a time.
    pub fn array(
        &mut self,
        key: &str,
        items: impl Iterator<Item: Serialize>,
    ) -> io::Result<&mut Self> {
        self.field(key, Streamed(Some(items).into()))
    }

    /// Opens an object within this one.
    pub fn object(&mut self, key: &str) -> io::Result<Object<'_, W>> {
        Ok(Object::new(self.key(key)?))
    }

    pub fn end(&mut self) -> io::Result<()> {
        self.out.write_all(b"}")
    }
}
