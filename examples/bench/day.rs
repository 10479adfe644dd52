//! A made-up day of the manual's recipe: what it takes to record, and to report on.

use std::sync::mpsc::channel;

use operf_profile::{Run, Timestamp};
use operf_record::{Feed, KernelNames, Namer, PerfSamples, Recorder, RingRole, Settings};
use operf_store::{Placement, SessionDir};
use operf_test_support::Scratch;
use operf_test_support::records::Records;
use operf_wire::order::Window;
use operf_wire::{COMMON_FIELDS, Layout, field};

use crate::measure::{cost_of, least_cost_of, numbers};
use crate::server::{BASE, Files, build_library, functions_in};

/// Makes this program record, in a process of its own, whose memory can then be measured.
pub const FLAG: &str = "--record-minutes";

const STACKS_IN_A_MINUTE: usize = 5000;
/// Each minute this many stacks give way to ones that have never been seen.
const NEW_STACKS: usize = 250;
/// A new stack leaves an older one for this many frames of its own.
const OWN_FRAMES: usize = 5;
const FRAMES: usize = 25;
const SECOND: u64 = 1_000_000_000;

/// Records into `folder`, with a window each second and a new process each minute.
pub fn record(minutes: &str, folder: &str) {
    let minutes: u64 = minutes.parse().unwrap();
    let functions = functions_in("code".as_ref());
    let settings = Settings { time_slice_ms: Some(60_000), ..Settings::default() };
    let run = Run { time_slice_ms: settings.time_slice_ms, ..Run::default() };
    let mut session = SessionDir::lock(Some(folder.as_ref()), Placement::Replace).unwrap();
    let mut writer = session.begin(&run, settings.compaction_budget()).unwrap();
    let (outlet, batches) = channel();
    let mut recorder = Recorder::new(settings, Box::new(Files), Box::new(outlet));
    let metric = recorder.add_metric(crate::large::metric(), PerfSamples::new);
    let (mut feed, mut namer) = (Feed::default(), Namer::new(KernelNames::none()));
    let fields = COMMON_FIELDS | field::CALLCHAIN;
    feed.add_event(0, metric, Layout { fields, period: 1_000_000, ..Layout::default() });

    let mut next = numbers();
    // The chains of a sample: a length, the mark of user mode, and the frames, innermost first.
    let mut first = vec![FRAMES as u64 + 1, -512_i64 as u64];
    first.extend((0..FRAMES).map(|depth| functions[depth] + 1));
    let mut stacks = vec![first; STACKS_IN_A_MINUTE];
    let mut renew = |stacks: &mut Vec<Vec<u64>>, index: usize, own_frames: usize| {
        stacks[index] = stacks[next(STACKS_IN_A_MINUTE)].clone();
        let own = &mut stacks[index][2..][..own_frames];
        own.fill_with(|| functions[next(functions.len())] + 1 + 8 * next(4) as u64);
    };
    (0..STACKS_IN_A_MINUTE).for_each(|index| renew(&mut stacks, index, 1 + index % (FRAMES - 1)));

    let program = std::path::absolute("code").unwrap();
    for second in 0..60 * minutes {
        let (time, pid) = (second * SECOND, 2 + (second / 60) as u32);
        let mut ring = Records::default();
        if second % 60 == 0 {
            ring.exit(time, (pid - 1, pid - 1)).exec(time, pid, BASE, program.to_str().unwrap());
            for new in 0..NEW_STACKS {
                renew(
                    &mut stacks,
                    (pid as usize * NEW_STACKS + new) % STACKS_IN_A_MINUTE,
                    OWN_FRAMES,
                );
            }
        }
        for chain in stacks.iter().skip(second as usize % 60).step_by(60) {
            ring.sample_with(time, (pid, pid), chain[2], chain);
        }
        let role = RingRole { cpu: 0, holds_sideband: false, is_full: false };
        feed.drain(&mut [Window::new((&ring.bytes, &[]), usize::MAX)], &[role], &mut recorder);
        recorder.tidy(Timestamp(time + SECOND));
        recorder.cut(Timestamp(time + SECOND));
        batches.try_iter().for_each(|batch| writer.append(&namer.name(batch)).unwrap());
    }
    recorder.finish(Timestamp(60 * minutes * SECOND));
    writer.finish(&namer.name(batches.recv().unwrap())).unwrap();
}

pub fn run(scratch: &Scratch) {
    let this = std::env::current_exe().unwrap();
    build_library(scratch);
    scratch.sh("mkdir hour day");
    let [hour, day] = [(60, "hour"), (1440, "day")].map(|(minutes, folder)| {
        cost_of(scratch, &format!("'{}' {FLAG} {minutes} {folder}", this.display())).megabytes
    });
    println!(
        "the recorder: {hour:.1} MB after an hour, {day:.1} MB after a day; ratio {:.2}",
        day / hour
    );
    print!("MB on disk: {}", scratch.sh("du -sm day").stdout);
    let total = scratch.folded("--session-dir=day").count("");
    assert_eq!(total, 1440 * STACKS_IN_A_MINUTE as u64, "the totals differ");
    for view in ["--symbols", "--functions", "--format=flamegraph", "--format=html"] {
        for range in ["time:45600-46200", "time:0-"] {
            let cost =
                least_cost_of(scratch, &format!("opreport --session-dir=day {view} {range}"));
            println!(
                "opreport {view:20} {range:16} {:5.2} s {:4.0} MB",
                cost.seconds, cost.megabytes
            );
        }
    }
}
