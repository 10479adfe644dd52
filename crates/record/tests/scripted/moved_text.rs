//! Memory that replaces a program's text, and lists that name code in files.

use std::ops::Range;
use std::sync::Arc;

use operf_profile::{Address, FileOffset, Note, Pid, Profile, RecordingNote, Tid, Timestamp};
use operf_record::SnapshotMapping;
use operf_symbols::{Binary, DebugSearch, SymbolTable};
use operf_wire::{Access, FileKey, Mapped, Sideband};

use crate::stage::*;

const BASE: u64 = 0x40_0000;
const PAGE: u64 = 4096;
const MAIN: (u32, u32) = (7, 7);
const NO_FILE: FileKey = FileKey::Inode { device: (0, 0), inode: 0 };

/// Three pages of code, of which the last has no symbol.
const PROGRAM: &str = "
    .text
    .balign 4096
    .globl first
    .type first, %function
first: .fill 4096, 1, 1
    .size first, 4096
    .type second, %function
second: .fill 4096, 1, 2
    .size second, 4096
    .fill 4096, 1, 3
";
const FIRST: u64 = 0;
const SECOND: u64 = PAGE;
const UNNAMED: u64 = 2 * PAGE;

/// A process that runs [`PROGRAM`], and whose memory a test controls.
struct Scene {
    stage: Stage,
    program: String,
    text: Range<Address>,
    code: Vec<u8>,
    /// The access that the next mmap records will state.
    access: Access,
    time: u64,
}

impl Scene {
    fn new() -> Self {
        let mut stage = Stage::plain();
        stage.scratch.write("app.s", PROGRAM);
        stage.scratch.sh("cc -nostdlib -static -Wl,-e,first app.s -o app");
        let program = stage.scratch.path("app").to_str().unwrap().to_owned();
        let binary = Arc::new(Binary::open(program.as_ref()).unwrap());
        let symbols = SymbolTable::load(Arc::clone(&binary), &DebugSearch::default());
        let start = symbols.functions().next().unwrap().start;
        stage.drain(&[ring(FLAT).exec(1, 7, BASE, &program)]);
        let text = Address(BASE + start.0)..Address(BASE + start.0 + 3 * PAGE);
        let code = binary.read_at(start, 3 * PAGE).unwrap();
        Self { stage, program, text, code, access: Access::default(), time: 1 }
    }

    fn tick(&mut self) -> u64 {
        self.time += 1;
        self.time
    }

    fn anonymous(&self) -> SnapshotMapping {
        SnapshotMapping {
            addresses: self.text.clone(),
            offset: FileOffset(0),
            file: NO_FILE,
            access: Access::default(),
            is_executable: true,
            path: "".into(),
        }
    }

    /// Says what the recorder finds at the address of the text from now on.
    fn holds(&mut self, bytes: &[u8]) -> &mut Self {
        self.stage.memory().set(self.anonymous(), bytes);
        self
    }

    /// Sends the mmap record of three anonymous pages at `start`.
    fn announce(&mut self, start: Address) -> &mut Self {
        let mapped = Mapped {
            pid: Pid(7),
            tid: Tid(7),
            start,
            length: 3 * PAGE,
            offset: FileOffset(0),
            file: NO_FILE,
            access: self.access,
            path: b"//anon",
        };
        let time = Timestamp(self.tick());
        self.stage.recorder.add_sideband(time, &Sideband::Mapped(mapped));
        self
    }

    fn replace_text(&mut self) -> &mut Self {
        self.announce(self.text.start)
    }

    fn sample(&mut self, distance: u64) -> &mut Self {
        let time = self.tick();
        let address = self.text.start.0 + distance;
        self.stage.drain(&[ring(FLAT).sample(time, MAIN, address)]);
        self
    }

    /// Adds a function to the perf map, at `distance` into the text.
    fn list(&mut self, distance: u64, size: u64, name: &str) -> &mut Self {
        let line = format!("{:x} {size:x} {name}\n", self.text.start.0 + distance);
        let before = std::fs::read_to_string(self.stage.scratch.path("perf.map"));
        let time = self.tick();
        self.stage.write_perf_map(time, &(before.unwrap_or_default() + &line));
        self
    }

