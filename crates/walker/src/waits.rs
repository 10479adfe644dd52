//! Loads the programs of `bpf/waits.h`, which follow threads through the scheduler.

use std::ffi::CStr;
use std::os::fd::OwnedFd;

use nix::errno::Errno;
use operf_record::{Departure, Departures};
use operf_sys::bpf::{Map, MapKind, Program, ProgramKind};
use operf_units::{Address, Timestamp};

use crate::footprint::{MOST_WAIT_THREADS, SCRATCH_BYTES, WAIT_THREAD_BYTES};
use crate::{Tables, Unavailable, Walker, link};

/// The program for each tracepoint is in the section of that name. Linux 6.16 added the first.
const TRACEPOINTS: [&CStr; 4] =
    [c"sched_exit_tp", c"sched_wakeup", c"sched_wakeup_new", c"sched_process_exit"];

/// The hooks in the scheduler. They stay until this is dropped.
#[derive(Debug)]
pub struct WaitHooks {
    threads: Map,
    _links: Vec<OwnedFd>,
}

impl WaitHooks {
    /// Sets the hooks, and gives the walkers for the clock and for the context switches.
    /// The result is `None` on a kernel that lacks a tracepoint.
    pub fn load(tables: &Tables) -> Result<Option<(Self, [Walker; 2])>, Unavailable> {
        let threads = Map::create(MapKind::Cache, WAIT_THREAD_BYTES, MOST_WAIT_THREADS)?;
        let leaving = Walker::load_section("leaving", tables, &[("threads", &threads)])?;
        // A sample can interrupt a hook, so the two cannot share their scratch space.
        let scratches = Map::create(MapKind::Array, SCRATCH_BYTES, tables.cpu_count)?;
        let maps =
            [("threads", &threads), ("scratches", &scratches), ("outputs", &*leaving.outputs)];
        let mut links = Vec::new();
        for name in TRACEPOINTS {
            let linked = link(&name.to_string_lossy(), tables, &maps);
            match Program::load(&linked.text(ProgramKind::RawTracepoint))?.hook(name) {
                Err(Errno::ENOENT) => return Ok(None),
                link => links.push(link?),
            }
        }
        let running = Walker::load_section("running", tables, &[("threads", &threads)])?;
        Ok(Some((Self { threads, _links: links }, [running, leaving])))
    }
}

impl Departures for WaitHooks {
    fn of(&self, task: u64) -> Option<Departure> {
        let thread = self.threads.get(task)?;
        let &[time, frame_pointer, ..] = thread.as_chunks().0 else { return None };
        let time = Timestamp(u64::from_ne_bytes(time));
        let frame_pointer = Address(u64::from_ne_bytes(frame_pointer));
        (time.0 != 0).then_some(Departure { time, frame_pointer })
    }
}
