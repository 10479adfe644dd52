//! Reads other profilers' files into our model.
//!
//! A format is told by the file's content, never by its name. Each format has a module with two
//! functions: `recognises` judges the file's *head*, its first 64 KB, and `read` makes the profile.
//!
//! Files come from strangers. No content may cause a panic, and every reader bounds its memory.

mod assembly;
mod fields;
mod finder;
mod folded;
mod gperftools;
mod kernel;
pub mod ld_profile;
mod options;
mod perf;
mod perf_script;
mod pprof;
mod problem;
mod rates;
mod source;
mod sysprof;
mod text;
mod unread;
mod v8;

use std::path::{Path, PathBuf};

use operf_profile::Profile;
use operf_store as store;

pub use options::Options;
use problem::Problem;
pub use source::STANDARD_INPUT;
use source::Source;

/// Why a file gave no profile.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {problem}", path.display())]
pub struct ImportError {
    path: PathBuf,
    problem: Problem,
}

struct Format {
    /// Says whether a file with this head is of the format.
    recognises: fn(&[u8]) -> bool,
    read: fn(Source<'_>, &Options) -> Result<Profile, Problem>,
}

/// The formats that have a magic number or the like, and so cannot be mistaken.
const FORMATS: &[Format] = &[
    Format { recognises: store::is_run_file, read: read_run },
    Format { recognises: perf::recognises, read: perf::read },
    Format { recognises: sysprof::recognises, read: sysprof::read },
    Format { recognises: ld_profile::recognises, read: ld_profile::read },
    Format { recognises: gperftools::cpu::recognises, read: gperftools::cpu::read },
    Format { recognises: gperftools::heap::recognises, read: gperftools::heap::read },
    Format { recognises: v8::recognises, read: v8::read },
];

/// The formats that must be guessed from their shape. They are tried last, after [`unread`] has
/// ruled out the files that only look like them.
const UNMARKED_FORMATS: &[Format] = &[
    Format { recognises: perf_script::recognises, read: perf_script::read },
    Format { recognises: folded::recognises, read: folded::read },
    Format { recognises: pprof::recognises, read: pprof::read },
];

const KNOWN_FORMATS_HINT: &str = "file: takes perf.data, the text of 'perf script', Sysprof captures, pprof, gperftools' profiles, \
    V8's .cpuprofile, folded stacks, LD_PROFILE data and operf's run-N.profile";

/// Reads one of our own `run-N.profile` files.
fn read_run(source: Source<'_>, options: &Options) -> Result<Profile, Problem> {
    let path = source.path;
    let session = match source.is_plain_file() {
        true => store::read_file(path, &options.query)?,
        false => store::read_bytes(&source.into_bytes()?, path, &options.query)?,
    };
    Ok(session.profile)
}

fn format_of(head: &[u8]) -> Result<&'static Format, Problem> {
    let among = |formats: &'static [Format]| formats.iter().find(|it| (it.recognises)(head));
    if let Some(format) = among(FORMATS) {
        return Ok(format);
    }
    if let Some(refusal) = unread::refusal(head) {
        return Err(refusal);
    }
    let cause = if head.is_empty() { "it is empty" } else { "its format is unknown" };
    among(UNMARKED_FORMATS).ok_or_else(|| Problem::Refused(cause.into(), KNOWN_FORMATS_HINT))
}

/// Reads a file, gzipped or not. `progress` is called with the number of bytes read so far.
pub fn read_file(
    path: &Path,
    options: &Options,
    progress: &dyn Fn(u64),
) -> Result<Profile, ImportError> {
    Source::open(path, progress)
        .and_then(|source| {
            let format = format_of(source.head())?;
            (format.read)(source, options)
        })
        .map_err(|problem| ImportError { path: path.into(), problem })
}
