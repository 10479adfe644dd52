//! An OProfile session. Each part of the input is a path on a line, and then that file's bytes.
//! The lines of a file called `abi` change this machine's layout.
#![no_main]

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path};

use operf_formats::oprofile::{Abi, SampleFile, Tree};
use operf_fuzz::{parts, report, scratch};

fn changed_abi(changes: &str) -> Option<Abi> {
    let host = Abi::host().to_string();
    let is_kept = |line: &&str| !line.split(' ').take(1).any(|name| changes.contains(name));
    Vec::from_iter(host.lines().filter(is_kept).chain([changes])).join("\n").parse().ok()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (folder, mut abi) = (scratch("session"), Abi::host());
    let _ = fs::remove_dir_all(&folder);
    for part in parts(input) {
        let mut halves = part.splitn(2, |&byte| byte == b'\n');
        let Some((name, content)) = halves.next().zip(halves.next()) else { continue };
        if name == b"abi" {
            abi = changed_abi(&String::from_utf8_lossy(content)).unwrap_or(abi);
        } else if let Ok(file) = SampleFile::decode(content, &abi) {
            assert!(SampleFile::decode(&file.encode(), &Abi::host()).is_ok());
        }
        let name = Path::new(OsStr::from_bytes(name));
        if name.components().all(|component| matches!(component, Component::Normal(_))) {
            let path = folder.join(name);
            // The file system refuses some names.
            let _ = fs::create_dir_all(path.parent().unwrap());
            let _ = fs::write(path, content);
        }
    }
    let tree = Tree::read(&folder).unwrap();
    tree.files_for(|_| {});
    report(tree.profile());
});
