//! Writes the records that a kernel would, for events whose samples start with id, ip, tid and time.

const MMAP2: u32 = 10;
const LOST: u32 = 2;
const COMM: u32 = 3;
const EXIT: u32 = 4;
const FORK: u32 = 7;
const SAMPLE: u32 = 9;
const SWITCH: u32 = 14;

// The bits of `misc` in the header of a record.
const USER_MODE: u16 = 2;
const COMM_EXEC: u16 = 1 << 13;
const SWITCH_OUT: u16 = 1 << 13;
const SWITCH_OUT_PREEMPT: u16 = 1 << 14;

/// The bytes of one ring.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// All that has been written.
    pub bytes: Vec<u8>,
    /// The event id that the next records will carry.
    pub id: u64,
}

/// A process id and a thread id.
pub type Thread = (u32, u32);

fn pair((first, second): (u32, u32)) -> u64 {
    u64::from_ne_bytes(
        [first.to_ne_bytes(), second.to_ne_bytes()].as_flattened().try_into().unwrap(),
    )
}

fn text(text: &str) -> Vec<u64> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(8), 0);
    bytes.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)).collect()
}

impl Records {
    fn record(&mut self, kind: u32, misc: u16, words: &[u64]) -> &mut Self {
        self.bytes.extend(kind.to_ne_bytes());
        self.bytes.extend(misc.to_ne_bytes());
        self.bytes.extend(u16::try_from(8 + 8 * words.len()).unwrap().to_ne_bytes());
        self.bytes.extend(words.iter().flat_map(|word| word.to_ne_bytes()));
        self
    }

    fn sideband(
        &mut self,
        kind: u32,
        misc: u16,
        time: u64,
        thread: Thread,
        words: &[u64],
    ) -> &mut Self {
        self.record(kind, misc, &[words, &[pair(thread), time, self.id]].concat())
    }

    /// A sample in user mode.
    pub fn sample(&mut self, time: u64, thread: Thread, ip: u64) -> &mut Self {
        self.sample_with(time, thread, ip, &[])
    }

    /// A sample in user mode, followed by `fields`, such as a call chain.
    pub fn sample_with(&mut self, time: u64, thread: Thread, ip: u64, fields: &[u64]) -> &mut Self {
        self.sample_in(USER_MODE, time, thread, ip, fields)
    }

    /// A sample with these `misc` bits, which give its mode.
    pub fn sample_in(
        &mut self,
        misc: u16,
        time: u64,
        thread: Thread,
        ip: u64,
        fields: &[u64],
    ) -> &mut Self {
        self.record(SAMPLE, misc, &[&[self.id, ip, pair(thread), time], fields].concat())
    }

    /// A mapping of the first megabyte of `path`.
    pub fn map(&mut self, time: u64, pid: u32, start: u64, path: &str) -> &mut Self {
        let fields = [pair((pid, pid)), start, 1 << 20, 0, 0, 1, 0, 0];
        self.sideband(MMAP2, USER_MODE, time, (pid, pid), &[&fields[..], &text(path)].concat())
    }

    /// An exec, with the mapping of the program at `start`.
    pub fn exec(&mut self, time: u64, pid: u32, start: u64, path: &str) -> &mut Self {
        self.begin_exec(time, pid, "exec").map(time, pid, start, path)
    }

    /// The `COMM` record with which an exec begins.
    pub fn begin_exec(&mut self, time: u64, pid: u32, name: &str) -> &mut Self {
        self.sideband(
            COMM,
            COMM_EXEC,
            time,
            (pid, pid),
            &[vec![pair((pid, pid))], text(name)].concat(),
        )
    }

    /// A thread's new name.
    pub fn rename(&mut self, time: u64, thread: Thread, name: &str) -> &mut Self {
        self.sideband(COMM, 0, time, thread, &[vec![pair(thread)], text(name)].concat())
    }

    /// A new thread or process.
    pub fn fork(&mut self, time: u64, parent: Thread, child: Thread) -> &mut Self {
        self.sideband(
            FORK,
            0,
            time,
            parent,
            &[pair((child.0, parent.0)), pair((child.1, parent.1)), time],
        )
    }

    /// A thread's exit.
    pub fn exit(&mut self, time: u64, thread: Thread) -> &mut Self {
        self.sideband(EXIT, 0, time, thread, &[pair((thread.0, 1)), pair((thread.1, 1)), time])
    }

    /// A thread leaves its CPU.
    pub fn switch_out(&mut self, time: u64, thread: Thread, is_preempted: bool) -> &mut Self {
        let misc = if is_preempted { SWITCH_OUT | SWITCH_OUT_PREEMPT } else { SWITCH_OUT };
        self.sideband(SWITCH, misc, time, thread, &[])
    }

    /// A thread gets a CPU.
    pub fn switch_in(&mut self, time: u64, thread: Thread) -> &mut Self {
        self.sideband(SWITCH, 0, time, thread, &[])
    }

    /// A `PERF_RECORD_LOST`, which counts the records that did not fit in the ring.
    pub fn lost(&mut self, time: u64, count: u64) -> &mut Self {
        self.sideband(LOST, 0, time, (0, 0), &[self.id, count])
    }
}
