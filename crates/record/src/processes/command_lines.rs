//! The command line of each process.
//!
//! No record holds a command line, so the host reads it while the process lives. By then the
//! process may have called exec again, or have exited and left its pid to another. The kernel
//! reports either before the new arguments can be read. So an answer is confirmed once the records
//! up to the time of the reading have come, with no exec or exit among them. Until then the samples
//! of the process wait.

use std::time::Duration;

use operf_profile::{Footprint, Id, Name, Pid, Tid, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::observed::CommandId;
use crate::{Host, Settings};

/// The bytes that are kept of a command line. A compiler's may have a few thousand of flags.
const LONGEST: usize = 4096;
const GAP: &[u8] = b" ... ";
/// How long we wait for the arguments of a new program. Its exec record comes before they are in
/// place.
const LONGEST_EXEC: Duration = Duration::from_millis(500);

/// How much we know of the command line of a process.
#[derive(Clone, Debug, Default)]
pub enum Command {
    /// The command line could not be read, or is not wanted.
    #[default]
    Unknown,
    /// The host is yet to be asked.
    Unread,
    /// The host gave `text`. An exec or exit before `read_at` would show it to be another
    /// program's.
    Unconfirmed {
        text: Name,
        read_at: Timestamp,
    },
    Known(CommandId),
}

impl Command {
    /// Whether [`Self::id`] will stay as it is.
    #[inline]
    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Unknown | Self::Known(_))
    }

    #[inline]
    pub fn id(&self) -> Option<CommandId> {
        match *self {
            Self::Known(id) => Some(id),
            _ => None,
        }
    }

    /// Asks the host for the command line, through a live thread of the process: a main thread that
    /// has exited shows no arguments.
    pub fn read(
        host: &mut dyn Host,
        tid: Option<Tid>,
        exec_time: Timestamp,
        now: Timestamp,
    ) -> Self {
        let Some((arguments, read_at)) = tid.and_then(|tid| host.arguments(tid)) else {
            return Self::Unknown;
        };
        let text = one_line(&arguments);
        if text != Name::default() {
            Self::Unconfirmed { text, read_at }
        } else if now < exec_time.plus(LONGEST_EXEC) {
            Self::Unread
        } else {
            Self::Unknown
        }
    }
}

/// The texts that labels refer to.
pub struct CommandLines {
    texts: FxHashMap<CommandId, Name>,
    /// The last id that was given out. It may wrap, and then skips those still in use.
    count: u32,
    /// The bytes left for more texts.
    room: usize,
    is_wanted: bool,
    /// The processes whose commands may not be settled. One may be listed twice.
    pub unsettled: Vec<Pid>,
    /// The texts of processes that have been forgotten, whose last observations may still need
    /// them.
    retired: Vec<CommandId>,
    /// The texts that are never freed, because a level such as live memory goes on stating them.
    pub lasting: FxHashSet<CommandId>,
}

impl CommandLines {
    pub fn new(settings: &Settings) -> Self {
        Self {
            texts: FxHashMap::default(),
            count: 0,
            room: settings.command_line_budget(),
            is_wanted: settings.command_lines,
            unsettled: Vec::new(),
            retired: Vec::new(),
            lasting: FxHashSet::default(),
        }
    }

    pub fn text(&self, id: CommandId) -> Option<&Name> {
        self.texts.get(&id)
    }

    /// The command of a process that we have just met, or that has just called exec.
    pub fn request(&mut self, pid: Pid) -> Command {
        if !self.is_wanted {
            return Command::Unknown;
        }
        self.unsettled.push(pid);
        Command::Unread
    }

    /// The command of a new process, whose parent has `command`.
    pub fn inherited(&mut self, pid: Pid, command: &Command) -> Command {
        match command.id().and_then(|id| self.text(id)) {
            Some(text) => self.keep(text.clone()),
            None if command.is_settled() => Command::Unknown,
            None => self.request(pid),
        }
    }

    /// Settles the command of a program that is known to have run until `time`, and maybe no
    /// longer.
    pub fn settle(&mut self, command: &mut Command, time: Timestamp) {
        *command = match std::mem::take(command) {
            Command::Unconfirmed { text, read_at } if read_at <= time => self.keep(text),
            Command::Unconfirmed { .. } | Command::Unread => Command::Unknown,
            settled => settled,
        };
    }

    fn keep(&mut self, text: Name) -> Command {
        let Some(room) = self.room.checked_sub(text.footprint()) else { return Command::Unknown };
        self.room = room;
        let id = loop {
            self.count = self.count.wrapping_add(1);
            let id = CommandId::from_index(self.count as usize);
            if !self.texts.contains_key(&id) {
                break id;
            }
        };
        self.texts.insert(id, text);
        Command::Known(id)
    }

    /// Notes that the process of a command has been forgotten.
    pub fn retire(&mut self, command: &Command) {
        self.retired.extend(command.id());
    }

    /// Frees what has been retired. The label sets of all observations so far must have their
    /// texts.
    pub fn free_retired(&mut self) {
        let unneeded = self.retired.drain(..).filter(|id| !self.lasting.contains(id));
        for text in unneeded.filter_map(|id| self.texts.remove(&id)) {
            self.room += text.footprint();
        }
    }
}

/// Arguments that each end in a zero byte, as one line. A long one loses its middle, since the file
/// that a program works on is often named last.
fn one_line(arguments: &[u8]) -> Name {
    // A program that sets its own title pads it with zeros or spaces.
    let is_text = |byte: &u8| !matches!(byte, 0 | b' ');
    let whole = &arguments[..arguments.iter().rposition(is_text).map_or(0, |last| last + 1)];
    let half = (LONGEST - GAP.len()) / 2;
    let mut line = match whole.len() {
        ..=LONGEST => whole.to_vec(),
        length => [&whole[..half], GAP, &whole[length - half..]].concat(),
    };
    for byte in &mut line {
        if *byte == 0 {
            *byte = b' ';
        }
    }
    line.into()
}