    /// The code with one byte of `second` changed.
    fn patched(&self) -> Vec<u8> {
        let mut code = self.code.clone();
        code[SECOND as usize + 100] ^= 1;
        code
    }

    /// The stacks without their application, with `app` for the program's path.
    fn finish(self) -> (Vec<String>, Profile) {
        let profile = self.stage.finish_at(1_000_000_000);
        let rows = folded(&profile).into_iter();
        let rows = rows.map(|row| row.split_once(';').unwrap().1.replace(&self.program, "app"));
        (rows.collect(), profile)
    }

    fn stacks(self) -> Vec<String> {
        self.finish().0
    }
}

#[test]
fn only_the_pages_that_agree_with_the_file_get_its_names() {
    let mut scene = Scene::new();
    scene.holds(&scene.patched()).replace_text().sample(FIRST).sample(SECOND);
    assert_eq!(scene.stacks(), ["anon+1000 1", "first 1"]);
}

#[test]
fn a_copy_that_is_finished_after_its_mmap_record_is_named_from_its_first_sample() {
    let mut scene = Scene::new();
    let mut half = scene.code.clone();
    half[SECOND as usize + 10..].fill(0);
    scene.holds(&half).replace_text();
    scene.holds(&scene.code.clone()).sample(SECOND).sample(FIRST);
    assert_eq!(scene.stacks(), ["first 1", "second 1"]);
}

#[test]
fn a_caller_in_a_copy_that_was_finished_late_is_named() {
    let mut scene = Scene::new();
    scene.holds(&[0; 3 * PAGE as usize]).replace_text();
    scene.holds(&scene.code.clone());
    let callers = chain(&[BASE, scene.text.start.0 + SECOND + 5]);
    scene.stage.drain(&[ring(CHAINS).sample_with(5_000_000, MAIN, BASE, &callers)]);
    assert_eq!(scene.stacks(), ["second;app+0 1"]);
}

#[test]
fn while_a_copy_is_being_filled_only_the_pages_of_callers_are_read() {
    let mut scene = Scene::new();
    scene.access.is_writable = true;
    scene.holds(&scene.code.clone()).replace_text();
    let callers = chain(&[BASE, scene.text.start.0 + SECOND + 5]);
    scene.stage.drain(&[ring(CHAINS).sample_with(10, MAIN, BASE, &callers)]);
    assert_eq!(scene.stage.memory().bytes_read.get(), PAGE as usize);
    assert_eq!(scene.stacks(), ["second;app+0 1"]);
}

#[test]
fn a_child_finds_out_about_a_copy_that_its_parent_had_not_finished() {
    let mut scene = Scene::new();
    scene.holds(&[0; 3 * PAGE as usize]).replace_text();
    scene.holds(&scene.code.clone());
    let address = scene.text.start.0;
    scene.stage.drain(&[ring(FLAT).fork(10, MAIN, (8, 8)).sample(11, (8, 8), address)]);
    assert_eq!(scene.stacks(), ["first 1"]);
}

#[test]
fn code_that_is_mapped_over_a_copy_loses_its_names() {
    let mut scene = Scene::new();
    scene.holds(&scene.code.clone()).replace_text().sample(SECOND);
    scene.holds(&scene.patched()).replace_text().sample(SECOND);
    assert_eq!(scene.stacks(), ["anon+1000 1", "second 1"]);
}

#[test]
fn a_writable_copy_loses_its_names_without_an_mmap_record() {
    let mut scene = Scene::new();
    let access = Access { is_writable: true, is_shared: false };
    let writable = SnapshotMapping { access, ..scene.anonymous() };
    scene.stage.memory().set(writable.clone(), &scene.code);
    scene.replace_text().sample(SECOND);
    scene.stage.memory().set(writable, &scene.patched());
    scene.sample(SECOND);
    assert_eq!(scene.stacks(), ["anon+1000 1", "second 1"]);
}

#[test]
fn the_file_that_is_back_when_we_look_proves_nothing_about_what_was_there() {
    let mut scene = Scene::new();
    let file = FileKey::Inode { device: (0, 0), inode: 1 };
    scene.stage.memory().set(SnapshotMapping { file, ..scene.anonymous() }, &scene.code);
    scene.replace_text().sample(FIRST);
    assert_eq!(scene.stacks(), ["anon+0 1"]);
}

