//! The command line of each process.
//!
//! No record holds it, so the host is asked while the process lives. By then the process may have
//! called exec again, or have ended and left its id to another. The kernel reports either before
//! the new arguments can be read, so an answer counts once the records up to its time have come
//! without such a sideband record. Until then the samples of the process wait.

use std::time::Duration;

use operf_profile::{Footprint, Id, Name, Pid, Timestamp, define_id};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Processes;
use crate::Settings;

/// The bytes that are kept of a command line. A compiler's may have a few thousand of flags.
const LONGEST: usize = 4096;
const GAP: &[u8] = b" ... ";
/// The sideband record of an exec comes before the arguments are in place. They are waited for this long.
const LONGEST_EXEC: Duration = Duration::from_millis(500);

define_id!(
    /// Stands for the command line of one process in labels, which take no allocation.
    pub CommandId
);

/// How much we know of the command line of a process.
#[derive(Clone, Debug, Default)]
pub enum Command {
    /// It could not be read, or is not wanted.
    #[default]
    Unknown,
    /// The host is yet to be asked.
    Unread,
    /// It is this, unless a sideband record from before `read_at` shows that it is another program's.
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
}

/// The texts that labels refer to.
pub struct CommandLines {
    texts: FxHashMap<CommandId, Name>,
    /// The ids that have been given out. It may wrap, as few last long.
    count: u32,
    /// The bytes left for more texts.
    room: usize,
    is_wanted: bool,
    /// The processes whose commands may not be settled. One may be listed twice.
    unsettled: Vec<Pid>,
    /// The texts of processes that have been forgotten, whose last observations may still need them.
    retired: Vec<CommandId>,
    /// Those that are never freed, as a level goes on stating them.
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

    /// Settles the command of a program that is known to have run until `time`, and maybe no longer.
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

    /// Frees what has been retired. The label sets of all observations so far must have their texts.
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
    line.iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = b' ');
    line.into()
}

impl Processes {
    /// Confirms the command lines that were read before `now`, and reads those of new programs.
    /// All records up to `now` have come.
    pub fn read_command_lines(&mut self, now: Timestamp) {
        let mut pids = std::mem::take(&mut self.commands.unsettled);
        pids.sort_unstable();
        pids.dedup();
        pids.retain(|pid| {
            let Some(process) = self.by_pid.get_mut(pid) else { return false };
            match process.command {
                Command::Unread => {
                    // A main thread that has exited shows no arguments, so one that lives is asked.
                    let answer =
                        process.live_threads().next().and_then(|tid| self.host.arguments(tid));
                    let may_be_in_exec = now < process.exec_time.plus(LONGEST_EXEC);
                    process.command = match answer.map(|(bytes, time)| (one_line(&bytes), time)) {
                        Some((text, read_at)) if text != Name::default() => {
                            Command::Unconfirmed { text, read_at }
                        }
                        Some(_) if may_be_in_exec => Command::Unread,
                        _ => Command::Unknown,
                    };
                }
                Command::Unconfirmed { read_at, .. } if read_at <= now => {
                    self.commands.settle(&mut process.command, now);
                }
                _ => {}
            }
            if process.has_final_labels() {
                process.release_early(&mut self.code.images, &mut self.amendments);
            }
            !process.command.is_settled()
        });
        self.commands.unsettled = pids;
    }

    /// Whether some command line is yet to be read or confirmed.
    pub fn awaits_command_lines(&self) -> bool {
        !self.commands.unsettled.is_empty()
    }
}
