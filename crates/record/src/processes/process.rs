//! One process: its mappings, its threads, and the program that it runs.

use operf_profile::{Pid, Tid, Timestamp};
use rustc_hash::FxHashMap;

use super::cgroups::Membership;
use super::command_lines::Command;
use super::copies::Copies;
use super::listed_code::ListedCode;
use super::new_regions::NewRegions;
use crate::address_space::AddressSpace;
use crate::code::ImageKey;
use crate::images::Images;
use crate::jit::JitCode;
use crate::observed::{Amendment, Comm, Held};
use crate::runtimes::Runtime;

#[derive(Debug, Default)]
pub struct Thread {
    pub name: Comm,
    pub has_exited: bool,
}

/// How much we know of the program that a process runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Application {
    /// No program is known. After an exec, the first file that is mapped will be the program.
    #[default]
    Pending,
    /// The first file was the dynamic loader, as in `ld.so PROGRAM`, so the program is yet to come.
    Loader(ImageKey),
    Known(ImageKey),
}

impl Application {
    /// What we know once the process has mapped a file. The first after an exec is the program,
    /// unless that is the dynamic loader.
    pub fn after_mapping(self, image: ImageKey, file_name: &[u8]) -> Self {
        match self {
            Self::Pending if is_loader(file_name) => Self::Loader(image),
            Self::Pending => Self::Known(image),
            Self::Loader(_) if !is_library(file_name) => Self::Known(image),
            unchanged => unchanged,
        }
    }
}

/// Whether a file is the dynamic loader. With `ld.so PROGRAM`, the application is the program.
fn is_loader(file_name: &[u8]) -> bool {
    ["ld-", "ld.so", "ld64.so"].iter().any(|prefix| file_name.starts_with(prefix.as_bytes()))
        && is_library(file_name)
}

/// Whether a file is named like a shared library, as `libz.so` and `libz.so.1` are.
fn is_library(file_name: &[u8]) -> bool {
    let mut from_so =
        file_name.split(|&byte| byte == b'.').skip(1).skip_while(|part| part != b"so");
    from_so.next().is_some() && matches!(from_so.next(), None | Some([b'0'..=b'9', ..]))
}

/// A process as it was at the time of the latest record.
#[derive(Default)]
pub struct Process {
    pub pid: Pid,
    pub parent: Option<Pid>,
    /// The main thread's name, for threads that we have not been told of.
    pub name: Comm,
    pub space: AddressSpace,
    pub copies: Copies,
    pub new_regions: NewRegions,
    /// How many of its anonymous regions have been searched for an ELF image in vain.
    pub regions_examined: u8,
    pub listed: ListedCode,
    pub threads: FxHashMap<Tid, Thread>,
    /// How many of `threads` have not exited.
    pub live_thread_count: usize,
    pub application: Application,
    pub command: Command,
    pub cgroup: Membership,
    /// The observations that wait to learn their application or their command line.
    pub early: Vec<Held>,
    pub jit: Option<Box<JitCode>>,
    /// The language runtimes in the process, each with the image that it was recognised by.
    pub runtimes: Vec<(ImageKey, Box<dyn Runtime>)>,
    /// Set from an exec until the new program starts. Meanwhile the user-mode registers in samples
    /// are still those of the old program, and must not be unwound.
    pub is_inside_exec: bool,
    /// When it called exec; 0 if we did not see that.
    pub exec_time: Timestamp,
    /// Whether we have looked for mappings that we missed, since the last tidying.
    pub was_rescanned: bool,
    /// The image that stands for the program while there is none, and the name that it was made
    /// from.
    label: Option<(Comm, ImageKey)>,
}

impl Process {
    pub fn new(pid: Pid, parent: Option<Pid>, name: Comm) -> Self {
        Self { pid, parent, name, ..Self::default() }
    }

    /// Whether neither [`Self::application_so_far`] nor its command is about to change.
    #[inline]
    pub fn has_final_labels(&self) -> bool {
        let knows_application = match self.application {
            Application::Known(_) => true,
            Application::Pending => !self.is_inside_exec,
            Application::Loader(_) => false,
        };
        knows_application && self.command.is_settled()
    }

    /// The best that we can say of the program. A process without one, such as a kernel thread,
    /// goes by its name.
    #[inline]
    pub fn application_so_far(&mut self, images: &mut Images) -> ImageKey {
        match (self.application, self.label) {
            (Application::Known(image) | Application::Loader(image), _) => image,
            (Application::Pending, Some((name, image))) if name == self.name => image,
            (Application::Pending, _) => {
                let is_nameless = self.name == Comm::default();
                let name = if is_nameless { "[unknown]".into() } else { self.name.to_name() };
                let image = images.label(name);
                self.label = Some((self.name, image));
                image
            }
        }
    }

    /// Lets the early observations be counted, under the best name that we have.
    pub fn release_early(&mut self, images: &mut Images, amendments: &mut Vec<Amendment>) {
        for mut held in std::mem::take(&mut self.early) {
            held.group.labels.application = self.application_so_far(images);
            held.group.labels.command = self.command.id();
            amendments.push(Amendment::Add(held));
        }
    }

    /// The images whose files must stay open for this process.
    pub fn mapped_images(&self) -> impl Iterator<Item = ImageKey> + '_ {
        self.space.images().chain(self.copies.images())
    }

    pub fn program(&self) -> Option<ImageKey> {
        match self.application {
            Application::Known(image) | Application::Loader(image) => Some(image),
            Application::Pending => None,
        }
    }

    /// The images that must stay interned for this process.
    pub fn images(&self) -> impl Iterator<Item = ImageKey> + '_ {
        let logged = self.jit.iter().flat_map(|jit| jit.logged_applications());
        self.mapped_images()
            .chain(self.program())
            .chain(self.label.map(|(_, image)| image))
            .chain(logged)
    }

    pub fn add_thread(&mut self, tid: Tid, name: Comm) {
        let replaced = self.threads.insert(tid, Thread { name, has_exited: false });
        if replaced.is_none_or(|thread| thread.has_exited) {
            self.live_thread_count += 1;
        }
    }

    /// The threads that have not exited.
    pub fn live_threads(&self) -> impl Iterator<Item = Tid> + '_ {
        self.threads.iter().filter(|(_, thread)| !thread.has_exited).map(|(&tid, _)| tid)
    }

    #[inline]
    pub fn thread_name(&self, tid: Tid) -> Comm {
        self.threads.get(&tid).map_or(self.name, |thread| thread.name)
    }

    /// Marks a thread as gone. It stays for a while, since its last samples follow its exit record.
    pub fn end_thread(&mut self, tid: Tid) {
        if let Some(thread) = self.threads.get_mut(&tid).filter(|thread| !thread.has_exited) {
            thread.has_exited = true;
            self.live_thread_count -= 1;
        }
    }

    /// Frees a thread, unless a new one has been given its id.
    pub fn forget_if_exited(&mut self, tid: Tid) {
        if self.threads.get(&tid).is_some_and(|thread| thread.has_exited) {
            self.threads.remove(&tid);
        }
    }
}
