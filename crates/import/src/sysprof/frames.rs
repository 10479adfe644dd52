//! Walks the records of a capture. Sysprof calls them frames, though they are not those of a stack.

use std::io::SeekFrom;

use operf_formats::syscap::{HEAD_SIZE, HEADER_SIZE};

use crate::Problem;
use crate::fields::Fields;
use crate::source::{Seekable, append, buffered};

pub struct Frame<'a> {
    pub kind: u8,
    pub cpu: Option<u32>,
    pub pid: u32,
    pub time: u64,
    pub body: Fields<'a>,
}

fn parse(bytes: &[u8]) -> Option<Frame<'_>> {
    let mut head = Fields(bytes);
    let _length = head.u16()?;
    // The CPU is -1 where it is not known.
    let cpu = head.u16()?.cast_signed().try_into().ok();
    let pid = head.u32()?;
    let time = head.u64()?;
    let kind = *head.0.first()?;
    Some(Frame { kind, cpu, pid, time, body: Fields(bytes.get(HEAD_SIZE..)?) })
}

/// Visits every frame, and returns the position of the first that is cut or damaged, if one is.
/// `visit` gives `None` for a frame that is shorter than its fields.
pub fn for_each(
    file: &mut dyn Seekable,
    mut visit: impl FnMut(Frame<'_>) -> Result<Option<()>, Problem>,
) -> Result<Option<u64>, Problem> {
    let mut position = file.seek(SeekFrom::Start(HEADER_SIZE as u64))?;
    let mut reader = buffered(file);
    let mut bytes = Vec::new();
    loop {
        bytes.clear();
        append(&mut reader, HEAD_SIZE, &mut bytes)?;
        let Some(length) = Fields(&bytes).u16().map(usize::from) else {
            return Ok((!bytes.is_empty()).then_some(position));
        };
        let is_whole = length >= HEAD_SIZE
            && length % 8 == 0
            && append(&mut reader, length - HEAD_SIZE, &mut bytes)?;
        if is_whole
            && let Some(frame) = parse(&bytes)
            && visit(frame)?.is_some()
        {
            position += length as u64;
        } else {
            return Ok(Some(position));
        }
    }
}
