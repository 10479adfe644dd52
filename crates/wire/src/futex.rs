//! Calls of `futex(2)`, as the tracepoints of that system call and our BPF hooks report them.

use operf_profile::Address;

use crate::{Reader, Word};

const FUTEX_WAIT: u32 = 0;
const FUTEX_WAKE: u32 = 1;
const FUTEX_LOCK_PI: u32 = 6;
const FUTEX_UNLOCK_PI: u32 = 7;
const FUTEX_WAIT_BITSET: u32 = 9;
const FUTEX_WAKE_BITSET: u32 = 10;
const FUTEX_LOCK_PI2: u32 = 13;
const FUTEX_PRIVATE_FLAG: u32 = 128;
const FUTEX_CLOCK_REALTIME: u32 = 256;
/// The values of `occasion` in `struct futex` of `crates/walker/bpf/records.h`.
const HOOKED_CALL: u64 = 7;
const HOOKED_RETURN: u64 = 8;

/// What a call does, as far as locks go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `FUTEX_WAIT`.
    Wait,
    /// `FUTEX_WAIT_BITSET`, which takes a deadline.
    WaitUntil,
    /// Takes a lock with priority inheritance.
    LockInKernel,
    /// Wakes waiters, or releases a lock with priority inheritance.
    Wake,
    /// Any other.
    Other,
}

/// The arguments of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The futex word.
    pub word: Address,
    /// What the call does.
    pub operation: Operation,
    /// Whether only threads of the same process can share the word.
    pub is_private: bool,
    /// What a waiter expects the word to hold.
    pub value: u32,
}

impl Call {
    /// Decodes the first three arguments. Only the low halves of the last two count.
    pub fn new([word, operation, value]: [u64; 3]) -> Self {
        let is_private = operation as u32 & FUTEX_PRIVATE_FLAG != 0;
        let operation = match operation as u32 & !(FUTEX_PRIVATE_FLAG | FUTEX_CLOCK_REALTIME) {
            FUTEX_WAIT => Operation::Wait,
            FUTEX_WAIT_BITSET => Operation::WaitUntil,
            FUTEX_LOCK_PI | FUTEX_LOCK_PI2 => Operation::LockInKernel,
            FUTEX_WAKE | FUTEX_UNLOCK_PI | FUTEX_WAKE_BITSET => Operation::Wake,
            _ => Operation::Other,
        };
        Self { word: Address(word), operation, is_private, value: value as u32 }
    }

    /// Whether the call may put its thread to sleep.
    pub fn is_wait(&self) -> bool {
        !matches!(self.operation, Operation::Wake | Operation::Other)
    }
}

/// The entry or the exit of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Futex {
    /// The entry, whose sample has a stack.
    Call(Call),
    /// The exit, with the result. That is a negated error number if the call failed.
    Return(i64),
}

impl Futex {
    /// Decodes the raw data of either tracepoint. The entry has arguments, the exit one result.
    pub(crate) fn from_tracepoint(raw: &[u8]) -> Option<Self> {
        // A tracepoint's own fields follow the common ones and the number of the system call.
        let mut reader = Reader(raw.get(16..)?);
        let first = reader.word()?;
        Some(match reader.word().zip(reader.word()) {
            Some((operation, value)) => Self::Call(Call::new([first, operation, value])),
            None => Self::Return(first as i64),
        })
    }

    /// Decodes the `waits` field of a BPF record's header, if a hook on futex calls filled it.
    #[inline]
    pub(crate) fn parse(words: &[Word; 6]) -> Option<Self> {
        let [occasion, word, operation, value, ..] = words.map(u64::from_ne_bytes);
        match occasion {
            HOOKED_CALL => Some(Self::Call(Call::new([word, operation, value]))),
            HOOKED_RETURN => Some(Self::Return(value as i64)),
            _ => None,
        }
    }
}