#[test]
fn code_that_mremap_puts_over_the_text_is_compared_too() {
    let mut scene = Scene::new();
    scene.holds(&scene.patched()).announce(Address(0x7000_0000)).sample(FIRST).sample(SECOND);
    assert_eq!(scene.stacks(), ["anon+1000 1", "first 1"]);
}

#[test]
fn an_mremap_is_found_at_the_next_drain_after_a_flurry_of_other_regions() {
    let mut scene = Scene::new();
    for index in 0..1000 {
        scene.announce(Address(0x6000_0000 + index * 4 * PAGE));
    }
    scene.holds(&scene.patched()).announce(Address(0x7000_0000)).sample(FIRST).sample(SECOND);
    assert_eq!(scene.stacks(), ["anon+1000 1", "first 1"]);
}

#[test]
fn a_jit_that_keeps_making_regions_has_its_mappings_read_seldom_but_for_good() {
    let mut scene = Scene::new();
    for _ in 0..1000 {
        scene.announce(Address(0x6000_0000)).stage.recorder.read_jit_names();
    }
    assert!(scene.stage.memory().lists_read.get() < 50);
    scene.holds(&scene.patched()).announce(Address(0x7000_0000));
    scene.stage.recorder.tidy(Timestamp(scene.time));
    scene.sample(FIRST).sample(SECOND);
    assert_eq!(scene.stacks(), ["anon+1000 1", "first 1"]);
}

#[test]
fn a_second_copy_of_moved_text_at_another_address_is_named() {
    let mut scene = Scene::new();
    scene.holds(&scene.code.clone()).replace_text();
    let copy = [&scene.code[SECOND as usize..], &[9; PAGE as usize]].concat();
    scene.text = Address(0x7000_0000)..Address(0x7000_0000 + 3 * PAGE);
    scene.holds(&copy).replace_text().sample(5).sample(2 * PAGE);
    assert_eq!(scene.stacks(), ["anon+2000 1", "second 1"]);
}

#[test]
fn a_copy_that_cannot_be_read_has_no_names_and_is_not_taken_for_jit_code() {
    let mut scene = Scene::new();
    scene.replace_text().sample(FIRST);
    let path = scene.program.clone();
    let (stacks, profile) = scene.finish();
    assert_eq!(stacks, ["anon+0 1"]);
    let note = Note::from(RecordingNote::MovedTextUnread { path, samples: 1 });
    assert_eq!(profile.runs[0].outcome.notes, [note]);
}

#[test]
fn a_jit_that_flips_its_pages_where_a_file_was_is_not_compared_each_time() {
    let mut scene = Scene::new();
    scene.holds(&[9; 3 * PAGE as usize]);
    for _ in 0..1000 {
        scene.replace_text();
    }
    assert!(scene.stage.memory().bytes_read.get() < 100 * 3 * PAGE as usize);
}

#[test]
fn a_perf_map_names_earlier_samples_in_a_files_unnamed_code_and_overrides_no_symbol() {
    let mut scene = Scene::new();
    scene.sample(UNNAMED + 1).sample(FIRST).list(UNNAMED, 16, "listed").list(FIRST, 16, "alias");
    scene.stage.recorder.tidy(Timestamp(1_000_000_000));
    scene.sample(UNNAMED + 2).sample(UNNAMED + 16);
    let beyond = format!("app+{:x} 1", scene.text.start.0 - BASE + UNNAMED + 16);
    assert_eq!(scene.stacks(), [&beyond, "first 1", "listed 2"]);
}

#[test]
fn a_perf_map_about_what_was_there_before_names_nothing_in_a_file() {
    let mut contradicted = Scene::new();
    contradicted.list(UNNAMED, 16, "stale").list(SECOND + 8, 16, "stale too");
    let mut replaced = Scene::new();
    replaced.replace_text().list(UNNAMED, 16, "stale");
    let time = replaced.tick();
    replaced.stage.drain(&[ring(FLAT).map(time, 7, BASE, &replaced.program)]);
    for mut scene in [contradicted, replaced] {
        scene.sample(UNNAMED).stage.recorder.tidy(Timestamp(1_000_000_000));
        assert!(scene.stacks()[0].starts_with("app+"));
    }
}
