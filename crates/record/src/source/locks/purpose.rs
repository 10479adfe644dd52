//! Tells from a stack what a futex call waits for, as the call is the same for a lock and for an
//! idle thread.
//!
//! The innermost frame with a known [`Role`] decides. Roles go by the names of functions.

use std::rc::Rc;

use operf_profile::{Address, FileOffset, Name};
use operf_symbols::{Demangling, demangle, without_parameters};
use operf_wire::futex::{Call, Operation};
use rustc_hash::FxHashMap;

use crate::code::{Code, CodeId};
use crate::images::ImageFile;
use crate::known_code::{KnownCode, text_of};
use crate::unwind::decode::Flow;
use crate::{Architecture, Stack};

/// A build without optimisation has this many frames between a lock's function and the system call.
const MOST_FRAMES: usize = 8;
/// What the word of one of glibc's mutexes holds while it has waiters.
const GLIBC_CONTENDED: u32 = 2;

/// What a wait is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The lock that starts at this address. Its futex word may lie further in.
    Lock(Address),
    /// Something to do: a condition, a join, a semaphore, a barrier or a queue.
    Idle,
    /// We cannot tell.
    Unclassified(Rc<Unclassified>),
}

/// Where a wait is whose purpose we cannot tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unclassified {
    /// In code of this image that has no names.
    Unnamed(Name),
    /// In this function.
    Unknown(Name),
    /// In Go's runtime, whose threads sleep when no goroutine can run.
    Go,
}

/// What a function does with a futex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    PosixMutex,
    PosixRwLock,
    /// Takes a lock that starts with its futex word.
    PlainLock,
    /// Takes Rust's `RwLock` for writing, which has a second word for that.
    RustWriter,
    /// Takes a lock, but sleeps on a word of the thread's own, which does not tell the lock.
    ParkingLock,
    /// Waits on a condition variable, and then takes its mutex again.
    Condition,
    Idle,
    Go,
    /// Only passes a call on.
    Wrapper,
}

/// A function has the first role with a word that its demangled name contains.
#[rustfmt::skip]
const ROLES: [(Role, &[&str]); 10] = [
    (Role::PosixMutex, &["pthread_mutex_", "mtx_lock", "mtx_timedlock"]),
    (Role::PosixRwLock, &["pthread_rwlock_"]),
    (Role::PlainLock, &["lll_lock_wait", "__lock", "__tl_lock", "Mutex::lock_contended", "Mutex>::lock_contended",
        "::read_contended", "gomp_mutex_lock", "GOMP_critical_", "omp_set_lock", "omp_set_nest_lock"]),
    (Role::RustWriter, &["::write_contended"]),
    (Role::ParkingLock, &["parking_lot::raw_", "::Mutex::LockSlow"]),
    (Role::Wrapper, &["parking_lot_core::"]),
    (Role::Condition, &["cond_wait", "cond_timedwait", "cond_clockwait", "cnd_wait", "cnd_timedwait"]),
    (Role::Idle, &["pthread_cond_", "Condvar", "CondVar", "condvar", "pthread_join", "join_ex", "join_np",
        "thrd_join", "::join", "sem_", "semaphore", "barrier", "latch", "pthread_once", "call_once<",
        "::once::", "__cxa_guard", "::park", "::mpmc::", "__atomic_futex", "atomic_wait",
        "__platform_wait", "gomp_", "GOMP_"]),
    (Role::Go, &["runtime.futex"]),
    (Role::Wrapper, &["futex", "syscall", "__timedwait", "__wait", "__cp_"]),
];

/// The prefixes of the functions that implement locks, after any `__GI_` or `<`.
#[rustfmt::skip]
const MACHINERY: &[&str] = &[
    "pthread_mutex_", "__pthread_mutex_", "___pthread_mutex_", "pthread_rwlock_", "__pthread_rwlock_",
    "___pthread_rwlock_", "mtx_", "__lll_", "__futex_", "__syscall_cp", "__timedwait", "__cp_",
    "__gthread_", "std::mutex::", "std::recursive_mutex::", "std::timed_mutex::", "std::shared_mutex::",
    "std::__shared_mutex_", "std::__glibcxx_rwlock_", "std::lock_guard<", "std::unique_lock<",
    "std::recursive_timed_mutex::", "std::shared_timed_mutex::", "std::__timed_mutex_impl<",
    "std::shared_lock<", "std::scoped_lock<", "std::sys::", "std::sync::",
    "core::ptr::drop_in_place<std::sync::",
];

