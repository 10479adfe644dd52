//! The names of PLT stubs, in each linker's layout.

use super::*;

const CALLS: &str = "#include <stdio.h>
#include <stdlib.h>
static int chosen(void) { return 1; }
static void *resolve(void) { return chosen; }
static int picked(void) __attribute__((ifunc(\"resolve\")));
void *volatile kept;
#define CALLER(name, call) int calls_##name(char *s) { return (call) + 1; }
CALLER(puts, puts(s)) CALLER(remove, remove(s)) CALLER(rand, rand()) CALLER(picked, picked())
int main(void) { kept = rand; return 0; }
";

/// Each `calls_NAME` must call an address that we know as `NAME@plt`.
fn check(tools: &str, flags: &str) {
    let scratch = Scratch::default();
    scratch.write("p.c", CALLS);
    scratch.sh(&format!("{tools}gcc -O1 -fpie -pie p.c -o p {flags}"));
    let table = table(&scratch, "p");
    for name in ["puts", "remove", "rand", "picked"] {
        let code = scratch.sh(&format!("{tools}objdump --disassemble=calls_{name} p")).stdout;
        let is_call = |line: &&str| line.contains("\tcall ") || line.contains("\tbl\t");
        let call = code.lines().rfind(is_call).unwrap();
        let target = call.rsplit_once(" <").unwrap().0.split_whitespace().last().unwrap();
        let target = u64::from_str_radix(target, 16).unwrap();
        for at in [target, target + 4] {
            assert_eq!(name_at(&table, at), Some(format!("{name}@plt")), "{tools} {flags}");
        }
    }
}

#[test]
#[ignore = "needs objdump"]
fn stubs_are_named_after_their_targets() {
    check("", "");
    check("", "-Wl,-z,now");
}

#[test]
#[cfg(target_arch = "x86_64")]
#[ignore = "needs lld, mold, gold and the 32-bit C library"]
fn x86_stubs_are_named_in_every_layout() {
    for width in ["-m64 -idirafter /usr/include/x86_64-linux-gnu", "-m32"] {
        for linker in ["bfd", "bfd -Wl,-z,ibtplt", "gold", "lld", "lld -Wl,-z,force-ibt", "mold"] {
            check("", &format!("{width} -fuse-ld={linker}"));
        }
    }
    check("", "-fuse-ld=lld -Wl,-z,retpolineplt");
}

#[test]
#[ignore = "needs the arm64 cross compiler"]
fn arm64_stubs_are_named_in_every_layout() {
    for flags in ["", "-Wl,-z,force-bti,-z,pac-plt", "-no-pie -Wl,-z,force-bti", "-fuse-ld=gold"] {
        check("aarch64-linux-gnu-", flags);
    }
}
