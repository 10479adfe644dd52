//! ClickHouse's RowBinary format: the values of a row one after another, with no names or types.
//!
//! The `row!` macro defines a struct together with its encoding and its list of columns, so that
//! the table's definition, the inserts and the queries cannot disagree.

use std::io::{self, BufRead, BufReader, Read};

use operf_profile::Name;

/// The most that the texts and arrays of one row of a reply may hold.
const ROW_LIMIT: usize = 16 << 20;
/// What a piece of text takes beyond its bytes.
const TEXT_BYTES: usize = 32;

/// The name and the type of a column.
pub type Column = (String, String);

/// A type that is stored as one column, or as several adjacent ones.
pub trait Value: Sized {
    /// Appends the type's columns. A single one is called `name`, and several have it as a prefix.
    fn columns(name: &str, columns: &mut Vec<Column>);
    fn write(&self, out: &mut Vec<u8>);
    fn read(reply: &mut Reply<'_>) -> io::Result<Self>;

    /// About how many bytes it points to.
    fn heap_bytes(&self) -> usize {
        0
    }
}

pub fn columns_of<T: Value>() -> Vec<Column> {
    let mut columns = Vec::new();
    T::columns("", &mut columns);
    columns
}

/// The names of the columns of a row, as a statement lists them.
pub fn column_list<T: Value>() -> String {
    Vec::from_iter(columns_of::<T>().into_iter().map(|(name, _)| format!("`{name}`"))).join(", ")
}

/// The rows that a server sends, read as they come.
pub struct Reply<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    /// The bytes that the present row may still allocate.
    room_in_row: usize,
}

impl<'a> Reply<'a> {
    pub fn new(source: Box<dyn Read + 'a>) -> Self {
        Self { source: BufReader::with_capacity(128 << 10, source), room_in_row: 0 }
    }

    pub fn next_row<T: Value>(&mut self) -> io::Result<Option<T>> {
        if self.source.fill_buf()?.is_empty() {
            return Ok(None);
        }
        self.room_in_row = ROW_LIMIT;
        T::read(self).map(Some)
    }

    #[inline]
    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.source.read_exact(&mut bytes).map(|()| bytes)
    }

    /// Reads the LEB128 length of a string or array, and charges the row for that many items of
    /// `item_bytes`. A hostile reply thus cannot make us allocate more than [`ROW_LIMIT`].
    fn length(&mut self, item_bytes: usize) -> io::Result<usize> {
        let mut length = 0_usize;
        for shift in (0..35).step_by(7) {
            let [byte] = self.bytes()?;
            length |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                let Some(room) = self.room_in_row.checked_sub(length * item_bytes) else { break };
                self.room_in_row = room;
                return Ok(length);
            }
        }
        Err(io::Error::other(format!("a row is past the limit of {} MB", ROW_LIMIT >> 20)))
    }
}

fn write_length(mut length: usize, out: &mut Vec<u8>) {
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
}

