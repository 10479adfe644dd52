//! Reads one file, finished or not, and only the chunks of it that a query needs.

use std::io::{self, Read, Seek};
use std::path::Path;

use operf_profile::{Profile, Query, Reach, RunTime, Segment, SegmentSum};

use crate::chunk::{self, ChunkFile, ChunkHeader};
use crate::detail::{Detail, Stop};
use crate::rows::Rows;
use crate::runs::Runs;
use crate::wire::{Chunk, End};
use crate::{SEGMENT_LIMIT, StoreError, decode, v1};

/// Release 1 rounded elapsed time, and judged the noise of weighted samples, task by task. So that
/// its sessions give the very same figures, their tasks stay apart up to this many bytes.
const RELEASE_1_DETAIL: usize = 128 << 20;

/// What a file held.
pub struct ReadSegment {
    pub segment: Segment,
    /// How much of each stack a sum must keep.
    pub reach: Reach,
    pub end: End,
    pub is_damaged: bool,
}

/// Whether a chunk has observations that the query may want.
fn is_wanted(header: &ChunkHeader, query: &Query, has_levels: bool) -> bool {
    header.summary.times.is_some_and(|(first, last)| {
        query.may_want(first, last) || has_levels && query.may_want_level(first)
    })
}

/// Whether a segment has a level, whose state within a range may have been stated before it.
/// A recorder's metrics are among its first rows.
fn has_levels(file: &mut ChunkFile<impl Read + Seek>, headers: &[ChunkHeader]) -> io::Result<bool> {
    if file.version == 1 {
        return Ok(false);
    }
    let Some(&first) = headers.iter().find(|header| header.summary.rows) else { return Ok(false) };
    let rows = file.content(first)?.and_then(|content| Chunk::from_bytes(&content)?.rows);
    Ok(rows.is_some_and(|rows| rows.metrics.iter().any(|metric| metric.is_level)))
}

/// Reads `length` bytes of `source`. `bytes_before` is what the sum of the earlier files takes.
pub fn read(
    source: impl Read + Seek,
    length: u64,
    path: &Path,
    detail: &Detail,
    runs: &mut Runs,
    bytes_before: usize,
) -> Result<ReadSegment, Stop> {
    let unreadable = |cause| StoreError::Read { path: path.into(), cause };
    let mut file = ChunkFile::open(source, length).map_err(unreadable)?;
    if file.version > chunk::LATEST_VERSION {
        return Err(StoreError::TooNew(path.into(), file.version).into());
    }
    if file.version == chunk::HISTORY_VERSION {
        let cause = io::Error::other("it is part of a history, and has lost its name");
        return Err(unreadable(cause).into());
    }
    let query = &detail.query;
    let mut rows = Rows::new(SegmentSum::new(query.clone(), RunTime::from_millis(detail.slice_ms)));
    let headers = std::mem::take(&mut file.headers);
    let has_levels =
        !query.times.is_empty() && has_levels(&mut file, &headers).map_err(unreadable)?;
    let is_wanted = |header: &ChunkHeader| is_wanted(header, query, has_levels);
    // Before its first statement a level is empty, and a report needs the metric to say so.
    let first_rows = headers.iter().position(|header| header.summary.rows).filter(|_| has_levels);
    // Rows refer only backwards, so the tables are needed just up to the last wanted chunk.
    let last_wanted = headers
        .iter()
        .rposition(|header| query.times.is_empty() || is_wanted(header))
        .max(first_rows);
    let mut end = End::NotYet;
    let mut reach = query.reach;
    for (index, header) in headers.into_iter().enumerate() {
        let needs_rows = header.summary.rows && Some(index) <= last_wanted;
        let needs_all = needs_rows || is_wanted(&header);
        if !needs_all && header.summary.times.is_some() {
            rows.sum.pass_over();
        }
        if !needs_all && !header.summary.metadata {
            continue;
        }
        let Some(content) = file.content(header).map_err(unreadable)? else { continue };
        if file.version == 1 {
            let keeps_all_labels = bytes_before + rows.sum.footprint() < RELEASE_1_DETAIL;
            let added = v1::add_chunk(&content, &mut rows, runs, keeps_all_labels);
            file.is_damaged |= added.is_damaged;
            if added.ends_run {
                end = End::Run;
            }
            if keeps_all_labels && rows.sum.profile().has_weighted_metric() {
                reach = Reach::Callers;
            }
        } else if let Some(mut chunk) = Chunk::from_bytes(&content) {
            if chunk.end() != End::NotYet {
                end = chunk.end();
            }
            decode::add_metadata(&mut chunk, runs, &mut rows.sum);
            let slice_ms = runs.slice_ms();
            let is_outgrown = |sum: &Profile| detail.check_fits(sum, slice_ms).is_err();
            if needs_all {
                file.is_damaged |= !decode::add_measurements(chunk, &mut rows, is_outgrown);
            }
        } else {
            file.is_damaged = true;
        }
        detail.check_fits(rows.sum.profile(), runs.slice_ms())?;
        if rows.sum.footprint() + runs.footprint() > SEGMENT_LIMIT {
            return Err(StoreError::TooLarge(path.into()).into());
        }
    }
    // A file that is cut short or still growing ends within a chunk, but a complete one cannot.
    let is_damaged = file.is_damaged || (file.ends_within_chunk && end != End::NotYet);
    Ok(ReadSegment { segment: rows.sum.finish(), reach, end, is_damaged })
}
