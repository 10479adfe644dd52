//! What perf calls its events, and what those names tell.

use operf_profile::Unit;

/// An event's name without modifiers such as `:ppp`.
pub fn bare(name: &str) -> &str {
    let is_modifier = |letter| "ukhpPGHIDWSe".contains(letter);
    match name.rsplit_once(':') {
        Some((bare, modifiers)) if modifiers.chars().all(is_modifier) => bare,
        _ => name,
    }
}

/// The names as reports show them. Modifiers stay only where they tell two events apart, and a name
/// that comes again gets `#` and its position.
pub fn distinct(names: &[String]) -> Vec<String> {
    let shown = |(index, full): (usize, &String)| {
        let namesakes = names.iter().filter(|other| bare(other) == bare(full));
        match namesakes.count() {
            1 => bare(full).into(),
            _ if names[..index].contains(full) => format!("{full}#{}", index + 1),
            _ => full.clone(),
        }
    };
    names.iter().enumerate().map(shown).collect()
}

/// What the period in a sample of this event measures.
pub fn unit_of_period(name: &str) -> Unit {
    // Terms can follow, as in `cpu-clock/freq=99/`.
    match bare(name).split('/').next().unwrap_or_default() {
        "cpu-clock" | "task-clock" | "sched:sched_stat_runtime" => Unit::CpuNanoseconds,
        "offcpu-time"
        | "sched:sched_stat_blocked"
        | "sched:sched_stat_iowait"
        | "sched:sched_stat_sleep"
        | "sched:sched_stat_wait" => Unit::WallNanoseconds,
        _ => Unit::Count,
    }
}

/// The privilege levels in which an event counts.
pub struct Modes {
    pub kernel: bool,
    pub user: bool,
}

/// Reads the modifiers `k` and `u`. With neither, an event counts in both modes.
pub fn modes(name: &str) -> Modes {
    // Modifiers can stand within slashes, as in `cpu_core/cycles:u/`, or after them:
    // `cpu/cycles/u`.
    let (event, outer) = name.rsplit_once('/').unwrap_or((name, ""));
    let has = |letter| event[bare(event).len()..].contains(letter) || outer.contains(letter);
    Modes { kernel: has('k') || !has('u'), user: has('u') || !has('k') }
}
