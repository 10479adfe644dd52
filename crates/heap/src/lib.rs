//! The library that `operf --heap` preloads into a command, and our end of its channel.

mod channel;
mod library;

use std::ffi::OsString;
use std::io;

use operf_sys::CommandLine;

pub use channel::Channel;

/// What a command is to report.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The bytes between samples, on average; at most 2^32.
    pub interval: u64,
    /// Whether Python's frames will be read.
    pub reads_python: bool,
}

/// Has a command and its descendants report their allocations to the calling thread.
pub fn preload(command: &mut CommandLine, request: Request) -> io::Result<Channel> {
    let channel = Channel::create(request)?;
    let mut libraries = OsString::from(library::install()?);
    // Our library must come first, to stand before an allocator that the user preloads.
    if let Some(others) = command.variable("LD_PRELOAD") {
        libraries.extend([":".into(), others]);
    }
    command.environment.push(("LD_PRELOAD".into(), libraries));
    command.environment.push(("OPERF_HEAP_CHANNEL".into(), channel.path().into()));
    // Otherwise Python takes its small objects from arenas that it maps itself.
    if command.variable("PYTHONMALLOC").is_none() {
        command.environment.push(("PYTHONMALLOC".into(), "malloc".into()));
    }
    Ok(channel)
}