/// The C libraries lay their locks out differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Libc {
    Glibc,
    Musl,
}

/// What one frame tells.
struct Clue {
    /// The role of the function that the frame calls.
    callee_role: Option<Role>,
    own_role: Option<Role>,
    libc: Option<Libc>,
    /// Whether the frame is part of the lock's implementation, and not of its user.
    is_machinery: bool,
    /// Where a note puts the wait, if its purpose stays unknown.
    place: Rc<Unclassified>,
}

/// Classifies waits, with a cache of the clues of the frames that have been met.
#[derive(Default)]
pub struct WaitClassifier(FxHashMap<CodeId, Option<Clue>>);

impl WaitClassifier {
    pub fn of(&mut self, call: &Call, stack: &Stack, code: &KnownCode) -> Purpose {
        match self.by_stack(call, stack, code) {
            Purpose::Idle | Purpose::Unclassified(_)
                if call.operation == Operation::LockInKernel =>
            {
                Purpose::Lock(call.word)
            }
            purpose => purpose,
        }
    }

    fn by_stack(&mut self, call: &Call, stack: &Stack, code: &KnownCode) -> Purpose {
        let mut libc = None;
        let mut unclassified = None;
        for &frame in stack.frames.iter().rev().take(MOST_FRAMES) {
            let Some(clue) = self.clue(frame, code) else { continue };
            libc = libc.or(clue.libc);
            let before = |bytes| Purpose::Lock(Address(call.word.0.wrapping_sub(bytes)));
            let is_musl = libc == Some(Libc::Musl);
            for role in [clue.callee_role, clue.own_role].into_iter().flatten() {
                return match role {
                    Role::Wrapper => continue,
                    Role::PosixMutex if is_musl => before(4),
                    Role::RustWriter => before(4),
                    // glibc's threads wait on the third and fourth words, which hold only flags.
                    Role::PosixRwLock if !is_musl && call.value < 4 => before(8 + call.word.0 % 8),
                    Role::PosixMutex | Role::PosixRwLock | Role::PlainLock => before(0),
                    // A stripped glibc has no name for the function that takes the mutex again.
                    Role::Condition
                        if libc == Some(Libc::Glibc)
                            && (call.operation, call.value)
                                == (Operation::Wait, GLIBC_CONTENDED) =>
                    {
                        before(0)
                    }
                    Role::Condition | Role::Idle => Purpose::Idle,
                    Role::ParkingLock => Purpose::Unclassified(Rc::clone(&clue.place)),
                    Role::Go => Purpose::Unclassified(Unclassified::Go.into()),
                };
            }
            if clue.own_role.is_none() {
                unclassified.get_or_insert_with(|| Rc::clone(&clue.place));
            }
        }
        Purpose::Unclassified(
            unclassified.unwrap_or_else(|| Unclassified::Unnamed("[unknown]".into()).into()),
        )
    }

    /// Takes the lock's own frames off a stack. Otherwise one function would top every report.
    pub fn trim(&mut self, stack: &mut Stack, code: &KnownCode) {
        while let [_, .., innermost] = stack.frames[..]
            && self.clue(innermost, code).is_some_and(|clue| clue.is_machinery)
        {
            stack.frames.pop();
        }
    }

    fn clue(&mut self, frame: CodeId, code: &KnownCode) -> Option<&Clue> {
        self.0.entry(frame).or_insert_with(|| Clue::at(frame, code)).as_ref()
    }

    /// The frames in the cache, whose ids must not be given to other code.
    pub fn frames(&self) -> impl Iterator<Item = CodeId> {
        self.0.keys().copied()
    }
}

