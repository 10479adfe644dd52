//! Recognises a command that is Node, and adds the switches.

use std::ffi::OsString;
use std::fmt;
use std::io::Read;
use std::path::PathBuf;

use operf_record::is_node;
use operf_symbols::open_regular;
use operf_sys::CommandLine;

use super::switches::{MAP_SWITCH, OPTIONS_VARIABLE, Switches, takes_files};

/// Without this switch, all interpreted functions share one piece of code, and so have no frames.
const FRAMES_SWITCH: &str = "--interpreted-frames-native-stack";
/// These send V8's log to `+`, a nameless temporary file. V8 treats `/dev/null` as a failed open.
const NO_LOG_SWITCHES: [&str; 2] = ["--logfile=+", "--no-logfile-per-isolate"];
/// The kernel reads no more of a script's first line.
const SHEBANG_BYTES: u64 = 256;

/// What was added to a Node command.
#[derive(Clone, Debug)]
pub enum NodeLaunch {
    /// Both switches, in `NODE_OPTIONS`. The log goes into this folder.
    Environment(PathBuf),
    /// Both switches, on the command line, since V8 prints a log that it cannot write to the folder.
    Arguments,
    /// Only the switch for interpreted frames, as the user has chosen how the code is listed.
    FramesOnly,
}

impl fmt::Display for NodeLaunch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (map, place) = match self {
            Self::Environment(_) => ("--perf-basic-prof ", OPTIONS_VARIABLE),
            Self::Arguments => ("--perf-basic-prof ", "node's arguments"),
            Self::FramesOnly => ("", OPTIONS_VARIABLE),
        };
        write!(f, "added {map}{FRAMES_SWITCH} to {place}, to name its functions")
    }
}

impl NodeLaunch {
    /// Changes a command that runs Node, unless it has all that it needs.
    pub fn prepare(command: &mut CommandLine) -> Option<Self> {
        let (mut words, node) = words_that_run_node(command)?;
        let options = command.variable(OPTIONS_VARIABLE).unwrap_or_default();
        let arguments = Vec::from_iter(words[node + 1..].iter().map(|it| it.to_string_lossy()));
        let own = Switches::of(&options.to_string_lossy(), arguments.iter().map(|it| &**it));
        let folder = std::path::absolute(command.folder.as_deref().unwrap_or(".".as_ref())).ok();
        let is_usable = |folder: &PathBuf| own.ask_for_log() || takes_files(folder);
        let (launch, mut added) = match folder.filter(is_usable) {
            _ if own.choose_listing() && own.any_starts_with(&[FRAMES_SWITCH]) => return None,
            _ if own.choose_listing() => (Self::FramesOnly, OsString::from(FRAMES_SWITCH)),
            Some(folder) => {
                (Self::Environment(folder), format!("{MAP_SWITCH} {FRAMES_SWITCH}").into())
            }
            None => {
                let added = [MAP_SWITCH, FRAMES_SWITCH].into_iter().chain(NO_LOG_SWITCHES);
                words.splice(node + 1..=node, added.map(OsString::from));
                command.words = words;
                return Some(Self::Arguments);
            }
        };
        // The last switch holds, so the user's come after ours.
        if !options.is_empty() {
            added.extend([" ".as_ref(), &*options]);
        }
        command.environment.push((OPTIONS_VARIABLE.into(), added));
        Some(launch)
    }
}

/// If a command runs Node, returns its words and the index of Node among them. For a script, the
/// words of its shebang line come first.
fn words_that_run_node(command: &CommandLine) -> Option<(Vec<OsString>, usize)> {
    let (first, arguments) = command.words.split_first()?;
    if is_node(first) {
        return Some((command.words.clone(), 0));
    }
    let program = command.find_program()?;
    let here = command.folder.as_deref().unwrap_or("".as_ref()).join(&program);
    let mut start = Vec::new();
    open_regular(&here).ok()?.take(SHEBANG_BYTES).read_to_end(&mut start).ok()?;
    let Some(line) = start.strip_prefix(b"#!") else {
        return here.canonicalize().is_ok_and(is_node).then(|| (command.words.clone(), 0));
    };
    let line = str::from_utf8(line.split(|&byte| byte == b'\n').next()?).ok()?;
    let words = Vec::from_iter(line.split_whitespace().filter(|&word| word != "-S"));
    let is_env = |word: &str| word.ends_with("/env") || word.contains('=');
    let node = words.iter().position(|word| !is_env(word)).filter(|&at| is_node(words[at]))?;
    let words = words.into_iter().map(OsString::from).chain([program.into()]);
    Some((words.chain(arguments.iter().cloned()).collect(), node))
}
