//! Executable mappings of parts of files that hold no code of their own.

use std::fs::File;
use std::os::fd::AsRawFd;

use operf_profile::{Address, FileOffset, Pid, Tid, Timestamp};
use operf_wire::{Access, FileKey, Mapped, Sideband};

use crate::stage::*;

const PAGE: u64 = 4096;
const PROGRAM: &str = "
    .text
    .globl first
first: .fill 16, 1, 1
    .data
    .fill 0x40000, 1, 2
";

fn stage_with_program() -> Stage {
    let stage = Stage::plain();
    stage.scratch.write("app.s", PROGRAM);
    stage.scratch.sh("cc -nostdlib -static -Wl,-e,first app.s -o app");
    stage
}

/// Announces a mapping, and says whether the recorder read a program or library for it.
fn is_read_for(stage: &mut Stage, path: &str, offset: u64, length: u64, access: Access) -> bool {
    stage.cut();
    let mapped = Mapped {
        pid: Pid(7),
        tid: Tid(7),
        start: Address(0x40_0000 + offset),
        length,
        offset: FileOffset(offset),
        file: FileKey::Inode { device: (1, 1), inode: 1 },
        access,
        path: path.as_bytes(),
    };
    stage.recorder.add_sideband(Timestamp(1), &Sideband::Mapped(mapped));
    stage.recorder.has_new_files()
}

#[test]
fn a_program_that_makes_its_data_executable_is_not_read_again() {
    let mut stage = stage_with_program();
    let path = stage.scratch.path("app").display().to_string();
    assert!(is_read_for(&mut stage, &path, 0, 2 * PAGE, Access::default()));
    assert!(!is_read_for(&mut stage, &path, 0x3_0000, PAGE, Access::default()));
}

#[test]
fn a_nameless_file_is_searched_for_libraries_unless_it_is_mapped_as_a_jit_does() {
    for is_shared in [false, true] {
        let mut stage = stage_with_program();
        stage.scratch.sh("head -c 4096 /dev/zero | cat - app >archive");
        let archive = File::open(stage.scratch.path("archive")).unwrap();
        stage.scratch.sh("rm archive");
        let path = format!("/proc/self/fd/{}", archive.as_raw_fd());
        let access = Access { is_shared, is_writable: false };
        assert_eq!(is_read_for(&mut stage, &path, PAGE, 2 * PAGE, access), !is_shared);
    }
}