macro_rules! numbers {
    ($($number:ty: $sql:literal),*) => {$(
        impl Value for $number {
            fn columns(name: &str, columns: &mut Vec<Column>) {
                columns.push((name.into(), $sql.into()));
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn read(reply: &mut Reply<'_>) -> io::Result<Self> {
                reply.bytes().map(Self::from_le_bytes)
            }
        }
    )*};
}

numbers!(u8: "UInt8", u16: "UInt16", u32: "UInt32", u64: "UInt64", i64: "Int64", f64: "Float64");

/// Implements [`Value`] for a type by converting it to and from another.
macro_rules! stored_as {
    ($type:ty, $stored:ty, $sql:literal, $store:expr, $load:expr) => {
        impl Value for $type {
            fn columns(name: &str, columns: &mut Vec<Column>) {
                columns.push((name.into(), $sql.into()));
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                let store: fn(&Self) -> $stored = $store;
                store(self).write(out);
            }

            fn read(reply: &mut Reply<'_>) -> io::Result<Self> {
                <$stored>::read(reply).map($load)
            }
        }
    };
}

/// Days since the epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Date(pub u16);

/// Seconds since the epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DateTime(pub u32);

stored_as!(Date, u16, "Date", |date| date.0, Date);
stored_as!(DateTime, u32, "DateTime('UTC')", |time| time.0, DateTime);
stored_as!(bool, u8, "UInt8", |&flag| flag.into(), |byte| byte != 0);

impl Value for String {
    fn columns(name: &str, columns: &mut Vec<Column>) {
        Name::columns(name, columns);
    }

    fn write(&self, out: &mut Vec<u8>) {
        Name::from(self.as_str()).write(out);
    }

    fn read(reply: &mut Reply<'_>) -> io::Result<Self> {
        Name::read(reply).map(|name| String::from_utf8_lossy(name.as_bytes()).into())
    }

    fn heap_bytes(&self) -> usize {
        TEXT_BYTES + self.len()
    }
}

impl Value for Name {
    fn columns(name: &str, columns: &mut Vec<Column>) {
        columns.push((name.into(), "String".into()));
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        write_length(self.as_bytes().len(), out);
        out.extend_from_slice(self.as_bytes());
    }

    fn read(reply: &mut Reply<'_>) -> io::Result<Self> {
        let mut bytes = vec![0; reply.length(1)?];
        reply.source.read_exact(&mut bytes).map(|()| bytes.into())
    }

    fn heap_bytes(&self) -> usize {
        TEXT_BYTES + self.as_bytes().len()
    }
}

fn wrapped_column<T: Value>(wrapper: &str, name: &str) -> Column {
    (name.into(), format!("{wrapper}({})", columns_of::<T>()[0].1))
}

impl<T: Value> Value for Vec<T> {
    fn columns(name: &str, columns: &mut Vec<Column>) {
        columns.push(wrapped_column::<T>("Array", name));
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_length(self.len(), out);
        for item in self {
            item.write(out);
        }
    }

    #[inline]
    fn read(reply: &mut Reply<'_>) -> io::Result<Self> {
        let length = reply.length(size_of::<T>())?;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(T::read(reply)?);
        }
        Ok(items)
    }

    fn heap_bytes(&self) -> usize {
        TEXT_BYTES + self.iter().map(|item| size_of::<T>() + item.heap_bytes()).sum::<usize>()
    }
}

impl<T: Value> Value for Option<T> {
    fn columns(name: &str, columns: &mut Vec<Column>) {
        columns.push(wrapped_column::<T>("Nullable", name));
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.is_none().write(out);
        if let Some(value) = self {
            value.write(out);
        }
    }

    fn read(reply: &mut Reply<'_>) -> io::Result<Self> {
        if bool::read(reply)? { Ok(None) } else { T::read(reply).map(Some) }
    }

    fn heap_bytes(&self) -> usize {
        self.as_ref().map_or(0, T::heap_bytes)
    }
}

/// Defines a struct whose fields are columns. The columns of a nested struct are prefixed with its
/// field's name, as in `image_path`.
macro_rules! row {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq)]
        $visibility struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl $crate::binary::Value for $name {
            fn columns(name: &str, columns: &mut Vec<$crate::binary::Column>) {
                let joint = if name.is_empty() { "" } else { "_" };
                $(<$type as $crate::binary::Value>::columns(
                    &[name, joint, stringify!($field)].concat(),
                    columns,
                );)*
            }

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                $($crate::binary::Value::write(&self.$field, out);)*
            }

            #[inline]
            fn read(reply: &mut $crate::binary::Reply<'_>) -> std::io::Result<Self> {
                Ok(Self { $($field: $crate::binary::Value::read(reply)?,)* })
            }

            fn heap_bytes(&self) -> usize {
                0 $(+ $crate::binary::Value::heap_bytes(&self.$field))*
            }
        }
    };
}

pub(crate) use row;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    row! {
        struct Example {
            texts: Vec<Name>,
            number: Option<i64>,
        }
    }

    fn read(bytes: &[u8]) -> io::Result<Option<Example>> {
        Reply::new(Box::new(bytes)).next_row()
    }

    proptest! {
        #[test]
        fn a_row_comes_back_whole_or_not_at_all(texts: Vec<Vec<u8>>, number: Option<i64>, cut: usize) {
            let row = Example { texts: texts.into_iter().map(Name::from).collect(), number };
            let mut bytes = Vec::new();
            row.write(&mut bytes);
            prop_assert_eq!(read(&bytes).unwrap(), Some(row));
            prop_assert!(read(&bytes[..1 + cut % (bytes.len() - 1)]).is_err());
        }
    }

    #[test]
    fn a_length_is_checked_before_memory_is_taken_for_it() {
        for length in [&[0xff, 0xff, 0xff, 0xff, 0x7f][..], &[0xff; 10], &[1, 0x80, 0x80, 0x80, 9]]
        {
            assert!(read(length).unwrap_err().to_string().contains("limit of 16 MB"));
        }
    }
}
