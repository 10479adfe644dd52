//! Samples that only a real PMU gives: those in a guest, and those that skid into the kernel
//! although the event excludes it.

use operf_profile::{ImageKind, Metric, Profile, RecordingNote, Unit};
use operf_wire::field;

use crate::stage::*;

const BASE: u64 = 0x40_0000;
const MAIN: (u32, u32) = (7, 7);
/// The `misc` bits of samples in a guest.
const GUEST_KERNEL_MODE: u16 = 4;
const GUEST_USER_MODE: u16 = 5;

fn user_only(has_stacks: bool) -> Stage {
    let mut stage = Stage::plain();
    let metric = Metric { kernel: false, has_stacks, ..Metric::new("user", Unit::Count) };
    stage.add_event(metric, if has_stacks { field::CALLCHAIN } else { 0 }, 0);
    stage
}

/// Asserts that no location is in the kernel, which would make the namer load the kernel's names.
fn assert_is_clean_of_kernel(profile: &Profile) {
    assert!(profile.images.iter().all(|(_, image)| image.kind != ImageKind::Kernel));
    let outcome = &profile.runs[0].outcome;
    assert_eq!((outcome.losses.unmapped, &outcome.notes[..]), (0, &[][..]));
}

#[test]
fn flat_samples_that_skid_into_the_kernel_share_one_place() {
    let mut stage = user_only(false);
    let mut sideband = ring(OWN);
    let mut samples = ring(OWN);
    sideband.exec(1, 7, BASE, "/app");
    samples.sample(2, MAIN, BASE + 1);
    for time in 3..8 {
        samples.sample_in(KERNEL_MODE, time, MAIN, KERNEL + time, &[]);
    }
    stage.drain_apart(&sideband, &[samples]);
    let profile = stage.finish();
    assert_eq!(folded(&profile), ["/app;/app+1 1", "/app;[skid]+0 5"]);
    assert_is_clean_of_kernel(&profile);
}

#[test]
fn a_stack_that_skids_into_the_kernel_keeps_just_its_user_frames() {
    let mut stage = user_only(true);
    let mut ring = ring(OWN);
    let kernel = [KERNEL, KERNEL + 9];
    ring.exec(1, 7, BASE, "/app")
        .sample_in(KERNEL_MODE, 2, MAIN, KERNEL, &chains(&kernel, &[BASE + 1, BASE + 9]))
        .sample_in(KERNEL_MODE, 3, MAIN, KERNEL, &chains(&kernel, &[]));
    stage.drain(&[&ring]);
    let profile = stage.finish();
    assert_eq!(folded(&profile), ["/app;/app+8;/app+1 1", "/app;[skid]+0 1"]);
    assert_is_clean_of_kernel(&profile);
}

#[test]
fn a_guests_samples_are_neither_unmapped_nor_named_by_the_hosts_mappings() {
    for (id, fields) in [(FLAT, Vec::new()), (CHAINS, chain(&[BASE + 1]))] {
        let mut stage = Stage::plain();
        let mut ring = ring(id);
        ring.exec(1, 7, BASE, "/vm");
        ring.sample_in(GUEST_KERNEL_MODE, 2, MAIN, KERNEL, &fields);
        ring.sample_in(GUEST_USER_MODE, 3, MAIN, BASE + 1, &fields);
        stage.drain(&[&ring]);
        let profile = stage.finish();
        assert_eq!(folded(&profile), ["/vm;[guest]+0 2"]);
        let outcome = &profile.runs[0].outcome;
        assert_eq!(outcome.losses.unmapped, 0);
        assert_eq!(outcome.notes, [RecordingNote::GuestSamples { samples: 2 }.into()]);
    }
}
