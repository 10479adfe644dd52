//! Finds the heaps that we cannot see, so that their profiles do not pass for empty ones.

use std::collections::BTreeSet;

use operf_profile::{HeapNote, Name, Pid};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::runtimes::node::is_node;

/// A note names no more programs than this.
const MOST_NAMED: usize = 8;

/// Collects the programs that never reported an allocation, and the languages with a
/// garbage-collected heap.
#[derive(Default)]
pub struct UnseenHeaps {
    has_probes: bool,
    /// The processes that have begun a program, and whether its allocations are known to reach us.
    programs: FxHashMap<Pid, bool>,
    /// Whether any program has started.
    has_begun: bool,
    has_children: bool,
    silent_programs: BTreeSet<String>,
    managed_heaps: BTreeSet<&'static str>,
}

impl UnseenHeaps {
    pub fn new(has_probes: bool) -> Self {
        Self { has_probes, ..Self::default() }
    }

    /// Marks a process as one that reports its allocations.
    pub fn see(&mut self, pid: Pid) {
        self.programs.insert(pid, true);
        self.has_begun = true;
    }

    /// Starts a program, at an exec. Uprobes are on the allocator of the first program alone.
    pub fn begin(&mut self, pid: Pid) {
        let is_first = !self.has_begun;
        self.has_begun = true;
        self.programs.insert(pid, is_first && self.has_probes);
    }

    pub fn see_child(&mut self) {
        self.has_children = true;
    }

    /// Finds out what was missed of a program that is about to end, while it still has its
    /// mappings.
    pub fn end(&mut self, context: &Context, pid: Pid) {
        let Some(is_seen) = self.programs.remove(&pid) else { return };
        let mut files = context.processes.files_of(pid).peekable();
        let Some(program) = files.peek().map(|(image, _)| image.path.to_string()) else { return };
        let managed = files.find_map(|(image, file)| {
            let is_go =
                || file.is_some_and(|file| file.binary.section_header(".go.buildinfo").is_some());
            language_of_runtime(&image.path).or_else(|| is_go().then_some("Go"))
        });
        self.managed_heaps.extend(managed);
        if !is_seen && managed != Some("Go") && self.silent_programs.len() < MOST_NAMED {
            self.silent_programs.insert(program);
        }
    }

    pub fn finish(&mut self, context: &mut Context) {
        for pid in Vec::from_iter(self.programs.keys().copied()) {
            self.end(context, pid);
        }
        for language in std::mem::take(&mut self.managed_heaps) {
            context.note(HeapNote::HeapManaged { language: language.into() });
        }
        if self.has_probes && self.has_children {
            context.note(HeapNote::HeapOfChildrenUnseen);
        } else if !self.silent_programs.is_empty() {
            let programs = std::mem::take(&mut self.silent_programs).into_iter().collect();
            context.note(HeapNote::HeapUnseen { programs });
        }
    }
}

/// The garbage-collected language that a program or library runs, if its name tells.
fn language_of_runtime(path: &Name) -> Option<&'static str> {
    let name = path.base_name();
    if name == b"libjvm.so" {
        Some("Java")
    } else if is_node(path.as_path()) || name.starts_with(b"libnode.so") {
        Some("JavaScript")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn node_is_known_with_or_without_a_version_in_its_name() {
        for path in
            ["/bin/node", "/bin/nodejs", "/bin/node-22", "/bin/node20", "/lib/libnode.so.115"]
        {
            assert_eq!(language_of_runtime(&path.into()), Some("JavaScript"), "{path}");
        }
        assert_eq!(language_of_runtime(&"/bin/node_exporter".into()), None);
    }
}
