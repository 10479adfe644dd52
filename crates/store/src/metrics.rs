//! Finds out what a session's runs have measured, without reading their samples.

use std::path::Path;

use operf_profile::{Metric, Query, RunTime, SegmentSum};

use crate::chunk::{self, ChunkFile};
use crate::names::{kept_segments_in, segments_in};
use crate::rows::Rows;
use crate::runs::Runs;
use crate::wire::Chunk;
use crate::{files, v1};

/// The metrics of a session's runs, the latest run first. A file that cannot be read is passed
/// over, since a report will say what is wrong with it.
pub fn metrics_of(folder: &Path) -> Vec<Metric> {
    let segments = segments_in(folder).unwrap_or_default().into_iter().rev();
    let first_segments = segments.filter(|(name, _)| name.segment == 1);
    let kept = kept_segments_in(folder).unwrap_or_default();
    let latest_kept = kept.iter().rev().find_map(|(_, path)| metrics_in(path));
    let of_runs = first_segments.filter_map(|(_, path)| metrics_in(&path));
    latest_kept.into_iter().chain(of_runs).flatten().collect()
}

/// The metrics of one file. A recorder describes them all in the first chunk that has rows.
fn metrics_in(path: &Path) -> Option<Vec<Metric>> {
    let (file, length) = files::open_regular(path).ok()?;
    let mut file =
        ChunkFile::open(file, length).ok().filter(|it| it.version <= chunk::LATEST_VERSION)?;
    for header in std::mem::take(&mut file.headers) {
        let content = file.content(header).ok()??;
        let metrics = if file.version == 1 {
            let mut rows = Rows::new(SegmentSum::new(Query::default(), RunTime::default()));
            v1::add_chunk(&content, &mut rows, &mut Runs::default(), false);
            rows.sum.profile().metrics.rows().to_vec()
        } else {
            let rows = Chunk::from_bytes(&content)?.rows.unwrap_or_default();
            rows.metrics.into_iter().map(Metric::from).collect()
        };
        if !metrics.is_empty() {
            return Some(metrics);
        }
    }
    None
}
