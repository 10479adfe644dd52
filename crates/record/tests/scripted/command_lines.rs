//! Command lines are read later than the record in hand, when the process may have moved on.

use std::collections::BTreeMap;

use operf_profile::{Profile, Timestamp, Unit};
use operf_record::Settings;
use operf_test_support::records::Records;

use crate::stage::*;

const BASE: u64 = 0x40_0000;
const MAIN: (u32, u32) = (7, 7);
const SECOND: u64 = 1_000_000_000;

fn stage_with(memory_limit: usize) -> Stage {
    Stage::new(Settings { command_lines: true, memory_limit, ..Settings::default() }, Unit::Count)
}

fn stage() -> Stage {
    stage_with(operf_record::DEFAULT_MEMORY_LIMIT)
}

/// Drains the records up to `now`, after which the host gives these answers, and ends the window.
fn round(stage: &mut Stage, now: u64, answers: &[(u32, &str)], write: impl FnOnce(&mut Records)) {
    let mut records = ring(FLAT);
    write(&mut records);
    stage.drain(&[&records]);
    let answer = |&(tid, text): &(u32, &str)| (tid, (text.into(), Timestamp(now + 1)));
    *stage.arguments().borrow_mut() = answers.iter().map(answer).collect();
    stage.recorder.read_command_lines(Timestamp(now));
    stage.recorder.tidy(Timestamp(now));
    stage.cut();
}

/// A row `PID APPLICATION COMMAND: SAMPLES` for each such combination in the profile.
fn rows(profile: &Profile) -> Vec<String> {
    let mut rows = BTreeMap::<_, u64>::new();
    for sample in &profile.observations {
        let labels = &profile.label_sets[sample.labels];
        let command = labels.command.as_ref().map_or("?".into(), ToString::to_string);
        let application = &profile.images[labels.application].path;
        let key = format!("{} {application} {command}", labels.tgid.unwrap());
        *rows.entry(key).or_default() += sample.tally.count;
    }
    rows.into_iter().map(|(key, count)| format!("{key}: {count}")).collect()
}

#[test]
fn samples_from_before_the_arguments_were_in_place_get_them_too() {
    let mut stage = stage();
    round(&mut stage, 10, &[(7, "")], |it| _ = it.exec(1, 7, BASE, "/cc").sample(2, MAIN, BASE));
    round(&mut stage, 20, &[(7, "cc\0a.c\0")], |it| _ = it.sample(12, MAIN, BASE));
    assert!(stage.recorder.awaits_command_lines());
    round(&mut stage, 30, &[], |it| _ = it.sample(22, MAIN, BASE));
    assert!(!stage.recorder.awaits_command_lines());
    round(&mut stage, 40, &[], |it| {
        _ = it.sample(32, MAIN, BASE).exit(33, MAIN).sample(34, MAIN, BASE)
    });
    assert_eq!(rows(&stage.finish()), ["7 /cc cc a.c: 5"]);
}

#[test]
fn the_arguments_of_a_later_exec_are_not_given_to_the_earlier_program() {
    for (second_exec, answer, first) in [(10, "app\0", "?"), (15, "env\0app\0", "env app")] {
        let mut stage = stage();
        round(&mut stage, 10, &[(7, answer)], |it| {
            _ = it.exec(1, 7, BASE, "/env").sample(2, MAIN, BASE)
        });
        round(&mut stage, 20, &[(7, "app\0")], |it| {
            it.exec(second_exec, 7, BASE, "/app").sample(16, MAIN, BASE);
        });
        round(&mut stage, 30, &[], |_| {});
        assert_eq!(rows(&stage.finish()), ["7 /app app: 1".into(), format!("7 /env {first}: 1")]);
    }
}

#[test]
fn the_arguments_of_a_stranger_with_the_same_id_are_not_used() {
    for (exit, answer, expected) in [(10, "stranger\0", "7 /cc ?: 1"), (15, "cc\0", "7 /cc cc: 1")]
    {
        let mut stage = stage();
        round(&mut stage, 10, &[(7, answer)], |it| {
            _ = it.exec(1, 7, BASE, "/cc").sample(2, MAIN, BASE)
        });
        round(&mut stage, 20, &[], |it| _ = it.exit(exit, MAIN));
        assert_eq!(rows(&stage.finish()), [expected]);
    }
}

#[test]
fn a_child_has_its_parents_until_it_calls_exec_and_a_reused_id_starts_afresh() {
    let mut stage = stage();
    let child = (8, 8);
    round(&mut stage, 10, &[(7, "make\0"), (9, "make\0")], |it| {
        it.exec(1, 7, BASE, "/make").fork(2, MAIN, (9, 9)).sample(3, (9, 9), BASE);
    });
    for (time, command) in [(20, "cc\0a.c\0"), (40, "cc\0b.c\0")] {
        round(&mut stage, time, &[], |_| {});
        round(&mut stage, time + 5, &[(8, command)], |it| {
            it.fork(time + 1, MAIN, child).sample(time + 2, child, BASE).exec(
                time + 3,
                8,
                BASE,
                "/cc",
            );
        });
        round(&mut stage, time + 10, &[], |it| {
            _ = it.sample(time + 7, child, BASE).exit(time + 8, child)
        });
    }
    let expected = ["8 /cc cc a.c: 1", "8 /cc cc b.c: 1", "8 /make make: 2", "9 /make make: 1"];
    assert_eq!(rows(&stage.finish()), expected);
}

#[test]
fn a_process_that_never_shows_arguments_is_not_waited_for() {
    let mut stage = stage();
    round(&mut stage, 10, &[(7, "")], |it| _ = it.exec(1, 7, BASE, "/app").sample(2, MAIN, BASE));
    round(&mut stage, SECOND, &[(7, "")], |_| {});
    assert!(!stage.recorder.awaits_command_lines());
    assert_eq!(stage.updates.iter().flat_map(|it| &it.window.observations).count(), 1);
}

#[test]
fn long_lines_lose_their_middle_and_those_of_ended_processes_make_room() {
    let mut stage = stage_with(1 << 20);
    let long = format!("cc\0{}last.c\0", "-Dflag\0".repeat(2000));
    let pids = 100..120;
    let answers = Vec::from_iter(pids.clone().map(|pid| (pid, &*long)));
    for start in [10 * SECOND, 20 * SECOND] {
        round(&mut stage, start + 10, &answers, |it| {
            for pid in pids.clone() {
                it.exec(start, pid, BASE, "/cc").sample(start, (pid, pid), BASE);
            }
        });
        round(&mut stage, start + 5 * SECOND, &[], |it| {
            for pid in pids.clone() {
                it.exit(start + 20, (pid, pid));
            }
        });
    }
    let rows = rows(&stage.finish());
    let kept = Vec::from_iter(rows.iter().filter(|row| !row.contains('?')));
    assert!((1..pids.len()).contains(&kept.len()), "{}", kept.len());
    for row in kept {
        assert!(row.len() < 4200 && row.contains(" ... ") && row.ends_with("-Dflag last.c: 2"));
    }
    assert_eq!(rows.len(), pids.len());
}
