//! Why a file cannot be imported. Each message follows "cannot read PATH: ".

use std::io;

use operf_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}\nhint: check the path, and that the file is whole and yours to read")]
    Io(#[from] io::Error),
    /// The file breaks the rules of its format. The fields are the format's name and the cause.
    #[error("it is a damaged {0}: {1}\nhint: copy it again in binary mode, or record it again")]
    Damaged(&'static str, String),
    /// The file is past the limit that the field describes.
    #[error("it is past the limit of {0}\nhint: record for less time, or less often")]
    TooLarge(String),
    /// The file is of a kind that we do not read. The fields are the cause and a hint.
    #[error("{0}\nhint: {1}")]
    Refused(String, &'static str),
    #[error(transparent)]
    Store(#[from] StoreError),
}
