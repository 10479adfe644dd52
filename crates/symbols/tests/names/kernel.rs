//! Kernel names from made-up `/proc` files, their cache, and vmlinux.

use operf_profile::FileOffset;
use operf_symbols::{KernelPaths, KernelSymbols, Vmlinux, VmlinuxError};

use super::*;

/// Made-up `/proc` files. `late` is a name beyond the first page, which only a fresh read sees.
fn boot(scratch: &Scratch, late: &str, more: &str) -> KernelPaths {
    let filler: String =
        (0..400).map(|n| format!("{:x} t filler{n}\n", 0x10100 + n * 16)).collect();
    let start = "10000 T _stext\n10000 T _text\n10000 t __alias\n10000 T first\n";
    let end = format!(
        "18000 T {late}\n19000 T _etext\n1a000 D data\n40000 t read\t[ext4]\n40100 t write\t[ext4]\n"
    );
    scratch.write("proc/kallsyms", [start, &filler, &end, more].concat());
    scratch.write("proc/modules", "ext4 65536 1 - Live 0x40000 (E)\n");
    scratch.write("proc/sys/kernel/random/boot_id", "one\n");
    KernelPaths {
        proc: scratch.path("proc"),
        sys: scratch.path("sys"),
        cache: Some(scratch.path("c/operf")),
    }
}

fn name(kernel: &mut KernelSymbols, address: u64) -> String {
    kernel.lookup(address).map(|symbol| symbol.name.to_string()).unwrap_or_default()
}

#[test]
fn symbols_stop_at_the_end_of_their_image() {
    let scratch = Scratch::default();
    let mut kernel = KernelSymbols::load(boot(&scratch, "late", "")).unwrap();
    let names =
        [0x10000, 0x18fff, 0x19000, 0x400ff, 0x40100, 0x48000].map(|at| name(&mut kernel, at));
    assert_eq!(names, ["first", "late", "", "read", "write", ""]);
    let image = kernel.image_of(0x40101).unwrap();
    assert_eq!(
        (image.module, image.base, kernel.text_base()),
        (Some("ext4".into()), 0x40000, 0x10000)
    );
}

#[test]
fn the_cache_serves_only_while_it_is_private_sound_and_current() {
    for (change, expected) in [
        ("", "old"),
        ("echo two > proc/sys/kernel/random/boot_id", "new"),
        (": > proc/modules", "new"),
        ("chmod 644 c/operf/*", "new"),
        ("mv c/operf c/real; ln -s real c/operf", "new"),
        ("sed -i s/old/odd/ c/operf/*", "new"),
        ("rm -r c; touch c", "new"),
    ] {
        let scratch = Scratch::default();
        KernelSymbols::load(boot(&scratch, "old", "")).unwrap();
        let paths = boot(&scratch, "new", "");
        scratch.sh(change);
        assert_eq!(name(&mut KernelSymbols::load(paths).unwrap(), 0x18000), expected, "{change}");
    }
}

#[test]
#[ignore = "needs root"]
fn root_leaves_nothing_in_another_users_home() {
    let scratch = Scratch::default();
    scratch.sh("mkdir c; chown 12345 c");
    KernelSymbols::load(boot(&scratch, "late", "")).unwrap();
    assert!(!scratch.path("c/operf").exists());
}

#[test]
fn code_that_arrives_later_is_named() {
    let scratch = Scratch::default();
    let mut kernel = KernelSymbols::load(boot(&scratch, "late", "")).unwrap();
    boot(&scratch, "late", "60000 t send\t[net]\n70000 t bpf_prog_1\t[bpf]\n");
    scratch.sh("echo 'net 4096 0 - Live 0x60000' >> proc/modules");
    let names = [0x60010, 0x70010, 0x78000].map(|at| name(&mut kernel, at));
    assert_eq!(names, ["send", "bpf_prog_1", ""]);
}

#[test]
fn a_vmlinux_is_checked_and_placed() {
    let scratch = Scratch::default();
    let source =
        "void _text(void) {} void work(void) {} const char linux_banner[] = \"Linux 1\\n\";";
    let path = scratch.cc("vmlinux", source, "-static -nostdlib -Wl,-e,work,--build-id=0x01020304");
    let vmlinux = Vmlinux::open(&path, &search(&scratch)).unwrap();
    let work = address(&scratch, "vmlinux", "work");
    let offset = FileOffset(work - address(&scratch, "vmlinux", "_text"));
    assert_eq!((vmlinux.address_of(offset), vmlinux.lookup(offset).unwrap().start), (work, offset));

    let paths = boot(&scratch, "late", "");
    scratch.write("proc/version", "Linux 2\n");
    assert!(matches!(vmlinux.running_base(&paths), Err(VmlinuxError::Mismatch(..))));
    scratch.write("proc/version", "Linux 1\n");
    assert_eq!(vmlinux.running_base(&paths).unwrap(), 0x10000);
    let note =
        |id: &[u8]| [[4u32, 4, 3].map(u32::to_ne_bytes).as_flattened(), b"GNU\0", id].concat();
    scratch.write("sys/kernel/notes", note(&[1, 2, 3, 5]));
    assert!(matches!(vmlinux.running_base(&paths), Err(VmlinuxError::Mismatch(..))));
    scratch.write("sys/kernel/notes", note(&[1, 2, 3, 4]));
    scratch.write("proc/kallsyms", "00000 T _text\n00000 T _etext\n");
    assert!(matches!(vmlinux.running_base(&paths), Err(VmlinuxError::HiddenAddresses)));
    assert!(KernelSymbols::load(paths).is_none());
}
