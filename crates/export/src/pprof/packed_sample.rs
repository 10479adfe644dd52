//! A sample whose location ids are encoded as varints beforehand.
//!
//! `prost` would measure and encode an id anew in each stack that has it. Here it encodes each id
//! once, and a stack is a run of copies. On a million stacks of 30 frames that saves 0.2 s, which is
//! about a quarter of the export.

use std::io;

use operf_formats::pprof::Label;
use prost::Message;

/// A `Profile` message that holds one sample and nothing else.
#[derive(Message)]
pub struct OneSample {
    #[prost(message, required, tag = "2")]
    pub sample: PackedSample,
}

/// A `Sample` message. On the wire, a packed list of varints is the same as a field of bytes.
#[derive(Message)]
pub struct PackedSample {
    #[prost(bytes = "vec", tag = "1")]
    locations: Vec<u8>,
    #[prost(int64, repeated, tag = "2")]
    pub values: Vec<i64>,
    #[prost(message, repeated, tag = "3")]
    pub labels: Vec<Label>,
}

impl PackedSample {
    /// Replaces the stack, which starts at its innermost location.
    pub fn set_locations(&mut self, ids: impl ExactSizeIterator<Item = Varint>) {
        self.locations.resize(ids.len() * size_of::<Varint>(), 0);
        let room = self.locations.as_mut_slice();
        let mut end = 0;
        for Varint { bytes, length } in ids {
            // A copy of fixed length needs no call and no branch. The next id overwrites the excess.
            room[end..][..bytes.len()].copy_from_slice(&bytes);
            end += usize::from(length);
        }
        self.locations.truncate(end);
    }
}

/// An encoded id. It takes at most five bytes; room for seven makes the whole one word.
#[derive(Clone, Copy)]
pub struct Varint {
    bytes: [u8; 7],
    length: u8,
}

impl Varint {
    pub fn of(id: u64) -> io::Result<Self> {
        // A length delimiter is a plain varint, and the only one that `prost` documents a way to write.
        let id = id as usize;
        let mut bytes = [0; 7];
        prost::encode_length_delimiter(id, &mut &mut bytes[..])?;
        Ok(Self { bytes, length: prost::length_delimiter_len(id) as u8 })
    }
}