impl Clue {
    fn at(frame: CodeId, code: &KnownCode) -> Option<Self> {
        let Code::InImage(image, offset) = code.table.rows[frame] else { return None };
        let (path, file) = (&code.images.image(image).path, code.images.file(image)?);
        let shown = |name: Name| {
            Name::from(without_parameters(&demangle(name.as_bytes(), Demangling::Normal)))
        };
        let own = file.symbols().lookup(offset).map(|symbol| shown(symbol.name));
        // The function that was called may have jumped on to one without a name, and left no frame.
        let called = function_called_at(file, offset).map(shown);
        let role = |name: &Option<Name>| role_of(&name.as_ref()?.to_string());
        let callee_role = role(&called);
        let own_role = role(&own);
        let starts =
            |name: &[u8], with: &[&str]| with.iter().any(|it| name.starts_with(it.as_bytes()));
        let libc = if starts(path.base_name(), &["libc.so.6", "libc-2.", "libpthread"]) {
            Some(Libc::Glibc)
        } else {
            let is_musl = starts(path.base_name(), &["ld-musl", "libc.so", "libc.musl"])
                || own.as_ref().is_some_and(|own| starts(own.as_bytes(), &["__timedwait"]));
            is_musl.then_some(Libc::Musl)
        };
        let is_machinery =
            own.as_ref().map_or(libc.is_some(), |own| is_machinery(&own.to_string()))
                && !matches!(own_role, Some(Role::Condition | Role::Idle));
        let place =
            own.map_or_else(|| Unclassified::Unnamed(path.clone()), Unclassified::Unknown).into();
        Some(Self { callee_role, own_role, libc, is_machinery, place })
    }
}

fn is_machinery(name: &str) -> bool {
    let name = name.strip_prefix("__GI_").unwrap_or(name).trim_start_matches('<');
    // This frame of Rust's is often all that is left of a thread's closure.
    let runs_closure = name.contains("::backtrace::");
    name == "syscall" || !runs_closure && MACHINERY.iter().any(|start| name.starts_with(start))
}

fn role_of(name: &str) -> Option<Role> {
    let is_named = |words: &[&str]| words.iter().any(|word| name.contains(word));
    ROLES.iter().find(|(_, words)| is_named(words)).map(|&(role, _)| role)
}

/// The function or stub that a direct call goes to, if one ends with the byte at `offset`.
fn function_called_at(file: &ImageFile, offset: FileOffset) -> Option<Name> {
    let architecture = match file.binary.architecture() {
        operf_symbols::Architecture::X86_64 => Architecture::X86_64,
        operf_symbols::Architecture::Aarch64 => Architecture::Arm64,
        _ => return None,
    };
    let call = text_of(architecture, &file.binary, offset).call_before(offset.0.checked_add(1)?)?;
    let Flow::Call(Some(target)) = call.flow else { return None };
    let called = file.symbols().lookup(FileOffset(target))?;
    (called.start.0 == target).then_some(called.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_of_many_versions_have_their_roles() {
        for (name, role) in [
            ("__GI___lll_lock_wait", Some(Role::PlainLock)),
            ("__pthread_mutex_cond_lock", Some(Role::PosixMutex)),
            ("pthread_mutex_timedlock@plt", Some(Role::PosixMutex)),
            ("std::sys::unix::locks::futex_mutex::Mutex::lock_contended", Some(Role::PlainLock)),
            ("<std::sys::sync::mutex::futex::Mutex>::lock_contended", Some(Role::PlainLock)),
            ("<std::sys::sync::rwlock::futex::RwLock>::write_contended", Some(Role::RustWriter)),
            ("std::sys::sync::condvar::futex::Condvar::wait", Some(Role::Idle)),
            ("std::sys::pal::unix::futex::futex_wait", Some(Role::Wrapper)),
            ("parking_lot_core::parking_lot::park", Some(Role::Wrapper)),
            ("parking_lot::raw_mutex::RawMutex::lock_slow", Some(Role::ParkingLock)),
            ("__new_sem_wait_slow64.constprop.0", Some(Role::Idle)),
            ("core::ops::function::FnOnce::call_once", None),
            ("lookup", None),
        ] {
            assert_eq!(role_of(name), role, "{name}");
        }
    }
}
