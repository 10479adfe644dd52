//! Builds the library that `operf --heap` preloads, with the C compiler that links the tools.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=preload");
    let compiler = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let library = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("preload.so");
    let built = Command::new(&compiler)
        .args([
            "-O2",
            "-Wall",
            "-Wextra",
            "-shared",
            "-fPIC",
            "-fvisibility=hidden",
            "-fno-builtin",
        ])
        // Stacks are unwound through the library, and so are the exceptions of `operator new`.
        .arg("-fasynchronous-unwind-tables")
        // Without glibc's own checks, a program that uses musl can load it too.
        .args(["-U_FORTIFY_SOURCE", "-fno-stack-protector", "-Wl,-z,now"])
        .args(["preload/hooks.c", "-ldl", "-o"])
        .arg(library)
        .status();
    assert!(
        built.as_ref().is_ok_and(|status| status.success()),
        "{} cannot build crates/heap/preload: {built:?}",
        compiler.display()
    );
}
