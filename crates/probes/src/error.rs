//! Why probes could not be placed.

use std::io;

use operf_kernel::OpenError;

/// Why probes could not be placed.
#[derive(Debug, thiserror::Error)]
pub enum ProbeError {
    /// We may not define probes.
    #[error(
        "cannot place probes: permission to use tracefs was denied\n\
         hint: run as root (sudo); in a container that takes CAP_SYS_ADMIN, or use --pid from the \
         host. --list, --script and --report need no privilege"
    )]
    NotPrivileged,
    /// The kernel lacks tracefs or its probes.
    #[error(
        "cannot place probes: tracefs or its uprobe_events is missing: {0}\n\
         hint: use Linux 5.4 or later, built with CONFIG_UPROBE_EVENTS"
    )]
    Unsupported(io::Error),
    /// The kernel rejected a probe's definition.
    #[error(
        "cannot define the probe `{0}`: {1}\n\
         hint: use Linux 5.4 or later; error_log in tracefs may say more"
    )]
    Definition(String, io::Error),
    /// The kernel would not put the probes into the target.
    #[error(
        "cannot switch the probes on: {}\n\
         hint: the kernel cannot probe every instruction or file system; try fewer functions",
        .0.desc()
    )]
    Open(nix::errno::Errno),
    /// The target has too many threads.
    #[error(
        "the target's threads need {0} descriptors, which is past the open-file limit\n\
         hint: raise the hard limit (`ulimit -Hn`)"
    )]
    OpenFileLimit(usize),
    /// A failure that is not particular to probes.
    #[error(transparent)]
    Kernel(#[from] OpenError),
}
