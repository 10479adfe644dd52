//! Loads the programs of `bpf/locks.h`, which report the futex calls that sleep and wake.

use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use operf_sys::bpf::{Map, MapKind, Program, ProgramKind};
use operf_sys::{INITIAL_PID_NAMESPACE, PID_NAMESPACE};
use operf_units::{Address, Pid, Tid};

use crate::footprint::{LOCK_VALUE_BYTES, MOST_LOCK_ENTRIES, SCRATCH_BYTES};
use crate::link::{Symbol, link};
use crate::{Tables, Unavailable, Walker};

/// The multiplier with which `futex_key` of `bpf/locks.h` mixes the process into a key.
const PROCESS_SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
const PAGE: u64 = 4096;

/// The hooks on system calls. They stay until this is dropped.
#[derive(Debug)]
pub struct LockHooks {
    words: Map,
    sent_calls: Map,
    _links: Vec<OwnedFd>,
}

impl LockHooks {
    /// Sets the hooks, and gives the walker for the context switches.
    pub fn load(tables: &Tables) -> Result<(Self, Walker), Unavailable> {
        let namespace = std::fs::metadata(PID_NAMESPACE)
            .map_err(|cause| Unavailable::Rejected(cause.to_string()))?;
        let threads = Map::create(MapKind::Cache, size_of::<u64>(), MOST_LOCK_ENTRIES)?;
        let words = Map::create(MapKind::Cache, LOCK_VALUE_BYTES, MOST_LOCK_ENTRIES)?;
        let sent_calls = Map::create(MapKind::Cache, LOCK_VALUE_BYTES, MOST_LOCK_ENTRIES)?;
        let outputs = Arc::new(tables.create_outputs()?);
        let load = |section: &str, kind| {
            // A sample can interrupt a hook, and one hook the other, so each has scratch space of its own.
            let scratches = match kind {
                ProgramKind::RawTracepoint => {
                    Some(Map::create(MapKind::Array, SCRATCH_BYTES, tables.cpu_count)?)
                }
                _ => None,
            };
            let linked = link(section, |name| match (name, &scratches) {
                ("scratches", Some(own)) => Symbol::Map(own),
                ("outputs", _) => Symbol::Map(&outputs),
                ("lock_threads", _) => Symbol::Map(&threads),
                ("futex_words", _) => Symbol::Map(&words),
                ("sent_calls", _) => Symbol::Map(&sent_calls),
                ("namespace_device", _) => Symbol::Number(kernel_device(namespace.dev())),
                ("namespace_inode", _) => Symbol::Number(namespace.ino() as u32),
                ("is_namespace_nested", _) => {
                    Symbol::Number((namespace.ino() != INITIAL_PID_NAMESPACE).into())
                }
                _ => tables.symbol(name),
            });
            Ok::<_, Unavailable>(Program::load(&linked.text(kind))?)
        };
        let program = load("futex_sleep", ProgramKind::PerfEvent)?;
        let mut links = Vec::new();
        for name in [c"sys_exit", c"sys_enter"] {
            links.push(load(&name.to_string_lossy(), ProgramKind::RawTracepoint)?.hook(name)?);
        }
        let walker = Walker { program, outputs, successor: None };
        Ok((Self { words, sent_calls, _links: links }, walker))
    }

    /// Has the hooks report the end of a wait whose start they did not see, and the wakes of its word.
    pub fn watch(&self, pid: Pid, tid: Tid, word: Address, is_private: bool) {
        let key = match is_private {
            true => word.0.wrapping_add(u64::from(pid.0).wrapping_mul(PROCESS_SPREAD)),
            false => word.0 % PAGE,
        };
        // These are a `struct futex_word` with one sleep, and a `struct sent_call`.
        let futex_word = [1, 0].map(u64::to_ne_bytes).concat();
        let sent_call = [key, 0].map(u64::to_ne_bytes).concat();
        let pid_tgid = u64::from(pid.0) << 32 | u64::from(tid.0);
        // These maps always make room, and the recorder looks after waits whose end never comes.
        let _ = self.words.insert(key, &futex_word);
        let _ = self.sent_calls.insert(pid_tgid, &sent_call);
    }
}

/// Converts a device number from `stat` to the kernel's internal encoding.
fn kernel_device(device: u64) -> u32 {
    (nix::libc::major(device) << 20) | nix::libc::minor(device)
}
