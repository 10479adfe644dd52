//! The kernel's tracepoints, which tracefs names and numbers.

use std::io::ErrorKind;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::{fs, io};

use operf_sys::{abi, mounts};

use crate::{Encoding, Event, Kind, Unavailable};

/// The `events` folder of a tracefs that we may read.
#[derive(Debug)]
pub(crate) struct Tracefs(PathBuf);

pub(crate) fn description(name: &str) -> String {
    format!("Hits of the kernel's tracepoint {name}")
}

/// The tracepoints at the start and the end of a system call. For root, tracefs need not be mounted.
pub fn system_call_tracepoints(call: &str) -> Result<[Event; 2], Unavailable> {
    let mount;
    let tracefs = match Tracefs::find() {
        Ok(tracefs) => tracefs,
        Err(why) => {
            mount = mounts::detached(c"tracefs").map_err(|_| why)?;
            Tracefs(format!("/proc/self/fd/{}/events", mount.as_raw_fd()).into())
        }
    };
    let event = |end: &str| {
        let event = tracefs.event("syscalls", &format!("sys_{end}_{call}"))?;
        event.ok_or(Unavailable::NoSystemCallTracepoints)
    };
    Ok([event("enter")?, event("exit")?])
}

fn subfolders(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.filter_map(|entry| entry.file_name().into_string().ok())
}

impl Tracefs {
    pub fn find() -> Result<Self, Unavailable> {
        // Looking into debugfs's `tracing` mounts tracefs there.
        let in_debugfs =
            mounts::of_type("debugfs").into_iter().map(|mount| mount.point.join("tracing"));
        let points =
            mounts::of_type("tracefs").into_iter().map(|mount| mount.point).chain(in_debugfs);
        let mut why = Unavailable::TracefsNotMounted;
        for point in points {
            match fs::read_dir(point.join("events")) {
                Ok(_) => return Ok(Self(point.join("events"))),
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    if why == Unavailable::TracefsNotMounted {
                        why = Unavailable::TracefsUnreadable(point);
                    }
                }
                Err(_) => {}
            }
        }
        Err(why)
    }

    /// The names of all tracepoints as `SYSTEM:NAME`, sorted.
    pub fn names(&self) -> Vec<String> {
        // Most of ftrace's own records cannot be opened as events.
        let systems = subfolders(&self.0).filter(|system| system != "ftrace");
        let of_system = |system: String| {
            subfolders(&self.0.join(&system)).map(move |name| format!("{system}:{name}"))
        };
        let mut names: Vec<String> = systems.flat_map(of_system).collect();
        names.sort();
        names
    }

    /// Looks a tracepoint up; `None` if there is no such.
    pub fn event(&self, system: &str, name: &str) -> Result<Option<Event>, Unavailable> {
        let id = match self.read_id(system, name) {
            Ok(id) => id,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                return Err(Unavailable::TracefsUnreadable(self.0.with_file_name("")));
            }
            Err(_) => return Ok(None),
        };
        let name = format!("{system}:{name}");
        let encoding = Encoding::everywhere("tracepoint", abi::PERF_TYPE_TRACEPOINT, id);
        let event = Event::new(&name, &description(&name), Kind::Tracepoint, vec![encoding]);
        // System calls are reported with the caller's registers.
        Ok(Some(Event { happens_in_kernel: system != "syscalls", ..event }))
    }

    fn read_id(&self, system: &str, name: &str) -> io::Result<u64> {
        if [system, name].iter().any(|part| part.contains(['/', '.'])) {
            return Err(ErrorKind::NotFound.into());
        }
        let id = fs::read_to_string(self.0.join(system).join(name).join("id"))?;
        id.trim().parse().map_err(io::Error::other)
    }
}
